//! `dicewalk verify`

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::console::{self, Console};
use super::engines::{EngineSetArgs, Family, FaultArg, with_repeat};
use super::output::{Format, OutputArgs, Stream, unless_reader_left};
use super::signals::stop_on_signal;
use crate::cpu::CpuPath;
use crate::document::Header;
use crate::engine::{Engine, EngineInfo};
use crate::error::{Error, refuse};
use crate::report::{Cell, Report, Table};
use crate::text::{join, parse_duration, plural, printable, suggestion};
use crate::verify::{Trial, soak, trials};

const EXAMPLES: &str = "\
Examples:
  dicewalk verify
  dicewalk verify --adapter 0 --soak 10m
  dicewalk verify --only euler --inject-fault";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Instead of the trials, keep the devices busy for this long and check every result
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    soak: Option<Duration>,
    /// Run only the trials of these names
    #[arg(long, value_name = "TRIAL", value_delimiter = ',')]
    only: Vec<String>,
    /// Play only this walker of each Monopoly trial, to repeat a mismatch
    #[arg(long, value_name = "INDEX", value_parser = clap::value_parser!(u32).range(..i64::from(u32::MAX)))]
    walker: Option<u32>,
    #[command(flatten)]
    fault: FaultArg,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
    #[command(flatten)]
    engines: EngineSetArgs,
}

#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    header: Header,
    passed: bool,
    complete: bool,
    gpu_checked: bool,
    results: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    trial: &'static str,
    #[serde(flatten)]
    engine: EngineInfo,
    passed: bool,
    /// What was compared, or the whole diagnosis.
    detail: String,
    #[serde(skip)]
    status: Status,
}

/// Gathers outcomes, and shows each as it comes if the format is text.
struct Log<'a> {
    stream: Stream<'a>,
    live: bool,
    results: Vec<Outcome>,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.soak.is_some() && !args.only.is_empty() {
        refuse!("--soak runs instead of the trials, so it cannot go with --only");
    }
    let (trials, destination, format) = (chosen_trials(&args.only)?, args.output.destination()?, args.output.format());
    let mut log = Log { stream: destination.stream()?, live: format == Format::Text, results: Vec::new() };
    let paths = if args.soak.is_some() { vec![args.engines.cpu()?.path()] } else { CpuPath::available() };
    let mut started = args.engines.start(&[Family::Cpu, Family::Gpu], &paths, args.console)?;
    args.fault.apply_to_all(&mut started)?;
    let mut engines = Vec::new();
    for (engine, _) in started {
        match engine {
            Ok(engine) => engines.push(engine),
            Err(failure) => log.add("start", EngineInfo::named("gpu"), Err(failure))?,
        }
    }
    let complete = match args.soak {
        Some(duration) => soak_together(args, engines, duration, &mut log)?,
        None => engines.iter().try_for_each(|engine| run_trials(args, engine, &trials, &mut log)).map(|()| true)?,
    };

    let Log { mut stream, results, .. } = log;
    let ending = if complete { Status::Done } else { Status::Interrupted };
    let status = results.iter().fold(ending, |status, outcome| status.and(outcome.status));
    let gpu_checked = results.iter().any(|outcome| outcome.engine.adapter.is_some());
    let verdict = format.render(&Verdict {
        header: Header::new("verify"),
        passed: status == Status::Done,
        complete,
        gpu_checked,
        results,
    })?;
    unless_reader_left(stream.put(|out| out.write_all(&verdict)))?;
    stream.finish().map(|()| status)
}

fn chosen_trials(only: &[String]) -> Result<Vec<Trial>> {
    let mut trials = trials();
    let names: Vec<&str> = trials.iter().map(|trial| trial.name).collect();
    if let Some(unknown) = only.iter().find(|name| !names.contains(&name.to_lowercase().as_str())) {
        refuse!("there is no trial `{unknown}`: {}", suggestion(unknown, &names));
    }
    trials.retain(|trial| only.is_empty() || only.iter().any(|name| name.eq_ignore_ascii_case(trial.name)));
    Ok(trials)
}

fn repeat(flag: &str, value: &str, walker: Option<u32>) -> Vec<String> {
    let walker = walker.into_iter().flat_map(|walker| ["--walker".into(), walker.to_string()]);
    ["verify", flag, value].map(String::from).into_iter().chain(walker).collect()
}

