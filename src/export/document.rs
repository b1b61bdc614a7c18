//! A spec as plain TOML data, to be changed and written out again.

use anyhow::Result;
use toml::{Table, Value};

use crate::files::{kept_inside, stays_inside};
use crate::spec::Spec;

pub const CRITERIA: &str = "criterion";

pub fn of(spec: &Spec) -> Result<Table> {
    let mut document: Table = spec.origin.text.parse()?;
    // The name would otherwise follow that of the exported file.
    document.insert("name".into(), spec.name.clone().into());
    Ok(document)
}

/// The spec's file name, if it is safe in a script and in YAML.
pub fn file_name(spec: &Spec) -> &str {
    let name = &spec.origin.file_name;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if name.ends_with(".toml") && name.chars().all(is_plain) {
        name
    } else {
        "spec.toml"
    }
}

/// The tables in the list under `key`.
pub fn tables_in<'a>(
    table: &'a mut Table,
    key: &str,
) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    let list = table.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_table_mut)
}

/// Points each path of the spec's that leaves its folder at the file's place in the export.
/// Returns whether there was any.
pub fn relocate_paths(document: &mut Table, spec: &Spec) -> bool {
    let solution = spec.solution.as_ref().filter(|_| spec.needs_solution());
    let paths = spec.origin.files.keys().chain(solution);
    let outside = Vec::from_iter(paths.filter(|path| !stays_inside(path)));
    let relocate = |value: Option<&mut Value>| {
        for word in value.map(one_or_many).unwrap_or_default() {
            if let Value::String(path) = word
                && outside.contains(&&*path)
            {
                *path = format!("./{}", kept_inside(&path).display());
            }
        }
    };
    relocate(document.get_mut("solution"));
    relocate(document.get_mut("build").and_then(|it| it.get_mut("files")));
    for criterion in tables_in(document, CRITERIA) {
        relocate(criterion.get_mut("unit_tests"));
        relocate(
            criterion
                .get_mut("student_tests")
                .and_then(|own| own.get_mut("faulty")),
        );
        tables_in(criterion, "check").for_each(|check| relocate(check.get_mut("checker")));
    }
    !outside.is_empty()
}

fn one_or_many(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(items) => items,
        one => std::slice::from_mut(one),
    }
}

/// The document as text, with no comments. Below its sections all is inline, since the order of
/// a dialogue's variables matters and TOML's usual form puts tables last.
pub fn text(document: &Table) -> String {
    let mut top = String::new();
    let mut sections = String::new();
    for (key, value) in document {
        match value {
            Value::Table(table) => sections += &format!("\n[{key}]\n{}", pairs(table)),
            Value::Array(criteria) if key == CRITERIA => {
                for criterion in criteria.iter().filter_map(Value::as_table) {
                    sections += &format!("\n[[{key}]]\n{}", pairs(criterion));
                }
            }
            _ => top += &format!("{key} = {value}\n"),
        }
    }
    top + &sections
}

fn pairs(table: &Table) -> String {
    let pair =
        |(key, value): (&String, &Value)| format!("{} = {value}\n", toml_edit::Key::new(key));
    table.iter().map(pair).collect()
}
