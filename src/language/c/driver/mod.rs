//! The driver for C and C++. It is appended to the student's main file, where it sees all that
//! the file declares, so that no header is needed and one compilation does for all calls.

mod blame;
mod calls;

use std::collections::BTreeSet;

use anyhow::Result;

use super::{edits, standard};
use crate::files::File;
use crate::language::driver::{Call, DriverRequest, DriverRules, defined_in, with_empty_main};
use crate::language::syntax::definitions::{self, Definition};
use crate::language::syntax::{Tree, tree_of};
use crate::language::{Language, SourceFile, code_in};
use crate::toolchain::{BuildOutcome, BuildRequest, BuildTarget};

pub const RULES: DriverRules = DriverRules {
    build,
    blame: blame::blame,
    frameworks: &[],
    require: |_| Ok(()),
    frameworks_for: |_| Vec::new(),
    has_tests: |_| false,
};

const SUPPORT: [(&str, &str); 3] = [
    ("grade_driver.h", include_str!("grade_driver.h")),
    ("grade_values.h", include_str!("grade_values.h")),
    ("grade_values.hpp", include_str!("grade_values.hpp")),
];
/// With its number, the name of a call's function, and of its file in the compiler's messages.
const CALL: &str = "grade_call_";
/// The warnings that the driver's code, or an emptied `main`, would bring.
const QUIET: [&str; 6] = [
    "return-type",
    "unused-variable",
    "unused-value",
    "unused-function",
    "unused-parameter",
    "pedantic",
];

/// The flags that leave out the functions which no call reaches.
const ONLY_REACHED: [&str; 3] = [
    "-ffunction-sections",
    "-fdata-sections",
    "-Wl,--gc-sections",
];

fn quiet() -> String {
    QUIET
        .map(|warning| format!("#pragma GCC diagnostic ignored \"-W{warning}\"\n"))
        .concat()
}

fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    let BuildRequest {
        sources, target, ..
    } = request.program;
    let code = code_in(&target.added);
    let read = |file| SourceFile::read(&with_empty_main(file));
    let files: Vec<SourceFile> = sources.iter().chain(code).map(read).collect();
    let (included, units) = arrange(request, &files);

    let trees: Vec<Tree> = files.iter().filter_map(|one| tree_of(&one.file)).collect();
    let defined: Vec<Definition> = trees.iter().flat_map(definitions::of).collect();
    let is_main = |name: &str| (defined.iter()).any(|one| one.is_main() && one.name.text() == name);

    // The main file may be included too, as a template's is by its header.
    let mut driver = String::from("\n\n#if __INCLUDE_LEVEL__ == 0\n");
    for path in &included {
        driver += &format!(
            "#include \"{}{path}\"\n",
            "../".repeat(target.main.matches('/').count())
        );
    }
    driver += &calls::source(request, &files, &defined);
    driver += "#endif\n";
    let has_warnings = request
        .program
        .settings
        .flags
        .iter()
        .any(|flag| flag.starts_with("-W"));
    let edited = |file: &File| {
        let mut edited = file.clone();
        if files
            .iter()
            .any(|one| one.file.path == file.path && one.has_main)
        {
            edited = edits::replace(&with_empty_main(file), |words| {
                (words.get(1) == Some(&"(") && is_main(words[0])).then(|| "main_of_student".into())
            });
            if has_warnings {
                edited.bytes.splice(..0, (quiet() + "#line 1\n").bytes());
            }
        }
        if file.path == target.main {
            edited.bytes.extend(driver.bytes());
        } else if file.is_header() && !included.is_empty() {
            // A header without a guard is now seen by two of the student's files in one unit.
            edited.bytes.extend(b"\n\n#pragma once\n");
        }
        edited
    };
    let folder = File::new(&target.main, []).folder().to_owned();
    let support = SUPPORT.map(|(name, text)| File::new(format!("{folder}{name}"), text));
    let sources: Vec<File> = sources.iter().map(edited).collect();
    let target = BuildTarget {
        units,
        added: target.added.iter().map(edited).chain(support).collect(),
        has_driver: false,
        ..target.clone()
    };
    let build_with = |settings: &_| {
        request.toolchain.build(&BuildRequest {
            sources: &sources,
            target: &target,
            settings,
            ..request.program
        })
    };
    // The compiler works out `abs(-3)` by itself, even if the student wrote an `abs`. In C++ that
    // takes a name from the library's headers, and a flag would cost the precompiled ones.
    let mut settings = request.program.settings.clone();
    let may_be_built_in =
        |name: &&str| target.main.ends_with(".c") || standard::header_for(name, false).is_some();
    let functions = calls::global_functions(&defined);
    if functions.iter().any(may_be_built_in) {
        settings.flags.push("-fno-builtin".into());
    }
    match build_with(&settings)? {
        BuildOutcome::Failed(error) if blame::lacks_for_student(&error.output) => {
            settings.flags.extend(ONLY_REACHED.map(String::from));
            build_with(&settings)
        }
        outcome => Ok(outcome),
    }
}

/// Finds what the calls need and the main file does not declare. Returns the files to include
/// after it, and those to compile.
fn arrange(request: &DriverRequest, files: &[SourceFile]) -> (Vec<String>, Vec<String>) {
    let target = request.program.target;
    let used: BTreeSet<&str> = request
        .calls()
        .flat_map(Call::names)
        .map(|one| one.name)
        .collect();
    let (mut seen, mut others): (Vec<_>, Vec<_>) =
        files.iter().partition(|one| one.file.path == target.main);
    others.sort_by_key(|one| !one.file.is_header());
    let (mut included, mut units) = (Vec::new(), target.units.clone());
    for other in others {
        let is_seen = |seen: &[&SourceFile], file: &SourceFile| {
            seen.iter().any(|one| one.file.path == file.file.path)
        };
        let includes = Language::Cpp.project.includes;
        while let Some(next) = files
            .iter()
            .find(|file| !is_seen(&seen, file) && seen.iter().any(|one| includes(one, file)))
        {
            seen.push(next);
        }
        let path = &other.file.path;
        let offered = if other.file.is_header() {
            other.mentions.clone()
        } else {
            defined_in(&other.file)
        };
        let mut wanted = offered
            .iter()
            .filter(|name| used.contains(name.as_str()))
            .peekable();
        if is_seen(&seen, other) || wanted.peek().is_none() {
            continue;
        }
        if wanted.any(|name| seen.iter().all(|one| !one.mentions.contains(name))) {
            units.retain(|unit| unit != path);
            included.push(path.clone());
            seen.push(other);
        } else if !other.file.is_header() && !units.contains(path) {
            units.push(path.clone());
        }
    }
    (included, units)
}
