//! What a whole program defines, and where it uses each name.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::Sources;
use super::definitions::{self, Definition, Kind};
use super::mentions::{self, Mention};
use super::syntax::{Node, Tree};
use crate::language::Language;

/// A definition, by its place in [`Outline::definitions`]; `None` is the top level.
pub type Place = Option<usize>;

#[derive(Default)]
pub struct Outline<'a> {
    pub definitions: Vec<Definition<'a>>,
    pub uses: Vec<Use<'a>>,
    pub prototypes: Vec<Node<'a>>,
    /// Every node, with the innermost definition around it.
    pub nodes: Vec<(Node<'a>, Place)>,
    pub variables: HashMap<(&'a str, Place), Node<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

pub struct Use<'a> {
    pub name: &'a str,
    /// Where a report points: for a name in a macro's body, at the macro.
    pub node: Node<'a>,
    pub receiver: Option<&'a str>,
    /// How many arguments it is called with, if it is called.
    pub arguments: Option<usize>,
    pub place: Place,
}

impl<'a> Outline<'a> {
    pub fn of(sources: &'a Sources) -> Self {
        let mut outline = Self::default();
        for tree in &sources.trees {
            outline.add_file(tree);
        }
        for (index, definition) in outline.definitions.iter().enumerate() {
            let name = name_of(definition.name);
            outline.by_name.entry(name).or_default().push(index);
        }
        for (name, body) in &sources.macros {
            outline.add_macro(name, body);
        }
        outline
    }

    fn add_file(&mut self, tree: &'a Tree) {
        let defined = definitions::of(tree);
        let names: HashSet<_> = defined.iter().map(|one| one.name.bytes()).collect();
        let mut waiting = defined.into_iter().peekable();
        let mut open: Vec<usize> = Vec::new();
        for node in tree.code() {
            let start = node.bytes().start;
            while open
                .pop_if(|&mut at| self.definitions[at].bytes.end <= start)
                .is_some()
            {}
            while let Some(definition) = waiting.next_if(|next| next.bytes.start <= start) {
                self.add_definition(definition, open.last().copied());
                open.push(self.definitions.len() - 1);
            }
            let place = open.last().copied();
            self.nodes.push((node, place));
            match mentions::of(node) {
                Some(_) if names.contains(&node.bytes()) => {}
                Some(Mention::Variable) => {
                    self.variables.entry((node.text(), place)).or_insert(node);
                }
                Some(Mention::Prototype) => self.prototypes.push(node),
                Some(Mention::Use {
                    receiver,
                    arguments,
                }) => self.uses.push(Use {
                    name: node.text(),
                    node,
                    receiver: receiver.map(Node::text),
                    arguments,
                    place,
                }),
                None if node.role() == "operator" => self.uses.push(Use::plain(node, place)),
                None => {}
            }
        }
    }

    fn add_definition(&mut self, mut definition: Definition<'a>, parent: Place) {
        definition.parent = parent;
        // Only in Python can a function be defined in another; elsewhere a brace is missing.
        let reach = match definition.name.tree.language {
            Language::Python => 1,
            _ => usize::MAX,
        };
        let mut around = self.around(parent).take(reach);
        let class = around.find(|&at| self.definitions[at].kind == Kind::Class);
        drop(around);
        let is_member = definition.kind == Kind::Function
            && definition.head.parent_kind() != "friend_declaration";
        if is_member && let Some(class) = class {
            definition.owner = Some(self.definitions[class].name.text());
        }
        self.definitions.push(definition);
    }

    fn add_macro(&mut self, name: &str, body: &'a Tree) {
        let mut named = self.named(name).iter().copied();
        let Some(index) = named.find(|&at| self.definitions[at].kind == Kind::Macro) else {
            return;
        };
        let is_name = |node: &Node| node.is_token() && node.kind().ends_with("identifier");
        for token in body.code().filter(is_name) {
            self.uses.push(Use {
                name: token.text(),
                ..Use::plain(self.definitions[index].name, Some(index))
            });
        }
    }

    /// The definitions of this name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The definition at `place` and the nearest of those around it.
    pub fn around(&self, place: Place) -> impl Iterator<Item = usize> {
        successors(place, |&at| self.definitions[at].parent).take(16)
    }

    /// The class whose code `place` is.
    pub fn class_at(&self, place: Place) -> Option<&'a str> {
        self.around(place)
            .find_map(|at| match &self.definitions[at] {
                class if class.kind == Kind::Class => Some(class.name.text()),
                other => other.owner,
            })
    }

    /// The declaration of the variable that `name` means at `place`.
    pub fn variable(&self, name: &'a str, place: Place) -> Option<Node<'a>> {
        let mut places = self.around(place).map(Some).chain([None]);
        places.find_map(|place| self.variables.get(&(name, place)).copied())
    }
}

impl<'a> Use<'a> {
    fn plain(node: Node<'a>, place: Place) -> Self {
        Self {
            name: node.text(),
            node,
            receiver: None,
            arguments: None,
            place,
        }
    }
}

/// The name by which code uses a definition: `<<` for `operator <<`.
fn name_of(name: Node<'_>) -> &str {
    match name.kind() {
        "operator_name" => name.text().trim_start_matches("operator").trim(),
        _ => name.text(),
    }
}
