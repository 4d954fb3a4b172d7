//! Rolls as people type, paste and save them.

use std::io::{BufRead, BufReader, Read};

use super::puzzle::MAX_ROLLS;
use crate::error::{Error, Result, refuse};
use crate::text::{LEGACY_ENCODING, decoded, shortened};

/// The longest line, and the longest input for one puzzle.
const MAX_BYTES: usize = 1 << 20;

/// Adds the rolls on one line to `rolls`.
pub fn parse_rolls(line: &str, rolls: &mut Vec<u8>) -> Result<()> {
    let parts = |c: char| c.is_whitespace() || matches!(c, '|' | '[' | ']' | '(' | ')' | '"' | '\'' | '\u{feff}');
    let (mut started, mut after_gap) = (false, false);
    for cell in without_comment(line).split([',', ';']) {
        let before = rolls.len();
        for word in cell.split(parts).filter(|word| !word.is_empty()) {
            let Some(roll) = parse_roll(word) else {
                refuse!("`{}` is not a roll: rolls are 1 to 5, parted by spaces or commas", shortened(word, 20));
            };
            if after_gap {
                refuse!("there is an empty cell between rolls; fill it in or take it out");
            } else if rolls.len() == MAX_ROLLS {
                refuse!("a puzzle has at most {MAX_ROLLS} rolls");
            }
            rolls.push(roll);
        }
        // Spreadsheets pad a row with empty cells at either end, but one in the middle is a roll gone missing.
        after_gap |= started && rolls.len() == before;
        started |= rolls.len() > before;
    }
    Ok(())
}

/// Also as a spreadsheet writes it (`3.0`), and as an East Asian keyboard does.
fn parse_roll(word: &str) -> Option<u8> {
    let mut characters = word.chars();
    let roll = match characters.next()? {
        digit @ '1'..='5' => digit as u32 - '0' as u32,
        digit @ '１'..='５' => digit as u32 - '０' as u32,
        _ => return None,
    };
    matches!(characters.as_str(), "" | ".0" | ".00").then_some(roll as u8)
}

/// A spreadsheet's error values begin with `#` too, and must not hide the rest of their row.
fn without_comment(line: &str) -> &str {
    const ERROR_VALUES: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let start = line.find('#').filter(|&start| !ERROR_VALUES.iter().any(|value| line[start..].starts_with(value)));
    &line[..start.unwrap_or(line.len())]
}

/// Reads puzzles in flat memory, and names the line of whatever is wrong.
pub struct RollReader {
    source: BufReader<Box<dyn Read>>,
    name: String,
    line: Vec<u8>,
    line_number: u64,
    after_carriage_return: bool,
    past_header: bool,
}

impl RollReader {
    pub fn new(source: impl Read + 'static, name: &str) -> Result<Self> {
        let source = decoded(source).map_err(|cause| Error::Input(format!("cannot read {name}: {cause}")))?;
        Ok(Self {
            source: BufReader::with_capacity(1 << 21, source),
            name: name.into(),
            line: Vec::new(),
            line_number: 0,
            after_carriage_return: false,
            past_header: false,
        })
    }

    /// The whole input as one puzzle, however it is spread over lines, and how many of them have several rolls.
    pub fn only_puzzle(mut self) -> Result<(Vec<u8>, usize)> {
        let (mut rolls, mut bytes, mut lists) = (Vec::new(), 0, 0);
        while self.read_line().map_err(|error| self.locate(&error))? {
            bytes += self.line.len() + 1;
            if bytes > MAX_BYTES {
                refuse!("{} is larger than the limit of 1 MiB for one puzzle", self.name);
            }
            let before = rolls.len();
            self.text().and_then(|text| parse_rolls(text, &mut rolls)).map_err(|error| self.locate(&error))?;
            lists += usize::from(rolls.len() > before + 1);
        }
        Ok((rolls, lists))
    }

    /// Adds the next line's puzzle to `puzzles`, if it has one and `admit` takes it. Returns false at the end.
    pub fn read_puzzle(&mut self, puzzles: &mut Vec<Vec<u8>>, admit: impl Fn(&[u8]) -> Result<()>) -> Result<bool> {
        let mut read = || {
            if !self.read_line()? {
                return Ok(false);
            }
            let (text, mut rolls) = (self.text()?, Vec::with_capacity(16));
            match parse_rolls(text, &mut rolls) {
                Ok(()) if rolls.is_empty() => return Ok(true),
                Ok(()) => admit(&rolls).map(|()| puzzles.push(rolls))?,
                // Excel's note of its separator stands above the header.
                Err(_) if self.line_number == 1 && text.trim_start_matches('"').starts_with("sep=") => return Ok(true),
                Err(_) if !self.past_header && !without_comment(text).contains(char::is_numeric) => {}
                Err(error) if !self.past_header => refuse!("{error} (and a header must have no digits)"),
                Err(error) => return Err(error),
            }
            self.past_header = true;
            Ok(true)
        };
        read().map_err(|error| self.locate(&error))
    }

    /// Whether another line can be read without waiting for whoever is writing them.
    pub fn has_line_ready(&self) -> bool {
        self.source.buffer().iter().skip(self.after_carriage_return.into()).any(|&byte| byte == b'\n' || byte == b'\r')
    }

    /// Lines end with LF, CRLF or CR.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        self.line_number += 1;
        loop {
            let buffer = self.source.fill_buf().map_err(|cause| Error::Input(cause.to_string()))?;
            let Some(&first) = buffer.first() else { return Ok(!self.line.is_empty()) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let taken = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..taken]);
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            if self.line.len() > MAX_BYTES {
                refuse!("the line is longer than the limit of 1 MiB");
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn text(&self) -> Result<&str> {
        str::from_utf8(&self.line).map_err(|_| Error::Input(format!("the text {LEGACY_ENCODING}")))
    }

    fn locate(&self, error: &Error) -> Error {
        Error::Input(format!("{}, line {}: {error}", self.name, self.line_number))
    }
}
