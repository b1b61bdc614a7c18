//! A compiler's words, made short and the same from one grading to the next.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// Why a program was not built, by its author's fault.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuildError {
    /// One sentence, such as "The program does not compile."
    pub summary: String,
    /// The compiler's own words, cut to a readable length; may be empty.
    pub output: String,
}

const MAX_LINES: usize = 30;
const MAX_LINE_CHARS: usize = 300;

static TEMPORARY_OBJECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u:[!-~]*(cc\w{6}|-[0-9a-f]{6})\.o\b): ?").expect("the pattern is valid")
});

/// `output` without the paths of the scratch `folder` and of temporary files.
pub fn clean(output: &[u8], folder: &Path) -> String {
    let text = encoding_rs::UTF_8.decode(output).0;
    let text = text.replace(&format!("{}/", folder.display()), "");
    if text.contains(".o:") {
        return TEMPORARY_OBJECT.replace_all(&text, "").into_owned();
    }
    text
}

/// The first errors, which are the ones to fix.
pub fn shorten(output: &str) -> String {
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
