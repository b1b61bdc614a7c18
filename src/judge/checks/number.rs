//! The `number` check: one number, at the same place in every case.

use std::collections::{BTreeSet, HashSet};

use minijinja::{Error, ErrorKind};

use crate::judge::Judge;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::reply::ReplyView;
use crate::read::answer::{self, Question};
use crate::read::numbers::Notation;
use crate::read::template::{SHORTEST_LIST, Source, Value};
use crate::read::tolerance::Expected;
use crate::read::vocabulary::{FOR_ZERO, NUMBER_WORDS};
use crate::read::{Finding, Span, labelled};
use crate::spec::{After, Assertion, Check};
use crate::text::{has_letters, quoted, tokens};

/// The most numbers that one failure marks.
const MOST_MARKS: usize = 20;

/// A case's reply, and the number that it should give.
pub type Case<'a> = (ReplyView<'a>, Expected);

/// The outcome of one case, and where its answer was read.
type Judged = (CheckOutcome, Option<Span>);

pub fn expected(view: &ReplyView, check: &Check) -> Result<Option<Expected>, Error> {
    let Assertion::Number {
        number, tolerance, ..
    } = &check.assertion
    else {
        return Ok(None);
    };
    match <[Expected; 1]>::try_from(view.expected(number, *tolerance)?) {
        Ok([one]) => Ok(Some(one)),
        Err(_) => Err(Error::new(
            ErrorKind::InvalidOperation,
            "a list is not a number",
        )),
    }
}

pub fn outcomes(
    check: &Check,
    label: &[String],
    anywhere: bool,
    cases: &[Case],
) -> Vec<CheckOutcome> {
    let Some(judge) = cases.first().map(|(view, _)| view.judge) else {
        return Vec::new();
    };
    let number = NumberCheck { check, label };
    let loosely = number.best(cases, NumberCheck::anywhere);
    let mut judged = match anywhere {
        true => loosely.clone(),
        false => number.best(cases, NumberCheck::at_one_place),
    };
    if passes(&judged) < passes(&loosely) {
        if judged
            .iter()
            .any(|(outcome, _)| matches!(outcome, CheckOutcome::Unsure(_)))
        {
            judge.ask_for_contrasts();
        }
        if judge
            .model()
            .is_some_and(|model| number.means_anywhere(model, cases))
        {
            judged = loosely;
        }
    }
    number.look_elsewhere(cases, &mut judged);
    let note = |((view, _), (outcome, span)): (&Case, Judged)| {
        view.note_answer(span);
        outcome
    };
    cases.iter().zip(judged).map(note).collect()
}

/// Whether `values` are a list whose last item is the expected number.
fn ends_right(question: &Question, values: &[&Value]) -> bool {
    let is_right = |last: &&Value| question.expected.accepts(&last.number);
    values.len() >= SHORTEST_LIST && values.last().is_some_and(is_right)
}

fn passes(judged: &[Judged]) -> usize {
    judged
        .iter()
        .filter(|(outcome, _)| outcome.is_pass())
        .count()
}

#[derive(Clone, Copy)]
struct NumberCheck<'a> {
    check: &'a Check,
    label: &'a [String],
}

