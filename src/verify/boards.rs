//! Boards that are odd on purpose.

use crate::board::Board;
use crate::error::Result;
use crate::random::{Generator, Purpose};
use crate::text::join;

pub const LARGE: &str = include_str!("../../boards/large.toml");

pub const TWO_SQUARES: &str = r#"
name = "Two squares"
squares = ["A", { name = "B", draw = "only" }]
decks.only = [{ move = 1 }, { goto = "B" }, {}]
"#;

/// A board with every kind of action, scattered by `seed`, on which about a third of the squares draw cards.
pub fn scattered(seed: u64, squares: usize, deck_sizes: &[usize]) -> Result<Board> {
    let mut generator = Generator::new(seed, 0, Purpose::Cards);
    let mut below = |bound: usize| generator.below(bound);
    let jail = below(squares);
    let mut list = Vec::new();
    for index in 0..squares {
        // A square only ever sends a token forwards, short of the end, so none can go round for ever.
        let room = squares - 1 - index;
        let action = match below(12) {
            _ if index == jail => "group = \"stop\"".into(),
            0..4 if !deck_sizes.is_empty() => format!("draw = \"d{}\"", below(deck_sizes.len())),
            4 if room > 0 => format!("goto = {}", index + 1 + below(room)),
            5 if room > 0 => format!("move = {}", 1 + below(room)),
            6 if index < jail => "next = \"stop\"".into(),
            7 if below(3) == 0 => "jail = true".into(),
            8 => "group = \"stop\"".into(),
            _ => "price = 1".into(),
        };
        list.push(format!("{{ name = \"S{index}\", {action} }}"));
    }
    let mut toml = format!("name = \"Scattered {seed}\"\njail = {jail}\nsquares = [{}]\n", list.join(", "));
    for (deck, &size) in deck_sizes.iter().enumerate() {
        let cards = (0..size).map(|_| match below(8) {
            0 | 1 => format!("{{ goto = {} }}", below(squares)),
            2 => format!("{{ move = {} }}", 1 + below(300)),
            3 => format!("{{ move = -{} }}", 1 + below(9)),
            4 => "{ next = \"stop\" }".into(),
            5 if below(2) == 0 => "{ jail = true }".into(),
            _ => "{}".into(),
        });
        toml += &format!("decks.d{deck} = [{}]\n", join(cards, ", "));
    }
    Board::parse(&toml)
}
