//! What `grade verify` found, and how it is printed.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use super::mutants::Mutant;
use crate::report::{one_line, printable, wording};
use crate::text::shortened;

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const LONGEST_DETAIL: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Hole,
    Warning,
    /// Shown only on request.
    Note,
}

pub struct SpecFinding {
    level: Level,
    heading: String,
    diff: Vec<(ChangeTag, usize, String)>,
    details: Vec<(&'static str, String)>,
}

#[derive(Default)]
pub struct Diagnosis {
    /// A line on each test, under its name.
    summary: Vec<(&'static str, String)>,
    found: Vec<SpecFinding>,
}

impl SpecFinding {
    pub fn new(level: Level, heading: impl Into<String>) -> Self {
        Self {
            level,
            heading: heading.into(),
            diff: Vec::new(),
            details: Vec::new(),
        }
    }

    pub fn on_mutant(level: Level, what: &str, mutant: &Mutant) -> Self {
        let tree = mutant.node.tree;
        let mutated = mutant.applied_to(0..tree.text.len());
        let diff = TextDiff::from_lines(&tree.text, &mutated);
        let changes = diff
            .iter_all_changes()
            .filter(|change| change.tag() != ChangeTag::Equal);
        let changes = changes.map(|change| {
            let line = change.old_index().or(change.new_index()).unwrap_or(0) + 1;
            (change.tag(), line, change.value().trim().to_owned())
        });
        Self {
            diff: changes.collect(),
            ..Self::new(
                level,
                format!("{}:{}  {what}", tree.path, mutant.node.line()),
            )
        }
    }

    pub fn with(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.details.push((label, text.into()));
        self
    }
}

impl Diagnosis {
    pub fn add(&mut self, finding: SpecFinding) {
        let place = self
            .found
            .partition_point(|other| other.level <= finding.level);
        self.found.insert(place, finding);
    }

    pub fn sum_up(&mut self, test: &'static str, outcome: impl Into<String>) {
        self.summary.push((test, outcome.into()));
    }

    pub fn count(&self, level: Level) -> usize {
        self.found.iter().filter(|one| one.level == level).count()
    }

    /// Renders the findings with colour codes, which `anstream` drops where they do not belong.
    pub fn render(&self, spec: &str, verbose: bool) -> String {
        let shown = self
            .found
            .iter()
            .filter(|one| verbose || one.level != Level::Note);
        let mut text: String = shown.map(|one| format!("{one}\n")).collect();
        for (test, outcome) in &self.summary {
            text += &format!("{BOLD}{test:9}{BOLD:#}{}\n", one_line(outcome));
        }
        let counted = |level, noun| wording::counted(self.count(level), noun);
        let (style, verdict) = match self.count(Level::Hole) {
            0 => (GREEN.bold(), "no hole found".to_owned()),
            _ => (
                RED.bold(),
                format!("{} found", counted(Level::Hole, "hole")),
            ),
        };
        let warnings = match self.count(Level::Warning) {
            0 => String::new(),
            _ => format!(", with {}", counted(Level::Warning, "warning")),
        };
        text + &format!(
            "\n{style}{}: {verdict}{style:#}{warnings}.\n",
            one_line(spec)
        )
    }
}

impl Display for SpecFinding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (style, word) = match self.level {
            Level::Hole => (RED.bold(), "HOLE"),
            Level::Warning => (YELLOW.bold(), "WARNING"),
            Level::Note => (BOLD, "NOTE"),
        };
        writeln!(out, "{style}{word}{style:#}  {}", one_line(&self.heading))?;
        for (tag, line, text) in &self.diff {
            let style = if *tag == ChangeTag::Delete {
                RED
            } else {
                GREEN
            };
            writeln!(out, "  {line:>7} {style}{tag} {}{style:#}", printable(text))?;
        }
        for (label, text) in &self.details {
            writeln!(
                out,
                "  {label:10}{}",
                printable(&shortened(text, LONGEST_DETAIL))
            )?;
        }
        Ok(())
    }
}
