//! Loading and saving `review.csv`. Rows and columns that a person added stay as they are.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::batch::folder::{self, BatchFolder};
use crate::lms::table::{Dialect, Row, Table, escape, unescape};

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
    Version,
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
    Column::Version,
];

pub struct ReviewSheet {
    path: PathBuf,
    pub(super) table: Table,
    /// Where each [`Column`] is in the table.
    positions: [usize; HEADER.len()],
    pub(super) changed: bool,
}

impl ReviewSheet {
    /// Loads a sheet, which is empty if there is no such file.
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
    pub fn edit(folder: &BatchFolder, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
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

    pub(super) fn put(&mut self, row: usize, column: Column, text: &str) {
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
}

/// The position of a column, which is added if the table lacks it.
pub(super) fn column_named(table: &mut Table, name: &str) -> usize {
    table.header.column(&[name]).unwrap_or_else(|| {
        table.header.cells.push(name.to_owned());
        table.header.cells.len() - 1
    })
}
