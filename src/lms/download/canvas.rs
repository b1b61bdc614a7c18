//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`, with no times and one attempt.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::container::StoredFile;
use super::{FilesByStudent, pattern};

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

struct StoredName<'a> {
    id: &'a str,
    name: &'a str,
    late: bool,
    /// The file's name; `None` for typed text or a link.
    file: Option<&'a str>,
}

fn split(path: &str) -> Option<StoredName<'_>> {
    let parts = STORED_NAME.captures(path)?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    Some(StoredName {
        id: part("user").or(part("anon"))?,
        name: part("name").unwrap_or_default(),
        late: part("late").or(part("anon_late")).is_some(),
        file: part("file"),
    })
}

/// Whether the paths are Canvas's: most of them fit, and no two people share an id. Other names
/// hold two numbers as well, such as `ada_2026_11_lab.c`.
pub fn recognises(paths: &[&str]) -> bool {
    let mut names = HashMap::new();
    let (mut fitting, mut others) = (0, BTreeSet::new());
    for path in paths {
        match split(path) {
            Some(stored) if *names.entry(stored.id).or_insert(stored.name) != stored.name => {
                return false;
            }
            Some(_) => fitting += 1,
            None => others.extend(path.split('/').next()),
        }
    }
    fitting > 0 && fitting >= others.len()
}

pub fn group_by_student(entries: Vec<StoredFile>, expected_names: &[String]) -> FilesByStudent {
    let mut class = FilesByStudent::default();
    for entry in &entries {
        let Some(stored) = split(&entry.path) else {
            class.unclaimed_files.push(entry.path.clone());
            continue;
        };
        let attempt = &mut class.student(stored.id, stored.name).attempts[0];
        attempt.shown_on_time = !stored.late;
        let file = stored.file.map(|file| (file.to_owned(), entry.clone()));
        attempt.files.extend(file);
    }
    for student in class.students.values_mut() {
        undo_renaming(&mut student.attempts[0].files, expected_names);
    }
    class
}

/// Takes Canvas's `-1` off file names. It stays in a name that was asked for, and in `part-1.txt`
/// beside `part-2.txt`.
fn undo_renaming(files: &mut [(String, StoredFile)], expected_names: &[String]) {
    let original = |name: &str| CLASH_SUFFIX.replace(name, "$1$2").into_owned();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for (name, _) in files.iter() {
        *uses.entry(original(name)).or_default() += 1;
    }
    for (name, _) in files {
        let original = original(name);
        if uses[&original] == 1 && !expected_names.contains(name) {
            *name = original;
        }
    }
}
