//! A batch's own marking pages, behind the course's sign-in.

use std::collections::HashSet;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, Request};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::Value;
use tower_service::Service;

use super::access::{Staff, Visitor};
use crate::course::CourseRole;
use crate::parallel::locked;
use crate::serve::failure::{RequestError, forbidden, missing};
use crate::serve::marking::{self, SignedIn};

const LARGEST_CHANGE: usize = 1 << 20;
/// The changes that reach only the student whom they name.
const ON_ONE_STUDENT: [&str; 6] = [
    "set_mark",
    "confirm_mark",
    "clear_mark",
    "toggle_item",
    "add_comment",
    "remove_comment",
];

#[derive(Deserialize)]
pub struct MarkingPath {
    name: String,
    #[serde(default)]
    page: String,
}

pub async fn forward(
    Staff(visitor): Staff,
    Path(MarkingPath { name, page }): Path<MarkingPath>,
    request: Request,
) -> Result<Response, RequestError> {
    let (mut pages, only) = visitor
        .run(move |visitor| Ok((pages_of(visitor, &name)?, own_students(visitor)?)))
        .await?;
    let (head, body) = request.into_parts();
    let body = to_bytes(body, LARGEST_CHANGE)
        .await
        .map_err(|error| RequestError::new(StatusCode::PAYLOAD_TOO_LARGE, error))?;
    // "Next unmarked" ends there.
    if only.is_some() && page == "finish" {
        return Ok(Redirect::to("../").into_response());
    }
    if only
        .as_ref()
        .is_some_and(|only| !stays_within(only, &head.method, &page, &body))
    {
        return Err(forbidden(
            "This reaches students outside your sections, so it is for an instructor.",
        ));
    }
    let query = head
        .uri
        .query()
        .map_or(String::new(), |query| format!("?{query}"));
    // A new request, since the old one remembers the parts of this route's path.
    let inner = Request::builder()
        .method(head.method)
        .uri(format!("/{page}{query}"))
        .body(Body::from(body));
    let mut inner = inner.map_err(|_| RequestError::not_found())?;
    *inner.headers_mut() = head.headers;
    inner.extensions_mut().insert(SignedIn {
        name: visitor.person.name.clone(),
        only,
    });
    if visitor.person.role == CourseRole::Instructor {
        inner.extensions_mut().insert(marking::FromInstructor);
    }
    let Ok(response) = pages.call(inner).await;
    Ok(response)
}

fn pages_of(visitor: &Visitor, name: &str) -> Result<Router, RequestError> {
    let folder = visitor
        .course()
        .batch_folder(&visitor.assignment(name)?.name);
    let mut open = locked(&visitor.server.marking);
    if let Some(pages) = open.get(name) {
        return Ok(pages.clone());
    }
    let not_yet = |error| {
        missing(format!(
            "There is nothing to mark until a hand-in has been graded ({error:#})."
        ))
    };
    let pages = marking::pages_of(&folder).map_err(not_yet)?;
    open.insert(name.to_owned(), pages.clone());
    Ok(pages)
}

/// Gives the ids of the students in the marker's sections, unless they mark all.
fn own_students(visitor: &Visitor) -> Result<Option<Arc<HashSet<String>>>, RequestError> {
    if visitor.person.sees_whole_class() {
        return Ok(None);
    }
    let ids = visitor.people()?.into_iter().map(|one| one.id);
    Ok(Some(Arc::new(ids.collect())))
}

/// Whether a request touches only these students. What is not listed here is refused.
fn stays_within(students: &HashSet<String>, method: &Method, page: &str, body: &[u8]) -> bool {
    if method == Method::GET {
        return ["", "next"].contains(&page)
            || page.starts_with("student-")
            || page.starts_with("assets/");
    }
    let change: Value = serde_json::from_slice(body).unwrap_or_default();
    let action = &change["action"];
    match action["action"].as_str().filter(|_| page == "act") {
        Some("add_item") => true,
        // With no event named, an undo takes back the marker's own last change.
        Some("undo") => action["event"].is_null(),
        Some(kind) => {
            ON_ONE_STUDENT.contains(&kind)
                && action["student"]
                    .as_str()
                    .is_some_and(|id| students.contains(id))
        }
        None => false,
    }
}
