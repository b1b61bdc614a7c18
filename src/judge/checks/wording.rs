//! Checks on what a reply says.

use super::expression::{NAME_THE_SUBJECT, UNSETTLED};
use super::{Checked, not_found};
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::reply::ReplyView;
use crate::read::Passage;
use crate::read::message::Message;
use crate::read::phrases::Terms;
use crate::spec::with_regex;
use crate::text::quoted;

fn answer<'a>(view: &ReplyView<'a>) -> Passage<'a> {
    view.answer().unwrap_or_default()
}

pub fn lacking(view: &ReplyView, failure: Failure) -> CheckOutcome {
    match answer(view).written().next() {
        Some(_) => CheckOutcome::Fail(failure),
        None => CheckOutcome::Absent(Failure::new(failure.expected, "it shows no reply")),
    }
}

fn in_quotes(phrases: &[String], joint: &str) -> String {
    listed(phrases.iter().map(|phrase| quoted(phrase)), joint)
}

pub fn all(view: &ReplyView, phrases: &[String], any_order: bool) -> Checked {
    let terms = Terms::of(answer(view));
    let mut from = 0;
    for phrase in phrases {
        match terms.find(phrase, from) {
            Some(place) => {
                view.note_answer(terms.span(&place));
                from = if any_order { 0 } else { place.end };
            }
            None => {
                let how = if terms.find(phrase, 0).is_some() {
                    "out of order"
                } else {
                    "missing"
                };
                let expected = in_quotes(phrases, if any_order { ", " } else { ", then " });
                return Ok(lacking(
                    view,
                    Failure::new(expected, format!("{} is {how}", quoted(phrase))),
                ));
            }
        }
    }
    Ok(CheckOutcome::Pass)
}

pub fn any(view: &ReplyView, phrases: &[String]) -> Checked {
    let terms = Terms::of(answer(view));
    if let Some(place) = phrases.iter().find_map(|phrase| terms.find(phrase, 0)) {
        view.note_answer(terms.span(&place));
        return Ok(CheckOutcome::Pass);
    }
    Ok(lacking(
        view,
        Failure::new(in_quotes(phrases, " or "), "it says none of those"),
    ))
}

pub fn none(view: &ReplyView, phrases: &[String]) -> Checked {
    let terms = Terms::of(answer(view));
    let Some((phrase, place)) = phrases
        .iter()
        .find_map(|phrase| Some((phrase, terms.find(phrase, 0)?)))
    else {
        return Ok(CheckOutcome::Pass);
    };
    let failure = Failure::new(
        format!("no {}", in_quotes(phrases, " or ")),
        format!("it says {}", quoted(phrase)),
    );
    Ok(CheckOutcome::Fail(failure.at(terms.span(&place))))
}

pub fn regex(view: &ReplyView, pattern: &str) -> Checked {
    if with_regex(pattern, |regex| regex.is_match(&answer(view).text()))? {
        return Ok(CheckOutcome::Pass);
    }
    Ok(lacking(
        view,
        Failure::new(
            format!("text that matches {pattern}"),
            "nothing in its reply matches",
        ),
    ))
}

pub fn message(view: &ReplyView, unlike: &[String], about: &[String], or_later: bool) -> Checked {
    let transcript = view.transcript();
    let expected = "a message, besides the usual prompt";
    let turn = transcript.turn_of(view.after).unwrap_or(0);
    let Some(mut reply) = view
        .passage()
        .filter(|_| transcript.took_all_input || view.after != crate::spec::After::Last)
    else {
        return Ok(CheckOutcome::Absent(Failure::new(
            expected,
            super::flow::stopped_early(view),
        )));
    };
    if or_later {
        reply = Passage::of(&transcript.lines, reply.first..transcript.own_end());
    }
    let usual_output = view.judge.usual_output(unlike);
    // A program that never asks twice shows its usual prompt only in its opening.
    if turn > 0 && !usual_output.asks_again && transcript.waits_after(turn) {
        reply = reply.without_repeat_of(Passage::of(
            &transcript.lines,
            transcript.turns[0].lines.clone(),
        ));
    }
    Ok(
        match usual_output.usual.message_in(reply, view.typed(), about) {
            Message::Found => CheckOutcome::Pass,
            Message::Unclear(span) => {
                Failure::new(expected, "it prints the same as when it is told to quit")
                    .at([span])
                    .doubt("Add a word of the program's complaint to the check's `about`.")
            }
            Message::Missing if turn == 0 => {
                CheckOutcome::Fail(Failure::new(expected, "it shows no message"))
            }
            Message::Missing => CheckOutcome::Fail(Failure::new(
                expected,
                format!(
                    "{} gets no message: good input brings the same words",
                    quoted(view.typed())
                ),
            )),
        },
    )
}

pub fn says(view: &ReplyView, reader: &str, yes: bool) -> Checked {
    let word = |yes: bool| if yes { "yes" } else { "no" };
    let Some(verdict) = view.judge.verdict(reader, view.index) else {
        return Ok(not_found(view, reader));
    };
    view.note_answer([verdict.span]);
    let failure = |found: String| {
        Failure::new(format!("a {}, in any wording", word(yes)), found).at([verdict.span])
    };
    Ok(match verdict.yes {
        None => failure(UNSETTLED.into()).doubt(NAME_THE_SUBJECT),
        Some(said) if view.judge.gives_one_verdict(reader) => {
            let failure = failure(format!(
                "it says {} to every input, right or wrong",
                word(said)
            ));
            // The reply may be no verdict at all, but a complaint about the last line.
            if view.transcript().ending.is_none() {
                CheckOutcome::Absent(failure)
            } else {
                CheckOutcome::Fail(failure)
            }
        }
        Some(said) => CheckOutcome::of(said == yes, || failure(format!("it says {}", word(said)))),
    })
}
