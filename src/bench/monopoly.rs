//! The walkers' workloads.

use super::spans::Spans;
use super::{Work, Workload};
use crate::board::Board;
use crate::engine::Engine;
use crate::error::Result;
use crate::monopoly::walkers::Walkers;
use crate::verify::boards::LARGE;

pub fn workloads() -> Vec<Workload> {
    let unit = "rolls/s";
    vec![
        Workload { name: "monopoly-2d6", unit, prepare: |engine| walk(engine, Board::load("euler")?) },
        Workload {
            name: "monopoly-2d4",
            unit,
            prepare: |engine| walk(engine, Board::load("euler")?.with_rules(["dice=2d4"])?),
        },
        Workload { name: "monopoly-large", unit, prepare: |engine| walk(engine, Board::parse(LARGE)?) },
    ]
}

fn walk(engine: &Engine, board: Board) -> Result<Box<dyn Work>> {
    Spans::prepare(engine, Walkers::new(board, 0), 2048)
}
