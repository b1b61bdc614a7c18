//! `review.csv` as a table. The order of its rows and columns is its users' own.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::event::{Mark, Subject};
use crate::batch::folder::{self, BatchFolder, MarksLock, REVIEW};
use crate::batch::plan::{PinnedSubmission, REGRADE};
use crate::batch::record::SubmissionVersion;
use crate::lms::table::{Dialect, Row, Table, escape, parse_number, unescape};
use crate::points::Points;
use crate::report::printable;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SheetColumn {
    Id,
    Name,
    Criterion,
    Points,
    MaxPoints,
    Comment,
    MarkedBy,
    Pin,
    About,
    Revision,
    Version,
}

/// The names of the columns, in the order of [`SheetColumn`].
const HEADER: [&str; 11] = [
    "id",
    "name",
    "criterion",
    "points",
    "max_points",
    "comment",
    "marked_by",
    "pin",
    "about",
    "revision",
    "hand_in",
];
const REQUIRED: [&str; 3] = ["id", "criterion", "points"];
/// Under `state/`: the sheet as `grade` last wrote it.
const LAST_WRITTEN: &str = "last-review";

pub struct ReviewSheet {
    pub path: PathBuf,
    pub table: Table,
    /// Where each [`SheetColumn`] is in the table.
    positions: [usize; HEADER.len()],
    /// The file as it was read, and as `grade` last wrote it.
    bytes: Vec<u8>,
    pub(super) last_written: Vec<u8>,
    /// Whether the file has the column `revision`. A script's sheet has not, nor has an old one.
    pub(super) has_revisions: bool,
    /// Whether the file stops within its last row.
    pub(super) ends_in_mid_row: bool,
}

/// A row's `revision` cell. It names the event that the row was written from, and has hashes of
/// what was written, so that an edit can be told from a row that is merely old.
pub(super) struct Revision<'a> {
    pub event: &'a str,
    hashes: &'a str,
}

impl Revision<'_> {
    fn hashes(subject: &Subject, mark: &Mark) -> Result<[String; 2]> {
        let hashes = [
            folder::digest(&mark.points)?,
            folder::digest(&(subject, mark))?,
        ];
        Ok(hashes.map(|hash| hash[..8].to_owned()))
    }

    /// Whether the row still has the points that were written, and whether it has all that was.
    pub fn compare(&self, subject: &Subject, mark: &Mark) -> Result<(bool, bool)> {
        let [points, all] = Self::hashes(subject, mark)?;
        Ok((
            self.hashes.starts_with(&points),
            self.hashes.ends_with(&all),
        ))
    }
}

impl ReviewSheet {
    /// Loads a folder's sheet. One that is missing, emptied or cut off is taken as last written.
    pub fn of(folder: &BatchFolder) -> Result<Self> {
        let last_written = fs::read(folder.state(LAST_WRITTEN)).unwrap_or_default();
        Self::load(&folder.file(REVIEW), last_written)
    }

    /// Loads a marker's copy.
    pub fn at(path: &Path) -> Result<Self> {
        Self::load(path, Vec::new())
    }

