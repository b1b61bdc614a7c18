//! Each check with the replies that it judges, so that one check can know what the others ask.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use itertools::Itertools;

use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::play::view_for;
use crate::judge::reading::{candidates, class_of};
use crate::judge::scope::{Findings, ReplyView};
use crate::output::locate::{Asked, Candidate};
use crate::output::phrases;
use crate::output::tolerance::Expected;
use crate::output::{Span, labels};
use crate::spec::{Assertion, Check, Criterion};
use crate::text::quoted;

pub const NAME_IT: &str = "Add the program's words for it to the check's `called`.";
pub const WHICH_IS_WHICH: &str = "its words do not settle which is which";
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

    /// How its `own` words and `theirs` fit it and `other`, against how they would the other way round.
    pub fn pairing(&self, other: &Self, [own, theirs]: [&[String]; 2]) -> Ordering {
        let lead = |words| self.asked.claim(words) - other.asked.claim(words);
        // `Rooms` beside `Rooms taken` is what it says, and no more.
        let plain = |short: &[String], long: &[String]| {
            let fit = |one: &Self| (one.asked.is_named(short), one.asked.claim(short));
            let is_part = short.iter().all(|word| long.contains(word));
            is_part.then(|| fit(self).cmp(&fit(other)))
        };
        let by_plain = plain(own, theirs).or(plain(theirs, own).map(Ordering::reverse));
        let kin = |words| self.asked.cognates(words) - other.asked.cognates(words);
        (lead(own).cmp(&lead(theirs)))
            .then(by_plain.unwrap_or(Ordering::Equal))
            .then_with(|| kin(own).cmp(&kin(theirs)))
    }

    /// Whether the spec or the model solution has words that tell its answer from that of `other`.
    pub fn has_other_words_than(&self, other: &Self) -> bool {
        let labels = [self, other].map(|one| one.asked.labels());
        !labels.contains(&&[][..]) && self.pairing(other, labels) == Ordering::Greater
    }

    /// A doubt, if its answer and that of `other` may stand under each other's words. Where they are
    /// `of_one_kind`, it is enough that the words do not say which is which.
    pub fn swapped_with(
        &self,
        other: &Self,
        view: &ReplyView,
        [own, theirs]: [&[Span]; 2],
        of_one_kind: bool,
        expected: String,
    ) -> Option<CheckOutcome> {
        let all = [own, theirs].concat();
        let words = |&span: &Span| (span, labels::of_span(view.answer(), span, &all));
        let theirs: Vec<_> = theirs.iter().map(words).collect();
        let pairs = own.iter().map(words).cartesian_product(&theirs);
        let pairs = pairs.map(|((span, own), (_, theirs))| {
            let pairing = match own == *theirs {
                true => Ordering::Greater,
                false => self.pairing(other, [&own, theirs]),
            };
            (pairing, span, own, theirs)
        });
        let (pairing, span, own, theirs) = pairs.max()?;
        let line = quoted(view.answer().line(span.line).text);
        let found = match pairing {
            Ordering::Less => format!("its answers may be under each other's words, as in {line}"),
            Ordering::Equal if of_one_kind && self.has_other_words_than(other) => {
                format!("{WHICH_IS_WHICH}, as in {line}")
            }
            _ => return None,
        };
        let failure = Failure::new(expected, found).at([span]);
        Some(
            self.teaching(failure.resting_on((&own, theirs)), &own)
                .doubt(NAME_IT),
        )
    }

    /// Adds `words` to the check, should a person find that they name its answer.
    pub fn teaching(&self, failure: Failure, words: &[String]) -> Failure {
        let key = match self.asked.needs_name() {
            true => "label",
            false => "called",
        };
        let position = self.position.to_string();
        let path = ["criterion", &self.criterion.id, "check", &position, key];
        let own = words
            .iter()
            .filter(|word| word.starts_with(char::is_alphanumeric));
        failure.teaching(&path, Some(listed(own, " ")))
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
