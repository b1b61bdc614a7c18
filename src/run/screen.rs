//! What a terminal of endless width and height shows, including what the program clears away.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthChar;
use vte::{Params, Parser, Perform};

const TAB: usize = 8;
/// The farthest that one control code moves the cursor.
const LONGEST_JUMP: usize = 500;
/// Jumps let a few bytes fill many cells, so the output limit alone would not bound memory.
const MOST_PADDING: usize = 1 << 20;
/// Stands in the second column of a wide character.
const COVERED: char = '\0';

#[derive(Default)]
pub struct Screen {
    parser: Parser,
    page: Page,
}

#[derive(Default)]
struct Page {
    /// Only what was written since the last input.
    rows: BTreeMap<usize, Vec<char>>,
    /// Lines that were cleared away since the last input.
    cleared: Vec<String>,
    row: usize,
    column: usize,
    saved: (usize, usize),
    padding: usize,
}

impl Screen {
    /// The lines that `output` shows. The last is the one on which a person would now type.
    pub fn show(&mut self, output: &[u8]) -> Vec<String> {
        self.parser
            .advance(&mut self.page, String::from_utf8_lossy(output).as_bytes());
        let page = &mut self.page;
        page.rows.entry(page.row).or_default();
        page.put_away();
        // Enter moves to a new line.
        (page.row, page.column) = (page.row + 1, 0);
        std::mem::take(&mut page.cleared)
    }
}

impl Page {
    fn put_away(&mut self) {
        let rows = std::mem::take(&mut self.rows).into_values();
        let line = |cells: Vec<char>| cells.into_iter().filter(|&c| c != COVERED).collect();
        self.cleared.extend(rows.map(line));
    }

    fn new_line(&mut self) {
        self.rows.entry(self.row).or_default();
        (self.row, self.column) = (self.row + 1, 0);
    }

    fn erase_in_line(&mut self, part: usize) {
        let Some(cells) = self.rows.get_mut(&self.row) else {
            return;
        };
        let cursor = self.column.min(cells.len());
        match part {
            0 if cursor > 0 => cells.truncate(cursor),
            1 => cells[..cursor].fill(' '),
            _ if cells.is_empty() => {}
            _ => self.put_away(),
        }
    }
}

impl Perform for Page {
    fn print(&mut self, c: char) {
        let width = c.width().unwrap_or(0);
        let cells = self.rows.entry(self.row).or_default();
        self.padding += self.column.saturating_sub(cells.len() + TAB);
        if width == 0 || self.padding > MOST_PADDING {
            return;
        }
        let end = self.column + width;
        if cells.len() < end {
            cells.resize(end, ' ');
        }
        cells[self.column..end].fill(COVERED);
        cells[self.column] = c;
        self.column = end;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b | 0x0c => self.new_line(),
            b'\r' => self.column = 0,
            b'\t' => self.column = (self.column / TAB + 1) * TAB,
            0x08 => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: char) {
        let param = |index| {
            params
                .iter()
                .nth(index)
                .map_or(0, |values: &[u16]| usize::from(values[0]))
        };
        let count = |index| param(index).clamp(1, LONGEST_JUMP);
        if !intermediates.is_empty() {
            return;
        }
        match action {
            'A' => self.row = self.row.saturating_sub(count(0)),
            'B' => self.row += count(0),
            'C' => self.column += count(0),
            'D' => self.column = self.column.saturating_sub(count(0)),
            'E' => (self.row, self.column) = (self.row + count(0), 0),
            'F' => (self.row, self.column) = (self.row.saturating_sub(count(0)), 0),
            'G' => self.column = count(0) - 1,
            'd' => self.row = count(0) - 1,
            'H' | 'f' => {
                (self.row, self.column) = (count(0) - 1, count(1) - 1);
                // Going home to draw again hides the old picture as clearing does.
                if (self.row, self.column) == (0, 0) && self.rows.contains_key(&0) {
                    self.put_away();
                }
            }
            'J' if param(0) > 0 || self.rows.range(self.row + 1..).next().is_some() => {
                self.put_away()
            }
            'J' => self.erase_in_line(0),
            'K' => self.erase_in_line(param(0)),
            's' => self.saved = (self.row, self.column),
            'u' => (self.row, self.column) = self.saved,
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'c') => {
                self.put_away();
                (self.row, self.column) = (0, 0);
            }
            ([], b'7') => self.saved = (self.row, self.column),
            ([], b'8') => (self.row, self.column) = self.saved,
            _ => {}
        }
    }
}
