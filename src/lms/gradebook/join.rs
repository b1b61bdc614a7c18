//! Finding the gradebook rows of each submission: one student's, or a whole group's. It never guesses.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::groups::Groups;
use super::{Gradebook, GradebookPerson};
use crate::lms::student_ids::{StudentIndex, letters_of, name_words};
use crate::lms::{Lms, Student};

/// Whom one submission counts for.
pub struct RowMatch {
    /// Positions in [`Gradebook::people`], or the reason why there are none.
    pub people: Result<Vec<usize>, String>,
    /// The name of the group whose submission it is.
    pub group: Option<String>,
    /// Whether it may also be the work of students who seem to have submitted nothing.
    pub may_cover_others: bool,
}

/// What a submission's own id and name say of it.
struct Claim<'a> {
    /// The student under whom it is filed.
    person: Result<usize, String>,
    group: Option<&'a str>,
    may_cover_others: bool,
}

impl Gradebook {
    /// Matches each submission of a download from `lms`.
    pub fn join(&self, lms: Option<Lms>, students: &[Student]) -> Result<Vec<RowMatch>> {
        if let Some(lms) = lms.filter(|&lms| lms != self.lms) {
            bail!("it is from {}, but the download is from {lms}", self.lms);
        }
        let (mut by_key, by_any) = (StudentIndex::default(), self.index());
        for person in &self.people {
            by_key.add(&person.key, &[], "");
        }
        let groups = Groups::of(&self.people);
        let claim = |student: &Student| {
            let rows = match student.lms() {
                None => by_any.candidates(&student.id),
                Some(Lms::Brightspace) => self.named_by_brightspace(&student.name, &by_any),
                Some(_) => by_key.candidates(&student.id),
            };
            self.claim(student, rows, &groups)
        };
        Ok(self.share_out(students.iter().map(claim).collect(), &groups))
    }

