//! Applying a spec's readers to a reply, and what expressions see of the result.

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexMap;
use minijinja::{Error, Value};

use super::reply::{ReplyKey, ReplyView};
use crate::read::grid::{self, Grid};
use crate::read::list::{self, List};
use crate::read::numbers::Number;
use crate::read::prompts::{is_farewell, is_pause};
use crate::read::table::{self, Table};
use crate::read::template::Reply;
use crate::read::verdict::Verdict;
use crate::read::{Finding, Span, choice, fields, labelled};
use crate::spec::{Expr, Names, Reader, with_regex};
use crate::text::{has_letters, signature};

/// The reader's name, the case, and the part of its run.
pub type ReadingKey = (String, usize, ReplyKey);

#[derive(Clone)]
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
    pub fn finding(&self, name: &str) -> Result<Rc<Finding<Reading>>, Error> {
        if let Some(known) = self.judge.findings.borrow().get(&self.reading_key(name)) {
            return Ok(known.clone());
        }
        let finding = Rc::new(self.read(name)?);
        let mut findings = self.judge.findings.borrow_mut();
        findings.insert(self.reading_key(name), finding.clone());
        Ok(finding)
    }

    fn reading_key(&self, name: &str) -> ReadingKey {
        (name.to_owned(), self.index, self.key())
    }

    /// The likeliest thing that the reader `name` finds.
    pub fn reading(&self, name: &str) -> Result<Option<Reading>, Error> {
        Ok(self.finding(name)?.candidates().first().cloned())
    }

    pub fn table(&self, name: Option<&str>) -> Result<Option<Table>, Error> {
        Ok(match name.map(|name| self.reading(name)).transpose()? {
            Some(Some(Reading::Table(table))) => Some(table),
            _ => None,
        })
    }

    fn read(&self, name: &str) -> Result<Finding<Reading>, Error> {
        let (Some(answer), Some(whole)) = (self.answer(), self.whole()) else {
            return Ok(Finding::Nothing);
        };
        Ok(match &self.judge.spec.readers[name] {
            Reader::Number { label } => self
                .labelled(label)
                .map(|number| Reading::Simple(number.to_value(), number.span)),
            Reader::List { holds } => list::find(answer, &self.numbers_of(holds)?)
                .map(Reading::List)
                .into(),
            Reader::Grid {
                rows,
                columns,
                holds,
            } => self.grids(name, (rows, columns), holds.as_ref())?.into(),
            Reader::Table { labels } => table::find(whole, &self.numbers_of(labels)?)
                .map(Reading::Table)
                .into(),
            Reader::Fields { before, items } => {
                let table = self.table(before.as_deref())?;
                let heading = table.map_or(whole, |table| whole.before(table.lines.start));
                Finding::Found(Reading::Fields(fields::find(heading, items)))
            }
            Reader::Choice(choices) => self.choice(name, choices),
            Reader::Regex(pattern) => with_regex(pattern, |regex| {
                answer.numbered().rev().find_map(|(line, text)| {
                    let groups = regex.captures_iter(text).last()?;
                    let found = groups.get(1).or(groups.get(0))?.as_str();
                    Some(Reading::Simple(found.into(), Span::line(line, text)))
                })
            })?
            .into(),
            Reader::Verdict { .. } => self
                .judge
                .verdict(name, self.index)
                .map(Reading::Verdict)
                .into(),
            Reader::Symbol { .. } => {
                let symbol = self.judge.symbol(name, self.index)?;
                symbol.map(|symbol| Reading::Simple(symbol.value.into(), symbol.span))
            }
        })
    }

    /// The number with this label. Of several, the last is the likeliest.
    fn labelled(&self, label: &[String]) -> Finding<Number> {
        let notation = self.likeliest_notation();
        let templates = self.templates(notation);
        let numbers = labelled::find(self.passage().unwrap_or_default(), label, notation);
        let spans: HashSet<Span> = numbers.iter().map(|number| number.span).collect();
        let mut values = self.outside_prompt(&templates.values[self.position()]);
        values.retain(|value| spans.contains(&value.number.span));
        // A worked example or a heading may have the label too.
        if values.iter().any(|value| value.varies) {
            values.retain(|value| value.varies);
        }
        let Some(&last) = values.last() else {
            return Finding::Nothing;
        };
        values.retain(|value| value.number.value != last.number.value);
        let is_said_again = values.iter().any(|value| value.place == last.place);
        let all = std::iter::once(last).chain(values.iter().rev().copied());
        let all = all.map(|value| value.number.clone()).collect();
        match values.is_empty() {
            true => Finding::Found(last.number.clone()),
            false if is_said_again && templates.is_usually_single(last) => {
                Finding::Contradictory(all)
            }
            false => Finding::Ambiguous(all),
        }
    }

    /// Reads the choices of all the runs at once, since each helps to read the others.
    fn choice(&self, name: &str, choices: &IndexMap<String, Names>) -> Finding<Reading> {
        let choices: Vec<_> = choices
            .iter()
            .map(|(name, phrases)| (&**name, &phrases[..]))
            .collect();
        let views = self.in_all_runs();
        let replies = views.iter().map(|view| Reply {
            passage: view.answer().unwrap_or_default(),
            given: view.given(),
        });
        let found = choice::find(&replies.collect::<Vec<_>>(), &choices);
        let mut findings = self.judge.findings.borrow_mut();
        for (view, finding) in views.iter().zip(found) {
            let finding = finding.map(|said| Reading::Simple(said.name.into(), said.span));
            findings.insert(view.reading_key(name), Rc::new(finding));
        }
        (*findings[&self.reading_key(name)]).clone()
    }

    /// Where a `choice` reader finds nothing: the choices that the program never names, and a line
    /// that it shows only when it names none.
    pub fn unknown_choice(&self, name: &str) -> Option<(Vec<&str>, Span)> {
        let Reader::Choice(choices) = &self.judge.spec.readers[name] else {
            return None;
        };
        let mut unsaid: Vec<&str> = choices.keys().map(String::as_str).collect();
        let views = self.in_all_runs();
        let lines = |view: &ReplyView| -> HashSet<String> {
            let written = view.answer().unwrap_or_default().written();
            written.map(|(_, text)| signature(text)).collect()
        };
        let mut usual = lines(self);
        let mut beside_choices = HashSet::new();
        for view in &views {
            let finding = view.finding(name).ok()?;
            for said in finding.candidates().iter().flat_map(Reading::values) {
                unsaid.retain(|choice| Some(*choice) != said.as_str());
                beside_choices.extend(lines(view));
            }
            usual = &usual & &lines(view);
        }
        let is_own = |&(_, text): &(usize, &str)| {
            let line = signature(text);
            has_letters(text)
                && !(usual.contains(&line) || beside_choices.contains(&line))
                && !(is_pause(text) || is_farewell(text))
        };
        let is_whole = self.transcript().took_all_input && !self.transcript().was_cut_short();
        let (line, text) = self.answer().filter(|_| is_whole)?.written().find(is_own)?;
        Some((unsaid, Span::line(line, text)))
    }

    fn grids(
        &self,
        name: &str,
        (rows, columns): (&Expr, &Expr),
        holds: Option<&Expr>,
    ) -> Result<Option<Reading>, Error> {
        let passage = self.passage().unwrap_or_default();
        let size = |expr: &Expr| expr.number(&self.variables).map(|size| size as usize);
        let holds = holds.map(|holds| self.numbers_of(holds)).transpose()?;
        let mut grids = grid::find(
            passage,
            (size(rows)?, size(columns)?),
            &holds.unwrap_or_default(),
        );
        if grids.first().is_some_and(|grid| grid.shape() == (1, 1))
            && let Some(seen) = self.wording_of_rows(name, rows)?
        {
            grids.retain(|grid| seen.contains(&signature(passage.line(grid.rows[0][0].span.line))));
        }
        Ok((!grids.is_empty()).then_some(Reading::Grids(grids)))
    }

    /// How the rows of the program's larger grids are worded, or `None` if the dialogue asks for none.
    /// Almost any line has a lone number, so a grid of one cell must be worded like them.
    fn wording_of_rows(&self, name: &str, rows: &Expr) -> Result<Option<Vec<String>>, Error> {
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
            if let (Finding::Found(Reading::Grids(grids)), Some(passage)) =
                (&*other.finding(name)?, other.passage())
            {
                let wording = |row: &Vec<Number>| signature(passage.line(row[0].span.line));
                seen.extend(grids[0].rows.iter().map(wording));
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
        let row = |first: Span, last: Span| Span {
            end: last.end,
            ..first
        };
        match self {
            Self::Grids(grids) => grids[0]
                .rows
                .iter()
                .map(|cells| row(cells[0].span, cells[cells.len() - 1].span))
                .collect(),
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
            Self::Verdict(Verdict { span, .. }) | Self::Simple(_, span) => vec![*span],
            Self::Fields(items) => items.values().map(|(_, span)| *span).collect(),
        }
    }
}

fn grid_value(grid: &Grid) -> Value {
    let (height, width) = grid.shape();
    let cell = |row: usize, column: usize| grid.rows[row][column].to_value();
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
        ("values", grid.cells().map(Number::to_value).collect()),
        ("height", height.into()),
        ("width", width.into()),
    ])
}
