//! Finds the expected numbers one after another in a reply, and what makes their list too long.

use std::collections::BTreeMap;
use std::ops::Range;

use super::numbers::Number;
use super::template::{Source, Value, is_separator};
use super::tolerance::Expected;
use crate::text::tokens;

/// The search stops after this many numbers were sorted or agreed in vain, so that a flood of numbers is read in linear time.
const MOST_COMPARISONS: usize = 200_000;
/// A reply with more matches than this repeats itself, and the rest tell nothing new.
const MOST_MATCHES: usize = 64;

/// The expected numbers, as one stretch of a reply.
pub struct Match<'a> {
    pub items: Vec<&'a Value>,
    /// Further items of the same list, before them and after them.
    pub before: Vec<&'a Value>,
    pub after: Vec<&'a Value>,
}

/// Each place where `values` has `wanted`, which is not empty. It is sorted if `any_order`.
pub fn find<'a>(values: &[&'a Value], wanted: &[Expected], any_order: bool) -> Vec<Match<'a>> {
    let mut comparisons = 0;
    let mut holds = |stretch: &[&Value]| {
        let mut numbers: Vec<&Number> = Vec::new();
        if any_order {
            numbers.extend(stretch.iter().map(|value| &value.number));
            numbers.sort_by(|a, b| a.value.total_cmp(&b.value));
        }
        let number = |at: usize| numbers.get(at).copied().unwrap_or(&stretch[at].number);
        let right = (0..wanted.len()).take_while(|&at| wanted[at].accepts(number(at)));
        let right = right.count();
        comparisons += right + numbers.len();
        (comparisons < MOST_COMPARISONS || right == wanted.len()).then_some(right == wanted.len())
    };
    let mut matches = Vec::new();
    for (order, is_list) in orders(values) {
        for (start, items) in order.windows(wanted.len()).enumerate() {
            match holds(items) {
                Some(true) if matches.len() < MOST_MATCHES => {}
                Some(false) => continue,
                _ => break,
            }
            let [mut before, mut after] =
                extras(&order, start..start + items.len(), items, is_list);
            if before.is_empty() && after.is_empty() && !is_list {
                let position =
                    |item: &Value| values.partition_point(|v| v.number.span < item.number.span);
                let covered = position(items[0])..position(items[items.len() - 1]) + 1;
                [before, after] = extras(values, covered, items, false);
            }
            let items = items.to_vec();
            matches.push(Match {
                items,
                before,
                after,
            });
        }
    }
    matches
}

/// The values of `order` before and after those `covered` that are in one list with `items`.
fn extras<'a>(
    order: &[&'a Value],
    covered: Range<usize>,
    items: &[&Value],
    is_list: bool,
) -> [Vec<&'a Value>; 2] {
    let before = order[..=covered.start].windows(2).rev();
    let before = before
        .take_while(|two| is_list || continues(items, two[1], two[0]))
        .count();
    let after = order[covered.end - 1..].windows(2);
    let after = after
        .take_while(|two| is_list || continues(items, two[0], two[1]))
        .count();
    [
        order[covered.start - before..covered.start].to_vec(),
        order[covered.end..covered.end + after].to_vec(),
    ]
}

/// The orders in which a reply's values may be read, and whether each is one list as a whole:
/// as they stand, without echoes and fixed text, and down each column of lines that repeat.
fn orders<'a>(values: &[&'a Value]) -> Vec<(Vec<&'a Value>, bool)> {
    let mut columns: BTreeMap<(usize, usize), Vec<&Value>> = BTreeMap::new();
    let mut slots: BTreeMap<usize, Vec<&Value>> = BTreeMap::new();
    for &value in values {
        columns
            .entry((value.template, value.column))
            .or_default()
            .push(value);
        slots.entry(value.place.slot).or_default().push(value);
    }
    // An item of a list is never left out, even if it happens to be the same in every run.
    let is_own = |value: &&Value| value.source == Source::Computed || value.repeats > 1;
    let own = values.iter().copied().filter(is_own).collect();
    let lists = columns.into_values().filter(|column| column.len() > 1);
    let lists = lists.map(|column| (column, true));
    let slots = slots.into_values().map(|slot| (slot, false));
    [(values.to_vec(), false), (own, false)]
        .into_iter()
        .chain(slots)
        .chain(lists)
        .collect()
}

/// Whether `next`, which stands beside `edge`, is one more item of the list that `items` are in.
fn continues(items: &[&Value], edge: &Value, next: &Value) -> bool {
    let line = |value: &Value| value.number.span.line;
    if line(edge) != line(next) {
        let is_on_one_line = items.len() > 1 && line(items[0]) == line(items[items.len() - 1]);
        return !is_on_one_line && edge.place.slot == next.place.slot;
    }
    let later = if next.column > edge.column {
        next
    } else {
        edge
    };
    let gap = later.number.gap.trim();
    let inner = items.get(1).filter(|second| line(second) == line(items[0]));
    let is_set_alike = inner.is_some_and(|second| second.number.gap.trim() == gap);
    // Numbers with their own words between them are no list, even where they share a line.
    let parts = |gap: &str| is_separator(&tokens(gap));
    let is_listed = match inner {
        Some(second) => parts(&second.number.gap) && parts(gap),
        None => line(items[0]) == line(items[items.len() - 1]) || parts(gap),
    };
    is_set_alike || edge.place.slot == next.place.slot && is_listed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::template::tests::learnt;

    #[test]
    fn a_list_has_no_extra_items() {
        let wanted = [2, 3, 5].map(|value| Expected::new(&value.into(), None).unwrap());
        // The fewest extra items of any match.
        for (reply, extras) in [
            ("[2, 3, 5]", Some(0)),
            ("From 1 to 6:\n2 3 5\nThat makes 3.", Some(0)),
            ("2, 3 and 5 (3 in all)", Some(0)),
            ("1. 2\n2. 3\n3. 5", Some(0)),
            ("1 2\n2 3\n3 5", Some(0)),
            ("min 2, mid 3, max 5, 9 values", Some(0)),
            ("5 3 2\n3 2 5\n2 3 5", Some(0)),
            ("They are: 1 2 3 5", Some(1)),
            ("2\n3\n5\n7", Some(1)),
            ("1 x 2 x 3 x 5", Some(1)),
            ("#1 is 2\n#2 is 3\n#3 is 5\n#4 is 7", Some(1)),
            ("2 5 3", None),
        ] {
            let templates = learnt(&[("", reply)]);
            let values: Vec<&Value> = templates.values[0].iter().collect();
            let matches = find(&values, &wanted, false);
            let fewest = matches
                .iter()
                .map(|found| found.before.len() + found.after.len())
                .min();
            assert_eq!(fewest, extras, "{reply}");
        }
    }
}
