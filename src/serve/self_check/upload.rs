//! Receives an upload into memory, within the limits of size and time.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, BodyDataStream, HttpBody};
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::files::{File, MAX_FILES};
use crate::language::Language;
use crate::serve::failure::{RequestError, bad};
use crate::spec::Spec;

/// The most bytes of all the uploads that are arriving or waiting, which bounds the server's memory.
const MOST_BYTES_HELD: usize = 256 << 20;
/// The time for sending one upload. It is enough for 10 MB on a weak phone signal.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// How long the rest of a refused upload is read and dropped.
const DISCARD_TIME: Duration = Duration::from_secs(10);

pub struct Receiver {
    pub largest_mb: usize,
    room: Arc<Semaphore>,
}

pub struct Received {
    pub files: Vec<File>,
    /// The field `at`: the time that staff give to a hand-in in a course.
    pub at: String,
    /// The upload's share of the memory, which is given back when this is dropped.
    pub room: Vec<OwnedSemaphorePermit>,
}

impl Receiver {
    pub fn new(largest_mb: usize) -> Self {
        let room = Arc::new(Semaphore::new(MOST_BYTES_HELD));
        Self { largest_mb, room }
    }

    /// Reads a multipart form: parts named `file`, or pasted `code` with its `name`.
    pub async fn receive(&self, request: Request, spec: &Spec) -> Result<Received, RequestError> {
        let (head, body) = request.into_parts();
        let mut stream = body.into_data_stream();
        let too_slow = |_| {
            Err(RequestError::new(
                StatusCode::REQUEST_TIMEOUT,
                "The upload took too long.",
            ))
        };
        let read = timeout(UPLOAD_TIME, self.read(&mut stream)).await;
        let (bytes, room) = read
            .unwrap_or_else(too_slow)
            .inspect_err(|_| discard(stream))?;
        let form = Multipart::from_request(Request::from_parts(head, Body::from(bytes)), &()).await;
        let form = form.map_err(|_| bad("Send a multipart form with parts named `file`."))?;
        let (files, at) = files_of(form, spec).await?;
        Ok(Received { files, at, room })
    }

    async fn read(
        &self,
        stream: &mut BodyDataStream,
    ) -> Result<(Vec<u8>, Vec<OwnedSemaphorePermit>), RequestError> {
        let largest = self.largest_mb << 20;
        if HttpBody::size_hint(stream).lower() > largest as u64 {
            return Err(self.too_large());
        }
        let (mut bytes, mut room) = (Vec::new(), Vec::<OwnedSemaphorePermit>::new());
        while let Some(chunk) = stream.next().await {
            let chunk = chunk.map_err(|_| bad("The upload was cut short."))?;
            if bytes.len() + chunk.len() > largest {
                return Err(self.too_large());
            }
            let more = self.room.clone().try_acquire_many_owned(chunk.len() as u32);
            let more = more.map_err(|_| busy())?;
            match room.first_mut() {
                Some(held) => held.merge(more),
                None => room.push(more),
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes, room))
    }

    fn too_large(&self) -> RequestError {
        let message = format!(
            "The upload is larger than {} MB, which is the limit. Send only the source files.",
            self.largest_mb
        );
        RequestError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

/// Passes an upload on, or discards it.
pub fn admitted<T>(
    admission: Result<T, RequestError>,
    request: Request,
) -> Result<(T, Request), RequestError> {
    match admission {
        Ok(value) => Ok((value, request)),
        Err(failure) => {
            discard(request.into_body().into_data_stream());
            Err(failure)
        }
    }
}

/// Drops the rest of a refused upload. A client that is cut off while it sends never reads the refusal.
fn discard(mut stream: BodyDataStream) {
    let drain = async move { while let Some(Ok(_)) = stream.next().await {} };
    tokio::spawn(timeout(DISCARD_TIME, drain));
}

pub fn busy() -> RequestError {
    let message = "Too many programs are waiting to be checked. Try again in a minute.";
    RequestError::new(StatusCode::TOO_MANY_REQUESTS, message)
}

async fn files_of(mut form: Multipart, spec: &Spec) -> Result<(Vec<File>, String), RequestError> {
    let mut at = String::new();
    let damaged = |_: MultipartError| bad("The upload is damaged. Try again.");
    let (mut files, mut pasted) = (Vec::new(), File::new("", ""));
    while let Some(part) = form.next_field().await.map_err(damaged)? {
        let name = part.name().unwrap_or_default().to_owned();
        let path = part.file_name().unwrap_or_default().to_owned();
        let bytes = part.bytes().await.map_err(damaged)?;
        match name.as_str() {
            // A browser sends an empty part for a file chooser that was not used.
            "file" if path.is_empty() && bytes.is_empty() => {}
            "file" if path.is_empty() => {
                return Err(bad("Each part named `file` needs a file name."));
            }
            "file" => files.push(File::new(path, bytes)),
            "code" => pasted.bytes = bytes.into(),
            "name" => pasted.path = String::from_utf8_lossy(&bytes).trim().to_owned(),
            "at" => at = String::from_utf8_lossy(&bytes).trim().to_owned(),
            _ => {}
        }
        if files.len() > MAX_FILES {
            let message =
                format!("The upload has more than {MAX_FILES} files, which is the limit.");
            return Err(RequestError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
    }
    if !pasted.bytes.trim_ascii().is_empty() {
        if pasted.path.is_empty() {
            pasted.path = usual_file_name(spec);
        }
        if pasted.language().is_none() {
            return Err(bad(
                "Give the pasted code a file name that shows its language, such as main.py.",
            ));
        }
        files.push(pasted);
    }
    match files.is_empty() {
        true => Err(bad("Choose your files, or paste your code.")),
        false => Ok((files, at)),
    }
}

/// The name for pasted code. It is empty if the spec names neither a file nor a language.
pub fn usual_file_name(spec: &Spec) -> String {
    let is_source = |name: &&String| Language::of_path(name.as_ref()).is_some();
    let asked_for = spec.hand_in.files.iter().find(is_source).cloned();
    let by_language = || Some(format!("main.{}", spec.language?.extensions.first()?));
    asked_for.or_else(by_language).unwrap_or_default()
}
