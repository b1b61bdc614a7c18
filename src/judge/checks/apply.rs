//! Applying one check to its cases.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use minijinja::{Error, ErrorKind};

use super::complaint::Complaints;
use super::missing::stopped_early;
use super::questions::Question;
use super::{
    across, bytes, exact, expression, fixed_text, flow, layout, memory_safe, number, numbers,
    refuses, says, task, text,
};
use crate::judge::checker;
use crate::judge::observations::Rulings;
use crate::judge::outcome::{Applied, CheckOutcome, Checked, Failure};
use crate::judge::scope::{Findings, ReplyView};
use crate::output::{Line, phrases};
use crate::run::MemoryResult;
use crate::spec::{Assertion, Check, Spec, Text, describe};
use crate::text::quoted;

/// Each check of the spec, in its order, with the outcome of each of its cases.
pub fn apply_all<'s: 'a, 'a>(
    spec: &'s Spec,
    findings: &'a Findings<'a>,
    rulings: &Rulings,
) -> Result<Vec<Applied<'s>>> {
    let places = spec
        .criteria
        .iter()
        .flat_map(|one| (0..one.check.len()).map(move |at| (one, at)));
    let all: Vec<Question> = places
        .clone()
        .map(|(one, at)| Question::new(findings, one, at))
        .try_collect()?;
    let applied = places.map(|(criterion, at)| Applied {
        criterion,
        check: &criterion.check[at],
        cases: Vec::new(),
    });
    let mut applied: Vec<Applied> = applied.collect();
    let complaints = Complaints::learn(&all);
    // A refusal is told from good input, and good input that the program gets wrong teaches nothing.
    for is_refusal in [false, true] {
        let cases = applied.iter().flat_map(|one| &one.cases);
        let wrong = cases.filter(|(_, one)| one.is_lost() || one.is_unsure());
        let mishandled = wrong.map(|(case, _)| *case).collect();
        for (one, question) in applied.iter_mut().zip(&all) {
            if one.check.is_refusal() == is_refusal {
                one.cases = apply(question, &all, rulings, &complaints, &mishandled)?;
                tracing::debug!(criterion = %one.criterion.id, cases = ?one.cases, "checked");
            }
        }
    }
    Ok(applied)
}

/// The outcome of each case of `question`. Some check was lost in the `mishandled` cases.
fn apply<'a>(
    question: &'a Question<'a>,
    all: &'a [Question<'a>],
    rulings: &Rulings,
    complaints: &Complaints,
    mishandled: &BTreeSet<usize>,
) -> Result<Vec<(usize, CheckOutcome)>> {
    let Question {
        criterion,
        check,
        views,
        ..
    } = question;
    let Some(first) = views.first() else {
        return Ok(Vec::new());
    };
    let each = |judge: &dyn Fn(&ReplyView) -> Checked| -> Vec<Checked> {
        let judged = |view| {
            inapplicable(view, check)
                .transpose()
                .unwrap_or_else(|| judge(view))
        };
        views.iter().map(judged).collect()
    };
    let judged = match &check.assertion {
        Assertion::Varies { varies } => vec![across::varies(views, varies)],
        Assertion::Number { .. } => {
            let search = number::Search::new(question, all);
            each(&|view| search.outcome(view))
        }
        Assertion::Text { .. } => {
            let items = text::Items::learn(question);
            each(&|view| text::outcome(question, all, &items, view))
        }
        Assertion::Says { says, choices } => {
            let classes = says::Classes::learn(question, all, choices.as_deref());
            each(&|view| classes.outcome(view, says))
        }
        Assertion::Refuses { unlike, .. } => {
            let good = refuses::GoodInput::learn(first.output, unlike, mishandled);
            each(&|view| Ok(refuses::outcome(&good, view, check)))
        }
        _ => each(&|view| by_itself(question, all, rulings, view)),
    };
    let settle = |(view, judged): (&ReplyView, Checked)| {
        let outcome = judged
            .or_else(|error| unless_specs_fault(view, check, error))
            .map_err(|error| {
                let place = format!("{}:{}", view.spec().origin.file_name, criterion.line);
                anyhow!(
                    "{place}: a check of `{}` cannot be worked out: {}",
                    criterion.id,
                    describe(&error)
                )
            })?;
        let outcome = complaints.doubt(view, check, outcome);
        Ok((view.index, finished(view, check, outcome)))
    };
    views.iter().zip(judged).map(settle).collect()
}

/// The outcome of a formula that fails on what the program showed.
fn unless_specs_fault(view: &ReplyView, check: &Check, error: Error) -> Checked {
    let formulas = check.formulas();
    let mut names = formulas.iter().flat_map(|one| one.names());
    match error.kind() {
        ErrorKind::UndefinedError => Ok(CheckOutcome::Absent(Failure::new(
            "an answer",
            "its reply lacks what this check needs",
        ))),
        // An absurd number in the output, which the check's formula then works with.
        ErrorKind::OutOfFuel if names.any(|name| !view.variables.contains_key(name)) => {
            let found = format!(
                "the check cannot be worked out for this reply: {}",
                describe(&error)
            );
            Ok(Failure::new("an answer", found).doubt("Make the check hold for any reply."))
        }
        _ => Err(error),
    }
}

