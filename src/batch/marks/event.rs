//! One line of the record of marks: who set what, and when.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::batch::folder::{FORMAT_VERSION, digest};
use crate::batch::record::SubmissionVersion;
use crate::points::Points;
use crate::report::Report;

/// The id of an event. A rubric item or a line comment has that of the event that made it.
pub type EventId = String;

/// How many hexadecimal digits an id has: enough that those of a million events differ.
const ID_DIGITS: usize = 16;

/// Gives one subject a new value.
///
/// An event names those that it replaces, so the order of events does not matter and copies of a
/// record can be joined. Two events on one subject that nothing replaces are a conflict.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Event {
    pub format_version: u32,
    pub id: EventId,
    pub at: Timestamp,
    /// The marker's name, or else their login.
    pub by: String,
    pub subject: Subject,
    /// The new value; `None` removes the old one.
    pub value: Option<EventValue>,
    pub replaces: Vec<EventId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<EventId>,
    /// Whether it was an edit of `review.csv`. Its time is then that of the reading.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_sheet: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// A student's criterion or deduction.
    Mark {
        student: String,
        criterion: String,
    },
    Comment {
        student: String,
        id: EventId,
    },
    RubricItem {
        criterion: String,
        id: EventId,
    },
    /// The students who behaved alike on a criterion.
    Group {
        criterion: String,
        behaviour: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventValue {
    Mark(Mark),
    Comment(SourceComment),
    RubricItem(RubricItem),
    Group(GroupDecision),
}

/// One student's own mark. With neither points nor rubric items it is only a comment.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    /// The points as typed, which outweigh the rubric items.
    pub points: Option<Points>,
    /// The points that were typed before the first rubric item was given. The items come off them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Points>,
    pub comment: String,
    /// The name that the student sees.
    pub by: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<EventId>,
    /// What to grade in place of the latest attempt: `attempt 2`, or a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pin: Option<String>,
    /// The submission that was marked; `None` stands for any.
    pub version: Option<SubmissionVersion>,
    /// The cells in people's own columns of `review.csv`, by the column's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub own_cells: BTreeMap<String, String>,
}

/// A comment on a line of a student's source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceComment {
    pub file: String,
    pub line: usize,
    pub text: String,
    pub by: String,
    pub version: SubmissionVersion,
}

/// A comment that can be given to many students, with the points that it takes off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    pub points: Points,
    pub comment: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupDecision {
    /// The points of each member; `None` leaves them as they are.
    pub points: Option<Points>,
    pub comment: String,
    pub by: String,
    /// The submissions that were in the group when it was decided.
    pub members: Vec<SubmissionVersion>,
    /// How the group's key was made; see [`GROUP_KEYS`](crate::batch::record::GROUP_KEYS).
    #[serde(default)]
    pub group_keys: u32,
}

impl Mark {
    /// Whether it has points that were typed, which no decision on a group changes.
    pub fn is_typed(&self) -> bool {
        self.points.or(self.start).is_some()
    }
}

impl Event {
    pub fn new(
        by: &str,
        subject: Subject,
        value: Option<EventValue>,
        replaces: Vec<EventId>,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            id: random_id(),
            at: Timestamp::now(),
            by: Self::author(by),
            subject,
            value,
            replaces,
            undoes: None,
            from_sheet: false,
        }
    }

    /// Gives the name under which the events of the marker `by` are recorded.
    pub fn author(by: &str) -> String {
        match by {
            "" => std::env::var("USER").unwrap_or_default(),
            name => name.to_owned(),
        }
    }

    pub fn rubric_item(&self) -> Option<&RubricItem> {
        match &self.value {
            Some(EventValue::RubricItem(item)) => Some(item),
            _ => None,
        }
    }

    pub fn decision(&self) -> Option<&GroupDecision> {
        match &self.value {
            Some(EventValue::Group(decision)) => Some(decision),
            _ => None,
        }
    }

    pub fn mark(&self) -> Option<&Mark> {
        match &self.value {
            Some(EventValue::Mark(mark)) => Some(mark),
            _ => None,
        }
    }
}

impl Subject {
    pub fn mark(student: &str, criterion: &str) -> Self {
        let (student, criterion) = (student.to_owned(), criterion.to_owned());
        Self::Mark { student, criterion }
    }

    pub fn comment(student: &str, id: &str) -> Self {
        let (student, id) = (student.to_owned(), id.to_owned());
        Self::Comment { student, id }
    }

    pub fn rubric_item(criterion: &str, id: &str) -> Self {
        let (criterion, id) = (criterion.to_owned(), id.to_owned());
        Self::RubricItem { criterion, id }
    }

    pub fn group(criterion: &str, behaviour: &str) -> Self {
        Self::Group {
            criterion: criterion.to_owned(),
            behaviour: behaviour.to_owned(),
        }
    }

    /// Lists the groups that the author of `report` is in.
    pub fn groups_of(report: &Report) -> Vec<Self> {
        let criteria = report.criteria.iter();
        Vec::from_iter(
            criteria.filter_map(|one| Some(Self::group(&one.id, one.behaviour.as_ref()?))),
        )
    }

    /// Gives the one student whom the subject concerns, if it is not for many.
    pub fn student(&self) -> Option<&str> {
        match self {
            Self::Mark { student, .. } | Self::Comment { student, .. } => Some(student),
            Self::RubricItem { .. } | Self::Group { .. } => None,
        }
    }
}

/// Makes an id that differs from those of other processes and machines.
pub fn random_id() -> EventId {
    let random = getrandom::u64().expect("the system has randomness");
    format!("{random:0ID_DIGITS$x}")
}

/// Makes the id of an event that every process and machine would make alike from `cause`.
pub fn id_from(cause: &impl Serialize) -> Result<EventId> {
    Ok(digest(cause)?[..ID_DIGITS].to_owned())
}
