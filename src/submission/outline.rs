//! What a source file offers to other files, and what it needs from them.

use std::collections::BTreeSet;

use tree_sitter::{Node, Tree};

use super::file::{File, name_of};
use super::tokens::{leaves, parse, walk};
use crate::language::Language;

#[derive(Debug, Default)]
pub struct Outline {
    pub has_main: bool,
    /// Java's top-level types, or the functions that C and C++ export, as `name/parameters`.
    pub defines: BTreeSet<String>,
    /// Every word outside comments and strings.
    pub mentions: BTreeSet<String>,
    /// The names, without folders, of included files or imported modules.
    pub includes: BTreeSet<String>,
    pub package: Option<String>,
    pub public_type: Option<String>,
}

impl Outline {
    pub fn of(file: &File) -> Self {
        let mut outline = Self::default();
        let (text, language) = (file.text(), file.language().unwrap_or(Language::Cpp));
        let Some(tree) = parse(&text, language) else {
            return outline;
        };
        let words: Vec<_> = leaves(&tree, &text)
            .iter()
            .map(|token| token.text)
            .collect();
        outline.mentions = (words.iter())
            .filter(|word| !word.ends_with(['"', '\'']))
            .flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'))
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        match language {
            Language::C | Language::Cpp => outline.read_c(&words, &tree, &text),
            Language::Java => outline.read_java(&words),
            Language::Python => outline.read_python(&tree, &text),
        }
        outline
    }

    fn read_c(&mut self, words: &[&str], tree: &Tree, text: &str) {
        for (at, pair) in words.windows(2).enumerate() {
            match pair {
                [directive, target]
                    if directive.starts_with('#') && directive.ends_with("include") =>
                {
                    let path = target.trim_matches(['"', '<', '>']);
                    self.includes.insert(name_of(path).to_owned());
                }
                ["main" | "_tmain" | "wmain", "("] if !self.has_main => {
                    let after = words[at..]
                        .iter()
                        .take(30)
                        .skip_while(|word| **word != ")")
                        .nth(1);
                    let before = words[..at].last().copied().unwrap_or_default();
                    self.has_main = before != "::"
                        && (after == Some(&"{")
                            || (["int", "void"].contains(&before) && after != Some(&";")));
                }
                _ => {}
            }
        }
        walk(tree, |node| match node.kind() {
            "function_definition" => {
                self.defines.extend(exported_function(node, text));
                false
            }
            "field_declaration_list" | "template_declaration" => false,
            "namespace_definition" => node.child_by_field_name("name").is_some(),
            _ => true,
        });
    }

    fn read_java(&mut self, words: &[&str]) {
        let (mut depth, mut is_public) = (0_usize, false);
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at + 1..];
            match *word {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                "void" => self.has_main |= rest.starts_with(&["main", "("]),
                "package" if at == 0 => {
                    let name = rest.iter().take_while(|word| **word != ";");
                    self.package = Some(name.copied().collect());
                }
                "public" if depth == 0 => is_public = true,
                "class" | "interface" | "enum" | "record" if depth == 0 && !rest.is_empty() => {
                    self.defines.insert(rest[0].to_owned());
                    if std::mem::take(&mut is_public) && self.public_type.is_none() {
                        self.public_type = Some(rest[0].to_owned());
                    }
                }
                _ => {}
            }
        }
    }

    fn read_python(&mut self, tree: &Tree, text: &str) {
        walk(tree, |node| {
            if node.kind() == "dotted_name" {
                let parts = text[node.byte_range()].split('.');
                self.includes
                    .extend(parts.map(|part| part.trim().to_owned()));
            }
            true
        });
        // Any statement at the top that does more than define something makes it a script.
        let root = tree.root_node();
        self.has_main = root.named_children(&mut root.walk()).any(|statement| {
            let source = &text[statement.byte_range()];
            match statement.kind() {
                "expression_statement" | "call" | "assignment" => {
                    source.contains('(') && !source.starts_with(['"', '\''])
                }
                kind => {
                    !kind.ends_with("definition") && !kind.contains("import") && kind != "comment"
                }
            }
        });
    }
}

fn exported_function(definition: Node, text: &str) -> Option<String> {
    let mut cursor = definition.walk();
    let mut parts = definition.children(&mut cursor);
    if parts.any(|part| ["static", "inline"].contains(&&text[part.byte_range()])) {
        return None;
    }
    let mut declarator = definition.child_by_field_name("declarator")?;
    while declarator.kind() != "function_declarator" {
        let inner = declarator.child_by_field_name("declarator");
        declarator = inner.or_else(|| declarator.named_child(0))?;
    }
    let name = &text[declarator.child_by_field_name("declarator")?.byte_range()];
    let parameters = declarator.child_by_field_name("parameters")?;
    // An operator is overloaded for each type, so only its whole signature tells two apart.
    if name.starts_with("operator") {
        return Some(format!("{name}/{}", &text[parameters.byte_range()]));
    }
    Some(format!("{name}/{}", parameters.named_child_count()))
}
