//! Small specs, and Python programs of a line or two to grade with them.

use super::{folder_with, report};

/// A spec with one dialogue, `all`, and a criterion for each id with its checks.
pub fn spec(top: &str, criteria: &[(&str, &str)]) -> String {
    let criteria = criteria.iter().map(|(id, checks)| {
        format!("[[criterion]]\nid = '{id}'\npoints = 1\ndialogue = 'all'\ncheck = [{checks}]\n")
    });
    format!("format = 1\n{top}\n{}", String::from_iter(criteria))
}

pub fn report_on(spec: &str, program: &str) -> serde_json::Value {
    let folder = folder_with(&[("spec.toml", spec), ("p.py", program)]);
    report(folder.path().join("spec.toml"), folder.path().join("p.py"))
}

/// Each example is the end of a Python program, with the worst status of its criteria.
pub fn assert_statuses(spec: &str, start: &str, examples: &[(&str, &str)]) {
    for (end, expected) in examples {
        let report = report_on(spec, &format!("{start}\n{end}\n"));
        let criteria = report["criteria"].as_array().unwrap();
        let worst = ["failed", "review", "passed"]
            .iter()
            .find_map(|status| criteria.iter().find(|one| one["status"] == *status))
            .unwrap();
        assert_eq!(worst["status"], *expected, "{end}: {}", worst["message"]);
    }
}

pub const SCORES: &str = "dialogue.all = { input = '{{ rows }}', cases = [\
    { rows = 'Ines 71 Omar 94 Petra 58', high = 'Omar', low = 'Petra' },\
    { rows = 'Ravi 92 Sofia 37 Tomas 61', high = 'Ravi', low = 'Sofia' }] }";
pub const RANKS: &str = "given = input().split()\nrows = list(zip(given[::2], given[1::2]))\n\
    low, middle, high = [name for name, _ in sorted(rows, key=lambda row: row[1])]";

pub const SIDES: &str = "dialogue.all = { input = ['{{ w }}', '{{ h }}'], cases = [\
    { w = 3, h = 7 }, { w = 10, h = 12 }, { w = 5, h = 9 }] }";
pub const MEASURES: &str = "w, h = int(input()), int(input())\na, p = w * h, 2 * (w + h)";
