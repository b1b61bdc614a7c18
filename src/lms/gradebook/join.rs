//! Which row of the export each submission belongs to. It never guesses.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::{Result, bail};

use super::Gradebook;
use crate::lms::Lms;
use crate::lms::names::{loose_id, name_words};

/// For each submission, a position in [`Gradebook::people`] or the reason why there is none.
pub type Join = Vec<Result<usize, String>>;

struct Index<K>(HashMap<K, Vec<usize>>);

impl<K: Hash + Eq> Index<K> {
    fn new(pairs: impl Iterator<Item = (K, usize)>) -> Self {
        let mut map: HashMap<K, Vec<usize>> = HashMap::new();
        for (key, person) in pairs {
            let people = map.entry(key).or_default();
            if people.last() != Some(&person) {
                people.push(person);
            }
        }
        Self(map)
    }

    fn get(&self, key: &K) -> Option<&[usize]> {
        self.0.get(key).map(Vec::as_slice)
    }
}

impl Gradebook {
    /// Matches the id and the name of each submission of a download from `lms`.
    pub fn join(&self, lms: Option<Lms>, hand_ins: &[(&str, &str)]) -> Result<Join> {
        if let Some(lms) = lms.filter(|&lms| lms != self.lms) {
            bail!("it is from {}, but the download is from {lms}", self.lms);
        }
        let people = || self.people.iter().zip(0..);
        let by_key = Index::new(people().map(|(person, at)| (person.key.as_str(), at)));
        let by_loose_key = Index::new(people().map(|(person, at)| (loose_id(&person.key), at)));
        let by_any_id = Index::new(
            people().flat_map(|(person, at)| person.ids.iter().map(move |id| (loose_id(id), at))),
        );
        // Some sites put a user name or a student number beside the name.
        let by_name = Index::new(people().flat_map(|(person, at)| {
            let ids = person.ids.iter().map(String::as_str).chain([""]);
            ids.map(move |id| (name_words(&format!("{} {id}", person.name)), at))
        }));

        let find = |&(id, name): &(&str, &str)| {
            let rows = match lms {
                Some(Lms::Brightspace) => by_name.get(&name_words(name)),
                Some(_) => by_key.get(&id).or(by_loose_key.get(&loose_id(id))),
                None => (by_key.get(&id))
                    .or(by_any_id.get(&loose_id(id)))
                    .or(by_name.get(&name_words(id))),
            };
            match rows.unwrap_or_default() {
                [] => Err("The gradebook has no row for this submission.".to_owned()),
                &[person] => self.confirm(person, name),
                several => Err(format!(
                    "The gradebook has {} rows that this submission could belong to.",
                    several.len()
                )),
            }
        };
        let mut join: Join = hand_ins.iter().map(find).collect();
        self.refuse_shared_rows(&mut join);
        Ok(join)
    }

    /// A Moodle group's number can happen to be some participant's.
    fn confirm(&self, person: usize, name: &str) -> Result<usize, String> {
        let in_row = &self.people[person].name;
        let (ours, theirs) = (name_words(name), name_words(in_row));
        let differ = !ours.iter().any(|word| theirs.contains(word));
        if self.lms == Lms::Moodle && differ && !ours.is_empty() && !theirs.is_empty() {
            return Err(format!(
                "The gradebook's row with this number is for {in_row}."
            ));
        }
        Ok(person)
    }

    fn refuse_shared_rows(&self, join: &mut Join) {
        let mut claims = vec![0; self.people.len()];
        for &person in join.iter().flatten() {
            claims[person] += 1;
        }
        for found in join {
            if let Ok(person) = *found
                && claims[person] > 1
            {
                let name = &self.people[person].name;
                *found = Err(format!(
                    "{} submissions fit the gradebook's row for {name}.",
                    claims[person]
                ));
            }
        }
    }

    /// Whether the export itself shows that the person handed something in.
    pub fn shows_a_hand_in(&self, person: usize) -> bool {
        let row = &self.table.rows[self.people[person].row];
        let status = row.get(self.table.header.column(&["Status"]));
        status.starts_with("Submitted")
            || super::fill::awaits_grading(row.get(self.column.position))
    }
}
