//! A job: everything that a run's counts depend on. No default here may depend on the hardware.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::confidence::{INTERVAL_95, margin};
use super::exact::Chain;
use super::tally::{GROUPS, Span};
use crate::board::Board;
use crate::board::rules::DeckOrder;
use crate::error::{Result, refuse};
use crate::text::{parse_count, with_commas};

pub const MAX_ROLLS: u64 = 10u64.pow(15);
const MAX_BURN_IN: u64 = 1 << 16;
const DEFAULT_ROLLS: u64 = 10u64.pow(9);
const DEFAULT_WALKERS: u64 = 1 << 21;
/// Shorter walkers spend most of their time starting; longer ones finish too seldom.
const USUAL_WALK: Range<u64> = 256..1 << 18;

/// How much to simulate. Whatever is left out gets the command line's default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sampling {
    /// Counted rolls, over all walkers.
    pub rolls: Option<u64>,
    /// Independent tokens that share the rolls.
    pub walkers: Option<u64>,
    /// Picks the random stream.
    pub seed: u64,
    /// Uncounted rolls that each walker makes first.
    pub burn_in: Option<u64>,
    /// Count just this many rolls of each walker, from square 0.
    pub first: Option<u64>,
    /// Add walkers until every 95% interval is within this many percentage points.
    pub precision: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub seed: u64,
    pub walkers: u32,
    pub rolls: u64,
    pub burn_in: u64,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub board: Board,
    /// With a `precision`, the size of one round.
    pub size: Size,
    pub first: Option<u64>,
    pub precision: Option<f64>,
    pub shard: Option<Shard>,
    /// Reasons to trust its odds less than their standard errors suggest.
    pub warnings: Vec<String>,
}

impl Job {
    pub fn new(board: Board, sampling: &Sampling) -> Result<Self> {
        sampling.validate()?;
        let settling = if sampling.first.is_some() { Some(0) } else { Chain::new(&board).settling_time(MAX_BURN_IN) };
        let usual_burn_in = settling.unwrap_or(MAX_BURN_IN).max(deck_burn_in(&board));
        let shortest_walk = usual_burn_in.max(USUAL_WALK.start);

        let (walkers, rolls, burn_in) = if let Some(first) = sampling.first {
            let walkers = sampling.walkers.unwrap_or(DEFAULT_WALKERS);
            (walkers, walkers.saturating_mul(first), 0)
        } else if let Some(points) = sampling.precision {
            let (walkers, walk) = round_for(points, shortest_walk);
            (walkers, walkers * walk, usual_burn_in)
        } else {
            let rolls = sampling.rolls.unwrap_or(DEFAULT_ROLLS);
            let usual = DEFAULT_WALKERS.min(rolls / shortest_walk).max(rolls.div_ceil(USUAL_WALK.end));
            (sampling.walkers.unwrap_or(usual), rolls, usual_burn_in)
        };
        if rolls > MAX_ROLLS {
            refuse!(
                "{} walkers × --first {} is more than the limit of 1e15 rolls",
                with_commas(walkers),
                with_commas(sampling.first.unwrap_or(0))
            );
        }
        let size =
            Size { seed: sampling.seed, walkers: walkers as u32, rolls, burn_in: sampling.burn_in.unwrap_or(burn_in) };
        let (first, precision) = (sampling.first, sampling.precision);
        Ok(Self { board, size, first, precision, shard: None, warnings: warnings(&size, settling.is_some(), burn_in) })
    }

    /// About how many rolls the run will make, burn-in included.
    pub fn work(&self) -> u64 {
        let rounds = if self.precision.is_some() { EXPECTED_ROUNDS } else { 1 };
        self.size
            .spans(self.size.share(self.shard))
            .map(|span| span.work())
            .fold(0, u64::saturating_add)
            .saturating_mul(rounds)
    }
}

impl Sampling {
    pub(crate) fn validate(&self) -> Result<()> {
        let limits = [
            ("--rolls", self.rolls, 1..=MAX_ROLLS),
            ("--walkers", self.walkers, 1..=u32::MAX.into()),
            ("--burn-in", self.burn_in, 0..=MAX_ROLLS),
            ("--first", self.first, 1..=MAX_ROLLS),
        ];
        for (flag, value, range) in limits {
            if value.is_some_and(|value| !range.contains(&value)) {
                refuse!("{flag} must be from {} to {}", range.start(), with_commas(*range.end()));
            }
        }
        if self.precision.is_some_and(|points| !(FINEST_PRECISION..=100.0).contains(&points)) {
            refuse!("--precision must be from {FINEST_PRECISION} to 100 percentage points");
        }
        if self.first.is_some() && (self.rolls.is_some() || self.burn_in.is_some() || self.precision.is_some()) {
            refuse!(
                "--first counts walkers × N rolls from square 0, so it cannot go with --rolls, --burn-in or --precision"
            );
        }
        if self.precision.is_some() && (self.rolls.is_some() || self.walkers.is_some()) {
            refuse!("--precision chooses the rolls and the walkers itself, so it cannot go with --rolls or --walkers");
        }
        Ok(())
    }
}

