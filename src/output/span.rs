//! A place in a program's output.

use unicode_width::UnicodeWidthStr;

use crate::text::Token;

/// A line's index, and screen columns from 0 with the end left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(line: usize, token: &Token) -> Self {
        let (start, end) = (token.start, token.end);
        Self { line, start, end }
    }

    /// The text of a whole line.
    pub fn line(line: usize, text: &str) -> Self {
        let end = text.trim_end().width();
        let start = end.saturating_sub(text.trim().width());
        Self { line, start, end }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.line == other.line && self.start < other.end && other.start < self.end
    }
}
