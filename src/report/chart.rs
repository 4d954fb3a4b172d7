//! Charts, stacked as panels down a page.

use svg::Node;
use svg::node::element::{Circle, Group, Line};

use super::drawing::{BLUE, INK, label, page, rectangle, tidy};
use super::fitting::wrapped;
use crate::sampling::{Estimate, INTERVAL_95};
use crate::text::printable;

const NAMES: f64 = 250.0;
const PLOT: f64 = 440.0;
const FIGURES: f64 = 130.0;
const LINE: f64 = 24.0;
/// Between the lines of one name.
const LEADING: f64 = 15.0;
/// How much wider bold text is.
const BOLD: f64 = 1.1;
const GRID: &str = "#e2e6eb";

/// A value, and how far its 95% interval reaches on each side.
pub struct Mark {
    pub name: String,
    pub value: f64,
    pub margin: f64,
}

impl Mark {
    pub fn of(name: String, estimate: Option<Estimate>, scale: f64) -> Option<Self> {
        estimate.map(|Estimate { value, std_error }| Self {
            name,
            value: scale * value,
            margin: scale * INTERVAL_95 * std_error,
        })
    }

    fn name_lines(&self) -> Vec<String> {
        wrapped(&printable(&self.name), (NAMES - 10.0) / 12.0)
    }

    fn height(&self) -> f64 {
        LINE + LEADING * (self.name_lines().len() - 1) as f64
    }
}

pub struct Chart {
    title: String,
    marks: Group,
    /// How far down the page it has got.
    y: f64,
}

/// Round numbers that take in a range of values.
struct Axis {
    ticks: Vec<f64>,
    decimals: usize,
}

impl Axis {
    fn over(low: f64, high: f64) -> Self {
        let rough = if high > low { (high - low) / 5.0 } else { 1.0 };
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let first = (low / step).floor() as i64;
        let ticks = (first..=((high / step).ceil() as i64).max(first + 1)).map(|tick| tick as f64 * step).collect();
        Self { ticks, decimals: (-step.log10().floor()).max(0.0) as usize }
    }

    fn x(&self, value: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        NAMES + PLOT * (value - low) / (high - low)
    }
}

impl Chart {
    pub fn of_games(title: &str, job: &str, is_complete: bool) -> Self {
        let mut chart = Self { title: title.into(), marks: Group::new(), y: 0.0 };
        chart.text(title, 18.0, "bold");
        chart.note(&format!(
            "{}{job}. Error bars and ± are 95% intervals.",
            if is_complete { "" } else { "INCOMPLETE: " }
        ));
        chart
    }

    pub fn note(&mut self, text: &str) {
        self.text(text, 12.0, "normal");
    }

    fn text(&mut self, text: &str, size: f64, weight: &str) {
        let widening = if weight == "bold" { BOLD } else { 1.0 };
        for line in wrapped(&printable(text), (NAMES + PLOT + FIGURES) / (widening * size)) {
            self.y += 1.6 * size;
            self.marks.append(label(&line, (0.0, self.y), size).set("text-anchor", "start").set("font-weight", weight));
        }
    }

    fn heading(&mut self, text: &str) {
        self.y += LINE / 2.0;
        self.text(text, 14.0, "bold");
        self.y += LINE / 2.0;
    }

    fn line(&mut self, (x1, y1): (f64, f64), (x2, y2): (f64, f64), color: &str) {
        let line = Line::new().set("x1", tidy(x1)).set("y1", tidy(y1)).set("x2", tidy(x2)).set("y2", tidy(y2));
        self.marks.append(line.set("stroke", color).set("stroke-width", 1.3));
    }

    fn grid(&mut self, axis: &Axis, height: f64, unit: &str) {
        for &tick in &axis.ticks {
            self.line((axis.x(tick), self.y), (axis.x(tick), self.y + height), GRID);
            let text = format!("{tick:.*}{unit}", axis.decimals);
            self.marks.append(label(&text, (axis.x(tick), self.y + height + 10.0), 11.0));
        }
    }

    /// Bars from zero, with error bars.
    pub fn bars(&mut self, heading: &str, marks: &[Mark], unit: &str) {
        self.rows(heading, marks, unit, true);
    }

    /// Dots with error bars, on a scale that fits them, which shows small differences.
    pub fn dots(&mut self, heading: &str, marks: &[Mark], unit: &str) {
        self.rows(heading, marks, unit, false);
    }

    fn rows(&mut self, heading: &str, marks: &[Mark], unit: &str, has_bars: bool) {
        let ends = |mark: &Mark| [(mark.value - mark.margin).max(0.0), mark.value + mark.margin];
        let Some(high) = marks.iter().flat_map(ends).reduce(f64::max) else { return };
        let axis = Axis::over(if has_bars { 0.0 } else { marks.iter().flat_map(ends).fold(high, f64::min) }, high);
        self.heading(heading);
        self.grid(&axis, marks.iter().map(Mark::height).sum(), unit);
        for mark in marks {
            for (line, name) in (0..).map(f64::from).zip(mark.name_lines()) {
                let end = (NAMES - 10.0, self.y + LINE / 2.0 + LEADING * line);
                self.marks.append(label(&name, end, 12.0).set("text-anchor", "end"));
            }
            let y = self.y + mark.height() / 2.0;
            let x = axis.x(mark.value);
            let [left, right] = ends(mark).map(|end| axis.x(end));
            if has_bars {
                self.marks.append(rectangle((NAMES, y - 8.0), (x - NAMES, 16.0), "#7fb0dd"));
            } else {
                self.marks.append(Circle::new().set("cx", tidy(x)).set("cy", tidy(y)).set("r", 4).set("fill", BLUE));
            }
            self.line((left, y), (right, y), INK);
            [left, right].into_iter().for_each(|end| self.line((end, y - 5.0), (end, y + 5.0), INK));
            let figure = format!("{:.2}{unit} ± {:.2}", mark.value, mark.margin);
            self.marks.append(label(&figure, (NAMES + PLOT + 14.0, y), 12.0).set("text-anchor", "start"));
            self.y += mark.height();
        }
        self.y += LINE;
    }

    /// A column for each count, the first of which is at 1.
    pub fn histogram(&mut self, heading: &str, first: usize, counts: &[u64]) {
        const HEIGHT: f64 = 110.0;
        let Some(&most) = counts.iter().max() else { return };
        // Each bar is centred on its number.
        let edge = |place: usize| ((first + place) as f64 - 0.5).max(0.0);
        let axis = Axis::over(edge(0), edge(counts.len().max(5)));
        self.heading(heading);
        self.grid(&axis, HEIGHT, "");
        let outline = (0..).zip(counts).map(|(place, &count): (usize, _)| {
            format!("V{}H{}", tidy(self.y + HEIGHT * (1.0 - count as f64 / most as f64)), tidy(axis.x(edge(place + 1))))
        });
        let base = tidy(self.y + HEIGHT);
        let path = format!("M{} {base}{}V{base}Z", tidy(axis.x(edge(0))), outline.collect::<String>());
        self.marks.append(svg::node::element::Path::new().set("d", path).set("fill", BLUE));
        self.y += HEIGHT + LINE;
    }

    pub fn finish(self) -> String {
        page(&self.title, (-20.0, 0.0), (NAMES + PLOT + FIGURES + 40.0, self.y + LINE)).add(self.marks).to_string()
            + "\n"
    }
}
