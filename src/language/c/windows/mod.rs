//! Stand-ins for the headers and console functions of Windows compilers.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::compiler::Compiler;
use super::errors::Errors;
use super::standard;
use crate::files::File;
use crate::language::syntax::lists;
use crate::toolchain::{BuildDir, Cache};

/// Where the stand-ins are written, beside the source.
pub const FOLDER: &str = ".windows";
pub const EXTRAS: &str = "grade_extras.h";

const SUPPORT: [(&str, &str); 5] = [
    ("grade_conio.h", include_str!("grade_conio.h")),
    ("grade_tchar.h", include_str!("grade_tchar.h")),
    ("grade_windows.h", include_str!("grade_windows.h")),
    (EXTRAS, include_str!("grade_extras.h")),
    ("grade_library.c", include_str!("grade_library.c")),
];

/// Headers with the same stand-in, and its text.
const STAND_INS: &[(&str, &str)] = &[
    ("conio.h conio2.h", "#include <grade_conio.h>"),
    (
        "windows.h synchapi.h winbase.h wincon.h windef.h winuser.h",
        "#include <grade_windows.h>",
    ),
    ("tchar.h", "#include <grade_tchar.h>"),
    ("stdafx.h", "#include <stdio.h>\n#include <grade_tchar.h>"),
    ("process.h", "#include <stdlib.h>"),
    (
        "crtdbg.h direct.h dos.h framework.h io.h mmsystem.h pch.h sdkddkver.h targetver.h",
        "",
    ),
];

/// The parts of [`EXTRAS`] that change a standard function, each with its note.
pub const BEHAVIOUR: &[(&str, &str)] = &[
    (
        "fflush",
        "fflush(stdin) was made to discard the rest of the line, as on Windows.",
    ),
    (
        "rewind",
        "rewind(stdin) was made to discard the rest of the line, as on Windows.",
    ),
    ("rand", "rand() was made to stop at 32767, as on Windows."),
];

const WITHOUT_STAND_IN: &[&str] = &[
    "afx.h",
    "atlstr.h",
    "commctrl.h",
    "graphics.h",
    "intrin.h",
    "shellapi.h",
    "shlobj.h",
    "strsafe.h",
    "winbgim.h",
    "winsock.h",
    "winsock2.h",
];
/// Parts of names that only the Windows API has.
const API_WORDS: &[&str] = &[
    "CONSOLE_",
    "Console",
    "ENABLE_",
    "GetSystem",
    "GetUser",
    "INPUT_RECORD",
    "KEY_EVENT",
    "MB_",
    "QueryPerformance",
    "SW_",
    "SWP_",
    "ShellExecute",
    "VK_",
    "WS_",
    "Window",
];

pub fn support_files() -> impl Iterator<Item = File> {
    SUPPORT
        .iter()
        .map(|(name, text)| File::new(format!("{FOLDER}/{name}"), *text))
}

pub fn is_stand_in(name: &str) -> bool {
    fixed_stand_in(&name.to_lowercase()).is_some()
}

fn fixed_stand_in(name: &str) -> Option<&'static str> {
    let found = STAND_INS.iter().find(|(names, _)| lists(names, name));
    found.map(|(_, text)| *text)
}

/// The text of a header that gives what Windows finds for `#include <written>`.
pub fn stand_in(written: &str, files: &[File]) -> Option<String> {
    let is_plain = |part: &str| !["", ".", ".."].contains(&part);
    if written.len() > 200 || !written.split('/').all(is_plain) {
        return None;
    }
    let path = written.to_lowercase().replace('\\', "/");
    let name = path.rsplit('/').next()?;
    if let Some(own) = files.iter().find(|file| file.name().to_lowercase() == name) {
        let up = "../".repeat(written.split('/').count());
        return Some(format!("#include \"{up}{}\"\n", own.path));
    }
    if let Some(text) = fixed_stand_in(name) {
        return Some(format!("{text}\n"));
    }
    if standard::is_header(&path) && path != written {
        return Some(format!("#include <{path}>\n"));
    }
    let modern = name
        .strip_suffix(".h")
        .filter(|stem| standard::is_cpp_header(stem))?;
    Some(format!("#include <{modern}>\nusing namespace std;\n"))
}

/// Whether [`EXTRAS`] has a part that provides `name`.
pub fn is_extra(name: &str) -> bool {
    include_str!("grade_extras.h").contains(&format!("defined(GRADE_{name})"))
        && BEHAVIOUR.iter().all(|(other, _)| *other != name)
}

/// The object file with the functions behind the stand-ins.
pub fn library(
    build_dir: &BuildDir,
    cache: Option<&Cache>,
    compiler: &Compiler,
) -> Result<PathBuf> {
    compiler.support_object(FOLDER, &SUPPORT, build_dir, cache)
}

/// Fails if the source may well build on Windows, with something that has no stand-in.
pub fn check_is_real_error(errors: &Errors, uses_api: bool) -> Result<()> {
    let header = errors
        .missing_header()
        .filter(|name| WITHOUT_STAND_IN.contains(&name.to_lowercase().as_str()));
    let is_api = |name: &&str| {
        uses_api
            && name.starts_with(char::is_uppercase)
            && API_WORDS.iter().any(|word| name.contains(word))
    };
    if let Some(name) = header.or_else(|| errors.unknown_names().into_iter().find(is_api)) {
        bail!(
            "the program needs {name}, which only Windows has; grade it by hand, or a copy without that"
        );
    }
    Ok(())
}