    fn load(path: &Path, last_written: Vec<u8>) -> Result<Self> {
        let read = || -> Result<Self> {
            let bytes = read_if_there(path)?;
            let header = HEADER.join(",");
            let is_lost = is_blank(&bytes) || last_written.starts_with(&bytes);
            let text = if is_lost { &last_written } else { &bytes };
            let text = if text.is_empty() {
                header.as_bytes()
            } else {
                text
            };
            let is_header = |row: &Row| REQUIRED.iter().all(|name| row.has(&[name]));
            let table = Table::parse(text, is_header)?;
            let mut table =
                table.context("it needs a header with `id`, `criterion` and `points`")?;
            table.check_undamaged()?;
            let is_short = |row: &Row| row.cells.len() < table.header.cells.len();
            Ok(Self {
                path: path.to_owned(),
                ends_in_mid_row: !text.ends_with(b"\n") && table.rows.last().is_some_and(is_short),
                has_revisions: table.header.has(&["revision"]),
                positions: HEADER.map(|name| column_named(&mut table, name)),
                table,
                bytes,
                last_written,
            })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Whether the file had lost its end, or all of it, since it was last written.
    pub(super) fn was_cut(&self) -> bool {
        let whole = self.last_written.trim_ascii_end();
        let is_cut = whole.len() > self.bytes.len() && whole.starts_with(&self.bytes);
        is_cut || (is_blank(&self.bytes) && !whole.is_empty())
    }

    /// Writes the file in place, so that its links, owner and mode stay. A copy is saved first,
    /// which makes good a write that is cut short. It gives `false`, and leaves the file alone, if
    /// someone has saved it since it was read.
    pub fn save(&self, lock: &MarksLock) -> Result<bool> {
        let (bytes, copy) = (self.to_csv()?, lock.folder.state(LAST_WRITTEN));
        let is_as_read = || anyhow::Ok(read_if_there(&self.path)? == self.bytes);
        if bytes == self.bytes && bytes == self.last_written {
            return is_as_read();
        }
        let write = || {
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            options.open(&self.path)?;
            folder::write(&copy, &bytes)?;
            lock.folder.give_mode_of_sheet(&copy);
            // Looked at last, since saving the copy takes time. Spreadsheets take no lock.
            if !is_as_read()? {
                return folder::write(&copy, &self.last_written).map(|()| false);
            }
            let mut file = options.truncate(true).open(&self.path)?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            Ok(true)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn to_csv(&self) -> Result<Vec<u8>> {
        let table = &self.table;
        let dialect = Dialect {
            // A spreadsheet opens a `.csv` only if it has commas, or its country's semicolons.
            delimiter: if table.delimiter == b';' { b';' } else { b',' },
            ..Dialect::SPREADSHEET
        };
        let mut writer = dialect.writer();
        for row in (table.preamble.iter().chain([&table.header])).chain(&table.rows) {
            // A spreadsheet may have dropped the quote that kept a cell from being a formula.
            let cell = |position| escape(unescape(row.get(position))).into_owned();
            writer.write_record((0..table.header.cells.len().max(row.cells.len())).map(cell))?;
        }
        Ok(writer.into_inner()?)
    }

    pub fn cell<'a>(&self, row: &'a Row, column: SheetColumn) -> &'a str {
        unescape(row.get(self.positions[column as usize]))
    }

    pub fn put(&self, row: &mut Row, column: SheetColumn, text: &str) {
        row.set(self.positions[column as usize], escape(&printable(text)));
    }

    pub(super) fn revision<'a>(&self, row: &'a Row) -> Option<Revision<'a>> {
        let cell = self.cell(row, SheetColumn::Revision).strip_prefix('r')?;
        let (event, hashes) = cell.split_once('.')?;
        Some(Revision { event, hashes })
    }

    /// Lists the columns that people added, each with its name.
    fn own_columns(&self) -> impl Iterator<Item = (usize, String)> {
        let header = &self.table.header;
        let own = (0..header.cells.len()).filter(|at| !self.positions.contains(at));
        own.map(|at| match header.get(at) {
            name if !name.is_empty() && (0..at).all(|left| header.get(left) != name) => {
                (at, name.to_owned())
            }
            _ => (at, format!("column {}", at + 1)),
        })
    }

    /// Reads what a row says. It leaves it to the caller to refuse more points than `max`.
    pub(super) fn read_mark(&self, row: &Row, criterion: &str, max: Points) -> Result<Mark> {
        let cell = |column| self.cell(row, column);
        let given = |column| Some(cell(column)).filter(|text| !text.is_empty());
        let pin = given(SheetColumn::Pin).map(|pin| PinnedSubmission::parse(pin).to_string());
        ensure!(
            pin.is_none() || criterion == REGRADE,
            "a pin belongs in a row whose criterion is `{REGRADE}`"
        );
        let points = given(SheetColumn::Points).map(|text| parse_any_points(text, max));
        let own_cells = self
            .own_columns()
            .map(|(at, name)| (name, unescape(row.get(at)).to_owned()));
        Ok(Mark {
            points: points.transpose()?.or(pin.as_ref().map(|_| Points::ZERO)),
            comment: cell(SheetColumn::Comment).to_owned(),
            by: cell(SheetColumn::MarkedBy).to_owned(),
            start: None,
            items: Vec::new(),
            pin,
            version: given(SheetColumn::Version).map(SubmissionVersion::parse),
            own_cells: own_cells.filter(|(_, text)| !text.is_empty()).collect(),
        })
    }

