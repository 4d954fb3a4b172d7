//! `dicewalk merge`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Status;
use super::console::Console;
use super::output::{self, OutputArgs};
use crate::engine::Check;
use crate::monopoly::stored::merge;
use crate::report::monopoly::OddsReport;

const EXAMPLES: &str = "\
Example:
  dicewalk monopoly --shard 1/2 --output 1.json
  dicewalk monopoly --shard 2/2 --output 2.json
  dicewalk merge 1.json 2.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The JSON of every shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
}

pub fn run(args: &Args) -> Result<Status> {
    let inputs: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
    output::keep_apart(&inputs, &[args.output.output.as_deref()])?;
    let odds = merge(&args.files)?;
    if odds.check.mode == Check::Off {
        args.console.warn("some shard ran with --check off");
    }
    args.output.emit(&OddsReport { odds, rents: None })?;
    Ok(Status::Done)
}
