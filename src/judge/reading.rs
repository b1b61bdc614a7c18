//! Applying a spec's readers to replies, and what expressions see of the result.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use minijinja::{Error, Value};

use super::reply::Reply;
use crate::output::classes::{self, Mention};
use crate::output::grid::{self, Grid};
use crate::output::lists::{self, List};
use crate::output::locate::{self, Asked};
use crate::output::numbers::{Number, overlap};
use crate::output::symbol::{self, Showing};
use crate::output::table::{self, SymbolTable};
use crate::output::{Line, Located, Passage, Span, fields, verdict};
use crate::spec::{After, Expr, Formula, Reader, Variables, with_regex};

/// The most equally good grids that are kept.
const MOST_GRIDS: usize = 16;

#[derive(Clone)]
pub enum Reading {
    /// Never empty. They differ only in what is taken for a heading, or hold what the reader says.
    Grids(Vec<Grid>),
    List(List),
    Table(SymbolTable),
    Fields(IndexMap<String, (String, Span)>),
    /// A number, a symbol or a match.
    Simple(Value, Span),
    /// A choice or a verdict.
    Class(Value, Mention),
    /// A line that may be the program's own words for one of these answers, which it never names.
    Unread(Span, Vec<Value>),
}

/// What each reader found, by its name, the case and the part of the run.
#[derive(Default)]
pub struct Readings<'a>(HashMap<(&'a str, usize, After, Option<&'a str>), Located<Reading>>);

impl<'a> Readings<'a> {
    pub fn get(&self, name: &'a str, reply: &Reply<'a>) -> &Located<Reading> {
        let found = self.0.get(&(name, reply.index, reply.after, reply.file));
        found.unwrap_or(&Located::Nothing)
    }

    /// Whether the reader `name` finds something in any reply.
    pub fn has_found(&self, name: &str) -> bool {
        let mut own = self.0.iter().filter(|(key, _)| key.0 == name);
        own.any(|(_, found)| !found.candidates().is_empty())
    }

