//! The rolls that need more than a payment: cards, jail, and properties for sale.

use super::game::{BANK, Game, Turn};
use crate::board::rules::{DeckOrder, JAIL_TRIES};
use crate::board::{MAX_CARDS, MAX_DECKS};
use crate::play::compiled::{Card, Square, bits, effect, order};
use crate::play::table::pieces;

impl<'a> Game<'a> {
    #[inline(never)]
    pub(super) fn move_by_roll(&mut self, seat: usize, roll: u32) -> Turn {
        let (engine, compiled) = (self.engine, &self.engine.compiled);
        let (mut next, mut actions_left, mut card) = (roll, engine.rules.max_actions, None);
        loop {
            let landing =
                engine.landings[usize::from(self.state.seats[seat].square) + (next & !order::UNPAID) as usize];
            self.state.seats[seat].square = landing.square;
            self.receive(seat, if next & order::UNPAID == 0 { landing.salary } else { 0 });
            let square = &compiled.tables.squares[usize::from(landing.square)];
            if square.effect != effect::NOTHING && self.arrive(seat, square, roll, card) == Turn::Over {
                return Turn::Over;
            } else if actions_left == 0 {
                return Turn::GoesOn;
            }
            (next, card, actions_left) = (square.order, None, actions_left - 1);
            if next & order::DRAW != 0 {
                let drawn = self.draw(seat, next as usize % MAX_DECKS);
                (next, card) = (compiled.words[drawn.orders as usize + usize::from(landing.square)], Some(drawn));
                if self.obey(seat, drawn) == Turn::Over {
                    return Turn::Over;
                }
            }
            match next {
                order::STAY => return Turn::GoesOn,
                order::JAIL => return self.go_to_jail(seat),
                _ => {}
            }
        }
    }

    pub(super) fn go_to_jail(&mut self, seat: usize) -> Turn {
        (self.state.seats[seat].square, self.state.seats[seat].held) = (self.engine.jail, JAIL_TRIES);
        Turn::Over
    }

    /// The square's money. `card` is the one that led here.
    fn arrive(&mut self, seat: usize, square: &Square, roll: u32, card: Option<&Card>) -> Turn {
        let (bit, owner) = (1 << square.property, usize::from(self.state.owners[square.property as usize]));
        match square.effect {
            effect::PROPERTY if self.state.unowned & bit != 0 => self.offer(seat, square.property as usize),
            effect::PROPERTY if owner == seat || self.state.mortgaged & bit != 0 => {}
            effect::PROPERTY => {
                let listed = self.state.rent(&self.engine.compiled, self.state.seats[seat].square.into());
                let rent = if square.rent_times_roll == 0 { listed } else { listed * roll };
                let due = match card {
                    Some(&Card { effect: effect::RENT_TIMES, amount, .. }) => amount * rent,
                    Some(&Card { effect: effect::ROLL_TIMES, amount, .. }) => amount * roll,
                    _ => rent,
                };
                return self.pay(seat, owner, due);
            }
            effect::PAY => return self.pay(seat, BANK, square.amount),
            effect::COLLECT => self.receive(seat, square.amount),
            _ => {
                let pot = std::mem::take(&mut self.state.cash[BANK]);
                self.receive(seat, pot);
            }
        }
        Turn::GoesOn
    }

    #[inline(always)]
    fn draw(&mut self, seat: usize, number: usize) -> &'a Card {
        let tables = &self.engine.compiled.tables;
        let deck = tables.decks[number];
        loop {
            let top = self.tops[number];
            self.tops[number] = if u32::from(top) + 1 == deck.size { 0 } else { top + 1 };
            let place = match self.engine.rules.decks {
                DeckOrder::Random => self.cards.below(deck.size as usize),
                _ => self.piles[number][usize::from(top) % MAX_CARDS].into(),
            };
            let card = &tables.cards[(deck.first_card as usize + place) % tables.cards.len()];
            if card.effect != effect::KEEP {
                return card;
            } else if self.keepers[number].is_none() {
                self.keepers[number] = Some(seat as u8);
                return card;
            }
        }
    }

    /// A card's money.
    #[inline(always)]
    fn obey(&mut self, seat: usize, card: &Card) -> Turn {
        if card.effect >= effect::PAY_EACH {
            return self.obey_rare(seat, card);
        }
        // Which kind it is cannot be predicted, so it both collects and pays, and either may be nothing.
        self.receive(seat, card.amount * u32::from(card.effect == effect::COLLECT));
        self.pay(seat, BANK, card.amount * u32::from(card.effect == effect::PAY))
    }

    fn obey_rare(&mut self, seat: usize, card: &Card) -> Turn {
        if card.effect == effect::REPAIRS {
            let built = self.state.whole & self.state.built & self.state.seats[seat].owned;
            let cost = bits(built).map(|leader| {
                let property = &self.engine.compiled.tables.properties[leader];
                let (houses, hotels) = pieces(self.state.buildings[property.set as usize].into(), property.set_size);
                houses * card.amount + hotels * card.per_hotel
            });
            return self.pay(seat, BANK, cost.sum());
        }
        for other in self.others(seat) {
            let (debtor, creditor) = if card.effect == effect::PAY_EACH { (seat, other) } else { (other, seat) };
            if self.pay(debtor, creditor, card.amount) == Turn::Over && (debtor == seat || self.is_won()) {
                return Turn::Over;
            }
        }
        Turn::GoesOn
    }

    fn offer(&mut self, seat: usize, property: usize) {
        let (price, bit) = (self.engine.compiled.tables.properties[property].price, 1 << property);
        let strategy = self.strategy(seat);
        if self.state.cash[seat] >= price + strategy.reserve && strategy.avoided & bit == 0 {
            return self.buy(seat, property, price);
        }
        let (mut winner, mut highest, mut second) = (seat, 0, 0);
        for bidder in [seat].into_iter().chain(self.others(seat)) {
            let strategy = self.strategy(bidder);
            let limit = (price * strategy.bid / 100).min(self.state.cash[bidder].saturating_sub(strategy.reserve));
            let limit = if strategy.avoided & bit == 0 { limit } else { 0 };
            winner = if limit > highest { bidder } else { winner };
            (highest, second) = (highest.max(limit), second.max(limit.min(highest)));
        }
        if self.engine.money.auctions && highest > 0 {
            self.buy(winner, property, highest.min(second + 1));
        }
    }

    fn buy(&mut self, seat: usize, property: usize, cost: u32) {
        self.state.cash[seat] -= cost;
        self.state.unowned &= !(1 << property);
        let changed = self.give(property, seat);
        self.update_tolls(changed);
        self.look_for_swaps(seat);
    }

    /// Hands over a property that nobody has any more. Returns the properties whose tolls must be updated.
    #[must_use]
    pub(super) fn give(&mut self, number: usize, seat: usize) -> u64 {
        let (property, tradable) = (&self.engine.compiled.tables.properties[number], self.strategy(seat).tradable);
        let is_nobody_out = self.state.alive == (1 << self.engine.players) - 1;
        let owner = &mut self.state.seats[seat];
        (self.state.owners[number], owner.owned) = (seat as u8, owner.owned | 1 << number);
        let missing = property.members & !owner.owned;
        let is_last = missing & missing.wrapping_sub(1) == 0;
        owner.wanted = owner.wanted & !property.members | if is_last { missing & tradable } else { 0 };
        if missing == 0 {
            owner.listed |= if is_nobody_out { property.listed } else { 0 };
            owner.wake = 0;
            self.state.whole |= property.leader_if_streets();
        }
        property.members & owner.owned
    }
}
