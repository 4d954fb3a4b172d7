//! `merge`, `compare` and `show`, for whole games and for sweeps of them.

use anyhow::Result;

use super::output::Format;
use super::{Status, compare, merge, show};
use crate::document::Document;
use crate::error::refuse;
use crate::play::compare::GamesComparison;
use crate::play::standings::Standings;
use crate::play::sweep::{Point, Sweep};
use crate::report::Report;
use crate::report::play::drawing;
use crate::sampling::{self, read_outcome};

pub fn merge(args: &merge::Args, shards: merge::Shards<'_>) -> Result<()> {
    write_merged(args, || args.join::<Standings>(shards), drawing::standings)
}

pub fn merge_sweeps(args: &merge::Args, shards: merge::Shards<'_>) -> Result<()> {
    let join = || {
        let sweeps = shards.map(|document| document.and_then(|document| Ok((Sweep::read(&document)?, document.path))));
        let sweeps = sweeps.collect::<Result<Vec<_>, _>>()?;
        let (first, first_path) = &sweeps[0];
        for (sweep, path) in &sweeps {
            if !sweep.complete {
                refuse!("the sweep in {} is unfinished: run it to its end", path.display());
            } else if labels(sweep) != labels(first) {
                refuse!("{} and {} are shards of different sweeps", path.display(), first_path.display());
            }
        }
        let join_point = |point: usize| {
            sampling::merge(
                sweeps
                    .iter()
                    .map(|(sweep, path)| Ok((path.display().to_string(), sweep.results[point].result.clone()))),
            )
        };
        let results = (0..first.results.len()).map(join_point).collect::<Result<Vec<_>, _>>()?;
        args.warn_if_unchecked(&results);
        Ok(Sweep::new(&first.key, results, true))
    };
    write_merged(args, join, drawing::sweep)
}

fn labels(sweep: &Sweep) -> Vec<String> {
    sweep.results.iter().map(|point| format!("{}={}", sweep.key, point.label())).collect()
}

fn write_merged<R: Report>(args: &merge::Args, join: impl FnOnce() -> Result<R>, draw: fn(&R) -> String) -> Result<()> {
    refuse_flags_for_odds(args.board.is_some() || args.extras.rents)?;
    args.output.open(args.extras.svg.as_deref())?.write(&join()?, draw)
}

fn refuse_flags_for_odds(are_given: bool) -> Result<()> {
    if are_given {
        refuse!("--board and --rents are for landing odds, and these are results of whole games");
    }
    Ok(())
}

pub fn compare(args: &compare::Args, documents: [&Document; 2]) -> Result<Status> {
    let [a, b] = args.read(documents, Standings::is_complete)?;
    compare_pairs(args, &[(String::new(), a, b)])
}

pub fn compare_sweeps(args: &compare::Args, documents: [&Document; 2]) -> Result<Status> {
    let (a, b) = (Sweep::read(documents[0])?, Sweep::read(documents[1])?);
    args.warn_unless_complete(documents, [a.complete, b.complete]);
    if labels(&a) != labels(&b) {
        refuse!("two sweeps can be compared only if they have the same key and values");
    }
    let pair = |(label, (a, b)): (String, (&Point, &Point))| (label + ": ", a.result.clone(), b.result.clone());
    let pairs: Vec<_> = labels(&a).into_iter().zip(a.results.iter().zip(&b.results)).map(pair).collect();
    compare_pairs(args, &pairs)
}

fn compare_pairs(args: &compare::Args, pairs: &[(String, Standings, Standings)]) -> Result<Status> {
    let comparison = GamesComparison::new(pairs);
    args.conclude(&comparison, comparison.same_job, comparison.identical)
}

pub fn show(args: &show::Args, document: &Document, format: Format) -> Result<show::Shown> {
    refuse_flags_for_odds(args.board.is_some())?;
    let result = read_outcome::<Standings>(document)?;
    Ok(show::Shown { result: format.render(&result)?, drawing: Some(drawing::standings(&result)) })
}

pub fn show_sweep(args: &show::Args, document: &Document, format: Format) -> Result<show::Shown> {
    refuse_flags_for_odds(args.board.is_some())?;
    let sweep = Sweep::read(document)?;
    Ok(show::Shown { result: format.render(&sweep)?, drawing: Some(drawing::sweep(&sweep)) })
}
