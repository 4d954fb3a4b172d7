//! Paying, raising cash, and going out.

use super::game::{BANK, Game, Turn};
use crate::play::compiled::bits;

impl Game<'_> {
    /// The debtor's turn is over if it is out.
    #[inline(always)]
    pub(super) fn pay(&mut self, debtor: usize, creditor: usize, debt: u32) -> Turn {
        if self.state.cash[debtor] < debt && !self.raise(debtor, debt) {
            self.go_out(debtor, creditor);
            return Turn::Over;
        }
        self.state.cash[debtor] -= debt;
        self.receive(creditor, debt);
        Turn::GoesOn
    }

    /// Returns false if everything has been sold and mortgaged, and it is not enough.
    #[inline(never)]
    fn raise(&mut self, seat: usize, debt: u32) -> bool {
        let (properties, owned) = (&self.engine.compiled.tables.properties, self.state.seats[seat].owned);
        let mut changed = 0;
        while self.state.cash[seat] < debt || self.state.houses > self.engine.money.houses {
            if let Some(number) = bits(owned & !self.state.mortgaged & !self.state.built).next() {
                self.state.mortgaged |= 1 << number;
                self.receive(seat, properties[number].price / 2);
                self.wake_at(seat, self.strategy(seat).reserve + properties[number].cost_to_lift());
                changed |= 1 << number;
            } else if let Some(property) = bits(owned & self.state.built).next().map(|leader| &properties[leader]) {
                self.set_buildings(property, u32::from(self.state.buildings[property.set as usize]) - 1);
                self.receive(seat, property.house_cost / 2);
                self.wake_at(seat, self.strategy(seat).reserve + property.house_cost);
                self.wake_the_starved();
                changed |= property.members;
            } else {
                return false;
            }
        }
        self.update_tolls(changed);
        true
    }

    #[inline(never)]
    fn go_out(&mut self, debtor: usize, creditor: usize) {
        let cash = std::mem::take(&mut self.state.cash[debtor]);
        self.receive(creditor, cash);
        self.state.alive &= !(1 << debtor);
        if self.is_won() {
            return;
        }
        let state = &mut self.state;
        self.keepers.iter_mut().filter(|keeper| **keeper == Some(debtor as u8)).for_each(|keeper| *keeper = None);
        let (after, estate) = (state.seats[debtor].next, std::mem::take(&mut state.seats[debtor].owned));
        state.seats.iter_mut().filter(|seat| usize::from(seat.next) == debtor).for_each(|seat| seat.next = after);
        state.trading = state.alive;
        if creditor == BANK {
            state.unowned |= estate;
            state.mortgaged &= !estate;
            state.whole &= !estate;
            self.update_tolls(estate);
        } else {
            let changed = bits(estate).fold(0, |changed, property| changed | self.give(property, creditor));
            self.update_tolls(changed);
        }
        self.wake(self.state.alive);
    }
}
