//! The check `array_dimensions`.

use std::collections::HashMap;
use std::iter::successors;

use super::Finding;
use super::evidence::SourceSpan;
use super::scope::Scope;
use crate::language::syntax::definitions::{declarators, innermost_name};
use crate::language::syntax::{Node, Tree};
use crate::report::wording::counted;

const SEQUENCES: [&str; 14] = [
    "vector",
    "array",
    "valarray",
    "deque",
    "list",
    "span",
    "QVector",
    "QList",
    "List",
    "ArrayList",
    "LinkedList",
    "Vector",
    "ArrayDeque",
    "Deque",
];
const OWNERS: [&str; 4] = ["unique_ptr", "shared_ptr", "make_unique", "make_shared"];
const ALIASES: [&str; 2] = ["type_definition", "alias_declaration"];
/// How far types are followed into one another.
const DEEPEST: usize = 12;

pub fn check(scope: &Scope, macros: &[(String, Tree)], wanted: usize) -> Finding {
    let outline = scope.outline;
    let nodes = || outline.nodes.iter().map(|(node, _)| *node);
    let mut types = Types {
        aliases: HashMap::new(),
        deepest_index: nodes().map(subscripts).max().unwrap_or(0),
    };
    for (name, body) in macros {
        let most = body.code().map(|node| types.declared_by(node)).max();
        types.aliases.insert(name, most.unwrap_or(0));
    }
    for node in nodes() {
        types.learn_alias(node);
    }
    let inside = outline
        .nodes
        .iter()
        .filter(|(_, scope_id)| scope.scope_ids.contains(scope_id));
    let measured = inside.map(|(node, _)| (types.declared_by(*node), *node));
    let mut arrays: Vec<_> = measured
        .filter(|&(size, node)| size > 0 && counts(node))
        .collect();
    if let Some((size, node)) = arrays.iter().find(|(size, _)| *size >= wanted) {
        let (size, location) = (
            counted(*size, "dimension"),
            SourceSpan::from(*node).location(),
        );
        return Finding::pass(format!("an array of {size} at {location}"));
    }
    let most = arrays.iter().map(|(size, _)| *size).max();
    arrays.retain(|(size, _)| Some(*size) == most);
    let found = match most {
        Some(most) => format!("no array has more than {}", counted(most, "dimension")),
        None => "no array is declared".to_owned(),
    };
    let expected = format!(
        "{} has an array of {}",
        scope.title,
        counted(wanted, "dimension")
    );
    Finding::fail(expected, found, arrays.iter().map(|(_, node)| *node))
}

/// Whether an array counts. One in an alias, a prototype or the parameters of `main` does not.
fn counts(node: Node) -> bool {
    let name = declarators(Some(node)).last().map_or("", Node::text);
    let is_excluded = |outer: Node| match outer.kind() {
        "parameter_list" | "formal_parameters" => outer.parent().is_some_and(|function| {
            let name = function.field("declarator").or(function.field("name"));
            name.is_some_and(|name| ["main", "_tmain"].contains(&name.text()))
                || ["declaration", "field_declaration"].contains(&function.parent_kind())
        }),
        kind => ALIASES.contains(&kind) || kind.starts_with("preproc_") && kind.ends_with("_def"),
    };
    let outwards = node.ancestors();
    let mut outwards = outwards.take_while(|outer| outer.kind() != "field_declaration_list");
    !["argv", "envp"].contains(&name) && !outwards.any(is_excluded)
}

struct Types<'a> {
    /// The dimensions of each `typedef`, `using` and macro.
    aliases: HashMap<&'a str, usize>,
    /// The most subscripts in a row anywhere, which settles what is ambiguous about a pointer.
    deepest_index: usize,
}

impl<'a> Types<'a> {
    fn learn_alias(&mut self, node: Node<'a>) {
        let (name, size) = if node.role() == "declarator" && node.parent_kind() == ALIASES[0] {
            (declarators(Some(node)).last(), self.declared_by(node))
        } else if node.kind() == ALIASES[1] {
            let size = node.field("type").map_or(0, |of| self.of_type(of, DEEPEST));
            (node.field("name"), size)
        } else {
            return;
        };
        self.aliases.extend(name.map(|name| (name.text(), size)));
    }

