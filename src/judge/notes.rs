//! What a report says of the runs besides their points.

use super::score::sentence;
use super::{Judge, Outcomes};
use crate::read::prompts::is_pause;
use crate::report::{RunLine, RunLog};
use crate::run::InputStrategy;
use crate::text::quoted;

pub fn notes(judge: &Judge, outcomes: &Outcomes, strategy: &InputStrategy) -> Vec<String> {
    let mut notes = Vec::new();
    let mut troubles = Vec::new();
    let shown = || {
        judge
            .runs
            .iter()
            .map(|(&index, run)| (&judge.spec.cases[index], run))
            .filter(|(case, _)| !case.hidden && case.task.is_none())
    };
    for (case, run) in shown() {
        let Some(trouble) = run
            .trouble(&judge.spec.limits)
            .filter(|trouble| !troubles.contains(trouble))
        else {
            continue;
        };
        notes.push(match run.typed().last() {
            Some(typed) if case.title.is_empty() || case.title.starts_with("run ") => {
                format!("After {}, {trouble}.", keys(typed))
            }
            Some(_) => format!("With {}, {trouble}.", case.title),
            None => sentence(&trouble),
        });
        troubles.push(trouble);
    }
    if judge.runs.values().any(|run| run.left_processes) {
        notes.push("The program left a process running, which was stopped.".into());
    }
    let extra_question = shown().find_map(|(_, run)| {
        let is_answer = |&turn: &usize| run.turns[turn].step.is_none() && run.turns[turn].typed.as_deref() != Some("");
        let is_question = |&turn: &usize| !run.prompt(turn - 1).is_empty() && !is_pause(run.prompt(turn - 1));
        let turn = (1..run.turns.len()).filter(is_answer).find(is_question)?;
        let (prompt, typed) = (quoted(run.prompt(turn - 1)), keys(run.turns[turn].typed.as_deref()?));
        Some(format!("At output line {}, the program asks {prompt}, which the assignment does not mention. It was given {typed}.", run.turns[turn].lines.start))
    });
    notes.extend(extra_question);
    if let (Some(key), Some(help)) = (&strategy.key, &judge.spec.input_strategy) {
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
    for (check, cases) in judge.spec.checks().zip(outcomes.0.iter().flatten()) {
        notes.extend(
            check
                .note
                .clone()
                .filter(|_| cases.iter().any(|(_, outcome)| outcome.is_lost())),
        );
    }
    notes
}

fn keys(line: &str) -> String {
    if line.is_empty() {
        "a bare Enter".into()
    } else {
        quoted(line)
    }
}

/// Each run as a terminal showed it, in the spec's order.
pub fn logs(judge: &Judge) -> Vec<RunLog> {
    let log = |(&index, run): (&usize, &&crate::run::Transcript)| {
        let case = &judge.spec.cases[index];
        let line = |(at, shown): (usize, &String)| RunLine {
            shown: shown.clone(),
            typed: run.typed_at(at).map(str::to_owned),
        };
        let mut lines: Vec<RunLine> = run.lines.iter().enumerate().map(line).collect();
        lines.pop_if(|last| last.shown.is_empty());
        for (name, content) in &run.files {
            let heading = std::iter::once(format!("[the file {name}]"));
            lines.extend(
                heading
                    .chain(content.iter().take(1000).cloned())
                    .map(|shown| RunLine { shown, typed: None }),
            );
        }
        let ending = match (run.trouble(&judge.spec.limits), run.exit_code()) {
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
        RunLog {
            title: parts[..if parts[1].is_empty() { 1 } else { 2 }].join(", "),
            lines,
            ending,
            hidden: case.hidden,
        }
    };
    judge.runs.iter().map(log).collect()
}
