//! Loads and validates a spec.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::cases::{self, MOST_CASES};
use super::check::{Assertion, Check};
use super::criterion::Criterion;
use super::dialogue::Dialogue;
use super::error::{SpecError, line_of};
use super::location::Location;
use super::name::{Name, Names};
use super::{FORMAT, Origin, Spec};
use crate::built_in;
use crate::files::File;

const LARGEST_SPEC: u64 = 1 << 20;

impl Spec {
    /// Loads a TOML file, or the built-in spec of that name.
    pub fn load(path: &Path) -> Result<Self> {
        let shown = path.display().to_string();
        // A student who builds `magic.cpp` has a program with the spec's name.
        let is_program = || {
            let program = fs::read(path).map(|bytes| File::new("", bytes));
            program.is_ok_and(|file| file.is_native_executable() || file.bytes.starts_with(b"#!"))
        };
        if !path.is_file() || built_in::find(&shown).is_some() && is_program() {
            let Some(assignment) = built_in::find(&shown) else {
                bail!(
                    "there is no spec file `{shown}`; the built-in specs are {}",
                    built_in::names()
                );
            };
            return Self::parse(assignment.spec, Path::new(&format!("{shown}.toml")), None);
        }
        let unreadable = || format!("cannot read the spec {shown}");
        if fs::metadata(path).with_context(unreadable)?.len() > LARGEST_SPEC {
            bail!("the spec {shown} is larger than 1 MB");
        }
        let bytes = fs::read(path).with_context(unreadable)?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        if garbled {
            let line = line_of(&text, text.find('\u{fffd}').unwrap_or(0));
            bail!(
                "line {line} of the spec {shown} is not UTF-8; save the file as UTF-8 and run again"
            );
        }
        let folder = std::path::absolute(path)?.parent().map(Path::to_path_buf);
        Self::parse(&text, path, folder)
    }

    /// Parses the spec in `text`. Messages call it `path`, and its own paths start from `folder`.
    pub fn parse(text: &str, path: &Path, folder: Option<PathBuf>) -> Result<Self> {
        let origin = Origin {
            file_name: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            text: text.replace("\r\n", "\n"),
            folder,
            ..Origin::default()
        };
        Self::from_origin(origin.clone())
            .map_err(|error| anyhow!(error.render(&path.display().to_string(), &origin.text)))
    }

    fn from_origin(origin: Origin) -> Result<Self, SpecError> {
        let text = origin.text.clone();
        let document = Location::parse(&text)
            .map_err(|error| SpecError::from_toml(&error).with_paste_advice(&text))?;
        let root = Location::root(&document);
        // Check the format first: a later one may have keys that this release does not know.
        match root.key("format").integer() {
            Some(FORMAT) => {}
            Some(other) if other > FORMAT => {
                let message = format!("this spec has format {other}, which needs a newer `grade`");
                return Err(SpecError::new(root.key("format").span(), message));
            }
            _ => {
                let error = SpecError::new(
                    root.key("format").span(),
                    "the spec does not give its format",
                );
                return Err(error.with_advice("its first line should be `format = 1`"));
            }
        }
        let mut spec: Self = toml::from_str(&text).map_err(|error| SpecError::from_toml(&error))?;
        spec.origin = origin;
        spec.fill_in_names(root);
        spec.read_files(root)?;
        spec.expand_dialogues(root)?;
        spec.read_data_files()?;
        spec.find_wanted_values();
        let is_memory_check =
            |check: &Check| matches!(check.assertion, Assertion::MemorySafe { .. });
        let checks_memory = spec.checks().any(is_memory_check);
        spec.build.checks_memory = checks_memory;
        spec.validate(root)?;
        spec.validate_requirements()?;
        Ok(spec)
    }

    fn fill_in_names(&mut self, root: Location) {
        if self.name.is_empty() {
            let stem = Path::new(&self.origin.file_name).file_stem();
            self.name = stem.unwrap_or_default().to_string_lossy().into_owned();
        }
        if self.title.is_empty() {
            self.title = self.name.clone();
        }
        for (index, criterion) in self.criteria.iter_mut().enumerate() {
            let start = root.key("criterion").item(index).span().start;
            criterion.line = line_of(&self.origin.text, start);
            if criterion.title.is_empty() {
                criterion.title = criterion.id.clone();
            }
        }
    }

