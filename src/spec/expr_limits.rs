//! Limits on an expression or a template, so that no spec and no student's output stalls the grader.

use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Value};

/// The steps that one evaluation may take. MiniJinja also counts 64 bytes that it makes as a step.
/// It is enough to sort 100,000 numbers, and takes about a tenth of a second.
pub const FUEL: u64 = 3_000_000;
/// The size of a result, in items and bytes of text together.
const LARGEST_RESULT: usize = 4_000_000;
/// How deeply the lists and tables of a result may nest.
const DEEPEST_RESULT: usize = 32;
/// How many words and signs may follow one another with no comma. MiniJinja's compiler recurses on
/// such a chain, and would overflow the stack.
const LONGEST_CHAIN: usize = 1000;

/// Refuses a result that is too large. A list such as `[0] * n` costs no fuel until it is read.
pub fn check_result(value: &Value) -> Result<(), Error> {
    fn size_left(value: &Value, left: usize, depth: usize) -> Option<usize> {
        let left = left.checked_sub(1 + value.as_str().map_or(0, str::len))?;
        let mut items = match value.kind() {
            ValueKind::Seq | ValueKind::Iterable | ValueKind::Map => value.try_iter().ok()?,
            _ => return Some(left),
        };
        let depth = depth.checked_sub(1)?;
        items.try_fold(left, |left, item| match value.kind() {
            ValueKind::Map => size_left(&value.get_item(&item).ok()?, left, depth),
            _ => size_left(&item, left, depth),
        })
    }
    let detail = "its result is too large or too deeply nested";
    let left = size_left(value, LARGEST_RESULT, DEEPEST_RESULT);
    left.map(drop)
        .ok_or_else(|| Error::new(ErrorKind::OutOfFuel, detail))
}

/// Refuses a template with too long a chain of operations in one of its `{{ }}` or `{% %}`.
pub fn check_chains(template: &str) -> Result<(), String> {
    // For each open bracket: the chain since the last comma, and the longest chain so far.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut quote, mut previous) = (None, ' ');
    for c in template.chars() {
        let starts_token =
            !(c.is_whitespace() || c.is_alphanumeric() && previous.is_alphanumeric());
        match (c, open.last_mut()) {
            ('{', None) if previous == '{' => open.push((0, 0)),
            ('%', None) if previous == '{' => open.push((0, 0)),
            (_, None) => {}
            _ if quote.is_some() => quote = quote.filter(|&end| c != end || previous == '\\'),
            ('\'' | '"', _) => quote = Some(c),
            ('(' | '[' | '{', _) => open.push((0, 0)),
            (',', Some((chain, _))) => *chain = 0,
            (')' | ']' | '}', _) => {
                let (_, inner) = open.pop().unwrap_or_default();
                if let Some((chain, _)) = open.last_mut() {
                    *chain = inner.max(*chain) + 1;
                }
            }
            (_, Some((chain, _))) => *chain += usize::from(starts_token),
        }
        if let Some((chain, longest)) = open.last_mut() {
            *longest = (*longest).max(*chain);
            if *longest > LONGEST_CHAIN {
                return Err(format!(
                    "this chains more than {LONGEST_CHAIN} words and signs; use a list, or `define`"
                ));
            }
        }
        previous = if previous == '\\' { ' ' } else { c };
    }
    Ok(())
}