    /// The dimensions of the array that `node` declares or makes, or 0.
    fn declared_by(&self, node: Node) -> usize {
        if let Some(list_depth) = node.tree.language.syntax.list_depth {
            return list_depth(node, DEEPEST).max(subscripts(node));
        }
        let element = |of: Node| of.field("type").map_or(0, |of| self.of_type(of, DEEPEST));
        match node.kind() {
            "template_type" | "template_function" | "generic_type" | "array_type" => {
                self.of_type(node, DEEPEST)
            }
            "identifier" | "type_identifier" if self.aliases.contains_key(node.text()) => {
                self.of_type(node, DEEPEST)
            }
            "array_creation_expression" | "formal_parameter" => element(node) + brackets(node),
            "variable_declarator" => node.parent().map_or(0, element) + brackets(node),
            "new_expression" => allocated_levels(node).map_or(0, |more| element(node) + more),
            // A syntax error may have hidden the declaration, so `][` has to do.
            "]" if node.tree.has_errors() => {
                let next = node.tokens_after().next();
                2 * usize::from(next.is_some_and(|next| next.kind() == "["))
            }
            // The grammar reads `int (*rows)[3];` in a function as an expression.
            "subscript_expression" => {
                let callee = node
                    .field("argument")
                    .and_then(|call| call.field("function"));
                2 * usize::from(callee.is_some_and(|callee| callee.kind() == "primitive_type"))
            }
            _ if node.role() == "declarator" => {
                let holder = node.parent();
                holder.map_or(0, |holder| self.of_declarator(holder, Some(node), DEEPEST))
            }
            _ => 0,
        }
    }

    fn of_declarator(&self, holder: Node, declarator: Option<Node>, depth: usize) -> usize {
        let Some(base) = holder.field("type") else {
            return 0;
        };
        let count = |kind| {
            let chain = declarators(declarator);
            chain.filter(|one| one.kind().ends_with(kind)).count()
        };
        let mut element = self.of_type(base, depth);
        if SEQUENCES.contains(&innermost_name(base).text()) && element == 0 {
            // `vector rows(n, vector<int>(n))` leaves its type to the compiler.
            let inside = declarator.into_iter().flat_map(Node::descendants).take(64);
            element = 1 + inside
                .map(|one| self.of_type(one, depth))
                .max()
                .unwrap_or(0);
        }
        let pointers = count("pointer_declarator");
        let levels = element + count("array_declarator") + pointers;
        let is_number = ["primitive_type", "sized_type_specifier"].contains(&base.kind())
            && !base.text().contains("char");
        // `char *`, `Node *` and `vector<int> *` usually point at one thing.
        let points_at_one = pointers > 0 && !is_number && self.deepest_index < levels.max(2);
        levels - usize::from(points_at_one)
    }

    fn of_type(&self, node: Node, depth: usize) -> usize {
        let Some(depth) = depth.checked_sub(1) else {
            return 0;
        };
        let inner = |part: Option<Node>| part.map_or(0, |part| self.of_type(part, depth));
        match node.kind() {
            "identifier" | "type_identifier" => self.aliases.get(node.text()).copied().unwrap_or(0),
            "qualified_identifier" => inner(node.field("name")),
            "type_descriptor" => self.of_declarator(node, node.field("declarator"), depth),
            "array_type" => inner(node.field("element")) + brackets(node),
            "template_type" | "template_function" | "generic_type" => {
                let name = node.parts().next();
                let last_word = name.and_then(|name| name.descendants().last());
                let element = inner(node.parts().last().and_then(|list| list.parts().next()));
                match last_word.map_or("", Node::text) {
                    name if SEQUENCES.contains(&name) => 1 + element,
                    name if OWNERS.contains(&name) => element,
                    _ if inner(name) > 0 => inner(name) + element,
                    _ => 0,
                }
            }
            _ => 0,
        }
    }
}

/// The pairs of square brackets that belong to a Java type or name.
fn brackets(node: Node) -> usize {
    let lists = node.children().filter(|one| one.role() == "dimensions");
    lists
        .flat_map(Node::children)
        .filter(|one| one.kind() == "[")
        .count()
}

/// The stars and brackets of `new int*[n]` or `new int[n][3]`. The grammar lacks the first form.
fn allocated_levels(new: Node) -> Option<usize> {
    let after = || new.field("type").into_iter().flat_map(Node::tokens_after);
    let stars = after().take_while(|token| token.kind() == "*").count();
    after().nth(stars).filter(|token| token.kind() == "[")?;
    let sizes = successors(new.field("declarator"), |outer| {
        outer.parts().find(|part| part.kind() == "new_declarator")
    });
    let is_number = new.field("type")?.kind() != "type_identifier";
    Some(sizes.count().max(1) + if is_number { stars } else { 0 })
}

/// How many subscripts stand in a row, as in `a[i][j]`, `a.at(i).at(j)` or `a[i, j]`.
fn subscripts(node: Node) -> usize {
    let mut count = 0;
    let mut current = Some(node);
    while let Some(node) = current.filter(|_| count < DEEPEST) {
        let method = node
            .field("function")
            .filter(|f| innermost_name(*f).text() == "at");
        current = match node.kind() {
            "subscript" => node.field("value"),
            "subscript_expression" => node.field("argument"),
            "call_expression" if method.is_some() => method.and_then(|at| at.field("argument")),
            _ if innermost_name(node).text() == "argv" => return 0,
            _ => break,
        };
        count += node
            .children()
            .filter(|one| one.role() == "subscript")
            .count()
            .max(1);
    }
    count
}
