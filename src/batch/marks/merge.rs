//! Joining the sheets of several markers. Marks that disagree both stay, and show as a conflict.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::read::Roster;
use super::sheet::{Column, ReviewSheet, column_named};
use crate::batch::folder;
use crate::batch::plan::BatchPlan;
use crate::lms::table::{Row, parse_number};

impl ReviewSheet {
    /// Adds the rows of `other` that a person wrote in. `merged` has a hash of each row that was
    /// added before, so that merging again does not bring back a conflict that was settled.
    pub fn merge_from(
        &mut self,
        plan: &BatchPlan,
        other: &Self,
        merged: &mut BTreeSet<String>,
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
            let is_settled = !merged.insert(content.clone()) && marked.contains(&subject);
            if is_settled || !present.insert(content) {
                continue;
            }
            let copy = self.convert_row(row, &other.table.header);
            match empty_rows.remove(&subject) {
                Some(position) => self.table.rows[position] = copy,
                None => self.table.rows.push(copy),
            }
            self.changed = true;
        }
        Ok(())
    }

    /// Lays out a row of another sheet for this one.
    fn convert_row(&mut self, row: &Row, header: &Row) -> Row {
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
            .unwrap_or(None)
            .map_or(cell(Column::Id), |entry| &entry.id);
        let subject = (id.to_owned(), roster.criterion(self, row));
        let points = cell(Column::Points);
        let points = parse_number(points).map_or(points.to_owned(), |number| number.to_string());
        let words = [
            Column::Comment,
            Column::MarkedBy,
            Column::Pin,
            Column::Version,
        ]
        .map(cell);
        let content = folder::digest(&(&subject, points, words))?;
        Ok((subject, content))
    }
}
