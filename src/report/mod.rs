//! One result type, printed in many formats.

pub mod excerpt;
mod feedback;
mod gradescope;
mod junit;
mod markdown;
mod model;
mod printable;
mod redaction;
mod requirements;
#[cfg(test)]
pub mod tests;
mod text;
pub mod wording;

pub use feedback::feedback;
pub use gradescope::not_graded;
pub use model::*;
pub use printable::{one_line, printable};
pub use redaction::StudentReport;
pub use requirements::follow_requirements;

use text::TextLayout;

/// How a report is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a person at a terminal
    Text,
    /// For scripts
    Json,
    /// JUnit XML, for a CI system's list of tests
    Junit,
    /// For a job summary or a comment on a pull request
    Markdown,
    /// Gradescope's results.json
    Gradescope,
}

/// Formats a student's report for standard output. Text holds colour codes, which `anstream` drops
/// where they do not belong.
pub fn render(report: &StudentReport, format: Format, verbose: bool) -> anyhow::Result<String> {
    render_for_staff(report, format, verbose)
}

/// As [`render`], with the hidden cases.
pub fn render_for_staff(report: &Report, format: Format, verbose: bool) -> anyhow::Result<String> {
    Ok(match format {
        Format::Text => text::render(report, TextLayout::of_stdout(verbose)),
        Format::Json => serde_json::to_string_pretty(report)? + "\n",
        Format::Junit => junit::render(report, TextLayout::unwrapped(verbose))?,
        Format::Markdown => markdown::render(report, TextLayout::unwrapped(verbose)),
        Format::Gradescope => gradescope::render(report, TextLayout::unwrapped(verbose)),
    })
}

/// One criterion with all of its evidence, as the text report shows it.
pub fn details(criterion: &CriterionResult) -> String {
    text::criterion(criterion, TextLayout::of_stdout(true))
}
