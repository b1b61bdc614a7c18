//! What learning management systems give and take: downloads, times and gradebooks.

mod dates;
mod download;
mod gradebook;
mod late;
mod names;
pub mod table;
mod times;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use dates::{parse_time, zone_named};
pub use download::{Attempt, Download, Student};
pub use gradebook::{FillOptions, Gradebook, Score};
pub use late::{LATE, late_deduction};
pub use names::loose_id;
pub use times::{TimeRow, read_times};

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
        f.write_str(match self {
            Self::Blackboard => "Blackboard",
            Self::Brightspace => "Brightspace",
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        })
    }
}
