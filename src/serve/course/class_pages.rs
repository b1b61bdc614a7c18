//! The pages about the whole term: the gradebook, and who is in the course.

use axum::response::{Redirect, Response};
use serde_json::json;

use super::access::{Instructor, Staff, Visitor};
use crate::course::TermGradebook;
use crate::lms::table::Dialect;
use crate::serve::assets::attachment;
use crate::serve::failure::{HtmlPage, RequestError};

pub const ROSTER_WORK: &str = "Asking the LMS for its roster";

fn gradebook_for(visitor: &Visitor) -> anyhow::Result<TermGradebook> {
    TermGradebook::of(visitor.course(), &visitor.term()?)
}

pub async fn gradebook(Staff(visitor): Staff) -> HtmlPage {
    let page = visitor.run(|visitor| {
        visitor.page(
            "gradebook.html",
            json!({ "book": gradebook_for(visitor)?, "late_days": visitor.settings.late_days }),
        )
    });
    page.await
}

pub async fn gradebook_csv(Staff(visitor): Staff) -> Result<Response, RequestError> {
    let table = visitor
        .run(|visitor| Ok(gradebook_for(visitor)?.csv(Dialect::SPREADSHEET, false)?))
        .await?;
    Ok(attachment("gradebook.csv", table))
}

pub async fn people(Instructor(visitor): Instructor) -> HtmlPage {
    let page = visitor.run(|visitor| {
        let mut people = visitor.people()?;
        people.sort_by_key(|person| std::cmp::Reverse(person.role));
        visitor.page(
            "people.html",
            json!({ "people": people, "has_lms": visitor.settings.lti.is_some() }),
        )
    });
    page.await
}

pub async fn fetch_members(Instructor(visitor): Instructor) -> Result<Redirect, RequestError> {
    let fetched = visitor.run(|visitor| {
        if let Some(lti) = &visitor.settings.lti {
            visitor.course().note(
                ROSTER_WORK,
                visitor.server.platform.fetch_members(visitor.course(), lti),
            );
        }
        Ok(Redirect::to("/people"))
    });
    fetched.await
}
