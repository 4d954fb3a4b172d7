//! The `gpu` engine: split the trees, search the subtrees on the device, check them, and put them together again.

pub mod flight;
pub mod search;
pub mod split;

use std::sync::{Arc, mpsc};
use std::thread;

use flight::{Branch, Flight, Hangar, Landed};
use search::GpuSearch;

use super::check;
use super::puzzle::{YutAnswer, YutDetail, YutRules};
use crate::engine::{Check, Engine};
use crate::error::{Error, Result};
use crate::gpu::Gpu;

pub struct GpuSolver {
    engine: Engine,
    rules: YutRules,
    detail: YutDetail,
    search: GpuSearch,
    hangar: Hangar,
}

impl GpuSolver {
    pub fn new(engine: &Engine, gpu: &Arc<Gpu>, rules: YutRules, detail: YutDetail) -> Result<Self> {
        Ok(Self {
            engine: engine.clone(),
            rules,
            detail,
            search: GpuSearch::new(gpu, rules, detail == YutDetail::Games)?,
            hangar: Hangar::default(),
        })
    }

    /// Another thread cuts the next flight while the device searches this one.
    pub fn solve(&mut self, puzzles: &[Vec<u8>]) -> Result<Vec<YutAnswer>> {
        let (rules, detail, hangar) = (self.rules, self.detail, std::mem::take(&mut self.hangar));
        let mut answers = Vec::with_capacity(puzzles.len());
        thread::scope(|scope| {
            let ((sender, flights), hangar) = (mpsc::sync_channel(0), &hangar);
            let split = move || split::split(rules, puzzles, detail, hangar, |flight| sender.send(flight).ok());
            let splitter = thread::Builder::new().spawn_scoped(scope, split);
            splitter.map_err(|cause| Error::Device(format!("cannot start a thread to feed the GPU: {cause}")))?;
            flights.into_iter().try_for_each(|flight| {
                self.fly(puzzles, &flight, |landed| landed.reduce(&mut answers)).map(|()| hangar.put(flight))
            })
        })?;
        self.hangar = hangar;
        Ok(answers)
    }

    pub fn solve_subtree(&mut self, rolls: &[u8], prefix: &[u8]) -> Result<YutAnswer> {
        let flight = split::only(self.rules, rolls, prefix)?;
        self.fly(&[rolls.into()], &flight, |landed| landed.answer(&flight.branches[0], 0))
    }

    /// Searches a flight, and gives it to `read` once it has passed its check.
    fn fly<T>(&mut self, puzzles: &[Vec<u8>], flight: &Flight, read: impl FnOnce(&Landed<'_>) -> T) -> Result<T> {
        let (engine, rules, counting) = (&self.engine, self.rules, self.detail == YutDetail::Games);
        self.search.search(&flight.roots, |outcomes| {
            let landed = Landed { flight, outcomes, puzzles, rules, counting };
            check_flight(engine, &landed).map(|()| read(&landed))
        })?
    }
}

fn check_flight(engine: &Engine, landed: &Landed<'_>) -> Result<()> {
    let checked = match engine.check {
        Check::Off => 0,
        Check::Sample => 1,
        Check::Full => usize::MAX,
    };
    let all =
        landed.flight.branches.iter().flat_map(|branch| branch.subtrees.clone().map(move |subtree| (branch, subtree)));
    let check = |&(branch, subtree): &(&Branch, usize)| {
        let mut prefix = vec![0; branch.depth];
        landed.spell_prefix(subtree, &mut prefix);
        check::subtree(engine, landed.rules, &landed.puzzles[branch.puzzle], &prefix, &landed.answer(branch, subtree))
    };
    engine.cpu.map(&all.take(checked).collect::<Vec<_>>(), check).into_iter().collect()
}
