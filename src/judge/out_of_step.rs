//! Noticing that a line was typed at a prompt that it was not meant for.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::outcome::{CheckOutcome, Failure, Outcomes};
use crate::output::prompts::named_keys;
use crate::output::template;
use crate::output::vocabulary::VALUES;
use crate::run::{Aside, Transcript};
use crate::spec::{After, Check};
use crate::text::{quoted, words};

/// A line of a case that went to a repeat of the question before.
pub struct Shift {
    case: usize,
    turn: usize,
}

/// Answers that might bring the program back in step, each with a case that shows whether it does.
pub fn asides(outcomes: &Outcomes) -> Vec<(usize, Aside)> {
    let mut asides = Vec::new();
    if let Some(Shift { case, turn }) = shifts(outcomes).into_iter().next() {
        let run = outcomes.runs[&case];
        let shown = run.lines[run.turns[turn - 1].lines.clone()].iter();
        let named = shown.flat_map(|line| named_keys(line)).take(2);
        let aside = |key: String| Aside {
            before: run.turns[turn].typed.clone(),
            ..Aside::new(template(run.prompt(turn - 1)), &key)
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
        .find_map(|case| Some((*case, own_question(outcomes.runs[case])?)))
    {
        asides.extend(["y", "1"].map(|key| (case, Aside::new(template(prompt), key))));
    }
    asides
}

/// Leaves to a person what was lost after a line went to the wrong question.
pub fn doubt(
    shifts: &[Shift],
    run: &Transcript,
    check: &Check,
    case: usize,
    outcome: CheckOutcome,
) -> CheckOutcome {
    let is_later =
        |turn| check.after == After::All || run.turn_of(check.after).is_none_or(|own| own >= turn);
    let shift = shifts
        .iter()
        .find(|shift| shift.case == case && is_later(shift.turn));
    match (shift, outcome) {
        (Some(shift), CheckOutcome::Fail(failure) | CheckOutcome::Absent(failure)) => {
            let typed = quoted(run.turns[shift.turn].typed.as_deref().unwrap_or_default());
            let found = format!("it asks again, so it takes {typed} for something else");
            Failure { found, ..failure }
                .doubt("Say in the assignment whether a program asks again here.")
        }
        (_, outcome) => outcome,
    }
}

fn lost_cases(outcomes: &Outcomes) -> BTreeSet<usize> {
    let lost = outcomes
        .cases()
        .filter(|(_, outcome)| outcome.is_lost() || outcome.is_unsure());
    lost.map(|(case, _)| *case).collect()
}

/// Where a lost case typed a line such as a menu's key at a repeated prompt, although the cases
/// that went well only ever typed it at another.
pub fn shifts(outcomes: &Outcomes) -> Vec<Shift> {
    let lost = lost_cases(outcomes);
    if lost.is_empty() {
        return Vec::new();
    }
    let mut usual: HashMap<&str, HashSet<String>> = HashMap::new();
    for (_, run) in outcomes
        .runs
        .iter()
        .filter(|(case, _)| !lost.contains(case))
    {
        for turn in run.steps() {
            let typed = run.turns[turn].typed.as_deref().unwrap_or_default();
            usual
                .entry(typed)
                .or_default()
                .insert(template(run.prompt(turn - 1)));
        }
    }
    let shift = |&case: &usize| {
        let (run, input) = (outcomes.runs[&case], &outcomes.spec.cases[case].input);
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
            let prompt = template(run.prompt(turn - 1));
            !prompt.is_empty()
                && prompt == template(run.prompt(turn - 2))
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
    let first = template(run.prompt(0));
    let took_a_line = |&turn: &usize| {
        let prompt = run.prompt(turn - 1);
        let leads_back = template(run.prompt(turn)) == first
            || turn + 1 == run.turns.len() && !run.took_all_input;
        let question = prompt.split_once(['?', '？']);
        turn > 1
            && question.is_some_and(|(question, _)| !VALUES.has_any(&words(question)))
            && template(prompt) != first
            && leads_back
    };
    run.steps()
        .find(took_a_line)
        .map(|turn| run.prompt(turn - 1))
}
