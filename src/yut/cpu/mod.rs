//! The `cpu` engine: a bounded search for short puzzles, dynamic programming for the rest.

pub mod all;
pub mod frontier;
mod search;

use super::puzzle::{Detail, YutAnswer, YutRules};

pub fn solve(rules: YutRules, rolls: &[u8], detail: Detail) -> YutAnswer {
    if detail < Detail::Games && rolls.len() <= search::MAX_ROLLS {
        return search::solve(rules, rolls, detail);
    }
    let furthest = frontier::furthest(rules, rolls, detail);
    if furthest.line.len() == rolls.len() { furthest } else { YutAnswer::unplayable(detail) }
}
