//! The pages about the whole class: the overview, and the history of the marks.

use axum::extract::State;
use serde_json::json;

use super::marker::Marker;
use super::page::Frame;
use super::state::SharedState;
use crate::batch::Review;
use crate::html::{AbsentStudent, Attention, ClassPage, ClassStudent, ClassView};
use crate::serve::failure::HtmlPage;

const EVENTS_SHOWN: usize = 500;

pub async fn overview(State(shared): State<SharedState>, marker: Marker) -> HtmlPage {
    let page = shared.with(move |state| {
        state.presence.leave(&marker.name);
        let review = &state.review;
        let class = marker.class(review);
        let links = Vec::from_iter(class.iter().map(|one| marker.link_to(&one.entry)));
        let students = class.iter().zip(&links).map(|(one, link)| ClassStudent {
            id: if marker.anonymous {
                &link.name
            } else {
                &one.entry.id
            },
            name: &link.name,
            ..one.in_class(Some(link.href.clone()))
        });
        let (attention, absent) = attention(review, &marker)?;
        let page = ClassPage {
            title: &review.rubric().title,
            students: students.collect(),
            attention,
            absent,
        };
        Frame::of(review, &marker).render("overview.html", ClassView::of(&page))
    });
    page.await
}

/// What needs attention. The texts may name a student or a file, so an anonymous marker gets none.
fn attention(
    review: &Review,
    marker: &Marker,
) -> anyhow::Result<(Vec<Attention>, Vec<AbsentStudent>)> {
    let (mut sections, mut absent) = review.attention()?;
    for section in &mut sections {
        section
            .items
            .retain(|item| item.student.iter().all(|id| marker.marks(id)));
    }
    sections.retain(|section| !section.items.is_empty());
    if marker.anonymous {
        absent.clear();
        for item in sections.iter_mut().flat_map(|section| &mut section.items) {
            let link = item
                .student
                .take()
                .and_then(|id| marker.link_to_id(review, &id));
            item.student = link.map(|link| link.name);
            item.text = match item.student {
                Some(_) => String::new(),
                None => "Not shown while you mark anonymously.".to_owned(),
            };
        }
    }
    Ok((sections, absent))
}

pub async fn history(State(shared): State<SharedState>, marker: Marker) -> HtmlPage {
    let page = shared.with(move |state| {
        state.presence.leave(&marker.name);
        let review = &state.review;
        let events = review.history(None, EVENTS_SHOWN).into_iter().map(|event| {
            let link = event
                .student
                .as_ref()
                .and_then(|id| marker.link_to_id(review, id));
            (event, link)
        });
        let events: Vec<_> = events.collect();
        let view = json!({ "events": events, "is_cut": events.len() == EVENTS_SHOWN });
        Frame::of(review, &marker).render("history.html", view)
    });
    page.await
}
