//! Decks that are cycled, each in every lane's own order and at its own place.
//!
//! Vectors cannot index a different array in each lane. So a deck is not kept as the card at each place, but as the
//! place of each card that is not of the commonest kind. Places count down, in strides as long as there are other
//! kinds, and a card is its place less its kind. Taken from the top place, the card that is there leaves its kind, and
//! any other leaves a stride or more. So the least difference is the kind that is drawn, for two instructions a card.

use std::cmp::Reverse;

use fearless_simd::{prelude::*, u8x32};

use super::Draws;
use crate::monopoly::cpu::codes::DeckCodes;
use crate::monopoly::cpu::pack::{PackBytes, PackGenerators, VECTORS, each};
use crate::monopoly::cpu::table::Table;
use crate::monopoly::rules::DeckOrder;

/// From the highest codes down.
pub struct Cycled<'a, S: Simd>(Vec<Deck<'a, S>>);

struct Deck<'a, S: Simd> {
    fates: &'a Table,
    /// In pairs, which halves the turns of the loop. An odd card is paired with itself.
    cards: Vec<[PackBytes<S>; 2]>,
    tops: PackBytes<S>,
    floor: u8x32<S>,
    /// Also the number of the commonest kind.
    stride: u8x32<S>,
    first_place: u8x32<S>,
}

impl<'a, S: Simd> Cycled<'a, S> {
    #[inline(always)]
    pub fn deal(simd: S, decks: &'a [DeckCodes], order: DeckOrder, mut generators: PackGenerators<S>) -> Self {
        let mut dealt = Vec::new();
        for listed in decks {
            let deck = Deck::deal(simd, listed, order, &mut generators);
            // An unused deck is dealt all the same, as the stream has it.
            dealt.extend(listed.is_used.then_some(deck));
        }
        dealt.sort_by_key(|deck| Reverse(deck.floor[0]));
        Self(dealt)
    }
}

impl<'a, S: Simd> Deck<'a, S> {
    #[inline(always)]
    fn deal(simd: S, listed: &'a DeckCodes, order: DeckOrder, generators: &mut PackGenerators<S>) -> Self {
        let all = |value: u8| u8x32::splat(simd, value);
        let kept = || (0..).zip(&listed.kinds).filter(|&(_, &kind)| kind != listed.commonest);
        let mut cards: Vec<PackBytes<S>> = kept().map(|(card, _)| [all(card); VECTORS]).collect();
        let mut tops = [all(0); VECTORS];
        if order == DeckOrder::Fixed {
            tops = below(generators, all(listed.size));
        } else {
            // `Generator::shuffle`, followed from the cards' side.
            for last in (1..listed.size).map(all) {
                let others = below(generators, last + 1);
                for places in &mut cards {
                    *places = each!(vector => {
                        let (place, other) = (places[vector], others[vector]);
                        place.simd_eq(last).select(other, place.simd_eq(other).select(last, place))
                    });
                }
            }
        }

        let (stride, first_place) = (all(listed.commonest), all((listed.size - 1) * listed.commonest));
        for (places, (_, &kind)) in cards.iter_mut().zip(kept()) {
            *places = each!(vector => first_place - places[vector] * stride - kind);
        }
        let tops = each!(vector => first_place - tops[vector] * stride);
        let cards = cards.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]).collect();
        Self { fates: &listed.fates, cards, tops, floor: all(listed.floor), stride, first_place }
    }
}

impl<S: Simd> Draws<S> for Cycled<'_, S> {
    #[inline(always)]
    fn draw(&mut self, codes: &mut PackBytes<S>, _: &PackBytes<S>) {
        for deck in &mut self.0 {
            let (tops, mut kinds) = (deck.tops, [deck.stride; VECTORS]);
            for [one, other] in &deck.cards {
                kinds =
                    each!(vector => kinds[vector].min(tops[vector] - one[vector]).min(tops[vector] - other[vector]));
            }
            let rows = each!(vector => codes[vector].saturating_sub(deck.floor));
            let fates = deck.fates.look_up(each!(vector => rows[vector] + kinds[vector]));
            *codes = each!(vector => {
                let idle = rows[vector].simd_eq(0);
                // Below the last place it wraps to a high number, which the minimum turns into the first.
                let next = deck.tops[vector] - (deck.stride & !idle.to_vector().cast_unsigned());
                deck.tops[vector] = next.min(deck.first_place);
                idle.select(codes[vector], fates[vector])
            });
        }
    }
}

#[inline(always)]
fn below<S: Simd>(generators: &mut PackGenerators<S>, bound: u8x32<S>) -> PackBytes<S> {
    let mut numbers = [bound; VECTORS];
    for (number, generators) in numbers.iter_mut().zip(generators) {
        *number = generators.below(bound);
    }
    numbers
}
