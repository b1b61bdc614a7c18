//! `grade doctor`: what works on this machine, found out by trying it.

use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail, ensure};

use crate::build::{BuildOutcome, Builder};
use crate::language::Language;
use crate::process::{self, Backend, Ending, Sandbox, SandboxOptions, Start, State, Tool};
use crate::spec::Spec;
use crate::submission::{File, Submission, Upload};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sandbox: SandboxOptions,
}

/// A program that reads a number and prints its double.
struct Sample {
    language: Language,
    file: &'static str,
    source: &'static str,
}

const SAMPLES: [Sample; 4] = [
    Sample {
        language: Language::C,
        file: "twice.c",
        source: "#include <stdio.h>\n\
                 int main(void) { int n = 0; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }",
    },
    Sample {
        language: Language::Cpp,
        file: "twice.cpp",
        source: "#include <iostream>\n\
                 int main() { int n = 0; std::cin >> n; std::cout << 2 * n; }",
    },
    Sample {
        language: Language::Java,
        file: "Twice.java",
        source: "public class Twice { public static void main(String[] args) {\n\
                 System.out.print(2 * new java.util.Scanner(System.in).nextInt()); } }",
    },
    Sample {
        language: Language::Python,
        file: "twice.py",
        source: "print(2 * int(input()))",
    },
];

/// Each package manager's command, and its packages for the samples and then for bubblewrap.
const INSTALLERS: [(&str, &str, [&str; 5]); 6] = [
    (
        "apt",
        "sudo apt install",
        [
            "gcc",
            "g++",
            "default-jdk-headless",
            "python3",
            "bubblewrap",
        ],
    ),
    (
        "dnf",
        "sudo dnf install",
        ["gcc", "gcc-c++", "java-devel", "python3", "bubblewrap"],
    ),
    (
        "pacman",
        "sudo pacman -S",
        ["gcc", "gcc", "jdk-openjdk", "python", "bubblewrap"],
    ),
    (
        "zypper",
        "sudo zypper install",
        ["gcc", "gcc-c++", "java-devel", "python3", "bubblewrap"],
    ),
    (
        "apk",
        "sudo apk add",
        [
            "build-base",
            "build-base",
            "openjdk17-jdk",
            "python3",
            "bubblewrap",
        ],
    ),
    (
        "brew",
        "brew install",
        ["gcc", "gcc", "openjdk", "python", "bubblewrap"],
    ),
];

pub fn run(args: Args) -> Result<ExitCode> {
    let sandbox = Sandbox::choose(&args.sandbox, process::interrupt())?;
    let builder = Builder::default();
    let mut out = anstream::stdout();
    let mut missing = Vec::new();
    for (index, sample) in SAMPLES.iter().enumerate() {
        let trial = try_language(sample, &builder, &sandbox);
        missing.extend(trial.is_err().then_some(index));
        show(
            &mut out,
            sample.language.name(),
            "builds and runs a program",
            trial,
        )?;
    }
    for backend in [Backend::Bubblewrap, Backend::Landlock] {
        let trial = try_sandbox(backend, &sandbox);
        show(
            &mut out,
            backend.name(),
            "keeps a program from your files",
            trial,
        )?;
    }
    if sandbox.confines() {
        writeln!(out, "\nStudents' programs run in {}.", sandbox.name())?;
    } else {
        writeln!(
            out,
            "\nStudents' programs run with no sandbox, which `grade batch` allows only with --no-sandbox."
        )?;
        let installable = cfg!(target_os = "linux") && which::which("bwrap").is_err();
        missing.extend(installable.then_some(SAMPLES.len()));
    }
    if !missing.is_empty() {
        writeln!(
            out,
            "To get what is missing:\n\n    {}",
            install_command(&missing)
        )?;
    }
    Ok(ExitCode::from(u8::from(
        !missing.is_empty() || !sandbox.confines(),
    )))
}

fn try_language(sample: &Sample, builder: &Builder, sandbox: &Sandbox) -> Result<()> {
    let spec = Spec::default();
    let hand_in = Upload {
        attempts: vec![vec![File::new(sample.file, sample.source.as_bytes())]],
        ..Upload::default()
    };
    let submission = Submission::from_hand_in(&hand_in, &spec)?;
    let built = match builder.build(&submission, &spec, sandbox)? {
        BuildOutcome::Built(built) => built,
        BuildOutcome::Failed(error) => {
            bail!("a correct program does not compile: {}", error.output)
        }
    };
    let mut running = built
        .workspace
        .start(&built.program, &Start::default(), &spec.limits)?;
    let mut output = Vec::new();
    running.listen(&mut output)?;
    running.type_line("21")?;
    let state = running.listen(&mut output)?;
    let output = String::from_utf8_lossy(&output);
    ensure!(
        state == State::Ended(Ending::Exited(0)) && output.contains("42"),
        "a correct program does not run: {output}"
    );
    Ok(())
}

/// Reads two files in a workspace, of which only one was named as readable.
fn try_sandbox(backend: Backend, sandbox: &Sandbox) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let files = ["shown", "secret"].map(|name| folder.path().join(name));
    let mut cat = Tool {
        argv: vec!["cat".into()],
        ..Tool::default()
    };
    for (file, text) in files.iter().zip(["shown", "secret"]) {
        std::fs::write(file, text)?;
        cat.argv.push(file.into());
    }
    let read = sandbox
        .open_with(backend, &files[..1])?
        .run_tool(&cat)?
        .stdout;
    ensure!(
        read.starts_with(b"shown"),
        "a program cannot read its own files in it"
    );
    ensure!(
        read == b"shown",
        "it does not keep a program from your files"
    );
    Ok(())
}

fn show(out: &mut impl Write, name: &str, success: &str, trial: Result<()>) -> Result<()> {
    process::interrupt().check()?;
    let (word, colour, text) = match trial {
        Ok(()) => ("ok", AnsiColor::Green, success.to_owned()),
        Err(error) => ("no", AnsiColor::Red, format!("{error:#}")),
    };
    // What follows a semicolon is advice on installing, which comes once, at the end.
    let reason = text.split([';', '\n']).next().unwrap_or_default();
    let style = Style::new().bold().fg_color(Some(colour.into()));
    Ok(writeln!(
        out,
        "{style}{word}{style:#}  {name:<10}  {reason}"
    )?)
}

fn install_command(missing: &[usize]) -> String {
    let found = INSTALLERS
        .iter()
        .find(|(manager, ..)| which::which(manager).is_ok());
    let usual = &INSTALLERS[if cfg!(target_os = "macos") {
        INSTALLERS.len() - 1
    } else {
        0
    }];
    let (_, command, packages) = found.unwrap_or(usual);
    let mut packages: Vec<&str> = missing.iter().map(|&index| packages[index]).collect();
    packages.dedup();
    format!("{command} {}", packages.join(" "))
}
