//! The numbers in a line, each one whole: `164` holds no 4, and `-5` no 5.

use std::ops::Range;

use super::span::Span;
use super::vocabulary::{JOINING, MINOR_UNITS};
use crate::text::{Kind, Token, has_letters, is_apostrophe, tokens};

/// This many numbers in one part are a list, and no longer a pair such as `7/10`.
pub const SHORTEST_LIST: usize = 3;
/// The digits in each group of `1,234,567` but the first.
const GROUP: usize = 3;
/// Longer digits are no number, and a longer exponent is none: reading them exactly would take too long.
const MOST_DIGITS: usize = 5000;
pub const MINUS_SIGNS: &str = "-−–‐‑－";
pub const CURRENCY_SIGNS: &str = "$€£¥₹₩₽";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Number {
    /// Its exact value in plain notation, such as `-1234.50`.
    pub exact: String,
    /// The nearest float, which is enough to find the cells of a grid or a list.
    pub value: f64,
    pub span: Span,
    /// Which of its line's tokens it is made of.
    pub tokens: Range<usize>,
    /// What stands between it and the number before, or the start of the line.
    pub gap: String,
    pub slot: Slot,
}

/// Where a number stands, in terms that hold across runs. The layout fills it in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Slot {
    pub id: usize,
    /// The items of a list, and the numbers after the same words, share a part of their template.
    pub part: usize,
    /// How many numbers its part has in this turn.
    pub count: usize,
    /// That count differs between turns, or is large, so the whole part is one slot.
    pub is_repeated: bool,
    pub is_usually_single: bool,
    pub source: Source,
    /// It always holds some number of the input.
    pub is_input: bool,
    /// That is always the same item, so it may be a second echo.
    pub is_same_item: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Source {
    /// It changes with the input, or too few runs show it to tell.
    #[default]
    Computed,
    /// Its part lists the input in another order.
    Reordered,
    /// It always repeats the same item of the input.
    Echo,
    /// It is the same for different inputs.
    Fixed,
}

impl Slot {
    /// Whether the program did not work it out.
    pub fn is_copy(self) -> bool {
        matches!(self.source, Source::Echo | Source::Fixed)
    }
}

/// What the signs between digits mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// `1,234.5`, `1.234,5` and `2,5` are one number each, and `2,5,7` is three.
    Usual,
    /// `1.234` is a whole number.
    DotGroups,
    /// `1,234` is a fraction.
    DecimalComma,
    /// `1 234 567` is one number.
    SpaceGroups,
    /// `3 dollars and 5 cents` is 3.05, and `25%` is 0.25.
    Hundredths,
    /// `100,200` is two numbers.
    Ungrouped,
    /// `17.100` is two numbers, with dots to fill their fields.
    Whole,
}

impl Notation {
    /// The notation of a program that prints these `lines`.
    pub fn shown_in<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let has_dot_groups = |line: &str| {
            let tokens = tokens(line);
            let row = Tokens(&tokens);
            (0..tokens.len()).any(|at| row.has_dot_group(at))
        };
        match lines.filter(|line| line.contains('.')).any(has_dot_groups) {
            true => Self::DotGroups,
            false => Self::Usual,
        }
    }
}

impl Number {
    pub fn follows_words(&self) -> bool {
        has_letters(&self.gap)
    }

    /// The same digits with the other sign.
    pub fn negated(&self) -> Self {
        let exact = self.exact.strip_prefix('-');
        Self {
            exact: exact.map_or_else(|| format!("-{}", self.exact), str::to_owned),
            value: -self.value,
            ..self.clone()
        }
    }

    /// The other numbers that its digits may stand for, among the `tokens` of its line.
    pub fn respellings(&self, tokens: &[Token]) -> Vec<Self> {
        use Notation::*;
        let respelt = |notation| {
            let (exact, used) = Tokens(tokens).number_at(self.tokens.start, notation)?;
            let end = tokens[used.end - 1].end;
            (exact != self.exact && used.end >= self.tokens.end).then(|| Self {
                value: exact.parse().unwrap_or(f64::INFINITY),
                exact,
                span: Span { end, ..self.span },
                tokens: used,
                ..self.clone()
            })
        };
        let notations = [DecimalComma, SpaceGroups, Hundredths];
        notations.into_iter().filter_map(respelt).collect()
    }
}

/// Whether `gap` does no more than part two items of a list.
pub fn is_separator(gap: &[Token]) -> bool {
    gap.iter().all(|token| token.is_sign(",;|/│"))
}

pub fn in_line(line: usize, text: &str, notation: Notation) -> Vec<Number> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    in_tokens(line, text, &tokens(text), notation)
}

