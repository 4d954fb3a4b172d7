//! Running a job from its start, or from its checkpoint, to its end.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::ledger::{Ledger, TallyOf};
use super::worker::Worker;
use super::{Effort, Job, Progress, Runner, Shard, Simulation, auto, checkpoint};
use crate::control::{Control, Note};
use crate::engine::{Check, Crew, Engine};
use crate::error::{Error, Result, refuse};
use crate::text::plural;

/// A run that is cancelled gives the result so far, which says that it is incomplete.
pub fn run<J: Job>(job: &J, crew: &Crew, control: &Control) -> Result<J::Outcome> {
    let (first, control) = (crew.first(), &control.branch());
    if first.check == Check::Full && job.work() > J::Simulation::COSTS.most_replayed {
        refuse!(
            "`Check::Full` replays everything, and the reference could not finish a job this large; use `Check::Sample`"
        );
    }
    let _lock = control.checkpoint().map(checkpoint::lock).transpose()?;
    let progress = starting_point(job, first.check, control)?;
    let done = job.span(progress.left()).life().saturating_mul(progress.done.into());
    let ledger = Ledger::new(job, progress, first.check, control);
    let is_done = ledger.left().count() == 0;
    if is_done && crew.has_fault {
        refuse!("an injected fault needs some work to spoil, and this run has none left to do");
    }
    control.set_progress(done, job.work());
    if is_done && done == 0 {
        ledger.enrol(first.info(), None);
    }
    control.checkpoint().map(|path| checkpoint::save(path, ledger.outcome())).transpose()?;

    let ending = match &crew.spare {
        _ if is_done => Ok(()),
        Some(spare) => auto::work(&ledger, first, spare),
        None => work_together(&ledger, &crew.engines),
    };
    ledger.save_or_warn(ledger.outcome());
    if ending.is_ok() {
        control.set_progress(1, 1);
    }
    match ending {
        Ok(()) | Err(Error::Interrupted) => Ok(ledger.outcome()),
        Err(failure) => Err(failure),
    }
}

fn starting_point<J: Job>(job: &J, check: Check, control: &Control) -> Result<Progress<TallyOf<J>>> {
    let resumed = control.checkpoint().map(|path| checkpoint::resume(path, job)).transpose()?.flatten();
    let Some(progress) = resumed.filter(|progress| progress.done > 0) else {
        let (tally, shard, effort) = (job.simulation().empty_tally(), job.shard(), Effort::default());
        return Ok(Progress { tally, indexes: job.indexes(), shard, done: 0, check, effort });
    };
    let weaker = format!("the checkpoint's work ran with `Check::{:?}`", progress.check);
    match check {
        _ if check <= progress.check => {}
        Check::Full => refuse!("{weaker}, so `Check::Full` needs a new checkpoint"),
        _ => control.note(&Note::Warning(format!("{weaker}, and the result will say so"))),
    }
    let finished = plural(progress.done.into(), &format!("finished {}", J::Simulation::INDEX));
    control.note(&Note::Info(format!("resuming after {finished}")));
    Ok(progress)
}

/// The first engine works on the calling thread, and each other on one of its own.
fn work_together<J: Job>(ledger: &Ledger<'_, J>, engines: &[Engine]) -> Result<()> {
    let (simulation, standing) = (ledger.job.simulation(), AtomicUsize::new(engines.len()));
    let expected = Shard::share(ledger.job.shard(), ledger.job.indexes()).len() as u32;
    let work = |engine: &Engine| {
        let run = || Worker::new(ledger, Runner::new(engine, simulation.clone(), expected)?).work();
        // The others would wait for ever for the batch that it held.
        let ending = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            ledger.control.abandon();
            resume_unwind(panic)
        });
        match ending {
            Err(Error::Device(failure)) if standing.fetch_sub(1, Ordering::Relaxed) > 1 => {
                ledger.control.note(&Note::Warning(format!("{failure}; the other devices will finish its work")));
                ledger.enrol(engine.info(), Some(failure));
                Ok(())
            }
            ending => ending.inspect_err(|_| ledger.control.abandon()),
        }
    };
    let endings: Vec<Result<()>> = std::thread::scope(|scope| {
        let spawn = |engine| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || work(engine))
                .inspect_err(|_| ledger.control.abandon())
        };
        let threads: Vec<_> = engines[1..].iter().map(spawn).collect();
        let own = work(&engines[0]);
        let others = threads.into_iter().map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(cause) => Err(Error::Device(format!("cannot start a thread for each GPU: {cause}"))),
        });
        [own].into_iter().chain(others).collect()
    });
    // One engine's failure interrupts the others, and a wrong count matters more than a lost device.
    let weight = |failure: &Error| (matches!(failure, Error::Mismatch(_)), !matches!(failure, Error::Interrupted));
    endings.into_iter().filter_map(Result::err).max_by_key(weight).map_or(Ok(()), Err)
}
