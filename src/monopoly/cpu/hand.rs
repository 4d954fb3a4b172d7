//! One walker's decks, drawn from a card at a time.

use crate::board::rules::DeckOrder;
use crate::board::{MAX_CARDS, MAX_DECKS};
use crate::monopoly::moves::{Fate, Moves};
use crate::random::{Generator, Purpose};

pub struct Hand {
    generator: Generator,
    tops: [u8; MAX_DECKS],
    decks: [[u8; MAX_CARDS]; MAX_DECKS],
}

impl Hand {
    pub fn deal(moves: &Moves, seed: u64, walker: u32) -> Self {
        let generator = Generator::new(seed, walker, Purpose::Cards);
        let mut hand = Self { generator, tops: [0; _], decks: [std::array::from_fn(|card| card as u8); _] };
        for (deck, &size) in moves.deck_sizes.iter().enumerate() {
            match moves.deck_order {
                DeckOrder::Shuffled => hand.generator.shuffle(&mut hand.decks[deck][..size]),
                DeckOrder::Fixed => hand.tops[deck] = hand.generator.below(size) as u8,
                DeckOrder::Random => {}
            }
        }
        hand
    }

    /// Draws whatever cards `fate` calls for. `None` if the token is jailed.
    #[inline(always)]
    pub fn resting_square(&mut self, moves: &Moves, mut fate: Fate) -> Option<u8> {
        loop {
            match fate {
                Fate::Rest(square) => return Some(square),
                Fate::Jailed => return None,
                Fate::Draw(number) => {
                    let draw = &moves.draws[usize::from(number)];
                    fate = draw.fates[self.draw(draw.deck, draw.fates.len(), moves.deck_order)];
                }
            }
        }
    }

    #[inline(always)]
    pub fn draw(&mut self, deck: usize, size: usize, order: DeckOrder) -> usize {
        if order == DeckOrder::Random {
            return self.generator.below(size);
        }
        let top = self.tops[deck];
        self.tops[deck] = std::hint::select_unpredictable(usize::from(top) + 1 == size, 0, top + 1);
        self.decks[deck][usize::from(top) % MAX_CARDS].into()
    }
}
