//! The end of the job: the gradebook and the students' feedback, brought up to date and sent.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use axum::extract::{self, Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::marker::{Marker, key_of};
use super::page::{Frame, Page};
use super::samples;
use super::state::SharedState;
use crate::batch::{self, FEEDBACK, FEEDBACK_ZIP, GRADEBOOK, GRADES, STUDENTS};
use crate::files::{File, stays_inside};
use crate::serve::failure::Failure;
use crate::serve::listener::blocking;

/// The only files of the batch that are sent as they are.
const FILES: [&str; 4] = [GRADEBOOK, GRADES, FEEDBACK, FEEDBACK_ZIP];
const PAGES_ZIP: &str = "students.zip";

#[derive(Serialize)]
struct FinishView {
    files: Vec<&'static str>,
    /// What `grade batch` would print. It names the students who are left out of the gradebook.
    summary: Option<String>,
    /// How many students wait, and the other markers who have one of them open.
    waiting: usize,
    others: Vec<String>,
    overruled: usize,
}

pub async fn page(State(shared): State<SharedState>, marker: Marker) -> Page {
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
    let files = files.collect();
    let page = shared.with(move |state| {
        state.presence.leave(&marker.name);
        let students = || state.review.students().iter();
        let waiting = || students().filter(|one| !one.pending.is_empty());
        let others =
            waiting().flat_map(|one| state.presence.others_at(&marker.name, &one.entry.id));
        let summary = summary.filter(|_| !marker.anonymous);
        let view = FinishView {
            files,
            summary: summary
                .map(|text| anstream::adapter::strip_str(&text.to_string()).to_string()),
            waiting: waiting().count(),
            others: others.collect(),
            overruled: students().filter(|one| samples::is_overruled(one)).count(),
        };
        Frame::of(&state.review, &marker).render("finish.html", view)
    });
    page.await
}

pub async fn send(
    State(shared): State<SharedState>,
    extract::Path(name): extract::Path<String>,
) -> Result<Response, Failure> {
    if name != PAGES_ZIP && !FILES.contains(&name.as_str()) {
        return Err(Failure::not_found());
    }
    blocking(move || {
        batch::publish(&shared.dir)?;
        let path = shared.dir.join(&name);
        let bytes = match name.as_str() {
            PAGES_ZIP => students_pages(&shared)?,
            _ if is_plain_file(&path) => read(&path)?,
            _ => return Err(Failure::not_found()),
        };
        Ok(attachment(&name, bytes))
    })
    .await
}

#[derive(Deserialize)]
pub struct Whose {
    /// The key of one student, or none for the whole class.
    of: Option<String>,
}

pub async fn send_samples(
    State(shared): State<SharedState>,
    Query(whose): Query<Whose>,
) -> Result<Response, Failure> {
    let zip = shared.with(move |state| {
        let students = state.review.students().iter();
        let students =
            students.filter(|one| whose.of.iter().all(|key| *key == key_of(&one.entry.id)));
        Ok(zipped(
            samples::files_for(&state.review, students)?
                .into_iter()
                .map(Ok),
        )?)
    });
    Ok(attachment("samples.zip", zip.await?))
}

/// Whether `path` is a file and not a link, which could lead out of the batch.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn students_pages(shared: &SharedState) -> Result<Vec<u8>> {
    let name_of = |one: &batch::StudentResult| format!("{STUDENTS}/{}.html", one.entry.file_stem);
    let mut names = Vec::from_iter(shared.lock().review.students().iter().map(name_of));
    names.retain(|name| stays_inside(name) && is_plain_file(&shared.dir.join(name)));
    zipped(
        names
            .into_iter()
            .map(|name| Ok(File::new(&name, read(&shared.dir.join(&name))?))),
    )
}

fn zipped(files: impl Iterator<Item = Result<File>>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let file = file?;
        zip.start_file(file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    let media_type = match name.ends_with(".zip") {
        true => "application/zip",
        false => "text/csv; charset=utf-8",
    };
    let disposition = format!("attachment; filename=\"{name}\"");
    (
        [
            (CONTENT_TYPE, media_type),
            (CONTENT_DISPOSITION, &disposition),
        ],
        bytes,
    )
        .into_response()
}
