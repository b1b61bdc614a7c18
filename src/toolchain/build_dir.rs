//! A workspace with a submission's files in it, where compilers run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::message::{self, BuildError};
use crate::error::GradeError;
use crate::files::{File, name_of};
use crate::process::{Ending, Limit, Program, Sandbox, Service, Tool, WarmProgram, Workspace, os};

/// What compilers say when the machine, not the source, is at fault.
const MACHINE_FAULTS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Cannot allocate memory",
    "Resource temporarily unavailable",
    "Too many open files",
    "signal terminated program",
    "terminated with signal",
    "internal compiler error",
    "cannot execute",
    "cannot find 'ld'",
    "virtual memory exhausted",
    "out of memory allocating",
    "Error occurred during initialization of VM",
    "insufficient memory for the Java Runtime",
    "An exception has occurred in the compiler",
    "The system is out of resources",
    "error while loading shared libraries",
];

pub enum BuildOutcome<T = Built> {
    Built(Box<T>),
    /// The student's fault: no program, an archive that is refused, or a compile error.
    Failed(BuildError),
}

pub struct Built {
    pub workspace: Workspace,
    pub program: Program,
    /// A quicker way to start it many times, if it cannot tell the difference.
    pub warm: Option<WarmProgram>,
    /// Data files that came with the submission, for each run's working folder.
    pub data: Vec<(String, Vec<u8>)>,
    pub notes: Vec<String>,
    /// The name and version of the compiler or interpreter, where `grade` chose it.
    pub toolchain: Option<String>,
    /// The folder, below the working folder, of a script that looks for files beside itself.
    pub script_folder: String,
    pub memory: MemoryChecker,
    /// The student's C and C++ files, from which a crash or a memory error is quoted.
    pub c_sources: Vec<File>,
    pub later_version: LaterVersion,
    /// The processor time that its test framework may take to start.
    pub startup_seconds: f64,
}

/// Reads the trace of an exception, and names the language's version that would not have raised it.
pub type LaterVersion = Box<dyn Fn(&[String]) -> Option<String> + Send + Sync>;

/// How a program's use of memory can be checked.
pub enum MemoryChecker {
    /// It cannot be, as when only a binary was submitted.
    None,
    /// Its language allows no memory errors.
    Language,
    /// By running these copies of it.
    Copies(Box<CheckedCopies>),
}

/// Each tool sees errors that the other does not.
pub struct CheckedCopies {
    pub sanitized: Built,
    /// `None` if the spec's own command starts the program through another.
    pub under_valgrind: Option<Built>,
}

impl Built {
    /// Adds a file to its build directory.
    pub fn put(&self, file: &File) -> Result<PathBuf> {
        put(self.workspace.folder(), file)
    }

    /// The files that a run starts with, when its case brings `given` and should write `wanted`.
    /// A student's old copy of either must not stand in for it, in any folder or letter case.
    pub fn files_for(
        &self,
        given: &[(String, Vec<u8>)],
        wanted: &[String],
    ) -> Vec<(String, Vec<u8>)> {
        let same_name = |one: &str, other: &str| name_of(one).eq_ignore_ascii_case(name_of(other));
        let mut files = BTreeMap::new();
        for (path, own) in &self.data {
            let current = given.iter().find(|(name, _)| same_name(name, path));
            let is_written = wanted.iter().any(|name| same_name(name, path));
            let is_replaced = given
                .iter()
                .any(|(name, _)| name.eq_ignore_ascii_case(path));
            if !is_written && !is_replaced {
                files.insert(
                    path.clone(),
                    current.map_or(own, |(_, bytes)| bytes).clone(),
                );
            }
        }
        for (path, bytes) in given {
            files.insert(format!("{}{path}", self.script_folder), bytes.clone());
            files.insert(path.clone(), bytes.clone());
        }
        Vec::from_iter(files)
    }
}

impl<T> BuildOutcome<T> {
    /// The build of a program of the spec's own, whose failure is the spec's fault and follows `lead`.
    pub fn or_spec_fault(self, lead: &str) -> Result<Box<T>, GradeError> {
        match self {
            Self::Built(built) => Ok(built),
            Self::Failed(error) => Err(GradeError::Spec(format!("{lead}{error}"))),
        }
    }
}

impl BuildOutcome {
    pub fn failed(summary: &str, output: &str) -> Self {
        Self::Failed(BuildError {
            summary: summary.to_owned(),
            output: output.to_owned(),
        })
    }

