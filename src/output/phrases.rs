//! Phrases in any letter case and spacing, each one whole: `prime` is not in `primer`.

use std::ops::Range;

use super::line::{Line, Passage};
use super::span::Span;
use super::vocabulary::{EMPTY, NEGATIONS, NO};
use crate::text::{Kind, Token, is_akin, is_apostrophe, rest_after, tokens};

/// As a whole phrase it is a letter, such as a grade, and no article.
const CAPITAL_A: &str = "A";
/// Longer text is not looked for in pieces, which bounds the work.
const LONGEST_IN_PIECES: usize = 100;

/// A word or a number, as phrases are compared.
#[derive(Debug, Clone)]
pub struct Term {
    pub text: String,
    pub span: Span,
    /// The signs between it and the term before; a newline if it is the first of its line.
    pub signs: String,
    pub is_echo: bool,
    /// It ends in `'s`.
    is_possessive: bool,
    /// It is a small `a` before another term.
    is_article: bool,
}

impl Term {
    /// Whether it says `wanted`: `Omar's` says `Omar`, and `8.0` and `08` say `8`.
    pub fn says(&self, wanted: &str) -> bool {
        if wanted == CAPITAL_A {
            return self.text == "a" && !self.is_article;
        }
        let is_count =
            wanted.bytes().all(|digit| digit.is_ascii_digit()) && !wanted.starts_with('0');
        let text = match is_count {
            true => self.text.trim_start_matches('0'),
            false => &self.text,
        };
        let Some(rest) = rest_after(text, wanted) else {
            return false;
        };
        let zeros = rest
            .strip_prefix('.')
            .or(wanted.contains('.').then_some(rest));
        rest.is_empty()
            || self.stem() == wanted
            || zeros.is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0'))
    }

    /// Its text without an `'s`.
    pub fn stem(&self) -> &str {
        &self.text[..self.text.len() - usize::from(self.is_possessive && self.text.ends_with('s'))]
    }

    /// Whether it is the word `wanted` run into a number, as in `9:15pm`.
    pub fn has_unit(&self, wanted: &str) -> bool {
        let number = self
            .text
            .strip_suffix(wanted)
            .filter(|_| wanted.starts_with(char::is_alphabetic));
        number.is_some_and(|number| {
            number.ends_with(char::is_numeric) && number.parse::<f64>().is_ok()
        })
    }

    /// Whether a person might take it for `wanted`: misspelt, cut short, or run into its neighbour.
    pub fn resembles(&self, wanted: &str) -> bool {
        let (text, is_number) = (&self.text, wanted.ends_with(char::is_numeric));
        let is_unit = |rest: &str| {
            rest.trim_start_matches(['.', '0'])
                .starts_with(char::is_alphabetic)
                && !rest.starts_with('0')
        };
        match is_number {
            true => self.says(wanted) || text.strip_prefix(wanted).is_some_and(is_unit),
            false if wanted.len() < 3 || text.len() < 3 => {
                self.says(wanted) || self.has_unit(wanted)
            }
            false => is_akin(text, wanted) || text.contains(wanted) || wanted.starts_with(text),
        }
    }
}

pub fn terms(passage: Passage) -> Vec<Term> {
    passage.content().flat_map(of_line).collect()
}

pub fn of_line(line: &Line) -> Vec<Term> {
    split(line.index, line.text, |token| line.is_echo(token))
}

/// The terms of a phrase that a spec has.
pub fn of_phrase(phrase: &str) -> Vec<String> {
    if phrase == CAPITAL_A {
        return vec![phrase.to_owned()];
    }
    let terms = split(0, phrase, |_| false);
    terms.into_iter().map(|term| term.text).collect()
}

/// The `terms` that `phrase` covers at each place where they match it by `rule`.
pub fn places(
    terms: &[Term],
    phrase: &[String],
    rule: impl Fn(&Term, &str) -> bool,
) -> Vec<Range<usize>> {
    let is_phrase = |own: &[Term]| own.iter().zip(phrase).all(|(term, word)| rule(term, word));
    let windows = terms.windows(phrase.len().max(1)).enumerate();
    let starts = windows.filter(|(_, own)| !phrase.is_empty() && is_phrase(own));
    starts.map(|(at, _)| at..at + phrase.len()).collect()
}

/// The `terms` that say `phrase`, at each place where they do.
pub fn saying(terms: &[Term], phrase: &str) -> Vec<Range<usize>> {
    places(terms, &of_phrase(phrase), Term::says)
}

/// Whether a negation stands before the phrase at `place`, or a no answers it. The terms of other
/// phrases deny nothing.
pub fn is_denied(terms: &[Term], place: &Range<usize>, is_phrase: impl Fn(usize) -> bool) -> bool {
    let before = (0..place.start)
        .rev()
        .take_while(|&at| terms[at + 1].signs.is_empty() || terms[at + 1].signs == "-");
    let mut before = before.skip_while(|&at| EMPTY.has(&terms[at].text) && terms[at].text != "to");
    // As in `Equilateral: false`, or `Leap year? No`.
    let is_next = |&at: &usize| at == terms.len() || !terms[at].signs.is_empty() || is_phrase(at);
    let is_answered_no = (place.end..terms.len()).find(is_next).is_some_and(|at| {
        is_next(&(at + 1)) && NO.has(&terms[at].text) && terms[at].signs.contains([':', '?', '='])
    });
    is_answered_no
        || before.next().is_some_and(|at| {
            !is_phrase(at) && NEGATIONS.has(&terms[at].text) && terms[at].text != "false"
        })
}

