//! Checks that programs which do nothing earn nothing.

use std::ffi::OsString;

use anyhow::{Result, anyhow};

use super::findings::{Diagnosis, Level, SpecFinding};
use super::harness::Harness;
use crate::points::Points;
use crate::submission::Submission;

/// What each does, its shell script, and the processor seconds that a run of it gets.
const PROGRAMS: [(&str, &str, f64); 3] = [
    ("exits at once", "exit 0", f64::MAX),
    (
        "only echoes",
        r#"[ $# = 0 ] || echo "$@"; exec cat"#,
        f64::MAX,
    ),
    ("hangs", "while :; do :; done", 0.01),
];

pub fn test(harness: &Harness, findings: &mut Diagnosis) -> Result<()> {
    let marked = harness.each("idle programs", &PROGRAMS, |&(what, script, seconds)| {
        let command = ["sh", "-c", script, "sh"].map(OsString::from);
        let marks = harness.mark(
            &Submission::from_command(command.into())?,
            &harness.with_cpu_limit(seconds),
        )?;
        marks.map_err(|error| anyhow!("cannot run a program that {what}: {}", error.summary))
    })?;
    let mut earners = Vec::new();
    for ((what, ..), marks) in PROGRAMS.iter().zip(marked) {
        for mark in marks.iter().filter(|mark| mark.score > Points::ZERO) {
            let heading = format!(
                "a program that {what} earns {} of {} for `{}`",
                mark.score, mark.max_score, mark.id
            );
            let advice = "add a check that only a working program meets";
            findings.add(
                SpecFinding::new(Level::Hole, heading)
                    .with("spec", &mark.defined_at)
                    .with("to do", advice),
            );
            earners.push(*what);
        }
    }
    earners.dedup();
    let outcome = match earners[..] {
        [] => "programs that exit at once, only echo or hang earn nothing".to_owned(),
        _ => format!("a program that {} earns points", earners.join(" or ")),
    };
    findings.sum_up("idle", outcome);
    Ok(())
}
