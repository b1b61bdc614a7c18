//! The checks and previews that wait, and the graders that make them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::intake::LARGEST_UPLOAD_MB;
use crate::grading::Grader;
use crate::parallel::locked;
use crate::serve::failure::RequestError;
use crate::serve::self_check::line::CheckLine;
use crate::serve::self_check::queue::Ticket;

/// How many gradings may wait, in all and for one person.
pub const MOST_WAITING: (usize, usize) = (2000, 3);

pub struct Checks {
    /// Checks have their own memory, so that a long line of them turns no hand-in away.
    pub line: CheckLine,
    /// Each assignment's grader, with the fingerprint of the spec that it was made for.
    pub graders: Mutex<HashMap<String, (String, Arc<Grader>)>>,
    /// The previews that wait or are being made, by receipt, and those that failed.
    pub previews: Mutex<HashMap<String, Result<Ticket, RequestError>>>,
}

impl Checks {
    /// Drops the previews that wait, and lets the threads end.
    pub fn close(&self) {
        locked(&self.previews).clear();
        self.line.queue.close();
    }

    pub fn new() -> Self {
        Self {
            line: CheckLine::new(MOST_WAITING, LARGEST_UPLOAD_MB),
            graders: Mutex::default(),
            previews: Mutex::default(),
        }
    }
}
