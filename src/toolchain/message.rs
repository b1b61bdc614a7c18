//! A compiler's words, made short and the same from one grading to the next.

use std::path::Path;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::files::{File, name_of};

/// Why a program was not built, by its author's fault.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{summary}\n{output}")]
pub struct BuildError {
    /// One sentence, such as "The program does not compile."
    pub summary: String,
    /// The compiler's own words, cut to a readable length; may be empty.
    pub output: String,
}

impl BuildError {
    /// The line that best stands for the whole error.
    pub fn first_error(&self) -> &str {
        let mut lines = self.output.lines();
        let named = lines
            .clone()
            .find(|line| line.to_lowercase().contains("error"));
        named.or(lines.next()).unwrap_or(&self.summary)
    }

    /// Adds a hint if a line that the compiler objects to has a word processor's quotes in its code.
    pub fn point_out_curly_quotes(&mut self, sources: &[File]) {
        let is_curly = |line: &str| {
            let code = line.split(['"', '\'']).step_by(2).collect::<String>();
            let mut code = code.split("//").next().unwrap_or_default().split(" #");
            code.next()
                .is_some_and(|code| code.contains(['“', '”', '„', '‘', '’']))
        };
        let place_in = |file: &File| {
            let (name, text) = (file.name(), file.text());
            let is_named = |number: usize| {
                let forms = [
                    format!("{name}:{number}:"),
                    format!("{name}\", line {number}\n"),
                ];
                forms.iter().any(|form| self.output.contains(form))
            };
            let mut lines = text.lines().zip(1..);
            let (_, number) = lines.find(|&(line, number)| is_curly(line) && is_named(number))?;
            Some(format!("Line {number} of {name}"))
        };
        if let Some(place) = sources.iter().find_map(place_in) {
            self.summary += &format!(
                " {place} has curly quotes, as a word processor makes them; retype them as \" or ' in your editor."
            );
        }
    }

    /// Makes the message ready for a report: short, and with nothing quoted from the `secret` files.
    pub fn tidy(&mut self, secret: &[File]) {
        self.output = shorten(&without_quotations(&self.output, secret));
    }
}

const MAX_LINES: usize = 30;
const MAX_LINE_CHARS: usize = 300;

/// `output` without the paths of the scratch `folder` and of temporary files.
pub fn clean(output: &[u8], folder: &Path) -> String {
    let text = encoding_rs::UTF_8.decode(output).0;
    let text = text.replace(&format!("{}/", folder.display()), "");
    if text.contains(".o:") {
        let temporary_object = regex!(r"(?-u:[!-~]*(cc\w{6}|-[0-9a-f]{6})\.o\b): ?");
        return temporary_object.replace_all(&text, "").into_owned();
    }
    text
}

/// The first errors, which are the ones to fix.
fn shorten(output: &str) -> String {
    let mut in_system_header = false;
    let mut lines = output.lines().filter(|line| {
        if !line.starts_with(' ') {
            in_system_header = line.starts_with('/') && line.contains(": note: ");
        }
        let is_chain =
            line.starts_with("In file included from /") || line.trim_start().starts_with("from ");
        !in_system_header && !is_chain && !line.starts_with("collect2: ")
    });
    let shown = lines.by_ref().take(MAX_LINES);
    let mut shown: Vec<String> = shown
        .map(|line| line.chars().take(MAX_LINE_CHARS).collect())
        .collect();
    if lines.next().is_some() {
        shown.push("(more follows)".into());
    }
    shown.join("\n").trim_end().to_owned()
}

/// `output` with only the words of each diagnostic on a `secret` file: no source line, and no value.
fn without_quotations(output: &str, secret: &[File]) -> String {
    const JAVAC_DETAILS: [&str; 5] = ["symbol:", "location:", "required:", "found:", "reason:"];
    // The start of a diagnostic, as in `driver.c:5:10: `, or Python's `File "driver.py", line 5`.
    let start = regex!(r#"^(?:([^\s|][^:]*)(?::[0-9]+)+: |  File "([^"]+)", line [0-9]+)"#);
    // A number, or text in double quotes.
    let literal = regex!(r#""[^"]*"|(?-u:\b)[0-9][0-9A-Za-z_.+-]*"#);
    let mut is_secret = false;
    let mut kept = Vec::new();
    for line in output.lines() {
        let location = start.captures(line);
        if let Some(path) = location
            .as_ref()
            .and_then(|found| found.get(1).or(found.get(2)))
        {
            is_secret = secret
                .iter()
                .any(|file| file.name() == name_of(path.as_str()));
        }
        let is_detail = JAVAC_DETAILS
            .iter()
            .any(|word| line.trim_start().starts_with(word));
        if !is_secret {
            kept.push(line.to_owned());
        } else if location.is_some() || is_detail {
            let (place, words) = line.split_at(location.map_or(0, |found| found[0].len()));
            kept.push(format!("{place}{}", literal.replace_all(words, "...")));
        }
    }
    kept.join("\n")
}
