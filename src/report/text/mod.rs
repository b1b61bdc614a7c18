//! The report for a terminal: the rubric, then an explanation of each point not earned.

mod evidence;
mod page;
mod rubric;
mod style;

pub use page::TextLayout;
use page::TextPage;
use style::{BOLD, DIM, TYPED, style_of};

use super::{BuildError, CriterionResult, Deduction, Report, RunLog, Status};
use super::{one_line, printable, wording};

pub fn render(report: &Report, layout: TextLayout) -> String {
    let mut sections = vec![rubric::table(report, layout)];
    if let Some(error) = &report.build_error {
        sections.push(build_error(report, error, layout));
    }
    let explained = wording::to_explain(report);
    let (lost, rest): (Vec<_>, Vec<_>) = explained.iter().partition(|one| one.status.is_lost());
    sections.extend(lost_criteria(&lost, layout));
    sections.extend(report.deductions.iter().map(|one| deduction(one, layout)));
    sections.extend(rest.into_iter().map(|one| criterion(one, layout)));
    if !report.notes.is_empty() {
        sections.push(notes(&report.notes, layout));
    }
    if layout.verbose {
        sections.extend(report.runs.iter().map(transcript));
    }
    let (score, sandbox) = (wording::score(report), one_line(&report.sandbox));
    sections.push(format!(
        "{BOLD}{score}{BOLD:#}  {DIM}(sandbox: {sandbox}){DIM:#}\n"
    ));
    sections.join("\n")
}

/// The criterion's title, or nothing if it only repeats the id.
fn own_title(criterion: &CriterionResult) -> String {
    if criterion.title == criterion.id {
        return String::new();
    }
    one_line(&criterion.title)
}

/// `text` without its colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Explains each of the `lost` criteria, or names it under the one that tells its cause.
fn lost_criteria(lost: &[&CriterionResult], layout: TextLayout) -> Vec<String> {
    if layout.verbose {
        return Vec::from_iter(lost.iter().map(|one| criterion(one, layout)));
    }
    let explain = |(one, others): (_, Vec<&CriterionResult>)| {
        let mut page = TextPage::new(layout);
        if !others.is_empty() {
            let ids = Vec::from_iter(others.iter().map(|it| &*it.id)).join(", ");
            page.field("also lost", &format!("{ids}, for the same cause"));
        }
        criterion(one, layout) + &page.into_text()
    };
    wording::by_cause(lost).into_iter().map(explain).collect()
}

/// A criterion's heading and its explanation.
pub fn criterion(criterion: &CriterionResult, layout: TextLayout) -> String {
    let (style, status) = (
        style_of(criterion.status),
        wording::status(criterion.status),
    );
    let (id, title) = (one_line(&criterion.id), own_title(criterion));
    let fraction = wording::fraction(criterion);
    let mut heading = format!("{style}{status}{style:#}  {BOLD}{id}  {fraction}{BOLD:#}");
    if !title.is_empty() {
        heading += &format!("  {title}");
    }
    if !criterion.defined_at.is_empty() {
        heading += &format!("  {DIM}({}){DIM:#}", one_line(&criterion.defined_at));
    }
    format!("{heading}\n{}", explanation(criterion, layout))
}

/// What was seen, the evidence, the hint and a person's mark. Every line is indented.
pub fn explanation(criterion: &CriterionResult, layout: TextLayout) -> String {
    let mut page = TextPage::new(layout);
    page.paragraph("  ", &criterion.message);
    evidence::list(&mut page, &criterion.evidence);
    if let Some(hint) = &criterion.hint
        && criterion.status.is_lost()
    {
        page.field("hint", hint);
    }
    if let Some(mark) = &criterion.manual {
        page.paragraph("  ", &wording::manual(mark));
    }
    page.into_text()
}

fn deduction(deduction: &Deduction, layout: TextLayout) -> String {
    let mut page = TextPage::new(layout);
    let status = deduction.status();
    let (style, status) = (style_of(status), wording::status(status));
    let (id, points) = (
        one_line(&deduction.id),
        wording::taken_off(deduction.points),
    );
    page.line(&format!(
        "{style}{status}{style:#}  {BOLD}{id}  {points}{BOLD:#}"
    ));
    for reason in wording::reasons(deduction) {
        page.paragraph("  ", &reason);
    }
    page.into_text()
}

pub fn build_error(report: &Report, error: &BuildError, layout: TextLayout) -> String {
    let mut page = TextPage::new(layout);
    let style = style_of(Status::Failed);
    page.line(&format!("{style}NOT BUILT{style:#}"));
    page.paragraph("  ", &error.summary);
    for line in printable(&error.output).lines() {
        page.line(&format!("    {DIM}|{DIM:#} {line}"));
    }
    if let Some(lost) = wording::not_run(report) {
        page.paragraph("  ", &lost);
    }
    page.into_text()
}

fn notes(notes: &[String], layout: TextLayout) -> String {
    let mut page = TextPage::new(layout);
    page.line(&format!("{BOLD}Notes{BOLD:#}"));
    for note in notes {
        page.paragraph("  - ", note);
    }
    page.into_text()
}

pub fn transcript(run: &RunLog) -> String {
    let hidden = if run.hidden { " (hidden case)" } else { "" };
    let mut text = format!("{BOLD}RUN  {}{BOLD:#}{hidden}\n", one_line(&run.title));
    for line in &run.lines {
        text += &format!("  {DIM}|{DIM:#} {}", one_line(&line.shown));
        if let Some(typed) = &line.typed {
            text += &format!("{TYPED}{}⏎{TYPED:#}", one_line(typed));
        }
        text.push('\n');
    }
    format!("{text}  {}\n", one_line(&run.ending))
}
