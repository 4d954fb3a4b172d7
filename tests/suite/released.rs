//! What release 0.1.0 offered, which every later one must. The fixture is that release's own output.

use dicewalk::{
    Backend, Board, Check, Error, Mismatch, Odds, Options, Sampling, SquareOdds, YutAnswer, YutRules, monopoly_odds,
    yut_answer,
};
use serde_json::Value;

use crate::stored::with_fixtures;

const COMMANDS: &str = include_str!("../fixtures/release-0.1.0/commands.jsonl");

/// Fields and warnings may have been added. `"any"` stands for a value that depends on the machine, or is prose.
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::String(text)) if text == "any" => {}
        (Value::Array(now), Value::Array(then)) if place.ends_with("/warnings") => assert!(now.len() >= then.len()),
        (Value::Object(now), Value::Object(then)) => then.iter().for_each(|(key, then)| {
            assert_keeps(
                now.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone")),
                then,
                &format!("{place}/{key}"),
            )
        }),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, place))
        }
        (Value::Number(now), Value::Number(then)) if then.is_f64() => {
            let (now, then) = (now.as_f64().unwrap(), then.as_f64().unwrap());
            assert!((now - then).abs() <= 1e-12 * then.abs(), "{place}: {now}, not {then}");
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn commands_give_the_json_and_exit_status_that_they_did() {
    let folder = with_fixtures();
    folder.write("puzzles.txt", include_str!("../fixtures/release-0.1.0/puzzles.txt"));
    for case in COMMANDS.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let command = case["command"].as_str().unwrap();
        let with_format = match command.split_once(" -- ") {
            Some((flags, program)) => format!("{flags} --format json -- {program}"),
            None => format!("{command} --format json"),
        };
        let ran = folder.run(&with_format).exits(case["exit"].as_i64().unwrap() as i32);
        if case["json"].is_null() {
            assert_eq!(ran.out, "", "{command}");
        } else {
            assert_keeps(&ran.json(), &case["json"], command);
            folder.write("last.json", &ran.out);
        }
    }
}

#[test]
fn a_program_on_the_public_api_still_compiles_and_gets_its_answers() {
    fn plain_data<T: Clone + std::fmt::Debug + Send + Sync + Unpin + std::panic::UnwindSafe + 'static>(_: &T) {}
    fn error<T: std::error::Error + Send + Sync + 'static>(_: &T) {}

    let mut board = Board::load("euler").unwrap();
    board.set_rule("dice", "2d4").unwrap();
    let (mut sampling, mut options, mut rules) = (Sampling::default(), Options::default(), YutRules::default());
    (sampling.rolls, sampling.walkers, sampling.seed) = (Some(1_000_003), None, 0);
    (sampling.burn_in, sampling.first, sampling.precision) = (None, None, None);
    (options.backend, options.adapter, options.threads, options.check) = (Backend::Cpu, None, Some(2), Check::Full);

    let odds: Odds = monopoly_odds(&board, &sampling, &options).unwrap();
    let pinned: Value = serde_json::from_str(COMMANDS.lines().next().unwrap()).unwrap();
    let read_back: Odds = serde_json::from_str(&serde_json::to_string(&odds).unwrap()).unwrap();
    assert_keeps(&serde_json::json!(read_back.squares()), &pinned["json"]["squares"], "squares");
    assert_eq!(odds.modal(), pinned["json"]["modal"].as_str());
    assert!(odds.modal_settled() == pinned["json"]["modal_settled"] && odds.warnings().is_empty());
    let SquareOdds { index, name, group, count, probability, std_error, end_of_turn, .. } = odds.squares()[10].clone();
    assert_eq!((index, &*name, group, end_of_turn), (10, "JAIL", None, None));
    assert!(probability == count.map(|count| count as f64 / 1_000_003.0) && std_error > Some(0.0));

    (rules.pieces, rules.finished_may_pass, options.backend) = (4, true, Backend::Reference);
    let answer = yut_answer(&[5, 5, 5, 5, 5, 5, 5, 1, 1, 1], rules, &options).unwrap();
    assert!(answer.best == Some(178) && answer.line.len() == 10 && answer != YutAnswer::default());

    (sampling.rolls, options.backend) = (Some(0), Backend::Exact);
    let refusals = [
        monopoly_odds(&board, &sampling, &options).unwrap_err(),
        yut_answer(&[], rules, &Options::default()).unwrap_err(),
        Board::parse("").unwrap_err(),
    ];
    let message = |error: &Error| match error {
        Error::Input(text) => Ok(text.clone()),
        Error::Device(text) => Err(text.clone()),
        Error::Mismatch(mismatch) => Err(<Mismatch as ToString>::to_string(mismatch)),
        Error::Interrupted | _ => Err(String::new()),
    };
    assert!(refusals.iter().all(|refusal| message(refusal) == Ok(refusal.to_string())));
    error(&refusals[0]);
    plain_data(&(board, sampling, options, rules, odds, answer, [Backend::Auto, Backend::Gpu], Check::Off));
    assert_eq!(<Backend as clap::ValueEnum>::from_str("gpu", false), Ok(Backend::Gpu));
    assert_eq!(<Check as clap::ValueEnum>::from_str("sample", false), Ok(Check::Sample));
}
