//! Rows of numbers, among borders, headings, totals, words and other text.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::line::{Line, Passage};
use super::numbers::{self, Notation, Number, SHORTEST_LIST};
use super::span::Span;
use crate::text::{columns, has_letters};

/// The most headings or totals on one side of a row.
const MOST_EXTRAS: usize = 2;
/// Numbers touch only in narrow fields, which start no further in than one tab.
const WIDEST_FIELD: usize = 6;
const WIDEST_MARGIN: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// Never empty, and all of one length.
    pub rows: Vec<Vec<Number>>,
}

impl Grid {
    pub fn of(window: Window) -> Self {
        let rows = window.into_iter().map(<[Number]>::to_vec).collect();
        Self { rows }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Number> {
        self.rows.iter().flatten()
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.cells().map(|cell| cell.value)
    }

    /// Its rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    pub fn lines(&self) -> std::ops::Range<usize> {
        self.rows[0][0].span.line..self.rows[self.rows.len() - 1][0].span.line + 1
    }

    /// One more row just above or below, which is no heading and no total. As many more as the
    /// grid has are another grid.
    pub fn stray_row(&self, passage: Passage) -> Option<Span> {
        let (height, width) = self.shape();
        let top = &self.rows[0];
        let template = &passage.line(top[0].span.line).template;
        let row_at = |index: usize| {
            let line = passage.lines.get(index.checked_sub(passage.first)?)?;
            let row = &line.numbers;
            let is_across = match has_letters(template) {
                true => row.len() >= width,
                false => {
                    row.first()?.span.start < top.get(1)?.span.start
                        && row.last()?.span.end > top[width - 1].span.start
                }
            };
            (is_across && row.len() <= width + MOST_EXTRAS && line.template == *template)
                .then_some(line)
        };
        // Totals are wider than cells and may touch, so their digits are compared.
        let total = |at: usize| self.rows.iter().map(|row| row[at].value).sum::<f64>();
        let totals: String = (0..width).map(|at| total(at).to_string()).collect();
        let edges = [(self.lines().start, -1), (self.lines().end - 1, 1)];
        edges.into_iter().find_map(|(edge, step)| {
            let beside = |count: isize| row_at(edge.checked_add_signed(step * count)?);
            let line = beside(1)?;
            let further = (1..).map_while(beside).count();
            let digits: String = line.numbers.iter().map(|number| &*number.exact).collect();
            let is_heading = further == 1
                && line.numbers.len() >= width.max(SHORTEST_LIST)
                && counts_evenly(line.numbers.iter());
            let is_other_grid = height > 1 && height == width && further.is_multiple_of(height);
            (!is_other_grid && !is_heading && !digits.contains(&totals)).then(|| line.span())
        })
    }
}

/// The rows of a grid that is still a part of its lines.
pub type Window<'a> = Vec<&'a [Number]>;

/// The ways to read `passage` as rows of at least `width` numbers, the plainest first.
pub fn readings(passage: Passage<'_>, width: usize) -> impl Iterator<Item = Vec<Vec<Number>>> {
    let lines = move || passage.lines.iter().filter(|line| !line.numbers.is_empty());
    let bare =
        std::iter::once_with(move || lines().filter_map(|line| longest(&line.numbers)).collect());
    let parted = [Notation::Ungrouped, Notation::Whole]
        .into_iter()
        .map(move |notation| {
            lines()
                .filter_map(|line| longest(&numbers::in_line(line.index, line.text, notation)))
                .collect()
        });
    let sentences = std::iter::once_with(move || sentences(passage, width)).flatten();
    let fields = (1..=WIDEST_FIELD).filter(move |_| width >= SHORTEST_LIST);
    let fields = fields.flat_map(|field| (0..=WIDEST_MARGIN).map(move |margin| (margin, field)));
    let touching = fields.map(move |(margin, field)| {
        lines()
            .filter_map(|line| in_fields(line, margin, field, width))
            .collect()
    });
    let all = bare.chain(sentences).chain(parted).chain(touching);
    all.map(move |mut rows: Vec<Vec<Number>>| {
        rows.retain(|row| row.len() >= width);
        rows
    })
}

/// The longest run of `numbers` that no word interrupts.
fn longest(numbers: &[Number]) -> Option<Vec<Number>> {
    let stretches = numbers.chunk_by(|_, next| !next.follows_words());
    stretches
        .max_by_key(|stretch| stretch.len())
        .map(<[Number]>::to_vec)
}

