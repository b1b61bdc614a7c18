//! Making tests compile with a program that lacks something. A method with an error gets a body
//! that throws, so only the tests that reach it fail. Any other part with an error is taken out.

use std::collections::{BTreeMap, HashMap};

use crate::files::File;
use crate::language::syntax::{Node, blank, lists, tree_of};

const THROW: &str = "throw new grade_driver.Missing";
const HOLDS_MEMBERS: &str = "program class_body interface_body enum_body_declarations";

#[derive(Default)]
pub struct Stubs {
    /// Why each field, method, class or import that was taken out is gone, by its name.
    pub gone: HashMap<String, String>,
    /// Why the first test that JUnit cannot find any more was taken out.
    pub lost_test: Option<String>,
}

impl Stubs {
    /// Mends `file` at each of the `errors`, which are offsets with their reasons.
    pub fn mend(&mut self, file: &mut File, errors: &[(usize, String)]) {
        let Some(tree) = tree_of(file) else { return };
        let mut edits = BTreeMap::new();
        for (offset, why) in errors {
            let around = tree.walk(|node| node.bytes().contains(offset) && !is_inner(node));
            let is_member = |node: &Node| {
                node.bytes().contains(offset) && lists(HOLDS_MEMBERS, node.parent_kind())
            };
            let member = around
                .filter(is_member)
                .last()
                .filter(|_| !tree.has_errors());
            let member = member.unwrap_or(tree.root());
            let body = body_of(member)
                .filter(|body| body.bytes().contains(offset) && !body.text().contains(THROW));
            let (part, stub) = match body {
                Some(body) => (body, stub(member, why)),
                None => (member, String::new()),
            };
            if body.is_none() {
                self.note_gone(member, why);
            }
            let bytes = part.bytes();
            edits.entry(bytes.start).or_insert((bytes, stub));
        }
        let (mut text, mut copied) = (Vec::new(), 0);
        for (bytes, stub) in edits.into_values() {
            // It may lie in a class that was taken out whole.
            if bytes.start >= copied {
                text.extend(&tree.text.as_bytes()[copied..bytes.start]);
                let mut old = tree.text.as_bytes()[bytes.clone()].to_vec();
                blank(&mut old);
                text.extend(stub.bytes().chain(old));
                copied = bytes.end;
            }
        }
        file.bytes = [&text, &tree.text.as_bytes()[copied..]].concat();
    }

    fn note_gone(&mut self, member: Node, why: &str) {
        let declared = member.field("declarator").unwrap_or(member).field("name");
        let imported = || member.text().trim_end_matches(';').rsplit('.').next();
        if let Some(name) = declared.map(Node::text).or_else(imported) {
            self.gone.insert(name.to_owned(), why.to_owned());
        }
        let is_test = |node: Node| {
            node.parent_kind().ends_with("annotation")
                && node.role() == "name"
                && node.text().contains("Test")
        };
        if member.descendants().any(is_test)
            || member.kind() == "class_declaration" && member.text().contains(" test")
        {
            self.lost_test.get_or_insert_with(|| why.to_owned());
        }
    }
}

/// Whether `node` is a member whose own classes go with it.
fn is_inner(node: Node) -> bool {
    node.kind() == "field_declaration" || body_of(node).is_some()
}

fn body_of(member: Node<'_>) -> Option<Node<'_>> {
    match member.kind() {
        "method_declaration" | "constructor_declaration" => member.field("body"),
        "static_initializer" => member.parts().last(),
        "block" => Some(member),
        _ => None,
    }
}

fn stub(member: Node, why: &str) -> String {
    // An initializer must seem able to end.
    let condition = if member.field("body").is_some() {
        ""
    } else {
        "if (true) "
    };
    format!("{{ {condition}{THROW}({}); }}", literal(why))
}

pub fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
