//! Passes a marker's change to the batch, and answers once it is on the disk.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::marker::Marker;
use super::state::SharedState;
use crate::batch::{Action, Refusal, Seen};
use crate::serve::failure::Failure;

/// How many saved requests are remembered. A page sends one again only if it lost the answer.
const REQUESTS_REMEMBERED: usize = 1000;

#[derive(Deserialize)]
pub struct Change {
    /// The page's own id for this request, so that sending it twice changes nothing twice.
    request: String,
    seen: Seen,
    action: Action,
}

pub async fn apply(
    State(shared): State<SharedState>,
    marker: Marker,
    change: Result<Json<Change>, JsonRejection>,
) -> Result<Json<Value>, Failure> {
    let Json(change) = change.map_err(|bad| Failure::new(bad.status(), bad.body_text()))?;
    let saved = shared.with(move |state| {
        if let Some((_, event)) = state.saved.iter().find(|(id, _)| *id == change.request) {
            return Ok(event.clone());
        }
        let event = state
            .review
            .apply(&marker.name, &change.seen, change.action)?;
        state.saved.push_front((change.request, event.clone()));
        state.saved.truncate(REQUESTS_REMEMBERED);
        Ok(event)
    });
    Ok(Json(json!({ "id": saved.await? })))
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::Conflict(_) => StatusCode::CONFLICT,
            Refusal::NeedsReason | Refusal::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Refusal::Machine(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, refusal)
    }
}
