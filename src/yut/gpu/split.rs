//! Cutting game trees into subtrees by prefix.

use crate::error::{Result, refuse};
use crate::yut::position::Position;
use crate::yut::puzzle::{YutDetail, YutRules};

/// The most rolls that a thread's registers have room for.
pub const MAX_HEIGHT: usize = 10;
/// A subtree any lower takes longer to hand out than to search.
const MIN_HEIGHT: usize = 3;

/// The games of one puzzle that begin by moving these pieces.
pub struct Subtree {
    pub puzzle: usize,
    pub prefix: Vec<u8>,
    pub position: Position,
    pub score: u32,
    /// How many prefixes it stands for, which differ only in which piece is which.
    pub copies: u64,
}

impl Subtree {
    fn root(puzzle: usize) -> Self {
        Self { puzzle, prefix: Vec::new(), position: Position::START, score: 0, copies: 1 }
    }

    pub fn after(rules: YutRules, rolls: &[u8], prefix: &[u8]) -> Result<Self> {
        if !(1..=MAX_HEIGHT).contains(&rolls.len().saturating_sub(prefix.len())) {
            refuse!("a subtree must leave 1 to {MAX_HEIGHT} rolls to search");
        }
        let follow = |subtree: Self, &piece: &u8| {
            subtree.children(rules, rolls).find(|child| child.prefix.last() == Some(&piece))
        };
        match prefix.iter().try_fold(Self::root(0), follow) {
            Some(subtree) => Ok(subtree),
            None => refuse!("a subtree must be a legal line in which pieces leave the start in order"),
        }
    }

    fn children(&self, rules: YutRules, rolls: &[u8]) -> impl Iterator<Item = Self> {
        self.position.candidates(rules).filter_map(move |piece| {
            let (position, score) = self.position.play(rules, piece, rolls[self.prefix.len()])?;
            let (prefix, copies) =
                ([&self.prefix[..], &[piece]].concat(), self.copies * self.position.copies(rules, piece));
            Some(Self { puzzle: self.puzzle, prefix, position, score: self.score + score, copies })
        })
    }
}

/// The subtrees of all the puzzles, in order: about enough of them to fill a large GPU.
pub fn split(rules: YutRules, puzzles: &[Vec<u8>], detail: YutDetail) -> impl Iterator<Item = Subtree> {
    // Counting gains from many small subtrees, which even out. Pruning loses by them, as each finds its own bound.
    let wanted: usize = if detail == YutDetail::Games { 1 << 17 } else { 1 << 14 };
    let share = wanted.div_ceil(puzzles.len().max(1));
    puzzles.iter().enumerate().flat_map(move |(puzzle, rolls)| {
        let mut subtrees = vec![Subtree::root(puzzle)];
        for height in (MIN_HEIGHT + 1..=rolls.len()).rev() {
            if height <= MAX_HEIGHT && subtrees.len() >= share {
                break;
            }
            subtrees = subtrees.iter().flat_map(|subtree| subtree.children(rules, rolls)).collect();
        }
        subtrees
    })
}
