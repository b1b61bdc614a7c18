//! A reply may have the right phrase, and yet not give it as its answer.

use std::collections::HashSet;
use std::ops::Range;

use super::places::{MOST_PLACES, only_in_program, places_in};
use super::sequence::list_runs_on;
use crate::judge::checks::fixed_text::is_one_answer;
use crate::judge::checks::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::phrases::{self, Term};
use crate::output::vocabulary::{ALTERNATIVES, COMPLAINTS, NEGATIONS};
use crate::output::{Span, labels};
use crate::text::{columns, has_letters, quoted, words};

pub fn doubt(
    question: &Question,
    all: &[Question],
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let of_one_answer = || {
        denied(view, wanted)
            .or_else(|| swapped(question, all, view, wanted))
            .or_else(|| runs_on(question, view, wanted))
            .or_else(|| named_elsewhere(question, view, wanted))
    };
    let doubt = is_one_answer(question, wanted).then(of_one_answer);
    doubt
        .flatten()
        .or_else(|| only_echoed(view, wanted))
        .or_else(|| given_twice(question, all, view, wanted))
        .or_else(|| list_runs_on(question, view, wanted))
}

/// A doubt, if the reply offers something else in the answer's place: after an `or`, or in a line
/// that is otherwise the same.
fn given_twice(
    question: &Question,
    all: &[Question],
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let beside = all.iter().filter(|other| question.is_beside(other));
    let theirs = beside
        .clone()
        .filter_map(|other| other.phrases.get(other.case_like(view)?));
    let known = wanted.iter().chain(theirs.flatten()).map(String::as_str);
    let known: HashSet<String> = known
        .chain(view.given())
        .flat_map(phrases::of_phrase)
        .collect();
    let numbers: Vec<_> = beside
        .filter_map(|other| other.numbers_for(view))
        .flatten()
        .collect();
    let second = |view: &ReplyView| {
        let (terms, places) = places_in(view, wanted);
        let answers: HashSet<Span> = places
            .into_iter()
            .flatten()
            .map(|at| terms[at].span)
            .collect();
        let is_answer = |term: &Term| answers.contains(&term.span);
        let is_new = |term: &Term| {
            let line = view.answer().line(term.span.line);
            let mut own = line
                .numbers
                .iter()
                .filter(|one| one.span.overlaps(term.span));
            !is_answer(term)
                && !known.contains(&term.text)
                && !view.always_shows(line)
                && !own.any(|one| numbers.iter().any(|wanted| wanted.accepts(one)))
        };
        let lines = || terms.chunk_by(|a, b| a.span.line == b.span.line);
        let in_place = |own: &[Term]| {
            let offered = own
                .windows(3)
                .filter(|three| ALTERNATIVES.has(&three[1].text));
            let mut offered =
                offered.flat_map(|three| [[&three[0], &three[2]], [&three[2], &three[0]]]);
            let offered = offered.find(|[one, other]| {
                is_answer(one)
                    && is_new(other)
                    && has_letters(&one.text) == has_letters(&other.text)
            });
            offered.map(|[_, other]| other.span).or_else(|| {
                lines()
                    .filter(|line| line.len() == own.len())
                    .find_map(|line| {
                        let other: Vec<_> = own
                            .iter()
                            .zip(line)
                            .filter(|(a, b)| a.text != b.text)
                            .collect();
                        let is_second =
                            other.len() < own.len() && other.iter().all(|(a, _)| is_answer(a));
                        Some(other.iter().find(|(_, b)| is_second && is_new(b))?.1.span)
                    })
            })
        };
        let answering = lines().filter(|line| line.iter().any(is_answer));
        answering.take(MOST_PLACES).find_map(in_place)
    };
    let span = only_in_program(view, second)?;
    let found = format!(
        "it may give a second answer, in {}",
        quoted(view.answer().line(span.line).text)
    );
    let failure = Failure::new(listed(wanted.iter().map(|one| quoted(one)), ", "), found);
    Some(
        failure
            .at([span])
            .doubt("Set `anywhere = true` if more do no harm."),
    )
}

/// A doubt, if the reply has the phrase only to deny it, and the model solution's does not.
fn denied(view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let denial = |view: &ReplyView| {
        let (terms, all) = places_in(view, wanted);
        let is_denied = |place| phrases::is_denied(&terms, place, |_| false);
        phrases::span(&terms[all.first().filter(|_| all.iter().all(is_denied))?.clone()])
    };
    let span = denial(view)?;
    let words = words(&wanted.join(" "));
    let is_meant = NEGATIONS.has_any(&words)
        || COMPLAINTS.has_any(&words)
        || view
            .in_model()
            .is_some_and(|model| denial(&model).is_some());
    let found = format!(
        "it says {}, which may deny that",
        quoted(view.answer().line(span.line).text)
    );
    let failure = Failure::new(quoted(&wanted[0]), found).at([span]);
    (!is_meant).then(|| failure.doubt("Use `says`, or put the negation in the phrase."))
}

