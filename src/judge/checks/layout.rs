//! Checks on grids, tables and lists.

use super::missing::not_found;
use super::questions::SAY_HOW_EXACT;
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::reading::Reading;
use crate::judge::scope::ReplyView;
use crate::output::grid::{self, Grid};
use crate::output::numbers::Number;
use crate::output::tolerance::Expected;
use crate::output::{Located, Span, align};
use crate::spec::{Expr, Reader};

pub fn complete(view: &ReplyView, name: &str) -> Checked {
    let Located::One(reading) = view.located(name) else {
        return Ok(not_found(view, name));
    };
    let wanted = view.numbers_of(view.spec().readers[name].formulas()[0])?;
    let shown: Vec<(f64, Span)> = match reading {
        Reading::List(list) => list
            .items
            .iter()
            .map(|item| (item.value, item.span))
            .collect(),
        Reading::Table(table) => table
            .cells()
            .map(|cell| (cell.label as f64, cell.span))
            .collect(),
        _ => Vec::new(),
    };
    let agreeing = shown
        .iter()
        .zip(&*wanted)
        .take_while(|((value, _), wanted)| value == *wanted)
        .count();
    let (found, span) = match (shown.get(agreeing), wanted.get(agreeing)) {
        (None, None) if !matches!(reading, Reading::List(list) if !list.is_plain()) => {
            return Ok(CheckOutcome::Pass(reading.answer_spans()));
        }
        (None, None) => (
            "the values are in rows, not on one line or one to a line".to_owned(),
            None,
        ),
        (Some(&(value, span)), Some(wanted)) => {
            (format!("{value} stands where {wanted} should"), Some(span))
        }
        (Some(&(value, span)), None) => {
            (format!("it goes on with {value} after the end"), Some(span))
        }
        (None, Some(wanted)) => (
            format!("it stops before {wanted}"),
            shown.last().map(|&(_, span)| span),
        ),
    };
    let failure = Failure::new(format!("{}, in order", listed(wanted, " ")), found);
    Ok(CheckOutcome::Fail(failure.at(span).among(reading.spans())))
}

pub fn aligned(view: &ReplyView, name: &str) -> Checked {
    for_each_reading(view, name, |reading| Ok(lines_up(reading)))
}

/// The outcome on which all that the reader `name` may have found agree.
fn for_each_reading(view: &ReplyView, name: &str, judge: impl Fn(&Reading) -> Checked) -> Checked {
    let outcomes = view.located(name).candidates().iter().map(judge);
    let outcomes: Vec<CheckOutcome> = outcomes.collect::<Result<_, _>>()?;
    let Some(worst) = outcomes
        .iter()
        .min_by_key(|one| (one.is_pass(), one.is_lost()))
    else {
        return Ok(not_found(view, name));
    };
    Ok(
        match worst
            .failure()
            .filter(|_| outcomes.iter().any(CheckOutcome::is_pass))
        {
            Some(failure) => {
                let found = format!("it shows several grids, and in one {}", failure.found);
                Failure {
                    found,
                    grounds: None,
                    ..failure.clone()
                }
                .doubt("Ask in the assignment for just one grid.")
            }
            None => worst.clone(),
        },
    )
}

fn lines_up(reading: &Reading) -> CheckOutcome {
    let expected = "the cells in each column share a left edge, a right edge or a centre";
    let fault = |rows: Vec<Vec<Span>>, needs_gap: bool| {
        let starts = rows.iter().map(|row| row[0]);
        if let Some((left, right)) = align::touching(&rows).filter(|_| needs_gap) {
            let found = format!("two numbers touch at position {}", right.start + 1);
            let both = Span {
                end: right.end,
                ..left
            };
            return Some(
                Failure::new("a gap between the numbers in each row", found)
                    .at([both])
                    .among(starts),
            );
        }
        let misfit = align::misfit(&rows)?;
        let place = |span: Span| {
            let row = rows
                .iter()
                .position(|row| row[0].line == span.line)
                .unwrap_or(0)
                + 1;
            match span.end - span.start {
                1 => format!("position {} in row {row}", span.end),
                _ => format!("positions {} to {} in row {row}", span.start + 1, span.end),
            }
        };
        let found = format!(
            "column {} is at {} but at {}",
            misfit.column + 1,
            place(misfit.first),
            place(misfit.other)
        );
        Some(
            Failure::new(expected, found)
                .at([misfit.first, misfit.other])
                .among(starts),
        )
    };
    let failure = match reading {
        Reading::Grids(grids) => {
            let rows = |grid: &Grid| {
                grid.rows
                    .iter()
                    .map(|row| row.iter().map(|cell| cell.span).collect())
                    .collect()
            };
            let faults: Option<Vec<Failure>> =
                grids.iter().map(|grid| fault(rows(grid), true)).collect();
            faults.and_then(|faults| faults.into_iter().next())
        }
        Reading::Table(table) if table.rows.len() == 1 => {
            Some(Failure::new(expected, "all the cells are on one line").among(reading.spans()))
        }
        Reading::Table(table) => fault(
            table
                .rows
                .iter()
                .map(|row| row.iter().map(|cell| cell.span).collect())
                .collect(),
            false,
        ),
        _ => None,
    };
    failure.map_or(CheckOutcome::PASS, CheckOutcome::Fail)
}

