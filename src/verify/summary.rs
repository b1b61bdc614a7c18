//! A run, cut down to what is compared.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::grading::Runner;
use crate::run::{InputStrategy, Transcript};
use crate::spec::Case;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunSummary {
    pub args: Vec<String>,
    pub typed: Vec<String>,
    /// The opening, and the reply to each typed line. The last includes the files written and what a call returned.
    pub replies: Vec<String>,
    pub took_all_input: bool,
    pub end: End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Waiting,
    Exited(i32),
    Crashed,
    Stopped,
}

impl RunSummary {
    /// The runs of `runner`'s cases with these indexes.
    pub fn record(
        runner: &Runner,
        cases: &[Case],
        wanted: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<Self>> {
        let wanted: BTreeSet<_> = wanted.into_iter().collect();
        let runs = runner.run(&wanted, &InputStrategy::default())?;
        Ok(runs
            .iter()
            .map(|(&at, run)| Self::of(&cases[at], run))
            .collect())
    }

    pub fn waits_after(&self, step: usize) -> bool {
        step < self.typed.len() || self.end == End::Waiting
    }

    fn of(case: &Case, run: &Transcript) -> Self {
        let starts = [0].into_iter().chain(run.steps());
        let reply = |turn| run.lines[run.reply_from(turn)].join("\n");
        let mut replies: Vec<String> = starts.map(reply).collect();
        if let Some(last) = replies.last_mut() {
            last.extend(run.files.values().flatten().map(|line| format!("\n{line}")));
            last.extend(run.task.iter().map(|result| format!("\n{result}")));
        }
        Self {
            args: case.args.clone(),
            typed: run
                .steps()
                .filter_map(|turn| run.turns[turn].typed.clone())
                .collect(),
            replies,
            took_all_input: run.took_all_input,
            end: match (run.ending, run.exit_code()) {
                (None, _) => End::Waiting,
                (_, Some(code)) => End::Exited(code),
                _ if run.limit().is_some() => End::Stopped,
                _ => End::Crashed,
            },
        }
    }
}
