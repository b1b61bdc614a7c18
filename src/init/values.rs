//! The numbers, lists and texts that a solution works out.

use std::collections::BTreeMap;

use itertools::Itertools;
use toml::Value;

use super::family::{Family, common};
use super::topic::{Topic, TopicKind, is_name, listed};
use super::words::refuses;
use crate::author::Exchange;
use crate::output::numbers::{CURRENCY_SIGNS, Notation, Number, SHORTEST_LIST, Source, in_line};
use crate::output::phrases::written_terms;
use crate::output::sentence::{Sentence, SlotValue, stem};
use crate::output::vocabulary::QUALIFYING;
use crate::output::wording::Wording;
use crate::text::{fold, has_letters};

/// C++ prints this many digits unless it is told otherwise.
const DEFAULT_DIGITS: usize = 6;

#[derive(Clone, Copy)]
pub struct ValueFinder<'a> {
    pub wording: &'a Wording,
    /// To repeat the input is the task, as in a greeting or a file that is saved.
    pub echoes_count: bool,
    /// The solution sorts something, so the order of its rows is no accident.
    pub sorts: bool,
}

/// The values that one reply has in one place of a family's lines. The first is value `at` of `line`.
struct Entry<'a> {
    reply: &'a Exchange<'a>,
    line: &'a Sentence,
    at: usize,
    values: Vec<&'a SlotValue>,
}

/// The entries of one place, in each reply that has some.
#[derive(Default)]
struct Field<'a>(Vec<Entry<'a>>);

impl<'a> Field<'a> {
    fn all(&self) -> impl Iterator<Item = &'a SlotValue> {
        self.0.iter().flat_map(|one| one.values.iter().copied())
    }

    /// The entries of the given runs. A probe has no say in some things: it may bring `inf` for a number.
    fn own(&self) -> impl Iterator<Item = &Entry<'a>> + Clone {
        self.0.iter().filter(|one| !one.reply.run.is_probe)
    }

    fn is_text(&self) -> bool {
        (self.own().flat_map(|one| &one.values)).any(|value| value.number.is_none())
    }

    fn is_list(&self) -> bool {
        self.0.iter().any(|one| one.values.len() > 1)
    }

    fn varies(&self) -> bool {
        !self.0.iter().map(Entry::texts).all_equal()
    }

    /// Whether it always has the same item of the input, or a stretch of the input in its order.
    fn is_echo(&self) -> bool {
        match self.is_text() {
            true => self.0.iter().all(Entry::repeats_text),
            false => !common(self.0.iter().map(Entry::places_in_input)).is_empty(),
        }
    }

    /// Whether it only counts from 0 or 1, as the numbers of rows do.
    fn is_counter(&self) -> bool {
        let counts = |texts: Vec<&str>| {
            let from = usize::from(texts[0] != "0");
            (from..).zip(texts).all(|(at, text)| text == at.to_string())
        };
        self.is_list() && self.own().map(Entry::texts).all(counts)
    }

    /// The words that name it in every run: for a number, those by which a check will look for it.
    fn label(&self) -> Vec<&'a String> {
        let stems = |one: &Entry<'a>| one.label().into_iter().map(|word| stem(word)).collect();
        let shared: Vec<&str> = common(self.own().map(stems));
        let first = self.own().take(1).flat_map(Entry::label);
        first.filter(|word| shared.contains(&stem(word))).collect()
    }
}

