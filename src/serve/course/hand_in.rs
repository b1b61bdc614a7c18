//! Taking a hand-in, and its receipt.

use std::collections::HashSet;

use axum::Json;
use axum::extract::{Path, Query, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::access::{Visitor, Whose, Work};
use super::checking::{PreviewState, preview};
use super::student_pages::attempt_view;
use crate::course::{HandIn, NewHandIn, NotTaken};
use crate::files::{File, kept_inside, stays_inside, zipped};
use crate::lms::parse_time;
use crate::serve::assets::attachment;
use crate::serve::failure::{RequestError, accepts, bad, forbidden, invalid};
use crate::serve::self_check::upload::{Received, admitted};

const LONGEST_PATH: usize = 1000;

/// Reads the time at which the work reached the staff who hand it in.
fn given_time(visitor: &Visitor, text: &str) -> Result<Option<Timestamp>, RequestError> {
    if text.is_empty() {
        return Ok(None);
    } else if !visitor.person.is_staff() {
        return Err(forbidden("Only staff can give a hand-in's time."));
    }
    let time =
        parse_time(text, &visitor.settings.zone).map_err(|error| invalid(format!("{error:#}")))?;
    (time <= visitor.arrived)
        .then_some(Some(time))
        .ok_or_else(|| invalid("That time has not come yet."))
}

/// Finds whose hand-in it is, and refuses one that `time` or the address rules out.
fn open_work<'a>(
    visitor: &'a Visitor,
    name: &str,
    whose: &Whose,
    time: Timestamp,
) -> Result<Work<'a>, RequestError> {
    let work = visitor.work(name, whose.student.as_deref())?;
    visitor.check_admitted(&work)?;
    let window = &work.standing.window;
    match window
        .closes
        .filter(|_| window.has_closed(time) && !visitor.person.is_staff())
    {
        Some(closes) => Err(forbidden(format!(
            "This assignment closed on {}.",
            visitor.settings.shown(closes)
        ))),
        None => Ok(work),
    }
}

pub async fn take(
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
    visitor: Result<Visitor, RequestError>,
    request: Request,
) -> Result<Response, RequestError> {
    let wants_page = accepts(request.headers(), "text/html");
    let admit = async {
        let (visitor, name, whose) = (visitor?, name.clone(), whose.clone());
        visitor
            .run(move |visitor| open_work(visitor, &name, &whose, visitor.arrived).map(drop))
            .await?;
        Ok(visitor)
    };
    let (visitor, request) = admitted(admit.await, request)?;
    let spec = &visitor.assignment(&name)?.spec;
    let (Received { files, at, room }, time) = visitor
        .server
        .intake
        .receive(&visitor.person.id, visitor.arrived, request, spec)
        .await?;
    let stored = visitor.run(move |visitor| {
        let (work, is_staff) = (
            open_work(visitor, &name, &whose, time)?,
            visitor.person.is_staff(),
        );
        let new = NewHandIn {
            assignment: &name,
            person: &work.student.id,
            time: given_time(visitor, &at)?.unwrap_or(time),
            by: is_staff.then_some(&visitor.person.name),
            limit: work.standing.window.attempts.filter(|_| !is_staff),
            files: &with_plain_paths(files)?,
        };
        let stored = visitor.store().add_hand_in(new)?;
        drop(room);
        stored.map_err(|why| match why {
            NotTaken::NoAttemptLeft => forbidden(why),
            NotTaken::NoRoom => RequestError::new(StatusCode::PAYLOAD_TOO_LARGE, why),
        })
    });
    let hand_in = stored.await?;
    let address = format!("/receipts/{}", hand_in.receipt);
    Ok(match wants_page {
        true => Redirect::to(&address).into_response(),
        false => (
            StatusCode::CREATED,
            [(header::LOCATION, address)],
            Json(receipt_of(&hand_in)),
        )
            .into_response(),
    })
}

/// Refuses paths that could lead out of a folder, and two files with one path.
fn with_plain_paths(mut files: Vec<File>) -> Result<Vec<File>, RequestError> {
    let mut seen = HashSet::new();
    for file in &mut files {
        let path = file.path.replace('\\', "/");
        let plain = kept_inside(&path).to_string_lossy().into_owned();
        let why = if !stays_inside(&path)
            || plain.is_empty()
            || path.contains(char::is_control)
            || path.len() > LONGEST_PATH
        {
            "cannot be the name of a file"
        } else if !seen.insert(plain.clone()) {
            "is in the upload twice"
        } else {
            file.path = plain;
            continue;
        };
        let path = crate::text::shortened(&path, 100);
        return Err(bad(format!("{path} {why}. Nothing was handed in.")));
    }
    Ok(files)
}

fn receipt_of(hand_in: &HandIn) -> Value {
    json!({ "receipt": hand_in.receipt, "submitted_at": hand_in.time, "sha256": hand_in.sha256 })
}

/// Finds a hand-in that the visitor may see. Another student's is as good as not there.
fn find<'a>(visitor: &'a Visitor, receipt: &str) -> Result<(HandIn, Work<'a>), RequestError> {
    let hand_in = visitor
        .store()
        .hand_in(receipt)?
        .ok_or_else(RequestError::not_found)?;
    visitor.student(&hand_in.person)?;
    let work = visitor.work(&hand_in.assignment, Some(&hand_in.person))?;
    Ok((hand_in, work))
}

pub async fn receipt(
    visitor: Visitor,
    Path(receipt): Path<String>,
    headers: HeaderMap,
) -> Result<Response, RequestError> {
    let page = visitor.run(move |visitor| {
        let (hand_in, work) = find(visitor, &receipt)?;
        if !accepts(&headers, "text/html") {
            return Ok(Json(receipt_of(&hand_in)).into_response());
        }
        // Outside an exam's room, its receipt shows nothing of the work.
        let state = match visitor.check_admitted(&work) {
            Ok(()) => preview(visitor, work.assignment, &hand_in)?,
            Err(refusal) => PreviewState::Unavailable(refusal.message),
        };
        let position = work.standing.attempts.iter().position(|one| one.hand_in.receipt == receipt);
        let view = json!({
            "name": work.assignment.name,
            "title": work.assignment.title,
            "student": work.student,
            "attempt": attempt_view(visitor, &work, position.ok_or_else(RequestError::not_found)?),
            "sha256": hand_in.sha256,
            "files": visitor.store().file_sizes(&receipt)?,
            "preview": match state {
                PreviewState::Ready(preview) => json!({ "score": preview.score, "page": preview.page }),
                PreviewState::Waiting(place) => json!({ "place": place }),
                PreviewState::Unavailable(why) => json!({ "why": why }),
            },
        });
        Ok(visitor.page("receipt.html", view)?.into_response())
    });
    page.await
}

pub async fn files(
    visitor: Visitor,
    Path(receipt): Path<String>,
) -> Result<Response, RequestError> {
    let zip = visitor.run(move |visitor| {
        visitor.check_admitted(&find(visitor, &receipt)?.1)?;
        let files = visitor.store().files(&receipt)?;
        Ok(zipped(files.into_iter().map(Ok))?)
    });
    Ok(attachment("files.zip", zip.await?))
}
