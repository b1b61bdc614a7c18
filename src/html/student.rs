//! One student's page, fit to send to that student.

use serde::Serialize;

use super::feedback::Feedback;
use crate::files::File;
use crate::report::StudentReport;

pub struct StudentPage<'a> {
    pub name: &'a str,
    pub id: &'a str,
    /// The time of the submission, as it should read.
    pub submitted_at: Option<String>,
    pub report: &'a StudentReport,
    pub sources: &'a [File],
}

/// The view of `student.html`.
#[derive(Serialize)]
pub struct StudentView<'a> {
    name: &'a str,
    id: &'a str,
    submitted_at: Option<&'a str>,
    #[serde(flatten)]
    feedback: Feedback<'a>,
}

impl<'a> StudentView<'a> {
    pub fn of(page: &'a StudentPage) -> Self {
        Self {
            name: page.name,
            id: page.id,
            submitted_at: page.submitted_at.as_deref(),
            feedback: Feedback::of(page.report, page.sources),
        }
    }
}
