//! What groups of unit tests came to in one process, for each of their cases to look up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use crate::error::GradeError;
use crate::parallel::locked;
use crate::run::Transcript;

/// The transcripts that a shared process settles, by each test's id.
pub type Settled = HashMap<String, Transcript>;

type SharedRun = OnceLock<Result<Settled, GradeError>>;

/// Each group's run, by the group's first case.
#[derive(Default)]
pub struct SharedRuns(Mutex<HashMap<usize, Arc<SharedRun>>>);

impl SharedRuns {
    /// The transcript of the test `id`, if its `group` settles it. The first to ask has `run` called.
    pub fn settled(
        &self,
        group: usize,
        id: &str,
        run: impl FnOnce() -> Result<Settled>,
    ) -> Result<Option<Transcript>> {
        let shared = locked(&self.0).entry(group).or_default().clone();
        let settled = shared.get_or_init(|| Ok(run()?)).as_ref();
        Ok(settled.map_err(GradeError::clone)?.get(id).cloned())
    }
}
