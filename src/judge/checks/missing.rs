//! What is said when a reply lacks what a check looks for.

use crate::judge::outcome::{CheckOutcome, Failure, listed};
use crate::judge::scope::ReplyView;
use crate::output::Located;
use crate::spec::Reader;
use crate::text::{quoted, tokens, words};

/// This many lines show what stands where a table should.
const TABLE_LINES: usize = 12;

/// What `reader` looks for, as a noun. Its name is the spec author's, and may be no word at all.
pub fn noun(view: &ReplyView, reader: &str) -> String {
    match &view.spec().readers[reader] {
        Reader::Number { label } => format!("number labelled \"{}\"", listed(label.first(), "")),
        Reader::Grid { .. } => "grid of numbers".to_owned(),
        Reader::List { .. } => "list of the values".to_owned(),
        Reader::Table { .. } => "table of numbers and symbols".to_owned(),
        Reader::Verdict { .. } => "yes or no".to_owned(),
        Reader::Symbol { called, .. } => called
            .first()
            .map_or("character", String::as_str)
            .to_owned(),
        Reader::Choice(choices) => {
            let phrases = choices.values().filter_map(|phrases| phrases.first());
            format!(
                "answer such as {}",
                listed(phrases.map(|phrase| quoted(phrase)), " or ")
            )
        }
        Reader::Regex(pattern) => format!("text that matches {}", &**pattern),
        Reader::Fields { .. } => "heading".to_owned(),
    }
}

/// The outcome when `reader` finds nothing. Numbers that it could not use may be our fault.
pub fn not_found(view: &ReplyView, reader: &str) -> CheckOutcome {
    let thing = noun(view, reader);
    let article = if thing.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    let failure = Failure::new(format!("{article} {thing}"), format!("it shows no {thing}"));
    let answer = view.answer();
    let is_computed = |number: &&crate::output::numbers::Number| !number.slot.is_copy();
    let unread = || answer.numbers().filter(is_computed);
    match &view.spec().readers[reader] {
        Reader::Table { .. } => CheckOutcome::Absent(
            failure.among(
                view.whole()
                    .written()
                    .take(TABLE_LINES)
                    .map(|line| line.span()),
            ),
        ),
        _ if view.transcript().was_cut_short() => CheckOutcome::Absent(failure),
        Reader::Grid {
            rows, holds: None, ..
        } if rows
            .number(&view.variables)
            .is_ok_and(|rows| unread().count() as f64 >= 2.0 * rows) =>
        {
            let failure = Failure {
                found: "it shows numbers, but not in rows that can be read".into(),
                ..failure
            };
            failure.doubt("Check the values with `numbers`, which needs no rows.")
        }
        // A pattern with words in it knows only some of the ways to say a thing.
        Reader::Regex(pattern)
            if !view.findings.readings.has_found(reader)
                && words(pattern).iter().any(|word| word.len() > 3)
                && answer.content().any(|line| !view.always_shows(line)) =>
        {
            failure.doubt("Add the program's words to the reader's `regex`.")
        }
        Reader::Symbol { .. } if answer.content().any(|line| ends_in_capital(line.text)) => {
            failure.doubt("Ask in the assignment for a space before it.")
        }
        Reader::Number { .. } => {
            let readers = view.spec().readers.keys().map(|name| view.located(name));
            let read: Vec<_> = readers
                .flat_map(Located::candidates)
                .flat_map(|one| one.spans())
                .collect();
            let is_worded = |line: usize| crate::text::has_letters(answer.line(line).text);
            match unread().find(|one| !read.contains(&one.span) && is_worded(one.span.line)) {
                Some(other) => {
                    let found = format!("it shows {}, but under another label", other.exact);
                    Failure { found, ..failure }
                        .at([other.span])
                        .doubt("Add the program's word to the reader's `label`.")
                }
                None => CheckOutcome::Absent(failure),
            }
        }
        _ => CheckOutcome::Absent(failure),
    }
}

/// Whether a word of `line` has a capital run into it, as `Your grade isB` has.
fn ends_in_capital(line: &str) -> bool {
    tokens(line).iter().any(|word| {
        let rest = word.text.strip_suffix(char::is_uppercase);
        rest.is_some_and(|rest| rest.ends_with(char::is_lowercase))
    })
}

/// `failure`, unless the reply is empty.
pub fn lacking(view: &ReplyView, failure: Failure) -> CheckOutcome {
    match view.answer().written().next() {
        Some(_) => CheckOutcome::Fail(failure),
        None => CheckOutcome::Absent(Failure::new(failure.expected, "it shows no reply")),
    }
}

/// Why the program did not take all of its input.
pub fn stopped_early(view: &ReplyView) -> String {
    let transcript = view.transcript();
    let verb = if transcript.limit().is_some() {
        "was stopped"
    } else {
        "ended"
    };
    let last = transcript.steps().next_back();
    match last.and_then(|turn| transcript.turns[turn].typed.as_deref()) {
        None => format!("it {verb} without reading any input"),
        Some(typed) => format!(
            "it {verb} after {}, and asked for nothing more",
            quoted(typed)
        ),
    }
}
