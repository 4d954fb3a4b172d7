//! Whole games on the usual board, in the corners of the rules, and at the limits.

use super::{SEED, Trial, boards};
use crate::board::Board;
use crate::error::Result;
use crate::play::matches::Matches;
use crate::play::table::Table;
use crate::sampling::Span;

const UNDER_WAY: &str = r#"
players = [
    { cash = 40, square = 20, owns = [16, 18, 19, 5, 37, 31], mortgaged = [37], buildings = { orange = 14 } },
    { cash = 900, square = 10, held = 2, jail = "stay", owns = [21, 23, 24, 39, 35, 28], buildings = { red = 4 } },
    { cash = 1310, square = 33, reserve = 0, owns = [6, 8, 9, 32, 34] },
]"#;

pub fn trials() -> Vec<Trial> {
    // A GPU gets far fewer threads than games, so that each takes several in turn.
    let play = |name: &'static str, games: u32, rounds: u64, table: fn() -> Result<Table>| {
        let span = Span { indexes: u32::MAX - games..u32::MAX, burn_in: 0, steps: rounds };
        Trial::bit_for_bit(name, span, games / 5, move || Ok(Matches::new(table()?, SEED, false)))
    };
    vec![
        play("play", 601, 300, || {
            Table::new(&Board::load("us")?, &["", "reserve=0,bid=250", "avoid=red,jail=pay", "build=4"])
        }),
        play("play-village", 1201, 100, || {
            let board = Board::parse(boards::VILLAGE)?.with_rules(["jackpot=true", "go_bonus=17", "decks=random"])?;
            Table::new(&board, &["reserve=0", "reserve=10,bid=400,jail=stay", "trade=false"])
        }),
        play("play-under-way", 301, 200, || {
            Table::parse(
                &Board::load("us")?.with_rules([
                    "decks=fixed",
                    "houses=9",
                    "auctions=false",
                    "faces=1,2,2,3,3,4/1,3,4,5,6,8",
                ])?,
                UNDER_WAY,
            )
        }),
        play("play-largest", 201, 150, || {
            Table::new(&boards::with_money(1, 256, 64, &[64; 4], 20_000)?, &["reserve=5"; 8])
        }),
    ]
}
