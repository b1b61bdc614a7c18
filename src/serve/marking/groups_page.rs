//! The page of groups: the students who behaved alike on a criterion, with one decision for each group.

use std::collections::HashSet;

use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::marker::{Marker, key_of};
use super::page::{Frame, as_json};
use super::runs;
use super::state::SharedState;
use crate::batch::{Group, Review, StudentDetails};
use crate::html::Explanation;
use crate::points::Points;
use crate::report::Status;
use crate::serve::failure::{HtmlPage, RequestError};

/// How many groups are on one page. Each one's example is read from the disk.
const GROUPS_SHOWN: usize = 20;
const MEMBERS_SHOWN: usize = 200;
const RUNS_SHOWN: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GroupSelection {
    criterion: Option<String>,
    /// How many groups come before this page.
    skip: usize,
    /// Shows only the group of the student with this key.
    of: Option<String>,
}

#[derive(Serialize)]
struct Tab<'a> {
    id: &'a str,
    title: &'a str,
    max_points: Points,
    groups: usize,
    waiting: usize,
}

pub async fn show(
    State(shared): State<SharedState>,
    marker: Marker,
    Query(selection): Query<GroupSelection>,
) -> HtmlPage {
    let page = shared.with(move |state| {
        state.presence.leave(&marker.name);
        render(&state.review, &marker, &selection)
    });
    page.await
}

fn render(review: &Review, marker: &Marker, selection: &GroupSelection) -> HtmlPage {
    let criteria = tabs(review);
    let first = |fits: &dyn Fn(&Tab) -> bool| criteria.iter().position(fits);
    let selected = first(&|tab| Some(tab.id) == selection.criterion.as_deref())
        .or_else(|| first(&|tab| tab.groups > 0 && tab.waiting > 0))
        .or_else(|| first(&|tab| tab.groups > 1))
        .unwrap_or(0);
    let id = criteria
        .get(selected)
        .ok_or_else(RequestError::not_found)?
        .id;
    let mut groups = review.groups(id);
    // Doubts come first and full points last. The status is the grader's, so a decision moves no group.
    groups.sort_by_key(|group| (group.status != Status::Review, !group.status.is_lost()));
    let total = groups.len();
    if let Some(key) = &selection.of {
        groups.retain(|group| group.students.iter().any(|id| key_of(id) == *key));
    }
    let next_page = selection.skip.saturating_add(GROUPS_SHOWN);
    let shown = || groups.iter().skip(selection.skip).take(GROUPS_SHOWN);
    let examples = shown().map(|group| review.student(&group.students[0]));
    let examples = examples.collect::<anyhow::Result<Vec<_>>>()?;
    let views = shown().zip(&examples);
    let views = views.map(|(group, example)| group_view(review, marker, id, group, example));
    let view = json!({
        "groups": Value::from_iter(views),
        // The `skip` of the next page.
        "more": (next_page < groups.len()).then_some(next_page),
        "criteria": criteria,
        "selected": selected,
        "total": total,
    });
    let mut frame = Frame::of(review, marker);
    frame.authors = examples.iter().map(|one| &one.result.entry).collect();
    frame.render("groups.html", view)
}

fn tabs(review: &Review) -> Vec<Tab<'_>> {
    let tabs = review.rubric().criteria.iter().map(|(id, max_points)| {
        let results = || review.students().iter().filter_map(|one| one.criterion(id));
        let behaviours: HashSet<_> = results().filter_map(|one| one.behaviour.as_ref()).collect();
        Tab {
            id,
            title: results().next().map_or(id, |one| &one.title),
            max_points: *max_points,
            groups: behaviours.len(),
            waiting: review
                .students()
                .iter()
                .filter(|one| one.waits_on(id))
                .count(),
        }
    });
    tabs.collect()
}

fn group_view(
    review: &Review,
    marker: &Marker,
    criterion: &str,
    group: &Group,
    example: &StudentDetails,
) -> Value {
    let link_to = |id: &String| marker.link_to_id(review, id);
    let members = group.students.iter().filter_map(link_to);
    let result = example.result.criterion(criterion);
    let report = example.result.report.as_ref();
    let mut runs = report.map_or(Vec::new(), |report| runs::split(report, result).0);
    runs.truncate(RUNS_SHOWN);
    let points = group.decision.as_ref().and_then(|decision| decision.points);
    let can_learn = || {
        let is_refused = points.is_some() && !group.is_accepted();
        marker.is_instructor && !is_refused && review.spec_file().is_some()
    };
    json!({
        "group": group,
        "members": Vec::from_iter(members.take(MEMBERS_SHOWN)),
        "seen": as_json(&group.seen),
        // The status that the decision gives, if it has points.
        "decided": points.zip(result).map(|(points, one)| Status::of(points, one.max_score)),
        "lesson": group.lesson.as_ref().filter(|_| can_learn()).map(ToString::to_string),
        "explanation": result.map(Explanation::of),
        "runs": runs,
    })
}
