//! A program's own words, where its source is known. They show which text it works out.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::numbers::{self, Notation, Number};
use crate::text::{Kind, Token, fold, has_letters, tokens, words};

/// What languages print for a truth value or for no value.
const BUILT_IN: [&str; 4] = ["true", "false", "none", "null"];

/// The stretches of text that a program prints as they stand.
#[derive(Default)]
pub struct Wording {
    /// The folded tokens of each stretch, under its first token, the longest first.
    stretches: HashMap<String, Vec<Vec<String>>>,
    /// Every word of the stretches.
    words: HashSet<String>,
    /// The numbers that the source has.
    constants: Vec<f64>,
    /// It was guessed from output, for want of source.
    is_guessed: bool,
}

/// What the wording shows of one line.
#[derive(Debug, Clone, Default)]
pub struct Literals {
    /// For each token, where the literal that it belongs to starts.
    pub starts: Vec<Option<usize>>,
    /// The tokens of each text that is in no literal, with its part of the template.
    pub texts: Vec<(Range<usize>, usize)>,
}

impl Wording {
    /// From the `stretches` of the string literals, and the numbers of the source.
    pub fn new(stretches: &[String], constants: Vec<f64>) -> Self {
        let mut wording = Self {
            constants,
            ..Self::default()
        };
        BUILT_IN.iter().for_each(|word| wording.add(word));
        stretches.iter().for_each(|one| wording.add(one));
        for same_start in wording.stretches.values_mut() {
            same_start.sort_by_key(|stretch| std::cmp::Reverse(stretch.len()));
        }
        wording
    }

    /// The words that several `runs` show without having been given them. Each has its input and its output.
    pub fn guess(runs: impl Iterator<Item = (String, String)>) -> Self {
        let mut inputs_of: HashMap<String, HashSet<Vec<String>>> = HashMap::new();
        for (input, output) in runs {
            let given: HashSet<String> = words(&input).into_iter().collect();
            let mut input: Vec<String> = tokens(&input).iter().map(Token::folded).collect();
            input.sort();
            let shown: HashSet<String> = words(&output).into_iter().collect();
            for word in shown.difference(&given) {
                let inputs = inputs_of.entry(word.clone()).or_default();
                inputs.insert(input.clone());
            }
        }
        inputs_of.retain(|_, inputs| inputs.len() > 1);
        Self {
            is_guessed: true,
            ..Self::new(&Vec::from_iter(inputs_of.into_keys()), Vec::new())
        }
    }

    fn add(&mut self, text: &str) {
        let stretch: Vec<String> = tokens(text).iter().map(Token::folded).collect();
        self.words.extend(words(text));
        self.constants
            .extend(stretch.iter().filter_map(|token| token.parse::<f64>().ok()));
        // Other signs alone may as well be part of an answer.
        if text.contains(|c: char| c.is_alphabetic() || ":=>".contains(c)) {
            let same_start = self.stretches.entry(stretch[0].clone()).or_default();
            if !same_start.contains(&stretch) {
                same_start.push(stretch);
            }
        }
    }

    /// Whether the source has `number`, as it is or as a fraction of 100. With no source, it may.
    pub fn has_constant(&self, number: f64) -> bool {
        let forms = [number.abs(), number.abs() / 100.0];
        self.is_guessed || forms.iter().any(|one| self.constants.contains(one))
    }

    /// Parts the `tokens` of the line `index` into wording, numbers and texts, after the lines `given`.
    pub(super) fn split(
        &self,
        index: usize,
        text: &str,
        tokens: &[Token],
        given: &[&str],
    ) -> (Vec<Number>, Literals) {
        let starts = self.starts(tokens, &given.iter().flat_map(|line| words(line)).collect());
        let mut numbers =
            numbers::in_tokens(index, text, tokens, notation_of(text, tokens, &starts));
        let texts = texts_in(text, tokens, &starts, &numbers, given);
        numbers.retain(|number| {
            let next = texts.get(texts.partition_point(|text| text.end <= number.tokens.start));
            next.is_none_or(|text| number.tokens.end <= text.start)
        });
        let texts = texts.into_iter().map(|tokens| (tokens, 0)).collect();
        (numbers, Literals { starts, texts })
    }

