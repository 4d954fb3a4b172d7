//! The general path: any board on any processor, one walker at a time.

use crate::control::Control;
use crate::error::Result;
use crate::monopoly::board::{MAX_CARDS, MAX_DECKS};
use crate::monopoly::moves::{Fate, Mode, Moves, Step};
use crate::monopoly::rules::DeckOrder;
use crate::monopoly::tally::{Span, Tally};
use crate::random::{Generator, Purpose, Roller};

/// Rolls between looks at whether to stop.
const STRETCH: u64 = 1 << 20;

pub fn walk(moves: &Moves, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
    let mut tally = Tally::new(moves.squares);
    let mut uncounted = vec![0; moves.squares];
    for index in span.walkers.clone() {
        let mut walker = Walker::new(moves, seed, index);
        walker.play(moves, span.burn_in, &mut uncounted, control)?;
        walker.play(moves, span.rolls, tally.group_of(index), control)?;
    }
    Ok(tally)
}

struct Walker {
    dice: Roller,
    cards: Generator,
    decks: [[u8; MAX_CARDS]; MAX_DECKS],
    tops: [usize; MAX_DECKS],
    square: u8,
    mode: Mode,
}

impl Walker {
    fn new(moves: &Moves, seed: u64, index: u32) -> Self {
        let mut cards = Generator::new(seed, index, Purpose::Cards);
        let mut decks = [std::array::from_fn(|card| card as u8); MAX_DECKS];
        let mut tops = [0; MAX_DECKS];
        for (deck, &size) in moves.deck_sizes.iter().enumerate() {
            match moves.deck_order {
                DeckOrder::Shuffled => cards.shuffle(&mut decks[deck][..size]),
                DeckOrder::Fixed => tops[deck] = cards.below(size),
                DeckOrder::Random => {}
            }
        }
        Self { dice: Roller::new(moves.dice, seed, index), cards, decks, tops, square: 0, mode: Mode::default() }
    }

    fn play(&mut self, moves: &Moves, mut rolls: u64, counts: &mut [u64], control: &Control) -> Result<()> {
        while rolls > 0 {
            let stretch = rolls.min(STRETCH);
            for _ in 0..stretch {
                (self.square, self.mode) = self.roll(moves);
                counts[usize::from(self.square)] += 1;
            }
            rolls -= stretch;
            control.advance(stretch)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn roll(&mut self, moves: &Moves) -> (u8, Mode) {
        let roll = self.dice.roll();
        let mode = match moves.step(self.mode, roll.double) {
            Step::ToJail(mode) => return (moves.jail, mode),
            Step::Forward(mode) => mode,
        };
        let mut fate = moves.landings[usize::from(self.square) + (roll.total - moves.dice.count) as usize];
        loop {
            match fate {
                Fate::Rest(square) => return (square, mode),
                Fate::Jailed => return (moves.jail, moves.jailed(mode)),
                Fate::Draw(number) => {
                    let draw = &moves.draws[usize::from(number)];
                    fate = draw.fates[self.draw(draw.deck, draw.fates.len(), moves.deck_order)];
                }
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, deck: usize, size: usize, order: DeckOrder) -> usize {
        if order == DeckOrder::Random {
            return self.cards.below(size);
        }
        let top = self.tops[deck];
        self.tops[deck] = if top + 1 == size { 0 } else { top + 1 };
        self.decks[deck][top].into()
    }
}
