//! The `cpu` engine: a bounded search for a short puzzle, dynamic programming for a long one, and a table for many.

pub mod frontier;
pub mod halves;
mod search;

use super::puzzle::{Detail, YutAnswer, YutRules};

pub fn solve(rules: YutRules, rolls: &[u8], detail: Detail) -> YutAnswer {
    if detail < Detail::Games && rolls.len() <= search::MAX_ROLLS {
        return search::solve(rules, rolls, detail);
    }
    let furthest = frontier::furthest(rules, rolls, detail);
    if furthest.line.len() == rolls.len() { furthest } else { YutAnswer::unplayable(detail) }
}
