//! The marking page: one student's source, evidence and rubric, side by side.

use axum::extract::{Path, Query, State};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::marker::{Marker, StudentLink, position_of};
use super::page::{Frame, as_json};
use super::runs;
use super::state::{MarkingState, SharedState};
use crate::batch::{DEDUCTIONS, Mark, PendingReason, Review, RubricItemUse, StudentResult};
use crate::html::{Explanation, Listing};
use crate::points::Points;
use crate::report::{Report, RunLog, Status, wording};
use crate::serve::failure::HtmlPage;

/// How many of the students who have a rubric item are linked from it.
const USERS_SHOWN: usize = 50;
const EVENTS_SHOWN: usize = 30;

#[derive(Deserialize)]
pub struct CriterionSelection {
    criterion: Option<String>,
}

#[derive(Serialize)]
struct Graded<'a> {
    report: &'a Report,
    rows: Vec<Row<'a>>,
    /// The index of the selected row. The fields below are about that row.
    selected: usize,
    max_points: Points,
    automatic: Option<Points>,
    mark: Option<&'a Mark>,
    /// Whether a group's decision set the points and, if so, whether the submission came after it.
    from_group: Option<bool>,
    group_size: usize,
    /// Each rubric item, with links to some of the students who have it.
    items: Vec<(RubricItemUse, Vec<StudentLink>)>,
    explanation: Option<Explanation<'a>>,
    judged_runs: Vec<&'a RunLog>,
    other_runs: Vec<&'a RunLog>,
}

/// A criterion or a deduction.
#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    title: &'a str,
    is_deduction: bool,
    status: Status,
    points: String,
    message: &'a str,
    /// What waits for a person, unless it is only the criterion's review.
    problem: Option<&'a str>,
    /// Whether the mark was given to an earlier version of the submission.
    is_outdated: bool,
}

pub async fn show(
    State(shared): State<SharedState>,
    marker: Marker,
    Path(key): Path<String>,
    Query(selection): Query<CriterionSelection>,
) -> HtmlPage {
    shared
        .with(move |state| render(state, &marker, key, selection.criterion))
        .await
}

fn render(
    state: &mut MarkingState,
    marker: &Marker,
    key: String,
    criterion: Option<String>,
) -> HtmlPage {
    let review = &state.review;
    let class = marker.class(review);
    let position = position_of(&key, &class)?;
    let details = review.student(&class[position].entry.id)?;
    let (result, entry) = (&details.result, &details.result.entry);
    state.presence.arrive(&marker.name, &entry.id);

    let link_at = |position: usize| Some(marker.link_to(&class.get(position)?.entry));
    let graded = result.report.as_ref().ok();
    let graded = graded.map(|report| Graded::of(review, marker, result, report, criterion));
    let view = json!({
        "student": marker.link_to(entry),
        "id": entry.id,
        "key": key,
        "seen": as_json(&details.seen),
        "submitted_at": entry.submitted_local,
        "position": position + 1,
        "previous": position.checked_sub(1).and_then(link_at),
        "next": link_at(position + 1),
        "others": state.presence.others_at(&marker.name, &entry.id),
        "sources": Vec::from_iter(details.sources.iter().map(Listing::of)),
        "history": review.history(Some(&entry.id), EVENTS_SHOWN),
        "error": result.report.as_ref().err(),
        "graded": graded,
    });
    let mut frame = Frame::of(review, marker);
    frame.authors = vec![entry];
    frame.render("marking.html", view)
}

impl<'a> Graded<'a> {
    /// Selects the row `wanted`, or else the first that waits, or else the first that lost points.
    fn of(
        review: &Review,
        marker: &Marker,
        result: &'a StudentResult,
        report: &'a Report,
        wanted: Option<String>,
    ) -> Self {
        let rows = rows(result, report);
        let selected = (rows
            .iter()
            .position(|row| Some(row.id) == wanted.as_deref()))
        .or_else(|| rows.iter().position(|row| row.status == Status::Review))
        .or_else(|| rows.iter().position(|row| row.status.is_lost()))
        .unwrap_or(0);
        let (id, criterion) = (rows[selected].id, report.criteria.get(selected));
        let group = review.group_of(&result.entry.id, id);
        let (judged_runs, other_runs) = runs::split(report, criterion);
        Self {
            report,
            selected,
            // A mark on a criterion that the spec has lost can only be cleared.
            max_points: review.max_points(id).unwrap_or_default(),
            automatic: result.automatic(id),
            mark: result.marks.get(id),
            from_group: result.from_group.get(id).copied(),
            group_size: group.map_or(0, |group| group.students.len()),
            items: items(review, marker, id),
            explanation: criterion.map(Explanation::of),
            judged_runs,
            other_runs,
            rows,
        }
    }
}

/// Every criterion, then the deductions that apply or wait, then the one for any other reason.
fn rows<'a>(result: &'a StudentResult, report: &'a Report) -> Vec<Row<'a>> {
    let row = |id: &'a str, title, status, points, message| {
        let pending = result.pending.iter().find(|one| one.criterion == id);
        let problem = pending.filter(|one| one.why != PendingReason::Review);
        Row {
            id,
            title,
            is_deduction: DEDUCTIONS.contains(&id),
            status: pending.map_or(status, |_| Status::Review),
            points,
            message,
            problem: problem.map(|one| one.text.as_str()),
            is_outdated: pending.is_some_and(|one| one.why == PendingReason::Changed),
        }
    };
    let criteria = report.criteria.iter();
    let criteria =
        criteria.map(|one| row(&one.id, &one.title, one.status, wording::fraction(one), ""));
    let deductions = report.deductions.iter().map(|one| {
        row(
            &one.id,
            &one.id,
            one.status(),
            wording::taken_off(one.points),
            &one.message,
        )
    });
    let mut rows: Vec<Row> = criteria.chain(deductions).collect();
    let pending = result.pending.iter().map(|one| one.criterion.as_str());
    for id in pending.chain(["other"]) {
        if rows.iter().all(|row| row.id != id) {
            rows.push(row(id, id, Status::Passed, String::new(), ""));
        }
    }
    rows
}

fn items(
    review: &Review,
    marker: &Marker,
    criterion: &str,
) -> Vec<(RubricItemUse, Vec<StudentLink>)> {
    let with_links = |item: RubricItemUse| {
        let links = item
            .students
            .iter()
            .filter_map(|id| marker.link_to_id(review, id));
        let links = links.take(USERS_SHOWN).collect();
        (item, links)
    };
    Vec::from_iter(review.rubric_items(criterion).into_iter().map(with_links))
}
