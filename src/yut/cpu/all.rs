//! Every ten-roll puzzle, by meeting in the middle.
//!
//! Working backwards, one table gets the best score of every five-roll ending from every position. The puzzles that
//! share an opening then take the best, over the few positions that it can reach, of whole rows of that table. Endings
//! lie side by side, so all the work is vector additions and maxima.

use rustc_hash::FxHashMap;

use crate::cpu::{CpuPath, vectorize};
use crate::yut::position::Position;
use crate::yut::puzzle::YutRules;

pub const ROLLS: usize = 10;
pub const OPENING_ROLLS: usize = 5;
pub const ENDINGS: usize = 5usize.pow((ROLLS - OPENING_ROLLS) as u32);

/// So far below zero that ten moves cannot lift it back: a negative score means that there is no game.
pub const UNPLAYABLE: i16 = -10_000;

pub struct Endings {
    /// Positions are numbered as they are first reached. These are the moves of position `p` on roll `r`, as the next
    /// position and the score, from `first_move[5 * p + r - 1]` on.
    moves: Vec<(u32, i16)>,
    first_move: Vec<u32>,
    /// By position, then ending.
    scores: Vec<i16>,
    path: CpuPath,
}

impl Endings {
    pub fn new(rules: YutRules, path: CpuPath) -> Self {
        let mut endings = Self { moves: Vec::new(), first_move: vec![0], scores: Vec::new(), path };
        let within = endings.number_positions(rules);
        endings.scores = vec![0; within[ROLLS]];
        for played in (OPENING_ROLLS..ROLLS).rev() {
            let later = 5usize.pow((ROLLS - played - 1) as u32);
            let mut scores = vec![UNPLAYABLE; within[played] * 5 * later];
            let rows = scores.chunks_mut(later).zip(endings.first_move.windows(2));
            let rows = rows.map(|(row, range)| (row, &endings.moves[range[0] as usize..range[1] as usize]));
            endings.raise(rows);
            endings.scores = scores;
        }
        endings
    }

    /// Returns how many positions lie within each number of rolls of the start.
    fn number_positions(&mut self, rules: YutRules) -> Vec<usize> {
        let mut positions = vec![Position::START];
        let mut numbers = FxHashMap::from_iter([(Position::START.key(), 0)]);
        let mut within = vec![1];
        for played in 0..ROLLS {
            for number in self.first_move.len() / 5..within[played] {
                let position = positions[number];
                for roll in 1..=5 {
                    for (next, score) in
                        position.candidates(rules).filter_map(|piece| position.play(rules, piece, roll))
                    {
                        let number = *numbers.entry(next.key()).or_insert_with(|| {
                            positions.push(next);
                            positions.len() as u32 - 1
                        });
                        self.moves.push((number, score as i16));
                    }
                    self.first_move.push(self.moves.len() as u32);
                }
            }
            within.push(positions.len());
        }
        within
    }

    /// Fills `best` with the scores of the puzzles that begin with `opening`, in order of their endings.
    pub fn solve(&self, opening: &[u8], best: &mut [i16]) {
        let mut reached = vec![(0, 0)];
        for &roll in opening {
            let onward = |&(position, total): &(u32, i16)| {
                let range = &self.first_move[5 * position as usize + usize::from(roll) - 1..];
                self.moves[range[0] as usize..range[1] as usize].iter().map(move |&(next, score)| (next, total + score))
            };
            reached = reached.iter().flat_map(onward).collect();
        }
        reached.sort_unstable_by_key(|&(position, total)| (position, -total));
        reached.dedup_by_key(|&mut (position, _)| position);
        best.fill(UNPLAYABLE);
        self.raise([(best, &reached[..])].into_iter());
    }

    /// Raises each row to the best that its moves offer: a move's score plus the next position's row of `scores`.
    fn raise<'a>(&self, rows: impl Iterator<Item = (&'a mut [i16], &'a [(u32, i16)])>) {
        vectorize!(self.path, simd => raise(&self.scores, rows), else raise(&self.scores, rows));
    }
}

#[inline(always)]
fn raise<'a>(scores: &[i16], rows: impl Iterator<Item = (&'a mut [i16], &'a [(u32, i16)])>) {
    for (row, moves) in rows {
        for &(next, score) in moves {
            let later = &scores[next as usize * row.len()..][..row.len()];
            for (best, later) in row.iter_mut().zip(later) {
                *best = (*best).max(later.wrapping_add(score));
            }
        }
    }
}
