//! A batch as a spreadsheet saves it: titles, a header, columns that are not rolls, and cells left empty.

use super::chosen::{Chosen, is_spaced};
use super::heading::{Column, Heading, cells, unquoted};
use super::rolls::{add_rolls, check_plain, not_a_list, without_comment, words};
use crate::error::{Result, refuse};
use crate::text::{in_words, plural, shortened};

/// With more lines of words than this, a file is not a batch at all.
const MAX_HEADINGS: usize = 5;
/// This many rows that begin 1, 2, 3 look numbered.
const TELLING_ROWS: u8 = 3;

#[derive(Default)]
pub struct Sheet {
    pub chosen: Option<Chosen>,
    headings: Vec<Heading>,
    lines_above_header: usize,
    has_rows: bool,
    /// By the header. Any beyond it hold rolls, unless the columns were chosen.
    columns: Vec<Column>,
    has_spaced_columns: bool,
    /// How many rows have been read, for as long as each began with its own number.
    numbered_rows: u8,
    has_uneven_row: bool,
    note_on_header: Option<String>,
    /// What the person should be told about the line that was just read.
    pub notes: Vec<String>,
}

impl Sheet {
    /// The puzzle on the next line, which is empty if the line has none.
    pub fn read(&mut self, line: &str) -> Result<Vec<u8>> {
        if !self.has_rows && self.read_top(line)? {
            return Ok(Vec::new());
        }
        let rolls = match self.hashes_in_text(line) {
            0 => self.read_row(without_comment(line))?,
            hashes => self.read_row(without_comment(&line.replacen('#', "", hashes)))?,
        };
        if !self.has_rows && !rolls.is_empty() {
            self.has_rows = true;
            self.notes.splice(..0, self.note_on_header.take());
        }
        Ok(rolls)
    }

