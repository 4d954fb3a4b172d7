//! The `exact` engine: the board as a Markov chain with independent card draws. It uses no random numbers and
//! no compiled table, and shares only the parsed board with the reference.

mod chain;
mod reduce;

pub use chain::Chain;

use crate::board::Board;
use crate::engine::{Check, Engine, EngineInfo};
use crate::error::{Culprit, Difference, Result, refuse};
use crate::sampling::fault::as_checked;
use crate::text::with_commas;

/// How near the long run a distribution must come, in total variation, to have forgotten its start.
const FORGOTTEN: f64 = 1e-5;
/// Two distributions this near differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// Shares by square.
pub struct Solution {
    pub per_roll: Vec<f64>,
    pub end_of_turn: Vec<f64>,
}

/// The long-run average from square 0, or the average over the `first` rolls.
pub fn solve(board: &Board, first: Option<u64>, engine: &Engine) -> Result<Solution> {
    let chain = Chain::new(board);
    // Tokens that end up in different closed loops take turns at different rates, so each loop is weighed on its own.
    let parts = match first {
        Some(rolls) => vec![chain.average_of_first(rolls)?],
        None => reduce::closed_loops(&chain),
    };
    if engine.check != Check::Off {
        check(&chain, &as_checked(engine, &sum(&parts), |shares| shares[0] += 1e-6), first.is_none())?;
    }
    let turn_ends: Vec<Vec<f64>> = parts.iter().map(|part| chain.turn_ends(part)).collect();
    Ok(Solution { per_roll: chain.by_square(&sum(&parts)), end_of_turn: chain.by_square(&sum(&turn_ends)) })
}

/// Shares must add up to 1, and one more roll must leave those of the long run as they are.
fn check(chain: &Chain<'_>, shares: &[f64], is_long_run: bool) -> Result<()> {
    let errors = [
        ("distance of the total from 1", Some((shares.iter().sum::<f64>() - 1.0).abs())),
        ("change in one more roll", is_long_run.then(|| distance(&chain.step(shares), shares))),
    ];
    let differences = errors.into_iter().filter_map(|(what, error)| {
        Difference::between(what, error.filter(|error| error.is_nan() || *error > 1e-9)?, 0.0)
    });
    EngineInfo::named("exact")
        .confirm(differences, || ("the solution does not fit the chain".into(), Culprit::WholeRun))
}

/// The squares that no token ever arrives on, even for a moment.
pub fn unreachable_squares(board: &Board) -> Vec<usize> {
    let reached = Chain::new(board).squares_reached();
    (1..reached.len()).filter(|&square| !reached[square]).collect()
}

impl Chain<'_> {
    /// The rolls that it takes to forget square 0, rounded up to a multiple of 16, if that is at most `limit`.
    pub fn settling_time(&self, limit: u64) -> Option<u64> {
        let long_run = sum(&reduce::closed_loops(self));
        let mut distributions = (0..=limit).zip(self.distributions());
        distributions
            .find(|(_, shares)| distance(shares, &long_run) < FORGOTTEN)
            .map(|(rolls, _)| rolls.next_multiple_of(16))
    }

    fn distributions(&self) -> impl Iterator<Item = Vec<f64>> {
        let mut start = vec![0.0; self.states()];
        start[0] = 1.0;
        std::iter::successors(Some(start), |shares| Some(self.step(shares)))
    }

    fn average_of_first(&self, rolls: u64) -> Result<Vec<f64>> {
        const MOST_STEPS: u64 = 1 << 20;
        let long_run = sum(&reduce::closed_loops(self));
        let mut average = vec![0.0; self.states()];
        for (roll, shares) in (1..=rolls).zip(self.distributions().skip(1)) {
            if distance(&shares, &long_run) < ROUNDING {
                add_scaled(&mut average, &long_run, (rolls - roll + 1) as f64 / rolls as f64);
                break;
            }
            if roll > MOST_STEPS {
                refuse!(
                    "this board never settles, so `exact` can follow only its first {} rolls",
                    with_commas(MOST_STEPS)
                );
            }
            add_scaled(&mut average, &shares, 1.0 / rolls as f64);
        }
        Ok(average)
    }
}

fn add_scaled(sum: &mut [f64], values: &[f64], scale: f64) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

fn sum(parts: &[Vec<f64>]) -> Vec<f64> {
    let mut sum = vec![0.0; parts[0].len()];
    parts.iter().for_each(|part| add_scaled(&mut sum, part, 1.0));
    sum
}

/// Total variation distance.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0
}
