//! The check `query`.

use std::collections::HashSet;

use tree_sitter::{QueryCursor, StreamingIterator};

use super::Finding;
use super::evidence::Spot;
use super::scope::Scope;
use super::syntax::Tree;
use crate::report::wording::counted;
use crate::spec::{SourceCheck, compile_query};

pub fn check(scope: &Scope, trees: &[Tree], text: &str, check: &SourceCheck) -> Finding {
    let inside = scope
        .outline
        .nodes
        .iter()
        .filter(|(_, place)| scope.places.contains(place));
    let inside: HashSet<_> = inside
        .map(|(node, _)| (&node.tree.path, node.bytes()))
        .collect();
    let mut spots: Vec<_> = trees.iter().flat_map(|tree| matches(tree, text)).collect();
    spots.retain(|spot| inside.contains(&(&spot.tree.path, spot.bytes.clone())));

    let what =
        (check.describe.clone()).unwrap_or_else(|| format!("code that matches `{}`", text.trim()));
    let found = match spots.first() {
        None => format!("{} has none", scope.title),
        Some(first) => format!(
            "found in {}, first at {}",
            counted(spots.len(), "place"),
            first.place()
        ),
    };
    let least = check
        .at_least
        .unwrap_or(usize::from(check.at_most.is_none()));
    let expected = match check.at_most {
        _ if spots.len() < least && least == 1 => format!("has {what}"),
        _ if spots.len() < least => format!("has {what} in at least {least} places"),
        Some(0) if !spots.is_empty() => format!("does not have {what}"),
        Some(most) if spots.len() > most => {
            format!("has {what} in at most {}", counted(most, "place"))
        }
        _ => return Finding::pass(format!("{what}: {found}")),
    };
    Finding::fail(format!("{} {expected}", scope.title), found, spots)
}

/// The first captured node of each match. A query in another language's terms matches nothing.
fn matches<'a>(tree: &'a Tree, text: &str) -> Vec<Spot<'a>> {
    let Ok(query) = compile_query(text, tree.language) else {
        return Vec::new();
    };
    let mut cursor = QueryCursor::new();
    cursor.set_match_limit(1024);
    let mut matches = cursor.matches(&query, tree.parsed.root_node(), tree.text.as_bytes());
    let mut seen = HashSet::new();
    let mut spots = Vec::new();
    while let Some(found) = matches.next() {
        let node = found.captures().first().map(|capture| capture.node);
        spots.extend(node.filter(|node| seen.insert(node.id())).map(|node| Spot {
            tree,
            line: node.start_position().row + 1,
            bytes: node.byte_range(),
        }));
    }
    spots
}
