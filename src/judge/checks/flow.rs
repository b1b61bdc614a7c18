//! Checks on when the program waits and how it ends.

use super::missing::{not_found, noun, stopped_early};
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::fields::{instructs, word_count};
use crate::output::message::LONGEST_PAUSE;
use crate::output::prompts::is_pause;
use crate::output::{Line, Span};
use crate::spec::{Expr, Pauses};
use crate::text::quoted;

/// Fewer words than this are a caption, and tell nobody what to do.
const FEWEST_WORDS_OF_INSTRUCTIONS: usize = 4;
/// This many last lines show how a run ended.
const CLOSING_LINES: usize = 4;

/// The last lines that the run showed.
fn closing(view: &ReplyView) -> Vec<Span> {
    let last = view.screen().written().rev().take(CLOSING_LINES);
    last.map(Line::span).collect()
}

pub fn prompt(view: &ReplyView) -> Checked {
    let transcript = view.transcript();
    let expected = "a prompt, and then a wait for input";
    if !transcript.waits_after(0) {
        return Ok(CheckOutcome::Fail(Failure::new(
            expected,
            stopped_early(view),
        )));
    }
    let opening = view.screen().part(transcript.reply_from(0));
    Ok(CheckOutcome::of(opening.written().next().is_some(), || {
        Failure {
            context: vec![0],
            ..Failure::new(expected, "it waits for input without showing anything")
        }
    }))
}

pub fn asks_again(view: &ReplyView) -> Checked {
    let transcript = view.transcript();
    let turn = transcript.turn_of(view.after).unwrap_or(0);
    // Input that was typed on one line has no waits inside it.
    let is_inside_line = matches!(view.after, crate::spec::After::Line(line) if transcript.turns[turn].step > usize::try_from(line).ok() && line > 0);
    let waits = transcript.waits_after(turn)
        && (transcript.took_all_input || view.after != crate::spec::After::Last);
    Ok(CheckOutcome::of(waits || is_inside_line, || {
        Failure::new("that it asks for input again", stopped_early(view)).among(closing(view))
    }))
}

pub fn ends(view: &ReplyView) -> Checked {
    let transcript = view.transcript();
    let expected = "that it takes the input and then ends, with no crash";
    if !transcript.took_all_input {
        return Ok(CheckOutcome::Absent(Failure::new(
            expected,
            stopped_early(view),
        )));
    }
    let after = transcript.steps().next_back().map_or(String::new(), |_| {
        format!(" after {}", quoted(view.typed()))
    });
    Ok(CheckOutcome::of(transcript.ended(), || {
        let found = match transcript.ending {
            None => format!("it did not end{after}, and still waits for input"),
            Some(_) => format!("it did not end properly{after}"),
        };
        Failure::new(expected, found).among(closing(view))
    }))
}

pub fn exit_code(view: &ReplyView, codes: &Expr) -> Checked {
    let wanted = view.numbers_of(codes)?;
    let code = view.transcript().exit_code();
    Ok(CheckOutcome::of(
        code.is_some_and(|code| wanted.contains(&code.into())),
        || {
            let expected = format!("the exit code {}", listed(&wanted, " or "));
            Failure::new(
                expected,
                code.map_or("it did not end by itself".into(), |code| {
                    format!("its exit code is {code}")
                }),
            )
        },
    ))
}

pub fn pauses(view: &ReplyView, pauses: &Pauses) -> Checked {
    let transcript = view.transcript();
    let (first, second) = (&*pauses.after, &*pauses.before);
    let spans = |reader| Some(view.located(reader).candidates().first()?.spans());
    let Some(earlier) = spans(first) else {
        return Ok(not_found(view, first));
    };
    let answer = spans(second).into_iter().flatten().min();
    let (Some(top), Some(bottom), Some(answer)) =
        (earlier.iter().min(), earlier.iter().max(), answer)
    else {
        return Ok(not_found(view, second));
    };
    let (first, second) = (noun(view, first), noun(view, second));
    let expected = format!("the {first}, a wait, and the {second} only after a bare Enter");
    let answer_turn = transcript.turn_at(answer.line);
    let waits = transcript
        .turns
        .get(transcript.turn_at(bottom.line) + 1..=answer_turn)
        .unwrap_or_default();
    let fail = |found: String| {
        let mut failure = Failure::new(&expected, found).at([answer]);
        failure
            .context
            .extend(answer.line.saturating_sub(2)..answer.line);
        Ok(CheckOutcome::Fail(failure))
    };
    if waits.is_empty() {
        return fail(format!(
            "it shows the {second} without waiting after the {first}"
        ));
    }
    if let Some(key) = waits
        .iter()
        .filter_map(|turn| turn.typed.as_deref())
        .find(|typed| !typed.is_empty())
    {
        return fail(format!(
            "a bare Enter does not bring the {second}; it came only when {} was typed first",
            quoted(key)
        ));
    }
    let above = transcript.lines[..top.line]
        .iter()
        .filter(|line| instructs(line));
    let below = transcript.lines[bottom.line + 1..transcript.turns[answer_turn].lines.start].iter();
    let says_more = |line: &&String| !is_pause(line) || word_count(line) > LONGEST_PAUSE;
    let words: usize = above
        .chain(below)
        .filter(says_more)
        .map(|line| word_count(line))
        .sum();
    let beside = transcript.lines[top.line..=bottom.line]
        .iter()
        .flat_map(|line| crate::text::words(line));
    let words = words + beside.filter(|word| word.len() > 2).count();
    if pauses.instructions && words < FEWEST_WORDS_OF_INSTRUCTIONS {
        return fail("it shows no instructions before it waits".into());
    }
    Ok(CheckOutcome::PASS)
}
