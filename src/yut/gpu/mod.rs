//! The `gpu` engine: split the trees, search the subtrees on the device, check them, and put them together again.

pub mod search;
pub mod split;

use std::sync::Arc;

use search::GpuSearch;
use split::{Subtree, split};

use super::check;
use super::puzzle::{YutAnswer, YutDetail, YutRules};
use crate::engine::{Check, Engine};
use crate::error::Result;
use crate::gpu::Gpu;

pub struct GpuSolver {
    engine: Engine,
    rules: YutRules,
    detail: YutDetail,
    search: GpuSearch,
}

impl GpuSolver {
    pub fn new(engine: &Engine, gpu: &Arc<Gpu>, rules: YutRules, detail: YutDetail) -> Result<Self> {
        Ok(Self {
            engine: engine.clone(),
            rules,
            detail,
            search: GpuSearch::new(gpu, rules, detail == YutDetail::Games)?,
        })
    }

    pub fn solve(&mut self, puzzles: &[Vec<u8>]) -> Result<Vec<YutAnswer>> {
        let mut answers = vec![YutAnswer::unplayable(self.detail); puzzles.len()];
        let mut subtrees = split(self.rules, puzzles, self.detail).peekable();
        while subtrees.peek().is_some() {
            let flight: Vec<Subtree> = subtrees.by_ref().take(GpuSearch::FLIGHT).collect();
            for (subtree, answer) in flight.iter().zip(self.search_checked(puzzles, &flight)?) {
                answers[subtree.puzzle].absorb(&answer, subtree.copies);
            }
        }
        Ok(answers)
    }

    pub fn solve_subtree(&mut self, rolls: &[u8], prefix: &[u8]) -> Result<YutAnswer> {
        let subtree = Subtree::after(self.rules, rolls, prefix)?;
        Ok(self.search_checked(&[rolls.into()], &[subtree])?.swap_remove(0))
    }

    fn search_checked(&mut self, puzzles: &[Vec<u8>], subtrees: &[Subtree]) -> Result<Vec<YutAnswer>> {
        let (outcomes, counting) = (self.search.search(puzzles, subtrees)?, self.detail == YutDetail::Games);
        let answers: Vec<YutAnswer> = (subtrees.iter().zip(outcomes))
            .map(|(subtree, outcome)| outcome.answer(subtree, &puzzles[subtree.puzzle], counting))
            .collect();
        let checked = match self.engine.check {
            Check::Off => 0,
            Check::Sample => 1,
            Check::Full => subtrees.len(),
        };
        let pairs: Vec<(&Subtree, &YutAnswer)> = subtrees.iter().zip(&answers).take(checked).collect();
        let check = |(subtree, answer): &(&Subtree, &YutAnswer)| {
            check::subtree(&self.engine, self.rules, &puzzles[subtree.puzzle], &subtree.prefix, answer)
        };
        self.engine.cpu.map(&pairs, check).into_iter().collect::<Result<()>>()?;
        Ok(answers)
    }
}