    /// For each token of a line, where the stretch that it belongs to starts.
    /// A lone word that was among the `given` ones is taken for the input's.
    fn starts(&self, line: &[Token], given: &HashSet<String>) -> Vec<Option<usize>> {
        let folded: Vec<String> = line.iter().map(Token::folded).collect();
        let mut starts = Vec::new();
        while starts.len() < line.len() {
            let at = starts.len();
            let is_same = |(own, shown): (&String, &String)| {
                own == shown || own.len() > 2 && shown.strip_suffix('s') == Some(own)
            };
            let fits = |stretch: &&Vec<String>| {
                let is_given = stretch.len() == 1 && given.contains(&folded[at]);
                at + stretch.len() <= line.len()
                    && stretch.iter().zip(&folded[at..]).all(is_same)
                    && !(is_given && line[at].kind == Kind::Word)
            };
            let keys = [Some(&*folded[at]), folded[at].strip_suffix('s')];
            let known = keys.into_iter().flatten();
            let longest = known.filter_map(|key| self.stretches.get(key)?.iter().find(fits));
            match longest.map(Vec::len).max() {
                Some(length) => starts.resize(at + length, Some(at)),
                None => starts.push(None),
            }
        }
        // A literal may be printed in a form of its own, such as cut or with an escape inside.
        let indexes: Vec<usize> = (0..line.len()).collect();
        let rests: Vec<&[usize]> = indexes.split(|&at| starts[at].is_some()).collect();
        for rest in rests {
            let words = || rest.iter().copied().filter(|&at| line[at].is_word());
            let is_own =
                |at: usize| self.words.contains(&folded[at]) && !given.contains(&folded[at]);
            if words().all(is_own) && words().any(|at| folded[at].len() > 2) {
                words().for_each(|at| starts[at] = Some(rest[0]));
            }
        }
        starts
    }
}

/// `1,234` is one number unless the line is a list with no spaces, as in `98,100,7`.
fn notation_of(text: &str, tokens: &[Token], starts: &[Option<usize>]) -> Notation {
    let numbers = numbers::in_tokens(0, text, tokens, Notation::Usual);
    let is_own = |number: &Number| starts[number.tokens.start].is_none();
    match numbers.iter().any(|one| one.gap == "," && is_own(one)) {
        true => Notation::Ungrouped,
        false => Notation::Usual,
    }
}

/// The tokens of each text that the program worked out or repeats.
/// Digits are part of one if they touch its letters, or were given as part of a text.
fn texts_in(
    line: &str,
    tokens: &[Token],
    starts: &[Option<usize>],
    numbers: &[Number],
    given: &[&str],
) -> Vec<Range<usize>> {
    let mut is_number = vec![false; tokens.len()];
    (numbers.iter()).for_each(|number| is_number[number.tokens.clone()].fill(true));
    let is_free_word = |at: usize| tokens[at].is_word() && starts[at].is_none() && !is_number[at];
    let in_texts = given.iter().filter(|line| has_letters(line));
    let in_texts: HashSet<&str> = (in_texts.flat_map(|line| crate::text::tokens(line)))
        .map(|token| token.text)
        .collect();
    let is_text = |at: usize| {
        let follows = at > 0 && is_free_word(at - 1) && tokens[at - 1].touches(&tokens[at]);
        let next = tokens.get(at + 1);
        let leads = next.is_some_and(|next| is_free_word(at + 1) && tokens[at].touches(next));
        let is_digits = tokens[at].kind == Kind::Digits && starts[at].is_none();
        is_free_word(at) || is_digits && (follows || leads)
    };
    let is_given_digits = |at: usize| {
        let whole = given.iter().any(|typed| {
            let last = typed.split_whitespace().count();
            last > 2 || has_letters(typed) && fold(line).contains(&fold(typed))
        });
        whole && starts[at].is_none() && in_texts.contains(tokens[at].text)
    };
    let may_join = |at: usize| {
        starts[at].is_none() && (tokens[at].kind != Kind::Digits || is_given_digits(at))
            || is_text(at)
    };
    let indexes: Vec<usize> = (0..tokens.len()).collect();
    let stretches = indexes.split(|&at| !may_join(at));
    let text_in = |stretch: &[usize]| {
        stretch.iter().find(|&&at| is_text(at))?;
        let is_term = |at: &&usize| tokens[**at].kind != Kind::Sign;
        let (first, last) = (
            stretch.iter().find(is_term)?,
            stretch.iter().rfind(is_term)?,
        );
        Some(*first..*last + 1)
    };
    stretches.filter_map(text_in).collect()
}
