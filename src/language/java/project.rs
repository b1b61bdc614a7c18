//! Which Java files belong together. A file's `defines` are its top-level types.

use crate::language::project::{ProjectRules, SourceFile};
use crate::language::syntax::Tree;

/// The length from which a class's name is too long for a file.
const LONGEST_NAME: usize = 200;

pub const RULES: ProjectRules = ProjectRules {
    read,
    includes: |_, _| false,
    needs,
    rivals: |one, other| {
        one.package == other.package
            && (one.is_namesake_of(other) || !one.defines.is_disjoint(&other.defines))
    },
    is_supplied: |_, _, _| false,
    global_names,
    neighbours: |file| {
        let names = SourceFile::read(file).mentions.into_iter();
        names.map(|name| name + ".java").collect()
    },
    allows_several_mains: true,
};

fn read(source: &mut SourceFile, tree: &Tree) {
    let words = tree.words();
    let mut public_type = None;
    let (mut depth, mut is_public) = (0_usize, false);
    for (at, word) in words.iter().enumerate() {
        let rest = &words[at + 1..];
        match *word {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            "void" => source.has_main |= rest.starts_with(&["main", "("]),
            "package" if at == 0 => {
                let name = rest.iter().take_while(|word| **word != ";");
                source.package = Some(name.copied().collect());
            }
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 && !rest.is_empty() => {
                source.defines.insert(rest[0].to_owned());
                if std::mem::take(&mut is_public) && public_type.is_none() {
                    public_type = Some(rest[0]);
                }
            }
            _ => {}
        }
    }
    // javac wants a file to be named after its public class.
    let is_name = |name: &&str| {
        name.len() < LONGEST_NAME && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let class = public_type.filter(is_name).unwrap_or(source.file.stem());
    source.build_path = format!("{}{class}.java", source.file.folder());
}

/// The top-level types, but for the one that starts the program, which must keep its name.
fn global_names(tree: &Tree) -> Vec<(String, String)> {
    let types = tree.root().parts().filter_map(|one| one.field("name"));
    let has_main = tree
        .words()
        .windows(3)
        .any(|words| words == ["void", "main", "("]);
    let file = crate::files::File::new(&tree.path, []);
    (types.filter(|name| !has_main || name.text() != file.stem()))
        .map(|name| (name.text().to_owned(), String::new()))
        .collect()
}

fn needs(user: &SourceFile, other: &SourceFile) -> bool {
    let mentions = |name: &str| user.mentions.contains(name);
    let in_reach = user.is_from_spec
        || other.package == user.package
        || (other.package.as_ref()).is_some_and(|package| package.split('.').all(mentions));
    in_reach && (other.defines.iter().any(|name| mentions(name)) || mentions(other.file.stem()))
}
