//! Finds the spec errors that the shape of the TOML does not show, before anything runs.

use std::collections::HashSet;

use super::Spec;
use super::cases::Case;
use super::check::{After, Assertion, Check, file_name_in};
use super::criterion::{Criterion, Split};
use super::error::SpecError;
use super::expr::{Formula, describe, root_of};
use super::functions::{ENVIRONMENT, with_regex};
use super::location::Location;
use super::name::{Name, Names};
use super::reader::Reader;
use super::target::Target;

/// What every check's expressions can use besides the case's variables and the readers.
pub const RUN_VARIABLES: [&str; 10] = [
    "reply",
    "raw_reply",
    "lines",
    "numbers",
    "typed",
    "ended",
    "crashed",
    "took_all_input",
    "exit_code",
    "turns",
];
const MOST_TURNS: usize = 200;

type Validation = Result<(), SpecError>;

fn require(holds: bool, location: Location, message: impl Into<String>) -> Validation {
    if holds {
        return Ok(());
    }
    Err(SpecError::new(location.span(), message))
}

impl Spec {
    pub(super) fn validate(&self, root: Location) -> Validation {
        require(
            !self.criteria.is_empty(),
            root,
            "a spec needs at least one [[criterion]]",
        )?;
        let runs = self.build.command.is_none() || self.build.run.is_some();
        require(
            runs,
            root.key("build").key("command"),
            "`command` needs a `run` beside it",
        )?;
        for (name, reader) in &self.readers {
            self.validate_reader(name, reader, root.key("read").key(name))?;
        }
        for case in &self.cases {
            self.validate_case(case, root.key("dialogue").key(&case.dialogue))?;
        }
        let mut ids = HashSet::new();
        for (index, criterion) in self.criteria.iter().enumerate() {
            let location = root.key("criterion").item(index);
            let id = &criterion.id;
            let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            let rule = "an id is made of letters, digits, `-`, `_` and `.`";
            require(
                !id.is_empty() && id.chars().all(is_plain),
                location.key("id"),
                rule,
            )?;
            let twice = format!("two criteria have the id `{id}`");
            require(ids.insert(id.to_lowercase()), location.key("id"), twice)?;
            self.validate_criterion(criterion, location)?;
        }
        self.verify.validate(&self.criteria, root.key("verify"))
    }

    fn validate_reader(&self, name: &str, reader: &Reader, location: Location) -> Validation {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        require(
            is_word,
            location,
            "a reader's name is made of letters, digits and `_`",
        )?;
        let taken = RUN_VARIABLES.contains(&name) || name == "solution";
        require(
            !taken,
            location,
            format!("`{name}` is built in, so a reader needs another name"),
        )?;
        for formula in reader.formulas() {
            let is_table =
                |used: &&str| matches!(self.readers.get(*used), Some(Reader::Table { .. }));
            let may_use = |used: &&str| matches!(reader, Reader::Symbol { .. }) && is_table(used);
            let mut used = formula
                .names()
                .into_iter()
                .filter(|used| self.readers.contains_key(*used));
            if let Some(other) = used.find(|used| !may_use(used)) {
                let message = format!("this reader cannot use the reader `{other}`");
                return Err(SpecError::new(formula.span(), message));
            }
        }
        match reader {
            Reader::Symbol {
                after: Some(table), ..
            }
            | Reader::Fields {
                before: Some(table),
                ..
            } => self.reader_of_kind(table, &["table"]),
            Reader::Verdict { yes, no, .. } => {
                self.known_dialogues(&Names::one(yes))?;
                self.known_dialogues(&Names::one(no))
            }
            Reader::Regex(pattern) => with_regex(pattern, |_| ())
                .map_err(|error| SpecError::new(pattern.span.clone(), describe(&error))),
            _ => Ok(()),
        }
    }

