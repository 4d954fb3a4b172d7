//! Looking bytes up with shuffle instructions, each of which covers a block of 16 entries.

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32};

use super::pack::{PackBytes, each};

const BLOCK: usize = 16;
/// The entries whose indexes have the same sign.
const HALF: usize = 128;

/// A shuffle gives 0 for a negative index everywhere. For one past its block, NEON gives 0 too, and x86 wraps round.
pub const SHUFFLE_WRAPS: bool = cfg!(target_arch = "x86_64");

#[inline(always)]
pub fn shuffle<S: Simd>(block: [u8; BLOCK], indexes: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array(indexes.simd, block)).swizzle_dyn_within_blocks(indexes)
}

/// Up to 256 bytes. An entry is the XOR of a shuffle of every block, which needs no masks to pick the right one. Where
/// shuffles wrap, the blocks before that one answer too, so each holds its difference from the one before.
pub struct Table {
    blocks: [[u8; BLOCK]; 2 * HALF / BLOCK],
    used: usize,
}

impl Table {
    pub fn new(entries: impl IntoIterator<Item = u8>) -> Option<Self> {
        let entries: Vec<u8> = entries.into_iter().collect();
        let mut table = Self { blocks: [[0; _]; _], used: entries.len().div_ceil(BLOCK) };
        let bytes = table.blocks.as_flattened_mut();
        bytes.get_mut(..entries.len())?.copy_from_slice(&entries);
        for index in (0..bytes.len()).rev().filter(|index| SHUFFLE_WRAPS && index % HALF >= BLOCK) {
            bytes[index] ^= bytes[index - BLOCK];
        }
        Some(table)
    }

    /// An index past the end finds some entry or other.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, indexes: PackBytes<S>) -> PackBytes<S> {
        // Small tables get code of their own: a loop would cost as much as their shuffles.
        if self.used <= 1 {
            in_half(&self.blocks[..1], indexes)
        } else if self.used <= 2 {
            in_half(&self.blocks[..2], indexes)
        } else if self.used <= 3 {
            in_half(&self.blocks[..3], indexes)
        } else if self.used <= 4 {
            in_half(&self.blocks[..4], indexes)
        } else {
            let (lower, upper) = self.blocks[..self.used].split_at(self.used.min(HALF / BLOCK));
            let (low, high) = (in_half(lower, indexes), in_half(upper, each!(vector => indexes[vector] ^ HALF as u8)));
            each!(vector => low[vector] ^ high[vector])
        }
    }
}

/// Gives 0 for a negative index.
#[inline(always)]
fn in_half<S: Simd>(blocks: &[[u8; BLOCK]], mut indexes: PackBytes<S>) -> PackBytes<S> {
    let mut found = [u8x32::splat(indexes[0].simd, 0); _];
    for &block in blocks {
        found = each!(vector => found[vector] ^ shuffle(block, indexes[vector]));
        indexes = each!(vector => indexes[vector].bitcast::<i8x32<S>>().saturating_sub(BLOCK as i8).bitcast());
    }
    found
}
