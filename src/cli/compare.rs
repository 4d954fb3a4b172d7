//! `dicewalk compare`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::console::{self, Console};
use super::output::{self, OutputArgs};
use crate::bench::{BenchComparison, BenchRecord};
use crate::document::Document;
use crate::error::refuse;
use crate::monopoly::compare::Comparison;
use crate::monopoly::stored::read_odds;

const EXAMPLES: &str = "\
One Monopoly job run twice must be identical (else exit 1). For two jobs, the change on each square is shown.

Examples:
  dicewalk compare gpu.json cpu.json
  dicewalk compare old-bench.json new-bench.json --fail-below 0.9";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Monopoly result or a benchmark record, in JSON
    a: PathBuf,
    /// Another of the same kind; of benchmarks, the newer
    b: PathBuf,
    /// For benchmarks: exit 1 if any new rate is below this share of the old
    #[arg(long, value_name = "RATIO")]
    fail_below: Option<f64>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.fail_below.is_some_and(|ratio| !(ratio > 0.0 && ratio <= 10.0)) {
        refuse!("--fail-below takes a ratio above 0 and up to 10, such as 0.9 for 90%");
    }
    output::keep_apart(&[&args.a, &args.b], &[args.output.output.as_deref()])?;
    let (a, b) = (Document::read(&args.a)?, Document::read(&args.b)?);
    if a.kind == BenchRecord::KIND {
        let comparison = BenchComparison::new(&BenchRecord::read(&a)?, &BenchRecord::read(&b)?, args.fail_below)?;
        for result in comparison.results.iter().filter(|result| result.new.is_none()) {
            args.console.warn(format!("{} on {} is missing from the new record", result.workload, result.engine));
        }
        if !comparison.failures.is_empty() {
            console::say(&format!("error: {} is from a benchmark in which an engine failed", args.b.display()));
        }
        args.output.emit(&comparison)?;
        return Ok(Status::passed_if(comparison.passed));
    }
    let (a, b) = (read_odds(&a)?, read_odds(&b)?);
    for (path, _) in [(&args.a, &a), (&args.b, &b)].into_iter().filter(|(_, odds)| !odds.run.complete) {
        args.console.warn(format!("{} is from a run that was interrupted", path.display()));
    }
    let comparison = Comparison::new(&a, &b);
    if args.fail_below.is_some() {
        refuse!("--fail-below is for benchmark records, and these are Monopoly results");
    }
    args.output.emit(&comparison)?;
    Ok(Status::passed_if(comparison.identical || !comparison.same_job))
}