    fn expand_dialogues(&mut self, root: Location) -> Result<(), SpecError> {
        let named = self.dialogues.keys();
        let mut spans: Vec<Range<usize>> = named
            .map(|name| root.key("dialogue").key(name).span())
            .collect();
        for index in 0..self.criteria.len() {
            let span = root.key("criterion").item(index).span();
            self.validate_tests(&self.criteria[index], span.clone())?;
            let criterion = &mut self.criteria[index];
            if criterion.has_tests() {
                criterion
                    .check
                    .push(toml::from_str("passes_test = '*'").expect("the check is valid"));
            }
            let has_own = criterion.input.is_some()
                || criterion.has_data()
                || !criterion.files.is_empty()
                || criterion.args.is_some()
                || criterion.call.is_some()
                || !criterion.cases.is_empty();
            if !criterion.dialogue.is_empty() && has_own {
                let message = "a criterion has either a `dialogue` or its own `input`, `args`, `call` and `cases`";
                return Err(SpecError::new(criterion.dialogue.span.clone(), message));
            }
            if !criterion.dialogue.is_empty() || criterion.check.is_empty() {
                continue;
            }
            let own = Dialogue {
                input: criterion.input.clone().unwrap_or_default(),
                args: criterion.args.clone().unwrap_or_default(),
                stdin: criterion.stdin.clone(),
                stdin_file: criterion.stdin_file.clone(),
                files: criterion.files.clone(),
                copy_files: criterion.copy_files.clone(),
                call: criterion.call.clone(),
                program: criterion.program.clone(),
                cases: criterion.cases.clone(),
                hidden: criterion.hidden,
                ..Dialogue::default()
            };
            if self.dialogues.insert(criterion.id.clone(), own).is_some() {
                let message = format!(
                    "`{}` is already the name of a criterion or a dialogue",
                    criterion.id
                );
                let advice = "give this one another id, or a `dialogue`";
                return Err(SpecError::new(span, message).with_advice(advice));
            }
            criterion.dialogue = Names::one(&Name::new(criterion.id.clone(), span.clone()));
            spans.push(span);
        }
        for ((name, dialogue), span) in self.dialogues.iter().zip(spans) {
            // A dialogue that only hidden criteria judge is hidden itself.
            let mut users = self
                .criteria
                .iter()
                .filter(|criterion| criterion.dialogue.has(name))
                .peekable();
            let hidden = users.peek().is_some() && users.all(|criterion| criterion.hidden);
            let mut cases = cases::expand(name, dialogue, &span)?;
            let has_tests = |one: &&Criterion| one.id == *name && one.has_tests();
            if let Some(criterion) = self.criteria.iter().find(has_tests) {
                cases = criterion.test_cases(&cases[0]);
            }
            for mut case in cases {
                case.hidden |= hidden;
                self.cases.push(case);
            }
            let size = self.cases.iter().map(cases::Case::size).sum();
            cases::check_size(size).map_err(|why| SpecError::new(span.clone(), why))?;
            if self.cases.len() > MOST_CASES {
                return Err(SpecError::new(
                    span,
                    format!("a spec has at most {MOST_CASES} runs"),
                ));
            }
        }
        Ok(())
    }

    fn read_files(&mut self, root: Location) -> Result<(), SpecError> {
        let folder = self.origin.folder.clone().unwrap_or_default();
        let build_span = root.key("build").key("files").span();
        let mut wanted = Vec::from_iter(
            self.build
                .files
                .iter()
                .map(|it| (it.clone(), build_span.clone())),
        );
        for files in self.criteria.iter().map(Criterion::test_files) {
            wanted.extend(files.iter().map(|file| (file.clone(), files.span.clone())));
        }
        for check in self.checks() {
            if let Assertion::Checker { checker: command } = &check.assertion {
                let is_own =
                    |word: &&String| Path::new(word).is_relative() && folder.join(word).is_file();
                wanted.extend(
                    command
                        .iter()
                        .filter(is_own)
                        .map(|file| (file.clone(), command.span.clone())),
                );
            }
        }
        for (file, span) in wanted {
            let bytes = fs::read(folder.join(&file)).map_err(|error| {
                SpecError::new(
                    span,
                    format!("cannot read `{file}` beside the spec: {error}"),
                )
            })?;
            self.origin.files.insert(file, bytes);
        }
        Ok(())
    }
}
