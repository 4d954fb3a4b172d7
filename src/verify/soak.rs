//! Keeping a device busy, with every result checked.

use std::time::{Duration, Instant};

use super::SEED;
use crate::board::Board;
use crate::control::Control;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::monopoly::check::compare;
use crate::monopoly::tally::Span;
use crate::monopoly::walkers::{Walkers, walk_reference};
use crate::text::{plural, rounded};

/// The reference could never keep up with a GPU, so it plays one job once, and the device repeats that job until
/// the time is up or it is told to stop.
pub fn soak(engine: &Engine, duration: Duration, walker: Option<u32>, control: &Control) -> Result<String> {
    let board = Board::load("euler")?;
    let mut walkers = Walkers::new(engine, &board, SEED, u32::MAX)?;
    let span = Span { walkers: 0..16 * walkers.width(), burn_in: 0, rolls: 2048 };
    let span = walker.map_or(span.clone(), |walker| span.only(walker));
    let expected = walk_reference(&board, SEED, &span, &engine.cpu, control)?;

    let (start, mut passes) = (Instant::now(), 0);
    while passes == 0 || start.elapsed() < duration {
        let found = match walkers.walk(&span, control) {
            Err(Error::Interrupted) if passes > 0 => break,
            found => found?,
        };
        // A signal must not cut the diagnosis short, and so hide the failure.
        compare(&mut walkers, &span, &found, &expected, &Control::default())?;
        passes += 1;
    }
    let (rolls, seconds) = (passes as f64 * span.work() as f64, start.elapsed().as_secs_f64());
    Ok(format!("{}, {} rolls in {seconds:.0} s, every count checked", plural(passes, "result"), rounded(rolls)))
}
