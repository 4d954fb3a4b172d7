//! The subtrees that go to the device together, in flat arrays, and putting their outcomes together again.

use std::ops::Range;

use crate::yut::puzzle::{Games, YutAnswer, YutRules};

#[derive(Default)]
pub struct Flight {
    /// For each subtree, what the device needs and what the host keeps.
    pub roots: Vec<Root>,
    pub stems: Vec<Stem>,
    pub branches: Vec<Branch>,
}

/// Twin of the shader's.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Root {
    pub position: u32,
    pub started: u32,
    pub rolls: u32,
}

/// Twin of the shader's.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Outcome {
    best_plus_one: u32,
    line: u32,
    games: u32,
    best_games: u32,
    pub steps: u32,
}

/// The moves that lead to a subtree.
#[derive(Clone, Copy)]
pub struct Stem {
    /// The pieces moved, as digits whose base is the number of pieces. Any puzzle that can be searched fits.
    pub prefix: u32,
    pub score: u16,
    /// How many prefixes it stands for, which differ only in which piece is which.
    pub copies: u16,
}

/// The subtrees that one puzzle has in a flight. There may be none.
pub struct Branch {
    pub puzzle: usize,
    /// The length of their prefixes.
    pub depth: usize,
    pub subtrees: Range<usize>,
}

impl Flight {
    pub const MOST: usize = 1 << 19;
}

/// A flight that has been searched.
pub struct Landed<'a> {
    pub flight: &'a Flight,
    pub outcomes: &'a [Outcome],
    pub puzzles: &'a [Vec<u8>],
    pub rules: YutRules,
    pub counting: bool,
}

impl Landed<'_> {
    /// The answer among the games of one subtree, prefix included.
    pub fn answer(&self, branch: &Branch, subtree: usize) -> YutAnswer {
        let (outcome, rolls) = (self.outcomes[subtree], self.puzzles[branch.puzzle].len());
        let best = outcome
            .best_plus_one
            .checked_sub(1)
            .map(|best| best.saturating_add(self.flight.stems[subtree].score.into()));
        let mut line = vec![0; if best.is_some() { rolls } else { 0 }];
        if best.is_some() {
            let (prefix, later) = line.split_at_mut(branch.depth);
            self.spell_prefix(subtree, prefix);
            later.iter_mut().rev().zip(0..).for_each(|(piece, place)| *piece = (outcome.line >> (3 * place)) as u8 & 7);
        }
        let games = self.counting.then(|| Games { all: outcome.games.into(), best: outcome.best_games.into() });
        YutAnswer { best, line, games, dead_end: None }
    }

    pub fn spell_prefix(&self, subtree: usize, prefix: &mut [u8]) {
        let (mut digits, base) = (self.flight.stems[subtree].prefix, u32::from(self.rules.pieces));
        for piece in prefix.iter_mut().rev() {
            (*piece, digits) = ((digits % base) as u8, digits / base);
        }
    }

    /// Adds to `answers`, which has those of the flights before it.
    pub fn reduce(&self, answers: &mut Vec<YutAnswer>) {
        for branch in &self.flight.branches {
            let answer = self.best_of(branch);
            match answers.get_mut(branch.puzzle) {
                Some(earlier) => earlier.absorb(answer),
                None => answers.push(answer),
            }
        }
    }

    /// Only the first of the best subtrees has its line spelt out.
    fn best_of(&self, branch: &Branch) -> YutAnswer {
        let (mut best_plus_one, mut winner, mut games) = (0, None, Games::default());
        for subtree in branch.subtrees.clone() {
            let (outcome, stem) = (self.outcomes[subtree], self.flight.stems[subtree]);
            let own =
                if outcome.best_plus_one == 0 { 0 } else { outcome.best_plus_one.saturating_add(stem.score.into()) };
            let more = Games { all: outcome.games.into(), best: outcome.best_games.into() }.times(stem.copies.into());
            games = games.joined(best_plus_one.cmp(&own), more);
            if own > best_plus_one {
                (best_plus_one, winner) = (own, Some(subtree));
            }
        }
        let answer = winner.map(|subtree| self.answer(branch, subtree)).unwrap_or_default();
        YutAnswer { games: self.counting.then_some(games), ..answer }
    }
}
