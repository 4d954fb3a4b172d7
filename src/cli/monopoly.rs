//! `dicewalk monopoly`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Status;
use super::console::Console;
use super::engines::{EngineArgs, Fault, with_repeat};
use super::extras::ExtraArgs;
use super::output::{self, Destination, OutputArgs};
use super::signals::stop_on_signal;
use crate::board::Board;
use crate::board::rules::DeckOrder;
use crate::control::Control;
use crate::engine::{Backend, Check, Engine, Options};
use crate::error::{Error, refuse};
use crate::monopoly::exact_odds;
use crate::monopoly::job::{Job, Sampling, Shard};
use crate::monopoly::odds::Odds;
use crate::monopoly::run::{Simulation, repays_gpu};
use crate::monopoly::stored::Checkpoint;
use crate::text::{name_of, parse_count, plural};

const SAVE_EVERY: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Large numbers may be typed 1e9, 2.5e9, 1_000_000, 1,000,000, 10M or 2B.

Examples:
  dicewalk monopoly --dice 2d4
  dicewalk monopoly --board us --rule jail=stay --backend exact --rents
  dicewalk monopoly --board mine.toml --precision 0.001 --svg mine.svg
  dicewalk monopoly --rolls 1e13 --checkpoint run.ckpt --output run.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A built-in board (euler, us) or a TOML file
    #[arg(long, default_value = "euler", value_name = "NAME|FILE")]
    board: PathBuf,
    /// The dice, such as 2d4 [default: the board's]
    #[arg(long)]
    dice: Option<String>,
    /// Change a rule: doubles=0..8, jail=pay|stay, jail_clears_doubles=true|false, freeing_double_counts=true|false,
    /// max_actions=1..8, decks=shuffled|fixed|random
    #[arg(long, value_name = "KEY=VALUE")]
    rule: Vec<String>,
    /// Counted rolls, over all walkers [default: 1e9]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    rolls: Option<u64>,
    /// Independent tokens that share the rolls [default: 2,097,152, or what suits the rolls]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    walkers: Option<u64>,
    /// Picks the random stream [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    seed: Option<u64>,
    /// Uncounted rolls that each walker makes first [default: enough to forget the start]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    burn_in: Option<u64>,
    /// Count just each walker's first N rolls from square 0, as in a real game
    #[arg(long, value_name = "N", value_parser = parse_count)]
    first: Option<u64>,
    /// Run until every 95% interval is within ±PP percentage points
    #[arg(long, value_name = "PP", value_parser = parse_points)]
    precision: Option<f64>,
    /// Run only share I of N of the walkers, for `dicewalk merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Save progress here every few seconds, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
    #[command(flatten)]
    engine: EngineArgs,
}

fn parse_points(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%').parse().map_err(|_| "expected percentage points with a decimal point, such as 0.01")
}

pub fn run(args: &Args) -> Result<Status> {
    let (board, options) = (args.board()?, args.engine.options()?);
    let outputs = [&args.output.output, &args.extras.svg, &args.checkpoint].map(Option::as_deref);
    output::keep_apart(&[&args.board], &outputs)?;
    let output = args.extras.open(&args.output, Some(&board))?;

    let odds = if options.backend == Backend::Exact {
        solve(args, &board, &options)?
    } else {
        simulate(args, &board, &options)?
    };
    let status = if odds.run.complete { Status::Done } else { Status::Interrupted };
    output.write(odds).map(|()| status)
}

impl Args {
    fn sampling(&self) -> Sampling {
        let Self { rolls, walkers, burn_in, first, precision, .. } = *self;
        Sampling { rolls, walkers, seed: self.seed.unwrap_or(0), burn_in, first, precision }
    }

    fn settings(&self) -> Vec<String> {
        self.dice.iter().map(|dice| format!("dice={dice}")).chain(self.rule.iter().cloned()).collect()
    }

    fn board(&self) -> Result<Board> {
        let board = Board::load(&self.board)?.with_rules(self.settings())?;
        for setting in self.settings() {
            if let [later] = &board.rules.changes_from(&board.clone().with_rules([&setting])?.rules)[..] {
                refuse!("{setting} contradicts {later}");
            }
        }
        Ok(board)
    }

    /// The job that was running, or one walker of it: a shard of as many shards as there are walkers.
    fn repeat(&self, job: &Job, stopped: &Odds, walker: Option<u32>) -> Vec<String> {
        let size = stopped.run.sample.map_or(job.size, |sample| sample.size);
        let shard = walker.map(|walker| Shard { index: walker + 1, count: size.active_walkers() }).or(job.shard);
        let mut words = vec!["monopoly".into(), "--board".into(), self.board.display().to_string()];
        words.extend(self.settings().into_iter().flat_map(|setting| ["--rule".into(), setting]));
        let numbers = [
            ("--seed", size.seed),
            ("--rolls", size.rolls),
            ("--walkers", size.walkers.into()),
            ("--burn-in", size.burn_in),
        ];
        words.extend(numbers.into_iter().flat_map(|(flag, number)| [flag.into(), number.to_string()]));
        words.extend(shard.into_iter().flat_map(|shard| ["--shard".into(), shard.to_string()]));
        words.extend(walker.into_iter().flat_map(|_| ["--check".into(), "full".into()]));
        words
    }
}

