//! One student's feedback, fit to send to that student.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::listing::Listing;
use crate::report::excerpt::{self, ShownLine};
use crate::report::{CriterionResult, Evidence, Report, Status, StudentReport, wording};
use crate::submission::File;

const EXCERPT_WIDTH: usize = 100;

pub struct StudentPage<'a> {
    pub name: &'a str,
    pub id: &'a str,
    /// The time of the submission, as it should read.
    pub submitted_at: Option<String>,
    pub report: &'a StudentReport,
    pub sources: &'a [File],
}

#[derive(Serialize)]
struct StudentView<'a> {
    title: &'a str,
    name: &'a str,
    id: &'a str,
    submitted_at: Option<&'a str>,
    report: &'a Report,
    not_run: Option<String>,
    rubric: Vec<Row<'a>>,
    /// The reasons for each deduction.
    reasons: Vec<Vec<String>>,
    explained: Vec<Explanation<'a>>,
    sources: Vec<Listing<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    title: &'a str,
    status: Status,
    points: String,
    explained: bool,
}

#[derive(Serialize)]
struct Explanation<'a> {
    row: Row<'a>,
    message: &'a str,
    hint: Option<&'a str>,
    manual: Option<String>,
    cases: Vec<Case<'a>>,
    findings: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    arguments: Option<String>,
    input: Option<String>,
    expected: &'a str,
    found: &'a str,
    place: Option<String>,
    /// The id of the line in a [`Listing`].
    anchor: Option<String>,
    lines: Vec<ShownLine>,
}

pub fn student_page(page: &StudentPage) -> Result<String> {
    let report = page.report;
    let explained = wording::to_explain(report);
    let explained_ids: HashSet<&str> = explained.iter().map(|one| one.id.as_str()).collect();
    let rubric = report.criteria.iter();
    let view = StudentView {
        title: wording::title(report),
        name: page.name,
        id: page.id,
        submitted_at: page.submitted_at.as_deref(),
        report,
        not_run: wording::not_run(report),
        rubric: rubric
            .map(|one| row(one, explained_ids.contains(one.id.as_str())))
            .collect(),
        reasons: report.deductions.iter().map(wording::reasons).collect(),
        explained: explained
            .iter()
            .map(|one| explanation(one, page.sources))
            .collect(),
        sources: page.sources.iter().map(Listing::of).collect(),
    };
    super::render("student.html", &view)
}

fn row(criterion: &CriterionResult, explained: bool) -> Row<'_> {
    Row {
        id: &criterion.id,
        title: &criterion.title,
        status: criterion.status,
        points: wording::fraction(criterion),
        explained,
    }
}

fn explanation<'a>(criterion: &'a CriterionResult, sources: &[File]) -> Explanation<'a> {
    let evidence = criterion.evidence.iter();
    let (findings, cases): (Vec<_>, Vec<_>) = evidence.partition(|one| wording::is_finding(one));
    let hint = criterion.hint.as_deref();
    Explanation {
        row: row(criterion, true),
        message: &criterion.message,
        hint: hint.filter(|_| criterion.status.is_lost()),
        manual: criterion.manual.as_ref().map(wording::manual),
        cases: cases.iter().map(|one| case(one, sources)).collect(),
        findings: findings.iter().map(|one| case(one, sources)).collect(),
    }
}

fn case<'a>(evidence: &'a Evidence, sources: &[File]) -> Case<'a> {
    let place = evidence.place();
    let anchor = place.and_then(|(file, line)| {
        let index = sources.iter().position(|source| source.path == file)?;
        Some(format!("file{index}-{line}"))
    });
    let excerpt = evidence.excerpt.as_ref();
    Case {
        arguments: wording::arguments(evidence),
        input: wording::input(evidence),
        expected: &evidence.expected,
        found: &evidence.found,
        place: place.map(|(file, line)| format!("{file}:{line}")),
        anchor,
        lines: excerpt.map_or(Vec::new(), |one| excerpt::fit(one, EXCERPT_WIDTH)),
    }
}
