//! Counting squares with vectors instead of one increment a roll.
//!
//! Eight squares at a time, each byte of the trail becomes a byte with one bit set for its square. Those bits are
//! added up where they stand by carry-save adders, as in Harley and Seal's population count.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::lanes::PackBytes;
use crate::monopoly::tally::{GROUPS, Tally};
use crate::random::lanes::LANES;

/// No square has this number, so it is never counted.
pub const NOWHERE: u8 = u8::MAX;

/// The trail is read in lines of one byte a group, each of this many vectors.
const COLUMNS: usize = GROUPS / LANES;
/// Lines that the adders take at once.
const BLOCK: usize = 16;
/// Blocks in the trail: enough to repay loading the sums, few enough to stay in the first-level cache.
const BLOCKS: usize = 8;
/// Binary digits that count the lines of one trail, so that it carries out of them at most once.
const DIGITS: usize = (BLOCKS * BLOCK).ilog2() as usize;
const TRAIL_VECTORS: usize = BLOCKS * BLOCK * COLUMNS;

pub struct Counter<S: Simd> {
    simd: S,
    squares: usize,
    trail: Box<[u8x32<S>; TRAIL_VECTORS]>,
    filled: usize,
    /// For each eight squares, and each column.
    sums: Vec<[Sums<S>; COLUMNS]>,
    trails_in_sums: u8,
    /// For each square, and each place in a line.
    totals: Vec<[u64; GROUPS]>,
}

/// Counts in binary: bit `i` of `digits[k]` is worth 2^k visits to square `i`. What carries out is kept in bytes.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    digits: [u8x32<S>; DIGITS],
    trails: [u8x32<S>; 8],
}

impl<S: Simd> Counter<S> {
    #[inline(always)]
    pub fn new(simd: S, squares: usize) -> Self {
        let zero = u8x32::splat(simd, 0);
        let planes = squares.div_ceil(8);
        Self {
            simd,
            squares,
            trail: Box::new([zero; _]),
            filled: 0,
            sums: vec![[Sums { digits: [zero; _], trails: [zero; _] }; COLUMNS]; planes],
            trails_in_sums: 0,
            totals: vec![[0; GROUPS]; planes * 8],
        }
    }

    /// Adds a pack's squares to the trail, except where `vacant` is `NOWHERE`.
    #[inline(always)]
    pub fn record(&mut self, squares: &PackBytes<S>, vacant: &PackBytes<S>) {
        for (vector, entry) in self.trail[self.filled..][..squares.len()].iter_mut().enumerate() {
            *entry = squares[vector] | vacant[vector];
        }
        self.filled += squares.len();
        if self.filled == TRAIL_VECTORS {
            self.count_trail();
            self.filled = 0;
        }
    }

    #[inline(always)]
    pub fn finish(mut self, first_walker: u32) -> Tally {
        self.trail[self.filled..].fill(u8x32::splat(self.simd, NOWHERE));
        self.count_trail();
        self.empty_sums();
        let mut tally = Tally::new(self.squares);
        for place in 0..GROUPS {
            let counts = tally.group_of(first_walker.wrapping_add(place as u32));
            counts.iter_mut().zip(&self.totals).for_each(|(count, totals)| *count = totals[place]);
        }
        tally
    }

    #[inline(always)]
    fn count_trail(&mut self) {
        if self.trails_in_sums == u8::MAX {
            self.empty_sums();
        }
        self.trails_in_sums += 1;
        let (lines, _) = self.trail.as_chunks::<COLUMNS>();
        for (plane, columns) in self.sums.iter_mut().enumerate() {
            for (column, sums) in columns.iter_mut().enumerate() {
                sums.add(lines.as_chunks().0, column, u8x32::splat(self.simd, (8 * plane as u8).wrapping_neg()));
            }
        }
    }

    #[inline(always)]
    fn empty_sums(&mut self) {
        let zero = u8x32::splat(self.simd, 0);
        for (columns, totals) in self.sums.iter_mut().zip(self.totals.chunks_mut(8)) {
            for (column, sums) in columns.iter_mut().enumerate() {
                for (bit, totals) in totals.iter_mut().enumerate() {
                    let mut ones = zero;
                    for digit in sums.digits.iter().rev() {
                        ones = ones + ones + ((*digit >> bit as u32) & 1);
                    }
                    for (lane, total) in totals[column * LANES..][..LANES].iter_mut().enumerate() {
                        *total += (u64::from(sums.trails[bit][lane]) << DIGITS) + u64::from(ones[lane]);
                    }
                }
                *sums = Sums { digits: [zero; _], trails: [zero; _] };
            }
        }
        self.trails_in_sums = 0;
    }
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn add(&mut self, blocks: &[[[u8x32<S>; COLUMNS]; BLOCK]], column: usize, to_plane: u8x32<S>) {
        let (mut digits, mut carried_out) = (self.digits, u8x32::splat(to_plane.simd, 0));
        let [ones, twos, fours, eights, higher @ ..] = &mut digits;
        for block in blocks {
            let mut carried_eights = [*ones; 2];
            for (eight, lines) in carried_eights.iter_mut().zip(block.as_chunks::<8>().0) {
                let mut carried_fours = [*ones; 2];
                for (four, lines) in carried_fours.iter_mut().zip(lines.as_chunks::<4>().0) {
                    let bit = |line: usize| one_hot(lines[line][column] + to_plane);
                    let carried_twos = [add_bits(ones, [bit(0), bit(1)]), add_bits(ones, [bit(2), bit(3)])];
                    *four = add_bits(twos, carried_twos);
                }
                *eight = add_bits(fours, carried_fours);
            }
            let mut carried = add_bits(eights, carried_eights);
            for digit in higher.iter_mut() {
                (*digit, carried) = (*digit ^ carried, *digit & carried);
            }
            carried_out |= carried;
        }
        self.digits = digits;
        for (bit, trails) in self.trails.iter_mut().enumerate() {
            *trails += (carried_out >> bit as u32) & 1;
        }
    }
}

/// `1 << value` where that fits a byte, else 0.
#[inline(always)]
fn one_hot<S: Simd>(values: u8x32<S>) -> u8x32<S> {
    let bits = u8x16::load_array(values.simd, [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    u8x32::block_splat(bits).swizzle_dyn_within_blocks(values.min(8))
}

/// Adds two bits to each bit of `sum`, and returns the carries.
#[inline(always)]
fn add_bits<S: Simd>(sum: &mut u8x32<S>, [a, b]: [u8x32<S>; 2]) -> u8x32<S> {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *sum);
    *sum ^= odd;
    carry
}
