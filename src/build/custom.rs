//! Any other language, through the spec's own `command` and `run`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::command;
use crate::files::File;
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::toolchain::{BuildDir, BuildOutcome, Installed, ToolOutcome};

/// The shell's exit codes for a command that it cannot find or start.
const CANNOT_START: [i32; 2] = [126, 127];
const MAX_DATA_BYTES: usize = 256 << 10;

pub fn build(
    sources: &[File],
    others: &[File],
    spec: &Spec,
    sandbox: &Sandbox,
) -> Result<BuildOutcome> {
    let run = spec
        .build
        .run
        .as_deref()
        .and_then(shlex::split)
        .unwrap_or_default();
    let (first, args) = run
        .split_first()
        .context("`[build] run` is empty, or has an open quote")?;
    let script = spec.build.command.as_deref().unwrap_or_default();
    let is_name = |word: &&str| !word.is_empty() && !word.contains('/');
    let words = script
        .split([' ', '\n', ';', '&', '|', '('])
        .filter(is_name);
    let tools: Vec<_> = words.filter_map(Installed::find).collect();

    let runner = Installed::find(first).filter(|_| !first.contains('/') || first.starts_with('/'));
    let (mut program, mut readable) = match &runner {
        Some(runner) => command::start_of(runner, spec, sandbox),
        None => (Program::default(), Vec::new()),
    };
    readable.extend(tools.iter().flat_map(|tool| tool.readable.clone()));
    let build_dir = BuildDir::open(sandbox, &readable)?;
    build_dir.put_all(sources.iter().chain(others))?;

    if !script.is_empty() {
        let argv = ["/bin/sh", "-c", script].map(OsString::from).into();
        if let ToolOutcome::Failed { code, output } =
            build_dir.run(argv, &[Installed::search_path(&tools)])?
        {
            if CANNOT_START.contains(&code) {
                bail!("the spec's build command cannot be run: {}", output.trim());
            }
            return Ok(BuildOutcome::does_not_compile(&output));
        }
    }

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
        match in_build_dir(first) {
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
    Ok(build_dir.finish(program, &data, Vec::new()))
}
