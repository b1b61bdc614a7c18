//! What is sent besides pages: the styles and scripts, which are built into the binary, and downloads.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::failure::RequestError;
use crate::html;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub async fn named(Path(name): Path<String>) -> Result<Response, RequestError> {
    let (media_type, text) = match &*name {
        "course.css" => (CSS, include_str!("course/course.css")),
        "style.css" => (CSS, html::STYLE),
        "controls.css" => (CSS, include_str!("assets/controls.css")),
        "marking.css" => (CSS, include_str!("assets/marking.css")),
        "table.js" => (SCRIPT, html::TABLE_SCRIPT),
        "dom.js" => (SCRIPT, include_str!("assets/dom.js")),
        "self-check.js" => (SCRIPT, include_str!("assets/self-check.js")),
        "drafts.js" => (SCRIPT, include_str!("assets/drafts.js")),
        "seen.js" => (SCRIPT, include_str!("assets/seen.js")),
        "marking.js" => (SCRIPT, include_str!("assets/marking.js")),
        "page.js" => (SCRIPT, include_str!("assets/page.js")),
        "saving.js" => (SCRIPT, include_str!("assets/saving.js")),
        "settings.js" => (SCRIPT, include_str!("assets/settings.js")),
        "icon.svg" => ("image/svg+xml", include_str!("assets/icon.svg")),
        _ => return Err(RequestError::not_found()),
    };
    Ok(([(header::CONTENT_TYPE, media_type)], text).into_response())
}

/// A zip or a table, for the browser to save.
pub fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    let media_type = match name.ends_with(".zip") {
        true => "application/zip",
        false => "text/csv; charset=utf-8",
    };
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
    ];
    (headers, bytes).into_response()
}