impl NumberCheck<'_> {
    /// What `read` gives in the program's own notation, which is the one that suits most cases.
    fn best(
        &self,
        cases: &[Case],
        read: fn(&Self, &[Case], Notation) -> Vec<Judged>,
    ) -> Vec<Judged> {
        let mut best = read(self, cases, Notation::Usual);
        // `1,234` is one number, so it holds no 234.
        let is_other =
            |notation: &Notation| !matches!(notation, Notation::Usual | Notation::Ungrouped);
        if passes(&best) < cases.len() {
            for notation in cases[0].0.notations().into_iter().filter(is_other) {
                let other = read(self, cases, notation);
                if passes(&other) > passes(&best) {
                    best = other;
                }
            }
        }
        best
    }

    /// Those of a reply's `values` that may be the answer.
    fn candidates<'v>(
        &self,
        view: &ReplyView,
        values: &'v [Value],
        notation: Notation,
    ) -> Vec<&'v Value> {
        let mut candidates = view.outside_prompt(values);
        if !self.label.is_empty() {
            let passage = view.passage().unwrap_or_default();
            let labelled = labelled::find(passage, self.label, notation);
            let spans: BTreeSet<Span> = labelled.iter().map(|number| number.span).collect();
            candidates.retain(|value| spans.contains(&value.number.span));
        }
        candidates
    }

    fn at_one_place(&self, cases: &[Case], notation: Notation) -> Vec<Judged> {
        let judge = cases[0].0.judge;
        let templates = cases[0].0.templates(notation);
        let questions: Vec<Question> = cases
            .iter()
            .map(|(view, expected)| Question {
                reply: view.position(),
                expected,
                candidates: self.candidates(view, &templates.values[view.position()], notation),
                is_labelled: !self.label.is_empty(),
            })
            .collect();
        let others = self.other_checks(judge);
        let others: Vec<_> = others
            .iter()
            .map(|(view, one)| (view.position(), one))
            .collect();
        let findings = answer::find(&templates, &questions, &others);
        let judged = |(question, finding): (&Question, Finding<&Value>)| {
            let finding = match finding {
                // A file is data, with no closing line to single out the last of its numbers.
                Finding::Ambiguous(all)
                    if self.check.file.is_some() && ends_right(question, &all) =>
                {
                    Finding::Found(all[all.len() - 1])
                }
                finding => finding,
            };
            let span = finding.candidates().last().map(|value| value.number.span);
            (
                self.outcome(question.expected, &finding, &question.candidates),
                span,
            )
        };
        questions.iter().zip(findings).map(judged).collect()
    }

    fn anywhere(&self, cases: &[Case], notation: Notation) -> Vec<Judged> {
        let templates = cases[0].0.templates(notation);
        let judged = |(view, expected): &Case| {
            let shown = self.candidates(view, &templates.values[view.position()], notation);
            let right = shown.iter().rfind(|value| expected.accepts(&value.number));
            let failure =
                || self.failure(expected, format!("it shows {}", written(&shown)), &shown);
            let outcome = match shown.is_empty() {
                true => self.outcome(expected, &Finding::Nothing, &shown),
                false => CheckOutcome::of(right.is_some(), failure),
            };
            (outcome, right.map(|value| value.number.span))
        };
        cases.iter().map(judged).collect()
    }

    /// Whether the model solution itself has the numbers, but not as one answer.
    fn means_anywhere<'j>(&self, model: &'j Judge<'j>, cases: &[Case<'j>]) -> bool {
        let moved = |(view, expected): &Case<'j>| (view.moved(model, view.index), expected.clone());
        let cases: Vec<Case> = cases.iter().map(moved).collect();
        passes(&self.best(&cases, Self::at_one_place)) < passes(&self.best(&cases, Self::anywhere))
    }

    /// The cases of the spec's other `number` checks on the same part of a run.
    fn other_checks<'j>(&self, judge: &'j Judge<'j>) -> Vec<Case<'j>> {
        let mut cases = Vec::new();
        for criterion in &judge.spec.criteria {
            let is_other = |other: &&Check| {
                !std::ptr::eq(*other, self.check)
                    && (other.after, &other.file) == (self.check.after, &self.check.file)
                    && other.when.is_none()
            };
            for other in criterion.check.iter().filter(is_other) {
                let case = |index: usize| {
                    let view = ReplyView::for_check(judge, index, other).ok()?;
                    let expected = expected(&view, other).ok()??;
                    Some((view, expected))
                };
                cases.extend(
                    judge
                        .cases_of(&criterion.dialogue)
                        .into_iter()
                        .filter_map(case),
                );
            }
        }
        cases
    }

    fn labelled(&self) -> String {
        match self.label.is_empty() {
            true => String::new(),
            false => format!(" labelled \"{}\"", self.label.join("\" or \"")),
        }
    }

    fn failure(&self, expected: &Expected, found: String, marked: &[&Value]) -> Failure {
        let wanted = format!(
            "the number {expected}{}{}",
            self.labelled(),
            expected.give_or_take()
        );
        let marks = marked.iter().rev().take(MOST_MARKS).rev();
        Failure::new(wanted, found).at(marks.map(|value| value.number.span))
    }

    /// `shown` is all that the answer was chosen from.
    fn outcome(
        &self,
        expected: &Expected,
        finding: &Finding<&Value>,
        shown: &[&Value],
    ) -> CheckOutcome {
        let values = finding.candidates();
        let failure = |found: String| self.failure(expected, found, values);
        let it_shows = || failure(format!("it shows {}", written(values)));
        match finding {
            Finding::Found(value) if expected.accepts(&value.number) => CheckOutcome::Pass,
            Finding::Found(value) if expected.may_be_rounded_to(&value.number) => {
                it_shows().doubt("Give the check a `tolerance` that says how exact it must be.")
            }
            Finding::Found(value) if expected.may_be_grouped_as(&value.number) => it_shows().doubt(
                "Add a case whose answer has seven digits, which shows how they are grouped.",
            ),
            Finding::Found(_) => CheckOutcome::Fail(it_shows()),
            Finding::Contradictory(_) => CheckOutcome::Fail(failure(format!(
                "it gives several numbers where one is asked for: {}",
                written(values)
            ))),
            Finding::Ambiguous(_) => {
                failure(format!("its answer could be any of {}", written(values)))
                    .doubt("Give the check a `label`, or `anywhere = true` if any place will do.")
            }
            Finding::Nothing => match shown.iter().rfind(|value| expected.accepts(&value.number)) {
                Some(&value) => {
                    let why = match value.source {
                        Source::Fixed => "whatever the input",
                        _ => "only where it repeats the input",
                    };
                    let found = format!("it shows {} {why}", value.number.exact);
                    CheckOutcome::Fail(self.failure(expected, found, &[value]))
                }
                None => {
                    CheckOutcome::Absent(failure(format!("it shows no number{}", self.labelled())))
                }
            },
        }
    }

    /// Leaves to a person a reply with no answer, if the right one stands where the check does not look.
    fn look_elsewhere<'j>(&self, cases: &[Case<'j>], judged: &mut [Judged]) {
        let is_absent = |(outcome, _): &Judged| matches!(outcome, CheckOutcome::Absent(_));
        if !judged.iter().any(is_absent) {
            return;
        }
        let unlabelled = Self {
            label: &[],
            ..*self
        };
        let earlier = |(view, expected): &Case<'j>| {
            let after = After::Line(-2);
            (
                ReplyView {
                    after,
                    ..view.clone()
                },
                expected.clone(),
            )
        };
        let mut ways = Vec::new();
        if !self.label.is_empty() {
            let advice = "Add the program's word to the check's `label`.";
            let found = unlabelled.best(cases, Self::at_one_place);
            ways.push((found, "under another label", advice));
        }
        if self.check.after == After::Last && self.check.file.is_none() && passes(judged) == 0 {
            let cases: Vec<Case> = cases.iter().map(earlier).collect();
            let advice = "Say with `after` which reply holds the answer.";
            ways.push((
                self.best(&cases, Self::at_one_place),
                "before the last input",
                advice,
            ));
        }
        ways.retain(|(found, ..)| passes(found) == cases.len());
        let some_pass = passes(judged) > 0;
        for (at, ((view, expected), own)) in cases.iter().zip(judged).enumerate() {
            let CheckOutcome::Absent(failure) = &own.0 else {
                continue;
            };
            let elsewhere = ways.iter().find_map(|(found, how, advice)| {
                let span = found[at].1.filter(|span| self.is_free(view, *span))?;
                Some((span, format!("it shows {expected}, but {how}"), *advice))
            });
            let doubt = |(span, found, advice)| {
                Failure::new(&failure.expected, found)
                    .at([span])
                    .doubt(advice)
            };
            *own = match (spelt_out(view, expected, cases), elsewhere) {
                (_, Some(elsewhere)) => (doubt(elsewhere), None),
                (Some((span, word)), _) if some_pass && NUMBER_WORDS.has(&word) => {
                    (CheckOutcome::Pass, Some(span))
                }
                (Some((span, word)), _) => {
                    let advice =
                        "Ask for digits in the assignment, or choose a case with another answer.";
                    (
                        doubt((
                            span,
                            format!("it shows no number, but says {}", quoted(&word)),
                            advice,
                        )),
                        None,
                    )
                }
                (None, None) => continue,
            };
        }
    }

    /// Whether the number at `span` could be this check's: it has words, and none is another check's label.
    fn is_free(&self, view: &ReplyView, span: Span) -> bool {
        let whole = view.whole().unwrap_or_default();
        let owns_it = |other: &Check| match &other.assertion {
            Assertion::Number { label, .. } if label[..] != *self.label => {
                let labelled = labelled::find(whole, label, Notation::Usual);
                labelled.iter().any(|number| number.span == span)
            }
            _ => false,
        };
        (self.label.is_empty() || has_letters(whole.line(span.line)))
            && !view.judge.spec.checks().any(owns_it)
    }
}

/// A word of the reply that may stand for `expected`, as `one` or `no` may. A line that also comes
/// where another number is expected has none.
fn spelt_out(view: &ReplyView, expected: &Expected, cases: &[Case]) -> Option<(Span, String)> {
    let is_it = |word: &str| {
        let value = NUMBER_WORDS
            .position(word)
            .or(FOR_ZERO.has(word).then_some(0));
        value.is_some_and(|value| *expected.value() == value as u64)
    };
    let answer = view
        .answer()
        .filter(|_| !view.transcript().was_cut_short())?;
    let others = cases
        .iter()
        .filter(|(_, other)| other.value() != expected.value());
    let others: HashSet<&String> = others
        .filter_map(|(view, _)| view.answer())
        .flat_map(|answer| answer.lines)
        .collect();
    answer.written().find_map(|(line, text)| {
        let word = tokens(text)
            .into_iter()
            .find(|token| is_it(&token.folded()))
            .filter(|_| !others.contains(&text.to_owned()))?;
        Some((Span::of(line, &word), word.folded()))
    })
}

fn written(values: &[&Value]) -> String {
    listed(values.iter().map(|value| &value.number.exact), ", ")
}
