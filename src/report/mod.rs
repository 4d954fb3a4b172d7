//! Results as text, CSV and SVG. Their JSON is their own `Serialize`.

mod bench;
pub mod board_svg;
mod compare;
mod drawing;
pub mod monopoly;
mod table;
pub mod yut;
pub mod yut_all;
pub mod yut_svg;

pub use bench::markdown;
pub use table::{Cell, Table};

use crate::engine::Check;

/// A result that can be shown in every format.
pub trait Report: serde::Serialize {
    fn text(&self) -> String;
    fn csv(&self) -> Table;
}

/// A bar of `share` times `columns`, to an eighth of a column.
fn bar(share: f64, columns: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * 8.0 * columns as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

fn check_text(check: Check) -> &'static str {
    match check {
        Check::Off => "off; nothing was replayed on the reference",
        Check::Sample => "passed; a sample of the work was replayed on the reference",
        Check::Full => "passed; all of the work was replayed on the reference",
    }
}
