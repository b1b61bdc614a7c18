//! A program may ask all its questions before it checks the answers. A case that stops at the bad
//! input cannot show that, so it gets a sequel: the same, with the rest of a good case's input.

use std::collections::{BTreeSet, HashSet};

use super::observations::Observations;
use super::outcome::{CheckOutcome, Failure, Outcomes};
use crate::output::template;
use crate::run::Transcript;
use crate::spec::{After, Assertion, Check, Spec};
use crate::text::{has_letters, quoted};

/// The cases in which a program lost for going on after bad input, and then waited for more.
pub fn unfinished(outcomes: &Outcomes) -> BTreeSet<usize> {
    let refusals = outcomes.checks.iter();
    let refusals = refusals.filter(|one| one.check.is_refusal() && one.check.after == After::Last);
    let lost = refusals
        .flat_map(|one| &one.cases)
        .filter(|(_, outcome)| outcome.is_lost());
    let cases = lost.map(|(case, _)| *case);
    cases
        .filter(|case| outcomes.runs[case].ending.is_none())
        .collect()
}

/// `outcome`, or a doubt if the rest of the run shows a refusal after all. That may be about the
/// added input as well, so it is no pass.
pub fn doubt(
    spec: &Spec,
    seen: &Observations,
    check: &Check,
    case: usize,
    outcome: CheckOutcome,
) -> CheckOutcome {
    let (CheckOutcome::Fail(failure), &Assertion::Refuses { needs_message, .. }) =
        (&outcome, &check.assertion)
    else {
        return outcome;
    };
    let run = seen.runs[&case];
    let sequel = seen.sequels.get(&case).filter(|run| !run.was_cut_short());
    let sequel = sequel.copied().unwrap_or(run);
    let good = seen
        .runs
        .iter()
        .filter(|&(&other, _)| !spec.is_refused(other));
    let good: Vec<&Transcript> = good.map(|(_, run)| *run).collect();
    let later = sequel.lines.get(run.lines.len()..).unwrap_or_default();
    if let Some(line) = first_new(later, &good) {
        let found = format!(
            "it goes on, and says {} only after further input",
            quoted(line)
        );
        return Failure::new(&failure.expected, found)
            .resting_on(template(line))
            .doubt("Give the case all its input, and the check `after` and `or_later = true`.");
    }
    // Where good input always has this many lines, the wish for one more is asking again.
    let (lines, asked) = (sequel.steps().count(), last_question(sequel));
    let is_enough = |run: &&Transcript| run.steps().count() == lines && last_question(run) != asked;
    if !needs_message && asked.is_some() && !good.is_empty() && good.iter().all(is_enough) {
        return Failure::new(
            &failure.expected,
            "it says nothing, but waits for one more value",
        )
        .resting_on("asks again")
        .doubt("Give the case one more value, and check the answer.");
    }
    outcome
}

/// The first of `lines` with words that none of the `good` runs shows.
fn first_new<'a>(lines: &'a [String], good: &[&Transcript]) -> Option<&'a String> {
    if lines.is_empty() {
        return None;
    }
    let usual = good.iter().flat_map(|run| &run.lines);
    let usual: HashSet<String> = usual.map(|line| template(line)).collect();
    lines
        .iter()
        .find(|line| has_letters(&template(line)) && !usual.contains(&template(line)))
}

/// The template of the prompt at which `run` still waits.
fn last_question(run: &Transcript) -> Option<String> {
    let prompt = run.prompt(run.turns.len() - 1);
    run.ending.is_none().then(|| template(prompt))
}
