//! From transcripts and source to verdicts with evidence. Pure: no clock, file or process.

mod baseline;
pub mod checker;
mod checks;
mod evidence;
mod notes;
mod out_of_step;
mod outcome;
pub mod play;
#[cfg(test)]
mod properties;
mod reading;
mod reason;
mod reply;
mod requires;
mod scope;
mod score;
pub mod strategies;
mod tally;
mod vacuous;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;

pub use notes::{logs, notes};
pub use out_of_step::asides;
pub use score::mark;
pub use tally::Tally;

use self::outcome::CheckOutcome;
use self::reading::{Reading, ReadingKey};
use crate::read::{Finding, Span};
use crate::run::Transcript;
use crate::spec::{Assertion, Check, Criterion, Spec};

/// Transcripts by the index of their case in the spec. Cases that were not run are left out.
pub type Runs<'a> = BTreeMap<usize, &'a Transcript>;

/// One program's runs, and what has been read in them.
pub struct Judge<'a> {
    spec: &'a Spec,
    runs: Runs<'a>,
    /// The indices of the cases that were run.
    order: Vec<usize>,
    solution: Option<&'a Judge<'a>>,
    /// The same program's runs on inputs near the spec's, which have no expected values.
    contrasts: Option<&'a Judge<'a>>,
    wants: Cell<Wants>,
    /// Where answers were read in each case.
    answers: RefCell<BTreeMap<usize, BTreeSet<Span>>>,
    rulings: checker::Rulings,
    findings: RefCell<HashMap<ReadingKey, Rc<Finding<Reading>>>>,
    baseline: baseline::Baseline,
}

/// Further runs that could settle a doubt. The judge starts no process, so it asks for them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wants {
    pub solution: bool,
    pub contrasts: bool,
}

/// For each criterion, for each of its checks, the outcome of each case.
pub struct Outcomes(Vec<Vec<CaseOutcomes>>);

type CaseOutcomes = Vec<(usize, CheckOutcome)>;

impl Outcomes {
    /// The cases that may cost points: those that fail or leave a doubt, and those of a check that none passes.
    pub fn costly_cases(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().flat_map(|cases| {
            let has_pass = cases.iter().any(|(_, outcome)| outcome.is_pass());
            cases
                .iter()
                .filter_map(move |(case, outcome)| match outcome {
                    CheckOutcome::Pass => None,
                    CheckOutcome::LeftOut(_) if has_pass => None,
                    _ => Some(*case),
                })
        })
    }

    fn by_check<'a>(
        &self,
        spec: &'a Spec,
    ) -> impl Iterator<Item = (&'a Criterion, &'a Check, &CaseOutcomes)> {
        let pairs = checks_of(spec).zip(self.0.iter().flatten());
        pairs.map(|((criterion, check), cases)| (criterion, check, cases))
    }

    fn by_check_mut<'a>(
        &'a mut self,
        spec: &'a Spec,
    ) -> impl Iterator<Item = (&'a Criterion, &'a Check, &'a mut CaseOutcomes)> {
        let pairs = checks_of(spec).zip(self.0.iter_mut().flatten());
        pairs.map(|((criterion, check), cases)| (criterion, check, cases))
    }
}

fn checks_of(spec: &Spec) -> impl Iterator<Item = (&Criterion, &Check)> {
    let criteria = spec.criteria.iter();
    criteria.flat_map(|criterion| criterion.check.iter().map(move |check| (criterion, check)))
}

impl<'a> Judge<'a> {
    pub fn new(spec: &'a Spec, runs: Runs<'a>, solution: Option<&'a Judge<'a>>) -> Self {
        Self {
            spec,
            order: runs.keys().copied().collect(),
            runs,
            solution,
            contrasts: None,
            wants: Cell::default(),
            answers: RefCell::default(),
            rulings: checker::Rulings::default(),
            findings: RefCell::default(),
            baseline: baseline::Baseline::default(),
        }
    }

    pub fn with_contrasts(self, contrasts: Option<&'a Judge<'a>>) -> Self {
        Self { contrasts, ..self }
    }

    /// What would have helped in [`Self::outcomes`].
    pub fn wants(&self) -> Wants {
        self.wants.get()
    }

    /// The model solution's runs, which are asked for if they are not there.
    fn model(&self) -> Option<&'a Judge<'a>> {
        self.wants.update(|wants| Wants {
            solution: true,
            ..wants
        });
        self.solution
    }

    /// The contrasting runs, which are asked for if they are not there.
    fn ask_for_contrasts(&self) -> Option<&'a Judge<'a>> {
        self.wants.update(|wants| Wants {
            contrasts: true,
            ..wants
        });
        self.contrasts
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
        out_of_step::doubt(self, &mut outcomes);
        Ok(outcomes)
    }

    /// The runs of the program itself. A call or a test need show nothing.
    fn dialogue_runs(&self) -> Runs<'a> {
        let mut runs = self.runs.clone();
        runs.retain(|_, run| run.task.is_none());
        runs
    }

    fn has_different_inputs(&self) -> bool {
        let mut cases = self
            .dialogue_runs()
            .into_keys()
            .map(|case| &self.spec.cases[case]);
        cases
            .next()
            .is_some_and(|first| cases.any(|other| !other.is_given_same_as(first)))
    }

    /// The cases of `dialogues` that were run.
    fn cases_of(&self, dialogues: &[String]) -> Vec<usize> {
        let is_wanted = |case: &usize| dialogues.contains(&self.spec.cases[*case].dialogue);
        self.runs.keys().copied().filter(is_wanted).collect()
    }
}
