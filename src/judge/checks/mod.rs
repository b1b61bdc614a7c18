//! Applying one check to its cases.

mod across;
mod expression;
mod flow;
mod layout;
mod memory;
mod numbers;
mod task;
mod wording;

use anyhow::{Result, anyhow};
use minijinja::{Error, ErrorKind};

use super::Judge;
use super::view::ReplyView;
use crate::read::Span;
use crate::run::MemoryResult;
use crate::spec::{After, Assertion, Check, Criterion, Reader, Text, describe};

#[derive(Debug, Clone)]
pub enum CheckOutcome {
    Pass,
    Fail(Failure),
    /// There was nothing to judge, as when the program is stuck.
    Absent(Failure),
    /// The case does not count; the failure says why, should no case count.
    LeftOut(Failure),
    /// Only a person can tell.
    Unsure(Failure),
}

#[derive(Debug, Clone, Default)]
pub struct Failure {
    pub expected: String,
    /// A clause that can follow "With n = 5, ".
    pub found: String,
    /// What to underline.
    pub marks: Vec<Span>,
    /// The lines to show besides; with neither these nor marks, the start of the reply.
    pub context: Vec<usize>,
}

impl Failure {
    pub fn new(expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self {
            expected: expected.into(),
            found: found.into(),
            ..Self::default()
        }
    }

    fn at(mut self, marks: impl IntoIterator<Item = Span>) -> Self {
        self.marks.extend(marks);
        self
    }

    fn among(mut self, spans: impl IntoIterator<Item = Span>) -> Self {
        self.context.extend(spans.into_iter().map(|span| span.line));
        self
    }
}

impl CheckOutcome {
    fn of(holds: bool, failure: impl FnOnce() -> Failure) -> Self {
        if holds {
            Self::Pass
        } else {
            Self::Fail(failure())
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Pass => None,
            Self::Fail(failure)
            | Self::Absent(failure)
            | Self::LeftOut(failure)
            | Self::Unsure(failure) => Some(failure),
        }
    }

    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Fail(_) | Self::Absent(_))
    }
}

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
        Assertion::Varies { varies } => vec![(&views[0], across::varies(&views, varies))],
        _ => views
            .iter()
            .map(|view| (view, if_applicable(view, check)))
            .collect(),
    };
    let settle = |(view, outcome): (&ReplyView, Checked)| {
        Ok((
            view.index,
            reworded(view, check, outcome.map_err(blame_spec)?),
        ))
    };
    judged.into_iter().map(settle).collect()
}

fn if_applicable(view: &ReplyView, check: &Check) -> Checked {
    if let Some(condition) = &check.when {
        match expression::that(view, condition)? {
            CheckOutcome::Pass => {}
            unsure @ CheckOutcome::Unsure(_) => return Ok(unsure),
            _ => {
                let why = Failure::new(
                    format!("a case in which `{}`", condition.source),
                    "no run got as far as this",
                );
                return Ok(CheckOutcome::LeftOut(why));
            }
        }
    }
    // A memory error says more than the crash that it causes.
    if matches!(check.assertion, Assertion::MemorySafe {})
        && matches!(view.transcript().memory, Some(MemoryResult::Error(_)))
    {
        return Ok(memory::is_safe(view.transcript()));
    }
    if let Some(outcome) = task::spoiled(view, check) {
        return Ok(outcome);
    }
    if view.passage().is_none() {
        let failure = match view.file {
            Some(file) => {
                Failure::new(format!("a file {file}"), format!("it wrote no file {file}"))
            }
            None => Failure::new("that it goes on reading", flow::stopped_early(view)),
        };
        return Ok(CheckOutcome::Absent(failure));
    }
    match judged(view, check) {
        // An expected value that rests on something that the program did not show.
        Err(error) if error.kind() == ErrorKind::UndefinedError => Ok(CheckOutcome::Absent(
            Failure::new("an answer", "its reply lacks what this check needs"),
        )),
        outcome => outcome,
    }
}

fn judged(view: &ReplyView, check: &Check) -> Checked {
    use Assertion::*;
    match &check.assertion {
        Number {
            number,
            label,
            tolerance,
        } => numbers::one(view, number, label, *tolerance),
        Numbers {
            numbers,
            tolerance,
            any_order,
            only,
        } => numbers::several(view, numbers, *tolerance, *any_order, *only),
        Text { text, any_order } => wording::all(view, &strings(view, text)?, *any_order),
        AnyText { any_text } => wording::any(view, &strings(view, any_text)?),
        NoText { no_text } => wording::none(view, &strings(view, no_text)?),
        Exact {
            exact,
            any_order,
            only,
        } => wording::exact(view, &strings(view, exact)?.join("\n"), *any_order, *only),
        Regex { regex } => wording::regex(view, &strings(view, regex)?.join("\n")),
        Message {
            unlike,
            about,
            or_later,
        } => wording::message(view, unlike, about, *or_later),
        SaysYes { says_yes } => wording::says(view, says_yes, true),
        SaysNo { says_no } => wording::says(view, says_no, false),
        That { that } => expression::that(view, that),
        Shows { shows } => expression::shows(view, shows),
        Complete { complete } => layout::complete(view, complete),
        Aligned { aligned } => layout::aligned(view, aligned),
        Cells { cells, equal } => layout::cells(view, cells, equal),
        NoGrid {} => layout::no_grid(view),
        Prompt {} => flow::prompt(view),
        AsksAgain {} => flow::asks_again(view),
        MemorySafe {} => Ok(memory::is_safe(view.transcript())),
        Ends {} => flow::ends(view),
        ExitCode { exit_code } => flow::exit_code(view, exit_code),
        Pauses { pauses } => flow::pauses(view, pauses),
        Same { same, as_in } => across::same(view, same, as_in),
        Varies { .. } => unreachable!("judged over all the cases at once"),
        Returns {
            returns,
            tolerance,
            any_order,
        } => task::returns(view, returns, *tolerance, *any_order),
        Throws { throws } => task::throws(view, throws),
        PassesTest { passes_test } => task::passes_test(view, passes_test),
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
            found: own(&check.found).unwrap_or_else(|| failure.found.clone()),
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

/// The outcome when `reader` finds nothing.
fn not_found(view: &ReplyView, reader: &str) -> CheckOutcome {
    let thing = match &view.judge.spec.readers[reader] {
        Reader::Number { label } => format!(
            "number labelled \"{}\"",
            label.first().map_or(reader, String::as_str)
        ),
        Reader::Grid { .. } => "grid of numbers".to_owned(),
        Reader::List { .. } => "list of the values".to_owned(),
        Reader::Table { .. } => "table of numbers and symbols".to_owned(),
        Reader::Verdict { .. } => "yes or no".to_owned(),
        _ => reader.replace('_', " "),
    };
    let article = if thing.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    let mut failure = Failure::new(format!("{article} {thing}"), format!("it shows no {thing}"));
    if matches!(view.judge.spec.readers[reader], Reader::Table { .. }) {
        let whole = ReplyView::new(view.judge, view.index, After::All).passage();
        failure.context.extend(
            whole
                .into_iter()
                .flat_map(|whole| whole.written().map(|(line, _)| line).take(12)),
        );
    }
    CheckOutcome::Absent(failure)
}
