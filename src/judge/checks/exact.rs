//! The `exact` check: lines letter for letter, among free text.

use std::collections::HashSet;

use super::missing::lacking;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::scope::ReplyView;
use crate::output::{Span, template};
use crate::report::wording::counted;
use crate::run::END_OF_INPUT;
use crate::spec::After;
use crate::text::{has_letters, is_blank, shortened};

/// A line is quoted up to this many characters.
const LONGEST_QUOTE: usize = 80;
/// The picture's start is found by this many of its first lines, which bounds the work.
const LEADING_LINES: usize = 40;

/// A line of the reply: its index in the output, and its text without spaces at its end.
type Shown<'a> = (usize, &'a str);

/// What is wrong, and on which line.
type Fault<'a> = (String, Option<Shown<'a>>);

pub fn outcome(
    view: &ReplyView,
    text: &str,
    any_order: bool,
    only: bool,
    allows_margin: Option<bool>,
) -> CheckOutcome {
    let outcome = lines(view, text, any_order, only);
    let CheckOutcome::Fail(failure) = &outcome else {
        return outcome;
    };
    let is_picture = text.trim().contains('\n') && !only;
    let twice = format!("{0}\n{0}", text.trim_matches('\n'));
    if is_picture && lines(view, &twice, true, false).is_pass() {
        let failure = Failure::new(&failure.expected, "it shows the right lines twice");
        return failure.doubt("Set `only = true` if nothing else may be shown.");
    }
    // A margin before every line may be a matter of taste, or a loop that runs once too often.
    if !allows_margin.unwrap_or(is_picture) {
        return outcome;
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = text
        .lines()
        .find(|line| !is_blank(line))
        .unwrap_or_default();
    let shown = view
        .answer()
        .written()
        .filter(|line| line.text.trim() == first.trim());
    let margins = shown.filter_map(|line| indent(line.text).checked_sub(indent(first)));
    let moved = |margin: usize| {
        let moved = text.lines().map(|line| format!("{:margin$}{line}\n", ""));
        let moved = lines(view, String::from_iter(moved).trim_end(), any_order, only);
        moved.is_pass().then_some((margin, moved))
    };
    match margins.take(LEADING_LINES).find_map(moved) {
        Some((_, pass)) if allows_margin.is_some() => pass,
        Some((margin, _)) => {
            let found = format!(
                "its lines are right, but each starts {} too far in",
                counted(margin, "space")
            );
            Failure {
                found,
                ..failure.clone()
            }
            .resting_on(("margin", margin))
            .doubt("Say with `margin = true` or `margin = false` whether that is allowed.")
        }
        None => outcome,
    }
}

fn lines(view: &ReplyView, text: &str, any_order: bool, only: bool) -> CheckOutcome {
    let wanted: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    let lines = without_prompts(view, &wanted);
    let used = match any_order {
        true => in_any_order(&lines, &wanted),
        false => in_order(&lines, &wanted),
    };
    // Free text may stand round the lines, but not more lines that are made like them.
    let alphabet: HashSet<char> = text.chars().chain([' ']).collect();
    let is_alike = |text: &str| !has_letters(text) && text.chars().all(|c| alphabet.contains(&c));
    let fault = used.and_then(|used| {
        let is_extra = |(line, text): &&Shown| {
            // A banner may be drawn with the same signs, and has words between it and the rest.
            let is_banner = || {
                let top = used.iter().min().map_or(0, |top| *top);
                let mut between = view.answer().part(*line..top).lines.iter();
                view.always_shows(view.answer().line(*line))
                    && between.any(|line| has_letters(line.text))
            };
            !used.contains(line) && !is_blank(text) && (only || is_alike(text) && !is_banner())
        };
        match lines.iter().find(is_extra) {
            Some(extra) => Err(("it shows a line too many".into(), Some(*extra))),
            None => Ok(used),
        }
    });
    let span = |&(line, text): &Shown| Span::line(line, text);
    let (found, at) = match fault {
        Ok(used) => {
            let used = lines.iter().filter(|(line, _)| used.contains(line));
            return CheckOutcome::Pass(used.map(span).collect());
        }
        Err(fault) => fault,
    };
    let expected = match wanted[..] {
        [] => "nothing".to_owned(),
        [line] => format!("exactly the line \"{line}\""),
        [first, ..] => format!("exactly {} lines, starting \"{first}\"", wanted.len()),
    };
    let written = lines.iter().filter(|(_, text)| !is_blank(text));
    let failure = Failure::new(expected, found).at(at.as_ref().map(span));
    lacking(view, failure.among(written.take(LEADING_LINES).map(span)))
}

/// The reply's lines, without the prompts at which something was typed.
fn without_prompts<'a>(view: &ReplyView<'a>, wanted: &[&str]) -> Vec<Shown<'a>> {
    let transcript = view.transcript();
    let is_whole_run = view.after == After::All && view.file.is_none();
    let opening = template(transcript.prompt(0));
    let is_prompt = |&(line, text): &Shown| {
        let is_typed_on = transcript.typed_at(line).is_some();
        let is_above_typing = transcript.typed_at(line + 1).is_some() && template(text) == opening;
        let is_at_end_of_input = transcript.typed_at(line) == Some(END_OF_INPUT);
        (is_whole_run || is_at_end_of_input && view.file.is_none())
            && (is_typed_on || is_above_typing && !opening.is_empty())
            && (is_blank(text) || !wanted.contains(&text))
    };
    let lines = view.answer().lines.iter();
    let lines = lines.map(|line| (line.index, line.text.trim_end()));
    lines.filter(|line| !is_prompt(line)).collect()
}

