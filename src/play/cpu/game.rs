//! A game's state, and the loop that plays its rolls.

use std::hint::select_unpredictable;

use super::CpuGames;
use super::dice::Rolls;
use crate::board::rules::DeckOrder;
use crate::board::sets::{MAX_MOVE, MAX_PROPERTIES};
use crate::board::{Board, MAX_CARDS, MAX_DECKS, MAX_SQUARES};
use crate::play::compiled::{Compiled, Strategy, bits, effect, order};
use crate::play::table::Table;
use crate::play::tally::Tally;
use crate::play::{MAX_CASH, MAX_PLAYERS};
use crate::random::{Generator, Purpose};

/// The creditor whose cash is the pot.
pub const BANK: usize = MAX_PLAYERS;
/// A power of two past the bank, so that a remainder can stand in for a bounds check.
const PURSES: usize = 16;
/// More than anyone has, so that the test for a debt also finds the squares that need more than a payment.
const NOT_JUST_A_PAYMENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Landing {
    pub square: u8,
    /// With any bonus.
    pub salary: u32,
}

impl Landing {
    pub fn all(board: &Board) -> Vec<Self> {
        let (squares, money) = (board.squares.len(), board.money);
        let landing = |reached: usize| {
            let (laps, square) = ((reached / squares) as u32, reached % squares);
            let bonus = if laps > 0 && square == 0 { money.go_bonus } else { 0 };
            Self { square: square as u8, salary: laps * money.salary + bonus }
        };
        (0..squares + (board.rules.marked_dice().highest_total() as usize).max(MAX_MOVE as usize))
            .map(landing)
            .collect()
    }
}

/// What arriving on a square costs: `fixed`, plus `per_pip` times the roll.
#[derive(Clone, Copy)]
pub struct Toll {
    fixed: u32,
    per_pip: u32,
    creditor: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Seat {
    /// The least cash at which its turn begins with anything to do.
    pub wake: u32,
    pub square: u8,
    pub held: u8,
    /// The seat that plays after it.
    pub next: u8,
    pub player: u8,
    /// The bits of the listed sets that it had whole before any player was out.
    pub listed: u32,
    pub owned: u64,
    /// The last street of each set that it would trade for.
    pub wanted: u64,
}

#[derive(Clone)]
pub struct State {
    pub cash: [u32; PURSES],
    pub seats: [Seat; MAX_PLAYERS],
    pub tolls: [Toll; MAX_SQUARES],
    /// By property; meaningless while it is unowned.
    pub owners: [u8; MAX_PROPERTIES],
    /// By set.
    pub buildings: [u16; MAX_PROPERTIES],
    pub houses: u32,
    pub hotels: u32,
    pub unowned: u64,
    pub mortgaged: u64,
    /// The leaders of the sets of streets that someone has whole.
    pub whole: u64,
    /// The members of the sets that have buildings.
    pub built: u64,
    /// These three have a bit for each seat: still in, may have a swap to make, and waiting for the bank's buildings.
    pub alive: u32,
    pub trading: u32,
    pub starved: u32,
}

impl State {
    pub fn opening(table: &Table, compiled: &Compiled) -> Self {
        let (opening, players, (houses, hotels)) = (&compiled.opening, table.players.len(), table.standing());
        let everyone = (1 << players) - 1;
        let mut state = Self {
            cash: [0; _],
            seats: [Seat::default(); _],
            tolls: [Toll { fixed: 0, per_pip: 0, creditor: BANK as u8 }; _],
            owners: [0; _],
            buildings: [0; _],
            houses,
            hotels,
            unowned: opening.unowned,
            mortgaged: opening.mortgaged,
            whole: opening.whole,
            built: opening.built,
            alive: everyone,
            trading: if table.is_under_way { everyone } else { 0 },
            starved: 0,
        };
        for (index, position) in table.players.iter().map(|player| &player.position).enumerate() {
            state.cash[index] = position.cash.unwrap_or(table.board.money.start);
            state.seats[index] = Seat {
                wake: if table.is_under_way { 0 } else { u32::MAX },
                square: position.square as u8,
                held: position.held as u8,
                next: ((index + 1) % players) as u8,
                player: index as u8,
                listed: opening.listed[index],
                owned: opening.owned[index],
                wanted: opening.wanted[index],
            };
            bits(opening.owned[index]).for_each(|property| state.owners[property] = index as u8);
            position.buildings.iter().for_each(|&(set, count)| state.buildings[set] = count as u16);
        }
        (0..table.board.squares.len()).for_each(|square| state.update_toll(compiled, square));
        state
    }

