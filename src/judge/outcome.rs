//! How one check came out in one case.

use crate::read::Span;

#[derive(Debug, Clone)]
pub enum CheckOutcome {
    Pass,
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
    /// `found` says more than the spec's own `found` could.
    pub keeps_its_words: bool,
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

    /// Leaves it to a person, with `advice` for the spec's author.
    pub fn doubt(mut self, advice: &'static str) -> CheckOutcome {
        self.advice = Some(advice);
        CheckOutcome::Unsure(self)
    }
}

impl CheckOutcome {
    pub fn of(holds: bool, failure: impl FnOnce() -> Failure) -> Self {
        if holds {
            Self::Pass
        } else {
            Self::Fail(failure())
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Pass => None,
            Self::Fail(failure)
            | Self::Absent(failure)
            | Self::LeftOut(failure)
            | Self::Unsure(failure) => Some(failure),
        }
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Pass)
    }

    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Fail(_) | Self::Absent(_))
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
