//! The compiled board in bytes, for tables that shuffle instructions can look up.
//!
//! A fate's code is its square; or `jailed`, one past the last square; or, from `first_draw` on, the start of a row of
//! `outcomes` that has a code for each kind of card in the deck.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32};

use crate::monopoly::moves::{Fate, Moves};
use crate::random::lanes::DiceLanes;

/// What one shuffle can look up.
pub const BLOCK: usize = 16;

/// Stands for no square and no card. Every table ends before its block, so nothing is ever found or counted for it.
pub const NOWHERE: u8 = u8::MAX;
const MOST_CARDS: usize = 256 - BLOCK;

pub struct Codes {
    pub dice: DiceLanes,
    pub jailed: u8,
    /// By square plus pips.
    pub landings: Table,
    /// By a draw's code plus the card's kind.
    pub outcomes: Table,
    /// By slot: the kind of each card, with the decks end to end in listed order.
    pub kinds: Table,
    pub decks: Vec<DeckCodes>,
}

pub struct DeckCodes {
    /// The codes that draw from this deck.
    pub codes: Range<u8>,
    pub slots: Range<u8>,
    /// Of each card in listed order. Cards of one kind do the same thing wherever they are drawn.
    pub kinds: Vec<u8>,
}

impl Codes {
    /// `None` if the board or its dice do not fit: all codes must fit a byte, and a card's kind half of one.
    pub fn new(moves: &Moves) -> Option<Self> {
        let jailed = u8::try_from(moves.squares).ok()?;
        let (mut decks, mut rows, mut entries) = (Vec::new(), vec![0; moves.draws.len()], Vec::new());
        let next_code = |entries: &[Fate]| u8::try_from(moves.squares + 1 + entries.len()).ok();
        let mut slots = 0..0;
        for (deck, &size) in moves.deck_sizes.iter().enumerate() {
            let draws = || moves.draws.iter().enumerate().filter(|(_, draw)| draw.deck == deck);
            let alike = |a: usize, b: usize| draws().all(|(_, draw)| draw.fates[a] == draw.fates[b]);
            let examples: Vec<usize> = (0..size).filter(|&card| !(0..card).any(|earlier| alike(earlier, card))).collect();
            let kind = |card: usize| examples.iter().take_while(|&&example| !alike(example, card)).count() as u8;
            let first_code = next_code(&entries)?;
            for (number, draw) in draws() {
                rows[number] = next_code(&entries)?;
                entries.extend(examples.iter().map(|&card| draw.fates[card]));
            }
            slots = slots.end..slots.end + size;
            if examples.len() > 16 || slots.end > MOST_CARDS {
                return None;
            }
            let (codes, slots) = (first_code..next_code(&entries)?, slots.start as u8..slots.end as u8);
            decks.push(DeckCodes { codes, slots, kinds: (0..size).map(kind).collect() });
        }

        let code = |fate: &Fate| match *fate {
            Fate::Rest(square) => square,
            Fate::Jailed => jailed,
            Fate::Draw(number) => rows[usize::from(number)],
        };
        Some(Self {
            dice: DiceLanes::new(moves.dice)?,
            jailed,
            landings: Table::new(0, moves.landings.iter().map(code))?,
            outcomes: Table::new(moves.squares + 1, entries.iter().map(code))?,
            kinds: Table::new(0, decks.iter().flat_map(|deck| deck.kinds.iter().copied()))?,
            decks,
        })
    }
}

/// Maps a run of bytes to other bytes, and leaves the rest as they are.
pub struct Table {
    first_index: u8,
    blocks: Vec<[u8; BLOCK]>,
}

impl Table {
    fn new(start: usize, entries: impl Iterator<Item = u8>) -> Option<Self> {
        let first_index = start - start % BLOCK;
        let mut bytes: Vec<u8> = (first_index..start).map(|index| index as u8).chain(entries).collect();
        bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
        (first_index + bytes.len() <= 256).then(|| Self { first_index: first_index as u8, blocks: bytes.as_chunks().0.into() })
    }

    /// One shuffle for each block. Several vectors at a time share the work of stepping through them.
    #[inline(always)]
    pub fn look_up<S: Simd, const N: usize>(&self, indexes: [u8x32<S>; N]) -> [u8x32<S>; N] {
        let simd = indexes[0].simd;
        let (mut found, mut block_start) = (indexes, u8x32::splat(simd, self.first_index));
        for block in &self.blocks {
            let block = u8x32::block_splat(u8x16::load_array(simd, *block));
            for (found, index) in found.iter_mut().zip(indexes) {
                *found = (index & 0xf0).simd_eq(block_start).select(block.swizzle_dyn_within_blocks(index & 0x0f), *found);
            }
            block_start += BLOCK as u8;
        }
        found
    }
}
