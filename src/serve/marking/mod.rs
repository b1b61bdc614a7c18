//! Marking a batch in the browser. Every path starts with the secret of a printed link.

mod actions;
mod anonymous;
mod class_pages;
mod downloads;
mod groups_page;
mod marker;
mod next;
mod page;
mod presence;
mod runs;
mod samples;
mod state;
mod student_page;

use std::path::Path;

use anyhow::Result;
use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{Redirect, Response};
use axum::routing::{get, post};

use super::assets;
use super::failure::{RequestError, forbidden};
use super::guard::Address;
use super::listener::listen;
use crate::batch::{self, Summary};
use crate::course::random_hex;
use crate::process::Cancel;
pub use marker::{FromInstructor, SignedIn, key_of};
use state::SharedState;

/// Serves the batch in `dir` until `stop` is cancelled. It then brings the batch's files up to
/// date, if they lack a mark.
pub fn mark(dir: &Path, address: Address, stop: &Cancel) -> Result<Option<Summary>> {
    let shared = SharedState::open(dir)?;
    let [instructors, markers] = [random_hex(16)?, random_hex(16)?];
    let advice = |root: &str| {
        Ok(format!(
            "Open that link to mark. It can also change the spec, so give other markers this one:\n{root}/{markers}/"
        ))
    };
    let routes = routes([&instructors, &markers], shared);
    listen(routes, address, &format!("{instructors}/"), advice, stop)?;
    (!batch::is_published(dir))
        .then(|| batch::publish(dir))
        .transpose()
}

/// The pages for the batch in `dir`, for a course to put behind its own sign-in.
pub fn pages_of(dir: &Path) -> Result<Router> {
    let pages = pages().fallback(async || RequestError::not_found());
    Ok(pages.with_state(SharedState::open(dir)?))
}

fn pages() -> Router<SharedState> {
    Router::new()
        .route("/", get(class_pages::overview))
        .route("/student-{key}", get(student_page::show))
        .route("/next", get(next::go))
        .route("/groups", get(groups_page::show))
        .route("/history", get(class_pages::history))
        .route("/similar", get(downloads::similar))
        .route("/finish", get(downloads::page))
        .route("/download/{name}", get(downloads::send))
        .route("/samples.zip", get(downloads::send_samples))
        .route("/act", post(actions::apply))
        .route("/assets/{name}", get(assets::named))
}

/// Mounts the pages under each of the `secrets`, the first being the instructor's.
fn routes(secrets: [&str; 2], shared: SharedState) -> Router {
    let mut router = Router::new();
    for secret in secrets {
        let to_root = Redirect::temporary(&format!("{secret}/"));
        router = router
            .nest(&format!("/{secret}/"), pages())
            .route(&format!("/{secret}"), get(async || to_root));
    }
    let hashes = secrets.map(|secret| blake3::hash(secret.as_bytes()));
    router
        .fallback(async || RequestError::not_found())
        .layer(middleware::from_fn_with_state(hashes, check_secret))
        .with_state(shared)
}

async fn check_secret(
    State([instructors, markers]): State<[blake3::Hash; 2]>,
    mut request: Request,
    next: Next,
) -> Result<Response, RequestError> {
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    // Hashes compare in constant time.
    let given = blake3::hash(given.as_bytes());
    if given == instructors {
        request.extensions_mut().insert(FromInstructor);
    } else if given != markers {
        let message =
            "Open the link that `grade serve` printed. It is new each time the server starts.";
        return Err(forbidden(message));
    }
    Ok(next.run(request).await)
}
