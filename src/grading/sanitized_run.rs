//! Running a case once more with the sanitizer, for the check `memory_safe`.

use anyhow::{Context, Result};

use super::{Runner, faults};
use crate::build::Built;
use crate::limits::Limits;
use crate::run::{MEMORY_FILE, MemoryResult, Script, Transcript};
use crate::spec::{Assertion, Case, Spec};
use crate::toolchain::MemoryChecker;

/// How much more time and memory a program takes with the sanitizer, at the most.
const OVERHEAD: u8 = 4;

/// Marks `script` as one whose memory is checked, if a criterion asks that of `case`.
pub fn ask_if_needed(spec: &Spec, case: &Case, mut script: Script) -> Script {
    let users = spec
        .criteria
        .iter()
        .filter(|criterion| criterion.dialogue.has(&case.dialogue));
    let mut checks = users.flat_map(|criterion| &criterion.check);
    if checks.any(|check| matches!(check.assertion, Assertion::MemorySafe { .. })) {
        script.wanted_files.push(MEMORY_FILE.into());
        // Leaks show only at the end.
        script.should_end = true;
    }
    script
}

impl Runner<'_> {
    /// Runs a case, and checks its memory in a run of its own, so that no other check is affected.
    pub(super) fn talk(
        &self,
        case: usize,
        script: &Script,
        built: &Built,
        limits: &Limits,
    ) -> Result<Transcript> {
        let mut transcript = self.talk_once(case, script, built, &built.program, limits)?;
        faults::check_version(&transcript, built)?;
        self.locate_crash(&mut transcript, case, script, built, limits)?;
        if !script.wanted_files.iter().any(|name| name == MEMORY_FILE) {
            return Ok(transcript);
        }
        transcript.memory = Some(match &built.memory {
            MemoryChecker::None => MemoryResult::NeedsSource,
            MemoryChecker::Language => MemoryResult::Clean,
            MemoryChecker::Sanitizer(twin) => {
                // A program that ran into a limit would only take longer to do so again.
                let factor = if transcript.limit().is_some() {
                    1
                } else {
                    OVERHEAD
                };
                let roomy = Limits {
                    cpu_seconds: limits.cpu_seconds * f64::from(factor),
                    memory_mb: limits.memory_mb.saturating_mul(OVERHEAD.into()),
                    processes: limits.processes.saturating_add(OVERHEAD.into()),
                    ..*limits
                };
                let run = self.talk_once(case, script, twin, &twin.program, &roomy)?;
                let lines = run.files.get(MEMORY_FILE).map_or(&[][..], Vec::as_slice);
                MemoryResult::read(lines, &built.c_sources).with_context(|| {
                    let said = run.lines.first().map_or("", String::as_str);
                    format!("`memory_safe` needs the compiler's AddressSanitizer, which does not start here. {said}")
                })?
            }
        });
        Ok(transcript)
    }
}