impl<'a> Entry<'a> {
    fn texts(&self) -> Vec<&'a str> {
        self.values.iter().map(|one| &*one.text).collect()
    }

    fn terms(&self) -> Vec<&'a str> {
        self.texts().into_iter().flat_map(written_terms).collect()
    }

    fn label(&self) -> Vec<&'a String> {
        let (line, value) = (self.line, self.values[0]);
        let next = line.values.get(self.at + 1);
        let end = next.map_or(line.words.len(), |next| next.words_before);
        // An echo may have a unit, as in `5 miles is 8 km`, which is no name for the answer.
        let mut before = line.values[..self.at].iter().flat_map(|one| &one.number);
        let follows_echo = before.any(|one| one.slot.source == Source::Echo);
        let mut unit = Vec::from_iter(&line.words[value.words_before..end]);
        unit.retain(|word| follows_echo && value.label.contains(word));
        let others = [&value.label, &line.heading, &line.words].map(Vec::from_iter);
        let mut labels = [unit].into_iter().chain(others);
        (labels.find(|words| words.iter().any(|word| is_name(word)))).unwrap_or_default()
    }

    /// Where the input has its numbers in a row: from 0 at the start, and from -1 at the end.
    fn places_in_input(&self) -> Vec<isize> {
        let lines = self.reply.given().iter();
        let given = lines.flat_map(|line| in_line(0, line, Notation::Ungrouped));
        let given = given.map(|one| one.value).collect_vec();
        let numbers = self.values.iter().flat_map(|one| &one.number);
        let mut shown = numbers.map(|one| one.value).collect_vec();
        if shown.iter().all_equal() {
            shown.truncate(1);
        }
        let stretches = given.windows(shown.len().max(1));
        let count = stretches.len() as isize;
        let starts = stretches.positions(|stretch| stretch == shown);
        Vec::from_iter(starts.flat_map(|at| [at as isize, at as isize - count]))
    }

    /// Whether it is whole lines of the input, letter for letter and in their order.
    fn repeats_text(&self) -> bool {
        let (given, shown, is_in_loop) = (self.reply.given(), self.terms(), self.reply.is_in_loop);
        let lines = given.iter().map(|line| written_terms(line)).collect_vec();
        let from = |start: usize| {
            let mut joined = Vec::new();
            lines[start..].iter().take(shown.len()).any(|line| {
                joined.extend_from_slice(line);
                // A command may stand before the text: `add milk`.
                joined == shown || line.len() > 1 && line[1..] == shown && is_in_loop
            })
        };
        // Of several texts that were typed in a loop, any but the last was chosen.
        let latest = given.iter().rfind(|line| has_letters(line));
        let is_latest = latest.is_some_and(|line| written_terms(line).ends_with(&shown));
        let is_chosen = self.values.len() == 1 && is_in_loop && !is_latest;
        (0..lines.len()).any(from) && !is_chosen
    }

    /// Whether the input has each of its words.
    fn is_picked(&self) -> bool {
        let given = self.reply.given().iter().flat_map(|one| written_terms(one));
        common([self.terms(), given.collect()]) == self.terms()
    }

    /// Whether each text is no longer than the input and has no other signs, as what is made letter by letter has.
    fn is_made_of_input(&self) -> bool {
        let given = self.reply.given().concat();
        let is_known = |c: char| c.is_alphanumeric() || given.contains(c);
        (self.texts().iter()).all(|text| text.len() <= given.len() && text.chars().all(is_known))
    }

    /// Whether its letter case was worked out from that of the input.
    fn has_own_case(&self) -> bool {
        let given = self.reply.given();
        let is_recased = |text: &str| {
            given
                .iter()
                .any(|one| one != text && fold(one) == fold(text))
        };
        given.iter().any(|line| has_letters(line) && line.len() > 1)
            && (self.texts().iter())
                .any(|text| text.contains(char::is_uppercase) || is_recased(text))
    }
}

impl ValueFinder<'_> {
    pub fn topics(&self, family: &Family) -> Vec<Topic> {
        let mut fields = fields(family);
        let is_alone = fields.len() == 1 && fields[0].varies();
        fields.retain(|field| (is_alone || !field.is_counter()) && self.is_answer(field));
        // Rows with a name each, such as words and their counts, are often in the order of a hash table.
        let any_order = family.is_list && !self.sorts && fields.len() > 1 && fields[0].is_text();
        let topics = fields.iter().map(|field| match field.is_text() {
            true => texts(field),
            false => numbers(family, field),
        });
        let mut topics = topics.update(|one| one.any_order = any_order).collect_vec();
        topics.extend(last_row(family, &fields));
        topics
    }

    fn is_answer(&self, field: &Field) -> bool {
        // A constant of the source that is printed as it is belongs to the wording.
        let is_constant =
            |one: &Number| one.slot.source == Source::Fixed && self.wording.has_constant(one.value);
        let is_wording =
            |value: &SlotValue| value.is_literal || value.number.iter().any(is_constant);
        // It has given its words to the answer, as the 3 has in `The mean of 3 values is 2`.
        let is_aside = |Entry { line, values, .. }: &Entry| {
            let before = line.words[..values[0].words_before].last();
            values[0].label.is_empty() && before.is_some_and(|word| QUALIFYING.has(word))
        };
        (field.varies() || !field.all().all(is_wording))
            && (self.echoes_count || !field.is_echo() && !field.0.iter().all(is_aside))
    }
}