/// The rows of each template that repeats, whatever words stand between its numbers. A number
/// that is the same in every row may be one of those words.
fn sentences(passage: Passage, width: usize) -> Vec<Vec<Vec<Number>>> {
    let mut tables: BTreeMap<(&str, usize), Vec<Vec<Number>>> = BTreeMap::new();
    for line in passage
        .lines
        .iter()
        .filter(|line| has_letters(line.text) && line.numbers.len() >= width)
    {
        tables
            .entry((&line.template, line.numbers.len()))
            .or_default()
            .push(line.numbers.clone());
    }
    let mut tables: Vec<Vec<Vec<Number>>> = tables.into_values().collect();
    for rows in &mut tables {
        for column in (0..rows[0].len()).rev() {
            let is_word = rows.iter().all(|row| {
                row[column].value == rows[0][column].value
                    && (rows.len() > 1 || row[column].slot.is_copy())
            });
            if is_word && rows[0].len() > width {
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
    }
    tables
}

/// Each grid of this shape among `rows`, leaving out headings and totals, with how much of a
/// sum or a sentence it has in it.
pub fn windows(
    rows: &[Vec<Number>],
    (height, width): (usize, usize),
) -> impl Iterator<Item = (Window<'_>, usize)> {
    let side_by_side = move |row: &Vec<Number>| {
        row.len() > width + 2 * MOST_EXTRAS && !row.len().is_multiple_of(width)
    };
    let tops = rows
        .windows(height)
        .enumerate()
        .filter(move |&(top, window)| {
            let is_padding = |row: &Vec<Number>| {
                row.len() == window[0].len() && row.iter().all(|cell| cell.value == 0.0)
            };
            height == 1
                || !window.iter().any(side_by_side)
                    && !rows.get(top + height).is_some_and(is_padding)
        });
    tops.flat_map(move |(_, window)| {
        let spare = window
            .iter()
            .map(|row| row.len() - width)
            .min()
            .unwrap_or(0);
        let is_ragged = window.iter().any(|row| row.len() != window[0].len());
        let sides = [true, false]
            .into_iter()
            .take(1 + usize::from(is_ragged || spare > MOST_EXTRAS));
        let cuts =
            sides.flat_map(move |side| (0..=spare.min(MOST_EXTRAS)).map(move |skip| (side, skip)));
        cuts.filter_map(move |(from_left, skip)| {
            let start = |row: &[Number]| {
                if from_left {
                    skip
                } else {
                    row.len() - width - skip
                }
            };
            if height > 1 && !is_ragged && has_stray_column(window, start(&window[0]), width) {
                return None;
            }
            let cut: Window = window
                .iter()
                .map(|row| &row[start(row)..][..width])
                .collect();
            let is_sum = cut
                .iter()
                .flat_map(|row| &row[1..])
                .any(|cell| cell.gap.contains('+'));
            let is_worded = height == 1 && window[0][0].follows_words();
            Some((cut, 2 * usize::from(is_sum) + usize::from(is_worded)))
        })
    })
}

/// Whether a column next to the grid is set like the grid's own, yet is no heading and no total.
fn has_stray_column(rows: &[Vec<Number>], start: usize, width: usize) -> bool {
    let (column, gap_at) = if start == 1 { (0, 1) } else { (width, width) };
    let total = |row: &Vec<Number>| {
        row[start..start + width]
            .iter()
            .map(|cell| cell.value)
            .sum::<f64>()
    };
    rows[0].len() == width + 1
        && rows.iter().all(|row| {
            row[gap_at].gap.trim() == row[start + width - 1].gap.trim()
                && !row[gap_at].follows_words()
        })
        && !rows
            .windows(2)
            .all(|two| (two[1][column].value - two[0][column].value).abs() == 1.0)
        && !rows.iter().all(|row| row[column].value == total(row))
}

/// The numbers of a line that is cut into equal fields, in which numbers may touch.
fn in_fields(line: &Line, margin: usize, width: usize, count: usize) -> Option<Vec<Number>> {
    if line.text.len() <= margin + width * (count - 1) {
        return None;
    }
    let cells = columns(line.text);
    let is_digit = |at: usize| cells.get(at).is_some_and(|(_, c)| c.is_ascii_digit());
    if margin > 0 && is_digit(margin - 1) || is_digit(margin + width * count) {
        return None;
    }
    let field = |start: usize| {
        let field = cells.get(start..cells.len().min(start + width))?;
        let text: String = field.iter().map(|&(_, c)| c).collect();
        let value: u32 = text.trim().parse().ok()?;
        let start = field.iter().find(|(_, c)| *c != ' ')?.0;
        let (line, end) = (line.index, start + text.trim().len());
        Some(Number {
            exact: value.to_string(),
            value: value.into(),
            span: Span { line, start, end },
            ..Number::default()
        })
    };
    // A number in the field before or after is one more column, which the row must not lose.
    let mut beside = margin
        .checked_sub(width)
        .into_iter()
        .chain([margin + width * count]);
    if beside.any(|start| field(start).is_some()) {
        return None;
    }
    (0..count)
        .map(|index| field(margin + index * width))
        .collect()
}

/// The largest block of lines that each hold the same count of numbers, about as wide as it is high
/// unless it may have `any_height`.
pub fn largest(passage: Passage, any_height: bool) -> Option<Grid> {
    let row_of = |line: &Line| {
        let parted = (line.text.contains(',') && !any_height)
            .then(|| numbers::in_line(line.index, line.text, Notation::Ungrouped));
        let numbers = parted.as_ref().unwrap_or(&line.numbers);
        let row = longest(numbers).unwrap_or_default();
        let is_sum = row.iter().skip(1).any(|cell| cell.gap.contains('+'));
        let fewest = if has_letters(line.text) && !any_height {
            SHORTEST_LIST
        } else {
            2
        };
        if is_sum || row.len() < fewest {
            Vec::new()
        } else {
            row
        }
    };
    let rows: Vec<_> = passage
        .content()
        .map(|line| (&line.template, row_of(line)))
        .collect();
    let blocks = rows.chunk_by(|a, b| a.0 == b.0 && a.1.len() == b.1.len());
    let is_grid = |block: &&[(&String, Vec<Number>)]| {
        let (height, width) = (block.len(), block[0].1.len());
        let is_numbered_list = || {
            width == 2
                && height > 2
                && block
                    .windows(2)
                    .all(|two| two[1].1[0].value == two[0].1[0].value + 1.0)
        };
        let is_wrapped_list =
            || width != height && counts_evenly(block.iter().flat_map(|(_, row)| row));
        height >= 2
            && width >= 2
            && (any_height || width <= 2 * height + 1 && !is_numbered_list() && !is_wrapped_list())
    };
    let largest = blocks
        .filter(is_grid)
        .max_by_key(|block| block.len() * block[0].1.len())?;
    let rows = largest.iter().map(|(_, row)| row.clone()).collect();
    Some(Grid { rows })
}

/// As a list of the allowed values does, when it is wrapped over several lines.
fn counts_evenly<'a>(numbers: impl Iterator<Item = &'a Number>) -> bool {
    let steps = numbers
        .tuple_windows()
        .map(|(one, next)| next.value - one.value);
    steps.dedup().exactly_one().is_ok_and(|step| step != 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_reply;

    /// The first grid of this shape whose first cell is `first`.
    fn grid(reply: Passage, shape: (usize, usize), first: f64) -> Option<Grid> {
        readings(reply, shape.1).find_map(|rows| {
            let (window, _) = windows(&rows, shape).find(|(cut, _)| cut[0][0].value == first)?;
            Some(Grid::of(window))
        })
    }

    #[test]
    fn a_grid_is_found_among_headings_totals_and_words() {
        for reply in [
            "101 102 103\n104 105 106",
            "Size 3\n|101|102|103|\n+---+\n|104|105|106|",
            "1: 101 102 103 = 306\n2: 104 105 106 = 315",
            "101102103\n104105106",
            "101,102,103\n104,105,106",
            "At 101, with 7 of 102, pay $103.00\nAt 104, with 7 of 105, pay $106.00",
        ] {
            let found = with_reply(reply, |reply| grid(reply, (2, 3), 101.0)).unwrap();
            assert!(found.values().eq((101..=106).map(f64::from)), "{reply}");
        }
    }

    #[test]
    fn a_row_that_is_no_heading_and_no_total_is_stray() {
        for (above, below, is_stray) in [
            ("", "   0   74096", true),
            ("   0   0   0", "", true),
            ("", "   6   1   8\n   7   5   3", true),
            ("   0   1   2", "  15  15  15", false),
            ("3", "15", false),
            ("", "Sum 1 2 7", false),
            ("", "   6   1   8\n   7   5   3\n   2   9   4", false),
        ] {
            let reply = format!("{above}\n   8   1   6\n   3   5   7\n   4   9   2\n{below}");
            let stray = with_reply(&reply, |reply| grid(reply, (3, 3), 8.0)?.stray_row(reply));
            assert_eq!(stray.is_some(), is_stray, "{reply}");
        }
    }
}
