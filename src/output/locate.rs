//! Ranks the numbers of a reply by their claim to be what is asked for. It never sees the answer.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::labels;
use super::line::{Line, Passage};
use super::located::Located;
use super::numbers::{Number, Source};
use super::prompts::menu_key;
use super::vocabulary::{ANSWERS, EMPTY, NEGATIONS, ORDINALS, SYNONYMS, TRACING, Words};
use crate::text::{Token, has_letters, is_unspaced, misspells, rest_after, tokens};

/// Only this many last slots of a reply are candidates, which bounds the work.
const MOST_CANDIDATES: usize = 64;
/// A part with more numbers than this is a list, and each of them a poor answer.
const MOST_ANSWERS: usize = 4;
/// A word of the spec's `called` counts as much as this many that are only near the question.
const NAME_WEIGHT: i32 = 4;
/// Words that begin with this many letters in common are akin.
const SHARED_START: usize = 5;

/// The words of a slot, and whether it has just one value in a reply.
type Form = (Vec<String>, bool);

/// What a check asks for, in words.
#[derive(Debug, Clone, Default)]
pub struct Asked {
    /// The words of each phrase that the spec calls the number.
    names: Vec<Vec<String>>,
    /// Only a number with one of the names will do.
    needs_name: bool,
    /// Words of the criterion's title and id, and those that the model solution has beside its own.
    hints: Vec<String>,
    /// The words of the names, and those of the model solution.
    labels: Vec<String>,
    /// The words of all that the model solution works out in a reply, and which of it is the answer.
    models: HashSet<(Vec<Form>, usize)>,
}

/// What the place of a number says for it, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// An echo or a fixed number, in a line that every reply has.
    Copy,
    /// The same in a line that only some replies have, such as `You owe 0.`
    Branch,
    /// It is part of a list, or of a running total.
    Listed,
    /// It is computed, but stands in a prompt.
    Prompt,
    Computed,
}

/// One slot of a reply.
#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    /// The slot's numbers in this reply. The last is the one that it offers.
    pub numbers: Vec<&'a Number>,
    pub respellings: Vec<Number>,
    pub words: Vec<String>,
    pub standing: Standing,
    /// Its line is a menu's, or is shown again with a prompt.
    pub is_in_menu: bool,
    /// How well its words fit what is asked.
    pub claim: i32,
}

impl<'a> Candidate<'a> {
    pub fn number(&self) -> &'a Number {
        self.numbers[self.numbers.len() - 1]
    }

    pub fn rank(&self) -> (Standing, i32) {
        (self.standing, self.claim)
    }

    pub fn agrees_with_itself(&self) -> bool {
        self.numbers.iter().map(|one| one.value).all_equal()
    }
}

fn folded(phrase: &str) -> Vec<String> {
    let tokens = tokens(phrase);
    let is_term = |one: &&Token| one.text.starts_with(char::is_alphanumeric) || tokens.len() == 1;
    tokens.iter().filter(is_term).map(Token::folded).collect()
}

/// Whether the `shown` word is `word`, perhaps misspelt, or goes on from it as `minimum` does from `min`.
fn fits(word: &str, shown: &str) -> bool {
    let stem = word
        .strip_suffix('s')
        .filter(|stem| stem.len() > 2)
        .unwrap_or(word);
    let may_go_on = word.len() > 2 && !word.starts_with(char::is_numeric);
    ORDINALS
        .iter()
        .any(|same| same.has(word) && same.has(shown))
        || shown == "%" && word.starts_with("percent")
        || rest_after(shown, stem).is_some_and(|rest| may_go_on || rest.is_empty())
        || misspells(shown, word)
        || word.starts_with(is_unspaced) && shown.contains(word)
}

/// Whether `words` may stand for `label`: as `mercurio` does for `mercury`, `h` for `hours`, and
/// `least common multiple` for `lcm`.
fn are_akin(words: &[String], label: &str) -> bool {
    let mut words = words
        .iter()
        .filter(|word| !EMPTY.has(word) && has_letters(word));
    let initials: String = words
        .clone()
        .filter_map(|word| word.chars().next())
        .collect();
    !EMPTY.has(label)
        && (label.len() > 2 && initials.contains(label)
            || words.any(|word| label.starts_with(word.get(..SHARED_START).unwrap_or(word))))
}

