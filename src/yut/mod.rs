//! Dice yut: given the rolls in advance, what is the best score?

pub mod all;
pub mod batch;
pub mod board;
pub mod check;
pub mod cpu;
pub mod gpu;
pub mod input;
mod position;
pub mod puzzle;
pub mod reference;
pub mod solver;
pub mod trials;

use puzzle::{Detail, YutAnswer, YutRules};
use solver::Solver;

use crate::engine::{Engine, Options};
use crate::error::Result;

/// Finds the best score in dice yut for `rolls`, each from 1 to 5, and a line of play that reaches it.
///
/// ```
/// use dicewalk::{Options, YutRules, yut_answer};
///
/// let answer = yut_answer(&[1, 2, 3, 4, 1, 2, 3, 4, 1, 2], YutRules::default(), &Options::default())?;
/// assert_eq!(answer.best, Some(190));
/// assert_eq!(answer.line.len(), 10);
/// # Ok::<(), dicewalk::Error>(())
/// ```
pub fn yut_answer(rolls: &[u8], rules: YutRules, options: &Options) -> Result<YutAnswer> {
    let mut solver = Solver::new(&choose_engine(options, &mut drop)?, rules, Detail::Line)?;
    solver.admit(rolls)?;
    Ok(solver.solve(&[rolls.into()])?.swap_remove(0))
}

/// `auto` is always the CPU, which solves every ten-roll puzzle in less time than a GPU takes to start.
pub fn choose_engine(options: &Options, note: &mut dyn FnMut(String)) -> Result<Engine> {
    Engine::choose(options, |_| false, note)
}