/// The numbers among the `tokens` of `text`.
pub fn in_tokens(line: usize, text: &str, tokens: &[Token], notation: Notation) -> Vec<Number> {
    let mut numbers = Vec::new();
    let (mut at, mut gap_start) = (0, 0);
    while at < tokens.len() {
        let Some((exact, used)) = Tokens(tokens).number_at(at, notation) else {
            at += 1;
            continue;
        };
        let (first, last) = (&tokens[used.start], &tokens[used.end - 1]);
        at = used.end;
        numbers.push(Number {
            value: exact.parse().unwrap_or(f64::INFINITY),
            exact,
            span: Span {
                line,
                start: first.start,
                end: last.end,
            },
            tokens: used,
            gap: text[gap_start..first.offset].to_owned(),
            slot: Slot::default(),
        });
        gap_start = last.end_offset();
    }
    numbers
}

/// A line's tokens, which may be asked about places past their ends.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a [Token<'a>]);

impl<'a> Tokens<'a> {
    fn is(self, at: usize, test: impl Fn(&Token) -> bool) -> bool {
        self.0.get(at).is_some_and(test)
    }

    /// The token that touches the one at `at` on its right.
    fn next(self, at: usize) -> Option<&'a Token<'a>> {
        self.0.get(at + 1).filter(|next| self.0[at].touches(next))
    }

    /// The token that touches the one at `at` on its left.
    fn previous(self, at: usize) -> Option<&'a Token<'a>> {
        let previous = self.0.get(at.checked_sub(1)?)?;
        previous.touches(&self.0[at]).then_some(previous)
    }

    /// How many digits follow the digits at `at` and one of `signs`, with no space between.
    fn digits_after(self, at: usize, signs: &str) -> Option<usize> {
        self.next(at)
            .filter(|sign| sign.is_sign(signs) && self.0[at].kind == Kind::Digits)?;
        let digits = self.next(at + 1)?;
        (digits.kind == Kind::Digits).then_some(digits.text.len())
    }

    /// Whether the digits at `at` begin `1.234.567` or `1.234,5`.
    fn has_dot_group(self, at: usize) -> bool {
        let has_fraction =
            || self.digits_after(at + 2, ",").is_some() && self.digits_after(at + 4, ".").is_none();
        self.digits_after(at, ".") == Some(GROUP)
            && (self.digits_after(at + 2, ".") == Some(GROUP) || has_fraction())
    }

    /// Whether a comma between the digits that start at `first` and end at `last` and the next
    /// parts two numbers, as in `2,5,7` and `(3,4)`.
    fn has_listing_comma(self, first: usize, last: usize) -> bool {
        let is_bracketed = self.previous(first).is_some_and(|one| one.is_sign("([{"))
            && self.is(last + 3, |one| one.is_sign(")]}"));
        is_bracketed
            || self.digits_after(last + 2, ",.").is_some()
            || first >= 2 && self.digits_after(first - 2, ",").is_some()
    }

    fn has_spaced_group(self, at: usize) -> bool {
        self.is(at + 1, |next| {
            next.kind == Kind::Digits
                && next.text.len() == GROUP
                && next.start == self.0[at].end + 1
        })
    }

    /// The number that starts at `at`, with its sign: its plain notation, and its tokens.
    fn number_at(self, at: usize, notation: Notation) -> Option<(String, Range<usize>)> {
        // A hyphen after a word, a number or another hyphen joins or rules; it is no minus.
        let joins = |token: &Token| {
            token.kind != Kind::Sign && !token.is_unspaced() || token.is_sign(MINUS_SIGNS)
        };
        let is_negative = self.0[at].is_sign(MINUS_SIGNS) && !self.previous(at).is_some_and(joins);
        let mut first = at;
        if is_negative {
            first += 1 + usize::from(self.next(at)?.is_sign(CURRENCY_SIGNS));
            self.next(first - 1)?;
        }
        let (mut exact, mut end) = self.unsigned_at(first, notation)?;
        if notation == Notation::Hundredths {
            (exact, end) = self.in_hundredths(&exact, end).unwrap_or((exact, end));
        }
        if is_negative {
            exact.insert(0, '-');
        }
        Some((exact, at..end))
    }

    fn unsigned_at(self, at: usize, notation: Notation) -> Option<(String, usize)> {
        use Notation::*;
        let token = &self.0[at];
        if token.is_sign(".") && notation != Whole {
            let leads = |before: &Token| before.is_sign("=:([-") || before.is_sign(CURRENCY_SIGNS);
            let digits = self.next(at).filter(|next| next.kind == Kind::Digits)?;
            let is_fraction = self
                .previous(at)
                .is_none_or(|before| leads(before) || before.is_sign(MINUS_SIGNS));
            return is_fraction.then(|| (format!("0.{}", digits.text), at + 2));
        }
        // The digits of `int64(7)` and `x_1 = 5` are part of a name.
        let is_glued =
            |before: &Token| before.is_word() && !before.is_unspaced() || before.is_sign("_");
        let is_in_name = self.previous(at).is_some_and(is_glued)
            && (self.next(at).is_some_and(|next| next.is_sign("("))
                || self.is(at + 1, |next| next.is_sign("=")));
        if token.kind != Kind::Digits || is_in_name || token.text.len() > MOST_DIGITS {
            return None;
        }
        let mut exact = token.text.to_owned();
        let mut last = at;
        if notation == Whole {
            return Some((exact, at + 1));
        }
        if token.text.len() <= GROUP && !token.text.starts_with('0') {
            while let Some(group) = self.group_after(last, last > at, notation) {
                exact += self.0[group].text;
                last = group;
            }
        }
        let is_list = notation == Ungrouped || self.has_listing_comma(at, last);
        let points = if is_list { "." } else { ".," };
        if self.digits_after(last, points).is_some() {
            last += 2;
            exact = format!("{exact}.{}", self.0[last].text);
        }
        if let Some(digits) = self.exponent_after(last) {
            exact.extend(self.0[last + 1..=digits].iter().map(|token| token.text));
            last = digits;
        }
        exact.truncate(MOST_DIGITS);
        Some((exact, last + 1))
    }