/// The outcome of a case that `check` leaves out, or that has nothing for it to read.
fn inapplicable(view: &ReplyView, check: &Check) -> Result<Option<CheckOutcome>, Error> {
    if let Some(condition) = &check.when {
        match expression::that(view, condition, true)? {
            CheckOutcome::Pass(_) => {}
            unsure @ CheckOutcome::Unsure(_) => return Ok(Some(unsure)),
            _ => {
                let expected = format!("a case in which `{}`", condition.source);
                return Ok(Some(CheckOutcome::LeftOut(Failure::new(
                    expected,
                    "no run got as far as this",
                ))));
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
    Ok(view.passage().is_none().then(|| {
        CheckOutcome::Absent(match view.file_name() {
            Some(file) => {
                Failure::new(format!("a file {file}"), format!("it wrote no file {file}"))
            }
            None => Failure::new("that it goes on reading", stopped_early(view)),
        })
    }))
}

/// The outcome of a check that learns nothing from its other cases' replies.
fn by_itself(
    question: &Question,
    all: &[Question],
    rulings: &Rulings,
    view: &ReplyView,
) -> Checked {
    use Assertion::*;
    let check = question.check;
    let unless_fixed =
        |outcome: CheckOutcome| fixed_text::unless_by_accident(question, all, view, outcome);
    match &check.assertion {
        Numbers { .. } => numbers::outcome(question, all, view),
        Exact {
            exact,
            any_order,
            only,
            margin,
        } => {
            let text = view.strings_of(exact)?.join("\n");
            Ok(unless_fixed(exact::outcome(
                view, &text, *any_order, *only, *margin,
            )))
        }
        Regex { regex } => text::regex(view, &view.strings_of(regex)?.join("\n")).map(unless_fixed),
        SameBytes {
            same_bytes,
            tolerance,
        } => bytes::same(view, check, same_bytes, *tolerance),
        That { that, anywhere } => expression::that(view, that, *anywhere),
        Shows { shows } => expression::shows(view, shows),
        Complete { complete } => layout::complete(view, complete),
        Aligned { aligned } => layout::aligned(view, aligned),
        Cells {
            cells,
            equal,
            tolerance,
        } => layout::cells(view, cells, equal, *tolerance),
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
        Checker { checker: command } => Ok(checker::outcome(view, command, rulings)),
        Number { .. } | Text { .. } | Says { .. } | Refuses { .. } | Varies { .. } => {
            unreachable!("judged over all the cases at once")
        }
    }
}

/// Gives a failure its grounds and the spec's own words, and leaves out what need not be shown.
fn finished(view: &ReplyView, check: &Check, outcome: CheckOutcome) -> CheckOutcome {
    let outcome = match (outcome, view.unread) {
        (CheckOutcome::Absent(failure), _) if check.if_shown => CheckOutcome::LeftOut(failure),
        (CheckOutcome::Fail(failure) | CheckOutcome::Absent(failure), Some(span)) => {
            let said = quoted(view.screen().line(span.line).text);
            let found = format!("it says {said}, which the play could not read");
            Failure::new(failure.expected, found)
                .at([span])
                .doubt("Add the program's words to the `choice` reader.")
        }
        (outcome, _) => outcome,
    };
    let own = |text: &Option<Text>| Some(view.strings_of(text.as_ref()?).ok()?.join(" "));
    let is_firm = matches!(outcome, CheckOutcome::Fail(_));
    let reads_words = !is_firm
        || check.wants_answer()
        || matches!(
            check.assertion,
            Assertion::Says { .. }
                | Assertion::Refuses { .. }
                | Assertion::That { .. }
                | Assertion::Shows { .. }
        );
    outcome.map_failure(|failure| {
        let said = if reads_words && failure.grounds.is_none() {
            own_words(view)
        } else {
            String::new()
        };
        let found = own(&check.found).filter(|_| is_firm && !failure.keeps_its_words);
        let unmet = own(&check.expected).filter(|_| failure.shows_variables);
        let found =
            found.or(unmet.map(|wanted| format!("it does not give what is expected: {wanted}")));
        Failure {
            grounds: failure
                .grounds
                .or_else(|| Some(format!("{}\n{said}", failure.found))),
            expected: own(&check.expected).unwrap_or(failure.expected),
            found: found.unwrap_or(failure.found),
            ..failure
        }
    })
}

/// What the reply says, without the lines that the program shows whatever the input.
fn own_words(view: &ReplyView) -> String {
    let mut lines: Vec<&Line> = view.answer().written().collect();
    if lines.iter().any(|line| !view.always_shows(line)) {
        lines.retain(|line| !view.always_shows(line));
    }
    let words = |line: &Line| match phrases::joined(&phrases::of_line(line)) {
        none if none.is_empty() => line.template.clone(),
        words => words,
    };
    Vec::from_iter(lines.into_iter().map(words)).join("\n")
}
