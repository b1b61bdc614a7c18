//! From the outcomes of checks to a criterion's points.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::outcome::{CheckOutcome, Outcomes};
use super::reason::{self, Causes, Reason};
use crate::output::template;
use crate::points::Points;
use crate::report::{CriterionResult, Status, follow_requirements};
use crate::source::Sources;
use crate::spec::learn::Lesson;
use crate::spec::{Check, Criterion, Spec, Split};

/// More failures of one criterion are seldom more faults.
const MOST_EVIDENCE: usize = 3;

/// How a case, a check or an assertion on the source came out.
enum Part {
    Passed,
    Lost(Reason),
    Unsure(Reason),
}

/// The rubric. `ran` is `None` if there was no program to run, and `sources` if there is no source.
pub fn mark(
    spec: &Spec,
    ran: Option<&Outcomes>,
    sources: Option<&Sources>,
) -> Vec<CriterionResult> {
    let mut causes = Causes::default();
    let result = |criterion: &Criterion| {
        let mut parts = match ran {
            Some(outcomes) => run_parts(outcomes, criterion),
            None if criterion.check.is_empty() => Vec::new(),
            None => vec![Part::Lost(Reason::plain("There is no program to run."))],
        };
        let mut listed = Vec::new();
        for check in &criterion.source {
            match sources.map(|sources| sources.check_in(criterion.program.as_deref(), check)) {
                None => parts.push(Part::Unsure(Reason::plain(
                    "This needs the source code, which was not submitted.",
                ))),
                Some(finding) if criterion.review => listed.extend(finding.evidence),
                Some(finding) if finding.passed => parts.push(Part::Passed),
                Some(finding) => parts.push(Part::Lost(Reason::from_source(finding.evidence))),
            }
        }
        if criterion.review {
            parts = vec![Part::Unsure(
                Reason::plain("A person gives these points.").with_evidence(listed),
            )];
        }
        settle(spec, criterion, parts, &mut causes)
    };
    let mut results: Vec<_> = spec.criteria.iter().map(result).collect();
    for at in spec.in_order_of_requirements() {
        follow_requirements(&mut results, at, &spec.criteria[at].requires);
    }
    results
}

fn settle(
    spec: &Spec,
    criterion: &Criterion,
    parts: Vec<Part>,
    causes: &mut Causes,
) -> CriterionResult {
    let total = parts.len();
    let (mut lost, mut unsure) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Passed => {}
            Part::Lost(reason) => lost.push(reason),
            Part::Unsure(reason) => unsure.push(reason),
        }
    }
    let is_split = criterion.split.is_some();
    let behaviour = reason::behaviour(lost.iter().chain(&unsure));
    // The spec can learn only if that settles every doubt, and nothing is lost besides.
    let settles =
        lost.is_empty() && !unsure.is_empty() && unsure.iter().all(|one| !one.lesson.is_empty());
    let additions: BTreeSet<_> = unsure.iter().flat_map(|one| one.lesson.clone()).collect();
    let lesson = settles.then(|| Lesson {
        additions: additions.into_iter().collect(),
    });
    let (status, score, mut reasons) = if !unsure.is_empty() && (lost.is_empty() || is_split) {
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
    let failed_cases = reasons.iter().filter_map(|reason| reason.case).collect();
    // A student learns more from a case that may be shown.
    reasons.sort_by_key(|reason| reason.evidence.iter().any(|evidence| evidence.hidden));
    let same_cause_as = status
        .is_lost()
        .then(|| causes.refer(&criterion.id, &reasons))
        .flatten();
    let hint_fits = same_cause_as.is_none() && reasons.first().is_some_and(|first| first.fits_hint);
    let mut message = reasons
        .first()
        .map_or(String::new(), |reason| reason.message.clone());
    if status.is_lost() && is_split && total > 1 {
        let kind = if criterion.split == Some(Split::Cases) {
            "cases"
        } else {
            "checks"
        };
        message += &format!(" {} of {total} {kind} passed.", total - reasons.len());
    }
    let kept = match criterion.split {
        Some(Split::Checks) => total,
        Some(Split::Cases) => MOST_EVIDENCE,
        None => 1,
    };
    // The same fault in another case says nothing new, unless the case has a name of its own.
    let different = reasons.into_iter().unique_by(|reason| {
        let found = reason.evidence.first().map(|first| template(&first.found));
        (found, template(&reason.message))
    });
    let evidence = different.take(kept).flat_map(|one| one.evidence).collect();
    CriterionResult {
        id: criterion.id.clone(),
        title: criterion.title.clone(),
        status,
        score,
        max_score: criterion.points,
        message,
        hint: criterion
            .hint
            .clone()
            .filter(|_| status.is_lost() && hint_fits),
        same_cause_as,
        behaviour: (!criterion.review).then_some(behaviour),
        lesson,
        failed_cases,
        defined_at: format!("{}:{}", spec.origin.file_name, criterion.line),
        evidence,
        manual: None,
        own: None,
    }
}