fn missing<'a>(line: &str) -> Fault<'a> {
    (format!("the line \"{line}\" is missing"), None)
}

/// The lines that are the wanted ones.
fn in_any_order<'a>(lines: &[Shown<'a>], wanted: &[&str]) -> Result<HashSet<usize>, Fault<'a>> {
    let mut used = HashSet::new();
    for wanted in wanted.iter().filter(|line| !is_blank(line)) {
        let own = lines
            .iter()
            .find(|(line, text)| text == wanted && !used.contains(line));
        used.insert(own.ok_or_else(|| missing(wanted))?.0);
    }
    Ok(used)
}

fn in_order<'a>(lines: &[Shown<'a>], wanted: &[&str]) -> Result<HashSet<usize>, Fault<'a>> {
    let agreeing = |top: &usize| {
        let pairs = lines[*top..].iter().zip(wanted).take(LEADING_LINES);
        let alike = pairs.filter(|((_, own), wanted)| own.trim() == wanted.trim());
        alike
            .map(|((_, own), wanted)| 1 + usize::from(own == wanted))
            .sum::<usize>()
    };
    let first_written = lines.iter().position(|(_, text)| !is_blank(text));
    let tops = first_written.unwrap_or(0)..lines.len();
    let rest = &lines[tops.rev().max_by_key(agreeing).unwrap_or(0)..];
    for (offset, wanted) in wanted.iter().enumerate() {
        let goes_on = || rest[offset..].iter().any(|(_, text)| !text.is_empty());
        let shown = match rest.get(offset) {
            Some((_, own)) if own == wanted => continue,
            Some((_, "")) if goes_on() => "a blank line".to_owned(),
            Some((_, "")) | None => {
                return Err(
                    match lines
                        .iter()
                        .find(|(_, own)| own == wanted && !own.is_empty())
                    {
                        Some(&line) if !rest[..offset].contains(&line) => {
                            (format!("the line \"{wanted}\" comes too early"), Some(line))
                        }
                        _ => missing(wanted),
                    },
                );
            }
            Some((_, own)) => format!("\"{}\"", shortened(own, LONGEST_QUOTE)),
        };
        let found = format!("it shows {shown} where \"{wanted}\" should be");
        return Err((found, Some(rest[offset])));
    }
    Ok(rest[..wanted.len()].iter().map(|(line, _)| *line).collect())
}