    /// Where the next group of three digits is, if the digits at `at` have one.
    fn group_after(self, at: usize, is_grouped: bool, notation: Notation) -> Option<usize> {
        use Notation::*;
        if notation == SpaceGroups && self.has_spaced_group(at) {
            return Some(at + 1);
        }
        let sign = self.next(at)?.text;
        let is_group_sign = match sign {
            "," => matches!(notation, Usual | Hundredths),
            // No number has two decimal points.
            "." => {
                notation == DotGroups
                    || is_grouped && self.0[at - 1].is_sign(".")
                    || self.has_dot_group(at)
            }
            _ => sign == "_" || sign.starts_with(is_apostrophe),
        };
        (is_group_sign && self.digits_after(at, sign) == Some(GROUP)).then_some(at + 2)
    }

    /// Where the digits of the exponent are, if the digits at `at` have one.
    fn exponent_after(self, at: usize) -> Option<usize> {
        self.next(at).filter(|e| e.text.eq_ignore_ascii_case("e"))?;
        let before = at + 1 + usize::from(self.next(at + 1)?.is_sign("+-"));
        let digits = self.next(before)?;
        (digits.kind == Kind::Digits && digits.text.len() <= GROUP).then_some(before + 1)
    }

    /// `3 dollars and 5 cents` as 3.05, and `5 cents` or `5%` as 0.05. `whole` ends at the token `end`.
    fn in_hundredths(self, whole: &str, end: usize) -> Option<(String, usize)> {
        let is_minor = |at: usize| self.is(at, |unit| MINOR_UNITS.has_token(unit));
        if is_minor(end) || self.is(end, |unit| unit.is_sign("%") || unit.folded() == "percent") {
            return (!whole.contains(['e', 'E'])).then(|| (format!("{whole}e-2"), end + 1));
        }
        let is_joint = |token: &Token| token.is_sign(",") || JOINING.has_token(token);
        let at = end + 1 + usize::from(self.is(end + 1, is_joint));
        let has_units = self.is(end, |unit| unit.is_word()) && is_minor(at + 1);
        let cents: u64 = self.0.get(at).filter(|_| has_units)?.text.parse().ok()?;
        let cents = whole
            .parse::<u64>()
            .ok()?
            .checked_mul(100)?
            .checked_add(cents)?;
        Some((format!("{cents}e-2"), at + 2))
    }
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

#[cfg(test)]
mod tests {
    use super::Notation::*;
    use super::*;

    #[test]
    fn reads_each_notation() {
        for (notation, line, expected) in [
            (Usual, "164, -5 and 3-5", "164 -5 3 5"),
            (Usual, "1,234.50 4,9 (3,4) 2,5,7", "1234.50 4.9 3 4 2 5 7"),
            (Usual, "1.346.269 1'234 1_000", "1346269 1234 1000"),
            (Usual, "€.25 -$5 –4.50 – 7 wait...5", "0.25 -5 -4.50 7 5"),
            (Usual, "2.5e-11 1e99999", "2.5e-11 1 99999"),
            (Usual, "[np.int64(7), np.int64(-2)]", "7 -2"),
            (Ungrouped, "100,200", "100 200"),
            (Usual, "1.234,5 x1 = 2.5", "1234.5 2.5"),
            (DecimalComma, "1,234", "1.234"),
            (DotGroups, "1.234", "1234"),
            (SpaceGroups, "1 346 269, 55", "1346269 55"),
            (Hundredths, "3 dollars and 5 cents, 25%", "305e-2 25e-2"),
            (Whole, "..17.100", "17 100"),
        ] {
            let numbers = in_line(0, line, notation);
            let read: Vec<&str> = numbers.iter().map(|number| &*number.exact).collect();
            assert_eq!(read.join(" "), expected, "{line}");
        }
    }

    #[test]
    fn a_notation_needs_a_reason() {
        let shown = |lines: &[&str]| Notation::shown_in(lines.iter().copied());
        assert_eq!(shown(&["1.234", "3.142,2.718"]), Usual);
        assert_eq!(shown(&["1.234", "1.346.269"]), DotGroups);
    }
}
