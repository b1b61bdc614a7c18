//! Criteria that count only when others have full points.

use super::reason::{Reason, behaviour};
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
        // Its evidence goes, so it explains nothing for another.
        let id = results[at].id.clone();
        for other in &mut results {
            other.same_cause_as.take_if(|cause| *cause == id);
        }
        let result = &mut results[at];
        result.behaviour = Some(behaviour(status, &[Reason::plain(&message)]));
        result.same_cause_as = None;
        (result.status, result.score, result.message) = (status, Points::ZERO, message);
        result.evidence.clear();
        result.hint = None;
    }
    results
}
