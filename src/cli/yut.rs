//! `dicewalk yut`

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

use super::Status;
use super::console::Console;
use super::engines::{EngineArgs, with_repeat};
use super::output::{self, Destination, Format, OutputArgs, Stream};
use crate::control::Control;
use crate::document::Header;
use crate::engine::Engine;
use crate::error::{Error, refuse};
use crate::report::yut::{self as report, PuzzleJson, SpreadJson};
use crate::report::yut_svg;
use crate::text::{self, join};
use crate::yut::all::{PUZZLES, Spread, solve_all};
use crate::yut::check::WHOLE_TREE;
use crate::yut::choose_engine;
use crate::yut::input::{RollReader, parse_rolls};
use crate::yut::puzzle::{Detail, YutAnswer, YutRules};
use crate::yut::reference::replay;
use crate::yut::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  dicewalk yut 1 2 3 4 1 2 3 4 1 2 --moves
  echo 5 1 2 3 4 5 5 3 2 4 | dicewalk yut --backend gpu --check full
  dicewalk yut --batch puzzles.txt --format csv
  dicewalk yut --all";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The rolls, each 1 to 5 [default: read from standard input]
    #[arg(value_name = "ROLL", conflicts_with_all = ["batch", "all"])]
    rolls: Vec<String>,
    /// Solve a puzzle a line from this file, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "svg", "subtree"])]
    batch: Option<PathBuf>,
    /// Solve all 9,765,625 ten-roll puzzles
    #[arg(long, conflicts_with_all = ["count", "moves", "svg", "subtree"])]
    all: bool,
    /// Show the best line, roll by roll
    #[arg(long)]
    moves: bool,
    /// Count the legal games, and those that reach the best score
    #[arg(long)]
    count: bool,
    /// The number of pieces
    #[arg(long, value_name = "1-6", default_value_t = YutRules::default().pieces, value_parser = clap::value_parser!(u8).range(1..=6))]
    pieces: u8,
    /// Let a finished piece use up a roll, as many public solutions wrongly do
    #[arg(long)]
    finished_may_pass: bool,
    /// Draw the best line on the board
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// On the GPU, search only the games that begin by moving these pieces, such as 1-1-2, to repeat a mismatch
    #[arg(long, value_name = "PIECES")]
    subtree: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let options = args.engine.options()?;
    output::keep_apart(args.batch.as_deref().as_slice(), &[args.output.output.as_deref(), args.svg.as_deref()])?;
    let destination = args.output.destination()?;
    let engine = args.engine.adjust(choose_engine(&options, &mut |note| args.console.note(note))?)?;
    let outcome = match &args.batch {
        Some(path) => solve_batch(args, &engine, path, &destination),
        None if args.all => solve_every_puzzle(args, &engine, &destination),
        None => solve_one(args, &engine, &destination),
    };
    outcome.map(|()| Status::Done).map_err(|error| match error.downcast::<Error>() {
        Ok(error) => with_repeat(error, &engine, |_| Vec::new()).into(),
        Err(other) => other,
    })
}

impl Args {
    /// The arguments of a command line that is `yut` and nothing but rolls. That is how a judge runs it, once a puzzle,
    /// and starting the full parser would take longer than solving.
    pub fn without_flags() -> Option<Self> {
        let mut words = std::env::args_os().skip(1);
        words.next().filter(|command| command == "yut")?;
        let rolls = words.map(|word| word.into_string().ok().filter(|word| !word.starts_with('-')));
        Some(Self { rolls: rolls.collect::<Option<_>>()?, pieces: YutRules::default().pieces, ..Self::default() })
    }

    fn rules(&self) -> YutRules {
        YutRules { pieces: self.pieces, finished_may_pass: self.finished_may_pass }
    }

    fn detail(&self) -> Detail {
        let shows_line = self.moves || self.svg.is_some() || self.output.format() == Format::Json;
        if self.count {
            Detail::Games
        } else if shows_line {
            Detail::Line
        } else {
            Detail::Score
        }
    }

    fn puzzle(&self) -> Result<Vec<u8>> {
        let mut rolls = Vec::new();
        if !self.rolls.is_empty() {
            self.rolls.iter().try_for_each(|word| parse_rolls(word, &mut rolls))?;
        } else if std::io::stdin().is_terminal() {
            self.console.note("type the rolls on one line");
            parse_rolls(&std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default(), &mut rolls)?;
        } else {
            rolls = RollReader::new(std::io::stdin(), "standard input")?.only_puzzle()?;
        }
        Ok(rolls)
    }
}

fn solve_one(args: &Args, engine: &Engine, destination: &Destination) -> Result<()> {
    let drawing = args.svg.as_deref().map(Destination::at).transpose()?;
    let (rolls, rules) = (args.puzzle()?, args.rules());
    let mut writer = AnswerWriter::new(args, destination)?;
    let mut solver = Solver::new(engine, rules, args.detail())?;
    solver.admit(&rolls)?;
    let answer = match &args.subtree {
        Some(name) => solver.solve_subtree(&rolls, &parse_prefix(name)?)?,
        None => solver.solve(std::slice::from_ref(&rolls))?.swap_remove(0),
    };

    if let Some(roll) = answer.first_unplayable_roll() {
        args.console.note(format!("no line of play gets past roll {roll}"));
    }
    if let Some(drawing) = drawing {
        drawing.write(yut_svg::draw(&rolls, answer.best, &replay(rules, &rolls, &answer.line)).as_bytes())?;
    }
    writer.write(&[rolls], &[answer])?;
    writer.finish(engine, true)
}

