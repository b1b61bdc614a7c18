//! Grading the students whose submission, spec, grader or toolchain has changed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::attempt::{SelectedAttempt, SubmissionFiles};
use super::folder::BatchFolder;
use super::options::BatchOptions;
use super::plan::{BatchPlan, StudentEntry};
use super::record::{
    Details, EarlierScores, GradingOutcome, GradingRecord, InputHashes, grader_identity,
};
use super::toolchains::Toolchains;
use crate::grading::{Grader, Options, Recording};
use crate::lms::{Download, Student};
use crate::parallel;
use crate::process::{Cancel, Sandbox};
use crate::report::printable;
use crate::submission::Submission;

const RESUME: &str = "The finished results are saved, and the same command resumes";

/// What the gradings of one batch share.
struct ClassGrading<'a> {
    request: &'a BatchOptions,
    download: &'a Download,
    folder: &'a BatchFolder,
    cancel: &'a Cancel,
    toolchains: Toolchains<'a>,
    /// The hashes of the spec and the grader; each student adds the others.
    inputs: InputHashes,
}

/// Leaves a current record for each student of the shard, and counts those that are new.
pub fn grade_what_changed(
    request: &BatchOptions,
    download: &Download,
    plan: &BatchPlan,
    folder: &BatchFolder,
    cancel: &Cancel,
) -> Result<usize> {
    let inputs = InputHashes {
        spec: plan.rubric.fingerprint.clone(),
        grader: grader_identity(),
        ..InputHashes::default()
    };
    let run = ClassGrading {
        request,
        download,
        folder,
        cancel,
        toolchains: Toolchains::new(&request.spec),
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

    let grader = Grader::new(request.spec.clone(), sandbox(request, cancel)?)?;
    // After Ctrl-C the old reports must still be set aside, and the first grading then stops the batch.
    if !request.run.no_solution_check
        && let Err(error) = check_solution(&grader, request.jobs)
        && !cancel.is_cancelled()
    {
        bail!(
            "{error:#}\nNo student was graded, and any reports in {} are from an earlier run. \
             --no-solution-check goes on regardless.",
            folder.root().display()
        );
    }
    plan.save(folder)?;
    let advice = match folder.set_outputs_aside()? {
        true => format!(
            "{RESUME}. Until then there is no grades.csv or other report, as the old ones are out of date"
        ),
        false => RESUME.to_owned(),
    };
    let options = Options {
        parallel_runs: (request.jobs / changed.len()).max(1),
        transcripts: true,
        ..Options::default()
    };
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(changed.len() as u64).with_style(style);
    progress.tick();
    let graded = parallel::map(&changed, request.jobs, |&(student, entry)| {
        run.grade(student, entry, &grader, options)?;
        progress.inc(1);
        Ok(())
    });
    progress.finish_and_clear();
    if cancel.is_cancelled() {
        eprintln!("Stopped. {advice}.");
        cancel.check()?;
    }
    graded.map_err(|error| anyhow!("{error:#}. {advice}"))?;
    Ok(changed.len())
}

/// Grades the model solution, if there is one. Where it loses points, so would a right submission.
fn check_solution(grader: &Grader, parallel_runs: usize) -> Result<()> {
    // An assistant may have the spec without the solution.
    let Some(path) = grader.spec.solution_path().filter(|path| path.exists()) else {
        return Ok(());
    };
    let options = Options {
        parallel_runs,
        ..Options::default()
    };
    let grade = || anyhow::Ok(grader.grade(&Submission::open(&path, &grader.spec)?, options)?);
    let report = grade().context("cannot grade the model solution")?;
    let lost = Vec::from_iter(report.criteria.iter().filter(|one| one.status.is_lost()));
    let why = match (&report.build_error, lost.first()) {
        (Some(error), _) => error.to_string(),
        (None, Some(first)) => first.message.clone(),
        (None, None) => return Ok(()),
    };
    let lost = Vec::from_iter(lost.iter().map(|one| &*one.id)).join(", ");
    bail!(
        "the model solution loses points on {lost}, so the spec or this machine is at fault: {}",
        printable(why.trim())
    )
}

fn sandbox(request: &BatchOptions, cancel: &Cancel) -> Result<Sandbox> {
    let sandbox = Sandbox::choose(&request.run.sandbox, cancel.clone())?;
    ensure!(
        sandbox.confines() || request.run.sandbox.no_sandbox,
        "no sandbox works on this machine, so a student's program could read and change your \
         files. `grade doctor` says how to get one; --no-sandbox goes on without"
    );
    let folders = request.inputs.iter().chain([&request.run.out]);
    for path in folders.map(|path| &**path).chain(request.tables()) {
        sandbox.hide(path);
    }
    Ok(sandbox)
}

impl ClassGrading<'_> {
    fn load(&self, student: &Student, entry: &StudentEntry) -> Result<SubmissionFiles> {
        let attempt = SelectedAttempt::of(student, entry)?;
        attempt.load(self.download, &self.request.spec, self.folder.root())
    }

    fn is_current(&self, student: &Student, entry: &StudentEntry) -> bool {
        let is_current = || -> Result<bool> {
            let record = GradingRecord::load(self.folder, entry)?;
            let old = record.inputs;
            Ok(matches!(record.outcome, GradingOutcome::Report(_))
                && (&old.spec, &old.grader) == (&self.inputs.spec, &self.inputs.grader)
                && (entry.earlier_attempts.iter())
                    .all(|it| record.earlier_scores.contains_key(&it.hand_in))
                && old.submission == self.load(student, entry)?.digest()
                && !self.toolchains.differ_from(&old.toolchain))
        };
        !self.request.run.no_cache && is_current().unwrap_or(false)
    }

    /// The last grading's recording, if this `grade` made it with the same tools; else an empty one.
    fn earlier_recording(&self, entry: &StudentEntry) -> Recording {
        let holds = |(record, _): &(GradingRecord, Recording)| {
            !self.request.run.no_cache
                && record.inputs.grader == self.inputs.grader
                && !self.toolchains.differ_from(&record.inputs.toolchain)
        };
        let earlier = GradingRecord::load_recording(self.folder, entry).ok();
        earlier.filter(holds).unzip().1.unwrap_or_default()
    }

    /// Grades one student and saves the record. Only Ctrl-C and a failure to save are errors; any
    /// other fault goes into the record.
    fn grade(
        &self,
        student: &Student,
        entry: &StudentEntry,
        grader: &Grader,
        options: Options,
    ) -> Result<()> {
        let mut record = GradingRecord::not_graded(entry);
        record.inputs = self.inputs.clone();
        let (mut details, mut recording) = (Details::default(), Recording::default());
        let attempt = AssertUnwindSafe(|| {
            let loaded = self.load(student, entry)?;
            record.inputs.submission = loaded.digest();
            let (submission, mut report);
            (submission, record.version) = loaded.open(&entry.id, &grader.spec)?;
            record.inputs.toolchain = self.toolchains.id_for(&submission);
            details = Details::of(&submission.sources);
            (report, recording) =
                grader.regrade(&submission, options, self.earlier_recording(entry))?;
            details.runs = std::mem::take(&mut report.runs);
            Ok(GradingOutcome::Report(Box::new(report)))
        });
        let bug = |_| bail!("grade has a bug, and failed on this submission");
        let outcome = catch_unwind(attempt).unwrap_or_else(bug);
        record.outcome = outcome.unwrap_or_else(|why| GradingOutcome::Error(format!("{why:#}")));
        record.earlier_scores = self.grade_earlier_attempts(student, entry, grader, options);
        self.cancel.check()?;
        record.save(&self.folder.record(&entry.file_stem), &details, &recording)
    }

    /// One that cannot be graded earns nothing here, since it is only compared with the one that counts.
    fn grade_earlier_attempts(
        &self,
        student: &Student,
        entry: &StudentEntry,
        grader: &Grader,
        options: Options,
    ) -> EarlierScores {
        let score_of = |number| {
            let attempt = SelectedAttempt::numbered(student, number);
            let files = attempt
                .load(self.download, &grader.spec, self.folder.root())
                .ok()?;
            let submission = files.open(&entry.id, &grader.spec).ok()?.0;
            let report = grader.grade(&submission, options).ok()?;
            Some((report.score, report.pending))
        };
        let attempts = entry.earlier_attempts.iter();
        let scores = attempts.map(|it| {
            let score = catch_unwind(AssertUnwindSafe(|| score_of(it.number)));
            (it.hand_in.clone(), score.ok().flatten().unwrap_or_default())
        });
        scores.collect()
    }
}
