//! Telling a solution's answers from its wording, by its string literals and by many of its runs.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::mutants::{is_string, uses_chance};
use super::summary::{End, RunSummary};
use crate::source::Tree;
use crate::text::{has_letters, words_and_numbers as tokens};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\.|%[-+#0-9.*,]*[hlLz]*[a-zA-Z]|\{[^}]*\}").expect("the pattern is valid")
});

/// A line with this many numbers is a list, even if they were all typed.
const LIST: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A prompt, a banner or an echo: the same whatever the answer.
    Filler,
    /// The program's own words, where they depend on the input.
    Wording,
    /// What it worked out.
    Answer,
}

/// A word or a number on the screen.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub role: Role,
    /// Its line in the reply.
    pub line: usize,
}

#[derive(Default)]
pub struct OutputModel {
    /// The words of each string literal, between spaces. `None` when there is no source.
    literals: Option<String>,
    /// The patterns of the lines that every run shows.
    constant: HashSet<String>,
    constant_words: HashSet<String>,
    /// The patterns of the worded lines that only some runs show.
    occasional: HashSet<String>,
    /// The lines of symbols that every run draws, such as a border.
    constant_drawing: HashSet<String>,
    /// For each number in a line of some pattern, the places in the input that it always repeats.
    echoes: HashMap<(String, usize), HashSet<isize>>,
    pub is_random: bool,
    pub uses_exit_codes: bool,
}

pub fn is_number(token: &str) -> bool {
    !token.starts_with(char::is_alphabetic)
}

/// A line's words, with `#` for each number.
fn pattern(line: &str) -> String {
    let masked = tokens(line).map(|token| if is_number(token) { "#" } else { token });
    masked.collect::<Vec<_>>().join(" ")
}

impl OutputModel {
    pub fn learn(trees: &[Tree], runs: &[&RunSummary]) -> Self {
        let literals = trees
            .iter()
            .flat_map(Tree::code)
            .filter(|&node| is_string(node));
        let literals = literals.map(|literal| {
            let text = PLACEHOLDER.replace_all(literal.text(), " ");
            format!(" {} |", tokens(&text).collect::<Vec<_>>().join(" "))
        });
        let ended: Vec<_> = runs
            .iter()
            .copied()
            .filter(|run| run.end != End::Waiting)
            .collect();
        let exits: HashSet<_> = ended.iter().map(|run| run.end == End::Exited(0)).collect();
        let mut model = Self {
            literals: (!trees.is_empty()).then(|| literals.collect()),
            constant: &common(runs, patterns) | &common(&ended, patterns),
            constant_drawing: common(runs, |reply| {
                drawing(reply).into_iter().map(str::to_owned).collect()
            }),
            is_random: trees.iter().any(|tree| uses_chance(tree.root())),
            uses_exit_codes: exits.len() > 1,
            ..Self::default()
        };
        let words = model.constant.iter().flat_map(|line| tokens(line));
        model.constant_words = words.map(str::to_owned).collect();
        let replies = runs.iter().flat_map(|run| &run.replies);
        model.occasional = replies
            .flat_map(|reply| patterns(reply))
            .filter(|pattern| has_letters(pattern) && !model.constant.contains(pattern))
            .collect();
        for run in runs {
            model.learn_echoes(run);
        }
        model
    }

    fn learn_echoes(&mut self, run: &RunSummary) {
        for (step, reply) in run.replies.iter().enumerate() {
            let given = run.args.iter().chain(run.typed.iter().take(step));
            let given: Vec<_> = given.flat_map(|line| numbers(line)).collect();
            for line in reply.lines() {
                let pattern = pattern(line);
                for (slot, number) in numbers(line).enumerate() {
                    let equal = (0..given.len())
                        .filter(|&at| given[at] == number)
                        .map(|at| at as isize);
                    let places: HashSet<_> = equal
                        .flat_map(|at| [at, at - given.len() as isize])
                        .collect();
                    let known = self.echoes.entry((pattern.clone(), slot));
                    known
                        .or_insert_with(|| places.clone())
                        .retain(|place| places.contains(place));
                }
            }
        }
    }

