//! The `number` check. The finder ranks a reply's slots; the expected value only confirms one, and
//! only if no rival has as good a claim.

mod absent;
mod pairs;
mod rivals;

use std::collections::{BTreeMap, HashSet};

use minijinja::{Error, ErrorKind};

use super::questions::{Question, SAY_HOW_EXACT, accepted};
use crate::judge::outcome::{CheckOutcome, Checked, Failure, listed};
use crate::judge::reading::candidates;
use crate::judge::reply::Reply;
use crate::judge::scope::ReplyView;
use crate::output::locate::{Candidate, Standing, workings};
use crate::output::numbers::{
    CURRENCY_SIGNS, MINUS_SIGNS, Notation, Number, SHORTEST_LIST, Source, in_line,
};
use crate::output::tolerance::Expected;
use crate::spec::{After, Assertion};
use crate::text::tokens;

/// The most numbers that one failure marks.
const MOST_MARKS: usize = 20;

/// One case of the check.
struct Trial<'a> {
    view: &'a ReplyView<'a>,
    wanted: &'a Expected,
    /// The reply's slots, the likeliest first.
    ranked: Vec<Candidate<'a>>,
}

impl<'a> Trial<'a> {
    fn is_right(&self, one: &Candidate) -> bool {
        accepted(one, self.wanted).is_some()
    }

    fn slot(&self, like: &Candidate) -> Option<&Candidate<'a>> {
        let id = like.number().slot.id;
        self.ranked.iter().find(|one| one.number().slot.id == id)
    }
}

/// What is known of a slot over all the check's cases.
struct Record<'a> {
    is_always_right: bool,
    /// It holds one value, though the expected one changes.
    stands_still: bool,
    /// The other checks that expect what it holds.
    answers: Vec<&'a Question<'a>>,
    /// It holds what the formula of some other check gives.
    follows_another: bool,
}

impl Record<'_> {
    fn answers_another(&self) -> bool {
        !self.answers.is_empty()
    }
}

pub struct Search<'a> {
    question: &'a Question<'a>,
    /// The other checks of numbers in the same part of a run.
    others: Vec<&'a Question<'a>>,
    trials: BTreeMap<usize, Trial<'a>>,
    records: BTreeMap<usize, Record<'a>>,
    workings: HashSet<(usize, usize)>,
}