fn solve(args: &Args, board: &Board, options: &Options) -> Result<Odds> {
    // With --first, one command line should serve every engine.
    let long_run = args.first.is_none();
    let for_sampling = [
        ("--rolls", args.rolls.is_some()),
        ("--walkers", args.walkers.is_some() && long_run),
        ("--seed", args.seed.is_some() && long_run),
        ("--burn-in", args.burn_in.is_some()),
        ("--precision", args.precision.is_some()),
        ("--shard", args.shard.is_some()),
        ("--checkpoint", args.checkpoint.is_some()),
        ("--inject-fault=device", args.engine.fault.inject_fault == Some(Fault::Device)),
    ];
    if let Some((flag, _)) = for_sampling.iter().find(|(_, given)| *given) {
        refuse!("--backend exact rolls no dice, so it cannot go with {flag}");
    }
    if board.rules.decks != DeckOrder::Random && !board.decks.is_empty() {
        args.console.note("exact solves decks=random (independent draws), where this board asks for decks that cycle");
    }
    Ok(exact_odds(board, &args.sampling(), options.check, args.engine.fault.inject_fault.is_some())?)
}

fn simulate(args: &Args, board: &Board, options: &Options) -> Result<Odds> {
    if args.precision.is_some() && args.shard.is_some() {
        refuse!("--precision needs every walker's counts to know when to stop, so it cannot go with --shard");
    }
    let job = Job { shard: args.shard, ..Job::new(board.clone(), &args.sampling())? };
    job.warnings.iter().for_each(|warning| args.console.warn(warning));
    let checkpoint = args.checkpoint.as_deref().map(Destination::at).transpose()?;
    let earlier = match &checkpoint {
        None => None,
        Some(Destination::File(path)) => Checkpoint::resume(path, &job)?,
        Some(_) => refuse!("--checkpoint needs an ordinary file, which can be read back"),
    };
    let resumed =
        earlier.as_ref().map(|earlier| announce_resuming(earlier, options.check, args.console)).transpose()?;

    let control = stop_on_signal()?;
    let engine = Engine::choose(options, |cpu| repays_gpu(&job, cpu), &mut |note| args.console.note(note))?;
    let engine = args.engine.adjust(engine)?;
    let mut simulation = Simulation::new(&job, &engine, earlier)?;
    if args.engine.fault.inject_fault.is_some() && simulation.odds().run.complete {
        refuse!("--inject-fault needs some work to spoil, and this run has none left to do");
    }
    let outcome = args.console.with_progress(
        job.work().saturating_sub(resumed.unwrap_or(0)),
        || control.done(),
        || advance_to_end(&mut simulation, &control, checkpoint.as_ref(), args.console),
    );

    let odds = simulation.odds();
    match outcome.map_err(anyhow::Error::downcast::<Error>) {
        Ok(()) => {}
        Err(Ok(Error::Interrupted)) => args.console.warn("interrupted: the result is incomplete"),
        Err(Ok(error)) => return Err(with_repeat(error, &engine, |walker| args.repeat(&job, &odds, walker)).into()),
        Err(Err(error)) => return Err(error),
    }
    Ok(odds)
}

/// Returns the work that is already done.
fn announce_resuming(earlier: &Odds, check: Check, console: Console) -> Result<u64> {
    let Some(sample) = earlier.run.sample.filter(|sample| sample.walkers_done > 0) else { return Ok(0) };
    let weaker = format!("the checkpoint's walkers ran with --check {}", name_of(&earlier.check.mode));
    match check {
        _ if check <= earlier.check.mode => {}
        Check::Full => refuse!("{weaker}, so --check full needs a new checkpoint"),
        _ => console.warn(format!("{weaker}, and the result will say so")),
    }
    console.note(format!("resuming after {}", plural(sample.walkers_done.into(), "finished walker")));
    Ok(sample.work_done())
}

/// Saves the checkpoint at the start, every few seconds, and however the run ends.
fn advance_to_end(
    simulation: &mut Simulation<'_>,
    control: &Control,
    checkpoint: Option<&Destination>,
    console: Console,
) -> Result<()> {
    let save = |simulation: &Simulation<'_>| {
        checkpoint.map_or(Ok(()), |file| file.write(&output::json(&Checkpoint::new(simulation.odds()))?))
    };
    save(simulation)?;
    let mut saved = Instant::now();
    loop {
        let outcome = simulation.advance(control);
        simulation.note.take().into_iter().for_each(|note| console.warn(note));
        let goes_on = matches!(outcome, Ok(true));
        if !goes_on || saved.elapsed() >= SAVE_EVERY {
            // A full disk must not throw away the work that is still safe in memory.
            save(simulation).unwrap_or_else(|failure| console.warn(failure.to_string()));
            saved = Instant::now();
        }
        if !goes_on {
            return Ok(outcome.map(drop)?);
        }
    }
}
