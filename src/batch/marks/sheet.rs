//! Changing `review.csv`. Rows and columns that a person added stay as they are.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::read::Roster;
use super::{Pin, Stamp};
use crate::batch::folder::{self, Folder};
use crate::batch::plan::{BatchPlan, Entry};
use crate::batch::student_result::StudentResult;
use crate::lms::table::{Dialect, Row, Table, escape, unescape};
use crate::points::Points;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Id,
    Name,
    Criterion,
    Points,
    MaxPoints,
    Comment,
    MarkedBy,
    Pin,
    About,
    Upload,
}

/// In the order of [`Column`].
const HEADER: [&str; 10] = [
    "id",
    "name",
    "criterion",
    "points",
    "max_points",
    "comment",
    "marked_by",
    "pin",
    "about",
    "hand_in",
];
const REQUIRED: [&str; 3] = ["id", "criterion", "points"];
const WRITTEN_BY_GRADE: [Column; 6] = [
    Column::Id,
    Column::Name,
    Column::Criterion,
    Column::MaxPoints,
    Column::About,
    Column::Upload,
];

pub struct Sheet {
    path: PathBuf,
    pub(super) table: Table,
    /// Where each [`Column`] is in the table.
    positions: [usize; HEADER.len()],
    pub(super) changed: bool,
}

/// A mark from the terminal.
#[derive(Debug, Clone, Default)]
pub struct NewMark {
    pub criterion: String,
    pub points: Points,
    pub comment: String,
    pub by: String,
    pub pin: Option<Pin>,
}

