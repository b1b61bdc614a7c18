//! Whose answer a value is, by the words beside it.

use std::cmp::Ordering;

use itertools::Itertools;

use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::classes::MOST_LINES;
use crate::output::numbers::{Number, Source};
use crate::output::vocabulary::NO_VALUES;
use crate::output::{Line, Span, labels};
use crate::text::{self, is_blank, quoted};

pub const NAME_IT: &str = "Add the program's words for it to the check's `called`.";
pub const WHICH_IS_WHICH: &str = "its words do not settle which is which";

impl Question<'_> {
    /// How its `own` words and `theirs` fit it and `other`, against how they would the other way round.
    pub fn pairing(&self, other: &Self, [own, theirs]: [&[String]; 2]) -> Ordering {
        let lead = |words| {
            let named =
                i32::from(self.asked.is_named(words)) - i32::from(other.asked.is_named(words));
            (named, self.asked.claim(words) - other.asked.claim(words))
        };
        // `Rooms` beside `Rooms taken` is what it says, and no more.
        let plain = |short: &[String], long: &[String]| {
            let fit = |one: &Self| (one.asked.is_named(short), one.asked.claim(short));
            let is_part = short.iter().all(|word| long.contains(word));
            is_part.then(|| fit(self).cmp(&fit(other)))
        };
        let by_plain = plain(own, theirs).or(plain(theirs, own).map(Ordering::reverse));
        let kin = |words| self.asked.kinship(words) - other.asked.kinship(words);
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
        let label = |span: &Span| labels::of_span(view.answer(), *span, &all);
        // Where all have one label, such as `Student:`, the line above tells them apart.
        let is_alike =
            all.iter().map(label).all_equal() && all.iter().map(|one| one.line).all_unique();
        let words = |span: &Span| {
            let above = view.answer().before(span.line).content().next_back();
            let above =
                above.filter(|line| is_alike && all.iter().all(|one| one.line != line.index));
            (
                *span,
                above.map_or_else(|| label(span), |line| text::words(line.text)),
            )
        };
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

    /// A doubt, if the right answer at `own` lacks the name that the reply gives to an echo, or to no
    /// value at all. The right one may then be a stray print.
    pub fn named_elsewhere(
        &self,
        view: &ReplyView,
        own: Span,
        words: &[String],
        expected: String,
    ) -> Option<CheckOutcome> {
        let (asked, answer) = (&self.asked, view.answer());
        let is_named = asked.is_named(words);
        // In `Found 1 at index 8`, the name reaches the 1 but touches the echo.
        let leads_to_echo = |line: &Line| {
            let mut pairs = line.numbers.windows(2).filter(|two| two[0].span == own);
            pairs.any(|two| {
                let [before, between] = [0, 1].map(|at| text::words(&two[at].gap));
                two[1].slot.source == Source::Echo
                    && !asked.is_named(&before)
                    && between.split_last().is_some_and(|(last, rest)| {
                        !rest.is_empty()
                            && !asked.is_named(rest)
                            && asked.is_named(std::slice::from_ref(last))
                    })
            })
        };
        let right = answer.numbers().find(|one| one.span == own);
        let names_echo = |line: &Line| {
            let is_echo = |one: &Number| {
                one.slot.is_input
                    && !one.span.overlaps(own)
                    && right.is_none_or(|right| right.value != one.value)
            };
            line.numbers.iter().any(is_echo) && {
                let all = labels::of(line, labels::above(answer, line));
                let mut named = line
                    .numbers
                    .iter()
                    .zip(all)
                    .filter(|(_, words)| asked.is_named(words));
                named.any(|(one, _)| is_echo(one) && (one.slot.is_copy() || line.index != own.line))
            }
        };
        let names_nothing = |line: &Line| {
            let (label, value) = line.text.split_once([':', '=']).unwrap_or_default();
            let (label, held) = (text::words(label), text::words(value));
            let is_none = held
                .iter()
                .all(|word| word == "none" || NO_VALUES.has(word));
            let is_given = || view.given().any(|given| given.trim() == value.trim());
            line.numbers.is_empty()
                && line.index != own.line
                && !is_blank(value)
                && (!label.is_empty() && label == asked.labels() && label != words && is_given()
                    || asked.is_named(&label) && held.len() <= 1
                    || is_none && asked.claim(&label) > asked.claim(words))
        };
        let may_name_echo = asked.has_names() && !asked.is_akin_to_name(words);
        let mut lines = answer.content().take(MOST_LINES);
        let line = lines.find(|line| match is_named {
            true => leads_to_echo(line),
            false => names_nothing(line) || may_name_echo && names_echo(line),
        })?;
        let found = format!(
            "it has the right answer, but also says {}",
            quoted(line.text)
        );
        let failure = Failure::new(expected, found)
            .at([own, line.span()])
            .resting_on((words, &line.template));
        Some(self.teaching(failure, words).doubt(NAME_IT))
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
}
