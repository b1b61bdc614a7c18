//! From transcripts and source to verdicts with evidence. Pure: no clock, file or process.

mod accident;
pub mod checker;
mod checks;
mod evidence;
pub mod help;
mod learnt;
mod notes;
pub mod play;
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
use crate::spec::Spec;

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
        let mut outcomes = Vec::new();
        for criterion in &self.spec.criteria {
            let cases = self.cases_of(&criterion.dialogue);
            let of_check = |check| checks::apply(self, criterion, check, &cases);
            outcomes.push(
                criterion
                    .check
                    .iter()
                    .map(of_check)
                    .collect::<Result<_>>()?,
            );
        }
        let mut outcomes = Outcomes(outcomes);
        accident::withhold(self, &mut outcomes);
        Ok(outcomes)
    }

    /// The cases of `dialogues` that were run.
    fn cases_of(&self, dialogues: &[String]) -> Vec<usize> {
        let is_wanted = |case: &usize| dialogues.contains(&self.spec.cases[*case].dialogue);
        self.runs.keys().copied().filter(is_wanted).collect()
    }
}
