//! Building a second copy of a program with AddressSanitizer, for the check `memory_safe`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::compiler::Compiler;
use crate::toolchain::{BuildDir, BuildOutcome, Cache, MemoryChecker};

/// The flags for compiling and for linking. The last lets it see past the end of a `vector`.
pub const FLAGS: [&str; 5] = [
    "-fsanitize=address",
    "-g",
    "-O0",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_SANITIZE_VECTOR",
];
/// No student's folder can have this name.
const FOLDER: &str = ".sanitizer";

/// What the linker needs besides [`FLAGS`].
pub fn link_flags(
    build_dir: &BuildDir,
    cache: Option<&Cache>,
    compiler: &Compiler,
) -> Result<Vec<String>> {
    ensure!(
        cfg!(target_os = "linux"),
        "`memory_safe` can be checked only on Linux"
    );
    let source = [("grade_memory.c", include_str!("grade_memory.c"))];
    let object: PathBuf = compiler.support_object(FOLDER, &source, build_dir, cache)?;
    Ok(vec![
        object.display().to_string(),
        "-Wl,--wrap=exit".into(),
        "-ldl".into(),
    ])
}

/// Gives the `plain` program its sanitized twin, which must build since that one did.
pub fn attach(
    mut plain: BuildOutcome,
    twin: impl FnOnce() -> Result<BuildOutcome>,
) -> Result<BuildOutcome> {
    if let BuildOutcome::Built(plain) = &mut plain {
        let built = match twin()? {
            BuildOutcome::Built(built) => built,
            BuildOutcome::Failed(error) => bail!(
                "`memory_safe` needs the compiler's AddressSanitizer, which does not work here: {}",
                error.first_error()
            ),
        };
        plain.memory = MemoryChecker::Sanitizer(built);
    }
    Ok(plain)
}