    /// How many of a row's first `#` begin no comment, since they are in columns that are left out and rolls follow them.
    fn hashes_in_text(&self, line: &str) -> usize {
        let Some(last_roll) = self.columns.iter().rposition(|&column| column == Column::Roll) else { return 0 };
        // An index may be written `#1`.
        let is_comment = line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_numeric));
        if is_comment || !line.contains('#') {
            return 0;
        }
        let hashes = cells(line, self.has_spaced_columns).map(|cell| cell.matches('#').count());
        let in_text = hashes
            .zip(&self.columns[..last_roll])
            .take_while(|&(hashes, &column)| hashes == 0 || column == Column::Aside);
        in_text.map(|(hashes, _)| hashes).sum()
    }

    /// Fails if the header that was asked for never came.
    pub fn finish(&self) -> Result<()> {
        match &self.chosen {
            Some(Chosen::Names(names)) if self.columns.is_empty() => {
                refuse!("no line so far is a header with all of `{}`", shortened(&names.join(","), 60))
            }
            _ => Ok(()),
        }
    }

    /// For a line before which there has been no puzzle. Returns true if it is no row of the sheet.
    fn read_top(&mut self, line: &str) -> Result<bool> {
        let is_blank = words(&without_comment(line).replace([',', ';'], " ")).next().is_none();
        if let Some(Chosen::Names(names)) = &self.chosen {
            if !self.columns.is_empty() {
                return Ok(false);
            }
            self.columns = Chosen::columns_of(names, line.trim_start_matches("# "))?.unwrap_or_default();
            self.has_spaced_columns = is_spaced(line);
            self.lines_above_header += usize::from(!is_blank);
            return if self.lines_above_header > MAX_HEADINGS { self.finish().map(|()| true) } else { Ok(true) };
        }
        if let Some(heading) = Heading::read(line).filter(|_| self.headings.len() < MAX_HEADINGS) {
            self.headings.push(heading);
            return Ok(true);
        }
        // Of several, the header is the one that says most about the columns.
        let readings = self.headings.iter().map(|heading| (heading, heading.columns_above(line)));
        let header = readings.max_by_key(|(_, columns)| columns.len());
        if let Some(Chosen::Places(places)) = &self.chosen {
            self.columns = Chosen::columns_at(places);
            self.has_spaced_columns = is_spaced(without_comment(line));
            // The note needs a name for each column, and a title has none.
            let header =
                header.filter(|(header, columns)| !columns.is_empty() && header.names().len() >= self.columns.len());
            self.note_on_header = header.map(|(header, _)| what_is_read(header.names(), &self.columns));
        } else if let Some((header, columns)) = header {
            self.has_spaced_columns = header.is_spaced && !columns.is_empty();
            self.note_on_header = Some(what_is_read(header.names(), &columns));
            self.columns = columns;
        }
        Ok(false)
    }

    fn read_row(&mut self, line: &str) -> Result<Vec<u8>> {
        let mut rolls = Vec::with_capacity(16);
        if self.columns.is_empty() && !line.contains([',', ';', '\t']) {
            add_rolls(line, &mut rolls)?;
            return check_plain(line).map(|()| rolls);
        }
        let (mut first_gap, mut left_out, mut filled) = (None, None, 0);
        for (column, cell) in cells(line, self.has_spaced_columns).enumerate() {
            let is_beyond = column >= self.columns.len();
            if is_beyond && matches!(self.chosen, Some(Chosen::Names(_))) && !unquoted(cell).is_empty() {
                refuse!("the row has more cells than its header has names; give the columns by number instead");
            } else if self.columns.get(column) == Some(&Column::Aside) || is_beyond && self.chosen.is_some() {
                left_out = left_out.or(Some(unquoted(cell)).filter(|text| !text.is_empty()));
                continue;
            }
            let before = rolls.len();
            add_rolls(cell, &mut rolls)?;
            check_plain(cell)?;
            let is_indented_list = before == 0 && rolls.len() > 1;
            match first_gap {
                _ if rolls.len() == before => first_gap = first_gap.or(Some(column + 1)),
                Some(gap) if !is_indented_list => {
                    refuse!("there is an empty cell in column {gap}, so a roll is missing; fill it in or take it out")
                }
                _ => (first_gap, filled) = (None, filled + 1),
            }
        }
        if let Some(text) = left_out.filter(|_| rolls.is_empty()) {
            refuse!("the row has `{}` but no rolls", shortened(text, 20));
        } else if self.columns.is_empty() {
            check_plain(line)?;
        } else if filled > 1 && filled < rolls.len() && self.chosen.is_none() {
            not_a_list(line)?;
        }
        if filled > 0 && filled == rolls.len() {
            self.question(&rolls);
        }
        Ok(rolls)
    }

    /// Notes what is odd about a row that has a roll to each cell.
    fn question(&mut self, rolls: &[u8]) {
        let wanted = self.columns.iter().filter(|&&column| column == Column::Roll).count();
        if wanted > 1 && rolls.len() != wanted && !std::mem::replace(&mut self.has_uneven_row, true) {
            let (found, kind) =
                (plural(rolls.len() as u64, "roll"), if rolls.len() < wanted { "shorter" } else { "longer" });
            self.notes.push(format!("the row has {found} and its header {wanted}; every such row is a {kind} puzzle"));
        }
        let is_unexplained = self.chosen.is_none() && !self.columns.contains(&Column::Aside);
        let is_numbered = self.numbered_rows < TELLING_ROWS && rolls[0] == self.numbered_rows + 1 && is_unexplained;
        self.numbered_rows = if is_numbered { self.numbered_rows + 1 } else { u8::MAX };
        if self.numbered_rows == TELLING_ROWS {
            self.notes.push(
                "the first column counts 1, 2, 3 and is read as rolls; if it is an index, name it `id` in a header"
                    .into(),
            );
        }
    }
}

/// `columns` may begin with one that has no name.
fn what_is_read(names: &[String], columns: &[Column]) -> String {
    let unnamed = columns.len().saturating_sub(names.len());
    let name = |place: usize| match place.checked_sub(unnamed).map(|place| &names[place]) {
        Some(name) if !name.is_empty() => format!("`{}`", shortened(name, 20)),
        _ => format!("column {}", place + 1),
    };
    let list = |kind: Column| in_words((0..columns.len()).filter(|&place| columns[place] == kind).map(name));
    match (list(Column::Roll), list(Column::Aside)) {
        _ if columns.is_empty() => {
            format!("{} is taken for a title, and every column is read as rolls", name(names.len() - 1))
        }
        (read, _) if columns.len() < names.len() => format!("rolls are read from {read}"),
        (read, left_out) if left_out.is_empty() => format!("rolls are read from every column: {read}"),
        (read, left_out) => format!("rolls are read from {read}, with {left_out} left out"),
    }
}
