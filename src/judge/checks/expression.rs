//! Checks that are an expression of the spec's.

use minijinja::{Error, ErrorKind, Value};

use super::layout;
use super::missing::not_found;
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::reading::{Reading, matches};
use crate::judge::scope::{Bindings, ReplyView};
use crate::output::{Line, Located, Span};
use crate::spec::{Expr, Formula, Reader, describe, items_of};
use crate::text::{quoted, shortened};

/// A value is quoted up to this many characters.
const LONGEST_VALUE: usize = 100;
/// This many last matches of a pattern are tried, which bounds the work.
const MOST_MATCHES: usize = 64;
/// This many lines of a heading show what it lacks.
const HEADING_LINES: usize = 8;

pub fn that(view: &ReplyView, claim: &Expr, anywhere: bool) -> Checked {
    let scope = view.scope(claim)?;
    let results: Vec<_> = scope.sets.iter().map(|set| claim.value(set)).collect();
    let holding = results
        .iter()
        .flatten()
        .filter(|value| value.is_true())
        .count();
    let failure = |found: String| {
        let failure = Failure::new(claim.source.clone(), found);
        scope
            .readings()
            .fold(failure, |failure, reading| match reading {
                Reading::Simple(..) | Reading::Class(..) => failure.at(reading.spans()),
                _ => failure.among(reading.spans()),
            })
    };
    for (_, finding) in scope.located.iter().filter(|_| !anywhere) {
        // Listed only when needed, since wording a large grid takes longer than checking it.
        let all = || listed(finding.candidates().iter().flat_map(Reading::values), ", ");
        match finding {
            Located::Contradictory(_) => {
                let mut failure = failure(format!("it gives several answers: {}", all()));
                failure.keeps_its_words = true;
                return Ok(CheckOutcome::Fail(failure));
            }
            Located::Several(_) if (1..results.len()).contains(&holding) => {
                let failure = failure(match finding.candidates()[0] {
                    Reading::Grids(_) => "it shows several grids, and not all are right".into(),
                    _ => format!("its answer could be any of {}", all()),
                });
                let advice = "Make the reader's words more exact, or set `anywhere = true` if any of them will do.";
                return Ok(failure.doubt(advice));
            }
            _ => {}
        }
    }
    if holding > 0 && rests_on_no_exit_code(view, &scope, claim) {
        let found = "it does not end with an exit code";
        return Ok(CheckOutcome::Fail(failure(found.into())));
    }
    if !anywhere && let Some(span) = other_match(view, &scope, claim, holding > 0) {
        let found = "the pattern matches in several places, and not all are right";
        return Ok(failure(found.into())
            .at([span])
            .doubt("Make the reader's `regex` more exact."));
    }
    if holding > 0 {
        let doubt = |reading| layout::stray_row(view, reading, &claim.source);
        let doubt = scope.readings().filter(|_| !anywhere).find_map(doubt);
        let answers = scope.readings().flat_map(Reading::answer_spans);
        return Ok(doubt.unwrap_or_else(|| CheckOutcome::Pass(answers.collect())));
    }
    if let Some(reader) = scope.missing() {
        return Ok(
            in_other_words(view, &scope, claim, reader).unwrap_or_else(|| not_found(view, reader))
        );
    }
    match results.into_iter().filter_map(Result::err).next_back() {
        Some(error) if is_specs_fault(&error) => Err(error),
        Some(error) if error.kind() != ErrorKind::UndefinedError && !lacks_a_value(&error) => {
            let found = format!(
                "the check cannot be worked out for this reply: {}",
                describe(&error)
            );
            Ok(failure(found)
                .doubt("Make the expression hold for any reply, for example with `default`."))
        }
        _ => {
            let words = found_in(view, &scope, claim);
            let failure = Failure {
                shows_variables: words.is_none(),
                ..failure(words.unwrap_or_else(|| variables_in(&scope, claim)))
            };
            Ok(CheckOutcome::Fail(failure.resting_on(&scope.sets)))
        }
    }
}

/// An earlier match of a `regex` reader with which the claim comes out otherwise. The last match
/// stands where the model solution has several too.
fn other_match(view: &ReplyView, scope: &Bindings, claim: &Expr, holds: bool) -> Option<Span> {
    scope.located.iter().find_map(|&(name, _)| {
        let Reader::Regex(pattern) = &view.spec().readers[name] else {
            return None;
        };
        let in_model = view
            .in_model()
            .and_then(|model| matches(pattern, model.answer()).ok());
        let has_one = in_model.map(|all| all.iter().all(|one| one.0 == all[0].0));
        let differs = |&(text, span): &(&str, Span)| {
            !view.always_shows(view.whole().line(span.line))
                && scope.holds_with(claim, name, text.into()) != holds
        };
        let all = matches(pattern, view.answer())
            .ok()
            .filter(|_| has_one != Some(false))?;
        Some(all.into_iter().rev().take(MOST_MATCHES).find(differs)?.1)
    })
}

