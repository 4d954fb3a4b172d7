//! A board drawn as a ring, shaded by probability.

use std::f64::consts::TAU;

use svg::Node;
use svg::node::element::Path;

use super::drawing::{INK, label, page, tidy};
use super::monopoly::{heading, settings};
use crate::board::Board;
use crate::monopoly::odds::Odds;
use crate::text::{plural, shortened};

const RING_WIDTH: f64 = 64.0;
const NAME_ROOM: f64 = 225.0;

pub fn draw(board: &Board, odds: &Odds) -> String {
    // The ring grows with the board, so that every square has room for a line of text.
    let squares = board.squares.len() as f64;
    let inner = (squares * 17.0 / TAU).max(190.0).round();
    let (outer, reach) = (inner + RING_WIDTH, inner + RING_WIDTH + NAME_ROOM);
    let mut page = page(&heading(odds), (-reach, -reach), (2.0 * reach, 2.0 * reach));

    let most = odds.share(odds.ranking()[0]).max(f64::MIN_POSITIVE);
    for (index, square) in board.squares.iter().enumerate() {
        let (turns, depth) = ((index as f64 - 0.5) / squares..(index as f64 + 0.5) / squares, odds.share(index) / most);
        page.append(sector(&turns, inner, outer).set("fill", shade(depth)));
        if let Some(color) = square.rgb() {
            page.append(sector(&turns, outer, outer + 9.0).set("fill", hex(color)));
        }
        // Text on the left half is turned over, so that none reads upside down.
        let degrees = 360.0 * index as f64 / squares - 90.0;
        let (side, anchor, degrees) =
            if degrees <= 90.0 { (1.0, "start", degrees) } else { (-1.0, "end", degrees - 180.0) };
        let rotation = format!("rotate({})", tidy(degrees));
        let figure = odds.squares[index].probability.map_or("–".into(), |share| format!("{:.2}%", 100.0 * share));
        let figure = label(&figure, (side * (inner + RING_WIDTH / 2.0), 0.0), 13.0);
        page.append(figure.set("fill", if depth > 0.6 { "white" } else { INK }).set("transform", &*rotation));
        let name = label(&format!("{index} {}", shortened(&square.name, 24)), (side * (outer + 15.0), 0.0), 13.0);
        page.append(name.set("text-anchor", anchor).set("transform", rotation));
    }

    let (scale, centre) = (inner / 190.0, caption(odds));
    for (line, (text, size)) in centre.iter().enumerate() {
        let height = 22.0 * (line as f64 - (centre.len() - 1) as f64 / 2.0);
        page.append(label(text, (0.0, scale * height), tidy(scale * size)));
    }
    page.to_string() + "\n"
}

/// Lines and their sizes. A picture is passed on without its report, so it says all that qualifies the figures.
fn caption(odds: &Odds) -> Vec<(String, f64)> {
    let mut details = vec!["share of rolls that end on each square".to_owned()];
    details.extend(settings(odds).chunks(2).map(|settings| settings.join(", ")));
    details.push(odds.run.sample.map_or("solved exactly".into(), |sample| {
        let part = sample.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        format!("from {}{part}", plural(sample.rolls_done, "roll"))
    }));
    details.extend((!odds.is_complete()).then(|| "incomplete".into()));
    details.extend((!odds.warnings.is_empty()).then(|| "doubtful: see the run's warnings".into()));
    let doubt = if odds.modal_settled { "" } else { " (not settled)" };
    let mut lines = vec![(shortened(&odds.board.name, 30), 19.0)];
    lines.extend(details.into_iter().map(|detail| (detail, 13.0)));
    lines.extend(odds.modal.as_ref().map(|modal| (format!("modal string {modal}{doubt}"), 15.0)));
    lines
}

/// A piece of a ring, between two fractions of a turn clockwise from the top.
fn sector(turns: &std::ops::Range<f64>, inner: f64, outer: f64) -> Path {
    let point = |radius: f64, turn: f64| {
        format!("{} {}", tidy(radius * (TAU * turn).sin()), tidy(-radius * (TAU * turn).cos()))
    };
    let (a, b, c, d) =
        (point(outer, turns.start), point(outer, turns.end), point(inner, turns.end), point(inner, turns.start));
    Path::new()
        .set("d", format!("M{a}A{outer} {outer} 0 0 1 {b}L{c}A{inner} {inner} 0 0 0 {d}Z"))
        .set("stroke", "white")
}

/// From pale at 0 to deep blue at 1.
fn shade(depth: f64) -> String {
    hex([(244.0, 8.0), (248.0, 69.0), (253.0, 148.0)].map(|(pale, deep)| (pale + (deep - pale) * depth) as u8))
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