impl Asked {
    pub fn new(names: &[String], needs_name: bool, titles: &[&str]) -> Self {
        let mut asked = Self {
            names: names.iter().map(|name| folded(name)).collect(),
            needs_name,
            labels: names.iter().flat_map(|name| folded(name)).collect(),
            ..Self::default()
        };
        asked.hint(titles.iter().flat_map(|title| folded(title)));
        asked
    }

    fn hint(&mut self, words: impl Iterator<Item = String>) {
        for word in words.filter(|word| !EMPTY.has(word)) {
            if !self
                .hints
                .iter()
                .any(|known| fits(known, &word) || fits(&word, known))
            {
                self.hints.push(word);
            }
        }
    }

    /// Learns the `words` that the model solution has beside its answer.
    pub fn label(&mut self, words: &[String]) {
        self.hint(words.iter().cloned());
        self.labels = self.labels.iter().chain(words).unique().cloned().collect();
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// How many of its labels `words` are akin to.
    pub fn kinship(&self, words: &[String]) -> i32 {
        self.labels
            .iter()
            .filter(|label| are_akin(words, label))
            .count() as i32
    }

    pub fn is_akin_to_name(&self, words: &[String]) -> bool {
        self.names
            .iter()
            .flatten()
            .any(|name| are_akin(words, name))
    }

    /// Learns from a reply of the model solution, whose answer is the candidate `at`.
    pub fn follow(&mut self, candidates: &[Candidate], at: usize) {
        self.label(&candidates[at].words);
        let (words, slots) = worked_out(candidates);
        let own = slots
            .iter()
            .position(|&slot| slot == candidates[at].number().slot.id);
        self.models.extend(own.map(|own| (words, own)));
    }

    pub fn needs_name(&self) -> bool {
        self.needs_name
    }

    pub fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    /// Whether `words` hold one of the names whole.
    pub fn is_named(&self, words: &[String]) -> bool {
        let has = |word: &String| words.iter().any(|shown| fits(word, shown));
        self.names.iter().any(|name| name.iter().all(has))
    }

    /// Whether `words` have a negation, as `not passed` does, and no name or hint has one.
    pub fn is_denied(&self, words: &[String]) -> bool {
        let mut own = self.names.iter().chain([&self.hints]);
        NEGATIONS.has_any(words) && !own.any(|words| NEGATIONS.has_any(words))
    }

    /// Whether both have names, and none in common.
    pub fn is_other_than(&self, other: &Self) -> bool {
        let differs =
            |a: &Self, b: &Self| a.has_names() && !a.names.iter().any(|name| b.is_named(name));
        differs(self, other) && differs(other, self)
    }

    /// How well `words` fit.
    pub fn claim(&self, words: &[String]) -> i32 {
        let has = |word: &&String| {
            let means = |same: &Words| same.has(word) && same.has_any(words);
            !EMPTY.has(word) && words.iter().any(|shown| fits(word, shown))
                || SYNONYMS.iter().any(means)
        };
        let plain: Vec<&String> = words
            .iter()
            .filter(|word| word.starts_with(char::is_alphanumeric))
            .collect();
        let of_name = |name: &Vec<String>| {
            // A name of several words that is the whole label was taken from this very line.
            let is_whole = name.iter().eq(plain.iter().copied()) && name.len() > 1;
            name.iter().filter(has).count() * (1 + usize::from(is_whole))
        };
        let named = self.names.iter().map(of_name).max().unwrap_or(0) as i32;
        let hinted = self.hints.iter().filter(has).count() as i32;
        let is_traced = |word: &String| TRACING.has(word) && !self.hints.contains(word);
        match words.iter().any(is_traced) && !self.is_named(words) {
            true => -1,
            false => (named * NAME_WEIGHT + hinted).max(ANSWERS.has_any(words).into()),
        }
    }

    /// The `candidates` of a reply with their claims, the likeliest first.
    pub fn rank<'a>(&self, candidates: &[Candidate<'a>]) -> Vec<Candidate<'a>> {
        let (words, slots) = worked_out(candidates);
        let mut models = self.models.iter();
        let like_model = models
            .find(|(theirs, _)| *theirs == words)
            .map(|&(_, at)| slots[at]);
        let mut ranked = candidates.to_vec();
        for one in &mut ranked {
            one.claim = self.claim(&one.words);
            if like_model == Some(one.number().slot.id) {
                (one.standing, one.claim) = (Standing::Computed, i32::MAX);
            }
        }
        ranked.sort_by_key(|one| Reverse((one.rank(), one.number().span)));
        ranked
    }

    /// The one number that has a name, where nothing is known to compare it with.
    pub fn locate<'a>(&self, candidates: &[Candidate<'a>]) -> Located<&'a Number> {
        let mut ranked = self.rank(candidates);
        ranked.retain(|one| self.is_named(&one.words) && !one.is_in_menu);
        let best = ranked.first().map(Candidate::rank);
        ranked.retain(|one| Some(one.rank()) == best);
        let numbers = ranked
            .iter()
            .flat_map(|one| one.numbers.iter().rev().copied());
        let says_two =
            |one: &Candidate| one.number().slot.is_usually_single && !one.agrees_with_itself();
        match Located::among(numbers.collect(), |number| number.value) {
            Located::Several(all) if ranked.iter().any(says_two) => Located::Contradictory(all),
            located => located,
        }
    }
}