    /// Reads all the `replies` at once, since each helps to read the others. A table that the reader
    /// `name` stands beside is added first.
    pub fn add(&mut self, name: &'a str, replies: &[Reply<'a>]) -> Result<(), Error> {
        let keys = || {
            replies
                .iter()
                .map(|one| (name, one.index, one.after, one.file))
        };
        let Some(first) = replies
            .first()
            .filter(|_| !keys().all(|key| self.0.contains_key(&key)))
        else {
            return Ok(());
        };
        let reader = &first.spec().readers[name];
        if let Reader::Symbol {
            after: Some(table), ..
        }
        | Reader::Fields {
            before: Some(table),
            ..
        } = reader
        {
            self.add(table, replies)?;
        }
        let found = self.read(reader, replies)?;
        self.0.extend(keys().zip(found));
        Ok(())
    }

    fn read(
        &self,
        reader: &'a Reader,
        replies: &[Reply<'a>],
    ) -> Result<Vec<Located<Reading>>, Error> {
        let each = |read: &dyn Fn(&Reply<'a>) -> Result<Option<Reading>, Error>| {
            let found = |reply: &Reply<'a>| match reply.passage() {
                Some(_) => read(reply).map(Located::from),
                None => Ok(Located::Nothing),
            };
            replies.iter().map(found).collect()
        };
        let answers = || Vec::from_iter(replies.iter().map(Reply::answer));
        match reader {
            Reader::Number { label } => {
                let asked = Asked::new(label, true, &[]);
                let located = candidates(replies)
                    .into_iter()
                    .map(|all| asked.locate(&all));
                Ok(located
                    .map(|one| one.map(|one| Reading::Simple(one.to_value(), one.span)))
                    .collect())
            }
            Reader::List { holds } => {
                each(&|reply| Ok(list(reply.answer(), &self.numbers(holds, reply)?)))
            }
            Reader::Grid {
                rows,
                columns,
                holds,
            } => self.grids(replies, [rows, columns], holds.as_ref()),
            Reader::Table { labels } => each(&|reply| {
                Ok(table::find(reply.whole(), &self.numbers(labels, reply)?).map(Reading::Table))
            }),
            Reader::Fields { before, items } => each(&|reply| {
                let end = self
                    .table(before.as_deref(), reply)
                    .map_or(usize::MAX, |table| table.lines.start);
                Ok(Some(Reading::Fields(fields::find(
                    reply.whole().before(end),
                    items,
                ))))
            }),
            Reader::Regex(pattern) => each(&|reply| {
                let last = matches(pattern, reply.answer())?.pop();
                Ok(last.map(|(text, span)| Reading::Simple(text.into(), span)))
            }),
            Reader::Choice(choices) => {
                let choices: Vec<_> = choices
                    .iter()
                    .map(|(name, all)| (&**name, &all[..]))
                    .collect();
                let values = choices.iter().map(|(name, _)| Value::from(*name)).collect();
                Ok(with_unread(
                    replies,
                    classes::choices(&answers(), &choices),
                    values,
                ))
            }
            Reader::Verdict {
                about, opposite, ..
            } => {
                let said = verdict::find(&answers(), about, opposite);
                Ok(with_unread(replies, said, vec![true.into(), false.into()]))
            }
            Reader::Symbol {
                after,
                likely,
                called,
            } => {
                let is_letter = |reply: &Reply<'a>| {
                    let likely = likely.as_ref()?;
                    let value = likely.value(&self.variables(likely, reply)).ok()?;
                    Some(
                        value
                            .to_string()
                            .starts_with(|c: char| c.is_ascii_alphabetic()),
                    )
                };
                let any_character = replies.iter().any(|reply| is_letter(reply) == Some(false));
                let showings = replies
                    .iter()
                    .map(|reply| self.showing(reply, after.as_deref()));
                let found = symbol::find(&showings.collect::<Vec<_>>(), called, any_character);
                let reading = |one: symbol::Symbol| Reading::Simple(one.value.into(), one.span);
                Ok(found.into_iter().map(|one| one.map(reading)).collect())
            }
        }
    }

    /// What a reader's own formula sees: the case, the run, and any table.
    fn variables(&self, formula: &'a Expr, reply: &Reply<'a>) -> Variables {
        let mut variables = reply.case().variables.clone();
        for name in formula.names() {
            let read = self
                .get(name, reply)
                .candidates()
                .iter()
                .flat_map(Reading::values);
            if let Some(value) = read.chain(reply.variable(name)).next() {
                variables.entry(name.to_owned()).or_insert(value);
            }
        }
        variables
    }

    fn numbers(&self, formula: &'a Expr, reply: &Reply<'a>) -> Result<Vec<f64>, Error> {
        formula.numbers(&self.variables(formula, reply))
    }

    fn table(&self, name: Option<&'a str>, reply: &Reply<'a>) -> Option<&SymbolTable> {
        match self.get(name?, reply) {
            Located::One(Reading::Table(table)) => Some(table),
            _ => None,
        }
    }

    /// The part of the run in which a symbol may be named: after the table, or after the first input.
    fn showing(&self, reply: &Reply<'a>, after: Option<&'a str>) -> Showing<'a> {
        let (transcript, table) = (reply.transcript(), self.table(after, reply));
        let first_reply = transcript.steps().next().filter(|_| after.is_none());
        let first_reply = first_reply.map_or(0, |turn| transcript.turns[turn].lines.start);
        let start = table.map_or(first_reply, |table| table.lines.end);
        let end = table
            .and_then(|table| table.next)
            .unwrap_or(transcript.own_end());
        let next_turn = transcript
            .turns
            .get(transcript.turn_at(start.saturating_sub(1)) + 1);
        let never_waits = if transcript.turns.len() == 1 && after.is_none() {
            0
        } else {
            usize::MAX
        };
        Showing {
            passage: reply.screen().part(start..end),
            after_wait: next_turn.map_or(never_waits, |turn| turn.lines.start),
            last_reply: reply.passage().unwrap_or_default().first,
        }
    }

    fn grids(
        &self,
        replies: &[Reply<'a>],
        sides: [&'a Expr; 2],
        holds: Option<&'a Expr>,
    ) -> Result<Vec<Located<Reading>>, Error> {
        let mut found = Vec::new();
        for reply in replies {
            let [height, width] = sides.map(|side| side.number(&self.variables(side, reply)));
            let holds = holds.map(|holds| self.numbers(holds, reply)).transpose()?;
            let (passage, shape) = (
                reply.passage().unwrap_or_default(),
                (height? as usize, width? as usize),
            );
            found.push((
                passage,
                shape,
                grids(passage, shape, &holds.unwrap_or_default()),
            ));
        }
        // Almost any line has a lone number, so a grid of one cell must be worded like the larger ones.
        let larger = || found.iter().filter(|(_, shape, _)| shape.0 > 1);
        let rows = larger().flat_map(|(passage, _, grids)| {
            let rows = grids.iter().take(1).flat_map(|grid| &grid.rows);
            rows.map(|row| &*passage.line(row[0].span.line).template)
                .chain(grids.first().map(|_| ""))
        });
        let (templates, has_larger): (HashSet<&str>, _) =
            (rows.collect(), larger().next().is_some());
        let located = found.into_iter().map(|(passage, shape, mut grids)| {
            if has_larger && shape == (1, 1) {
                grids.retain(|grid| {
                    grid.shape() != shape
                        || templates.contains(&*passage.line(grid.lines().start).template)
                });
            }
            if holds.is_some() || shape.0 == 1 || grids.len() == 1 {
                let rivals = rivals(passage, shape, &grids)
                    .into_iter()
                    .map(|one| vec![one]);
                let all = std::iter::once(grids)
                    .chain(rivals)
                    .filter(|one| !one.is_empty());
                return Located::among(all.map(Reading::Grids).collect(), |one| one.spans());
            }
            // Words between two rows part two grids, unless they leave none.
            let is_unbroken =
                |grid: &Grid| passage.part(grid.lines()).content().count() == grid.rows.len();
            if grids.iter().any(is_unbroken) {
                grids.retain(is_unbroken);
            }
            let apart = grids.chunk_by(|a, b| b.lines().start < a.lines().end);
            Located::among(
                apart.map(|same| Reading::Grids(same.to_vec())).collect(),
                Reading::values,
            )
        });
        Ok(located.collect())
    }
}

/// The first group of each match of `pattern`, or all of the match, with its line.
pub fn matches<'a>(pattern: &str, passage: Passage<'a>) -> Result<Vec<(&'a str, Span)>, Error> {
    with_regex(pattern, |regex| {
        let in_line = |line: &'a Line| {
            let (all, span) = (regex.captures_iter(line.text), line.span());
            all.filter_map(move |groups| Some((groups.get(1).or(groups.get(0))?.as_str(), span)))
        };
        passage.lines.iter().flat_map(in_line).collect()
    })
}