    /// Makes `row` say `mark`, and notes the event that it comes from, if there is one.
    pub fn write_mark(
        &mut self,
        row: &mut Row,
        subject: &Subject,
        mark: &Mark,
        event: Option<&str>,
    ) -> Result<()> {
        // `4,5` stays as it was typed.
        let typed = self.cell(row, SheetColumn::Points);
        if mark.points.is_none() || parse_number(typed).and_then(Points::new) != mark.points {
            let points = mark.points.map(|points| points.to_string());
            self.put(row, SheetColumn::Points, &points.unwrap_or_default());
        }
        let version = mark.version.as_ref().map_or("", SubmissionVersion::as_str);
        self.put(row, SheetColumn::Comment, &mark.comment);
        self.put(row, SheetColumn::MarkedBy, &mark.by);
        self.put(
            row,
            SheetColumn::Pin,
            mark.pin.as_deref().unwrap_or_default(),
        );
        self.put(row, SheetColumn::Version, version);
        for name in mark.own_cells.keys() {
            if self.own_columns().all(|(_, known)| known != *name) {
                self.table.header.cells.push(name.clone());
            }
        }
        for (at, name) in self.own_columns() {
            row.set(
                at,
                escape(mark.own_cells.get(&name).map_or("", String::as_str)),
            );
        }
        let written = self.read_mark(row, REGRADE, Points::ZERO)?;
        let hashes = Revision::hashes(subject, &written)?.concat();
        let revision = event.map(|event| format!("r{event}.{hashes}"));
        self.put(row, SheetColumn::Revision, &revision.unwrap_or_default());
        Ok(())
    }
}

fn read_if_there(path: &Path) -> std::io::Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        other => other,
    }
}

/// Whether a file has no word in it, as when a spreadsheet saved an empty table.
fn is_blank(bytes: &[u8]) -> bool {
    !bytes.iter().any(u8::is_ascii_alphanumeric)
}

/// Finds a column, and adds it if the table lacks it.
fn column_named(table: &mut Table, name: &str) -> usize {
    table.header.column(&[name]).unwrap_or_else(|| {
        table.header.cells.push(name.to_owned());
        table.header.cells.len() - 1
    })
}

/// Parses points from 0 to `max`, written as `4.5`, `4,5` or `4.5/6`.
pub fn parse_points(text: &str, max: Points) -> Result<Points> {
    let points = parse_any_points(text, max)?;
    ensure!(points <= max, out_of_range(text, max));
    Ok(points)
}

fn parse_any_points(text: &str, max: Points) -> Result<Points> {
    let number = match text.split_once('/') {
        Some((number, out_of)) if parse_number(out_of) == Some(max.as_f64()) => number,
        _ => text,
    };
    let number = parse_number(number).with_context(|| format!("`{text}` is not a number"))?;
    Points::new(number).with_context(|| out_of_range(text, max))
}

fn out_of_range(text: &str, max: Points) -> String {
    format!("{text} is out of range; give from 0 to {max} points")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_that_was_saved_since_it_was_read_is_not_replaced() {
        let root = tempfile::tempdir().unwrap();
        let folder = BatchFolder::create(root.path(), &[]).unwrap();
        let (path, lock) = (folder.file(REVIEW), folder.lock_marks().unwrap());
        fs::write(&path, "id,criterion,points\nada,style,\n").unwrap();
        let sheet = ReviewSheet::of(&folder).unwrap();
        let edited = "id,criterion,points\nada,style,4\n";
        fs::write(&path, edited).unwrap();
        assert!(!sheet.save(&lock).unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), edited);
        assert!(ReviewSheet::of(&folder).unwrap().save(&lock).unwrap());
    }
}
