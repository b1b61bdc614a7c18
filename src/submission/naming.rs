//! The names that a spec asks for.

use super::{Submission, Upload, archive};
use crate::files::{File, name_of};
use crate::report::Deduction;
use crate::spec::{Naming, Spec};

const USER: &str = "{user}";

/// Notes each file of `[hand_in] files` that the source lacks.
pub fn note_other_names(submission: &mut Submission, spec: &Spec) {
    let (asked, sources) = (&spec.hand_in.files, &submission.sources);
    let is_named = |file: &File, name: &str| file.name() == name_of(name);
    let is_code =
        |name: &&String| File::new(*name, []).language().is_some() || spec.build.run.is_some();
    let missing: Vec<_> = (asked.iter().filter(is_code))
        .filter(|name| {
            !sources
                .iter()
                .chain(&submission.tests)
                .any(|file| is_named(file, name))
        })
        .map(String::as_str)
        .collect();
    let others: Vec<_> = (sources.iter())
        .filter(|file| !asked.iter().any(|name| is_named(file, name)))
        .collect();
    if sources.is_empty() || missing.is_empty() {
        return;
    }
    let missing = missing.join(" and ");
    submission.notes.push(match others[..] {
        [file] => format!(
            "The file is named {}; the assignment asks for {missing}.",
            file.name()
        ),
        _ => format!("The assignment asks for {missing}, which the submission lacks."),
    });
}

/// Applies `rule` to the latest attempt, whose unpacked files are `inside`.
pub fn judge(submission: &mut Submission, rule: &Naming, upload: &Upload, inside: &[File]) {
    let requirement = describe(rule);
    if !upload.is_upload {
        let points = rule.points;
        submission.notes.push(format!(
            "The upload itself was not seen, so its name was not judged. {points} points are at stake: it must {requirement}."
        ));
        return;
    }
    let packed = upload.attempts.first().map_or(&[][..], Vec::as_slice);
    match user_of(rule, packed, inside) {
        Err(fault) => submission.deductions.push(Deduction {
            id: "naming".into(),
            points: rule.points,
            manual: None,
            message: format!("The upload must {requirement}, but {fault}."),
        }),
        // An LMS's user name need not be the id that the course uses, so this costs nothing.
        Ok(id) => {
            let differs = |user: &&String| !id.is_empty() && !user.to_lowercase().contains(&id);
            if let Some(user) = upload.user.as_ref().filter(differs) {
                let note = format!("The file names give the id {id}, but the user name is {user}.");
                submission.notes.push(note);
            }
        }
    }
}

fn describe(rule: &Naming) -> String {
    let holds = rule.holds.join(" and ");
    let requirement = match &rule.archive {
        Some(archive) if holds.is_empty() => format!("be a zip named {archive}"),
        Some(archive) => format!("be a zip named {archive} that holds {holds}"),
        None => format!("hold {holds}"),
    };
    requirement.replace(USER, "<user>")
}

/// The id that all the names agree on, empty if none has one, or what is wrong with them.
fn user_of(rule: &Naming, upload: &[File], inside: &[File]) -> Result<String, String> {
    if upload.is_empty() {
        return Err("it is empty".into());
    }
    let mut ids = vec![String::new()];
    if let Some(pattern) = &rule.archive {
        let zips = upload.iter().filter(|file| archive::is_archive(file));
        ids = zips
            .filter_map(|file| user_in(file.name(), pattern))
            .collect();
        if ids.is_empty() {
            return Err(format!("it is {}", File::list(upload)));
        }
    }
    for pattern in &rule.holds {
        let found = inside
            .iter()
            .filter_map(|file| user_in(file.name(), name_of(pattern)));
        let agreed = found.filter_map(|id| ids.iter().find_map(|known| agree(known, &id)));
        ids = agreed.collect();
        if ids.is_empty() {
            return Err(match inside {
                [] => "it is empty".into(),
                files => format!("{} holds {}", File::list(upload), File::list(files)),
            });
        }
    }
    Ok(ids.swap_remove(0))
}

fn agree(known: &str, found: &str) -> Option<String> {
    // An LMS numbers an upload whose name it has seen before, as in `lab1abc-1.zip`.
    let number = known
        .strip_prefix(found)
        .and_then(|rest| rest.strip_prefix('-'));
    if found.is_empty() {
        Some(known.to_owned())
    } else if known.is_empty() || known == found || number.is_some_and(|n| n.parse::<u8>().is_ok())
    {
        Some(found.to_owned())
    } else {
        None
    }
}

/// What `{user}` stands for if `name` fits `pattern`, in lower case as Windows compares names.
pub fn user_in(name: &str, pattern: &str) -> Option<String> {
    let (name, pattern) = (name.to_lowercase(), pattern.to_lowercase());
    let Some((before, after)) = pattern.split_once(USER) else {
        return (name == pattern).then(String::new);
    };
    let id = name.strip_prefix(before)?.strip_suffix(after)?;
    let is_id = id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        && File::new(id, []).language().is_none()
        && !id.ends_with(".zip");
    is_id.then(|| id.to_owned())
}
