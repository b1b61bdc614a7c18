//! `grade export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::export::{self, Binary, Installation};
use crate::spec::Spec;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Debug, clap::Subcommand)]
enum Kind {
    /// Write an autograder zip for Gradescope
    Gradescope(Platform),
    /// Write a GitHub Actions workflow that grades each push with the students' spec
    Actions {
        #[command(flatten)]
        platform: Platform,
        /// Install grade with this command, so that the repository need not hold the binary
        #[arg(long, value_name = "COMMAND", conflicts_with = "Binary")]
        install: Option<String>,
    },
    /// Write an autograder for Classroom 50, which grades with the students' spec
    Classroom50(Platform),
    /// Write the spec for students to check themselves, with no solution and no hidden case
    Student(Files),
    /// Write a batch's sources for the similarity tools JPlag and Dolos
    Sources {
        /// An output folder of `grade batch`
        dir: PathBuf,
        /// The folder to write into
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
struct Files {
    /// A spec file, or the name of a built-in spec
    #[arg(long)]
    spec: PathBuf,
    /// The file to write (.zip, .yml or .toml), or a folder to write into
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

#[derive(Debug, clap::Args)]
struct Platform {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    binary: Binary,
    /// Also install this Ubuntu package, such as nodejs; may be repeated
    #[arg(long = "package", value_name = "NAME")]
    packages: Vec<String>,
}

impl Files {
    fn spec(&self) -> Result<Spec> {
        Spec::load(&self.spec)
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let message = match args.kind {
        Kind::Gradescope(to) => {
            export::gradescope(&to.files.spec()?, &to.files.out, &to.binary, &to.packages)?
        }
        Kind::Actions {
            platform: to,
            install,
        } => {
            let from = match &install {
                Some(command) => Installation::Command(command),
                None => Installation::Shipped(&to.binary),
            };
            export::actions(&to.files.spec()?, &to.files.out, from, &to.packages)?
        }
        Kind::Classroom50(to) => {
            export::classroom50(&to.files.spec()?, &to.files.out, &to.binary, &to.packages)?
        }
        Kind::Student(files) => export::student(&files.spec()?, &files.out)?,
        Kind::Sources { dir, out } => crate::batch::export_sources(&dir, &out)?,
    };
    eprintln!("{}", message.trim_end());
    Ok(ExitCode::SUCCESS)
}
