//! Joining the sheets of several markers. Marks that disagree both stay, and show as a conflict.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::read::Roster;
use super::sheet::{Column, Sheet, column_named};
use crate::batch::folder;
use crate::batch::plan::BatchPlan;
use crate::lms::table::{Row, parse_number};

impl Sheet {
    /// Adds the rows of `other` that a person wrote in. `taken` has a hash of each row that was
    /// added before, so that merging again does not bring back a conflict that was settled.
    pub fn absorb(
        &mut self,
        plan: &BatchPlan,
        other: &Self,
        taken: &mut BTreeSet<String>,
    ) -> Result<()> {
        let roster = Roster::of(plan);
        let mut empty_rows = HashMap::new();
        let (mut marked, mut present) = (HashSet::new(), HashSet::new());
        for (position, row) in self.table.rows.iter().enumerate() {
            let (subject, content) = self.meaning(row, &roster)?;
            if self.is_untouched(row) {
                empty_rows.insert(subject, position);
            } else {
                marked.insert(subject);
                present.insert(content);
            }
        }
        for row in other
            .table
            .rows
            .iter()
            .filter(|row| !other.is_untouched(row))
        {
            let (subject, content) = other.meaning(row, &roster)?;
            let is_settled = !taken.insert(content.clone()) && marked.contains(&subject);
            if is_settled || !present.insert(content) {
                continue;
            }
            let copy = self.adopt(row, &other.table.header);
            match empty_rows.remove(&subject) {
                Some(position) => self.table.rows[position] = copy,
                None => self.table.rows.push(copy),
            }
            self.changed = true;
        }
        Ok(())
    }

    /// A row of another sheet, laid out for this one.
    fn adopt(&mut self, row: &Row, header: &Row) -> Row {
        let mut copy = Row::default();
        for (position, cell) in row
            .cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
        {
            let name = match header.get(position) {
                "" => format!("column {}", position + 1),
                name => name.to_owned(),
            };
            copy.set(column_named(&mut self.table, &name), cell);
        }
        copy
    }

    /// Whom and what a row is about, and a hash of that and of what it says.
    fn meaning(&self, row: &Row, roster: &Roster) -> Result<((String, String), String)> {
        let cell = |column| self.cell(row, column);
        let id = roster
            .student(self, row)
            .map_or(cell(Column::Id), |entry| &entry.id);
        let subject = (id.to_owned(), roster.criterion(self, row));
        let points = cell(Column::Points);
        let points = parse_number(points).map_or(points.to_owned(), |number| number.to_string());
        let words = [
            Column::Comment,
            Column::MarkedBy,
            Column::Pin,
            Column::Upload,
        ]
        .map(cell);
        let content = folder::digest(&(&subject, points, words))?;
        Ok((subject, content))
    }
}
