//! What kind of program a submission holds.

use std::ffi::OsString;

use anyhow::{Result, bail, ensure};

use super::archive::Unpacked;
use super::choose::{Choice, FoundSource, Provenance, choose};
use super::rank::Ranker;
use super::{MAX_SOURCE_BYTES, Refusal, Submission, archive, data};
use crate::files::File;
use crate::language::{Language, SourceFile, without_clashes};
use crate::spec::Spec;
use crate::toolchain::BuildTarget;

pub const LEFT_OUT: &str = "Left out as no part of the program";
const MAX_SOURCES: usize = 500;
const OTHER_LANGUAGES: &[&str] = &[
    "cs", "go", "hs", "ipynb", "js", "kt", "lua", "m", "php", "pl", "r", "rb", "rs", "swift", "ts",
];

#[derive(Debug, Hash)]
pub enum Content {
    /// There is no program, by the student's fault, for this reason.
    Nothing(String),
    /// [`Submission::sources`] are to be built.
    Sources(Language, BuildTarget),
    /// Class files and jars.
    Classes {
        files: Vec<File>,
        main: Option<String>,
    },
    Executable(File),
    /// What is not source, for the spec's own commands, and the command that starts the program.
    Files {
        others: Vec<File>,
        run: String,
    },
    Command(Vec<OsString>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Nothing("Nothing was submitted.".into())
    }
}

/// Finds the program among the files of the latest attempt. `named` is the name of the file that
/// starts it, or with `[build] run`, the command that does.
pub fn identify(
    unpacked: &Unpacked,
    earlier: &[Vec<File>],
    spec: &Spec,
    named: Option<&str>,
) -> Result<Submission> {
    let (latest, wrapper) = (&unpacked.files[..], &unpacked.wrapper);
    if let Some(run) = spec.build.run.as_deref().filter(|_| !latest.is_empty()) {
        return Ok(for_own_commands(latest, named.unwrap_or(run), spec));
    }
    if latest.iter().any(is_source) {
        return from_sources(latest, wrapper, earlier, spec, named);
    }
    if let Some(submission) = from_built(latest, spec)? {
        return Ok(submission);
    }
    if let Some(renamed) = without_txt(latest) {
        return from_sources(&renamed, wrapper, earlier, spec, named);
    }
    refuse_to_guess(latest)?;
    if earlier.iter().flatten().any(is_source) {
        return from_sources(latest, wrapper, earlier, spec, named);
    }
    Ok(Submission::nothing(match latest {
        [] => "The submission is empty.".to_owned(),
        files => format!(
            "The submission holds no program, only {}.",
            File::list(files)
        ),
    }))
}

fn is_source(file: &File) -> bool {
    file.language().is_some() && !file.is_native_executable()
}

/// Whether `file` is a compiled program or class, and no library.
fn is_old_build(file: &File) -> bool {
    let extension = file.extension();
    let is_library = file.name().contains(".so") || extension == "dylib";
    (file.is_native_executable() && !is_library) || ["class", "exe"].contains(&extension.as_str())
}

fn for_own_commands(latest: &[File], run: &str, spec: &Spec) -> Submission {
    let added = spec.origin.files_at(&spec.build.files);
    let is_code =
        |file: &File| is_source(file) || OTHER_LANGUAGES.contains(&file.extension().as_str());
    // A build tool would take the student's own last build for up to date.
    let is_rebuilt = spec.build.command.is_some() && latest.iter().any(is_code);
    let own = (latest.iter())
        .filter(|file| !(is_rebuilt && is_old_build(file)))
        .filter(|file| added.iter().all(|other| other.path != file.path));
    let is_shown = |file: &&File| is_code(file) && file.bytes.len() <= MAX_SOURCE_BYTES;
    let (sources, others): (Vec<&File>, Vec<&File>) = own.partition(is_shown);
    let decoded = |file: &File| File::new(&file.path, file.text().as_bytes());
    Submission {
        sources: sources.into_iter().map(decoded).collect(),
        ..Submission::holding(Content::Files {
            others: others.into_iter().chain(&added).cloned().collect(),
            run: run.to_owned(),
        })
    }
}

