//! A line of a program whose wording is known, as its own words and the values between them.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::labels;
use super::line::{Line, Passage};
use super::numbers::{Number, is_separator};
use super::vocabulary::{AGREEING, JOINING};
use crate::text::{Token, tokens};

#[derive(Debug, Clone)]
pub struct Sentence {
    pub text: String,
    /// It is the same for lines that differ only in their values.
    pub template: String,
    /// The program's own words, folded.
    pub words: Vec<String>,
    pub values: Vec<SlotValue>,
    /// For a line with no words, those of the heading above it.
    pub heading: Vec<String>,
    /// How many string literals its words come from.
    pub literals: usize,
}

/// A number, or text that is in none of the program's literals.
#[derive(Debug, Clone)]
pub struct SlotValue {
    pub text: String,
    pub number: Option<Number>,
    /// The words by which a check finds it.
    pub label: Vec<String>,
    pub is_literal: bool,
    /// Only its minus is in a literal, as in `Discount: -$5`.
    pub has_literal_minus: bool,
    /// The items of a list have the same, counted from the start of the line.
    pub part: usize,
    /// How many of the line's words stand before it.
    pub words_before: usize,
}

impl SlotValue {
    /// Whether its place always holds some number of the input.
    pub fn is_input(&self) -> bool {
        self.number.as_ref().is_some_and(|one| one.slot.is_input)
    }
}

impl Sentence {
    /// The written lines of `passage`, whose layout was learnt with the wording.
    pub fn all_in(passage: Passage) -> Vec<Self> {
        let (mut heading, mut above) = (Vec::new(), None);
        let sentence = |line| {
            let mut sentence = Self::of(line, above);
            above = Some(line).filter(|_| !sentence.is_drawing()).or(above);
            if sentence.words.is_empty() {
                sentence.template += &heading.join(" ");
                sentence.heading.clone_from(&heading);
            } else {
                heading.clone_from(&sentence.words);
                heading.retain(|_| sentence.text.ends_with(':'));
            }
            sentence
        };
        passage.written().map(sentence).collect()
    }

    fn of(line: &Line, above: Option<&Line>) -> Self {
        let (tokens, starts) = (tokens(line.text), &line.literals.starts);
        let numbers = line.numbers.iter().zip(labels::of(line, above));
        let numbers = numbers.map(|(one, label)| (&one.tokens, one.slot.part, Some((one, label))));
        let texts = line.literals.texts.iter();
        let texts = texts.map(|(range, part)| (range, *part, None));
        let mut places: Vec<_> = numbers.chain(texts).collect();
        places.sort_by_key(|(range, ..)| range.start);
        let mut is_own = vec![true; tokens.len()];
        (places.iter()).for_each(|&(range, ..)| is_own[range.clone()].fill(false));
        let own = (0..tokens.len()).filter(|&at| is_own[at] && tokens[at].is_word());
        let own: Vec<usize> = own.collect();
        let words: Vec<String> = own.iter().map(|&at| tokens[at].folded()).collect();
        let in_texts = line
            .literals
            .texts
            .iter()
            .flat_map(|(range, _)| &tokens[range.clone()]);
        let in_texts: HashSet<String> = in_texts.map(Token::folded).collect();
        let (mut parts, mut values, mut from) = (IndexSet::new(), Vec::<SlotValue>::new(), 0);
        for (range, part, number) in places {
            let gap = &tokens[std::mem::replace(&mut from, range.end)..range.start];
            let mut between = gap.split(|one: &Token| JOINING.has_token(one));
            let listed = values.last().filter(|_| between.all(is_separator));
            let words_before = own.partition_point(|&at| at < range.start);
            let (number, label) = number.unzip();
            let written = &line.text[tokens[range.start].offset..tokens[from - 1].end_offset()];
            let text = number.map_or(written, |number| &number.exact);
            let is_literal = starts[range.end - 1].is_some();
            let mut label = label.unwrap_or_else(|| words[..words_before].to_vec());
            label.retain(|word| words.contains(word) || !in_texts.contains(word));
            values.push(SlotValue {
                text: text.to_owned(),
                number: number.cloned(),
                label,
                is_literal,
                has_literal_minus: !is_literal
                    && starts[range.start].is_some()
                    && text.starts_with('-'),
                part: listed.map_or_else(|| parts.insert_full(part).0, |last| last.part),
                words_before,
            });
        }
        let has = |is_number| values.iter().any(|one| one.number.is_some() == is_number);
        Self {
            text: line.text.trim_end().to_owned(),
            template: format!("{} {} {}", line.template, has(true), has(false)),
            literals: HashSet::<_>::from_iter(own.iter().map(|&at| starts[at])).len(),
            words,
            values,
            heading: Vec::new(),
        }
    }

    /// Whether it has nothing but signs.
    pub fn is_drawing(&self) -> bool {
        self.words.is_empty() && self.values.is_empty()
    }

    /// Whether it has no value but those of its literals.
    pub fn is_fixed(&self) -> bool {
        self.values.iter().all(|value| value.is_literal)
    }

    /// Its words as they read whatever number stands near them, each once.
    pub fn stems(&self) -> Vec<&str> {
        let words = self.words.iter();
        let words = words.filter(|word| word.len() == 1 || !AGREEING.has(word));
        let stems = words.filter(|word| self.values.len() < 2 || !JOINING.has(word));
        let stems: IndexSet<&str> = stems.map(|word| stem(word)).collect();
        stems.into_iter().collect()
    }
}

pub fn stem(word: &str) -> &str {
    let singular = word
        .strip_suffix('s')
        .filter(|rest| rest.len() > 2 && !rest.ends_with('s'));
    singular.unwrap_or(word)
}
