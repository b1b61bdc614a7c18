//! Phrases in any letter case and spacing, each one whole: `prime` is not in `primer`.

use std::ops::Range;

use super::vocabulary::CONTRACTIONS;
use super::{Passage, Span};
use crate::text::{Kind, Token, tokens};

/// A word or a number, as phrases are compared.
pub struct Term {
    pub text: String,
    pub span: Span,
    /// The signs between it and the term before; a newline if it is the first of its line.
    pub signs: String,
}

/// A passage without its punctuation.
pub struct Terms {
    pub terms: Vec<Term>,
    text: String,
}

impl Terms {
    pub fn of(passage: Passage) -> Self {
        let terms = passage
            .written()
            .flat_map(|(line, text)| in_line(line, text));
        Self {
            terms: terms.collect(),
            text: passage.text(),
        }
    }

    /// The terms that `phrase` covers at each place where it stands.
    pub fn places(&self, phrase: &str) -> Vec<Range<usize>> {
        let wanted = in_line(0, phrase);
        if wanted.is_empty() {
            return Vec::new();
        }
        let is_phrase = |terms: &[Term]| terms.iter().zip(&wanted).all(|(a, b)| a.text == b.text);
        let windows = self.terms.windows(wanted.len()).enumerate();
        let starts = windows.filter(|(_, terms)| is_phrase(terms));
        starts.map(|(at, _)| at..at + wanted.len()).collect()
    }

    /// The first place of `phrase`, from the term `from` on.
    pub fn find(&self, phrase: &str, from: usize) -> Option<Range<usize>> {
        if !phrase.chars().any(char::is_alphanumeric) {
            // Nothing but punctuation, such as `***`.
            return self.text.contains(phrase.trim()).then_some(from..from);
        }
        self.places(phrase)
            .into_iter()
            .find(|place| place.start >= from)
    }

    /// Where the terms of `place` stand, as far as they are on one line.
    pub fn span(&self, place: &Range<usize>) -> Option<Span> {
        let terms = &self.terms[place.clone()];
        let first = terms.first()?.span;
        let end = terms
            .iter()
            .rfind(|term| term.span.line == first.line)?
            .span
            .end;
        Some(Span { end, ..first })
    }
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

fn in_line(line: usize, text: &str) -> Vec<Term> {
    let tokens = tokens(text);
    let mut terms = Vec::new();
    let mut signs = String::from("\n");
    let mut from = 0;
    for Range { start: at, end } in ranges(&tokens) {
        signs.extend(tokens[from..at].iter().map(|sign| sign.text));
        let span = Span {
            line,
            start: tokens[at].start,
            end: tokens[end - 1].end,
        };
        let folded: String = tokens[at..end].iter().map(Token::folded).collect();
        let parts = match &*folded {
            "cant" | "cannot" => vec!["can".into(), "not".into()],
            word if CONTRACTIONS.has(word) => {
                vec![word.trim_end_matches("nt").into(), "not".into()]
            }
            word if tokens[at].is_unspaced() => word.chars().map(String::from).collect(),
            word => vec![word.replace(['−', '–'], "-")],
        };
        terms.extend(parts.into_iter().map(|text| Term {
            text,
            span,
            signs: std::mem::take(&mut signs),
        }));
        from = end;
    }
    terms
}

/// Where the term that starts at `at` ends. `a5`, `2.5` and `-5` are one term each.
fn term_end(tokens: &[Token], at: usize) -> usize {
    let touching = |at: usize| tokens.get(at + 1).filter(|next| tokens[at].touches(next));
    let digits_follow = |at: usize| touching(at).is_some_and(|next| next.kind == Kind::Digits);
    let follows_term = at > 0 && tokens[at - 1].kind != Kind::Sign && touching(at - 1).is_some();
    let is_minus = tokens[at].is_sign("-−–") && digits_follow(at) && !follows_term;
    if tokens[at].kind == Kind::Sign && !is_minus {
        return at;
    }
    let mut last = at;
    while let Some(next) = touching(last).filter(|_| !tokens[last].is_unspaced()) {
        let is_point =
            next.is_sign(".") && tokens[last].kind == Kind::Digits && digits_follow(last + 1);
        if next.is_unspaced() || next.kind == Kind::Sign && !is_point {
            break;
        }
        last += 1;
    }
    last + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_whole() {
        for (phrase, line, is_found) in [
            ("not found", "It WASN’T   found!", true),
            ("can't share", "I cannot share", true),
            ("can't share", "I can share", false),
            ("prime", "a primer", false),
            ("5", "-5 2.5 a5", false),
            ("素数", "7是素数", true),
            ("***", "a *** b", true),
        ] {
            let terms = Terms::of(Passage::all(&[line.to_owned()]));
            assert_eq!(
                terms.find(phrase, 0).is_some(),
                is_found,
                "{phrase} in {line}"
            );
        }
    }
}
