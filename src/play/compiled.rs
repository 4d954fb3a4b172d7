//! The table compiled for the fast engines. Twin of the structures in `shaders/play/tables.wgsl`.
//!
//! Properties are numbered in board order, and a *mask* has a bit for each. A set is known by the mask of its members,
//! and its lowest bit, its *leader*, gives the sets their order.

use bytemuck::{Pod, Zeroable};

use super::matches::Matches;
use super::table::Table;
use super::{HOTEL, MAX_PLAYERS};
use crate::bits::bits;
use crate::board::money::Effect;
use crate::board::sets::{MAX_PROPERTIES, Set};
use crate::board::{self, Action, Board, MAX_CARDS, MAX_DECKS, MAX_SQUARES};

/// What a square or a card does with money.
pub mod effect {
    pub const NOTHING: u32 = 0;
    pub const PAY: u32 = 1;
    pub const COLLECT: u32 = 2;
    pub const PROPERTY: u32 = 3;
    pub const POT: u32 = 4;
    pub const KEEP: u32 = 5;
    pub const RENT_TIMES: u32 = 6;
    pub const ROLL_TIMES: u32 = 7;
    pub const PAY_EACH: u32 = 8;
    pub const COLLECT_EACH: u32 = 9;
    pub const REPAIRS: u32 = 10;
}

