//! The pieces of a source file that a page colours.

use std::ops::Range;

use crate::language::syntax::{Node, Tree};
use crate::submission::File;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Highlight {
    Keyword,
    String,
    Number,
    Comment,
    Type,
}

/// Byte ranges in order, none overlapping, in the file's text as `String::from_utf8_lossy` gives it.
pub fn highlight(file: &File) -> Vec<(Range<usize>, Highlight)> {
    let tree = (file.bytes.len() <= super::LARGEST).then(|| Tree::of_file(file));
    let Some(tree) = tree.flatten() else {
        return Vec::new();
    };
    let mut pieces = Vec::new();
    let mut done = 0;
    for node in tree.root().descendants() {
        if node.bytes().start >= done
            && !node.text().is_empty()
            && let Some(token) = token_of(node)
        {
            done = node.bytes().end;
            pieces.push((node.bytes(), token));
        }
    }
    pieces
}

fn token_of(node: Node) -> Option<Highlight> {
    let is_word = |kind: &str| kind.starts_with(|c: char| c.is_ascii_lowercase() || c == '#');
    Some(match node.kind() {
        _ if node.is_comment() => Highlight::Comment,
        kind if !node.is_named() && is_word(kind) => Highlight::Keyword,
        "true" | "false" | "null" | "null_literal" | "none" | "this" | "super" | "auto" => {
            Highlight::Keyword
        }
        "string" | "string_literal" | "raw_string_literal" | "system_lib_string"
        | "char_literal" | "character_literal" => Highlight::String,
        "number_literal" | "integer" | "float" => Highlight::Number,
        kind if kind.ends_with("integer_literal") || kind.ends_with("point_literal") => {
            Highlight::Number
        }
        "primitive_type"
        | "sized_type_specifier"
        | "type_identifier"
        | "integral_type"
        | "floating_point_type"
        | "boolean_type"
        | "void_type" => Highlight::Type,
        _ => return None,
    })
}