/// The words and the slots of the candidates that the program worked out, in the reply's order.
fn worked_out(candidates: &[Candidate]) -> (Vec<Form>, Vec<usize>) {
    let own = candidates
        .iter()
        .filter(|one| one.standing >= Standing::Listed);
    let form = |one: &Candidate| (one.words.clone(), one.agrees_with_itself());
    own.map(|one| (form(one), one.number().slot.id)).unzip()
}

/// The slots of each reply, in its order. Each reply comes with the index of the line at which a
/// prompt or a menu is shown again.
pub fn candidates<'a>(replies: &[(Passage<'a>, usize)]) -> Vec<Vec<Candidate<'a>>> {
    let templates = |reply: Passage<'a>| reply.lines.iter().map(|line| &*line.template).unique();
    let shown_in = replies
        .iter()
        .flat_map(|&(reply, _)| templates(reply))
        .counts();
    let is_branch = |line: &Line| shown_in[&*line.template] < replies.len();
    let of_reply = |&(reply, menu_start): &(Passage<'a>, usize)| {
        let slots = reply.numbers().into_group_map_by(|one| one.slot.id);
        let mut slots: Vec<Vec<&Number>> = slots.into_values().collect();
        slots.sort_by_key(|numbers| numbers[numbers.len() - 1].span);
        slots.drain(..slots.len().saturating_sub(MOST_CANDIDATES));
        let mut read: HashMap<usize, (Vec<Token>, Vec<Vec<String>>)> = HashMap::new();
        let candidate = |numbers: Vec<&'a Number>| {
            let number = numbers[numbers.len() - 1];
            let (line, slot) = (reply.line(number.span.line), number.slot);
            let (tokens, words) = read.entry(line.index).or_insert_with(|| {
                (
                    tokens(line.text),
                    labels::of(line, labels::above(reply, line)),
                )
            });
            let column = line.numbers.partition_point(|one| one.span < number.span);
            let is_key = column == 0 && menu_key(line.text).is_some();
            let is_shown_again = line.index >= menu_start;
            let is_in_menu = match slot.source {
                Source::Fixed => is_key || is_shown_again || line.asks_again,
                _ => is_key && is_shown_again,
            };
            let is_listed = slot.is_repeated && !slot.is_usually_single
                || slot.count > MOST_ANSWERS
                || slot.source == Source::Reordered;
            let standing = match slot.is_copy() {
                true if is_branch(line) && !is_in_menu => Standing::Branch,
                true => Standing::Copy,
                false if is_listed => Standing::Listed,
                false if line.asks_again => Standing::Prompt,
                false => Standing::Computed,
            };
            // The groups of `1 346 269` are one slot.
            let starts = [number, numbers[0]]
                .into_iter()
                .filter(|one| one.span.line == line.index);
            let respellings = starts.flat_map(|one| one.respellings(tokens));
            Candidate {
                respellings: respellings
                    .filter(|one| one.span.end >= number.span.end)
                    .collect(),
                words: words[column].clone(),
                numbers,
                standing,
                is_in_menu,
                claim: 0,
            }
        };
        let mut all: Vec<Candidate> = slots.into_iter().map(candidate).collect();
        // In `Even: 4, mean 7` above `Odd: 5, mean 3`, the start of its line tells each mean apart.
        let label = |one: &Candidate| (one.words.clone(), one.number().span.line);
        let plain: Vec<_> = all.iter().map(label).collect();
        for one in &mut all {
            let line = one.number().span.line;
            let is_twin =
                |(words, other): &(Vec<String>, usize)| *words == one.words && *other != line;
            let start = &read[&line].1[0];
            if !one.words.is_empty() && *start != one.words && plain.iter().any(is_twin) {
                one.words.splice(..0, start.iter().cloned());
            }
        }
        all
    };
    replies.iter().map(of_reply).collect()
}

