//! Any decks at all: the lanes that are owed a card draw it in turn, with scalar code.

use fearless_simd::prelude::*;

use super::Draws;
use crate::monopoly::cpu::codes::Codes;
use crate::monopoly::cpu::hand::Hand;
use crate::monopoly::cpu::pack::{PACK, PackBytes};
use crate::monopoly::moves::Moves;
use crate::random::lanes::LANES;

pub struct OneByOne<'a> {
    moves: &'a Moves,
    codes: &'a Codes,
    hands: Vec<Hand>,
}

impl<'a> OneByOne<'a> {
    pub fn deal(moves: &'a Moves, codes: &'a Codes, seed: u64, first_walker: u32) -> Self {
        let hands = (0..PACK).map(|lane| Hand::deal(moves, seed, first_walker.wrapping_add(lane))).collect();
        Self { moves, codes, hands }
    }
}

impl<S: Simd> Draws<S> for OneByOne<'_> {
    #[inline(always)]
    fn draw(&mut self, codes: &mut PackBytes<S>, landings: &PackBytes<S>) {
        let (&Codes { jailed, last_resting, .. }, mut owing) = (self.codes, 0u128);
        for (vector, codes) in codes.iter().enumerate() {
            owing |= u128::from(codes.simd_gt(last_resting).to_bitmask()) << (vector * LANES);
        }
        while owing != 0 {
            let lane = owing.trailing_zeros() as usize;
            let fate = self.moves.landings[usize::from(landings[lane / LANES][lane % LANES])];
            codes[lane / LANES][lane % LANES] = self.hands[lane].resting_square(self.moves, fate).unwrap_or(jailed);
            owing &= owing - 1;
        }
    }
}
