//! A batch as a spreadsheet saves it: titles, a header, columns that are not rolls, and cells left empty.

use super::rolls::{add_rolls, is_error_value, parse_roll, without_comment, words};
use crate::error::{Result, refuse};
use crate::text::{plural, shortened};

/// With more lines of words than this, a file is not a batch at all.
const MAX_HEADINGS: usize = 5;
const INDEX_NAMES: &str = "# id idx index no nr num number n row line case test name label puzzle unnamed";
/// Among them are those of a batch's own answers, so that they can be read again.
const REMARK_NAMES: &str = "best score answer expected moves games optimal note notes comment comments";
/// How R, pandas and databases write a missing value.
const MISSING: &str = "na n/a nan null none <na>";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Roll,
    /// An index, a remark, or a margin.
    Aside,
}

#[derive(Default)]
pub struct Sheet {
    headings: usize,
    has_rows: bool,
    /// By the header. Any beyond it hold rolls.
    columns: Vec<Column>,
    has_spaced_columns: bool,
    has_left_out: bool,
    has_short_row: bool,
    /// What the person should be told about the line that was just read.
    pub notes: Vec<String>,
}

impl Sheet {
    /// The puzzle on the next line, which is empty if the line has none.
    pub fn read(&mut self, line: &str) -> Result<Vec<u8>> {
        if !self.has_rows && self.headings < MAX_HEADINGS && self.read_heading(line) {
            self.headings += 1;
            return Ok(Vec::new());
        }
        let rolls = self.read_row(without_comment(line))?;
        self.has_rows |= !rolls.is_empty();
        Ok(rolls)
    }

    /// Returns false if `line` is neither a title nor a header.
    fn read_heading(&mut self, line: &str) -> bool {
        let is_hash_a_name = line.starts_with('#') && cells(line).next() == Some("#") && cells(line).count() > 2;
        let line = if is_hash_a_name { line } else { without_comment(line) };
        let mut names: Vec<String> = cells(line).map(|cell| unquoted(cell).to_lowercase()).collect();
        if !(is_numbering(&names) || are_labels(&names)) || cells(line).any(|cell| is_error_value(unquoted(cell))) {
            return false;
        }
        self.has_spaced_columns =
            names.len() == 1 && ["id ", "idx ", "index "].iter().any(|name| names[0].starts_with(name));
        if self.has_spaced_columns {
            names = words(&names[0]).map(Into::into).collect();
        }
        self.columns = columns(&names);
        true
    }

    fn read_row(&mut self, line: &str) -> Result<Vec<u8>> {
        let mut rolls = Vec::with_capacity(16);
        let is_plain = self.headings == 0 && !line.contains([',', ';', '\t']);
        if is_plain {
            return add_rolls(line, &mut rolls).map(|()| rolls);
        }
        let mut left_out = None;
        let line = self.row_name(line).map_or(line, |(name, rest)| {
            left_out = Some(name);
            rest
        });
        let (mut first_gap, mut filled, is_spaced) = (None, 0, self.has_spaced_columns);
        let cells = cells(line).flat_map(|cell| {
            cell.split(move |c: char| is_spaced && c == ' ').filter(move |word| !is_spaced || !word.is_empty())
        });
        for (column, cell) in cells.enumerate() {
            if self.columns.get(column) == Some(&Column::Aside) {
                left_out = left_out.or(Some(unquoted(cell)).filter(|text| !text.is_empty()));
                continue;
            }
            let before = rolls.len();
            add_rolls(cell, &mut rolls)?;
            let is_indented_list = before == 0 && rolls.len() > 1;
            match first_gap {
                _ if rolls.len() == before => first_gap = first_gap.or(Some(column + 1)),
                Some(gap) if !is_indented_list => {
                    refuse!("there is an empty cell in column {gap}, so a roll is missing; fill it in or take it out")
                }
                _ => (first_gap, filled) = (None, filled + 1),
            }
        }
        match left_out {
            Some(text) if rolls.is_empty() => refuse!("the row has `{}` but no rolls", shortened(text, 20)),
            Some(text) if !std::mem::replace(&mut self.has_left_out, true) => self.notes.push(format!(
                "`{}` is in a column that holds an index or remarks, not rolls; such columns are left out",
                shortened(text, 20)
            )),
            _ => {}
        }
        let wanted = self.columns.iter().filter(|&&column| column == Column::Roll).count();
        if (1..wanted).contains(&filled) && rolls.len() < wanted && !std::mem::replace(&mut self.has_short_row, true) {
            let found = plural(rolls.len() as u64, "roll");
            self.notes.push(format!("the row has {found} and its header {wanted}; every such row is a shorter puzzle"));
        }
        Ok(rolls)
    }

