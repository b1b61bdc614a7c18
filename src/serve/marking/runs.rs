//! Picks the runs that a criterion's evidence comes from.

use crate::report::{CriterionResult, Report, RunLog};

/// Splits the runs into those that `criterion` quotes, and the rest.
pub fn split<'a>(
    report: &'a Report,
    criterion: Option<&CriterionResult>,
) -> (Vec<&'a RunLog>, Vec<&'a RunLog>) {
    let evidence = criterion.map_or(&[][..], |criterion| &criterion.evidence);
    report.runs.iter().partition(|run| {
        let typed = || run.lines.iter().filter_map(|line| line.typed.as_ref());
        evidence
            .iter()
            .any(|one| !one.input.is_empty() && typed().eq(&one.input))
    })
}
