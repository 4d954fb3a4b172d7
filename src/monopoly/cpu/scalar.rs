//! The general path: any board on any processor, one walker at a time.

use super::hand::Hand;
use crate::control::Control;
use crate::error::Result;
use crate::monopoly::moves::{Mode, Moves, Step};
use crate::monopoly::tally::Tally;
use crate::random::Roller;
use crate::sampling::Span;

/// Rolls between looks at whether to stop.
const STRETCH: u64 = 1 << 20;

pub fn walk(moves: &Moves, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
    let mut tally = Tally::new(moves.squares);
    let mut uncounted = vec![0; moves.squares];
    for index in span.indexes.clone() {
        let mut walker = Walker::new(moves, seed, index);
        walker.play(moves, span.burn_in, &mut uncounted, control)?;
        walker.play(moves, span.steps, tally.group_of(index), control)?;
    }
    Ok(tally)
}

struct Walker {
    dice: Roller,
    hand: Hand,
    square: u8,
    mode: Mode,
}

impl Walker {
    fn new(moves: &Moves, seed: u64, index: u32) -> Self {
        let (dice, hand) = (Roller::new(moves.dice, seed, index), Hand::deal(moves, seed, index));
        Self { dice, hand, square: 0, mode: Mode::default() }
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
        let landing = usize::from(self.square) + (roll.total - moves.dice.count) as usize;
        match self.hand.resting_square(moves, moves.landings[landing]) {
            Some(square) => (square, mode),
            None => (moves.jail, moves.jailed(mode)),
        }
    }
}
