//! The phrases that every format shares. They are not yet escaped.

use itertools::Itertools;

use super::{CriterionResult, Deduction, Evidence, ManualMark, Report, Status};
use crate::points::Points;
use crate::text::shortened;

const LONGEST_INPUT: usize = 600;

/// A count with its noun: `1 case`, `2 cases`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A criterion's points: `3/4`, or `?/4` while a person has yet to decide.
pub fn fraction(criterion: &CriterionResult) -> String {
    match criterion.status {
        Status::Review => format!("?/{}", criterion.max_score),
        _ => format!("{}/{}", criterion.score, criterion.max_score),
    }
}

/// A deduction's points: `-5`, or `0` if a person has waived it.
pub fn taken_off(points: Points) -> String {
    if points == Points::ZERO {
        return points.to_string();
    }
    format!("-{points}")
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Partial => "PART",
        Status::Failed => "LOST",
        Status::Review => "REVIEW",
    }
}

/// The total: `Score: 12/20, with 6 points waiting for review`.
pub fn score(report: &Report) -> String {
    let score = format!("Score: {}/{}", report.score, report.max_score);
    if report.pending == Points::ZERO {
        return score;
    }
    let pending = counted(report.pending, "point");
    format!("{score}, with {pending} waiting for review")
}

pub fn title(report: &Report) -> &str {
    match report.title.as_str() {
        "" => &report.spec,
        title => title,
    }
}

/// A person's mark: `Marked by Ada in place of the automatic 0: the handout allows this.`
pub fn manual(mark: &ManualMark) -> String {
    let did = match mark.only_comment {
        true => "Comment from",
        false => "Marked by",
    };
    let mut text = match mark.by.as_str() {
        "" => format!("{did} a person"),
        name => format!("{did} {name}"),
    };
    if let Some(automatic) = mark.automatic {
        text += &format!(" in place of the automatic {automatic}");
    }
    match mark.comment.as_str() {
        "" => format!("{text}."),
        comment => format!("{text}: {comment}"),
    }
}

/// A deduction's message, then the marker's words if there are any.
pub fn reasons(deduction: &Deduction) -> Vec<String> {
    let marked = deduction.manual.iter().map(manual);
    [deduction.message.clone()]
        .into_iter()
        .chain(marked)
        .collect()
}

/// The lines typed, as one line that a student can follow; `None` if nothing was.
pub fn input(evidence: &Evidence) -> Option<String> {
    let text = match evidence.input.as_slice() {
        [] => return None,
        [line] if !line.is_empty() && line.trim() == line => line.clone(),
        [line] => typed_line(line),
        lines => {
            let lines: Vec<String> = lines.iter().map(|line| typed_line(line)).collect();
            format!("{}  (one to a line)", lines.join(", "))
        }
    };
    Some(shortened(&text, LONGEST_INPUT))
}

fn typed_line(line: &str) -> String {
    if line.is_empty() {
        "(Enter)".to_owned()
    } else if line.contains([' ', '\t', ',']) {
        format!("\"{line}\"")
    } else {
        line.to_owned()
    }
}

/// The arguments, as a shell would take them; `None` if there were none.
pub fn arguments(evidence: &Evidence) -> Option<String> {
    if evidence.args.is_empty() {
        return None;
    }
    let quoted = shlex::try_join(evidence.args.iter().map(String::as_str));
    Some(quoted.unwrap_or_else(|_| evidence.args.join(" ")))
}

/// Whether `evidence` is only an entry in a list for the marker, with nothing to compare.
pub fn is_finding(evidence: &Evidence) -> bool {
    let in_output = evidence.excerpt.as_ref().is_some_and(|e| e.file.is_none());
    evidence.expected.is_empty()
        && evidence.input.is_empty()
        && evidence.args.is_empty()
        && !in_output
}

/// Names the criteria that were lost because the build failed, if any.
pub fn not_run(report: &Report) -> Option<String> {
    let lost = report.criteria.iter().filter(|it| report.could_not_run(it));
    let titles = lost.map(|criterion| &criterion.title).join("; ");
    (!titles.is_empty()).then(|| format!("With no program to run, these are lost: {titles}."))
}

/// The criteria that need more than their row in the rubric: lost points first, then the rest.
pub fn to_explain(report: &Report) -> Vec<&CriterionResult> {
    let mut criteria: Vec<_> = report
        .criteria
        .iter()
        .filter(|one| one.status != Status::Passed || one.manual.is_some())
        .filter(|one| !report.could_not_run(one))
        .collect();
    criteria.sort_by_key(|one| !one.status.is_lost());
    criteria
}

/// Gives each of `criteria` with those that were lost for its cause, and so need no explanation of their own.
pub fn by_cause<'a>(
    criteria: &[&'a CriterionResult],
) -> Vec<(&'a CriterionResult, Vec<&'a CriterionResult>)> {
    let mut told: Vec<(&CriterionResult, Vec<_>)> = Vec::new();
    for &one in criteria {
        let cause = one.same_cause_as.as_ref().filter(|_| one.manual.is_none());
        let tells_it =
            |teller: &CriterionResult| teller.status.is_lost() && Some(&teller.id) == cause;
        match told.iter_mut().find(|(teller, _)| tells_it(teller)) {
            Some((_, others)) => others.push(one),
            None => told.push((one, Vec::new())),
        }
    }
    told
}
