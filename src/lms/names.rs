//! Comparing ids and names that have been through an LMS, a zip or a spreadsheet.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// An id without what spreadsheets and exports change: letter case, a `#` and leading zeros.
pub fn loose_id(id: &str) -> String {
    let id = id.trim().trim_start_matches('#');
    if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{:0>1}", id.trim_start_matches('0'));
    }
    id.nfkc().collect::<String>().to_lowercase()
}

/// The words of a name, sorted, without case, accents or the punctuation that file names lose.
pub fn name_words(name: &str) -> Vec<String> {
    let plain: String = name
        .nfd()
        .filter(|&c| !is_combining_mark(c) && !"'’.".contains(c))
        .collect();
    let mut words: Vec<String> = plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect();
    words.sort();
    words
}