impl Sheet {
    /// An empty sheet if there is no such file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other?,
        };
        let changed = bytes.is_empty();
        if changed {
            bytes = HEADER.join(",").into_bytes();
        }
        let is_header = |row: &Row| REQUIRED.iter().all(|name| row.column(&[name]).is_some());
        let table = Table::parse(&bytes, is_header)?;
        let mut table = table.context("it needs a header with `id`, `criterion` and `points`")?;
        table.check_undamaged()?;
        Ok(Self {
            path: path.to_owned(),
            positions: HEADER.map(|name| column_named(&mut table, name)),
            table,
            changed,
        })
    }

    /// Reads the folder's sheet, lets `change` work on it, and saves it if it is no longer the same.
    pub fn edit(folder: &Folder, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let _lock = folder.lock_marks()?;
        let mut sheet = Self::load(&folder.review_file())?;
        change(&mut sheet)?;
        if sheet.changed { sheet.save() } else { Ok(()) }
    }

    fn save(&self) -> Result<()> {
        let table = &self.table;
        let dialect = Dialect {
            // A spreadsheet opens a `.csv` only if it has commas, or its country's semicolons.
            delimiter: if table.delimiter == b';' { b';' } else { b',' },
            ..Dialect::SPREADSHEET
        };
        folder::write_with(&self.path, |file| {
            let mut writer = dialect.writer(&mut *file)?;
            for row in table
                .preamble
                .iter()
                .chain([&table.header])
                .chain(&table.rows)
            {
                // A spreadsheet may have dropped the mark that kept a cell from being a formula.
                let cell = |position| escape(unescape(row.get(position))).into_owned();
                writer
                    .write_record((0..table.header.cells.len().max(row.cells.len())).map(cell))?;
            }
            writer.flush()?;
            drop(writer);
            // Nothing else in the folder is beyond being made again.
            Ok(file.get_ref().sync_all()?)
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        unescape(row.get(self.positions[column as usize]))
    }

    fn put(&mut self, row: usize, column: Column, text: &str) {
        if self.cell(&self.table.rows[row], column) != text {
            self.table.rows[row].set(self.positions[column as usize], escape(text));
            self.changed = true;
        }
    }

    /// Whether the row holds nothing of a person's.
    pub(super) fn is_untouched(&self, row: &Row) -> bool {
        let ours = WRITTEN_BY_GRADE.map(|column| self.positions[column as usize]);
        (0..row.cells.len())
            .all(|position| ours.contains(&position) || row.get(position).is_empty())
    }

    /// The student and the criterion of each row.
    fn subjects<'a>(&self, roster: &Roster<'a>) -> Vec<(Option<&'a Entry>, String)> {
        let subject = |row| (roster.student(self, row), roster.criterion(self, row));
        self.table.rows.iter().map(subject).collect()
    }

    fn add_row(&mut self, plan: &BatchPlan, entry: &Entry, criterion: &str) -> usize {
        let row = self.table.rows.len();
        self.table.rows.push(Row::default());
        self.put(row, Column::Id, &entry.id);
        self.put(row, Column::Name, &entry.name);
        self.put(row, Column::Criterion, criterion);
        if let Some(max) = plan.rubric.points_of(criterion) {
            self.put(row, Column::MaxPoints, &max.to_string());
        }
        row
    }

    fn remove_rows(&mut self, rows: &HashSet<usize>) {
        let mut positions = 0..;
        self.table
            .rows
            .retain(|_| positions.next().is_some_and(|row| !rows.contains(&row)));
        self.changed |= !rows.is_empty();
    }

    /// Gives each thing that waits an empty row, drops the empty rows that nothing waits on, and
    /// notes which submission each new mark is on.
    pub fn refresh(&mut self, plan: &BatchPlan, results: &[StudentResult]) {
        let by_id: HashMap<&str, &StudentResult> =
            results.iter().map(|s| (s.entry.id.as_str(), s)).collect();
        let (mut present, mut needless) = (HashSet::new(), HashSet::new());
        for (row, (entry, criterion)) in self.subjects(&Roster::of(plan)).into_iter().enumerate() {
            let result = entry.and_then(|entry| by_id.get(entry.id.as_str()));
            let cells = &self.table.rows[row];
            let waits = result.is_some_and(|one| one.open.iter().any(|o| o.criterion == criterion));
            if !waits && self.is_untouched(cells) {
                needless.insert(row);
            }
            let Some(result) = result else { continue };
            let is_marked = !self.cell(cells, Column::Points).is_empty();
            let needs_stamp = !is_marked || self.stamp(cells, result.entry).is_none();
            if needs_stamp && result.stamp != Stamp::default() {
                self.put(row, Column::Upload, &result.stamp.0);
            }
            present.insert((result.entry.id.as_str(), criterion));
        }
        self.remove_rows(&needless);
        for result in results {
            for open in &result.open {
                if present.insert((result.entry.id.as_str(), open.criterion.clone())) {
                    let row = self.add_row(plan, result.entry, &open.criterion);
                    self.put(row, Column::About, &open.text);
                    self.put(row, Column::Upload, &result.stamp.0);
                }
            }
        }
    }

    /// Puts `mark` in place of whatever the sheet had for that student and criterion.
    pub fn set(&mut self, plan: &BatchPlan, result: &StudentResult, mark: &NewMark) {
        let entry = result.entry;
        let subjects = self.subjects(&Roster::of(plan));
        let mut rows = subjects
            .iter()
            .enumerate()
            .filter_map(|(row, (student, criterion))| {
                (student.is_some_and(|one| one.id == entry.id) && *criterion == mark.criterion)
                    .then_some(row)
            });
        let row = rows
            .next()
            .unwrap_or_else(|| self.add_row(plan, entry, &mark.criterion));
        let pin = mark.pin.as_ref().map(Pin::to_string);
        self.put(row, Column::Points, &mark.points.to_string());
        self.put(row, Column::Comment, &mark.comment);
        self.put(row, Column::MarkedBy, &mark.by);
        self.put(row, Column::Upload, &result.stamp.0);
        if let Some(pin) = pin {
            self.put(row, Column::Pin, &pin);
        }
        self.remove_rows(&rows.collect());
    }
}

/// The position of a column, which is added if the table lacks it.
pub(super) fn column_named(table: &mut Table, name: &str) -> usize {
    table.header.column(&[name]).unwrap_or_else(|| {
        table.header.cells.push(name.to_owned());
        table.header.cells.len() - 1
    })
}
