//! Finds the places in a message that can link to a line of source, such as `main.c:12`.

use regex::regex;
use serde::Serialize;

#[derive(Serialize)]
pub struct LinkedText<'a> {
    text: &'a str,
    /// The id of the line in the listing, if this span names one.
    anchor: Option<String>,
}

/// Splits `text` so that each mention of a line in one of `paths` is a span of its own.
pub fn split_at_places<'a>(text: &'a str, paths: &[String]) -> Vec<LinkedText<'a>> {
    // A compiler writes `a.c:12`, Python `"a.py", line 12`, and a sentence `a.c line 12`.
    let place = regex!(r#"(?::|"?,? line )([0-9]+)"#);
    let plain = |text| LinkedText { text, anchor: None };
    let (mut spans, mut done) = (Vec::new(), 0);
    for found in place.captures_iter(text) {
        let line = found.get_match();
        if let Some((file, length)) = file_at_end(&text[done..line.start()], paths) {
            let start = line.start() - length;
            spans.push(plain(&text[done..start]));
            spans.push(LinkedText {
                text: &text[start..line.end()],
                anchor: Some(format!("file{file}-{}", &found[1])),
            });
            done = line.end();
        }
    }
    spans.push(plain(&text[done..]));
    spans
}

/// The index of the file that `text` ends with, and the length of the mention. Java's stack traces
/// leave out the folders, so the name alone counts too.
fn file_at_end(text: &str, paths: &[String]) -> Option<(usize, usize)> {
    let is_mention = |name: &&str| {
        let before = text.strip_suffix(name);
        before.is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let mentions = paths.iter().enumerate().filter_map(|(index, path)| {
        let name = path.rsplit('/').next()?;
        let mention = [path, name].into_iter().find(is_mention)?;
        Some((index, mention.len(), mention == path))
    });
    let best = mentions.max_by_key(|&(_, length, is_whole)| (length, is_whole));
    best.map(|(index, length, _)| (index, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_and_line_become_a_link() {
        let paths = ["a.c", "lib/a.c", "my app.py", "src/Main.java"].map(String::from);
        for (text, expected) in [
            ("a.c:12:5: error", "[a.c:12](file0-12):5: error"),
            ("in lib/a.c line 3", "in [lib/a.c line 3](file1-3)"),
            ("\"my app.py\", line 7", "\"[my app.py\", line 7](file2-7)"),
            ("at f(Main.java:9)", "at f([Main.java:9](file3-9))"),
            ("data.c:4 at 10:30", "data.c:4 at 10:30"),
        ] {
            let spans = split_at_places(text, &paths).into_iter();
            let shown = spans.map(|span| match span.anchor {
                Some(anchor) => format!("[{}]({anchor})", span.text),
                None => span.text.to_owned(),
            });
            assert_eq!(shown.collect::<String>(), expected);
        }
    }
}
