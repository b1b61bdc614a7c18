//! From transcripts and source to verdicts with evidence. Pure: no clock, file or process.

mod baseline;
pub mod checker;
mod checks;
mod evidence;
mod notes;
pub mod play;
#[cfg(test)]
mod properties;
mod reading;
mod requires;
mod score;
pub mod strategies;
mod vacuous;
mod values;
mod view;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;

pub use notes::{logs, notes};
pub use score::{Tally, mark};

use self::checks::CheckOutcome;
use self::reading::{Reading, ReadingKey};
use crate::run::Transcript;
use crate::spec::{Assertion, Spec};

/// Transcripts by the index of their case in the spec. Cases that were not run are left out.
pub type Runs<'a> = BTreeMap<usize, &'a Transcript>;

/// One program's runs, and what has been read in them.
pub struct Judge<'a> {
    spec: &'a Spec,
    runs: Runs<'a>,
    solution: Option<&'a Judge<'a>>,
    rulings: checker::Rulings,
    readings: RefCell<HashMap<ReadingKey, Option<Rc<Reading>>>>,
    baseline: baseline::Baseline,
}

/// For each criterion, for each of its checks, the outcome of each case.
pub struct Outcomes(Vec<Vec<Vec<(usize, CheckOutcome)>>>);

impl<'a> Judge<'a> {
    pub fn new(spec: &'a Spec, runs: Runs<'a>, solution: Option<&'a Judge<'a>>) -> Self {
        Self {
            spec,
            runs,
            solution,
            rulings: checker::Rulings::default(),
            readings: RefCell::default(),
            baseline: baseline::Baseline::default(),
        }
    }

    /// An error is the spec's fault.
    pub fn outcomes(&self) -> Result<Outcomes> {
        let criteria = &self.spec.criteria;
        let mut outcomes = Outcomes(
            criteria
                .iter()
                .map(|criterion| vec![Vec::new(); criterion.check.len()])
                .collect(),
        );
        // Messages come last: good input that the program refuses teaches nothing of its usual text.
        for messages in [false, true] {
            for (criterion, outcomes) in criteria.iter().zip(&mut outcomes.0) {
                let cases = self.cases_of(&criterion.dialogue);
                for (check, outcomes) in criterion.check.iter().zip(outcomes) {
                    if matches!(check.assertion, Assertion::Message { .. }) == messages {
                        *outcomes = checks::apply(self, criterion, check, &cases)?;
                        for (case, outcome) in outcomes.iter() {
                            tracing::debug!(criterion = %criterion.id, case, ?outcome, "checked");
                        }
                        let lost = outcomes
                            .iter()
                            .filter(|(_, outcome)| !messages && outcome.is_lost());
                        self.baseline.note_mishandled(lost.map(|(case, _)| *case));
                    }
                }
            }
        }
        vacuous::withhold(self, &mut outcomes);
        Ok(outcomes)
    }

    /// The cases of `dialogues` that were run.
    fn cases_of(&self, dialogues: &[String]) -> Vec<usize> {
        let is_wanted = |case: &usize| dialogues.contains(&self.spec.cases[*case].dialogue);
        self.runs.keys().copied().filter(is_wanted).collect()
    }
}
