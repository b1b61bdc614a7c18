//! A name that is picked from the input, or a list of words, is no answer among others of its kind.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::judge::checks::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::phrases::{self, Term};
use crate::output::vocabulary::EMPTY;
use crate::output::{Span, items, labels};
use crate::spec::{Assertion, Need};
use crate::text::{has_letters, quoted};

/// The words of this many lists of a reply are compared, which bounds the work.
const MOST_LISTS: usize = 32;

/// The words that a `text` check's answers are made of.
pub struct Items<'a> {
    question: &'a Question<'a>,
    any_order: bool,
    /// Empty unless the check picks from the input, or lists words.
    of_case: BTreeMap<usize, HashSet<String>>,
}

fn words_of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let terms = texts.into_iter().flat_map(phrases::of_phrase);
    terms
        .map(|word| word.to_lowercase())
        .filter(|word| has_letters(word) && !EMPTY.has(word))
        .collect()
}

fn wanted(question: &Question, case: usize) -> Vec<String> {
    let phrases = question.phrases.get(&case).into_iter().flatten();
    words_of(phrases.map(String::as_str))
}

impl<'a> Items<'a> {
    pub fn learn(question: &'a Question<'a>) -> Self {
        let Assertion::Text {
            need, any_order, ..
        } = question.check.assertion
        else {
            unreachable!("it is a `text` check");
        };
        let judged = |view: &&ReplyView| question.phrases.contains_key(&view.index);
        let views = question.views.iter().filter(judged);
        let cases = views.map(|view| (view, words_of(view.given()), wanted(question, view.index)));
        let cases: Vec<_> = cases.filter(|_| need == Need::All).collect();
        // A stretch that always starts at the same place of the input is only repeated.
        let starts = cases.iter().map(|(_, given, wanted)| {
            let firsts: HashMap<&String, usize> = given
                .iter()
                .enumerate()
                .rev()
                .map(|(at, word)| (word, at))
                .collect();
            wanted
                .iter()
                .all(|word| firsts.contains_key(word))
                .then_some(())?;
            let start = wanted.first().map_or(0, |word| firsts[word]);
            Some(given[start..].starts_with(wanted).then_some(start))
        });
        let is_pick = starts
            .collect::<Option<HashSet<_>>>()
            .is_some_and(|starts| cases.len() > 1 && (starts.len() > 1 || starts.contains(&None)));
        let is_list = |(view, _, wanted): &(&ReplyView, _, Vec<String>)| {
            wanted.len() > 1 && wanted.len() <= question.phrases[&view.index].len()
        };
        let mut of_case = BTreeMap::new();
        if is_pick {
            let shown = cases.iter().flat_map(|(view, given, _)| {
                let given: HashSet<&String> = given.iter().collect();
                let terms = phrases::terms(view.answer()).into_iter();
                terms
                    .map(|term| term.text)
                    .filter(move |word| !given.contains(word))
            });
            let wording: HashSet<String> = shown.collect();
            for (view, given, _) in &cases {
                let own = given.iter().filter(|word| !wording.contains(*word));
                of_case.insert(view.index, own.cloned().collect());
            }
        } else if cases.iter().any(is_list) && cases.iter().any(|case| case.2 != cases[0].2) {
            let all: HashSet<String> = cases.iter().flat_map(|case| case.2.clone()).collect();
            of_case.extend(cases.iter().map(|case| (case.0.index, all.clone())));
        }
        Self {
            question,
            any_order,
            of_case,
        }
    }

    /// A doubt about a reply that has the phrases, unless the model solution's would raise it too.
    pub fn doubt(&self, all: &[Question], view: &ReplyView) -> Option<CheckOutcome> {
        let failure = self.fault(all, view)?;
        let in_model = view.in_model().and_then(|model| self.fault(all, &model));
        let advice =
            "Say with `called` which is meant, or set `anywhere = true` if more do no harm.";
        in_model.is_none().then(|| failure.doubt(advice))
    }

    fn fault(&self, all: &[Question], view: &ReplyView) -> Option<Failure> {
        let (question, kind) = (self.question, self.of_case.get(&view.index)?);
        let item = |term: &Term| Some(kind.get(&term.text).or(kind.get(term.stem()))?.as_str());
        let mut own = wanted(question, view.index);
        own.retain(|word| kind.contains(word));
        let others = all
            .iter()
            .filter(|other| question.is_beside(other) && other.check.wants_answer());
        let theirs = others.filter_map(|other| Some(wanted(other, *other.case_like(view)?)));
        let theirs: HashSet<String> = theirs
            .flatten()
            .filter(|word| !own.contains(word))
            .collect();
        let own: Vec<&str> = own.iter().map(String::as_str).collect();
        let words = |list: &[Term]| -> Vec<&str> {
            let words = list.iter().filter_map(item);
            words.filter(|word| !theirs.contains(*word)).collect()
        };
        let lists = items::lists(view.answer(), |term| item(term).is_some());
        let last = lists.iter().rev().take(MOST_LISTS);
        let spans: Vec<Span> = last
            .clone()
            .filter_map(|list| phrases::span(list))
            .collect();
        let failure = |found: &str, list: &[Term]| {
            let shown = listed(list.iter().filter_map(item), " ");
            let expected = listed(
                question.phrases[&view.index].iter().map(|one| quoted(one)),
                ", ",
            );
            Failure::new(expected, format!("{found} {}", quoted(&shown))).at(phrases::span(list))
        };
        let (clean, mixed): (Vec<_>, Vec<_>) =
            (lists.iter()).partition(|list| self.is_within(&words(list), &own));
        let named: Vec<&str> = clean.iter().flat_map(|list| words(list)).collect();
        if !self.is_within(&own, &named) {
            let has_own = |list: &&&Vec<Term>| words(list).iter().any(|word| own.contains(word));
            return Some(failure(
                "it has the right words, but only in the list",
                mixed.iter().rfind(has_own)?,
            ));
        }
        let claim = |list: &[Term]| {
            let words = labels::of_span(view.answer(), phrases::span(list)?, &spans);
            Some(question.asked.claim(&words))
        };
        let (right, rivals): (Vec<_>, Vec<_>) = last
            .filter(|list| list.len() == own.len())
            .partition(|list| self.is_within(&own, &words(list)));
        let best = right.iter().filter_map(|list| claim(list)).max()?;
        let is_echo = |list: &[Term]| {
            list.iter()
                .filter_map(item)
                .eq(words_of(view.given()).iter())
        };
        // Where no word names the answer, it must at least be shown more often than the others.
        let is_level = |list: &[Term]| {
            let times = rivals
                .iter()
                .filter(|other| words(other) == words(list))
                .count();
            question.asked.has_names()
                && best <= 0
                && !words(list).is_empty()
                && times >= right.len()
        };
        let rival = rivals
            .iter()
            .find(|list| (claim(list) > Some(best) || is_level(list)) && !is_echo(list))?;
        Some(failure(
            "it has the right words, but its answer may be",
            rival,
        ))
    }

    /// Whether `whole` has all the words of `part`, and in its order if that matters.
    fn is_within(&self, part: &[&str], whole: &[&str]) -> bool {
        let (mut part, mut whole) = (Cow::from(part), Cow::from(whole));
        if self.any_order && part.len() <= whole.len() {
            part.to_mut().sort_unstable();
            whole.to_mut().sort_unstable();
        }
        let mut rest = whole.iter();
        part.iter().all(|word| rest.any(|own| own == word))
    }
}
