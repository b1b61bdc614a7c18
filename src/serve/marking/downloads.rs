//! The files that the batch writes: the gradebook and the feedback, brought up to date, and the likely copies.

use std::fs;
use std::path::Path;

use anyhow::Result;
use axum::extract::{self, Query, State};
use axum::response::{Html, Response};
use serde::Deserialize;
use serde_json::json;

use super::marker::{Marker, key_of};
use super::page::Frame;
use super::samples;
use super::state::SharedState;
use crate::batch::{self, FEEDBACK, FEEDBACK_ZIP, GRADEBOOK, GRADES, SIMILAR_PAGE, Summary};
use crate::files::{File, read, stays_inside, zipped};
use crate::report::one_line;
use crate::serve::assets::attachment;
use crate::serve::failure::{HtmlPage, RequestError, forbidden, missing};
use crate::serve::listener::blocking;

/// The only files of the batch that are sent as they are.
const FILES: [&str; 4] = [GRADEBOOK, GRADES, FEEDBACK, FEEDBACK_ZIP];
const PAGES_ZIP: &str = "students.zip";
/// In that zip: the students whose page is not in it.
const LEFT_OUT: &str = "left-out.txt";

pub async fn page(State(shared): State<SharedState>, marker: Marker) -> HtmlPage {
    // A warning may be about a running batch, for which publishing would wait.
    let is_settled = shared
        .clone()
        .with(|state| Ok(state.review.warnings().is_empty()));
    let (is_settled, dir) = (is_settled.await?, shared.dir.clone());
    let summary =
        blocking(move || Ok(is_settled.then(|| batch::publish(&dir)).transpose()?)).await?;
    let files = FILES
        .into_iter()
        .filter(|name| is_plain_file(&shared.dir.join(name)));
    let files = Vec::from_iter(files);
    let page = shared.with(move |state| {
        state.presence.leave(&marker.name);
        let students = || state.review.students().iter();
        let waiting = || students().filter(|one| !one.pending.is_empty());
        let others =
            waiting().flat_map(|one| state.presence.others_at(&marker.name, &one.entry.id));
        let not_ready = summary.iter().flat_map(|summary| &summary.not_ready);
        // What `grade batch` would print. It names the students who are left out of the gradebook.
        let printed = summary.as_ref().filter(|_| !marker.anonymous);
        let printed = printed.map(|it| anstream::adapter::strip_str(&it.to_string()).to_string());
        let view = json!({
            "files": files,
            "left_out": Vec::from_iter(not_ready.map(|entry| marker.link_to(entry))),
            "summary": printed,
            "waiting": waiting().count(),
            "others": Vec::from_iter(others),
            "overruled": students().filter(|one| samples::is_overruled(one)).count(),
        });
        Frame::of(&state.review, &marker).render("finish.html", view)
    });
    page.await
}

pub async fn send(
    State(shared): State<SharedState>,
    extract::Path(name): extract::Path<String>,
) -> Result<Response, RequestError> {
    if name != PAGES_ZIP && !FILES.contains(&name.as_str()) {
        return Err(RequestError::not_found());
    }
    blocking(move || {
        let summary = batch::publish(&shared.dir)?;
        let path = shared.dir.join(&name);
        let bytes = match name.as_str() {
            PAGES_ZIP => students_pages(&shared.dir, &summary)?,
            _ if is_plain_file(&path) => read(&path)?,
            _ => return Err(missing(format!("The batch has no {name} now."))),
        };
        Ok(attachment(&name, bytes))
    })
    .await
}

#[derive(Deserialize)]
pub struct StudentFilter {
    /// The key of one student, or none for the whole class.
    of: Option<String>,
}

pub async fn send_samples(
    State(shared): State<SharedState>,
    Query(whose): Query<StudentFilter>,
) -> Result<Response, RequestError> {
    let zip = shared.with(move |state| {
        let students = state.review.students().iter();
        let students =
            students.filter(|one| whose.of.iter().all(|key| *key == key_of(&one.entry.id)));
        let files = samples::files_for(&state.review, students)?;
        Ok(zipped(files.into_iter().map(Ok))?)
    });
    Ok(attachment("samples.zip", zip.await?))
}

pub async fn similar(State(shared): State<SharedState>, marker: Marker) -> HtmlPage {
    if marker.anonymous {
        let message = "This page names students, so it is not shown while you mark anonymously.";
        return Err(forbidden(message));
    }
    let path = shared.dir.join(SIMILAR_PAGE);
    blocking(
        move || match is_plain_file(&path).then(|| fs::read_to_string(path)) {
            Some(Ok(page)) => Ok(Html(page)),
            _ => Err(missing("The submissions have not been compared yet.")),
        },
    )
    .await
}

/// Whether `path` is a file and not a link, which could lead out of the batch.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn students_pages(dir: &Path, summary: &Summary) -> Result<Vec<u8>> {
    let names = summary.ready_pages.iter();
    let names = names.filter(|name| stays_inside(name) && is_plain_file(&dir.join(name)));
    let pages = names.map(|name| Ok(File::new(name, read(&dir.join(name))?)));
    let left_out = (!summary.not_ready.is_empty()).then(|| {
        let mut text =
            "These students have no final score yet, so their pages are left out:\n".to_owned();
        for entry in &summary.not_ready {
            text += &(one_line(format!("{} {}", entry.id, entry.name).trim()) + "\n");
        }
        Ok(File::new(LEFT_OUT, text))
    });
    zipped(pages.chain(left_out))
}
