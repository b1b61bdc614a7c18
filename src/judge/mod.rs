//! From transcripts and source to verdicts with evidence. Pure: no clock, file or process.

mod accident;
pub mod checker;
mod checks;
mod evidence;
pub mod help;
mod learnt;
mod notes;
pub mod play;
#[cfg(test)]
mod properties;
mod reading;
mod score;
mod view;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;

pub use notes::{logs, notes};
pub use score::{Tally, mark};

use self::checks::Outcome;
use self::reading::{Reading, ReadingKey};
use crate::run::Transcript;
use crate::spec::{Demand, Spec};

/// Transcripts by the index of their case in the spec. Cases that were not run are left out.
pub type Runs<'a> = BTreeMap<usize, &'a Transcript>;

/// One program's runs, and what has been read in them.
pub struct Judge<'a> {
    spec: &'a Spec,
    runs: Runs<'a>,
    solution: Option<&'a Judge<'a>>,
    rulings: checker::Rulings,
    readings: RefCell<HashMap<ReadingKey, Option<Rc<Reading>>>>,
    learnt: learnt::Learnt,
}

/// For each criterion, for each of its checks, the outcome of each case.
pub struct Outcomes(Vec<Vec<Vec<(usize, Outcome)>>>);

impl<'a> Judge<'a> {
    pub fn new(spec: &'a Spec, runs: Runs<'a>, solution: Option<&'a Judge<'a>>) -> Self {
        Self {
            spec,
            runs,
            solution,
            rulings: checker::Rulings::default(),
            readings: RefCell::default(),
            learnt: learnt::Learnt::default(),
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
                    if matches!(check.demand(), Demand::Message) == messages {
                        *outcomes = checks::apply(self, criterion, check, &cases)?;
                        let lost = outcomes
                            .iter()
                            .filter(|(_, outcome)| !messages && outcome.is_lost());
                        self.learnt.note_mishandled(lost.map(|(case, _)| *case));
                    }
                }
            }
        }
        accident::withhold(self, &mut outcomes);
        Ok(outcomes)
    }

    /// The cases of `dialogues` that were run.
    fn cases_of(&self, dialogues: &[String]) -> Vec<usize> {
        let is_wanted = |case: &usize| dialogues.contains(&self.spec.cases[*case].dialogue);
        self.runs.keys().copied().filter(is_wanted).collect()
    }
}
