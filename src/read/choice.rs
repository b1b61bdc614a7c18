//! Which of several things each reply says.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::phrases::{Term, Terms};
use super::template::Reply;
use super::vocabulary::{ARTICLES, AUXILIARIES, DENYING_A_TERM, JOINING, NO};
use super::{Finding, Span};
use crate::text::{fold, has_letters};

/// A reply is read up to this many mentions of one phrase; more of them are a flood.
const MOST_MENTIONS: usize = 50;

/// The name of each choice, with its phrases.
pub type Choices<'a> = [(&'a str, &'a [String])];

#[derive(Debug, Clone)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub span: Span,
    terms: Range<usize>,
    /// The words of its sentence, and those words without the phrase.
    sentence: String,
    frame: String,
    /// Its sentence without the numbers and echoes in it, as it reads in any run.
    template: String,
    /// Where its sentence starts, among the reply's terms.
    sentence_start: usize,
    is_denied: bool,
    is_question: bool,
    /// Its sentence may mean another choice that it names.
    is_in_doubt: bool,
}

/// What each reply says.
pub fn find<'a>(replies: &[Reply], choices: &Choices<'a>) -> Vec<Finding<Mention<'a>>> {
    let said: Vec<Vec<Mention>> = replies
        .iter()
        .map(|reply| said_in(reply, choices))
        .collect();
    let shown = || said.iter().filter(|mentions| !mentions.is_empty());
    // A legend, or the label of a number, names the choices in every reply and says nothing.
    let mut legend: HashSet<&str> = shown()
        .take(1)
        .flatten()
        .map(|one| &*one.template)
        .collect();
    for mentions in shown() {
        legend.retain(|template| mentions.iter().any(|one| one.template == *template));
    }
    // Where it is all that a reply says, a sentence with one choice is an answer.
    for mentions in shown() {
        if let [only] = &mentions[..] {
            legend.remove(&*only.template);
        }
    }
    let stated: Vec<Vec<Mention>> = said
        .iter()
        .zip(replies)
        .map(|(mentions, reply)| {
            let mut mentions = mentions.clone();
            let is_echo = |one: &Mention| reply.given.iter().any(|line| fold(line) == one.sentence);
            prefer(&mut mentions, |one| !legend.contains(&*one.template));
            prefer(&mut mentions, |one| !one.is_question && !is_echo(one));
            mentions
        })
        .collect();
    let told = meanings(&stated);
    let agree = |mentions: &[Mention]| mentions.iter().all(|one| one.name == mentions[0].name);
    let sole = told.iter().filter(|mentions| agree(mentions)).flatten();
    let sole_answers: HashSet<&str> = sole.map(|one| &*one.sentence).collect();
    let finding = |mentions: &Vec<Mention<'a>>| {
        let Some(first) = mentions.first() else {
            return Finding::Nothing;
        };
        let is_parallel = |other: &Mention| {
            other.name != first.name
                && (other.frame == first.frame || other.sentence_start == first.sentence_start)
        };
        let is_an_answer = |one: &Mention| sole_answers.contains(&*one.sentence);
        if agree(mentions) {
            Finding::Found(first.clone())
        } else if mentions
            .iter()
            .any(|one| !one.is_in_doubt && (is_parallel(one) || is_an_answer(one)))
        {
            Finding::Contradictory(mentions.clone())
        } else {
            Finding::Ambiguous(mentions.clone())
        }
    };
    told.iter().map(finding).collect()
}

/// Keeps the mentions that pass `test`, if there are any.
fn prefer(mentions: &mut Vec<Mention>, test: impl Fn(&Mention) -> bool) {
    if mentions.iter().any(&test) {
        mentions.retain(test);
    }
}

