//! The marks that people gave, which live in `review.csv` and nowhere else.

mod merge;
mod read;
mod sheet;
mod write;

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use read::parse_points;
pub use sheet::ReviewSheet;
pub use write::NewMark;

use crate::lms::LATE;
use crate::points::Points;

/// The deduction that goes with a pin.
pub const REGRADE: &str = "regrade";
/// The deduction for anything else.
pub const OTHER: &str = "other";
/// The deductions that a person may set, whether or not the report has them.
pub const DEDUCTIONS: [&str; 4] = [LATE, "naming", REGRADE, OTHER];

/// A row of the sheet that has points or a pin.
#[derive(Debug, Clone, Serialize)]
pub struct Mark {
    #[serde(skip)]
    pub row: usize,
    /// The id of a criterion or of a deduction.
    pub criterion: String,
    pub points: Points,
    pub comment: String,
    pub by: String,
    /// The submission that was marked; `None` stands for the present one.
    #[serde(skip)]
    pub version: Option<SubmissionVersion>,
    pub pin: Option<PinnedSubmission>,
}

#[derive(Debug, Default)]
pub struct Marks {
    by_student: HashMap<String, Vec<Mark>>,
    /// The row and id of each mark for someone who is not in the download.
    pub orphans: Vec<(usize, String)>,
}

impl Marks {
    pub fn of(&self, id: &str) -> &[Mark] {
        self.by_student.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.by_student.values().flatten()
    }

    pub fn pin_of(&self, id: &str) -> Option<&PinnedSubmission> {
        self.of(id).iter().find_map(|mark| mark.pin.as_ref())
    }
}

/// What to grade in place of a student's latest attempt.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum PinnedSubmission {
    /// Counted from 1, the earliest.
    Attempt(usize),
    Copy(PathBuf),
}

impl PinnedSubmission {
    /// Parses `attempt 2`, a bare number, or else a path.
    pub fn parse(text: &str) -> Self {
        let number = text
            .to_lowercase()
            .trim_start_matches("attempt")
            .trim()
            .parse();
        number.map_or_else(|_| Self::Copy(text.into()), Self::Attempt)
    }
}

impl fmt::Display for PinnedSubmission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attempt(number) => write!(f, "attempt {number}"),
            Self::Copy(path) => path.display().fmt(f),
        }
    }
}

/// Names one version of one student's submission, in a form that no spreadsheet takes for a number.
/// Its first half depends on the id alone, so it still tells whose a row is when a spreadsheet
/// has rounded the id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubmissionVersion(String);

impl SubmissionVersion {
    pub fn new(id: &str, content: blake3::Hash) -> Self {
        Self(format!("{}.{}", Self::owner_of(id), &content.to_hex()[..8]))
    }

    fn owner_of(id: &str) -> String {
        format!("h{}", &blake3::hash(id.as_bytes()).to_hex()[..8])
    }

    fn owner(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }
}
