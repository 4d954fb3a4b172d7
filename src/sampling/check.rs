//! Checking an engine against the reference, and finding where they part.

use super::runner::replay;
use super::{Runner, Simulation, Span};
use crate::control::Control;
use crate::engine::Check;
use crate::error::{Culprit, Error, Result};

/// The part of a batch that is replayed. It is always some of the first indexes.
enum Sample {
    /// They are short enough to replay whole, so the very counts that are checked go into the result.
    Whole { sample: Span, rest: Span },
    /// They are long, so their first steps are run once more, only to be checked.
    Opening(Span),
}

impl Sample {
    fn of(batch: &Span, one_step_in: u64, (fewest_indexes, fewest_steps): (u32, u64)) -> Self {
        let budget = batch.work() / one_step_in;
        let (sample, rest) = batch.split(fewest_indexes.max((budget / batch.life()) as u32));
        let steps = fewest_steps.max(budget / u64::from(sample.count()));
        if steps >= batch.life() { Self::Whole { sample, rest } } else { Self::Opening(sample.opening(steps)) }
    }
}

impl<S: Simulation> Runner<S> {
    /// Runs `span`, and checks the work as the engine's options say.
    pub fn run_checked(&mut self, span: &Span, control: &Control) -> Result<S::Tally> {
        let tally = match self.engine.check {
            Check::Off => self.run(span, control)?,
            Check::Sample => self.run_sampled(span, control)?,
            Check::Full => self.run_replayed(span, control)?,
        };
        let blame = || ("the counts do not add up to the work that was asked for".into(), Culprit::WholeRun);
        self.info().confirm(self.simulation.wrong_totals(span, &tally), blame).map(|()| tally)
    }

    fn run_replayed(&mut self, span: &Span, control: &Control) -> Result<S::Tally> {
        let found = self.run(span, control)?;
        self.compare(span, &found, &self.replay(span, control)?, control).map(|()| found)
    }

    fn run_sampled(&mut self, batch: &Span, control: &Control) -> Result<S::Tally> {
        let on_gpu = self.engine.gpu().is_some();
        if on_gpu {
            self.sample_widely_once(batch, control)?;
        }
        let ratio = if on_gpu { S::COSTS.gpu_sample_ratio } else { S::COSTS.cpu_sample_ratio };
        match Sample::of(batch, ratio, S::COSTS.least_sample) {
            Sample::Whole { sample, rest } => {
                let (checked, mut tally) = self.run_beside_replay(&sample, control, &rest, control)?;
                tally += &checked;
                Ok(tally)
            }
            Sample::Opening(sample) => Ok(self.run_beside_replay(&sample, &control.uncounted(), batch, control)?.1),
        }
    }

    /// A small sample leaves most threads of each workgroup idle, so once in a run all of them make a few steps.
    fn sample_widely_once(&mut self, batch: &Span, control: &Control) -> Result<()> {
        let (indexes, steps) = S::COSTS.wide_sample;
        if batch.count() >= indexes && !self.sampled_widely {
            self.sampled_widely = true;
            self.run_replayed(&batch.split(indexes).0.opening(steps), &control.uncounted())?;
        }
        Ok(())
    }

    /// The tallies of `sample` and of `rest`. The reference replays the sample meanwhile, so that a GPU need not wait.
    fn run_beside_replay(
        &mut self,
        sample: &Span,
        sample_control: &Control,
        rest: &Span,
        control: &Control,
    ) -> Result<(S::Tally, S::Tally)> {
        let (simulation, cpu, aside) = (self.simulation.clone(), self.engine.cpu.clone(), control.uncounted());
        let replay = || replay(&*simulation, &cpu, sample, &aside);
        let mut run_both = || -> Result<_> { Ok((self.run(sample, sample_control)?, self.run(rest, control)?)) };
        let (tallies, expected) = std::thread::scope(|scope| {
            let beside = std::thread::Builder::new().spawn_scoped(scope, replay);
            let tallies = run_both();
            // Where the system refuses another thread, the replay comes afterwards.
            (tallies, beside.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(replay))
        });
        let tallies = tallies?;
        self.compare(sample, &tallies.0, &expected?, control).map(|()| tallies)
    }

    /// Fails if the tallies differ, after halving `span` down to the first index that shows it.
    pub fn compare(&mut self, span: &Span, found: &S::Tally, expected: &S::Tally, control: &Control) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        let mut ending = "but not when run again in halves; the device may be unstable";
        if span.count() > 1 {
            let (front, back) = span.split(span.count() / 2);
            match [front, back].iter().try_for_each(|half| self.run_replayed(half, &control.uncounted()).map(drop)) {
                Err(narrower @ Error::Mismatch(_)) => return Err(narrower),
                // Neither a signal nor a lost device may hide a wrong count.
                Err(_) => ending = "and the search among them was cut short",
                Ok(()) => {}
            }
        }
        let (noun, first, last, steps) = (S::INDEX, span.indexes.start, span.indexes.end - 1, S::describe_steps(span));
        self.info().confirm(self.simulation.differences(span, found, expected), || match span.count() {
            1 => (format!("{noun} {first} differs from the reference over {steps}"), Culprit::Index(first)),
            _ => (
                format!("{noun}s {first} to {last} differed from the reference over {steps}, {ending}"),
                Culprit::WholeRun,
            ),
        })
    }
}
