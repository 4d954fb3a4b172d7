//! The decks of a pack of walkers, each in its own order and at its own place, drawn from with no gather.
//!
//! Vectors cannot index a different array in each lane. So a deck is not kept as the card at each place, but as the
//! place of each card that matters, which every lane can compare with its own place at once.

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::codes::{Codes, DeckCodes};
use super::lanes::{PackBytes, VECTORS, each};
use crate::monopoly::rules::DeckOrder;
use crate::random::lanes::Generators;

pub struct Decks<'a, S: Simd> {
    /// In the order of their turns.
    decks: Vec<Deck<'a, S>>,
    generators: [Generators<S>; VECTORS],
    random: bool,
    /// The last code that is not a draw, if one round of turns may leave a card owed.
    may_owe_above: Option<u8>,
}

struct Deck<'a, S: Simd> {
    listed: &'a DeckCodes,
    /// The place that each lane draws next.
    tops: PackBytes<S>,
    relative: Vec<Card<S>>,
    absolute: Vec<Card<S>>,
    first_code: u8x32<S>,
    /// One less than the number of codes.
    last_row: u8x32<S>,
    size: u8x32<S>,
}

struct Card<S: Simd> {
    places: PackBytes<S>,
    /// Its column, or its code.
    value: u8x32<S>,
}

impl<'a, S: Simd> Decks<'a, S> {
    #[inline(always)]
    pub fn deal(simd: S, codes: &'a Codes, order: DeckOrder, mut generators: [Generators<S>; VECTORS]) -> Self {
        let mut dealt = Vec::new();
        for listed in &codes.decks {
            let mut deck = Deck::new(simd, listed);
            match order {
                DeckOrder::Shuffled => deck.shuffle(&mut generators),
                DeckOrder::Fixed => deck.tops = each!(vector => generators[vector].below(deck.size)),
                DeckOrder::Random => {}
            }
            dealt.push(Some(deck));
        }
        let random = order == DeckOrder::Random;
        let decks = codes.turns.iter().filter_map(|&deck| dealt[deck].take()).collect();
        Self { decks, generators, random, may_owe_above: (codes.leads_back || random).then_some(codes.jailed) }
    }

    /// Draws cards until no lane's code asks for one.
    #[inline(always)]
    pub fn draw(&mut self, mut codes: PackBytes<S>) -> PackBytes<S> {
        loop {
            if self.random {
                codes = self.draw_at_random(codes);
            } else {
                for deck in &mut self.decks {
                    codes = deck.draw_top(codes);
                }
            }
            let highest = codes[0].max(codes[1]).max(codes[2].max(codes[3]));
            if self.may_owe_above.is_none_or(|last_resting| !highest.simd_gt(last_resting).any_true()) {
                return codes;
            }
        }
    }

    /// One card for each lane that is owed one. The random numbers cost the most, so all decks share one set.
    #[inline(always)]
    fn draw_at_random(&mut self, owed: PackBytes<S>) -> PackBytes<S> {
        let mut sizes = [u8x32::splat(owed[0].simd, 0); VECTORS];
        for deck in &self.decks {
            sizes = each!(vector => deck.is_drawn_by(owed[vector]).select(deck.size, sizes[vector]));
        }
        let (mut places, mut codes) = (sizes, owed);
        for (place, generators) in places.iter_mut().zip(&mut self.generators) {
            *place = generators.below(*place);
        }
        for deck in &self.decks {
            let fates = deck.fates(owed, places);
            codes = each!(vector => deck.is_drawn_by(owed[vector]).select(fates[vector], codes[vector]));
        }
        codes
    }
}

impl<'a, S: Simd> Deck<'a, S> {
    #[inline(always)]
    fn new(simd: S, listed: &'a DeckCodes) -> Self {
        let all = |value: u8| u8x32::splat(simd, value);
        let card = |&(place, value): &(u8, u8)| Card { places: [all(place); VECTORS], value: all(value) };
        Self {
            listed,
            tops: [all(0); VECTORS],
            relative: listed.relative.iter().map(card).collect(),
            absolute: listed.absolute.iter().map(card).collect(),
            first_code: all(listed.codes.start),
            last_row: all(listed.codes.len().saturating_sub(1) as u8),
            size: all(listed.size),
        }
    }

    /// `Generator::shuffle` in every lane, followed from the cards' side.
    #[inline(always)]
    fn shuffle(&mut self, generators: &mut [Generators<S>; VECTORS]) {
        for last in 1..self.listed.size {
            let (last, mut others) = (u8x32::splat(self.size.simd, last), self.tops);
            for (other, generators) in others.iter_mut().zip(generators.iter_mut()) {
                *other = generators.below(last + 1);
            }
            for Card { places, .. } in self.relative.iter_mut().chain(&mut self.absolute) {
                *places = each!(vector => {
                    let (place, other) = (places[vector], others[vector]);
                    place.simd_eq(last).select(other, place.simd_eq(other).select(last, place))
                });
            }
        }
    }

    #[inline(always)]
    fn is_drawn_by(&self, code: u8x32<S>) -> mask8x32<S> {
        (code - self.first_code).simd_le(self.last_row)
    }

    #[inline(always)]
    fn draw_top(&mut self, codes: PackBytes<S>) -> PackBytes<S> {
        let fates = self.fates(codes, self.tops);
        each!(vector => {
            let draws = self.is_drawn_by(codes[vector]);
            // A mask is -1 where it is true.
            let next = self.tops[vector] - draws.to_vector().cast_unsigned();
            self.tops[vector] = next.min(next - self.size);
            draws.select(fates[vector], codes[vector])
        })
    }

    /// What the card at each lane's place would do. It means nothing in lanes whose code is not of this deck.
    #[inline(always)]
    fn fates(&self, codes: PackBytes<S>, places: PackBytes<S>) -> PackBytes<S> {
        let columns = find(&self.relative, places, [u8x32::splat(self.size.simd, 0); VECTORS]);
        let fates = self.listed.outcomes.look_up(each!(vector => codes[vector] - self.first_code + columns[vector]));
        find(&self.absolute, places, fates)
    }
}

/// The value of whichever card is at each lane's place, or else what is already `found`.
#[inline(always)]
fn find<S: Simd>(cards: &[Card<S>], places: PackBytes<S>, mut found: PackBytes<S>) -> PackBytes<S> {
    for card in cards {
        found = each!(vector => card.places[vector].simd_eq(places[vector]).select(card.value, found[vector]));
    }
    found
}
