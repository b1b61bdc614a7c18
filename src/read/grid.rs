//! Rows of numbers, among borders, headings, totals and other text.

use super::numbers::{self, Notation, Number, overlap, stretches};
use super::template::SHORTEST_LIST;
use super::{Passage, Span};
use crate::text::{columns, has_letters, signature};

/// The most headings or totals on one side of a row.
const MOST_EXTRAS: usize = 2;
/// The most equally good grids that are kept.
const MOST_GRIDS: usize = 16;
/// Numbers touch only in narrow fields, which start no further in than one tab.
const WIDEST_FIELD: usize = 6;
const WIDEST_MARGIN: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// Never empty, and all of one length.
    pub rows: Vec<Vec<Number>>,
}

impl Grid {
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

    /// A line of bare numbers that lies across the grid, just above or below, and is no heading and no total.
    /// Two or more such lines are left alone, as the start of another grid.
    pub fn stray_row(&self, passage: Passage) -> Option<Span> {
        let (height, width) = self.shape();
        let (top, bottom) = (&self.rows[0], &self.rows[height - 1]);
        let bare_row = |line: usize| {
            let text = passage.lines.get(line.checked_sub(passage.first)?)?;
            let row = numbers::in_line(line, text, Notation::Ungrouped);
            let is_across = row.first()?.span.start < top.get(1)?.span.start
                && row.last()?.span.end > top[width - 1].span.start;
            (is_across && row.len() <= width + MOST_EXTRAS && !has_letters(text)).then_some(row)
        };
        // Totals are wider than cells and may touch, so their digits are compared.
        let total = |at: usize| self.rows.iter().map(|row| row[at].value).sum::<f64>();
        let totals: String = (0..width).map(|at| total(at).to_string()).collect();
        [(top, -1), (bottom, 1)]
            .into_iter()
            .find_map(|(edge, step)| {
                let line = edge[0].span.line.checked_add_signed(step)?;
                let row = bare_row(line)?;
                let is_lone = line.checked_add_signed(step).and_then(bare_row).is_none();
                let digits: String = row.iter().map(|number| &*number.exact).collect();
                let is_heading = row.len() >= width && counts_evenly(row.iter());
                (is_lone && !is_heading && !digits.contains(&totals))
                    .then(|| Span::line(line, passage.line(line)))
            })
    }
}

/// The best grids of this shape: those with most of `holds`, and then with least round them.
/// If there is none, the largest grid of another shape.
pub fn find(passage: Passage, shape: (usize, usize), holds: &[f64]) -> Vec<Grid> {
    if shape.0 == 0 || shape.1 == 0 {
        return Vec::new();
    }
    let mut best = Best::default();
    let is_whole = |best: &Best| !best.grids.is_empty() && best.rank.0 >= holds.len();
    for notation in [Notation::Ungrouped, Notation::Whole] {
        let longest = |(line, text)| {
            let numbers = numbers::in_line(line, text, notation);
            stretches(&numbers)
                .max_by_key(|stretch| stretch.len())
                .map(<[Number]>::to_vec)
        };
        best.consider(
            passage.numbered().filter_map(longest).collect(),
            shape,
            holds,
        );
        if is_whole(&best) || holds.is_empty() {
            break;
        }
    }
    for width in 1..=WIDEST_FIELD {
        for margin in 0..=WIDEST_MARGIN {
            if is_whole(&best) || shape.1 < SHORTEST_LIST {
                break;
            }
            let rows = passage
                .numbered()
                .filter_map(|(line, text)| in_fields(line, text, margin, width, shape.1));
            best.consider(rows.collect(), shape, holds);
        }
    }
    if best.grids.is_empty() {
        return any(passage).into_iter().collect();
    }
    best.grids
}

#[derive(Default)]
struct Best {
    rank: (usize, std::cmp::Reverse<usize>),
    grids: Vec<Grid>,
}

