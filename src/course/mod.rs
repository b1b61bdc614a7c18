//! A term: a folder with `course.toml`, the specs and, in `state/`, all that has happened.
//!
//! An assignment's hand-ins are one more source for `batch`, which grades them and keeps the marks.

mod assignment;
mod backup;
mod extension;
mod file;
mod gradebook;
mod grading;
mod late_days;
mod live;
mod next_year;
mod outcome;
mod person;
pub mod platform;
mod removal;
mod roster;
mod secret;
mod settings;
mod standing;
mod start;
mod store;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

pub use assignment::Assignment;
pub use extension::Extension;
pub use file::{FILE, LtiSettings, OidcSettings, is_course};
pub use gradebook::TermGradebook;
pub use grading::Machine;
pub use outcome::{Outcome, TermState};
pub use person::{CourseRole, Person};
pub use secret::random_hex;
pub use settings::CourseSettings;
pub use standing::StudentStanding;
pub use start::{init, sample};
pub use store::{HandIn, NewHandIn, NotTaken, Preview, Request, Store};

use crate::batch::Review;
use crate::parallel::locked;
use crate::process::os;
use crate::report::printable;
use live::LiveSettings;

const STATE: &str = "state";

/// An open course. It is shared between threads, and several processes may have it open.
pub struct Course {
    root: PathBuf,
    pub store: Store,
    settings: LiveSettings,
    /// The batches that have been read, by assignment.
    reviews: Mutex<HashMap<String, Review>>,
    /// What keeps failing in the background, by the name of the work.
    troubles: Mutex<BTreeMap<String, String>>,
}

impl Course {
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(
            is_course(folder),
            "{} has no {FILE}; `grade course init` starts a course",
            folder.display()
        );
        let settings = LiveSettings::load(folder)?;
        let state = folder.join(STATE);
        let make_private = || {
            fs::create_dir_all(&state)?;
            os::set_mode(&state, 0o700)?;
            fs::write(state.join(".gitignore"), "*\n")
        };
        make_private().with_context(|| format!("cannot write to {}", state.display()))?;
        Ok(Self {
            root: folder.canonicalize()?,
            store: Store::open(&state)?,
            settings,
            reviews: Mutex::default(),
            troubles: Mutex::default(),
        })
    }

    fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE).join(name)
    }

    /// The output folder of an assignment's batch.
    pub fn batch_folder(&self, assignment: &str) -> PathBuf {
        batch_folder_in(&self.root, assignment)
    }

    /// Gives the settings as the files now have them or, after a bad edit, the last good ones.
    pub fn settings(&self) -> Arc<CourseSettings> {
        self.settings.current()
    }

    /// Finds someone who is in the course now.
    pub fn person(&self, settings: &CourseSettings, id: &str) -> Result<Option<Person>> {
        let listed = match settings.roster.get(id) {
            Some(person) => Some(person.clone()),
            None => self.store.lms_people(Some(id))?.pop(),
        };
        Ok(settings.with_staff_entry(id, listed))
    }

    /// Lists everyone in the course, by id.
    pub fn people(&self, settings: &CourseSettings) -> Result<Vec<Person>> {
        let mut people = BTreeMap::from_iter(settings.staff.keys().map(|id| (id.clone(), None)));
        let mut listed = self.store.lms_people(None)?;
        listed.extend(settings.roster.values().cloned());
        people.extend(
            listed
                .into_iter()
                .map(|person| (person.id.clone(), Some(person))),
        );
        let people = people.into_iter();
        Ok(people
            .filter_map(|(id, listed)| settings.with_staff_entry(&id, listed))
            .collect())
    }

    /// Notes how some work in the background went. A new fault is also printed.
    pub fn note<T>(&self, work: &str, result: Result<T>) -> Option<T> {
        let mut troubles = locked(&self.troubles);
        match result {
            Ok(value) => {
                troubles.remove(work);
                Some(value)
            }
            Err(error) => {
                let text = format!("{work}: {error:#}");
                if troubles.insert(work.to_owned(), text.clone()).as_ref() != Some(&text) {
                    eprintln!("error: {}", printable(&text));
                }
                None
            }
        }
    }

    /// Lists what the staff should put right.
    pub fn troubles(&self) -> Vec<String> {
        let settings = self.settings();
        let mut troubles = Vec::from_iter(self.settings.fault());
        troubles.extend(locked(&self.troubles).values().cloned());
        troubles.extend(
            settings
                .assignments
                .iter()
                .flat_map(|one| one.warnings(settings.late_days)),
        );
        let released = self.store.releases().unwrap_or_default();
        let is_released = |one: &&Assignment| released.contains_key(&one.name);
        let takes_days = |one: &Assignment| settings.late_days.min(one.late_days) > 0;
        let mut in_order = settings.assignments.iter().filter(|one| takes_days(one));
        let undecided = in_order.find(|one| !one.counts_latest() && !is_released(one));
        if let Some((earlier, later)) = undecided.zip(in_order.find(is_released)) {
            troubles.push(format!("Release {0}: until then, a result of {1} is held back if its late days depend on which attempt at {0} is best.", earlier.name, later.name));
        }
        let handed_in = self.store.assignments_handed_in().unwrap_or_default();
        let gone = handed_in
            .iter()
            .filter(|name| settings.assignment(name).is_none());
        troubles.extend(gone.map(|name| format!("There are hand-ins for `{name}`, which {FILE} no longer has. They are kept for when it is back.")));
        troubles
    }
}

fn batch_folder_in(course: &Path, assignment: &str) -> PathBuf {
    course.join(STATE).join("batches").join(assignment)
}
