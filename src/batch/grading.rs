//! Grading the students whose submission, spec or grader has changed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::Request;
use super::folder::Folder;
use super::marks::Stamp;
use super::plan::{BatchPlan, Entry};
use super::record::{Details, GradingOutcome, Inputs, Record, grader_identity};
use super::submission::{Choice, Loaded};
use crate::grading::{Grader, Options};
use crate::lms::{Download, Student};
use crate::parallel;
use crate::process::{self, Sandbox};

const RESUME: &str = "The finished results are saved, and the same command resumes";

struct Run<'a> {
    request: &'a Request,
    download: &'a Download,
    folder: &'a Folder,
    /// Without a submission.
    inputs: Inputs,
}

/// Leaves a current record for each student of the shard, and counts those that are new.
pub fn grade_what_changed(
    request: &Request,
    download: &Download,
    plan: &BatchPlan,
    folder: &Folder,
) -> Result<usize> {
    BatchPlan::check_replaceable(folder)?;
    let inputs = Inputs {
        hand_in: String::new(),
        spec: plan.rubric.fingerprint.clone(),
        grader: grader_identity(),
    };
    let run = Run {
        request,
        download,
        folder,
        inputs,
    };
    let own: Vec<_> = plan
        .own()
        .map(|(at, entry)| (&download.students[at], entry))
        .collect();
    let changed = parallel::map(&own, request.jobs, |&(student, entry)| {
        Ok((!run.is_current(student, entry)).then_some((student, entry)))
    })?;
    let changed: Vec<_> = changed.into_iter().flatten().collect();
    if changed.is_empty() {
        return Ok(0);
    }

    let grader = Grader::new(request.spec.clone(), sandbox(request)?);
    plan.save(folder)?;
    let options = Options {
        parallel_runs: (request.jobs / changed.len()).max(1),
        transcripts: true,
    };
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(changed.len() as u64).with_style(style);
    progress.tick();
    let _guard = process::catch_interrupts();
    let graded = parallel::map(&changed, request.jobs, |&(student, entry)| {
        run.grade(student, entry, &grader, options)?;
        progress.inc(1);
        Ok(())
    });
    progress.finish_and_clear();
    if process::interrupted() {
        eprintln!("Stopped. {RESUME}.");
    }
    graded.map_err(|error| anyhow!("{error:#}. {RESUME}"))?;
    Ok(changed.len())
}

fn sandbox(request: &Request) -> Result<Sandbox> {
    let sandbox = Sandbox::choose(&request.sandbox)?;
    ensure!(
        sandbox.confines() || request.sandbox.no_sandbox,
        "no sandbox works on this machine, so a student's program could read and change your \
         files. `grade doctor` says how to get one; --no-sandbox goes on without"
    );
    let tables = [&request.gradebook, &request.extensions];
    for path in tables
        .into_iter()
        .flatten()
        .chain([&request.input, &request.out])
    {
        sandbox.hide(path);
    }
    Ok(sandbox)
}

impl Run<'_> {
    fn load(&self, student: &Student, entry: &Entry) -> Result<Loaded> {
        Choice::of(student, entry)?.load(self.download, &self.request.spec, self.folder.root())
    }

    fn is_current(&self, student: &Student, entry: &Entry) -> bool {
        let is_current = |record: Record| {
            let Inputs {
                hand_in,
                spec,
                grader,
            } = record.inputs;
            matches!(record.outcome, GradingOutcome::Report(_))
                && spec == self.inputs.spec
                && grader == self.inputs.grader
                && self
                    .load(student, entry)
                    .is_ok_and(|loaded| loaded.digest() == hand_in)
        };
        !self.request.no_cache && Record::load(self.folder, entry).is_ok_and(is_current)
    }

    /// Only Ctrl-C and a failure to save are errors. Any other fault goes into the record.
    fn grade(
        &self,
        student: &Student,
        entry: &Entry,
        grader: &Grader,
        options: Options,
    ) -> Result<()> {
        let mut inputs = self.inputs.clone();
        let (mut stamp, mut details) = (Stamp::default(), Details::default());
        let attempt = AssertUnwindSafe(|| {
            let loaded = self.load(student, entry)?;
            inputs.hand_in = loaded.digest();
            let submission;
            (submission, stamp) = loaded.open(&entry.id, &grader.spec)?;
            details = Details::of(&submission.sources);
            grader.grade(&submission, options)
        });
        let result = catch_unwind(attempt)
            .ok()
            .context("grade has a bug, and failed on this submission");
        ensure!(!process::interrupted(), "interrupted");
        let outcome = match result.and_then(|graded| graded) {
            Ok(mut report) => {
                details.runs = std::mem::take(&mut report.runs);
                GradingOutcome::Report(Box::new(report))
            }
            Err(error) => GradingOutcome::Error(format!("{error:#}")),
        };
        Record::save(self.folder, entry, inputs, stamp, outcome, &details)
    }
}
