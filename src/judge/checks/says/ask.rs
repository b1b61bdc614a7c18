//! The question for a person about words that the spec does not settle, and what the spec may learn.

use super::{Classes, Example};
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::output::phrases::{self, Term};
use crate::output::verdict::SAYS_YES;
use crate::output::{Line, classes};
use crate::spec::Reader;
use crate::text::quoted;

/// A phrase that is added to the spec has at most this many words.
const LONGEST_PHRASE: usize = 8;

impl<'a> Classes<'a> {
    /// The question for a person: whether these words mean the right answer.
    pub(super) fn ask(&'a self, own: &'a Example, failure: Failure) -> CheckOutcome {
        let is_telling = |line: &&&Line| {
            let wording = classes::wording(line);
            self.examples
                .values()
                .all(|other| other.class == own.class || !other.wording.contains(&wording))
        };
        let line = own
            .lines
            .iter()
            .filter(is_telling)
            .max_by_key(|line| classes::may_answer(line));
        let found = match line {
            Some(line) => format!(
                "it says {}, in words that the spec does not settle",
                quoted(line.text)
            ),
            None => "its words do not settle which answer it gives".to_owned(),
        };
        let marks = line.map_or(failure.marks, |line| vec![line.span()]);
        let failure = Failure {
            found,
            marks,
            ..failure
        }
        .resting_on(&own.wording);
        let phrase = line.and_then(|line| self.phrase(own, line));
        match self.reader {
            Some((name, Reader::Verdict { .. })) => {
                let list = if own.class == SAYS_YES {
                    "about"
                } else {
                    "opposite"
                };
                failure
                    .teaching(&["read", name, "verdict", list], phrase)
                    .doubt("Add the program's words to the reader's `about` or `opposite`.")
            }
            Some((name, _)) => failure
                .teaching(&["read", name, "choice", &own.class], phrase)
                .doubt("Add the program's words to the `choice` reader."),
            None => failure.doubt("Give the check a `choice` reader with the program's words."),
        }
    }

    /// The longest stretch of `line` that every reply with its wording has.
    fn phrase(&'a self, own: &'a Example, line: &Line) -> Option<String> {
        let terms = phrases::of_line(line);
        let alike = self
            .of_class(&own.class)
            .flat_map(|one| &one.lines)
            .filter(|other| other.template == line.template);
        let alike: Vec<Vec<Term>> = alike.map(|other| phrases::of_line(other)).collect();
        let is_value = |term: &Term| {
            let mut numbers = line
                .numbers
                .iter()
                .filter(|one| one.span.overlaps(term.span));
            term.is_echo
                || numbers.any(|one| one.slot.is_input && one.slot.is_copy() || one.exact.len() > 1)
        };
        let mut stretches = (1..=LONGEST_PHRASE)
            .rev()
            .flat_map(|length| terms.windows(length));
        let found = stretches.find(|stretch| {
            let phrase: Vec<String> = stretch.iter().map(|term| term.text.clone()).collect();
            !stretch.iter().any(is_value)
                && alike
                    .iter()
                    .all(|other| !phrases::places(other, &phrase, Term::says).is_empty())
        });
        found.map(phrases::joined)
    }
}