fn run_trials(args: &Args, engine: &Engine, trials: &[Trial], log: &mut Log<'_>) -> Result<()> {
    for trial in trials {
        let outcome = trial.run(engine, args.walker);
        let lost = matches!(outcome, Err(Error::Device(_)));
        let outcome =
            outcome.map_err(|error| with_repeat(error, engine, |walker| repeat("--only", trial.name, walker)));
        log.add(trial.name, engine.info(), outcome)?;
        if lost {
            break;
        }
    }
    Ok(())
}

/// Soaks the engines at the same time, as heat and power draw would have it. Returns false if a signal stopped them.
fn soak_together(args: &Args, mut engines: Vec<Engine>, duration: Duration, log: &mut Log<'_>) -> Result<bool> {
    // Unless told otherwise, the best kind of device there is: others would only take the CPU from its host thread.
    // A card is listed once for each API, so one API is enough.
    let kind = |engine: &Engine| engine.gpu().map(|gpu| (gpu.info.software, gpu.info.api.clone()));
    let best = engines.iter().find_map(kind);
    engines.retain(|engine| args.engines.names_any() || kind(engine) == best);

    let control = stop_on_signal()?;
    let soak_one = |engine: &Engine| {
        soak(engine, duration, args.walker, &control).map_err(|error| {
            // The others may have a long time to go.
            if !matches!(error, Error::Interrupted) {
                console::say(&format!("the soak has failed on {engine}"));
            }
            let time =
                |walker: Option<u32>| format!("{}s", if walker.is_some() { 1.0 } else { duration.as_secs_f64() });
            with_repeat(error, engine, |walker| repeat("--soak", &time(walker), walker))
        })
    };
    let start = Instant::now();
    let outcomes = args.console.with_progress(
        duration.as_secs(),
        || start.elapsed().as_secs(),
        || {
            std::thread::scope(|scope| {
                let threads: Vec<_> = engines.iter().map(|engine| scope.spawn(move || soak_one(engine))).collect();
                threads
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect::<Vec<_>>()
            })
        },
    );
    let mut finished = engines.iter().zip(outcomes).filter(|(_, outcome)| !matches!(outcome, Err(Error::Interrupted)));
    finished.try_for_each(|(engine, outcome)| log.add("soak", engine.info(), outcome))?;
    Ok(control.proceed().is_ok())
}

impl Log<'_> {
    fn add(&mut self, trial: &'static str, engine: EngineInfo, outcome: Result<String, Error>) -> Result<()> {
        let status = outcome.as_ref().map_or_else(Status::from, |_| Status::Done);
        let (passed, detail) = (outcome.is_ok(), outcome.unwrap_or_else(|error| error.to_string()));
        if self.live {
            let is_new = self.results.last().is_none_or(|last| last.engine != engine);
            let heading = if is_new { printable(&engine.to_string()) + "\n" } else { String::new() };
            let (mark, detail) =
                (if passed { "ok" } else { "FAILED" }, join(detail.lines().map(printable), "\n       "));
            unless_reader_left(self.stream.put(|out| writeln!(out, "{heading}  {mark:<6} {trial:<15} {detail}")))?;
        }
        self.results.push(Outcome { trial, engine, passed, detail, status });
        Ok(())
    }
}

impl Report for Verdict {
    /// The lines above it have already gone out.
    fn text(&self) -> String {
        let (all, failed) = (self.results.len() as u64, self.results.iter().filter(|outcome| !outcome.passed).count());
        let engines = plural(self.results.chunk_by(|a, b| a.engine == b.engine).count() as u64, "engine");
        let verdict = match failed {
            0 if !self.complete => "INTERRUPTED: nothing had failed".into(),
            0 => format!("PASSED: {} on {engines}", plural(all, "trial")),
            _ => format!("FAILED: {failed} of {} on {engines}", plural(all, "trial")),
        };
        let hardware =
            self.results.iter().filter_map(|outcome| outcome.engine.adapter.as_ref()).any(|adapter| !adapter.software);
        let reach = match (self.gpu_checked, hardware) {
            (false, _) => "; no GPU was checked",
            (true, false) => "; only software adapters were checked, no hardware GPU",
            (true, true) => "",
        };
        format!("\n{verdict}{reach}\n")
    }

    fn csv(&self) -> Table {
        let row = |Outcome { trial, engine, passed, detail, .. }: &Outcome| {
            [Cell::text(trial), Cell::text(engine), Cell::number(passed), Cell::text(detail)]
        };
        Table::new("trial,engine,passed,detail", self.results.iter().map(row))
    }
}
