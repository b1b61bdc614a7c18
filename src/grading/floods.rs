//! Ending a run early when it repeats one that printed without end, which takes long on a terminal.

use std::sync::Mutex;

use anyhow::Result;

use crate::limits::Limits;
use crate::parallel::locked;
use crate::process::Limit;
use crate::run::{Script, Transcript};

/// A little more than a transcript keeps of a flood.
const TRIAL_KB: u64 = 36;

/// The runs of one program that were stopped for printing too much.
#[derive(Default)]
pub struct Floods(Mutex<Vec<(Script, Transcript)>>);

impl Floods {
    /// Has `run` make a run of `script`. One that was given what an earlier flood was, and prints
    /// the same for as far as a transcript goes, is taken for that flood.
    pub fn run(
        &self,
        script: &Script,
        limits: &Limits,
        run: impl Fn(&Limits) -> Result<Transcript>,
    ) -> Result<Transcript> {
        let known = || locked(&self.0);
        let is_alike = |(earlier, flood): &&(Script, Transcript)| {
            let typed = flood.typed();
            (&earlier.args, &earlier.files, &earlier.stdin, earlier.clock)
                == (&script.args, &script.files, &script.stdin, script.clock)
                && typed
                    .iter()
                    .eq(script.lines.iter().take(typed.len()).map(|(line, _)| line))
        };
        let earlier = known()
            .iter()
            .find(is_alike)
            .map(|(_, flood)| flood.clone());
        if let Some(flood) = earlier.filter(|_| limits.output_kb > TRIAL_KB) {
            let trial = run(&Limits {
                output_kb: TRIAL_KB,
                ..*limits
            })?;
            if trial.limit() != Some(Limit::Output) || trial.is_same_as(&flood) {
                return Ok(trial);
            }
        }
        let transcript = run(limits)?;
        if transcript.limit() == Some(Limit::Output) {
            known().push((script.clone(), transcript.clone()));
        }
        Ok(transcript)
    }
}