/// What each sentence means. A program has one sentence for each answer, so of two that seem to say
/// the same, one that also names a choice which is otherwise never said means that choice.
fn meanings<'a>(replies: &[Vec<Mention<'a>>]) -> Vec<Vec<Mention<'a>>> {
    let all = || replies.iter().flat_map(|mentions| sentences(mentions));
    let mut templates: HashMap<&str, HashSet<&str>> = HashMap::new();
    for one in all().flat_map(plain_meaning) {
        templates.entry(one.name).or_default().insert(&one.template);
    }
    let other_meaning = |sentence| -> Option<&Mention<'a>> {
        let [plain] = plain_meaning(sentence) else {
            return None;
        };
        let unsaid = <[Mention]>::iter(sentence).find(|one| !templates.contains_key(one.name));
        unsaid.filter(|_| templates[plain.name].len() > 1)
    };
    let mut rivals: HashMap<&str, HashSet<&str>> = HashMap::new();
    for one in all().filter_map(other_meaning) {
        rivals.entry(one.name).or_default().insert(&one.template);
    }
    let meaning = |sentence| match other_meaning(sentence) {
        None => plain_meaning(sentence).to_vec(),
        Some(other) if rivals[other.name].len() == 1 => vec![other.clone()],
        // As with `A is more than B` and `A is less than B`: only the words between could tell.
        Some(other) => [&plain_meaning(sentence)[0], other]
            .map(|one| Mention {
                is_in_doubt: true,
                ..one.clone()
            })
            .into(),
    };
    let each = replies.iter();
    each.map(|mentions| sentences(mentions).flat_map(meaning).collect())
        .collect()
}

fn sentences<'m, 'a>(mentions: &'m [Mention<'a>]) -> impl Iterator<Item = &'m [Mention<'a>]> {
    mentions.chunk_by(|a, b| a.sentence_start == b.sentence_start)
}

/// In one sentence a phrase of several words beats one word, and then the first counts: the rest
/// explain it. Choices that are listed side by side all stay.
fn plain_meaning<'m, 'a>(sentence: &'m [Mention<'a>]) -> &'m [Mention<'a>] {
    let is_list = sentence.windows(2).all(|two| {
        let between = two[0]
            .sentence
            .split(' ')
            .skip(two[0].terms.end - two[0].sentence_start);
        let count = two[1].terms.start.saturating_sub(two[0].terms.end);
        between.take(count).all(|word| JOINING.has(word))
    });
    match sentence.iter().min_by_key(|one| one.terms.len() == 1) {
        Some(best) if !is_list => std::slice::from_ref(best),
        _ => sentence,
    }
}

/// The choices that `reply` names and does not deny, in its order.
fn said_in<'a>(reply: &Reply, choices: &Choices<'a>) -> Vec<Mention<'a>> {
    let terms = Terms::of(reply.passage);
    let mut places: Vec<(&str, Range<usize>)> = Vec::new();
    for &(name, phrases) in choices {
        let own = |phrase: &String| terms.places(phrase).into_iter().take(MOST_MENTIONS);
        places.extend(phrases.iter().flat_map(own).map(|place| (name, place)));
    }
    let is_inside_another = |own: &Range<usize>| {
        let mut longer = places.iter().filter(|(_, other)| other.len() > own.len());
        longer.any(|(_, other)| other.start <= own.start && own.end <= other.end)
    };
    let whole = places.iter().filter(|(_, place)| !is_inside_another(place));
    let in_phrases: HashSet<usize> = places.iter().flat_map(|(_, place)| place.clone()).collect();
    let given: HashSet<String> = reply
        .given
        .iter()
        .flat_map(|line| line.split(' '))
        .map(fold)
        .collect();
    let is_wording = |at: usize| {
        let text = &terms.terms[at].text;
        in_phrases.contains(&at) || has_letters(text) && !given.contains(text)
    };
    let mut mentions: Vec<Mention> = whole
        .filter_map(|(name, place)| mention(&terms, name, place, is_wording))
        .collect();
    mentions.sort_by_key(|one| one.terms.start);
    // Where there are two choices, to deny one is to say the other.
    if let ([denied], [(one, _), (other, _)]) = (&mut mentions[..], choices)
        && denied.is_denied
    {
        denied.name = if denied.name == *one { other } else { one };
        denied.is_denied = false;
    }
    mentions.retain(|one| !one.is_denied);
    mentions
}

