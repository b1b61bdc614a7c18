//! The spec that students check themselves with: the same rubric, and nothing secret.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::bundle::{self, Bundle, PLAIN};
use super::document::{self, CRITERIA, tables_in};
use crate::language::unit_tests::has_tests;
use crate::spec::{Assertion, Check, Criterion, Reader, Spec};

/// The keys of a criterion that say how the program is run and judged.
const RUN_KEYS: [&str; 15] = [
    "dialogue",
    "input",
    "stdin",
    "stdin_file",
    "files",
    "copy_files",
    "args",
    "cases",
    "check",
    "split",
    "hint",
    "call",
    "unit_tests",
    "tests",
    "student_tests",
];

/// Writes the students' spec, and says what was done.
pub fn student(spec: &Spec, out: &Path) -> Result<String> {
    let path = bundle::file_in(out, &["toml"], document::file_name(spec));
    let mut bundle = Bundle::default();
    let remarks = add_student_spec(&mut bundle, spec, &path)?;
    bundle.write(spec)?;
    Ok(format!("Wrote {}.\n{remarks}", path.display()))
}

/// Gives the students' spec, with which a course grades until it releases an assignment. It never
/// leaves the server, so it keeps the model solution for the checks that need one.
pub fn students_spec(spec: &Spec) -> Result<Spec> {
    // A spec that hides nothing stays as it is, and so keeps the students' own tests.
    if !spec.hides_something() {
        return Ok(spec.clone());
    }
    Ok(without_hidden(document::of(spec)?, spec)?.1)
}

/// Gives the students' spec as a document and as loaded, and the notes that were added to it.
fn without_hidden(mut document: Table, spec: &Spec) -> Result<(Table, Spec, Vec<String>)> {
    document.remove("verify");
    remove_hidden_dialogues(&mut document, spec);
    remove_hidden_help(&mut document, spec);
    let notes = trim_criteria(&mut document, spec);
    if !notes.is_empty() {
        remove_unused_readers(&mut document, spec);
        let all_notes: Vec<String> = spec.notes.iter().chain(&notes).cloned().collect();
        document.insert("notes".into(), all_notes.into());
    }
    let public = load(&document, spec).context("no valid spec is left without the hidden cases")?;
    ensure!(
        public.cases.iter().all(|case| !case.hidden),
        "a case is hidden by a variable; hide its dialogue, or an entry of `cases`, to export it"
    );
    Ok((document, public, notes))
}

/// Adds the students' spec at `path`, with its files beside it. Returns lines for the instructor.
pub fn add_student_spec(bundle: &mut Bundle, spec: &Spec, path: &Path) -> Result<String> {
    let mut document = document::of(spec)?;
    document.remove("solution");
    let (mut document, public, notes) = without_hidden(document, spec)?;
    document::relocate_paths(&mut document, &public);
    bundle.add(path, document::text(&document), PLAIN)?;
    bundle.add_files_of(&public, path.parent().unwrap_or(Path::new("")))?;
    let copied = public.origin.files.keys();
    let copied = copied.map(|file| format!("Students can read {file}, which the spec needs."));
    Ok(notes
        .into_iter()
        .chain(copied)
        .map(|line| line + "\n")
        .collect())
}

fn load(document: &Table, spec: &Spec) -> Result<Spec> {
    let name = Path::new(&spec.origin.file_name);
    Spec::parse(&document::text(document), name, spec.origin.folder.clone())
}

/// Whether students see any case of `dialogue`.
fn is_public(spec: &Spec, dialogue: &str) -> bool {
    let mut cases = spec.cases.iter();
    cases.any(|case| case.dialogue == dialogue && !case.hidden)
}

fn remove_hidden_dialogues(document: &mut Table, spec: &Spec) {
    if let Some(Value::Table(dialogues)) = document.get_mut("dialogue") {
        dialogues.retain(|name, _| is_public(spec, name));
        let dialogues = dialogues
            .iter_mut()
            .filter_map(|(_, one)| one.as_table_mut());
        dialogues.for_each(remove_hidden_cases);
    }
    if let Some(Value::Table(readers)) = document.get_mut("read") {
        readers.retain(|name, _| match &spec.readers[name] {
            Reader::Verdict { yes, no, .. } => is_public(spec, yes) && is_public(spec, no),
            _ => true,
        });
    }
}

/// `[help]` quotes a line of input, which may be one that only hidden cases type.
fn remove_hidden_help(document: &mut Table, spec: &Spec) {
    let open = spec.cases.iter().filter(|case| !case.hidden);
    let mut lines = open.flat_map(|case| &case.input);
    if spec
        .input_strategy
        .as_ref()
        .is_some_and(|help| lines.all(|line| line.text != help.key))
    {
        document.remove("help");
    }
}

