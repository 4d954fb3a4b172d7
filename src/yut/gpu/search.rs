//! The search on the device: threads take subtrees from a queue. Twin of `shaders/yut.wgsl`.

use std::sync::Arc;

use super::split::Subtree;
use crate::error::Result;
use crate::gpu::{Binding, DISPATCH_SECONDS, Dispatch, Feed, Gpu, Kernel, Readout, Shader};
use crate::pace::Pace;
use crate::yut::board::FINISH;
use crate::yut::puzzle::{Games, YutAnswer, YutRules};

/// Threads look for another subtree after every this many steps.
pub const STEPS_PER_ROUND: u32 = 16;
/// Mesa 22 silently ends a thread's loops after 65,535 turns in all.
const MAX_ROUNDS: u64 = 1024;
const WORKGROUP_SIZE: u32 = 64;
/// The size of the shader's `Search`, with its padding.
const SEARCH_WORDS: u64 = 20;
const PROGRESS_WORDS: usize = size_of::<Progress>() / 4;
const OUTCOME_WORDS: usize = size_of::<Outcome>() / 4;

const ROOTS: usize = 1;
const RESULTS: usize = 3;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Root {
    position: u32,
    started: u32,
    rolls: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Progress {
    taken: u32,
    finished: u32,
    rounds: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Outcome {
    best_plus_one: u32,
    line: u32,
    games: u32,
    best_games: u32,
    pub steps: u32,
}

impl Root {
    fn new(subtree: &Subtree, rolls: &[u8]) -> Self {
        let (position, later) = (subtree.position, &rolls[subtree.prefix.len()..]);
        let pieces = (0..position.started()).map(|piece| u32::from(position.square(piece) % FINISH) << (5 * piece));
        let rolls = later.iter().rev().fold(0, |packed, &roll| packed << 3 | u32::from(roll));
        Self { position: pieces.sum(), started: position.started().into(), rolls }
    }
}

impl Outcome {
    /// The answer among the games of `subtree`, prefix included.
    pub fn answer(&self, subtree: &Subtree, rolls: &[u8], counting: bool) -> YutAnswer {
        let best = self.best_plus_one.checked_sub(1).map(|best| best.saturating_add(subtree.score));
        let later = (0..rolls.len() - subtree.prefix.len()).rev().map(|index| (self.line >> (3 * index)) as u8 & 7);
        let line = if best.is_some() { subtree.prefix.iter().copied().chain(later).collect() } else { Vec::new() };
        YutAnswer {
            best,
            line,
            games: counting.then(|| Games { all: self.games.into(), best: self.best_games.into() }),
            dead_end: None,
        }
    }
}

pub fn shader(rules: YutRules, counting: bool) -> Shader {
    Shader {
        source: include_str!("../../../shaders/yut.wgsl").into(),
        constants: vec![
            ("PIECES", rules.pieces.into()),
            ("FINISHED_MAY_PASS", rules.finished_may_pass.into()),
            ("COUNTING", counting.into()),
            ("STEPS_PER_ROUND", STEPS_PER_ROUND.into()),
        ],
        entry_points: &["search"],
    }
}

pub struct GpuSearch {
    gpu: Arc<Gpu>,
    kernel: Kernel,
    pace: Pace,
    threads: usize,
}

impl GpuSearch {
    /// The most subtrees that are queued at once.
    pub const FLIGHT: usize = 1 << 19;

    pub fn new(gpu: &Arc<Gpu>, rules: YutRules, counting: bool) -> Result<Self> {
        // A software adapter runs its threads in turn, so more of them would only lengthen the tail.
        let threads = if gpu.info.software { 1 << 10 } else { 1 << 16 };
        let bindings = [
            Binding::Input((Self::FLIGHT * size_of::<Root>() / 4) as u64),
            Binding::State(threads as u64 * SEARCH_WORDS),
            Binding::Results((PROGRESS_WORDS + Self::FLIGHT * OUTCOME_WORDS) as u64),
        ];
        let kernel = Kernel::new(gpu, &shader(rules, counting), &bindings)?;
        Ok(Self { gpu: gpu.clone(), kernel, pace: Pace::new(DISPATCH_SECONDS, 1 << 16), threads })
    }

    /// Searches up to [`Self::FLIGHT`] subtrees.
    pub fn search(&mut self, puzzles: &[Vec<u8>], subtrees: &[Subtree]) -> Result<Vec<Outcome>> {
        let roots: Vec<Root> = subtrees.iter().map(|subtree| Root::new(subtree, &puzzles[subtree.puzzle])).collect();
        self.kernel.write(ROOTS, &roots)?;
        self.kernel.write(RESULTS, &[Progress::default()])?;

        let (subtrees, threads) = (roots.len() as u32, self.threads.min(roots.len()) as u32);
        let mut flight =
            Flight { gpu: &self.gpu, pace: &mut self.pace, subtrees, threads, progress: Progress::default() };
        self.kernel.keep_busy(&mut flight)?;
        let words = self.kernel.run(flight.dispatch(0, PROGRESS_WORDS + roots.len() * OUTCOME_WORDS))?;
        Ok(bytemuck::cast_slice(&words[PROGRESS_WORDS..]).into())
    }
}

/// The subtrees that are in the device's queue.
struct Flight<'a> {
    gpu: &'a Gpu,
    pace: &'a mut Pace,
    subtrees: u32,
    threads: u32,
    progress: Progress,
}

impl Flight<'_> {
    fn dispatch(&self, rounds: u32, words: usize) -> Dispatch {
        let workgroups = self.threads.div_ceil(WORKGROUP_SIZE);
        Dispatch { entry_points: 0..1, workgroups, parameters: vec![self.subtrees, rounds], words }
    }

    fn has_landed(&self) -> bool {
        self.progress.finished >= self.subtrees
    }
}

impl Feed for Flight<'_> {
    type Ticket = ();

    fn next(&mut self) -> Option<(Dispatch, ())> {
        let rounds = (self.pace.work() / u64::from(self.threads)).clamp(1, MAX_ROUNDS) as u32;
        (!self.has_landed()).then(|| (self.dispatch(rounds, PROGRESS_WORDS), ()))
    }

    fn receive(&mut self, (): (), Readout { words, seconds }: Readout) -> Result<()> {
        if self.has_landed() {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.progress, bytemuck::cast_slice(&words)[0]);
        match self.progress.rounds.wrapping_sub(before.rounds) {
            0 => Err(self.gpu.failed("the search stopped making progress")),
            rounds => {
                self.pace.record(rounds.into(), seconds);
                Ok(())
            }
        }
    }
}
