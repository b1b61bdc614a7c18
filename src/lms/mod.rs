//! What learning management systems give and take: downloads, times and gradebooks.

mod dates;
mod download;
mod extensions;
mod git;
mod gradebook;
mod late_penalty;
mod student_ids;
pub mod table;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use dates::{offset_in, parse_time, zone_in, zone_named};
pub use download::{Attempt, Counts, Download, Foreknown, KeptAttempt, KeptFiles, Student};
pub use extensions::{ExtraTime, TimeRow, read_times};
pub use gradebook::{FillOptions, Gradebook, Score};
pub use late_penalty::{LATE, late_deduction};
pub use student_ids::{StudentIndex, loose_id};

/// A learning management system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
}

impl fmt::Display for Lms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
