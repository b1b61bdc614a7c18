//! The entries of the shared cache that take seconds to make. No grading waits for them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{c, java};
use crate::process::background;
use crate::toolchain::Cache;

#[derive(Serialize, Deserialize)]
pub enum Recipe {
    Headers(c::HeaderRecipe),
    JavaArchive(java::ArchiveRecipe),
}

impl Recipe {
    /// The entry `key`, if it is there. The `nth` request has it made in the background.
    pub fn get_or_order(self, cache: &Cache, key: &str, nth: u64) -> Option<PathBuf> {
        let entry = cache.get(key);
        if entry.is_none() && cache.is_due(key, nth) {
            background::start(&serde_json::to_string(&(cache, key, self)).ok()?).ok();
        }
        entry
    }

    /// Makes the entry that [`Self::get_or_order`] described as `chore`.
    pub fn make(chore: &str) -> Option<PathBuf> {
        let (cache, key, recipe): (Cache, String, Self) = serde_json::from_str(chore).ok()?;
        cache.make(&key, |folder| match recipe {
            Self::Headers(headers) => headers.make(folder),
            Self::JavaArchive(archive) => archive.make(folder),
        })
    }
}
