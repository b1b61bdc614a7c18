//! Running a spec's external checkers. Whatever goes wrong with one is never the student's fault.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};

use crate::build::{Builder, Built};
use crate::error::GradeError;
use crate::judge::{Query, Ruling, Rulings};
use crate::language::Language;
use crate::parallel::locked;
use crate::process::{Ending, Sandbox, Tool};
use crate::spec::Spec;
use crate::submission::Submission;
use crate::text::shortened;

/// The checkers that are built. Each has a workspace of its own that no student's program sees.
#[derive(Default)]
pub struct Checkers(Mutex<HashMap<Vec<String>, Arc<Built>>>);

impl Checkers {
    pub fn ask(
        &self,
        spec: &Spec,
        builder: &Builder,
        sandbox: &Sandbox,
        questions: Vec<Query>,
    ) -> Result<Rulings> {
        let answer = |question: Query| {
            let ruling = self
                .built(spec, builder, sandbox, &question.command)
                .and_then(|checker| ruling(&checker, &question.json));
            let ruling = ruling
                .with_context(|| format!("the checker `{}` failed", question.command.join(" ")))?;
            Ok((question, ruling))
        };
        questions.into_iter().map(answer).collect()
    }

    fn built(
        &self,
        spec: &Spec,
        builder: &Builder,
        sandbox: &Sandbox,
        command: &[String],
    ) -> Result<Arc<Built>> {
        let mut ready = locked(&self.0);
        if let Some(checker) = ready.get(command) {
            return Ok(checker.clone());
        }
        let origin = &spec.origin;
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
        let checker = builder.build(&submission, &plain, sandbox)?;
        let checker = Arc::from(checker.or_spec_fault("")?);
        Ok(ready.entry(command.to_vec()).or_insert(checker).clone())
    }
}

fn ruling(checker: &Built, json: &str) -> Result<Ruling> {
    let output = checker.workspace.run_tool(&Tool {
        argv: checker.program.argv.clone(),
        env: checker.program.env.clone(),
        stdin: json.as_bytes().to_vec(),
    })?;
    let stderr = shortened(String::from_utf8_lossy(&output.stderr).trim(), 2000);
    let why = match output.ending {
        Ending::Exited(0) => match serde_json::from_slice(&output.stdout) {
            Ok(ruling) => return Ok(ruling),
            Err(error) => format!("it did not print JSON such as {{\"passed\": true}}: {error}"),
        },
        Ending::Exited(code) => format!("it ended with exit code {code}\n{stderr}"),
        Ending::Signalled(signal) => format!("it was ended by signal {signal}\n{stderr}"),
        Ending::Stopped(_) => format!("it ran past a limit and was stopped\n{stderr}"),
    };
    bail!(GradeError::Spec(why))
}
