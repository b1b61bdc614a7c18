//! A run, cut down to what is compared.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::grading::Runner;
use crate::language::driver::Task;
use crate::run::{InputStrategy, Transcript};
use crate::spec::{Case, Stdin};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunSummary {
    pub args: Vec<String>,
    pub files: Vec<(String, Vec<u8>)>,
    pub call: String,
    /// Its piped input, or the name of the file that holds it.
    pub stdin: String,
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

    /// What the program was given until `step` lines were typed, each part under its label.
    pub fn given_until(&self, step: usize) -> Vec<(&'static str, String)> {
        let lines = self.typed.iter().take(step);
        let lines = lines.map(|line| if line.is_empty() { "(Enter)" } else { line });
        let mut given = vec![
            ("call", self.call.clone()),
            ("arguments", self.args.join(" ")),
        ];
        given.extend(self.files.iter().map(|(name, bytes)| {
            (
                "file",
                format!("{name}: {:?}", String::from_utf8_lossy(bytes)),
            )
        }));
        given.push(("stdin", self.stdin.escape_debug().to_string()));
        given.push(("input", Vec::from_iter(lines).join(", ")));
        given.retain(|(_, text)| !text.is_empty());
        given
    }

    /// The arguments, the first `step` lines typed, and any that were piped in.
    pub fn given(&self, step: usize) -> Vec<String> {
        let lines = self.args.iter().chain(self.typed.iter().take(step));
        lines
            .cloned()
            .chain(self.stdin.lines().map(str::to_owned))
            .collect()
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
            files: case.files.clone(),
            stdin: match &case.stdin {
                Some(Stdin::Text(text) | Stdin::File(text)) => text.clone(),
                None => String::new(),
            },
            call: match &case.task {
                Some(Task::Call(call)) => [&call.statements[..], std::slice::from_ref(&call.last)]
                    .concat()
                    .join("; "),
                _ => String::new(),
            },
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