fn remove_hidden_cases(owner: &mut Table) {
    if let Some(Value::Array(cases)) = owner.get_mut("cases") {
        cases.retain(|case| case.get("hidden") != Some(&Value::Boolean(true)));
    }
}

/// Takes from each criterion what students cannot have. Returns notes that tell them so.
fn trim_criteria(document: &mut Table, spec: &Spec) -> Vec<String> {
    let rest = document.clone();
    let (mut in_part, mut not_at_all) = (Vec::new(), Vec::new());
    for (table, criterion) in tables_in(document, CRITERIA).zip(&spec.criteria) {
        table.remove("hidden");
        remove_hidden_cases(table);
        keep_public_names(table, "dialogue", spec);
        tables_in(table, "check").for_each(|check| keep_public_names(check, "unlike", spec));

        let written: Vec<Table> = tables_in(table, "check")
            .map(|check| check.clone())
            .collect();
        let (kept, checks): (Vec<Table>, Vec<&Check>) = written
            .into_iter()
            .zip(&criterion.check)
            .filter(|(written, check)| {
                applies_in_public(check, criterion, spec) && is_valid(written, table, &rest, spec)
            })
            .unzip();
        // Unit tests have a check that is not written. A student's tests need the solution, so theirs is lost.
        let loses_checks = kept.len() < criterion.check.len() && criterion.unit_tests.is_empty();
        let is_secret = criterion.hidden || shares_hidden_tests(criterion, spec);
        if is_secret || loses_checks && checks.iter().all(|check| check.note.is_some()) {
            table.retain(|key, _| !RUN_KEYS.contains(&key));
            table.insert("review".into(), true.into());
            not_at_all.push(criterion.id.as_str());
        } else if loses_checks || spec.cases_of(criterion).any(|case| case.hidden) {
            table.insert("check".into(), kept.into());
            in_part.push(criterion.id.as_str());
        }
    }
    let notes = [
        (
            "The real grading tries more than this self-check for",
            in_part,
        ),
        ("Only the real grading can judge", not_at_all),
    ];
    let notes = notes.into_iter().filter(|(_, ids)| !ids.is_empty());
    notes
        .map(|(words, ids)| format!("{words}: {}.", ids.join(", ")))
        .collect()
}

/// Whether one of the files of `criterion` holds tests that a hidden criterion runs.
fn shares_hidden_tests(criterion: &Criterion, spec: &Spec) -> bool {
    let hidden = spec.criteria.iter().filter(|one| one.hidden);
    let secret = Vec::from_iter(hidden.flat_map(|one| spec.origin.files_at(&one.unit_tests)));
    let own = spec.origin.files_at(&criterion.unit_tests);
    own.iter()
        .any(|file| secret.contains(file) && has_tests(file))
}

/// Takes the hidden dialogues out of the list under `key`.
fn keep_public_names(table: &mut Table, key: &str, spec: &Spec) {
    if let Some(Value::Array(names)) = table.get_mut(key) {
        names.retain(|name| name.as_str().is_some_and(|name| is_public(spec, name)));
    }
}

/// Whether `check` still has a case to judge and, if it compares, something to compare with.
fn applies_in_public(check: &Check, criterion: &Criterion, spec: &Spec) -> bool {
    let compares = match &check.assertion {
        Assertion::Refuses { unlike, .. } => {
            unlike.is_empty() || unlike.iter().any(|name| is_public(spec, name))
        }
        _ => true,
    };
    let mut public = spec.cases_of(criterion).filter(|case| !case.hidden);
    compares && public.any(|case| check.may_apply_to(case))
}

/// Whether `check` loads without the solution and the hidden cases. The loader is the one that
/// knows all that a check can rest on.
fn is_valid(check: &Table, criterion: &Table, rest: &Table, spec: &Spec) -> bool {
    let (mut check, mut criterion, mut trial) = (check.clone(), criterion.clone(), rest.clone());
    check.remove("note");
    criterion.remove("requires");
    criterion.insert("check".into(), vec![check].into());
    trial.insert(CRITERIA.into(), vec![criterion].into());
    load(&trial, spec).is_ok()
}

/// A reader that only a hidden check used would tell what that check looks for.
fn remove_unused_readers(document: &mut Table, spec: &Spec) {
    for name in spec.readers.keys().rev() {
        let mut trial = document.clone();
        if let Some(Value::Table(readers)) = trial.get_mut("read") {
            readers.remove(name);
        }
        if load(&trial, spec).is_ok() {
            *document = trial;
        }
    }
}