fn mention<'a>(
    terms: &Terms,
    name: &'a str,
    place: &Range<usize>,
    is_wording: impl Fn(usize) -> bool,
) -> Option<Mention<'a>> {
    let all = &terms.terms;
    let starts_sentence = |term: &Term| term.signs.contains(['\n', '.', '!', '?']);
    let start = all[..=place.start].iter().rposition(starts_sentence)?;
    let rest = all[place.end..].iter().position(starts_sentence);
    let end = rest.map_or(all.len(), |length| place.end + length);
    let joined = |terms: &mut dyn Iterator<Item = &Term>| {
        terms.map(|term| &*term.text).collect::<Vec<_>>().join(" ")
    };
    let round = all[start..place.start].iter().chain(&all[place.end..end]);
    let mut before = all[start..place.start].iter().rev();
    let mut before = std::iter::from_fn(|| before.find(|term| !ARTICLES.has(&term.text)));
    let follows_not = before
        .next()
        .is_some_and(|term| DENYING_A_TERM.has(&term.text))
        && !all[place.start].signs.contains(',')
        && before
            .next()
            .is_none_or(|verb| !AUXILIARIES.has(&verb.text));
    // As in `Equilateral: false`, where the answer ends the line.
    let ends_line = all
        .get(place.end + 1)
        .is_none_or(|next| next.signs.contains('\n'));
    let is_answered_no = all.get(place.end).is_some_and(|next| {
        NO.has(&next.text) && next.signs.starts_with([':', '?', '=']) && ends_line
    });
    Some(Mention {
        name,
        span: terms.span(place)?,
        terms: place.clone(),
        sentence: joined(&mut all[start..end].iter()),
        frame: joined(&mut round.filter(|term| !ARTICLES.has(&term.text))),
        template: joined(&mut (start..end).filter(|&at| is_wording(at)).map(|at| &all[at])),
        sentence_start: start,
        is_in_doubt: false,
        is_denied: follows_not || is_answered_no,
        is_question: all.get(end).is_some_and(|next| next.signs.starts_with('?')),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Passage;

    #[test]
    fn a_reply_says_one_choice() {
        let phrases = [
            ["red".to_owned()],
            ["blue".to_owned()],
            ["no colour".to_owned()],
        ];
        let choices = [
            ("red", &phrases[0][..]),
            ("blue", &phrases[1]),
            ("none", &phrases[2]),
        ];
        let examples: [(&[&str], &str); 14] = [
            (&["It is red."], "red"),
            (&["Not red, but blue."], "blue"),
            (&["It is red, which is warmer than blue."], "red"),
            (&["red: false\nblue: true"], "blue"),
            (&["red, blue\nIt is blue", "red, blue\nIt is red"], "blue"),
            (&["It is red.\nIt is blue."], "several"),
            (&["red or blue"], "several"),
            (
                &["That has no colour.\nIt is blue.", "It is blue."],
                "several",
            ),
            (&["It is red. Next to it lies blue."], "?"),
            (&["It isn't red."], "-"),
            (
                &["Red: 3\nBlue: 5\nBlue wins", "Red: 4\nBlue: 1\nRed wins"],
                "blue",
            ),
            (&["Red loses to blue", "Red wins"], "blue"),
            (&["Red loses to blue", "Red beats blue"], "?"),
            (
                &["Red beats blue", "Blue beats red", "Red wins by far"],
                "red",
            ),
        ];
        for (replies, expected) in examples {
            let lines = |reply: &&str| reply.lines().map(str::to_owned).collect::<Vec<_>>();
            let lines: Vec<Vec<String>> = replies.iter().map(lines).collect();
            let reply = |lines| Reply {
                passage: Passage::all(lines),
                given: Vec::new(),
            };
            let runs: Vec<Reply> = lines.iter().map(|lines| reply(lines)).collect();
            assert_eq!(
                find(&runs, &choices)[0].summary(|one| one.name.into()),
                expected,
                "{replies:?}"
            );
        }
    }
}
