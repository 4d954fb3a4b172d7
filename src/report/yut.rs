//! Yut answers, written one at a time so that they can be streamed, and the spread of all of them.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::monopoly::check_text;
use super::{Cell, Table, bar, duration};
use crate::document::Header;
use crate::engine::{Checked, Engine};
use crate::text::{join, with_commas};
use crate::yut::all::{Spread, rolls_numbered};
use crate::yut::board;
use crate::yut::cpu::halves::best_of;
use crate::yut::puzzle::{Detail, YutAnswer, YutRules, line_text, score_text};
use crate::yut::reference::{Move, replay};

/// The fields that end every yut document, once the run is over.
pub fn run_json(engine: &Engine, rules: YutRules, seconds: f64, complete: bool) -> Value {
    let mut run = json!(engine.info());
    (run["seconds"], run["complete"]) = (seconds.into(), complete.into());
    json!({ "rules": rules, "run": run, "check": Checked::from(engine.check) })
}

#[derive(Serialize)]
pub struct PuzzleJson<'a> {
    rolls: &'a [u8],
    best: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    games: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_games: Option<u64>,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_unplayable_roll: Option<usize>,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    piece: u8,
    from: String,
    to: String,
    score: u32,
    total: u32,
}

impl<'a> PuzzleJson<'a> {
    pub fn new(rules: YutRules, rolls: &'a [u8], answer: &YutAnswer) -> Self {
        let describe = |Move { piece, from, to, total, .. }: Move| MoveJson {
            piece: piece + 1,
            from: board::name(from),
            to: board::name(to),
            score: board::score(to),
            total,
        };
        Self {
            rolls,
            best: answer.best,
            games: answer.games.map(|games| games.all),
            best_games: answer.games.map(|games| games.best),
            first_unplayable_roll: answer.first_unplayable_roll(),
            moves: replay(rules, rolls, &answer.line).into_iter().map(describe).collect(),
        }
    }
}

pub fn csv_header(detail: Detail, with_moves: bool) -> String {
    let (games, moves) =
        (if detail == Detail::Games { ",games,best_games" } else { "" }, if with_moves { ",moves" } else { "" });
    format!("rolls,best{games}{moves}\n")
}

/// The score, then the games and the line if asked for, on one line.
pub fn write_answer(out: &mut impl Write, answer: &YutAnswer, with_moves: bool, separator: char) -> io::Result<()> {
    match answer.best {
        Some(best) => write!(out, "{best}")?,
        None => out.write_all(score_text(None).as_bytes())?,
    }
    if let Some(games) = answer.games {
        write!(out, "{separator}{}{separator}{}", games.all, games.best)?;
    }
    if with_moves {
        write!(out, "{separator}{}", line_text(&answer.line, " "))?;
    }
    out.write_all(b"\n")
}

/// One puzzle's answer for a person: the bare score first, as a judge wants it.
pub fn answer_text(rules: YutRules, rolls: &[u8], answer: &YutAnswer, with_moves: bool) -> String {
    let mut text = score_text(answer.best) + "\n";
    if let Some(games) = answer.games {
        text += &format!("games: {}\nbest games: {}\n", games.all, games.best);
    }
    if with_moves && answer.best.is_some() {
        text += &moves_table(&replay(rules, rolls, &answer.line));
    }
    text
}

pub fn moves_table(moves: &[Move]) -> String {
    let row = |(index, played): (usize, &Move)| {
        let [number, roll, piece] = [index + 1, played.roll.into(), usize::from(played.piece) + 1].map(Cell::number);
        let [from, to] = [played.from, played.to].map(|square| Cell::number(board::name(square)));
        [number, roll, piece, from, to, Cell::number(board::score(played.to)), Cell::number(played.total)]
    };
    Table::new("#,roll,piece,from,to,score,total", moves.iter().enumerate().map(row)).text()
}

/// CSV rows for consecutive ten-roll puzzles. There are millions, so the rolls are not formatted one by one.
pub fn write_all_rows(out: &mut impl Write, first: usize, scores: &[i16]) -> io::Result<()> {
    let mut row = *b"1 1 1 1 1 1 1 1 1 1,";
    for (number, &score) in (first..).zip(scores) {
        row.iter_mut().step_by(2).zip(rolls_numbered(number)).for_each(|(digit, roll)| *digit = b'0' + roll);
        out.write_all(&row)?;
        write_answer(out, &YutAnswer { best: best_of(score), ..YutAnswer::default() }, false, ',')?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct SpreadJson<'a> {
    #[serde(flatten)]
    pub header: Header,
    #[serde(flatten)]
    pub run: Value,
    #[serde(flatten)]
    pub spread: &'a Spread,
}

pub fn spread_text(spread: &Spread, engine: &Engine, seconds: f64) -> String {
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
