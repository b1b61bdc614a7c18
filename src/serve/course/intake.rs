//! Receives a hand-in's upload, and says when it arrived.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::StatusCode;
use jiff::Timestamp;
use tokio::sync::Semaphore;

use crate::parallel::locked;
use crate::serve::failure::RequestError;
use crate::serve::self_check::upload::{Received, Receiver, admitted};
use crate::spec::Spec;

pub const LARGEST_UPLOAD_MB: usize = 10;
/// How much one person may be sending at once, so that nobody can take the room of the others.
const OWN_SHARE_MB: usize = 3 * LARGEST_UPLOAD_MB;
/// A hand-in has the time at which it began to arrive, so that no line makes anyone late. But
/// sending for longer than this moves its time on, or it could be begun in time and written later.
const FREE_SENDING_TIME: Duration = Duration::from_secs(30);

pub struct Intake {
    receiver: Receiver,
    /// What is left of each person's share, in bytes.
    shares: Mutex<HashMap<String, Arc<Semaphore>>>,
}

impl Intake {
    pub fn new() -> Self {
        Self {
            receiver: Receiver::new(LARGEST_UPLOAD_MB),
            shares: Mutex::default(),
        }
    }

    pub async fn receive(
        &self,
        person: &str,
        arrived: Timestamp,
        request: Request,
        spec: &Spec,
    ) -> Result<(Received, Timestamp), RequestError> {
        let size = request
            .body()
            .size_hint()
            .upper()
            .unwrap_or(u64::MAX)
            .min((LARGEST_UPLOAD_MB as u64) << 20);
        let new_share = || Arc::new(Semaphore::new(OWN_SHARE_MB << 20));
        let share = locked(&self.shares)
            .entry(person.to_owned())
            .or_insert_with(new_share)
            .clone();
        let too_many = |_| {
            RequestError::new(
                StatusCode::TOO_MANY_REQUESTS,
                "Your other uploads are still arriving, so this was not handed in.",
            )
        };
        let (held, request) = admitted(
            share.try_acquire_many_owned(size as u32).map_err(too_many),
            request,
        )?;

        let began = Instant::now();
        let mut received = self.receiver.receive(request, spec).await?;
        received.room.push(held);
        let time = arrived.checked_add(began.elapsed().saturating_sub(FREE_SENDING_TIME));
        Ok((received, time.map_err(anyhow::Error::from)?))
    }
}
