//! What one grading built and ran, kept so that an edited spec can be judged without running again.

use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::build::{Built, Programs};
use crate::judge::play;
use crate::parallel::locked;
use crate::process::Sandbox;
use crate::run::{Script, Transcript};
use crate::spec::{Spec, Target};
use crate::submission::Submission;
use crate::toolchain::BuildError;

/// A grading's build and runs. It holds for one binary of `grade` and one toolchain, which whoever
/// stores it must check; everything else is in its keys.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    build_key: String,
    build: BuildSummary,
    runs: BTreeMap<String, Arc<Transcript>>,
}

/// All that a report needs of a build.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BuildSummary {
    pub error: Option<BuildError>,
    pub toolchain: Option<String>,
    pub notes: Vec<String>,
    pub follows_clock: bool,
    pub is_native: bool,
}

impl BuildSummary {
    pub fn of(programs: &Programs) -> Self {
        Self {
            error: None,
            toolchain: programs.built().find_map(|one| one.toolchain.clone()),
            notes: programs.notes(),
            follows_clock: programs.follow_clock(),
            is_native: programs.built().any(is_native),
        }
    }
}

/// Whether `built` runs a file of its build directory. Java and Python do not, and cannot read stray memory.
fn is_native(built: &Built) -> bool {
    let command = built.program.argv.first().map(Path::new);
    command.is_some_and(|command| command.starts_with(built.workspace.folder()))
}

/// A grading from a recording needs a run that is not in it, and so a build.
#[derive(Debug, thiserror::Error)]
#[error("the run is not in the recording")]
pub struct NotRecorded;

/// Gives out the runs of an earlier recording that still hold, and collects those of a new one.
pub struct Recorder {
    earlier: Recording,
    build_key: String,
    /// The hash of all that each target's program is made of.
    target_keys: HashMap<Target, String>,
    runs: Mutex<BTreeMap<String, Arc<Transcript>>>,
}

impl Recorder {
    pub fn new(
        spec: &Spec,
        sandbox: &Sandbox,
        solution: Option<&Submission>,
        submission: &Submission,
        earlier: Recording,
    ) -> Self {
        let program = |one: &Submission| key_of((&one.content, &one.sources, &one.tests));
        let others = submission.programs.iter();
        let hides = spec.hides_something();
        let common = key_of((
            program(submission),
            Vec::from_iter(others.map(|(name, one)| (name, program(one)))),
            format!("{:?}", (&spec.build, &spec.limits, &spec.hand_in.files)),
            spec.origin.files_at(&spec.build.files),
            hides && !spec.build.files.is_empty(),
            (sandbox.name(), sandbox.fixes_addresses()),
        ));
        let solution = solution.map(program);

        let mut target_keys = HashMap::new();
        let mut build_key = key_of((&common, &solution));
        for case in &spec.cases {
            if target_keys.contains_key(&case.target) {
                continue;
            }
            let driver = case.target.has_driver().then(|| {
                let cases = spec.cases.iter().filter(|one| one.target == case.target);
                let tasks = Vec::from_iter(cases.map(|one| (&one.task, one.hidden)));
                let files = spec.origin.files_at(case.target.spec_files());
                (tasks, files, spec.hidden_tests(), &solution)
            });
            let key = key_of((&common, &case.target, driver));
            build_key = key_of((&build_key, &key));
            target_keys.insert(case.target.clone(), key);
        }
        Self {
            earlier,
            build_key,
            target_keys,
            runs: Mutex::default(),
        }
    }

    /// The earlier build, if building again would give the same.
    pub fn earlier_build(&self) -> Option<&BuildSummary> {
        (self.earlier.build_key == self.build_key).then_some(&self.earlier.build)
    }

    /// The transcript of `script` in a case of `spec`: the earlier one if it holds, or else `run`'s.
    pub fn transcript(
        &self,
        (spec, index): (&Spec, usize),
        (script, seed): (&Script, u32),
        run: impl FnOnce() -> anyhow::Result<Transcript>,
    ) -> anyhow::Result<Arc<Transcript>> {
        let case = &spec.cases[index];
        let plain = Script {
            may_start_warm: false,
            ..script.clone()
        };
        let play = spec.dialogues[&case.dialogue].play.as_ref();
        let plays = play.map(|_| format!("{} {:?}", case.dialogue, case.variables));
        let target = &self.target_keys[&case.target];
        let key = key_of((target, &case.task, plain, seed, plays));
        let holds = |earlier: &&Arc<Transcript>| {
            (script.may_start_warm || !earlier.is_warm) && plays_alike(spec, index, earlier)
        };
        let transcript = match self.earlier.runs.get(&key).filter(holds) {
            Some(earlier) => earlier.clone(),
            None => Arc::new(run()?),
        };
        locked(&self.runs).insert(key, transcript.clone());
        Ok(transcript)
    }

    pub fn finish(self, build: BuildSummary) -> Recording {
        Recording {
            build_key: self.build_key,
            build,
            runs: self.runs.into_inner().expect("no run panics"),
        }
    }
}

/// Whether the spec's `play` would choose each line as it did in `transcript`.
fn plays_alike(spec: &Spec, case: usize, transcript: &Transcript) -> bool {
    transcript.played.iter().all(|(turns, line)| {
        play::next_line(spec, case, &transcript.first_turns(*turns)).is_ok_and(|now| now == *line)
    })
}

/// Hashes `value`. The result is the same only within one binary of `grade`.
pub(super) fn key_of(value: impl Hash) -> String {
    struct Blake3(blake3::Hasher);
    impl Hasher for Blake3 {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the whole hash is taken instead")
        }
    }
    let mut hasher = Blake3(blake3::Hasher::new());
    value.hash(&mut hasher);
    hasher.0.finalize().to_hex()[..32].to_owned()
}
