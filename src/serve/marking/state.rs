//! What all markers' requests share: the open batch, and who is looking at whom.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::presence::Presence;
use crate::batch::{EventId, Review};
use crate::parallel::locked;
use crate::serve::failure::RequestError;
use crate::serve::listener::blocking;

pub struct MarkingState {
    pub review: Review,
    pub presence: Presence,
    /// The latest requests that were saved, with their events.
    pub saved: VecDeque<(String, EventId)>,
}

#[derive(Clone)]
pub struct SharedState {
    pub dir: PathBuf,
    state: Arc<Mutex<MarkingState>>,
}

impl SharedState {
    pub fn open(dir: &Path) -> Result<Self> {
        let state = MarkingState {
            review: Review::open(dir)?,
            presence: Presence::default(),
            saved: VecDeque::new(),
        };
        Ok(Self {
            dir: dir.to_owned(),
            state: Arc::new(Mutex::new(state)),
        })
    }

    /// Takes in what other processes have done to the batch, and then runs `work`.
    pub async fn with<T: Send + 'static>(
        self,
        work: impl FnOnce(&mut MarkingState) -> Result<T, RequestError> + Send + 'static,
    ) -> Result<T, RequestError> {
        blocking(move || {
            let mut state = locked(&self.state);
            state.review.refresh()?;
            work(&mut state)
        })
        .await
    }
}
