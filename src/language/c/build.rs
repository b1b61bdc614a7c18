//! Building C and C++: compile, repair what the errors ask for, and compile again.

use anyhow::Result;

use super::compiler::Compilers;
use super::errors::Errors;
use super::job::{self, BuildMode, CompileJob};
use super::repairs::Repairs;
use super::{edits, includes, windows};
use crate::files::File;
use crate::language::Language;
use crate::process::Program;
use crate::toolchain::{BuildDir, BuildOutcome, BuildRequest, Cache, Toolchain};

const MAX_TRIES: usize = 10;

impl Toolchain for Compilers {
    fn build(&self, request: &BuildRequest) -> Result<BuildOutcome> {
        let BuildRequest {
            sources,
            target,
            settings,
            sandbox,
            ..
        } = *request;
        let mut files = sources.to_vec();
        if target.has_driver {
            files = files.iter().map(edits::without_main).collect();
        }
        files.extend(
            target
                .added
                .iter()
                .filter(|file| file.language().is_some())
                .cloned(),
        );
        let has_cpp = target
            .units
            .iter()
            .any(|path| !path.to_lowercase().ends_with(".c"));
        let compiler = self.get(if has_cpp { Language::Cpp } else { Language::C })?;

        let cache = Cache::open(sandbox);
        let mut readable = compiler.installed.readable.clone();
        readable.extend(cache.as_ref().map(|cache| cache.folder().to_owned()));
        let build_dir = BuildDir::open(sandbox, &readable)?;
        build_dir.put_all(&target.added)?;
        let job = CompileJob {
            build_dir: &build_dir,
            cache: cache.as_ref(),
            compiler,
            files: &files,
            units: &target.units,
            settings,
            by_extension: true,
        };

        let notes = match compile(&job)? {
            Ok(notes) => notes,
            Err(output) => match in_other_language(&job, self, &output)? {
                Some(Ok(notes)) => notes,
                Some(Err(other)) if Errors::of(&output).missing_header().is_some() => {
                    return Ok(failure(&other));
                }
                _ => return Ok(failure(&output)),
            },
        };
        let program = Program {
            argv: vec![build_dir.folder().join(job::PROGRAM).into()],
            env: Vec::new(),
            follows_clock: !settings.flags.iter().any(|flag| flag == "-static"),
        };
        Ok(build_dir.finish(program, &target.data, notes))
    }
}

/// The notes on a program that was built, or the compiler's errors.
fn compile(job: &CompileJob) -> Result<Result<Vec<String>, String>> {
    let is_lenient = job.settings.lenient;
    let mut repairs = if is_lenient {
        Repairs::for_behaviour(job.files)
    } else {
        Repairs::default()
    };
    job.build_dir.put_all(job.files)?;
    let (mut mode, mut shown) = (BuildMode::Fast, None::<(Repairs, String)>);
    for _ in 0..MAX_TRIES {
        let Some(failure) = job.attempt(&repairs, mode)? else {
            return Ok(Ok(repairs.notes()));
        };
        let is_better = |(tried, output): &(Repairs, String)| {
            *tried == repairs || Errors::of(&failure.output).are_progress_on(&Errors::of(output))
        };
        if shown.as_ref().is_none_or(is_better) {
            shown = Some((repairs.clone(), failure.output.clone()));
        }
        if is_lenient && repairs.extend(&failure.output, job.files, job.compiler.language) {
            continue;
        }
        if !failure.was_precompiled {
            break;
        }
        mode = BuildMode::Plain;
    }
    let (_, output) = shown.unwrap_or_default();
    if is_lenient {
        windows::check_is_real_error(&Errors::of(&output), repairs.uses_windows_api())?;
    }
    Ok(Err(output))
}

/// Compiles as the other language: a `.cpp` file may hold C, and a `.c` file C++.
fn in_other_language(
    job: &CompileJob,
    compilers: &Compilers,
    output: &str,
) -> Result<Option<Result<Vec<String>, String>>> {
    let includes_cpp = |file: &File| includes::all(&file.text()).any(|name| !name.contains('.'));
    let other = match job.compiler.language {
        Language::Cpp if job.files.iter().any(includes_cpp) => return Ok(None),
        Language::Cpp if Errors::of(output).missing_header().is_some() => return Ok(None),
        Language::Cpp => Language::C,
        _ => Language::Cpp,
    };
    let Some(compiler) = compilers.get(other).ok().filter(|_| job.settings.lenient) else {
        return Ok(None);
    };
    let job = CompileJob {
        compiler,
        by_extension: false,
        ..*job
    };
    let note = format!(
        "The source builds only as {}, so it was built as that.",
        other.name()
    );
    Ok(Some(
        compile(&job)?.map(|notes| [vec![note], notes].concat()),
    ))
}

fn failure(output: &str) -> BuildOutcome {
    if Errors::of(output).unknown_names() == ["main"] {
        return BuildOutcome::failed("The program has no main function.", "");
    }
    BuildOutcome::does_not_compile(&output.replace(&format!("{}/../", windows::FOLDER), ""))
}
