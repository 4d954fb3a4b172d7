//! The start of a turn: trading, lifting mortgages, building, and jail.

use super::game::{BANK, Game, Turn};
use crate::play::HOTEL;
use crate::play::compiled::{Property, bits};
use crate::play::strategy::JailPlan;
use crate::play::table::pieces;

impl Game<'_> {
    /// A turn that rolls in jail is over when this returns.
    #[inline(never)]
    pub(super) fn begin_turn(&mut self, seat: usize) -> Turn {
        if self.state.cash[seat] >= self.state.seats[seat].wake {
            if self.state.trading >> seat & 1 == 1 {
                self.trade(seat);
            }
            self.state.seats[seat].wake = if self.state.trading >> seat & 1 == 1 { 0 } else { u32::MAX };
            let before = self.state.mortgaged;
            self.lift_mortgages(seat);
            let built_on = self.build(seat);
            self.update_tolls(built_on | (before ^ self.state.mortgaged));
        }
        if self.state.seats[seat].held == 0 { Turn::GoesOn } else { self.try_to_leave_jail(seat) }
    }

    pub(super) fn wake_at(&mut self, seat: usize, cash: u32) {
        self.state.seats[seat].wake = self.state.seats[seat].wake.min(cash);
    }

    /// `seats` has a bit for each.
    pub(super) fn wake(&mut self, seats: u32) {
        bits(seats.into()).for_each(|seat| self.state.seats[seat].wake = 0);
    }

    /// The bank has buildings again.
    pub(super) fn wake_the_starved(&mut self) {
        let starved = std::mem::take(&mut self.state.starved);
        self.wake(starved);
    }

    /// After `seat` has bought something, marks it and any player that it could now swap with.
    pub(super) fn look_for_swaps(&mut self, seat: usize) {
        let (buyer, properties) = (self.state.seats[seat], &self.engine.compiled.tables.properties);
        for wanted in bits(buyer.wanted & !self.state.unowned) {
            let other = usize::from(self.state.owners[wanted]);
            if self.state.seats[other].wanted & buyer.owned & !properties[wanted].members != 0 {
                self.state.trading |= 1 << seat | 1 << other;
                self.wake(1 << seat | 1 << other);
            }
        }
    }

    fn trade(&mut self, seat: usize) {
        let (state, properties) = (&self.state, &self.engine.compiled.tables.properties);
        let offers = |wanted: usize| {
            let other = usize::from(state.owners[wanted]);
            let offered = state.seats[other].wanted & state.seats[seat].owned & !properties[wanted].members;
            bits(offered).map(move |offered| (wanted, offered, other))
        };
        let payment = |&(wanted, offered, other): &(usize, usize, usize)| {
            let (ours, theirs) = (properties[offered].price, properties[wanted].price);
            if theirs > ours { (seat, other, theirs - ours) } else { (other, seat, ours - theirs) }
        };
        let mut swaps = bits(state.seats[seat].wanted & !state.unowned).flat_map(offers).peekable();
        if swaps.peek().is_none() {
            self.state.trading &= !(1 << seat);
            return;
        }
        let affordable = swaps.filter(|swap| matches!(payment(swap), (payer, _, cost) if state.cash[payer] >= cost));
        let Some(swap) =
            affordable.min_by_key(|&(wanted, offered, _)| (properties[wanted].set, properties[offered].set))
        else {
            return;
        };
        let ((wanted, offered, other), (payer, payee, cost)) = (swap, payment(&swap));
        self.state.cash[payer] -= cost;
        self.receive(payee, cost);
        for (property, from, to) in [(wanted, other, seat), (offered, seat, other)] {
            self.state.seats[from].owned &= !(1 << property);
            self.state.seats[from].wanted &= !properties[property].members;
            let changed = self.give(property, to);
            self.update_tolls(changed);
        }
    }

    fn lift_mortgages(&mut self, seat: usize) {
        let reserve = self.strategy(seat).reserve;
        for property in bits(self.state.mortgaged & self.state.seats[seat].owned) {
            let cost = self.engine.compiled.tables.properties[property].cost_to_lift();
            if self.state.cash[seat] >= reserve + cost {
                self.state.cash[seat] -= cost;
                self.state.mortgaged &= !(1 << property);
            } else {
                self.wake_at(seat, reserve + cost);
            }
        }
    }

    /// Returns the members of the sets that it built on.
    fn build(&mut self, seat: usize) -> u64 {
        let (mut leaders, mut built_on) = (self.state.whole & self.state.seats[seat].owned, 0);
        while let Some(leader) = leaders.checked_ilog2() {
            leaders ^= 1 << leader;
            let property = &self.engine.compiled.tables.properties[leader as usize];
            if property.members & self.state.mortgaged == 0 {
                built_on |= property.members * u64::from(self.build_on(seat, property));
            }
        }
        built_on
    }

    /// Returns whether it built anything.
    fn build_on(&mut self, seat: usize, property: &Property) -> bool {
        let (strategy, money, set) = (self.strategy(seat), &self.engine.money, property.set as usize);
        let (before, needed) = (u32::from(self.state.buildings[set]), strategy.reserve + property.house_cost);
        let mut count = before;
        while count < strategy.build * property.set_size {
            let is_hotel = count >= (HOTEL - 1) * property.set_size;
            let is_sold_out =
                if is_hotel { self.state.hotels >= money.hotels } else { self.state.houses >= money.houses };
            if is_sold_out {
                self.state.starved |= 1 << seat;
                break;
            } else if self.state.cash[seat] < needed {
                self.wake_at(seat, needed);
                break;
            }
            self.state.cash[seat] -= property.house_cost;
            count += 1;
            self.set_buildings(property, count);
            if is_hotel {
                self.wake_the_starved();
            }
        }
        count > before
    }

    pub(super) fn set_buildings(&mut self, property: &Property, count: u32) {
        let state = &mut self.state;
        let before = std::mem::replace(&mut state.buildings[property.set as usize], count as u16);
        let ((old_houses, old_hotels), (houses, hotels)) =
            (pieces(before.into(), property.set_size), pieces(count, property.set_size));
        (state.houses, state.hotels) = (state.houses + houses - old_houses, state.hotels + hotels - old_hotels);
        state.built = if count > 0 { state.built | property.members } else { state.built & !property.members };
    }

    fn try_to_leave_jail(&mut self, seat: usize) -> Turn {
        let (plan, fine) = (self.strategy(seat).jail, self.engine.money.fine);
        let would_pay = plan == JailPlan::Pay as u32 || (plan == JailPlan::Late as u32 && self.state.unowned != 0);
        if would_pay && (self.state.cash[seat] >= fine || self.keepers.contains(&Some(seat as u8))) {
            return self.buy_freedom(seat);
        }
        let roll = self.rolls.next(&self.engine.rolls);
        self.state.seats[seat].held -= 1;
        if roll.double {
            self.state.seats[seat].held = 0;
        } else if self.state.seats[seat].held > 0 || self.buy_freedom(seat) == Turn::Over {
            return Turn::Over;
        }
        self.move_by_roll(seat, roll.total);
        Turn::Over
    }

    fn buy_freedom(&mut self, seat: usize) -> Turn {
        self.state.seats[seat].held = 0;
        match self.keepers.iter_mut().find(|keeper| **keeper == Some(seat as u8)) {
            Some(keeper) => *keeper = None,
            None => return self.pay(seat, BANK, self.engine.money.fine),
        }
        Turn::GoesOn
    }
}
