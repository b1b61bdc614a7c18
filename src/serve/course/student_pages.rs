//! What a student sees: their assignments, their attempts and, after the release, their result.

use axum::extract::{Path, Query};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::access::{Visitor, Whose, Work};
use super::intake::LARGEST_UPLOAD_MB;
use super::page;
use crate::course::{Assignment, Outcome, StudentStanding, TermState};
use crate::html::Feedback;
use crate::report::{Report, StudentReport};
use crate::serve::failure::{HtmlPage, RequestError, forbidden};
use crate::serve::marking::key_of;
use crate::serve::self_check::upload::usual_file_name;

/// Gives the outcome for the term's one student, if that student may know it.
fn released_outcome(
    visitor: &Visitor,
    term: &TermState,
    assignment: &Assignment,
    standing: &StudentStanding,
) -> Result<Option<Outcome>, RequestError> {
    if !standing.window.shows_result(visitor.arrived) {
        return Ok(None);
    }
    // A score so far may still go down or up, so it is not shown.
    Ok(visitor
        .course()
        .outcomes(term, assignment)?
        .pop()
        .map(|outcome| match outcome {
            Outcome::Final(_) | Outcome::Missing => outcome,
            _ => Outcome::Grading,
        }))
}

/// What both the list and an assignment's page say of it.
fn summary(
    visitor: &Visitor,
    term: &TermState,
    assignment: &Assignment,
    standing: &StudentStanding,
) -> Result<Value, RequestError> {
    let (window, now) = (&standing.window, visitor.arrived);
    let shown = |time| visitor.settings.shown(time);
    Ok(json!({
        "name": assignment.name,
        "title": assignment.title,
        "max_score": assignment.spec.max_score(),
        "opens": window.opens.filter(|_| !window.has_opened(now)).map(shown),
        "due": shown(window.due),
        "closes": window.closes.filter(|&closes| closes != window.due).map(shown),
        "is_extended": window.due != assignment.due,
        "is_overdue": now > window.due,
        "is_closed": window.has_closed(now),
        "handed_in": standing.attempts.len(),
        "attempts_left": standing.attempts_left(),
        "late_days": standing.late_days(),
        "may_use_fewer": !assignment.counts_latest() && !window.shows_result(now) && standing.attempts.len() > 1,
        "outcome": released_outcome(visitor, term, assignment, standing)?,
    }))
}

pub fn home(visitor: &Visitor) -> HtmlPage {
    let me = &visitor.person;
    let term = visitor
        .course()
        .term_of(&visitor.settings, me, me, visitor.arrived)?;
    let standings = || term.students.iter().flat_map(|(_, standings)| standings);
    let rows = visitor.settings.assignments.iter().zip(standings());
    let rows = rows.map(|(assignment, standing)| summary(visitor, &term, assignment, standing));
    let view = json!({
        "assignments": rows.collect::<Result<Vec<_>, _>>()?,
        "late_days": visitor.settings.late_days,
        "late_days_used": standings().map(StudentStanding::late_days).sum::<u16>(),
    });
    visitor.page("student-home.html", view)
}

pub fn attempt_view(visitor: &Visitor, work: &Work, position: usize) -> Value {
    let attempt = &work.standing.attempts[position];
    // Which is best follows from the hidden cases.
    let is_known = work.assignment.counts_latest()
        || work.standing.window.shows_result(visitor.arrived)
        || visitor.person.is_staff();
    json!({
        "number": position + 1,
        "receipt": attempt.hand_in.receipt,
        "time": visitor.settings.shown_as(attempt.hand_in.time, "%a %-d %b %Y, %H:%M:%S %Z"),
        "by": attempt.hand_in.by,
        "late_days": attempt.late_days,
        "is_late": attempt.is_late,
        "counts": is_known && work.standing.counted == Some(position),
    })
}

pub async fn assignment(
    visitor: Visitor,
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
) -> HtmlPage {
    let page = visitor.run(move |visitor| {
        let work = visitor.work(&name, whose.student.as_deref())?;
        visitor.check_admitted(&work)?;
        let Work { assignment, student, standing, term } = &work;
        let store = visitor.store();
        let attempts = (0..standing.attempts.len()).rev().map(|position| attempt_view(visitor, &work, position));
        let mut view = json!({
            "one": summary(visitor, term, assignment, standing)?,
            "student": student,
            "attempts": Vec::from_iter(attempts),
            "scores": store.preview_scores(&student.id, &assignment.fingerprint)?,
            "counts": assignment.counts,
            "days_available": standing.days_available,
            "can_check": assignment.open_spec.is_ok(),
            "file_name": usual_file_name(&assignment.spec),
            "largest_mb": LARGEST_UPLOAD_MB,
        });
        if visitor.person.is_staff() {
            let extension = store.extensions(Some(&student.id))?.remove(&(name.clone(), student.id.clone()));
            view["tools"] = json!({
                "key": key_of(&student.id),
                "due": extension.as_ref().and_then(|it| it.due).map(|due| visitor.settings.shown_as(due, "%Y-%m-%dT%H:%M")),
                "attempts": extension.as_ref().map_or(0, |it| it.attempts),
                "by": extension.map(|it| it.by),
                "zone": visitor.settings.zone.iana_name(),
            });
        }
        visitor.page("assignment.html", view)
    });
    page.await
}

/// Refuses to go on unless the student's result is released and final.
pub fn check_released(visitor: &Visitor, work: &Work) -> Result<(), RequestError> {
    match released_outcome(visitor, &work.term, work.assignment, &work.standing)? {
        Some(Outcome::Final(_)) => Ok(()),
        Some(Outcome::Missing) => Err(forbidden("Nothing was handed in, so there is no result.")),
        Some(_) => Err(forbidden("This is still being marked.")),
        None => Err(forbidden("The results have not been released.")),
    }
}

pub async fn result(
    visitor: Visitor,
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
) -> HtmlPage {
    let page = visitor.run(move |visitor| {
        let work = visitor.work(&name, whose.student.as_deref())?;
        check_released(visitor, &work)?;
        let details = visitor.course().details(work.assignment, &work.student.id)?;
        let mut report = details.result.report.map_err(|_| forbidden("This is still being marked."))?;
        if visitor.course().shows_hidden_cases(work.assignment, visitor.arrived)? {
            unhide(&mut report);
        }
        let report = StudentReport::of(&report);
        let mut requests = visitor.store().requests(Some(&work.student.id))?;
        requests.retain(|request| request.assignment == name);
        let view = json!({
            "name": name,
            "title": work.assignment.title,
            "student": work.student,
            "report": { "score": report.score, "max_score": report.max_score, "pending": report.pending },
            "feedback": page::report(&Feedback::of(&report, &details.sources))?,
            "subjects": subjects(&report),
            "requests": requests,
        });
        visitor.page("result.html", view)
    });
    page.await
}

/// Gives the title of each criterion and deduction that can be asked about, by id.
pub fn subjects(report: &Report) -> IndexMap<&str, String> {
    let criteria = report
        .criteria
        .iter()
        .map(|one| (one.id.as_str(), one.title.clone()));
    criteria
        .chain(
            report
                .deductions
                .iter()
                .map(|one| (one.id.as_str(), format!("Deduction: {}", one.id))),
        )
        .collect()
}

fn unhide(report: &mut Report) {
    report.runs.iter_mut().for_each(|run| run.hidden = false);
    let evidence = report
        .criteria
        .iter_mut()
        .flat_map(|criterion| &mut criterion.evidence);
    evidence.for_each(|evidence| evidence.hidden = false);
}
