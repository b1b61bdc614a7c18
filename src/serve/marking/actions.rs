//! Passes a marker's change to the batch, and answers once it is on the disk.

use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::marker::Marker;
use super::state::SharedState;
use crate::batch::{Action, EventId, Refusal, Review, Seen};
use crate::serve::failure::{RequestError, forbidden};

/// How many saved requests are remembered. A page sends one again only if it lost the answer.
const REQUESTS_REMEMBERED: usize = 1000;
/// How far back a saved event is looked for. It is the last, unless its request came twice.
const EVENTS_SEARCHED: usize = 20;

#[derive(Deserialize)]
pub struct Change {
    /// The page's own id for this request, so that sending it twice changes nothing twice.
    request: String,
    #[serde(default)]
    seen: Seen,
    action: Action,
}

pub async fn apply(
    State(shared): State<SharedState>,
    marker: Marker,
    change: Result<Json<Change>, JsonRejection>,
) -> Result<Json<Value>, RequestError> {
    let Json(change) = change.map_err(|bad| RequestError::new(bad.status(), bad.body_text()))?;
    if matches!(change.action, Action::Learn { .. }) && !marker.is_instructor {
        return Err(forbidden("only the instructor may change the spec"));
    }
    let saved = shared.with(move |state| {
        if let Some((_, event)) = state.saved.iter().find(|(id, _)| *id == change.request) {
            return Ok(receipt(&state.review, &marker, event));
        }
        let event = state
            .review
            .apply(&marker.name, &change.seen, change.action)?;
        state.saved.push_front((change.request, event.clone()));
        state.saved.truncate(REQUESTS_REMEMBERED);
        Ok(receipt(&state.review, &marker, &event))
    });
    saved.await.map(Json)
}

/// Says what an event did and to whom, so that the page can show what an undo has reached.
fn receipt(review: &Review, marker: &Marker, event: &EventId) -> Value {
    let latest = review.history(None, EVENTS_SEARCHED);
    let entry = latest.iter().find(|entry| entry.id == *event);
    json!({
        "id": event,
        "text": entry.map(|entry| &entry.text),
        "student": entry.and_then(|entry| marker.link_to_id(review, entry.student.as_ref()?)),
    })
}

impl From<Refusal> for RequestError {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::Conflict(_) => StatusCode::CONFLICT,
            Refusal::NeedsReason | Refusal::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Refusal::Machine(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, refusal)
    }
}
