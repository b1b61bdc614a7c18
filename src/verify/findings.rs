//! What `grade verify` found, as text with colour codes. `anstream` drops those where they do not belong.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

use super::mutants::Mutant;
use crate::report::wording::counted;
use crate::report::{CriterionResult, one_line, printable};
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
    text: String,
}

#[derive(Default)]
pub struct Diagnosis {
    found: Vec<SpecFinding>,
    /// A line on each test.
    summary: String,
}

impl Level {
    pub(super) fn about(self, heading: &str) -> SpecFinding {
        let (style, word) = match self {
            Self::Hole => (RED.bold(), "HOLE"),
            Self::Warning => (YELLOW.bold(), "WARNING"),
            Self::Note => (BOLD, "NOTE"),
        };
        let text = format!("{style}{word}{style:#}  {}\n", one_line(heading));
        SpecFinding { level: self, text }
    }

    /// A finding that shows the lines which `mutant` changes.
    pub(super) fn about_mutant(self, what: &str, mutant: &Mutant) -> SpecFinding {
        let tree = mutant.node.tree;
        let mut finding = self.about(&format!("{}:{}  {what}", tree.path, mutant.node.line()));
        let mutated = mutant.applied_to(0..tree.text.len());
        for change in TextDiff::from_lines(&tree.text, &mutated).iter_all_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => continue,
                ChangeTag::Delete => RED,
                ChangeTag::Insert => GREEN,
            };
            let line = change.old_index().or(change.new_index()).unwrap_or(0) + 1;
            let (sign, code) = (change.tag(), printable(change.value().trim()));
            finding.text += &format!("  {line:>7} {style}{sign} {code}{style:#}\n");
        }
        finding
    }
}

impl SpecFinding {
    pub fn with(mut self, label: &str, text: &str) -> Self {
        let text = shortened(text, LONGEST_DETAIL);
        self.text += &format!("  {label:10}{}\n", printable(&text));
        self
    }

    /// Adds why a criterion was not earned.
    pub fn because(self, mark: &CriterionResult) -> Self {
        self.with("because", &mark.message)
            .with("spec", &mark.defined_at)
    }
}

impl Diagnosis {
    pub fn add(&mut self, finding: SpecFinding) {
        self.found.push(finding);
    }

    pub fn sum_up(&mut self, test: &str, outcome: &str) {
        self.summary += &format!("{BOLD}{test:9}{BOLD:#}{}\n", one_line(outcome));
    }

    pub fn count(&self, level: Level) -> usize {
        self.found.iter().filter(|one| one.level == level).count()
    }

    pub fn render(&self, spec: &str, verbose: bool) -> String {
        let sorted = self.found.iter().sorted_by_key(|one| one.level);
        let shown = sorted.filter(|one| verbose || one.level != Level::Note);
        let text: String = shown.map(|one| format!("{}\n", one.text)).collect();
        let (style, verdict) = match self.count(Level::Hole) {
            0 => (GREEN.bold(), "no hole".to_owned()),
            holes => (RED.bold(), counted(holes, "hole")),
        };
        let warnings = match self.count(Level::Warning) {
            0 => String::new(),
            warnings => format!(", with {}", counted(warnings, "warning")),
        };
        let (summary, spec) = (&self.summary, one_line(spec));
        format!("{text}{summary}\n{style}{spec}: {verdict} found{style:#}{warnings}.\n")
    }
}
