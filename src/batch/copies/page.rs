//! The page that shows pairs side by side, with what the two share.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::features::{FileFeatures, WORDING, WRONG_ANSWERS, wrong_answers};
use super::ranking::{Pair, Ranking};
use crate::files::File;
use crate::html::{Templates, templates};
use crate::report::Report;
use crate::text::shortened;

const PHRASES_SHOWN: usize = 6;
const LONGEST_PHRASE: usize = 120;
/// The most lines shown of one submission.
const MOST_LINES: usize = 1000;

static TEMPLATES: LazyLock<Templates> = templates!("", "similar.html");

pub type ShownPair<'a> = (&'a Pair, [ShownWork; 2]);

pub struct ShownWork {
    pub name: String,
    pub submitted_at: Option<String>,
    pub sources: Vec<File>,
    pub report: Option<Report>,
}

#[derive(Serialize)]
struct PairView<'a> {
    /// The score, the code's share and the wording's, in percent.
    percents: [u8; 3],
    is_notable: bool,
    wording: Vec<String>,
    wrong_answers: Vec<String>,
    sides: [SideView<'a>; 2],
}

#[derive(Serialize)]
struct SideView<'a> {
    name: &'a str,
    submitted_at: Option<&'a str>,
    /// Each file's path, and its lines with whether each is shared.
    files: Vec<(&'a str, Vec<(String, bool)>)>,
    is_cut: bool,
}

impl Pair {
    /// The score from which a person should look. Programs that were written apart seldom reach it.
    const NOTABLE: f64 = 0.7;

    pub fn is_notable(&self) -> bool {
        self.score >= Self::NOTABLE
    }
}

pub fn page(title: &str, ranking: &Ranking, pairs: &[ShownPair]) -> Result<String> {
    let pairs = Vec::from_iter(pairs.iter().map(|shown| view_of(ranking, shown)));
    TEMPLATES.render(
        "similar.html",
        &serde_json::json!({ "title": title, "pairs": pairs }),
    )
}

fn view_of<'a>(ranking: &Ranking, (pair, works): &'a ShownPair) -> PairView<'a> {
    let readings = works
        .each_ref()
        .map(|work| Vec::from_iter(work.sources.iter().map(FileFeatures::of)));
    let phrases = |side: usize| {
        readings[side]
            .iter()
            .flatten()
            .flat_map(|reading| &reading.phrases)
    };
    let others: HashSet<&u64> = phrases(1).flat_map(|(_, hashes)| hashes).collect();
    let is_telling = |hash: &u64| others.contains(hash) && ranking.is_rare(WORDING, *hash);
    let wording = phrases(0).filter(|(_, hashes)| hashes.iter().any(is_telling));
    let wording = wording.map(|(text, _)| shortened(text, LONGEST_PHRASE));
    let answers = |side: usize| works[side].report.iter().flat_map(wrong_answers);
    let is_shared = |hash: u64| {
        ranking.is_rare(WRONG_ANSWERS, hash) && answers(1).any(|(other, _)| other == hash)
    };
    PairView {
        percents: [pair.score, pair.code, pair.wording].map(|share| (share * 100.0).round() as u8),
        is_notable: pair.is_notable(),
        wording: wording.unique().take(PHRASES_SHOWN).collect(),
        wrong_answers: answers(0)
            .filter(|(hash, _)| is_shared(*hash))
            .map(|(_, text)| text)
            .collect(),
        sides: [0, 1]
            .map(|side| side_of(ranking, &works[side], &readings[side], &readings[1 - side])),
    }
}

fn side_of<'a>(
    ranking: &Ranking,
    work: &'a ShownWork,
    own: &[Option<FileFeatures>],
    other: &[Option<FileFeatures>],
) -> SideView<'a> {
    let others: HashSet<u64> = other
        .iter()
        .flatten()
        .flat_map(FileFeatures::pieces)
        .collect();
    let mut lines_left = MOST_LINES;
    let files = work.sources.iter().zip(own).map(|(file, reading)| {
        let passages = reading.iter().flat_map(|it| {
            it.passages(
                |hash| others.contains(&hash),
                |hash| ranking.code_counts(hash),
            )
        });
        let shared: BTreeSet<usize> = passages.flatten().collect();
        let text = file.text();
        let lines = text.lines().zip(1..).take(lines_left);
        let lines =
            Vec::from_iter(lines.map(|(line, number)| (line.to_owned(), shared.contains(&number))));
        lines_left -= lines.len();
        (file.path.as_str(), lines)
    });
    SideView {
        files: files.collect(),
        name: &work.name,
        submitted_at: work.submitted_at.as_deref(),
        is_cut: lines_left == 0,
    }
}
