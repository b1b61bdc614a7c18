//! Running the cases that have a driver.

use anyhow::Result;

use super::Runner;
use crate::build::{Built, NotBuilt};
use crate::language::driver::{RESULT_FILE, Task};
use crate::limits::Limits;
use crate::run::{InputStrategy, Script, TaskOrder, TaskResult, Transcript};
use crate::spec::Target;

/// A student's tests get this much more time on a faulty program than on the model solution, since
/// running out of time counts as exposing the fault.
const TIME_ON_FAULTY: f64 = 2.0;

impl Runner<'_> {
    /// Runs a case with the program that it needs.
    pub(super) fn run_one(&self, index: usize, script: &Script) -> Result<Transcript> {
        let case = &self.spec.cases[index];
        let (built, tasks) = match self.programs()?.for_case(case) {
            Ok(ready) => ready,
            Err(NotBuilt::Lacks(why)) => {
                return Ok(Transcript::of_task(TaskResult::Refused(why), ""));
            }
            Err(NotBuilt::Settled(result)) => {
                let result =
                    result.map_or_else(TaskResult::Failed, |()| TaskResult::Passed(String::new()));
                return Ok(Transcript::of_task(result, ""));
            }
            Err(NotBuilt::NeedsSource) => {
                return Ok(Transcript::of_task(TaskResult::NeedsSource, ""));
            }
            Err(NotBuilt::Failed(error)) => {
                let why = error
                    .summary
                    .replacen("The", "the", 1)
                    .trim_end_matches('.')
                    .to_owned();
                return Ok(Transcript::of_task(TaskResult::Refused(why), &error.output));
            }
        };
        if let Target::Faulty(_) = case.target {
            let mut limits = self.spec.limits;
            limits.cpu_seconds *= TIME_ON_FAULTY;
            let (_, results) = self.drive(index, script, built, tasks, limits)?;
            let passed = results
                .iter()
                .filter(|result| matches!(result, TaskResult::Passed(_)));
            // The output is dropped, since the tests could print the program's source.
            return Ok(Transcript::of_task(
                TaskResult::Exposed(passed.count() < tasks.len()),
                "",
            ));
        }
        let Some(number) = tasks
            .iter()
            .position(|task| Some(task) == case.task.as_ref())
        else {
            return self.talk(index, script, built, &self.spec.limits);
        };
        let script = Script {
            args: vec![number.to_string()],
            ..script.clone()
        };
        let (mut transcript, mut results) = self.drive(
            index,
            &script,
            built,
            &tasks[number..=number],
            self.spec.limits,
        )?;
        transcript.task = Some(results.pop().unwrap_or(TaskResult::Unfinished));
        Ok(transcript)
    }

    /// Runs `tests` one after another, and returns the results of those that finished.
    pub(super) fn run_tests(
        &self,
        case: usize,
        built: &Built,
        tests: &[Task],
    ) -> Result<Vec<TaskResult>> {
        let script = Script::new(self.spec, &self.spec.cases[case], &InputStrategy::default());
        Ok(self.drive(case, &script, built, tests, self.spec.limits)?.1)
    }

    fn drive(
        &self,
        case: usize,
        script: &Script,
        built: &Built,
        tasks: &[Task],
        mut limits: Limits,
    ) -> Result<(Transcript, Vec<TaskResult>)> {
        let order = TaskOrder::new(tasks);
        let mut script = script.clone();
        // A driver always has a last argument for the number of its task.
        script.args.resize(1, String::new());
        script.files.push(order.file.clone());
        script.wanted_files.push(RESULT_FILE.to_owned());
        if let Some(Task::Test(test)) = tasks.first() {
            limits.cpu_seconds += test.framework.startup_seconds();
        }
        let mut transcript = self.talk(case, &script, built, &limits)?;
        let mut lines = transcript.files.remove(RESULT_FILE).unwrap_or_default();
        let folder = format!("{}/", built.workspace.folder().display());
        lines
            .iter_mut()
            .for_each(|line| *line = line.replace(&folder, ""));
        Ok((transcript, order.results(&lines)))
    }
}
