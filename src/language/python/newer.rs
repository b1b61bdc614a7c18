//! Telling code that is too new for this machine's Python from a student's mistake.

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::regex;

use super::imports::imported;
use crate::files::File;
use crate::language::driver::defined_in;
use crate::language::syntax::{Node, Tree, lists};
use crate::toolchain::Version;

/// The version that the code at Python's `complaint` needs, if it is sound in a later Python.
pub fn version_needed(complaint: &str, sources: &[File]) -> Option<Version> {
    let (_, place) = complaint.rsplit_once("File \"")?;
    let (path, rest) = place.split_once("\", line ")?;
    let line: usize = rest.lines().next()?.trim().parse().ok()?;
    let file = sources
        .iter()
        .find(|file| path.trim_start_matches("./") == file.path)?;
    let tree = Tree::of_file(file).filter(|tree| !tree.has_errors())?;
    let minors = tree.code().filter_map(|node| {
        let minor = first_minor_version(node)?;
        // An older Python may notice only at the end of a long string or list.
        let length = if node.field("body").is_some() {
            0
        } else {
            node.text().matches('\n').count()
        };
        (node.line()..=node.line() + length)
            .contains(&line)
            .then_some(minor)
    });
    minors.max().map(|minor| Version(3, minor))
}

/// The N of the Python 3.N that brought this construct, for those since 3.7.
fn first_minor_version(node: Node) -> Option<u16> {
    let has = |kind: &str| node.children().any(|child| child.kind() == kind);
    match node.kind() {
        "named_expression" | "positional_separator" => Some(8),
        "match_statement" => Some(10),
        "with_clause" if has("(") => Some(10),
        "except_clause" | "except_group_clause"
            if node
                .text()
                .trim_start_matches("except")
                .trim_start()
                .starts_with('*') =>
        {
            Some(11)
        }
        "type_alias_statement" => Some(12),
        "type_parameter" if node.role() == "type_parameters" => Some(12),
        "interpolation" => {
            let quote = node.parent()?.text().chars().last()?;
            let is_new = node.text().contains([quote, '\\', '#', '\n']);
            is_new.then_some(12).or(has("=").then_some(8))
        }
        "string_start" if node.text().contains(['t', 'T']) => Some(14),
        "," if node.parent_kind() == "except_clause" => Some(14),
        _ => None,
    }
}

/// What each Python 3.N added to its library. `scripts/python-additions.py` makes it, and says how to read it.
const ADDITIONS: &str = include_str!("additions.txt");
/// The words with which a program gets ready for an older Python.
const GUARDS: &str =
    "AttributeError ImportError ModuleNotFoundError TYPE_CHECKING hasattr version_info";

/// Each name that came after `version`, with the version that brought it and its module or class.
fn added_after(version: Version) -> impl Iterator<Item = (Version, &'static str, &'static str)> {
    let names = move |line: &'static str| {
        let mut words = line.split(' ');
        let (since, owner) = (Version(3, words.next()?.parse().ok()?), words.next()?);
        (since > version).then(|| words.map(move |name| (since, owner, name)))
    };
    ADDITIONS.lines().filter_map(names).flatten()
}

/// The newest of the library's names that `sources` use and `version` lacks, and its version. The
/// program may catch the error that this brings, so a run need not show it.
pub fn library_needed(sources: &[File], version: Version) -> Option<(Version, String)> {
    let trees = Vec::from_iter(sources.iter().filter_map(Tree::of_file));
    let nodes = || trees.iter().flat_map(Tree::code);
    if nodes().any(|node| node.kind() == "identifier" && lists(GUARDS, node.text())) {
        return None;
    }
    let (mut modules, mut used) = (HashMap::new(), HashSet::new());
    for node in nodes() {
        match imported(node) {
            Some((Some(module), name)) => used.extend([(module, name), (module, "*")]),
            Some((None, name)) => {
                modules.insert(node.field("alias").map_or(name, Node::text), name);
                used.insert((name, "*"));
            }
            None => {}
        }
    }
    let defined = HashSet::<_>::from_iter(sources.iter().flat_map(defined_in));
    for node in nodes().filter(|node| node.kind() == "attribute") {
        if let Some((object, name)) = node.field("object").zip(node.field("attribute")) {
            let of_text = (!defined.contains(name.text())).then_some("str");
            let owner = modules.get(object.text()).copied().or(of_text);
            used.extend(owner.map(|owner| (owner, name.text())));
        }
    }
    used.retain(|(module, _)| sources.iter().all(|file| file.stem() != *module));
    let needed = added_after(version).filter(|&(_, owner, name)| used.contains(&(owner, name)));
    let (since, owner, name) = needed.max()?;
    Some((since, format!("{owner}.{name}").replace(".*", "")))
}

/// The errors that an older Python has for other code of each Python 3.N.
const OLD_ERRORS: [(u16, &str); 8] = [
    (9, "for |: 'dict' and 'dict'"),
    (9, "for |=: 'dict' and 'dict'"),
    (10, "for |: 'type' and 'type'"),
    (10, "for |: 'type' and 'NoneType'"),
    (10, "for |: 'type' and 'types.GenericAlias'"),
    (10, "for |: 'types.GenericAlias' and '"),
    (10, "zip() takes no keyword arguments"),
    (14, "map() takes no keyword arguments"),
];

/// Python 3.8's error for `list[int]`. Any Python up to 3.10 has it for a slip such as `int[0]`.
const NOT_SUBSCRIPTABLE: &str = "'type' object is not subscriptable";

/// The version that a run with `version` needed, if its `trace` is of an error that a later Python
/// does not have. `defined` are the student's own names, whose errors say nothing of that.
pub fn version_needed_to_run(
    trace: &[String],
    version: Version,
    defined: &BTreeSet<String>,
) -> Option<String> {
    let has = |words: &str| trace.iter().any(|line| line.contains(words));
    let may_lack = ["attribute", "import name", "keyword", "not defined"]
        .into_iter()
        .any(has);
    let lacks = |&(_, owner, name): &(Version, &str, &str)| match name.split_once('(') {
        _ if defined.contains(owner) => false,
        Some((function, key)) => {
            let key = key.trim_end_matches(')');
            !defined.contains(function)
                && (has(&format!(
                    "{function}() got an unexpected keyword argument '{key}'"
                )) || has(&format!(
                    "'{key}' is an invalid keyword argument for {function}()"
                )))
        }
        None => {
            has(&format!("cannot import name '{name}' from '{owner}'"))
                || has(&format!("'{owner}' has no attribute '{name}'"))
                || has(&format!("'{owner}' object has no attribute '{name}'"))
                || owner == "builtins" && has(&format!("name '{name}' is not defined"))
        }
    };
    let names = added_after(version).take_while(|_| may_lack).filter(lacks);
    let errors = OLD_ERRORS.iter().filter(|(_, error)| has(error));
    let generic_type = regex!(r"(:|->) *(list|dict|set|tuple)\[");
    let is_generic = has(NOT_SUBSCRIPTABLE) && trace.iter().any(|line| generic_type.is_match(line));
    let minors = errors
        .map(|&(minor, _)| minor)
        .chain(is_generic.then_some(9));
    let versions = names.map(|(since, ..)| since);
    let needed = versions
        .chain(minors.map(|minor| Version(3, minor)))
        .max()?;
    Some(format!("Python {needed}"))
}
