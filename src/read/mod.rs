//! Finding things in free-form output. Every reader is a pure function of lines of text.

pub mod align;
pub mod answer;
pub mod choice;
pub mod fields;
pub mod grid;
pub mod labelled;
pub mod list;
pub mod message;
pub mod numbers;
pub mod phrases;
pub mod polarity;
pub mod prompts;
pub mod sequence;
mod shapes;
pub mod symbol;
pub mod table;
pub mod template;
pub mod tolerance;
pub mod verdict;
pub mod vocabulary;

use crate::text::Token;

/// What a reader makes of one reply.
#[derive(Debug, Clone)]
pub enum Finding<T> {
    Found(T),
    /// The reply gives several different answers, which is wrong whatever they are.
    Contradictory(Vec<T>),
    /// Any of these may be the answer. The likeliest is first.
    Ambiguous(Vec<T>),
    Nothing,
}

impl<T> Finding<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Finding<U> {
        let all = |items: Vec<T>| items.into_iter().map(&convert).collect();
        match self {
            Self::Found(one) => Finding::Found(convert(one)),
            Self::Contradictory(items) => Finding::Contradictory(all(items)),
            Self::Ambiguous(items) => Finding::Ambiguous(all(items)),
            Self::Nothing => Finding::Nothing,
        }
    }

    pub fn candidates(&self) -> &[T] {
        match self {
            Self::Found(one) => std::slice::from_ref(one),
            Self::Contradictory(items) | Self::Ambiguous(items) => items,
            Self::Nothing => &[],
        }
    }

    /// One word for a table of examples.
    #[cfg(test)]
    fn summary(&self, show: impl Fn(&T) -> String) -> String {
        match self {
            Self::Found(one) => show(one),
            Self::Contradictory(_) => "several".into(),
            Self::Ambiguous(_) => "?".into(),
            Self::Nothing => "-".into(),
        }
    }
}

impl<T> From<Option<T>> for Finding<T> {
    fn from(found: Option<T>) -> Self {
        found.map_or(Self::Nothing, Self::Found)
    }
}

/// A place in the output: a line's index, and screen columns from 0 with the end left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(line: usize, token: &Token) -> Self {
        Self {
            line,
            start: token.start,
            end: token.end,
        }
    }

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

    pub fn all(lines: &'a [String]) -> Self {
        Self { first: 0, lines }
    }

    /// The line that has this index in the whole output.
    pub fn line(self, index: usize) -> &'a str {
        &self.lines[index - self.first]
    }

    /// The index of the line after its last.
    pub fn end(self) -> usize {
        self.first + self.lines.len()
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
