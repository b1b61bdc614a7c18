//! Takes an upload through the line of gradings, and answers in the form that the client accepts.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde_json::json;
use tokio::sync::oneshot;

use super::check::{CheckedUpload, check, not_graded};
use super::queue::{Queue, Ticket};
use super::upload::{self, Received, Receiver};
use crate::grading::Grader;
use crate::html::{Feedback, Templates, templates};
use crate::serve::failure::{HtmlPage, RequestError, accepts};

pub static TEMPLATES: LazyLock<Templates> = templates!("templates/", "upload.html", "report.html");

/// The media type of the page's own requests: a line of JSON for each place in line, then the report.
const JSON_LINES: &str = "application/x-ndjson";
/// How often a waiting student is told the place. It also keeps a proxy from timing out.
const PLACE_INTERVAL: Duration = Duration::from_millis(500);

/// Brings the report, as JSON or HTML, from the thread that grades.
type Outcome = oneshot::Receiver<Result<String, RequestError>>;

pub struct CheckLine {
    pub queue: Arc<Queue>,
    pub receiver: Receiver,
}

impl CheckLine {
    /// A line in which so many may wait, in all and for one client.
    pub fn new((in_all, for_one): (usize, usize), largest_mb: usize) -> Self {
        Self {
            queue: Arc::new(Queue::new(in_all, for_one)),
            receiver: Receiver::new(largest_mb),
        }
    }

    /// Grades the upload in `request`. For a browser with no script, `page` puts the report in a page.
    pub async fn answer<Page: Future<Output = HtmlPage>>(
        &self,
        client: impl ToString,
        grader: Arc<Grader>,
        request: Request,
        page: impl FnOnce(String) -> Page,
    ) -> Result<Response, RequestError> {
        let wants_lines = accepts(request.headers(), JSON_LINES);
        let wants_html = wants_lines || accepts(request.headers(), "text/html");
        let Received { files, room, .. } = self.receiver.receive(request, &grader.spec).await?;
        let (sender, outcome) = oneshot::channel();
        let ticket = self.queue.join(client, move |watch| {
            let checked = check(&grader, files, wants_html, watch);
            let _ = sender.send(checked.and_then(|checked| Ok(render(&checked, wants_html)?)));
            drop(room);
        });
        let ticket = ticket.ok_or_else(upload::busy)?;
        if wants_lines {
            return Ok(places_then_report(ticket, outcome));
        }
        let report = outcome.await.map_err(|_| not_graded())??;
        Ok(match wants_html {
            true => page(report).await?.into_response(),
            false => ([(header::CONTENT_TYPE, "application/json")], report).into_response(),
        })
    }
}

fn render(
    CheckedUpload { report, sources }: &CheckedUpload,
    as_html: bool,
) -> anyhow::Result<String> {
    match as_html {
        true => TEMPLATES.render("report.html", &Feedback::of(report, sources)),
        false => crate::report::render(report, crate::report::Format::Json, false),
    }
}

/// Streams `{"place": N, "time_out": TEXT}` while the student waits, and then `{"report": HTML}` or `{"error": MESSAGE}`.
fn places_then_report(ticket: Ticket, outcome: Outcome) -> Response {
    let lines = stream::unfold(Some((ticket, outcome)), async |waiting| {
        let (ticket, mut outcome) = waiting?;
        let (line, waiting) = match tokio::time::timeout(PLACE_INTERVAL, &mut outcome).await {
            Err(_) => (
                json!({ "place": ticket.place(), "time_out": ticket.time_out() }),
                Some((ticket, outcome)),
            ),
            Ok(done) => match done.unwrap_or_else(|_| Err(not_graded())) {
                Ok(report) => (json!({ "report": report }), None),
                Err(failure) => (json!({ "error": failure.message }), None),
            },
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), waiting))
    });
    // The second header keeps nginx from holding the lines back.
    let headers = [("content-type", JSON_LINES), ("x-accel-buffering", "no")];
    (headers, Body::from_stream(lines)).into_response()
}
