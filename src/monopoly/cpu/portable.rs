//! The general path: any board on any processor, with no vector instructions.
//!
//! Whether a roll draws a card cannot be predicted, so no branch asks. Walkers move together in a *troop*: one pass moves
//! them all and marks those that are owed a card, and another draws for those that are marked.

use std::ops::Range;

use super::hand::Hand;
use crate::bits::bits;
use crate::board::{MAX_DECKS, MAX_SQUARES};
use crate::control::Control;
use crate::error::Result;
use crate::monopoly::moves::Moves;
use crate::monopoly::states::States;
use crate::monopoly::tally::{GROUPS, Tally};
use crate::random::{Generator, Purpose, multiply_wide};
use crate::sampling::Span;

/// One walker of each group.
pub const TROOP: usize = GROUPS;
/// Rolls between looks at whether to stop.
const STRETCH: u64 = 1 << 14;

/// By walker, then square. A line more than the squares need keeps the rows from falling on one set of the cache.
pub type Counts = [[u64; MAX_SQUARES + 8]; TROOP];

pub struct Portable {
    pub moves: Moves,
    states: States,
    /// The table of `states`, with each result moved up a byte, and its square below it.
    results: Vec<u32>,
    /// By outcome; empty for large dice.
    landings: Vec<u32>,
}

impl Portable {
    pub fn new(moves: Moves) -> Self {
        let (states, listed) = (States::new(&moves), moves.dice.listed_outcomes());
        let landings = listed.map(|outcome| states.landing(moves.marked_dice.roll_numbered(outcome))).collect();
        Self {
            results: states
                .words
                .iter()
                .map(|&result| (result << 8) | u32::from((result as usize % states.landings) as u8))
                .collect(),
            landings,
            states,
            moves,
        }
    }

    pub fn walk(&self, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
        let mut counts: Box<Counts> = bytemuck::zeroed_box();
        for walkers in span.chunks(TROOP as u32) {
            let mut troop = Troop::new(self, seed, walkers.indexes.clone());
            for (rolls, is_counted) in [(span.burn_in, false), (span.steps, true)] {
                for start in (0..rolls).step_by(STRETCH as usize) {
                    let stretch = STRETCH.min(rolls - start);
                    troop.play(stretch, is_counted.then_some(&mut counts));
                    control.advance(stretch * u64::from(walkers.count()))?;
                }
            }
        }
        let mut tally = Tally::new(self.moves.squares);
        for (place, counts) in (0..).zip(counts.iter()) {
            tally.group_of(span.indexes.start.wrapping_add(place)).copy_from_slice(&counts[..self.moves.squares]);
        }
        Ok(tally)
    }
}

pub struct Troop<'a> {
    engine: &'a Portable,
    dice: Vec<Generator>,
    hands: Vec<Hand>,
    words: [u32; TROOP],
    rolls_in_word: u32,
    states: [u32; TROOP],
    /// The cards that all of them have drawn from each deck.
    pub draws: [u64; MAX_DECKS],
}

impl<'a> Troop<'a> {
    /// Of at most [`TROOP`] walkers.
    pub fn new(engine: &'a Portable, seed: u64, walkers: Range<u32>) -> Self {
        let dice = walkers.clone().map(|walker| Generator::new(seed, walker, Purpose::Dice)).collect();
        let hands = walkers.map(|walker| Hand::deal(&engine.moves, seed, walker)).collect();
        Self { engine, dice, hands, words: [0; _], rolls_in_word: 0, states: [0; _], draws: [0; _] }
    }

    pub fn play(&mut self, rolls: u64, mut counts: Option<&mut Counts>) {
        let (engine, dice) = (self.engine, self.engine.moves.dice);
        let (per_word, rolls_per_word, listed) = (dice.per_word(), dice.rolls_per_word(), &engine.landings[..]);
        for _ in 0..rolls {
            if self.rolls_in_word == 0 {
                self.words.iter_mut().zip(&mut self.dice).for_each(|(word, dice)| *word = dice.accepted_word(per_word));
                self.rolls_in_word = rolls_per_word;
            }
            self.rolls_in_word -= 1;
            if listed.is_empty() {
                self.roll(|word| engine.states.landing(engine.moves.marked_dice.take_roll(word)));
            } else {
                self.roll(|word| {
                    let outcome;
                    (outcome, *word) = multiply_wide(*word, listed.len() as u32);
                    listed[outcome as usize]
                });
            }
            if let Some(counts) = &mut counts {
                self.count(counts);
            }
        }
    }

    /// The squares of several walkers are read before any is counted. Many processors, and most virtual machines, hold back
    /// a load until the address of every earlier store is known.
    fn count(&self, counts: &mut Counts) {
        let eights = counts.as_chunks_mut::<8>().0.iter_mut().zip(self.states.as_chunks::<8>().0);
        for (counts, &states) in eights.take(self.dice.len() / 8) {
            counts.iter_mut().zip(states).for_each(|(counts, state)| counts[state as usize & 0xff] += 1);
        }
        (self.dice.len() / 8 * 8..self.dice.len())
            .for_each(|walker| counts[walker][self.states[walker] as usize & 0xff] += 1);
    }

    #[inline(always)]
    fn roll(&mut self, take_landing: impl Fn(&mut u32) -> u32) {
        let (moves, table) = (&self.engine.moves, &self.engine.states);
        let (results, first_row) = (&self.engine.results[..], (table.count as u32) << 8);
        let (decks_at, mut owed) = (table.decks_at.map(|at| at as u32), 0u64);
        for (state, word) in self.states[..self.dice.len()].iter_mut().zip(&mut self.words).rev() {
            *state = results[((*state >> 8) + take_landing(word)) as usize];
            owed = 2 * owed + u64::from(*state >= first_row);
        }
        // Sixteen bits for each deck.
        let mut drawn = 0u64;
        while owed != 0 {
            for walker in bits(std::mem::take(&mut owed)) {
                let row = self.states[walker] >> 8;
                let deck = decks_at[1..].iter().filter(|&&at| row >= at).count();
                let card = self.hands[walker].draw(deck, moves.deck_sizes[deck], moves.deck_order);
                self.states[walker] = results[row as usize + card];
                owed |= u64::from(self.states[walker] >= first_row) << walker;
                drawn += 1 << (16 * deck);
            }
        }
        (0..MAX_DECKS).for_each(|deck| self.draws[deck] += drawn >> (16 * deck) & 0xffff);
    }
}
