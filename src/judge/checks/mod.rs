//! Applying one check to its cases.

mod across;
mod bytes;
mod exact;
mod expression;
mod flow;
mod layout;
mod memory_safe;
mod number;
mod numbers;
mod says;
mod swapped;
mod task;
mod wording;

use anyhow::{Result, anyhow};
use minijinja::{Error, ErrorKind};

use super::Judge;
use super::outcome::{CheckOutcome, Failure, listed};
use super::reply::ReplyView;
use crate::run::MemoryResult;
use crate::spec::{Assertion, Check, Criterion, Reader, Text, describe};
use crate::text::quoted;

type Checked = Result<CheckOutcome, Error>;

pub fn apply(
    judge: &Judge,
    criterion: &Criterion,
    check: &Check,
    cases: &[usize],
) -> Result<Vec<(usize, CheckOutcome)>> {
    let views = cases
        .iter()
        .map(|&case| ReplyView::for_check(judge, case, check));
    let views: Vec<ReplyView> = views.collect::<Result<_>>()?;
    let blame_spec = |error: Error| {
        let place = format!("{}:{}", judge.spec.origin.file_name, criterion.line);
        anyhow!(
            "{place}: a check of `{}` cannot be worked out: {}",
            criterion.id,
            describe(&error)
        )
    };
    let judged = match &check.assertion {
        Assertion::Varies { .. } if views.is_empty() => Vec::new(),
        Assertion::Varies { varies } => vec![across::varies(&views, varies)],
        Assertion::Number {
            label, anywhere, ..
        } => together(
            &views,
            check,
            |view| Ok(number::expected(view, check)?.expect("it is a `number` check")),
            |cases| {
                let outcomes = number::outcomes(check, label, *anywhere, &cases);
                let unless_swapped =
                    |(case, outcome)| swapped::outcome(check, case).unwrap_or(outcome);
                cases.iter().zip(outcomes).map(unless_swapped).collect()
            },
        ),
        Assertion::Says { says, choices } => together(
            &views,
            check,
            |view| says::read(view, says, choices.as_deref()),
            |cases| says::outcomes(&cases),
        ),
        &Assertion::Numbers {
            ref numbers,
            tolerance,
            any_order,
            only,
            anywhere,
        } => together(
            &views,
            check,
            |view| view.expected(numbers, tolerance),
            |cases| {
                numbers::NumbersCheck {
                    any_order,
                    only,
                    anywhere,
                }
                .outcomes(cases)
            },
        ),
        _ => together(
            &views,
            check,
            |view| judged(view, check),
            |cases| cases.into_iter().map(|(_, outcome)| outcome).collect(),
        ),
    };
    let settle = |(view, outcome): (&ReplyView, Checked)| {
        Ok((
            view.index,
            reworded(view, check, outcome.map_err(blame_spec)?),
        ))
    };
    views.iter().zip(judged).map(settle).collect()
}

