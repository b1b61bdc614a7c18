//! `grade doctor`: what works on this machine, found out by trying it.

use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::build::{BuildOutcome, Builder};
use crate::language::Language;
use crate::language::c::valgrind;
use crate::process::{self, Backend, Ending, Sandbox, SandboxOptions, Start, State, Tool};
use crate::spec::Spec;
use crate::submission::Submission;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sandbox: SandboxOptions,
}

/// A package manager, its command, and its name for the package of a language.
type Installer = (&'static str, &'static str, fn(Language) -> &'static str);

const APT: Installer = ("apt", "sudo apt install", |language| language.packages.apt);
const BREW: Installer = ("brew", "brew install", |language| language.packages.brew);
const INSTALLERS: [Installer; 6] = [
    APT,
    ("dnf", "sudo dnf install", |language| language.packages.rpm),
    ("pacman", "sudo pacman -S", |language| {
        language.packages.pacman
    }),
    ("zypper", "sudo zypper install", |language| {
        language.packages.rpm
    }),
    ("apk", "sudo apk add", |language| language.packages.apk),
    BREW,
];

pub fn run(args: Args) -> Result<ExitCode> {
    let sandbox = Sandbox::choose(&args.sandbox, process::interrupt())?;
    let builder = Builder::default();
    let mut out = anstream::stdout();
    let mut missing = Vec::new();
    let (_, command, name_of) = installer();
    for &language in Language::ALL {
        let trial = try_language(language, &builder, &sandbox);
        missing.extend(trial.is_err().then_some(name_of(language)));
        show(language.name(), "builds and runs a program", trial)?;
    }
    let mut optional = Vec::new();
    for language in Language::ALL {
        for framework in language.driver.frameworks {
            if let Some(package) = framework.package() {
                let trial = (language.driver.require)(*framework);
                optional.extend(trial.is_err().then_some(package));
                show(framework.name(), "is there for unit tests", trial)?;
            }
        }
    }
    let trial = valgrind::find().map(drop);
    optional.extend((trial.is_err() && cfg!(target_os = "linux")).then_some("valgrind"));
    show("Valgrind", "is there for `memory_safe`", trial)?;
    for backend in [Backend::Bubblewrap, Backend::Landlock] {
        let trial = try_sandbox(backend, &sandbox);
        show(backend.name(), "keeps a program from your files", trial)?;
    }
    if sandbox.confines() {
        writeln!(out, "\nStudents' programs run in {}.", sandbox.name())?;
    } else {
        writeln!(
            out,
            "\nStudents' programs run with no sandbox, which `grade batch` allows only with --no-sandbox."
        )?;
        let installable = cfg!(target_os = "linux") && which::which("bwrap").is_err();
        missing.extend(installable.then_some("bubblewrap"));
    }
    if !missing.is_empty() {
        let packages = missing.iter().dedup().join(" ");
        writeln!(out, "To get what is missing:\n\n    {command} {packages}")?;
    }
    if !optional.is_empty() {
        let packages = optional.join(" ");
        writeln!(
            out,
            "Only specs with unit tests or `memory_safe` need the rest. On Debian or Ubuntu:\n\n    sudo apt install {packages}\n\n\
             Elsewhere, run `python3 -m pip install pytest`, and list JUnit's jars in the spec's `unit_tests`."
        )?;
    }
    Ok(ExitCode::from(u8::from(
        !missing.is_empty() || !sandbox.confines(),
    )))
}

fn try_language(language: Language, builder: &Builder, sandbox: &Sandbox) -> Result<()> {
    let spec = Spec::default();
    let submission = Submission::sample(language)?;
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

fn show(name: &str, success: &str, trial: Result<()>) -> Result<()> {
    process::interrupt().check()?;
    let (word, colour, text) = match trial {
        Ok(()) => ("ok", AnsiColor::Green, success.to_owned()),
        Err(error) => ("no", AnsiColor::Red, format!("{error:#}")),
    };
    // What follows a semicolon is advice on installing, which comes once, at the end.
    let reason = text.split([';', '\n']).next().unwrap_or_default();
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let line = format!("{style}{word}{style:#}  {name:<10}  {reason}");
    Ok(writeln!(anstream::stdout(), "{line}")?)
}

/// The machine's package manager, or the usual one for its system.
fn installer() -> Installer {
    let usual = if cfg!(target_os = "macos") { BREW } else { APT };
    let found = INSTALLERS
        .into_iter()
        .find(|(manager, ..)| which::which(manager).is_ok());
    found.unwrap_or(usual)
}
