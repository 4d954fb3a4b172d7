//! Words as pairs of 16-bit limbs. Such lanes are twice as many as 32-bit ones, and have a high multiply.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use fearless_simd::{prelude::*, u16x16, u32x8};

/// Sixteen words, as their low and high halves.
pub struct Limbs<S: Simd> {
    pub low: u16x16<S>,
    pub high: u16x16<S>,
}

impl<S: Simd> Limbs<S> {
    #[inline(always)]
    pub fn new(a: u32x8<S>, b: u32x8<S>) -> Self {
        Self { low: ((a & 0xffff) | (b << 16)).bitcast(), high: ((a >> 16) | (b & 0xffff_0000)).bitcast() }
    }

    /// Multiplies the words by `outcomes`, and returns a 16-bit fraction that begins with the digits that left them.
    /// The high limb is that fraction, except where the low limb's carry tips the last digit over.
    #[inline(always)]
    pub fn take_digits(&mut self, outcomes: u16x16<S>) -> u16x16<S> {
        let carried = multiply_high(self.low, outcomes);
        let high = self.high * outcomes + carried;
        let fraction = high.simd_lt(carried).select(self.high + 1, self.high);
        *self = Self { low: self.low * outcomes, high };
        fraction
    }
}

/// The high halves of the products.
#[inline(always)]
pub fn multiply_high<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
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
