//! Checks on what a reply says.

use std::collections::HashSet;

use super::{CheckOutcome, Checked, Failure, not_found};
use crate::judge::view::ReplyView;
use crate::read::message::Message;
use crate::read::phrases::Tokens;
use crate::read::{Passage, Span};
use crate::spec::with_regex;
use crate::text::{is_blank, quoted};

fn answer<'a>(view: &ReplyView<'a>) -> Passage<'a> {
    view.answer().unwrap_or_default()
}

fn lacking(view: &ReplyView, failure: Failure) -> CheckOutcome {
    match answer(view).written().next() {
        Some(_) => CheckOutcome::Fail(failure),
        None => CheckOutcome::Absent(Failure::new(failure.expected, "it shows no reply")),
    }
}

fn in_quotes(phrases: &[String], joint: &str) -> String {
    let quoted: Vec<String> = phrases
        .iter()
        .take(8)
        .map(|phrase| quoted(phrase))
        .collect();
    quoted.join(joint) + if phrases.len() > 8 { ", ..." } else { "" }
}

pub fn all(view: &ReplyView, phrases: &[String], any_order: bool) -> Checked {
    let tokens = Tokens::of(answer(view));
    let mut from = 0;
    for phrase in phrases {
        match tokens.find(phrase, from) {
            Some(place) => from = if any_order { 0 } else { place.end },
            None => {
                let how = if tokens.find(phrase, 0).is_some() {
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
    let tokens = Tokens::of(answer(view));
    if phrases
        .iter()
        .any(|phrase| tokens.find(phrase, 0).is_some())
    {
        return Ok(CheckOutcome::Pass);
    }
    Ok(lacking(
        view,
        Failure::new(in_quotes(phrases, " or "), "it says none of those"),
    ))
}

pub fn none(view: &ReplyView, phrases: &[String]) -> Checked {
    let tokens = Tokens::of(answer(view));
    let Some((phrase, place)) = phrases
        .iter()
        .find_map(|phrase| Some((phrase, tokens.find(phrase, 0)?)))
    else {
        return Ok(CheckOutcome::Pass);
    };
    let failure = Failure::new(
        format!("no {}", in_quotes(phrases, " or ")),
        format!("it says {}", quoted(phrase)),
    );
    Ok(CheckOutcome::Fail(failure.at(tokens.span(place.start))))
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

pub fn exact(view: &ReplyView, text: &str, any_order: bool, only: bool) -> Checked {
    let wanted: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    let lines: Vec<(usize, &str)> = answer(view)
        .numbered()
        .map(|(line, text)| (line, text.trim_end()))
        .collect();
    let mut used = vec![false; lines.len()];
    // Free text may stand round the lines, but not more lines that are made like them.
    let alphabet: HashSet<char> = text.chars().collect();
    let is_extra = |text: &str| {
        !is_blank(text)
            && (only
                || !crate::text::has_letters(text)
                    && text.chars().all(|c| c == ' ' || alphabet.contains(&c)))
    };
    let count = if wanted.len() == 1 {
        "the line".to_owned()
    } else {
        format!("{} lines, starting", wanted.len())
    };
    let expected = wanted.first().map_or("nothing".to_owned(), |first| {
        format!("exactly {count} \"{first}\"")
    });
    let fail = |found: String, at: Option<&(usize, &str)>| {
        let mut failure =
            Failure::new(&expected, found).at(at.map(|&(line, text)| Span::line(line, text)));
        failure.context.extend(
            lines
                .iter()
                .filter(|(_, text)| !is_blank(text))
                .map(|(line, _)| *line)
                .take(40),
        );
        Ok(lacking(view, failure))
    };
    if any_order {
        for line in wanted.iter().filter(|line| !is_blank(line)) {
            match (0..lines.len()).find(|&at| !used[at] && lines[at].1 == *line) {
                Some(at) => used[at] = true,
                None => return fail(format!("the line \"{line}\" is missing"), None),
            }
        }
    } else {
        let agreeing = |top: &usize| {
            lines[*top..]
                .iter()
                .zip(&wanted)
                .filter(|((_, own), wanted)| own.trim() == wanted.trim())
                .map(|((_, own), wanted)| 1 + usize::from(own == wanted))
                .sum::<usize>()
        };
        let first_written = lines
            .iter()
            .position(|(_, text)| !is_blank(text))
            .unwrap_or(0);
        let top = (first_written..lines.len())
            .rev()
            .max_by_key(agreeing)
            .unwrap_or(0);
        for (offset, line) in wanted.iter().enumerate() {
            match lines.get(top + offset) {
                Some((_, own)) if own == line => used[top + offset] = true,
                Some(place @ (_, own)) if !own.is_empty() => {
                    return fail(
                        format!(
                            "it shows \"{}\" where \"{line}\" should be",
                            crate::text::shortened(own, 80)
                        ),
                        Some(place),
                    );
                }
                _ => return fail(format!("the line \"{line}\" is missing"), None),
            }
        }
    }
    match lines
        .iter()
        .zip(used)
        .find(|((_, text), used)| !used && is_extra(text))
    {
        Some((place, _)) => fail("it shows a line too many".into(), Some(place)),
        None => Ok(CheckOutcome::Pass),
    }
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
            Message::Unclear(span) => CheckOutcome::Unsure(
                Failure::new(expected, "it prints the same as when it is told to quit").at([span]),
            ),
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
    let failure = |found: String| {
        Failure::new(format!("a {}, in any wording", word(yes)), found).at([verdict.span])
    };
    Ok(match verdict.yes {
        None => CheckOutcome::Unsure(failure(
            "its wording does not settle which reply is the yes".into(),
        )),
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
