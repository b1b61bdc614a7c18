//! The roster file: a row for each person.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::person::{CourseRole, Person, sections_in};
use crate::lms::table::{Row, Table, unescape};

const ID: [&str; 4] = ["id", "student id", "user id", "username"];

/// Reads the people, by id.
pub fn read(bytes: &[u8]) -> Result<BTreeMap<String, Person>> {
    let table = Table::parse(bytes, |row| row.has(&ID))?;
    let table = table.context("it needs a header with `id`, `name` and `role`")?;
    table.check_undamaged()?;
    let (mut people, mut rows) = (BTreeMap::new(), BTreeMap::new());
    // A table that was pasted from Markdown ends with its fence.
    for row in table.rows.iter().filter(|row| row.get(0) != "```") {
        let person =
            person_in(&table.header, row).with_context(|| format!("row {}", row.number))?;
        if let Some((earlier, same)) =
            rows.insert(person.id.to_lowercase(), (row.number, person.clone()))
        {
            ensure!(
                same == person,
                "rows {earlier} and {} both have the id {}; keep one",
                row.number,
                person.id
            );
        }
        people.insert(person.id.clone(), person);
    }
    Ok(people)
}

fn person_in(header: &Row, row: &Row) -> Result<Person> {
    let cell = |names: &[&str]| unescape(row.get(header.column(names)));
    let id = cell(&ID);
    ensure!(!id.is_empty(), "the id is missing");
    ensure!(
        !id.contains(char::is_control),
        "the id has a line break or a control code"
    );
    let role = match cell(&["role"]) {
        "" => CourseRole::Student,
        text => CourseRole::parse(text)
            .with_context(|| format!("`{text}` is no role; write student, marker or instructor"))?,
    };
    let in_parts = format!("{} {}", cell(&["first name"]), cell(&["last name"]));
    let names = [cell(&["name", "full name"]), in_parts.trim()];
    Ok(Person {
        id: id.to_owned(),
        name: names
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or(id)
            .to_owned(),
        email: cell(&["email", "email address"]).to_owned(),
        role,
        sections: sections_in(cell(&["section", "sections"])),
    })
}
