//! Who is in which group: from Moodle's worksheet, or from the file that `--groups` names.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{Gradebook, GradebookPerson};
use crate::lms::student_ids::letters_of;
use crate::lms::table::{Row, Table, unescape};

/// The names of the column of groups. The first is that of Canvas's export of a group set.
const GROUP: [&str; 4] = ["group name", "group", "team name", "team"];
/// The names of the columns that tell whose a row is, the surest first.
const MEMBER: [&str; 13] = [
    "canvas user id",
    "id",
    "identifier",
    "username",
    "user name",
    "login id",
    "student id",
    "user id",
    "email",
    "email address",
    "student",
    "full name",
    "name",
];

impl Gradebook {
    /// Reads a table of students and their groups. It gives a sentence on each row that fits nobody.
    pub fn add_groups(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let is_header = |row: &Row| row.has(&GROUP) && row.has(&MEMBER);
        let table = Table::parse(bytes, is_header)?;
        let table = table.context("it needs a header with `group`, and `id` or `name`")?;
        table.check_undamaged()?;
        let index = self.index();
        let columns = MEMBER.map(|name| table.header.column(&[name]));
        let (mut groups, mut unknown) = (BTreeMap::new(), Vec::new());
        let mut spellings = HashMap::new();
        for row in &table.rows {
            let group = unescape(row.get(table.header.column(&GROUP)));
            if group.is_empty() {
                continue;
            }
            let group = *spellings.entry(loose_name(group)).or_insert(group);
            let mut cells = columns.iter().map(|&column| unescape(row.get(column)));
            let member = cells.find(|cell| !cell.is_empty()).unwrap_or_default();
            match index
                .find(member)
                .with_context(|| format!("row {}", row.number))?
            {
                None => unknown.push(format!(
                    "Row {} of the groups is for `{member}`, who is not in the gradebook.",
                    row.number
                )),
                Some(person) => match groups.insert(person, group) {
                    Some(other) if other != group => {
                        bail!(
                            "row {} puts {member} in a second group; keep one",
                            row.number
                        )
                    }
                    _ => {}
                },
            }
        }
        ensure!(
            !groups.is_empty(),
            "none of its students is in the gradebook"
        );
        for (person, group) in groups {
            group.clone_into(&mut self.people[person].group);
        }
        Ok(unknown)
    }
}

/// Strips a group's name of what varies as people type it: `Sea Otters` is also `sea  otters.`.
fn loose_name(name: &str) -> String {
    let letters = name.trim_end_matches('.').nfkc();
    let letters = letters.filter(|c| !c.is_whitespace());
    letters.flat_map(char::to_lowercase).collect()
}

/// The groups of a class.
pub(super) struct Groups<'a> {
    members: HashMap<&'a str, Vec<usize>>,
    by_letters: HashMap<String, Vec<&'a str>>,
}

impl<'a> Groups<'a> {
    pub fn of(people: &'a [GradebookPerson]) -> Self {
        let groups = people.iter().map(|person| &*person.group).zip(0..);
        let members = groups.filter(|it| !it.0.is_empty()).into_group_map();
        let names = members.keys().copied();
        Self {
            by_letters: names.into_group_map_by(|name| letters_of(name)),
            members,
        }
    }

    /// Finds the one group that has this name, which may have lost its punctuation in a file name.
    pub fn named(&self, name: &str) -> Option<&'a str> {
        match self.by_letters.get(&letters_of(name))?[..] {
            [one] if !name.is_empty() => Some(one),
            ref several => several.iter().copied().find(|&one| one == name),
        }
    }

    pub fn members(&self, group: &str) -> &[usize] {
        self.members.get(group).map_or(&[], Vec::as_slice)
    }
}
