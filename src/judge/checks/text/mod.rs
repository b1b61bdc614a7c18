//! Checks on the phrases that a reply holds.

mod doubts;
mod items;
mod places;
mod sequence;

use super::fixed_text::unless_by_accident;
use super::missing::lacking;
use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::Span;
use crate::output::phrases::{self, Term};
use crate::spec::{Assertion, Need, with_regex};
use crate::text::{has_letters, quoted};

pub use items::Items;

/// Where the phrases stand by one rule of matching, or the first that is not in its place.
type Search<'p> = Result<Vec<Span>, &'p String>;

pub fn outcome(question: &Question, all: &[Question], items: &Items, view: &ReplyView) -> Checked {
    let &Assertion::Text {
        ref text,
        any_order,
        anywhere,
        need,
        ..
    } = &question.check.assertion
    else {
        unreachable!("it is a `text` check");
    };
    let wanted = view.strings_of(text)?;
    let is_ordered = need == Need::All && !any_order && !anywhere && wanted.len() > 1;
    if is_ordered && let Some(doubt) = sequence::ranked_otherwise(view, &wanted) {
        return Ok(doubt);
    }
    let outcome = search(question, view, &wanted, need, any_order);
    let outcome = unless_by_accident(question, all, view, outcome);
    if !outcome.is_pass() || anywhere || !question.check.wants_answer() {
        return Ok(outcome);
    }
    let doubt = doubts::doubt(question, all, view, &wanted);
    Ok(doubt.or_else(|| items.doubt(all, view)).unwrap_or(outcome))
}

fn search(
    question: &Question,
    view: &ReplyView,
    wanted: &[String],
    need: Need,
    any_order: bool,
) -> CheckOutcome {
    let (terms, text) = (phrases::terms(view.answer()), view.answer().text());
    let find = |phrase: &str, from: usize, rule: &dyn Fn(&Term, &str) -> bool| {
        let words = phrases::of_phrase(phrase);
        // Nothing but punctuation, such as `***`.
        let signs = (words.is_empty() && text.contains(phrase.trim())).then_some(from..from);
        signs.or_else(|| {
            phrases::places(&terms, &words, rule)
                .into_iter()
                .find(|place| place.start >= from)
        })
    };
    let search = |rule: &dyn Fn(&Term, &str) -> bool| -> Search {
        let (mut from, mut spans) = (0, Vec::new());
        for phrase in wanted {
            match (find(phrase, from, rule), need) {
                (Some(place), Need::All) => {
                    from = if any_order { 0 } else { place.end };
                    spans.extend(phrases::span(&terms[place]));
                }
                (Some(place), _) => return Ok(phrases::span(&terms[place]).into_iter().collect()),
                (None, Need::All) => return Err(phrase),
                (None, _) => {}
            }
        }
        wanted
            .first()
            .filter(|_| need != Need::All)
            .map_or(Ok(spans), Err)
    };
    let in_quotes = |joint| listed(wanted.iter().map(|phrase| quoted(phrase)), joint);
    let lacks = match (search(&Term::says), need) {
        (Ok(spans), Need::None) => {
            let said = wanted
                .iter()
                .find(|phrase| find(phrase, 0, &Term::says).is_some());
            let failure = |said: &String| {
                Failure::new(
                    format!("no {}", in_quotes(" or ")),
                    format!("it says {}", quoted(said)),
                )
            };
            return said.map_or(CheckOutcome::PASS, |said| {
                CheckOutcome::Fail(failure(said).at(spans))
            });
        }
        (Err(_), Need::None) => return CheckOutcome::PASS,
        (Ok(spans), _) => return CheckOutcome::Pass(spans),
        (Err(phrase), _) => phrase,
    };
    let (expected, found) = match need {
        Need::All => {
            let how = if find(lacks, 0, &Term::says).is_some() {
                "out of order"
            } else {
                "missing"
            };
            (
                in_quotes(if any_order { ", " } else { ", then " }),
                format!("{} is {how}", quoted(lacks)),
            )
        }
        _ => (in_quotes(" or "), "it says none of those".to_owned()),
    };
    // A word that another case wants, or that the program shows anyway, is no slip for this one.
    let known = question
        .phrases
        .values()
        .flatten()
        .flat_map(|phrase| phrases::of_phrase(phrase));
    let known: std::collections::HashSet<String> = known.collect();
    let is_slip = |term: &Term, word: &str| {
        let is_usual = || view.always_shows(view.whole().line(term.span.line));
        term.says(word) || term.resembles(word) && !known.contains(&term.text) && !is_usual()
    };
    let in_pieces = || {
        let words = wanted.iter().flat_map(|phrase| phrases::of_phrase(phrase));
        let words: Vec<String> = words.take_while(|_| need == Need::All).collect();
        // Numbers that run together are another number.
        let text = Some(words.concat()).filter(|text| words.len() == 1 || has_letters(text))?;
        Some(vec![phrases::span(
            &terms[phrases::in_pieces(&terms, &text)?],
        )?])
    };
    match search(&is_slip).ok().or_else(in_pieces) {
        Some(spans) => {
            let found = format!("it has something like {}, but not spelt so", quoted(lacks));
            Failure::new(expected, found)
                .at(spans)
                .doubt("Use `any_text` with each spelling that will do.")
        }
        None => lacking(view, Failure::new(expected, found)),
    }
}

pub fn regex(view: &ReplyView, pattern: &str) -> Checked {
    if with_regex(pattern, |regex| regex.is_match(&view.answer().text()))? {
        return Ok(CheckOutcome::PASS);
    }
    let expected = format!("text that matches {pattern}");
    Ok(lacking(
        view,
        Failure::new(expected, "nothing in its reply matches"),
    ))
}
