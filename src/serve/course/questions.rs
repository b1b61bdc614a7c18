//! A student asks about a criterion of their result, and a marker answers.

use axum::extract::{Path, RawForm};
use axum::response::Redirect;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::access::{Staff, Visitor};
use super::student_pages::{check_released, subjects};
use crate::course::{Person, Request};
use crate::serve::failure::{HtmlPage, RequestError, conflict, invalid};
use crate::serve::marking::key_of;

const LONGEST_TEXT: usize = 5000;

#[derive(Deserialize)]
struct Question {
    criterion: String,
    text: String,
}

#[derive(Deserialize)]
struct Reply {
    text: String,
}

pub fn form_fields<T: DeserializeOwned>(form: &[u8]) -> Result<T, RequestError> {
    serde_urlencoded::from_bytes(form)
        .map_err(|error| invalid(format!("The form cannot be used: {error}.")))
}

fn checked_text(text: &str) -> Result<String, RequestError> {
    let text = text.trim().replace("\r\n", "\n");
    let fits = (1..=LONGEST_TEXT).contains(&text.chars().count());
    fits.then_some(text).ok_or_else(|| {
        invalid(format!(
            "Write something, of {LONGEST_TEXT} characters at most."
        ))
    })
}

pub async fn ask(
    visitor: Visitor,
    Path(name): Path<String>,
    RawForm(form): RawForm,
) -> Result<Redirect, RequestError> {
    let asked = visitor.run(move |visitor| {
        let work = visitor.work(&name, None)?;
        check_released(visitor, &work)?;
        let Question { criterion, text } = form_fields(&form)?;
        let report = visitor
            .course()
            .details(work.assignment, &work.student.id)?
            .result
            .report;
        if !report.is_ok_and(|report| subjects(&report).contains_key(&*criterion)) {
            return Err(invalid("Your result has no such criterion."));
        }
        let (id, text) = (&work.student.id, checked_text(&text)?);
        if !visitor.store().add_request(&name, id, &criterion, &text)? {
            return Err(conflict(
                "Your earlier question about this still waits for an answer.",
            ));
        }
        Ok(Redirect::to(&format!(
            "/assignments/{name}/result#questions"
        )))
    });
    asked.await
}

pub async fn list(Staff(visitor): Staff) -> HtmlPage {
    let page = visitor.run(|visitor| {
        let row = |(request, student): (Request, Person)| {
            let mut criteria = visitor.settings.assignment(&request.assignment).into_iter().flat_map(|one| &one.spec.criteria);
            let title = criteria.find(|one| one.id == request.criterion).map_or(&request.criterion, |one| &one.title);
            json!({ "time": visitor.settings.shown(request.time), "key": key_of(&student.id), "title": title, "student": student, "request": request })
        };
        visitor.page("questions.html", json!({ "rows": Vec::from_iter(visitor.questions()?.into_iter().map(row)) }))
    });
    page.await
}

pub async fn answer(
    Staff(visitor): Staff,
    Path(number): Path<i64>,
    RawForm(form): RawForm,
) -> Result<Redirect, RequestError> {
    let answered = visitor.run(move |visitor| {
        visitor
            .questions()?
            .iter()
            .find(|(request, _)| request.number == number)
            .ok_or_else(RequestError::not_found)?;
        let text = checked_text(&form_fields::<Reply>(&form)?.text)?;
        let by = &visitor.person.name;
        if !visitor.store().answer_request(number, &text, by)? {
            return Err(conflict(format!(
                "Someone has answered this in the meantime, so your answer was not sent: {text}"
            )));
        }
        Ok(Redirect::to("/questions"))
    });
    answered.await
}
