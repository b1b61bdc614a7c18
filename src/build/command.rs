//! A command of the user's, with copies of the files that it names and of no others.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::executable::Launcher;
use crate::files::{File, kept_inside, read_folder, stays_inside};
use crate::language::{java::Jdk, python};
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::submission::read_file;
use crate::toolchain::installed::{installation, is_system};
use crate::toolchain::{BuildDir, BuildOutcome, Installed};

const CLASS_PATH_OPTIONS: &[&str] = &["-cp", "-classpath", "--class-path"];

pub fn prepare(argv: &[OsString], spec: &Spec, sandbox: &Sandbox) -> Result<BuildOutcome> {
    let (first, args) = argv.split_first().context("the command is empty")?;
    let path = Path::new(first);
    if env::current_exe().is_ok_and(|own| own == path) {
        let program = Program {
            argv: argv.to_vec(),
            ..Program::default()
        };
        return Ok(BuildDir::open(sandbox, &[path.to_owned()])?.finish(program, &[], Vec::new()));
    }

    let is_path = path.components().count() > 1;
    let whole = std::path::absolute(path)?;
    let (build_dir, mut program) =
        if is_path && !is_system(&whole) && installation(&whole).is_empty() {
            let file = read_file(path)?.swap_remove(0);
            let launcher = Launcher::of(&file)?;
            let build_dir = BuildDir::open(sandbox, launcher.readable())?;
            let program = launcher.install(&file, &build_dir)?;
            (build_dir, program)
        } else {
            let tool = Installed::find(if is_path { whole.as_os_str() } else { first });
            let tool =
                tool.with_context(|| format!("there is no command named {}", path.display()))?;
            let (program, readable) = start_of(&tool, spec, sandbox);
            (BuildDir::open(sandbox, &readable)?, program)
        };

    let mut copies = Copies {
        build_dir: &build_dir,
        data: Vec::new(),
        placed: 0,
    };
    if path.ends_with("java") {
        program.argv.extend(copies.for_java(args)?);
    } else {
        for arg in args {
            program.argv.push(copies.for_argument(arg)?);
        }
        copies.for_module(args)?;
    }
    let data = copies.data;
    Ok(build_dir.finish(program, &data, Vec::new()))
}

/// How `tool` is started, and what it must be able to read.
pub fn start_of(tool: &Installed, spec: &Spec, sandbox: &Sandbox) -> (Program, Vec<PathBuf>) {
    let mut program = Program {
        argv: vec![tool.path.clone().into()],
        env: vec![Installed::search_path([tool])],
        follows_clock: false,
    };
    let name = tool.path.file_name().unwrap_or_default().to_string_lossy();
    if name == "java" {
        let jdk = Jdk::beside(&tool.path, sandbox);
        program.argv = jdk.runtime(&spec.limits);
        return (program, jdk.readable());
    }
    if name.starts_with("python") {
        program.env.extend(python::environment());
    }
    (program, tool.readable.clone())
}

struct Copies<'a> {
    build_dir: &'a BuildDir,
    /// The copies for each run's working folder, where a relative path finds them unchanged.
    data: Vec<File>,
    placed: usize,
}

impl Copies<'_> {
    fn for_argument(&mut self, arg: &OsStr) -> Result<OsString> {
        let path = Path::new(arg);
        if path.exists() && !is_system(path) {
            return self.copy(path, |name| !name.ends_with(".toml"));
        }
        // As in `sh -c 'python3 main.py'` or `--input=words.txt`.
        let text = arg.to_string_lossy();
        for word in text.split([' ', '=', ';', '<', '"', '\'']).map(Path::new) {
            if word.is_file() && stays_inside(word) {
                self.copy(word, |_| true)?;
            }
        }
        Ok(arg.to_owned())
    }

    /// Copies the file of a module that is named as in `python3 -m main`.
    fn for_module(&mut self, args: &[OsString]) -> Result<()> {
        for pair in args.windows(2).filter(|pair| pair[0] == "-m") {
            let module = pair[1].to_string_lossy().replace('.', "/");
            self.for_argument(format!("{module}.py").as_ref())?;
        }
        Ok(())
    }

    fn for_java(&mut self, args: &[OsString]) -> Result<Vec<OsString>> {
        let is_class_path = |arg: &OsString| CLASS_PATH_OPTIONS.iter().any(|option| arg == option);
        let runs_file =
            |arg: &OsString| arg == "-jar" || Path::new(arg).extension() == Some("java".as_ref());
        let mut new = Vec::new();
        if !args.iter().any(|arg| is_class_path(arg) || runs_file(arg)) {
            new.extend(["-cp".into(), self.class_path(".".as_ref())?]);
        }
        for (at, arg) in args.iter().enumerate() {
            let follows_option = args[..at].last().is_some_and(is_class_path);
            new.push(if follows_option {
                self.class_path(arg)?
            } else {
                self.for_argument(arg)?
            });
        }
        Ok(new)
    }

    fn class_path(&mut self, list: &OsStr) -> Result<OsString> {
        let is_compiled = |name: &str| name.ends_with(".class") || name.ends_with(".jar");
        let mut places = Vec::new();
        for place in env::split_paths(list) {
            places.push(match place.parent().filter(|_| place.ends_with("*")) {
                Some(folder) => self
                    .place(&Path::new(".").join(folder), is_compiled)?
                    .join("*"),
                None if place.exists() && !is_system(&place) => self.place(&place, is_compiled)?,
                None => place,
            });
        }
        Ok(env::join_paths(places)?)
    }

    /// Copies a file or folder, and returns what the command should call it.
    fn copy(&mut self, path: &Path, wanted: fn(&str) -> bool) -> Result<OsString> {
        if path.is_dir() && env::current_dir()?.starts_with(path.canonicalize()?) {
            return Ok(path.into());
        }
        if !stays_inside(path) {
            return Ok(self.place(path, wanted)?.into());
        }
        let folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let folder = kept_inside(folder);
        for file in read(path, wanted)? {
            let copy = File::new(folder.join(&file.path).to_string_lossy(), file.bytes);
            if !self.data.contains(&copy) {
                self.data.push(copy);
            }
        }
        Ok(path.into())
    }

    /// Copies a file or folder to the build directory, once for all runs.
    fn place(&mut self, path: &Path, wanted: fn(&str) -> bool) -> Result<PathBuf> {
        self.placed += 1;
        let files = read(path, wanted)?;
        for file in &files {
            let copy = file.at(format!("{}/{}", self.placed, file.path));
            self.build_dir.put(&copy)?;
        }
        let folder = self.build_dir.folder().join(self.placed.to_string());
        Ok(if path.is_dir() {
            folder
        } else {
            folder.join(&files[0].path)
        })
    }
}

fn read(path: &Path, wanted: fn(&str) -> bool) -> Result<Vec<File>> {
    if path.is_dir() {
        read_folder(path, wanted)
    } else {
        read_file(path)
    }
}