    fn validate_case(&self, case: &Case, location: Location) -> Validation {
        for name in case.variables.keys() {
            let both = format!("`{name}` is both a variable and a reader");
            require(!self.readers.contains_key(name), location, both)?;
        }
        let Some(play) = &self.dialogues[&case.dialogue].play else {
            return Ok(());
        };
        let turns = format!("`turns` is from 1 to {MOST_TURNS}");
        require(
            (1..=MOST_TURNS).contains(&play.turns),
            location.key("play").key("turns"),
            turns,
        )?;
        let updated: Vec<&str> = play.update.keys().map(String::as_str).collect();
        let mut formulas: Vec<&dyn Formula> = vec![&play.next, &play.until];
        formulas.extend(play.update.values().map(|update| update as &dyn Formula));
        formulas
            .into_iter()
            .try_for_each(|formula| self.known_variables(formula, case, &updated))
    }

    fn validate_criterion(&self, criterion: &Criterion, location: Location) -> Validation {
        let (checks, sources) = (&criterion.check, &criterion.source);
        if criterion.review {
            require(
                checks.is_empty(),
                location.key("review"),
                "a criterion for review has no `check`",
            )?;
        } else {
            let scores = checks.iter().any(|check| check.note.is_none()) || !sources.is_empty();
            require(
                scores,
                location,
                "this criterion needs a `check`, a `source` or `review = true`",
            )?;
        }
        self.known_dialogues(&criterion.dialogue)?;
        for (index, source) in sources.iter().enumerate() {
            let span = location.key("source").item(index).span();
            source
                .validate(self.language)
                .map_err(|why| SpecError::new(span, why))?;
        }
        for (index, check) in checks.iter().enumerate() {
            let location = location.key("check").item(index);
            self.validate_check(check, location)?;
            let mut cases = self.cases_of(criterion);
            if matches!(check.assertion, Assertion::Varies { .. }) {
                let runs = "`varies` needs a dialogue with `repeat`, best 12 or more";
                require(cases.clone().count() >= 3, location, runs)?;
                let whole = "`varies` judges all the cases at once, so they cannot be split";
                require(criterion.split != Some(Split::Cases), location, whole)?;
            }
            if let Some(file) = &check.file {
                for case in cases.clone() {
                    let error = |why| SpecError::new(location.key("file").span(), why);
                    file_name_in(file, case).map_err(error)?;
                }
            }
            cases.try_for_each(|case| self.validate_use(check, case, location))?;
        }
        Ok(())
    }

    fn validate_check(&self, check: &Check, location: Location) -> Validation {
        let has_solution = !check.uses_solution() || self.solution.is_some();
        require(
            has_solution,
            location,
            "this check uses `solution`, but the spec names none",
        )?;
        match &check.assertion {
            Assertion::Complete { complete: name } => self.reader_of_kind(name, &["list", "table"]),
            Assertion::Aligned { aligned: name } => self.reader_of_kind(name, &["grid", "table"]),
            Assertion::Cells { cells: name, .. } => self.reader_of_kind(name, &["grid"]),
            Assertion::Says {
                says,
                choices: Some(name),
            } => match &*says.source {
                "true" | "false" => self.reader_of_kind(name, &["verdict"]),
                _ => self.reader_of_kind(name, &["choice", "verdict"]),
            },
            Assertion::Pauses { pauses } => {
                self.reader_of_kind(&pauses.after, &[])?;
                self.reader_of_kind(&pauses.before, &[])
            }
            Assertion::Same { as_in, .. } => self.known_dialogues(&Names::one(as_in)),
            Assertion::Refuses { unlike, .. } => self.known_dialogues(unlike),
            Assertion::Checker { checker: command } => {
                require(!command.is_empty(), location, "`checker` needs a command")
            }
            _ => Ok(()),
        }
    }

