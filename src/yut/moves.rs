//! A line of play, move by move, as people read it.

use serde::{Deserialize, Serialize};

use super::board;
use super::puzzle::{YutAnswer, YutRules};
use super::reference::{Move, replay};

/// One move of a line of play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct YutMove {
    /// The piece that moves, numbered from 1.
    pub piece: u8,
    /// The square that it leaves, such as `start`, `10` or `inner 25`.
    pub from: String,
    /// The square that it ends on, or `finish`.
    pub to: String,
    /// What the move scores.
    pub score: u32,
    /// The score so far.
    pub total: u32,
}

impl YutAnswer {
    /// The best line, move by move. `rolls` and `rules` are those that this is the answer to.
    pub fn moves(&self, rolls: &[u8], rules: YutRules) -> Vec<YutMove> {
        let describe = |Move { piece, from, to, total, .. }: Move| YutMove {
            piece: piece + 1,
            from: board::name(from),
            to: board::name(to),
            score: board::score(to),
            total,
        };
        replay(rules, rolls, &self.line).into_iter().map(describe).collect()
    }
}
