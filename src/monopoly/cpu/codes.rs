//! The compiled board in bytes, for tables that shuffle instructions can look up.
//!
//! A fate's code is its square; or `jailed`, one past the last square; or, above that, a draw. A draw's code is where
//! its row begins in its deck's `outcomes`.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::lanes::PackBytes;
use crate::monopoly::moves::{Draw, Fate, Moves};
use crate::random::lanes::DiceLanes;

/// What one shuffle can look up.
const BLOCK: usize = 16;

pub struct Codes {
    pub dice: DiceLanes,
    pub jailed: u8,
    /// By square plus pips.
    pub landings: Table,
    pub decks: Vec<DeckCodes>,
    /// The order in which decks take their turns in a roll. A deck whose cards lead to another goes before it, so that
    /// one round of turns draws both cards.
    pub turns: Vec<usize>,
    /// Whether a card can still be owed after a round.
    pub leads_back: bool,
}

pub struct DeckCodes {
    /// The codes that draw from this deck.
    pub codes: Range<u8>,
    pub size: u8,
    /// By row plus column. Column 0 is for the commonest kind of card, which in real decks is one that does nothing.
    pub outcomes: Table,
    /// The other cards whose fate depends on where they are drawn: each one's place in the list, and its column.
    pub relative: Vec<(u8, u8)>,
    /// The cards that have one fate wherever they are drawn: each one's place in the list, and that fate's code.
    pub absolute: Vec<(u8, u8)>,
}

/// A deck's cards, sorted into kinds that do the same thing wherever they are drawn.
struct Kinds<'a> {
    draws: Vec<(usize, &'a Draw)>,
    /// The cards of each kind that has a column.
    columns: Vec<Vec<usize>>,
    absolute: Vec<usize>,
}

impl<'a> Kinds<'a> {
    fn new(moves: &'a Moves, deck: usize) -> Self {
        let draws: Vec<(usize, &Draw)> = moves.draws.iter().enumerate().filter(|(_, draw)| draw.deck == deck).collect();
        let mut kinds: Vec<Vec<usize>> = Vec::new();
        for card in 0..moves.deck_sizes[deck] {
            match kinds.iter_mut().find(|kind| draws.iter().all(|(_, draw)| draw.fates[kind[0]] == draw.fates[card])) {
                Some(kind) => kind.push(card),
                None => kinds.push(vec![card]),
            }
        }
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
        let is_absolute =
            |kind: &mut Vec<usize>| draws.iter().all(|(_, draw)| draw.fates[kind[0]] == draws[0].1.fates[kind[0]]);
        let absolute = kinds.extract_if(1.., is_absolute).flatten().collect();
        Self { draws, columns: kinds, absolute }
    }
}

impl Codes {
    /// `None` if the board or its dice do not fit in bytes.
    pub fn new(moves: &Moves) -> Option<Self> {
        let jailed = u8::try_from(moves.squares).ok()?;
        let kinds: Vec<Kinds<'_>> = (0..moves.deck_sizes.len()).map(|deck| Kinds::new(moves, deck)).collect();
        let (mut rows, mut ranges, mut next_code) = (vec![0; moves.draws.len()], Vec::new(), jailed.checked_add(1)?);
        for deck in &kinds {
            let first_code = next_code;
            for &(number, _) in &deck.draws {
                rows[number] = next_code;
                next_code = next_code.checked_add(deck.columns.len() as u8)?;
            }
            ranges.push(first_code..next_code);
        }

        let code = |fate: Fate| match fate {
            Fate::Rest(square) => square,
            Fate::Jailed => jailed,
            Fate::Draw(number) => rows[usize::from(number)],
        };
        let deck_codes = |((deck, codes), &size): ((&Kinds<'_>, Range<u8>), &usize)| {
            let outcomes =
                deck.draws.iter().flat_map(|(_, draw)| deck.columns.iter().map(|kind| code(draw.fates[kind[0]])));
            let relative = deck
                .columns
                .iter()
                .zip(0..)
                .skip(1)
                .flat_map(|(kind, column)| kind.iter().map(move |&card| (card as u8, column)));
            let absolute =
                deck.absolute.iter().filter_map(|&card| Some((card as u8, code(deck.draws.first()?.1.fates[card]))));
            Some(DeckCodes {
                codes,
                size: size as u8,
                outcomes: Table::new(outcomes)?,
                relative: relative.collect(),
                absolute: absolute.collect(),
            })
        };
        let (turns, leads_back) = order_of_turns(moves);
        Some(Self {
            dice: DiceLanes::new(moves.dice)?,
            jailed,
            landings: Table::new(moves.landings.iter().copied().map(code))?,
            decks: kinds.iter().zip(ranges).zip(&moves.deck_sizes).map(deck_codes).collect::<Option<_>>()?,
            turns,
            leads_back,
        })
    }
}

/// The decks that are drawn from, and whether some card leads to a deck that does not come later.
fn order_of_turns(moves: &Moves) -> (Vec<usize>, bool) {
    let leads_to = |from: usize, to: usize| {
        let mut fates = moves.draws.iter().filter(|draw| draw.deck == from).flat_map(|draw| &draw.fates);
        fates.any(|fate| matches!(fate, Fate::Draw(next) if moves.draws[usize::from(*next)].deck == to))
    };
    let mut waiting: Vec<usize> =
        (0..moves.deck_sizes.len()).filter(|&deck| moves.draws.iter().any(|draw| draw.deck == deck)).collect();
    let (mut turns, mut leads_back) = (Vec::new(), false);
    while !waiting.is_empty() {
        let first = waiting.iter().position(|&deck| !waiting.iter().any(|&other| leads_to(other, deck)));
        leads_back |= first.is_none();
        turns.push(waiting.remove(first.unwrap_or(0)));
    }
    (turns, leads_back)
}

/// Up to 256 bytes.
pub struct Table {
    first: [u8; BLOCK],
    others: Vec<[u8; BLOCK]>,
}

impl Table {
    fn new(entries: impl Iterator<Item = u8>) -> Option<Self> {
        let mut bytes: Vec<u8> = entries.collect();
        bytes.resize(bytes.len().next_multiple_of(BLOCK).max(BLOCK), 0);
        let (&first, others) = bytes.as_chunks().0.split_first()?;
        (bytes.len() <= 256).then(|| Self { first, others: others.into() })
    }

    /// One shuffle for each block of 16. An index past the end finds some entry or other.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, indexes: PackBytes<S>) -> PackBytes<S> {
        let simd = indexes[0].simd;
        let in_block = |block: [u8; BLOCK], index: u8x32<S>| {
            u8x32::block_splat(u8x16::load_array(simd, block)).swizzle_dyn_within_blocks(index & 0x0f)
        };
        let (mut found, mut block_start) = (indexes, u8x32::splat(simd, 0));
        for found in &mut found {
            *found = in_block(self.first, *found);
        }
        for &block in &self.others {
            block_start += BLOCK as u8;
            for (found, index) in found.iter_mut().zip(indexes) {
                *found = (index & 0xf0).simd_eq(block_start).select(in_block(block, index), *found);
            }
        }
        found
    }
}