fn from_sources(
    latest: &[File],
    wrapper: &str,
    earlier: &[Vec<File>],
    spec: &Spec,
    named: Option<&str>,
) -> Result<Submission> {
    let added = spec.origin.files_at(&spec.build.files);
    let attempts = std::iter::once(latest).chain(earlier.iter().map(Vec::as_slice));
    let mut pool: Vec<FoundSource> = Vec::new();
    for (age, files) in attempts.enumerate() {
        let ranker = Ranker::new(files, spec);
        let is_replaced = |file: &File| {
            added
                .iter()
                .any(|one| one.path.eq_ignore_ascii_case(file.name()))
        };
        for file in files
            .iter()
            .filter(|file| is_source(file) && !is_replaced(file))
        {
            ensure!(
                file.bytes.len() <= MAX_SOURCE_BYTES,
                "{} is larger than 1 MB, which is the limit for a source file",
                file.path
            );
            ensure!(
                pool.len() < MAX_SOURCES,
                "the submission has more than {MAX_SOURCES} source files, which is the limit"
            );
            let candidate = FoundSource::new(file, Provenance::Attempt(age), &ranker);
            let is_latest = |one: &FoundSource| !pool.iter().any(|later| later.replaces(one));
            pool.extend(candidate.filter(is_latest));
        }
    }
    if pool.is_empty() {
        let why = "The submission holds only files that the assignment supplies.";
        return Ok(Submission::nothing(why));
    }
    let ranker = Ranker::new(&[], spec);
    let (code, other): (Vec<_>, Vec<_>) = added.into_iter().partition(is_source);
    let own: Vec<&SourceFile> = pool.iter().map(|one| &**one).collect();
    let code: Vec<_> = code
        .iter()
        .map(|file| without_clashes(file, &own))
        .collect();
    pool.extend(
        code.iter()
            .filter_map(|file| FoundSource::new(file, Provenance::Spec, &ranker)),
    );
    let names = spec.names_in_tasks();
    let only_calls = spec.has_tasks() && spec.cases.iter().all(|case| case.target.has_driver());
    let mut choice = choose(&pool, named, only_calls.then_some(&names))?;
    choice.add_called(&pool, &names)?;
    Ok(assemble(&choice, latest, wrapper, other))
}

/// Makes the submission from the chosen files. `supplied` are the spec's files that are not source.
fn assemble(choice: &Choice, latest: &[File], wrapper: &str, supplied: Vec<File>) -> Submission {
    let start = choice.main;
    let staged = |one: &FoundSource| one.file.at(&one.build_path);
    let (added, own): (Vec<&FoundSource>, Vec<&FoundSource>) = choice
        .program
        .iter()
        .chain(&choice.unused)
        .partition(|one| one.origin == Provenance::Spec);

    let mut notes = Vec::new();
    for one in &own {
        let file = staged(one);
        if one.origin != Provenance::Attempt(0) {
            notes.push(format!(
                "{} was taken from an earlier attempt.",
                file.name()
            ));
        }
        if file.path != one.file.path {
            notes.push(format!(
                "{} was built as {}, after its class.",
                one.file.name(),
                file.name()
            ));
        }
    }
    let is_used = |file: &File| {
        own.iter()
            .chain(&added)
            .any(|one| one.file.path == file.path)
    };
    let left_out: Vec<_> = latest
        .iter()
        .filter(|file| is_source(file) && !is_used(file))
        .filter(|file| !(added.iter()).any(|one| one.file.path.eq_ignore_ascii_case(file.name())))
        .collect();
    if !left_out.is_empty() {
        notes.push(format!("{LEFT_OUT}: {}.", File::list(left_out)));
    }

    let is_unit = |one: &&&FoundSource| {
        let is_included = choice.program.iter().any(|other| other.includes(one));
        std::ptr::eq(**one, start) || !(one.file.is_header() || is_included)
    };
    let sources: Vec<_> = own.iter().map(|one| staged(one)).collect();
    let is_jar = |file: &File| file.extension() == "jar";
    let (jars, mut supplied): (Vec<_>, Vec<_>) = supplied.into_iter().partition(is_jar);
    let resources = data::wanted(latest, &sources, &supplied);
    let mut data = data::in_working_folder(&resources, &sources, wrapper);
    data.retain(|file| supplied.iter().all(|other| other.path != file.path));
    data.extend(supplied.iter().cloned());
    supplied.extend(added.iter().map(|one| staged(one)));
    let target = BuildTarget {
        main: start.build_path.clone(),
        units: choice
            .program
            .iter()
            .filter(is_unit)
            .map(|one| one.build_path.clone())
            .collect(),
        added: supplied,
        has_driver: start.origin == Provenance::Spec,
        libraries: [jars, with_extension(latest, "jar")].concat(),
        data,
        resources,
    };
    Submission {
        sources,
        notes,
        ..Submission::holding(Content::Sources(start.language, target))
    }
}

