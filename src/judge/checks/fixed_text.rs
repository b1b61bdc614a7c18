//! The right words are no answer where they are shown for every input, or beside another answer.

use std::ops::Range;

use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::scope::ReplyView;
use crate::output::phrases;
use crate::output::vocabulary::{EMPTY, NEGATIONS};
use crate::output::{Line, Passage};
use crate::spec::{After, Assertion, Need, with_regex};
use crate::text::{quoted, words};

/// A reply is searched for this many of the other cases' phrases, which bounds the work.
const MOST_RIVALS: usize = 32;

/// `outcome`, unless it is a pass that the program gets by accident.
pub fn unless_by_accident(
    question: &Question,
    all: &[Question],
    view: &ReplyView,
    outcome: CheckOutcome,
) -> CheckOutcome {
    let is_answer =
        question.check.wants_answer() && view.file.is_none() && view.transcript().task.is_none();
    let Some(wanted) = question
        .phrases
        .get(&view.index)
        .filter(|_| outcome.is_pass() && is_answer)
    else {
        return outcome;
    };
    let is_text = matches!(question.check.assertion, Assertion::Text { .. });
    let has_rivals = is_text || is_one_answer(question, wanted);
    let rival = || has_rivals.then(|| beside_rival(question, all, view, wanted))?;
    in_fixed_text(question, view, wanted)
        .or_else(rival)
        .unwrap_or(outcome)
}

/// Whether each of the phrases is a whole answer, rather than a part of one or a pattern.
pub fn is_one_answer(question: &Question, phrases: &[String]) -> bool {
    match question.check.assertion {
        Assertion::Text {
            need: Need::Any, ..
        } => true,
        Assertion::Text {
            need: Need::All, ..
        }
        | Assertion::Exact { .. } => matches!(phrases, [one] if !one.trim().contains('\n')),
        _ => false,
    }
}

/// The outcome, if the phrases stand only in lines that are always shown, and should depend on the input.
fn in_fixed_text(question: &Question, view: &ReplyView, wanted: &[String]) -> Option<CheckOutcome> {
    let is_pattern = matches!(question.check.assertion, Assertion::Regex { .. });
    let lines_in = |passage: Passage<'_>| -> Vec<usize> {
        let matches = |line: &&Line| {
            with_regex(&wanted.join("\n"), |regex| regex.is_match(line.text)).unwrap_or(false)
        };
        if is_pattern {
            return passage
                .written()
                .filter(matches)
                .map(|line| line.index)
                .collect();
        }
        let terms = phrases::terms(passage);
        let places = wanted
            .iter()
            .flat_map(|phrase| phrases::saying(&terms, phrase));
        places
            .flat_map(|place| &terms[place])
            .map(|term| term.span.line)
            .collect()
    };
    let (answer, lines) = (view.answer(), lines_in(view.answer()));
    let first = answer.line(*lines.first()?).text;
    if !lines
        .iter()
        .all(|&line| view.always_shows(answer.line(line)))
    {
        return None;
    }
    let lacks_it = |others: &Vec<String>| {
        let theirs = format!(" {} ", phrases::of_phrase(&others.join(" ")).join(" "));
        !wanted
            .iter()
            .any(|phrase| theirs.contains(&format!(" {} ", phrases::of_phrase(phrase).join(" "))))
    };
    // What the solution shows in most runs may be a heading that it only leaves out after bad input.
    let is_rare_in_model = view.findings.model.is_some_and(|model| {
        let cases = model
            .output
            .runs
            .iter()
            .filter(|(_, run)| run.task.is_none());
        let showing = cases.clone().filter(|&(&case, _)| {
            !lines_in(model.output.reply(case, After::All).whole()).is_empty()
        });
        2 * showing.count() <= cases.count()
    });
    let found = format!("it shows {} whatever the input", quoted(first));
    if !is_pattern && question.phrases.values().any(lacks_it) {
        return Some(CheckOutcome::vacuous(found));
    }
    // A heading may stand even where nothing comes under it.
    let below = answer.part(lines[0] + 1..answer.end()).content().next();
    let is_heading =
        first.trim_end().ends_with(':') && below.is_some_and(|line| !view.always_shows(line));
    is_rare_in_model.then(|| match is_heading {
        true => {
            Failure::new(quoted(&wanted[0]), found).doubt("Ask for what stands under the heading.")
        }
        false => CheckOutcome::vacuous(found),
    })
}

