//! Rolls as people type and paste them.

use crate::error::{Result, refuse};
use crate::text::shortened;
use crate::yut::puzzle::MAX_ROLLS;

const BRACKETS: [char; 4] = ['[', ']', '(', ')'];

/// Adds the rolls on one line to `rolls`.
pub fn parse_rolls(line: &str, rolls: &mut Vec<u8>) -> Result<()> {
    let text = without_comment(line);
    add_rolls(text, rolls)?;
    if gaps(text).any(|gap| gap.contains(BRACKETS)) { not_a_list(text) } else { Ok(()) }
}

/// Refuses rolls that are not all parted in one way, as in `1) 2 3` or `1, 2 3 4`: the first may well be a row's number.
pub fn check_plain(text: &str) -> Result<()> {
    fn marks(gap: &str) -> impl Iterator<Item = char> {
        let is_tab = gap.contains('\t') && gap.trim().is_empty();
        gap.chars().filter(|c| !c.is_whitespace()).chain(is_tab.then_some('\t'))
    }
    if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit()) {
        return Ok(());
    }
    let mut gaps = gaps(text);
    let Some(first) = gaps.next() else { return Ok(()) };
    if first.contains(BRACKETS) || gaps.any(|gap| !marks(gap).eq(marks(first))) { not_a_list(text) } else { Ok(()) }
}

pub fn not_a_list(text: &str) -> Result<()> {
    refuse!(
        "`{}` is not plainly a list of rolls; use one kind of separator, and take out any other column or give the file a header",
        shortened(text.trim(), 40)
    )
}

/// What stands between each two words.
fn gaps(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| is_between_words(c) || matches!(c, ',' | ';');
    text.trim_matches(is_gap).split(move |c| !is_gap(c)).filter(|gap| !gap.is_empty())
}

fn is_between_words(c: char) -> bool {
    c.is_whitespace() || BRACKETS.contains(&c) || matches!(c, '|' | '"' | '\'' | '\u{feff}')
}

/// The same for text that has no comment.
pub fn add_rolls(text: &str, rolls: &mut Vec<u8>) -> Result<()> {
    let (mut started, mut after_gap) = (false, false);
    for cell in text.split([',', ';']) {
        let before = rolls.len();
        for word in words(cell) {
            let Some(roll) = parse_roll(word) else {
                refuse!(
                    "`{}` is not a roll: rolls are 1 to 5, with spaces or commas between them",
                    shortened(word, 20)
                );
            };
            if after_gap {
                refuse!("there is an empty cell between rolls; fill it in or take it out");
            } else if rolls.len() == MAX_ROLLS {
                refuse!("a puzzle has at most {MAX_ROLLS} rolls");
            }
            rolls.push(roll);
        }
        // What is pasted may have empty cells at either end, but one in the middle is a roll gone missing.
        after_gap |= started && rolls.len() == before;
        started |= rolls.len() > before;
    }
    Ok(())
}

pub fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(is_between_words).filter(|word| !word.is_empty())
}

/// Also as a spreadsheet writes it (`3.0`), and as an East Asian keyboard does.
pub fn parse_roll(word: &str) -> Option<u8> {
    let mut characters = word.chars();
    let roll = match characters.next()? {
        digit @ '1'..='5' => digit as u32 - '0' as u32,
        digit @ '１'..='５' => digit as u32 - '０' as u32,
        _ => return None,
    };
    matches!(characters.as_str(), "" | ".0" | ".00").then_some(roll as u8)
}

/// What a spreadsheet shows for a formula that failed, in any language: `#SPILL!`, `#NAME?`, `#N/A`, `#NV`, `Err:502`.
pub fn is_error_value(word: &str) -> bool {
    let is_marked = word.ends_with(['!', '?']) || word.contains('/') || word == "#NV";
    let is_shouted = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    word.starts_with('#') && is_marked && is_shouted || word.starts_with("Err:")
}

/// A spreadsheet's errors begin with `#` too, and must not hide the rest of their row.
pub fn without_comment(line: &str) -> &str {
    // Within quotes it is text, unless a spreadsheet has put them round a comment.
    let is_quoted = |start: usize| start > 1 && line[..start].matches('"').count() % 2 == 1;
    let Some((start, _)) = line.match_indices('#').find(|&(start, _)| !is_quoted(start)) else { return line };
    let (before, rest) = line.split_at(start);
    let (word, after) = rest.split_at(rest.find([' ', ',', ';', '\t', '"']).unwrap_or(rest.len()));
    let is_edge = |c: char| matches!(c, ',' | ';' | '\t' | '"');
    let fills_cell = after.starts_with(is_edge) || after.is_empty() && before.ends_with(is_edge);
    let is_code = word.len() > 1 && !word.contains(|c: char| c.is_lowercase() || c.is_numeric());
    // A column that is too narrow for its number shows `#`, `##` or `###`.
    let is_amid_rolls =
        word.starts_with("###") && !before.trim().is_empty() && words(after).all(|word| parse_roll(word).is_some());
    let is_lone_hash = word == "#" && after.starts_with([',', ';']);
    if is_error_value(word) || is_code && (fills_cell || is_amid_rolls) || is_lone_hash { line } else { before }
}
