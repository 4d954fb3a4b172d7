//! `dicewalk judge`

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::console::Console;
use super::output::OutputArgs;
use super::signals::stop_on_signal;
use super::subprocess::{self, Finished};
use crate::control::Control;
use crate::document::Header;
use crate::error::Error;
use crate::report::yut::moves_table;
use crate::report::{Cell, Report, Table};
use crate::text::{join, parse_count, parse_duration, plural, shortened};
use crate::yut::puzzle::{YutAnswer, YutRules, score_text};
use crate::yut::reference::replay;
use crate::yut::trials::{FINISHED_PASSES, TELLING, random_puzzles};
use crate::{Options, yut_answer};

const EXAMPLES: &str = "\
COMMAND is run once a puzzle. It gets ten rolls on one line of standard input, and must print the best score.

Examples:
  dicewalk judge -- python3 solution.py
  dicewalk judge --puzzles 1000 --timeout 2s -- ./a.out";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many puzzles to try: the telling ones, then random ones
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_count)]
    puzzles: u64,
    /// How long one puzzle may take
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    timeout: Duration,
    /// Picks the random puzzles
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// Judge by the rule that lets a finished piece use up a roll
    #[arg(long)]
    finished_may_pass: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
    /// Your program and its arguments; no shell is involved
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Judgement {
    #[serde(flatten)]
    header: Header,
    passed: bool,
    /// Those tried, a failed one included.
    puzzles: u64,
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    /// `wrong answer`, `hang`, `crash` or `nonsense`.
    verdict: &'static str,
    rolls: Vec<u8>,
    expected: Option<u32>,
    output: String,
    explanation: Option<String>,
    #[serde(skip)]
    best_line: String,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.puzzles == 0 {
        crate::error::refuse!("--puzzles must be at least 1");
    }
    let (destination, control) = (args.output.destination()?, stop_on_signal()?);
    let telling = TELLING.iter().map(|&(rolls, mistake)| (rolls.to_vec(), Some(mistake)));
    let trials = telling.chain(random_puzzles(args.seed, 10).map(|rolls| (rolls, None))).take(args.puzzles as usize);
    let judge =
        || trials.map(|(rolls, mistake)| try_puzzle(args, rolls, mistake, &control)).find_map(Result::transpose);
    let failure = args.console.with_progress(args.puzzles, || control.done(), judge).transpose()?;
    let judgement =
        Judgement { header: Header::new("judge"), passed: failure.is_none(), puzzles: control.done(), failure };
    destination.write(&args.output.format().render(&judgement)?)?;
    Ok(Status::passed_if(judgement.passed))
}

fn try_puzzle(args: &Args, rolls: Vec<u8>, mistake: Option<&str>, control: &Control) -> Result<Option<Failure>> {
    let rules = YutRules { finished_may_pass: args.finished_may_pass, ..YutRules::default() };
    let YutAnswer { best: expected, line, .. } = yut_answer(&rolls, rules, &Options::default())?;
    let Finished { status, stdout, stderr } =
        subprocess::run(&args.command, &(join(&rolls, " ") + "\n"), args.timeout, control).map_err(|cause| {
            let program = args.command[0].to_string_lossy();
            let advice = if program.contains(' ') { "; no shell is involved, so give each word apart" } else { "" };
            Error::Input(format!("cannot run `{program}`: {cause}{advice}"))
        })?;
    control.advance(1)?;

    let output = stdout.trim_start_matches('\u{feff}').trim().to_owned();
    let last_words =
        stderr.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!("; it said: {}", shortened(line, 200)));
    let (verdict, explanation) = match (status, output.parse::<i64>()) {
        (None, _) => ("hang", Some(format!("It timed out: it had not finished after {:?}.", args.timeout))),
        (Some(status), _) if !status.success() => {
            ("crash", Some(format!("It ended with {status}{}", last_words.unwrap_or_default())))
        }
        (_, Err(_)) => {
            ("nonsense", Some("Its output is not a whole number: it should print the score and nothing else.".into()))
        }
        (_, Ok(answer)) if Some(answer) == expected.map(i64::from) => return Ok(None),
        (_, Ok(answer)) => ("wrong answer", explain(&rolls, rules, answer, mistake)?),
    };
    let best_line = moves_table(&replay(rules, &rolls, &line));
    Ok(Some(Failure { verdict, rolls, expected, output, explanation, best_line }))
}

fn explain(rolls: &[u8], rules: YutRules, answer: i64, mistake: Option<&str>) -> Result<Option<String>> {
    let other_rule = YutRules { finished_may_pass: !rules.finished_may_pass, ..rules };
    let by_other_rule = yut_answer(rolls, other_rule, &Options::default())?.best.map(i64::from) == Some(answer);
    Ok(match (by_other_rule, rules.finished_may_pass) {
        (true, true) => Some("This answer is right without --finished-may-pass.".into()),
        (true, false) => Some(
            "--finished-may-pass explains this answer: it is what comes of letting a finished piece use up a roll."
                .into(),
        ),
        // The mistake of letting finished pieces pass has just been ruled out.
        (false, false) => (mistake.filter(|&mistake| mistake != FINISHED_PASSES))
            .map(|mistake| format!("One mistake that this input exposes: {mistake}.")),
        (false, true) => None,
    })
}

impl Report for Judgement {
    fn text(&self) -> String {
        let Some(Failure { verdict, rolls, expected, output, explanation, best_line }) = &self.failure else {
            return format!("passed: {} answered correctly\n", plural(self.puzzles, "puzzle"));
        };
        let output = if output.is_empty() { "(nothing)".into() } else { shortened(output, 100) };
        let explanation = explanation.as_ref().map(|text| format!("\n{text}\n")).unwrap_or_default();
        let (number, input, expected) = (self.puzzles, join(rolls, " "), score_text(*expected));
        format!(
            "FAILED on puzzle {number}: {verdict}\n  input:    {input}\n  expected: {expected}\n  yours:    {output}\n\
             {explanation}\nThe best line:\n{best_line}"
        )
    }

    fn csv(&self) -> Table {
        let failure = self.failure.as_ref();
        let row = [
            Cell::text(failure.map_or("passed", |failure| failure.verdict)),
            Cell::number(self.puzzles),
            Cell::maybe(failure.map(|failure| join(&failure.rolls, " "))),
            Cell::maybe(failure.and_then(|failure| failure.expected)),
            Cell::text(failure.map_or("", |failure| &failure.output)),
        ];
        Table::new("verdict,puzzles,rolls,expected,output", [row])
    }
}
