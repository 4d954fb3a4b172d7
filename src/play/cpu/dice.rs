//! A game's rolls, thrown many at a time so that taking one is a load.

use crate::board::rules::Rules;
use crate::random::{Generator, MarkedDice, Purpose, Roll, Uniform, multiply_wide};

/// A whole number of words for any dice.
const THROWN: usize = 64;

/// Twice the total, plus 1 for a double.
type Packed = u16;

pub struct RollTable {
    dice: MarkedDice,
    per_word: Uniform,
    /// By outcome; empty for large dice.
    listed: Vec<Packed>,
}

impl RollTable {
    pub fn new(rules: &Rules) -> Self {
        let (dice, marked) = (rules.dice, rules.marked_dice());
        Self {
            dice: marked,
            per_word: dice.per_word(),
            listed: dice.listed_outcomes().map(|outcome| pack(marked.roll_numbered(outcome))).collect(),
        }
    }

    #[inline(always)]
    fn take(&self, word: &mut u32) -> Packed {
        if self.listed.is_empty() {
            return pack(self.dice.take_roll(word));
        }
        let outcome;
        (outcome, *word) = multiply_wide(*word, self.listed.len() as u32);
        self.listed[outcome as usize]
    }
}

fn pack(roll: Roll) -> Packed {
    (2 * roll.total + u32::from(roll.double)) as Packed
}

pub struct Rolls {
    generator: Generator,
    thrown: [Packed; THROWN],
    pub taken: u32,
}

impl Rolls {
    pub fn new(seed: u64, game: u32) -> Self {
        Self { generator: Generator::new(seed, game, Purpose::Dice), thrown: [0; _], taken: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self, table: &RollTable) -> Roll {
        let place = self.taken as usize % THROWN;
        if place == 0 {
            self.throw(table);
        }
        self.taken += 1;
        Roll { total: (self.thrown[place] / 2).into(), double: self.thrown[place] % 2 == 1 }
    }

    #[inline(never)]
    fn throw(&mut self, table: &RollTable) {
        match table.dice.dice.rolls_per_word() {
            8 => self.throw_words::<8>(table),
            4 => self.throw_words::<4>(table),
            2 => self.throw_words::<2>(table),
            _ => self.throw_words::<1>(table),
        }
    }

    fn throw_words<const ROLLS: usize>(&mut self, table: &RollTable) {
        let mut generator = self.generator;
        for rolls in self.thrown.as_chunks_mut::<ROLLS>().0 {
            let mut word = generator.accepted_word(table.per_word);
            for roll in rolls {
                *roll = table.take(&mut word);
            }
        }
        self.generator = generator;
    }
}
