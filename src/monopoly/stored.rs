//! Results that come back from files: whole ones, shards to merge, and checkpoints to resume.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::job::{Job, Shard};
use super::odds::{Odds, Sample};
use crate::document::{Document, Header};
use crate::engine::EngineInfo;
use crate::error::{Result, refuse};
use crate::text::{digest, join};

pub fn read_odds(document: &Document) -> Result<Odds> {
    let odds: Odds = document.parse(Odds::KIND)?;
    odds.check_shape().map_err(|fault| document.damaged(fault))?;
    Ok(odds)
}

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    header: Header,
    checksum: String,
    result: Odds,
}

impl Checkpoint {
    const KIND: &str = "checkpoint";

    pub fn new(result: Odds) -> Self {
        Self { header: Header::new(Self::KIND), checksum: checksum(&result), result }
    }

    /// What the checkpoint at `path` has of `job`; `None` if there is no such file.
    pub fn resume(path: &Path, job: &Job) -> Result<Option<Odds>> {
        if !path.exists() {
            return Ok(None);
        }
        let document = Document::read(path)?;
        let Self { checksum: stored, result, .. } = document.parse(Self::KIND)?;
        result.check_shape().map_err(|fault| document.damaged(fault))?;
        let sample = result.check_counts().map_err(|fault| document.damaged(fault))?;
        if stored != checksum(&result) {
            return Err(document.damaged("its checksum is wrong"));
        }

        // A run to a precision has grown by some rounds since it began.
        let rounds = if job.precision.is_some() { (sample.size.walkers / job.size.walkers).max(1) } else { 1 };
        let grown = Job { size: job.size.times(rounds).unwrap_or(job.size), ..job.clone() };
        let mut differences = result.job_differences(&Odds::unstarted(&grown, result.check.mode));
        differences.extend((sample.shard != job.shard).then(|| "another --shard".into()));
        differences.extend((sample.precision != job.precision).then(|| "another --precision".into()));
        if !differences.is_empty() {
            let differences = differences.join(", ");
            refuse!("{} is a checkpoint of another job ({differences}); it is left as it is", path.display());
        }
        Ok(Some(result))
    }
}

/// Covers the counts alone, so that later releases may add fields. What decides them is compared with the job.
fn checksum(result: &Odds) -> String {
    digest(&join(result.groups.iter().flat_map(|group| &group.counts), " "))
}

/// Joins the shards of one job, in any order, into the result of the whole.
pub fn merge(paths: &[PathBuf]) -> Result<Odds> {
    let Some(first_path) = paths.first() else { refuse!("there is nothing to merge") };
    let (mut whole, first_sample, Shard { count, .. }) = read_shard(first_path)?;
    let mut tally = whole.tally();
    let mut seen = BTreeMap::from_iter(first_sample.shard.map(|shard| (shard.index, first_path)));
    for path in &paths[1..] {
        let (odds, _, shard) = read_shard(path)?;
        let mut differences = odds.job_differences(&whole);
        differences.extend((shard.count != count).then(|| format!("{} shards in all against {count}", shard.count)));
        if !differences.is_empty() {
            let (path, first) = (path.display(), first_path.display());
            refuse!("{path} and {first} are shards of different jobs: {}", differences.join(", "));
        }
        if let Some(earlier) = seen.insert(shard.index, path) {
            refuse!("shard {shard} is repeated: it is in {} and in {}", earlier.display(), path.display());
        }
        tally += &odds.tally();
        whole.run.seconds += odds.run.seconds;
        whole.check = whole.check.mode.min(odds.check.mode).into();
        if whole.run.engine != odds.run.engine {
            whole.run.engine = EngineInfo::named("mixed");
        }
    }
    if seen.len() < count as usize {
        let missing = (1..=count).filter(|index| !seen.contains_key(index)).map(|index| Shard { index, count });
        let more = if count as usize - seen.len() > 20 { " and more" } else { "" };
        refuse!("missing shard {}{more}", join(missing.take(20), ", "));
    }
    let (walkers_done, rolls_done) = (first_sample.size.active_walkers(), tally.rolls());
    whole.run.sample = Some(Sample { shard: None, walkers_done, rolls_done, ..first_sample });
    whole.set_tally(&tally);
    Ok(whole)
}

fn read_shard(path: &Path) -> Result<(Odds, Sample, Shard)> {
    let document = Document::read(path)?;
    let odds = read_odds(&document)?;
    let Some(shard) = odds.run.sample.and_then(|sample| sample.shard) else {
        refuse!("{} is not a shard: it was made without --shard", path.display());
    };
    let sample = odds.check_counts().map_err(|fault| document.damaged(fault))?;
    if !odds.run.complete || sample.walkers_done as usize != sample.size.share(Some(shard)).len() {
        refuse!("shard {shard} in {} is unfinished: run it to its end", path.display());
    }
    Ok((odds, sample, shard))
}
