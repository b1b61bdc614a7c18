//! From the outcomes of checks to a criterion's points.

use std::cmp::Reverse;

use std::collections::BTreeMap;

use super::checks::{CheckOutcome, Failure};
use super::evidence::evidence;
use super::{Judge, Outcomes};
use crate::points::Points;
use crate::report::{CriterionResult, Evidence, Status};
use crate::source::Sources;
use crate::spec::{Assertion, Check, Criterion, Spec, Split};

const MOST_EVIDENCE: usize = 3;

/// How a case, a check or a assertion on the source came out.
enum Part {
    Passed,
    Lost(Said),
    Unsure(Said),
}

struct Said {
    /// A sentence that gives away nothing hidden.
    message: String,
    evidence: Vec<Evidence>,
}

/// The rubric. `ran` is `None` if there was no program to run, and `sources` if there is no source.
pub fn mark(
    spec: &Spec,
    ran: Option<(&Judge, &Outcomes)>,
    sources: Option<&Sources>,
) -> Vec<CriterionResult> {
    let result = |(index, criterion): (usize, &Criterion)| {
        let mut parts = match ran {
            Some((judge, outcomes)) => run_parts(judge, criterion, &outcomes.0[index]),
            None if criterion.check.is_empty() => Vec::new(),
            None => vec![Part::Lost(Said::plain("There is no program to run."))],
        };
        let mut listed = Vec::new();
        for check in &criterion.source {
            match sources.map(|sources| sources.check_in(criterion.program.as_deref(), check)) {
                None => parts.push(Part::Unsure(Said::plain(
                    "This needs the source code, which was not submitted.",
                ))),
                Some(finding) if criterion.review => listed.extend(finding.evidence),
                Some(finding) if finding.passed => parts.push(Part::Passed),
                Some(finding) => parts.push(Part::Lost(Said::from_source(finding.evidence))),
            }
        }
        if criterion.review {
            parts = vec![Part::Unsure(Said {
                evidence: listed,
                ..Said::plain("A person gives these points.")
            })];
        }
        settle(spec, criterion, parts)
    };
    super::requires::apply(spec, spec.criteria.iter().enumerate().map(result).collect())
}

fn settle(spec: &Spec, criterion: &Criterion, parts: Vec<Part>) -> CriterionResult {
    let total = parts.len();
    let (mut lost, mut unsure) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Passed => {}
            Part::Lost(said) => lost.push(said),
            Part::Unsure(said) => unsure.push(said),
        }
    }
    let is_split = criterion.split.is_some();
    let (status, score, mut said) = if !unsure.is_empty() && (lost.is_empty() || is_split) {
        (Status::Review, Points::ZERO, unsure)
    } else if lost.is_empty() {
        (Status::Passed, criterion.points, lost)
    } else {
        let score = if is_split {
            criterion.points.share(total - lost.len(), total)
        } else {
            Points::ZERO
        };
        (
            if score > Points::ZERO {
                Status::Partial
            } else {
                Status::Failed
            },
            score,
            lost,
        )
    };
    // A student learns more from a case that may be shown.
    said.sort_by_key(|said| said.evidence.iter().any(|evidence| evidence.hidden));
    let mut message = said
        .first()
        .map_or(String::new(), |said| said.message.clone());
    if status.is_lost() && is_split && total > 1 {
        let kind = if criterion.split == Some(Split::Cases) {
            "cases"
        } else {
            "checks"
        };
        message += &format!(" {} of {total} {kind} passed.", total - said.len());
    }
    let mut evidence: Vec<Evidence> = Vec::new();
    let kept = if criterion.split == Some(Split::Checks) {
        total
    } else if is_split {
        MOST_EVIDENCE
    } else {
        1
    };
    let mut kinds = Vec::new();
    for said in said {
        let kind = said
            .evidence
            .first()
            .map(|first| crate::text::signature(&first.found));
        // The same fault in another case says nothing new, unless the case has a name of its own.
        let kind = (kind, crate::text::signature(&said.message));
        if kinds.len() < kept && !kinds.contains(&kind) {
            kinds.push(kind);
            evidence.extend(said.evidence);
        }
    }
    CriterionResult {
        id: criterion.id.clone(),
        title: criterion.title.clone(),
        status,
        score,
        max_score: criterion.points,
        message,
        hint: criterion.hint.clone().filter(|_| status.is_lost()),
        defined_at: format!("{}:{}", spec.origin.file_name, criterion.line),
        evidence,
        behaviour: None,
        manual: None,
    }
}