impl Best {
    fn consider(
        &mut self,
        mut rows: Vec<Vec<Number>>,
        (height, width): (usize, usize),
        holds: &[f64],
    ) {
        rows.retain(|row| row.len() >= width);
        let side_by_side = |row: &Vec<Number>| {
            row.len() > width + 2 * MOST_EXTRAS && !row.len().is_multiple_of(width)
        };
        for (top, window) in rows.windows(height).enumerate() {
            if window.iter().any(side_by_side) && height > 1 {
                continue;
            }
            let spare = window
                .iter()
                .map(|row| row.len() - width)
                .min()
                .unwrap_or(0);
            let is_ragged = window.iter().any(|row| row.len() != window[0].len());
            let sides: &[bool] = if is_ragged || spare > MOST_EXTRAS {
                &[true, false]
            } else {
                &[true]
            };
            let padded_below = rows.get(top + height).is_some_and(|row| {
                row.len() == window[0].len()
                    && height > 1
                    && row.iter().all(|cell| cell.value == 0.0)
            });
            for (&from_left, skip) in sides
                .iter()
                .flat_map(|side| (0..=spare.min(MOST_EXTRAS)).map(move |skip| (side, skip)))
            {
                let start = |row: &[Number]| {
                    if from_left {
                        skip
                    } else {
                        row.len() - width - skip
                    }
                };
                let cut: Vec<&[Number]> = window
                    .iter()
                    .map(|row| &row[start(row)..][..width])
                    .collect();
                if padded_below
                    || height > 1
                        && !is_ragged
                        && has_stray_column(window, start(&window[0]), width)
                {
                    continue;
                }
                let held = overlap(
                    cut.iter().flat_map(|row| row.iter().map(|cell| cell.value)),
                    holds,
                );
                let sums = cut
                    .iter()
                    .flat_map(|row| &row[1..])
                    .any(|cell| cell.gap.contains('+'));
                let worded = height == 1 && window[0][0].follows_words();
                let rank = (
                    held,
                    std::cmp::Reverse(2 * usize::from(sums) + usize::from(worded)),
                );
                if self.grids.is_empty() || rank > self.rank {
                    self.rank = rank;
                    self.grids.clear();
                }
                if rank == self.rank && self.grids.len() < MOST_GRIDS {
                    self.grids.push(Grid {
                        rows: cut.iter().map(|row| row.to_vec()).collect(),
                    });
                }
            }
        }
    }
}

/// Whether a column next to the grid is set like the grid's own, yet is no heading and no total.
fn has_stray_column(rows: &[Vec<Number>], start: usize, width: usize) -> bool {
    let is_stray = |column: usize, gap_at: usize| {
        let values: Vec<f64> = rows.iter().map(|row| row[column].value).collect();
        let total = |row: &Vec<Number>| {
            row[start..start + width]
                .iter()
                .map(|cell| cell.value)
                .sum::<f64>()
        };
        let counts = values
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() == 1.0);
        let totals = rows.iter().all(|row| row[column].value == total(row));
        let set_alike = rows
            .iter()
            .all(|row| row[gap_at].gap.trim() == row[start + width - 1].gap.trim());
        set_alike && !counts && !totals
    };
    let length = rows[0].len();
    length == width + 1
        && if start == 1 {
            is_stray(0, 1)
        } else {
            is_stray(width, width)
        }
}

