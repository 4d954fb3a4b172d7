//! Puzzles to try a solver on.

use crate::random::{Generator, Purpose};

pub const FINISHED_PASSES: &str = "letting a finished piece use up a roll";

/// Each puzzle changes its answer under the mistake beside it.
pub const TELLING: [([u8; 10], &str); 9] = [
    ([5, 5, 5, 5, 5, 5, 5, 1, 1, 1], FINISHED_PASSES),
    ([1, 5, 5, 2, 3, 3, 5, 5, 1, 1], "turning at the inner 30 as at the ring's"),
    ([2, 4, 5, 5, 3, 3, 4, 5, 4, 3], "not turning inward at the ring's 30"),
    ([5, 5, 5, 5, 1, 4, 1, 1, 1, 5], "counting a blocked move as a pass"),
    ([5, 5, 5, 5, 3, 2, 5, 5, 4, 1], "taking squares that have one number for one square"),
    ([2, 5, 2, 1, 2, 1, 5, 4, 3, 2], "not sharing the 25 between paths"),
    ([5, 4, 2, 5, 3, 4, 2, 5, 1, 2], "not sharing the inner 30 between paths"),
    ([5, 1, 5, 5, 2, 3, 4, 5, 3, 5], "not sharing the 35 between paths"),
    ([5, 3, 5, 1, 3, 5, 2, 5, 5, 1], "not sharing the 40 between paths"),
];

/// Endless puzzles of `length` rolls, each roll equally likely.
pub fn random_puzzles(seed: u64, length: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut generator = Generator::new(seed, 0, Purpose::Dice);
    std::iter::repeat_with(move || (0..length).map(|_| 1 + generator.below(5) as u8).collect())
}
