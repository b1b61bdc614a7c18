//! What a report says of the runs besides their points.

use std::collections::{BTreeMap, BTreeSet};

use super::excerpt::as_typed;
use super::outcome::{CheckOutcome, Outcomes, sentence};
use crate::output::Span;
use crate::output::prompts::is_pause;
use crate::report::{CriterionResult, RunLine, RunLog};
use crate::run::{END_OF_INPUT, InputStrategy, LateAnswer};
use crate::text::quoted;

/// A log shows this much of each file that the program wrote.
const MOST_FILE_LINES: usize = 1000;

/// The notes. A crash that one of the `results` explains is not told again.
pub fn notes(
    outcomes: &Outcomes,
    strategy: &InputStrategy,
    results: &[CriterionResult],
) -> Vec<String> {
    let mut notes = Vec::new();
    let mut troubles = Vec::new();
    let evidence = || {
        results
            .iter()
            .flat_map(|result| &result.evidence)
            .filter(|one| !one.hidden)
    };
    let shown = || {
        outcomes
            .runs
            .iter()
            .map(|(&index, run)| (&outcomes.spec.cases[index], run))
            .filter(|(case, _)| !case.hidden && case.task.is_none())
    };
    for (case, run) in shown() {
        let Some(trouble) = run.trouble(&outcomes.spec.limits).filter(|trouble| {
            !troubles.contains(trouble) && !evidence().any(|one| one.found.contains(trouble))
        }) else {
            continue;
        };
        notes.push(match run.typed().last() {
            Some(typed)
                if case.title.is_empty()
                    || case.title.starts_with("run ")
                    || !run.took_all_input =>
            {
                format!("After {}, {trouble}.", keys(typed))
            }
            Some(_) => format!("With {}, {trouble}.", case.title),
            None => sentence(&trouble),
        });
        troubles.push(trouble);
    }
    if outcomes.runs.values().any(|run| run.left_processes) {
        notes.push("The program left a process running, which was stopped.".into());
    }
    let extra_question = shown().find_map(|(_, run)| {
        let is_answer = |&turn: &usize| run.turns[turn].step.is_none() && !matches!(run.turns[turn].typed.as_deref(), Some("" | END_OF_INPUT));
        let is_question = |&turn: &usize| !run.prompt(turn - 1).is_empty() && !is_pause(run.prompt(turn - 1));
        let turn = (1..run.turns.len()).filter(is_answer).find(is_question)?;
        let (prompt, typed) = (quoted(run.prompt(turn - 1)), keys(run.turns[turn].typed.as_deref()?));
        Some(format!("At output line {}, the program asks {prompt}, which the assignment does not mention. It was given {typed}.", run.turns[turn].lines.start))
    });
    notes.extend(extra_question);
    if let (Some(key), Some(help)) = (&strategy.key, &outcomes.spec.input_strategy)
        && shown().any(|(case, _)| case.input.iter().any(|line| line.text == help.key))
    {
        notes.push(format!(
            "The program was stuck after {}, so it was given {} instead.",
            keys(&help.key),
            keys(key)
        ));
    }
    if strategy.one_line.is_some() {
        notes
            .push("The program takes its input only on one line, so it was typed that way.".into());
    }
    notes.extend(strategy.late.map(|late| match late {
        LateAnswer::Ahead(_) => "The program answers only when it sees more input, so it was given one more line. In C, a space or \\n at the end of a scanf format does that.".into(),
        LateAnswer::EndOfInput => "The program answers only when its input ends, so Ctrl-D was pressed.".into(),
    }));
    let lost = outcomes.checks.iter().filter(|one| one.is_lost());
    notes.extend(lost.filter_map(|one| one.check.note.clone()));
    notes
}

fn keys(line: &str) -> String {
    match line {
        "" => "a bare Enter".into(),
        END_OF_INPUT => "Ctrl-D".into(),
        _ => quoted(line),
    }
}

/// Each run as a terminal showed it, in the spec's order.
pub fn logs(outcomes: &Outcomes) -> Vec<RunLog> {
    let mut answers: BTreeMap<usize, BTreeSet<Span>> = BTreeMap::new();
    let on_screen = outcomes
        .checks
        .iter()
        .filter(|one| one.check.file.is_none());
    for (case, outcome) in on_screen.flat_map(|one| &one.cases) {
        let spans = match outcome {
            CheckOutcome::Pass(spans) => spans,
            other => other.failure().map_or(&[][..], |failure| &failure.marks),
        };
        answers.entry(*case).or_default().extend(spans);
    }
    let log = |(&index, run): (&usize, &&crate::run::Transcript)| {
        let case = &outcomes.spec.cases[index];
        let none = BTreeSet::new();
        let answers = answers.get(&index).unwrap_or(&none);
        let on_line = |line: usize| {
            let later = answers.range(
                Span {
                    line,
                    ..Span::default()
                }..,
            );
            later.take_while(move |span| span.line == line)
        };
        let line = |(at, shown): (usize, &String)| RunLine {
            shown: shown.clone(),
            typed: run.typed_at(at).map(as_typed),
            answers: on_line(at).map(|span| (span.start, span.end)).collect(),
        };
        let mut lines: Vec<RunLine> = run.lines.iter().enumerate().map(line).collect();
        lines.pop_if(|last| last.shown.is_empty());
        for (name, content) in &run.files {
            let heading = std::iter::once(format!("[the file {name}]"));
            lines.extend(
                heading
                    .chain(content.iter().take(MOST_FILE_LINES).cloned())
                    .map(|shown| RunLine {
                        shown,
                        ..RunLine::default()
                    }),
            );
        }
        let ending = match (run.trouble(&outcomes.spec.limits), run.exit_code()) {
            (Some(trouble), _) => sentence(&trouble),
            (None, Some(code)) => format!("It ended with exit code {code}."),
            (None, None) => "It was waiting for more input.".to_owned(),
        };
        let ending = match run.task.as_ref().filter(|_| !run.was_cut_short()) {
            Some(result) => sentence(&format!("{} {result}", case.subject())),
            None => ending,
        };
        let name = case
            .task
            .as_ref()
            .map(|task| task.name())
            .filter(|_| case.title.is_empty());
        let parts = [case.dialogue.as_str(), name.as_ref().unwrap_or(&case.title)];
        let criteria = outcomes.spec.criteria.iter();
        let criteria = criteria.filter(|one| one.dialogue.contains(&case.dialogue));
        RunLog {
            title: parts[..if parts[1].is_empty() { 1 } else { 2 }].join(", "),
            criteria: criteria.map(|one| one.id.clone()).collect(),
            lines,
            ending,
            hidden: case.hidden,
        }
    };
    outcomes.runs.iter().map(log).collect()
}
