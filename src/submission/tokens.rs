//! Source as a flat list of tokens, which survives the syntax errors that break its tree.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

use crate::language::Language;

/// A word, a sign or a whole string literal. Comments are left out.
#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

pub fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    parse(text, language).map_or_else(Vec::new, |tree| leaves(&tree, text))
}

pub(super) fn parse(text: &str, language: Language) -> Option<Tree> {
    let grammar = match language {
        Language::C => Language::Cpp.grammar(),
        other => other.grammar(),
    };
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    parser.parse(text, None)
}

pub(super) fn leaves<'a>(tree: &Tree, text: &'a str) -> Vec<Token<'a>> {
    let mut found = Vec::new();
    walk(tree, |node| {
        let kind = node.kind();
        let is_literal = kind.ends_with("_literal") || kind == "string";
        if node.child_count() > 0 && !is_literal {
            return true;
        }
        let range = node.byte_range();
        if !kind.ends_with("comment") && !range.is_empty() {
            let text = text.get(range.clone()).unwrap_or_default();
            found.push(Token { text, range });
        }
        false
    });
    found
}

/// Visits nodes in order, without recursion, entering those for which `enter` says so.
pub(super) fn walk<'t>(tree: &'t Tree, mut enter: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
