//! More time or further attempts, for one student on one assignment.

use jiff::Timestamp;

#[derive(Debug, Clone)]
pub struct Extension {
    pub due: Option<Timestamp>,
    /// Attempts beyond the assignment's limit.
    pub attempts: u32,
    pub by: String,
}
