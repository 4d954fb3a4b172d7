//! The stream for 32 walkers at once, each with its results in one byte of a vector.
//!
//! Their words fill four vectors. Byte `4 * i + q` belongs to word `i` of vector `q`, so that going between words and
//! bytes takes only shifts: moving data across a vector costs several times as much.

mod dice;
mod limbs;

pub use dice::{DiceLanes, Rolls};
use fearless_simd::{prelude::*, u8x32, u16x16, u32x8};
use limbs::{Limbs, multiply_high};

use super::{Generator, Purpose, Uniform, multiply_wide};

pub const LANES: usize = 32;

pub type Words<S> = [u32x8<S>; 4];
/// The four words of state of eight generators.
type State<S> = [u32x8<S>; 4];

/// xoshiro128++ in each lane.
#[derive(Clone, Copy)]
pub struct Generators<S: Simd> {
    states: [State<S>; 4],
}

impl<S: Simd> Generators<S> {
    /// Lane `i` is walker `first_walker + i`.
    #[inline(always)]
    pub fn new(simd: S, seed: u64, first_walker: u32, purpose: Purpose) -> Self {
        // A plain loop over plain arrays, which the compiler vectorises.
        let [mut a, mut b, mut c, mut d] = [[0; LANES]; 4];
        for place in 0..LANES {
            let walker = first_walker.wrapping_add((place % 8 * 4 + place / 8) as u32);
            [a[place], b[place], c[place], d[place]] = Generator::new(seed, walker, purpose).0;
        }
        let mut states = [[u32x8::splat(simd, 0); 4]; 4];
        for (vector, state) in states.iter_mut().enumerate() {
            for (word, lanes) in state.iter_mut().zip([&a, &b, &c, &d]) {
                *word = u32x8::from_slice(simd, &lanes[8 * vector..][..8]);
            }
        }
        Self { states }
    }

    /// Fills `words` with each lane's next accepted words. Making many at once keeps the state in registers.
    #[inline(always)]
    pub fn fill(&mut self, uniform: Uniform, words: &mut [Words<S>]) {
        for (vector, stored) in self.states.iter_mut().enumerate() {
            let (mut state, mut least) = (*stored, u32x8::splat(stored[0].simd, u32::MAX));
            for words in words.iter_mut() {
                (words[vector], state) = step(state);
            }
            if uniform.surplus > 0 {
                for words in words.iter() {
                    least = least.min(words[vector] * uniform.outcomes);
                }
                if least.simd_lt(uniform.surplus).any_true() {
                    fill_one_by_one(stored, uniform, words, vector);
                    continue;
                }
            }
            *stored = state;
        }
    }

    /// In each lane, a number below its bound. Lanes whose bound is 0 get 0, and their generators stand still.
    #[inline(always)]
    pub fn below(&mut self, bounds: u8x32<S>) -> u8x32<S> {
        let words = self.next_words_where_nonzero(bounds);
        // Sixteen-bit lanes hold half the walkers at a time: those in even bytes, and those in odd ones.
        let pairs: u16x16<S> = bounds.bitcast();
        let (even_bounds, odd_bounds) = (pairs & 0xff, pairs >> 8);
        let (even, odd) = (Limbs::new(words[0], words[2]).high, Limbs::new(words[1], words[3]).high);
        if !(needs_low_half(even, even_bounds) | needs_low_half(odd, odd_bounds)).simd_eq(0).all_true() {
            return u8x32::load_array(bounds.simd, self.below_one_by_one(words, bounds.to_array()));
        }
        (multiply_high(even, even_bounds) | (multiply_high(odd, odd_bounds) << 8)).bitcast()
    }

    /// Each lane's next word. Only the lanes whose byte of `wanted` is not 0 move on to the word after it.
    #[inline(always)]
    fn next_words_where_nonzero(&mut self, wanted: u8x32<S>) -> Words<S> {
        let four_bytes_a_word: u32x8<S> = wanted.bitcast();
        let mut words = self.states[0];
        for (vector, (word, state)) in words.iter_mut().zip(&mut self.states).enumerate() {
            let stands_still = (four_bytes_a_word & (0xff << (8 * vector))).simd_eq(0);
            let (next_word, next_state) = step(*state);
            *word = next_word;
            for (old, new) in state.iter_mut().zip(next_state) {
                *old = stands_still.select(*old, new);
            }
        }
        words
    }

    /// `Generator::below` in each lane, whose first word has already been taken.
    #[cold]
    #[inline(never)]
    fn below_one_by_one(&mut self, words: Words<S>, bounds: [u8; LANES]) -> [u8; LANES] {
        std::array::from_fn(|lane| {
            let (uniform, state) = (Uniform::new(bounds[lane].max(1).into()), &mut self.states[lane % 4]);
            let mut word = words[lane % 4][lane / 4];
            if !uniform.accepts(word) {
                let mut generator = generator_in(state, lane / 4);
                word = generator.accepted_word(uniform);
                put_generator(state, lane / 4, generator);
            }
            multiply_wide(word, uniform.outcomes).0 as u8
        })
    }
}

/// Not 0 in the lanes where a word's `high` half is not enough to tell its outcome.
///
/// The outcome is the whole part of `high * bound / 2^16`, to whose fraction the low half adds less than `bound`. So the
/// low half matters only if that could carry, or if the fraction is 0 and the word may be one that is rejected. With a
/// bound of 16 those are the fractions 65,521 to 65,535 and 0, which adding 15 turns into 0 to 15.
#[inline(always)]
fn needs_low_half<S: Simd>(high: u16x16<S>, bound: u16x16<S>) -> u16x16<S> {
    let fraction = high * bound;
    bound.saturating_sub(fraction + bound - 1)
}

/// Fills one vector of `words` again, where some lane has rejected one.
#[cold]
#[inline(never)]
fn fill_one_by_one<S: Simd>(state: &mut State<S>, uniform: Uniform, words: &mut [Words<S>], vector: usize) {
    for lane in 0..8 {
        let mut generator = generator_in(state, lane);
        words.iter_mut().for_each(|words| words[vector][lane] = generator.accepted_word(uniform));
        put_generator(state, lane, generator);
    }
}

fn generator_in<S: Simd>(state: &State<S>, lane: usize) -> Generator {
    Generator(state.map(|part| part[lane]))
}

fn put_generator<S: Simd>(state: &mut State<S>, lane: usize, generator: Generator) {
    state.iter_mut().zip(generator.0).for_each(|(part, value)| part[lane] = value);
}

/// `Generator::next_word`: the word, and the next state.
#[inline(always)]
pub(super) fn step<S: Simd>([a, b, c, d]: State<S>) -> (u32x8<S>, State<S>) {
    let (sum, bd, ac) = (a + d, b ^ d, a ^ c);
    (((sum << 7) | (sum >> 25)) + a, [a ^ bd, b ^ ac, ac ^ (b << 9), (bd << 11) | (bd >> 21)])
}
