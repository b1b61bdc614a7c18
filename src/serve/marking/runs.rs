//! Picks the runs that bear on a criterion.

use crate::report::{CriterionResult, Report, RunLog};

/// Splits the runs into those that `criterion` judges, with those that it quotes first, and the rest.
pub fn split<'a>(
    report: &'a Report,
    criterion: Option<&CriterionResult>,
) -> (Vec<&'a RunLog>, Vec<&'a RunLog>) {
    let is_judged = |run: &&RunLog| criterion.is_some_and(|one| run.criteria.contains(&one.id));
    let is_quoted = |run: &RunLog| {
        let typed = || run.lines.iter().filter_map(|line| line.typed.as_ref());
        let mut evidence = criterion.iter().flat_map(|one| &one.evidence);
        evidence.any(|one| !one.input.is_empty() && typed().eq(&one.input))
    };
    let (mut judged, others): (Vec<_>, _) = report.runs.iter().partition(is_judged);
    judged.sort_by_key(|run| !is_quoted(run));
    (judged, others)
}
