//! A folder of git clones: each is one student's, and each of its commits is an attempt.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::container::StoredFile;
use super::{Counts, FilesByStudent, KeptAttempt, Student, plain};
use crate::lms::git::{self, Commit};
use crate::lms::table::{Row, Table, unescape};
use crate::parallel;

/// The table beside the clones that says whose they are.
const ROSTER: &str = "roster.csv";
const ID: [&str; 5] = [
    "id",
    "student id",
    "identifier",
    "roster identifier",
    "username",
];
const ACCOUNT: [&str; 6] = [
    "github",
    "github username",
    "gitlab",
    "account",
    "repository",
    "username",
];

struct Owner {
    id: String,
    name: String,
    /// The name with which the clone's folder ends, in lower case.
    account: String,
}

/// Whether most folders in `path` are clones.
pub fn recognises(path: &Path) -> bool {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let folders = shown.map(|entry| entry.path()).filter(|path| path.is_dir());
    let (clones, others): (Vec<_>, Vec<_>) = folders.partition(|folder| git::is_clone(folder));
    clones.len() > others.len()
}

pub fn group_by_student(path: &Path, mut entries: Vec<StoredFile>) -> Result<FilesByStudent> {
    let roster = path.join(ROSTER);
    let owners = roster.is_file().then(|| read_roster(&roster)).transpose();
    let owners = owners.with_context(|| format!("cannot use {}", roster.display()))?;
    entries.retain(|entry| entry.path != ROSTER);
    let mut class = plain::group_by_student(entries);
    for folder in fs::read_dir(path)? {
        let name = folder?.file_name().to_string_lossy().into_owned();
        // A clone that was made without its files has only its history.
        if !name.starts_with('.') && git::is_clone(&path.join(&name)) {
            class.student(&name, "");
        }
    }
    let mut students = Vec::from_iter(std::mem::take(&mut class.students).into_values());
    take_commits(path, &mut students)?;

    let owners = owners.as_deref();
    let found = Vec::from_iter(students.iter().map(|one| owner_of(&one.id, owners?)));
    let claims = (students.iter().zip(&found))
        .counts_by(|(student, owner)| owner.map_or(&student.id, |it| &it.id));
    let is_sure = |owner: &&Owner| claims[&owner.id] == 1;
    let sure = Vec::from_iter(found.iter().map(|owner| owner.filter(is_sure)));
    for ((mut student, owner), sure) in students.into_iter().zip(found).zip(sure) {
        match (sure, owner) {
            (Some(owner), _) => (student.id, student.name) = (owner.id.clone(), owner.name.clone()),
            (None, Some(owner)) => student.doubts.push(format!(
                "This is one of several clones that fit {} in {ROSTER}.",
                owner.id
            )),
            (None, None) if owners.is_some() => student
                .doubts
                .push(format!("This clone fits no row of {ROSTER}.")),
            (None, None) => {}
        }
        class.students.insert(student.id.clone(), student);
    }
    Ok(class)
}

/// Gives each student who has commits those as attempts, in place of the files in the folder.
fn take_commits(path: &Path, students: &mut [Student]) -> Result<()> {
    let histories = parallel::map(students, parallel::cores(), |student| {
        let folder = path.join(&student.id);
        git::is_clone(&folder)
            .then(|| git::history(&folder))
            .transpose()
    })?;
    let all = histories.iter().flatten().flatten();
    let trees = all.flat_map(|commits| commits.iter().map(|it| it.tree.clone()).unique());
    let with_tree = trees.counts();
    for (student, history) in students.iter_mut().zip(histories) {
        match history {
            Some(Ok(commits)) if !commits.is_empty() => {
                let attempt = |(position, commit): (usize, Commit)| {
                    let is_starter = position == 0 && with_tree[&commit.tree] > 1;
                    attempt_of(commit, is_starter).into()
                };
                student.attempts = commits.into_iter().enumerate().map(attempt).collect();
                student.counts = Counts::LastInTime;
            }
            Some(Err(why)) => student.doubts.push(format!(
                "Git cannot read this clone, so the files in its folder were graded: {why}."
            )),
            _ => {}
        }
    }
    Ok(())
}

fn attempt_of(commit: Commit, is_starter: bool) -> KeptAttempt {
    let (short, claimed) = (&commit.id[..commit.id.len().min(10)], commit.claimed);
    let mut note = format!("Commit {short} was graded. Its date is its author's claim: {claimed}.");
    if commit.time > claimed {
        note += &format!(
            " It was not there when the repository was collected at {}, so that time counts.",
            commit.time
        );
    } else if commit.time < claimed {
        note += &format!(
            " It was collected earlier, at {}, so that time counts.",
            commit.time
        );
    }
    let doubt = "The last commit before the due time is the starter code. Pin a later one to grade it as late.";
    KeptAttempt {
        time: commit.time,
        due: None,
        note: Some(note),
        doubt: is_starter.then(|| doubt.to_owned()),
        files: Arc::new(commit),
    }
}

fn read_roster(path: &Path) -> Result<Vec<Owner>> {
    let table = Table::parse(&fs::read(path)?, |row| row.has(&ID))?;
    let table = table.context("it needs a header with `id`, and may have `name` and `github`")?;
    let [id, name, account] =
        [&ID[..], &["name", "full name"], &ACCOUNT].map(|names| table.header.column(names));
    let owner = |row: &Row| Owner {
        id: unescape(row.get(id)).to_owned(),
        name: unescape(row.get(name)).to_owned(),
        account: match unescape(row.get(account)).trim_start_matches('@') {
            "" => unescape(row.get(id)).to_lowercase(),
            account => account.to_lowercase(),
        },
    };
    Ok(table
        .rows
        .iter()
        .map(owner)
        .filter(|owner| !owner.id.is_empty())
        .collect())
}

/// Finds whose `lab1-ada` is. The longest account wins, so `lab1-mary-ann` is not Ann's.
fn owner_of<'a>(folder: &str, owners: &'a [Owner]) -> Option<&'a Owner> {
    let folder = folder.to_lowercase();
    let fits = |owner: &&Owner| {
        let start = folder.strip_suffix(&owner.account);
        start.is_some_and(|start| start.is_empty() || start.ends_with(['-', '_']))
    };
    let best = owners
        .iter()
        .filter(fits)
        .max_by_key(|owner| owner.account.len())?;
    let is_rival = |other: &Owner| other.account == best.account && other.id != best.id;
    (!owners.iter().any(is_rival)).then_some(best)
}
