//! The right words are no answer where they are shown for every input, or beside another answer.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::vacuous;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::reply::ReplyView;
use crate::judge::{Judge, Outcomes};
use crate::read::phrases::Terms;
use crate::read::vocabulary::NEGATIONS;
use crate::read::{Passage, Span};
use crate::spec::{Assertion, Check, with_regex};
use crate::text::{quoted, words};

/// A reply is searched for this many of the other cases' phrases, which bounds the work.
const MOST_RIVALS: usize = 32;

/// What a check on text looks for in one case.
struct Wanted<'a> {
    view: ReplyView<'a>,
    check: &'a Check,
    phrases: Vec<String>,
}

pub fn withhold(judge: &Judge, outcomes: &mut Outcomes) {
    if !judge.has_different_inputs() {
        return;
    }
    let runs = judge.dialogue_runs();
    let mut all: Vec<Vec<Option<Wanted>>> = Vec::new();
    for (_, check, cases) in outcomes.by_check(judge.spec) {
        let wanted =
            |(case, _): &(usize, _)| runs.get(case).and_then(|_| Wanted::of(judge, *case, check));
        all.push(cases.iter().map(wanted).collect());
    }
    if all.iter().flatten().all(Option::is_none) {
        return;
    }
    let lines = runs
        .values()
        .map(|run| run.lines.iter().map(|line| line.trim()).collect());
    let always: HashSet<&str> = lines
        .reduce(|common: HashSet<_>, own| &common & &own)
        .unwrap_or_default();
    let mut rivals: BTreeMap<&str, Vec<&Wanted>> = BTreeMap::new();
    for wanted in all
        .iter()
        .flatten()
        .flatten()
        .filter(|one| one.is_one_answer())
    {
        for phrase in &wanted.phrases {
            rivals.entry(phrase).or_default().push(wanted);
        }
    }
    for ((.., cases), siblings) in outcomes.by_check_mut(judge.spec).zip(&all) {
        for ((_, outcome), wanted) in cases.iter_mut().zip(siblings) {
            let Some(wanted) = wanted.as_ref().filter(|_| outcome.is_pass()) else {
                continue;
            };
            let rival = || {
                let mut rivals = rivals
                    .iter()
                    .take(MOST_RIVALS)
                    .filter(|_| wanted.is_one_answer());
                rivals.find_map(|(phrase, askers)| wanted.beside(phrase, askers, &always))
            };
            if let Some(withheld) = wanted.in_fixed_text(siblings, &always).or_else(rival) {
                *outcome = withheld;
            }
        }
    }
}

impl<'a> Wanted<'a> {
    fn of(judge: &'a Judge<'a>, case: usize, check: &'a Check) -> Option<Self> {
        use Assertion::*;
        let (Text { text, .. }
        | AnyText { any_text: text }
        | Exact { exact: text, .. }
        | Regex { regex: text }) = &check.assertion
        else {
            return None;
        };
        let view = ReplyView::for_check(judge, case, check).ok()?;
        let phrases = text.strings(&view.variables_for(text).ok()?).ok()?;
        (check.wants_answer() && check.file.is_none()).then_some(Self {
            view,
            check,
            phrases,
        })
    }

    /// Whether each of its phrases is a whole answer, rather than a part of one or a pattern.
    fn is_one_answer(&self) -> bool {
        match self.check.assertion {
            Assertion::AnyText { .. } => true,
            Assertion::Regex { .. } => false,
            _ => matches!(&self.phrases[..], [phrase] if !phrase.trim().contains('\n')),
        }
    }

    /// The lines of `passage` that have one of its phrases.
    fn lines_in(&self, passage: Passage) -> BTreeSet<usize> {
        if let Assertion::Regex { .. } = self.check.assertion {
            let pattern = self.phrases.join("\n");
            let matches =
                |text| with_regex(&pattern, |regex| regex.is_match(text)).unwrap_or(false);
            return passage
                .written()
                .filter(|(_, text)| matches(text))
                .map(|(line, _)| line)
                .collect();
        }
        let terms = Terms::of(passage);
        let places = self.phrases.iter().flat_map(|phrase| terms.places(phrase));
        places
            .flat_map(|place| &terms.terms[place])
            .map(|term| term.span.line)
            .collect()
    }

