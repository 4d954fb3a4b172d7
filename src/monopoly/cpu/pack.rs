//! A pack: the walkers that move in step, one to a byte of a vector. It is several vectors, so that the processor has
//! another's work to do while one waits on a look-up, and so that they share the cost of each loop over a table.

use fearless_simd::{Simd, u8x32};

use crate::random::Purpose;
use crate::random::lanes::{Generators, LANES};

pub const VECTORS: usize = 4;
/// A whole number of groups, so that a lane's place in the pack tells its group.
pub const PACK: u32 = (VECTORS * LANES) as u32;

pub type PackBytes<S> = [u8x32<S>; VECTORS];
pub type PackGenerators<S> = [Generators<S>; VECTORS];

/// An array with `$value` for each vector of a pack. Unlike a closure, it is sure to be inlined and unrolled.
macro_rules! each {
    ($vector:ident => $value:expr) => {
        each!($vector in [0 1 2 3] => $value)
    };
    ($vector:ident in [$($number:literal)*] => $value:expr) => {
        [$({
            let $vector: usize = $number;
            $value
        }),*]
    };
}
pub(super) use each;

#[inline(always)]
pub fn generators<S: Simd>(simd: S, seed: u64, first_walker: u32, purpose: Purpose) -> PackGenerators<S> {
    each!(vector => Generators::new(simd, seed, first_walker.wrapping_add((vector * LANES) as u32), purpose))
}