    /// R puts a row's name in quotes and its numbers in none, and may give the name no place in the header.
    fn row_name<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (name, rest) = line.strip_prefix('"')?.split_once('"')?;
        let is_unannounced = self.headings > 0 && self.columns.first() != Some(&Column::Aside);
        let is_name =
            is_unannounced && words(name).count() == 1 && !rest.contains('"') && rest.contains(char::is_numeric);
        is_name.then(|| (name, rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)))
    }
}

/// Tabs separate cells only where no comma or semicolon does.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let has_commas = line.split('"').step_by(2).any(|outside| outside.contains([',', ';']));
    let mut is_quoted = false;
    line.split(move |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && if has_commas { matches!(c, ',' | ';') } else { c == '\t' }
    })
}

fn unquoted(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}'))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// What a name begins with: `roll` for `roll_10`.
fn stem(name: &str) -> &str {
    name.split(|c: char| !c.is_alphabetic() && c != '#').next().unwrap_or_default()
}

/// Words, and no cell that looks like a puzzle with a slip in it.
fn are_labels(names: &[String]) -> bool {
    let is_lettered = |word: &str| word.contains(char::is_alphabetic);
    let is_harmless = |name: &String| {
        let rolls = words(name).filter_map(parse_roll).count();
        let begins_with_roll = words(name).next().and_then(parse_roll).is_some();
        !begins_with_roll && rolls <= words(name).filter(|word| is_lettered(word)).count() && !is_among(MISSING, name)
    };
    names.iter().any(|name| is_lettered(name)) && names.iter().all(is_harmless)
}

/// Columns that are numbered from 0, or from 1 in a way that no puzzle could be.
fn is_numbering(names: &[String]) -> bool {
    let has_index = names[0].is_empty() || is_among(INDEX_NAMES, stem(&names[0]));
    let numbers = &names[has_index.into()..];
    let counts_from = |first: usize| numbers.iter().zip(first..).all(|(name, number)| *name == number.to_string());
    let is_no_puzzle = numbers.len() > 5 || has_index && !names[0].is_empty();
    names.len() > 1 && (counts_from(0) || counts_from(1) && is_no_puzzle)
}

/// None at all for a title, which says nothing about them.
fn columns(names: &[String]) -> Vec<Column> {
    let margin = names.iter().take_while(|name| name.is_empty()).count();
    let end = names.iter().rposition(|name| !name.is_empty()).map_or(margin, |last| last + 1);
    let named = &names[margin..end];
    if named.len() < 2 && (margin == 0 || end < names.len()) {
        return Vec::new();
    }
    let is_remark = |name: &String| is_among(REMARK_NAMES, stem(name));
    let others: Vec<&str> = named[1..].iter().filter(|name| !is_remark(name)).map(|name| stem(name)).collect();
    let first = stem(&named[0]);
    let others_are_a_series = others.len() > 2 && others.iter().all(|&other| other == others[0]);
    let has_index =
        others.first().is_some_and(|&second| second != first) && (is_among(INDEX_NAMES, first) || others_are_a_series);
    let column = |(place, name): (usize, &String)| {
        if place < margin + usize::from(has_index) || is_remark(name) { Column::Aside } else { Column::Roll }
    };
    names[..end].iter().enumerate().map(column).collect()
}
