//! Telling that a program is stuck, and what might get it past that step.

use super::checks::CheckOutcome;
use super::vacuous::is_passive;
use super::{Judge, Outcomes};
use crate::read::prompts::{menu_key, named_keys};
use crate::run::{InputStrategy, Transcript};
use crate::spec::{Assertion, Check};
use crate::text::{any_of, words};

const MOST_KEYS: usize = 6;

/// Whether, for some check, most runs showed nothing to judge or did not take their input.
/// A program that takes the first line for a name is as good as stuck.
pub fn is_stuck(judge: &Judge, outcomes: &Outcomes) -> bool {
    let checks = judge.spec.checks().zip(outcomes.0.iter().flatten());
    checks
        .filter(|(check, _)| wants_reply(check))
        .any(|(_, cases)| {
            let is_stuck = |(case, outcome): &&(usize, CheckOutcome)| {
                let run = judge.runs[case];
                let waited = run.turns.len() > 1 || run.ending.is_none();
                let lost_a_line = || asks_for_name(run) && run.steps().next() == Some(1);
                waited
                    && (matches!(outcome, CheckOutcome::Absent(_))
                        || outcome.is_lost() && (!run.took_all_input || lost_a_line()))
            };
            2 * cases.iter().filter(is_stuck).count() > cases.len()
        })
}

/// A check that every working program gives something to judge.
fn wants_reply(check: &Check) -> bool {
    let is_optional = check.note.is_some() || check.when.is_some() || check.if_shown;
    !is_optional && !is_passive(check) && !matches!(check.assertion, Assertion::Message { .. })
}

/// The cases whose runs did not vary as they should.
pub fn unvaried(judge: &Judge, outcomes: &Outcomes) -> Vec<usize> {
    let mut cases = Vec::new();
    for (criterion, outcomes) in judge.spec.criteria.iter().zip(&outcomes.0) {
        let did_not_vary = |(check, outcomes): (&Check, &Vec<(usize, CheckOutcome)>)| {
            matches!(
                (&check.assertion, outcomes.first()),
                (Assertion::Varies { .. }, Some((_, CheckOutcome::Fail(_))))
            )
        };
        if criterion.check.iter().zip(outcomes).any(did_not_vary) {
            cases.extend(judge.cases_of(&criterion.dialogue));
        }
    }
    cases.sort_unstable();
    cases.dedup();
    cases
}

/// Other ways to talk to the program, the likeliest first. Each changes one thing in `current`.
pub fn strategies(judge: &Judge, current: &InputStrategy) -> Vec<InputStrategy> {
    let Some(&sample) = judge.runs.values().next() else {
        return Vec::new();
    };
    let mut strategies = Vec::new();
    if judge
        .runs
        .values()
        .any(|run| run.turns[1..].iter().any(|turn| turn.step.is_none()))
    {
        strategies.push(InputStrategy {
            no_asides: true,
            ..current.clone()
        });
    }
    if let Some(help) = &judge.spec.input_strategy {
        let mut keys = keys_named_in(sample);
        keys.truncate(MOST_KEYS);
        keys.extend(help.instead.iter().cloned());
        keys.retain(|key| *key != help.key);
        strategies.extend(keys.into_iter().map(|key| InputStrategy {
            key: Some(key),
            ..current.clone()
        }));
    }
    let longest = judge
        .spec
        .cases
        .iter()
        .map(|case| case.input.len())
        .max()
        .unwrap_or(0);
    let ends_early = judge
        .runs
        .values()
        .any(|run| !run.took_all_input && run.limit().is_none());
    // A count may come before the values, and a word that ends them after.
    let ways = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
    for apart in ways.filter(|(first, last)| {
        longest > first + last + 1
            && (ends_early || judge.spec.input_strategy.is_some() && *first == 0)
    }) {
        strategies.push(InputStrategy {
            one_line: Some(apart),
            ..current.clone()
        });
    }
    strategies.extend(openings(sample).into_iter().map(|line| InputStrategy {
        opening: Some(line),
        ..current.clone()
    }));
    let mut distinct: Vec<InputStrategy> = Vec::new();
    for strategy in strategies
        .into_iter()
        .filter(|strategy| strategy != current)
    {
        if !distinct.contains(&strategy) {
            distinct.push(strategy);
        }
    }
    distinct
}

/// A prompt may name a capital and take only the small letter, so both are tried.
fn keys_named_in(run: &Transcript) -> Vec<String> {
    let last = run.turns.last().map_or(0..0, |turn| turn.lines.clone());
    let opening = run.lines[run.turns[0].lines.clone()].iter().rev().take(8);
    let mut keys: Vec<String> = Vec::new();
    for key in opening
        .chain(run.lines[last].iter().rev().take(4))
        .flat_map(|line| named_keys(line))
    {
        for spelling in [key.clone(), key.to_lowercase(), key.to_uppercase()] {
            if !keys.contains(&spelling) {
                keys.push(spelling);
            }
        }
    }
    keys
}

/// Answers to a first prompt that the assignment does not have: a menu, a name, or a pause.
fn openings(run: &Transcript) -> Vec<String> {
    let mut lines: Vec<String> = run.lines[run.turns[0].lines.clone()]
        .iter()
        .filter_map(|line| menu_key(line))
        .filter(|key| key != "0")
        .take(3)
        .collect();
    let prompt = run.prompt(0);
    if asks_for_name(run) {
        lines.push("Sam".into());
    }
    lines.extend(
        named_keys(prompt)
            .into_iter()
            .filter(|key| key != "0")
            .take(1),
    );
    lines.push(String::new());
    lines
}

fn asks_for_name(run: &Transcript) -> bool {
    any_of(&words(run.prompt(0)), "name who nombre nom nome")
}
