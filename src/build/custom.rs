//! Any other language, through the spec's own `command` and `run`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};

use super::command;
use crate::files::File;
use crate::language::c::make;
use crate::language::c::memory::Variant;
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::toolchain::{BuildDir, BuildOutcome, Installed, ToolOutcome};

/// The shell's exit codes for a command that it cannot find or start.
const CANNOT_START: [i32; 2] = [126, 127];
const MAX_DATA_BYTES: usize = 256 << 10;

/// Whether the copies for `memory_safe` are wanted, and the spec's `command` can make them.
pub fn checks_memory(sources: &[File], spec: &Spec) -> bool {
    spec.build.checks_memory && spec.build.command.is_some() && make::Project::of(sources).is_some()
}

/// Builds with the spec's `command`, for the program that the command `run` starts.
pub fn build(
    sources: &[File],
    others: &[File],
    run: &str,
    spec: &Spec,
    sandbox: &Sandbox,
    solution: &dyn Fn() -> Vec<File>,
    variant: Variant,
) -> Result<BuildOutcome> {
    let run = shlex::split(run).unwrap_or_default();
    let (first, args) = run
        .split_first()
        .context("`[build] run` is empty, or has an open quote")?;
    let script = spec.build.command.as_deref().unwrap_or_default();
    let is_name = |word: &&str| !word.is_empty() && !word.contains('/');
    let words = script
        .split([' ', '\n', ';', '&', '|', '('])
        .filter(is_name);
    let mut tools: Vec<_> = words.filter_map(Installed::find).collect();

    let runner = Installed::find(first).filter(|_| !first.contains('/') || first.starts_with('/'));
    let (mut program, mut readable) = match &runner {
        Some(runner) => command::start_of(runner, spec, sandbox),
        None => (Program::default(), Vec::new()),
    };
    let project = make::Project::of(sources.iter().chain(others)).filter(|_| !script.is_empty());
    tools.extend(
        project
            .iter()
            .flat_map(|project| &project.compilers)
            .map(|(_, compiler)| compiler.clone()),
    );
    readable.extend(tools.iter().flat_map(|tool| tool.readable.clone()));
    readable.extend(variant.readable()?);
    let build_dir = BuildDir::open(sandbox, &readable)?;
    for file in others {
        // Whatever was made from the source must look older than it, so that `make` makes it anew.
        let path = build_dir.put(&with_unix_lines(file))?;
        fs::File::open(path)?.set_modified(SystemTime::now() - Duration::from_secs(60))?;
    }
    build_dir.put_all(sources)?;

    let command = || run_command(script, &tools, &build_dir);
    let built = match &project {
        Some(project) => {
            project.build(&build_dir, spec.build.lenient, variant, solution, command)?
        }
        None if script.is_empty() => Ok(Vec::new()),
        None => command()?.map_or(Ok(Vec::new()), |output| {
            Err(BuildOutcome::does_not_compile(&output))
        }),
    };
    let notes = match built {
        Ok(notes) => notes,
        Err(failure) => return Ok(failure),
    };

    let in_build_dir = |word: &String| {
        let path = build_dir.folder().join(word);
        (!word.is_empty() && Path::new(word).is_relative() && path.exists())
            .then(|| path.into_os_string())
    };
    let is_missing =
        |word: &&String| spec.hand_in.files.contains(word) && in_build_dir(word).is_none();
    if let Some(name) = args.iter().find(is_missing) {
        return Ok(BuildOutcome::failed(
            &format!("The submission has no {name}."),
            "",
        ));
    }
    if runner.is_none() {
        match in_build_dir(first).or_else(|| in_build_dir(&format!("{first}.exe"))) {
            Some(path) => program.argv.push(path),
            None if first.contains('/') => {
                return Ok(BuildOutcome::failed(
                    &format!("There is no {first} to run."),
                    "",
                ));
            }
            None => bail!("{first}, which the spec's `[build] run` needs, is not installed"),
        }
    }
    program.argv.extend(
        args.iter()
            .map(|word| in_build_dir(word).unwrap_or(word.into())),
    );

    let mut size = 0;
    // A test runner, for one, expects the sources in the folder that it starts in.
    let small = sources
        .iter()
        .chain(others)
        .filter(|file| file.bytes.len() <= MAX_DATA_BYTES);
    let data: Vec<_> = small
        .cloned()
        .take_while(|file| {
            size += file.bytes.len().max(1 << 12);
            size <= 4 * MAX_DATA_BYTES
        })
        .collect();
    Ok(build_dir.finish(program, &data, notes))
}

/// Runs the spec's build command, and returns its output if it fails by the student's fault.
fn run_command(script: &str, tools: &[Installed], build_dir: &BuildDir) -> Result<Option<String>> {
    let (name, usual) = Installed::search_path(tools);
    let mut search_path = build_dir.folder().join(make::FOLDER).into_os_string();
    search_path.extend([":".as_ref(), usual.as_os_str()]);
    let argv = ["/bin/sh", "-c", script].map(OsString::from).into();
    let env = [(name, search_path)];
    let ToolOutcome::Failed { code, output } = build_dir.run(argv, &env)? else {
        return Ok(None);
    };
    let lacks_tool = |line: &str| line.starts_with("make") && line.ends_with("] Error 127");
    if CANNOT_START.contains(&code) || output.lines().any(lacks_tool) {
        bail!("the spec's build command cannot be run: {}", output.trim());
    }
    // In a UTF-8 locale, GCC puts names in curly quotes.
    Ok(Some(output.replace(['‘', '’'], "'")))
}

/// `file` without Windows' line ends, if `make` or a shell would take them for part of a word.
fn with_unix_lines(file: &File) -> File {
    if file.name().eq_ignore_ascii_case("makefile") || ["mk", "sh"].contains(&&*file.extension()) {
        return File::new(&file.path, file.text().replace("\r\n", "\n"));
    }
    file.clone()
}
