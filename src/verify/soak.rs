//! Keeping a device busy, with every result checked.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::SEED;
use crate::board::Board;
use crate::control::Control;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::monopoly::walkers::Walkers;
use crate::sampling::{Runner, Span};
use crate::text::{plural, rounded};

const READ_EVERY: Duration = Duration::from_secs(10);

/// A device's speed since the reading before.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reading {
    /// Since the soak began.
    pub seconds: f64,
    /// Rolls a second.
    pub rate: f64,
}

/// How far the rate fell, from its highest to the lowest after that, as a share of the highest.
pub fn greatest_fall(readings: &[Reading]) -> Option<f64> {
    let falls = readings.iter().scan(0.0, |highest: &mut f64, reading| {
        *highest = highest.max(reading.rate);
        Some(1.0 - reading.rate / *highest)
    });
    falls.skip(1).reduce(f64::max)
}

/// The reference could never keep up with a GPU, so it plays one job once, and the device repeats that job until
/// the time is up or it is told to stop.
pub fn soak(
    engine: &Engine,
    duration: Duration,
    walker: Option<u32>,
    control: &Control,
    mut read: impl FnMut(Reading),
) -> Result<String> {
    let mut runner = Runner::<Walkers>::new(engine, Walkers::new(Board::load("euler")?, SEED), u32::MAX)?;
    let span = Span { indexes: 0..16 * runner.width(), burn_in: 0, steps: 2048 };
    let span = walker.map_or(span.clone(), |walker| span.only(walker));
    let expected = runner.replay(&span, control)?;
    let mut pass = || {
        let found = runner.run(&span, control)?;
        // A signal must not cut the diagnosis short, and so hide the failure.
        runner.compare(&span, &found, &expected, &Control::default())
    };
    // The first pass is slowed by compiling, so it is left out of the rates.
    pass()?;

    let (start, mut passes) = (Instant::now(), 0);
    let (mut last_read, mut passes_then, mut goes_on) = (start, 0, true);
    while goes_on {
        match pass() {
            Err(Error::Interrupted) => break,
            outcome => outcome?,
        }
        passes += 1;
        goes_on = start.elapsed() < duration;
        // A scrap of time at the end would give a rate that is mostly noise.
        let is_last = !goes_on && (passes_then == 0 || last_read.elapsed() >= READ_EVERY / 2);
        if is_last || last_read.elapsed() >= READ_EVERY {
            let rate = (passes - passes_then) as f64 * span.work() as f64 / last_read.elapsed().as_secs_f64();
            read(Reading { seconds: start.elapsed().as_secs_f64(), rate });
            (last_read, passes_then) = (Instant::now(), passes);
        }
    }
    let (rolls, seconds) = (passes as f64 * span.work() as f64, start.elapsed().as_secs_f64());
    Ok(format!("{}, {} rolls in {seconds:.0} s, every count checked", plural(passes, "result"), rounded(rolls)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fall_is_measured_from_an_earlier_peak() {
        let fall =
            |rates: &[f64]| greatest_fall(&Vec::from_iter(rates.iter().map(|&rate| Reading { seconds: 0.0, rate })));
        assert_eq!(fall(&[50.0, 100.0, 75.0, 90.0]), Some(0.25));
        assert_eq!(fall(&[50.0, 100.0]), Some(0.0));
        assert_eq!(fall(&[50.0]), None);
    }
}
