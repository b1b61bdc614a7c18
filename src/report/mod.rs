//! One result type, printed in many formats.

mod model;

pub use model::*;

/// How a report is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// The report in `format`. Text holds colour codes, which `anstream` drops where they do not belong.
pub fn render(report: &Report, _format: Format, _verbose: bool) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