/// The first terms that spell `text` in other pieces, as `1 0 1` spells `101`.
pub fn in_pieces(terms: &[Term], text: &str) -> Option<Range<usize>> {
    let spells = |start: usize| {
        let mut rests = terms[start..].iter().scan(text, |rest, term| {
            *rest = rest.strip_prefix(&term.text).filter(|_| !term.is_echo)?;
            Some(*rest)
        });
        let last = rests.position(str::is_empty)?;
        Some(start..start + last + 1)
    };
    (0..terms.len())
        .filter(|_| text.len() <= LONGEST_IN_PIECES)
        .find_map(spells)
}

/// Where `terms` stand, as far as they are on one line.
pub fn span(terms: &[Term]) -> Option<Span> {
    let first = terms.first()?.span;
    let end = terms
        .iter()
        .rfind(|term| term.span.line == first.line)?
        .span
        .end;
    Some(Span { end, ..first })
}

pub fn joined<'a>(terms: impl IntoIterator<Item = &'a Term>) -> String {
    Vec::from_iter(terms.into_iter().map(|term| &*term.text)).join(" ")
}

/// The words and numbers of `line`, as they are written.
pub fn written_terms(line: &str) -> Vec<&str> {
    let tokens = tokens(line);
    let text =
        |term: Range<usize>| &line[tokens[term.start].offset..tokens[term.end - 1].end_offset()];
    ranges(&tokens).map(text).collect()
}

/// The tokens of each term.
fn ranges(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let mut terms = (from..tokens.len()).map(|at| at..term_end(tokens, at));
        terms
            .find(|term| !term.is_empty())
            .inspect(|term| from = term.end)
    })
}

fn split(line: usize, text: &str, is_echo: impl Fn(&Token) -> bool) -> Vec<Term> {
    let tokens = tokens(text);
    let mut terms = Vec::new();
    let mut signs = String::from("\n");
    let mut from = 0;
    for Range { start: at, end } in ranges(&tokens) {
        signs.extend(tokens[from..at].iter().map(|sign| sign.text));
        let (first, last) = (&tokens[at], &tokens[end - 1]);
        let folded: String = tokens[at..end].iter().map(Token::folded).collect();
        let ending = last
            .text
            .rsplit_once(is_apostrophe)
            .map(|(_, ending)| ending.to_lowercase());
        let parts = match (&*folded, ending.as_deref()) {
            ("cant" | "cannot", _) => vec!["can".into(), "not".into()],
            (word, Some("t")) | (word @ ("isnt" | "arent" | "doesnt" | "dont"), _) => {
                vec![word.trim_end_matches("nt").into(), "not".into()]
            }
            (word, _) if first.is_unspaced() => word.chars().map(String::from).collect(),
            (word, _) => vec![word.replace(['−', '–'], "-").replace(',', "")],
        };
        terms.extend(parts.into_iter().map(|text| Term {
            text,
            span: Span {
                end: last.end,
                ..Span::of(line, first)
            },
            signs: std::mem::take(&mut signs),
            is_echo: is_echo(first),
            is_possessive: ending.as_deref() == Some("s"),
            is_article: last.text == "a" && tokens.get(end).is_some_and(Token::is_word),
        }));
        from = end;
    }
    terms
}

/// Where the term that starts at `at` ends. `a5`, `1,200.5` and `-5` are one term each.
fn term_end(tokens: &[Token], at: usize) -> usize {
    let touching = |at: usize| tokens.get(at + 1).filter(|next| tokens[at].touches(next));
    let digits_after = |at: usize| touching(at).filter(|next| next.kind == Kind::Digits);
    let follows_term = at > 0 && tokens[at - 1].kind != Kind::Sign && touching(at - 1).is_some();
    let is_minus = tokens[at].is_sign("-−–") && digits_after(at).is_some() && !follows_term;
    if tokens[at].kind == Kind::Sign && !is_minus {
        return at;
    }
    let mut last = at;
    while let Some(next) = touching(last).filter(|_| !tokens[last].is_unspaced()) {
        let joins = |digits: &Token| {
            next.is_sign(".")
                || next.is_sign(",") && digits.text.len() == 3 && tokens[at].text.len() <= 3
        };
        let is_in_number =
            tokens[last].kind == Kind::Digits && digits_after(last + 1).is_some_and(joins);
        if next.is_unspaced() || next.kind == Kind::Sign && !is_in_number {
            break;
        }
        last += 1;
    }
    last + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_reply;

    #[test]
    fn a_phrase_is_found_whole() {
        for (phrase, line, is_said, is_near) in [
            ("not found", "It WASN’T   found!", true, true),
            ("can't share", "I cannot share", true, true),
            ("can't share", "I can share", false, false),
            ("prime", "a primer", false, true),
            ("5", "-5 2.5 a5 50", false, false),
            ("8", "8.00 kg", true, true),
            ("8", "8kg", false, true),
            ("8", "May 08", true, true),
            ("A", "You get a B", false, false),
            ("A", "Grade: a", true, true),
            ("3.50", "3.5", false, false),
            ("1200", "$1,200.00", true, true),
            ("Omar", "Omar's score", true, true),
            ("Wednesday", "Wednsday", false, true),
            ("terça", "Ter\u{fffd}a-feira", true, true),
            ("ok", "\u{fffd}\u{fffd}", false, false),
            ("素数", "7是素数", true, true),
        ] {
            let (terms, phrase) = (with_reply(line, terms), of_phrase(phrase));
            assert_eq!(
                !places(&terms, &phrase, Term::says).is_empty(),
                is_said,
                "{line}"
            );
            assert_eq!(
                !places(&terms, &phrase, Term::resembles).is_empty(),
                is_near,
                "{line}"
            );
        }
    }
}