/// The candidates for a number in each of `replies`.
pub fn candidates<'a>(replies: &[Reply<'a>]) -> Vec<Vec<locate::Candidate<'a>>> {
    let parts = |reply: &Reply<'a>| (reply.passage().unwrap_or_default(), reply.answer().end());
    locate::candidates(&replies.iter().map(parts).collect::<Vec<_>>())
}

/// The grids of this shape that have most of `holds`, and then least round them. If there is none,
/// the largest grid of another shape.
fn grids(passage: Passage, shape: (usize, usize), holds: &[f64]) -> Vec<Grid> {
    let (mut best, mut grids) = ((0, Reverse(0)), Vec::new());
    for rows in grid::readings(passage, shape.1).take_while(|_| shape.0 > 0 && shape.1 > 0) {
        for (window, clutter) in grid::windows(&rows, shape) {
            let cells = window
                .iter()
                .flat_map(|row| row.iter().map(|cell| cell.value));
            let rank = (overlap(cells, holds), Reverse(clutter));
            if grids.is_empty() || rank > best {
                (best, grids) = (rank, Vec::new());
            }
            if rank == best && grids.len() < MOST_GRIDS {
                grids.push(Grid::of(window));
            }
        }
        if !grids.is_empty() && best.0 >= holds.len() {
            break;
        }
    }
    if grids.is_empty() && shape.0 > 0 {
        grids.extend(grid::largest(passage, holds.is_empty()));
    }
    grids
}