/// Whether a claim such as `exit_code != 0` holds only because the program crashed or never ended.
fn rests_on_no_exit_code(view: &ReplyView, scope: &Bindings, claim: &Expr) -> bool {
    let mut as_if_zero = scope.sets[0].clone();
    let own = as_if_zero.insert("exit_code".into(), 0.into());
    own.is_some_and(|code| code.is_none())
        && !view.variables.contains_key("exit_code")
        && !claim.source.to_lowercase().contains("none")
        && claim.value(&as_if_zero).is_ok_and(|value| !value.is_true())
}

/// A doubt, if the reply has a sentence of its own that may be the program's word for the right answer.
fn in_other_words(
    view: &ReplyView,
    scope: &Bindings,
    claim: &Expr,
    reader: &str,
) -> Option<CheckOutcome> {
    let Located::One(Reading::Unread(span, unsaid)) = view.located(reader) else {
        return None;
    };
    let would_hold = |value: &&Value| scope.holds_with(claim, reader, (*value).clone());
    unsaid
        .iter()
        .find(would_hold)
        .filter(|_| view.transcript().took_all_input)?;
    let said = quoted(view.whole().line(span.line).text);
    let found = format!("it says {said}, which has none of the words that are looked for");
    let failure = Failure::new(claim.source.clone(), found).at([*span]);
    Some(failure.doubt("Add the program's words to the reader."))
}

pub fn shows(view: &ReplyView, thing: &Expr) -> Checked {
    let scope = view.scope(thing)?;
    if thing.value(&scope.sets[0]).is_ok() {
        return Ok(CheckOutcome::PASS);
    }
    if let Some(reader) = scope.missing() {
        return Ok(not_found(view, reader));
    }
    let item = thing.source.rsplit('.').next().unwrap_or_default();
    let failure = Failure::new(format!("the {item}"), format!("no line gives the {item}"));
    let lines = view.whole().written().take(HEADING_LINES);
    let heading: Vec<&str> = lines.clone().map(|line| &*line.template).collect();
    Ok(CheckOutcome::Fail(
        failure.among(lines.map(Line::span)).resting_on(heading),
    ))
}

fn is_specs_fault(error: &Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        SyntaxError
            | UnknownFilter
            | UnknownTest
            | UnknownFunction
            | UnknownMethod
            | TooManyArguments
            | MissingArgument
    )
}

/// As in `numbers[2] + 1` when the reply has two numbers.
fn lacks_a_value(error: &Error) -> bool {
    error
        .detail()
        .is_some_and(|detail| detail.contains("undefined"))
}

/// What the claim took from the run, if there are plain words for it.
fn found_in(view: &ReplyView, scope: &Bindings, claim: &Expr) -> Option<String> {
    if let Some(result) = &view.transcript().task
        && claim.names().contains(&"returned")
    {
        let said = shortened(&result.to_string(), LONGEST_VALUE);
        return Some(format!("{} {said}", view.case().subject()));
    }
    if let Some(Reading::Grids(grids)) = scope.readings().next() {
        let (height, width) = grids[0].shape();
        let mut values: Vec<f64> = grids[0].values().collect();
        values.sort_by(f64::total_cmp);
        let repeated = values.windows(2).find(|pair| pair[0] == pair[1]);
        let repeated = repeated.map_or(String::new(), |pair| {
            format!(", with {} more than once", pair[0])
        });
        let (least, most) = (values[0], values[values.len() - 1]);
        return Some(format!(
            "it shows a grid of {height} by {width} that holds numbers from {least} to {most}{repeated}"
        ));
    }
    if let [(name, finding)] = &scope.located[..]
        && let Located::One(reading) = finding
        && matches!(view.spec().readers[*name], Reader::Choice(_))
    {
        return Some(format!(
            "its answer is {}",
            quoted(&reading.values()[0].to_string())
        ));
    }
    None
}

/// The values of the claim's variables, which explain it only beside its source.
fn variables_in(scope: &Bindings, claim: &Expr) -> String {
    let value_of = |path: &String| {
        let mut parts = path.split('.');
        let root = scope.sets[0].get(parts.next()?)?.clone();
        let value = parts.try_fold(root, |value, part| value.get_attr(part).ok())?;
        Some(format!("`{path}` is {}", shown(&value)))
    };
    let values: Vec<String> = claim.paths().iter().filter_map(value_of).collect();
    if values.is_empty() {
        "that does not hold".to_owned()
    } else {
        values.join(", ")
    }
}

/// A value as a sentence would have it.
pub fn shown(value: &Value) -> String {
    let text = match (items_of(value), bool::try_from(value.clone())) {
        (Some(items), _) if items.is_empty() => "empty".to_owned(),
        (Some(items), _) => {
            let gap = if items_of(&items[0]).is_some() {
                " / "
            } else {
                " "
            };
            items
                .iter()
                .take(LONGEST_VALUE)
                .map(shown)
                .collect::<Vec<_>>()
                .join(gap)
        }
        (None, Ok(truth)) => if truth { "yes" } else { "no" }.to_owned(),
        (None, Err(_)) if value.is_undefined() => "missing".to_owned(),
        (None, Err(_)) => value.to_string().replace('\n', " / "),
    };
    shortened(&text, LONGEST_VALUE)
}
