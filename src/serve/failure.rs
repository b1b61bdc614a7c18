//! A request that was refused or that failed, worded for a script or for a browser.

use std::sync::LazyLock;

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use serde_json::json;

use crate::html::{Templates, templates};

static TEMPLATES: LazyLock<Templates> = templates!("assets/", "failure.html");

/// What a client is told to wait after "too many", in seconds. The limit of rate counts by the minute.
const RETRY_AFTER: &str = "60";

pub type HtmlPage = Result<Html<String>, RequestError>;

#[derive(Debug, Clone)]
pub struct RequestError {
    status: StatusCode,
    pub message: String,
}

impl RequestError {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { status, message }
    }

    /// Logs a fault of the server's own, and words it without its cause.
    pub fn kept_from_student(self) -> Self {
        if !self.status.is_server_error() {
            return self;
        }
        eprintln!("error: {}", crate::report::one_line(&self.message));
        let message = "The server failed, and you are not at fault. Try again, and tell your instructor if it goes on.";
        Self::new(self.status, message)
    }

    pub fn not_found() -> Self {
        missing("There is no such page.")
    }
}

pub fn bad(message: impl ToString) -> RequestError {
    RequestError::new(StatusCode::BAD_REQUEST, message)
}

pub fn forbidden(message: impl ToString) -> RequestError {
    RequestError::new(StatusCode::FORBIDDEN, message)
}

pub fn missing(message: impl ToString) -> RequestError {
    RequestError::new(StatusCode::NOT_FOUND, message)
}

pub fn conflict(message: impl ToString) -> RequestError {
    RequestError::new(StatusCode::CONFLICT, message)
}

pub fn invalid(message: impl ToString) -> RequestError {
    RequestError::new(StatusCode::UNPROCESSABLE_ENTITY, message)
}

impl From<anyhow::Error> for RequestError {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"))
    }
}

/// Leaves the body to [`word_for_client`], which knows what the request accepts.
impl IntoResponse for RequestError {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

pub fn accepts(headers: &HeaderMap, media_type: &str) -> bool {
    let accepted = headers
        .get(header::ACCEPT)
        .and_then(|one| one.to_str().ok());
    accepted.is_some_and(|accepted| accepted.to_ascii_lowercase().contains(media_type))
}

/// Gives a failure its body: a page for a browser, and else `{"error": MESSAGE}`.
pub async fn word_for_client(request: Request, next: Next) -> Response {
    let wants_page = accepts(request.headers(), "text/html");
    let mut response = next.run(request).await;
    let Some(RequestError { status, message }) = response.extensions_mut().remove() else {
        return response;
    };
    let body = json!({ "error": message });
    let page = wants_page.then(|| TEMPLATES.render("failure.html", &body));
    let retry =
        (status == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, RETRY_AFTER)]);
    match page {
        Some(Ok(page)) => (status, retry, Html(page)).into_response(),
        _ => (status, retry, Json(body)).into_response(),
    }
}
