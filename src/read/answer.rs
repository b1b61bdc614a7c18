//! Finds the one number that answers each case, at the same place in all of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::Finding;
use super::template::{Place, SHORTEST_LIST, Source, Templates, Value};
use super::tolerance::Expected;

/// What a check expects of one reply.
pub struct Question<'a> {
    /// The reply's index in the templates.
    pub reply: usize,
    pub expected: &'a Expected,
    /// The values that may be the answer: those with the check's label, and none of a prompt.
    pub candidates: Vec<&'a Value>,
    /// A labelled number is an answer even where it always equals some item of the input.
    pub is_labelled: bool,
}

/// How the values of one place fare in the questions that show it.
#[derive(Default)]
struct Record {
    right: usize,
    wrong: usize,
    /// The different values that it is right with.
    right_values: HashSet<String>,
}

struct Search<'a> {
    templates: &'a Templates,
    questions: &'a [Question<'a>],
    /// What the spec's other checks expect of each reply.
    others: &'a [(usize, &'a Expected)],
    records: BTreeMap<Place, Record>,
}

/// The answer to each question. A found answer may still be wrong.
pub fn find<'a>(
    templates: &'a Templates,
    questions: &'a [Question<'a>],
    others: &'a [(usize, &'a Expected)],
) -> Vec<Finding<&'a Value>> {
    let mut records: BTreeMap<Place, Record> = BTreeMap::new();
    for question in questions {
        for (place, value) in last_at_each_place(question) {
            let record = records.entry(place).or_default();
            if question.expected.accepts(&value.number) {
                record.right += 1;
                record.right_values.insert(value.number.exact.clone());
            } else {
                record.wrong += 1;
            }
        }
    }
    let search = Search {
        templates,
        questions,
        others,
        records,
    };
    let answers = questions.iter().map(|question| search.answer(question));
    answers.collect()
}

fn last_at_each_place<'a>(question: &Question<'a>) -> BTreeMap<Place, &'a Value> {
    let values = question.candidates.iter();
    values.map(|&value| (value.place, value)).collect()
}

impl<'a> Search<'a> {
    fn record(&self, value: &Value) -> &Record {
        &self.records[&value.place]
    }

