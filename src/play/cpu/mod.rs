//! The `cpu` engine: each thread plays 64 games side by side, a roll of each in turn.
//!
//! What a roll will need cannot be predicted, so no branch asks. Passes over all of them do what most rolls need, in
//! vector lanes where they can, and mark the games that need more. Those are then taken one at a time.

mod borrowing;
mod buying;
mod columns;
mod debts;
mod ending;
mod game;
mod lanes;
mod moving;
mod state;
mod trading;
mod turn;

use std::sync::Arc;

use fearless_simd::Fallback;
use lanes::GameLanes;
use state::Seated;

use super::compiled::Compiled;
use super::setup::Setup;
use super::tally::ListTally;
use crate::board::money::Money;
use crate::board::rules::DeckOrder;
use crate::control::Control;
use crate::cpu::{CpuPath, vectorize};
use crate::error::Result;
use crate::random::MarkedDice;
use crate::sampling::{CpuEngine, Span};

pub struct CpuGames {
    path: CpuPath,
    setup: Arc<Setup>,
    compiled: Compiled,
    dice: MarkedDice,
    deck_order: DeckOrder,
    money: Money,
    begins_with_property: bool,
    has_dealers: bool,
    has_first_lap: bool,
    deeds: u32,
    fewest_players: u32,
    players: usize,
    deck_sizes: Vec<usize>,
}

impl CpuGames {
    pub fn new(setup: Arc<Setup>, path: CpuPath) -> Self {
        let table = setup.table();
        let rules = table.board.rules;
        Self {
            path,
            compiled: Compiled::new(table),
            dice: rules.marked_dice(),
            deck_order: rules.decks,
            money: table.board.money,
            begins_with_property: table.begins_with_property(),
            has_dealers: setup.has_dealers(),
            has_first_lap: table.has_first_lap(),
            deeds: table.deeds(),
            fewest_players: table.fewest_players(),
            players: table.players.len(),
            deck_sizes: table.board.decks.iter().map(|deck| deck.cards.len()).collect(),
            setup,
        }
    }

    /// The tables are compiled a few at a time, on the thread that plays them.
    fn play(&self, span: &Span, control: &Control) -> Result<ListTally> {
        const TABLES_AT_A_TIME: u32 = 64;
        let mut tally = ListTally::default();
        for part in span.chunks(self.setup.games_each().saturating_mul(TABLES_AT_A_TIME)) {
            let seat = |table: u32| Seated::new(&self.setup.tables[table as usize], &self.compiled);
            let tables: Vec<Seated> = self.setup.tables_of(&part.indexes).map(seat).collect();
            let play = if self.has_dealers { Self::play_at::<true> } else { Self::play_at::<false> };
            tally += &play(self, &tables, &part, control)?;
        }
        Ok(tally)
    }

    fn play_at<const HAS_DEALERS: bool>(&self, tables: &[Seated], span: &Span, control: &Control) -> Result<ListTally> {
        let lanes = GameLanes::<HAS_DEALERS>::new(self, tables, span);
        vectorize!(self.path, simd => lanes.play(simd, span, control), else lanes.play(Fallback::new(), span, control))
    }
}

impl<T: From<ListTally>> CpuEngine<T> for CpuGames {
    fn path(&self) -> CpuPath {
        self.path
    }

    fn lanes(&self) -> u32 {
        1
    }

    fn run(&self, span: &Span, control: &Control) -> Result<T> {
        self.play(span, control).map(T::from)
    }
}
