//! The `exact` engine: the board as a Markov chain with independent card draws. It uses no random numbers and
//! no compiled table, and shares only the parsed board with the reference.

mod chain;
mod chance;
mod reduce;

use chain::Chain;
use chance::Chance;

use crate::board::Board;
use crate::engine::{Check, Engine, EngineInfo};
use crate::error::{Culprit, Difference, Result, refuse};
use crate::sampling::fault::as_checked;
use crate::text::with_commas;

/// How near the long run a distribution must come, in total variation, to have forgotten its start.
const FORGOTTEN: f64 = 1e-5;
/// Two distributions this near differ only by rounding.
const ROUNDING: f64 = 1e-11;
/// Two that are some rolls apart and this near have come round in a cycle.
const REPEATED: f64 = 1e-14;

/// Shares by square.
pub struct Solution {
    pub per_roll: Vec<f64>,
    /// `None` if no turn ever ends.
    pub end_of_turn: Option<Vec<f64>>,
    /// The part of the jail square's share that is not just visiting.
    pub jailed: f64,
}

/// The long-run average from square 0, or the average over the `first` rolls.
pub fn solve(board: &Board, first: Option<u64>, engine: &Engine) -> Result<Solution> {
    let chain = Chain::new(board);
    let loops = reduce::closed_loops(&chain);
    let long_run = sum(&loops);
    // Where tokens are before each roll that counts, and after it. Tokens that end up in different closed loops take turns
    // at different rates, so each loop is weighed on its own.
    let (before, after) = match first {
        Some(rolls) => {
            chain.average_before(rolls, &long_run).map(|before| (before.clone(), vec![chain.step(&before)]))?
        }
        None => (long_run, loops),
    };
    let shares = sum(&after);
    if engine.check != Check::Off || shares.iter().any(|share| !share.is_finite()) {
        check(&chain, &as_checked(engine, &shares, |shares| shares[0] += 1e-6), first.is_none())?;
    }
    let turn_ends: Option<Vec<Vec<f64>>> = after.iter().map(|part| chain.turn_ends(part)).collect();
    Ok(Solution {
        per_roll: chain.by_square(&shares),
        end_of_turn: turn_ends.map(|parts| chain.by_square(&sum(&parts))),
        jailed: chain.jailed_by_a_roll(&before),
    })
}

/// What a sampled job needs to know of the long run.
pub struct Outlook {
    /// The rolls that it takes to forget square 0, rounded up to a multiple of 16; `None` if that is over the limit.
    pub settling_time: Option<u64>,
    /// The chance of ending up in each closed loop.
    pub fates: Vec<f64>,
    pub shares: Vec<f64>,
}

/// `None` if the solution fails its check.
pub fn outlook(board: &Board, most_rolls: u64) -> Option<Outlook> {
    let chain = Chain::new(board);
    let loops = reduce::closed_loops(&chain);
    let long_run = sum(&loops);
    check(&chain, &long_run, true).ok()?;
    let mut path = (0..=most_rolls).zip(chain.path()).take_while(|(_, (_, period))| period.is_none());
    let settled = path.find(|(_, (shares, _))| distance(shares, &long_run) < FORGOTTEN);
    Some(Outlook {
        settling_time: settled.map(|(rolls, _)| rolls.next_multiple_of(16)),
        fates: loops.iter().map(|shares| shares.iter().sum()).collect(),
        shares: chain.by_square(&long_run),
    })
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
    /// The distribution after each number of rolls from 0, with its period if it is found to repeat an earlier one.
    fn path(&self) -> impl Iterator<Item = (Vec<f64>, Option<u64>)> {
        let mut start = vec![0.0; self.states()];
        start[0] = 1.0;
        // Brent's method: each is compared with the last one whose number was a power of two.
        let mut marked = (0, start.clone());
        (0..).zip(std::iter::successors(Some(start), |shares| Some(self.step(shares)))).map(
            move |(rolls, shares): (u64, _)| {
                let period = (rolls > 0 && distance(&shares, &marked.1) < REPEATED).then(|| rolls - marked.0);
                if rolls.is_power_of_two() {
                    marked = (rolls, shares.clone());
                }
                (shares, period)
            },
        )
    }

    /// The average of the distributions before each of the first `rolls` rolls.
    fn average_before(&self, rolls: u64, long_run: &[f64]) -> Result<Vec<f64>> {
        const MOST_STEPS: u64 = 1 << 20;
        let (mut average, weight, mut left) = (vec![0.0; self.states()], 1.0 / rolls as f64, rolls);
        // It has stalled if it moves too slowly to tell from a cycle.
        let mut has_stalled = false;
        for (steps, (shares, period)) in (0..).zip(self.path()) {
            // Once the distribution has settled, or goes round in a cycle, whole cycles average out to the long run.
            let cycle = if distance(&shares, long_run) < ROUNDING { Some(1) } else { period.filter(|_| !has_stalled) };
            has_stalled |=
                cycle.is_some_and(|cycle| distance(&self.average_over(&shares, cycle), long_run) >= ROUNDING);
            if let Some(cycle) = cycle.filter(|_| !has_stalled) {
                add_scaled(&mut average, long_run, (left - left % cycle) as f64 * weight);
                left %= cycle;
            }
            if left == 0 {
                break;
            } else if left > MOST_STEPS - steps && (steps == MOST_STEPS || has_stalled) {
                let most = with_commas(MOST_STEPS);
                refuse!("this board settles too slowly for `exact` to follow more than its first {most} rolls");
            }
            add_scaled(&mut average, &shares, weight);
            left -= 1;
        }
        Ok(average)
    }

    fn average_over(&self, start: &[f64], rolls: u64) -> Vec<f64> {
        let mut average = vec![0.0; start.len()];
        let distributions = std::iter::successors(Some(start.to_vec()), |shares| Some(self.step(shares)));
        distributions.take(rolls as usize).for_each(|shares| add_scaled(&mut average, &shares, 1.0 / rolls as f64));
        average
    }
}

fn add_scaled<C: Chance>(sum: &mut [C], values: &[C], scale: C) {
    sum.iter_mut().zip(values).for_each(|(sum, &value)| *sum = *sum + scale * value);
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
