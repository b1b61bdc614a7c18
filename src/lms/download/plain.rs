//! A plain folder: each folder or file in it is one student's, and its name is the id.

use std::collections::HashSet;

use itertools::Itertools;

use super::FilesByStudent;
use super::container::StoredFile;

/// Files that lie beside submissions, and are none.
const DOCUMENTS: [&str; 17] = [
    "csv", "doc", "docx", "htm", "html", "json", "log", "md", "ods", "pdf", "toml", "tsv", "txt",
    "xls", "xlsx", "yaml", "yml",
];
/// Folders that show their parent to be one program.
const PROJECT_FOLDERS: [&str; 4] = ["src", "bin", "build", "include"];

/// A name at the top of the folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TopName<'a> {
    Folder(&'a str),
    File(&'a str),
}

impl<'a> TopName<'a> {
    /// Takes the first part of a path; `None` for a document or something hidden.
    fn of(path: &'a str) -> Option<Self> {
        if path.starts_with(['.', '/']) {
            return None;
        }
        if let Some((folder, _)) = path.split_once('/') {
            return Some(Self::Folder(folder));
        }
        let extension = path.rsplit_once('.').map_or("", |(_, end)| end);
        let is_document = DOCUMENTS.contains(&extension.to_lowercase().as_str());
        (!is_document).then_some(Self::File(path))
    }

    fn short_name(self) -> &'a str {
        match self {
            Self::Folder(name) => name,
            Self::File(name) => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
        }
    }
}

pub fn share_a_folder(paths: &[&str]) -> bool {
    let mut folders = paths.iter().map(|path| Some(path.split_once('/')?.0));
    matches!(folders.all_equal_value(), Ok(Some(_)))
}

/// Whether `paths`, found inside a lone folder, are a class rather than one student's files.
/// Zipping a folder wraps it, so there a class of single files is believed too.
pub fn is_a_class(paths: &[&str], is_zip: bool) -> bool {
    let tops: HashSet<TopName> = paths.iter().filter_map(|path| TopName::of(path)).collect();
    tops.len() > 1
        && tops.iter().all(|top| match top {
            TopName::Folder(name) => !PROJECT_FOLDERS.contains(name),
            TopName::File(name) => is_zip || name.ends_with(".zip"),
        })
}

pub fn group_by_student(entries: Vec<StoredFile>) -> FilesByStudent {
    let tops = entries.iter().filter_map(|it| TopName::of(&it.path));
    let names = tops.unique().flat_map(|top| match top {
        TopName::File(name) if name != top.short_name() => vec![top.short_name(), name],
        _ => vec![top.short_name()],
    });
    let uses = names.counts();
    let mut class = FilesByStudent::default();
    for entry in &entries {
        let (id, file) = match TopName::of(&entry.path) {
            Some(TopName::Folder(name)) => (name, &entry.path[name.len() + 1..]),
            Some(top @ TopName::File(name)) if uses[top.short_name()] == 1 => {
                (top.short_name(), name)
            }
            Some(TopName::File(name)) => (name, name),
            None => {
                class.unclaimed_files.push(entry.path.clone());
                continue;
            }
        };
        let attempt = &mut class.student(id, "").attempts[0];
        attempt.files.push((file.to_owned(), entry.clone()));
    }
    class
}
