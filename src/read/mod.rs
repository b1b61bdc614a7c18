//! Finding things in free-form output. Every reader is a pure function of lines of text.

pub mod align;
pub mod fields;
pub mod grid;
pub mod labelled;
pub mod list;
pub mod message;
pub mod numbers;
pub mod phrases;
mod polarity;
pub mod prompts;
mod shapes;
pub mod symbol;
pub mod table;
pub mod verdict;

/// A place in the output: a line's index, and screen columns from 0 with the end left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The text of a whole line.
    pub fn line(line: usize, text: &str) -> Self {
        use unicode_width::UnicodeWidthStr;
        let end = text.trim_end().width();
        Self {
            line,
            start: end.saturating_sub(text.trim().width()),
            end,
        }
    }
}

/// Some lines in a row, which remember their places.
#[derive(Debug, Clone, Copy, Default)]
pub struct Passage<'a> {
    /// The index of the first line in the whole output.
    pub first: usize,
    pub lines: &'a [String],
}

impl<'a> Passage<'a> {
    pub fn of(all: &'a [String], range: std::ops::Range<usize>) -> Self {
        Self {
            first: range.start,
            lines: &all[range],
        }
    }

    /// Each line with its index in the whole output.
    pub fn numbered(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        let lines = self.lines.iter().enumerate();
        lines.map(move |(at, line)| (self.first + at, line.as_str()))
    }

    /// The lines that are not blank.
    pub fn written(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        self.numbered()
            .filter(|(_, line)| !crate::text::is_blank(line))
    }

    /// The part that stands before the line with this index.
    pub fn before(self, line: usize) -> Self {
        let count = line.saturating_sub(self.first).min(self.lines.len());
        Self {
            first: self.first,
            lines: &self.lines[..count],
        }
    }

    /// Without the lines at its end that also end `earlier`: a prompt or a menu, shown again.
    pub fn without_repeat_of(self, earlier: Passage) -> Self {
        let pairs = self.written().rev().zip(earlier.written().rev());
        let repeated = pairs.take_while(|((_, own), (_, other))| own.trim() == other.trim());
        repeated
            .last()
            .map_or(self, |((line, _), _)| self.before(line))
    }

    pub fn text(self) -> String {
        let lines: Vec<&str> = self.lines.iter().map(|line| line.trim_end()).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}
