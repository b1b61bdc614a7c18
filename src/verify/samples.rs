//! Programs whose grade the spec states.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::findings::{Diagnosis, Level, SpecFinding};
use super::harmless;
use super::harness::Harness;
use crate::grading::Options;
use crate::spec::Sample;
use crate::submission::{File, Submission};

/// Grades the samples, and returns the ids of the criteria that some sample loses.
/// Edits of the spec's `own_solution` are left out where another solution is tested.
pub fn test(
    harness: &Harness,
    own_solution: Option<&Submission>,
    findings: &mut Diagnosis,
) -> Result<HashSet<String>> {
    let spec = harness.spec();
    let mut programs = Vec::new();
    for sample in &spec.verify.samples {
        let program = match (&sample.path, &spec.origin.folder, own_solution) {
            (Some(path), Some(folder), _) => Submission::open(&folder.join(path), spec),
            (None, _, Some(solution)) => Ok(solution.clone()),
            _ => continue,
        };
        let program = program.and_then(|program| edited(program, sample));
        programs.push((
            sample,
            program.with_context(|| format!("the sample {}", name(sample)))?,
        ));
    }
    let reports = harness.each("samples", &programs, |(_, program)| {
        Ok(harness.grader.grade(program, Options::default())?)
    })?;

    let mut failed = HashSet::new();
    let mut as_listed = 0;
    for ((sample, _), report) in programs.iter().zip(reports) {
        let mut finding = SpecFinding::new(
            Level::Hole,
            format!("the sample {} is not graded as listed", name(sample)),
        );
        let mut agrees = true;
        for mark in &report.criteria {
            let (label, text) = match (sample.loses.contains(&mark.id), mark.status.is_lost()) {
                (true, false) => ("keeps", format!("`{}`, which it should lose", mark.id)),
                (false, true) => ("loses", format!("`{}`: {}", mark.id, mark.message)),
                _ => continue,
            };
            (finding, agrees) = (finding.with(label, text), false);
        }
        // A faulty sample that no longer compiles would lose its criteria for the wrong reason.
        if let Some(error) = report
            .build_error
            .as_ref()
            .filter(|_| sample.code.is_some())
        {
            (finding, agrees) = (finding.with("build", &error.summary), false);
        }
        if agrees {
            as_listed += 1;
        } else {
            findings.add(finding);
        }
        let lost = report
            .criteria
            .into_iter()
            .filter(|mark| mark.status.is_lost());
        failed.extend(lost.map(|mark| mark.id));
    }
    if !spec.verify.samples.is_empty() {
        let left_out = match spec.verify.samples.len() - programs.len() {
            0 => String::new(),
            count => format!("; {count} left out, as they need the spec's own files"),
        };
        findings.sum_up(
            "samples",
            format!(
                "{as_listed} of {} graded as listed{left_out}",
                programs.len()
            ),
        );
    }
    Ok(failed)
}

fn name(sample: &Sample) -> String {
    let edit = sample
        .code
        .as_ref()
        .map(|code| format!("with `{code}` changed"));
    let parts: Vec<_> = sample
        .path
        .iter()
        .chain(&edit)
        .map(String::as_str)
        .collect();
    parts.join(" ")
}

fn edited(program: Submission, sample: &Sample) -> Result<Submission> {
    let Some((code, becomes)) = sample.code.as_ref().zip(sample.becomes.as_ref()) else {
        return Ok(program);
    };
    let mut places = Vec::new();
    for file in &program.sources {
        let found = harmless::find(&String::from_utf8_lossy(&file.bytes), code);
        places.extend(found.into_iter().map(|place| (file, place)));
    }
    let [(file, place)] = &places[..] else {
        bail!(
            "that code must occur once in the program, but occurs {} times",
            places.len()
        );
    };
    let mut text = String::from_utf8_lossy(&file.bytes).into_owned();
    text.replace_range(place.clone(), becomes);
    Ok(program.with_source(File {
        path: file.path.clone(),
        bytes: text.into_bytes(),
    }))
}
