//! Applying a spec's readers to a reply, and what expressions see of the result.

use std::rc::Rc;

use indexmap::IndexMap;
use minijinja::{Error, Value};

use super::view::{ReplyView, number_value};
use crate::read::grid::{self, Grid};
use crate::read::list::{self, List};
use crate::read::numbers::Spelling;
use crate::read::phrases::Tokens;
use crate::read::table::{self, Table};
use crate::read::verdict::Verdict;
use crate::read::{Passage, Span, fields, labelled};
use crate::spec::{After, Expr, Reader, with_regex};
use crate::text::signature;

/// The reader's name, the case, and the part of its run.
pub type ReadingKey = (String, usize, After, Option<String>);

pub enum Reading {
    /// Never empty. Any of them may satisfy a check.
    Grids(Vec<Grid>),
    List(List),
    Table(Table),
    Verdict(Verdict),
    Fields(IndexMap<String, (String, Span)>),
    /// A number, a symbol, a choice or a match.
    Simple(Value, Span),
}

impl ReplyView<'_> {
    pub fn reading(&self, name: &str) -> Result<Option<Rc<Reading>>, Error> {
        let key = (
            name.to_owned(),
            self.index,
            self.after,
            self.file.map(str::to_owned),
        );
        if let Some(known) = self.judge.readings.borrow().get(&key) {
            return Ok(known.clone());
        }
        let reading = self.read(name)?.map(Rc::new);
        self.judge
            .readings
            .borrow_mut()
            .insert(key, reading.clone());
        Ok(reading)
    }

    pub fn table(&self, name: &str) -> Result<Option<Table>, Error> {
        Ok(match self.reading(name)?.as_deref() {
            Some(Reading::Table(table)) => Some(table.clone()),
            _ => None,
        })
    }

    pub fn numbers_of(&self, expr: &Expr) -> Result<Vec<f64>, Error> {
        expr.numbers(&self.variables_for(expr)?)
    }

    /// All that the run showed, or all of the file.
    pub fn whole(&self) -> Option<Passage<'_>> {
        Self {
            after: After::All,
            ..self.clone()
        }
        .passage()
    }

    fn read(&self, name: &str) -> Result<Option<Reading>, Error> {
        let (Some(passage), Some(answer), Some(whole)) =
            (self.passage(), self.answer(), self.whole())
        else {
            return Ok(None);
        };
        Ok(match &self.judge.spec.readers[name] {
            Reader::Number { label } => labelled::find(answer, label, Spelling::Grouped)
                .pop()
                .map(|number| Reading::Simple(number_value(number.value), number.span)),
            Reader::List { holds } => {
                list::find(answer, &self.numbers_of(holds)?).map(Reading::List)
            }
            Reader::Grid {
                rows,
                columns,
                holds,
            } => {
                let size = |expr: &Expr| expr.number(&self.variables).map(|size| size as usize);
                let holds = holds
                    .as_ref()
                    .map(|holds| self.numbers_of(holds))
                    .transpose()?;
                let mut grids = grid::find(
                    passage,
                    (size(rows)?, size(columns)?),
                    &holds.unwrap_or_default(),
                );
                if grids.first().is_some_and(|grid| grid.shape() == (1, 1)) {
                    let rows_seen = self.wording_of_rows(name)?;
                    let is_row = |grid: &Grid| {
                        let line = grid.rows[0][0].span.line - passage.first;
                        rows_seen
                            .as_ref()
                            .is_none_or(|seen| seen.contains(&signature(&passage.lines[line])))
                    };
                    grids.retain(is_row);
                }
                (!grids.is_empty()).then_some(Reading::Grids(grids))
            }
            Reader::Table { labels } => {
                table::find(whole, self.numbers_of(labels)?.len()).map(Reading::Table)
            }
            Reader::Fields { before, items } => {
                let table = before
                    .as_ref()
                    .map(|table| self.table(table))
                    .transpose()?
                    .flatten();
                let heading = table.map_or(whole, |table| whole.before(table.lines.start));
                Some(Reading::Fields(fields::find(heading, items)))
            }
            Reader::Choice(choices) => {
                let choices = choices
                    .iter()
                    .map(|(name, phrases)| (name.as_str(), &phrases[..]));
                Tokens::of(answer)
                    .choose(choices)
                    .map(|(name, span)| Reading::Simple(name.into(), span))
            }
            Reader::Regex(pattern) => with_regex(pattern, |regex| {
                answer.numbered().rev().find_map(|(line, text)| {
                    let groups = regex.captures_iter(text).last()?;
                    let found = groups.get(1).or(groups.get(0))?.as_str();
                    Some(Reading::Simple(found.into(), Span::line(line, text)))
                })
            })?,
            Reader::Verdict { .. } => self.judge.verdict(name, self.index).map(Reading::Verdict),
            Reader::Symbol { .. } => {
                let symbol = self.judge.symbol(name, self.index)?;
                symbol.map(|symbol| Reading::Simple(symbol.value.into(), symbol.span))
            }
        })
    }

    /// Almost any line has a lone number, so a grid of one cell must be worded like the rows of
    /// the program's larger grids. `None` if the dialogue asks for no larger ones.
    fn wording_of_rows(&self, name: &str) -> Result<Option<Vec<String>>, Error> {
        let Reader::Grid { rows, .. } = &self.judge.spec.readers[name] else {
            return Ok(None);
        };
        let mut seen = None;
        for index in self
            .judge
            .cases_of(std::slice::from_ref(&self.case().dialogue))
        {
            let other = self.moved(self.judge, index);
            if rows.number(&other.variables)? <= 1.0 {
                continue;
            }
            let seen: &mut Vec<String> = seen.get_or_insert_default();
            if let (Some(Reading::Grids(grids)), Some(passage)) =
                (other.reading(name)?.as_deref(), other.passage())
            {
                let line = |row: &Vec<crate::read::numbers::Number>| {
                    &passage.lines[row[0].span.line - passage.first]
                };
                seen.extend(grids[0].rows.iter().map(|row| signature(line(row))));
                seen.push(String::new());
                break;
            }
        }
        Ok(seen)
    }
}

impl Reading {
    pub fn is_unsettled(&self) -> bool {
        matches!(self, Self::Verdict(Verdict { yes: None, .. }))
    }

    /// What expressions see: a value for each thing found.
    pub fn values(&self) -> Vec<Value> {
        let one = match self {
            Self::Grids(grids) => return grids.iter().map(grid_value).collect(),
            Self::Verdict(verdict) => return verdict.yes.map(Value::from).into_iter().collect(),
            Self::Simple(value, _) => value.clone(),
            Self::List(list) => {
                let values: Value = list
                    .items
                    .iter()
                    .map(|item| number_value(item.value))
                    .collect();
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

    /// Where it stands; for several lines, their first cells.
    pub fn spans(&self) -> Vec<Span> {
        match self {
            Self::Grids(grids) => grids[0].rows.iter().map(|row| row[0].span).collect(),
            Self::List(list) => list.items.iter().map(|item| item.span).collect(),
            Self::Table(table) => table.rows.iter().map(|row| row[0].span).collect(),
            Self::Verdict(Verdict { span, .. }) | Self::Simple(_, span) => vec![*span],
            Self::Fields(items) => items.values().map(|(_, span)| *span).collect(),
        }
    }
}

fn grid_value(grid: &Grid) -> Value {
    let (height, width) = grid.shape();
    let cell = |row: usize, column: usize| number_value(grid.rows[row][column].value);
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
        ("values", grid.values().map(number_value).collect()),
        ("height", height.into()),
        ("width", width.into()),
    ])
}
