//! Where the shader keeps each part of a game, and what a game is before its first turn. Twin of `shaders/play/state.wgsl`.

use crate::bits::bits;
use crate::board::rules::DeckOrder;
use crate::play::compiled::Compiled;
use crate::play::matches::Matches;
use crate::play::strategy::JailPlan;
use crate::play::table::Table;

/// WebGPU's default 16 KiB.
const WORKGROUP_WORDS: u32 = 4096;
const LARGEST_WORKGROUP: u32 = 64;

const HELD_SHIFT: u32 = 8;
const PLAYER_SHIFT: u32 = 10;
const PAYS_ALWAYS: u32 = 0x2000;
const PAYS_EARLY: u32 = 0x4000;
const RESTLESS_AND_TRADING: u32 = 0x101;

/// Where each list begins among a game's words.
pub struct Layout {
    pub is_wide: bool,
    pub wake: u32,
    pub tokens: u32,
    pub listed: u32,
    pub owned: u32,
    pub wanted: u32,
    pub owners: u32,
    pub buildings: u32,
    pub piles: u32,
    pub words: u32,
}

impl Layout {
    pub fn new(table: &Table) -> Self {
        let (board, players) = (&table.board, table.players.len());
        let properties: usize = table.sets.iter().map(|set| set.squares.len()).sum();
        let cards: usize = board.decks.iter().map(|deck| deck.cards.len()).sum();
        // Each seat's cash and the pot come first.
        let mut words = players + 1;
        let mut next = |length: usize| {
            words += length;
            (words - length) as u32
        };
        Self {
            is_wide: properties > 32,
            wake: next(players),
            tokens: next(players),
            listed: next(players),
            owned: next(players * properties.div_ceil(32)),
            wanted: next(players * properties.div_ceil(32)),
            owners: next(properties.div_ceil(4)),
            buildings: next(table.sets.len()),
            piles: next(if board.rules.decks == DeckOrder::Random { 0 } else { cards.div_ceil(4) }),
            words: next(0),
        }
    }

    /// As many games as fit workgroup memory.
    pub fn workgroup_size(&self) -> u32 {
        LARGEST_WORKGROUP.min(1 << (WORKGROUP_WORDS / self.words).ilog2())
    }

    pub fn opening(&self, table: &Table, compiled: &Compiled) -> Vec<u32> {
        let (mut words, opening, players) = (vec![0; self.words as usize], &compiled.opening, table.players.len());
        let mut put = |list: u32, index: usize, value: u32| words[list as usize + index] |= value;
        for (seat, player) in table.players.iter().enumerate() {
            let position = &player.position;
            let plan = match player.strategy.jail {
                JailPlan::Pay => PAYS_ALWAYS,
                JailPlan::Late => PAYS_EARLY,
                JailPlan::Stay => 0,
            };
            put(0, seat, position.cash.unwrap_or(table.board.money.start));
            put(self.wake, seat, u32::MAX);
            put(
                self.tokens,
                seat,
                position.square as u32 | position.held << HELD_SHIFT | (seat as u32) << PLAYER_SHIFT | plan,
            );
            put(self.listed, seat, opening.listed[seat]);
            for (list, mask) in [(self.owned, opening.owned[seat]), (self.wanted, opening.wanted[seat])] {
                bits(mask).for_each(|property| put(list, property / 32 * players + seat, 1 << (property % 32)));
            }
            bits(opening.owned[seat])
                .for_each(|property| put(self.owners, property / 4, (seat as u32) << (property % 4 * 8)));
            position.buildings.iter().for_each(|&(set, count)| put(self.buildings, set, count));
        }
        (0..4 * (self.words - self.piles)).for_each(|card| put(self.piles, card as usize / 4, card << (card % 4 * 8)));
        words
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Rules {
    seed: u64,
    unowned: u64,
    mortgaged: u64,
    whole: u64,
    built: u64,
    standing: [u32; 2],
    alerts: u32,
    opening: u32,
    fixed_seats: u32,
    jail: u32,
    streak_limit: u32,
    max_actions: u32,
    salary: u32,
    go_bonus: u32,
    fine: u32,
    auctions: u32,
    houses: u32,
    hotels: u32,
}

impl Rules {
    /// The opening's words are to follow the compiled ones.
    pub fn new(Matches { table, seed, fixed_seats }: &Matches, compiled: &Compiled) -> Self {
        let (board, money, opening) = (&table.board, table.board.money, &compiled.opening);
        let everyone = (1 << table.players.len()) - 1;
        Self {
            seed: *seed,
            unowned: opening.unowned,
            mortgaged: opening.mortgaged,
            whole: opening.whole,
            built: opening.built,
            standing: table.standing().into(),
            alerts: if table.is_under_way { RESTLESS_AND_TRADING * everyone } else { 0 },
            opening: compiled.words.len() as u32,
            fixed_seats: (*fixed_seats).into(),
            jail: board.jail.unwrap_or(0) as u32,
            streak_limit: compiled.streak_limit,
            max_actions: board.rules.max_actions.into(),
            salary: money.salary,
            go_bonus: money.go_bonus,
            fine: money.fine,
            auctions: money.auctions.into(),
            houses: money.houses,
            hotels: money.hotels,
        }
    }
}