fn run_parts(outcomes: &Outcomes, criterion: &Criterion) -> Vec<Part> {
    let by_checks = criterion.split == Some(Split::Checks);
    let mut groups: BTreeMap<usize, Vec<(&Check, usize, &CheckOutcome)>> = BTreeMap::new();
    let own = outcomes
        .checks
        .iter()
        .filter(|one| one.criterion.id == criterion.id && one.check.note.is_none());
    for (index, one) in own.enumerate() {
        for (case, outcome) in &one.cases {
            let group = if by_checks { index } else { *case };
            groups
                .entry(group)
                .or_default()
                .push((one.check, *case, outcome));
        }
    }
    let reason = |&(check, case, outcome): &(&Check, usize, &CheckOutcome)| {
        Reason::from_run(outcomes, criterion, check, case, outcome)
    };
    let part = |group: &Vec<(&Check, usize, &CheckOutcome)>| {
        let first = |is: fn(&CheckOutcome) -> bool| {
            let mut matching = group.iter().filter(|(_, _, outcome)| is(outcome));
            matching
                .clone()
                .find(|(_, case, _)| !outcomes.spec.cases[*case].hidden)
                .or_else(|| matching.next())
        };
        let lost = first(CheckOutcome::is_lost)
            .and_then(reason)
            .map(Part::Lost);
        let unsure = || {
            first(CheckOutcome::is_unsure)
                .and_then(reason)
                .map(Part::Unsure)
        };
        let passed = || first(CheckOutcome::is_pass).map(|_| Part::Passed);
        let unobserved = || reason(&group[0]).map(Part::Lost).filter(|_| by_checks);
        let mut part = lost.or_else(unsure).or_else(passed).or_else(unobserved)?;
        // The report tells one reason of a part, but its mark rests on them all.
        if let Part::Lost(reason) | Part::Unsure(reason) = &mut part {
            let counted = group
                .iter()
                .enumerate()
                .filter(|(_, (.., one))| one.is_lost() || one.is_unsure());
            for (at, failure) in counted.filter_map(|(at, (.., one))| Some((at, one.failure()?))) {
                reason.behaviour +=
                    &format!("\n{at} {} {:?}", group[at].2.is_lost(), failure.grounds);
                match failure.lesson.is_empty() {
                    true => reason.lesson.clear(),
                    false if reason.lesson.is_empty() => {}
                    false => reason.lesson.extend(failure.lesson.iter().cloned()),
                }
            }
        }
        Some(part)
    };
    let mut parts: Vec<Part> = groups.values().filter_map(part).collect();
    // What cannot be observed in any case is lost.
    if parts.is_empty() {
        parts.extend(
            groups
                .values()
                .next()
                .and_then(|group| reason(&group[0]))
                .map(Part::Lost),
        );
    }
    parts
}
