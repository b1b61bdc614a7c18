//! The programs that are graded, and how a person would build and start them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

/// Makes an executable of a script, which starts the Python that `grade` finds with no wrapper between.
const MAKE_SCRIPT: &str = "import os, pathlib, sys; program, script = map(pathlib.Path, sys.argv[1:]); \
    program.write_text(f'#!{sys.executable}\\n' + script.read_text()); os.chmod(program, 0o755)";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cpp,
    Java,
    Python,
}

pub struct Assignment {
    pub spec: &'static str,
    pub language: Language,
    /// Correct programs that build with a bare compiler: of `tests/corpus`, or of `python` beside this file.
    programs: &'static [&'static str],
    /// Ends a bare run, which `grade` would stop instead.
    pub closing_input: &'static str,
}

pub const MAGIC: Assignment = Assignment {
    spec: "magic",
    language: Language::Cpp,
    programs: &[
        "ok-setw",
        "ok-printf-no-flush",
        "ok-tabs",
        "ok-left-aligned-echo",
        "ok-unicode-borders",
        "ok-row-sums",
    ],
    closing_input: "0\n",
};

pub const MIND_READER: Assignment = Assignment {
    spec: "mind-reader",
    language: Language::Cpp,
    programs: &[
        "ok-classic",
        "ok-brackets",
        "ok-tabs",
        "ok-random-device",
        "ok-zero-padded",
        "ok-header-labels",
    ],
    closing_input: "",
};

pub const SQUARE_TESTER: Assignment = Assignment {
    spec: "square-tester",
    language: Language::Java,
    programs: &[
        "ok-plain",
        "ok-banner",
        "ok-bordered",
        "ok-buffered-reader",
        "ok-numbered-prompts",
        "ok-true-false",
    ],
    closing_input: "q\n",
};

pub const MAGIC_IN_PYTHON: Assignment = Assignment {
    language: Language::Python,
    programs: &["fixed-width", "formula", "table-class"],
    ..MAGIC
};

impl Assignment {
    pub fn language(&self) -> &'static str {
        match self.language {
            Language::Cpp => "C++",
            Language::Java => "Java",
            Language::Python => "Python",
        }
    }

    /// The folder of each program.
    pub fn programs(&self) -> Vec<PathBuf> {
        let project = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = |name| match self.language {
            Language::Python => project.join("benches/peer/python").join(name),
            _ => project.join("tests/corpus").join(self.spec).join(name),
        };
        self.programs.iter().map(folder).collect()
    }

    /// Builds the program in `source` into the folder `built`.
    pub fn compiler(&self, source: &Path, built: &Path) -> Result<Command> {
        fs::create_dir_all(built)?;
        let mut command;
        if self.language == Language::Python {
            command = Command::new("python3");
            command.args(["-c", MAKE_SCRIPT]).arg(self.product(built));
        } else if self.language == Language::Java {
            command = Command::new("javac");
            command.args(["-encoding", "UTF-8", "-d"]).arg(built);
        } else {
            command = Command::new("g++");
            command.arg("-o").arg(self.product(built));
        }
        command.args(files_in(source)?);
        Ok(command)
    }

    /// What a grader is given of a build.
    pub fn product(&self, built: &Path) -> PathBuf {
        if self.language == Language::Java {
            built.to_owned()
        } else {
            built.join("program")
        }
    }

    pub fn starter(&self, built: &Path) -> Command {
        if self.language != Language::Java {
            return Command::new(self.product(built));
        }
        let mut command = Command::new("java");
        command.arg("-cp").arg(built).arg("SquareTester");
        command
    }

    /// Fills `class` with a folder for each student. No two hand in the same bytes.
    pub fn make_class(&self, class: &Path, students: usize) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for (number, program) in self.programs().iter().cycle().take(students).enumerate() {
            let folder = class.join(format!("student{number:05}"));
            fs::create_dir_all(&folder)?;
            for file in files_in(program)? {
                let text = format!("{}\n// {number}\n", fs::read_to_string(&file)?);
                fs::write(folder.join(file.strip_prefix(program)?), text)?;
            }
            folders.push(folder);
        }
        Ok(folders)
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect()
}