pub fn cells(view: &ReplyView, name: &str, equal: &Expr, tolerance: Option<f64>) -> Checked {
    for_each_reading(view, name, |reading| {
        equal_cells(view, name, reading, equal, tolerance)
    })
}

fn equal_cells(
    view: &ReplyView,
    name: &str,
    reading: &Reading,
    equal: &Expr,
    tolerance: Option<f64>,
) -> Checked {
    let (Reading::Grids(grids), Reader::Grid { rows, columns, .. }) =
        (reading, &view.spec().readers[name])
    else {
        return Ok(not_found(view, name));
    };
    let shape = (
        rows.number(&view.variables)? as usize,
        columns.number(&view.variables)? as usize,
    );
    let expected = format!(
        "a grid of {} by {} in which each cell is {}",
        shape.0, shape.1, equal.source
    );
    let failure = |found: String| {
        Failure::new(&expected, found)
            .among(reading.spans())
            .resting_on(Vec::from_iter(grids[0].values()))
    };
    if grids[0].shape() != shape {
        let (height, width) = grids[0].shape();
        return Ok(CheckOutcome::Fail(failure(format!(
            "its grid is {height} by {width}"
        ))));
    }
    let wanted = equal.cells(shape, &view.variables_for(equal)?)?;
    let first_wrong = |grid: &Grid, rule: fn(&Expected, &Number) -> bool| {
        grid.cells().zip(&*wanted).position(|(cell, wanted)| {
            // Most cells are small whole numbers, which need no decimal arithmetic.
            cell.to_value() != *wanted
                && !Expected::new(wanted, tolerance).is_some_and(|wanted| rule(&wanted, cell))
        })
    };
    let Some(wrong) = grids
        .iter()
        .map(|grid| first_wrong(grid, Expected::accepts))
        .collect::<Option<Vec<usize>>>()
    else {
        return Ok(stray_row(view, reading, &expected)
            .unwrap_or_else(|| CheckOutcome::Pass(reading.answer_spans())));
    };
    let (row, column) = (wrong[0] / shape.1, wrong[0] % shape.1);
    let cell = &grids[0].rows[row][column];
    let found = format!(
        "row {}, column {} holds {} and should hold {}",
        row + 1,
        column + 1,
        cell.exact,
        wanted[wrong[0]]
    );
    let failure = failure(found).at([cell.span]);
    Ok(
        match grids
            .iter()
            .any(|grid| first_wrong(grid, Expected::is_near).is_none())
        {
            true => failure.doubt(SAY_HOW_EXACT),
            false => CheckOutcome::Fail(failure),
        },
    )
}

/// A doubt, if a right grid has one more row of numbers: a loop that runs once too often, or a note.
pub fn stray_row(view: &ReplyView, reading: &Reading, expected: &str) -> Option<CheckOutcome> {
    let (Reading::Grids(grids), Some(passage)) = (reading, view.passage()) else {
        return None;
    };
    let strays = grids.iter().map(|grid| grid.stray_row(passage));
    let stray = strays.collect::<Option<Vec<Span>>>()?[0];
    let found = "the grid has one more row of numbers, which is no heading and no total";
    let mut failure = Failure::new(expected, found).at([stray]);
    failure.keeps_its_words = true;
    Some(CheckOutcome::Unsure(failure.among(reading.spans())))
}

pub fn no_grid(view: &ReplyView) -> Checked {
    let transcript = view.transcript();
    let opening = &transcript.lines[transcript.turns[0].lines.clone()];
    // A banner with a sample grid may be shown again.
    let is_in_opening = |grid: &Grid| {
        let is_later = view.file.is_none() && grid.rows[0][0].span.line >= opening.len();
        is_later
            && grid
                .rows
                .iter()
                .all(|row| opening.contains(&transcript.lines[row[0].span.line]))
    };
    let Some(grid) = grid::largest(view.answer(), false).filter(|grid| !is_in_opening(grid)) else {
        return Ok(CheckOutcome::PASS);
    };
    let (height, width) = grid.shape();
    let failure = Failure::new(
        "no grid of numbers",
        format!("it shows a grid of {height} by {width}"),
    );
    Ok(CheckOutcome::Fail(
        failure.among(grid.rows.iter().map(|row| row[0].span)),
    ))
}