/// A doubt, if a phrase stands only as it was typed, where the spec has other capitals or signs.
fn only_echoed(view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let is_given = |text: &str| view.given().any(|line| line.contains(text));
    let mut own = wanted
        .iter()
        .filter(|one| has_letters(one) && !is_given(one));
    own.find_map(|phrase| {
        let span = only_in_program(view, |view| {
            let (terms, places) = places_in(view, std::slice::from_ref(phrase));
            let is_echo = |place: &Range<usize>| {
                let span = phrases::span(&terms[place.clone()])?;
                let line = view.answer().line(span.line);
                let cells = columns(line.text).into_iter();
                let own = cells.filter(|(at, _)| (span.start..span.end).contains(at));
                let text: String = own.map(|(_, letter)| letter).collect();
                let is_whole = phrases::of_phrase(&text).len() == place.len();
                (is_whole && is_given(&text) && !view.always_shows(line)).then_some(span)
            };
            places
                .iter()
                .take(MOST_PLACES)
                .map(is_echo)
                .collect::<Option<Vec<Span>>>()?
                .pop()
        })?;
        let line = quoted(view.answer().line(span.line).text);
        let failure = Failure::new(
            quoted(phrase),
            format!("it has that only as it was typed, in {line}"),
        );
        Some(
            failure
                .at([span])
                .doubt("Use `regex` if capitals and signs count, or else set `anywhere = true`."),
        )
    })
}

/// A doubt, if the phrase stands just once, and its name elsewhere: `Reversed: abc` above `Original: cba`.
fn named_elsewhere(
    question: &Question,
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let (terms, places) = places_in(view, wanted);
    let [place] = &places[..] else { return None };
    let span = phrases::span(&terms[place.clone()])?;
    let words = labels::of_span(view.answer(), span, &[]);
    question.named_elsewhere(view, span, &words, quoted(&wanted[0]))
}

/// A doubt, if the answer goes on after a hyphen, or in a line of one word that only some replies have.
fn runs_on(question: &Question, view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let rest = |view: &ReplyView| {
        let (terms, all) = places_in(view, wanted);
        let [place] = &all[..] else { return None };
        let (last, next) = (&terms[place.end - 1], terms.get(place.end)?);
        let line = view.answer().line(next.span.line);
        let is_joined =
            next.signs == "-" && next.span.start == last.span.end + 1 && has_letters(&next.text);
        let lines = |view: &ReplyView| view.answer().content().count();
        let is_extra = next.span.line == last.span.line + 1
            && phrases::of_line(line).len() == 1
            && !line.text.contains('!')
            && !view.always_shows(line)
            && question
                .views
                .iter()
                .any(|other| lines(other) + 1 == lines(view));
        (is_joined || is_extra).then(|| (next.text.clone(), next.span))
    };
    let (word, span) = only_in_program(view, rest)?;
    let failure = Failure::new(
        quoted(&wanted[0]),
        format!(
            "it has the right answer, but goes on with {}",
            quoted(&word)
        ),
    );
    Some(
        failure
            .at([span])
            .doubt("Set `anywhere = true` if more words do no harm."),
    )
}

/// A doubt, if the phrase and that of another check stand under each other's words.
fn swapped(
    question: &Question,
    all: &[Question],
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let spans = |phrases: &[String]| -> Vec<Span> {
        let (terms, all) = places_in(view, phrases);
        let last = all.into_iter().rev().take(MOST_PLACES);
        last.filter_map(|place| phrases::span(&terms[place]))
            .collect()
    };
    let mut others = all.iter().filter(|other| question.is_beside(other));
    others.find_map(|other| {
        let theirs = other.phrases.get(other.case_like(view)?)?;
        is_one_answer(other, theirs).then_some(())?;
        let is_given = |phrase: &String| view.given().any(|line| line.contains(phrase));
        let of_one_kind = wanted.iter().chain(theirs).all(is_given) || question.asks_alike(other);
        let spans = [&spans(wanted)[..], &spans(theirs)];
        (wanted != theirs).then_some(())?;
        question.swapped_with(other, view, spans, of_one_kind, quoted(&wanted[0]))
    })
}
