//! What a reply means beside the program's replies for the other answers.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Classes, Example};
use crate::judge::reading::Reading;
use crate::output::classes::Mention;
use crate::output::verdict::SAYS_NO;
use crate::output::vocabulary::{COMPLAINTS, EMPTY, NEGATIONS};
use crate::output::{Line, Located, phrases};
use crate::spec::Reader;
use crate::text::words;

impl<'a> Classes<'a> {
    /// Whether every reply opens with one answer, and some then give another in a different sentence.
    /// The first may be a banner, such as `Prime checker`, or an answer that lacks its `if`.
    pub(super) fn may_have_banner(&self) -> bool {
        let all = || self.examples.values().map(Example::mentions);
        let mut firsts = all().map(|mentions| mentions.first().map(|first| first.key()));
        let Ok(Some((banner, _))) = firsts.all_equal_value() else {
            return false;
        };
        let differs = |one: &&Mention| banner.split(' ').any(|word| !one.template.contains(word));
        let gives_two = |one: &Example| matches!(one.said, Located::Contradictory(_));
        let mut twice = self.examples.values().filter(|one| gives_two(one));
        !self.examples.values().all(gives_two)
            && twice.any(|one| one.mentions().iter().any(differs))
    }

    /// Whether another answer gets the same reply in a case of this check, or every other does.
    pub(super) fn is_mixed_up(&self, own: &Example) -> bool {
        let others = || {
            self.examples
                .iter()
                .filter(|(_, one)| one.class != own.class)
        };
        let is_alike = |one: &Example| one.wording == own.wording;
        others().any(|(case, one)| is_alike(one) && self.cases.contains_key(case))
            || others().next().is_some() && others().all(|(_, one)| is_alike(one))
    }

    /// Whether a complaint is all the no of `own`, in a program that has one plain sentence for no.
    pub(super) fn only_complains(&'a self, own: &'a Example) -> bool {
        let others = self
            .of_class(SAYS_NO)
            .filter(|one| one.wording != own.wording);
        let mut sentences =
            others.map(|one| one.mention().filter(|said| said.is_plain).map(Mention::key));
        self.is_verdict()
            && own.class == SAYS_NO
            && own
                .mention()
                .is_some_and(|said| said.class == SAYS_NO && !said.is_plain)
            && own.complains()
            && matches!(sentences.all_equal_value(), Ok(Some((_, SAYS_NO))))
    }

    pub(super) fn says_only(&self, class: &str) -> bool {
        self.examples
            .values()
            .filter_map(Example::mention)
            .all(|one| one.class == class)
    }

    /// Whether the program names every other answer rightly, and for this has a word that only its
    /// name or phrases have, as `Your weight is ideal` has of `ideal weight`.
    pub(super) fn is_the_only_one_left(&'a self, own: &'a Example) -> bool {
        let theirs = || self.examples.values().filter(|one| one.class != own.class);
        let words_of = |class: &str| -> Vec<String> {
            let phrases = match self.reader {
                Some((_, Reader::Choice(choices))) => choices.get(class),
                _ => None,
            };
            let all = phrases.into_iter().flat_map(|all| all.iter());
            all.map(String::as_str)
                .chain([class])
                .flat_map(words)
                .collect()
        };
        let shown = theirs()
            .flat_map(|one| &one.lines)
            .flat_map(|line| words(line.text));
        let taken: BTreeSet<String> = theirs()
            .flat_map(|one| words_of(&one.class))
            .chain(shown)
            .collect();
        let mut telling = words_of(&own.class);
        let is_denial = NEGATIONS.has_any(&telling);
        telling.retain(|word| !taken.contains(word) && !EMPTY.has(word));
        let complains = |line: &&Line| {
            let is_complaint = |word: &String| COMPLAINTS.has(word) && !telling.contains(word);
            words(line.text).iter().any(is_complaint)
        };
        let hints = |line: &&Line| {
            let terms = phrases::of_line(line);
            let is_said = |at: usize| {
                !taken.contains(&terms[at].text)
                    && (is_denial || !phrases::is_denied(&terms, &(at..at + 1), |_| false))
                    && telling.iter().any(|word| {
                        terms[at].says(word) || word.len() > 3 && terms[at].text.starts_with(word)
                    })
            };
            (0..terms.len()).any(is_said)
        };
        let others: BTreeSet<&str> = theirs().map(|one| &*one.class).collect();
        !others.is_empty()
            && own.lines.iter().any(hints)
            && !own.lines.iter().any(complains)
            && (self.of_class(&own.class))
                .all(|one| matches!(one.said, Located::One(Reading::Unread(..))))
            && others.iter().all(|other| {
                self.of_class(other).any(|one| one.says(other))
                    && self.tells_apart(&own.class, other)
            })
    }

    /// Whether all that the reply says is a denial that bad input brings too.
    pub(super) fn is_refusal(&self, own: &Example) -> bool {
        let denies = |line: &&Line| {
            NEGATIONS.has_any(&words(line.text)) || COMPLAINTS.has_any(&words(line.text))
        };
        own.lines.iter().any(denies)
            && own
                .lines
                .iter()
                .all(|line| self.refusals.contains(&*line.template))
    }

    pub(super) fn is_unsaid(&self, own: &Example) -> bool {
        let mut others = self
            .examples
            .values()
            .filter(|one| one.class != own.class)
            .peekable();
        matches!(self.reader, Some((_, Reader::Choice(choices))) if !choices.contains_key(&own.class))
            && others.peek().is_some()
            && others.all(|one| one.says(&one.class))
    }
}
