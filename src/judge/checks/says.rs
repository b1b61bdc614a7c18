//! The `says` check: one of several answers, in the spec's words or in the program's own.

use std::collections::{BTreeMap, HashSet};

use minijinja::Error;

use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::reading::Reading;
use crate::judge::reply::ReplyView;
use crate::read::template::without_echoed_text;
use crate::read::{Finding, Span, polarity};
use crate::spec::{Expr, Reader};
use crate::text::{Kind, quoted};

/// A reply's wording is taken from this many lines; more are a flood.
const MOST_LINES: usize = 200;

/// What one reply says.
pub struct Said {
    /// The choice that is right, and the phrases that the spec has for it.
    expected: String,
    phrases: Vec<String>,
    /// The choice whose phrase the reply has.
    named: Finding<(String, Span)>,
    /// Each pair of neighbouring words, without numbers and echoes.
    wording: HashSet<(String, String)>,
    lines: Vec<Span>,
}

pub fn read(view: &ReplyView, says: &Expr, reader: Option<&str>) -> Result<Said, Error> {
    let expected = says.value(&view.variables_for(says)?)?.to_string();
    let (mut named, mut phrases) = (Finding::Nothing, Vec::new());
    if let Some((name, Reader::Choice(choices))) =
        reader.map(|name| (name, &view.judge.spec.readers[name]))
    {
        phrases.extend(
            choices
                .get(&expected)
                .into_iter()
                .flat_map(|all| all.to_vec()),
        );
        let choice = |reading: Reading| (reading.values()[0].to_string(), reading.spans()[0]);
        named = (*view.finding(name)?).clone().map(choice);
    }
    let lines = view.answer().unwrap_or_default().written().take(MOST_LINES);
    let given = view.given();
    let mut wording = HashSet::new();
    for (_, text) in lines.clone() {
        let tokens = without_echoed_text(text, &given);
        let words = tokens
            .iter()
            .filter(|token| token.kind == Kind::Word || token.is_sign("+()"));
        let words = words.map(|word| word.folded().trim_end_matches('s').to_owned());
        let words: Vec<String> = ["^".to_owned()]
            .into_iter()
            .chain(words)
            .chain(["$".to_owned()])
            .collect();
        wording.extend(words.windows(2).map(|two| (two[0].clone(), two[1].clone())));
    }
    Ok(Said {
        expected,
        phrases,
        named,
        wording,
        lines: lines.map(|(line, text)| Span::line(line, text)).collect(),
    })
}

impl Said {
    fn names(&self, choice: &str) -> bool {
        matches!(&self.named, Finding::Found((name, _)) if name == choice)
    }

    fn failure(&self, found: String) -> Failure {
        let expected = match self.phrases.first() {
            Some(phrase) => format!("{}, in any wording", quoted(phrase)),
            None => format!("a reply that means {}", quoted(&self.expected)),
        };
        Failure::new(expected, found).among(self.lines.iter().copied())
    }
}

pub fn outcomes(cases: &[(ReplyView, Said)]) -> Vec<CheckOutcome> {
    // What all the replies to the cases of one choice have in common.
    let mut common: BTreeMap<&str, HashSet<&(String, String)>> = BTreeMap::new();
    for (_, said) in cases {
        let shared = common.entry(&said.expected);
        let shared = shared.or_insert_with(|| said.wording.iter().collect());
        shared.retain(|pair| said.wording.contains(pair));
    }
    let reads_as = |said: &Said, choice: &str| {
        common[choice]
            .iter()
            .all(|pair| said.wording.contains(pair))
    };
    let outcome = |(view, said): &(ReplyView, Said)| {
        if let Some(outcome) = by_phrase(view, said, cases) {
            return outcome;
        }
        let is_alike = |(_, other): &&(ReplyView, Said)| {
            other.expected != said.expected
                && reads_as(said, &other.expected)
                && reads_as(other, &said.expected)
        };
        let mut siblings = cases
            .iter()
            .filter(|(_, other)| other.expected == said.expected);
        let found = match cases.iter().find(is_alike) {
            _ if view.transcript().was_cut_short()
                || said.lines.is_empty() && !said.phrases.is_empty() =>
            {
                return CheckOutcome::Absent(said.failure("it shows no reply".into()));
            }
            Some(_) => "it replies as it does to input that should get another answer",
            None if siblings.any(|(view, other)| says_its_phrase(view, other)) => {
                "it does not say so here, though it does for other input"
            }
            None if common.len() < 2 => {
                let found = "its words are none that the spec knows".into();
                return said
                    .failure(found)
                    .doubt("Add them to the `choice` reader, or add a case with another answer.");
            }
            None => return CheckOutcome::Pass,
        };
        CheckOutcome::Fail(said.failure(found.into()))
    };
    cases.iter().map(outcome).collect()
}

/// Whether the reply has the right phrase, and does not deny it as `Leap year? No` does.
fn says_its_phrase(view: &ReplyView, said: &Said) -> bool {
    said.names(&said.expected) && !denies(view, said)
}

fn denies(view: &ReplyView, said: &Said) -> bool {
    let is_denial = |&(_, text): &(usize, &str)| {
        let polarity = polarity::of(text, &said.phrases);
        polarity.is_on_subject() && polarity.sign < 0
    };
    let mut lines = view.answer().unwrap_or_default().written().take(MOST_LINES);
    lines.any(|line| is_denial(&line))
}

/// The outcome, if the spec's phrases settle it.
fn by_phrase(view: &ReplyView, said: &Said, cases: &[(ReplyView, Said)]) -> Option<CheckOutcome> {
    let fail =
        |found: String, span: Option<Span>| Some(CheckOutcome::Fail(said.failure(found).at(span)));
    if denies(view, said) {
        return fail(format!("it denies {}", quoted(&said.phrases[0])), None);
    }
    let (name, span) = match &said.named {
        Finding::Found(one) => one,
        Finding::Contradictory(all) => {
            return fail("it gives several answers".into(), Some(all[0].1));
        }
        Finding::Ambiguous(_) | Finding::Nothing => return None,
    };
    // A program may have one word in several of its answers, as in `you win` and `you do not win`.
    let wording = |view: &ReplyView, span: &Span| {
        view.whole()
            .map(|all| crate::text::signature(all.line(span.line)))
    };
    let mut sharers = cases
        .iter()
        .filter(|(_, other)| other.expected != said.expected && other.names(name));
    let in_other_sentence = |(other_view, other): &(ReplyView, Said)| {
        let spans = other.named.candidates().iter().map(|(_, span)| span);
        spans
            .map(|theirs| wording(other_view, theirs))
            .all(|theirs| theirs != wording(view, span))
    };
    if *name == said.expected {
        view.note_answer([*span]);
        return Some(CheckOutcome::Pass);
    }
    match sharers.any(|sharer| sharer.1.expected == *name && in_other_sentence(sharer)) {
        true => None,
        false => fail(format!("it says {}", quoted(name)), Some(*span)),
    }
}
