//! Building C and C++: compile, repair what the errors ask for, and compile again.

use anyhow::{Result, bail};

use super::compiler::Compilers;
use super::errors::Errors;
use super::job::{self, BuildMode, CompileFailure, CompileJob};
use super::memory::{self, Variant};
use super::repairs::Repairs;
use super::{edits, includes, windows};
use crate::files::{File, name_of};
use crate::language::{Language, code_in};
use crate::process::Program;
use crate::toolchain::{BuildDir, BuildOutcome, BuildRequest, Cache, Toolchain};

const MAX_TRIES: usize = 10;
/// How the headers start that come from libraries, or from standards that a compiler may not have.
const OPTIONAL_HEADERS: &str = "CL/ Eigen/ GL/ SDL SFML/ boost/ catch2/ check.h criterion/ cs50.h curl/ \
    curses.h expected flat_map flat_set fmt/ format generator gmp gtest/ mdspan mpi.h ncurses nlohmann/ \
    omp.h openssl/ print raylib.h readline/ sqlite3.h stacktrace stdbit.h stdckdint.h stdfloat zlib.h";

/// Clang's errors for C++ that GCC builds.
const GCC_ONLY: &[&str] = &[
    "'bits/stdc++.h' file not found",
    "character too large for enclosing character literal type",
];

/// The notes on a program that was built, or the compiler's errors.
pub type Compiled = Result<Vec<String>, String>;

impl Toolchain for Compilers {
    fn build(&self, request: &BuildRequest) -> Result<BuildOutcome> {
        let build = |variant| self.build_one(request, variant);
        memory::with_copies(request.settings.checks_memory, build)
    }
}

impl Compilers {
    fn build_one(&self, request: &BuildRequest, variant: Variant) -> Result<BuildOutcome> {
        let (target, sandbox) = (request.target, request.sandbox);
        let mut files = request.sources.to_vec();
        if target.has_driver {
            files = files.iter().map(edits::without_main).collect();
        }
        files.extend(code_in(&target.added).cloned());
        let has_cpp = target
            .units
            .iter()
            .any(|path| !path.to_lowercase().ends_with(".c"));
        let compiler = self.get(if has_cpp { Language::Cpp } else { Language::C })?;

        let cache = Cache::open(sandbox);
        let mut readable = [Self::readable(), variant.readable()?].concat();
        readable.extend(cache.as_ref().map(|cache| cache.folder().to_owned()));
        let mut build_dir = BuildDir::open(sandbox, &readable)?;
        build_dir.built.toolchain = compiler.name.clone();
        build_dir.put_all(&target.added)?;
        let mut settings = request.settings.clone();
        let flags = &mut settings.flags;
        flags.retain(|flag| variant == Variant::Plain || flag != "-static");
        flags.extend(variant.flags().iter().map(|flag| flag.to_string()));
        flags.extend(variant.object(&build_dir, cache.as_ref(), compiler)?);
        let job = CompileJob {
            build_dir: &build_dir,
            cache: cache.as_ref(),
            compiler,
            files: &files,
            units: &target.units,
            settings: &settings,
            by_extension: true,
        };

        let mut notes = match compile(&job)? {
            Ok(notes) => notes,
            Err(output) => match in_other_language(&job, self, &output)? {
                Some(Ok(notes)) => notes,
                Some(Err(other)) if Errors::of(&output).missing_header().is_some() => {
                    return failure(&other, &files, request.solution);
                }
                _ => return failure(&output, &files, request.solution),
            },
        };
        let is_own_sanitizer =
            |flag: &String| flag.starts_with("-fsanitize=") && flag.contains("address");
        if !settings.checks_memory && settings.flags.iter().any(is_own_sanitizer) {
            notes.push("Leaks were not looked for: the flag `-fsanitize` finds none in the sandbox, but the check `memory_safe` does.".into());
        }
        let program = Program {
            argv: vec![build_dir.folder().join(job::PROGRAM).into()],
            env: Vec::new(),
            follows_clock: !settings.flags.iter().any(|flag| flag == "-static"),
        };
        Ok(build_dir.finish(program, &target.data, notes))
    }
}

fn compile(job: &CompileJob) -> Result<Compiled> {
    job.build_dir.put_all(job.files)?;
    let attempt = |repairs: &Repairs, mode| job.attempt(repairs, mode);
    with_repairs(
        job.files,
        job.compiler.language,
        job.settings.lenient,
        attempt,
    )
}

/// Makes an `attempt` to build `files`, and again with each repair that its errors ask for.
pub fn with_repairs(
    files: &[File],
    language: Language,
    is_lenient: bool,
    attempt: impl Fn(&Repairs, BuildMode) -> Result<Option<CompileFailure>>,
) -> Result<Compiled> {
    let mut repairs = if is_lenient {
        Repairs::for_behaviour(files)
    } else {
        Repairs::default()
    };
    let (mut mode, mut shown) = (BuildMode::Fast, None::<(Repairs, String)>);
    for _ in 0..MAX_TRIES {
        let Some(failure) = attempt(&repairs, mode)? else {
            return Ok(Ok(repairs.notes()));
        };
        let is_better = |(tried, output): &(Repairs, String)| {
            *tried == repairs || Errors::of(&failure.output).are_progress_on(&Errors::of(output))
        };
        if shown.as_ref().is_none_or(is_better) {
            shown = Some((repairs.clone(), failure.output.clone()));
        }
        if is_lenient && repairs.extend(&failure.output, files, language) {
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
) -> Result<Option<Compiled>> {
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

/// The student's failed build, or an error if the machine lacks a library.
pub fn failure(
    output: &str,
    files: &[File],
    solution: &dyn Fn() -> Vec<File>,
) -> Result<BuildOutcome> {
    let errors = Errors::of(output);
    if let Some(header) = errors
        .missing_header()
        .filter(|header| is_library(header, files, &solution()))
    {
        bail!(
            "the program includes <{header}>, which this machine's compiler lacks; install it and grade again"
        );
    }
    let lacks_library = |line: &&str| !line.starts_with(' ') && line.contains("cannot find -l");
    if let Some(line) = output.lines().find(lacks_library) {
        bail!("the build needs a library that this machine lacks: {line}");
    }
    if let Some(words) = GCC_ONLY.iter().find(|words| errors.mention(&[words])) {
        bail!("the program needs GCC, since this machine's Clang says: {words}");
    }
    if errors.unknown_names() == ["main"] {
        return Ok(BuildOutcome::failed(
            "The program has no main function.",
            "",
        ));
    }
    Ok(BuildOutcome::does_not_compile(
        &output.replace(&format!("{}/../", windows::FOLDER), ""),
    ))
}

/// Whether a missing `header` is a well-known one, or one that the model solution takes from outside.
fn is_library(header: &str, files: &[File], solution: &[File]) -> bool {
    let in_brackets = files
        .iter()
        .any(|file| file.text().contains(&format!("<{header}>")));
    let is_well_known = OPTIONAL_HEADERS.split(' ').any(|start| {
        header.strip_prefix(start).is_some_and(|rest| {
            rest.is_empty() || header.contains('/') || ["SDL", "gmp", "ncurses"].contains(&start)
        })
    });
    let includes_it = |file: &File| includes::all(&file.text()).any(|name| name == header);
    let is_own = solution.iter().any(|file| file.name() == name_of(header));
    !is_own && (is_well_known && in_brackets || solution.iter().any(includes_it))
}
