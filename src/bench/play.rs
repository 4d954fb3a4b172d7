//! The workload of whole games: the default job's.

use super::Workload;
use super::spans::Spans;
use crate::board::Board;
use crate::play::matches::Matches;
use crate::play::table::Table;

pub fn workloads() -> Vec<Workload> {
    vec![Workload {
        name: "play",
        unit: "games/s",
        prepare: |engine| {
            Spans::prepare(engine, Matches::new(Table::new(&Board::load("us")?, &[""; 4])?, 0, false), 300)
        },
    }]
}