    /// Finds whom a name in a Brightspace download fits. Sites put ids before or after the name,
    /// and a group's name before that of the member who submitted.
    fn named_by_brightspace<'a>(&self, name: &str, index: &'a StudentIndex) -> &'a [usize] {
        let whole = index.named(name);
        if !whole.is_empty() {
            return whole;
        }
        let words = name_words(name);
        // An id counts only beside its owner's name, as a group's number may be someone's id.
        let by_id = |piece| {
            let rows = index.candidates(piece);
            let is_named = |&at: &usize| {
                name_words(&self.people[at].name)
                    .iter()
                    .all(|it| words.contains(it))
            };
            (rows.len() == 1 && rows.iter().all(is_named)).then_some(rows)
        };
        let by_name =
            |part: &str| Some(index.named(&without_ids(part))).filter(|rows| !rows.is_empty());
        let found = name
            .split([' ', '(', ')', ','])
            .filter(|it| !it.is_empty())
            .find_map(by_id);
        found
            .or_else(|| name.rsplit(" - ").find_map(by_name))
            .unwrap_or_default()
    }

    fn claim<'a>(&'a self, student: &Student, rows: &[usize], groups: &Groups<'a>) -> Claim<'a> {
        let (lms, name) = (student.lms(), student.name.as_str());
        let named_group = match lms {
            None | Some(Lms::Blackboard) => groups.named(&student.id),
            Some(_) => groups.named(name),
        };
        let person = match rows {
            // A Moodle group has a number of its own, which can happen to be some participant's.
            _ if lms == Some(Lms::Moodle) && named_group.is_some() => Err(String::new()),
            [] => Err("The gradebook has no row for this submission.".to_owned()),
            &[person] if lms == Some(Lms::Moodle) => self.confirm(person, name),
            &[person] => Ok(person),
            several => Err(format!(
                "The gradebook has {} rows that this submission could belong to.",
                several.len()
            )),
        };
        let row = person.as_ref().ok().map(|&person| &self.people[person]);
        let group = row.map_or(named_group, |row| {
            Some(&*row.group).filter(|it| !it.is_empty())
        });
        let may_cover_others = match (lms, row) {
            _ if group.is_some() => false,
            (Some(Lms::Canvas), Some(row)) => !is_canvas_name_of(name, &row.name),
            (Some(Lms::Brightspace), Some(row)) => names_a_group(name, row),
            (_, Some(_)) => false,
            // These two name a student by the gradebook's own key: this one has left the course.
            (Some(Lms::Blackboard | Lms::Canvas), None) => name.is_empty(),
            (_, None) => true,
        };
        Claim {
            person,
            group,
            may_cover_others,
        }
    }

    /// Checks that a Moodle row fits the name that the download has beside its number.
    fn confirm(&self, person: usize, name: &str) -> Result<usize, String> {
        let row = &self.people[person];
        let (ours, theirs) = (name_words(name), name_words(&row.name));
        let differ = !ours.iter().any(|word| theirs.contains(word));
        // Older versions file a group's work under each member, as `<group>-<member>`.
        let starts_with_group =
            name.contains('-') && letters_of(name).starts_with(&letters_of(&row.group));
        if !row.group.is_empty() && !ours.is_empty() && ours != theirs && !starts_with_group {
            Err(format!(
                "The gradebook's row with this number is in the group {}.",
                row.group
            ))
        } else if row.group.is_empty() && differ && !ours.is_empty() && !theirs.is_empty() {
            Err(format!(
                "The gradebook's row with this number is for {}.",
                row.name
            ))
        } else {
            Ok(person)
        }
    }

    /// Gives each group's submission to all its members, and refuses what two submissions claim.
    fn share_out(&self, claims: Vec<Claim>, groups: &Groups) -> Vec<RowMatch> {
        let on_person = claims.iter().flat_map(|it| it.person.clone()).counts();
        let on_group = claims.iter().filter_map(|it| it.group).counts();
        let settle = |claim: Claim| {
            let whole_group = claim.group.filter(|group| on_group[group] == 1);
            let members = groups.members(claim.group.unwrap_or_default());
            let is_contested = claim.person.iter().any(|person| on_person[person] > 1);
            let people = match (claim.person, claim.group) {
                _ if whole_group.is_some() => Ok(members.to_vec()),
                (Ok(person), _) if is_contested => Err(format!(
                    "{} submissions fit the gradebook's row for {}.",
                    on_person[&person], self.people[person].name
                )),
                (Ok(person), _) => Ok(vec![person]),
                (Err(_), Some(group)) => Err(format!(
                    "The group {group} has {} submissions.",
                    on_group[group]
                )),
                (Err(why), None) => Err(why),
            };
            let leaves_members =
                whole_group.is_none() && members.iter().any(|at| !on_person.contains_key(at));
            RowMatch {
                people,
                group: whole_group.map(str::to_owned),
                may_cover_others: claim.may_cover_others || leaves_members || is_contested,
            }
        };
        claims.into_iter().map(settle).collect()
    }

    /// Whether the export itself shows that the person submitted something.
    pub fn shows_a_submission(&self, person: usize) -> bool {
        let row = &self.table.rows[self.people[person].row];
        let status = row.get(self.table.header.column(&["Status"]));
        status.starts_with("Submitted")
            || super::fill::awaits_grading(row.get(self.column.position))
    }
}

/// Drops from a name the words that have a digit or stand in brackets.
fn without_ids(name: &str) -> String {
    let is_id = |word: &&str| word.starts_with('(') || word.contains(|c: char| c.is_ascii_digit());
    Vec::from_iter(name.split(' ').filter(|word| !is_id(word))).join(" ")
}

/// Whether a name in a Brightspace download has a part that is neither the person's name nor an id.
fn names_a_group(name: &str, person: &GradebookPerson) -> bool {
    let own = name_words(&format!("{} {}", person.name, person.ids.join(" ")));
    let is_own = |part: &str| {
        name_words(&without_ids(part))
            .iter()
            .all(|word| own.contains(word))
    };
    let is_number = |part: &str| part.len() <= 3 && part.parse::<u16>().is_ok();
    name.contains(" - ")
        && name
            .split(" - ")
            .any(|part| !is_own(part) || is_number(part))
}

/// Whether `stored` can be what Canvas makes of a student's `name`: `vanceada` for Ada Vance.
/// A group's work is stored under the group's name instead.
fn is_canvas_name_of(stored: &str, name: &str) -> bool {
    let stored = letters_of(stored);
    // Older versions drop each letter that is not ASCII.
    let ascii: String = name.chars().filter(char::is_ascii).collect();
    [name, &ascii].into_iter().map(name_words).any(|words| {
        let has_all = !words.is_empty() && words.iter().all(|word| stored.contains(word));
        has_all || words.iter().any(|word| word.starts_with(&stored))
    })
}
