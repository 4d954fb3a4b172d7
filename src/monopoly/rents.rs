//! What each property earns, given the odds of resting on it.

use serde::{Deserialize, Serialize};

use super::odds::Odds;
use crate::board::{Board, Square};
use crate::text::plural;

pub const ASSUMPTIONS: &str = "\
- Rent is paid, at its listed rate, whenever one opponent's roll ends on the property.
- It is not doubled for a whole group or by a card, and nothing is mortgaged.
- A rent that multiplies the roll uses the average roll.
- The cost is the property's own price and buildings, without the rest of its group.";

#[derive(Serialize, Deserialize)]
pub struct Rent {
    pub index: usize,
    pub name: String,
    pub level: String,
    pub cost: Option<f64>,
    pub rent: f64,
    pub rent_per_roll: f64,
    pub rolls_to_pay_back: Option<f64>,
}

/// One entry for each property and each of its levels.
pub fn rents(board: &Board, odds: &Odds) -> Vec<Rent> {
    let average_roll = odds.board.rules.marked_dice().mean_total();
    let mut rents = Vec::new();
    for (index, square) in board.squares.iter().enumerate() {
        let Some(probability) = odds.squares[index].probability else { continue };
        for (level, &listed) in square.rents.iter().enumerate() {
            let rent = if square.rent_times_roll { listed * average_roll } else { listed };
            let cost = square.price.map(|price| price + level as f64 * square.house_cost.unwrap_or(0.0));
            let rent_per_roll = probability * rent;
            let rolls_to_pay_back = cost.filter(|_| rent_per_roll > 0.0).map(|cost| cost / rent_per_roll);
            let (name, level) = (square.name.clone(), level_name(square, level));
            rents.push(Rent { index, name, level, cost, rent, rent_per_roll, rolls_to_pay_back });
        }
    }
    rents
}

fn level_name(square: &Square, level: usize) -> String {
    match (square.house_cost, level) {
        (None, _) => format!("{} owned", level + 1),
        (Some(_), 0) => "no houses".into(),
        (Some(_), 5) if square.rents.len() == 6 => "hotel".into(),
        (Some(_), houses) => plural(houses as u64, "house"),
    }
}
