//! The engines behind one call: puzzles in, checked answers out.

use super::cpu::halves::{Halves, best_of};
use super::gpu::GpuSolver;
use super::puzzle::{self, Detail, MAX_PIECES, YutAnswer, YutRules};
use super::{check, cpu, reference};
use crate::engine::{Check, Engine, Processor};
use crate::error::{Result, refuse};

/// A sample checks the first puzzle of every this many.
const SAMPLE_STRIDE: usize = 512;

pub struct Solver {
    pub engine: Engine,
    pub rules: YutRules,
    pub detail: Detail,
    gpu: Option<GpuSolver>,
    halves: Option<Halves>,
}

impl Solver {
    pub fn new(engine: &Engine, rules: YutRules, detail: Detail) -> Result<Self> {
        if !(1..=MAX_PIECES).contains(&rules.pieces.into()) {
            refuse!("there must be 1 to {MAX_PIECES} pieces");
        }
        let gpu = engine.gpu().map(|gpu| GpuSolver::new(engine, gpu, rules, detail)).transpose()?;
        Ok(Self { engine: engine.clone(), rules, detail, gpu, halves: None })
    }

    /// Refuses a puzzle that is past the limits of the game, the engine or the check.
    pub fn admit(&self, rolls: &[u8]) -> Result<()> {
        puzzle::validate(rolls, self.detail)?;
        let (searcher, remedy) = match (&self.engine.processor, self.engine.check) {
            (Processor::Gpu(_), _) => ("--backend gpu", "--backend cpu"),
            (Processor::Reference, _) => ("--backend reference", "--backend cpu"),
            (Processor::Cpu, Check::Full) => ("--check full", "--check sample"),
            (Processor::Cpu, _) => return Ok(()),
        };
        if !self.rules.searchable(rolls.len()) {
            let (pieces, rolls) = (self.rules.pieces, rolls.len());
            refuse!(
                "{searcher} searches every game, and could not finish {pieces}^{rolls} (the limit is 4^16); use {remedy}"
            );
        }
        Ok(())
    }

    /// Solves puzzles that have been admitted, keeping their order.
    pub fn solve(&mut self, puzzles: &[Vec<u8>]) -> Result<Vec<YutAnswer>> {
        let searched = self.gpu.as_mut().map(|gpu| gpu.solve(puzzles)).transpose()?;
        let (engine, rules) = (&self.engine, self.rules);
        let solve_one = |index: usize| {
            let rolls = &puzzles[index];
            let checked = engine.check == Check::Full || index.is_multiple_of(SAMPLE_STRIDE);
            let is_faulty = engine.inject_fault && index == 0;
            if let Some((halves, rolls)) = self.halves.as_ref().zip(rolls[..].try_into().ok()) {
                let mut answer = YutAnswer { best: best_of(halves.solve(rolls)), ..YutAnswer::default() };
                if is_faulty {
                    answer.corrupt();
                }
                if checked {
                    check::table_score(engine, rules, rolls, answer.best)?;
                }
                return Ok(answer);
            }
            let mut answer = match (&searched, &engine.processor) {
                (Some(answers), _) => answers[index].clone(),
                (None, Processor::Reference) => reference::search(rules, rolls, &[]),
                // An answer that is to be checked needs its line.
                (None, _) => {
                    cpu::solve(rules, rolls, if checked { self.detail.max(Detail::Line) } else { self.detail })
                }
            };
            answer.games = answer.games.filter(|_| self.detail == Detail::Games);
            if checked || self.detail >= Detail::Line {
                answer = cpu::with_dead_end(rules, rolls, answer);
            }
            if is_faulty {
                answer.corrupt();
            }
            if checked {
                check::answer(engine, rules, rolls, &answer)?;
            }
            Ok(answer)
        };
        let indexes: Vec<usize> = (0..puzzles.len()).collect();
        engine.cpu.map(&indexes, |&index| solve_one(index)).into_iter().collect()
    }

    /// Makes ready for many ten-roll puzzles, if the engine has a table for them and only scores are wanted.
    pub fn build_table(&mut self) -> Option<&Halves> {
        let has_table = matches!(self.engine.processor, Processor::Cpu) && self.detail == Detail::Score;
        has_table.then(|| &*self.halves.get_or_insert_with(|| Halves::new(self.rules, self.engine.cpu.path())))
    }

    /// Searches one subtree on the GPU and checks it, to repeat a mismatch.
    pub fn solve_subtree(&mut self, rolls: &[u8], prefix: &[u8]) -> Result<YutAnswer> {
        let Some(gpu) = &mut self.gpu else { refuse!("--subtree is for the gpu engine; add --backend gpu") };
        gpu.solve_subtree(rolls, prefix)
    }
}
