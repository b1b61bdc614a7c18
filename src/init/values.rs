//! The numbers, lists and texts that a solution works out.

use std::collections::{BTreeMap, HashSet};

use toml::Value;

use super::choices::refuses;
use super::family::Family;
use super::topic::{Topic, TopicKind, is_name, listed};
use crate::output::numbers::{CURRENCY_SIGNS, Notation, Number, SHORTEST_LIST, Source, in_line};
use crate::output::phrases::written_terms;
use crate::output::sentence::{Sentence, SlotValue, stem};
use crate::output::vocabulary::QUALIFYING;
use crate::output::wording::Wording;
use crate::text::{fold, has_letters};
use crate::verify::recorded::Exchange;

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

/// The values in one place of a family's lines: each reply that has some, with their first line.
#[derive(Default)]
struct Field<'a>(Vec<(&'a Exchange<'a>, &'a Sentence, Vec<&'a SlotValue>)>);

impl<'a> Field<'a> {
    fn all(&self) -> impl Iterator<Item = (&'a Exchange<'a>, &'a SlotValue)> + Clone + '_ {
        (self.0.iter()).flat_map(|(reply, _, values)| values.iter().map(move |one| (*reply, *one)))
    }

    fn own(&self) -> impl Iterator<Item = (&'a Exchange<'a>, &'a SlotValue)> + Clone + '_ {
        self.all().filter(|(reply, _)| !reply.run.is_probe)
    }

    /// A probe has no say: it may bring `inf` in a number's place.
    fn is_text(&self) -> bool {
        self.own().any(|(_, value)| value.number.is_none())
    }

    fn varies(&self) -> bool {
        let mut shown = self
            .0
            .iter()
            .map(|(.., values)| values.iter().map(|one| &one.text));
        let first = shown.next().expect("a field has a value");
        shown.any(|texts| texts.ne(first.clone()))
    }

    /// Whether it always has the same item of the input, or a stretch of the input in its order.
    fn is_echo(&self) -> bool {
        if self.is_text() {
            return self
                .0
                .iter()
                .all(|(reply, _, values)| repeats_text(reply, values));
        }
        let mut places = self.0.iter().map(|(reply, _, values)| {
            let given = reply
                .given()
                .iter()
                .flat_map(|line| in_line(0, line, Notation::Ungrouped));
            let given = Vec::from_iter(given.map(|one| one.value));
            let mut shown = Vec::from_iter(
                values
                    .iter()
                    .flat_map(|one| &one.number)
                    .map(|one| one.value),
            );
            if shown.iter().all(|one| *one == shown[0]) {
                shown.truncate(1);
            }
            // Each place counts from 0 at the start of the input, and from -1 at its end.
            let stretches = given.windows(shown.len().max(1));
            let count = stretches.len() as isize;
            let starts = (0..)
                .zip(stretches)
                .filter(|(_, stretch)| *stretch == shown);
            HashSet::<isize>::from_iter(starts.flat_map(|(at, _)| [at, at - count]))
        });
        let first = places.next().unwrap_or_default();
        !places.fold(first, |all, own| &all & &own).is_empty()
    }

    fn is_list(&self) -> bool {
        self.0.iter().any(|(.., values)| values.len() > 1)
    }

    /// Whether it only counts from 0 or 1, as the numbers of rows do.
    fn is_counter(&self) -> bool {
        let counts = |values: &[&SlotValue]| {
            let from = usize::from(values[0].text != "0");
            (from..)
                .zip(values)
                .all(|(at, one)| one.text == at.to_string())
        };
        self.is_list()
            && self
                .0
                .iter()
                .all(|(reply, _, values)| reply.run.is_probe || counts(values))
    }

    /// The words that name it in every run: for a number, those by which a check will look for it.
    fn label(&self) -> Vec<&'a String> {
        let own = self.0.iter().filter(|(reply, ..)| !reply.run.is_probe);
        let labels = own.map(|(_, line, values)| label(line, values[0]));
        let common = |mut all: Vec<&'a String>, own: Vec<&String>| {
            all.retain(|word| own.iter().any(|one| stem(one) == stem(word)));
            all
        };
        labels.reduce(common).unwrap_or_default()
    }
}