/// Class files, a jar or an executable.
fn from_built(files: &[File], spec: &Spec) -> Result<Option<Submission>> {
    let [mut classes, jars] = ["class", "jar"].map(|wanted| with_extension(files, wanted));
    let mut main = None;
    if classes.is_empty() {
        let mut programs = Vec::new();
        for jar in &jars {
            match archive::unpack_jar(jar) {
                Ok(inside) => programs.push((jar, main_class(&inside), inside)),
                Err(Refusal(why)) => return Ok(Some(Submission::nothing(why))),
            }
        }
        if programs.iter().any(|(_, main, _)| main.is_some()) {
            programs.retain(|(_, main, _)| main.is_some());
        }
        let names = File::list(programs.iter().map(|(jar, ..)| *jar));
        ensure!(
            programs.len() <= 1,
            "it is unclear which jar is the program: {names}"
        );
        if let Some((_, named, inside)) = programs.pop() {
            if inside.iter().any(is_source) {
                return from_sources(&inside, "", &[], spec, None).map(Some);
            }
            main = named;
            classes = with_extension(&inside, "class");
        }
    }
    if !classes.is_empty() {
        let files = [classes, jars].concat();
        return Ok(Some(Submission::holding(Content::Classes { files, main })));
    }

    let is_program = |file: &&File| {
        (file.is_native_executable() || file.bytes.starts_with(b"#!")) && file.extension() != "so"
    };
    match files.iter().filter(is_program).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [file] => Ok(Some(Submission::holding(Content::Executable(file.clone())))),
        ref several => bail!(
            "it is unclear which file is the program: {}",
            File::list(several.iter().copied())
        ),
    }
}

fn with_extension(files: &[File], wanted: &str) -> Vec<File> {
    Vec::from_iter(files.iter().filter(|it| it.extension() == wanted).cloned())
}

fn main_class(jar: &[File]) -> Option<String> {
    let manifest = jar.iter().find(|file| file.name() == "MANIFEST.MF")?;
    let text = manifest.text().replace("\r\n", "\n").replace("\n ", "");
    let class = text
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))?;
    Some(class.trim().to_owned())
}

/// Takes `.txt` off source files, since Notepad saves `main.cpp` as `main.cpp.txt`.
fn without_txt(files: &[File]) -> Option<Vec<File>> {
    let rename = |file: &File| {
        let short = file.at(format!("{}{}", file.folder(), file.stem()));
        if file.extension() == "txt" && is_source(&short) {
            short
        } else {
            file.clone()
        }
    };
    let renamed: Vec<_> = files.iter().map(rename).collect();
    renamed.iter().any(is_source).then_some(renamed)
}

/// Fails if the files may well hold a program, in a form that cannot be graded.
fn refuse_to_guess(files: &[File]) -> Result<()> {
    for file in files {
        let (path, extension) = (&file.path, file.extension());
        let start = File::new("", &file.bytes[..file.bytes.len().min(1 << 16)]);
        let signs_of_code = ["#include <", "#include<", "static void main"];
        if extension == "exe" || file.bytes.starts_with(b"MZ") {
            bail!("{path} is a Windows program, which cannot run here; grade its source instead");
        } else if archive::is_archive(file) {
            bail!(
                "{path} is an archive, but not a zip of the usual kind; unpack it and grade the folder"
            );
        } else if OTHER_LANGUAGES.contains(&extension.as_str()) {
            bail!(
                "{path} is not C, C++, Java or Python; give the spec a `[build] run` command for it"
            );
        } else if signs_of_code.iter().any(|sign| start.text().contains(sign)) {
            bail!(
                "{path} seems to hold source code, but its name does not say which language; rename it"
            );
        }
    }
    Ok(())
}
