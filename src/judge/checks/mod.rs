//! Applying one check to its cases.

mod across;
mod expression;
mod flow;
mod layout;
mod numbers;
mod wording;

use anyhow::{Result, anyhow};
use minijinja::{Error, ErrorKind};

use super::Judge;
use super::view::View;
use crate::read::Spot;
use crate::spec::{After, Check, Criterion, Demand, Reader, Text, describe};

#[derive(Debug, Clone)]
pub enum Outcome {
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
    pub marks: Vec<Spot>,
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

    fn at(mut self, marks: impl IntoIterator<Item = Spot>) -> Self {
        self.marks.extend(marks);
        self
    }

    fn among(mut self, spots: impl IntoIterator<Item = Spot>) -> Self {
        self.context.extend(spots.into_iter().map(|spot| spot.line));
        self
    }
}

impl Outcome {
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

type Checked = Result<Outcome, Error>;

pub fn apply(
    judge: &Judge,
    criterion: &Criterion,
    check: &Check,
    cases: &[usize],
) -> Result<Vec<(usize, Outcome)>> {
    let views = cases
        .iter()
        .map(|&case| View::for_check(judge, case, check));
    let views: Vec<View> = views.collect::<Result<_>>()?;
    let blame_spec = |error: Error| {
        let place = format!("{}:{}", judge.spec.origin.file_name, criterion.line);
        anyhow!(
            "{place}: a check of `{}` cannot be worked out: {}",
            criterion.id,
            describe(&error)
        )
    };
    let judged = match check.demand() {
        Demand::Varies(_) if views.is_empty() => Vec::new(),
        Demand::Varies(value) => vec![(&views[0], across::varies(&views, value))],
        _ => views
            .iter()
            .map(|view| (view, if_applicable(view, check)))
            .collect(),
    };
    let settle = |(view, outcome): (&View, Checked)| {
        Ok((
            view.index,
            reworded(view, check, outcome.map_err(blame_spec)?),
        ))
    };
    judged.into_iter().map(settle).collect()
}

fn if_applicable(view: &View, check: &Check) -> Checked {
    if let Some(condition) = &check.when {
        match expression::that(view, condition)? {
            Outcome::Pass => {}
            unsure @ Outcome::Unsure(_) => return Ok(unsure),
            _ => {
                let why = Failure::new(
                    format!("a case in which `{}`", condition.source),
                    "no run got as far as this",
                );
                return Ok(Outcome::LeftOut(why));
            }
        }
    }
    if view.passage().is_none() {
        let failure = match view.file {
            Some(file) => {
                Failure::new(format!("a file {file}"), format!("it wrote no file {file}"))
            }
            None => Failure::new("that it goes on reading", flow::stopped_early(view)),
        };
        return Ok(Outcome::Absent(failure));
    }
    match judged(view, check) {
        // An expected value that rests on something that the program did not show.
        Err(error) if error.kind() == ErrorKind::UndefinedError => Ok(Outcome::Absent(
            Failure::new("an answer", "its reply lacks what this check needs"),
        )),
        outcome => outcome,
    }
}

fn judged(view: &View, check: &Check) -> Checked {
    match check.demand() {
        Demand::Number(value) => numbers::one(view, check, value),
        Demand::Numbers(values) => numbers::several(view, check, values),
        Demand::Text(phrases) => wording::all(view, check, &strings(view, phrases)?),
        Demand::AnyText(phrases) => wording::any(view, &strings(view, phrases)?),
        Demand::NoText(phrases) => wording::none(view, &strings(view, phrases)?),
        Demand::Exact(lines) => wording::exact(view, check, &strings(view, lines)?.join("\n")),
        Demand::Regex(pattern) => wording::regex(view, &strings(view, pattern)?.join("\n")),
        Demand::Message => wording::message(view, check),
        Demand::Says(reader, yes) => wording::says(view, reader, yes),
        Demand::That(claim) => expression::that(view, claim),
        Demand::Shows(thing) => expression::shows(view, thing),
        Demand::Complete(reader) => layout::complete(view, reader),
        Demand::Aligned(reader) => layout::aligned(view, reader),
        Demand::Cells(reader, equal) => layout::cells(view, reader, equal),
        Demand::NoGrid => layout::no_grid(view),
        Demand::Prompt => flow::prompt(view),
        Demand::AsksAgain => flow::asks_again(view),
        Demand::Ends => flow::ends(view),
        Demand::ExitCode(codes) => flow::exit_code(view, codes),
        Demand::Pauses(pauses) => flow::pauses(view, pauses),
        Demand::Same(value, dialogue) => across::same(view, value, dialogue),
        Demand::Varies(_) => unreachable!("judged over all the cases at once"),
        Demand::Checker(command) => Ok(super::checker::outcome(view, command)),
    }
}

fn strings(view: &View, text: &Text) -> Result<Vec<String>, Error> {
    text.strings(&view.variables_for(text)?)
}

/// Puts in the spec's own words, and leaves out what the spec says need not be shown.
fn reworded(view: &View, check: &Check, outcome: Outcome) -> Outcome {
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
        Outcome::Pass => Outcome::Pass,
        Outcome::Fail(failure) => Outcome::Fail(Failure {
            found: own(&check.found).unwrap_or_else(|| failure.found.clone()),
            ..expecting(failure)
        }),
        Outcome::Absent(failure) if !check.if_shown => Outcome::Absent(expecting(failure)),
        Outcome::Absent(failure) | Outcome::LeftOut(failure) => {
            Outcome::LeftOut(expecting(failure))
        }
        Outcome::Unsure(failure) => Outcome::Unsure(expecting(failure)),
    }
}

/// The outcome when `reader` finds nothing.
fn not_found(view: &View, reader: &str) -> Outcome {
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
        let whole = View::new(view.judge, view.index, After::All).passage();
        failure.context.extend(
            whole
                .into_iter()
                .flat_map(|whole| whole.written().map(|(line, _)| line).take(12)),
        );
    }
    Outcome::Absent(failure)
}
