//! A few plain lines for a gradebook's feedback column or a mail merge.

use super::printable::shortened;
use super::{ManualMark, Report, Status, one_line, wording};

const LONGEST_MESSAGE: usize = 240;

/// The score, and a line for each point lost or marked. It quotes no evidence, so no hidden case.
pub fn feedback(report: &Report) -> String {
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

/// A person's words stand in place of the grader's, and are never cut.
fn reason(message: &str, manual: Option<&ManualMark>) -> String {
    match manual {
        Some(mark) => format!(" {}", wording::manual(mark)),
        None => format!(" {}", shortened(message, LONGEST_MESSAGE)),
    }
}
