//! What an engine gives back.

use std::ops::AddAssign;

use super::MAX_PLAYERS;
use crate::board::sets::MAX_SETS;
use crate::sampling;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub unfinished: u64,
    pub rolls: u64,
    /// The players' cash at the end of every game.
    pub cash: u128,
    /// These two are by player, in the order that they are listed.
    pub wins: [u64; MAX_PLAYERS],
    pub survived: [u64; MAX_PLAYERS],
    pub seat_wins: [u64; MAX_PLAYERS],
    /// For each set of two or more, the games in which someone owned it whole before any player was out, and those of
    /// them that its first such owner won.
    pub completed: [u64; MAX_SETS],
    pub won: [u64; MAX_SETS],
    /// The games that were won in each round, from the first. It has no trailing zeros.
    pub lengths: Vec<u64>,
}

impl Tally {
    pub fn add_length(&mut self, round: u32, games: u64) {
        if games > 0 {
            self.lengths.resize(self.lengths.len().max(round as usize), 0);
            self.lengths[round as usize - 1] += games;
        }
    }

    pub fn games(&self) -> u64 {
        self.unfinished + self.lengths.iter().sum::<u64>()
    }

    /// Each list of counts, with its name and what its places stand for.
    pub fn lists(&self) -> [(&'static str, &[u64]); 6] {
        [
            ("wins of player", &self.wins),
            ("games survived by player", &self.survived),
            ("wins of seat", &self.seat_wins),
            ("completions of set", &self.completed),
            ("wins with set", &self.won),
            ("games won in round", &self.lengths),
        ]
    }
}

impl sampling::Tally for Tally {
    fn amount(&self) -> u64 {
        self.games()
    }

    fn spoil(&mut self, _game: u32) {
        self.cash += 1;
    }
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        (self.unfinished, self.rolls) = (self.unfinished + other.unfinished, self.rolls + other.rolls);
        self.cash += other.cash;
        self.lengths.resize(self.lengths.len().max(other.lengths.len()), 0);
        let Self { wins, survived, seat_wins, completed, won, lengths, .. } = self;
        let lists: [&mut [u64]; 6] = [wins, survived, seat_wins, completed, won, lengths];
        for (sums, (_, counts)) in lists.into_iter().zip(other.lists()) {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
    }
}
