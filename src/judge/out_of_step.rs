//! Noticing that a line was typed at a prompt that it was not meant for.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::outcome::CheckOutcome;
use super::{Judge, Outcomes};
use crate::read::prompts::named_keys;
use crate::read::vocabulary::VALUES;
use crate::run::{Aside, Transcript};
use crate::spec::After;
use crate::text::{quoted, signature, words};

/// A line of a case that went to a repeat of the question before.
struct Shift {
    case: usize,
    turn: usize,
}

/// Answers that might bring the program back in step, each with a case that shows whether it does.
pub fn asides(judge: &Judge, outcomes: &Outcomes) -> Vec<(usize, Aside)> {
    let mut asides = Vec::new();
    if let Some(Shift { case, turn }) = shifts(judge, outcomes).into_iter().next() {
        let run = judge.runs[&case];
        let shown = run.lines[run.turns[turn - 1].lines.clone()].iter();
        let named = shown.flat_map(|line| named_keys(line)).take(2);
        let aside = |key| Aside {
            prompt: signature(run.prompt(turn - 1)),
            before: run.turns[turn].typed.clone(),
            key,
        };
        asides.extend(
            named
                .chain(["0".into(), String::new()])
                .map(|key| (case, aside(key))),
        );
    }
    let lost = lost_cases(outcomes);
    if let Some((case, prompt)) = lost
        .iter()
        .find_map(|case| Some((*case, own_question(judge.runs[case])?)))
    {
        let aside = |key: &str| Aside {
            prompt: signature(prompt),
            before: None,
            key: key.to_owned(),
        };
        asides.extend(["y", "1"].map(|key| (case, aside(key))));
    }
    asides
}

/// Leaves to a person what was lost after a line went to the wrong question.
pub fn doubt(judge: &Judge, outcomes: &mut Outcomes) {
    for Shift { case, turn } in shifts(judge, outcomes) {
        let run = judge.runs[&case];
        for (_, check, cases) in outcomes.by_check_mut(judge.spec) {
            let is_later =
                check.after == After::All || run.turn_of(check.after).is_none_or(|own| own >= turn);
            for (_, outcome) in cases
                .iter_mut()
                .filter(|(own, one)| *own == case && is_later && one.is_lost())
            {
                let mut failure = outcome.failure().cloned().unwrap_or_default();
                let typed = quoted(run.turns[turn].typed.as_deref().unwrap_or_default());
                failure.found = format!("it asks again, so it takes {typed} for something else");
                *outcome =
                    failure.doubt("Say in the assignment whether a program asks again here.");
            }
        }
    }
}

fn lost_cases(outcomes: &Outcomes) -> BTreeSet<usize> {
    let all = outcomes.0.iter().flatten().flatten();
    let is_lost =
        |outcome: &CheckOutcome| outcome.is_lost() || matches!(outcome, CheckOutcome::Unsure(_));
    all.filter(|(_, outcome)| is_lost(outcome))
        .map(|(case, _)| *case)
        .collect()
}

/// Where a lost case typed a line such as a menu's key at a repeated prompt, although the cases
/// that went well only ever typed it at another.
fn shifts(judge: &Judge, outcomes: &Outcomes) -> Vec<Shift> {
    let lost = lost_cases(outcomes);
    if lost.is_empty() {
        return Vec::new();
    }
    let mut usual: HashMap<&str, HashSet<String>> = HashMap::new();
    for (_, run) in judge.runs.iter().filter(|(case, _)| !lost.contains(case)) {
        for turn in run.steps() {
            let typed = run.turns[turn].typed.as_deref().unwrap_or_default();
            usual
                .entry(typed)
                .or_default()
                .insert(signature(run.prompt(turn - 1)));
        }
    }
    let shift = |&case: &usize| {
        let (run, input) = (judge.runs[&case], &judge.spec.cases[case].input);
        let is_shifted = |&turn: &usize| {
            let line = run.turns[turn]
                .step
                .and_then(|step| input.get(step - 1))
                .filter(|line| line.literal);
            let Some(usual) = line
                .and_then(|line| usual.get(&*line.text))
                .filter(|_| turn > 1)
            else {
                return false;
            };
            let prompt = signature(run.prompt(turn - 1));
            !prompt.is_empty()
                && prompt == signature(run.prompt(turn - 2))
                && !usual.contains(&prompt)
        };
        run.steps()
            .find(is_shifted)
            .map(|turn| Shift { case, turn })
    };
    lost.iter().filter_map(shift).collect()
}

/// A question such as `Go on?` that took one of the case's lines, and then led back to the first prompt.
fn own_question(run: &Transcript) -> Option<&str> {
    let first = signature(run.prompt(0));
    let took_a_line = |&turn: &usize| {
        let prompt = run.prompt(turn - 1);
        let leads_back = signature(run.prompt(turn)) == first
            || turn + 1 == run.turns.len() && !run.took_all_input;
        let question = prompt.split_once(['?', '？']);
        turn > 1
            && question.is_some_and(|(question, _)| !VALUES.has_any(&words(question)))
            && signature(prompt) != first
            && leads_back
    };
    run.steps()
        .find(took_a_line)
        .map(|turn| run.prompt(turn - 1))
}
