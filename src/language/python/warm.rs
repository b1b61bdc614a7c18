//! Which programs may be forked from a Python that has started already, and the command for that one.
//!
//! A fork differs from a plain start in its process id, its parent and its objects' addresses. So a
//! program qualifies only if it has no way to look at those.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::files::File;
use crate::language::syntax::{Node, Tree, lists};
use crate::process::{Program, WarmProgram};
use crate::toolchain::BuildDir;

/// No student's folder can have this name.
const RUNTIME_FOLDER: &str = ".warm";

const HARMLESS_MODULES: &str = "__future__ abc array bisect calendar cmath collections copy csv dataclasses \
    datetime decimal enum fractions functools heapq itertools json math operator pprint random re statistics \
    string sys textwrap time typing unicodedata";
const REVEALING_NAMES: &str = "__import__ __hash__ breakpoint modules";
const REVEALING_CALLS: &str = "hash id";

/// The command for a Python that forks for each run of `plain`, if its `files` qualify.
pub fn program(
    plain: &Program,
    files: &[File],
    build_dir: &BuildDir,
) -> Result<Option<WarmProgram>> {
    let paths = files.iter().map(|file| file.path.trim_end_matches(".py"));
    let own: BTreeSet<&str> = paths.flat_map(|path| path.split('/')).collect();
    let scripts = files.iter().filter(|file| file.extension() == "py");
    let Some(trees) = scripts.map(Tree::of_file).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let nodes = || trees.iter().flat_map(Tree::code);
    let mut imports: BTreeSet<&str> = nodes().filter_map(imported_module).collect();
    imports.retain(|module| !own.contains(module));
    // A set of the program's own objects is ordered by their addresses.
    let is_set = |node: Node| {
        lists("set set_comprehension", node.kind())
            || node.is_token() && lists("set frozenset", node.text())
    };
    let may_hash_addresses =
        nodes().any(is_set) && nodes().any(|node| node.kind() == "class_definition");
    let qualifies = imports.iter().all(|module| lists(HARMLESS_MODULES, module))
        && !own.contains("sitecustomize")
        && !trees.iter().any(Tree::has_errors)
        && !nodes().any(is_revealing)
        && !may_hash_addresses;
    if !qualifies {
        tracing::debug!(?imports, "needs plain starts");
        return Ok(None);
    }
    let path = format!("{RUNTIME_FOLDER}/sitecustomize.py");
    build_dir.put(&File::new(path, include_str!("warm_runtime.py")))?;
    let mut program = plain.clone();
    for (_, folders) in program
        .env
        .iter_mut()
        .filter(|(name, _)| name == "PYTHONPATH")
    {
        folders.push(":");
        folders.push(build_dir.folder().join(RUNTIME_FOLDER));
    }
    program.env.extend([
        (
            "GRADE_IMPORTS".into(),
            Vec::from_iter(imports).join(" ").into(),
        ),
        (
            "GRADE_OWN_MODULES".into(),
            Vec::from_iter(own).join("/").into(),
        ),
    ]);
    // Ctrl-\ sends SIGQUIT.
    Ok(Some(WarmProgram {
        program,
        stop_keys: "\u{1c}",
    }))
}

/// The top-level module that `node` names in an absolute import.
fn imported_module(node: Node<'_>) -> Option<&str> {
    let is_import = match node.parent_kind() {
        "import_statement" => node.role() == "name",
        "import_from_statement" => node.role() == "module_name" && node.kind() != "relative_import",
        _ => false,
    };
    let name = is_import.then(|| node.field("name").unwrap_or(node).text())?;
    name.split('.').next().map(str::trim)
}

fn is_revealing(node: Node) -> bool {
    node.kind() == "identifier"
        && (lists(REVEALING_NAMES, node.text())
            || node.role() == "function" && lists(REVEALING_CALLS, node.text()))
}
