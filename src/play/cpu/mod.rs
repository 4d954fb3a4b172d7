//! The `cpu` engine: one game at a time on each thread, with as few branches as a roll allows.
//!
//! Two rolls in three only move a token and pay a rent, which `Game::play` does without a branch. Each square's rent is
//! kept ready, and each player has the least cash at which its turn begins with anything to do.

mod arriving;
mod chores;
mod debts;
mod dice;
mod game;

use dice::RollTable;
use game::{Game, Landing, State};

use super::compiled::Compiled;
use super::matches::Matches;
use super::tally::Tally;
use crate::board::money::Money;
use crate::board::rules::Rules;
use crate::control::Control;
use crate::cpu::CpuPath;
use crate::error::Result;
use crate::sampling::{CpuEngine, Span};

/// Games between looks at whether to stop.
const STRETCH: u32 = 64;

pub struct CpuGames {
    compiled: Compiled,
    rules: Rules,
    money: Money,
    seed: u64,
    fixed_seats: bool,
    players: usize,
    decks: usize,
    jail: u8,
    rolls: RollTable,
    /// By a token's square plus its steps.
    landings: Vec<Landing>,
    opening: State,
}

impl CpuGames {
    pub fn new(matches: &Matches) -> Self {
        let (compiled, table, board) = (Compiled::new(matches), &matches.table, &matches.table.board);
        Self {
            opening: State::opening(table, &compiled),
            landings: Landing::all(board),
            rolls: RollTable::new(&board.rules),
            compiled,
            rules: board.rules,
            money: board.money,
            seed: matches.seed,
            fixed_seats: matches.fixed_seats,
            players: table.players.len(),
            decks: board.decks.len(),
            jail: board.jail.unwrap_or(0) as u8,
        }
    }
}

impl CpuEngine<Tally> for CpuGames {
    fn path(&self) -> CpuPath {
        CpuPath::Portable
    }

    fn pack_size(&self) -> u32 {
        1
    }

    fn run(&self, span: &Span, control: &Control) -> Result<Tally> {
        let mut tally = Tally::default();
        for stretch in span.chunks(STRETCH) {
            for index in stretch.indexes.clone() {
                let mut game = Game::deal(self, index);
                let round = game.play(span.steps as u32);
                game.count(round, &mut tally);
            }
            control.advance(stretch.work())?;
        }
        Ok(tally)
    }
}
