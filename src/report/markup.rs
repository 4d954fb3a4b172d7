//! A report that has sentences around its tables, as text or as Markdown.

use super::Grid;
use crate::text::{in_markdown, printable};

#[derive(Clone, Copy)]
pub enum Markup {
    Text,
    Markdown,
}

impl Markup {
    /// For anything that may have come from a user or a driver.
    pub fn line(self, text: &str) -> String {
        match self {
            Self::Text => printable(text) + "\n",
            Self::Markdown => {
                // At the start of a line, these would begin a heading, a list, a rule or a block of code.
                let line = in_markdown(text.trim_start());
                let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
                let marks: &[char] = if number.is_empty() { &['#', '-', '+', '='] } else { &['.', ')'] };
                format!("{number}{}{rest}\n", if rest.starts_with(marks) { "\\" } else { "" })
            }
        }
    }

    pub fn lines(self, text: &str) -> String {
        text.lines().map(|line| self.line(line)).collect()
    }

    pub fn heading(self, text: &str) -> String {
        match self {
            Self::Text => self.line(text),
            Self::Markdown => format!("### {}\n", in_markdown(text)),
        }
    }

    pub fn table(self, grid: &Grid) -> String {
        match self {
            Self::Text => grid.text(),
            Self::Markdown => format!("\n{}\n", grid.markdown()),
        }
    }
}
