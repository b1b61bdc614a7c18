//! Which of several answers each reply names, in words that the spec has for them.

use std::collections::HashSet;
use std::ops::Range;

use super::line::{Line, Passage};
use super::located::Located;
use super::phrases::{self, Term};
use super::prompts::{is_farewell, is_pause};
use super::span::Span;
use super::vocabulary::{COMPARING, EMPTY, JOINING, NEGATIONS};
use crate::text::{has_letters, misspells};

/// A reply is read up to this many lines, and each line up to this many terms; more are a flood.
pub const MOST_LINES: usize = 500;
const MOST_TERMS: usize = 100;

/// A place at which a reply names an answer.
#[derive(Debug, Clone)]
pub struct Mention {
    pub class: String,
    pub span: Span,
    /// The template of its line.
    pub template: String,
    /// The words of its line that are no part of a phrase.
    pub frame: String,
    /// Only the strongest mentions of a reply count.
    pub strength: u8,
    /// No other word of its line may turn its meaning round.
    pub is_plain: bool,
}

impl Mention {
    pub fn key(&self) -> (&str, &str) {
        (&self.template, &self.class)
    }
}

/// For each reply, the lines that may tell it from another: those that some reply lacks.
pub fn telling_lines<'a>(replies: &[Passage<'a>]) -> Vec<Vec<&'a Line<'a>>> {
    let lines = |reply: &Passage<'a>| reply.written().take(MOST_LINES);
    let shown = replies.iter().filter(|reply| lines(reply).next().is_some());
    let texts = shown.map(|reply| lines(reply).map(wording).collect::<HashSet<_>>());
    let usual = texts
        .clone()
        .reduce(|a, b| &a & &b)
        .filter(|_| texts.take(2).count() > 1);
    let usual = usual.unwrap_or_default();
    let tells = |line: &&Line| {
        Some(wording(line)).is_some_and(|own| !own.is_empty() && !usual.contains(&own))
    };
    let telling = replies
        .iter()
        .map(|reply| lines(reply).filter(tells).collect());
    telling.collect()
}

/// The template of `line`, and the numbers that it picks among a few, as in `player 2`.
pub fn wording(line: &Line) -> String {
    let picked = line.numbers.iter().filter(|one| {
        !one.slot.is_copy() && (-1..10).any(|small: i8| one.value == f64::from(small))
    });
    picked.fold(line.template.clone(), |all, one| {
        format!("{all} {}", one.exact)
    })
}

/// Whether `line` may be an answer in words of the program's own.
pub fn may_answer(line: &Line) -> bool {
    let is_idle = is_pause(line.text) || is_farewell(line.text) || line.asks_again;
    (has_letters(&line.template) || line.numbers.is_empty()) && !is_idle
}

/// What each reply says. `choices` has each answer's name with its phrases.
pub fn choices(replies: &[Passage], choices: &[(&str, &[String])]) -> Vec<Located<Mention>> {
    let line_terms = |line| {
        (
            line,
            phrases::of_line(line)
                .into_iter()
                .take(MOST_TERMS)
                .collect(),
        )
    };
    let lines: Vec<Vec<(&Line, Vec<Term>)>> = (replies.iter())
        .map(|reply| reply.content().take(MOST_LINES).map(line_terms).collect())
        .collect();
    let terms = || lines.iter().flatten().flat_map(|(_, terms)| terms);
    let spelt: HashSet<&str> = terms().map(|term| &*term.text).collect();
    let known = choices
        .iter()
        .flat_map(|&(class, all)| all.iter().map(move |one| (class, phrases::of_phrase(one))));
    // `Player 2` may be written `Player2`.
    let glued = known
        .clone()
        .filter(|(_, phrase)| matches!(&phrase[..], [_, last] if last.parse::<u8>().is_ok()));
    let glued = glued.map(|(class, phrase)| (class, vec![phrase.concat()]));
    let known: Vec<(&str, Vec<String>)> = known.chain(glued).collect();
    let is_known = |word: &str| {
        known
            .iter()
            .any(|(_, phrase)| phrase.iter().any(|own| own == word))
    };
    // A word that the program never spells as the spec does may be its misspelling.
    let rule = |term: &Term, word: &str| {
        term.says(word)
            || term.has_unit(word)
            || !spelt.contains(word) && misspells(&term.text, word) && !is_known(&term.text)
    };
    let other_of_two = |class: &str| match choices {
        [(a, _), (b, _)] => Some(if class == *a { *b } else { *a }),
        _ => None,
    };
    let in_line = |(line, terms): &(&Line, Vec<Term>)| {
        let each = known.iter().flat_map(|(class, phrase)| {
            let places = phrases::places(terms, phrase, rule);
            places.into_iter().map(|place| (*class, place))
        });
        named_in(line, terms, each.collect(), other_of_two)
    };
    resolve(
        lines
            .iter()
            .map(|reply| reply.iter().flat_map(in_line).collect())
            .collect(),
    )
}

