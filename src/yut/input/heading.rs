//! The lines above a batch's rows, and what they say about its columns.
//!
//! | heading | first row | read as rolls | why |
//! |---|---|---|---|
//! | `a,b,c` or `0,1,2` | `5,2,1` | all | Nothing says otherwise |
//! | `My puzzles` | `5,2,1` | all | One name is a title |
//! | `id,a,b` | `1,5,2` | `a,b` | `id` is among `INDEX_WORDS` |
//! | `a,b,best` | `5,2,26` | `a,b` | `best` is among `REMARK_WORDS` |
//! | `n1,n2` or `l,m,n` | `5,2` | all | Such a word does not count in a series |
//! | `,a,b` | `0,5,2` | `a,b` | A margin has no name, as pandas writes it |
//! | `week,r1,r2` | `1,5,2` | `r1,r2` | One other name comes before a series |
//! | `a b c`, in quotes | `"1" 5 2 1` | `a,b,c` | R gives its row numbers no name at all |
//!
//! These are guesses, so a note always says what was read, and the caller can name the columns instead.

use super::rolls::{is_error_value, parse_roll, without_comment, words};

const INDEX_WORDS: &str = "id idx index no nr num number n row line case test trial game name label puzzle unnamed";
/// Among them are those of a batch's own answers, so that they can be read again.
const REMARK_WORDS: &str = "best score answer expected moves games optimal note notes comment comments";
/// How R, pandas and databases write a missing value.
const MISSING: &str = "na n/a nan null none <na>";

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Roll,
    /// An index, a remark, or a margin.
    Aside,
}

/// A title or a header. Only the first row can tell which.
pub struct Heading {
    /// In lower case, without the empty ones at the end.
    names: Vec<String>,
    /// Whether nothing but spaces comes between its columns.
    pub is_spaced: bool,
}

impl Heading {
    pub fn read(line: &str) -> Option<Self> {
        let names_of = |line: &str, is_spaced| {
            cells(line, is_spaced).map(|cell| unquoted(cell).to_lowercase()).collect::<Vec<_>>()
        };
        let whole = names_of(line, false);
        // `#` may name a column, or be part of a name.
        let has_names_only = whole.len() > 2 && whole.iter().all(|name| words(name).count() <= 2);
        let line = if has_names_only || whole.len() > 1 && !line.trim_start().starts_with('#') {
            line
        } else {
            without_comment(line)
        };
        let (mut names, spaced) = (names_of(line, false), names_of(line, true));
        let has_errors =
            cells(line, false).map(unquoted).any(is_error_value) || names.iter().all(|name| name.starts_with('#'));
        if has_errors || !(is_numbering(&names) || are_labels(&names)) {
            return None;
        }
        let is_list = |spaced: &[String]| {
            line.starts_with('"') && line.contains("\" \"") || is_series(&spaced[1..]) || spaced[0] == "id"
        };
        let is_spaced = names.len() == 1 && spaced.len() > 2 && is_list(&spaced);
        if is_spaced {
            names = spaced;
        }
        names.truncate(names.iter().rposition(|name| !name.is_empty())? + 1);
        Some(Self { names, is_spaced })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// None at all if it is a title, to judge by the first `row`.
    pub fn columns_above(&self, row: &str) -> Vec<Column> {
        let (names, row) = (&self.names, cells(row, self.is_spaced).map(unquoted).collect::<Vec<_>>());
        let width = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let margin = names.iter().take_while(|name| name.is_empty()).count();
        let is_unique = |name: &String| names.iter().filter(|other| stem(other) == stem(name)).count() == 1;
        // Among columns that are lettered, `n` is just the one after `m`.
        let is_lettered = |name: &String| name == "n" && names.windows(2).any(|pair| pair == ["m", "n"]);
        let is_index = |name: &String| is_unique(name) && is_made_of(INDEX_WORDS, name) && !is_lettered(name);
        let column = |(place, name): (usize, &String)| {
            let is_remark = is_unique(name) && is_made_of(REMARK_WORDS, name);
            let precedes_series = place == margin && is_unique(name) && is_series(&names[place + 1..]);
            let is_aside = is_index(name) || width <= names.len() && (place < margin || is_remark || precedes_series);
            if is_aside { Column::Aside } else { Column::Roll }
        };
        let mut columns: Vec<Column> = names.iter().enumerate().map(column).collect();
        if !columns.contains(&Column::Roll) {
            columns[names.iter().rposition(is_index).unwrap_or(margin)] = Column::Roll;
        }
        // R and pandas can number the rows and give the numbers no place in the header.
        if names.len() > 2 && width == names.len() + 1 && columns[0] == Column::Roll && matches!(row[0], "0" | "1") {
            columns.insert(0, Column::Aside);
        }
        let is_title = names.len() == 1 || names.len() == margin + 1 && width > names.len();
        if is_title { Vec::new() } else { columns }
    }
}

/// Tabs separate cells only where no comma or semicolon does.
pub fn cells(line: &str, is_spaced: bool) -> impl Iterator<Item = &str> {
    let has_commas = line.split('"').step_by(2).any(|outside| outside.contains([',', ';']));
    let mut is_quoted = false;
    let cells = line.split(move |c: char| {
        is_quoted ^= c == '"';
        !is_quoted && if has_commas { matches!(c, ',' | ';') } else { c == '\t' || is_spaced && c == ' ' }
    });
    cells.filter(move |cell| !is_spaced || !cell.is_empty())
}

pub fn unquoted(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}'))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn lettered_parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty())
}

/// `#` alone is short for a number.
fn stem(name: &str) -> &str {
    lettered_parts(name).next().unwrap_or(if name == "#" { "number" } else { "" })
}

fn is_made_of(list: &str, name: &str) -> bool {
    is_among(list, stem(name)) && lettered_parts(name).all(|part| is_among(list, part))
}

/// Such as `r1`, `r2`, and then perhaps some remarks.
fn is_series(names: &[String]) -> bool {
    let mut members = names.iter().filter(|name| !is_made_of(REMARK_WORDS, name));
    let is_member = |name: &String| stem(name) == stem(&names[0]) && name.contains(char::is_numeric);
    members.clone().count() > 1 && members.all(is_member)
}

/// Words or a date, and no cell that looks like a puzzle with a slip in it.
fn are_labels(names: &[String]) -> bool {
    let is_lettered = |word: &str| word.contains(char::is_alphabetic);
    let is_date = |name: &str| {
        name.split(['-', '/', '.']).count() == 3 && name.split(['-', '/', '.']).any(|part| part.len() == 4)
    };
    let is_harmless = |name: &String| {
        let rolls = words(name).filter_map(parse_roll).count();
        let begins_with_roll = words(name).next().and_then(parse_roll).is_some();
        !begins_with_roll && rolls <= words(name).filter(|word| is_lettered(word)).count() && !is_among(MISSING, name)
    };
    names.iter().any(|name| is_lettered(name) || is_date(name)) && names.iter().all(is_harmless)
}

/// Columns that are numbered from 0, or from 1 in a way that no puzzle could be.
fn is_numbering(names: &[String]) -> bool {
    let has_index = names[0].is_empty()
        || is_made_of(INDEX_WORDS, &names[0]) && !names[0].contains(|c: char| matches!(c, '1'..='9'));
    let numbers = &names[has_index.into()..];
    let counts_from = |first: usize| numbers.iter().zip(first..).all(|(name, number)| *name == number.to_string());
    let is_no_puzzle = numbers.len() > 5 || has_index && !names[0].is_empty();
    names.len() > 1 && (counts_from(0) || counts_from(1) && is_no_puzzle)
}
