//! What the terminal says at the end.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::gradebook::GradebookUpload;
use super::{lms_feedback, pages};
use crate::batch::folder::{BatchFolder, FEEDBACK_ZIP, GRADEBOOK, INDEX};
use crate::batch::plan::{BatchPlan, StudentEntry};
use crate::batch::student_result::StudentResult;
use crate::files::listed;
use crate::html::Attention;
use crate::points::Points;
use crate::report::one_line;
use crate::report::wording::counted;

/// The most lines in a section. The class's page has them all.
const MOST_LINES: usize = 20;

pub struct Summary {
    /// How many submissions this run graded, if it was a run that grades.
    pub graded_now: Option<usize>,
    /// How many submissions could not be graded.
    pub failed: usize,
    /// The options that this run kept from the last, as they would be typed.
    pub kept_options: Vec<String>,
    /// How many pairs of submissions are so alike that a person should look.
    pub similar: usize,
    /// How many pages the zip of feedback has.
    pub(super) feedback_pages: usize,
    /// The paths of the pages that are ready for their students, and who has none yet.
    pub ready_pages: Vec<String>,
    pub not_ready: Vec<StudentEntry>,
    heading: String,
    students: usize,
    scores: Option<String>,
    /// The scores that moved, and all that needs attention: each heading with its lines.
    sections: Vec<(&'static str, Vec<String>)>,
    waiting: usize,
    /// The rows filled in, and the students left out because they wait.
    upload: Option<(usize, usize)>,
    out: PathBuf,
}

impl Summary {
    pub(super) fn of(
        folder: &BatchFolder,
        plan: &BatchPlan,
        results: &[StudentResult],
        attention: &[Attention],
        upload: Option<&GradebookUpload>,
        score_changes: Vec<String>,
    ) -> Self {
        let source = plan.lms.map_or(String::new(), |lms| format!(" from {lms}"));
        let shard = plan
            .shard
            .map_or(String::new(), |shard| format!(", shard {shard}"));
        let submissions = counted(results.len(), "submission");
        let mut sections = vec![("Scores that moved", score_changes)];
        sections.extend(attention.iter().map(|one| (one.heading, lines(one))));
        let is_not_built =
            |one: &&StudentResult| one.report.iter().any(|it| it.build_error.is_some());
        let not_built = Vec::from_iter(results.iter().filter(is_not_built).map(|it| &*it.entry.id));
        if !not_built.is_empty() {
            sections.push(("No program to run", vec![listed(&not_built)]));
        }
        let (ready, not_ready): (Vec<_>, Vec<_>) = results
            .iter()
            .partition(|it| lms_feedback::is_ready(plan, it));
        Self {
            ready_pages: ready
                .iter()
                .map(|it| pages::path_of(&it.entry.file_stem))
                .collect(),
            not_ready: not_ready.iter().map(|it| it.entry.clone()).collect(),
            graded_now: None,
            kept_options: Vec::new(),
            similar: 0,
            feedback_pages: 0,
            failed: results.iter().filter(|one| one.report.is_err()).count(),
            heading: format!("{}: {submissions}{source}{shard}", plan.rubric.name),
            students: results.len(),
            scores: scores(plan, results),
            sections,
            waiting: results.iter().filter(|one| !one.pending.is_empty()).count(),
            upload: upload.map(|upload| (upload.rows, upload.waiting)),
            out: folder.root().to_owned(),
        }
    }
}

fn scores(plan: &BatchPlan, results: &[StudentResult]) -> Option<String> {
    let reports = results.iter().flat_map(|result| &result.report);
    let scores: Vec<Points> = reports.map(|report| report.score).collect();
    let (lowest, highest) = (scores.iter().min()?, scores.iter().max()?);
    let mean = scores.iter().copied().sum::<Points>().as_f64() / scores.len() as f64;
    let max_score = plan.rubric.max_score();
    Some(format!(
        "from {lowest} to {highest} of {max_score}, {mean:.1} on average"
    ))
}

/// Gives one line for each different text, so that a missing compiler is said once.
fn lines(section: &Attention) -> Vec<String> {
    let mut by_text: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for item in &section.items {
        by_text
            .entry(&item.text)
            .or_default()
            .extend(item.student.as_deref());
    }
    let line = |(text, ids): (&&str, &Vec<&str>)| match (listed(ids), *text) {
        (ids, "") => ids,
        (ids, text) if ids.is_empty() => text.to_owned(),
        (ids, text) => format!("{ids}: {text}"),
    };
    let mut lines: Vec<String> = by_text.iter().take(MOST_LINES).map(line).collect();
    if by_text.len() > MOST_LINES {
        lines.push(format!(
            "and {} more, in {INDEX}",
            by_text.len() - MOST_LINES
        ));
    }
    lines
}

/// Writes the summary with colour codes, which `anstream` drops where they do not belong.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", one_line(&self.heading))?;
        if let Some(count) = self.graded_now {
            let graded = count.saturating_sub(self.failed);
            write!(
                f,
                " ({graded} graded now, {} unchanged)",
                self.students - count
            )?;
        }
        writeln!(f)?;
        if !self.kept_options.is_empty() {
            writeln!(
                f,
                "Kept from the last run: {}",
                one_line(&self.kept_options.join(" "))
            )?;
        }
        if let Some(scores) = &self.scores {
            let so_far = if self.waiting > 0 { " so far" } else { "" };
            writeln!(f, "Scores{so_far}: {scores}")?;
        }
        let bold = anstyle::Style::new().bold();
        for (heading, lines) in self.sections.iter().filter(|it| !it.1.is_empty()) {
            writeln!(f, "\n{bold}{heading}{bold:#}")?;
            for line in lines {
                writeln!(f, "  {}", one_line(line))?;
            }
        }
        let path = |name| self.out.join(name).display().to_string();
        writeln!(f, "\nReport     {}", path(INDEX))?;
        if let Some((rows, waiting)) = self.upload {
            let (scores, students) = (counted(rows, "score"), counted(waiting, "student"));
            write!(f, "Gradebook  {}, with {scores}", path(GRADEBOOK))?;
            if waiting > 0 {
                write!(f, "; {students} left out until reviewed")?;
            }
            writeln!(f)?;
        }
        if self.feedback_pages > 0 {
            let pages = counted(self.feedback_pages, "page");
            writeln!(f, "Feedback   {}, with {pages}", path(FEEDBACK_ZIP))?;
        }
        if self.similar > 0 {
            let (path, pairs) = (
                path(crate::batch::SIMILAR_PAGE),
                counted(self.similar, "pair"),
            );
            writeln!(f, "Alike      {path}, with {pairs} to look at")?;
        }
        if self.waiting > 0 {
            let out = self.out.to_string_lossy();
            let out = shlex::try_quote(&out).unwrap_or_default();
            writeln!(
                f,
                "Waiting    {}; next: grade review {out}",
                counted(self.waiting, "student")
            )?;
        }
        Ok(())
    }
}
