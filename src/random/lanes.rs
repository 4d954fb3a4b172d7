//! The stream for 32 walkers at once, each with its results in one byte of a vector.
//!
//! Their words fill four vectors. Byte `4 * i + q` belongs to word `i` of vector `q`, so that going between words and
//! bytes takes only shifts: moving data across a vector costs several times as much.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use fearless_simd::{i8x16, i8x32, mask8x32, prelude::*, u8x16, u8x32, u16x16, u32x8};

use super::{Dice, Generator, Purpose, Uniform};

pub const LANES: usize = 32;
pub const MOST_ROLLS_PER_WORD: usize = 8;

type Words<S> = [u32x8<S>; 4];

/// xoshiro128++ in each lane.
#[derive(Clone, Copy)]
pub struct Generators<S: Simd> {
    /// By vector, then word of the state.
    states: [[u32x8<S>; 4]; 4],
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

    #[inline(always)]
    pub fn accepted_words(&mut self, uniform: Uniform) -> Words<S> {
        let mut words = self.states[0];
        let mut least = u32x8::splat(words[0].simd, u32::MAX);
        for (word, state) in words.iter_mut().zip(&mut self.states) {
            (*word, *state) = step(*state);
            least = least.min(*word * uniform.outcomes);
        }
        if least.simd_lt(uniform.surplus).any_true() {
            words = self.replace_rejected(words, [uniform.outcomes; LANES]);
        }
        words
    }

    /// In each lane, a number below its bound. Lanes whose bound is 0 get 0, and their generators stand still.
    #[inline(always)]
    pub fn below(&mut self, bounds: u8x32<S>) -> u8x32<S> {
        let packed: u32x8<S> = bounds.bitcast();
        let mut words = self.states[0];
        for (vector, (word, state)) in words.iter_mut().zip(&mut self.states).enumerate() {
            let (idle, stepped);
            (idle, (*word, stepped)) = ((packed & (0xff << (8 * vector))).simd_eq(0), step(*state));
            for (old, new) in state.iter_mut().zip(stepped) {
                *old = idle.select(*old, new);
            }
        }
        let (outcomes, doubtful) = scale(words, bounds);
        if doubtful {
            return scale(self.replace_rejected(words, bounds.to_array().map(|bound| bound.max(1).into())), bounds).0;
        }
        outcomes
    }

    #[cold]
    #[inline(never)]
    fn replace_rejected(&mut self, mut words: Words<S>, outcomes: [u32; LANES]) -> Words<S> {
        for (lane, uniform) in outcomes.map(Uniform::new).into_iter().enumerate() {
            let (state, word) = (&mut self.states[lane % 4], &mut words[lane % 4][lane / 4]);
            if !uniform.accepts(*word) {
                let mut generator = Generator(state.map(|part| part[lane / 4]));
                *word = generator.accepted_word(uniform);
                state.iter_mut().zip(generator.0).for_each(|(part, value)| part[lane / 4] = value);
            }
        }
        words
    }
}

/// The outcome of each word among its bound's, and whether any word may have to be rejected.
#[inline(always)]
fn scale<S: Simd>(words: Words<S>, bounds: u8x32<S>) -> (u8x32<S>, bool) {
    let bounds: u16x16<S> = bounds.bitcast();
    let (even_bounds, odd_bounds) = (bounds & 0xff, bounds >> 8);
    let (mut even, mut odd) = (Limbs::new(words[0], words[2]), Limbs::new(words[1], words[3]));
    let even_outcomes = multiply_high(even.take_digits(even_bounds), even_bounds);
    let odd_outcomes = multiply_high(odd.take_digits(odd_bounds), odd_bounds);
    // The surplus is less than the bound, so a rejected word leaves a high limb of 0; and that needs no division.
    let doubtful = even.high.simd_lt(even_bounds.min(1)) | odd.high.simd_lt(odd_bounds.min(1));
    ((even_outcomes | (odd_outcomes << 8)).bitcast(), doubtful.any_true())
}

/// `Generator::next_word`: the word, and the next state.
#[inline(always)]
fn step<S: Simd>([a, b, c, d]: [u32x8<S>; 4]) -> (u32x8<S>, [u32x8<S>; 4]) {
    let (sum, bd, ac) = (a + d, b ^ d, a ^ c);
    (((sum << 7) | (sum >> 25)) + a, [a ^ bd, b ^ ac, ac ^ (b << 9), (bd << 11) | (bd >> 21)])
}

/// A roll in each lane.
#[derive(Clone, Copy)]
pub struct Rolls<S: Simd> {
    /// The total less the number of dice.
    pub pips: u8x32<S>,
    /// Whether all the faces are equal, which one die's always are.
    pub alike: mask8x32<S>,
}

/// Dice, with what turning words into rolls needs worked out ahead.
#[derive(Clone, Copy)]
pub struct DiceLanes {
    dice: Dice,
    per_word: Uniform,
    rolls_per_half: usize,
    outcomes_per_half: u16,
    /// The pips of the first 16 outcomes, and -1 where their faces are alike.
    pips: [u8; 16],
    alike: [i8; 16],
}

impl DiceLanes {
    /// `None` unless half a word's rolls fit 16-bit arithmetic.
    pub fn new(dice: Dice) -> Option<Self> {
        let rolls_per_half = dice.rolls_per_word() / 2;
        let roll = |outcome: usize| dice.roll_numbered(outcome as u32);
        (rolls_per_half > 0).then(|| Self {
            dice,
            per_word: dice.per_word(),
            rolls_per_half: rolls_per_half as usize,
            outcomes_per_half: dice.outcomes().pow(rolls_per_half) as u16,
            pips: std::array::from_fn(|outcome| (roll(outcome).total - dice.count) as u8),
            alike: std::array::from_fn(|outcome| -i8::from(roll(outcome).double || dice.count == 1)),
        })
    }

