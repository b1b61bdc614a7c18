//! Which C and C++ files belong together. A file's `defines` are its functions, as `name/parameters`.

use crate::files::{File, name_of};
use crate::language::project::{ProjectRules, SourceFile};
use crate::language::syntax::definitions::declarators;
use crate::language::syntax::{Node, Tree};

pub const RULES: ProjectRules = ProjectRules {
    read,
    includes,
    needs,
    rivals,
    is_supplied,
    global_names,
    neighbours,
    allows_several_mains: false,
};

fn read(source: &mut SourceFile, tree: &Tree) {
    let words = tree.words();
    for (at, pair) in words.windows(2).enumerate() {
        match pair {
            [directive, target] if directive.starts_with('#') && directive.ends_with("include") => {
                let path = target.trim_matches(['"', '<', '>']);
                source.includes.insert(name_of(path).to_owned());
            }
            ["main" | "_tmain" | "wmain", "("] if !source.has_main => {
                let after = words[at..]
                    .iter()
                    .take(30)
                    .skip_while(|word| **word != ")")
                    .nth(1);
                let before = words[..at].last().copied().unwrap_or_default();
                source.has_main = before != "::"
                    && (after == Some(&"{")
                        || (["int", "void"].contains(&before) && after != Some(&";")));
            }
            _ => {}
        }
    }
    let exports = |node: Node| match node.kind() {
        "function_definition" | "field_declaration_list" | "template_declaration" => false,
        "namespace_definition" => node.field("name").is_some(),
        _ => true,
    };
    let functions = tree
        .walk(exports)
        .filter(|node| node.kind() == "function_definition");
    source.defines = functions.filter_map(exported_function).collect();
}

fn exported_function(definition: Node) -> Option<String> {
    if definition
        .children()
        .any(|part| ["static", "inline"].contains(&part.text()))
    {
        return None;
    }
    let mut declarator = definition.field("declarator")?;
    while declarator.kind() != "function_declarator" {
        declarator = declarator
            .field("declarator")
            .or_else(|| declarator.parts().next())?;
    }
    let name = declarator.field("declarator")?.text();
    let parameters = declarator.field("parameters")?;
    // An operator is overloaded for each type, so only its whole signature tells two apart.
    if name.starts_with("operator") {
        return Some(format!("{name}/{}", parameters.text()));
    }
    Some(format!("{name}/{}", parameters.parts().count()))
}

/// The name by which other code reaches a function: its class's, if it has one.
fn first_name(function: &str) -> &str {
    function.split(['/', ':']).next().unwrap_or_default()
}

fn includes(user: &SourceFile, other: &SourceFile) -> bool {
    user.includes
        .iter()
        .any(|name| name.eq_ignore_ascii_case(other.file.name()))
}

fn needs(user: &SourceFile, other: &SourceFile) -> bool {
    if other.file.is_header() || includes(user, other) {
        return includes(user, other);
    }
    let mut names = other.defines.iter().map(|function| first_name(function));
    let is_called = names.any(|name| name != "main" && user.mentions.contains(name));
    let implements_header = user.file.is_header() && includes(other, user);
    let only_data = other.defines.is_empty() && user.mentions.contains("extern");
    let would_add_a_main = other.has_main && !user.is_from_spec;
    !would_add_a_main && (implements_header || only_data || is_called)
}

fn rivals(one: &SourceFile, other: &SourceFile) -> bool {
    if one.file.is_header() || other.file.is_header() {
        return one.is_namesake_of(other);
    }
    let shared = one.defines.intersection(&other.defines);
    let shared = shared
        .filter(|function| !function.starts_with("main/"))
        .count();
    let fewest = one.defines.len().min(other.defines.len());
    // One name in common may be an overload.
    one.is_namesake_of(other) || (shared > 0 && shared * 2 >= fewest)
}

fn is_supplied(program: &[&SourceFile], user: &SourceFile, other: &SourceFile) -> bool {
    let is_wanted =
        |function: &&String| user.file.is_header() || user.mentions.contains(first_name(function));
    let is_defined = |function| program.iter().any(|one| one.defines.contains(function));
    !includes(user, other)
        && !other.defines.is_empty()
        && other.defines.iter().filter(is_wanted).all(is_defined)
}

fn global_names(tree: &Tree) -> Vec<(String, String)> {
    let mut names = Vec::new();
    for item in tree.root().parts() {
        let is_extern = item.children().any(|word| word.text() == "extern");
        for declarator in item.children().filter(|part| part.role() == "declarator") {
            let parameters = declarators(Some(declarator)).find_map(|one| one.field("parameters"));
            let is_variable = item.kind() == "declaration" && parameters.is_none() && !is_extern;
            let name = declarators(Some(declarator)).last().map_or("", Node::text);
            if (is_variable || item.kind() == "function_definition") && name != "main" {
                let types = parameters
                    .into_iter()
                    .flat_map(Node::parts)
                    .filter_map(|one| one.field("type"));
                let types = types.map(Node::text).filter(|name| *name != "void");
                names.push((name.to_owned(), types.collect::<Vec<_>>().join(",")));
            }
        }
    }
    names
}

fn neighbours(file: &File) -> Vec<String> {
    let includes_own = |line: &str| line.contains("include") && line.contains('"');
    if !file.text().lines().any(includes_own) {
        return Vec::new();
    }
    let headers = SourceFile::read(file)
        .includes
        .into_iter()
        .map(|name| File::new(name, []));
    (headers.filter(|header| header.language().is_some()))
        .flat_map(|header| {
            [
                format!("{}.cpp", header.stem()),
                format!("{}.c", header.stem()),
                header.path,
            ]
        })
        .collect()
}