/// The slots that only lead to a later one, as a subtotal and a tax lead to a total, each with
/// that later slot. `inputs` has the numbers that were given for each reply.
pub fn workings(replies: &[Vec<Candidate>], inputs: &[Vec<f64>]) -> HashSet<(usize, usize)> {
    /// Each of the three numbers may be rounded to cents.
    const ROUNDING: f64 = 0.02;
    let mut holds: HashMap<[usize; 3], u8> = HashMap::new();
    for (reply, inputs) in replies.iter().zip(inputs) {
        let computed = reply
            .iter()
            .filter(|one| one.standing == Standing::Computed);
        let numbers: Vec<&Number> = computed
            .rev()
            .take(2 * MOST_ANSWERS)
            .map(Candidate::number)
            .collect();
        for (at, result) in numbers.iter().enumerate() {
            let earlier = &numbers[at + 1..];
            // An instalment or a rate leads to the result through a number that was given.
            let inputs = inputs.iter().take(2 * MOST_ANSWERS).enumerate();
            for (a, (position, &y)) in earlier.iter().cartesian_product(inputs) {
                let fits = |value: f64| (value - result.value).abs() < ROUNDING * y.abs().max(1.0);
                let is_step = replies.len() > 1 && a.slot.part != result.slot.part && y.abs() > 1.0;
                let ways = u8::from(is_step && fits(a.value * y))
                    | u8::from(is_step && (y / a.value - result.value).abs() < ROUNDING) << 1
                    | u8::from(is_step && (a.value * y / 100.0 - result.value).abs() < ROUNDING)
                        << 2;
                *holds
                    .entry([a.slot.id, usize::MAX - position, result.slot.id])
                    .or_insert(ways) &= ways;
            }
            for (a, b) in earlier.iter().cartesian_product(earlier) {
                let (x, y) = (a.value, b.value);
                let ways = [x + y, x - y, x * y, x / y, x * y / 100.0]
                    .into_iter()
                    .enumerate();
                let ways = ways.filter(|(_, value)| (value - result.value).abs() < ROUNDING);
                let ways = ways.fold(0, |all, (way, _)| all | 1 << way);
                *holds
                    .entry([a, b, result].map(|one| one.slot.id))
                    .or_insert(ways) &= ways;
            }
        }
    }
    let held = holds
        .into_iter()
        .filter(|&([a, b, _], ways)| a != b && ways != 0);
    held.flat_map(|([a, b, result], _)| [(a, result), (b, result)])
        .collect()
}
