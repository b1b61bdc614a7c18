//! Checks that a reply holds the right numbers.

use super::{CheckOutcome, Checked, Failure};
use crate::judge::view::ReplyView;
use crate::read::labelled;
use crate::read::numbers::{self, Number, Spelling, is_near, listed};
use crate::spec::Expr;

const SPELLINGS: [Spelling; 3] = [Spelling::Grouped, Spelling::Plain, Spelling::DecimalComma];

pub fn one(view: &ReplyView, value: &Expr, label: &[String], tolerance: Option<f64>) -> Checked {
    let wanted = value.number(&view.variables_for(value)?)?;
    let tolerance = tolerance.unwrap_or(0.0);
    let answer = view.answer().unwrap_or_default();
    let candidates = |spelling| match label.is_empty() {
        true => without_echo(view, numbers::in_passage(answer, spelling)),
        false => labelled::find(answer, label, spelling),
    };
    // `1,234` is one number, so it holds no 234.
    let spellings = [Spelling::Grouped, Spelling::DecimalComma].into_iter();
    if spellings
        .flat_map(candidates)
        .filter(|number| {
            !number.gap.ends_with('.') || number.gap.ends_with("..") || number.follows_words()
        })
        .any(|number| is_near(number.value, wanted, tolerance))
    {
        return Ok(CheckOutcome::Pass);
    }
    let labelled = match label.is_empty() {
        true => String::new(),
        false => format!(" labelled \"{}\"", label.join("\" or \"")),
    };
    let expected = format!(
        "the number {}{labelled}{}",
        listed([rounded(wanted, tolerance)]),
        give_or_take(tolerance)
    );
    let shown = candidates(Spelling::Grouped);
    if shown.is_empty() {
        return Ok(CheckOutcome::Absent(Failure::new(
            expected,
            format!("it shows no number{labelled}"),
        )));
    }
    Ok(CheckOutcome::Fail(showing(expected, &shown)))
}

pub fn several(
    view: &ReplyView,
    values: &Expr,
    tolerance: Option<f64>,
    any_order: bool,
    only: bool,
) -> Checked {
    let mut wanted = view.numbers_of(values)?;
    if any_order {
        wanted.sort_by(f64::total_cmp);
    }
    let tolerance = tolerance.unwrap_or(0.0);
    let answer = view.answer().unwrap_or_default();
    let matches = |window: &[Number]| {
        let mut values: Vec<f64> = window.iter().map(|number| number.value).collect();
        if any_order {
            values.sort_by(f64::total_cmp);
        }
        values.len() == wanted.len()
            && values
                .iter()
                .zip(&wanted)
                .all(|(value, wanted)| is_near(*value, *wanted, tolerance))
    };
    let holds = |shown: &[Number]| match only || wanted.is_empty() {
        true => matches(shown),
        false => shown.windows(wanted.len()).any(matches),
    };
    let ways = SPELLINGS.into_iter().flat_map(|spelling| {
        let shown = numbers::in_passage(answer, spelling);
        [
            without_echo(view, shown.clone()),
            without_line_numbers(&shown),
            shown,
        ]
    });
    if ways
        .filter(|shown| !shown.is_empty() || wanted.is_empty())
        .any(|shown| holds(&shown))
    {
        return Ok(CheckOutcome::Pass);
    }
    let order = if any_order { ", in any order" } else { "" };
    let only = if only { ", and no others" } else { "" };
    let expected = match wanted.is_empty() {
        true => "no numbers".to_owned(),
        false => format!(
            "the numbers {}{}{order}{only}",
            listed(wanted.iter().map(|&value| rounded(value, tolerance))),
            give_or_take(tolerance)
        ),
    };
    let shown = numbers::in_passage(answer, Spelling::Plain);
    if shown.is_empty() {
        return Ok(CheckOutcome::Absent(Failure::new(
            expected,
            "it shows no numbers",
        )));
    }
    Ok(CheckOutcome::Fail(showing(expected, &shown)))
}

/// With one more decimal than `tolerance` calls for.
fn rounded(value: f64, tolerance: f64) -> f64 {
    let scale = 10_f64.powf((1.0 - tolerance.log10().floor()).clamp(0.0, 9.0));
    (value * scale).round() / scale
}

fn give_or_take(tolerance: f64) -> String {
    if tolerance > 0.0 {
        format!(", give or take {tolerance}")
    } else {
        String::new()
    }
}

fn showing(expected: String, shown: &[Number]) -> Failure {
    let found = format!(
        "it shows {}",
        listed(shown.iter().map(|number| number.value))
    );
    Failure::new(expected, found)
        .at(shown.last().map(|number| number.span))
        .among(shown.iter().take(20).map(|number| number.span))
}

/// Drops one repeat of the input, as in `3 + 4 = 7`, if there is an answer besides.
fn without_echo(view: &ReplyView, mut shown: Vec<Number>) -> Vec<Number> {
    let given = view
        .case()
        .input
        .iter()
        .map(|line| &line.text)
        .chain(&view.case().args);
    let given = given.flat_map(|text| numbers::in_line(0, text, Spelling::Plain));
    let mut echo = Vec::new();
    for number in given {
        let from = echo.last().map_or(0, |last| last + 1);
        match shown[from..]
            .iter()
            .position(|own| own.value == number.value)
        {
            Some(at) => echo.push(from + at),
            None => return shown,
        }
    }
    if echo.len() < shown.len() {
        echo.into_iter().rev().for_each(|at| drop(shown.remove(at)));
    }
    shown
}

/// The second number of each line that has two, where the first ones count up.
fn without_line_numbers(shown: &[Number]) -> Vec<Number> {
    let pairs: Vec<&[Number]> = shown
        .chunk_by(|a, b| a.span.line == b.span.line)
        .filter(|line| line.len() == 2)
        .collect();
    let counts = pairs.len() > 1
        && pairs
            .windows(2)
            .all(|two| two[1][0].value == two[0][0].value + 1.0);
    if counts {
        pairs.iter().map(|pair| pair[1].clone()).collect()
    } else {
        shown.to_vec()
    }
}
