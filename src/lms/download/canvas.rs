//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`, with no times and one attempt.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::container::StoredFile;
use super::{FilesByStudent, Foreknown, pattern};

static STORED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let anonymous = r"(?<anon_late>(?i:late)_)?(?<anon>anon_[A-Za-z0-9]+)";
    let named = r"(?<name>[^/ ]*?)(?<late>_(?i:late))?_(?<user>[1-9][0-9]*)";
    let upload = r"[1-9][0-9]*_(?<file>.+)|(?:text|link)\.html";
    pattern(&format!("^(?:{anonymous}|{named})_(?:{upload})$"))
});

/// What Canvas puts before the extension when a name is taken.
static CLASH_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let suffix = r"[1-9][0-9]?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    pattern(&format!(r"^([^/]+)-(?:{suffix})((?:\.[A-Za-z][^./]*)*)$"))
});

/// What follows the first number if that ends a group's name: the user's id, and then the upload.
static AFTER_GROUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^_(?<user>[1-9][0-9]*)_(?:(?<upload>[1-9][0-9]*)_(?<file>.+)|(?:text|link)\.html)$")
});

/// The most digits of a number that is taken for part of a name when no gradebook tells.
const LONGEST_GROUP_NUMBER: usize = 2;

#[derive(Clone, Copy)]
struct StoredName<'a> {
    id: &'a str,
    name: &'a str,
    late: bool,
    /// The file's name; `None` for typed text or a link.
    file: Option<&'a str>,
}

/// The ways to read a path. `team_1_40117_9912345_add.c` may be from the user 1, or the group `team_1`.
struct Readings<'a> {
    plain: StoredName<'a>,
    numbered: Option<StoredName<'a>>,
    /// Whether the numbers grow as a group's, a user's and a file's do.
    looks_numbered: bool,
}

impl<'a> Readings<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let parts = STORED_NAME.captures(path)?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        let plain = StoredName {
            id: part("user").or(part("anon"))?,
            name: part("name").unwrap_or_default(),
            late: part("late").or(part("anon_late")).is_some(),
            file: part("file"),
        };
        let number = parts.name("user").filter(|_| !plain.late);
        let (name, rest) = path.split_at(number.map_or(path.len(), |number| number.end()));
        let rest = AFTER_GROUP.captures(rest);
        let part = |name| Some(rest.as_ref()?.name(name)?.as_str());
        let numbered = part("user").map(|id| StoredName {
            id,
            name,
            late: false,
            file: part("file"),
        });
        let grows = |id: &str| {
            id.len() > plain.id.len() + 1 && part("upload").is_none_or(|it| it.len() >= id.len())
        };
        Some(Self {
            looks_numbered: part("user").is_some_and(grows),
            plain,
            numbered,
        })
    }

    fn choose(&self, known_ids: &HashSet<String>) -> StoredName<'a> {
        let is_known = |one: &StoredName| known_ids.contains(one.id);
        let is_numbered = |numbered: &StoredName| match (is_known(&self.plain), is_known(numbered))
        {
            (plain, numbered) if plain != numbered => numbered,
            _ => self.looks_numbered && self.plain.id.len() <= LONGEST_GROUP_NUMBER,
        };
        self.numbered.filter(is_numbered).unwrap_or(self.plain)
    }
}

/// Whether the paths are Canvas's: most of them fit, and no two people share an id. Other names
/// hold two numbers as well, such as `ada_2026_11_lab.c`.
pub fn recognises(paths: &[&str]) -> bool {
    let mut names = HashMap::new();
    let (mut fitting, mut others) = (0, BTreeSet::new());
    for path in paths {
        let Some(it) = Readings::of(path) else {
            others.extend(path.split('/').next());
            continue;
        };
        let numbered = it.numbered.filter(|_| it.looks_numbered);
        let StoredName { id, name, .. } = numbered.unwrap_or(it.plain);
        if *names.entry(id).or_insert(name) != name {
            return false;
        }
        fitting += 1;
    }
    fitting > 0 && fitting >= others.len()
}

pub fn group_by_student(entries: Vec<StoredFile>, expected: &Foreknown) -> FilesByStudent {
    let mut class = FilesByStudent::default();
    for entry in &entries {
        let Some(stored) = Readings::of(&entry.path).map(|it| it.choose(&expected.ids)) else {
            class.unclaimed_files.push(entry.path.clone());
            continue;
        };
        let attempt = &mut class.student(stored.id, stored.name).attempts[0];
        attempt.shown_on_time = !stored.late;
        let file = stored.file.map(|file| (file.to_owned(), entry.clone()));
        attempt.files.extend(file);
    }
    for student in class.students.values_mut() {
        undo_renaming(&mut student.attempts[0].files, expected.file_names);
    }
    class
}

/// Takes Canvas's `-1` off file names. It stays in a name that was asked for, and in `part-1.txt`
/// beside `part-2.txt`.
fn undo_renaming(files: &mut [(String, StoredFile)], expected_names: &[String]) {
    let original = |name: &str| CLASH_SUFFIX.replace(name, "$1$2").into_owned();
    let uses = files.iter().counts_by(|(name, _)| original(name));
    for (name, _) in files {
        let original = original(name);
        if uses[&original] == 1 && !expected_names.contains(name) {
            *name = original;
        }
    }
}
