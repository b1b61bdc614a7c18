//! Running a spec's external checkers. Whatever goes wrong with one is the grader's fault.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};

use super::Grader;
use crate::build::{BuildOutcome, Built};
use crate::judge::checker::{Question, Ruling, Rulings};
use crate::language::Language;
use crate::process::{Ending, Tool};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::text::shortened;

/// Each checker is made ready once, in a workspace of its own that no student's program sees.
#[derive(Default)]
pub struct Checkers(Mutex<HashMap<Vec<String>, Arc<Built>>>);

impl Checkers {
    pub fn ask(&self, grader: &Grader, questions: Vec<Question>) -> Result<Rulings> {
        let answer = |question: Question| {
            let ruling = self
                .ready(grader, &question.command)
                .and_then(|checker| ruling(&checker, &question.json));
            let ruling = ruling
                .with_context(|| format!("the checker `{}` failed", question.command.join(" ")))?;
            Ok((question, ruling))
        };
        questions.into_iter().map(answer).collect()
    }

    fn ready(&self, grader: &Grader, command: &[String]) -> Result<Arc<Built>> {
        let mut ready = self.0.lock().expect("no build panics");
        if let Some(checker) = ready.get(command) {
            return Ok(checker.clone());
        }
        let origin = &grader.spec.origin;
        let located = |word: &String| match &origin.folder {
            Some(folder) if origin.files.contains_key(word) => folder.join(word).into_os_string(),
            _ => OsString::from(word),
        };
        let plain = Spec::default();
        let submission = match command {
            [source] if Language::of_path(Path::new(source)).is_some() => {
                Submission::open(Path::new(&located(source)), &plain)?
            }
            _ => Submission::from_command(command.iter().map(located).collect())?,
        };
        match grader.builder.build(&submission, &plain, &grader.sandbox)? {
            BuildOutcome::Built(checker) => Ok(ready
                .entry(command.to_vec())
                .or_insert(Arc::from(checker))
                .clone()),
            BuildOutcome::Failed(error) => bail!("{}\n{}", error.summary, error.output),
        }
    }
}

fn ruling(checker: &Built, json: &str) -> Result<Ruling> {
    let output = checker.workspace.run_tool(&Tool {
        argv: checker.program.argv.clone(),
        env: checker.program.env.clone(),
        stdin: json.as_bytes().to_vec(),
    })?;
    let complaint = shortened(String::from_utf8_lossy(&output.stderr).trim(), 2000);
    match output.ending {
        Ending::Exited(0) => serde_json::from_slice(&output.stdout)
            .context("it did not print JSON such as {\"passed\": true}"),
        Ending::Exited(code) => bail!("it ended with exit code {code}\n{complaint}"),
        Ending::Signalled(signal) => bail!("it was ended by signal {signal}\n{complaint}"),
        Ending::Stopped(_) => bail!("it ran past a limit and was stopped\n{complaint}"),
    }
}
