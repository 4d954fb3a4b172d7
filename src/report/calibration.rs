//! What calibrating chose for each device, and what that gained.

use super::bench::{SOFTWARE_WARNING, failure_text};
use super::{Cell, Grid, Markup, Report};
use crate::bench::calibration::{Calibrated, Calibration, Candidate, Settled};
use crate::text::join;

const LEGEND: &str = "Each gain is over the usual value, with the choices above it already made.\n\
    A value is chosen only if it gains at least 3%, or 5% without checks, and does so run after run.\n";

impl Report for Calibration {
    fn text(&self) -> String {
        document(self, Markup::Text)
    }

    fn csv(&self) -> Grid {
        let mut rows = Vec::new();
        for Calibrated { adapter, choices, .. } in &self.devices {
            for Settled { name, usual, chosen, candidates, .. } in choices {
                let others = candidates.iter().map(|candidate| (&candidate.value, candidate.ratio));
                rows.extend([(usual, Some(1.0))].into_iter().chain(others).map(|(value, ratio)| {
                    let [adapter, api, name, shown] = [&adapter.name, &adapter.api, name, value].map(Cell::text);
                    [adapter, api, name, shown, Cell::maybe(ratio), Cell::number(value == chosen)]
                }));
            }
        }
        Grid::new("adapter,api,choice,value,ratio,chosen", rows)
    }

    fn markdown(&self) -> String {
        document(self, Markup::Markdown)
    }
}

fn document(calibration: &Calibration, markup: Markup) -> String {
    let mut sections = Vec::new();
    for Calibrated { adapter, profile, choices } in &calibration.devices {
        let table = markup.table(&Grid::new("choice,usual,chosen,gain,also tried", choices.iter().map(row)));
        let totals = choices.chunk_by(|a, b| a.workload == b.workload).map(|choices| {
            format!("{} on {}", percent(choices.iter().map(|choice| choice.gain).product()), choices[0].workload)
        });
        let mut section = markup.heading(&adapter.to_string()) + &table;
        section += &markup.line(&format!("In all, that gains {}.", join(totals, ", ")));
        section.extend(profile.iter().map(|path| markup.line(&format!("Later runs will use the profile in {path}."))));
        sections.push(section);
        let wrong = choices.iter().flat_map(|choice| &choice.candidates).filter_map(|tried| tried.failure.as_deref());
        sections.extend(wrong.map(|failure| failure_text(failure, markup)));
    }
    sections.extend(calibration.failures.iter().map(|failure| failure_text(failure, markup)));
    sections.extend((!calibration.devices.is_empty()).then(|| LEGEND.into()));
    if calibration.devices.iter().any(|device| device.adapter.software) {
        sections.push(SOFTWARE_WARNING.into());
    }
    sections.join("\n")
}

fn row(Settled { name, usual, chosen, gain, candidates, .. }: &Settled) -> [Cell; 5] {
    let describe =
        |Candidate { value, ratio, .. }: &Candidate| format!("{value} ({})", ratio.map_or("WRONG".into(), percent));
    let others = join(candidates.iter().filter(|candidate| candidate.value != *chosen).map(describe), ", ");
    [Cell::text(name), Cell::text(usual), Cell::text(chosen), Cell::number(percent(*gain)), Cell::text(others)]
}

fn percent(ratio: f64) -> String {
    format!("{:+}%", (100.0 * (ratio - 1.0)).round() as i64)
}