    /// Refuses a `check` that cannot be applied to `case`.
    fn validate_use(&self, check: &Check, case: &Case, location: Location) -> Validation {
        let play = self.dialogues[&case.dialogue].play.as_ref();
        let mut extra = vec!["solution"];
        extra.extend(
            play.iter()
                .flat_map(|play| play.update.keys().map(String::as_str)),
        );
        extra.extend((case.target == Target::Calls).then_some("returned"));
        self.validate_task(check, case)
            .map_err(str::to_owned)
            .and_then(|()| self.validate_streams(check, case))
            .map_err(|why| SpecError::new(location.span(), why))?;
        if matches!(check.assertion, Assertion::Cells { .. }) {
            extra.extend(["row", "column"]);
        }
        for formula in check.formulas() {
            self.known_variables(formula, case, &extra)?;
        }
        if let After::Line(line) = check.after {
            let count = case.input.len() + play.map_or(0, |play| play.turns);
            let message = format!(
                "a case of dialogue `{}` types only {count} lines",
                case.dialogue
            );
            require(
                line.unsigned_abs() <= count as u64,
                location.key("after"),
                message,
            )?;
        }
        let from_case = |formula: &dyn Formula| {
            check.when.is_none()
                && formula
                    .names()
                    .iter()
                    .all(|name| case.variables.contains_key(*name))
        };
        let fails = |formula: &dyn Formula, error| SpecError::new(formula.span(), describe(&error));
        match &check.assertion {
            Assertion::Number { number: value, .. }
            | Assertion::Numbers { numbers: value, .. }
            | Assertion::ExitCode { exit_code: value }
                if from_case(value) =>
            {
                value
                    .numbers(&case.variables)
                    .map(drop)
                    .map_err(|error| fails(value, error))
            }
            Assertion::Regex { regex: pattern } if from_case(pattern) => pattern
                .joined(&case.variables)
                .and_then(|pattern| with_regex(&pattern, |_| ()))
                .map_err(|error| fails(pattern, error)),
            Assertion::Same { as_in: other, .. } => {
                let message = format!(
                    "no case of `{}` has the same variables as each case here",
                    &**other
                );
                require(self.matching_case(case, other).is_some(), location, message)
            }
            Assertion::Complete { complete: name }
            | Assertion::Aligned { aligned: name }
            | Assertion::Cells { cells: name, .. } => {
                self.reader_fits(&self.readers[&**name], case)
            }
            _ => Ok(()),
        }
    }

    fn known_variables(&self, formula: &dyn Formula, case: &Case, extra: &[&str]) -> Validation {
        let own = case.variables.keys().chain(self.readers.keys());
        let mut known = Vec::from_iter(own.map(String::as_str).chain(RUN_VARIABLES));
        known.extend(extra);
        for path in formula.paths() {
            let path = path.strip_prefix("solution.").unwrap_or(path);
            let name = root_of(path);
            if !known.contains(&name) && ENVIRONMENT.globals().all(|(global, _)| global != name) {
                return Err(SpecError::unknown("variable", name, formula.span(), known));
            }
            let Some(reader) = self.readers.get(name) else {
                continue;
            };
            self.reader_fits(reader, case)?;
            let attributes = reader.attributes();
            if let Some(attribute) = path
                .split('.')
                .nth(1)
                .filter(|used| !attributes.contains(used))
            {
                return Err(SpecError::unknown(
                    "attribute",
                    attribute,
                    formula.span(),
                    attributes,
                ));
            }
        }
        Ok(())
    }

    fn reader_fits(&self, reader: &Reader, case: &Case) -> Validation {
        let formulas = reader.formulas();
        formulas
            .into_iter()
            .try_for_each(|formula| self.known_variables(formula, case, &[]))
    }

    fn known_dialogues(&self, names: &Names) -> Validation {
        names.check_known("dialogue", self.dialogues.keys())
    }

    /// Requires a reader of one of `kinds`, or of any kind if the list is empty.
    fn reader_of_kind(&self, name: &Name, kinds: &[&str]) -> Validation {
        match self.readers.get(&**name) {
            None => Err(SpecError::unknown(
                "reader",
                name,
                name.span.clone(),
                self.readers.keys(),
            )),
            Some(reader) if kinds.is_empty() || kinds.contains(&reader.kind()) => Ok(()),
            Some(reader) => {
                let message = format!(
                    "this needs a {} reader, not a {}",
                    kinds.join(" or "),
                    reader.kind()
                );
                Err(SpecError::new(name.span.clone(), message))
            }
        }
    }
}
