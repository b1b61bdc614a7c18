//! Cuts an excerpt's lines to a width, keeping the marks in view and the columns in line.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::{Excerpt, ExcerptLine, printable};

const TAB_STOP: usize = 8;

/// One line as it is shown: three pieces, of which the middle one is marked.
#[derive(Debug, Default, PartialEq, serde::Serialize)]
pub struct ShownLine {
    pub number: usize,
    pub before: String,
    /// The marked text, padded with spaces where the mark lies past the end of the line.
    pub marked: String,
    pub after: String,
}

/// The lines of `excerpt`, each within `width` columns and an ellipsis on either side.
pub fn fit(excerpt: &Excerpt, width: usize) -> Vec<ShownLine> {
    let last_mark = excerpt.lines.iter().rev().find_map(mark_of);
    let shared = window_around(last_mark.unwrap_or(0..0), width);
    let window_for = |line| match mark_of(line) {
        Some(mark) if !shared.contains(&mark.start) => window_around(mark, width),
        _ => shared.clone(),
    };
    let lines = excerpt.lines.iter();
    lines.map(|line| cut(line, window_for(line))).collect()
}

fn mark_of(line: &ExcerptLine) -> Option<Range<usize>> {
    let (start, end) = line.mark?;
    Some(start..end.max(start + 1))
}

fn window_around(mark: Range<usize>, width: usize) -> Range<usize> {
    if mark.end <= width {
        return 0..width;
    }
    let margin = width.saturating_sub(mark.len()) / 2;
    let start = mark.start.saturating_sub(margin);
    start..start + width
}

fn cut(line: &ExcerptLine, window: Range<usize>) -> ShownLine {
    let mark = mark_of(line).unwrap_or(usize::MAX..usize::MAX);
    let mut shown = ShownLine {
        number: line.number,
        ..ShownLine::default()
    };
    if window.start > 0 {
        shown.before.push('…');
    }
    let least = mark_of(line).map_or(0, |mark| mark.end.min(window.end));
    for (columns, character) in cells(&line.text, least) {
        if columns.end > window.end {
            shown.after.push('…');
            break;
        }
        let piece = if columns.start < mark.start {
            &mut shown.before
        } else if columns.start < mark.end {
            &mut shown.marked
        } else {
            &mut shown.after
        };
        if columns.start >= window.start {
            piece.push(character);
        } else if columns.end > window.start {
            // Half of a wide character.
            piece.push(' ');
        }
    }
    shown
}

/// Each character with its columns, tabs as spaces; padded to `least` columns.
fn cells(text: &str, least: usize) -> Vec<(Range<usize>, char)> {
    let mut cells = Vec::new();
    let mut column = 0;
    for character in printable(text.trim_end()).replace('\n', " ").chars() {
        if character == '\t' {
            let stop = (column / TAB_STOP + 1) * TAB_STOP;
            cells.extend(spaces(column..stop));
            column = stop;
        } else {
            let end = column + character.width().unwrap_or(1);
            cells.push((column..end, character));
            column = end;
        }
    }
    cells.extend(spaces(column..least));
    cells
}

fn spaces(columns: Range<usize>) -> impl Iterator<Item = (Range<usize>, char)> {
    columns.map(|column| (column..column + 1, ' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(lines: &[(&str, Option<(usize, usize)>)], width: usize) -> Vec<String> {
        let lines = lines.iter().map(|&(text, mark)| ExcerptLine {
            number: 1,
            text: text.to_owned(),
            mark,
        });
        let excerpt = Excerpt {
            file: None,
            lines: lines.collect(),
        };
        let fitted = fit(&excerpt, width).into_iter();
        fitted
            .map(|line| format!("{}[{}]{}", line.before, line.marked, line.after))
            .collect()
    }

    #[test]
    fn wide_lines_share_a_window_around_the_mark() {
        let lines = [
            ("0123456789abcdef", None),
            ("0123456789ABCDEF", Some((10, 11))),
        ];
        assert_eq!(shown(&lines, 5), ["…89abc[]…", "…89[A]BC…"]);
    }

    #[test]
    fn a_mark_outside_the_shared_window_gets_its_own() {
        let lines = [("0123456789", Some((0, 1))), ("0123456789", Some((8, 9)))];
        assert_eq!(shown(&lines, 3), ["[0]12…", "…7[8]9"]);
    }

    #[test]
    fn marks_count_screen_columns() {
        assert_eq!(shown(&[("a\tb", Some((8, 9)))], 20), ["a       [b]"]);
        assert_eq!(shown(&[("魔方 7", Some((5, 6)))], 20), ["魔方 [7]"]);
        assert_eq!(shown(&[("ab", Some((3, 3)))], 20), ["ab [ ]"]);
    }
}