fn warnings(size: &Size, settles: bool, usual_burn_in: u64) -> Vec<String> {
    let mut warnings = Vec::new();
    if !settles {
        warnings.push(format!(
            "this board does not forget where a token started within {} rolls, so sampled odds may be off by more \
             than their errors; --backend exact gives the long-run average",
            with_commas(MAX_BURN_IN)
        ));
    } else if size.burn_in < usual_burn_in {
        warnings.push(format!(
            "this board and its decks need a burn-in of {} to forget how they started, so with less the odds may be \
             off by more than their errors",
            with_commas(usual_burn_in)
        ));
    }
    // With more, the multiple rounds to the usual 2.0.
    if let walkers @ 2..=20 = size.active_walkers() as usize {
        let errors = margin(INTERVAL_95, 1.0, walkers);
        warnings.push(format!(
            "the job has only {walkers} walkers, so its errors are rough: a 95% interval is ±{errors:.1} standard errors"
        ));
    }
    warnings
}

/// A walker's place in a deck is forgotten more slowly than its square.
fn deck_burn_in(board: &Board) -> u64 {
    let largest = board.decks.iter().map(|deck| deck.cards.len() as u64).max().unwrap_or(0);
    match board.rules.decks {
        DeckOrder::Shuffled => 16 * largest,
        DeckOrder::Fixed => 64 * largest,
        DeckOrder::Random => 0,
    }
}

/// Anything finer would pass the limit on rolls, even on the standard board.
const FINEST_PRECISION: f64 = 0.000_002;
const EXPECTED_ROUNDS: u64 = 16;

/// The walkers in a round, and the rolls of each, for a 95% interval of ± `points`.
fn round_for(points: f64, shortest_walk: u64) -> (u64, u64) {
    // What the burn-in leaves of the start is shared among a walker's rolls, so this keeps it in step with the error.
    let walk = ((1.0 / points) as u64).next_power_of_two().clamp(shortest_walk, USUAL_WALK.end);
    // A square with a share of 5% needs about this many independent rolls.
    let rolls = (1900.0 / (points * points)) as u64;
    ((rolls / EXPECTED_ROUNDS / walk).max(1).next_multiple_of(GROUPS as u64), walk)
}

impl Size {
    /// The walkers that have rolls to count, of the whole job or of one shard.
    pub fn share(&self, shard: Option<Shard>) -> Range<u32> {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let boundary = |shards: u32| (u64::from(self.active_walkers()) * u64::from(shards) / u64::from(count)) as u32;
        boundary(index - 1)..boundary(index)
    }

    pub fn active_walkers(&self) -> u32 {
        self.rolls.min(self.walkers.into()) as u32
    }

    /// Splits `walkers` into those that make an extra roll and those that do not.
    pub fn spans(&self, walkers: Range<u32>) -> impl Iterator<Item = Span> + use<> {
        let (each, extra) = (self.rolls / u64::from(self.walkers), (self.rolls % u64::from(self.walkers)) as u32);
        let all = Span { walkers, burn_in: self.burn_in, rolls: each };
        let (longer, shorter) = all.split(extra.saturating_sub(all.walkers.start));
        [Span { rolls: each + 1, ..longer }, shorter].into_iter().filter(|span| span.count() > 0)
    }

    /// The size of `rounds` rounds of this size, if that is within the limits.
    pub fn times(&self, rounds: u32) -> Option<Self> {
        let rolls = self.rolls.checked_mul(rounds.into()).filter(|&rolls| rolls <= MAX_ROLLS)?;
        Some(Self { walkers: self.walkers.checked_mul(rounds)?, rolls, ..*self })
    }
}

/// One of `count` equal shares of a job's walkers, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| u32::try_from(parse_count(text).ok()?).ok();
        let shard =
            text.split_once('/').and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard.filter(Self::is_valid).ok_or("expected I/N with I from 1 to N, such as 3/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(rules: &[&str], rolls: u64) -> Size {
        let board = Board::load("euler").unwrap().with_rules(rules).unwrap();
        Job::new(board, &Sampling { rolls: Some(rolls), ..Sampling::default() }).unwrap().size
    }

    #[test]
    fn default_walkers_keep_each_walk_within_bounds() {
        let walkers = [1, 1_000_000, 1_000_000_000, 1 << 40, MAX_ROLLS].map(|rolls| size(&[], rolls).walkers);
        assert_eq!(walkers, [1, 3906, 1 << 21, 1 << 22, 3_814_697_266]);
        assert_eq!(size(&["decks=fixed"], 1_000_000).walkers, 976);
    }

    #[test]
    fn default_burn_in_covers_the_chain_and_the_decks() {
        let burn_in = ["decks=random", "decks=shuffled", "decks=fixed"].map(|rule| size(&[rule], 1).burn_in);
        assert_eq!(burn_in, [64, 256, 1024]);
    }

    #[test]
    fn shards_share_out_every_roll() {
        for (walkers, rolls) in [(10, 7), (10, 1003), (u32::MAX, MAX_ROLLS)] {
            let size = Size { seed: 0, walkers, rolls, burn_in: 0 };
            let spans = (1..=13).flat_map(|index| size.spans(size.share(Some(Shard { index, count: 13 }))));
            assert_eq!(
                spans.map(|span| (0..GROUPS).map(|group| span.group_rolls(group)).sum::<u64>()).sum::<u64>(),
                rolls
            );
        }
    }
}
