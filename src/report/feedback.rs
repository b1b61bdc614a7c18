//! A few plain lines for a gradebook's feedback column or a mail merge.

use super::{ManualMark, Status, StudentReport, one_line, wording};
use crate::text::shortened;

const LONGEST_MESSAGE: usize = 240;

/// The score, and a line for each point lost or marked.
pub fn feedback(report: &StudentReport) -> String {
    let mut lines = vec![format!("{}.", wording::score(report))];
    if let Some(error) = &report.build_error {
        lines.push(error.summary.clone());
        lines.extend(wording::not_run(report));
    }
    for criterion in wording::to_explain(report) {
        let mut line = format!("{} ({}):", criterion.title, wording::fraction(criterion));
        if criterion.status == Status::Review {
            line += " waiting for review.";
        } else {
            line += &reason(&criterion.message, criterion.manual.as_ref());
        }
        lines.push(line);
    }
    for deduction in &report.deductions {
        let points = wording::taken_off(deduction.points);
        let reason = reason(&deduction.message, deduction.manual.as_ref());
        lines.push(format!("Deduction {} ({points}):{reason}", deduction.id));
    }
    let lines: Vec<String> = lines.iter().map(|line| one_line(line)).collect();
    lines.join("\n")
}

/// The marker's comment in full if there is a mark, and else the grader's message, shortened.
fn reason(message: &str, manual: Option<&ManualMark>) -> String {
    match manual {
        Some(mark) => format!(" {}", wording::manual(mark)),
        None => format!(" {}", shortened(message, LONGEST_MESSAGE)),
    }
}