    /// The outcome, if the phrase stands only in lines that are `always` shown, and should depend on the input.
    fn in_fixed_text(
        &self,
        siblings: &[Option<Wanted>],
        always: &HashSet<&str>,
    ) -> Option<CheckOutcome> {
        let answer = self.view.answer()?;
        let lines = self.lines_in(answer);
        let first = answer.line(*lines.first()?);
        if !lines
            .iter()
            .all(|&line| always.contains(answer.line(line).trim()))
        {
            return None;
        }
        let lacks_it = |other: &Wanted| self.lines_in(Passage::all(&other.phrases)).is_empty();
        let is_pattern = matches!(self.check.assertion, Assertion::Regex { .. });
        // What the solution shows in most runs may be a heading that it only leaves out after bad input.
        let is_rare_in = |model: &Judge| {
            let runs = model.dialogue_runs();
            let shows_it = |run: &&&crate::run::Transcript| {
                !self.lines_in(Passage::all(&run.lines)).is_empty()
            };
            2 * runs.values().filter(shows_it).count() <= runs.len()
        };
        let depends_on_input = !is_pattern && siblings.iter().flatten().any(lacks_it)
            || self.view.judge.model().is_some_and(is_rare_in);
        depends_on_input.then(|| vacuous(format!("it shows {} whatever the input", quoted(first))))
    }

    /// The outcome, if the reply gives `rival` too, which the `askers` expect for other input.
    fn beside(
        &self,
        rival: &str,
        askers: &[&Wanted],
        always: &HashSet<&str>,
    ) -> Option<CheckOutcome> {
        if askers
            .iter()
            .any(|asker| asker.view.index == self.view.index)
        {
            return None;
        }
        let answer = self.view.answer()?;
        let terms = Terms::of(answer);
        let theirs = terms.places(rival);
        let own: Vec<_> = self
            .phrases
            .iter()
            .flat_map(|phrase| terms.places(phrase))
            .collect();
        let failure = |found: String, span: Option<Span>| {
            Failure::new(quoted(&self.phrases[0]), found).at(span)
        };
        // `Not a leap year` holds `leap year`, but does not say it.
        let is_denied = |own: &std::ops::Range<usize>| {
            theirs.iter().any(|other| {
                other.len() > own.len() && other.start <= own.start && own.end <= other.end
            })
        };
        let denies = |phrase: &str| NEGATIONS.has_any(&words(phrase));
        let first = own.first()?;
        if own.iter().all(is_denied) && denies(rival) && !self.phrases.iter().any(|own| denies(own))
        {
            return Some(CheckOutcome::Fail(failure(
                format!("it says {}", quoted(rival)),
                terms.span(&theirs[0]),
            )));
        }
        // Two lines that differ only in their phrases are two answers.
        let frame = |place: &std::ops::Range<usize>| {
            let line = terms.terms[place.start].span.line;
            let before = terms.terms[..place.start]
                .iter()
                .rev()
                .take_while(|term| term.span.line == line);
            let after = terms.terms[place.end..]
                .iter()
                .take_while(|term| term.span.line == line);
            (
                line,
                before
                    .chain(after)
                    .map(|term| &*term.text)
                    .collect::<Vec<_>>(),
            )
        };
        let (own_line, own_frame) = frame(first);
        let other = theirs.iter().take(MOST_RIVALS).find(|place| {
            let (line, frame) = frame(place);
            line != own_line && frame == own_frame && !always.contains(answer.line(line).trim())
        })?;
        let model = self.view.moved(self.view.judge.model()?, self.view.index);
        if Terms::of(model.whole()?).find(rival, 0).is_some() {
            return None;
        }
        let found = failure(format!("it also says {}", quoted(rival)), terms.span(other))
            .at(terms.span(first));
        Some(
            match askers
                .iter()
                .any(|asker| std::ptr::eq(asker.check, self.check))
            {
                true => CheckOutcome::Fail(found),
                false => found
                    .doubt("Rule out the other answers with `no_text`, or use a `choice` reader."),
            },
        )
    }
}
