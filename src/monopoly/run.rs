//! Running a job from start to end, a batch of walkers at a time, so that it can be stopped or saved between them.

use std::time::Instant;

use super::check::walk_checked;
use super::confidence::INTERVAL_95;
use super::cpu::CpuWalkers;
use super::job::{Job, Size};
use super::odds::{Odds, Sample};
use super::tally::Tally;
use super::walkers::Walkers;
use crate::control::Control;
use crate::cpu::Cpu;
use crate::engine::{Check, Engine, Processor};
use crate::error::{Error, Result, refuse};
use crate::pace::Pace;

/// A stopped run loses at most the batch that was under way.
const BATCH_SECONDS: f64 = 0.5;
/// Hours of the reference's time on every core.
const MOST_ROLLS_REPLAYED: u64 = 10u64.pow(12);

/// Whether a GPU would save more time than it takes to start: about half a second of the CPU's work, spread over
/// enough walkers to fill one.
pub fn repays_gpu(job: &Job, cpu: &Cpu) -> bool {
    let in_lanes = CpuWalkers::new(&job.board, cpu, job.size.walkers).pack_size() > 1;
    let rolls_per_thread = if in_lanes { 1_000_000_000 } else { 60_000_000 };
    let is_wide = job.precision.is_some() || job.size.share(job.shard).len() >= 1 << 13;
    is_wide && job.work() > rolls_per_thread * cpu.threads() as u64
}

pub struct Simulation<'a> {
    job: &'a Job,
    walkers: Walkers<'a>,
    pace: Pace,
    tally: Tally,
    sample: Sample,
    /// The result as it stood when this simulation began.
    earlier: Odds,
    seconds: f64,
    /// Why the CPU took over from the GPU, until the caller takes it.
    pub note: Option<String>,
}

impl<'a> Simulation<'a> {
    /// Goes on from `earlier` if given, which must be a sound result of the same job.
    pub fn new(job: &'a Job, engine: &Engine, earlier: Option<Odds>) -> Result<Self> {
        if engine.check == Check::Full && job.work() > MOST_ROLLS_REPLAYED {
            refuse!(
                "--check full replays every roll, and the reference could not finish over 1e12; use --check sample"
            );
        }
        let earlier =
            earlier.filter(|earlier| earlier.modal.is_some()).unwrap_or_else(|| Odds::unstarted(job, engine.check));
        let sample = earlier.check_counts().map_err(|fault| Error::Input(fault.into()))?;
        let (walkers, note) = match walkers_for(job, engine) {
            Ok(walkers) => (walkers, None),
            Err(failure) => fall_back(job, engine, failure)?,
        };
        Ok(Self { job, walkers, pace: first_pace(), tally: earlier.tally(), sample, earlier, seconds: 0.0, note })
    }

    /// Runs one more batch, unless the job is done. Returns false once it is.
    pub fn advance(&mut self, control: &Control) -> Result<bool> {
        let Some(size) = self.size_with_work_left() else { return Ok(false) };
        self.sample.size = size;
        let share = size.share(self.job.shard);
        let Some(waiting) = size.spans(share.start + self.sample.walkers_done..share.end).next() else {
            return Ok(false);
        };

        let width = u64::from(self.walkers.width());
        let fitting = (self.pace.work() / waiting.life() / width).max(1) * width;
        let (batch, _) = waiting.split(fitting.try_into().unwrap_or(u32::MAX));
        let start = Instant::now();
        match walk_checked(&mut self.walkers, &batch, control) {
            Ok(tally) => {
                self.pace.record(batch.work(), start.elapsed().as_secs_f64());
                self.seconds += start.elapsed().as_secs_f64();
                self.tally += &tally;
                self.sample.walkers_done += batch.count();
                self.sample.rolls_done = self.tally.rolls();
            }
            Err(failure) => {
                (self.walkers, self.note) = fall_back(self.job, &self.walkers.engine, failure)?;
                self.pace = first_pace();
            }
        }
        Ok(true)
    }

