//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::text::{self, TextLayout};
use super::{CriterionResult, Report, Status, one_line, wording};

/// The format of every output. By default Gradescope reads HTML, and `<iostream>` vanishes.
const PLAIN_TEXT: &str = "text";

pub fn render(report: &Report, layout: TextLayout) -> String {
    let tests = report.criteria.iter().zip(1..);
    let results = json!({
        // The total replaces the tests' sum, which knows nothing of deductions.
        "score": report.score,
        "output": summary(report, layout),
        "output_format": PLAIN_TEXT,
        "test_output_format": PLAIN_TEXT,
        "test_name_format": PLAIN_TEXT,
        "stdout_visibility": "hidden",
        "tests": Value::from_iter(tests.map(|(one, number)| test(one, number, layout))),
    });
    format!("{results:#}\n")
}

/// The results for a submission that cannot be graded as it is. They have no score, so no zero is recorded.
pub fn not_graded(reason: &str) -> String {
    let output = format!(
        "Not graded: {}.\nCorrect this and submit again, or ask the course staff.",
        one_line(reason).trim_end_matches('.')
    );
    let results = json!({
        "output": output,
        "output_format": PLAIN_TEXT,
        "stdout_visibility": "hidden",
        "extra_data": {"graded": false},
    });
    format!("{results:#}\n")
}

fn summary(report: &Report, layout: TextLayout) -> String {
    let mut lines = vec![wording::score(report)];
    for deduction in &report.deductions {
        let points = wording::taken_off(deduction.points);
        let mut reasons = wording::reasons(deduction);
        reasons[0].insert_str(0, &format!("Deduction {} ({points}): ", deduction.id));
        lines.extend(reasons.iter().map(|reason| one_line(reason)));
    }
    if let Some(error) = &report.build_error {
        lines.push(text::plain(&text::build_error(report, error, layout)));
    }
    let notes = report.notes.iter();
    lines.extend(notes.map(|note| format!("Note: {}", one_line(note))));
    if layout.verbose {
        let runs = report.runs.iter();
        lines.extend(runs.map(|run| text::plain(&text::transcript(run))));
    }
    lines.join("\n")
}

/// One criterion. In review it has no score or status: its points are on Gradescope's manual rubric.
fn test(criterion: &CriterionResult, number: usize, layout: TextLayout) -> Value {
    let name = one_line(&criterion.title);
    let mut test = json!({ "name": name, "number": number.to_string() });
    if criterion.status == Status::Review {
        let points = wording::counted(criterion.max_score, "point");
        test["name"] = json!(format!("{name} ({points}, marked by a person)"));
    } else {
        let is_lost = criterion.status.is_lost();
        test["score"] = json!(criterion.score);
        test["max_score"] = json!(criterion.max_score);
        test["status"] = json!(if is_lost { "failed" } else { "passed" });
    }
    let explanation = text::plain(&text::explanation(criterion, layout));
    test["output"] = json!(textwrap::dedent(&explanation));
    test["tags"] = json!([one_line(&criterion.id)]);
    test
}