impl<'a> Search<'a> {
    pub fn new(question: &'a Question<'a>, all: &'a [Question<'a>]) -> Self {
        let own = question
            .views
            .iter()
            .filter_map(|view| Some((view, question.numbers.get(&view.index)?.first()?)));
        let found = candidates(&Vec::from_iter(own.clone().map(|(view, _)| view.reply)));
        let inputs = own.clone().map(|(view, _)| {
            let typed = view.case().input.iter().map(|line| &line.text);
            let numbers = typed.flat_map(|text| in_line(0, text, Notation::Usual));
            numbers.map(|one| one.value).collect()
        });
        let inputs: Vec<Vec<f64>> = inputs.collect();
        let trials = own.zip(&found).map(|((view, wanted), found)| {
            let mut ranked = question.asked.rank(found);
            ranked.retain(|one| !one.is_in_menu);
            (
                view.index,
                Trial {
                    view,
                    wanted,
                    ranked,
                },
            )
        });
        let others = all
            .iter()
            .filter(|other| question.is_beside(other) && !other.numbers.is_empty());
        let mut search = Self {
            question,
            others: others.collect(),
            trials: trials.collect(),
            records: BTreeMap::new(),
            workings: workings(&found, &inputs),
        };
        let slots = search.trials.values().flat_map(|trial| &trial.ranked);
        let slots: BTreeMap<usize, &Candidate> =
            slots.map(|one| (one.number().slot.id, one)).collect();
        search.records = slots
            .into_iter()
            .map(|(id, one)| (id, search.learn(one, all)))
            .collect();
        search
    }

    fn learn(&self, slot: &Candidate, all: &'a [Question<'a>]) -> Record<'a> {
        let shown: Vec<_> = self
            .trials
            .values()
            .filter_map(|trial| Some((trial, trial.slot(slot)?)))
            .collect();
        let holds = |one: &Candidate, all: &[Expected]| {
            all.iter().any(|wanted| accepted(one, wanted).is_some())
        };
        let (first_trial, first) = shown[0];
        let is_always_right = shown.iter().all(|(trial, one)| trial.is_right(one));
        let is_open = !is_always_right && !slot.number().slot.is_copy();
        let is_answered = |other: &&Question| {
            let beside = shown.iter().filter(|_| self.question.is_beside(other));
            let asked =
                beside.filter_map(|(trial, one)| Some(holds(one, other.numbers_for(trial.view)?)));
            asked.reduce(|all, one| all && one).unwrap_or_else(|| {
                other.asked.is_other_than(&self.question.asked)
                    && always_answers(other, slot.number())
            })
        };
        Record {
            is_always_right,
            stands_still: shown
                .iter()
                .all(|(_, one)| one.number().value == first.number().value)
                && shown
                    .iter()
                    .any(|(trial, _)| trial.wanted.value() != first_trial.wanted.value()),
            answers: all
                .iter()
                .filter(|_| !is_always_right)
                .filter(is_answered)
                .collect(),
            follows_another: is_open
                && self.others.iter().any(|other| {
                    shown.iter().all(|(trial, one)| {
                        other
                            .numbers_in(trial.view)
                            .is_some_and(|all| holds(one, &all))
                    })
                }),
        }
    }

    fn record(&self, one: &Candidate) -> &Record<'a> {
        &self.records[&one.number().slot.id]
    }

    pub fn outcome(&self, view: &ReplyView) -> Checked {
        let Assertion::Number {
            number,
            tolerance,
            anywhere,
            ..
        } = &self.question.check.assertion
        else {
            unreachable!("it is a `number` check");
        };
        let is_one = view.expected(number, *tolerance)?.len() == 1;
        let Some(trial) = self.trials.get(&view.index).filter(|_| is_one) else {
            let kind = if is_one {
                ErrorKind::UndefinedError
            } else {
                ErrorKind::InvalidOperation
            };
            return Err(Error::new(kind, "a list is not a number"));
        };
        let asked = &self.question.asked;
        let named = trial
            .ranked
            .iter()
            .filter(|one| !asked.needs_name() || asked.is_named(&one.words));
        let named: Vec<&Candidate> = named.collect();
        if *anywhere {
            let readings = named
                .iter()
                .flat_map(|one| one.numbers.iter().copied().chain(&one.respellings));
            let all = view.answer().numbers().filter(|_| !asked.needs_name());
            if let Some(right) = readings.chain(all).find(|one| trial.wanted.accepts(one)) {
                return Ok(CheckOutcome::Pass(vec![right.span]));
            }
        }
        // Another check's number may be equal by chance.
        let right = (named.iter())
            .filter(|one| trial.is_right(one) && self.may_answer(trial, one))
            .min_by_key(|one| self.record(one).answers_another());
        Ok(match right {
            Some(right) => self.confirm(trial, right, &named),
            None => self.without_answer(trial, &named),
        })
    }

    /// Whether a slot that holds the right number could be an answer. An echo or a fixed number is
    /// none if other cases show that it is right only by luck.
    fn may_answer(&self, trial: &Trial, one: &Candidate) -> bool {
        let slot = one.number().slot;
        if !slot.is_copy()
            || one.standing == Standing::Branch
                && (slot.source == Source::Fixed || self.record(one).is_always_right)
        {
            return true;
        }
        let computed = || {
            trial.ranked.iter().filter(|other| {
                !other.number().slot.is_copy() && !self.record(other).answers_another()
            })
        };
        let best_claim = computed().map(|other| other.claim).max().unwrap_or(0);
        // Only where each reply is asked for one number is another check sure to ask for the same thing.
        let is_alone = |trial: &Trial| {
            self.others
                .iter()
                .all(|other| other.numbers_for(trial.view).is_none())
        };
        let elsewhere =
            self.others
                .iter()
                .flat_map(|other| &other.numbers)
                .map(|(&index, wanted)| {
                    let mut numbers = Reply {
                        index,
                        ..trial.view.reply
                    }
                    .passage()
                    .unwrap_or_default()
                    .numbers();
                    let shown = numbers.find(|other| other.slot.id == slot.id)?;
                    Some(wanted.iter().any(|wanted| wanted.accepts(shown)))
                });
        let elsewhere: Vec<Option<bool>> = elsewhere.collect();
        let is_refuted = self.trials.values().all(is_alone)
            && elsewhere.contains(&Some(false))
            && (computed().next().is_some() || !elsewhere.contains(&None));
        let is_listed = slot.count >= SHORTEST_LIST && !self.question.asked.needs_name();
        self.record(one).is_always_right
            && !is_listed
            && (one.claim > best_claim || one.claim == best_claim && !is_refuted)
    }

    /// The outcome of a reply whose answer is `located`, and is not the expected number.
    fn differs(&self, trial: &Trial, located: &Candidate) -> CheckOutcome {
        let number = located.number();
        if !located.agrees_with_itself() {
            let found = format!(
                "it gives several numbers where one is asked for: {}",
                written(&located.numbers)
            );
            return CheckOutcome::Fail(self.failure(trial, found, &located.numbers));
        }
        let failure = self.failure(trial, format!("it shows {}", number.exact), &[number]);
        if trial.wanted.may_be_rounded_to(number) {
            failure.doubt(SAY_HOW_EXACT)
        } else if trial.wanted.may_be_grouped_as(number) {
            failure.doubt(
                "Add a case whose answer has seven digits, which shows how they are grouped.",
            )
        } else if trial.wanted.may_be_percent(number) {
            failure.doubt("Say in the assignment whether it is a fraction or a percentage.")
        } else if self.may_word_its_sign(trial, number) {
            failure.doubt("Say in the assignment how a negative number is shown.")
        } else {
            CheckOutcome::Fail(failure)
        }
    }

    /// Whether `number` is right but for its sign, which words or a dash may carry: `$5 over budget`.
    fn may_word_its_sign(&self, trial: &Trial, number: &Number) -> bool {
        if !trial.wanted.accepts(&number.negated()) {
            return false;
        }
        let line = trial.view.whole().line(number.span.line);
        if number.value < 0.0 {
            // As in `Discount: -$5`.
            return tokens(line.text)[number.tokens.clone()]
                .iter()
                .any(|one| one.is_sign(CURRENCY_SIGNS));
        }
        let lead = |one: &Number| {
            let mut signs = one.gap.chars().rev();
            signs.find(|&c| c != ' ' && !CURRENCY_SIGNS.contains(c))
        };
        let output = trial.view.output;
        let is_positive = |case: &&usize| {
            self.trials
                .get(case)
                .is_none_or(|other| *other.wanted.value() > 0)
        };
        let others = output.runs.keys().filter(is_positive);
        let lines = others.flat_map(|&case| output.reply(case, After::All).whole().content());
        let alike = lines.filter(|own| own.template == line.template);
        let leads: HashSet<_> = alike.flat_map(|own| &own.numbers).map(lead).collect();
        match leads.is_empty() && !self.trials.values().any(|other| *other.wanted.value() > 0) {
            true => lead(number).is_some_and(|c| c == '(' || MINUS_SIGNS.contains(c)),
            false => !leads.contains(&lead(number)),
        }
    }

    /// Adds the words of the slot `right` to the check, should a person find that it is the answer.
    fn teaching(&self, failure: Failure, right: &Candidate) -> Failure {
        let is_telling = self
            .trials
            .values()
            .flat_map(|trial| &trial.ranked)
            .all(|one| {
                one.words != right.words
                    || self.record(one).is_always_right && one.agrees_with_itself()
            });
        let words = if is_telling { &right.words[..] } else { &[] };
        self.question.teaching(failure, words)
    }

    fn labelled(&self) -> String {
        match &self.question.check.assertion {
            Assertion::Number {
                called,
                needs_name: true,
                ..
            } => format!(" labelled \"{}\"", called.join("\" or \"")),
            _ => String::new(),
        }
    }

    fn expecting(&self, wanted: &Expected) -> String {
        format!(
            "the number {wanted}{}{}",
            self.labelled(),
            wanted.give_or_take()
        )
    }

    fn failure(&self, trial: &Trial, found: String, marked: &[&Number]) -> Failure {
        let marks = marked.iter().rev().take(MOST_MARKS).rev();
        let values: Vec<_> = marked
            .iter()
            .map(|one| one.decimal().normalized())
            .collect();
        let kind = crate::output::template(&found);
        Failure::new(self.expecting(trial.wanted), found)
            .at(marks.map(|one| one.span))
            .resting_on((kind, values))
    }
}

/// Whether the slot of `like` has what `question` expects in each of its cases.
fn always_answers(question: &Question, like: &Number) -> bool {
    question.views.iter().all(|view| {
        let shown = view
            .answer()
            .numbers()
            .rfind(|one| one.slot.id == like.slot.id);
        let wanted = question.numbers.get(&view.index).into_iter().flatten();
        shown.is_some_and(|shown| wanted.clone().any(|wanted| wanted.accepts(shown)))
    })
}

fn written(numbers: &[&Number]) -> String {
    listed(numbers.iter().map(|number| &number.exact), ", ")
}
