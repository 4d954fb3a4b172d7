//! `dicewalk merge`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Status;
use super::console::Console;
use super::extras::ExtraArgs;
use super::output::{self, OutputArgs};
use crate::board::Board;
use crate::engine::Check;
use crate::error::refuse;
use crate::monopoly::stored::merge;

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
    /// The board that they ran on, for --svg and --rents
    #[arg(long, value_name = "NAME|FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
}

pub fn run(args: &Args) -> Result<Status> {
    let inputs: Vec<&Path> = args.files.iter().chain(&args.board).map(PathBuf::as_path).collect();
    output::keep_apart(&inputs, &[&args.output.output, &args.extras.svg].map(Option::as_deref))?;
    let board = args.board.as_ref().map(Board::load).transpose()?;
    let (output, odds) = (args.extras.open(&args.output, board.as_ref())?, merge(&args.files)?);
    if board.as_ref().is_some_and(|board| !odds.is_of(board)) {
        refuse!("--board has other squares or cards than the board that these shards ran on");
    }
    if odds.check.mode == Check::Off {
        args.console.warn("some shard ran with --check off");
    }
    output.write(odds).map(|()| Status::Done)
}
