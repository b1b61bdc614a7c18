//! Which of the machine's files a workspace may read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::scratch;

/// Programs and libraries. Not all of `/usr`: people keep their own files in `src` and `local`.
const SYSTEM: [(&str, &[&str]); 4] = [
    ("/", &["bin", "sbin", "lib", "lib32", "lib64", "nix/store"]),
    (
        "/usr",
        &[
            "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
        ],
    ),
    ("/usr/local", &["bin", "lib", "lib64", "libexec", "include"]),
    (
        "/etc",
        &[
            "group",
            "localtime",
            "nsswitch.conf",
            "passwd",
            "timezone",
            "R",
            "ssl/openssl.cnf",
            "pki/tls/openssl.cnf",
        ],
    ),
];

/// How the names begin of what toolchains read in `/etc`.
const SETTINGS: [&str; 10] = [
    "alternatives",
    "clang",
    "crypto-policies",
    "java",
    "ld.",
    "mono",
    "os-release",
    "perl",
    "python",
    "terminfo",
];

/// Whether every workspace may read `path`, without its being named as readable.
pub fn is_system(path: &Path) -> bool {
    let mut below = SYSTEM
        .iter()
        .filter_map(|(folder, names)| Some((path.strip_prefix(folder).ok()?, names)));
    below.any(|(rest, names)| names.iter().any(|name| rest.starts_with(name)))
}

/// Lists what a workspace may read: files, folders and links, none of them inside another or behind a link.
pub fn visible(readable: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut roots = BTreeSet::new();
    for (folder, names) in SYSTEM {
        let paths = names.iter().map(|name| Path::new(folder).join(name));
        roots.extend(paths.filter(|path| path.exists()));
    }
    roots.extend(
        children(Path::new("/etc"))
            .filter(|path| SETTINGS.iter().any(|start| name_starts(path, start))),
    );
    for path in readable {
        add_with_links(path, &mut roots);
    }
    let mut parts = BTreeSet::new();
    for root in roots {
        add_all_but(root, hidden, &mut parts);
    }
    let mut visible: Vec<PathBuf> = parts.into_iter().collect();
    visible.dedup_by(|later, earlier| later.starts_with(earlier));
    visible
}

/// Adds where `path` leads, and each link on the way there.
fn add_with_links(path: &Path, roots: &mut BTreeSet<PathBuf>) {
    let (Ok(real), Ok(path)) = (path.canonicalize(), std::path::absolute(path)) else {
        return;
    };
    roots.insert(real);
    for step in path.ancestors() {
        if let Ok(target) = step.read_link()
            && let Some(Ok(folder)) = step.parent().map(Path::canonicalize)
            && let Some(name) = step.file_name()
        {
            roots.insert(folder.join(name));
            add_links_only(&folder.join(target), roots);
        }
    }
}

/// Adds the links on the way to `path`, so that a linked folder does not become readable as a whole.
fn add_links_only(path: &Path, roots: &mut BTreeSet<PathBuf>) {
    let mut found = BTreeSet::new();
    add_with_links(path, &mut found);
    roots.extend(found.into_iter().filter(|path| path.is_symlink()));
}

/// Adds `path`, piece by piece if something in it is hidden, since rules can only grant.
fn add_all_but(path: PathBuf, hidden: &[PathBuf], parts: &mut BTreeSet<PathBuf>) {
    if !hidden
        .iter()
        .any(|secret| secret.starts_with(&path) && *secret != path)
    {
        parts.insert(path);
        return;
    }
    for child in children(&path) {
        if !hidden.contains(&child) && !name_starts(&child, scratch::PREFIX) {
            add_all_but(child, hidden, parts);
        }
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn name_starts(path: &Path, start: &str) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(start.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_file_is_cut_out_of_a_readable_folder() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["lib/a", "course/spec.toml", "course/notes"] {
            scratch::put(&root, name, b"").unwrap();
        }
        let mut visible = visible(
            std::slice::from_ref(&root),
            &[root.join("course/spec.toml")],
        );
        visible.retain(|path| path.starts_with(&root));
        assert_eq!(visible, [root.join("course/notes"), root.join("lib")]);
    }

    #[test]
    fn a_link_on_the_way_shows_no_more_than_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        scratch::put(&root, "real/program", b"").unwrap();
        std::os::unix::fs::symlink("real", root.join("link")).unwrap();
        let mut visible = visible(&[root.join("link/program")], &[]);
        visible.retain(|path| path.starts_with(&root));
        assert_eq!(visible, [root.join("link"), root.join("real/program")]);
    }
}