fn parse_prefix(name: &str) -> Result<Vec<u8>> {
    let pieces = name.split(['-', ',']).map(|piece| piece.trim().parse::<u8>().ok()?.checked_sub(1));
    match pieces.collect() {
        Some(prefix) => Ok(prefix),
        None if name == WHOLE_TREE => Ok(Vec::new()),
        None => refuse!("--subtree takes piece numbers such as 1-1-2, or `{WHOLE_TREE}`"),
    }
}

fn solve_batch(args: &Args, engine: &Engine, path: &Path, destination: &Destination) -> Result<()> {
    let mut reader = match path.to_str() {
        Some("-") => RollReader::new(std::io::stdin(), "standard input"),
        _ => RollReader::new(text::open(path)?, &path.display().to_string()),
    }?;
    let mut solver = Solver::new(engine, args.rules(), args.detail())?;
    let mut writer = AnswerWriter::new(args, destination)?;
    // A GPU needs many puzzles to fill it; the CPU is quickest with a chunk that stays in its cache.
    let chunk = if engine.gpu().is_some() { 1 << 16 } else { 1 << 12 };
    let mut puzzles = Vec::new();
    loop {
        let read = reader.read_puzzle(&mut puzzles, |rolls| solver.admit(rolls));
        let goes_on = matches!(read, Ok(true));
        // Whoever feeds a pipe may be waiting for these answers before sending more.
        if !goes_on || puzzles.len() == chunk || !reader.has_line_ready() {
            writer.write(&puzzles, &solver.solve(&puzzles)?)?;
            puzzles.clear();
        }
        if !goes_on {
            // A file that holds something is not given up for one that holds no answer.
            if read.is_ok() || writer.written > 0 {
                writer.finish(engine, read.is_ok())?;
            }
            return Ok(read.map(drop)?);
        }
    }
}

fn solve_every_puzzle(args: &Args, engine: &Engine, destination: &Destination) -> Result<()> {
    let (start, control, format) = (Instant::now(), Control::default(), args.output.format());
    let (mut stream, mut spread) = (destination.stream()?, Spread::default());
    let emit = |first: usize, scores: &[i16]| {
        if format != Format::Csv {
            spread.add(first, scores);
            return Ok(());
        }
        stream.put(|out| {
            if first == 0 {
                out.write_all(report::csv_header(Detail::Score, false).as_bytes())?;
            }
            report::write_all_rows(out, first, scores)
        })
    };
    args.console.with_progress(
        PUZZLES as u64,
        || control.done(),
        || solve_all(engine, args.rules(), &control, emit),
    )?;

    let seconds = start.elapsed().as_secs_f64();
    let summary = match format {
        Format::Csv => Vec::new(),
        Format::Text => report::spread_text(&spread, engine, seconds).into(),
        Format::Json => {
            let run = report::run_json(engine, args.rules(), seconds, true);
            output::json(&SpreadJson { header: Header::new("yut-all"), run, spread: &spread })?
        }
    };
    stream.put(|out| out.write_all(&summary))?;
    stream.finish()
}

/// Writes answers as they come, in any format. Nothing goes out before the first has passed its check.
struct AnswerWriter<'a> {
    args: &'a Args,
    format: Format,
    stream: Stream<'a>,
    written: u64,
    start: Instant,
}

impl<'a> AnswerWriter<'a> {
    fn new(args: &'a Args, destination: &'a Destination) -> Result<Self> {
        Ok(Self {
            args,
            format: args.output.format(),
            stream: destination.stream()?,
            written: 0,
            start: Instant::now(),
        })
    }

    fn opening(&self) -> Result<String> {
        Ok(match self.format {
            Format::Text => String::new(),
            Format::Csv => report::csv_header(self.args.detail(), self.args.moves),
            Format::Json => serde_json::to_string(&Header::new("yut"))?.replace('}', ",\"puzzles\":["),
        })
    }

    fn write(&mut self, puzzles: &[Vec<u8>], answers: &[YutAnswer]) -> Result<()> {
        let (args, opening) = (self.args, self.opening()?);
        self.stream.put(|out| {
            for (rolls, answer) in puzzles.iter().zip(answers) {
                if self.written == 0 {
                    out.write_all(opening.as_bytes())?;
                }
                match self.format {
                    Format::Text if args.batch.is_some() => report::write_answer(out, answer, args.moves, '\t')?,
                    Format::Text => {
                        out.write_all(report::answer_text(args.rules(), rolls, answer, args.moves).as_bytes())?
                    }
                    Format::Csv => {
                        write!(out, "{},", join(rolls, " "))?;
                        report::write_answer(out, answer, args.moves, ',')?;
                    }
                    Format::Json => {
                        out.write_all(if self.written == 0 { b"\n" } else { b",\n" })?;
                        serde_json::to_writer(&mut *out, &PuzzleJson::new(args.rules(), rolls, answer))?;
                    }
                }
                self.written += 1;
            }
            Ok(())
        })
    }

    fn finish(mut self, engine: &Engine, complete: bool) -> Result<()> {
        let mut rest = if self.written == 0 { self.opening()? } else { String::new() };
        if self.format == Format::Json {
            let run = report::run_json(engine, self.args.rules(), self.start.elapsed().as_secs_f64(), complete);
            rest += &(run.to_string().replacen('{', "\n],", 1) + "\n");
        }
        self.stream.put(|out| out.write_all(rest.as_bytes()))?;
        self.stream.finish()
    }
}