    /// The rent of an owned property that is not mortgaged, before any roll multiplies it.
    #[inline(always)]
    pub fn rent(&self, compiled: &Compiled, square: usize) -> u32 {
        let square = &compiled.tables.squares[square % MAX_SQUARES];
        let owner = &self.seats[usize::from(self.owners[square.property as usize % MAX_PROPERTIES]) % MAX_PLAYERS];
        let buildings = self.buildings[square.set as usize % MAX_PROPERTIES];
        compiled.words[(square.amount + (owner.owned & square.members).count_ones() + u32::from(buildings)) as usize]
    }

    #[inline(always)]
    fn update_toll(&mut self, compiled: &Compiled, index: usize) {
        let (square, mut toll) = (&compiled.tables.squares[index], Toll { fixed: 0, per_pip: 0, creditor: BANK as u8 });
        let bit = 1 << square.property;
        match square.effect {
            _ if square.order != order::STAY => toll.fixed = NOT_JUST_A_PAYMENT,
            effect::NOTHING => {}
            effect::PAY => toll.fixed = square.amount,
            effect::PROPERTY if self.unowned & bit == 0 => {
                let rent = self.rent(compiled, index) * u32::from(self.mortgaged & bit == 0);
                let per_pip = rent * square.rent_times_roll;
                toll = Toll {
                    fixed: rent - per_pip,
                    per_pip,
                    creditor: self.owners[square.property as usize % MAX_PROPERTIES],
                };
            }
            _ => toll.fixed = NOT_JUST_A_PAYMENT,
        }
        self.tolls[index] = toll;
    }
}

pub struct Game<'a> {
    pub engine: &'a CpuGames,
    pub state: State,
    pub rolls: Rolls,
    pub cards: Generator,
    /// Each deck's cards in this game's order, its top place, and the seat that holds its `keep` card.
    pub piles: [[u8; MAX_CARDS]; MAX_DECKS],
    pub tops: [u8; MAX_DECKS],
    pub keepers: [Option<u8>; MAX_DECKS],
}

/// Whether a player may go on with its turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    GoesOn,
    Over,
}

impl<'a> Game<'a> {
    pub fn deal(engine: &'a CpuGames, index: u32) -> Self {
        let mut game = Self {
            engine,
            state: engine.opening.clone(),
            rolls: Rolls::new(engine.seed, index),
            cards: Generator::new(engine.seed, index, Purpose::Cards),
            piles: [std::array::from_fn(|card| card as u8); _],
            tops: [0; _],
            keepers: [None; _],
        };
        for (number, deck) in engine.compiled.tables.decks[..engine.decks].iter().enumerate() {
            match engine.rules.decks {
                DeckOrder::Shuffled => game.cards.shuffle(&mut game.piles[number][..deck.size as usize]),
                DeckOrder::Fixed => game.tops[number] = game.cards.below(deck.size as usize) as u8,
                DeckOrder::Random => {}
            }
        }
        if !engine.fixed_seats {
            let mut players: [u8; MAX_PLAYERS] = std::array::from_fn(|player| player as u8);
            game.cards.shuffle(&mut players[..engine.players]);
            game.state.seats.iter_mut().zip(players).for_each(|(seat, player)| seat.player = player);
        }
        game
    }