    /// The words and numbers of the reply to the `step`th line of input.
    pub fn read<'a>(&self, run: &'a RunSummary, step: usize) -> Vec<Token<'a>> {
        let waits = run.waits_after(step);
        let lines = run.replies[step].split_inclusive('\n').enumerate();
        let tokens = lines.flat_map(|(line, text)| {
            let roles = self.roles(text, waits && !text.ends_with('\n'));
            tokens(text)
                .zip(roles)
                .map(move |(text, role)| Token { text, role, line })
        });
        tokens.collect()
    }

    fn roles(&self, line: &str, is_prompt: bool) -> Vec<Role> {
        let pattern = pattern(line);
        let all: Vec<_> = tokens(line).collect();
        let own_words = if self.constant.contains(&pattern) {
            Role::Filler
        } else {
            Role::Wording
        };
        let count = numbers(line).count();
        let is_echo = |slot| {
            self.echoes
                .get(&(pattern.clone(), slot))
                .is_some_and(|at| !at.is_empty())
        };
        let is_list = count == all.len() || count >= LIST && (0..count).all(is_echo);
        let mut slots = 0..;
        let role = |(at, token): (usize, &&str)| {
            if !is_number(token) {
                let is_own = self.literals.is_none() || self.is_literal(&[token]);
                return if is_own { own_words } else { Role::Answer };
            }
            let echoes = slots.next().is_some_and(is_echo) && !is_list;
            let mut pairs = all[at.saturating_sub(1)..all.len().min(at + 2)].windows(2);
            if echoes || is_prompt && own_words == Role::Filler {
                Role::Filler
            } else if !is_list && pairs.any(|pair| self.is_literal(pair)) {
                own_words
            } else {
                Role::Answer
            }
        };
        all.iter().enumerate().map(role).collect()
    }

    fn is_literal(&self, tokens: &[&str]) -> bool {
        let phrase = format!(" {} ", tokens.join(" "));
        self.literals
            .as_ref()
            .is_some_and(|all| all.contains(&phrase))
    }

    /// Whether `reply` has a line that `usual` lacks, and that the solution keeps for other input.
    pub fn belongs_elsewhere(&self, reply: &str, usual: &str) -> bool {
        let usual = patterns(usual);
        let is_misplaced =
            |pattern: &String| self.occasional.contains(pattern) && !usual.contains(pattern);
        patterns(reply).iter().any(is_misplaced)
    }

    pub fn is_constant_drawing(&self, line: &str) -> bool {
        self.constant_drawing.contains(line)
    }

    pub fn is_constant_word(&self, word: &str) -> bool {
        self.constant_words.contains(word)
    }
}

/// The lines of a reply that hold only symbols, with their spacing.
pub fn drawing(reply: &str) -> Vec<&str> {
    let whole_lines = reply
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'));
    let lines = whole_lines.map(str::trim_end);
    lines
        .filter(|line| !line.is_empty() && tokens(line).next().is_none())
        .collect()
}

fn numbers(line: &str) -> impl Iterator<Item = f64> {
    let written = tokens(line).filter(|token| is_number(token));
    written.map(|number| number.parse().unwrap_or(f64::NAN))
}

fn patterns(reply: &str) -> Vec<String> {
    reply.lines().map(pattern).collect()
}

/// What `find` finds in some reply of every run.
fn common(runs: &[&RunSummary], find: fn(&str) -> Vec<String>) -> HashSet<String> {
    let found = |run: &&RunSummary| -> HashSet<_> {
        run.replies.iter().flat_map(|reply| find(reply)).collect()
    };
    runs.iter()
        .map(found)
        .reduce(|all, next| &all & &next)
        .unwrap_or_default()
}
