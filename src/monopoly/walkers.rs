//! The sampling engines behind one call: a span of walkers in, a tally out.

use std::fmt;

use super::cpu::CpuWalkers;
use super::gpu::{GpuWalkers, Home};
use super::reference;
use super::tally::{GROUPS, Span, Tally};
use crate::board::Board;
use crate::control::Control;
use crate::cpu::Cpu;
use crate::engine::{Engine, EngineInfo, Processor};
use crate::error::Result;

/// An engine that has been made ready for one board and seed.
pub struct Walkers<'a> {
    pub engine: Engine,
    pub board: &'a Board,
    pub seed: u64,
    kind: Kind,
    /// The walker whose counts are corrupted, if the engine injects a fault: the first that it is given.
    victim: Option<u32>,
    /// Whether a sample has yet filled whole workgroups of a GPU.
    pub sampled_widely: bool,
}

enum Kind {
    Reference,
    Cpu(Box<CpuWalkers>),
    Gpu(Box<GpuWalkers>),
}

impl<'a> Walkers<'a> {
    /// `expected` is about how many walkers there will be.
    pub fn new(engine: &Engine, board: &'a Board, seed: u64, expected: u32) -> Result<Self> {
        Self::with_table_in(None, engine, board, seed, expected)
    }

    /// A `home` overrides where a GPU keeps its table, so that any adapter can test them all.
    pub fn with_table_in(
        home: Option<Home>,
        engine: &Engine,
        board: &'a Board,
        seed: u64,
        expected: u32,
    ) -> Result<Self> {
        let kind = match &engine.processor {
            Processor::Reference => Kind::Reference,
            Processor::Cpu => Kind::Cpu(Box::new(CpuWalkers::new(board, &engine.cpu, expected))),
            Processor::Gpu(gpu) => Kind::Gpu(Box::new(GpuWalkers::new(gpu, board, home, expected)?)),
        };
        Ok(Self { engine: engine.clone(), board, seed, kind, victim: None, sampled_widely: false })
    }

    pub fn walk(&mut self, span: &Span, control: &Control) -> Result<Tally> {
        let (seed, squares, cpu) = (self.seed, self.board.squares.len(), &self.engine.cpu);
        let mut tally = match &mut self.kind {
            Kind::Reference => walk_reference(self.board, seed, span, cpu, control),
            Kind::Cpu(walkers) => {
                on_all_threads(cpu, squares, span, walkers.pack_size(), |part| walkers.walk(seed, part, control))
            }
            Kind::Gpu(walkers) => walkers.walk(seed, span, control),
        }?;
        if self.engine.inject_fault {
            let victim = *self.victim.get_or_insert(span.walkers.start);
            let counts = tally.group_of(victim);
            // Moving a count keeps the totals right, so that only the reference can tell.
            if let Some(square) = counts.iter().position(|&count| count > 0 && span.walkers.contains(&victim)) {
                counts[square] -= 1;
                counts[(square + 1) % squares] += 1;
            }
        }
        Ok(tally)
    }

    /// The fewest walkers that keep the processor busy.
    pub fn width(&self) -> u32 {
        let threads = self.engine.cpu.threads() as u32;
        match (&self.kind, self.engine.gpu()) {
            (Kind::Cpu(walkers), _) => threads * walkers.pack_size(),
            (_, Some(gpu)) if gpu.info.software => 8 * GROUPS as u32,
            (_, Some(_)) => 1 << 15,
            _ => threads,
        }
    }

    pub fn info(&self) -> EngineInfo {
        match &self.kind {
            Kind::Cpu(walkers) => EngineInfo { cpu_path: Some(walkers.path().to_string()), ..self.engine.info() },
            _ => self.engine.info(),
        }
    }
}

impl fmt::Display for Walkers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}

pub fn walk_reference(board: &Board, seed: u64, span: &Span, cpu: &Cpu, control: &Control) -> Result<Tally> {
    on_all_threads(cpu, board.squares.len(), span, 1, |part| reference::walk(board, seed, part, control))
}

/// Cuts `span` into parts that are whole multiples of `unit`: enough of them for the threads to finish together, but
/// large ones, since each has a tally to set up and add.
fn on_all_threads(
    cpu: &Cpu,
    squares: usize,
    span: &Span,
    unit: u32,
    walk: impl Fn(&Span) -> Result<Tally> + Sync,
) -> Result<Tally> {
    const PARTS_PER_THREAD: u32 = 16;
    /// Bounds the tallies that are held at once, whatever the number of threads.
    const MOST_PARTS: u32 = 128;
    let threads = cpu.threads() as u32;
    let parts = threads * (span.work() >> 24).clamp(1, (MOST_PARTS / threads).clamp(1, PARTS_PER_THREAD).into()) as u32;
    let parts: Vec<Span> =
        span.chunks(span.count().div_ceil(parts).div_ceil(unit).max(1).saturating_mul(unit)).collect();
    Tally::sum(squares, cpu.map(&parts, walk))
}
