//! Telling syntax that is too new for this machine's Python from a syntax error.

use crate::files::File;
use crate::language::syntax::{Node, Tree};
use crate::toolchain::Version;

/// The version that the code at Python's `complaint` needs, if it is sound in a later Python.
pub fn version_needed(complaint: &str, sources: &[File]) -> Option<Version> {
    let (_, place) = complaint.rsplit_once("File \"")?;
    let (path, rest) = place.split_once("\", line ")?;
    let line: usize = rest.lines().next()?.trim().parse().ok()?;
    let file = sources
        .iter()
        .find(|file| path.trim_start_matches("./") == file.path)?;
    let tree = Tree::of_file(file).filter(|tree| !tree.has_errors())?;
    let minors = tree.code().filter_map(|node| {
        let minor = first_minor_version(node)?;
        // An older Python may notice only at the end of a long string or list.
        let length = if node.field("body").is_some() {
            0
        } else {
            node.text().matches('\n').count()
        };
        (node.line()..=node.line() + length)
            .contains(&line)
            .then_some(minor)
    });
    minors.max().map(|minor| Version(3, minor))
}

/// The N of the Python 3.N that brought this construct, for those since 3.7.
fn first_minor_version(node: Node) -> Option<u16> {
    let has = |kind: &str| node.children().any(|child| child.kind() == kind);
    match node.kind() {
        "named_expression" | "positional_separator" => Some(8),
        "match_statement" => Some(10),
        "with_clause" if has("(") => Some(10),
        "except_clause" | "except_group_clause"
            if node
                .text()
                .trim_start_matches("except")
                .trim_start()
                .starts_with('*') =>
        {
            Some(11)
        }
        "type_alias_statement" => Some(12),
        "type_parameter" if node.role() == "type_parameters" => Some(12),
        "interpolation" => {
            let quote = node.parent()?.text().chars().last()?;
            let is_new = node.text().contains([quote, '\\', '#', '\n']);
            is_new.then_some(12).or(has("=").then_some(8))
        }
        "string_start" if node.text().contains(['t', 'T']) => Some(14),
        "," if node.parent_kind() == "except_clause" => Some(14),
        _ => None,
    }
}
