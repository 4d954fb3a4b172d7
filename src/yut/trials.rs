//! Puzzles to try a solver on.

use crate::random::{Generator, Purpose};

/// Endless puzzles of `length` rolls, each roll equally likely.
pub fn random_puzzles(seed: u64, length: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut generator = Generator::new(seed, 0, Purpose::Dice);
    std::iter::repeat_with(move || (0..length).map(|_| 1 + generator.below(5) as u8).collect())
}
