//! A reply may have the right phrase, and yet not give it as its answer.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;

use crate::judge::checks::fixed_text::is_one_answer;
use crate::judge::checks::questions::{NAME_IT, Question};
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::Span;
use crate::output::phrases::{self, Term};
use crate::output::vocabulary::{ALTERNATIVES, COMPLAINTS, NEGATIONS};
use crate::text::{has_letters, quoted, words};

/// The words of this many places of a phrase are compared, which bounds the work.
const MOST_PLACES: usize = 8;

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
    };
    let doubt = is_one_answer(question, wanted).then(of_one_answer);
    doubt
        .flatten()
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
                && !view.output.always_shows(line.text)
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
    let span =
        second(view).filter(|_| view.in_model().and_then(|model| second(&model)).is_none())?;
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

/// The terms of the reply, and each place of one of `phrases` among them.
fn places_in(view: &ReplyView, phrases: &[String]) -> (Vec<Term>, Vec<Range<usize>>) {
    let terms = phrases::terms(view.answer());
    let all = phrases
        .iter()
        .flat_map(|one| phrases::saying(&terms, one))
        .collect();
    (terms, all)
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
            && !view.output.always_shows(line.text)
            && question
                .views
                .iter()
                .any(|other| lines(other) + 1 == lines(view));
        (is_joined || is_extra).then(|| (next.text.clone(), next.span))
    };
    let (word, span) =
        rest(view).filter(|_| view.in_model().and_then(|model| rest(&model)).is_none())?;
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

/// A doubt, if a list ends with one more word that is set as its items are: after a comma, or on a
/// line of its own that not every reply has.
fn list_runs_on(question: &Question, view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let is_list = !question.phrases.values().map(Vec::len).all_equal();
    let ending = wanted.last_chunk::<2>().filter(|_| is_list)?.join(" ");
    let extra = |view: &ReplyView| {
        let (terms, places) = places_in(view, std::slice::from_ref(&ending));
        let end = places.last()?.end;
        let (last, next) = (&terms[end - 1], terms.get(end)?);
        let line = view.answer().line(next.span.line);
        let shows_it =
            |other: &ReplyView| other.answer().lines.iter().any(|own| own.text == line.text);
        let is_wording = || question.views.iter().all(shows_it);
        let is_item = next.signs == last.signs
            && line.text.trim_end().to_lowercase().ends_with(&next.text)
            && (next.signs == "," || next.signs.starts_with('\n') && !is_wording());
        (is_item && has_letters(&next.text)).then(|| next.clone())
    };
    let term = extra(view).filter(|_| view.in_model().and_then(|model| extra(&model)).is_none())?;
    let expected = listed(wanted.iter().map(|one| quoted(one)), ", ");
    let found = format!("its list may go on with {}", quoted(&term.text));
    let failure = Failure::new(expected, found).at([term.span]);
    Some(failure.doubt("Set `anywhere = true` if more items do no harm."))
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
    let (found, span) = others.find_map(|other| {
        let theirs = other.phrases.get(other.case_like(view)?)?;
        is_one_answer(other, theirs).then_some(())?;
        question.swapped_with(other, view, [&spans(wanted), &spans(theirs)])
    })?;
    Some(
        Failure::new(quoted(&wanted[0]), found)
            .at([span])
            .doubt(NAME_IT),
    )
}
