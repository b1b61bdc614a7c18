//! Making one run of one case. Other files add what a kind of case takes besides.

use anyhow::Result;

use super::faults;
use super::floods::Floods;
use super::shared_runs::SharedRuns;
use super::warm::WarmStarts;
use crate::build::Built;
use crate::judge::play;
use crate::language::driver::RESULT_FILE;
use crate::process::{Program, Running, Start};
use crate::run::{self, Script, Transcript};
use crate::spec::{Case, Limits, Spec, Target};

/// Runs single cases of a spec, with what the runs of one submission share.
pub struct CaseRunner<'a> {
    pub spec: &'a Spec,
    pub warm: WarmStarts,
    pub shared: SharedRuns,
    pub floods: Floods,
}

impl<'a> CaseRunner<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            warm: WarmStarts::default(),
            shared: SharedRuns::default(),
            floods: Floods::default(),
        }
    }

    pub fn talk_once(
        &self,
        case: usize,
        script: &Script,
        built: &Built,
        program: &Program,
        limits: &Limits,
    ) -> Result<Transcript> {
        let given = &self.spec.cases[case];
        let _stage =
            tracing::debug_span!("run", dialogue = %given.dialogue, case = %given.title).entered();
        tracing::debug!("starts");
        let start = Start {
            args: script.args.clone(),
            files: built.files_for(&script.files, &script.wanted_files),
            stdin: script.stdin.clone(),
            clock: script.clock,
            seed: self.seed(case, script),
        };
        let talk = |running: &mut Running| {
            let folder = format!("{}/", running.folder().display());
            let mut transcript = run::talk(running, script, &|so_far| {
                play::next_line(self.spec, case, so_far)
            })?;
            transcript.hide_folder(&folder);
            let reported = transcript.files.get_mut(RESULT_FILE).into_iter().flatten();
            reported.for_each(|line| *line = line.replace(&folder, ""));
            Ok(transcript)
        };
        let mut transcript = faults::unspoiled(given.hidden, || {
            if script.may_start_warm
                && let Some(transcript) = self.warm.run(given, (built, &start, limits), talk)?
            {
                return Ok(transcript);
            }
            talk(&mut built.workspace.start(program, &start, limits)?)
        })?;
        transcript.hide_folder(&format!("{}/", built.workspace.folder().display()));
        Ok(transcript)
    }

    /// The seed of a run's randomness. It rests on the run's key alone, so a regrading repeats.
    pub fn seed(&self, index: usize, script: &Script) -> u32 {
        let case = &self.spec.cases[index];
        let title = self.has_own_run(case).then_some(&case.title);
        let given = serde_json::json!([case.clock, script.args, script.lines, title]);
        let piped = script.stdin.as_deref().unwrap_or_default();
        let hash = blake3::hash(&[given.to_string().as_bytes(), piped].concat());
        u32::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
    }

    /// Whether `case` shares no run with another that has the same script.
    pub fn has_own_run(&self, case: &Case) -> bool {
        self.spec.dialogues[&case.dialogue].play.is_some() || case.target != Target::Main
    }
}