/// Values are told apart by their position in lines that always have as many, and else by their part.
fn fields<'a>(family: &Family<'a>) -> Vec<Field<'a>> {
    let lines = || family.all().filter(|line| !line.values.is_empty());
    let count = |line: &Sentence| line.values.iter().flat_map(|one| &one.number).count();
    let has_list = |line: &Sentence| {
        let mut parts = line.values.chunk_by(|one, next| one.part == next.part);
        parts.any(|part| part.len() >= SHORTEST_LIST)
            && count(line) == line.values.len()
            && !line.text.contains('/')
    };
    // Each column of a transposed matrix repeats the input, but its rows do not.
    let is_moved =
        |line: &Sentence| line.words.is_empty() && line.values.iter().all(SlotValue::is_input);
    let forms = lines().map(|line| (&line.template, line.values.len()));
    let by_position = match family.is_list {
        true => forms.map(|(_, width)| width).all_equal() && !lines().all(is_moved),
        false => forms.unique().map(|(one, _)| one).all_unique() && !lines().all(has_list),
    };
    // Where no line has both, a number may stand in a text's place, as `10` does among `1F` and `FF`.
    let is_mixed = lines().any(|line| (1..line.values.len()).contains(&count(line)));
    let mut fields: BTreeMap<_, Field> = BTreeMap::new();
    for &(reply, ref lines) in &family.shown {
        for &line in lines {
            // The values of `9 is not found` are other ones than those of `found at 3`.
            let denies = !family.is_list && refuses(line);
            let mut seen = [0; 2];
            for (at, value) in line.values.iter().enumerate() {
                let sort = usize::from(is_mixed && value.number.is_some());
                seen[sort] += 1;
                let place = if by_position { seen[sort] } else { value.part };
                let Field(entries) = fields.entry((denies, sort, place)).or_default();
                match entries.last_mut() {
                    Some(last) if std::ptr::eq(last.reply, reply) => last.values.push(value),
                    _ => entries.push(Entry {
                        reply,
                        line,
                        at,
                        values: vec![value],
                    }),
                }
            }
        }
    }
    fields.into_values().collect()
}

fn numbers(family: &Family, field: &Field) -> Topic {
    let topic = if field.is_list() {
        let is_empty =
            |line: &Sentence| line.values.is_empty() && line.words == field.0[0].line.words;
        let empty = family.said().filter(|(_, line)| is_empty(line));
        let empty = empty.map(|(reply, _)| (reply, Vec::new()));
        let list = |one: &Entry| one.values.iter().copied().map(number).collect();
        let lists = field.0.iter().map(|one| (one.reply, list(one)));
        Topic::new(&field.label(), TopicKind::Numbers, empty.chain(lists))
    } else {
        let shown = field.0.iter().map(|one| (one.reply, number(one.values[0])));
        Topic::new(&field.label(), TopicKind::Number, shown)
    };
    Topic {
        tolerance: tolerance(field),
        any_sign: field.all().any(|value| value.has_literal_minus)
            && field.all().all(|value| value.text.starts_with('-')),
        ..topic
    }
}

