//! Lines whose words are the answer, although the source has them: FizzBuzz, a letter grade, `forty two`.

use std::collections::HashSet;

use super::choices::refuses;
use super::family::{Family, own_words};
use super::topic::{Topic, TopicKind, listed};
use crate::output::sentence::{Sentence, stem};

/// More single words than this in one place are data, as the names of the months are.
const MOST_CHOICES: usize = 8;

/// One text for the lines of `family`, if it is such. `values` are the topics of their values.
pub fn spelt_out<'a>(family: &Family<'a>, values: &[Topic]) -> Option<Topic> {
    let plain = family.without(refuses);
    let family = if family.is_list { family } else { &plain };
    let shared = family.shared_stems();
    let own = |line: &'a Sentence| own_words(line, &shared);
    let kinds: HashSet<&[String]> = family.all().map(own).collect();
    let is_letter = |line: &'a Sentence| {
        matches!(own(line), [word] if word.len() == 1) && !line.text.ends_with(['+', '-'])
    };
    let are_letters = !family.is_list && family.all().all(is_letter);
    let is_put_together = |line: &'a Sentence| {
        own(line).len() > 1 && line.literals >= own(line).len() + shared.len().min(1)
    };
    let is_plain_word = |line: &'a Sentence| own(line).len() == 1 && line.values.is_empty();
    let is_text = |topic: &Topic| topic.kind != TopicKind::Number;
    let is_spelt_out = match (family.is_list, values) {
        (true, _) => {
            values.is_empty() || family.all().any(is_plain_word) || family.has_words_behind()
        }
        (false, []) => {
            are_letters
                || family.all().any(is_put_together)
                || kinds.iter().filter(|words| words.len() == 1).count() > MOST_CHOICES
        }
        // The source has some of the texts whole, as it has the numeral `X`.
        (false, _) => values.iter().all(is_text) && family.all().any(is_plain_word),
    };
    if kinds.len() < 2 || !is_spelt_out {
        return None;
    }
    // `It is odd and positive` gives two answers, in an order that is the student's.
    let parts = |line: &'a Sentence| {
        own(line)
            .iter()
            .filter(|word| !shared.contains(&stem(word)))
    };
    let counts: HashSet<usize> = family.all().map(|line| parts(line).count()).collect();
    let any_order = !family.is_list && counts.len() == 1 && !counts.contains(&1);
    // With nothing of the program's own between them, no item may be added.
    let is_whole = shared.is_empty() && !family.is_table();
    let said = family.shown.iter().filter_map(|(reply, lines)| {
        let lines = lines.iter().copied();
        let text = |line: &'a Sentence| match own(line) {
            [letter] if are_letters => letter.to_uppercase(),
            _ if is_whole => line.text.trim().to_owned(),
            [] if !family.is_list => values_of(line),
            words => words.join(" "),
        };
        let mut items: Vec<String> = match any_order {
            true => lines.flat_map(parts).cloned().collect(),
            false if is_whole => vec![Vec::from_iter(lines.map(text)).join(" ")],
            false => lines.map(text).collect(),
        };
        items.retain(|item| !item.is_empty());
        (!items.is_empty()).then(|| (*reply, listed(items)))
    });
    let kind = match are_letters {
        true => TopicKind::Letter,
        false => TopicKind::Text { any_order },
    };
    Some(Topic::new(&family.shared_words(), kind, said))
}

fn values_of(line: &Sentence) -> String {
    Vec::from_iter(line.values.iter().map(|one| &*one.text)).join(" ")
}
