//! One student's feedback: the rubric, the reason for each lost point, the runs and the source.

use serde::Serialize;

use super::listing::Listing;
use crate::report::excerpt::{self, ShownLine};
use crate::report::{CriterionResult, Evidence, Report, StudentReport, wording};
use crate::submission::File;

const EXCERPT_WIDTH: usize = 100;

/// The view of `student.html`, which is fit to send to that student.
#[derive(Serialize)]
pub struct StudentPage<'a> {
    pub name: &'a str,
    pub id: &'a str,
    /// The time of the submission, as it should read.
    pub submitted_at: Option<&'a str>,
    #[serde(flatten)]
    pub feedback: Feedback<'a>,
}

/// The view of `feedback.html`.
#[derive(Serialize)]
pub struct Feedback<'a> {
    title: &'a str,
    report: &'a Report,
    not_run: Option<String>,
    /// The reasons for each deduction.
    reasons: Vec<Vec<String>>,
    explained: Vec<Explanation<'a>>,
    sources: Vec<Listing<'a>>,
}

/// One criterion with its evidence.
#[derive(Serialize)]
pub struct Explanation<'a> {
    criterion: &'a CriterionResult,
    manual: Option<String>,
    cases: Vec<Case<'a>>,
    findings: Vec<Case<'a>>,
    /// The other criteria that were lost for the cause that this one explains.
    also_lost: Vec<&'a CriterionResult>,
}

#[derive(Serialize)]
struct Case<'a> {
    arguments: Option<String>,
    input: Option<String>,
    expected: &'a str,
    found: &'a str,
    hidden: bool,
    advice: Option<&'a str>,
    place: Option<String>,
    lines: Vec<ShownLine>,
}

impl<'a> Feedback<'a> {
    pub fn of(report: &'a StudentReport, sources: &'a [File]) -> Self {
        Self {
            title: wording::title(report),
            report,
            not_run: wording::not_run(report),
            reasons: report.deductions.iter().map(wording::reasons).collect(),
            explained: explanations(report),
            sources: sources.iter().map(Listing::of).collect(),
        }
    }
}

/// Explains each criterion that needs it, or lists it under the one that tells its cause.
fn explanations(report: &Report) -> Vec<Explanation<'_>> {
    let told = wording::by_cause(&wording::to_explain(report)).into_iter();
    Vec::from_iter(told.map(|(criterion, also_lost)| Explanation {
        also_lost,
        ..Explanation::of(criterion)
    }))
}

impl<'a> Explanation<'a> {
    pub fn of(criterion: &'a CriterionResult) -> Self {
        let evidence = criterion.evidence.iter();
        let (findings, cases): (Vec<_>, _) = evidence.partition(|one| wording::is_finding(one));
        Self {
            criterion,
            manual: criterion.manual.as_ref().map(wording::manual),
            cases: cases.into_iter().map(Case::of).collect(),
            findings: findings.into_iter().map(Case::of).collect(),
            also_lost: Vec::new(),
        }
    }
}

impl<'a> Case<'a> {
    fn of(evidence: &'a Evidence) -> Self {
        let excerpt = evidence.excerpt.as_ref();
        Self {
            arguments: wording::arguments(evidence),
            input: wording::input(evidence),
            expected: &evidence.expected,
            found: &evidence.found,
            hidden: evidence.hidden,
            advice: evidence.advice.as_deref(),
            place: evidence
                .place()
                .map(|(file, line)| format!("{file}:{line}")),
            lines: excerpt.map_or(Vec::new(), |one| excerpt::fit(one, EXCERPT_WIDTH)),
        }
    }
}
