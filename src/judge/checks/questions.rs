//! Each check with the replies that it judges, so that one check can know what the others ask.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::judge::play::view_for;
use crate::judge::reading::{candidates, class_of};
use crate::judge::scope::{Findings, ReplyView};
use crate::output::locate::{Asked, Candidate};
use crate::output::tolerance::Expected;
use crate::output::{labels, phrases};
use crate::spec::{Assertion, Check, Criterion};

pub const SAY_HOW_EXACT: &str = "Give the check a `tolerance` that says how exact it must be.";

pub struct Question<'a> {
    pub criterion: &'a Criterion,
    /// Which of the criterion's checks it is.
    pub position: usize,
    pub check: &'a Check,
    pub views: Vec<ReplyView<'a>>,
    /// For a number or a list: the words for it, and what each case should show.
    pub asked: Asked,
    pub numbers: BTreeMap<usize, Vec<Expected>>,
    /// Its own case for each input, under the first case of the spec with that input.
    by_input: BTreeMap<usize, usize>,
    /// For text or a class: what each case should say.
    pub phrases: BTreeMap<usize, Vec<String>>,
}

impl<'a> Question<'a> {
    pub fn new(
        findings: &'a Findings<'a>,
        criterion: &'a Criterion,
        position: usize,
    ) -> Result<Self> {
        let check = &criterion.check[position];
        let cases = findings.output.cases_of(&criterion.dialogue).into_iter();
        let views: Vec<ReplyView> = cases
            .map(|case| view_for(findings, case, check))
            .collect::<Result<_>>()?;
        let titles = [&*criterion.id, &criterion.title];
        let asked = match &check.assertion {
            Assertion::Number {
                called, needs_name, ..
            } => Asked::new(called, *needs_name, &titles),
            Assertion::Numbers { called, .. } | Assertion::Text { called, .. } => {
                Asked::new(called, false, &titles)
            }
            _ => Asked::new(&[], false, &titles),
        };
        let mut question = Self {
            criterion,
            position,
            check,
            views: Vec::new(),
            asked,
            numbers: BTreeMap::new(),
            by_input: views
                .iter()
                .map(|view| (view.output.twins[&view.index], view.index))
                .collect(),
            phrases: BTreeMap::new(),
        };
        for view in &views {
            let (numbers, phrases) = (question.numbers_in(view), question.phrases_in(view));
            if (numbers.is_some() || phrases.is_some()) && view.is_judged_by(check) {
                question
                    .numbers
                    .extend(numbers.map(|all| (view.index, all)));
                question
                    .phrases
                    .extend(phrases.map(|all| (view.index, all)));
            }
        }
        question.views = views;
        question.follow_model();
        Ok(question)
    }

    /// Its own case that gives the program the same as that of `view`.
    pub fn case_like(&self, view: &ReplyView) -> Option<&usize> {
        self.by_input.get(&view.output.twins[&view.index])
    }

    /// What it expects of the reply to the input of `view`, if it asks about that.
    pub fn numbers_for(&self, view: &ReplyView) -> Option<&Vec<Expected>> {
        self.numbers.get(self.case_like(view)?)
    }

    /// What its formula gives for the case of `view`, which need not be one of its own.
    pub fn numbers_in(&self, view: &ReplyView) -> Option<Vec<Expected>> {
        let (Assertion::Number {
            number: formula,
            tolerance,
            ..
        }
        | Assertion::Numbers {
            numbers: formula,
            tolerance,
            ..
        }) = &self.check.assertion
        else {
            return None;
        };
        view.expected(formula, *tolerance).ok()
    }

    fn phrases_in(&self, view: &ReplyView) -> Option<Vec<String>> {
        use Assertion::*;
        match &self.check.assertion {
            Text { text, .. } | Exact { exact: text, .. } | Regex { regex: text } => {
                view.strings_of(text).ok()
            }
            Says { says, .. } => Some(vec![class_of(&view.value_of(says).ok()?)]),
            _ => None,
        }
    }

    /// Whether `other` is another check that reads the same part of a run.
    pub fn is_beside(&self, other: &Self) -> bool {
        let (own, theirs) = (self.check, other.check);
        !std::ptr::eq(own, theirs) && (own.after, &own.file) == (theirs.after, &theirs.file)
    }

    /// Whether `other` asks for text of the same kind: by its variables, or with some of its phrases.
    pub fn asks_alike(&self, other: &Self) -> bool {
        let names = |one: &Self| -> Vec<String> {
            let formulas = one.check.formulas().into_iter();
            formulas
                .flat_map(|one| one.names())
                .map(str::to_owned)
                .collect()
        };
        let (own, theirs) = (names(self), names(other));
        let phrases: HashSet<&String> = self.phrases.values().flatten().collect();
        !theirs.is_empty() && theirs.iter().all(|name| own.contains(name))
            || other
                .phrases
                .values()
                .flatten()
                .any(|one| phrases.contains(one))
    }

    /// Takes words from the places at which the model solution always has the right answer.
    fn follow_model(&mut self) {
        let texts = self.views.iter().filter_map(|view| {
            let (model, wanted) = (view.in_model()?.answer(), self.phrases.get(&view.index)?);
            let terms = phrases::terms(model);
            let place = phrases::saying(&terms, wanted.first()?).pop()?;
            Some(labels::of_span(model, phrases::span(&terms[place])?, &[]))
        });
        let is_text = matches!(self.check.assertion, Assertion::Text { .. });
        let common = texts.take_while(|_| is_text).reduce(|mut all, own| {
            all.retain(|word| own.contains(word));
            all
        });
        self.asked.label(&common.unwrap_or_default());
        let own = self.views.iter().filter_map(|view| {
            Some((
                view.in_model()?.reply,
                self.numbers.get(&view.index)?.first()?,
            ))
        });
        let (replies, wanted): (Vec<_>, Vec<_>) = own.unzip();
        let all = candidates(&replies);
        let is_list = matches!(self.check.assertion, Assertion::Numbers { .. });
        let is_right = |one: &Candidate, wanted: &Expected| match is_list {
            true => wanted.accepts(one.numbers[0]),
            false => accepted(one, wanted).is_some(),
        };
        // How often each slot is right, unless it is ever wrong.
        let mut counts: BTreeMap<usize, Option<usize>> = BTreeMap::new();
        for (candidates, wanted) in all.iter().zip(&wanted) {
            for one in candidates {
                let count = counts.entry(one.number().slot.id).or_insert(Some(0));
                *count = count
                    .map(|count| count + 1)
                    .filter(|_| is_right(one, wanted));
            }
        }
        let named = self.asked.clone();
        for candidates in &all {
            let ranks = candidates.iter().enumerate().filter_map(|(at, one)| {
                let count = counts[&one.number().slot.id].filter(|_| !one.is_in_menu)?;
                Some((one.standing, named.claim(&one.words), count, at))
            });
            if let Some((.., at)) = ranks.max() {
                self.asked.follow(candidates, at);
            }
        }
    }
}

/// The reading of `candidate` that is the `wanted` number.
pub fn accepted<'c>(
    candidate: &'c Candidate,
    wanted: &Expected,
) -> Option<&'c crate::output::numbers::Number> {
    let mut readings = std::iter::once(candidate.number()).chain(&candidate.respellings);
    readings.find(|number| wanted.accepts(number))
}
