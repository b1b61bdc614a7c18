//! Doing nothing earns nothing: no points for a check that an inert program meets by accident.

use std::collections::HashSet;

use super::checks::{CheckOutcome, Failure};
use super::{Judge, Outcomes};
use crate::run::Transcript;
use crate::spec::{After, Assertion, Check};

/// A check that asks for an answer, which one fixed output may happen to be in some case.
fn wants_answer(check: &Check) -> bool {
    use Assertion::*;
    check.after != After::Line(0)
        && matches!(
            check.assertion,
            Number { .. }
                | Numbers { .. }
                | Text { .. }
                | AnyText { .. }
                | Exact { .. }
                | Regex { .. }
                | Checker { .. }
        )
}

/// A check that silence can satisfy.
pub fn is_passive(check: &Check) -> bool {
    use Assertion::*;
    matches!(
        check.assertion,
        Ends {}
            | MemorySafe {}
            | AsksAgain {}
            | NoGrid {}
            | NoText { .. }
            | ExitCode { .. }
            | Same { .. }
    )
}

pub fn withhold(judge: &Judge, outcomes: &mut Outcomes) {
    // A call or a test need show nothing.
    let mut runs = judge.runs.clone();
    runs.retain(|_, run| run.task.is_none());
    let judge = &Judge::new(judge.spec, runs, None);
    let given = |case: &usize| {
        let case = &judge.spec.cases[*case];
        (&case.input, &case.args, &case.files)
    };
    let is_silent = judge
        .runs
        .values()
        .all(|run| run.files.is_empty() && shown(run, false).is_empty());
    if judge.runs.keys().map(given).collect::<HashSet<_>>().len() < 2 && !is_silent {
        return;
    }
    let distinct = |echo| {
        judge
            .runs
            .values()
            .map(|run| (shown(run, echo), &run.files))
            .collect::<HashSet<_>>()
            .len()
    };
    let only_echoes = judge.runs.values().all(|run| {
        run.steps()
            .all(|turn| reply(run, turn).all(|line| Some(line) == run.turns[turn].typed.as_deref()))
    });
    let takes_input = judge.runs.values().any(|run| run.turns.len() > 1);
    let is_constant = distinct(true) == 1 || only_echoes && takes_input;
    let is_inert = is_constant || distinct(false) == 1;

    let checks = || {
        judge
            .spec
            .criteria
            .iter()
            .flat_map(|criterion| &criterion.check)
    };
    let all = || checks().zip(outcomes.0.iter().flatten());
    let is_wrong_somewhere =
        all().any(|(_, cases)| cases.iter().any(|(_, outcome)| outcome.is_lost()));
    let answers_well = !is_constant
        && all().any(|(check, cases)| {
            wants_answer(check) && cases.iter().all(|(_, outcome)| !outcome.is_lost())
        });
    // Where and how it ends depends on the input, which is more than nothing.
    let endings: HashSet<_> = judge
        .runs
        .values()
        .filter(|run| run.ended())
        .map(|run| (run.steps().count(), run.exit_code()))
        .collect();
    let follows_input = endings.len() > 1
        || !endings.is_empty() && judge.runs.values().any(|run| run.ending.is_none());
    let gives_wrong_answers = all().any(|(check, cases)| {
        wants_answer(check) && cases.iter().any(|(_, outcome)| outcome.is_lost())
    });
    let has_input = judge.runs.keys().any(|case| !given(case).0.is_empty());
    let exits_at_once = is_silent && has_input && !takes_input;
    if !is_inert || !is_wrong_somewhere && !exits_at_once {
        return;
    }

    let found = match (only_echoes && takes_input && !is_silent, is_silent) {
        (true, _) => "it only repeats what is typed",
        (_, true) => "it shows nothing, whatever the input",
        _ => "it does the same whatever the input",
    };
    for (check, cases) in checks().zip(outcomes.0.iter_mut().flatten()) {
        let is_claim =
            matches!(check.assertion, Assertion::That { .. }) && check.after != After::Line(0);
        let by_accident = is_constant && gives_wrong_answers && wants_answer(check)
            || is_constant && is_silent && !is_passive(check)
            || (is_passive(check) || is_claim) && !answers_well && !follows_input;
        for (_, outcome) in cases.iter_mut().filter(|(case, outcome)| {
            by_accident && judge.runs.contains_key(case) && matches!(outcome, CheckOutcome::Pass)
        }) {
            *outcome = CheckOutcome::Fail(Failure::new("a program that acts on its input", found));
        }
    }
}

fn reply(run: &Transcript, turn: usize) -> impl Iterator<Item = &str> {
    run.lines[run.reply_from(turn)]
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
}

/// The different things that the run said, with or without its echoes of the input.
fn shown(run: &Transcript, with_echo: bool) -> Vec<String> {
    let typed = run.typed();
    let mut lines: Vec<String> = Vec::new();
    for line in std::iter::once(0)
        .chain(run.steps())
        .flat_map(|turn| reply(run, turn))
    {
        let is_own = |word: &&str| {
            with_echo
                || !typed
                    .iter()
                    .any(|typed| typed == word.trim_matches([',', '.', ':', '!', '"', '\'']))
        };
        lines.push(
            line.split_whitespace()
                .filter(is_own)
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    lines.retain(|line| !line.is_empty());
    lines.sort();
    lines.dedup();
    lines
}
