//! Checks that are an expression of the spec's.

use minijinja::{Error, ErrorKind, Value};

use super::{CheckOutcome, Checked, Failure, not_found};
use crate::judge::reading::Reading;
use crate::judge::view::{ReplyView, Scope};
use crate::spec::{Expr, Formula, describe, items_of};
use crate::text::shortened;

pub fn that(view: &ReplyView, claim: &Expr) -> Checked {
    let scope = view.scope(claim)?;
    let mut trouble = None;
    for variables in &scope.sets {
        match claim.value(variables) {
            Ok(value) if value.is_true() => return Ok(CheckOutcome::Pass),
            Ok(_) => {}
            Err(error) => trouble = Some(error),
        }
    }
    let mut failure = Failure::new(claim.source.clone(), found_in(&scope, claim));
    for reading in &scope.readings {
        failure = match **reading {
            Reading::Simple(..) | Reading::Verdict(_) => failure.at(reading.spans()),
            _ => failure.among(reading.spans()),
        };
    }
    if scope.unsettled {
        failure.found = "its wording does not settle which reply is the yes".into();
        return Ok(CheckOutcome::Unsure(failure));
    }
    if let Some(reader) = &scope.missing {
        return Ok(not_found(view, reader));
    }
    match trouble {
        Some(error) if is_specs_fault(&error) => Err(error),
        Some(error) if error.kind() != ErrorKind::UndefinedError && !lacks_a_value(&error) => {
            failure.found = format!(
                "the check cannot be worked out for this reply: {}",
                describe(&error)
            );
            Ok(CheckOutcome::Unsure(failure))
        }
        _ => Ok(CheckOutcome::Fail(failure)),
    }
}

pub fn shows(view: &ReplyView, thing: &Expr) -> Checked {
    let scope = view.scope(thing)?;
    if thing.value(&scope.sets[0]).is_ok() {
        return Ok(CheckOutcome::Pass);
    }
    if let Some(reader) = &scope.missing {
        return Ok(not_found(view, reader));
    }
    let item = thing.source.rsplit('.').next().unwrap_or_default();
    let mut failure = Failure::new(format!("the {item}"), format!("no line gives the {item}"));
    failure.context.extend(
        view.whole()
            .into_iter()
            .flat_map(|whole| whole.written().map(|(line, _)| line).take(8)),
    );
    Ok(CheckOutcome::Fail(failure))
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

/// The values that the claim took from the output.
fn found_in(scope: &Scope, claim: &Expr) -> String {
    if let Some(Reading::Grids(grids)) = scope.readings.first().map(|reading| &**reading) {
        let (height, width) = grids[0].shape();
        let mut values: Vec<f64> = grids[0].values().collect();
        values.sort_by(f64::total_cmp);
        let repeated = values.windows(2).find(|pair| pair[0] == pair[1]);
        let repeated = repeated.map_or(String::new(), |pair| {
            format!(", with {} more than once", pair[0])
        });
        let (least, most) = (values[0], values[values.len() - 1]);
        return format!(
            "it shows a grid of {height} by {width} that holds numbers from {least} to {most}{repeated}"
        );
    }
    let value_of = |path: &String| {
        let mut parts = path.split('.');
        let root = scope.sets[0].get(parts.next()?)?.clone();
        let value = parts.try_fold(root, |value, part| value.get_attr(part).ok())?;
        Some(format!("{path} is {}", shown(&value)))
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
                .take(100)
                .map(shown)
                .collect::<Vec<_>>()
                .join(gap)
        }
        (None, Ok(truth)) => if truth { "yes" } else { "no" }.to_owned(),
        (None, Err(_)) if value.is_undefined() => "missing".to_owned(),
        (None, Err(_)) => value.to_string().replace('\n', " / "),
    };
    shortened(&text, 100)
}
