//! Cutting game trees into subtrees by prefix, with nothing allocated for any one of them.

use std::hint::select_unpredictable;

use super::flight::{Branch, Flight, Hangar, Root, Stem};
use crate::error::{Result, refuse};
use crate::yut::board::FINISH;
use crate::yut::position::Position;
use crate::yut::puzzle::{MAX_PIECES, YutDetail, YutRules};

/// The most rolls that a thread's registers have room for.
const MAX_HEIGHT: usize = 10;
/// A subtree any lower takes longer to hand out than to search.
const MIN_HEIGHT: usize = 3;

/// The prefixes that are made longer together.
const BLOCK: usize = 64;

/// The end of a prefix.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    /// The same, as the shader has it.
    packed: u32,
    started: u8,
    stem: Stem,
}

impl Node {
    const START: Self =
        Self { position: Position::START, packed: 0, started: 0, stem: Stem { prefix: 0, score: 0, copies: 1 } };

    /// Also whether the move is one to search: legal, and by a piece that has started or is the first that waits.
    #[inline(always)]
    fn try_move(&self, rules: YutRules, piece: u8, roll: u8) -> (Self, bool) {
        let (position, score, is_legal) = self.position.try_move(rules, piece, roll);
        // The shader has 0 for the finish, as for the start.
        let (change, starts) = ((position.square(piece) ^ self.position.square(piece)) % FINISH, piece == self.started);
        let stem = Stem {
            prefix: self.stem.prefix * u32::from(rules.pieces) + u32::from(piece),
            score: self.stem.score + score as u16,
            copies: self.stem.copies * select_unpredictable(starts, (rules.pieces - piece).into(), 1),
        };
        let (packed, started) = (self.packed ^ u32::from(change) << (5 * piece), self.started + u8::from(starts));
        (Self { position, packed, started, stem }, is_legal & (piece <= self.started))
    }
}

fn add_subtrees(flight: &mut Flight, nodes: &[Node], rolls: u32) {
    flight.roots.extend(nodes.iter().map(|node| Root { position: node.packed, started: node.started.into(), rolls }));
    flight.stems.extend(nodes.iter().map(|node| node.stem));
}

fn packed_rolls(rolls: &[u8]) -> u32 {
    rolls.iter().rev().fold(0, |packed, &roll| packed << 3 | u32::from(roll))
}

/// A flight of the one subtree whose games begin with `prefix`.
pub fn only(rules: YutRules, rolls: &[u8], prefix: &[u8]) -> Result<Flight> {
    if !(1..=MAX_HEIGHT).contains(&rolls.len().saturating_sub(prefix.len())) {
        refuse!("a subtree must leave 1 to {MAX_HEIGHT} rolls to search");
    }
    let follow = |node: Node, (&piece, &roll): (&u8, &u8)| {
        let (child, is_searched) = (piece < rules.pieces).then(|| node.try_move(rules, piece, roll))?;
        is_searched.then_some(child)
    };
    let Some(node) = prefix.iter().zip(rolls).try_fold(Node::START, follow) else {
        refuse!("a subtree must be a legal line in which pieces leave the start in order");
    };
    let mut flight = Flight::default();
    add_subtrees(&mut flight, &[node], packed_rolls(&rolls[prefix.len()..]));
    flight.branches.push(Branch { puzzle: 0, depth: prefix.len(), subtrees: 0..1 });
    Ok(flight)
}

/// Hands `send` the subtrees of all the puzzles, in order: about enough of them to fill a large GPU. It stops early if
/// `send` returns `None`.
pub fn split(
    rules: YutRules,
    puzzles: &[Vec<u8>],
    detail: YutDetail,
    hangar: &Hangar,
    send: impl FnMut(Flight) -> Option<()>,
) -> Option<()> {
    // Counting gains from many small subtrees, which even out. Pruning loses by them, as each finds its own bound.
    let wanted: usize = if detail == YutDetail::Games { 3 << 16 } else { 1 << 14 };
    let enough = depth_for(rules, wanted.div_ceil(puzzles.len().max(1)));
    let mut splitter = Splitter { rules, send, hangar, flight: hangar.take(), puzzle: 0, depth: 0, later_rolls: 0 };
    let mut levels = Vec::new();
    for (puzzle, rolls) in puzzles.iter().enumerate() {
        let depth = enough.clamp(rolls.len().saturating_sub(MAX_HEIGHT), rolls.len().saturating_sub(MIN_HEIGHT));
        (splitter.puzzle, splitter.depth, splitter.later_rolls) = (puzzle, depth, packed_rolls(&rolls[depth..]));
        levels.resize_with(levels.len().max(depth), || [Node::START; _]);
        splitter.descend(&[Node::START], &rolls[..depth], &mut levels)?;
        splitter.close_branch();
    }
    (splitter.send)(splitter.flight)
}

/// The length at which there would be `wanted` prefixes, if no move were ever blocked.
fn depth_for(rules: YutRules, wanted: usize) -> usize {
    // By the number of pieces that have left the start.
    let mut prefixes = [0; MAX_PIECES + 1];
    prefixes[0] = 1;
    let is_enough = |_: &usize| {
        let so_far: usize = prefixes.iter().sum();
        for started in (1..=rules.pieces.into()).rev() {
            prefixes[started] = started * prefixes[started] + prefixes[started - 1];
        }
        prefixes[0] = 0;
        so_far >= wanted
    };
    // One piece has only ever one prefix.
    (0..u32::BITS as usize).find(is_enough).unwrap_or(0)
}

struct Splitter<'a, F> {
    rules: YutRules,
    send: F,
    hangar: &'a Hangar,
    flight: Flight,
    puzzle: usize,
    depth: usize,
    later_rolls: u32,
}

impl<F: FnMut(Flight) -> Option<()>> Splitter<'_, F> {
    /// Depth first, so that subtrees come in the order of their prefixes, but a block at a time. Which moves are legal cannot
    /// be predicted, so each is written down, and then kept or overwritten.
    fn descend(&mut self, nodes: &[Node], rolls: &[u8], levels: &mut [[Node; BLOCK * MAX_PIECES]]) -> Option<()> {
        let (Some((&roll, later)), Some((children, deeper))) = (rolls.split_first(), levels.split_first_mut()) else {
            if self.flight.roots.len() + nodes.len() > Flight::MOST {
                self.close_branch();
                (self.send)(std::mem::replace(&mut self.flight, self.hangar.take()))?;
            }
            add_subtrees(&mut self.flight, nodes, self.later_rolls);
            return Some(());
        };
        let (rules, played) = (self.rules, self.depth - rolls.len());
        let candidates = usize::from(rules.pieces).min(played + 1).min(MAX_PIECES) as u8;
        for block in nodes.chunks(BLOCK) {
            let mut count = 0;
            for node in block {
                for piece in 0..candidates {
                    let is_searched;
                    (children[count], is_searched) = node.try_move(rules, piece, roll);
                    count += usize::from(is_searched);
                }
            }
            self.descend(&children[..count], later, deeper)?;
        }
        Some(())
    }

    fn close_branch(&mut self) {
        let start = self.flight.branches.last().map_or(0, |branch| branch.subtrees.end);
        let subtrees = start..self.flight.roots.len();
        self.flight.branches.push(Branch { puzzle: self.puzzle, depth: self.depth, subtrees });
    }
}
