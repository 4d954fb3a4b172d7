//! Handing batches to whichever engine is free, and adding their tallies in order.
//!
//! Batches finish out of order, but one enters the result only after all those before it. So the result is always that
//! of the job's first indexes, whatever the engines, and a checkpoint needs only their number.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Contribution, Effort, Job, Outcome, Progress, Span, checkpoint};
use crate::control::{Control, Note};
use crate::engine::{Check, EngineInfo};
use crate::error::Result;

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// How often an idle engine looks at whether the run has been stopped.
const IDLE_WAIT: Duration = Duration::from_millis(50);

pub type TallyOf<J> = <<J as Job>::Outcome as Outcome>::Tally;

pub struct Ledger<'a, J: Job> {
    pub job: &'a J,
    pub control: &'a Control,
    check: Check,
    state: Mutex<State<TallyOf<J>>>,
    changed: Condvar,
}

struct State<T> {
    progress: Progress<T>,
    /// The first index that has never been handed out.
    next: u32,
    /// What engines that failed had taken, by first index.
    returned: BTreeMap<u32, Span>,
    /// What is finished and waits for an earlier batch, by first index.
    early: BTreeMap<u32, Finished<T>>,
    /// This run's own work. The result's may go back to a checkpoint.
    own: Effort,
    /// The steps a second of each engine that is at work.
    rates: Vec<(EngineInfo, f64)>,
    earlier_seconds: f64,
    start: Option<Instant>,
    saved: Instant,
}

pub struct Finished<T> {
    pub batch: Span,
    pub tally: T,
    pub credit: Contribution,
}

impl<'a, J: Job> Ledger<'a, J> {
    pub fn new(job: &'a J, mut progress: Progress<TallyOf<J>>, check: Check, control: &'a Control) -> Self {
        begin_next_stage(job, &mut progress);
        let state = State {
            next: progress.left().start,
            earlier_seconds: progress.effort.seconds,
            progress,
            returned: BTreeMap::new(),
            early: BTreeMap::new(),
            own: Effort::default(),
            rates: Vec::new(),
            start: None,
            saved: Instant::now(),
        };
        Self { job, control, check, state: Mutex::new(state), changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<TallyOf<J>>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is not yet in the result, of the stages that have been begun.
    pub fn left(&self) -> Span {
        let left = self.state().progress.left();
        Span { indexes: left.clone(), ..self.job.span(left) }
    }

    /// Keeps no share of the job for an engine until it next finishes a batch.
    pub fn excuse(&self, engine: &EngineInfo) {
        self.state().rates.retain(|(known, _)| known != engine);
    }

    /// Lists an engine in the result, even if it gets no work.
    pub fn enrol(&self, engine: EngineInfo, failure: Option<String>) {
        let mut state = self.state();
        if state.progress.done == 0 {
            state.progress.effort.engine = engine.clone();
        }
        state.progress.effort.credit(Contribution { engine, failure, ..Contribution::default() });
    }

    /// A batch of about `work` steps, in a multiple of `width` indexes; `None` once the job is done. It waits while other
    /// engines hold all that is left, since one of them may fail, and their work may call for another stage.
    pub fn take(&self, engine: &EngineInfo, work: u64, width: u32) -> Result<Option<Span>> {
        let mut state = self.state();
        loop {
            if state.progress.effort.complete {
                return Ok(None);
            }
            self.control.proceed()?;
            let returned = state.returned.pop_first().map(|(_, span)| span);
            let waiting = returned.clone().unwrap_or_else(|| self.job.span(state.next..state.progress.left().end));
            if waiting.count() > 0 {
                let fitting = state.fair_work(engine, work, &waiting) / waiting.life() / u64::from(width);
                let (batch, rest) = waiting.split(u32::try_from(fitting.max(1) * u64::from(width)).unwrap_or(u32::MAX));
                if returned.is_none() {
                    state.next = batch.indexes.end;
                } else if rest.count() > 0 {
                    state.returned.insert(rest.indexes.start, rest);
                }
                state.start.get_or_insert_with(Instant::now);
                return Ok(Some(batch));
            }
            state = self.changed.wait_timeout(state, IDLE_WAIT).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn give_back(&self, batch: Span) {
        self.state().returned.insert(batch.indexes.start, batch);
        self.changed.notify_all();
    }

    pub fn finish(&self, finished: Finished<TallyOf<J>>) {
        let state = &mut *self.state();
        let Contribution { engine, seconds, .. } = &finished.credit;
        state.rates.retain(|(known, _)| known != engine);
        state.rates.push((engine.clone(), finished.batch.work() as f64 / seconds));
        state.early.insert(finished.batch.indexes.start, finished);
        while let Some(Finished { batch, tally, credit }) = state.early.remove(&state.progress.left().start) {
            let progress = &mut state.progress;
            progress.tally += &tally;
            progress.done += batch.count();
            progress.check = progress.check.min(self.check);
            progress.effort.credit(credit.clone());
            progress.effort.seconds =
                state.earlier_seconds + state.start.map_or(0.0, |start| start.elapsed().as_secs_f64());
            state.own.credit(credit);
            if let Some(busiest) = state.own.engines.iter().max_by_key(|engine| engine.done) {
                progress.effort.engine = busiest.engine.clone();
            }
        }
        begin_next_stage(self.job, &mut state.progress);
        self.changed.notify_all();
        if state.saved.elapsed() >= SAVE_EVERY {
            self.save_or_warn(self.outcome_of(&state.progress));
            state.saved = Instant::now();
        }
    }

    pub fn outcome(&self) -> J::Outcome {
        self.outcome_of(&self.state().progress)
    }

    fn outcome_of(&self, progress: &Progress<TallyOf<J>>) -> J::Outcome {
        let mut outcome = self.job.unstarted();
        outcome.set_progress(progress);
        self.job.warnings(progress).iter().for_each(|warning| outcome.warn(warning));
        if progress.effort.complete && self.job.lacks_precision(&progress.tally) {
            outcome.warn("the limit on the size of a job came before the precision that was asked for");
        }
        outcome
    }

    /// A full disk must not throw away the work that is still safe in memory.
    pub fn save_or_warn(&self, outcome: J::Outcome) {
        if let Some(Err(failure)) = self.control.checkpoint().map(|path| checkpoint::save(path, outcome)) {
            self.control.note(&Note::Warning(failure.to_string()));
        }
    }
}

impl<T> State<T> {
    /// Near the end an engine takes no more than its speed entitles it to, so that unequal ones finish together.
    fn fair_work(&self, engine: &EngineInfo, wanted: u64, waiting: &Span) -> u64 {
        /// Smaller batches than this share of the usual would cost more than they even out.
        const LEAST_SHARE: u64 = 16;
        let Some((_, rate)) = self.rates.iter().find(|(known, _)| known == engine).filter(|_| self.rates.len() > 1)
        else {
            return wanted;
        };
        let fair = waiting.work() as f64 * rate / self.rates.iter().map(|(_, rate)| rate).sum::<f64>();
        (fair as u64).clamp(wanted / LEAST_SHARE, wanted)
    }
}

/// Once every index so far is done, either adds a stage or marks the job complete.
fn begin_next_stage<J: Job>(job: &J, progress: &mut Progress<TallyOf<J>>) {
    let has_room = progress.indexes / job.indexes() < job.most_stages();
    if progress.left().is_empty() && has_room && job.lacks_precision(&progress.tally) {
        progress.indexes += job.indexes();
    }
    progress.effort.complete = progress.left().is_empty();
}
