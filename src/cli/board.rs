//! `dicewalk board`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::console::Console;
use super::output::{self, Destination, OutputArgs};
use crate::board::{BUILT_IN, Board};
use crate::document::Header;
use crate::error::refuse;
use crate::monopoly::lint;
use crate::report::{Cell, Report, Table};
use crate::text::plural;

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
        /// euler or us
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

#[derive(Serialize)]
struct Boards {
    #[serde(flatten)]
    header: Header,
    boards: Vec<Summary>,
}

#[derive(Serialize)]
struct Summary {
    board: String,
    name: String,
    squares: usize,
    decks: usize,
    warnings: Vec<String>,
}

pub fn run(command: &Command) -> Result<Status> {
    match command {
        Command::List { output } => {
            let boards = BUILT_IN.iter().map(|(name, _)| summarise(name.into())).collect::<Result<_>>()?;
            output.emit(&Boards { header: Header::new("boards"), boards })?;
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
            output.emit(&Boards { header: Header::new("boards"), boards: vec![summary] })?;
        }
    }
    Ok(Status::Done)
}

fn summarise(path: PathBuf) -> Result<Summary> {
    let board = Board::load(&path)?;
    let (squares, decks, warnings) = (board.squares.len(), board.decks.len(), lint::warnings(&board));
    Ok(Summary { board: path.display().to_string(), name: board.name, squares, decks, warnings })
}

impl Report for Boards {
    fn text(&self) -> String {
        let line = |summary: &Summary| {
            let counts = [(summary.squares, "square"), (summary.decks, "deck"), (summary.warnings.len(), "warning")];
            let counts = counts.map(|(count, noun)| plural(count as u64, noun)).join(", ");
            crate::text::printable(&format!("{}: {}; ok, {counts}", summary.board, summary.name)) + "\n"
        };
        self.boards.iter().map(line).collect()
    }

    fn csv(&self) -> Table {
        let row = |summary: &Summary| {
            let [squares, decks] = [summary.squares, summary.decks].map(Cell::number);
            [
                Cell::text(&summary.board),
                Cell::text(&summary.name),
                squares,
                decks,
                Cell::text(summary.warnings.join("; ")),
            ]
        };
        Table::new("board,name,squares,decks,warnings", self.boards.iter().map(row))
    }
}