/// The last row of a table of numbers that has a heading for each column. It shows swapped columns.
fn last_row(family: &Family, answers: &[Field]) -> Option<Topic> {
    let first = answers.first()?.own().next().filter(|_| family.is_list)?;
    let width = first.line.values.len();
    let is_row = |line: &Sentence| line.values.iter().flat_map(|one| &one.number).count() == width;
    let above = (first.reply.lines.iter()).take_while(|line| !std::ptr::eq(*line, first.line));
    let headings = &above.filter(|line| !line.is_drawing()).last()?.text;
    let count = |gap: &str| headings.split(gap).filter(|cell| has_letters(cell)).count();
    let is_table = family
        .all()
        .all(|line| line.words.is_empty() && is_row(line))
        && !headings.ends_with(':')
        && [" ", "  ", "|"].map(count).contains(&width);
    let words = headings.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty()).join(r"\\\\W+");
    let kind = TopicKind::Row(format!(r"(?i)^\\\\W*{words}\\\\W*$"), first.at);
    let row = |line: &Sentence| line.values.iter().map(number).collect_vec();
    let rows =
        (family.shown.iter()).filter_map(|(reply, lines)| Some((*reply, row(lines.last()?))));
    (is_table && width > 1).then(|| Topic {
        tolerance: answers.iter().map(tolerance).fold(0.0, f64::max),
        ..Topic::new(&["columns"], kind, rows)
    })
}

fn texts(field: &Field) -> Topic {
    let is_letter = |value: &SlotValue| value.text.len() == 1 && value.number.is_none();
    // Words that were only picked or put in order may have anything between them.
    let are_picked = field.0.iter().all(Entry::is_picked);
    let are_made = !are_picked && field.0.iter().all(Entry::is_made_of_input);
    let kind = if !field.is_list() && field.all().all(is_letter) {
        TopicKind::Letter
    } else if are_made && field.own().any(Entry::has_own_case) {
        TopicKind::ExactText
    } else {
        TopicKind::Text
    };
    let shown = field.0.iter().map(|one| {
        let items = if are_picked { one.terms() } else { one.texts() };
        match kind {
            TopicKind::ExactText => (one.reply, items.into()),
            _ => (one.reply, listed(items.into_iter().map_into().collect())),
        }
    });
    Topic::new(&field.label(), kind.clone(), shown)
}

/// A number for a spec. One that is too large for TOML is a string, which an expression reads exactly.
fn number(value: &SlotValue) -> Value {
    let text = &*value.text;
    match (text.parse::<i64>(), text.parse::<f64>()) {
        (Ok(whole), _) => whole.into(),
        (_, Ok(decimal)) if text.contains(['.', 'e', 'E']) && decimal.is_finite() => decimal.into(),
        _ => text.into(),
    }
}

/// How far a right program's numbers may be from these. It may print fewer decimals than the solution:
/// two for money, and else as few as keep the smallest number to about a hundredth of itself.
fn tolerance(field: &Field) -> f64 {
    let decimals = |value: &SlotValue| value.text.split_once('.').map_or(0, |(_, rest)| rest.len());
    let most = field.all().map(decimals).max().unwrap_or(0);
    let own = field.own().flat_map(|one| one.values.iter().copied());
    let numbers = own.clone().flat_map(|value| &value.number);
    let sizes = numbers.map(|one| one.value.abs());
    let smallest = sizes.filter(|&size| size > 0.0).fold(f64::MAX, f64::min);
    let mut words = own.clone().flat_map(|value| &value.label);
    let is_money = words.any(|word| CURRENCY_SIGNS.contains(&**word));
    let needed = (2.0 - smallest.log10().floor()).max(if is_money { 2.0 } else { 1.0 });
    let usual = match most.min(needed as usize) {
        0 => return 0.0,
        1 => 0.06,
        kept => 1.0 / 10_f64.powi(kept as i32),
    };
    // A large number may have lost its decimals to the limit on digits.
    let is_cut = |value: &&SlotValue| {
        decimals(value) < most.min(2)
            && value.text.matches(char::is_numeric).count() == DEFAULT_DIGITS
    };
    let cuts = own.filter(is_cut).map(|one| [0.5, 0.06][decimals(one)]);
    cuts.fold(usual, f64::max)
}