/// The numbers of a line that is cut into equal fields, in which numbers may touch.
fn in_fields(
    line: usize,
    text: &str,
    margin: usize,
    width: usize,
    count: usize,
) -> Option<Vec<Number>> {
    if text.len() <= margin + width * (count - 1) {
        return None;
    }
    let cells = columns(text);
    let is_digit = |at: usize| cells.get(at).is_some_and(|(_, c)| c.is_ascii_digit());
    if margin > 0 && is_digit(margin - 1) || is_digit(margin + width * count) {
        return None;
    }
    let field = |start: usize| {
        let field = cells.get(start..cells.len().min(start + width))?;
        let text: String = field.iter().map(|&(_, c)| c).collect();
        let value: u32 = text.trim().parse().ok()?;
        let start = field.iter().find(|(_, c)| *c != ' ')?.0;
        Some(Number {
            exact: value.to_string(),
            value: value.into(),
            tokens: 0..0,
            span: Span {
                line,
                start,
                end: start + text.trim().len(),
            },
            gap: String::new(),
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

/// The largest block of lines that each hold the same count of numbers, about as wide as it is high.
pub fn any(passage: Passage) -> Option<Grid> {
    let row_of = |(line, text): (usize, &str)| {
        let numbers = numbers::in_line(line, text, Notation::Ungrouped);
        let row = stretches(&numbers)
            .max_by_key(|stretch| stretch.len())
            .unwrap_or_default()
            .to_vec();
        let is_sum = row.iter().skip(1).any(|cell| cell.gap.contains('+'));
        let fewest = if has_letters(text) { SHORTEST_LIST } else { 2 };
        (
            signature(text),
            if is_sum || row.len() < fewest {
                Vec::new()
            } else {
                row
            },
        )
    };
    let content = passage
        .numbered()
        .filter(|(_, text)| text.chars().any(char::is_alphanumeric));
    let rows: Vec<(String, Vec<Number>)> = content.map(row_of).collect();
    let blocks = rows.chunk_by(|(words, row), (other_words, other)| {
        words == other_words && row.len() == other.len()
    });
    let is_grid = |block: &&[(String, Vec<Number>)]| {
        let width = block[0].1.len();
        let is_numbered_list = width == 2
            && block.len() > 2
            && block
                .windows(2)
                .all(|pair| pair[1].1[0].value == pair[0].1[0].value + 1.0);
        block.len() >= 2
            && (2..=2 * block.len() + 1).contains(&width)
            && !is_numbered_list
            && (width == block.len() || !counts_evenly(block.iter().flat_map(|(_, row)| row)))
    };
    let largest = blocks
        .filter(is_grid)
        .max_by_key(|block| block.len() * block[0].1.len())?;
    Some(Grid {
        rows: largest.iter().map(|(_, row)| row.clone()).collect(),
    })
}

/// As a list of the allowed values does, when it is wrapped over several lines.
fn counts_evenly<'a>(numbers: impl Iterator<Item = &'a Number>) -> bool {
    let values: Vec<f64> = numbers.map(|number| number.value).collect();
    let step = values[1] - values[0];
    step != 0.0 && values.windows(2).all(|pair| pair[1] - pair[0] == step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_found_among_headings_and_totals() {
        let holds = [101.0, 102.0, 103.0, 104.0, 105.0, 106.0];
        for reply in [
            "101 102 103\n104 105 106",
            "Size 3\n|101|102|103|\n+---+\n|104|105|106|",
            "1: 101 102 103 = 306\n2: 104 105 106 = 315",
            "101102103\n104105106",
        ] {
            let lines: Vec<String> = reply.lines().map(str::to_owned).collect();
            let grids = find(Passage::all(&lines), (2, 3), &holds);
            assert!(grids[0].values().eq(holds), "{reply}");
        }
    }

    #[test]
    fn a_row_that_is_no_heading_and_no_total_is_stray() {
        for (above, below, is_stray) in [
            ("", "   0   74096", true),
            ("   0   0   0", "", true),
            ("   0   1   2", "  15  15  15", false),
            ("3", "15", false),
            ("", "Sum 1 2 7", false),
            ("", "   6   1   8\n   7   5   3\n   2   9   4", false),
        ] {
            let reply = format!("{above}\n   8   1   6\n   3   5   7\n   4   9   2\n{below}");
            let lines: Vec<String> = reply.lines().map(str::to_owned).collect();
            let (passage, holds) = (Passage::all(&lines), [1., 2., 3., 4., 5., 6., 7., 8., 9.]);
            let grids = find(passage, (3, 3), &holds);
            assert_eq!(grids[0].stray_row(passage).is_some(), is_stray, "{reply}");
        }
    }
}