    pub fn rolls_per_word(&self) -> usize {
        2 * self.rolls_per_half
    }

    /// Takes a word from each generator, and hands `keep` each of its rolls with its place in the word.
    #[inline(always)]
    pub fn roll_word<S: Simd>(&self, generators: &mut Generators<S>, keep: impl FnMut(usize, Rolls<S>)) {
        let words = generators.accepted_words(self.per_word);
        // The usual dice get a copy of their own, with its loops unrolled.
        match (self.dice.count, self.rolls_per_half) {
            (_, 4) => self.split_hexadecimal(words, keep),
            (2, 2) => self.split(words, 2, 2, keep),
            (dice, rolls_per_half) => self.split(words, dice, rolls_per_half, keep),
        }
    }

    /// Each hexadecimal digit is a roll, which a shuffle looks up.
    #[inline(always)]
    fn split_hexadecimal<S: Simd>(&self, words: Words<S>, mut keep: impl FnMut(usize, Rolls<S>)) {
        let simd = words[0].simd;
        let pips = u8x32::block_splat(u8x16::load_array(simd, self.pips));
        let alike = i8x32::block_splat(i8x16::load_array(simd, self.alike));
        let (even, odd) = (Limbs::new(words[0], words[2]), Limbs::new(words[1], words[3]));
        for (half, (even, odd)) in [(even.high, odd.high), (even.low, odd.low)].into_iter().enumerate() {
            let (first, second) = ((even >> 8) | (odd & 0xff00), (even & 0xff) | (odd << 8));
            for (roll, digits) in [first >> 4, first, second >> 4, second].into_iter().enumerate() {
                let digits = digits.bitcast::<u8x32<S>>() & 0x0f;
                let alike = mask8x32::from_vector(alike.swizzle_dyn_within_blocks(digits));
                keep(4 * half + roll, Rolls { pips: pips.swizzle_dyn_within_blocks(digits), alike });
            }
        }
    }

    /// `Dice::take_roll` in 16-bit lanes, which are twice as many as 32-bit ones and have a high multiply.
    #[inline(always)]
    fn split<S: Simd>(&self, words: Words<S>, dice: u32, rolls_per_half: usize, mut keep: impl FnMut(usize, Rolls<S>)) {
        let simd = words[0].simd;
        let (sides, outcomes) =
            (u16x16::splat(simd, self.dice.sides as u16), u16x16::splat(simd, self.outcomes_per_half));
        let (mut even, mut odd) = (Limbs::new(words[0], words[2]), Limbs::new(words[1], words[3]));
        for half in 0..2 {
            let mut fractions = [even.take_digits(outcomes), odd.take_digits(outcomes)];
            for roll in 0..rolls_per_half {
                let first = take_face(&mut fractions, sides);
                let mut rolls = Rolls { pips: first, alike: first.simd_eq(first) };
                for _ in 1..dice {
                    let face = take_face(&mut fractions, sides);
                    rolls = Rolls { pips: rolls.pips + face, alike: rolls.alike & face.simd_eq(first) };
                }
                keep(half * rolls_per_half + roll, rolls);
            }
        }
    }
}

/// Sixteen words, as their low and high halves.
struct Limbs<S: Simd> {
    low: u16x16<S>,
    high: u16x16<S>,
}

impl<S: Simd> Limbs<S> {
    #[inline(always)]
    fn new(a: u32x8<S>, b: u32x8<S>) -> Self {
        Self { low: ((a & 0xffff) | (b << 16)).bitcast(), high: ((a >> 16) | (b & 0xffff_0000)).bitcast() }
    }

    /// Multiplies the words by `outcomes`, and returns a 16-bit fraction that begins with the digits that left them.
    /// The high limb is that fraction, except where the low limb's carry tips the last digit over.
    #[inline(always)]
    fn take_digits(&mut self, outcomes: u16x16<S>) -> u16x16<S> {
        let carried = multiply_high(self.low, outcomes);
        let high = self.high * outcomes + carried;
        let fraction = high.simd_lt(carried).select(self.high + 1, self.high);
        *self = Self { low: self.low * outcomes, high };
        fraction
    }
}

#[inline(always)]
fn take_face<S: Simd>([even, odd]: &mut [u16x16<S>; 2], sides: u16x16<S>) -> u8x32<S> {
    let faces = multiply_high(*even, sides) | (multiply_high(*odd, sides) << 8);
    (*even, *odd) = (*even * sides, *odd * sides);
    faces.bitcast()
}

/// The high halves of the products.
#[inline(always)]
fn multiply_high<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let product = multiply_high_avx2(avx2, bytemuck::cast(a.to_array()), bytemuck::cast(b.to_array()));
        return u16x16::load_array(a.simd, bytemuck::cast(product));
    }
    let (front, back) = a.widening_mul(b);
    (front >> 16).relaxed_narrow(back >> 16)
}

// One instruction. The compiler takes its intrinsic apart into 32-bit products, and in a loop fails to put it together
// again, which makes rolling dice four times slower.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    #[allow(unsafe_code)]
    fn multiply_high_avx2(_avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
        let product;
        // SAFETY: the token proves that the CPU has AVX2, and the instruction touches only its three registers.
        unsafe {
            std::arch::asm!("vpmulhuw {}, {}, {}", lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b, options(pure, nomem, nostack, preserves_flags));
        }
        product
    }
);
