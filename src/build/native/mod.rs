//! C and C++.

mod compiler;
mod conversions;
mod edits;
mod errors;
mod includes;
mod job;
mod linker;
mod precompiled;
mod repairs;
mod standard;
mod windows;

use anyhow::Result;

pub use compiler::Compilers;

use self::errors::Errors;
use self::job::{CompileJob, Pace};
use self::repairs::Repairs;
use super::BuildOutcome;
use super::build_dir::BuildDir;
use super::cache::Cache;
use crate::language::Language;
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::submission::{ContentPlan, File};

const MAX_TRIES: usize = 10;

pub fn build(
    compilers: &Compilers,
    sources: &[File],
    plan: &ContentPlan,
    spec: &Spec,
    sandbox: &Sandbox,
) -> Result<BuildOutcome> {
    let mut files = sources.to_vec();
    if plan.has_driver {
        files = files.iter().map(edits::without_main).collect();
    }
    files.extend(
        plan.added
            .iter()
            .filter(|file| file.language().is_some())
            .cloned(),
    );
    let has_cpp = plan
        .units
        .iter()
        .any(|path| !path.to_lowercase().ends_with(".c"));
    let compiler = compilers.get(if has_cpp { Language::Cpp } else { Language::C })?;

    let cache = Cache::open(sandbox);
    let mut readable = compiler.installed.readable.clone();
    readable.extend(cache.as_ref().map(|cache| cache.folder().to_owned()));
    let build_dir = BuildDir::open(sandbox, &readable)?;
    build_dir.put_all(&plan.added)?;
    let job = CompileJob {
        build_dir: &build_dir,
        cache: cache.as_ref(),
        compiler,
        files: &files,
        units: &plan.units,
        settings: &spec.build,
        by_extension: true,
    };

    let notes = match compile(&job)? {
        Ok(notes) => notes,
        Err(output) => match in_other_language(&job, compilers, &output)? {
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
        follows_clock: !spec.build.flags.iter().any(|flag| flag == "-static"),
    };
    Ok(build_dir.finish(program, &plan.data, notes))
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
    let (mut pace, mut shown) = (Pace::Quick, None::<(Repairs, String)>);
    for _ in 0..MAX_TRIES {
        let Some(failure) = job.attempt(&repairs, pace)? else {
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
        pace = Pace::Plain;
    }
    let (_, output) = shown.unwrap_or_default();
    if is_lenient {
        windows::check_is_real_error(&Errors::of(&output), repairs.uses_windows_api())?;
    }
    Ok(Err(output))
}

/// C in a `.cpp` file may build only as C, and C++ in a `.c` file only as C++.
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
