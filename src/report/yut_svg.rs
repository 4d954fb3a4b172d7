//! A line of play drawn on the yut board.

use svg::Node;
use svg::node::element::{Circle, Line, Path, Polygon};

use super::drawing::{INK, label, page, tidy};
use crate::text::{join, shortened};
use crate::yut::board::{self, CENTRE, FINISH, FORTY, START, Square};
use crate::yut::puzzle::{MAX_PIECES, score_text};
use crate::yut::reference::Move;

/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
const PIECE_COLORS: [&str; MAX_PIECES] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b07d00", "#56b4e9"];
const SIDE: f64 = 560.0;
const RADIUS: f64 = 21.0;
const MOVES_PER_COLUMN: usize = 32;

type Point = (f64, f64);

pub fn draw(rolls: &[u8], best: Option<u32>, moves: &[Move]) -> String {
    let title = format!("Rolls {}: best score {}", shortened(&join(rolls, " "), 48), score_text(best));
    let columns = moves.len().div_ceil(MOVES_PER_COLUMN) as f64;
    let mut page = page(&title, (-70.0, -110.0), (SIDE + 230.0 + 340.0 * columns, SIDE + 250.0));
    page.append(label(&title, (-25.0, -80.0), 19.0).set("text-anchor", "start"));

    for square in START..FINISH {
        for next in [board::next(square), board::first_step(square)] {
            let ((x1, y1), (x2, y2)) = (place(square), place(next));
            let road = Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
            page.append(road.set("stroke", "#d5dae1").set("stroke-width", 3));
        }
    }
    for square in START..=FINISH {
        let turns = board::first_step(square) != board::next(square);
        page.append(disc(place(square), RADIUS, if turns { "#dbe9f8" } else { "white" }).set("stroke", INK));
        let (text, size) = if board::score(square) == 0 {
            (board::name(square), 12.0)
        } else {
            (board::score(square).to_string(), 15.0)
        };
        page.append(label(&text, place(square), size));
    }
    for (index, played) in moves.iter().enumerate() {
        let color = PIECE_COLORS[usize::from(played.piece)];
        if played.from != played.to {
            arrow(&mut page, played, index + 1, color);
        }
        let (from, to) = (board::name(played.from), board::name(played.to));
        let text = format!("{}. piece {}: {from} → {to}, total {}", index + 1, played.piece + 1, played.total);
        let at = (SIDE + 150.0 + 340.0 * (index / MOVES_PER_COLUMN) as f64, 21.0 * (index % MOVES_PER_COLUMN) as f64);
        page.append(label(&text, at, 14.0).set("text-anchor", "start").set("fill", color));
    }
    page.to_string() + "\n"
}

fn between(from: Point, to: Point, share: f64) -> Point {
    (tidy(from.0 + (to.0 - from.0) * share), tidy(from.1 + (to.1 - from.1) * share))
}

fn place(square: Square) -> Point {
    let corner = |index: u8| [(SIDE, SIDE), (SIDE, 0.0), (0.0, 0.0), (0.0, SIDE)][usize::from(index % 4)];
    let inward = |from: u8, step: u8, steps: u8| {
        between(corner(from), (SIDE / 2.0, SIDE / 2.0), f64::from(step) / f64::from(steps))
    };
    match square {
        START => (SIDE + 95.0, SIDE - 35.0),
        1..=FORTY => between(corner(square / 5), corner(square / 5 + 1), f64::from(square % 5) / 5.0),
        21..=23 => inward(1, square - 20, 4),
        24..=25 => inward(2, square - 23, 3),
        26..=28 => inward(3, square - 25, 4),
        CENTRE..FINISH => inward(0, FINISH - square, 3),
        _ => (SIDE + 45.0, SIDE + 90.0),
    }
}

fn disc((x, y): Point, radius: f64, fill: &str) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill)
}

/// A numbered curve. Each piece bows out by its own amount, so that moves along one road do not hide each other.
fn arrow(page: &mut svg::Document, played: &Move, number: usize, color: &str) {
    let toward =
        |from: Point, to: Point, distance: f64| between(from, to, distance / (to.0 - from.0).hypot(to.1 - from.1));
    let aside = |at: Point, from: Point, to: Point, distance: f64| {
        toward(at, (at.0 - (to.1 - from.1), at.1 + (to.0 - from.0)), distance)
    };
    let (from, to) = (place(played.from), place(played.to));
    let bow = [56.0, -56.0, 84.0, -84.0, 112.0, -112.0][usize::from(played.piece)];
    let bend = aside(between(from, to, 0.5), from, to, bow);
    let (start, tip, neck) = (toward(from, bend, RADIUS), toward(to, bend, RADIUS), toward(to, bend, RADIUS + 11.0));

    let curve = Path::new().set("d", format!("M{} {}Q{} {} {} {}", start.0, start.1, bend.0, bend.1, neck.0, neck.1));
    page.append(curve.set("fill", "none").set("stroke", color).set("stroke-width", 2.5));
    let head = [tip, aside(neck, neck, tip, 5.5), aside(neck, neck, tip, -5.5)].map(|(x, y)| format!("{x},{y}"));
    page.append(Polygon::new().set("points", head.join(" ")).set("fill", color));
    let middle = between(between(start, neck, 0.5), bend, 0.5);
    page.append(disc(middle, 10.0, color));
    page.append(label(&number.to_string(), middle, 11.0).set("fill", "white"));
}
