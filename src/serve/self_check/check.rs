//! Grades one upload, and decides what the student may be told of an error.

use std::io::Write;

use axum::http::StatusCode;

use crate::error::GradeError;
use crate::files::File;
use crate::grading::{Grader, Options};
use crate::process::Cancel;
use crate::report::{StudentReport, one_line};
use crate::serve::failure::Failure;
use crate::submission::Submission;

pub struct Checked {
    pub report: StudentReport,
    pub sources: Vec<File>,
}

pub fn check(
    grader: &Grader,
    files: Vec<File>,
    transcripts: bool,
    cancel: &Cancel,
) -> Result<Checked, Failure> {
    let options = Options {
        transcripts,
        cancel: Some(cancel),
        ..Options::default()
    };
    let is_folder = files.iter().any(|file| file.path.contains('/'));
    let grade = || {
        let submission = Submission::from_files(files, is_folder, &grader.spec)
            .map_err(GradeError::submission)?;
        Ok(Checked {
            report: StudentReport::of(&grader.grade(&submission, options)?),
            sources: submission.sources,
        })
    };
    grade().map_err(|error| match error {
        GradeError::Submission(why) => Failure::new(StatusCode::UNPROCESSABLE_ENTITY, why),
        GradeError::Cancelled => not_graded(),
        // These may quote a hidden case or the model solution, so only the staff's log has them.
        GradeError::Spec(why) | GradeError::Machine(why) => {
            let _ = writeln!(
                std::io::stderr(),
                "error: {}: {}",
                grader.spec.name,
                one_line(&why)
            );
            not_graded()
        }
    })
}

pub fn not_graded() -> Failure {
    let message = "The server could not grade this, and your program is not at fault. \
                   Try again, and tell your instructor if it goes on.";
    Failure::new(StatusCode::INTERNAL_SERVER_ERROR, message)
}
