//! The command line: flags in, a library call, a report out. Nothing else in the crate prints or exits.

mod bench;
mod board;
mod compare;
mod console;
mod devices;
mod engines;
mod extras;
mod judge;
mod manual;
mod memory;
mod merge;
mod monopoly;
mod output;
mod signals;
mod subprocess;
mod verify;
mod yut;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Error;
use output::Destination;

const EXAMPLES: &str = "\
Examples:
  dicewalk monopoly --dice 2d4            Project Euler 84
  dicewalk yut 1 2 3 4 1 2 3 4 1 2        the best score for these rolls
  dicewalk verify                         prove every device here right
  dicewalk bench                          measure them";

const EXIT_STATUS: &str = "0 done, 1 a check failed, 2 bad input, 3 a device or a write failed, 130 interrupted.";

/// Monopoly odds and dice yut answers on the GPU and vector CPU, checked against a plain reference
#[derive(Parser)]
#[command(name = "dicewalk", version, after_help = format!("{EXAMPLES}\n\nExit status: {EXIT_STATUS}"), max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// How often a token rests on each square of a board
    Monopoly(monopoly::Args),
    /// The best score in dice yut for rolls known in advance
    Yut(yut::Args),
    /// Find an input that breaks your own yut solution
    Judge(judge::Args),
    /// List, show and check boards
    #[command(subcommand, after_help = board::EXAMPLES)]
    Board(board::Command),
    /// Compare two Monopoly results, or two benchmark records
    Compare(compare::Args),
    /// Join the shards of a Monopoly run
    Merge(merge::Args),
    /// List the GPU adapters and the CPU's vector paths
    Devices(devices::Args),
    /// Prove every device here right against the reference
    Verify(verify::Args),
    /// Measure every engine here
    Bench(bench::Args),
    /// Print completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Status {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    DeviceOrWriteFailed = 3,
    Interrupted = 130,
}

impl Status {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Done } else { Self::CheckFailed }
    }

    /// The status of a command that met both. A wrong result matters more than a device that failed.
    fn and(self, other: Self) -> Self {
        if self == Self::CheckFailed || other == Self::CheckFailed { Self::CheckFailed } else { self.max(other) }
    }
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::Mismatch(_) => Self::CheckFailed,
            Error::Input(_) => Self::BadInput,
            Error::Device(_) => Self::DeviceOrWriteFailed,
            Error::Interrupted => Self::Interrupted,
        }
    }
}

pub fn run_command_line() -> ExitCode {
    memory::fit_address_limit();
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::gpu::catching_panics() {
            report_panic(panic);
        }
    }));
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        console::say(&format!("error: {error}"));
        error.downcast_ref::<Error>().map_or(Status::DeviceOrWriteFailed, Status::from)
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status> {
    signals::exit_on_signal()?;
    match command {
        Command::Monopoly(args) => monopoly::run(&args),
        Command::Yut(args) => yut::run(&args),
        Command::Judge(args) => judge::run(&args),
        Command::Board(command) => board::run(&command),
        Command::Compare(args) => compare::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Devices(args) => devices::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dicewalk", &mut script);
            Destination::Stdout.write(&script).map(|()| Status::Done)
        }
        Command::Man => Destination::Stdout.write(&manual::page(Cli::command(), EXIT_STATUS)?).map(|()| Status::Done),
    }
}
