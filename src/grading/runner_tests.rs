//! Running unit tests: together in one process, and alone only to confirm a loss.

use anyhow::Result;

use super::case_runner::CaseRunner;
use super::shared_runs::Settled;
use crate::build::Built;
use crate::language::driver::Task;
use crate::language::unit_tests::UnitTest;
use crate::limits::Limits;
use crate::run::{InputStrategy, Script, TaskResult, TestOrder, TestRun, Transcript};
use crate::spec::Case;

/// A student's tests get this much more time on a faulty program than on the model solution, since
/// running out of time counts as exposing the fault.
const TIME_ON_FAULTY: f64 = 2.0;

impl CaseRunner<'_> {
    pub(super) fn run_test(
        &self,
        index: usize,
        built: &Built,
        test: &UnitTest,
    ) -> Result<Transcript> {
        let cases = &self.spec.cases;
        let is_alike = |other: &Case| {
            other.build_key() == cases[index].build_key() && other.is_given_same_as(&cases[index])
        };
        let first = cases.iter().position(is_alike).unwrap_or(index);
        let together = || {
            let tasks = cases
                .iter()
                .filter(|case| is_alike(case))
                .flat_map(|case| &case.task);
            self.run_together(first, built, tasks.filter_map(Task::test).collect())
        };
        if let Some(transcript) = self.shared.settled(first, &test.id, together)? {
            return Ok(transcript);
        }
        let (order, limits) = (TestOrder::only([test]), self.spec.limits);
        let (mut transcript, run) = self.run_tests(index, built, &order, limits)?;
        transcript.task = Some(run.result_alone(test));
        Ok(transcript)
    }

    /// Runs `tests` in one process, and in another what is left after a crash or a hang. Another
    /// test may be to blame for a loss, so that is settled only if no other had run.
    fn run_together(
        &self,
        case: usize,
        built: &Built,
        mut tests: Vec<&UnitTest>,
    ) -> Result<Settled> {
        let mut settled = Settled::new();
        while tests.len() > 1 {
            let order = TestOrder::only(tests.iter().copied());
            let (mut transcript, run) = self.run_tests(case, built, &order, self.spec.limits)?;
            let has_passes = tests.iter().any(|test| run.passes(test));
            if let Some(id) = run.unfinished.clone().filter(|_| run.results.is_empty()) {
                transcript.task = Some(TaskResult::Unfinished);
                settled.insert(id, transcript);
            }
            for test in &tests {
                let result = match (run.results.get(&test.id), &run.broken) {
                    (Some(result @ (TaskResult::Passed(_) | TaskResult::Refused(_))), _) => {
                        result.clone()
                    }
                    (None, Some(why)) if run.is_whole && run.results.is_empty() => {
                        TaskResult::Refused(why.clone())
                    }
                    _ => continue,
                };
                settled.insert(test.id.clone(), Transcript::of_task(result, ""));
            }
            tests.retain(|test| {
                !run.results.contains_key(&test.id) && run.unfinished.as_ref() != Some(&test.id)
            });
            // Where nothing passes, each is likely to need its own run, and those go side by side.
            if !has_passes {
                break;
            }
        }
        Ok(settled)
    }

    /// Runs a student's valid tests on a faulty program.
    pub(super) fn run_on_faulty(
        &self,
        case: usize,
        built: &Built,
        tasks: &[Task],
    ) -> Result<Transcript> {
        let tests = || tasks.iter().filter_map(Task::test);
        let mut limits = self.spec.limits;
        limits.cpu_seconds =
            (limits.cpu_seconds + built.startup_seconds) * TIME_ON_FAULTY - built.startup_seconds;
        let (_, run) = self.run_tests(case, built, &TestOrder::only(tests()), limits)?;
        // The output is dropped, since the tests could print the program's source.
        let is_exposed = !tests().all(|test| run.passes(test));
        Ok(Transcript::of_task(TaskResult::Exposed(is_exposed), ""))
    }

    pub(super) fn run_tests(
        &self,
        case: usize,
        built: &Built,
        order: &TestOrder,
        mut limits: Limits,
    ) -> Result<(Transcript, TestRun)> {
        limits.cpu_seconds += built.startup_seconds;
        let script = Script::new(self.spec, &self.spec.cases[case], &InputStrategy::default());
        let (transcript, lines) = self.drive(case, &script, built, &order.words(), &limits)?;
        Ok((transcript, order.read(&lines)))
    }
}