/// Has `conclude` judge at once the cases that `check` applies to, after `prepare` has seen each.
fn together<'a, T>(
    views: &[ReplyView<'a>],
    check: &Check,
    prepare: impl Fn(&ReplyView) -> Result<T, Error>,
    conclude: impl FnOnce(Vec<(ReplyView<'a>, T)>) -> Vec<CheckOutcome>,
) -> Vec<Checked> {
    let mut cases = Vec::new();
    let mut settle = |view: &ReplyView<'a>| match inapplicable(view, check).transpose() {
        Some(outcome) => Some(outcome),
        None => match prepare(view) {
            Ok(prepared) => {
                cases.push((view.clone(), prepared));
                None
            }
            // An expected value that rests on something that the program did not show.
            Err(error) if error.kind() == ErrorKind::UndefinedError => {
                Some(Ok(CheckOutcome::Absent(Failure::new(
                    "an answer",
                    "its reply lacks what this check needs",
                ))))
            }
            // An absurd number in the output, which the check's formula then works with.
            Err(error) if error.kind() == ErrorKind::OutOfFuel && reads_output(view, check) => {
                let found = format!(
                    "the check cannot be worked out for this reply: {}",
                    describe(&error)
                );
                Some(Ok(
                    Failure::new("an answer", found).doubt("Make the check hold for any reply.")
                ))
            }
            Err(error) => Some(Err(error)),
        },
    };
    let settled: Vec<Option<Checked>> = views.iter().map(&mut settle).collect();
    let mut concluded = conclude(cases).into_iter().map(Ok);
    settled
        .into_iter()
        .filter_map(|outcome| outcome.or_else(|| concluded.next()))
        .collect()
}

/// Whether a formula of `check` uses more than the case's own variables.
fn reads_output(view: &ReplyView, check: &Check) -> bool {
    let names = check.formulas().into_iter().flat_map(|one| one.names());
    Vec::from_iter(names)
        .iter()
        .any(|name| !view.variables.contains_key(*name))
}

/// The outcome of a case that `check` leaves out, or that has nothing for it to read.
fn inapplicable(view: &ReplyView, check: &Check) -> Result<Option<CheckOutcome>, Error> {
    if let Some(condition) = &check.when {
        match expression::that(view, condition, true)? {
            CheckOutcome::Pass => {}
            unsure @ CheckOutcome::Unsure(_) => return Ok(Some(unsure)),
            _ => {
                let why = Failure::new(
                    format!("a case in which `{}`", condition.source),
                    "no run got as far as this",
                );
                return Ok(Some(CheckOutcome::LeftOut(why)));
            }
        }
    }
    // A memory error says more than the crash that it causes.
    if matches!(check.assertion, Assertion::MemorySafe { .. })
        && matches!(view.transcript().memory, Some(MemoryResult::Error(_)))
    {
        return Ok(Some(memory_safe::is_safe(view.transcript(), false)));
    }
    if let Some(outcome) = task::spoiled(view, check) {
        return Ok(Some(outcome));
    }
    if view.passage().is_none() {
        let failure = match view.file_name() {
            Some(file) => {
                Failure::new(format!("a file {file}"), format!("it wrote no file {file}"))
            }
            None => Failure::new("that it goes on reading", flow::stopped_early(view)),
        };
        return Ok(Some(CheckOutcome::Absent(failure)));
    }
    Ok(None)
}

fn judged(view: &ReplyView, check: &Check) -> Checked {
    use Assertion::*;
    match &check.assertion {
        Text { text, any_order } => wording::all(view, &strings(view, text)?, *any_order),
        AnyText { any_text } => wording::any(view, &strings(view, any_text)?),
        NoText { no_text } => wording::none(view, &strings(view, no_text)?),
        Exact {
            exact,
            any_order,
            only,
        } => exact::lines(view, &strings(view, exact)?.join("\n"), *any_order, *only),
        Regex { regex } => wording::regex(view, &strings(view, regex)?.join("\n")),
        SameBytes {
            same_bytes,
            tolerance,
        } => bytes::same(view, check, same_bytes, *tolerance),
        Message {
            unlike,
            about,
            or_later,
        } => wording::message(view, unlike, about, *or_later),
        SaysYes { says_yes } => wording::says(view, says_yes, true),
        SaysNo { says_no } => wording::says(view, says_no, false),
        That { that, anywhere } => expression::that(view, that, *anywhere),
        Shows { shows } => expression::shows(view, shows),
        Complete { complete } => layout::complete(view, complete),
        Aligned { aligned } => layout::aligned(view, aligned),
        Cells { cells, equal } => layout::cells(view, cells, equal),
        NoGrid {} => layout::no_grid(view),
        Prompt {} => flow::prompt(view),
        AsksAgain {} => flow::asks_again(view),
        MemorySafe { frees_all } => Ok(memory_safe::is_safe(view.transcript(), *frees_all)),
        Ends {} => flow::ends(view),
        ExitCode { exit_code } => flow::exit_code(view, exit_code),
        Pauses { pauses } => flow::pauses(view, pauses),
        Same { same, as_in } => across::same(view, same, as_in),
        Returns {
            returns,
            tolerance,
            any_order,
        } => task::returns(view, returns, *tolerance, *any_order),
        Throws { throws } => task::throws(view, throws),
        PassesTest { passes_test } => task::passes_test(view, passes_test),
        Number { .. } | Numbers { .. } | Says { .. } | Varies { .. } => {
            unreachable!("judged over all the cases at once")
        }
        Checker { checker } => Ok(super::checker::outcome(view, checker)),
    }
}

fn strings(view: &ReplyView, text: &Text) -> Result<Vec<String>, Error> {
    text.strings(&view.variables_for(text)?)
}

/// Puts in the spec's own words, and leaves out what the spec says need not be shown.
fn reworded(view: &ReplyView, check: &Check, outcome: CheckOutcome) -> CheckOutcome {
    let own = |text: &Option<Text>| {
        strings(view, text.as_ref()?)
            .ok()
            .map(|lines| lines.join(" "))
    };
    let expecting = |failure: Failure| Failure {
        expected: own(&check.expected).unwrap_or(failure.expected),
        ..failure
    };
    match outcome {
        CheckOutcome::Pass => CheckOutcome::Pass,
        CheckOutcome::Fail(failure) => CheckOutcome::Fail(Failure {
            found: own(&check.found)
                .filter(|_| !failure.keeps_its_words)
                .unwrap_or_else(|| failure.found.clone()),
            ..expecting(failure)
        }),
        CheckOutcome::Absent(failure) if !check.if_shown => {
            CheckOutcome::Absent(expecting(failure))
        }
        CheckOutcome::Absent(failure) | CheckOutcome::LeftOut(failure) => {
            CheckOutcome::LeftOut(expecting(failure))
        }
        CheckOutcome::Unsure(failure) => CheckOutcome::Unsure(expecting(failure)),
    }
}

/// What `reader` looks for, as a noun. Its name is the spec author's, and may be no word at all.
fn noun(view: &ReplyView, reader: &str) -> String {
    match &view.judge.spec.readers[reader] {
        Reader::Number { label } => format!("number labelled \"{}\"", listed(label.first(), "")),
        Reader::Grid { .. } => "grid of numbers".to_owned(),
        Reader::List { .. } => "list of the values".to_owned(),
        Reader::Table { .. } => "table of numbers and symbols".to_owned(),
        Reader::Verdict { .. } => "yes or no".to_owned(),
        Reader::Symbol { called, .. } => called
            .first()
            .map_or("character", String::as_str)
            .to_owned(),
        Reader::Choice(choices) => {
            let phrases = choices.values().filter_map(|phrases| phrases.first());
            format!(
                "answer such as {}",
                listed(phrases.map(|phrase| quoted(phrase)), " or ")
            )
        }
        Reader::Regex(pattern) => format!("text that matches {}", &**pattern),
        Reader::Fields { .. } => "heading".to_owned(),
    }
}

/// The outcome when `reader` finds nothing.
fn not_found(view: &ReplyView, reader: &str) -> CheckOutcome {
    /// This many lines show what stands where a table should.
    const TABLE_LINES: usize = 12;
    let thing = noun(view, reader);
    let article = if thing.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    let mut failure = Failure::new(format!("{article} {thing}"), format!("it shows no {thing}"));
    if matches!(view.judge.spec.readers[reader], Reader::Table { .. }) {
        let lines = view.whole().unwrap_or_default().written();
        failure
            .context
            .extend(lines.map(|(line, _)| line).take(TABLE_LINES));
    }
    CheckOutcome::Absent(failure)
}