    fn answer(&self, question: &Question<'a>) -> Finding<&'a Value> {
        let is_right = |value: &Value| question.expected.accepts(&value.number);
        let not_echoed = question
            .candidates
            .iter()
            .filter(|value| value.source != Source::Echo);
        let with_own: HashSet<usize> = not_echoed.map(|value| value.place.slot).collect();
        let is_in_echoed_list =
            |value: &Value| value.repeats >= SHORTEST_LIST && !with_own.contains(&value.place.slot);
        let mut values: Vec<&Value> = last_at_each_place(question).into_values().collect();
        values.retain(|value| {
            (question.is_labelled || !is_in_echoed_list(value))
                && (is_right(value) || !self.answers_another(question, value))
        });
        // The likeliest first: what is said once, is most often right, and is said last.
        values.sort_by_key(|value| {
            let record = self.record(value);
            let order = Reverse(value.number.span);
            (
                self.is_trace(value),
                Reverse(record.right),
                record.wrong,
                order,
            )
        });
        let (computed, copied): (Vec<&Value>, Vec<&Value>) =
            values.into_iter().partition(|value| match value.source {
                Source::Computed => true,
                Source::Echo => question.is_labelled,
                Source::Fixed => false,
            });
        let never_wrong = |value: &&&Value| self.record(value).wrong == 0;
        let Some(&best) = computed.first() else {
            return self.among_copies(question, &copied);
        };
        if is_right(best) {
            return self.with_its_repeats(question, best);
        }
        match (
            computed.iter().find(never_wrong),
            copied.iter().find(never_wrong),
        ) {
            // A line that only some runs add, such as a total after a discount, has the last word.
            (Some(&other), _) if !self.is_trace(other) && other.number.span > best.number.span => {
                self.with_its_repeats(question, other)
            }
            (Some(&other), _) => Finding::Ambiguous(vec![best, other]),
            (None, Some(&copy)) if !self.is_refuted(copy) => Finding::Ambiguous(vec![best, copy]),
            _ => self.with_its_repeats(question, best),
        }
    }

    /// The answer in a reply whose numbers are all echoes or fixed text.
    fn among_copies(&self, question: &Question<'a>, values: &[&'a Value]) -> Finding<&'a Value> {
        let Some(&best) = values.first() else {
            return Finding::Nothing;
        };
        let is_echo = best.source == Source::Echo;
        let fixed = values.iter().find(|value| value.source == Source::Fixed);
        if !question.expected.accepts(&best.number) {
            return Finding::Found(fixed.unwrap_or(&best));
        }
        let is_luck = self.record(best).wrong > 0;
        match fixed {
            Some(&fixed) if is_echo && (is_luck || self.is_refuted(best)) => Finding::Found(fixed),
            _ if is_echo && is_luck => Finding::Nothing,
            _ if !is_echo
                && self.templates.is_everywhere(best)
                && (is_luck || self.is_refuted(best)) =>
            {
                Finding::Nothing
            }
            _ => self.with_its_repeats(question, best),
        }
    }

    /// `value`, unless its slot holds other values in this reply too.
    fn with_its_repeats(&self, question: &Question<'a>, value: &'a Value) -> Finding<&'a Value> {
        let in_slot = question.candidates.iter().copied();
        let repeats: Vec<&Value> = in_slot
            .filter(|other| other.place.slot == value.place.slot)
            .collect();
        let is_right = question.expected.accepts(&value.number);
        let agree = |other: &&Value| other.number.value == value.number.value;
        // Being right with two different values shows that a position in a list is no luck.
        let is_proven = self.record(value).right_values.len() > 1;
        // The same words with another number may be a second answer, or a label that was copied.
        let is_rival = |other: &&Value| {
            other.is_sole_value
                && other.source == Source::Computed
                && !question.expected.accepts(&other.number)
                && !self.is_expected_by_another(question, other)
        };
        match value.place.nth {
            _ if repeats.iter().all(agree) => Finding::Found(value),
            Some(_)
                if is_right && repeats.len() < SHORTEST_LIST && repeats.iter().any(is_rival) =>
            {
                Finding::Ambiguous(repeats)
            }
            Some(_) if repeats.len() < SHORTEST_LIST || is_proven || !is_right => {
                Finding::Found(value)
            }
            None if self.templates.is_usually_single(value) => Finding::Contradictory(repeats),
            None if !is_right || self.record(value).wrong > 0 => Finding::Contradictory(repeats),
            _ => Finding::Ambiguous(repeats),
        }
    }

    /// Whether `value` ends a list or a running total, whose length changes with the input.
    fn is_trace(&self, value: &Value) -> bool {
        value.place.nth.is_none() && !self.templates.is_usually_single(value)
    }

    /// Whether `value` is what another check expects of the same reply, and is never right for this one.
    fn answers_another(&self, question: &Question, value: &Value) -> bool {
        self.record(value).right == 0 && self.is_expected_by_another(question, value)
    }

    fn is_expected_by_another(&self, question: &Question, value: &Value) -> bool {
        let mut others = self.others.iter();
        others.any(|(reply, other)| *reply == question.reply && other.accepts(&value.number))
    }

    /// Whether the place of `value` shows, in the case of another check, that it is not the answer.
    /// Only where each reply is asked for one number is that check sure to ask for the same thing.
    fn is_refuted(&self, value: &Value) -> bool {
        let mut asked: BTreeMap<usize, usize> = BTreeMap::new();
        let own = self.questions.iter().map(|question| question.reply);
        for reply in own.chain(self.others.iter().map(|(reply, _)| *reply)) {
            *asked.entry(reply).or_default() += 1;
        }
        let is_wrong = |(reply, expected): &(usize, &Expected)| {
            let mut values = self.templates.values[*reply].iter();
            values.any(|other| other.place == value.place && !expected.accepts(&other.number))
        };
        asked.values().all(|&count| count == 1) && self.others.iter().any(is_wrong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::template::tests::learnt;

    /// A typed line, the reply and the expected number.
    type Run = (&'static str, &'static str, i64);

    /// The findings for `runs`. Those from the position `own` on belong to another check.
    fn findings(runs: &[Run], own: usize) -> String {
        let replies: Vec<_> = runs
            .iter()
            .map(|&(typed, reply, _)| (typed, reply))
            .collect();
        let templates = learnt(&replies);
        let expect = |run: &(_, _, i64)| Expected::new(&run.2.into(), None).unwrap();
        let expected: Vec<Expected> = runs.iter().map(expect).collect();
        let question = |reply: usize| Question {
            reply,
            expected: &expected[reply],
            candidates: templates.values[reply].iter().collect(),
            is_labelled: false,
        };
        let questions: Vec<Question> = (0..own).map(question).collect();
        let others: Vec<_> = expected.iter().enumerate().skip(own).collect();
        let findings = find(&templates, &questions, &others);
        let word = |one: &Finding<&Value>| one.summary(|value| value.number.exact.clone());
        let words: Vec<String> = findings.iter().map(word).collect();
        words.join(" ")
    }

    #[test]
    fn every_case_is_judged_at_one_place() {
        let examples: [(&[Run], &str); 10] = [
            (
                &[("4", "Sum 10, mean 2", 10), ("9", "Sum 45, mean 5", 45)],
                "10 45",
            ),
            (
                &[
                    ("1", "a 3 b 4", 3),
                    ("2", "a 5 b 6", 5),
                    ("0", "a 8 b 7", 7),
                ],
                "3 5 8",
            ),
            (&[("0 4", "0 + 4 = 0", 4), ("3 5", "3 + 5 = 15", 8)], "0 15"),
            (
                &[("1", "Is 5", 5), ("2", "Is 6", 6), ("3", "Is 4\nIs 7", 7)],
                "5 6 several",
            ),
            (
                &[("2", "1 2 3 4", 3), ("3", "1 2 3 4 5 6 7 8 9", 6)],
                "several several",
            ),
            (
                &[("2", "at 1\nat 3", 3), ("3", "at 1\nat 3\nat 6", 6)],
                "? ?",
            ),
            (
                &[("2", "at 1\nat 3\nSum 3", 3), ("1", "at 1\nSum 1", 1)],
                "3 1",
            ),
            (
                &[("5", "Total 50", 50), ("20", "Total 200\nYou pay 180", 180)],
                "50 180",
            ),
            (&[("3 4", "7", 7), ("1 1", "7", 2)], "- 7"),
            (
                &[("2 6 8", "Got 2 6 8", 6), ("1 3 4", "Got 1 3 4", 3)],
                "- -",
            ),
        ];
        for (runs, expected) in examples {
            assert_eq!(findings(runs, runs.len()), expected, "{runs:?}");
        }
    }

    #[test]
    fn other_checks_show_what_is_an_echo_or_fixed() {
        let examples: [(&[Run], &str); 5] = [
            (
                &[
                    ("7", "Digits of 7 make 0", 7),
                    ("45", "Digits of 45 make 5", 9),
                ],
                "0",
            ),
            (
                &[("7", "Sum 7 of 1 digit", 7), ("45", "Sum 9 of 2 digits", 9)],
                "7",
            ),
            (
                &[
                    ("101", "Was 100\nNow -1", 100),
                    ("30", "Was 100\nNow 70", 70),
                ],
                "-1",
            ),
            (&[("0", "0 coins", 0), ("30", "0 coins", 2)], "-"),
            (&[("12", "12 becomes 13", 12)], "?"),
        ];
        for (runs, expected) in examples {
            assert_eq!(findings(runs, 1), expected, "{runs:?}");
        }
    }
}
