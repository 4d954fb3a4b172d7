//! The `cpu` engine: walkers in byte lanes where the board fits, else one at a time.

mod codes;
mod counter;
mod decks;
mod hand;
mod lanes;
mod pack;
mod scalar;
mod table;

use codes::Codes;
pub use pack::PACK;

use super::board::Board;
use super::moves::Moves;
use super::tally::{Span, Tally};
use crate::control::Control;
use crate::cpu::{Cpu, CpuPath, vectorize};
use crate::error::Result;

pub struct CpuWalkers {
    moves: Moves,
    codes: Option<Codes>,
    path: CpuPath,
    /// The fewest walkers that go in lanes.
    least_in_lanes: u32,
}

impl CpuWalkers {
    pub fn new(board: &Board, cpu: &Cpu) -> Self {
        let moves = Moves::compile(board);
        // Lanes cost the same full or empty, so a handful of walkers is quicker without. A path that was asked for by
        // name is used all the same: that is how one walker's mismatch is repeated.
        let least_in_lanes = if cpu.named_path().is_some() { 1 } else { 16 };
        Self { codes: Codes::new(&moves), moves, path: cpu.path(), least_in_lanes }
    }

    /// The path that this board takes.
    pub fn path(&self) -> CpuPath {
        if self.codes.is_some() { self.path } else { CpuPath::Portable }
    }

    pub fn in_lanes(&self) -> bool {
        self.path() != CpuPath::Portable
    }

    /// The walkers of `span` that are best kept together on one thread.
    pub fn pack_size(&self, span: &Span) -> u32 {
        if self.in_lanes() && span.count() >= self.least_in_lanes { PACK } else { 1 }
    }

    /// Walks on the calling thread.
    pub fn walk(&self, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
        let one_at_a_time = || scalar::walk(&self.moves, seed, span, control);
        match &self.codes {
            Some(codes) if span.count() >= self.least_in_lanes => {
                vectorize!(self.path, simd => lanes::walk(simd, &self.moves, codes, seed, span, control), else one_at_a_time())
            }
            _ => one_at_a_time(),
        }
    }
}
