//! The scores of all ten-roll puzzles.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::yut::{run_json, write_score};
use super::{Cell, Table, bar, check_text, duration};
use crate::document::Header;
use crate::engine::Engine;
use crate::text::{join, with_commas};
use crate::yut::all::{Spread, rolls_numbered};
use crate::yut::cpu::halves::best_of;
use crate::yut::puzzle::YutRules;

/// CSV rows for consecutive ten-roll puzzles. There are millions, so the rolls are not formatted one by one.
pub fn write_rows(out: &mut impl Write, first: usize, scores: &[i16]) -> io::Result<()> {
    if first == 0 {
        out.write_all(b"rolls,best\n")?;
    }
    let mut row = *b"1 1 1 1 1 1 1 1 1 1,";
    for (number, &score) in (first..).zip(scores) {
        row.iter_mut().step_by(2).zip(rolls_numbered(number)).for_each(|(digit, roll)| *digit = b'0' + roll);
        out.write_all(&row)?;
        write_score(out, best_of(score))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

pub fn json<'a>(spread: &'a Spread, engine: &Engine, rules: YutRules, seconds: f64) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        header: Header,
        #[serde(flatten)]
        run: Value,
        #[serde(flatten)]
        spread: &'a Spread,
    }
    Document { header: Header::new("yut-all"), run: run_json(engine, rules, seconds, true), spread }
}

pub fn text(spread: &Spread, engine: &Engine, seconds: f64) -> String {
    const STEP: u32 = 10;
    let mut lines = vec![format!("All {} ten-roll puzzles", with_commas(spread.puzzles)), String::new()];
    if let (Some(min), Some(max)) = (spread.min, spread.max) {
        let band = |low: u32| (low, spread.histogram.range(low..low + STEP).map(|(_, puzzles)| puzzles).sum::<u64>());
        let bands: Vec<(u32, u64)> = (min / STEP..=max / STEP).map(|index| band(index * STEP)).collect();
        let most = bands.iter().map(|&(_, puzzles)| puzzles).max().unwrap_or(1) as f64;
        let rows = bands.iter().map(|&(low, puzzles)| {
            let scores = Cell::number(format!("{low}–{}", low + STEP - 1));
            [scores, Cell::number(with_commas(puzzles)), Cell::text(bar(puzzles as f64 / most, 48))]
        });
        lines.push(Table::new("best score,puzzles,", rows).text());
        lines.push(format!("Least:    {min}, for {}", join(spread.min_rolls.iter().flatten(), " ")));
        lines.push(format!("Greatest: {max}, for {}", join(spread.max_rolls.iter().flatten(), " ")));
        lines.push(format!("Sum:      {}, over {} different scores", with_commas(spread.sum), spread.histogram.len()));
    }
    if spread.unplayable > 0 {
        lines.push(format!("None:     {} cannot be played to the end", with_commas(spread.unplayable)));
    }
    lines.push(format!("Engine:   {engine}, {}", duration(seconds)));
    lines.push(format!("Check:    {}\n", check_text(engine.check)));
    lines.join("\n")
}
