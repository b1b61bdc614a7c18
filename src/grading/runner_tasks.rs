//! Choosing the program and the kind of run that a case needs.

use anyhow::Result;

use super::case_runner::CaseRunner;
use crate::build::{Built, NotBuilt, Programs};
use crate::language::driver::{Call, Task};
use crate::limits::Limits;
use crate::run::{Script, TaskResult, Transcript};
use crate::spec::Target;

impl CaseRunner<'_> {
    /// Runs a case with the program that it needs.
    pub(super) fn run_one(
        &self,
        programs: &Programs,
        index: usize,
        script: &Script,
    ) -> Result<Transcript> {
        let case = &self.spec.cases[index];
        let (built, tasks) = match programs.for_case(case) {
            Ok(ready) => ready,
            Err(why) => return Ok(not_run(why)),
        };
        match &case.task {
            Some(task @ Task::Call(call)) => {
                let number = tasks.iter().position(|one| one == task).unwrap_or(0);
                self.run_call(index, script, built, call, number)
            }
            Some(Task::Test(test)) => self.run_test(index, built, test),
            None if matches!(case.target, Target::Faulty(_)) => {
                self.run_on_faulty(index, built, tasks)
            }
            None if case.target == Target::Main => {
                let talk = |limits: &Limits| self.talk(index, script, built, limits);
                self.floods.run(script, &self.spec.limits, talk)
            }
            None => self.talk(index, script, built, &self.spec.limits),
        }
    }

    fn run_call(
        &self,
        case: usize,
        script: &Script,
        built: &Built,
        call: &Call,
        number: usize,
    ) -> Result<Transcript> {
        let script = Script {
            args: vec![number.to_string()],
            ..script.clone()
        };
        let value = if call.wants_value { "value" } else { "" };
        let words = [&*call.statements.join("\n"), &call.last, value];
        let (mut transcript, lines) =
            self.drive(case, &script, built, &words, &self.spec.limits)?;
        transcript.task = Some(TaskResult::of_call(&lines));
        Ok(transcript)
    }
}

fn not_run(why: NotBuilt) -> Transcript {
    let result = match why {
        NotBuilt::Lacks(why) => TaskResult::Refused(why),
        NotBuilt::Settled(result) => {
            result.map_or_else(TaskResult::Failed, |()| TaskResult::Passed(String::new()))
        }
        NotBuilt::NeedsSource => TaskResult::NeedsSource,
        NotBuilt::Failed(error) => {
            let why = error.summary.replacen("The", "the", 1);
            let why = why.trim_end_matches('.').to_owned();
            return Transcript::of_task(TaskResult::Refused(why), &error.output);
        }
    };
    Transcript::of_task(result, "")
}
