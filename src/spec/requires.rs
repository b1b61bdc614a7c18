//! A criterion's `requires`: the other criteria that must have full points.

use super::Spec;
use super::error::SpecError;

impl Spec {
    /// The places of the criteria, each after those that it requires. Any in a circle is left out.
    pub fn in_order_of_requirements(&self) -> Vec<usize> {
        let mut done = vec![false; self.criteria.len()];
        let mut order = Vec::new();
        loop {
            let before = order.len();
            for (at, criterion) in self.criteria.iter().enumerate() {
                let is_done = |id: &String| {
                    self.criteria
                        .iter()
                        .position(|other| other.id == *id)
                        .is_none_or(|at| done[at])
                };
                if !done[at] && criterion.requires.iter().all(is_done) {
                    done[at] = true;
                    order.push(at);
                }
            }
            if order.len() == before {
                return order;
            }
        }
    }

    pub(super) fn validate_requirements(&self) -> Result<(), SpecError> {
        let ids = || self.criteria.iter().map(|criterion| &criterion.id);
        let order = self.in_order_of_requirements();
        for (at, criterion) in self.criteria.iter().enumerate() {
            criterion.requires.check_known("criterion", ids())?;
            if !order.contains(&at) {
                let message = "these criteria require one another in a circle, so none could pass";
                return Err(SpecError::new(criterion.requires.span.clone(), message));
            }
        }
        Ok(())
    }
}
