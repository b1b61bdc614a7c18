//! What operating systems, editors and IDEs leave beside a program.

use super::file::extension_of;

const FOLDERS: &[&str] = &[
    "__macosx",
    "__pycache__",
    "cmakefiles",
    "deriveddata",
    "ipch",
    "node_modules",
    "site-packages",
    "venv",
    "xcuserdata",
];
const FILES: &[&str] = &["thumbs.db", "desktop.ini", "module-info.java"];
const BUILD_OUTPUT: &[&str] = &[
    "gch", "idb", "ilk", "ipch", "ncb", "o", "obj", "pch", "pdb", "pyc", "sdf", "suo", "tlog",
];
const NEVER_READ: &[&str] = &[
    "7z", "avi", "dll", "doc", "docx", "exe", "mkv", "mov", "mp4", "odt", "pages", "pdf", "ppt",
    "pptx", "rar", "webm",
];

/// Whether the file or folder at `path` is left out altogether.
pub fn is_clutter(path: &str) -> bool {
    let is_ignored = |part: &str| {
        let part = part.to_lowercase();
        (part.starts_with('.') && part != ".classpath")
            || FOLDERS.contains(&part.as_str())
            || FILES.contains(&part.as_str())
            || part.ends_with(".dsym")
            || part.ends_with('~')
    };
    path.split('/').any(is_ignored) || BUILD_OUTPUT.contains(&extension_of(path).as_str())
}

/// Whether only the file's name matters, so that its size counts against no limit.
pub fn is_never_read(path: &str) -> bool {
    NEVER_READ.contains(&extension_of(path).as_str())
}
