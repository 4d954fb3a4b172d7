//! A number of dice of one size, and how many of their rolls a random word holds.

use std::fmt;
use std::str::FromStr;

use super::Uniform;

pub const MOST_DICE: usize = 4;
pub const MOST_SIDES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Dice {
    pub count: u32,
    pub sides: u32,
}

impl Dice {
    #[inline]
    pub fn are_within_limits(self) -> bool {
        (1..=MOST_DICE as u32).contains(&self.count) && (2..=MOST_SIDES as u32).contains(&self.sides)
    }

    /// The ways that one roll can fall.
    #[inline]
    pub fn outcomes(self) -> u32 {
        self.sides.pow(self.count)
    }

    /// Few enough that half of them fit 16-bit arithmetic, and that under one word in 256 is rejected unless it holds
    /// just one. With 16 outcomes, each hexadecimal digit is a roll.
    #[inline]
    pub fn rolls_per_word(self) -> u32 {
        match self.outcomes() {
            16 => 8,
            ..=64 => 4,
            65..=4096 => 2,
            _ => 1,
        }
    }

    /// The outcomes that are worth a table: all of them, or none if the dice are large.
    pub fn listed_outcomes(self) -> std::ops::Range<u32> {
        const MOST_LISTED: u32 = 4096;
        0..if self.outcomes() <= MOST_LISTED { self.outcomes() } else { 0 }
    }

    /// The test that a word must pass. If its rolls can fall in all of 2^32 ways, every word does.
    #[inline]
    pub fn per_word(self) -> Uniform {
        Uniform::new(self.outcomes().checked_pow(self.rolls_per_word()).unwrap_or(1))
    }
}

impl FromStr for Dice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (count, sides) = text.trim().split_once(['d', 'D'])?;
            let count = if count.is_empty() { 1 } else { count.trim().parse().ok()? };
            Some(Self { count, sides: sides.trim().parse().ok()? })
        };
        parse()
            .filter(|dice| dice.are_within_limits())
            .ok_or_else(|| format!("expected 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides, written like 2d6"))
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

impl TryFrom<String> for Dice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
