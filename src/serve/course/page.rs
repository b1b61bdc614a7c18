//! Puts a view in the frame that all of a course's pages share.

use std::sync::LazyLock;

use axum::response::Html;
use serde_json::{Value, json};

use super::access::Visitor;
use super::guest::Guest;
use crate::course::{CourseSettings, Person};
use crate::html::{Templates, templates};
use crate::serve::failure::HtmlPage;

static TEMPLATES: LazyLock<Templates> = templates!(
    "templates/",
    "layout.html",
    "bits.html",
    "welcome.html",
    "student-home.html",
    "assignment.html",
    "receipt.html",
    "result.html",
    "staff-home.html",
    "staff-assignment.html",
    "questions.html",
    "gradebook.html",
    "people.html",
    "new-window.html",
    "choose.html"
);

/// Renders a page for someone who may not be signed in. `view` is a JSON object.
fn render(
    settings: &CourseSettings,
    person: Option<&Person>,
    template: &str,
    mut view: Value,
) -> HtmlPage {
    view["course"] = json!(settings.title);
    view["me"] = json!(person);
    Ok(Html(TEMPLATES.render(template, &view)?))
}

impl Guest {
    pub fn page(&self, template: &str, view: Value) -> HtmlPage {
        render(&self.settings, None, template, view)
    }
}

impl Visitor {
    pub fn page(&self, template: &str, mut view: Value) -> HtmlPage {
        if self.person.is_staff() {
            let waiting = self
                .questions()?
                .into_iter()
                .filter(|(request, _)| request.answer.is_none());
            view["staff"] =
                json!({ "troubles": self.course().troubles(), "questions": waiting.count() });
        }
        render(&self.settings, Some(&self.person), template, view)
    }
}

/// Renders a report, to go into a page.
pub fn report(feedback: &crate::html::Feedback) -> anyhow::Result<String> {
    TEMPLATES.render("feedback.html", feedback)
}
