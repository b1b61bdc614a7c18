//! What a marker can do, and why it may be refused.

use serde::Deserialize;

use crate::batch::marks::EventId;
use crate::batch::plan::PinnedSubmission;

/// A change to the marks. `points` is the text as typed, and empty for none. A field that is `None`
/// was not edited, and stays as it is.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    /// Sets a student's points and comment on a criterion or a deduction. Rubric items stay.
    SetMark {
        student: String,
        criterion: String,
        points: Option<String>,
        comment: Option<String>,
    },
    /// Keeps a mark after the submission has changed.
    ConfirmMark {
        student: String,
        criterion: String,
    },
    ClearMark {
        student: String,
        criterion: String,
    },
    /// Gives a student a rubric item, or takes it away.
    ToggleItem {
        student: String,
        item: EventId,
    },
    AddItem {
        criterion: String,
        #[serde(default)]
        points: String,
        comment: String,
    },
    EditItem {
        item: EventId,
        points: Option<String>,
        comment: Option<String>,
    },
    RemoveItem {
        item: EventId,
    },
    AddComment {
        student: String,
        file: String,
        line: usize,
        text: String,
    },
    RemoveComment {
        student: String,
        comment: EventId,
    },
    DecideGroup {
        criterion: String,
        behaviour: String,
        points: Option<String>,
        comment: Option<String>,
    },
    ClearGroup {
        criterion: String,
        behaviour: String,
    },
    /// Accepts a doubtful group, with full points unless it has been given some, and writes its
    /// lesson into the spec. It is for the instructor alone.
    Learn {
        criterion: String,
        behaviour: String,
    },
    /// Undoes an event, or else the marker's latest that is not undone.
    Undo {
        event: Option<EventId>,
    },
    /// Has another attempt or a corrected copy graded. It names a path, so no page may send it.
    #[serde(skip)]
    Pin {
        student: String,
        pin: PinnedSubmission,
        points: String,
        comment: String,
    },
}

/// Why a change was not recorded.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// Someone else changed the same thing first, or the submission was replaced.
    #[error("{0}")]
    Conflict(String),
    #[error("this overrides the automatic points, so it needs a reason")]
    NeedsReason,
    #[error("{0}")]
    Invalid(String),
    #[error("{0:#}")]
    Machine(anyhow::Error),
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::Machine(error)
    }
}
