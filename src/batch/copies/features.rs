//! What is compared of a submission, each thing as a hash.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use crate::files::File;
use crate::language::syntax::{Node, Tree};
use crate::report::{CriterionResult, Report};

/// The tokens in one piece of code. Short pieces survive moved statements; their rarity gives them weight.
const PIECE: usize = 5;
/// Winnowing keeps the least hash of every so many pieces in a row.
const WINDOW: usize = 2;
/// A run of shared pieces is shown only from this many tokens on. A shorter one is chance.
const SHOWN_FROM: usize = 12;
/// Lines that every program has in much the same form.
const PREAMBLE: [&str; 6] = [
    "import_declaration",
    "package_declaration",
    "preproc_include",
    "using_declaration",
    "import_statement",
    "import_from_statement",
];

/// The kinds of feature, in the order in which [`Features::sets`] has them.
pub const CODE: usize = 0;
pub const WORDING: usize = 1;
pub const WRONG_ANSWERS: usize = 2;

#[derive(Default)]
pub struct Features {
    /// The hashes of each kind, sorted and each once.
    pub(super) sets: [Vec<u64>; 3],
}

/// One file, with the places that its features come from.
pub(super) struct FileFeatures {
    /// The hash of the piece that starts at each token, and each token's line.
    pieces: Vec<u64>,
    lines: Vec<usize>,
    /// Each string and each line of a comment, with the hashes of its pairs of words.
    pub phrases: Vec<(String, Vec<u64>)>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Features {
    pub fn of(sources: &[File], report: Option<&Report>) -> Self {
        Self::winnowed(sources, report, WINDOW)
    }

    /// Takes every piece of the code that students were given, since a piece that winnowing drops
    /// there may be kept beside a student's own code.
    pub fn of_starter(sources: &[File]) -> Self {
        Self::winnowed(sources, None, 1)
    }

    fn winnowed(sources: &[File], report: Option<&Report>, window: usize) -> Self {
        let mut sets: [Vec<u64>; 3] = Default::default();
        for reading in sources.iter().filter_map(FileFeatures::of) {
            let windows = reading.pieces.windows(window);
            sets[CODE].extend(windows.filter_map(|window| window.iter().min()));
            sets[WORDING].extend(reading.phrases.into_iter().flat_map(|(_, hashes)| hashes));
        }
        let answers = report.into_iter().flat_map(wrong_answers);
        sets[WRONG_ANSWERS].extend(answers.map(|(hash, _)| hash));
        for set in &mut sets {
            set.sort_unstable();
            set.dedup();
        }
        Self { sets }
    }
}

/// Lists each way in which a program that ran went wrong, with a sentence on it.
pub(super) fn wrong_answers(report: &Report) -> impl Iterator<Item = (u64, String)> {
    let lost = report.criteria.iter().filter(|one| {
        report.build_error.is_none() && one.status.is_lost() && one.same_cause_as.is_none()
    });
    lost.filter_map(|one| Some((hash((&one.id, one.behaviour.as_ref()?)), describe(one))))
}

/// A message hides a hidden case, and staff need to see the answer itself.
fn describe(criterion: &CriterionResult) -> String {
    let case = criterion
        .evidence
        .first()
        .filter(|case| !case.expected.is_empty());
    let text = case.map_or_else(
        || criterion.message.clone(),
        |case| format!("expected {}; {}", case.expected, case.found),
    );
    format!("{}: {text}", criterion.title)
}

impl FileFeatures {
    pub fn of(file: &File) -> Option<Self> {
        let tree = Tree::of_file(file)?;
        let is_text = |node: Node| node.is_comment() || node.kind().contains("string");
        let is_whole = |node: Node| {
            is_text(node) || node.kind().ends_with("_literal") || PREAMBLE.contains(&node.kind())
        };
        let (mut tokens, mut lines, mut phrases) = (Vec::new(), Vec::new(), Vec::new());
        for node in tree
            .walk(|node| !is_whole(node))
            .filter(|&node| node.is_token() || is_whole(node))
        {
            if is_text(node) {
                phrases.extend(node.text().lines().filter_map(phrase));
            }
            // Names and the text of strings are the first things that a copier changes, and braces are often optional.
            let token = match node.kind() {
                kind if node.is_comment()
                    || ["{", "}"].contains(&kind)
                    || PREAMBLE.contains(&kind) =>
                {
                    continue;
                }
                "string" if node.parent_kind() == "expression_statement" => continue,
                _ if is_text(node) => "string",
                kind if kind.ends_with("identifier") => "identifier",
                _ => node.text(),
            };
            tokens.push(hash(token));
            lines.push(node.line());
        }
        Some(Self {
            pieces: tokens.windows(PIECE).map(hash).collect(),
            lines,
            phrases,
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = u64> {
        self.pieces.iter().copied()
    }

    /// Lists the lines of each long run of pieces that are `shared`, and of which one at least `counts`.
    pub fn passages(
        &self,
        shared: impl Fn(u64) -> bool,
        counts: impl Fn(u64) -> bool,
    ) -> Vec<RangeInclusive<usize>> {
        let (mut passages, mut start) = (Vec::new(), 0);
        for run in self
            .pieces
            .chunk_by(|&one, &next| shared(one) == shared(next))
        {
            if shared(run[0]) && run.len() + PIECE > SHOWN_FROM {
                let own = (start..start + run.len()).filter(|&at| counts(self.pieces[at]));
                passages.extend(own.map(|at| self.lines[at]..=self.lines[at + PIECE - 1]));
            }
            start += run.len();
        }
        passages
    }
}

/// Takes a line of text by its pairs of words, so that a slip in spelling is rare and a changed word costs little.
fn phrase(line: &str) -> Option<(String, Vec<u64>)> {
    let plain = line.replace("\\n", " ").replace("\\t", " ").to_lowercase();
    let words = Vec::from_iter(
        plain
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| word.chars().count() > 1),
    );
    let hashes = Vec::from_iter(words.windows(words.len().clamp(1, 2)).map(hash));
    (!hashes.is_empty()).then(|| (line.trim().to_owned(), hashes))
}
