//! `dicewalk board`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::console::Console;
use super::output::{self, Destination, OutputArgs};
use crate::board::{BUILT_IN, Board};
use crate::error::refuse;
use crate::monopoly::lint;
use crate::report::boards::{Boards, Summary};

pub const EXAMPLES: &str = "\
Examples:
  dicewalk board show us > mine.toml
  dicewalk board check mine.toml";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in boards
    List {
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Print a built-in board, as a file to start from
    Show {
        /// euler, us or uk
        name: String,
        /// Write it to this file instead of standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Check a board file, and warn of unreachable squares and unused decks
    Check {
        /// The board's TOML file
        file: PathBuf,
        #[command(flatten)]
        output: OutputArgs,
        #[command(flatten)]
        console: Console,
    },
}

pub fn run(command: &Command) -> Result<Status> {
    match command {
        Command::List { output } => {
            let boards = BUILT_IN.iter().map(|(name, _)| summarise(name.into())).collect::<Result<_>>()?;
            output.emit(&Boards::new(boards))?;
        }
        Command::Show { name, output } => {
            let Some(toml) = Board::built_in_text(name) else {
                refuse!("there is no built-in board `{name}`: {}", Board::suggest_built_in(name));
            };
            Destination::or_stdout(output.as_deref())?.write(toml.as_bytes())?;
        }
        Command::Check { file, output, console } => {
            output::keep_apart(&[file], &[output.output.as_deref()])?;
            let summary = summarise(file.clone())?;
            summary.warnings.iter().for_each(|warning| console.warn(warning));
            output.emit(&Boards::new(vec![summary]))?;
        }
    }
    Ok(Status::Done)
}

fn summarise(path: PathBuf) -> Result<Summary> {
    let board = Board::load(&path)?;
    let (squares, decks, warnings) = (board.squares.len(), board.decks.len(), lint::warnings(&board));
    Ok(Summary { board: path.display().to_string(), name: board.name, squares, decks, warnings })
}
