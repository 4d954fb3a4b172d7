//! The fast path: a pack of walkers moves in step, one to a byte of a vector.
//!
//! Every lane does the work of every rule on every roll, and masks pick what applies to it. A pack is several vectors,
//! so that the processor has another's work to do while one waits on a look-up.

use fearless_simd::{prelude::*, u8x32};

use super::codes::Codes;
use super::counter::{Counter, NOWHERE};
use super::decks::Decks;
use crate::control::Control;
use crate::error::Result;
use crate::monopoly::moves::Moves;
use crate::monopoly::tally::{Span, Tally};
use crate::random::Purpose;
use crate::random::lanes::{Generators, LANES, MOST_ROLLS_PER_WORD, Rolls};

pub const VECTORS: usize = 4;
/// A whole number of groups, so that a lane's place in the pack tells its group.
pub const PACK: u32 = (VECTORS * LANES) as u32;

/// Rolls between looks at whether to stop.
const STRETCH: u64 = 1 << 14;

pub type PackBytes<S> = [u8x32<S>; VECTORS];

/// An array with `$value` for each vector of a pack. Unlike a closure, it is sure to be inlined and unrolled.
macro_rules! each {
    ($vector:ident => $value:expr) => {
        [
            {
                let $vector: usize = 0;
                $value
            },
            {
                let $vector: usize = 1;
                $value
            },
            {
                let $vector: usize = 2;
                $value
            },
            {
                let $vector: usize = 3;
                $value
            },
        ]
    };
}
pub(super) use each;

#[inline(always)]
pub fn walk<S: Simd>(
    simd: S,
    moves: &Moves,
    codes: &Codes,
    seed: u64,
    span: &Span,
    control: &Control,
) -> Result<Tally> {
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

struct Pack<'a, S: Simd> {
    dice: [Generators<S>; VECTORS],
    decks: Decks<'a, S>,
    /// The rolls of the current word, and how many of them have been played.
    rolls: [[Rolls<S>; VECTORS]; MOST_ROLLS_PER_WORD],
    played: usize,
    squares: PackBytes<S>,
    streaks: PackBytes<S>,
    tries: PackBytes<S>,
    /// `NOWHERE` in the lanes past the last walker, which play along but are not counted.
    vacant: PackBytes<S>,
}

impl<'a, S: Simd> Pack<'a, S> {
    #[inline(always)]
    fn new(simd: S, moves: &Moves, codes: &'a Codes, seed: u64, walkers: &Span) -> Self {
        let first_walker = |vector: usize| walkers.walkers.start.wrapping_add((vector * LANES) as u32);
        let is_vacant = |lane: usize| lane >= walkers.count() as usize;
        let cards = each!(vector => Generators::new(simd, seed, first_walker(vector), Purpose::Cards));
        let zero = u8x32::splat(simd, 0);
        Self {
            dice: each!(vector => Generators::new(simd, seed, first_walker(vector), Purpose::Dice)),
            decks: Decks::deal(simd, codes, moves.deck_order, cards),
            rolls: [[Rolls { pips: zero, alike: zero.simd_eq(0) }; _]; _],
            played: codes.dice.rolls_per_word(),
            squares: [zero; _],
            streaks: [zero; _],
            tries: [zero; _],
            vacant: each!(vector => u8x32::from_fn(simd, |lane| NOWHERE * u8::from(is_vacant(vector * LANES + lane)))),
        }
    }

    #[inline(always)]
    fn roll(&mut self, moves: &Moves, codes: &Codes) {
        if self.played == codes.dice.rolls_per_word() {
            for (vector, generators) in self.dice.iter_mut().enumerate() {
                codes.dice.roll_word(generators, |place, rolls| self.rolls[place][vector] = rolls);
            }
            self.played = 0;
        }
        let landed = self.advance(moves, codes);
        let ended = self.decks.draw(landed);
        self.settle(moves, codes, ended);
        self.played += 1;
    }

    /// The landing's code, unless `Moves::step` says otherwise.
    #[inline(always)]
    fn advance(&mut self, moves: &Moves, codes: &Codes) -> PackBytes<S> {
        let (rolls, zero) = (&self.rolls[self.played], u8x32::splat(self.squares[0].simd, 0));
        let mut landed = codes.landings.look_up(each!(vector => self.squares[vector] + rolls[vector].pips));
        let mut adds_to_streak = each!(vector => rolls[vector].alike);
        if moves.jail_tries > 0 {
            let flag = |holds: bool| zero.simd_eq(u8::from(!holds));
            let (can_double, freeing_counts) = (flag(moves.dice.count > 1), flag(moves.freeing_double_counts));
            landed = each!(vector => {
                let tries = self.tries[vector];
                self.tries[vector] = (rolls[vector].alike & can_double).select(zero, tries.saturating_sub(1));
                adds_to_streak[vector] &= tries.simd_eq(0) | freeing_counts;
                self.tries[vector].simd_eq(0).select(landed[vector], zero + moves.jail)
            });
        }
        if let Some(limit) = moves.streak_limit {
            landed = each!(vector => {
                let streak = adds_to_streak[vector].select(self.streaks[vector] + 1, zero);
                let speeding = streak.simd_eq(limit);
                self.streaks[vector] = speeding.select(zero, streak);
                speeding.select(zero + codes.jailed, landed[vector])
            });
        }
        landed
    }

    /// `Moves::jailed`, for the lanes that were.
    #[inline(always)]
    fn settle(&mut self, moves: &Moves, codes: &Codes, ended: PackBytes<S>) {
        let (jailed, zero) = (each!(vector => ended[vector].simd_eq(codes.jailed)), u8x32::splat(ended[0].simd, 0));
        self.squares = each!(vector => jailed[vector].select(zero + moves.jail, ended[vector]));
        if moves.jail_clears_streak {
            self.streaks = each!(vector => jailed[vector].select(zero, self.streaks[vector]));
        }
        if moves.jail_tries > 0 {
            self.tries = each!(vector => jailed[vector].select(zero + moves.jail_tries, self.tries[vector]));
        }
    }
}