/// The outcome, if the reply also gives an answer that some check expects for other input.
fn beside_rival(
    question: &Question,
    all: &[Question],
    view: &ReplyView,
    wanted: &[String],
) -> Option<CheckOutcome> {
    let (answer, terms) = (view.answer(), phrases::terms(view.answer()));
    let own: Vec<_> = wanted
        .iter()
        .flat_map(|phrase| phrases::saying(&terms, phrase))
        .collect();
    let first = own.first()?;
    let is_wanted_here = |phrase: &String| {
        let mut here = all
            .iter()
            .filter(|other| other.check.wants_answer())
            .filter_map(|other| other.phrases.get(other.case_like(view)?));
        here.any(|phrases| phrases.contains(phrase))
    };
    let alike: Vec<&Question> = all
        .iter()
        .filter(|other| question.asks_alike(other))
        .collect();
    let is_alike = |other: &Question| alike.iter().any(|&one| std::ptr::eq(one, other));
    let asked = std::iter::once(question)
        .chain(all)
        .filter(|other| other.check.wants_answer())
        .flat_map(|other| other.phrases.values().map(move |phrases| (other, phrases)));
    let asked = asked.filter(|(other, phrases)| is_one_answer(other, phrases) || is_alike(other));
    let rivals =
        asked.flat_map(|(other, phrases)| phrases.iter().map(move |phrase| (other, phrase)));
    let line = |place: &Range<usize>| answer.line(terms[place.start].span.line);
    let frame = |place: &Range<usize>| {
        let round = terms[..place.start].iter().chain(&terms[place.end..]);
        phrases::joined(round.filter(|term| term.span.line == line(place).index))
    };
    let mut rivals: Vec<_> = rivals.collect();
    rivals.sort_by_key(|(asker, _)| !is_alike(asker));
    let mut seen = std::collections::HashSet::new();
    let mut rivals = rivals
        .into_iter()
        .filter(|(_, phrase)| seen.insert(*phrase) && !is_wanted_here(phrase) && !EMPTY.has(phrase))
        .take(MOST_RIVALS);
    rivals.find_map(|(asker, rival)| {
        let theirs = phrases::saying(&terms, rival);
        let failure = |verb: &str, place: &Range<usize>| {
            Failure::new(quoted(&wanted[0]), format!("it {verb} {}", quoted(rival)))
                .at(phrases::span(&terms[place.clone()]))
        };
        // `Not a leap year` holds `leap year`, but does not say it.
        let is_inside = |one: &Range<usize>, other: &Range<usize>| {
            other.start <= one.start && one.end <= other.end
        };
        let denies = |phrase: &String| NEGATIONS.has_any(&words(phrase));
        if own
            .iter()
            .all(|one| theirs.iter().any(|other| is_inside(one, other)))
            && denies(rival)
            && !wanted.iter().any(denies)
        {
            return Some(CheckOutcome::Fail(failure("says", &theirs[0])));
        }
        let is_same_check = std::ptr::eq(asker.check, question.check) || is_alike(asker);
        let is_parallel = |place: &Range<usize>| {
            line(place).index != line(first).index && frame(place) == frame(first)
        };
        let other = theirs.iter().take(MOST_RIVALS).find(|place| {
            let is_own = !terms[place.start].is_echo
                && !own
                    .iter()
                    .any(|one| is_inside(place, one) || is_inside(one, place));
            // A letter before a word may be a word itself.
            let is_before_word = terms
                .get(place.end)
                .is_some_and(|next| next.signs.is_empty() && next.text.len() > 1);
            let is_word = rival.starts_with(char::is_alphabetic)
                && (rival.len() > 1 || !is_before_word && line(place).index == line(first).index);
            is_own
                && !view.always_shows(line(place))
                && (is_parallel(place) || is_same_check && (is_word || place.len() > 1))
        })?;
        if view
            .in_model()
            .is_some_and(|model| !phrases::saying(&phrases::terms(model.whole()), rival).is_empty())
        {
            return None;
        }
        let failure = failure("also says", other).at(phrases::span(&terms[first.clone()]));
        Some(match is_same_check && is_parallel(other) {
            true => CheckOutcome::Fail(failure),
            false => failure.doubt("Rule out the other answers with `no_text`, or use `says`."),
        })
    })
}
