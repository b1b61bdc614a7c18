//! How each check came out in each case.

use super::observations::Runs;
use crate::output::Span;
use crate::spec::learn::Addition;
use crate::spec::{Check, Criterion, Spec};

/// An error is the spec's, unless the output lacks what a formula needs.
pub type Checked = Result<CheckOutcome, minijinja::Error>;

#[derive(Debug, Clone)]
pub enum CheckOutcome {
    /// With the places at which the answer was read.
    Pass(Vec<Span>),
    Fail(Failure),
    /// There was nothing to judge, as when the program is stuck.
    Absent(Failure),
    /// The case does not count; the failure says why, should no case count.
    LeftOut(Failure),
    /// Only a person can tell.
    Unsure(Failure),
}

#[derive(Debug, Clone, Default)]
pub struct Failure {
    pub expected: String,
    /// A clause that can follow "With n = 5, ".
    pub found: String,
    /// What to underline.
    pub marks: Vec<Span>,
    /// The lines to show besides; with neither these nor marks, the start of the reply.
    pub context: Vec<usize>,
    /// How the spec could settle a doubt.
    pub advice: Option<&'static str>,
    /// The words that would settle it in the program's favour.
    pub lesson: Vec<Addition>,
    /// All that the mark rests on. Programs that agree on it deserve the same mark.
    pub grounds: Option<String>,
    /// `found` says more than the spec's own `found` could.
    pub keeps_its_words: bool,
    /// `found` lists an expression's variables, which mean nothing beside the spec's own `expected`.
    pub shows_variables: bool,
    /// The check is met, but only by a vacuous pass.
    pub is_vacuous: bool,
}

impl Failure {
    pub fn new(expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self {
            expected: expected.into(),
            found: found.into(),
            ..Self::default()
        }
    }

    pub fn at(mut self, marks: impl IntoIterator<Item = Span>) -> Self {
        self.marks.extend(marks);
        self
    }

    pub fn among(mut self, spans: impl IntoIterator<Item = Span>) -> Self {
        self.context.extend(spans.into_iter().map(|span| span.line));
        self
    }

    /// Says that the mark rests on `grounds`, and not on the rest of the program's wording.
    pub fn resting_on(self, grounds: impl std::fmt::Debug) -> Self {
        let grounds = Some(format!("{grounds:?}"));
        Self { grounds, ..self }
    }

    /// Adds `words` to the list of the spec at `path`, should a person find the program right.
    pub fn teaching(mut self, path: &[&str], words: Option<String>) -> Self {
        let path = Vec::from_iter(path.iter().map(|&key| key.to_owned()));
        let words = words.filter(|words| !words.is_empty());
        self.lesson
            .extend(words.map(|words| Addition { path, words }));
        self
    }

    /// Leaves it to a person, with `advice` for the spec's author.
    pub fn doubt(mut self, advice: &'static str) -> CheckOutcome {
        self.advice = Some(advice);
        CheckOutcome::Unsure(self)
    }
}

impl CheckOutcome {
    pub const PASS: Self = Self::Pass(Vec::new());

    pub fn of(holds: bool, failure: impl FnOnce() -> Failure) -> Self {
        if holds {
            Self::PASS
        } else {
            Self::Fail(failure())
        }
    }

    /// The loss of a check that the program meets by accident.
    pub fn vacuous(found: impl Into<String>) -> Self {
        let failure = Failure::new("a program that acts on its input", found);
        Self::Fail(Failure {
            is_vacuous: true,
            ..failure
        })
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Pass(_) => None,
            Self::Fail(failure)
            | Self::Absent(failure)
            | Self::LeftOut(failure)
            | Self::Unsure(failure) => Some(failure),
        }
    }

    pub fn map_failure(self, change: impl FnOnce(Failure) -> Failure) -> Self {
        match self {
            Self::Pass(_) => self,
            Self::Fail(failure) => Self::Fail(change(failure)),
            Self::Absent(failure) => Self::Absent(change(failure)),
            Self::LeftOut(failure) => Self::LeftOut(change(failure)),
            Self::Unsure(failure) => Self::Unsure(change(failure)),
        }
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Pass(_))
    }

    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Fail(_) | Self::Absent(_))
    }

    pub fn is_unsure(&self) -> bool {
        matches!(self, Self::Unsure(_))
    }
}

/// One check, and its outcome in each of its cases.
pub struct Applied<'a> {
    pub criterion: &'a Criterion,
    pub check: &'a Check,
    pub cases: Vec<(usize, CheckOutcome)>,
}

impl Applied<'_> {
    pub fn is_lost(&self) -> bool {
        self.cases.iter().any(|(_, outcome)| outcome.is_lost())
    }
}

/// One program's runs, and how they met each check of the spec, in its order.
pub struct Outcomes<'a> {
    pub spec: &'a Spec,
    pub runs: Runs<'a>,
    pub checks: Vec<Applied<'a>>,
}

impl<'a> Outcomes<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &(usize, CheckOutcome)> {
        self.checks.iter().flat_map(|one| &one.cases)
    }

    /// The cases that may cost points: those that fail or leave a doubt, and those of a check that none passes.
    pub fn costly_cases(&self) -> impl Iterator<Item = usize> {
        self.checks.iter().flat_map(|Applied { cases, .. }| {
            let has_pass = cases.iter().any(|(_, outcome)| outcome.is_pass());
            cases
                .iter()
                .filter_map(move |(case, outcome)| match outcome {
                    CheckOutcome::Pass(_) => None,
                    CheckOutcome::LeftOut(_) if has_pass => None,
                    _ => Some(*case),
                })
        })
    }

    /// The runs of the program itself. A call or a test need show nothing.
    pub fn dialogue_runs(&self) -> Runs<'a> {
        let mut runs = self.runs.clone();
        runs.retain(|_, run| run.task.is_none());
        runs
    }
}

/// `items` as a sentence lists them, up to a length that suits one.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, joint: &str) -> String {
    const LONGEST: usize = 120;
    let items = items.into_iter().take(LONGEST).map(|item| item.to_string());
    crate::text::shortened(&items.collect::<Vec<_>>().join(joint), LONGEST)
}

pub fn sentence(clause: &str) -> String {
    let mut rest = clause.trim_end_matches('.').chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).chain(['.']).collect()
}
