//! The `cpu` engine: a bounded search for a short puzzle, dynamic programming for a long one, and a table for many.

mod frontier;
pub mod halves;
mod search;

pub use search::LONGEST_SEARCHED;

use super::puzzle::{YutAnswer, YutDetail, YutRules};

pub fn solve(rules: YutRules, rolls: &[u8], detail: YutDetail) -> YutAnswer {
    if detail < YutDetail::Games && rolls.len() <= LONGEST_SEARCHED {
        return search::solve(rules, rolls, detail);
    }
    let furthest = frontier::furthest(rules, rolls, detail);
    if furthest.line.len() == rolls.len() {
        return furthest;
    }
    YutAnswer { dead_end: Some(furthest.line), ..YutAnswer::unplayable(detail) }
}

/// Adds the dead end to an answer that has neither it nor a score. The GPU and the short search do not find one.
pub fn with_dead_end(rules: YutRules, rolls: &[u8], mut answer: YutAnswer) -> YutAnswer {
    if answer.best.is_none() {
        answer.dead_end.get_or_insert_with(|| frontier::furthest(rules, rolls, YutDetail::Line).line);
    }
    answer
}
