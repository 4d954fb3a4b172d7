//! `dicewalk bench`

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use super::Status;
use super::console::{self, Console};
use super::engines::{EngineSetArgs, Family, FaultArg, with_repeat};
use super::output::{Destination, Format, OutputArgs};
use crate::bench::{BenchRecord, Measurement, Workload, measure};
use crate::control::Control;
use crate::error::Error;
use crate::report;
use crate::text::{name_of, parse_duration};

const EXAMPLES: &str = "\
Examples:
  dicewalk bench
  dicewalk bench --adapter 0 --format markdown
  dicewalk bench --output new.json && dicewalk compare old.json new.json --fail-below 0.9";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only these workloads
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    workload: Vec<Workload>,
    /// Timed runs of each workload
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// About how long each timed run should take
    #[arg(long, value_name = "TIME", default_value = "250ms", value_parser = parse_duration)]
    time: Duration,
    #[command(flatten)]
    fault: FaultArg,
    #[command(flatten)]
    output: OutputArgs<BenchFormat>,
    #[command(flatten)]
    console: Console,
    #[command(flatten)]
    engines: EngineSetArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum BenchFormat {
    #[default]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

pub fn run(args: &Args) -> Result<Status> {
    let (destination, cpu) = (args.output.destination()?, args.engines.cpu()?);
    let workloads = if args.workload.is_empty() { Workload::value_variants() } else { &args.workload };
    let mut engines =
        args.engines.start(&[Family::Reference, Family::Cpu, Family::Gpu], &[cpu.path()], args.console)?;
    args.fault.apply_to_all(&mut engines)?;

    let (mut results, mut failures, progress) = (Vec::new(), Vec::new(), Control::default());
    args.console.with_progress(
        (engines.len() * workloads.len()) as u64,
        || progress.done(),
        || {
            for (engine, startup_seconds) in engines {
                // Once an engine has failed, its other figures would not be worth having.
                let measured = engine.and_then(|engine| {
                    workloads.iter().try_for_each(|&workload| {
                        let repeat = |_| vec!["bench".into(), "--workload".into(), name_of(&workload)];
                        let measured = measure(&engine, workload, args.repeats, args.time.as_secs_f64());
                        results.push(Measurement {
                            startup_seconds,
                            ..measured.map_err(|error| with_repeat(error, &engine, repeat))?
                        });
                        progress.advance(1)
                    })
                });
                failures.extend(measured.err());
            }
        },
    );

    let status = failures.iter().fold(Status::Done, |status, failure| status.and(failure.into()));
    // Text on a terminal shows them itself.
    let is_text = matches!((&destination, args.output.format()), (Destination::Stdout, BenchFormat::Text));
    if !(is_text && std::io::stdout().is_terminal()) {
        failures.iter().for_each(|failure| console::say(&format!("error: {failure}")));
    }
    let record = BenchRecord::new(&cpu, results, failures.iter().map(Error::to_string).collect());
    destination.write(&match args.output.format() {
        BenchFormat::Text => Format::Text.render(&record)?,
        BenchFormat::Json => Format::Json.render(&record)?,
        BenchFormat::Csv => Format::Csv.render(&record)?,
        BenchFormat::Markdown => report::markdown(&record).into(),
    })?;
    Ok(status)
}
