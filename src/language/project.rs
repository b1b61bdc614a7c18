//! How a language's files make up a program.

use std::collections::BTreeSet;

use super::Language;
use super::syntax::Tree;
use crate::files::File;

pub struct ProjectRules {
    /// Fills in what a file defines and includes, from its syntax tree.
    pub read: fn(&mut SourceFile, &Tree),
    /// Whether the first file includes or imports the second.
    pub includes: fn(&SourceFile, &SourceFile) -> bool,
    /// Whether the first file cannot do without the second.
    pub needs: fn(&SourceFile, &SourceFile) -> bool,
    /// Whether two files are versions of one thing, so that a program can have only one.
    pub rivals: fn(&SourceFile, &SourceFile) -> bool,
    /// Whether a program already has all that the first file could want from the second.
    pub is_supplied: fn(&[&SourceFile], &SourceFile, &SourceFile) -> bool,
    /// The names of the files that a compiler would look for beside a file.
    pub neighbours: fn(&File) -> Vec<String>,
    /// Whether several files of one program may have a `main`.
    pub allows_several_mains: bool,
}

/// A source file, with what it offers to other files and what it needs from them.
#[derive(Debug, Default)]
pub struct SourceFile {
    pub file: File,
    /// The path under which it is built, whatever a browser or an LMS has called it.
    pub build_path: String,
    /// Whether it comes from the spec, and not from the student.
    pub is_from_spec: bool,
    pub has_main: bool,
    /// The names that it offers, in a form that its language chooses.
    pub defines: BTreeSet<String>,
    /// Every word outside comments and strings.
    pub mentions: BTreeSet<String>,
    /// The names, without folders, of included files or imported modules.
    pub includes: BTreeSet<String>,
    pub package: Option<String>,
}

impl SourceFile {
    pub fn read(file: &File) -> Self {
        let text = file.text().into_owned();
        let mut source = Self {
            file: File::new(&file.path, text.as_bytes()),
            build_path: file.path.clone(),
            ..Self::default()
        };
        let family = file.language().map(Language::family);
        if let Some(tree) = family.and_then(|family| Tree::parse(&file.path, text, family)) {
            source.mentions = (tree.words().into_iter())
                .filter(|word| !word.ends_with(['"', '\'']))
                .flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'))
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect();
            (tree.language.project.read)(&mut source, &tree);
        }
        source
    }

    /// Whether the two files have one name, in any letter case.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.file.name().eq_ignore_ascii_case(other.file.name())
    }
}
