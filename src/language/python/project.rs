//! Which Python files belong together.

use crate::language::project::{ProjectRules, SourceFile};
use crate::language::syntax::{Node, Tree};

/// What a file with a relative import includes.
const OWN_PACKAGE: &str = ".";

pub const RULES: ProjectRules = ProjectRules {
    read,
    includes: imports,
    needs: imports,
    rivals: |one, other| one.is_namesake_of(other) && one.file.stem() != "__init__",
    is_supplied: |_, _, _| false,
    global_names: |_| Vec::new(),
    neighbours: |file| {
        let names = SourceFile::read(file).includes.into_iter();
        names.map(|name| name + ".py").collect()
    },
    allows_several_mains: false,
};

fn read(source: &mut SourceFile, tree: &Tree) {
    let modules = tree.code().filter(|node| node.kind() == "dotted_name");
    let parts = modules.flat_map(|module| module.text().split('.'));
    source.includes = parts.map(|part| part.trim().to_owned()).collect();
    if tree.code().any(|node| node.kind() == "relative_import") {
        source.includes.insert(OWN_PACKAGE.into());
    }
    source.has_main = tree.root().parts().any(does_something);
}

/// Whether a statement does more than define something, which makes its file a script.
fn does_something(statement: Node) -> bool {
    let text = statement.text();
    match statement.kind() {
        "expression_statement" | "call" | "assignment" => {
            text.contains('(') && !text.starts_with(['"', '\''])
        }
        kind => !kind.ends_with("definition") && !kind.contains("import"),
    }
}

fn imports(user: &SourceFile, other: &SourceFile) -> bool {
    match other.file.stem() {
        "__init__" if user.includes.contains(OWN_PACKAGE) => {
            user.file.path.starts_with(other.file.folder())
        }
        "__init__" => (other.file.folder().split('/')).any(|part| user.includes.contains(part)),
        module => user.includes.contains(module),
    }
}
