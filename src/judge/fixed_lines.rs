//! The lines that a program shows whatever the input, and which therefore answer nothing.

use std::collections::HashSet;

use itertools::Itertools;

use super::observations::Runs;
use crate::output::Line;
use crate::spec::Spec;

#[derive(Default)]
pub struct FixedLines<'a> {
    /// Every run shows them letter for letter.
    in_every_run: HashSet<&'a str>,
    /// The case and index of each that only some replies to one question have. A program may show a
    /// whole table in every run, and then the row that is asked for.
    looked_up: HashSet<(usize, usize)>,
}

impl<'a> FixedLines<'a> {
    /// There are none unless the runs were given different input.
    pub fn of(spec: &Spec, runs: &Runs<'a>) -> Self {
        if !has_different_inputs(spec, runs) {
            return Self::default();
        }
        let runs = runs.iter().filter(|(_, run)| run.task.is_none());
        let texts = |lines: &'a [String]| lines.iter().map(|line| line.trim());
        let in_every_run = common(runs.clone().map(|(_, run)| texts(&run.lines)));
        let replies = runs.flat_map(|(&case, &run)| {
            run.steps().map(move |turn| {
                let question = (run.prompt(turn - 1), run.waits_after(turn));
                (question, (case, run, run.reply_from(turn)))
            })
        });
        let mut looked_up = HashSet::new();
        for alike in replies.into_group_map().into_values() {
            let usual = common(
                alike
                    .iter()
                    .map(|(_, run, lines)| texts(&run.lines[lines.clone()])),
            );
            for (case, run, lines) in alike {
                let is_looked_up = |&at: &usize| {
                    let text = run.lines[at].trim();
                    in_every_run.contains(text) && !usual.contains(text)
                };
                looked_up.extend(lines.filter(is_looked_up).map(|at| (case, at)));
            }
        }
        Self {
            in_every_run,
            looked_up,
        }
    }

    pub fn contains(&self, case: usize, line: &Line) -> bool {
        self.in_every_run.contains(line.text.trim()) && !self.is_looked_up(case, line)
    }

    pub fn is_looked_up(&self, case: usize, line: &Line) -> bool {
        self.looked_up.contains(&(case, line.index))
    }
}

/// The lines that all the `parts` have.
fn common<'a>(mut parts: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> HashSet<&'a str> {
    let first = parts.next().into_iter().flatten().collect();
    parts.fold(first, |common: HashSet<_>, part| {
        part.filter(|line| common.contains(line)).collect()
    })
}

/// Whether the runs of the program itself, calls and tests aside, were not all given the same.
pub fn has_different_inputs(spec: &Spec, runs: &Runs) -> bool {
    let own = runs.iter().filter(|(_, run)| run.task.is_none());
    let mut cases = own.map(|(&case, _)| &spec.cases[case]);
    let first = cases.next();
    first.is_some_and(|first| cases.any(|other| !other.is_given_same_as(first)))
}
