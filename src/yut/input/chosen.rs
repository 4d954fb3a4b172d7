//! The columns that a caller has named as those of the rolls.

use std::fmt;

use super::heading::{Column, cells, unquoted};
use crate::error::{Result, refuse};
use crate::text::{join, shortened, suggestion};

/// Far more than a sheet of puzzles has.
const MOST_COLUMNS: usize = 16_384;

#[derive(Clone)]
pub enum Chosen {
    /// From 0, in order.
    Places(Vec<usize>),
    /// In lower case.
    Names(Vec<String>),
}

impl Chosen {
    /// Reads names, or else numbers from 1 and ranges such as `2-11`, with commas between them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let items: Vec<&str> = text.split(',').map(str::trim).collect();
        let range = |item: &&str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            Some([first.trim().parse::<usize>().ok()?, last.trim().parse().ok()?])
        };
        if items.contains(&"") {
            return Err("expected names such as r1,r2,r3, or numbers such as 2-11".into());
        }
        let Some(ranges) = items.iter().map(range).collect::<Option<Vec<_>>>() else {
            return Ok(Self::Names(items.iter().map(|name| name.to_lowercase()).collect()));
        };
        if ranges.iter().any(|&[first, last]| first == 0 || first > last || last > MOST_COLUMNS) {
            return Err(format!("columns are numbered from 1 to {MOST_COLUMNS}, and a range goes upward"));
        } else if ranges.windows(2).any(|pair| pair[0][1] >= pair[1][0]) {
            return Err("columns are read from left to right, so list each once and in that order".into());
        }
        Ok(Self::Places(ranges.into_iter().flat_map(|[first, last]| first - 1..last).collect()))
    }

    /// The columns of a `header`; `None` if it is no header, since it has none of the names.
    pub fn columns_of(names: &[String], header: &str) -> Result<Option<Vec<Column>>> {
        let found: Vec<String> = cells(header, is_spaced(header)).map(|cell| unquoted(cell).to_lowercase()).collect();
        if !names.iter().any(|name| found.contains(name)) {
            return Ok(None);
        } else if let Some(missing) = names.iter().find(|name| !found.contains(name)) {
            let found = Vec::from_iter(found.iter().map(String::as_str));
            refuse!("the header has no column `{}`: {}", shortened(missing, 40), suggestion(missing, &found));
        }
        let in_header = Vec::from_iter(found.iter().filter(|name| names.contains(name)));
        if !in_header.iter().copied().eq(names) {
            let order = shortened(&join(in_header, ","), 60);
            refuse!("columns are read once each from left to right, and here those names stand as `{order}`");
        }
        Ok(Some(found.iter().map(|name| if names.contains(name) { Column::Roll } else { Column::Aside }).collect()))
    }

    pub fn columns_at(places: &[usize]) -> Vec<Column> {
        let mut columns = vec![Column::Aside; places.last().map_or(0, |last| last + 1)];
        places.iter().for_each(|&place| columns[place] = Column::Roll);
        columns
    }
}

/// In a form that [`Chosen::parse`] reads back.
impl fmt::Display for Chosen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Places(places) => f.write_str(&join(places.iter().map(|place| place + 1), ",")),
            Self::Names(names) => f.write_str(&names.join(",")),
        }
    }
}

/// Whether nothing but spaces could come between its columns.
pub fn is_spaced(line: &str) -> bool {
    !line.split('"').step_by(2).any(|outside| outside.contains([',', ';', '\t']))
}
