//! Finding the student's own line in a stack of calls from C or C++.

use crate::files::File;
use crate::text::shortened;

const LONGEST_QUOTATION: usize = 100;

/// Returns the first of `frames` that is in `sources`, as ``list.c:7, `free(p);` ``.
/// A frame holds a whole path and a line number, such as `/build/list.c:7`.
pub fn own_line<'a>(frames: impl Iterator<Item = &'a str>, sources: &[File]) -> Option<String> {
    let is_system = |frame: &str| frame.split(' ').any(|word| word.starts_with("/usr/"));
    frames.filter(|frame| !is_system(frame)).find_map(|frame| {
        let with_number = |file| Some((file, line_number(frame, file)?));
        // Two files may share a name, so the one whose folder matches too comes first.
        let (file, number) = (sources.iter().filter_map(with_number))
            .max_by_key(|(file, _)| frame.contains(&file.path).then_some(file.path.len()))?;
        let text = file.text();
        let line = text.lines().nth(number.checked_sub(1)?)?.trim();
        let line = shortened(line, LONGEST_QUOTATION);
        Some(format!("{}:{number}, `{line}`", file.path))
    })
}

fn line_number(frame: &str, file: &File) -> Option<usize> {
    let (_, rest) = frame.rsplit_once(&format!("/{}:", file.name()))?;
    rest.split([':', ' ']).next()?.parse().ok()
}
