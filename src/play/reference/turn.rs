//! A turn: trade, lift mortgages, build, and then roll.

use super::debts::Creditor;
use super::{Game, tell};
use crate::board::rules::JAIL_TRIES;
use crate::play::strategy::JailPlan;
use crate::random::Roll;
use crate::text::join;

impl Game<'_> {
    pub(super) fn take_turn(&mut self, seat: usize) {
        self.trade(seat);
        self.lift_mortgages(seat);
        self.build(seat);
        if self.seats[seat].held > 0 && self.wants_to_leave_jail(seat) {
            self.leave_jail_if_able(seat);
        }
        if self.seats[seat].held > 0 { self.roll_in_jail(seat) } else { self.roll_freely(seat) }
    }

    /// Two players swap streets if that completes a set for each.
    fn trade(&mut self, seat: usize) {
        for a in 0..self.sets.len() {
            let Some((wanted, other)) = self.missing_street(seat, a) else { continue };
            for b in (0..self.sets.len()).filter(|&b| b != a) {
                let Some((offered, _)) = self.missing_street(other, b).filter(|&(_, owner)| owner == seat) else {
                    continue;
                };
                let payer = if self.price(wanted) > self.price(offered) { seat } else { other };
                let (payee, difference) = (seat + other - payer, self.price(wanted).abs_diff(self.price(offered)));
                if self.seats[payer].cash >= difference {
                    self.seats[payer].cash -= difference;
                    self.receive(payee, difference);
                    self.give(wanted, seat);
                    self.give(offered, other);
                    let (ours, theirs, payer) = (self.name_of(offered), self.name_of(wanted), self.seats[payer].name);
                    tell!(
                        self,
                        seat,
                        "swaps {ours} for {theirs} with {}; {payer} pays {difference}",
                        self.seats[other].name
                    );
                    return;
                }
            }
        }
    }

    /// The only street that `seat` lacks of a set that it would trade for, and who holds that street.
    fn missing_street(&self, seat: usize, set: usize) -> Option<(usize, usize)> {
        let (set, strategy) = (&self.sets[set], self.seats[seat].strategy);
        let mut missing = set.squares.iter().copied().filter(|&square| !self.owns(seat, square));
        let (Some(square), None) = (missing.next(), missing.next()) else { return None };
        let would_trade = strategy.trade && set.house_cost.is_some() && set.squares.len() > 1 && !strategy.avoids(set);
        Some((square, self.deeds[square].owner.filter(|_| would_trade)?))
    }

    fn lift_mortgages(&mut self, seat: usize) {
        for square in 0..self.deeds.len() {
            if self.deeds[square].is_mortgaged && self.owns(seat, square) {
                let loan = self.price(square) / 2;
                let cost = loan + loan.div_ceil(10);
                if self.can_afford(seat, cost) {
                    self.seats[seat].cash -= cost;
                    self.deeds[square].is_mortgaged = false;
                    tell!(self, seat, "lifts the mortgage on {} for {cost}", self.name_of(square));
                }
            }
        }
    }

    fn build(&mut self, seat: usize) {
        for (number, set) in self.sets.iter().enumerate().rev() {
            let is_clear = |&square: &usize| self.owns(seat, square) && !self.deeds[square].is_mortgaged;
            let Some(cost) = set.house_cost.filter(|_| set.squares.iter().all(is_clear)) else { continue };
            while self.can_afford(seat, cost) {
                self.buildings[number] += 1;
                if self.levels(number).any(|level| level > self.seats[seat].strategy.build) || !self.is_within_supply()
                {
                    self.buildings[number] -= 1;
                    break;
                }
                self.seats[seat].cash -= cost;
                tell!(self, seat, "builds on {} for {cost}, to levels {}", set.name, join(self.levels(number), " "));
            }
        }
    }

    fn wants_to_leave_jail(&self, seat: usize) -> bool {
        let is_unowned = |&square: &usize| self.deeds[square].owner.is_none();
        match self.seats[seat].strategy.jail {
            JailPlan::Pay => true,
            JailPlan::Stay => false,
            JailPlan::Late => self.sets.iter().flat_map(|set| &set.squares).any(is_unowned),
        }
    }

    fn leave_jail_if_able(&mut self, seat: usize) {
        let has_card = self.piles.iter().any(|pile| pile.keeper == Some(seat));
        if has_card || self.seats[seat].cash >= self.board.money.fine {
            self.buy_freedom(seat);
        }
    }

    /// With a kept card if it has one, or else with the fine.
    fn buy_freedom(&mut self, seat: usize) {
        self.seats[seat].held = 0;
        match self.piles.iter_mut().find(|pile| pile.keeper == Some(seat)) {
            Some(pile) => {
                pile.keeper = None;
                tell!(self, seat, "gives back a kept card to leave jail");
            }
            None => self.pay(seat, Creditor::Bank, self.board.money.fine, "to leave jail"),
        }
    }

    fn roll_in_jail(&mut self, seat: usize) {
        let roll = self.roll(seat);
        if roll.double {
            self.seats[seat].held = 0;
            tell!(self, seat, "leaves jail");
        } else if self.seats[seat].held == 1 {
            self.buy_freedom(seat);
        } else {
            self.seats[seat].held -= 1;
            tell!(self, seat, "stays in jail");
            return;
        }
        if self.can_act(seat) {
            self.move_by_roll(seat, roll.total);
        }
    }

    fn roll_freely(&mut self, seat: usize) {
        for doubles in 1_u32.. {
            let roll = self.roll(seat);
            if roll.double && doubles == u32::from(self.board.rules.doubles) && self.board.jail.is_some() {
                return self.go_to_jail(seat);
            }
            self.move_by_roll(seat, roll.total);
            if !roll.double || self.seats[seat].held > 0 || !self.can_act(seat) {
                return;
            }
        }
    }

    fn roll(&mut self, seat: usize) -> Roll {
        let roll = self.dice.roll();
        self.rolls += 1;
        tell!(self, seat, "rolls {}{}", roll.total, if roll.double { ", a double" } else { "" });
        roll
    }

    pub(super) fn go_to_jail(&mut self, seat: usize) {
        self.seats[seat].square = self.board.jail.expect("only boards with a jail can jail a player");
        self.seats[seat].held = JAIL_TRIES.into();
        tell!(self, seat, "goes to jail");
    }
}
