//! Where does a token end up? Data goes one way: file → `Board` → `Job` → engine → `Tally` → `Odds`.

mod audit;
pub mod check;
pub mod compare;
pub mod confidence;
pub mod cpu;
pub mod exact;
pub mod gpu;
pub mod job;
pub mod lint;
mod moves;
pub mod odds;
mod reference;
pub mod rents;
pub mod run;
pub mod stored;
pub mod tally;
pub mod walkers;

use std::time::Instant;

use job::{Job, Sampling};
use odds::Odds;
use run::Simulation;

use crate::board::Board;
use crate::control::Control;
use crate::engine::{Backend, Check, Engine, Options};
use crate::error::Result;

/// Finds how often a Monopoly token rests on each square of `board`.
///
/// ```
/// use dicewalk::{Board, Options, Sampling, monopoly_odds};
///
/// let mut board = Board::load("euler")?;
/// board.set_rule("dice", "2d4")?;
/// let mut sampling = Sampling::default();
/// sampling.rolls = Some(100_000_000);
///
/// let odds = monopoly_odds(&board, &sampling, &Options::default())?;
/// assert_eq!(odds.modal(), Some("101524"));
/// assert!(odds.modal_settled());
/// # Ok::<(), dicewalk::Error>(())
/// ```
pub fn monopoly_odds(board: &Board, sampling: &Sampling, options: &Options) -> Result<Odds> {
    if options.implied_backend()? == Backend::Exact {
        return exact_odds(board, sampling, options.check, false);
    }
    let job = Job::new(board.clone(), sampling)?;
    let engine = Engine::choose(options, |cpu| run::repays_gpu(&job, cpu), &mut drop)?;
    Simulation::new(&job, &engine, None)?.finish(&Control::default())
}

pub fn exact_odds(board: &Board, sampling: &Sampling, check: Check, inject_fault: bool) -> Result<Odds> {
    sampling.validate()?;
    let start = Instant::now();
    let solution = exact::solve(board, sampling.first, check, inject_fault)?;
    Ok(Odds::solved(board, &solution, sampling.first, check, start.elapsed().as_secs_f64()))
}
