//! What staff see of the assignments, and what they change: extensions and the release.

use std::collections::HashMap;

use axum::extract::{Path, Query, RawForm};
use axum::response::Redirect;
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{Instructor, Staff, Visitor, Whose};
use super::questions::form_fields;
use crate::course::{Assignment, Extension, Outcome, TermState};
use crate::lms::parse_time;
use crate::serve::failure::{HtmlPage, RequestError, invalid};
use crate::serve::marking::key_of;

#[derive(Deserialize)]
struct ExtensionForm {
    #[serde(default)]
    due: String,
    #[serde(default)]
    attempts: String,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum AssignmentChange {
    Release,
    TakeBack,
    GradeAgain,
    SendAgain,
}

fn summary(
    visitor: &Visitor,
    term: &TermState,
    assignment: &Assignment,
    outcomes: &[Outcome],
) -> Value {
    let count = |wanted: fn(&Outcome) -> bool| outcomes.iter().filter(|one| wanted(one)).count();
    let (shown, window) = (
        |time| visitor.settings.shown(time),
        assignment.window(None, None),
    );
    json!({
        "name": assignment.name,
        "title": assignment.title,
        "max_score": assignment.spec.max_score(),
        "opens": window.opens.filter(|_| !window.has_opened(visitor.arrived)).map(shown),
        "due": shown(assignment.due),
        "is_closed": window.has_closed(visitor.arrived),
        "is_exam": assignment.is_exam(),
        "released": term.released.get(&assignment.name).copied().map(shown),
        "students": outcomes.len(),
        "handed_in": count(|one| *one != Outcome::Missing),
        "grading": count(|one| *one == Outcome::Grading),
        "failed": count(|one| *one == Outcome::Failed),
        "waiting": count(|one| matches!(one, Outcome::Waiting(_))),
        "final": count(|one| matches!(one, Outcome::Final(_))),
    })
}

pub fn home(visitor: &Visitor) -> HtmlPage {
    let (term, mut rows) = (visitor.term()?, Vec::new());
    for assignment in &visitor.settings.assignments {
        let outcomes = visitor.course().outcomes(&term, assignment)?;
        rows.push(summary(visitor, &term, assignment, &outcomes));
    }
    visitor.page("staff-home.html", json!({ "assignments": rows }))
}

pub async fn assignment(Staff(visitor): Staff, Path(name): Path<String>) -> HtmlPage {
    let page = visitor.run(move |visitor| {
        let (course, assignment) = (visitor.course(), visitor.assignment(&name)?);
        let term = visitor.term()?;
        let outcomes = course.outcomes(&term, assignment)?;
        let scores = course.store.scores()?.into_iter().filter(|score| score.assignment == name);
        let scores: HashMap<_, _> = scores.map(|score| (score.person.clone(), score)).collect();
        let brief = |time| visitor.settings.shown_as(time, "%-d %b, %H:%M");
        let rows = term.on(assignment).zip(&outcomes).map(|((student, standing), outcome)| {
            let counted = standing.counted();
            json!({
                "student": student,
                "key": key_of(&student.id),
                "attempts": standing.attempts.len(),
                "time": counted.map(|one| brief(one.hand_in.time)),
                "late_days": standing.late_days(),
                "is_late": counted.is_some_and(|one| one.is_late),
                "extension": (standing.window.due != assignment.due).then(|| brief(standing.window.due)),
                "outcome": outcome,
                "sent": scores.get(&student.id),
            })
        });
        let view = json!({
            "one": summary(visitor, &term, assignment, &outcomes),
            "rows": Vec::from_iter(rows),
            "has_lms": visitor.settings.lti.is_some(),
            "sees_whole_class": visitor.person.sees_whole_class(),
        });
        visitor.page("staff-assignment.html", view)
    });
    page.await
}

pub async fn extend(
    Staff(visitor): Staff,
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
    RawForm(form): RawForm,
) -> Result<Redirect, RequestError> {
    let extended = visitor.run(move |visitor| {
        let work = visitor.work(&name, whose.student.as_deref())?;
        let ExtensionForm { due, attempts } = form_fields(&form)?;
        let due = (!due.trim().is_empty())
            .then(|| parse_time(&due, &visitor.settings.zone))
            .transpose();
        let due = due.map_err(|error| invalid(format!("{error:#}")))?;
        if due.is_some_and(|due| due <= work.assignment.due) {
            return Err(invalid(format!(
                "An extension must end after the class's due time, {}.",
                visitor.settings.shown(work.assignment.due)
            )));
        }
        let attempts = match attempts.trim() {
            "" => 0,
            text => text
                .parse()
                .map_err(|_| invalid("The further attempts must be a whole number."))?,
        };
        let extension = Extension {
            due,
            attempts,
            by: visitor.person.name.clone(),
        };
        visitor
            .store()
            .set_extension(&name, &work.student.id, &extension)?;
        let query = serde_urlencoded::to_string([("for", &work.student.id)])
            .map_err(anyhow::Error::from)?;
        Ok(Redirect::to(&format!("/assignments/{name}?{query}")))
    });
    extended.await
}

pub async fn change(
    Instructor(visitor): Instructor,
    Path(name): Path<String>,
    RawForm(form): RawForm,
) -> Result<Redirect, RequestError> {
    let changed = visitor.run(move |visitor| {
        let (course, assignment) = (visitor.course(), visitor.assignment(&name)?);
        match form_fields(&form)? {
            AssignmentChange::Release => course.store.set_released(&name, Some(visitor.arrived))?,
            AssignmentChange::TakeBack => course.store.set_released(&name, None)?,
            AssignmentChange::GradeAgain => course.grade_again(assignment)?,
            AssignmentChange::SendAgain => course.store.retry_scores(&name)?,
        }
        Ok(Redirect::to(&format!("/staff/{name}/")))
    });
    changed.await
}