fn label<'a>(line: &'a Sentence, value: &'a SlotValue) -> Vec<&'a String> {
    let at = line
        .values
        .iter()
        .take_while(|one| !std::ptr::eq(*one, value))
        .count();
    let end = line
        .values
        .get(at + 1)
        .map_or(line.words.len(), |next| next.words_before);
    // An echo may have a unit, as in `5 miles is 8 km`, which is no name for the answer.
    let mut before = line.values[..at].iter().flat_map(|one| &one.number);
    let follows_echo = before.any(|one| one.slot.source == Source::Echo);
    let mut unit = Vec::from_iter(&line.words[value.words_before..end]);
    unit.retain(|word| follows_echo && value.label.contains(word));
    let others = [&value.label, &line.heading, &line.words].map(Vec::from_iter);
    let mut labels = [unit].into_iter().chain(others);
    labels
        .find(|words| words.iter().any(|word| is_name(word)))
        .unwrap_or_default()
}

impl ValueFinder<'_> {
    pub fn topics(&self, family: &Family) -> Vec<Topic> {
        let mut fields = fields(family);
        let is_alone = fields.len() == 1 && fields[0].varies();
        fields.retain(|field| (is_alone || !field.is_counter()) && self.is_answer(field));
        // Rows with a name each, such as words and their counts, are often in the order of a hash table.
        let any_order = family.is_list && !self.sorts && fields.len() > 1 && fields[0].is_text();
        let topic = |field: &Field| match field.is_text() {
            true => texts(field, any_order),
            false => numbers(family, field, any_order),
        };
        fields.iter().map(topic).collect()
    }

    fn is_answer(&self, field: &Field) -> bool {
        // A constant of the source that is printed as it is belongs to the wording.
        let is_constant =
            |one: &Number| one.slot.source == Source::Fixed && self.wording.has_constant(one.value);
        let is_wording = |(_, value): (_, &SlotValue)| {
            value.is_literal || value.number.as_ref().is_some_and(is_constant)
        };
        // It has given its words to the answer, as the 3 has in `The mean of 3 values is 2`.
        let is_aside = |(_, line, values): &(_, &Sentence, Vec<&SlotValue>)| {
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
    let widths: HashSet<_> = lines().map(|line| line.values.len()).collect();
    let forms: HashSet<_> = lines()
        .map(|line| (&line.template, line.values.len()))
        .collect();
    let templates: HashSet<_> = lines().map(|line| &line.template).collect();
    let are_numbers = |line: &Sentence| line.values.iter().all(|one| one.number.is_some());
    let has_list = |line: &Sentence| {
        let mut parts = line.values.chunk_by(|one, next| one.part == next.part);
        parts.any(|part| part.len() >= SHORTEST_LIST)
            && are_numbers(line)
            && !line.text.contains('/')
    };
    // Each column of a transposed matrix repeats the input, but its rows do not.
    let is_moved =
        |line: &Sentence| line.words.is_empty() && line.values.iter().all(SlotValue::is_input);
    let by_position = match family.is_list {
        true => widths.len() == 1 && !lines().all(is_moved),
        false => forms.len() == templates.len() && !lines().all(has_list),
    };
    // Where no line has both, a number may stand in a text's place, as `10` does among `1F` and `FF`.
    let is_mixed = lines()
        .any(|line| !are_numbers(line) && line.values.iter().any(|one| one.number.is_some()));
    let mut fields: BTreeMap<_, Field> = BTreeMap::new();
    for (reply, lines) in &family.shown {
        for &line in lines {
            let mut seen = [0; 2];
            for value in &line.values {
                let is_number = is_mixed && value.number.is_some();
                seen[usize::from(is_number)] += 1;
                let place = if by_position {
                    seen[usize::from(is_number)]
                } else {
                    value.part
                };
                // The values of `9 is not found` are other ones than those of `found at 3`.
                let denies = !family.is_list && refuses(line);
                let Field(shown) = fields.entry((denies, is_number, place)).or_default();
                match shown.last_mut() {
                    Some((last, _, values)) if std::ptr::eq(*last, *reply) => values.push(value),
                    _ => shown.push((reply, line, vec![value])),
                }
            }
        }
    }
    fields.into_values().collect()
}

fn numbers(family: &Family, field: &Field, any_order: bool) -> Topic {
    let topic = if field.is_list() {
        let is_empty =
            |line: &&Sentence| line.values.is_empty() && line.words == field.0[0].1.words;
        let empty = family
            .shown
            .iter()
            .filter(|(_, lines)| lines.iter().any(is_empty));
        let empty = empty.map(|(reply, _)| (*reply, Vec::new()));
        let lists = (field.0.iter())
            .map(|(reply, _, values)| (*reply, values.iter().copied().map(number).collect()));
        Topic::new(
            &field.label(),
            TopicKind::Numbers { any_order },
            empty.chain(lists),
        )
    } else {
        let shown = field.all().map(|(reply, value)| (reply, number(value)));
        Topic::new(&field.label(), TopicKind::Number, shown)
    };
    let tolerance = tolerance(field);
    Topic { tolerance, ..topic }
}

fn texts(field: &Field, any_order: bool) -> Topic {
    let is_letter = |value: &SlotValue| value.text.len() == 1 && value.number.is_none();
    let is_picked = |(reply, value): (&Exchange, &SlotValue)| {
        let given: HashSet<&str> = reply
            .given()
            .iter()
            .flat_map(|line| written_terms(line))
            .collect();
        written_terms(&value.text)
            .iter()
            .all(|term| given.contains(term))
    };
    // Words that were only picked or put in order may have anything between them.
    let are_picked = field.all().all(is_picked);
    let kind = if !field.is_list() && field.all().all(|(_, value)| is_letter(value)) {
        TopicKind::Letter
    } else if !are_picked && field.all().all(is_made_of_input) && field.own().any(has_own_case) {
        TopicKind::ExactText
    } else {
        TopicKind::Text { any_order }
    };
    let is_exact = kind == TopicKind::ExactText;
    let shown = field.0.iter().map(|(reply, _, values)| {
        let items = values.iter().flat_map(|value| match are_picked {
            true => written_terms(&value.text),
            false => vec![&*value.text],
        });
        let items = Vec::from_iter(items.map(str::to_owned));
        (
            *reply,
            if is_exact {
                items.into()
            } else {
                listed(items)
            },
        )
    });
    Topic::new(&field.label(), kind, shown)
}

/// Whether `values` are whole lines of the input, letter for letter and in their order.
fn repeats_text(reply: &Exchange, values: &[&SlotValue]) -> bool {
    let lines = Vec::from_iter(reply.given().iter().map(|line| written_terms(line)));
    let shown = Vec::from_iter(values.iter().flat_map(|one| written_terms(&one.text)));
    let from = |start: usize| {
        let mut joined = Vec::new();
        lines[start..].iter().take(shown.len()).any(|line| {
            joined.extend_from_slice(line);
            // A command may stand before the text: `add milk`.
            joined == shown || line.len() > 1 && line[1..] == shown && reply.is_in_loop
        })
    };
    // Of several texts that were typed in a loop, any but the last was chosen.
    let latest = reply.given().iter().rfind(|line| has_letters(line));
    let is_latest = latest.is_some_and(|line| written_terms(line).ends_with(&shown));
    let is_chosen = values.len() == 1 && reply.is_in_loop && !is_latest;
    (0..lines.len()).any(from) && !is_chosen
}

/// Whether the text is no longer than the input and has no other signs, as what is made letter by letter has.
fn is_made_of_input((reply, value): (&Exchange, &SlotValue)) -> bool {
    let given = reply.given().concat();
    let mut signs = value.text.chars().filter(|c| !c.is_alphanumeric());
    value.text.len() <= given.len() && signs.all(|sign| given.contains(sign))
}

/// Whether the letter case of `value` was worked out from that of the input.
fn has_own_case((reply, value): (&Exchange, &SlotValue)) -> bool {
    let is_recased = |line: &String| *line != value.text && fold(line) == fold(&value.text);
    let has_text = reply
        .given()
        .iter()
        .any(|line| has_letters(line) && line.len() > 1);
    has_text && (value.text.contains(char::is_uppercase) || reply.given().iter().any(is_recased))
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
    let most = field
        .all()
        .map(|(_, value)| decimals(value))
        .max()
        .unwrap_or(0);
    let own = field.own().map(|(_, value)| value);
    let sizes = own
        .clone()
        .flat_map(|value| &value.number)
        .map(|one| one.value.abs());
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
    own.filter(is_cut)
        .map(|value| [0.5, 0.06][decimals(value)])
        .fold(usual, f64::max)
}
