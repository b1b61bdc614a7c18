//! Grades one upload, and decides what the student may be told of an error.

use axum::http::StatusCode;

use super::queue::Watch;
use super::upload::usual_file_name;
use crate::error::GradeError;
use crate::files::File;
use crate::grading::{Grader, Options, Progress};
use crate::process::Limit;
use crate::report::{StudentReport, one_line};
use crate::serve::failure::{RequestError, invalid};
use crate::spec::Spec;
use crate::submission::{Content, Submission};

pub struct CheckedUpload {
    pub report: StudentReport,
    pub sources: Vec<File>,
}

/// `for_page` asks for the transcripts, and for advice in place of a rubric where there is no program.
pub fn check(
    grader: &Grader,
    files: Vec<File>,
    for_page: bool,
    watch: &Watch,
) -> Result<CheckedUpload, RequestError> {
    let note_time_out = |progress: Progress| {
        let limits = &grader.spec.limits;
        let why = match progress.limit {
            Some(Limit::CpuTime) => format!(
                "was still computing after {} s: look for a loop that never ends",
                limits.cpu_seconds
            ),
            Some(Limit::WallTime) => {
                format!("neither read input nor ended in {} s", limits.wall_seconds)
            }
            _ => return,
        };
        watch
            .time_out
            .get_or_init(|| format!("In one run, your program {why}."));
    };
    let options = Options {
        transcripts: for_page,
        cancel: Some(&watch.cancel),
        progress: Some(&note_time_out),
        ..Options::default()
    };
    let grade = || {
        let submission = Submission::uploaded(files, &grader.spec)?;
        if let Content::Nothing(why) = &*submission.content
            && for_page
            && submission.programs.is_empty()
        {
            return Err(GradeError::Submission(format!(
                "{} {why}",
                what_to_send(&grader.spec)
            )));
        }
        Ok(CheckedUpload {
            report: StudentReport::of(&grader.grade(&submission, options)?),
            sources: submission.sources,
        })
    };
    grade().map_err(|error| match error {
        GradeError::Submission(why) => invalid(why),
        GradeError::Cancelled => not_graded(),
        // These may quote a hidden case or the model solution, so only the staff's log has them.
        GradeError::Spec(why) | GradeError::Machine(why) => {
            eprintln!("error: {}: {}", grader.spec.name, one_line(&why));
            not_graded()
        }
    })
}

fn what_to_send(spec: &Spec) -> String {
    match (&spec.hand_in.files[..], usual_file_name(spec)) {
        ([], name) if name.is_empty() => "Send your program's source files.".to_owned(),
        ([], name) => format!("Send your program's source files, such as {name}."),
        (files, _) => format!("Send {}.", files.join(", ")),
    }
}

pub fn not_graded() -> RequestError {
    let message = "The server could not grade this, and your program is not at fault. \
                   Try again, and tell your instructor if it goes on.";
    RequestError::new(StatusCode::INTERNAL_SERVER_ERROR, message)
}
