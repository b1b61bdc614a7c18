//! Puts a view in the frame that all marking pages share.

use std::sync::LazyLock;

use axum::response::Html;
use serde::Serialize;

use super::anonymous::hide_names;
use super::marker::Marker;
use crate::batch::{Review, Seen, StudentEntry};
use crate::html::{Templates, templates};
use crate::serve::failure::HtmlPage;

static TEMPLATES: LazyLock<Templates> = templates!(
    "templates/",
    "layout.html",
    "keys.html",
    "controls.html",
    "overview.html",
    "marking.html",
    "rubric.html",
    "groups.html",
    "history.html",
    "finish.html"
);

#[derive(Serialize)]
pub struct Frame<'a> {
    assignment: &'a str,
    marker: &'a Marker,
    class_size: usize,
    /// How many students have a final score.
    finished: usize,
    warnings: Vec<String>,
    /// The students whose own text is on the page.
    #[serde(skip)]
    pub authors: Vec<&'a StudentEntry>,
}

#[derive(Serialize)]
struct Framed<'a, View> {
    frame: &'a Frame<'a>,
    #[serde(flatten)]
    view: View,
}

/// What a page sends back with a change, so that it cannot replace what it has not shown.
pub fn as_json(seen: &Seen) -> String {
    serde_json::json!(seen).to_string()
}

impl<'a> Frame<'a> {
    pub fn of(review: &'a Review, marker: &'a Marker) -> Self {
        let (rubric, students) = (review.rubric(), review.students());
        let finished = students
            .iter()
            .filter(|one| one.report.is_ok() && one.pending.is_empty());
        Self {
            assignment: &rubric.title,
            marker,
            class_size: students.len(),
            finished: finished.count(),
            warnings: review.warnings(),
            authors: Vec::new(),
        }
    }

    pub fn render(&self, template: &str, view: impl Serialize) -> HtmlPage {
        let page = TEMPLATES.render(template, &Framed { frame: self, view })?;
        Ok(Html(match self.marker.anonymous {
            true => hide_names(&page, &self.authors)?,
            false => page,
        }))
    }
}