/// The grids in other lines that are set like the `best`, and are no part-filled step to it.
fn rivals(passage: Passage, shape: (usize, usize), best: &[Grid]) -> Vec<Grid> {
    let Some(first) = best
        .first()
        .filter(|one| one.shape() == shape && shape.0 > 1 && passage.lines.len() >= 2 * shape.0)
    else {
        return Vec::new();
    };
    let templates = |grid: &Grid| {
        passage
            .part(grid.lines())
            .content()
            .map(|line| &line.template)
    };
    let rows = grid::readings(passage, shape.1).next().unwrap_or_default();
    let mut rivals: Vec<Grid> = Vec::new();
    for (window, _) in grid::windows(&rows, shape).filter(|&(_, clutter)| clutter == 0) {
        let (own, corner) = (window[0][0].span, first.rows[0][0].span);
        let lines = own.line..window[shape.0 - 1][0].span.line + 1;
        let is_apart =
            |one: &Grid| one.lines().end <= lines.start || lines.end <= one.lines().start;
        let is_below = own.start == corner.start || own.end == corner.end;
        if !is_below || !best.iter().chain(&rivals).all(is_apart) {
            continue;
        }
        let rival = Grid::of(window);
        let is_rival = templates(&rival).eq(templates(first))
            && rival.cells().any(|cell| !cell.slot.is_copy())
            && rival
                .values()
                .zip(first.values())
                .any(|(new, old)| new > 0.0 && new != old);
        rivals.extend((is_rival && rivals.len() < MOST_GRIDS).then_some(rival));
    }
    rivals
}

/// The list that is `holds` or, failing that, the one that has most of them.
fn list(passage: Passage, holds: &[f64]) -> Option<Reading> {
    let rank = |list: &List| {
        let values = || list.items.iter().map(|item| item.value);
        let is_it = values().eq(holds.iter().copied());
        (overlap(values(), holds), is_it, list.is_plain())
    };
    let best = lists::find(passage).into_iter().max_by_key(rank)?;
    (rank(&best).0 >= holds.len().min(2)).then_some(Reading::List(best))
}

/// What was `said` as one of `values`. A reply that names none may have words of its own for one.
pub fn with_unread(
    replies: &[Reply],
    said: Vec<Located<Mention>>,
    values: Vec<Value>,
) -> Vec<Located<Reading>> {
    let answers: Vec<Passage> = replies.iter().map(Reply::answer).collect();
    let named = || {
        said.iter()
            .zip(&answers)
            .filter(|(said, _)| !said.candidates().is_empty())
    };
    let beside_names: HashSet<String> = named()
        .flat_map(|(_, answer)| answer.written())
        .map(classes::wording)
        .collect();
    let classes: HashSet<&str> = named()
        .flat_map(|(said, _)| said.candidates())
        .map(|one| &*one.class)
        .collect();
    let mut unsaid = values.clone();
    unsaid.retain(|value| !classes.contains(&*class_of(value)));
    let reading = |one: Mention| {
        let value = values.iter().find(|value| class_of(value) == one.class);
        Reading::Class(value.cloned().unwrap_or_default(), one)
    };
    let each = replies
        .iter()
        .zip(&said)
        .zip(classes::telling_lines(&answers));
    let located = each.map(|((reply, said), telling)| match said {
        // What it showed before a crash need not be its answer.
        Located::One(one) if !one.is_plain && reply.transcript().was_cut_short() => {
            Located::Nothing
        }
        Located::Nothing if !reply.transcript().was_cut_short() => {
            let mut own = telling.into_iter().filter(|line| classes::may_answer(line));
            let own = own.find(|line| !beside_names.contains(&classes::wording(line)));
            own.map(|line| Reading::Unread(line.span(), unsaid.clone()))
                .into()
        }
        said => said.clone().map(reading),
    });
    located.collect()
}

