//! The numbers in a line, each one whole: `164` holds no 4, and `-5` no 5.

use std::ops::Range;

use super::vocabulary::{JOINING, MAJOR_UNITS, MINOR_UNITS};
use super::{Passage, Span};
use crate::text::{Kind, Token, has_letters, is_apostrophe, tokens};

/// The digits in each group of `1,234,567` but the first.
const GROUP: usize = 3;
/// Longer digits are no number, and a longer exponent is none: reading them exactly would take too long.
const MOST_DIGITS: usize = 5000;
const MOST_EXPONENT_DIGITS: usize = 3;
const MINUS_SIGNS: &str = "-−–‐‑－";
const CURRENCY_SIGNS: &str = "$€£¥₹₩₽";

#[derive(Debug, Clone, PartialEq)]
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
}

/// What the signs between digits mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    /// `1,234.5` is one number, and `4,9` is two.
    Usual,
    /// `100,200` is two numbers.
    Ungrouped,
    /// `2,5` and `1.234,5` are one number each, and `2.5` still is.
    DecimalComma,
    /// `1.234` is a whole number.
    DotGroups,
    /// `1 234 567` is one number.
    SpaceGroups,
    /// `3 dollars and 5 cents` is one number.
    Money,
    /// `17.100` is two numbers, with dots to fill their fields.
    Whole,
}

impl Notation {
    /// The notations that a program's `lines` give a reason for, the usual one first.
    pub fn shown_in<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Self> {
        use Notation::*;
        let mut shown = vec![Usual];
        for tokens in lines.map(tokens) {
            let line = Line(&tokens);
            for at in (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Digits) {
                let comma = line.digits_after(at, ",").is_some();
                let dot_groups = line.digits_after(at, ".") == Some(GROUP)
                    && line.digits_after(at + 2, ".,").is_some();
                let reasons = [
                    (DecimalComma, comma),
                    (Ungrouped, comma),
                    (DotGroups, dot_groups),
                    (SpaceGroups, line.has_spaced_group(at)),
                    (Money, line.is(at + 1, |next| MINOR_UNITS.has_token(next))),
                ];
                for (notation, is_shown) in reasons {
                    if is_shown && !shown.contains(&notation) {
                        shown.push(notation);
                    }
                }
            }
        }
        shown
    }

    /// The notation in which to read `lines` where no expected value can tell.
    pub fn likeliest<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut commas, mut others) = (false, false);
        for tokens in lines.map(tokens) {
            let line = Line(&tokens);
            for at in 0..tokens.len() {
                let is_fraction = |signs| line.digits_after(at, signs).is_some_and(|n| n != GROUP);
                let is_list = line.digits_after(at + 2, ",").is_some();
                commas |= is_fraction(",");
                others |= is_fraction(".") || is_fraction(",") && is_list;
            }
        }
        if commas && !others {
            Self::DecimalComma
        } else {
            Self::Usual
        }
    }
}

impl Number {
    pub fn follows_words(&self) -> bool {
        has_letters(&self.gap)
    }
}

pub fn in_passage(passage: Passage, notation: Notation) -> Vec<Number> {
    passage
        .numbered()
        .flat_map(|(line, text)| in_line(line, text, notation))
        .collect()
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
        let Some((exact, used)) = Line(tokens).number_at(at, notation) else {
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
        });
        gap_start = last.end_offset();
    }
    numbers
}

/// A line's tokens, which may be asked about places past their ends.
#[derive(Clone, Copy)]
struct Line<'a>(&'a [Token<'a>]);

impl<'a> Line<'a> {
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
        if notation == Notation::Money {
            (exact, end) = self.with_cents(&exact, end).unwrap_or((exact, end));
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
        // The 64 of `int64(7)` is part of a name.
        let is_in_name = self.previous(at).is_some_and(Token::is_word)
            && self.next(at).is_some_and(|next| next.is_sign("("));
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
        let points = match notation {
            DecimalComma | DotGroups | SpaceGroups => ".,",
            _ => ".",
        };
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
            "," => matches!(notation, Usual | Money),
            // No number has two decimal points.
            "." => {
                notation == DotGroups
                    || is_grouped && self.0[at - 1].is_sign(".")
                    || self.digits_after(at + 2, ".") == Some(GROUP)
                    || notation == DecimalComma && self.digits_after(at + 2, ",").is_some()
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
        (digits.kind == Kind::Digits && digits.text.len() <= MOST_EXPONENT_DIGITS)
            .then_some(before + 1)
    }

    /// `3 dollars and 5 cents` as 3.05, and `5 cents` as 0.05. `whole` ends at the token `end`.
    fn with_cents(self, whole: &str, end: usize) -> Option<(String, usize)> {
        let is_minor = |at: usize| self.is(at, |unit| MINOR_UNITS.has_token(unit));
        let amount: u64 = whole.parse().ok()?;
        let (cents, end) = if is_minor(end) {
            (amount, end + 1)
        } else {
            let joined = self.is(end + 1, |token| {
                token.is_sign(",") || JOINING.has_token(token)
            });
            let at = end + 1 + usize::from(joined);
            let has_units = self.is(end, |unit| MAJOR_UNITS.has_token(unit)) && is_minor(at + 1);
            let cents: u64 = self.0.get(at).filter(|_| has_units)?.text.parse().ok()?;
            (amount.checked_mul(100)?.checked_add(cents)?, at + 2)
        };
        Some((format!("{}.{:02}", cents / 100, cents % 100), end))
    }
}

/// The runs of `numbers` that no word interrupts.
pub fn stretches(numbers: &[Number]) -> impl Iterator<Item = &[Number]> {
    numbers.chunk_by(|_, next| !next.follows_words())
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
            (Usual, "1,234.50 4,9", "1234.50 4 9"),
            (Usual, "1.346.269 1'234 1_000", "1346269 1234 1000"),
            (Usual, "€.25 -$5 –4.50 – 7 wait...5", "0.25 -5 -4.50 7 5"),
            (Usual, "2.5e-11 1e99999", "2.5e-11 1 99999"),
            (Usual, "[np.int64(7), np.int64(-2)]", "7 -2"),
            (Ungrouped, "100,200", "100 200"),
            (DecimalComma, "2,5 1.234,5 2.5", "2.5 1234.5 2.5"),
            (DotGroups, "1.234", "1234"),
            (SpaceGroups, "1 346 269, 55", "1346269 55"),
            (Money, "3 dollars and 5 cents, 25 cents", "3.05 0.25"),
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
        assert_eq!(shown(&["1.234", "55"]), [Usual]);
        assert_eq!(shown(&["1.234", "1.346.269"]), [Usual, DotGroups]);
        for (line, likeliest) in [("2,5", DecimalComma), ("2,5,7", Usual), ("1,234", Usual)] {
            assert_eq!(Notation::likeliest([line].into_iter()), likeliest, "{line}");
        }
    }
}
