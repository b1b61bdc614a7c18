//! The pages of self-check, and the route that takes an upload.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Request, State};
use axum::http::StatusCode;
use axum::response::{Html, Response};
use axum::routing::get;
use indexmap::IndexMap;
use serde_json::json;

use super::line::{CheckLine, TEMPLATES};
use super::rate::{RateLimit, client_address};
use super::upload::{admitted, usual_file_name};
use crate::grading::Grader;
use crate::serve::assets;
use crate::serve::failure::{HtmlPage, RequestError, missing};

pub struct SelfCheck {
    /// A grader for each spec's name.
    pub graders: IndexMap<String, Arc<Grader>>,
    pub line: CheckLine,
    pub rate: RateLimit,
}

type Server = State<Arc<SelfCheck>>;

pub fn routes(server: Arc<SelfCheck>) -> Router {
    Router::new()
        .route("/", get(first_page))
        .route("/check/{name}", get(assignment_page).post(take_upload))
        .route("/assets/{name}", get(assets::named))
        .fallback(async || RequestError::not_found())
        .layer(DefaultBodyLimit::disable())
        .with_state(server)
}

async fn first_page(State(server): Server) -> HtmlPage {
    let only = (server.graders.len() == 1).then(|| &*server.graders[0]);
    server.page("", only, None)
}

async fn assignment_page(State(server): Server, Path(name): Path<String>) -> HtmlPage {
    server.page("../", Some(server.grader(&name)?), None)
}

async fn take_upload(
    State(server): Server,
    Path(name): Path<String>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Response, RequestError> {
    let client = client_address(peer.ip(), request.headers());
    let admission = server.grader(&name).and_then(|grader| {
        let allowed = server.rate.allows(client, Instant::now());
        allowed
            .then_some(grader)
            .ok_or_else(|| too_often(&server.rate))
    });
    let (grader, request) = admitted(admission, request)?;
    let page = |report| std::future::ready(server.page("../", Some(grader), Some(report)));
    server
        .line
        .answer(client, grader.clone(), request, page)
        .await
}

fn too_often(rate: &RateLimit) -> RequestError {
    let message = format!(
        "The limit is {} a minute from one address. Try again in a minute.",
        crate::report::wording::counted(rate.each_minute, "upload")
    );
    RequestError::new(StatusCode::TOO_MANY_REQUESTS, message)
}

impl SelfCheck {
    fn grader(&self, name: &str) -> Result<&Arc<Grader>, RequestError> {
        self.graders.get(name).ok_or_else(|| {
            let names = Vec::from_iter(self.graders.keys().map(String::as_str)).join(", ");
            missing(format!(
                "There is no such assignment. This server has: {names}."
            ))
        })
    }

    /// `root` is the way from the page up to the server's root. Links are relative, so a proxy may add a prefix.
    fn page(&self, root: &str, chosen: Option<&Grader>, report: Option<String>) -> HtmlPage {
        let assignment = |Grader { spec, .. }: &Grader| json!({ "name": spec.name, "title": spec.title, "file_name": usual_file_name(spec) });
        let view = json!({
            "root": root,
            "assignments": Vec::from_iter(self.graders.values().map(|one| assignment(one))),
            "chosen": chosen.map(assignment),
            "largest_mb": self.line.receiver.largest_mb,
            "report": report,
        });
        Ok(Html(TEMPLATES.render("upload.html", &view)?))
    }
}
