//! The instructor's page: what needs attention, how the class did, and a row for each student.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::statistics::{self, CommonFailure, PassRate, Scores};
use crate::points::Points;
use crate::report::{Report, Status, wording};

pub struct ClassPage<'a> {
    pub title: &'a str,
    pub students: Vec<ClassStudent<'a>>,
    /// What the reports cannot tell, such as a file that belongs to nobody.
    pub attention: Vec<Attention>,
    pub absent: Vec<AbsentStudent>,
}

/// A student of the gradebook who has handed in nothing.
#[derive(Serialize)]
pub struct AbsentStudent {
    pub id: String,
    pub name: String,
}

#[derive(Serialize)]
pub struct ClassStudent<'a> {
    pub id: &'a str,
    pub name: &'a str,
    /// The time of the submission, in a form that sorts as text, such as `2026-03-01 17:00`.
    pub submitted_at: Option<&'a str>,
    /// The path of the student's own page, relative to this one.
    pub page: Option<String>,
    /// The report, which needs no runs. `None` if the submission could not be graded.
    #[serde(skip)]
    pub report: Option<&'a Report>,
    /// The ids of the criteria and deductions that wait for a person.
    pub waiting: Vec<&'a str>,
}

pub struct Attention {
    pub heading: &'static str,
    pub items: Vec<AttentionItem>,
}

pub struct AttentionItem {
    /// The id of the student whom it concerns.
    pub student: Option<String>,
    pub text: String,
}

/// The view of `class.html`.
#[derive(Serialize)]
pub struct ClassView<'a> {
    title: &'a str,
    attention: Vec<Section<'a>>,
    scores: Option<Scores>,
    waiting: usize,
    /// How many students wait on each criterion or deduction.
    to_mark: IndexMap<&'a str, usize>,
    pass_rates: Vec<PassRate<'a>>,
    failures: Vec<CommonFailure<'a>>,
    /// The students. Everything else names one by its index here.
    rows: Vec<Row<'a>>,
    absent: &'a [AbsentStudent],
}

#[derive(Serialize)]
struct Section<'a> {
    heading: &'a str,
    items: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    student: Option<usize>,
    /// The id of a student who has no row.
    other: Option<&'a str>,
    text: &'a str,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    student: &'a ClassStudent<'a>,
    /// The result of each criterion, in the order of the pass rates.
    cells: Vec<Option<Cell>>,
    totals: Option<Totals>,
}

#[derive(Serialize)]
struct Cell {
    status: Status,
    score: Points,
    manual: bool,
    waits: bool,
}

#[derive(Serialize)]
struct Totals {
    deducted: Points,
    pending: Points,
    waits: bool,
    score: Points,
}

impl<'a> ClassView<'a> {
    pub fn of(page: &'a ClassPage) -> Self {
        let numbered = page.students.iter().enumerate();
        let graded: Vec<(usize, &Report)> = numbered
            .filter_map(|(index, student)| Some((index, student.report?)))
            .collect();
        let reports: Vec<&Report> = graded.iter().map(|&(_, report)| report).collect();
        let pass_rates = statistics::pass_rates(&reports);
        let rows = page.students.iter().map(|one| row(one, &pass_rates));
        let waiting = page.students.iter().filter(|one| !one.waiting.is_empty());
        let mut to_mark = IndexMap::new();
        for id in waiting.clone().flat_map(|one| &one.waiting) {
            *to_mark.entry(*id).or_default() += 1;
        }
        Self {
            title: match (page.title, reports.first()) {
                ("", Some(report)) => wording::title(report),
                _ => page.title,
            },
            attention: attention(page, &graded),
            scores: statistics::scores(&reports),
            waiting: waiting.count(),
            to_mark,
            absent: &page.absent,
            failures: statistics::failures(&graded),
            rows: rows.collect(),
            pass_rates,
        }
    }
}

fn attention<'a>(page: &'a ClassPage, graded: &[(usize, &'a Report)]) -> Vec<Section<'a>> {
    let ids = page.students.iter().map(|student| student.id);
    let index_of: HashMap<&str, usize> = ids.zip(0..).collect();
    let item = |item: &'a AttentionItem| {
        let id = item.student.as_deref();
        let student = id.and_then(|id| index_of.get(id).copied());
        Item {
            student,
            other: id.filter(|_| student.is_none()),
            text: &item.text,
        }
    };
    let given = page.attention.iter().map(|section| Section {
        heading: section.heading,
        items: section.items.iter().map(item).collect(),
    });
    let section = |heading, why: fn(&'a Report) -> Option<&'a str>| {
        let item = |&(index, report)| {
            Some(Item {
                student: Some(index),
                other: None,
                text: why(report)?,
            })
        };
        let items = graded.iter().filter_map(item).collect();
        Section { heading, items }
    };
    let sections = given.chain([
        section("No program to run", |it| {
            Some(&it.build_error.as_ref()?.summary)
        }),
        section("Zero points", |it| is_zero(it).then(|| why_zero(it))),
    ]);
    sections.filter(|one| !one.items.is_empty()).collect()
}

/// Whether a program that was built has no points, though some have been decided.
fn is_zero(report: &Report) -> bool {
    report.score == Points::ZERO && report.build_error.is_none() && report.loses_points()
}

/// The message of the first lost criterion or, if none was lost, of the first deduction.
fn why_zero(report: &Report) -> &str {
    let lost = report.criteria.iter().filter(|one| one.status.is_lost());
    let deducted = report.deductions.iter().map(|one| &one.message);
    let mut messages = lost.map(|one| &one.message).chain(deducted);
    messages.next().map_or("", String::as_str)
}

fn row<'a>(student: &'a ClassStudent, columns: &[PassRate]) -> Row<'a> {
    let cell = |column: &PassRate| {
        let mut criteria = student.report?.criteria.iter();
        criteria.find(|one| one.id == column.id).map(|one| Cell {
            status: one.status,
            score: one.score,
            manual: one.is_marked(),
            waits: student.waiting.contains(&column.id),
        })
    };
    Row {
        student,
        cells: columns.iter().map(cell).collect(),
        totals: student.report.map(|report| Totals {
            deducted: report.deductions.iter().map(|one| one.points).sum(),
            pending: report.pending,
            waits: !student.waiting.is_empty(),
            score: report.score,
        }),
    }
}
