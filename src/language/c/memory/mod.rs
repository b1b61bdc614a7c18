//! The copies of a program that the check `memory_safe` runs. AddressSanitizer sees past the end of any
//! array. Valgrind sees that only on the heap, but also finds leaks, and values that were never set.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::compiler::Compiler;
use super::valgrind;
use crate::toolchain::{BuildDir, BuildOutcome, Cache, CheckedCopies, MemoryChecker};

/// The file in the working folder to which either tool writes.
pub const MEMORY_FILE: &str = ".memory";
/// No student's folder can have this name.
const FOLDER: &str = ".sanitizer";

/// What a build of a program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    Sanitized,
    ForValgrind,
}

impl Variant {
    /// The flags for compiling and for linking, which come after the spec's.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Plain => &[],
            // The last lets it see past the end of a `vector`.
            Self::Sanitized => &[
                "-fsanitize=address",
                "-g",
                "-O0",
                "-fno-omit-frame-pointer",
                "-D_GLIBCXX_SANITIZE_VECTOR",
            ],
            // Older versions of Valgrind give up on Clang's newer form of line numbers.
            Self::ForValgrind => &["-fno-sanitize=all", "-gdwarf-4", "-O0"],
        }
    }

    /// The object file to link with it.
    pub fn object(
        self,
        build_dir: &BuildDir,
        cache: Option<&Cache>,
        compiler: &Compiler,
    ) -> Result<Option<String>> {
        if self != Self::Sanitized {
            return Ok(None);
        }
        let source = [("grade_memory.c", include_str!("grade_memory.c"))];
        let object = compiler.support_object(FOLDER, &source, build_dir, cache)?;
        Ok(Some(object.display().to_string()))
    }

    /// What its workspace must show besides the compilers.
    pub fn readable(self) -> Result<Vec<PathBuf>> {
        match self {
            Self::ForValgrind => Ok(valgrind::find()?.readable),
            _ => Ok(Vec::new()),
        }
    }
}

/// Builds the plain program and, if they `are_wanted`, its copies, which must build if that does.
pub fn with_copies(
    are_wanted: bool,
    build: impl Fn(Variant) -> Result<BuildOutcome>,
) -> Result<BuildOutcome> {
    if !are_wanted {
        return build(Variant::Plain);
    }
    let valgrind = valgrind::find()?;
    let mut plain = match build(Variant::Plain)? {
        BuildOutcome::Built(plain) => plain,
        failed => return Ok(failed),
    };
    let copy = |variant, tool: &str| match build(variant)? {
        BuildOutcome::Built(built) => Ok(*built),
        BuildOutcome::Failed(error) => {
            bail!(
                "`memory_safe` needs {tool}, which does not work here: {}",
                error.first_error()
            )
        }
    };
    let sanitized = copy(Variant::Sanitized, "the compiler's AddressSanitizer")?;
    let mut watched = copy(Variant::ForValgrind, "a build for Valgrind")?;
    let is_direct = Path::new(&watched.program.argv[0]).starts_with(watched.workspace.folder());
    let options = valgrind::OPTIONS.map(OsString::from).into_iter();
    let command = [
        valgrind.path.into(),
        format!("--xml-file={MEMORY_FILE}").into(),
    ];
    (watched.program.argv).splice(..0, command.into_iter().chain(options));
    plain.memory = MemoryChecker::Copies(Box::new(CheckedCopies {
        sanitized,
        under_valgrind: is_direct.then_some(watched),
    }));
    Ok(BuildOutcome::Built(plain))
}
