//! Criteria that count only when others have full points.

use crate::points::Points;
use crate::report::{CriterionResult, Status};
use crate::spec::Spec;

/// Takes the points of each criterion that `requires` a lost one, and holds back those of each
/// that requires one in review. `results` are in the spec's order.
pub fn apply(spec: &Spec, mut results: Vec<CriterionResult>) -> Vec<CriterionResult> {
    for at in spec.in_order_of_requirements() {
        let required = || {
            results
                .iter()
                .filter(|other| spec.criteria[at].requires.has(&other.id))
        };
        let lost = required().find(|other| other.status.is_lost());
        let waiting = required().find(|other| other.status == Status::Review);
        let (status, message) = match (lost, waiting) {
            (Some(other), _) => (
                Status::Failed,
                format!("This needs full points for \"{}\" first.", other.title),
            ),
            (None, Some(other))
                if matches!(results[at].status, Status::Passed | Status::Partial) =>
            {
                let own = &results[at];
                let (score, title) = (own.score, &other.title);
                (
                    Status::Review,
                    format!("This earns {score} if a person gives full points for \"{title}\"."),
                )
            }
            _ => continue,
        };
        let result = &mut results[at];
        (result.status, result.score, result.message) = (status, Points::ZERO, message);
        result.evidence.clear();
        result.hint = None;
    }
    results
}
