//! Learning a program's layout from all of its runs at once.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::line::{Line, Passage};
use super::numbers::{self, Notation, Source};
use super::slots;
use super::template::{of_tokens, stem};
use super::wording::{Literals, Wording};
use crate::text::{Token, has_letters, is_blank, tokens};

/// The echo of text is looked for among this many of the last lines given, which bounds the work.
const ECHOED_LINES: usize = 16;

/// What one run showed on the screen, or wrote to one file.
#[derive(Debug, Clone, Default)]
pub struct Page<'a> {
    pub lines: &'a [String],
    /// Each argument and line of input, with the index of the first line that came after it.
    pub given: Vec<(usize, &'a str)>,
    /// How many lines had been shown each time that the program waited.
    pub waits: Vec<usize>,
    /// The indices of the lines of stack traces, in order. Their numbers are not the program's.
    pub traces: Vec<usize>,
}

impl<'a> Page<'a> {
    fn given_before(&self, line: usize) -> &[(usize, &'a str)] {
        &self.given[..self.given.partition_point(|&(from, _)| from <= line)]
    }
}

/// Each line of each page, with its template and with a slot for each of its numbers.
pub struct Layout<'a> {
    pages: Vec<Vec<Line<'a>>>,
}

impl<'a> Layout<'a> {
    pub fn learn(pages: &[Page<'a>]) -> Self {
        Self::learn_with(pages, None)
    }

    /// With the program's `wording`, text that it works out has slots too, as numbers have.
    pub fn learn_with(pages: &[Page<'a>], wording: Option<&Wording>) -> Self {
        let texts = pages.iter().flat_map(|page| page.lines);
        let has_colon_dash = |line: &String| {
            let mut rests = line.split(":-").skip(1);
            rests.any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit() || "$.()".contains(c)))
        };
        let mut learner = Learner {
            has_colon_dash: texts.clone().any(has_colon_dash),
            notation: Notation::shown_in(texts.map(String::as_str)),
            echoed: wording.map_or_else(|| echoed_texts(pages), |_| HashMap::new()),
            parts: IndexSet::new(),
        };
        let mut lines: Vec<Vec<Line>> = pages
            .iter()
            .map(|page| learner.read(page, wording))
            .collect();
        let given: Vec<_> = pages.iter().map(|page| &page.given[..]).collect();
        slots::learn(&mut lines, &given, learner.parts.len());
        Self { pages: lines }
    }

    pub fn page(&self, index: usize) -> Passage<'_> {
        let lines = &self.pages[index];
        Passage { first: 0, lines }
    }
}

/// For each line, the texts that it repeats: those that had been given wherever it is shown.
/// So `rock` is no echo in the prompt `rock or paper?`.
fn echoed_texts<'a>(pages: &[Page<'a>]) -> HashMap<&'a str, Vec<&'a str>> {
    let mut echoed: HashMap<&str, Vec<&str>> = HashMap::new();
    for page in pages {
        for (index, line) in page.lines.iter().enumerate() {
            if !has_letters(line) {
                continue;
            }
            let given = page.given_before(index).iter().rev().take(ECHOED_LINES);
            let texts = given.map(|(_, text)| text.trim());
            let texts: Vec<&str> = texts
                .filter(|text| has_letters(text) && !places_of(text, line).is_empty())
                .collect();
            let known = echoed.entry(line).or_insert_with(|| texts.clone());
            known.retain(|text| texts.contains(text));
        }
    }
    echoed
}

/// Where `text` stands in `line`. Unless it is a mere key, its capitals may have changed.
fn places_of(text: &str, line: &str) -> Vec<Range<usize>> {
    let place = |(at, _)| at..at + text.len();
    let (lower, wanted) = (line.to_ascii_lowercase(), text.to_ascii_lowercase());
    match text.len() > 2 {
        true => lower.match_indices(&wanted).map(place).collect(),
        false => line.match_indices(text).map(place).collect(),
    }
}

/// The first place where `text` stands in `line` as whole words.
fn place_of(text: &str, line: &str) -> Option<Range<usize>> {
    places_of(text, line).into_iter().find(|place| {
        !line[..place.start].ends_with(char::is_alphanumeric)
            && !line[place.end..].starts_with(char::is_alphanumeric)
    })
}

