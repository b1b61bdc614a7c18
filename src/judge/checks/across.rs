//! Checks that compare runs.

use std::collections::BTreeSet;

use minijinja::{Error, Value};

use super::expression::shown;
use super::missing::not_found;
use crate::judge::outcome::{CheckOutcome, Checked, Failure};
use crate::judge::reading::Reading;
use crate::judge::scope::{Bindings, ReplyView};
use crate::output::Span;
use crate::spec::{Expr, items_of};

/// Two values could be a coin toss on a fixed pair; twelve fair draws of a letter all but never give so few.
const ENOUGH_VALUES: usize = 3;
/// An item that is the same in more than this share of the runs is not drawn at random.
const FIXED_SHARE: f64 = 0.75;

fn values<'a>(view: &ReplyView<'a>, expr: &Expr) -> Result<(Vec<Value>, Bindings<'a>), Error> {
    let scope = view.scope(expr)?;
    let values = scope
        .sets
        .iter()
        .filter_map(|variables| expr.value(variables).ok())
        .collect();
    Ok((values, scope))
}

fn spans(scope: &Bindings) -> Vec<Span> {
    scope.readings().flat_map(Reading::spans).collect()
}

pub fn same(view: &ReplyView, expr: &Expr, dialogue: &str) -> Checked {
    let twin = view
        .spec()
        .matching_case(view.case(), dialogue)
        .filter(|twin| view.output.runs.contains_key(twin));
    let wanted = match twin {
        Some(twin) => values(&view.moved(view.findings, twin), expr)?.0,
        None => Vec::new(),
    };
    // The fault is then in the other run, and costs the criterion that judges it.
    let Some(first) = wanted.first() else {
        return Ok(CheckOutcome::LeftOut(Failure::new(
            "a run to compare with",
            "no other run shows this",
        )));
    };
    let (own, scope) = values(view, expr)?;
    if own.iter().any(|value| wanted.contains(value)) {
        return Ok(CheckOutcome::PASS);
    }
    let Some(own) = own.first() else {
        let lacking = CheckOutcome::Absent(Failure::new(
            "the same as in a fresh run",
            "it shows nothing like it",
        ));
        return Ok(scope
            .missing()
            .map_or(lacking, |reader| not_found(view, reader)));
    };
    // The other run's value would give its input away.
    let is_secret = twin.is_some_and(|twin| view.spec().cases[twin].hidden);
    let other = if is_secret {
        "something else".to_owned()
    } else {
        shown(first)
    };
    let found = format!("it gives {}, where the other run gives {other}", shown(own));
    Ok(CheckOutcome::Fail(
        Failure::new("the same as in a fresh run", found).among(spans(&scope)),
    ))
}

pub fn varies(views: &[ReplyView], expr: &Expr) -> Checked {
    let mut seen = Vec::new();
    for view in views {
        seen.extend(values(view, expr)?.0.into_iter().next());
    }
    let scope = views[0].scope(expr)?;
    let expected = format!("`{}` differs from run to run", expr.source);
    let Some(first) = seen.first() else {
        let lacking = CheckOutcome::Absent(Failure::new(expected, "no run shows it"));
        return Ok(scope
            .missing()
            .map_or(lacking, |reader| not_found(&views[0], reader)));
    };
    let distinct = seen.iter().collect::<BTreeSet<_>>().len();
    let lists: Vec<Vec<Value>> = seen.iter().filter_map(items_of).collect();
    let length = lists.first().map_or(0, Vec::len);
    let is_fixed = |at: &usize| {
        lists
            .iter()
            .filter(|list| list.get(*at) == lists[0].get(*at))
            .count() as f64
            > lists.len() as f64 * FIXED_SHARE
    };
    let fixed = (0..length).filter(is_fixed).count();
    let runs = seen.len();
    let found = match distinct {
        1 => format!(
            "all {runs} runs, made at different times, give {}",
            shown(first)
        ),
        _ if fixed * 2 > length => format!(
            "{fixed} of the {length} stay the same over {runs} runs made at different times"
        ),
        ..ENOUGH_VALUES => {
            format!("{runs} runs, made at different times, give only {distinct} different values")
        }
        _ => return Ok(CheckOutcome::PASS),
    };
    Ok(CheckOutcome::Fail(
        Failure::new(expected, found).among(spans(&scope)),
    ))
}
