//! The fast path: a pack of walkers moves in step, one to a byte of a vector.
//!
//! Every lane does the work of every rule on every roll, and masks pick what applies to it. A pack is several vectors,
//! so that the processor has another's work to do while one waits on a look-up.

use fearless_simd::{prelude::*, u8x32};

use super::codes::{Codes, NOWHERE};
use super::counter::Counter;
use super::decks::Decks;
use crate::control::Control;
use crate::error::Result;
use crate::monopoly::moves::Moves;
use crate::monopoly::tally::{Span, Tally};
use crate::random::Purpose;
use crate::random::lanes::{Generators, LANES, Rolls};

const VECTORS: usize = 4;
/// A whole number of groups, so that a lane's place in the pack tells its group.
pub const PACK: u32 = (VECTORS * LANES) as u32;

/// Rolls between looks at whether to stop.
const STRETCH: u64 = 1 << 14;

pub type Bytes<S> = [u8x32<S>; VECTORS];

#[inline(always)]
pub fn walk<S: Simd>(simd: S, moves: &Moves, codes: &Codes, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
    let mut counter = Counter::new(simd, moves.squares);
    for walkers in span.chunks(PACK) {
        let mut pack = Pack::new(simd, moves, codes, seed, &walkers);
        for roll in 1..=span.life() {
            pack.roll(moves, codes);
            if roll > span.burn_in {
                counter.record(&pack.squares, &pack.vacant);
            }
            if roll % STRETCH == 0 {
                control.advance(STRETCH * u64::from(walkers.count()))?;
            }
        }
        control.advance(span.life() % STRETCH * u64::from(walkers.count()))?;
    }
    Ok(counter.finish(span.walkers.start))
}

struct Pack<S: Simd> {
    dice: Vec<Generators<S>>,
    decks: Vec<Decks<S>>,
    /// The rolls of the current word, and how many of them have been played.
    rolls: [[Rolls<S>; VECTORS]; 4],
    played: usize,
    squares: Bytes<S>,
    streaks: Bytes<S>,
    tries: Bytes<S>,
    /// `NOWHERE` in the lanes past the last walker, which play along but are not counted.
    vacant: Bytes<S>,
}

impl<S: Simd> Pack<S> {
    #[inline(always)]
    fn new(simd: S, moves: &Moves, codes: &Codes, seed: u64, walkers: &Span) -> Self {
        let zero = u8x32::splat(simd, 0);
        let (mut dice, mut decks, mut vacant) = (Vec::with_capacity(VECTORS), Vec::with_capacity(VECTORS), [zero; VECTORS]);
        for (vacant, first_lane) in vacant.iter_mut().zip((0..).step_by(LANES)) {
            let first_walker = walkers.walkers.start.wrapping_add(first_lane);
            dice.push(Generators::new(simd, seed, first_walker, Purpose::Dice));
            decks.push(Decks::deal(simd, Generators::new(simd, seed, first_walker, Purpose::Cards), codes, moves.deck_order));
            *vacant = u8x32::from_fn(simd, |lane| if first_lane + (lane as u32) < walkers.count() { 0 } else { NOWHERE });
        }
        let (rolls, zeros) = ([[Rolls { pips: zero, alike: zero.simd_eq(0) }; VECTORS]; 4], [zero; VECTORS]);
        Self { dice, decks, rolls, played: codes.dice.rolls_per_word(), squares: zeros, streaks: zeros, tries: zeros, vacant }
    }

    #[inline(always)]
    fn roll(&mut self, moves: &Moves, codes: &Codes) {
        if self.played == codes.dice.rolls_per_word() {
            for (vector, generators) in self.dice[..VECTORS].iter_mut().enumerate() {
                codes.dice.roll_word(generators, |place, rolls| self.rolls[place % 4][vector] = rolls);
            }
            self.played = 0;
        }
        let landed = self.advance(moves, codes);
        let ended = self.draw(moves, codes, landed);
        self.settle(moves, codes, ended);
        self.played += 1;
    }

    /// The landing's code, unless `Moves::step` says otherwise.
    #[inline(always)]
    fn advance(&mut self, moves: &Moves, codes: &Codes) -> Bytes<S> {
        let (rolls, mut reached) = (&self.rolls[self.played % 4], self.squares);
        for (reached, rolls) in reached.iter_mut().zip(rolls) {
            *reached += rolls.pips;
        }
        let mut landed = codes.landings.look_up(reached);

        let zero = u8x32::splat(reached[0].simd, 0);
        let mut counted = [zero.simd_eq(0); VECTORS];
        for (counted, rolls) in counted.iter_mut().zip(rolls) {
            *counted = rolls.alike;
        }
        if moves.jail_tries > 0 {
            let (can_double, freeing_counts) = (zero.simd_eq(u8::from(moves.dice.count == 1)), zero.simd_eq(u8::from(!moves.freeing_double_counts)));
            for ((tries, counted), code) in self.tries.iter_mut().zip(&mut counted).zip(&mut landed) {
                let tries_left = (*counted & can_double).select(zero, tries.saturating_sub(1));
                *counted &= tries.simd_eq(0) | freeing_counts;
                *code = tries_left.simd_eq(0).select(*code, zero + moves.jail);
                *tries = tries_left;
            }
        }
        if let Some(limit) = moves.streak_limit {
            for ((streak, counted), code) in self.streaks.iter_mut().zip(counted).zip(&mut landed) {
                let longer = counted.select(*streak + 1, zero);
                let speeding = longer.simd_eq(limit);
                (*streak, *code) = (speeding.select(zero, longer), speeding.select(zero + codes.jailed, *code));
            }
        }
        landed
    }

    /// Draws cards until no lane's code asks for one.
    #[inline(always)]
    fn draw(&mut self, moves: &Moves, codes: &Codes, mut landed: Bytes<S>) -> Bytes<S> {
        // Some lane of a vector nearly always draws one card, and seldom a second, so only that is tested for.
        let decks = &mut self.decks[..VECTORS];
        for (decks, code) in decks.iter_mut().zip(&mut landed) {
            *code += decks.take(codes, moves.deck_order, *code);
        }
        let mut ended = codes.outcomes.look_up(landed);
        if ended[0].max(ended[1]).max(ended[2]).max(ended[3]).simd_gt(codes.jailed).any_true() {
            for (decks, code) in decks.iter_mut().zip(&mut ended) {
                while code.simd_gt(codes.jailed).any_true() {
                    [*code] = codes.outcomes.look_up([*code + decks.take(codes, moves.deck_order, *code)]);
                }
            }
        }
        ended
    }

    /// `Moves::jailed`, for the lanes that were.
    #[inline(always)]
    fn settle(&mut self, moves: &Moves, codes: &Codes, ended: Bytes<S>) {
        let zero = u8x32::splat(ended[0].simd, 0);
        for (vector, code) in ended.into_iter().enumerate() {
            let jailed = code.simd_eq(codes.jailed);
            self.squares[vector] = jailed.select(zero + moves.jail, code);
            if moves.jail_clears_streak {
                self.streaks[vector] = jailed.select(zero, self.streaks[vector]);
                self.tries[vector] = jailed.select(zero + moves.jail_tries, self.tries[vector]);
            }
        }
    }
}