/// Whether `token` is a lone capital, such as a letter grade. It is a value, so it makes no new slots.
fn is_letter(token: &Token) -> bool {
    matches!(token.text.as_bytes(), [letter] if letter.is_ascii_uppercase())
}

/// The tokens of each number and each text of `line`, in order.
fn places(line: &Line) -> Vec<Range<usize>> {
    let texts = line.literals.texts.iter().map(|(tokens, _)| tokens);
    let mut places: Vec<_> = line
        .numbers
        .iter()
        .map(|one| &one.tokens)
        .chain(texts)
        .cloned()
        .collect();
    places.sort_by_key(|place| place.start);
    places
}

struct Learner<'a> {
    notation: Notation,
    /// The program ends labels with `:-`, so that is no minus.
    has_colon_dash: bool,
    echoed: HashMap<&'a str, Vec<&'a str>>,
    /// Each part of a template that holds numbers: the template, and what leads to the part.
    parts: IndexSet<(String, String)>,
}

impl<'a> Learner<'a> {
    fn read(&mut self, page: &Page<'a>, wording: Option<&Wording>) -> Vec<Line<'a>> {
        let mut lines: Vec<Line> = Vec::with_capacity(page.lines.len());
        let mut heading = String::new();
        for (index, text) in page.lines.iter().enumerate() {
            let tokens = tokens(text);
            let echoed = self.echoed.get(text.as_str()).into_iter().flatten();
            let (numbers, literals) = match wording {
                Some(wording) => {
                    let given = page.given_before(index).iter().map(|(_, text)| *text);
                    wording.split(index, text, &tokens, &Vec::from_iter(given))
                }
                None => (
                    numbers::in_tokens(index, text, &tokens, self.notation),
                    Literals::default(),
                ),
            };
            let mut line = Line {
                index,
                text,
                template: String::new(),
                numbers,
                literals,
                echoes: echoed.filter_map(|echo| place_of(echo, text)).collect(),
                turn: page.waits.partition_point(|&wait| wait <= index),
                asks_again: false,
            };
            if page.traces.binary_search(&index).is_ok() {
                line.numbers.clear();
            }
            for number in line.numbers.iter_mut().filter(|_| self.has_colon_dash) {
                let colon = if number.exact.starts_with('-') {
                    ":"
                } else {
                    ":--"
                };
                if number.gap.ends_with(colon) {
                    *number = number.negated();
                }
            }
            let places = places(&line);
            let mut values = places.iter().peekable();
            let own = tokens.iter().enumerate().filter(|&(at, token)| {
                values.next_if(|value| value.end <= at);
                !line.is_echo(token) && values.peek().is_none_or(|value| at < value.start)
            });
            let own: Vec<Token> = own.map(|(_, token)| *token).collect();
            line.template = of_tokens(text, &own);
            let words = match own.iter().any(is_letter) {
                true => of_tokens(
                    text,
                    &Vec::from_iter(own.into_iter().filter(|one| !is_letter(one))),
                ),
                false => line.template.clone(),
            };
            // A line of bare numbers belongs to the words above it.
            let is_bare = !has_letters(&words);
            if !is_bare {
                heading = words;
            } else if lines.last().is_some_and(|last| last.turn < line.turn) {
                heading.clear();
            }
            self.give_parts(&mut line, &tokens, &places, &format!("{heading} {is_bare}"));
            lines.push(line);
        }
        let mut prompts = HashSet::new();
        for (turn, &wait) in page.waits.iter().enumerate() {
            let own = lines[..wait].iter_mut().rev();
            let mut own = own.take_while(|line| line.turn == turn);
            if let Some(prompt) = own.find(|line| !is_blank(line.text)) {
                prompt.asks_again = !prompts.insert(prompt.template.clone());
            }
        }
        lines
    }

    /// Values share a part if they are items of one list, or follow the same words.
    fn give_parts(
        &mut self,
        line: &mut Line,
        tokens: &[Token],
        places: &[Range<usize>],
        template: &str,
    ) {
        let Some(last) = places.last() else {
            return;
        };
        let echoes = line.echoes.clone();
        let is_echo = |token: &Token| echoes.iter().any(|echo| echo.contains(&token.offset));
        let wording = |gap: &[Token]| -> String {
            let unpadded = gap.chunk_by(|a, b| a.text == b.text).map(|same| &same[0]);
            unpadded
                .filter(|token| !is_echo(token) && !is_letter(token))
                .map(stem)
                .collect()
        };
        let tail = wording(&tokens[last.end..]);
        let mut leads: IndexMap<String, usize> = IndexMap::new();
        let mut part_of = |lead: String| self.parts.insert_full((template.to_owned(), lead)).0;
        let (mut from, mut previous) = (0, None);
        let mut numbers = line.numbers.iter_mut().peekable();
        let mut texts = line.literals.texts.iter_mut();
        for place in places {
            let own = match numbers.next_if(|number| number.tokens == *place) {
                Some(number) if is_echo(&tokens[place.start]) => {
                    (number.slot.part, number.slot.source) = (part_of("\0".into()), Source::Echo);
                    continue;
                }
                Some(number) => &mut number.slot.part,
                None => &mut texts.next().expect("a place is a number's or a text's").1,
            };
            let gap = &tokens[from..place.start];
            from = place.end;
            *own = match previous {
                Some(part) if numbers::is_separator(gap) => part,
                _ => {
                    let lead = wording(gap);
                    // A sentence with no newline may be printed twice on one line.
                    let again = leads.first().filter(|(first, _)| {
                        !lead.is_empty() && lead.strip_prefix(&tail) == Some(first)
                    });
                    match again {
                        Some((_, &part)) => part,
                        None => *leads.entry(lead.clone()).or_insert_with(|| part_of(lead)),
                    }
                }
            };
            previous = Some(*own);
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Hands `read` the replies of runs that were each given one line.
    pub fn with_replies<T>(runs: &[(&str, &str)], read: impl FnOnce(&[Passage]) -> T) -> T {
        let lines = |reply: &str| reply.lines().map(str::to_owned).collect::<Vec<_>>();
        let lines: Vec<Vec<String>> = runs.iter().map(|(_, reply)| lines(reply)).collect();
        let pages = runs.iter().zip(&lines).map(|((typed, _), lines)| Page {
            lines,
            given: vec![(0, typed)],
            ..Page::default()
        });
        let layout = Layout::learn(&pages.collect::<Vec<_>>());
        read(&Vec::from_iter((0..runs.len()).map(|at| layout.page(at))))
    }

    pub fn with_reply<T>(reply: &str, read: impl FnOnce(Passage) -> T) -> T {
        with_replies(&[("", reply)], |replies| read(replies[0]))
    }

    #[test]
    fn finds_where_each_number_comes_from() {
        let examples: [(&[(&str, &str)], &str); 7] = [
            (&[("0 4", "0 + 4 = 4"), ("3 5", "3 + 5 = 8")], "EEC"),
            (
                &[("7", "Lab 2: 7 (1 digit)"), ("45", "Lab 2: 9 (2 digits)")],
                "FCC",
            ),
            (&[("2 6 8", "6"), ("6 2 9", "6"), ("1 2 3", "2")], "C"),
            (&[("12", "12 stays 12")], "EC"),
            (
                &[("4 9 1", "Got 4 9 1. Sum 14"), ("5", "Got 5. Sum 5")],
                "EEEC",
            ),
            (&[("4 9 1", "Got 1, 4, 9"), ("5 2 3", "Got 2, 3, 5")], "RRR"),
            (&[("a1 b2", "'a1 b2' has 2"), ("c", "'c' has 1")], "EEC"),
        ];
        for (runs, expected) in examples {
            let sources: String = with_replies(runs, |replies| {
                let sources = replies[0].numbers().map(|number| number.slot.source);
                sources.map(|one| format!("{one:?}").remove(0)).collect()
            });
            assert_eq!(sources, expected, "{runs:?}");
        }
    }

    #[test]
    fn numbers_share_a_part_where_they_repeat() {
        for (reply, expected) in [
            ("2, 3, 5", "000"),
            ("min 1 max 9", "01"),
            ("i=1 sum=1 i=2 sum=3", "0101"),
            ("6 is the median8 is the median", "00"),
            ("so far: 1\nso far: 3\nThe sum is 3", "001"),
            ("Sum:\n7\nProduct:\n12", "01"),
        ] {
            let parts: String = with_reply(reply, |reply| {
                let parts = reply.numbers().map(|number| number.slot.part.to_string());
                parts.collect()
            });
            assert_eq!(parts, expected, "{reply}");
        }
    }
}
