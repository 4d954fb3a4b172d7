//! What the SVG drawings have in common.

use svg::Document;
use svg::node::element::{Circle, Polyline, Rectangle, Text, Title};

use crate::text::{join, printable};

pub const INK: &str = "#1c2430";
pub const BLUE: &str = "#2166ac";
pub const GREY: &str = "#a8b0ba";

/// A white page that reaches from `corner` over `size`.
pub fn page(title: &str, corner: (f64, f64), size: (f64, f64)) -> Document {
    Document::new()
        .set("viewBox", (corner.0, corner.1, size.0, size.1))
        .set("width", size.0)
        .set("height", size.1)
        .set("font-family", "sans-serif")
        .add(Title::new(printable(title)))
        .add(rectangle(corner, size, "white"))
}

pub fn rectangle((x, y): (f64, f64), (width, height): (f64, f64), fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", tidy(x))
        .set("y", tidy(y))
        .set("width", tidy(width))
        .set("height", tidy(height))
        .set("fill", fill)
}

pub fn dot((x, y): (f64, f64), radius: f64, fill: &str) -> Circle {
    Circle::new().set("cx", tidy(x)).set("cy", tidy(y)).set("r", radius).set("fill", fill)
}

pub fn polyline(points: &[(f64, f64)], color: &str) -> Polyline {
    let points = join(points.iter().map(|&(x, y)| format!("{},{}", tidy(x), tidy(y))), " ");
    Polyline::new().set("points", points).set("fill", "none").set("stroke", color).set("stroke-width", 2)
}

/// Text centred on a point.
pub fn label(text: &str, (x, y): (f64, f64), size: f64) -> Text {
    let text = Text::new(printable(text)).set("x", tidy(x)).set("y", tidy(y + 0.35 * size));
    text.set("font-size", size).set("text-anchor", "middle").set("fill", INK)
}

/// Rounds a coordinate, to keep files small.
pub fn tidy(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
