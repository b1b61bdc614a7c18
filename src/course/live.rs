//! Keeps the settings in step with their files, and keeps the last good ones through a bad edit.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::settings::CourseSettings;
use crate::files::{Stamp, stamp};
use crate::parallel::locked;
use crate::report::printable;

/// How soon a bad edit is read again. Its fix may be in a file that the good settings did not use.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct LiveSettings {
    folder: PathBuf,
    loaded: Mutex<Loaded>,
}

struct Loaded {
    good: Arc<CourseSettings>,
    /// The stamps from before the last reading, so that an edit during it is noticed.
    stamps: Vec<Stamp>,
    fault: Option<(String, Instant)>,
}

fn stamps_of(settings: &CourseSettings) -> Vec<Stamp> {
    settings.files.iter().map(stamp).collect()
}

impl LiveSettings {
    pub fn load(folder: &Path) -> Result<Self> {
        let good = Arc::new(CourseSettings::load(folder)?);
        let loaded = Loaded {
            stamps: stamps_of(&good),
            good,
            fault: None,
        };
        Ok(Self {
            folder: folder.to_owned(),
            loaded: Mutex::new(loaded),
        })
    }

    pub fn current(&self) -> Arc<CourseSettings> {
        let mut loaded = locked(&self.loaded);
        let stamps = stamps_of(&loaded.good);
        let tries_again = loaded
            .fault
            .as_ref()
            .is_some_and(|(_, at)| at.elapsed() > RETRY_AFTER);
        if stamps != loaded.stamps || tries_again {
            loaded.stamps = stamps;
            match CourseSettings::load(&self.folder) {
                Ok(settings) => (loaded.good, loaded.fault) = (Arc::new(settings), None),
                Err(error) => {
                    let text = format!("{error:#}\nThe last good version goes on serving.");
                    if loaded.fault.as_ref().is_none_or(|(old, _)| *old != text) {
                        eprintln!("error: {}", printable(&text));
                    }
                    loaded.fault = Some((text, Instant::now()));
                }
            }
        }
        loaded.good.clone()
    }

    /// Says what is wrong with the files as they are now.
    pub fn fault(&self) -> Option<String> {
        Some(locked(&self.loaded).fault.clone()?.0)
    }
}
