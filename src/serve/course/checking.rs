//! Grading by the students' spec, which has no hidden case: a check, and a hand-in's preview.

use std::sync::Arc;

use axum::extract::{Path, Request};
use axum::response::Response;
use serde_json::json;

use super::access::Visitor;
use super::checks::MOST_WAITING;
use super::page;
use super::server::CourseServer;
use crate::course::{Assignment, HandIn, Preview};
use crate::grading::Grader;
use crate::html::Feedback;
use crate::parallel::locked;
use crate::serve::failure::{RequestError, forbidden};
use crate::serve::self_check::check::check;
use crate::serve::self_check::queue::Watch;
use crate::serve::self_check::upload::admitted;

pub enum PreviewState {
    Ready(Preview),
    /// The place in line, which is 0 once it has begun.
    Waiting(usize),
    Unavailable(String),
}

fn grader(server: &CourseServer, assignment: &Assignment) -> Result<Arc<Grader>, RequestError> {
    let spec = assignment
        .open_spec
        .as_ref()
        .map_err(|_| forbidden("This assignment cannot be checked before it is graded."))?;
    let mut graders = locked(&server.checks.graders);
    if let Some((made_for, grader)) = graders.get(&assignment.name)
        && *made_for == assignment.fingerprint
    {
        return Ok(grader.clone());
    }
    let grader = Arc::new(Grader::new(
        spec.clone(),
        server.course.sandbox(&server.machine)?,
    )?);
    graders.insert(
        assignment.name.clone(),
        (assignment.fingerprint.clone(), grader.clone()),
    );
    Ok(grader)
}

/// Grades an upload and stores nothing. Staff may try an assignment before it opens.
pub async fn check_upload(
    Path(name): Path<String>,
    visitor: Result<Visitor, RequestError>,
    request: Request,
) -> Result<Response, RequestError> {
    let admit = async {
        let visitor = visitor?;
        let grader = visitor.run(move |visitor| {
            if !visitor.person.is_staff() {
                visitor.check_admitted(&visitor.work(&name, None)?)?;
            }
            grader(&visitor.server, visitor.assignment(&name)?)
        });
        Ok((grader.await?, visitor))
    };
    let ((grader, visitor), request) = admitted(admit.await, request)?;
    let page = |report| visitor.run(move |it| it.page("layout.html", json!({ "body": report })));
    let line = &visitor.server.checks.line;
    line.answer(&visitor.person.id, grader, request, page).await
}

/// Gives a hand-in's preview, and has it made if there is none.
pub fn preview(
    visitor: &Visitor,
    assignment: &Assignment,
    hand_in: &HandIn,
) -> Result<PreviewState, RequestError> {
    let (server, receipt) = (visitor.server.clone(), hand_in.receipt.clone());
    let (checks, fingerprint) = (&visitor.server.checks, assignment.fingerprint.clone());
    let mut previews = locked(&checks.previews);
    if let Some(preview) = visitor.store().preview(&receipt, &fingerprint)? {
        return Ok(PreviewState::Ready(preview));
    }
    match previews.remove(&receipt) {
        Some(Err(failure)) => return Ok(PreviewState::Unavailable(failure.message)),
        Some(Ok(ticket)) => {
            let place = ticket.place();
            previews.insert(receipt, Ok(ticket));
            return Ok(PreviewState::Waiting(place));
        }
        None => {}
    }
    let grader = match grader(&server, assignment).map_err(RequestError::kept_from_student) {
        Ok(grader) => grader,
        Err(failure) => return Ok(PreviewState::Unavailable(failure.message)),
    };
    let ticket = checks.line.queue.join(&visitor.person.id, move |watch| {
        let made = make_preview(&server, &grader, &receipt, &fingerprint, watch);
        let mut previews = locked(&server.checks.previews);
        match made {
            Ok(()) => previews.remove(&receipt),
            Err(failure) => previews.insert(receipt, Err(failure.kept_from_student())),
        };
    });
    let Some(ticket) = ticket else {
        return Ok(PreviewState::Waiting(MOST_WAITING.1));
    };
    let place = ticket.place();
    previews.insert(hand_in.receipt.clone(), Ok(ticket));
    Ok(PreviewState::Waiting(place))
}

fn make_preview(
    server: &CourseServer,
    grader: &Grader,
    receipt: &str,
    fingerprint: &str,
    watch: &Watch,
) -> Result<(), RequestError> {
    let store = &server.course.store;
    let checked = check(grader, store.files(receipt)?, true, watch)?;
    let report = &checked.report;
    let preview = Preview {
        score: format!("{}/{}", report.score, report.max_score - report.pending),
        page: page::report(&Feedback::of(report, &checked.sources))?,
    };
    Ok(store.set_preview(receipt, fingerprint, &preview)?)
}
