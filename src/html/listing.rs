//! A source file as numbered lines of coloured pieces.

use serde::Serialize;

use crate::source::{Highlight, highlight};
use crate::submission::File;

/// The most lines shown of one file, so that a pasted data table does not slow the page.
const MOST_LINES: usize = 5000;

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    lines: Vec<Vec<Piece>>,
    lines_left_out: usize,
}

#[derive(Serialize)]
struct Piece {
    kind: Option<Highlight>,
    text: String,
}

impl<'a> Listing<'a> {
    pub fn of(file: &'a File) -> Self {
        let text = String::from_utf8_lossy(&file.bytes);
        let mut lines = vec![Vec::new()];
        let mut done = 0;
        for (range, token) in highlight(file) {
            append(&mut lines, &text[done..range.start], None);
            done = range.end;
            append(&mut lines, &text[range], Some(token));
        }
        append(&mut lines, &text[done..], None);
        lines.pop_if(|last| last.is_empty());
        let lines_left_out = lines.len().saturating_sub(MOST_LINES);
        lines.truncate(MOST_LINES);
        Self {
            path: &file.path,
            lines,
            lines_left_out,
        }
    }
}

/// Adds `text` to the lines. Text that spans lines, such as a block comment, gets a piece on each.
fn append(lines: &mut Vec<Vec<Piece>>, text: &str, kind: Option<Highlight>) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(Vec::new());
        }
        let text = part.trim_end_matches('\r').to_owned();
        if let Some(line) = lines.last_mut()
            && !text.is_empty()
        {
            line.push(Piece { kind, text });
        }
    }
}
