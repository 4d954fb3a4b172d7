//! What must be known of a result before it is compared, merged or resumed.

use super::job::MAX_ROLLS;
use super::odds::{Group, Odds, Sample};
use super::tally::GROUPS;
use crate::board::{Board, MAX_SQUARES};
use crate::text::with_commas;

impl Odds {
    /// Whether `board` has this result's actions, cards and names of squares.
    pub(crate) fn is_of(&self, board: &Board) -> bool {
        let names = board.squares.iter().map(|square| &square.name);
        board.fingerprint() == self.board.fingerprint && names.eq(self.squares.iter().map(|square| &square.name))
    }

    /// The settings that decide the counts, and on which `other` differs.
    pub(crate) fn job_differences(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.job_settings(), other.job_settings());
        let differs = ours.into_iter().zip(theirs).filter(|(ours, theirs)| ours != theirs);
        differs.map(|(ours, theirs)| format!("{ours} against {theirs}")).collect()
    }

    fn job_settings(&self) -> Vec<String> {
        let first = self.run.first.map_or("the long run".into(), |rolls| format!("first={rolls}"));
        let method = if self.run.sample.is_some() { "sampled" } else { "exact" };
        let mut settings = vec![format!("board {}", self.board.fingerprint), format!("{} squares", self.squares.len())];
        settings.extend(self.board.rules.settings());
        settings.extend([first, method.into()]);
        if let Some(Sample { stream, size, .. }) = self.run.sample {
            settings.extend([
                format!("stream={stream}"),
                format!("seed={}", size.seed),
                format!("walkers={}", with_commas(size.walkers.into())),
                format!("rolls={}", with_commas(size.rolls)),
                format!("burn-in={}", with_commas(size.burn_in)),
            ]);
        }
        settings
    }

    /// What must hold of a result from a file before anything indexes into it or adds it up.
    pub(crate) fn check_shape(&self) -> Result<(), &'static str> {
        let squares = self.squares.len();
        let ensure = |holds: bool, fault: &'static str| if holds { Ok(()) } else { Err(fault) };
        ensure((2..=MAX_SQUARES).contains(&squares), "it has too few or too many squares")?;
        ensure(
            self.squares.iter().enumerate().all(|(index, square)| square.index == index),
            "its squares are out of order",
        )?;
        ensure(self.check.passed != Some(false), "it says that its check failed")?;
        let Some(Sample { size, shard, walkers_done, .. }) = self.run.sample else {
            return ensure(
                self.run.engine.backend == "exact" && self.groups.is_empty(),
                "its run is not fully described",
            );
        };
        ensure(size.walkers > 0 && size.rolls <= MAX_ROLLS && size.burn_in <= MAX_ROLLS, "its size is out of range")?;
        ensure(shard.is_none_or(|shard| shard.is_valid()), "its shard is out of range")?;
        ensure(walkers_done as usize <= size.share(shard).len(), "more walkers are done than it has")?;
        let sound =
            |group: &Group| group.counts.len() == squares && group.counts.iter().all(|&count| count <= MAX_ROLLS);
        ensure(self.groups.len() == GROUPS && self.groups.iter().all(sound), "its groups are malformed")
    }

    /// What must also hold before its counts go into another result.
    pub(crate) fn check_counts(&self) -> Result<Sample, &'static str> {
        let sample = self.run.sample.ok_or("it is solved exactly, and has no counts")?;
        let (tally, start) = (self.tally(), sample.size.share(sample.shard).start);
        let done = || sample.size.spans(start..start + sample.walkers_done);
        let groups_add_up = (tally.groups().enumerate()).all(|(group, counts)| {
            counts.iter().sum::<u64>() == done().map(|span| span.group_rolls(group)).sum::<u64>()
        });
        let squares_add_up = self.squares.iter().all(|square| square.count == Some(tally.count(square.index)));
        if groups_add_up && squares_add_up { Ok(sample) } else { Err("its counts do not add up") }
    }
}
