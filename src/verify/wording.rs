//! A program's own words, which tell them from what it works out.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::mutants::is_string;
use crate::source::Tree;
use crate::text::{Kind, Token, tokens, words};

/// What a string literal does not print as it stands: its quotes, escapes and format fields.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"^[a-zA-Z]*["']+|["']+$|\\[^"']|\n|%%|%[-+#0-9.*,$]*(n|[hlLz]*[a-zA-Z])|\{[^}]*\}"#,
    )
    .expect("the pattern is valid")
});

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
    pub is_guessed: bool,
}

/// The string literals of `trees`, cut at their escapes and format fields.
pub fn stretches_in(trees: &[Tree]) -> Vec<String> {
    let literals = trees.iter().flat_map(Tree::code).filter(|&node| {
        is_string(node) || node.kind() == "preproc_arg" && node.text().trim().starts_with('"')
    });
    let stretches = literals.flat_map(|literal| FIELD.split(literal.text().trim()));
    let stretches = stretches.filter(|stretch| !stretch.is_empty());
    stretches.map(|text| text.replace('\\', "")).collect()
}

impl Wording {
    /// From the source or, if there is none, from `runs`: pairs of all the input and all the output.
    pub fn of(trees: &[Tree], runs: impl Iterator<Item = (String, String)>) -> Self {
        let mut wording = Self::default();
        BUILT_IN.iter().for_each(|word| wording.add(word));
        if trees.is_empty() {
            wording.guess(runs);
        }
        stretches_in(trees).iter().for_each(|one| wording.add(one));
        let code = trees.iter().flat_map(Tree::code);
        wording
            .constants
            .extend(code.filter_map(|node| node.text().parse::<f64>().ok()));
        for same_start in wording.stretches.values_mut() {
            same_start.sort_by_key(|stretch| std::cmp::Reverse(stretch.len()));
        }
        wording
    }

    /// Takes the words that several runs show without having been given them.
    fn guess(&mut self, runs: impl Iterator<Item = (String, String)>) {
        self.is_guessed = true;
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
        inputs_of.keys().for_each(|word| self.add(word));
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

    /// Whether the source has `number`, as it is or as a fraction of 100.
    pub fn has_constant(&self, number: f64) -> bool {
        [number.abs(), number.abs() / 100.0]
            .iter()
            .any(|one| self.constants.contains(one))
    }

    /// For each token of a line, where the stretch that it belongs to starts.
    /// A lone word that was among the `given` ones is taken for the input's.
    pub fn starts(&self, line: &[Token], given: &HashSet<String>) -> Vec<Option<usize>> {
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