    pub fn does_not_compile(output: &str) -> Self {
        Self::failed("The program does not compile.", output)
    }
}

/// A build that is under way.
pub struct BuildDir {
    /// What it will be, once [`Self::finish`] has given it a program.
    pub built: Built,
}

/// How a tool ended, where that says something of the student's code.
pub enum ToolOutcome {
    Succeeded(String),
    Failed { code: i32, output: String },
}

impl BuildDir {
    pub fn open(sandbox: &Sandbox, readable: &[PathBuf]) -> Result<Self> {
        let built = Built {
            workspace: sandbox.open(readable)?,
            program: Program::default(),
            warm: None,
            data: Vec::new(),
            notes: Vec::new(),
            toolchain: None,
            script_folder: String::new(),
            memory: MemoryChecker::None,
            c_sources: Vec::new(),
            later_version: Box::new(|_| None),
            startup_seconds: 0.0,
        };
        Ok(Self { built })
    }

    pub fn folder(&self) -> &Path {
        self.built.workspace.folder()
    }

    /// Writes a file that may also be run, and returns its whole path.
    pub fn put(&self, file: &File) -> Result<PathBuf> {
        put(self.folder(), file)
    }

    pub fn put_all<'a>(&self, files: impl IntoIterator<Item = &'a File>) -> Result<()> {
        files
            .into_iter()
            .try_for_each(|file| self.put(file).map(drop))
    }

    pub fn run(&self, argv: Vec<OsString>, env: &[(OsString, OsString)]) -> Result<ToolOutcome> {
        let name = Path::new(&argv[0])
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string();
        let tool = Tool {
            argv,
            env: env.to_vec(),
            ..Tool::default()
        };
        let ran = self.built.workspace.run_tool(&tool)?;
        let output = message::clean(&[ran.stdout, ran.stderr].concat(), self.folder());
        match ran.ending {
            Ending::Exited(0) => Ok(ToolOutcome::Succeeded(output)),
            Ending::Exited(code) => match output.lines().find(|line| is_machine_fault(line)) {
                Some(line) => bail!("{name} failed for a reason that is not the program's: {line}"),
                None => Ok(ToolOutcome::Failed { code, output }),
            },
            Ending::Stopped(Limit::Output) => Ok(ToolOutcome::Failed { code: 1, output }),
            Ending::Stopped(limit) => {
                let what = match limit {
                    Limit::Memory => "memory",
                    Limit::FileSize => "file size",
                    Limit::Processes => "processes",
                    _ => "time",
                };
                bail!(GradeError::Submission(format!(
                    "{name} was stopped at its limit of {what}, so the program was not built"
                )))
            }
            Ending::Signalled(signal) => {
                bail!("{name} was killed by signal {signal}, so the program was not built")
            }
        }
    }

    pub fn start_service(&self, argv: Vec<OsString>) -> Result<Service> {
        self.built.workspace.start_service(&Tool {
            argv,
            ..Tool::default()
        })
    }

    pub fn finish(mut self, program: Program, data: &[File], notes: Vec<String>) -> BuildOutcome {
        let data = data.iter().map(|it| (it.path.clone(), it.bytes.clone()));
        (self.built.program, self.built.data, self.built.notes) = (program, data.collect(), notes);
        BuildOutcome::Built(Box::new(self.built))
    }
}

fn put(root: &Path, file: &File) -> Result<PathBuf> {
    let path = root.join(&file.path);
    let write = || -> std::io::Result<()> {
        fs::create_dir_all(root.join(file.folder()))?;
        // A tool may run as another user, and write beside the source.
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != root)
        {
            os::set_mode(folder, 0o777)?;
        }
        fs::write(&path, &file.bytes)?;
        os::set_mode(&path, 0o755)
    };
    write().with_context(|| format!("cannot write {} to a scratch folder", file.path))?;
    Ok(path)
}

fn is_machine_fault(line: &str) -> bool {
    // An indented line is a quotation of the student's source.
    !line.starts_with([' ', '\t']) && MACHINE_FAULTS.iter().any(|fault| line.contains(fault))
}

/// `path` as a compiler's argument, which must not look like an option.
pub fn argument(path: &str) -> OsString {
    if path.starts_with(['-', '@']) {
        format!("./{path}").into()
    } else {
        path.into()
    }
}
