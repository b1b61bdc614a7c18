//! Why a submission could not be graded, sorted by who must act.
//!
//! A fault in the student's program is no error: it is a report with lost points. Inner layers
//! return `anyhow` errors, and put a [`GradeError`] inside where they know whose fault it is.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GradeError {
    /// The spec, a checker or the model solution is wrong. The instructor must fix it.
    #[error("{0}")]
    Spec(String),
    /// A person must look at this submission, since any score would be a guess. Others can be graded.
    #[error("{0}")]
    Submission(String),
    /// The machine failed. The same grading may work later, or elsewhere.
    #[error("{0}")]
    Machine(String),
    #[error("interrupted")]
    Cancelled,
}

impl GradeError {
    /// Blames the spec for `error`, unless it already says whose fault it is.
    pub fn spec(error: anyhow::Error) -> Self {
        Self::sort(&error, Self::Spec)
    }

    /// Blames the submission for `error`, unless it already says whose fault it is.
    pub fn submission(error: anyhow::Error) -> Self {
        Self::sort(&error, Self::Submission)
    }

    fn sort(error: &anyhow::Error, otherwise: fn(String) -> Self) -> Self {
        let message = format!("{error:#}");
        match error.downcast_ref() {
            Some(Self::Spec(_)) => Self::Spec(message),
            Some(Self::Submission(_)) => Self::Submission(message),
            Some(Self::Machine(_)) => Self::Machine(message),
            Some(Self::Cancelled) => Self::Cancelled,
            None => otherwise(message),
        }
    }
}

/// Blames the machine for `error`, unless it already says whose fault it is.
impl From<anyhow::Error> for GradeError {
    fn from(error: anyhow::Error) -> Self {
        Self::sort(&error, Self::Machine)
    }
}
