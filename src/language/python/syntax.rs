//! What the source checks need to know about Python.

use crate::language::syntax::definitions::{Definition, innermost_name};
use crate::language::syntax::{Alias, Node, Outline, Stream, SyntaxRules, Tree, Use, calls, lists};

pub const RULES: SyntaxRules = SyntaxRules {
    member_separator: ".",
    has_braces: false,
    is_script: true,
    receivers: &["self", "cls"],
    booleans: ("True", "False"),
    empty_statement: "pass",
    declares_variable,
    is_global: |_, node, _| node.kind() == "global_statement",
    uses_stream,
    is_documented: has_docstring,
    aliases,
    list_depth: Some(nested_lists),
};

fn declares_variable(name: Node, parent: Node) -> bool {
    let is_target = name.role() == "left"
        && name.kind() == "identifier"
        && ["assignment", "for_statement", "for_in_clause"].contains(&parent.kind());
    let is_parameter = ["parameters", "typed_parameter"].contains(&parent.kind())
        || parent.kind().ends_with("default_parameter") && name.role() == "name";
    is_target || is_parameter
}

fn uses_stream<'a>(outline: &Outline<'a>, used: &Use<'a>, stream: Stream) -> bool {
    let names = match stream {
        Stream::Input => "input raw_input stdin fileinput getpass",
        Stream::Output => "print pprint stdout stderr",
    };
    matches!(used.receiver, None | Some("sys" | "pprint"))
        && lists(names, used.name)
        && calls::is_from_library(outline, used)
}

fn aliases(tree: &Tree) -> Vec<Alias<'_>> {
    let imports = tree.code().filter(|node| node.kind() == "aliased_import");
    let found = imports.filter_map(|import| {
        let from = import.parent()?.field("module_name");
        Some(Alias {
            alias: import.field("alias")?.text(),
            module: from.and_then(|module| module.text().rsplit('.').next()),
            name: import.field("name")?.text().rsplit('.').next()?,
        })
    });
    found.collect()
}

fn has_docstring(definition: &Definition) -> bool {
    let first = || {
        definition
            .head
            .field("body")?
            .parts()
            .next()?
            .parts()
            .next()
    };
    first().is_some_and(|first| {
        first.kind() == "string" && first.parent_kind() == "expression_statement"
    })
}

/// How deeply lists are written inside one another.
fn nested_lists(node: Node, depth: usize) -> usize {
    let Some(depth) = depth.checked_sub(1) else {
        return 0;
    };
    let inner = |part: Option<Node>| part.map_or(0, |part| nested_lists(part, depth));
    match node.kind() {
        "list" | "list_comprehension" => 1 + inner(node.parts().next()),
        "binary_operator" => inner(node.field("left")).max(inner(node.field("right"))),
        "call" => {
            let first = node.field("arguments").and_then(|list| list.parts().next());
            match node
                .field("function")
                .map_or("", |f| innermost_name(f).text())
            {
                "list" | "split" => 1,
                "append" => 1 + inner(first),
                "zeros" | "ones" | "empty" | "full" => {
                    first.map_or(0, |shape| shape.parts().count())
                }
                _ => 0,
            }
        }
        _ => 0,
    }
}
