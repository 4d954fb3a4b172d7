//! Cutting game trees into subtrees by prefix, with nothing allocated for any one of them.

use super::flight::{Branch, Flight, Root, Stem};
use crate::error::{Result, refuse};
use crate::yut::board::FINISH;
use crate::yut::position::Position;
use crate::yut::puzzle::{MAX_PIECES, YutDetail, YutRules};

/// The most rolls that a thread's registers have room for.
const MAX_HEIGHT: usize = 10;
/// A subtree any lower takes longer to hand out than to search.
const MIN_HEIGHT: usize = 3;

/// The end of a prefix.
#[derive(Clone, Copy)]
struct Node {
    position: Position,
    /// The same, as the shader has it.
    packed: u32,
    stem: Stem,
}

impl Node {
    const START: Self = Self { position: Position::START, packed: 0, stem: Stem { prefix: 0, score: 0, copies: 1 } };

    #[inline(always)]
    fn play(&self, rules: YutRules, piece: u8, roll: u8) -> Option<Self> {
        let (position, score) = self.position.play(rules, piece, roll)?;
        let change = (position.square(piece) ^ self.position.square(piece)) % FINISH;
        let stem = Stem {
            prefix: self.stem.prefix * u32::from(rules.pieces) + u32::from(piece),
            score: self.stem.score + score as u16,
            copies: self.stem.copies * self.position.copies(rules, piece) as u16,
        };
        Some(Self { position, packed: self.packed ^ u32::from(change) << (5 * piece), stem })
    }

    fn add_to(&self, flight: &mut Flight, later_rolls: u32) {
        flight.roots.push(Root { position: self.packed, started: self.position.started().into(), rolls: later_rolls });
        flight.stems.push(self.stem);
    }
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
        node.position.candidates(rules).contains(&piece).then(|| node.play(rules, piece, roll))?
    };
    let Some(node) = prefix.iter().zip(rolls).try_fold(Node::START, follow) else {
        refuse!("a subtree must be a legal line in which pieces leave the start in order");
    };
    let mut flight = Flight::default();
    node.add_to(&mut flight, packed_rolls(&rolls[prefix.len()..]));
    flight.branches.push(Branch { puzzle: 0, depth: prefix.len(), subtrees: 0..1 });
    Ok(flight)
}

/// Hands `send` the subtrees of all the puzzles, in order: about enough of them to fill a large GPU. It stops early if
/// `send` returns `None`.
pub fn split(
    rules: YutRules,
    puzzles: &[Vec<u8>],
    detail: YutDetail,
    send: impl FnMut(Flight) -> Option<()>,
) -> Option<()> {
    // Counting gains from many small subtrees, which even out. Pruning loses by them, as each finds its own bound.
    let wanted: usize = if detail == YutDetail::Games { 3 << 16 } else { 1 << 14 };
    let enough = depth_for(rules, wanted.div_ceil(puzzles.len().max(1)));
    let mut splitter = Splitter { rules, send, flight: Flight::default(), puzzle: 0, depth: 0, later_rolls: 0 };
    for (puzzle, rolls) in puzzles.iter().enumerate() {
        let depth = enough.clamp(rolls.len().saturating_sub(MAX_HEIGHT), rolls.len().saturating_sub(MIN_HEIGHT));
        (splitter.puzzle, splitter.depth, splitter.later_rolls) = (puzzle, depth, packed_rolls(&rolls[depth..]));
        splitter.descend(&Node::START, &rolls[..depth])?;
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

struct Splitter<F> {
    rules: YutRules,
    send: F,
    flight: Flight,
    puzzle: usize,
    depth: usize,
    later_rolls: u32,
}

impl<F: FnMut(Flight) -> Option<()>> Splitter<F> {
    /// Depth first, so that subtrees come in the order of their prefixes.
    fn descend(&mut self, node: &Node, rolls: &[u8]) -> Option<()> {
        if self.flight.roots.len() + MAX_PIECES > Flight::MOST {
            self.close_branch();
            (self.send)(std::mem::take(&mut self.flight))?;
        }
        let Some((&roll, later)) = rolls.split_first() else {
            node.add_to(&mut self.flight, self.later_rolls);
            return Some(());
        };
        for piece in node.position.candidates(self.rules) {
            match node.play(self.rules, piece, roll) {
                Some(child) if later.is_empty() => child.add_to(&mut self.flight, self.later_rolls),
                Some(child) => self.descend(&child, later)?,
                None => {}
            }
        }
        Some(())
    }

    fn close_branch(&mut self) {
        let start = self.flight.branches.last().map_or(0, |branch| branch.subtrees.end);
        let subtrees = start..self.flight.roots.len();
        self.flight.branches.push(Branch { puzzle: self.puzzle, depth: self.depth, subtrees });
    }
}
