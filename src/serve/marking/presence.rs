//! Which student each marker has open, so that "next unmarked" keeps markers apart.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// How long a marker counts as present. An open page asks again every few seconds, but a browser
/// slows a tab in the background to once a minute.
const PRESENT_FOR: Duration = Duration::from_secs(90);

/// Each marker's name, with a student's id and when the marker last had it open.
#[derive(Default)]
pub struct Presence(BTreeMap<String, (String, Instant)>);

impl Presence {
    pub fn arrive(&mut self, marker: &str, student: &str) {
        self.0.retain(|_, (_, since)| since.elapsed() < PRESENT_FOR);
        // A page that has yet to ask for the name would otherwise hold its student against its own marker.
        if !marker.is_empty() {
            self.0
                .insert(marker.to_owned(), (student.to_owned(), Instant::now()));
        }
    }

    pub fn leave(&mut self, marker: &str) {
        self.0.remove(marker);
    }

    /// The markers other than `marker` who have `student` open.
    pub fn others_at(&self, marker: &str, student: &str) -> Vec<String> {
        let present = self.0.iter().filter(|(name, (open, since))| {
            *name != marker && open == student && since.elapsed() < PRESENT_FOR
        });
        present.map(|(name, _)| name.clone()).collect()
    }
}
