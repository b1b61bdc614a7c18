//! The data files that came with the source, and where a program may look for them.

use std::collections::BTreeMap;

use crate::files::File;

const MAX_BYTES: usize = 8 << 20;
/// The most bytes up to which a file is taken although the source does not name it.
const MAX_UNNAMED_BYTES: usize = 256 << 10;
const MAX_FILES: usize = 100;
pub const EXTENSIONS: &[&str] = &["csv", "dat", "in", "json", "properties", "tsv", "txt"];

/// The files that the source names, and small text files, since a name may be put together.
/// A file that the spec `supplied` replaces the student's.
pub fn wanted(files: &[File], sources: &[File], supplied: &[File]) -> Vec<File> {
    let text = lower_case_text(sources);
    let mut wanted = Vec::new();
    let mut size = 0;
    let candidates = files
        .iter()
        .filter(|file| file.language().is_none() && file.name().contains('.'));
    for file in candidates.take(10 * MAX_FILES) {
        let limit = if text.contains(&file.name().to_lowercase()) {
            MAX_BYTES
        } else if EXTENSIONS.contains(&file.extension().as_str()) {
            MAX_UNNAMED_BYTES
        } else {
            continue;
        };
        if size + file.bytes.len() <= limit && wanted.len() < MAX_FILES {
            size += file.bytes.len();
            let current = supplied
                .iter()
                .find(|one| one.path.eq_ignore_ascii_case(file.name()));
            wanted.push(current.unwrap_or(file).at(&file.path));
        }
    }
    wanted
}

/// Each file by its path from every folder in which an IDE may have run the program: that of the
/// source, that of the project, and any other above the source whose paths the source uses.
/// `wrapper` is the folder that was taken off the start of every path.
pub fn in_working_folder(files: &[File], sources: &[File], wrapper: &str) -> Vec<File> {
    let text = lower_case_text(sources);
    let home = format!("{wrapper}{}", sources.first().map_or("", File::folder));
    let project = home
        .rfind("src/")
        .map(|at| &home[..at])
        .filter(|project| project.len() >= wrapper.len());
    let is_named = |path: &str| {
        let first = path.split('/').next().unwrap_or_default().to_lowercase();
        ['/', '\\', '"', '\'']
            .iter()
            .any(|end| text.contains(&format!("{first}{end}")))
    };
    let starts = home.match_indices('/').map(|(slash, _)| slash + 1);
    let mut placed = BTreeMap::new();
    // The nearest folder comes last, and so prevails.
    for root in [0].into_iter().chain(starts).map(|end| &home[..end]) {
        let is_usual = root == home || root == project.unwrap_or(wrapper);
        for file in files {
            let whole = format!("{wrapper}{}", file.path);
            if let Some(path) = whole
                .strip_prefix(root)
                .filter(|path| is_usual || is_named(path))
            {
                placed.insert(path.to_owned(), file);
            }
        }
    }
    Vec::from_iter(placed.into_iter().map(|(path, file)| file.at(path)))
}

pub fn lower_case_text<'a>(sources: impl IntoIterator<Item = &'a File>) -> String {
    String::from_iter(sources.into_iter().map(|file| file.text().to_lowercase()))
}