/// The name of the answer that an expression gives.
pub fn class_of(value: &Value) -> String {
    match bool::try_from(value.clone()) {
        Ok(truth) => truth.to_string(),
        Err(_) => value.to_string(),
    }
}

impl Reading {
    /// What expressions see: a value for each thing found.
    pub fn values(&self) -> Vec<Value> {
        let one = match self {
            Self::Grids(grids) => return grids.iter().map(grid_value).collect(),
            Self::Unread(..) => return Vec::new(),
            Self::Simple(value, _) | Self::Class(value, _) => value.clone(),
            Self::List(list) => {
                let values: Value = list.items.iter().map(Number::to_value).collect();
                Value::from_pairs([("values", values)])
            }
            Self::Table(table) => Value::from_pairs([
                ("labels", table.cells().map(|cell| cell.label).collect()),
                ("symbols", table.cells().map(|cell| cell.symbol).collect()),
                (
                    "at",
                    Value::from_pairs(table.cells().map(|cell| (cell.label, cell.symbol))),
                ),
            ]),
            Self::Fields(items) => {
                Value::from_pairs(items.iter().map(|(name, (text, _))| (name, text)))
            }
        };
        vec![one]
    }

    /// What to mark in a transcript as the answer.
    pub fn answer_spans(&self) -> Vec<Span> {
        let row = |cells: &Vec<Number>| Span {
            end: cells[cells.len() - 1].span.end,
            ..cells[0].span
        };
        match self {
            Self::Grids(grids) => grids[0].rows.iter().map(row).collect(),
            Self::Table(_) | Self::Fields(_) => Vec::new(),
            _ => self.spans(),
        }
    }

    /// Where it stands; for several lines, their first cells.
    pub fn spans(&self) -> Vec<Span> {
        match self {
            Self::Grids(grids) => grids[0].rows.iter().map(|row| row[0].span).collect(),
            Self::List(list) => list.items.iter().map(|item| item.span).collect(),
            Self::Table(table) => table.rows.iter().map(|row| row[0].span).collect(),
            Self::Class(_, Mention { span, .. })
            | Self::Simple(_, span)
            | Self::Unread(span, _) => vec![*span],
            Self::Fields(items) => items.values().map(|(_, span)| *span).collect(),
        }
    }
}

fn grid_value(grid: &Grid) -> Value {
    let (height, width) = grid.shape();
    let values: Vec<Value> = grid.cells().map(Number::to_value).collect();
    let cell = |row: usize, column: usize| values[row * width + column].clone();
    let row = |row| {
        (0..width)
            .map(|column| cell(row, column))
            .collect::<Value>()
    };
    let column = |column| (0..height).map(|row| cell(row, column)).collect::<Value>();
    let side = 0..height.min(width);
    let falling: Value = side.clone().map(|at| cell(at, at)).collect();
    let rising: Value = side.map(|at| cell(at, width - 1 - at)).collect();
    Value::from_pairs([
        ("rows", (0..height).map(row).collect()),
        ("columns", (0..width).map(column).collect()),
        ("diagonals", Value::from_iter([falling, rising])),
        ("values", values.clone().into()),
        ("height", height.into()),
        ("width", width.into()),
    ])
}
