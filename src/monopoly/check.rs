//! Checking an engine against the reference, and finding where they part.

use std::fmt::Display;

use super::cpu::PACK;
use super::gpu::ROW_OF_WORKGROUPS;
use super::reference;
use super::tally::{Span, Tally};
use super::walkers::{Walkers, walk_reference};
use crate::control::Control;
use crate::engine::Check;
use crate::error::{Culprit, Difference, Mismatch, Result};
use crate::text::{plural, printable, with_commas};

/// A sample replays one roll in this many. The reference is some 20 times slower than `cpu`, and runs on one thread.
const SAMPLE_RATIO: u64 = 4096;
/// Thinner, so that one thread's replay keeps up with the largest GPUs.
const GPU_SAMPLE_RATIO: u64 = 16_384;
/// A sample fills every lane of a CPU's pack, and so looks at only the start of long walkers.
const SAMPLE_WALKERS: u64 = PACK as u64;
const SHORTEST_SAMPLE_ROLLS: u64 = 1024;
/// Enough to get through a random word and draw some cards.
const WIDE_SAMPLE_ROLLS: u64 = 12;

/// Walks `span` and checks the work as the engine's options say.
pub fn walk_checked(walkers: &mut Walkers<'_>, span: &Span, control: &Control) -> Result<Tally> {
    let tally = match walkers.engine.check {
        Check::Off => walkers.walk(span, control)?,
        Check::Sample => walk_sampled(walkers, span, control)?,
        Check::Full => walk_replayed(walkers, span, control)?,
    };
    for (group, counts) in tally.groups().enumerate() {
        total(counts.iter().sum(), span.group_rolls(group), walkers)?;
    }
    Ok(tally)
}

pub fn total(counted: u64, asked: u64, engine: &impl Display) -> Result<()> {
    let blame = || ("the counts do not add up to the rolls asked for".into(), Culprit::WholeRun);
    Mismatch::check(Difference::between("rolls", counted, asked), engine, blame)
}

fn walk_replayed(walkers: &mut Walkers<'_>, span: &Span, control: &Control) -> Result<Tally> {
    let found = walkers.walk(span, control)?;
    let expected = walk_reference(walkers.board, walkers.seed, span, &walkers.engine.cpu, &control.uncounted())?;
    compare(walkers, span, &found, &expected, control).map(|()| found)
}

fn walk_sampled(walkers: &mut Walkers<'_>, span: &Span, control: &Control) -> Result<Tally> {
    let on_gpu = walkers.engine.gpu().is_some();
    // A small sample leaves most threads of each workgroup idle, so once in a run all of them make a few rolls.
    if on_gpu && span.count() >= ROW_OF_WORKGROUPS && !std::mem::replace(&mut walkers.sampled_widely, true) {
        let wide = Span { burn_in: 0, rolls: span.life().min(WIDE_SAMPLE_ROLLS), ..span.split(ROW_OF_WORKGROUPS).0 };
        walk_replayed(walkers, &wide, &control.uncounted())?;
    }

    let budget = span.work() / if on_gpu { GPU_SAMPLE_RATIO } else { SAMPLE_RATIO };
    let (leaders, others) = span.split((budget / span.life()).max(SAMPLE_WALKERS) as u32);
    let most_rolls = (budget / u64::from(leaders.count())).max(SHORTEST_SAMPLE_ROLLS);
    // Where whole walkers are replayed, the very counts that are checked go into the result.
    let whole = span.life() <= most_rolls;
    let sample = if whole { leaders } else { Span { burn_in: 0, rolls: most_rolls, ..leaders } };

    let (board, seed, aside) = (walkers.board, walkers.seed, control.uncounted());
    let replay = || reference::walk(board, seed, &sample, &aside);
    let mut walk = || -> Result<(Tally, Tally)> {
        let found = walkers.walk(&sample, if whole { control } else { &aside })?;
        Ok((found, walkers.walk(if whole { &others } else { span }, control)?))
    };
    let (walked, expected) = std::thread::scope(|scope| {
        let beside = std::thread::Builder::new().spawn_scoped(scope, replay);
        (walk(), beside.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(replay))
    });
    let (found, mut tally) = walked?;
    compare(walkers, &sample, &found, &expected?, control)?;
    if whole {
        tally += &found;
    }
    Ok(tally)
}

/// Fails if the tallies differ, after halving `span` down to the first walker that shows it.
pub fn compare(
    walkers: &mut Walkers<'_>,
    span: &Span,
    found: &Tally,
    expected: &Tally,
    control: &Control,
) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    if span.count() > 1 {
        let (front, back) = span.split(span.count() / 2);
        for half in [front, back] {
            walk_replayed(walkers, &half, &control.uncounted())?;
        }
    }

    let groups = found.groups().zip(expected.groups()).enumerate();
    let differences = groups.flat_map(|(group, (found, expected))| {
        let in_group = if span.count() > 1 { format!(", group {group}") } else { String::new() };
        walkers.board.squares.iter().enumerate().filter_map(move |(index, square)| {
            let what = format_args!("square {index} ({}){in_group}", printable(&square.name));
            Difference::between(what, found[index], expected[index])
        })
    });
    let (first, last) = (span.walkers.start, span.walkers.end - 1);
    let rolls = format!("{} after a burn-in of {}", plural(span.rolls, "roll"), with_commas(span.burn_in));
    Mismatch::check(differences, walkers, || match span.count() {
        1 => (format!("walker {first} differs from the reference over {rolls}"), Culprit::Walker(first)),
        _ => {
            let cause = "but not when run again in halves; the device may be unstable";
            (format!("walkers {first} to {last} differed from the reference over {rolls}, {cause}"), Culprit::WholeRun)
        }
    })
}
