//! Running a spec's cases against one program, side by side and none of them twice.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::case_runner::CaseRunner;
use super::recording::{NotRecorded, Recorder};
use crate::build::Programs;
use crate::judge::Runs;
use crate::output::prompts::is_yes_or_no;
use crate::parallel;
use crate::process::Limit;
use crate::run::{InputStrategy, Script, Transcript};
use crate::spec::Spec;

/// Transcripts by the index of their case.
pub type Recorded = BTreeMap<usize, Arc<Transcript>>;

pub fn all_cases(spec: &Spec) -> BTreeSet<usize> {
    (0..spec.cases.len()).collect()
}

pub fn as_runs(recorded: &Recorded) -> Runs<'_> {
    recorded.iter().map(|(&case, run)| (case, &**run)).collect()
}

/// What makes two runs the same: the script, and its case if that plays on or has a driver.
type RunKey = (Script, Option<usize>);

/// How far a grading is. `total` grows when further runs turn out to be needed.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub finished: usize,
    pub total: usize,
    /// The limit that stopped the run that has just ended.
    pub limit: Option<Limit>,
}

pub struct Runner<'a> {
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    spec: &'a Spec,
    /// `None` while all runs are to come from the recorder.
    programs: Option<&'a Programs>,
    recorder: Option<&'a Recorder>,
    pub(super) follows_clock: bool,
    pub(super) parallel: usize,
    /// Some case types a yes or a no.
    answers_questions: bool,
    cases: CaseRunner<'a>,
    done: Mutex<HashMap<RunKey, Arc<Transcript>>>,
}

impl<'a> Runner<'a> {
    pub fn new(spec: &'a Spec, programs: &'a Programs, parallel: usize) -> Self {
        Self {
            follows_clock: programs.follow_clock(),
            ..Self::recording(spec, Some(programs), None, parallel)
        }
    }

    /// A runner that takes what it can from `recorder`. With no `programs`, any other run is [`NotRecorded`].
    pub(super) fn recording(
        spec: &'a Spec,
        programs: Option<&'a Programs>,
        recorder: Option<&'a Recorder>,
        parallel: usize,
    ) -> Self {
        let mut lines = spec.cases.iter().flat_map(|case| &case.input);
        Self {
            answers_questions: lines.any(|line| is_yes_or_no(&line.text)),
            progress: None,
            spec,
            programs,
            recorder,
            follows_clock: true,
            parallel,
            cases: CaseRunner::new(spec),
            done: Mutex::default(),
        }
    }

    /// A runner of the same programs for the cases of `spec`.
    pub(super) fn for_spec(&self, spec: &'a Spec) -> Self {
        Self::recording(spec, self.programs, self.recorder, self.parallel)
    }

    pub(super) fn programs(&self) -> Result<&'a Programs, NotRecorded> {
        self.programs.ok_or(NotRecorded)
    }

    pub fn run(&self, cases: &BTreeSet<usize>, strategy: &InputStrategy) -> Result<Recorded> {
        let keys: Vec<(usize, RunKey)> = cases
            .iter()
            .map(|&case| (case, self.key(case, strategy)))
            .collect();
        let done = || parallel::locked(&self.done);
        let mut waiting: indexmap::IndexMap<&RunKey, usize> =
            keys.iter().map(|(case, key)| (key, *case)).collect();
        waiting.retain(|key, _| !done().contains_key(*key));
        let total = done().len() + waiting.len();
        parallel::map(&Vec::from_iter(waiting), self.parallel, |&(key, case)| {
            let script = &key.0;
            let run = || self.cases.run_one(self.programs()?, case, script);
            let transcript = match self.recorder {
                Some(recorder) => {
                    let seed = self.cases.seed(case, script);
                    recorder.transcript((self.spec, case), (script, seed), run)?
                }
                None => Arc::new(run()?),
            };
            let limit = transcript.limit();
            done().insert(key.clone(), transcript);
            let finished = done().len();
            self.progress.inspect(|report| {
                report(Progress {
                    finished,
                    total,
                    limit,
                })
            });
            Ok(())
        })?;
        Ok(keys
            .iter()
            .map(|(case, key)| (*case, done()[key].clone()))
            .collect())
    }

    /// Runs `cases` on the real clock, each in a new second, for a program that may ignore ours.
    /// If a new second changes nothing, the rest would not either.
    pub fn run_across_real_seconds(
        &self,
        cases: &[usize],
        strategy: &InputStrategy,
    ) -> Result<Recorded> {
        let mut runs = Recorded::new();
        for &case in cases {
            if !runs.is_empty() {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                // The clock that `time` reads may lag a tick behind.
                thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
            }
            let script = Script {
                clock: None,
                ..self.key(case, strategy).0
            };
            let run = self.cases.run_one(self.programs()?, case, &script)?;
            let is_same = |earlier: &Arc<Transcript>| earlier.lines == run.lines;
            // One repeat may be chance where little is shown, but not where a screenful is.
            let enough = if run.lines.iter().map(String::len).sum::<usize>() > 400 {
                1
            } else {
                5
            };
            if runs.len() >= enough && runs.values().all(is_same) {
                return Ok(Recorded::new());
            }
            runs.insert(case, Arc::new(run));
        }
        Ok(runs)
    }

    /// Lets runs start warm. Whoever does so must ask [`Self::confirms`] before taking points.
    pub(super) fn allow_warm_starts(&self) {
        self.cases.warm.allow(self.spec);
    }

    /// Whether plain runs of the `lost` cases show the same as `runs`. All later runs are plain.
    pub(super) fn confirms(
        &self,
        lost: impl Iterator<Item = usize>,
        runs: &Recorded,
        strategy: &InputStrategy,
    ) -> Result<bool> {
        self.cases.warm.forbid();
        let warm: BTreeSet<usize> = lost.filter(|case| runs[case].is_warm).collect();
        let plain = self.run(&warm, strategy)?;
        let agree = plain.iter().all(|(case, run)| run.is_same_as(&runs[case]));
        tracing::debug!(
            cases = warm.len(),
            agree,
            "confirms lost points with plain runs"
        );
        Ok(agree)
    }

    fn key(&self, index: usize, strategy: &InputStrategy) -> RunKey {
        let case = &self.spec.cases[index];
        let mut script = Script::new(self.spec, case, strategy);
        script.answers_questions = self.answers_questions;
        script.may_start_warm = self.cases.warm.may_start(self.spec, case);
        (
            super::memory_runs::ask_if_needed(self.spec, case, script),
            self.cases.has_own_run(case).then_some(index),
        )
    }
}
