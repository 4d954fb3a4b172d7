//! Rows and columns, written so that users' text stays text.

use std::fmt::Display;

use comfy_table::{CellAlignment, presets};

use crate::text::{in_markdown, printable, shortened};

/// Longer text is cut short in a terminal, but never in CSV.
const WIDEST_CELL: usize = 72;

pub enum Cell {
    /// Anything that may have come from a user or a driver.
    Text(String),
    Number(String),
}

impl Cell {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    pub fn number(number: impl Display) -> Self {
        Self::Number(number.to_string())
    }

    /// Empty for `None`.
    pub fn maybe(number: Option<impl Display>) -> Self {
        Self::Number(number.map(|number| number.to_string()).unwrap_or_default())
    }

    fn in_csv(&self) -> String {
        match self {
            // A spreadsheet would run these as formulas.
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{}", printable(text)),
            Self::Text(text) | Self::Number(text) => printable(text),
        }
    }
}

pub struct Grid {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Grid {
    /// The header has commas between its names.
    pub fn new<R: Into<Vec<Cell>>>(header: &str, rows: impl IntoIterator<Item = R>) -> Self {
        Self::with_header(header.split(',').map(Into::into), rows)
    }

    /// For a header that may hold users' text.
    pub fn with_header<R: Into<Vec<Cell>>>(
        header: impl IntoIterator<Item = String>,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        Self { header: header.into_iter().collect(), rows: rows.into_iter().map(Into::into).collect() }
    }

    pub fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.header.iter().map(|name| Cell::text(name).in_csv()))?;
        self.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(Cell::in_csv)))?;
        writer.into_inner().map_err(|error| error.into_error().into())
    }

    /// Lined up for a terminal, without the columns that have nothing in them.
    pub fn text(&self) -> String {
        self.laid_out(|text| shortened(text, WIDEST_CELL)).load_style(presets::NOTHING).trim_fmt() + "\n"
    }

    pub fn markdown(&self) -> String {
        self.laid_out(in_markdown).load_style(presets::ASCII_MARKDOWN).trim_fmt() + "\n"
    }

    fn laid_out(&self, escape: impl Fn(&str) -> String) -> comfy_table::Table {
        let is_empty = |cell: &Cell| matches!(cell, Cell::Text(text) | Cell::Number(text) if text.is_empty());
        let used: Vec<usize> =
            (0..self.header.len()).filter(|&column| !self.rows.iter().all(|row| is_empty(&row[column]))).collect();
        let mut table = comfy_table::Table::new();
        table.set_header(used.iter().map(|&column| escape(&self.header[column])));
        for row in &self.rows {
            table.add_row(used.iter().map(|&column| match &row[column] {
                Cell::Text(text) => escape(text),
                Cell::Number(number) => number.clone(),
            }));
        }
        for (column, &index) in table.column_iter_mut().zip(&used) {
            if self.rows.iter().any(|row| matches!(row[index], Cell::Number(_))) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table
    }
}
