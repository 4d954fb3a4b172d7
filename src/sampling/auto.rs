//! `auto`: start on the CPU at once, try the GPU meanwhile, and go on with whichever is faster.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Instant;

use super::ledger::Ledger;
use super::worker::Worker;
use super::{Job, Runner, Simulation, Span};
use crate::control::{Control, Note};
use crate::cpu::cores;
use crate::engine::{Engine, SpareGpu};
use crate::error::{Error, Result};
use crate::text::rounded;

/// About the least time that a driver takes to start and compile, all of it on one core.
const OPENING_SECONDS: f64 = 0.5;
/// The most that trying a GPU may add to a job that then stays on the CPU.
const AFFORDABLE_SHARE: f64 = 0.1;
/// How long the GPU is timed for, and how often the CPU looks for the verdict.
const TRIAL_SECONDS: f64 = 0.05;

/// A GPU that is ready for the job, and its steps a second.
type Tried<S> = Result<(Runner<S>, f64)>;

pub fn work<J: Job>(ledger: &Ledger<'_, J>, cpu: &Engine, spare: &SpareGpu) -> Result<()> {
    let simulation = ledger.job.simulation();
    let mut worker = Worker::new(ledger, Runner::new(cpu, simulation.clone(), ledger.left().count())?);
    let trial_control = ledger.control.uncounted().branch();
    let tried = work_until_tried(ledger, &mut worker, cpu, spare, || {
        send_for_gpu(spare, cpu, simulation.clone(), ledger.left(), &trial_control)
    });
    trial_control.abandon();

    let on_gpu = tried?.map(|tried| {
        let (mut runner, rate) = tried?;
        if rate <= worker.rate {
            let (gpu, share) = (runner.info(), rounded(100.0 * rate / worker.rate));
            ledger.control.note(&Note::Info(format!("staying on the CPU: {gpu} ran at {share}% of its speed")));
            return Ok(());
        }
        runner.engine.inject(spare.fault());
        ledger.excuse(&cpu.info());
        Worker::new(ledger, runner).work()
    });
    match on_gpu {
        Some(Err(Error::Device(failure))) => {
            ledger.control.note(&Note::Warning(format!("{failure}; finishing on the CPU, with the same counts")));
        }
        outcome => outcome.unwrap_or(Ok(()))?,
    }
    worker.work()
}

/// Works on the CPU until the GPU has been tried. `None` if there is no GPU, or if the job ended first.
fn work_until_tried<J: Job>(
    ledger: &Ledger<'_, J>,
    worker: &mut Worker<'_, J>,
    cpu: &Engine,
    spare: &SpareGpu,
    send: impl Fn() -> Receiver<Tried<J::Simulation>>,
) -> Result<Option<Tried<J::Simulation>>> {
    let mut verdict = None;
    while worker.run_batch(J::Simulation::COSTS.least_batch.max((worker.rate * TRIAL_SECONDS) as u64))? {
        let work_left = ledger.job.work().saturating_sub(ledger.control.done()).max(ledger.left().work());
        let seconds_left = work_left as f64 / worker.rate;
        match verdict.as_ref().map(Receiver::try_recv) {
            None if seconds_left >= seconds_worth_a_trial(cpu, spare) => verdict = Some(send()),
            // A job to a precision can turn out longer than it looked.
            None if ledger.job.most_stages() > 1 => {}
            Some(Err(TryRecvError::Empty)) => {}
            None | Some(Err(TryRecvError::Disconnected)) => break,
            Some(Ok(tried)) => return Ok(Some(tried)),
        }
    }
    Ok(None)
}

fn seconds_worth_a_trial(cpu: &Engine, spare: &SpareGpu) -> f64 {
    let cost = if spare.is_open() { 2.0 * TRIAL_SECONDS } else { OPENING_SECONDS };
    let threads = cpu.cpu.threads();
    // On a spare core the trial slows nothing down, and need only end before the job does.
    if threads < cores() { cost } else { cost.max(cost / threads as f64 / AFFORDABLE_SHARE) }
}

fn send_for_gpu<S: Simulation>(
    spare: &SpareGpu,
    cpu: &Engine,
    simulation: Arc<S>,
    left: Span,
    control: &Control,
) -> Receiver<Tried<S>> {
    let ((sender, verdict), trial_control) = (mpsc::channel(), control.clone());
    // Nobody listens once the CPU has finished the job.
    spare.send_for(cpu, control, move |gpu| _ = sender.send(try_gpu(&gpu, simulation, &left, &trial_control)));
    verdict
}

/// Times ever larger pieces of the job's own work, whose counts are thrown away.
fn try_gpu<S: Simulation>(gpu: &Engine, simulation: Arc<S>, left: &Span, control: &Control) -> Tried<S> {
    control.proceed()?;
    let mut runner = Runner::new(gpu, simulation, left.count())?;
    let left = left.opening(S::COSTS.least_sample.1);
    // Some drivers compile a shader only at its first dispatch.
    runner.run_unspoiled(&left.split(1).0.opening(1), control)?;
    let (mut indexes, mut last_seconds) = (1 << 8, 0.0);
    loop {
        let (piece, start) = (left.split(indexes).0, Instant::now());
        runner.run_unspoiled(&piece, control)?;
        let seconds = start.elapsed().as_secs_f64();
        // Until the device is full, twice the work takes no longer, and a piece shows only the speed of one thread.
        let is_full = last_seconds >= TRIAL_SECONDS / 2.0 && seconds >= 1.5 * last_seconds;
        if is_full || piece == left {
            return Ok((runner, piece.work() as f64 / seconds));
        }
        (indexes, last_seconds) = (indexes.saturating_mul(2), seconds);
    }
}
