//! The check `query`.

use std::collections::HashSet;

use tree_sitter::{QueryCursor, StreamingIterator};

use super::Finding;
use super::evidence::SourceSpan;
use super::scope::Scope;
use crate::language::syntax::Tree;
use crate::report::wording::counted;
use crate::spec::{SourceCheck, compile_query};

pub fn check(scope: &Scope, trees: &[Tree], text: &str, check: &SourceCheck) -> Finding {
    let inside = scope
        .outline
        .nodes
        .iter()
        .filter(|(_, scope_id)| scope.scope_ids.contains(scope_id));
    let inside: HashSet<_> = inside
        .map(|(node, _)| (&node.tree.path, node.bytes()))
        .collect();
    let mut spans: Vec<_> = trees.iter().flat_map(|tree| matches(tree, text)).collect();
    spans.retain(|span| inside.contains(&(&span.tree.path, span.bytes.clone())));

    let what =
        (check.describe.clone()).unwrap_or_else(|| format!("code that matches `{}`", text.trim()));
    let found = match spans.first() {
        None => format!("{} has none", scope.title),
        Some(first) => format!(
            "found in {}, first at {}",
            counted(spans.len(), "place"),
            first.location()
        ),
    };
    let least = check
        .at_least
        .unwrap_or(usize::from(check.at_most.is_none()));
    let expected = match check.at_most {
        _ if spans.len() < least && least == 1 => format!("has {what}"),
        _ if spans.len() < least => format!("has {what} in at least {least} places"),
        Some(0) if !spans.is_empty() => format!("does not have {what}"),
        Some(most) if spans.len() > most => {
            format!("has {what} in at most {}", counted(most, "place"))
        }
        _ => return Finding::pass(format!("{what}: {found}")),
    };
    Finding::fail(format!("{} {expected}", scope.title), found, spans)
}

/// The first captured node of each match. A query in another language's terms matches nothing.
fn matches<'a>(tree: &'a Tree, text: &str) -> Vec<SourceSpan<'a>> {
    let Ok(query) = compile_query(text, tree.language) else {
        return Vec::new();
    };
    let mut cursor = QueryCursor::new();
    cursor.set_match_limit(1024);
    let mut matches = cursor.matches(&query, tree.parsed.root_node(), tree.text.as_bytes());
    let mut seen = HashSet::new();
    let mut spans = Vec::new();
    while let Some(found) = matches.next() {
        let node = found.captures().first().map(|capture| capture.node);
        spans.extend(
            node.filter(|node| seen.insert(node.id()))
                .map(|node| SourceSpan {
                    tree,
                    line: node.start_position().row + 1,
                    bytes: node.byte_range(),
                }),
        );
    }
    spans
}
