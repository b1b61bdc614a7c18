//! Answers that a solution gives in its own words: complaints, verdicts, categories and spelt-out text.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::family::Family;
use super::topic::{Topic, TopicKind, is_name, listed};
use crate::author::Exchange;
use crate::output::sentence::{Sentence, stem};
use crate::output::vocabulary::{COMPLAINTS, NEGATIONS, YES};
use crate::text::{fold, words};

/// The name of the choice in which nothing is said.
const UNSAID: &str = "neither";
/// A choice of more words than this is known by one of them.
const LONGEST_PHRASE: usize = 2;
/// More single words than this in one place are data, as the names of the months are.
const MOST_CHOICES: usize = 8;
/// Only this many first items of the input are tried as keys.
const MOST_KEYS: usize = 8;

/// Whether a line's words say that the input will not do. `Invalid entries: 2` only counts.
pub fn complains(line: &Sentence) -> bool {
    let is_sign = |word: &String| {
        COMPLAINTS.has(word) && !YES.has(word) && word != "allowed"
            || ["insufficient", "unknown", "unrecognized", "unable", "range"].contains(&&**word)
    };
    let counts = matches!(&line.words[..], [_, things] if things.ends_with('s'))
        && line.text.contains([':', '='])
        && !line.is_fixed();
    !line.words.is_empty() && words(&line.text).iter().any(is_sign) && !counts
}

/// Whether a line complains, or says that something is not so.
pub fn refuses(line: &Sentence) -> bool {
    complains(line) || NEGATIONS.has_any(&line.words)
}

/// A yes and a no, if that is all that `family` says besides complaints, and the given runs have both.
pub fn verdict(family: &Family) -> Option<Topic> {
    // `Invalid` is no complaint where the other answer is `valid`.
    let is_denied = |word: &String| {
        let mut others = family.all().flat_map(|line| &line.words);
        is_name(word)
            && others.any(|other| other != word && other.ends_with(word) && COMPLAINTS.has(other))
    };
    let is_yes = |line: &Sentence| {
        !refuses(line) && (YES.has_any(&line.words) || line.words.iter().any(is_denied))
    };
    let plain = family.without(complains);
    let family = if plain.all().all(is_yes) {
        family
    } else {
        &plain
    };
    let sayings = family.sayings().into_values();
    let (yes, no) = sayings.sorted_by_key(|one| refuses(one)).collect_tuple()?;
    let said = family.said().map(|(reply, line)| (reply, !refuses(line)));
    let own = said.clone().filter(|(reply, _)| !reply.run.is_probe);
    let subject = subject(yes, no);
    (!own.map(|(_, yes)| yes).all_equal() && (subject.is_some() || YES.has_any(&yes.words)))
        .then(|| Topic::new(subject.as_slice(), TopicKind::Verdict, said))
}

/// The word of `yes` that `no` denies: the first after its negation that both have, or else any that they do.
fn subject<'a>(yes: &'a Sentence, no: &Sentence) -> Option<&'a String> {
    let negation = (no.words.iter()).position(|word| NEGATIONS.has(word) || COMPLAINTS.has(word));
    let (before, after) = no.words.split_at(negation.unwrap_or(0));
    let names = || yes.words.iter().filter(|own| is_name(own) && own.len() > 2);
    let shared = |word: &String| names().find(|own| word.ends_with(*own));
    after.iter().chain(before.iter().rev()).find_map(shared)
}

/// The things that `family` says, as categories. In a reply that `may_be_silent`, to say none is one too.
/// `elsewhere` are the words of the solution's other lines.
pub fn categories(
    family: &Family,
    may_be_silent: impl Fn(&Exchange) -> bool,
    elsewhere: &HashSet<&str>,
) -> Option<Topic> {
    let sayings = family.sayings();
    let uses = sayings.values().flat_map(|line| line.stems()).counts();
    let is_free = |stem: &str| uses.get(stem) < Some(&2) && !elsewhere.contains(stem);
    let phrases_of = |(key, line): (&String, &&Sentence)| {
        let telling = (line.words.iter()).rfind(|word| is_name(word) && is_free(stem(word)));
        let is_short = (1..=LONGEST_PHRASE).contains(&key.split_whitespace().count());
        let own = is_short.then_some(key).into_iter().chain(telling).dedup();
        let own = own.cloned().pad_using(1, |_| line.words.join(" "));
        (key.clone(), own.collect())
    };
    let phrases: IndexMap<String, Vec<String>> = sayings.iter().map(phrases_of).collect();
    let said = (family.shown.iter()).filter_map(|(reply, lines)| match lines.first() {
        Some(line) => Some((*reply, &*phrases[&family.own_words(line).join(" ")][0])),
        None => may_be_silent(reply).then_some((*reply, UNSAID)),
    });
    // Words that always go with one next question, or with the end, are a greeting or a goodbye.
    let pairs = said.clone().map(|(reply, name)| (&reply.next, name));
    let differ = !pairs.unique().map(|(next, _)| next).all_unique();
    let is_seen = family.said().any(|(reply, _)| !reply.run.is_probe);
    let named = phrases
        .values()
        .map(|all| (all[0].clone(), all.clone().into()));
    let kind = TopicKind::Choice(named.collect());
    (differ && is_seen).then(|| Topic::new(&family.shared_words(), kind, said))
}

