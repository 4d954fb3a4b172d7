//! The decks of 32 walkers, each in its own order and at its own place, drawn from without a branch or a gather.

use fearless_simd::{mask8x32, prelude::*, u8x32, u16x16};

use super::codes::{BLOCK, Codes, DeckCodes, NOWHERE};
use crate::monopoly::board::MAX_DECKS;
use crate::monopoly::rules::DeckOrder;
use crate::random::lanes::Generators;

pub struct Decks<S: Simd> {
    generators: Generators<S>,
    /// Each lane's kinds of card, by slot. In a block of 16, vector `i` has slot `i` in its low four bits and slot
    /// `i + 8` in its high ones, which halves the work of picking one out.
    blocks: Vec<[u8x32<S>; BLOCK / 2]>,
    /// The slot that each lane draws next, by deck.
    tops: [u8x32<S>; MAX_DECKS],
}

impl<S: Simd> Decks<S> {
    #[inline(always)]
    pub fn deal(simd: S, mut generators: Generators<S>, codes: &Codes, order: DeckOrder) -> Self {
        let zero = u8x32::splat(simd, 0);
        let (mut cards, mut tops) = (Vec::with_capacity(2 * BLOCK), [zero; MAX_DECKS]);
        for (deck, top) in codes.decks.iter().zip(&mut tops) {
            *top = zero + deck.slots.start;
            for &kind in &deck.kinds {
                cards.push(zero + kind);
            }
            match order {
                DeckOrder::Shuffled => shuffle(&mut cards[deck.slots.start.into()..], &mut generators),
                DeckOrder::Fixed => *top += generators.below(zero + deck.kinds.len() as u8),
                DeckOrder::Random => {}
            }
        }
        cards.resize(cards.len().next_multiple_of(BLOCK), zero);
        let mut blocks = vec![[zero; BLOCK / 2]; cards.len() / BLOCK];
        for (block, cards) in blocks.iter_mut().zip(cards.as_chunks::<BLOCK>().0) {
            for (slot, pair) in block.iter_mut().enumerate() {
                *pair = cards[slot] | (cards[slot + BLOCK / 2] << 4);
            }
        }
        Self { generators, blocks, tops }
    }

    /// The kind of the card drawn where a lane's code is a draw, else 0.
    #[inline(always)]
    pub fn take(&mut self, codes: &Codes, order: DeckOrder, code: u8x32<S>) -> u8x32<S> {
        if order == DeckOrder::Random { self.take_any(codes, code) } else { self.take_tops(&codes.decks, code) }
    }

    #[inline(always)]
    fn take_tops(&mut self, decks: &[DeckCodes], code: u8x32<S>) -> u8x32<S> {
        let mut slot = u8x32::splat(code.simd, NOWHERE);
        for (deck, top) in decks.iter().zip(&mut self.tops) {
            let draws = draws_from(deck, code);
            slot = draws.select(*top, slot);
            let next = *top - draws.to_vector().cast_unsigned();
            *top = next.simd_eq(deck.slots.end).select(u8x32::splat(code.simd, deck.slots.start), next);
        }

        // Each bit of the slot halves the candidates.
        let (odd, third, fifth) = (has_bit(slot, 0), has_bit(slot, 1), has_bit(slot, 2));
        let (mut pair, mut block_start) = (u8x32::splat(code.simd, 0), slot & 0xf0);
        for &[a, b, c, d, e, f, g, h] in &self.blocks {
            let (front, back) = (third.select(odd.select(d, c), odd.select(b, a)), third.select(odd.select(h, g), odd.select(f, e)));
            pair = block_start.simd_eq(0).select(fifth.select(back, front), pair);
            block_start -= BLOCK as u8;
        }
        has_bit(slot, 3).select((pair.bitcast::<u16x16<S>>() >> 4).bitcast(), pair) & 0x0f
    }

    #[inline(always)]
    fn take_any(&mut self, codes: &Codes, code: u8x32<S>) -> u8x32<S> {
        let zero = u8x32::splat(code.simd, 0);
        let (mut first_slot, mut size) = (zero, zero);
        for deck in &codes.decks {
            let draws = draws_from(deck, code);
            first_slot = draws.select(zero + deck.slots.start, first_slot);
            size = draws.select(zero + deck.kinds.len() as u8, size);
        }
        // Lanes that draw nothing look up slot 0, whose card is always of kind 0.
        codes.kinds.look_up([first_slot + self.generators.below(size)])[0]
    }
}

/// One signed comparison tests both ends of the range, once its start has been moved to the least signed byte.
#[inline(always)]
fn draws_from<S: Simd>(deck: &DeckCodes, code: u8x32<S>) -> mask8x32<S> {
    let to_least = 0x80u8.wrapping_sub(deck.codes.start);
    (code + to_least).cast_signed().simd_lt(deck.codes.end.wrapping_add(to_least).cast_signed())
}

/// Shifts the bit to the top of its byte, which is all that a blend looks at.
#[inline(always)]
fn has_bit<S: Simd>(bytes: u8x32<S>, bit: u32) -> mask8x32<S> {
    (bytes.bitcast::<u16x16<S>>() << (7 - bit)).bitcast::<u8x32<S>>().cast_signed().simd_lt(0)
}

/// `Generator::shuffle` in every lane. Each lane swaps with a different place, so every earlier place is visited.
#[inline(always)]
fn shuffle<S: Simd>(cards: &mut [u8x32<S>], generators: &mut Generators<S>) {
    for last in 1..cards.len() {
        let (newcomer, mut displaced) = (cards[last], cards[last]);
        let mut distance = generators.below(u8x32::splat(newcomer.simd, last as u8 + 1));
        for card in &mut cards[..last] {
            let chosen = distance.simd_eq(0);
            (*card, displaced) = (chosen.select(newcomer, *card), chosen.select(*card, displaced));
            distance -= 1;
        }
        cards[last] = displaced;
    }
}