    /// The job's size so far, or one more round's if it has a precision to reach; `None` when there is no more to do.
    fn size_with_work_left(&self) -> Option<Size> {
        let size = self.sample.size;
        if (self.sample.walkers_done as usize) < size.share(self.job.shard).len() {
            return Some(size);
        }
        self.lacks_precision().then(|| self.job.size.times(size.walkers / self.job.size.walkers + 1))?
    }

    fn lacks_precision(&self) -> bool {
        let widest = || (0..self.tally.squares()).filter_map(|square| self.tally.std_error(square)).fold(0.0, f64::max);
        self.job.precision.is_some_and(|points| 100.0 * INTERVAL_95 * widest() > points)
    }

    /// The estimate from the walkers that have finished.
    pub fn odds(&self) -> Odds {
        let check = self.walkers.engine.check;
        let mut odds = Odds::unstarted(self.job, check);
        if self.sample.walkers_done > 0 {
            odds.check = check.min(self.earlier.check.mode).into();
        }
        // A run that had nothing left to do does not take the credit.
        let idle = self.seconds == 0.0 && self.sample.walkers_done > 0;
        odds.run.engine = if idle { self.earlier.run.engine.clone() } else { self.walkers.info() };
        odds.run.sample = Some(self.sample);
        odds.run.seconds = self.earlier.run.seconds + self.seconds;
        odds.run.complete = self.size_with_work_left().is_none();
        if odds.run.complete && self.lacks_precision() {
            odds.warnings.push("the limit on rolls or walkers came before the precision that was asked for".into());
        }
        odds.set_tally(&self.tally);
        odds
    }

    pub fn finish(mut self, control: &Control) -> Result<Odds> {
        while self.advance(control)? {}
        Ok(self.odds())
    }
}

fn walkers_for<'a>(job: &'a Job, engine: &Engine) -> Result<Walkers<'a>> {
    Walkers::new(engine, &job.board, job.size.seed, job.size.share(job.shard).len() as u32)
}

fn first_pace() -> Pace {
    Pace::new(BATCH_SECONDS, 1 << 23)
}

/// The CPU in place of a GPU that `auto` chose and that has failed, with a note; or else the failure itself.
fn fall_back<'a>(job: &'a Job, engine: &Engine, failure: Error) -> Result<(Walkers<'a>, Option<String>)> {
    if !(engine.may_fall_back && matches!(failure, Error::Device(_))) {
        return Err(failure);
    }
    let engine = Engine { processor: Processor::Cpu, may_fall_back: false, ..engine.clone() };
    Ok((walkers_for(job, &engine)?, Some(format!("{failure}; finishing on the CPU, with the same counts"))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::gpu::first_gpu;
    use crate::monopoly::job::Sampling;

    #[test]
    fn the_cpu_finishes_the_job_when_the_gpu_that_auto_chose_is_destroyed() {
        let job = Job::new(Board::load("euler").unwrap(), &Sampling { rolls: Some(40_000_000), ..Sampling::default() })
            .unwrap();
        let (cpu, control) = (Cpu::default(), Control::default());
        let gpu = first_gpu();
        let engine = Engine { may_fall_back: true, ..Engine::new(Processor::Gpu(gpu.clone()), &cpu, Check::Sample) };

        let mut simulation = Simulation::new(&job, &engine, None).unwrap();
        simulation.advance(&control).unwrap();
        assert_eq!(simulation.odds().run.engine.backend, "gpu");
        gpu.destroy_after(3);
        simulation.advance(&control).unwrap();
        assert!(simulation.note.take().unwrap().contains("lost"));

        let rescued = simulation.finish(&control).unwrap();
        let engine = Engine::new(Processor::Cpu, &cpu, Check::Sample);
        assert_eq!(rescued.groups, Simulation::new(&job, &engine, None).unwrap().finish(&control).unwrap().groups);
        assert_eq!(rescued.run.engine.backend, "cpu");
    }
}