/// An action, worked out for the square that it happens on: a number of steps forwards, or one of these.
pub mod order {
    /// Marks a move backwards. Its steps are those forwards to the same square, and earn no salary.
    pub const UNPAID: u32 = 1 << 16;
    pub const JAIL: u32 = 1 << 17;
    /// Plus the number of the deck.
    pub const DRAW: u32 = 1 << 18;
    pub const STAY: u32 = 1 << 19;
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Square {
    /// Its set, if it is a property.
    pub members: u64,
    pub effect: u32,
    /// For a property, where its rents are in `words`. They are listed by the members that the owner has plus the set's
    /// buildings, which tells every case apart, since only a whole set has any.
    pub amount: u32,
    pub property: u32,
    pub set: u32,
    pub order: u32,
    pub rent_times_roll: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Property {
    pub members: u64,
    pub price: u32,
    pub set: u32,
    pub set_size: u32,
    pub house_cost: u32,
    pub is_street: u32,
    /// Its set's bit among those that results list; 0 for a set of one.
    pub listed: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Card {
    pub effect: u32,
    pub amount: u32,
    /// Of repairs.
    pub per_hotel: u32,
    /// Where its orders are in `words`, one for each square that it could be drawn on.
    pub orders: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Strategy {
    pub avoided: u64,
    /// The streets that it would trade for.
    pub tradable: u64,
    pub reserve: u32,
    pub build: u32,
    pub bid: u32,
    pub jail: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Deck {
    pub first_card: u32,
    pub size: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tables {
    pub squares: [Square; MAX_SQUARES],
    pub properties: [Property; MAX_PROPERTIES],
    pub cards: [Card; MAX_DECKS * MAX_CARDS],
    /// By player.
    pub strategies: [Strategy; MAX_PLAYERS],
    pub decks: [Deck; MAX_DECKS],
}

pub struct Compiled {
    pub tables: Box<Tables>,
    /// Any unusual faces, then the rents and the cards' orders.
    pub words: Vec<u32>,
    /// The square of each property.
    pub property_squares: Vec<usize>,
    /// The streak of doubles that jails a player; `u32::MAX` if none does.
    pub streak_limit: u32,
    pub opening: Opening,
}

/// The masks of a game before its first turn. A game in which anyone owns anything has fixed seats.
#[derive(Default)]
pub struct Opening {
    pub owned: [u64; MAX_PLAYERS],
    /// For each player, the last street of each set that it would trade for.
    pub wanted: [u64; MAX_PLAYERS],
    /// For each player, the bits of the listed sets that it has whole.
    pub listed: [u32; MAX_PLAYERS],
    pub unowned: u64,
    pub mortgaged: u64,
    /// The leaders of the sets of streets that someone has whole.
    pub whole: u64,
    /// The members of the sets that have buildings.
    pub built: u64,
}

impl Compiled {
    pub fn new(Matches { table, .. }: &Matches) -> Self {
        let board = &table.board;
        let mut compiled = Self {
            tables: bytemuck::zeroed_box(),
            words: board.rules.marked_dice().pips_table(),
            property_squares: (0..board.squares.len())
                .filter(|&square| board.squares[square].price.is_some())
                .collect(),
            streak_limit: if board.jail.is_some() && board.rules.doubles > 0 {
                board.rules.doubles.into()
            } else {
                u32::MAX
            },
            opening: Opening::default(),
        };
        for (index, square) in board.squares.iter().enumerate() {
            // Without a jackpot the pot stays empty, so the engines may let all that the bank gets fall into it.
            let (effect, amount, _) =
                compile_effect(square.effect.filter(|&effect| effect != Effect::Pot || board.money.jackpot));
            let order = compile_order(board, index, square.action.as_ref());
            compiled.tables.squares[index] = Square { effect, amount, order, ..Square::zeroed() };
        }
        (0..table.sets.len()).for_each(|set| compiled.add_set(table, set));
        compiled.add_decks(board);
        for (index, strategy) in table.players.iter().map(|player| &player.strategy).enumerate() {
            let is_tradable = |set: &Set| strategy.trade && set.house_cost.is_some() && set.squares.len() > 1;
            let sets_that = |holds: &dyn Fn(&Set) -> bool| {
                compiled.mask(table.sets.iter().filter(|set| holds(set)).flat_map(|set| &set.squares))
            };
            let avoided = sets_that(&|set| strategy.avoids(set));
            let (tradable, jail) = (sets_that(&is_tradable) & !avoided, strategy.jail as u32);
            let (reserve, build, bid) = (strategy.reserve, strategy.build, strategy.bid);
            compiled.tables.strategies[index] = Strategy { avoided, tradable, reserve, build, bid, jail };
        }
        compiled.opening = compiled.opening_of(table);
        compiled
    }

    fn mask<'a>(&self, squares: impl IntoIterator<Item = &'a usize>) -> u64 {
        squares
            .into_iter()
            .filter_map(|square| self.property_squares.binary_search(square).ok())
            .map(|bit| 1 << bit)
            .sum()
    }

    fn add_set(&mut self, table: &Table, number: usize) {
        let set = &table.sets[number];
        let (members, set_size) = (self.mask(&set.squares), set.squares.len() as u32);
        let listed = table.listed_sets().position(|(listed, _)| listed == number).map_or(0, |place| 1 << place);
        for (place, square) in (0..).zip(&set.squares) {
            let (deed, property) = (&table.board.squares[*square], self.mask([square]).trailing_zeros());
            let (price, is_street) = (deed.price.unwrap_or_default() as u32, set.house_cost.is_some());
            self.tables.properties[property as usize] = Property {
                members,
                price,
                set: number as u32,
                set_size,
                house_cost: set.house_cost.unwrap_or(0),
                is_street: is_street.into(),
                listed,
            };
            self.tables.squares[*square] = Square {
                members,
                effect: effect::PROPERTY,
                amount: self.words.len() as u32,
                property,
                set: number as u32,
                rent_times_roll: (deed.rent_times_roll && !is_street).into(),
                ..self.tables.squares[*square]
            };
            let most = if is_street { (1 + HOTEL) * set_size } else { set_size };
            self.words.extend((0..=most).map(|holding| rent(deed, place, set_size, holding)));
        }
    }

    fn add_decks(&mut self, board: &Board) {
        let mut first_card = 0;
        for (number, deck) in board.decks.iter().enumerate() {
            self.tables.decks[number] = Deck { first_card: first_card as u32, size: deck.cards.len() as u32 };
            for (index, card) in (first_card..).zip(&deck.cards) {
                let (effect, amount, per_hotel) = compile_effect(card.effect);
                self.tables.cards[index] = Card { effect, amount, per_hotel, orders: self.words.len() as u32 };
                self.words
                    .extend((0..board.squares.len()).map(|square| compile_order(board, square, card.action.as_ref())));
            }
            first_card += deck.cards.len();
        }
    }

    fn opening_of(&self, table: &Table) -> Opening {
        let mut opening = Opening { unowned: self.mask(&self.property_squares), ..Opening::default() };
        for (index, position) in table.players.iter().map(|player| &player.position).enumerate() {
            let owned = self.mask(&position.owns);
            (opening.owned[index], opening.unowned) = (owned, opening.unowned & !owned);
            opening.mortgaged |= self.mask(&position.mortgaged);
            opening.built |= self.mask(position.buildings.iter().flat_map(|&(set, _)| &table.sets[set].squares));
            for property in bits(owned).map(|property| &self.tables.properties[property]) {
                let missing = property.members & !owned;
                if missing == 0 {
                    opening.listed[index] |= property.listed;
                    opening.whole |= property.leader_if_streets();
                } else if missing.is_power_of_two() {
                    opening.wanted[index] |= missing & self.tables.strategies[index].tradable;
                }
            }
        }
        opening
    }
}

impl Property {
    pub fn leader_if_streets(&self) -> u64 {
        if self.is_street == 0 { 0 } else { self.members & self.members.wrapping_neg() }
    }

    pub fn cost_to_lift(&self) -> u32 {
        self.price / 2 + (self.price / 2).div_ceil(10)
    }
}

/// The rent of the property at `place` in its set, where `holding` is the members owned plus the buildings.
fn rent(deed: &board::Square, place: u32, set_size: u32, holding: u32) -> u32 {
    let listed = |index: u32| deed.rents[(index as usize).min(deed.rents.len() - 1)] as u32;
    match (deed.house_cost, holding.checked_sub(set_size)) {
        (None, _) => listed(holding.saturating_sub(1)),
        (Some(_), None) => listed(0),
        (Some(_), Some(buildings)) => match (buildings + place) / set_size {
            0 if set_size > 1 => 2 * listed(0),
            level => listed(level),
        },
    }
}

fn compile_effect(effect: Option<Effect>) -> (u32, u32, u32) {
    match effect {
        None => (effect::NOTHING, 0, 0),
        Some(Effect::Pay(amount)) => (effect::PAY, amount, 0),
        Some(Effect::Collect(amount)) => (effect::COLLECT, amount, 0),
        Some(Effect::Pot) => (effect::POT, 0, 0),
        Some(Effect::PayEach(amount)) => (effect::PAY_EACH, amount, 0),
        Some(Effect::CollectEach(amount)) => (effect::COLLECT_EACH, amount, 0),
        Some(Effect::Repairs { house, hotel }) => (effect::REPAIRS, house, hotel),
        Some(Effect::Keep) => (effect::KEEP, 0, 0),
        Some(Effect::RentTimes(times)) => (effect::RENT_TIMES, times, 0),
        Some(Effect::RollTimes(times)) => (effect::ROLL_TIMES, times, 0),
    }
}

fn compile_order(board: &Board, square: usize, action: Option<&Action>) -> u32 {
    let squares = board.squares.len();
    let steps = |action: &Action| (board.destination(square, action).unwrap_or(square) + squares - square) % squares;
    match action {
        None => order::STAY,
        Some(Action::Jail) => order::JAIL,
        Some(&Action::Draw(deck)) => order::DRAW | deck as u32,
        Some(&Action::Move(distance @ 1..)) => distance as u32,
        Some(back @ Action::Move(_)) => order::UNPAID | steps(back) as u32,
        Some(ahead) => steps(ahead) as u32,
    }
}
