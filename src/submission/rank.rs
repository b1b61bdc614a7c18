//! Ranking source files by how likely each is to be the one that its author meant.

use super::naming;
use crate::files::{File, name_of};
use crate::language::Language;
use crate::spec::Spec;

const STALE_WORDS: &[&str] = &[
    "archive", "autosave", "backup", "backups", "bak", "copia", "copie", "copy", "draft", "kopie",
    "old", "orig", "previous", "scratch", "temp", "tmp", "unused",
];
const OUTPUT_FOLDERS: &[&str] = &["bin", "build", "debug", "dist", "out", "release", "target"];
const TEST_WORDS: &[&str] = &["example", "examples", "sample", "samples", "test", "tests"];
const PROJECT_EXTENSIONS: &[&str] = &["cbp", "dev", "pbxproj", "pro", "vcproj", "vcxproj"];

/// What speaks against a file, the weightiest first. The lowest rank wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    other_language: bool,
    in_stale_folder: bool,
    not_the_named_main: bool,
    not_asked_for: bool,
    outside_project: bool,
    stale_name: bool,
    test_name: bool,
}

pub struct Ranker<'a> {
    spec: &'a Spec,
    /// The folder and lower-case text of each IDE project file.
    projects: Vec<(&'a str, String)>,
    /// The source folders that Eclipse projects name.
    source_folders: Vec<String>,
}

impl<'a> Ranker<'a> {
    pub fn new(files: &'a [File], spec: &'a Spec) -> Self {
        let is_project = |file: &&File| {
            PROJECT_EXTENSIONS.contains(&file.extension().as_str())
                || file.name() == "CMakeLists.txt"
        };
        let projects = files.iter().filter(is_project);
        let class_paths = files.iter().filter(|file| file.name() == ".classpath");
        Self {
            spec,
            projects: projects
                .map(|file| (file.folder(), file.text().to_lowercase()))
                .collect(),
            source_folders: class_paths.flat_map(eclipse_source_folders).collect(),
        }
    }

    /// Ranks `file`. `proper` is the same file under the name that its language gives it.
    pub fn rank(&self, file: &File, proper: &File) -> Rank {
        let main = self.spec.build.main.as_deref();
        let wanted_language = self.spec.language.map(Language::family);
        let outside_project = !self.is_in_project(file);
        Rank {
            other_language: wanted_language
                .is_some_and(|wanted| file.language().map(Language::family) != Some(wanted)),
            outside_project,
            in_stale_folder: outside_project
                && (has_word(file.folder(), STALE_WORDS)
                    || file
                        .folder()
                        .to_lowercase()
                        .split('/')
                        .any(|name| OUTPUT_FOLDERS.contains(&name))),
            not_the_named_main: !main.is_some_and(|main| names_main(main, proper)),
            not_asked_for: !self.is_asked_for(proper),
            stale_name: has_word(file.stem(), STALE_WORDS),
            test_name: has_word(&file.path, TEST_WORDS),
        }
    }

    pub fn is_asked_for(&self, file: &File) -> bool {
        let settings = &self.spec.hand_in;
        let mut patterns = settings.naming.iter().flat_map(|rule| &rule.holds);
        let mut names = settings.files.iter();
        names.any(|name| name_of(name).eq_ignore_ascii_case(file.name()))
            || patterns.any(|pattern| naming::user_in(file.name(), pattern).is_some())
    }

    fn is_in_project(&self, file: &File) -> bool {
        let name = file.name().to_lowercase();
        let lists_it = |(folder, text): &(&str, String)| {
            let relative = file.path.strip_prefix(folder).map(str::to_lowercase);
            let separators = ['"', '=', ' ', '\t', '\r', '\n', '(', ')', '<', '>', ';'];
            let mut words = text.split(separators).filter(|word| word.ends_with(&name));
            words.any(|word| Some(word.replace('\\', "/")) == relative)
        };
        self.projects.iter().any(lists_it)
            || self
                .source_folders
                .iter()
                .any(|folder| file.path.starts_with(folder))
    }
}

impl Rank {
    /// Whether the file looks like something that its author put aside.
    pub fn is_stale(self) -> bool {
        self.in_stale_folder || self.stale_name
    }

    pub fn is_named_main(self) -> bool {
        !self.not_the_named_main
    }
}

/// Whether `main`, a class, module or file name, stands for `file`.
pub fn names_main(main: &str, file: &File) -> bool {
    main.eq_ignore_ascii_case(file.name())
        || main
            .rsplit('.')
            .next()
            .is_some_and(|last| last.eq_ignore_ascii_case(file.stem()))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in text.chars() {
        if letter.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|c: char| !c.is_alphabetic())
        .any(|word| words.contains(&word))
}

fn eclipse_source_folders(class_path: &File) -> Vec<String> {
    let text = class_path.text();
    let Ok(document) = roxmltree::Document::parse(&text) else {
        return Vec::new();
    };
    (document.descendants())
        .filter(|entry| entry.attribute("kind") == Some("src"))
        .filter_map(|entry| entry.attribute("path").filter(|path| !path.is_empty()))
        .map(|path| format!("{}{path}/", class_path.folder()))
        .collect()
}