/// The mentions among the `places` of one line.
fn named_in<'c>(
    line: &Line,
    terms: &[Term],
    mut places: Vec<(&'c str, Range<usize>)>,
    other_of_two: impl Fn(&str) -> Option<&'c str>,
) -> Vec<Mention> {
    let all = places.clone();
    let is_inside = |own: &Range<usize>, other: &Range<usize>| {
        other.len() > own.len() && other.start <= own.start && own.end <= other.end
    };
    places.retain(|(_, own)| !all.iter().any(|(_, other)| is_inside(own, other)));
    places.sort_by_key(|(_, place)| place.start);
    let is_phrase = |at: usize| all.iter().any(|(_, place)| place.contains(&at));
    let rest = || {
        (0..terms.len())
            .filter(|&at| !is_phrase(at))
            .map(|at| &terms[at])
    };
    let is_denied = |place: &Range<usize>| phrases::is_denied(terms, place, is_phrase);
    let is_plain = places.iter().any(|(_, place)| is_denied(place))
        || !rest().any(|term| NEGATIONS.has(&term.text));
    if let [(class, place)] = &mut places[..]
        && let Some(other) = other_of_two(class).filter(|_| is_denied(place))
    {
        *class = other;
    } else {
        places.retain(|(_, place)| !is_denied(place));
    }
    // In a sentence, a phrase of several words says more than one word does.
    let is_list = rest().all(|term| JOINING.has(&term.text) || term.text == "or");
    let longest = places
        .iter()
        .map(|(_, place)| place.len())
        .max()
        .unwrap_or(0);
    let compares = rest().any(|term| COMPARING.has(&term.text));
    places.retain(|(_, place)| is_list || compares || place.len() == longest);
    let is_alone = places.iter().all(|(class, _)| *class == places[0].0);
    let mention = |(class, place): &(&str, Range<usize>)| {
        let next_sign = line
            .text
            .chars()
            .skip(terms[place.end - 1].span.end)
            .find(|c| ".!?".contains(*c));
        let is_said =
            next_sign != Some('?') && !(terms[place.start].is_echo && rest().next().is_none());
        Some(Mention {
            class: (*class).to_owned(),
            span: phrases::span(&terms[place.clone()])?,
            template: line.template.clone(),
            frame: phrases::joined(rest().filter(|term| !EMPTY.has(&term.text))),
            strength: 2 * u8::from(is_said) + u8::from(is_alone),
            is_plain: is_plain && (is_alone || is_list),
        })
    };
    places.iter().filter_map(mention).collect()
}

/// From the mentions in each reply to what it says.
pub fn resolve(mut replies: Vec<Vec<Mention>>) -> Vec<Located<Mention>> {
    let all = replies.clone();
    let shown = || all.iter().filter(|mentions| !mentions.is_empty());
    let agree = |mentions: &[Mention]| mentions.iter().all(|one| one.class == mentions[0].class);
    // A legend names the answers in every reply and says nothing, unless it is all that one says.
    let keys = shown().map(|mentions| mentions.iter().map(Mention::key).collect::<HashSet<_>>());
    let mut legend = keys.reduce(|a, b| &a & &b).unwrap_or_default();
    let says_one =
        |mentions: &&Vec<Mention>| mentions.iter().all(|one| one.key() == mentions[0].key());
    for one in shown().filter(says_one).flatten() {
        legend.remove(&one.key());
    }
    for mentions in &mut replies {
        let rank = |one: &Mention| (!legend.contains(&one.key()), one.strength);
        let best = mentions.iter().map(rank).max();
        mentions.retain(|one| Some(rank(one)) == best);
    }
    let sole = replies.iter().filter(|mentions| agree(mentions)).flatten();
    let answers: HashSet<(&str, &str)> = sole.map(Mention::key).collect();
    let said = |mentions: &Vec<Mention>| {
        let is_second_answer = |one: &Mention| {
            let is_parallel = one.class != mentions[0].class
                && (one.frame == mentions[0].frame || one.frame.is_empty());
            one.is_plain && (is_parallel || answers.contains(&one.key()))
        };
        match Located::among(mentions.clone(), |one| one.class.clone()) {
            Located::Several(all) if all.iter().any(is_second_answer) => {
                Located::Contradictory(all)
            }
            located => located,
        }
    };
    replies.iter().map(said).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_replies;

    #[test]
    fn a_reply_names_one_choice() {
        let phrases = ["red", "purple", "no colour"].map(|phrase| [phrase.to_owned()]);
        let all = [
            ("red", &phrases[0][..]),
            ("purple", &phrases[1]),
            ("none", &phrases[2]),
        ];
        let examples: [(&[&str], &str); 13] = [
            (&["It is red."], "red"),
            (&["It is purpel."], "purple"),
            (&["Not red, but purple."], "purple"),
            (&["red: false\npurple: true"], "purple"),
            (
                &["red, purple\nIt is purple", "red, purple\nIt is red"],
                "purple",
            ),
            (
                &[
                    "Red: 3\nPurple: 5\nPurple wins",
                    "Red: 4\nPurple: 1\nRed wins",
                ],
                "purple",
            ),
            (&["It is red.\nIt is purple."], "both"),
            (&["red or purple"], "both"),
            (
                &["That has no colour.\nIt is purple.", "It is purple."],
                "both",
            ),
            (&["Red loses to purple", "Red wins"], "?"),
            (&["It is red.\nNext to it lies purple."], "?"),
            (&["It isn't a red."], "-"),
            (&["Red paint? No\nPurple paint? Yes"], "purple"),
        ];
        for (replies, expected) in examples {
            let runs: Vec<(&str, &str)> = replies.iter().map(|reply| ("", *reply)).collect();
            let said = with_replies(&runs, |replies| choices(replies, &all));
            assert_eq!(
                said[0].summary(|one| one.class.clone()),
                expected,
                "{replies:?}"
            );
        }
    }
}
