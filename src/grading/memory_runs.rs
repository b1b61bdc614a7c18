//! Running a case again with the sanitizer and under Valgrind, for the check `memory_safe`.

use anyhow::{Context, Result};

use super::case_runner::CaseRunner;
use super::faults;
use crate::build::Built;
use crate::language::c::memory::MEMORY_FILE;
use crate::limits::Limits;
use crate::run::{MemoryResult, Script, Transcript};
use crate::spec::{Assertion, Case, Spec};
use crate::toolchain::{CheckedCopies, MemoryChecker};

/// How much more time and memory a program takes with the sanitizer, at the most.
const OVERHEAD: u8 = 4;
/// The same for time under Valgrind, and the seconds that it may take to start.
const VALGRIND_OVERHEAD: f64 = 50.0;
const VALGRIND_START: f64 = 10.0;

/// Marks `script` as one whose memory is checked, if a criterion asks that of `case`.
pub fn ask_if_needed(spec: &Spec, case: &Case, mut script: Script) -> Script {
    let mut checks = spec.checks_of(case);
    if checks.any(|check| matches!(check.assertion, Assertion::MemorySafe { .. })) {
        script.wanted_files.push(MEMORY_FILE.into());
        // Leaks show only at the end.
        script.should_end = true;
    }
    script
}

impl CaseRunner<'_> {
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
            MemoryChecker::Copies(copies) => {
                self.check_memory((case, script), &transcript, built, copies, limits)?
            }
        });
        Ok(transcript)
    }

    fn check_memory(
        &self,
        (case, script): (usize, &Script),
        plain: &Transcript,
        built: &Built,
        copies: &CheckedCopies,
        limits: &Limits,
    ) -> Result<MemoryResult> {
        // A program that ran into a limit would only take longer to do so again.
        let factor = if plain.limit().is_some() { 1 } else { OVERHEAD };
        let mut roomy = Limits {
            cpu_seconds: limits.cpu_seconds * f64::from(factor),
            memory_mb: limits
                .memory_mb
                .saturating_add(64)
                .saturating_mul(OVERHEAD.into()),
            processes: limits.processes.saturating_add(OVERHEAD.into()),
            ..*limits
        };
        let report = |copy: &Built, limits: &Limits| {
            let mut run = self.talk_once(case, script, copy, &copy.program, limits)?;
            let said = (run.lines.first().cloned()).filter(|_| !self.spec.cases[case].hidden);
            anyhow::Ok((
                run.files.remove(MEMORY_FILE).unwrap_or_default(),
                said.unwrap_or_default(),
            ))
        };
        let (lines, said) = report(&copies.sanitized, &roomy)?;
        let result = MemoryResult::of_sanitizer(&lines, &built.c_sources).with_context(|| {
            format!("`memory_safe` needs the compiler's AddressSanitizer, which does not start here. {said}")
        })?;
        if result != MemoryResult::Clean || plain.limit().is_some() {
            return Ok(result);
        }
        let Some(copy) = &copies.under_valgrind else {
            return Ok(MemoryResult::NeedsSource);
        };
        roomy.cpu_seconds = limits.cpu_seconds * VALGRIND_OVERHEAD + VALGRIND_START;
        let (lines, said) = report(copy, &roomy)?;
        let folder = copy.workspace.folder().to_string_lossy();
        MemoryResult::of_valgrind(&lines.join("\n"), &built.c_sources, &folder).with_context(|| {
            format!("`memory_safe` needs Valgrind, which does not start here. {said}")
        })
    }
}
