//! Wording a finding, and pointing at its place in the source.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Finding;
use crate::language::syntax::{Node, Tree};
use crate::report::{Evidence, Excerpt, ExcerptLine};

const MOST_LINES: usize = 5;
const MOST_LISTED: usize = 40;
const LONGEST_LINE: usize = 200;

/// A stretch of a file.
#[derive(Clone)]
pub struct SourceSpan<'a> {
    pub tree: &'a Tree,
    pub line: usize,
    pub bytes: Range<usize>,
}

impl<'a> From<Node<'a>> for SourceSpan<'a> {
    fn from(node: Node<'a>) -> Self {
        Self {
            tree: node.tree,
            line: node.line(),
            bytes: node.bytes(),
        }
    }
}

impl SourceSpan<'_> {
    /// Its file and line, as `main.cpp:12`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.tree.path, self.line)
    }

    fn excerpt_line(&self) -> Option<ExcerptLine> {
        let (before, rest) = self.tree.text.split_at_checked(self.bytes.start)?;
        let before = before.rsplit('\n').next()?;
        let rest = rest.lines().next()?;
        let marked = rest.get(..self.bytes.len()).unwrap_or(rest);
        let mut text = String::new();
        let mut columns = [0; 3];
        for (piece, column) in [before, marked, &rest[marked.len()..]]
            .iter()
            .zip(&mut columns)
        {
            for character in piece.chars().take(LONGEST_LINE) {
                match character {
                    '\t' => text.push_str(&" ".repeat(8 - text.width() % 8)),
                    other => text.push(other),
                }
            }
            *column = text.width();
        }
        Some(ExcerptLine {
            number: self.line,
            text,
            mark: Some((columns[0], columns[1])),
        })
    }
}

impl Finding {
    pub(super) fn pass(found: String) -> Self {
        let evidence = Evidence {
            found,
            ..Evidence::default()
        };
        Self {
            passed: true,
            evidence: vec![evidence],
        }
    }

    /// Shows the first few of `spans` that lie in one file.
    pub(super) fn fail<'a, S: Into<SourceSpan<'a>>>(
        expected: String,
        found: String,
        spans: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut spans: Vec<SourceSpan> = spans.into_iter().map(Into::into).collect();
        let excerpt = spans.first().map(|first| first.tree).map(|tree| {
            spans.retain(|span| std::ptr::eq(span.tree, tree));
            spans.sort_by_key(|span| span.line);
            spans.dedup_by_key(|span| span.line);
            let shown = spans.iter().take(MOST_LINES);
            Excerpt {
                file: Some(tree.path.clone()),
                lines: shown.filter_map(SourceSpan::excerpt_line).collect(),
            }
        });
        let evidence = Evidence {
            expected,
            found,
            excerpt,
            ..Evidence::default()
        };
        Self {
            passed: false,
            evidence: vec![evidence],
        }
    }
}

/// Lists names with their lines, as `build (main.cpp:12), show (main.cpp:30)`.
pub fn listed<'a>(named: impl IntoIterator<Item = (String, Node<'a>)>) -> String {
    let mut named = named.into_iter();
    let shown = named.by_ref().take(MOST_LISTED);
    let shown = shown.map(|(name, node)| format!("{name} ({})", SourceSpan::from(node).location()));
    let shown = shown.collect::<Vec<_>>().join(", ");
    match named.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