    /// Returns the round in which it ended.
    pub fn play(&mut self, rounds: u32) -> u32 {
        let (engine, streak_limit) = (self.engine, self.engine.compiled.streak_limit);
        let (mut seat, mut streak, mut round) = (0, 0, 1);
        while round <= rounds {
            let Seat { wake, held, .. } = self.state.seats[seat];
            let has_chores = (streak == 0) & ((self.state.cash[seat] >= wake) | (held > 0));
            let turn = if has_chores && self.begin_turn(seat) == Turn::Over {
                Turn::Over
            } else {
                let roll = self.rolls.next(&engine.rolls);
                streak = (streak + 1) * u32::from(roll.double);
                let landing = engine.landings[usize::from(self.state.seats[seat].square) + roll.total as usize];
                let Toll { fixed, per_pip, creditor } = self.state.tolls[usize::from(landing.square)];
                // A player pays its own rent to itself, unless it could not. Then the slow way finds that it owes none.
                let (cash, due) =
                    ((self.state.cash[seat] + landing.salary).min(MAX_CASH), fixed + per_pip * roll.total);
                if (due <= cash) & (streak != streak_limit) {
                    (self.state.seats[seat].square, self.state.cash[seat]) = (landing.square, cash - due);
                    self.receive(creditor.into(), due);
                    Turn::GoesOn
                } else if streak == streak_limit {
                    self.go_to_jail(seat)
                } else {
                    self.move_by_roll(seat, roll.total)
                }
            };
            if turn == Turn::Over {
                if self.is_won() {
                    break;
                }
                streak = 0;
            }
            let next = select_unpredictable(streak > 0, seat, usize::from(self.state.seats[seat].next) % MAX_PLAYERS);
            round += u32::from(next < seat);
            seat = next;
        }
        round
    }

    pub fn count(&self, round: u32, tally: &mut Tally) {
        let (state, seats) = (&self.state, &self.state.seats[..self.engine.players]);
        tally.rolls += u64::from(self.rolls.taken);
        for (index, seat) in seats.iter().enumerate() {
            tally.cash += u128::from(state.cash[index]);
            tally.survived[usize::from(seat.player)] += u64::from(state.alive >> index & 1);
            bits(seat.listed.into()).for_each(|set| tally.completed[set] += 1);
        }
        if self.is_won() {
            let winner = state.alive.trailing_zeros() as usize;
            tally.wins[usize::from(seats[winner].player)] += 1;
            tally.seat_wins[winner] += 1;
            bits(seats[winner].listed.into()).for_each(|set| tally.won[set] += 1);
            tally.add_length(round, 1);
        } else {
            tally.unfinished += 1;
        }
    }

    pub fn is_won(&self) -> bool {
        self.state.alive & (self.state.alive - 1) == 0
    }

    pub fn strategy(&self, seat: usize) -> &'a Strategy {
        &self.engine.compiled.tables.strategies[usize::from(self.state.seats[seat].player) % MAX_PLAYERS]
    }

    #[inline(always)]
    pub fn receive(&mut self, purse: usize, amount: u32) {
        let cash = &mut self.state.cash[purse % PURSES];
        *cash = cash.saturating_add(amount).min(MAX_CASH);
    }

    /// The other seats that are still in, in the order of play from `seat`.
    pub fn others(&self, seat: usize) -> impl Iterator<Item = usize> + use<> {
        let from_next = (self.state.alive as u8 & !(1 << seat)).rotate_right(seat as u32);
        bits(from_next.into()).map(move |distance| (seat + distance) % MAX_PLAYERS)
    }

    pub fn update_tolls(&mut self, properties: u64) {
        let compiled = &self.engine.compiled;
        bits(properties).for_each(|property| self.state.update_toll(compiled, compiled.property_squares[property]));
    }
}
