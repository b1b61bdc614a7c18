//! What a Python program imports, and whose fault it is when a module is missing.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::files::File;
use crate::language::syntax::{Node, Tree, lists};

/// Modules that a student may well have had: packages that courses use, and the parts of the
/// standard library that only some systems and versions have.
pub const WELL_KNOWN: &str = "PIL _tkinter art attr bs4 colorama cowsay cs50 curses cv2 customtkinter \
    dateutil distutils dotenv emoji flask fpdf graphlib hypothesis inflect keyboard matplotlib msvcrt \
    networkx nltk numpy openpyxl pandas plotly prettytable pydantic pyfiglet pygame pyinputplus \
    pyperclip pytest pytz requests rich scipy seaborn sklearn sympy tabulate termcolor tkinter tomllib \
    torch tqdm turtle typing_extensions validators winreg winsound yaml zoneinfo";

/// The imports of some files, but for those under an `if` or a `try`, which may be optional.
#[derive(Default)]
pub struct Imports {
    /// The first two names of each: `shop` and `prices` for `from shop import prices`.
    absolute: BTreeSet<(String, String)>,
    pub has_relative: bool,
}

impl Imports {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a File>) -> Self {
        let mut imports = Self::default();
        let files = files.into_iter().filter(|file| file.extension() == "py");
        for tree in files.filter_map(Tree::of_file) {
            imports.has_relative |= tree.code().any(|node| node.kind() == "relative_import");
            let is_optional = |node: Node| ["if_statement", "try_statement"].contains(&node.kind());
            for node in tree.walk(|node| !is_optional(node)) {
                if let Some((from, name)) = imported(node) {
                    imports.add(from.into_iter().chain([name]));
                } else if node.kind() == "wildcard_import" {
                    let module = node.parent().and_then(|it| it.field("module_name"));
                    imports.add(module.map(Node::text).into_iter());
                }
            }
        }
        imports
    }

    fn add<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let mut parts = names
            .flat_map(|name| name.split('.'))
            .map(|part| part.trim().to_owned());
        if let Some(first) = parts.next().filter(|first| !first.is_empty()) {
            self.absolute
                .insert((first, parts.next().unwrap_or_default()));
        }
    }

    /// The imported modules that none of `files` provides.
    pub fn outside(&self, files: &[File]) -> BTreeSet<&str> {
        let modules = self.absolute.iter().map(|(module, _)| module.as_str());
        let mut outside: BTreeSet<_> = modules.filter(|module| !provides(files, module)).collect();
        if outside.contains("tkinter") || outside.contains("turtle") {
            outside.insert("_tkinter");
        }
        outside
    }

    /// The one of the `missing` modules that is the submission's own folder, whose name was lost.
    pub fn own_package(&self, missing: &[&str], files: &[File]) -> Option<&str> {
        let is_own = |name: &str| {
            files.iter().any(|file| {
                file.path == format!("{name}.py") || file.path.starts_with(&format!("{name}/"))
            })
        };
        let found = (self.absolute.iter())
            .find(|(module, name)| missing.contains(&module.as_str()) && is_own(name));
        found.map(|(module, _)| module.as_str())
    }
}

/// The module after `from`, if there is one, and the name, where `node` is what an import brings in.
pub fn imported(node: Node<'_>) -> Option<(Option<&str>, &str)> {
    let statement = node
        .parent()
        .filter(|it| node.role() == "name" && it.kind().starts_with("import_"))?;
    let from = statement.field("module_name").map(Node::text);
    Some((from, node.field("name").unwrap_or(node).text()))
}

fn provides(files: &[File], module: &str) -> bool {
    files.iter().any(|file| {
        file.path
            .trim_end_matches(".py")
            .split('/')
            .any(|part| part == module)
    })
}

/// Fails if one of the `missing` modules is the machine's to provide: a well-known one, or one that
/// the model solution or the spec's `added` files take from outside. Any other is the student's.
pub fn check_missing(missing: &[&str], solution: &[File], added: &[File]) -> Result<()> {
    let course = [solution, added].concat();
    let imports = Imports::of(course.iter().filter(|_| !solution.is_empty()));
    let of_course = imports.outside(&course);
    let own_package = imports.own_package(missing, solution);
    let is_machines = |module: &&&str| {
        lists(WELL_KNOWN, module) || (of_course.contains(**module) && own_package != Some(**module))
    };
    if let Some(module) = missing.iter().find(is_machines) {
        bail!(
            "the program imports {module}, which this machine's Python lacks; install it and grade again"
        );
    }
    Ok(())
}
