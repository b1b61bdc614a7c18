//! Pages for a class and for each student. A static page is one file that needs no network; the
//! server builds its pages from the same views and templates.

mod answers;
mod class;
mod feedback;
mod links;
mod listing;
mod statistics;
mod templates;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use anyhow::Result;

pub use class::{AbsentStudent, Attention, AttentionItem, ClassPage, ClassStudent, ClassView};
pub use feedback::{Explanation, Feedback, StudentPage};
pub use listing::Listing;
pub(crate) use templates::templates;
pub use templates::{STYLE, TABLE_SCRIPT, Templates};

static STATIC_PAGES: LazyLock<Templates> =
    LazyLock::new(|| Templates::with(&[("layout.html", include_str!("templates/static.html"))]));

pub fn class_page(page: &ClassPage) -> Result<String> {
    STATIC_PAGES.render("class.html", &ClassView::of(page))
}

pub fn student_page(page: &StudentPage) -> Result<String> {
    STATIC_PAGES.render("student.html", page)
}
