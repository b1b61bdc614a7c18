//! Marks what was read as the answer in a line of a run.

use unicode_width::UnicodeWidthChar;

/// Splits `line` into pieces, each with whether it lies in one of the `answers`, which are screen columns.
pub fn split_at_answers(line: &str, answers: &[(usize, usize)]) -> Vec<(String, bool)> {
    let mut pieces: Vec<(String, bool)> = Vec::new();
    let mut column = 0;
    for character in line.chars() {
        let is_answer = answers
            .iter()
            .any(|&(start, end)| (start..end).contains(&column));
        column += character.width().unwrap_or(0);
        match pieces.last_mut() {
            Some((text, was_answer)) if *was_answer == is_answer => text.push(character),
            _ => pieces.push((character.into(), is_answer)),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    #[test]
    fn answers_count_screen_columns() {
        let pieces = super::split_at_answers("和 = 12!", &[(5, 7)]);
        assert_eq!(
            pieces,
            [
                ("和 = ".into(), false),
                ("12".into(), true),
                ("!".into(), false)
            ]
        );
    }
}
