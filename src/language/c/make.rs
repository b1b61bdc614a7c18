//! C and C++ that a spec's own command builds, such as `make`, with the repairs of our own build.
//!
//! The command finds stand-ins for the compilers first on its `PATH`. Each adds the repairs' flags.

use std::ffi::OsString;

use anyhow::{Context, Result};

use super::build::{failure, with_repairs};
use super::compiler::{C_NAMES, CPP_NAMES, Compilers, OLD_C};
use super::job::{CompileFailure, LINE_TABLES};
use super::memory::Variant;
use super::repairs::Repairs;
use super::windows;
use crate::files::File;
use crate::language::Language;
use crate::toolchain::{BuildDir, BuildOutcome, Installed};

/// The folder of the stand-ins. No student's can have this name.
pub const FOLDER: &str = ".compilers";

/// The C and C++ files of a submission, and the compilers that a command may call for them.
pub struct Project {
    files: Vec<File>,
    pub compilers: Vec<(&'static str, Installed)>,
}

impl Project {
    /// `None` if there is no C or C++ among `files`.
    pub fn of<'a>(files: impl IntoIterator<Item = &'a File>) -> Option<Self> {
        let is_c = |file: &&File| file.language().map(Language::family) == Some(Language::Cpp);
        let files: Vec<_> = files.into_iter().filter(is_c).cloned().collect();
        let compilers = C_NAMES
            .into_iter()
            .chain(CPP_NAMES)
            .filter_map(|name| Some((name, Installed::find(name)?)));
        (!files.is_empty()).then(|| Self {
            files,
            compilers: compilers.collect(),
        })
    }

    /// Runs the `command`, which returns its output if it fails, until no repair is left to try.
    /// Returns the notes on the program, or its failure.
    pub fn build(
        &self,
        build_dir: &BuildDir,
        is_lenient: bool,
        variant: Variant,
        solution: &dyn Fn() -> Vec<File>,
        command: impl Fn() -> Result<Option<String>>,
    ) -> Result<Result<Vec<String>, BuildOutcome>> {
        let is_cpp = |file: &File| file.language() == Some(Language::Cpp) && !file.is_header();
        let language = if self.files.iter().any(is_cpp) {
            Language::Cpp
        } else {
            Language::C
        };
        let compilers = Compilers::default();
        let attempt = |repairs: &Repairs, _| {
            build_dir.put_all(&repairs.files(&self.files))?;
            let mut linked: Vec<OsString> = Vec::new();
            if repairs.uses_windows() {
                linked.push(windows::library(build_dir, None, compilers.get(language)?)?.into());
            }
            // Windows has the mathematical functions in its C library.
            linked.extend(is_lenient.then(|| "-lm".into()));
            if variant != Variant::Plain {
                let object = variant.object(build_dir, None, compilers.get(language)?)?;
                linked.extend(object.map(OsString::from));
            }
            for (name, compiler) in &self.compilers {
                let script = stand_in(
                    name,
                    compiler,
                    repairs,
                    is_lenient,
                    variant.flags(),
                    &linked,
                    build_dir,
                );
                let script = script.context("a path cannot be written in a shell script")?;
                build_dir.put(&File::new(format!("{FOLDER}/{name}"), script))?;
            }
            Ok(command()?.map(|output| CompileFailure {
                output,
                was_precompiled: false,
            }))
        };
        Ok(
            match with_repairs(&self.files, language, is_lenient, attempt)? {
                Ok(notes) => Ok(notes),
                Err(output) => Err(failure(&output, &self.files, solution)?),
            },
        )
    }
}

/// A script that calls `compiler` with the flags of `repairs` and the `extra` ones, and with
/// `linked` when it links.
fn stand_in(
    name: &str,
    compiler: &Installed,
    repairs: &Repairs,
    is_lenient: bool,
    extra: &[&str],
    linked: &[OsString],
    build_dir: &BuildDir,
) -> Option<String> {
    let language = if name.ends_with("++") {
        Language::Cpp
    } else {
        Language::C
    };
    let whole = |flag: String| match flag.as_str() {
        windows::FOLDER => build_dir.folder().join(flag).display().to_string(),
        _ => flag,
    };
    let flags: Vec<_> = repairs.flags(language).into_iter().map(whole).collect();
    let standard = repairs.standard.filter(|_| language == Language::Cpp);
    let flags = flags.iter().map(String::as_str).chain(standard);
    let flags = shlex::try_join(flags.chain(extra.iter().copied())).ok()?;
    let linked = shlex::try_join(linked.iter().filter_map(|word| word.to_str())).ok()?;
    let old_c = if is_lenient && language == Language::C {
        OLD_C.join(" ")
    } else {
        String::new()
    };
    let compiler = shlex::try_quote(compiler.path.to_str()?).ok()?;
    Some(format!(
        r#"#!/bin/sh
case " $* " in *" -Werror"*) ;; *) set -- {old_c} "$@" ;; esac
set -- {LINE_TABLES} "$@"
case " $* " in *" -c "* | *" -E "* | *" -S "* | *" -M "* | *" -MM "*) ;; *) set -- "$@" -x none {linked} ;; esac
exec {compiler} "$@" {flags}
"#
    ))
}
