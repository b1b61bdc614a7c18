//! The numbers in a line, each one whole: `164` holds no 4, and `-5` no 5.

use super::{Passage, Span};
use crate::text::{columns, is_unspaced};

#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    pub value: f64,
    pub span: Span,
    /// What stands between it and the number before, or the start of the line.
    pub gap: String,
}

/// What a point or a comma between digits means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// `2.5` is one number, and `4,9` is two.
    Plain,
    /// `1,234.5` is one number.
    Grouped,
    /// `2,5` and `1.234,5` are one number each, and `2.5` still is.
    DecimalComma,
    /// `17.100` is two numbers, with dots to fill their fields.
    Whole,
}

impl Number {
    pub fn follows_words(&self) -> bool {
        crate::text::has_letters(&self.gap)
    }
}

pub fn in_passage(passage: Passage, spelling: Spelling) -> Vec<Number> {
    passage
        .numbered()
        .flat_map(|(line, text)| in_line(line, text, spelling))
        .collect()
}

pub fn in_line(line: usize, text: &str, spelling: Spelling) -> Vec<Number> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let cells = columns(text);
    let char_at = |at: usize| cells.get(at).map_or(' ', |&(_, c)| c);
    let digits_end = |from: usize| {
        (from..)
            .find(|&at| !char_at(at).is_ascii_digit())
            .unwrap_or(from)
    };
    let points = match spelling {
        Spelling::Plain | Spelling::Grouped => ".",
        Spelling::DecimalComma => ".,",
        Spelling::Whole => "",
    };
    let is_fraction = |at: usize| points.contains(char_at(at)) && char_at(at + 1).is_ascii_digit();
    let is_group = |at: usize| {
        let has_three = digits_end(at + 1) == at + 4;
        match (spelling, char_at(at)) {
            (Spelling::Grouped, ',') => has_three,
            (Spelling::DecimalComma, '.') => has_three && is_fraction(at + 4),
            _ => false,
        }
    };
    let mut numbers = Vec::new();
    let (mut at, mut gap_start) = (0, 0);
    while at < cells.len() {
        let before = |back: usize| at.checked_sub(back).map_or(' ', char_at);
        let is_bare_fraction =
            char_at(at) == '.' && is_fraction(at) && " =:($-".contains(before(1));
        if !char_at(at).is_ascii_digit() && !is_bare_fraction {
            at += 1;
            continue;
        }
        let mut end = digits_end(at);
        while is_group(end) {
            end += 4;
        }
        let whole_end = end;
        if is_fraction(end) {
            end = digits_end(end + 1);
        }
        let exponent = end + 1 + usize::from("+-".contains(char_at(end + 1)));
        if !points.is_empty() && "eE".contains(char_at(end)) && char_at(exponent).is_ascii_digit() {
            end = digits_end(exponent);
        }
        // A hyphen after a word, a number or another hyphen joins or rules; it is no sign.
        let sign_at = 1 + usize::from("$€£".contains(before(1)));
        let joins = |c: char| c.is_alphanumeric() && !is_unspaced(c) || c == '-';
        let negative = "-−".contains(before(sign_at)) && !joins(before(sign_at + 1));
        let start = if negative { at - sign_at } else { at };
        let whole = (at..whole_end).map(char_at).filter(char::is_ascii_digit);
        let rest = (whole_end..end).map(char_at);
        let digits = whole.chain(rest.map(|c| if c == ',' { '.' } else { c }));
        let size: f64 = digits.collect::<String>().parse().unwrap_or(f64::INFINITY);
        numbers.push(Number {
            value: if negative { -size } else { size },
            span: Span {
                line,
                start: cells[start].0,
                end: cells[end - 1].0 + 1,
            },
            gap: cells[gap_start..start].iter().map(|&(_, c)| c).collect(),
        });
        (at, gap_start) = (end, end);
    }
    numbers
}

/// The runs of `numbers` that no word interrupts.
pub fn stretches(numbers: &[Number]) -> impl Iterator<Item = &[Number]> {
    numbers.chunk_by(|_, next| !next.follows_words())
}

pub fn is_near(shown: f64, expected: f64, tolerance: f64) -> bool {
    // The slack keeps a difference of exactly the tolerance inside it, despite binary fractions.
    (shown - expected).abs() <= tolerance + 1e-9 + expected.abs() * 1e-14
}

/// How many of `wanted` are among `shown`, each number of `shown` counting once.
pub fn overlap(shown: impl Iterator<Item = f64>, wanted: &[f64]) -> usize {
    let mut shown: Vec<f64> = shown.collect();
    let mut wanted = wanted.to_vec();
    shown.sort_by(f64::total_cmp);
    wanted.sort_by(f64::total_cmp);
    let mut shown = shown.into_iter().peekable();
    let is_shown = |value: &f64| {
        while shown.next_if(|other| other < value).is_some() {}
        shown.next_if_eq(value).is_some()
    };
    wanted.into_iter().filter(is_shown).count()
}

pub fn listed(values: impl IntoIterator<Item = f64>) -> String {
    let texts: Vec<String> = values
        .into_iter()
        .take(100)
        .map(|value| format!("{}", (value * 1e9).round() / 1e9))
        .collect();
    crate::text::shortened(&texts.join(" "), 120)
}
