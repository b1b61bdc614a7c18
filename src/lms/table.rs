//! Tables as LMSs export them and as spreadsheets save them.

use std::borrow::Cow;

use anyhow::{Result, bail};

use crate::report::printable;

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const SAVE_AS: &str = "save it as \"CSV UTF-8\"";

#[derive(Debug, Clone)]
pub struct Table {
    /// What stands above the header, such as a title.
    pub preamble: Vec<Row>,
    pub header: Row,
    /// The rows under the header, without the empty ones.
    pub rows: Vec<Row>,
    pub delimiter: u8,
    /// Whether bytes that were not text have been replaced.
    damaged: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The row's number in a spreadsheet.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The cell without the spaces around it; empty where the row or the table has no such column.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, column: usize, value: impl Into<String>) {
        if self.cells.len() <= column {
            self.cells.resize(column + 1, String::new());
        }
        self.cells[column] = value.into();
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.column(names).is_some()
    }

    /// Finds the column of a header with the first of `names` that is there, in any case and spacing.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let titles: Vec<String> = self.cells.iter().map(|cell| bare(cell)).collect();
        names
            .iter()
            .map(|name| bare(name))
            .find_map(|name| titles.iter().position(|title| *title == name))
    }
}

fn bare(title: &str) -> String {
    let letters = title.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

impl Table {
    /// Reads the table under the first row that `is_header` accepts, whatever separates its cells.
    pub fn parse(bytes: &[u8], is_header: impl Fn(&Row) -> bool) -> Result<Option<Self>> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            bail!("it is in a spreadsheet's own format; {SAVE_AS}");
        }
        let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n");
        for delimiter in DELIMITERS {
            let mut preamble = read_rows(&text, delimiter)?;
            let Some(position) = preamble.iter().position(&is_header) else {
                continue;
            };
            let mut rows = preamble.split_off(position);
            let header = rows.remove(0);
            let table = Self {
                preamble,
                header,
                rows,
                delimiter,
                damaged,
            };
            table.check_shape(&text)?;
            return Ok(Some(table));
        }
        Ok(None)
    }

    /// Refuses a table that could not be written again without losing letters.
    pub fn check_undamaged(&self) -> Result<()> {
        if !self.damaged {
            return Ok(());
        }
        let has_damage = |row: &&Row| row.cells.iter().any(|cell| cell.contains('\u{FFFD}'));
        let row = self.rows.iter().find(has_damage).unwrap_or(&self.header);
        bail!(
            "row {} has letters that are not UTF-8; {SAVE_AS}",
            row.number
        )
    }

    fn check_shape(&self, text: &str) -> Result<()> {
        let width = self.header.cells.len();
        for row in &self.rows {
            if row
                .cells
                .iter()
                .skip(width)
                .any(|cell| !cell.trim().is_empty())
            {
                bail!(
                    "row {} has more cells than the header; put quotes round a cell that holds {:?}",
                    row.number,
                    char::from(self.delimiter),
                );
            }
        }
        // A quote that is never closed makes one cell of the rest of the file.
        if let Some(row) = self.rows.last()
            && row.cells.last().is_some_and(|cell| cell.contains('\n'))
            && !text
                .trim_end_matches(['\n', ' ', ',', ';', '\t'])
                .ends_with('"')
        {
            bail!("row {} opens a quote that is never closed", row.number);
        }
        Ok(())
    }
}

fn read_rows(text: &str, delimiter: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut number = 0;
    for record in reader.records() {
        let record = record?;
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |at| at.byte() as usize);
        let after_start = text.as_bytes()[start..].iter();
        number += 1 + after_start.take_while(|&&byte| byte == b'\n').count();
        if record.iter().any(|cell| !cell.trim().is_empty()) {
            let cells = record.iter().map(str::to_owned).collect();
            rows.push(Row { number, cells });
        }
    }
    Ok(rows)
}

/// How a table is written.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    pub quote_all: bool,
    pub byte_order_mark: bool,
}

impl Dialect {
    /// Commas and a byte-order mark, without which Excel does not take a file for UTF-8.
    pub const SPREADSHEET: Self = Self {
        delimiter: b',',
        quote_all: false,
        byte_order_mark: true,
    };

    /// Writes `rows` of anyone's text, so that none is taken for a formula or a control code.
    pub fn table(
        self,
        header: &[&str],
        rows: impl IntoIterator<Item = impl IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Vec<u8>> {
        let mut writer = self.writer();
        writer.write_record(header)?;
        for row in rows {
            let cells = row.into_iter().map(|cell| printable(cell.as_ref()));
            writer.write_record(cells.map(|cell| escape(&cell).into_owned()))?;
        }
        Ok(writer.into_inner()?)
    }

    pub fn writer(self) -> csv::Writer<Vec<u8>> {
        let start = if self.byte_order_mark { "\u{FEFF}" } else { "" };
        let quotes = match self.quote_all {
            true => csv::QuoteStyle::Always,
            false => csv::QuoteStyle::Necessary,
        };
        csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .quote_style(quotes)
            .flexible(true)
            .from_writer(start.into())
    }
}

/// Makes `text` a cell that no spreadsheet takes for a formula. [`unescape`] undoes it.
pub fn escape(text: &str) -> Cow<'_, str> {
    if could_be_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub fn unescape(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(text) if could_be_formula(text) => text,
        _ => cell,
    }
}

fn could_be_formula(text: &str) -> bool {
    let start = text.trim_start_matches(['\'', ' ']);
    // A lone dash is how an LMS writes "none".
    start.starts_with(FORMULA_STARTS) && start != "-"
}

/// Parses a number with a decimal point or a decimal comma.
pub fn parse_number(cell: &str) -> Option<f64> {
    let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Option<Table>> {
        Table::parse(text.as_bytes(), |row| row.column(&["id"]).is_some())
    }

    #[test]
    fn rows_are_numbered_as_a_spreadsheet_shows_them() {
        let text = "Marks\r\n\r\nID;note\r\na;\"two\r\nlines\"\r\n\r\n;\r\nb;x\r\n";
        let table = parse(text).unwrap().unwrap();
        let rows: Vec<_> = table.rows.iter().map(|r| (r.number, r.get(0))).collect();
        assert_eq!(rows, [(4, "a"), (7, "b")]);
    }

    #[test]
    fn a_row_that_would_be_misread_is_refused() {
        let error = |text| parse(text).unwrap_err().to_string();
        assert!(error("id,points\na,4,5\n").starts_with("row 2 has more cells"));
        assert!(error("id,note\na,\"good\nb,bad\n").starts_with("row 2 opens a quote"));
    }

    #[test]
    fn escaping_is_undone_exactly() {
        for text in [
            "=1+1",
            "'=1",
            "''@a",
            "-2 for style",
            "'tis",
            " =1",
            "-",
            "",
        ] {
            let cell = escape(text);
            assert_eq!(unescape(&cell), text);
            assert!(cell == "-" || !cell.trim().starts_with(FORMULA_STARTS));
        }
    }
}