fn run_parts(
    judge: &Judge,
    criterion: &Criterion,
    outcomes: &[Vec<(usize, CheckOutcome)>],
) -> Vec<Part> {
    let mut groups: BTreeMap<usize, Vec<(&Check, usize, &CheckOutcome)>> = BTreeMap::new();
    for (index, (check, cases)) in criterion
        .check
        .iter()
        .zip(outcomes)
        .enumerate()
        .filter(|(_, (check, _))| check.note.is_none())
    {
        for (case, outcome) in cases {
            let group = if criterion.split == Some(Split::Checks) {
                index
            } else {
                *case
            };
            groups
                .entry(group)
                .or_default()
                .push((check, *case, outcome));
        }
    }
    let said = |&(check, case, outcome): &(&Check, usize, &CheckOutcome)| {
        outcome
            .failure()
            .map(|failure| Said::from_run(judge, criterion, check, case, failure))
    };
    let part = |group: &Vec<(&Check, usize, &CheckOutcome)>| {
        let first = |is: fn(&CheckOutcome) -> bool| {
            let mut matching = group.iter().filter(|(_, _, outcome)| is(outcome));
            matching
                .clone()
                .find(|(_, case, _)| !judge.spec.cases[*case].hidden)
                .or_else(|| matching.next())
        };
        let lost = first(CheckOutcome::is_lost).and_then(said).map(Part::Lost);
        let unsure = || {
            first(|outcome| matches!(outcome, CheckOutcome::Unsure(_)))
                .and_then(said)
                .map(Part::Unsure)
        };
        let passed =
            || first(|outcome| matches!(outcome, CheckOutcome::Pass)).map(|_| Part::Passed);
        let unobserved = || {
            said(&group[0])
                .map(Part::Lost)
                .filter(|_| criterion.split == Some(Split::Checks))
        };
        lost.or_else(unsure).or_else(passed).or_else(unobserved)
    };
    let mut parts: Vec<Part> = groups.values().filter_map(part).collect();
    // What cannot be observed in any case is lost.
    if parts.is_empty() {
        parts.extend(
            groups
                .values()
                .next()
                .and_then(|group| said(&group[0]))
                .map(Part::Lost),
        );
    }
    parts
}

impl Said {
    fn plain(message: &str) -> Self {
        Self {
            message: message.to_owned(),
            evidence: Vec::new(),
        }
    }

    fn from_run(
        judge: &Judge,
        criterion: &Criterion,
        check: &Check,
        index: usize,
        failure: &Failure,
    ) -> Self {
        let case = &judge.spec.cases[index];
        let mut evidence = evidence(judge, check, index, failure);
        evidence.hidden |= criterion.hidden;
        let is_one_case =
            !case.title.is_empty() && !matches!(check.assertion, Assertion::Varies { .. });
        let message = match case.title.strip_prefix("run ") {
            _ if evidence.hidden => "A hidden case does not pass.".to_owned(),
            Some("1") => sentence(&evidence.found),
            Some(_) if is_one_case => format!("In {}, {}.", case.title, evidence.found),
            None if is_one_case => format!("With {}, {}.", case.title, evidence.found),
            _ => sentence(&evidence.found),
        };
        Self {
            message,
            evidence: vec![evidence],
        }
    }

    fn from_source(mut evidence: Vec<Evidence>) -> Self {
        evidence.retain(|evidence| !evidence.expected.is_empty());
        Self {
            message: evidence
                .first()
                .map_or(String::new(), |first| sentence(&first.found)),
            evidence,
        }
    }
}

pub(super) fn sentence(clause: &str) -> String {
    let mut rest = clause.trim_end_matches('.').chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).chain(['.']).collect()
}

/// How well a set of runs went, for comparing two ways of talking to a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tally {
    passed: usize,
    observed: usize,
    unobserved: Reverse<usize>,
}

impl Tally {
    pub fn is_perfect(self) -> bool {
        self.observed == 0 && self.unobserved.0 == 0
    }
}

impl Outcomes {
    pub fn tally(&self) -> Tally {
        let all = || {
            self.0
                .iter()
                .flatten()
                .flatten()
                .map(|(_, outcome)| outcome)
        };
        Tally {
            passed: all()
                .filter(|outcome| matches!(outcome, CheckOutcome::Pass))
                .count(),
            observed: all()
                .filter(|outcome| {
                    matches!(outcome, CheckOutcome::Fail(_) | CheckOutcome::Unsure(_))
                })
                .count(),
            unobserved: Reverse(
                all()
                    .filter(|outcome| matches!(outcome, CheckOutcome::Absent(_)))
                    .count(),
            ),
        }
    }
}