/// Whether what `family` says follows from one item of the input alone, as a unit or an operation's name does.
pub fn follows_a_key(family: &Family) -> bool {
    let count = family.sayings().len();
    (0..MOST_KEYS).any(|position| {
        let said = family.said().map(|(reply, line)| {
            let mut items = reply.given().iter().flat_map(|one| one.split_whitespace());
            (items.nth(position).map(fold), family.own_words(line))
        });
        let keys = said.unique().map(|(key, _)| key).collect_vec();
        let is_word = |key: &Option<String>| key.iter().any(|key| !key.contains(char::is_numeric));
        keys.iter().all_unique() && (keys.len() <= count || keys.iter().all(is_word))
    })
}

/// One text for the lines of `family`, if their words are the answer although the source has them:
/// FizzBuzz, a letter grade, `forty two`. `values` are the topics of their values.
pub fn spelt_out<'a>(family: &Family<'a>, values: &[Topic]) -> Option<Topic> {
    let plain = family.without(refuses);
    let family = if family.is_list { family } else { &plain };
    let (shared, kinds) = (&family.shared, family.sayings());
    let own = |line: &'a Sentence| family.own_words(line);
    let is_letter =
        |line| matches!(own(line), [word] if word.len() == 1) && !line.text.ends_with(['+', '-']);
    let are_letters = !family.is_list && family.all().all(is_letter);
    let is_put_together =
        |line| own(line).len() > 1 && line.literals >= own(line).len() + shared.len().min(1);
    let has_plain_word = (family.all()).any(|line| own(line).len() == 1 && line.values.is_empty());
    let is_spelt_out = match (family.is_list, values) {
        (true, _) => values.is_empty() || has_plain_word || family.has_words_behind(),
        (false, []) => {
            are_letters
                || family.all().any(is_put_together)
                || kinds.values().filter(|line| own(line).len() == 1).count() > MOST_CHOICES
        }
        // The source has some of the texts whole, as it has the numeral `X`.
        (false, _) => has_plain_word && values.iter().all(|one| one.kind != TopicKind::Number),
    };
    if kinds.len() < 2 || !is_spelt_out {
        return None;
    }
    // `It is odd and positive` gives two answers, in an order that is the student's.
    let parts = |line| own(line).iter().filter(|one| !shared.contains(&stem(one)));
    let counts: HashSet<usize> = family.all().map(|line| parts(line).count()).collect();
    let any_order = !family.is_list && counts.len() == 1 && !counts.contains(&1);
    // With nothing of the program's own between them, no item may be added.
    let is_whole = shared.is_empty() && !family.is_table();
    let kind = match family.is_list {
        true if is_whole => TopicKind::Series,
        false if are_letters => TopicKind::Letter,
        _ => TopicKind::Text,
    };
    let items = |line: &'a Sentence| match own(line) {
        _ if any_order => parts(line).cloned().collect(),
        [letter] if are_letters => vec![letter.to_uppercase()],
        _ if is_whole => vec![line.text.trim().to_owned()],
        [] if !family.is_list => vec![line.values.iter().map(|one| &one.text).join(" ")],
        words => vec![words.join(" ")],
    };
    let said = family.shown.iter().filter_map(|(reply, lines)| {
        let mut items = lines.iter().copied().flat_map(items).collect_vec();
        items.retain(|item| !item.is_empty());
        match kind {
            _ if items.is_empty() => None,
            TopicKind::Series => Some((*reply, items.into())),
            _ => Some((*reply, listed(items))),
        }
    });
    let topic = Topic::new(&family.shared_words(), kind.clone(), said);
    Some(Topic { any_order, ..topic })
}
