//! A program that is built already, or a script with a `#!` line.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use elf::endian::AnyEndian;
use elf::{ElfBytes, abi};

use crate::files::File;
use crate::process::{Program, Sandbox};
use crate::toolchain::{BuildDir, BuildOutcome, Installed, ToolOutcome};

pub fn prepare(file: &File, sandbox: &Sandbox) -> Result<BuildOutcome> {
    let launcher = Launcher::of(file)?;
    let build_dir = BuildDir::open(sandbox, launcher.readable())?;
    let program = launcher.install(file, &build_dir)?;
    Ok(build_dir.finish(program, &[], Vec::new()))
}

/// What starts an executable file.
pub enum Launcher {
    Kernel,
    /// The dynamic loader that the binary names.
    Loader(String),
    Interpreter(Installed, Vec<String>),
}

impl Launcher {
    pub fn of(file: &File) -> Result<Self> {
        let name = file.name();
        if file.bytes.starts_with(b"#!") {
            return Self::of_script(file);
        }
        ensure!(
            !file.bytes.starts_with(b"MZ"),
            "{name} is a Windows program, which cannot run here; grade its source instead"
        );
        ensure!(
            file.is_native_executable(),
            "{name} is not a program that can be run"
        );
        let system = match (
            file.bytes.starts_with(b"\x7fELF"),
            cfg!(target_os = "macos"),
        ) {
            (true, false) => return Self::of_elf(file),
            (false, true) => return Ok(Self::Kernel),
            (true, true) => "Linux",
            (false, false) => "macOS",
        };
        bail!("{name} is a {system} program, which cannot run here; grade its source instead")
    }

    fn of_script(file: &File) -> Result<Self> {
        let text = file.text();
        let line = text
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("#!");
        let is_env = |word: &&str| word.ends_with("/env") || *word == "-S";
        let mut words = line.split_whitespace().skip_while(is_env);
        let wanted = words.next().unwrap_or("sh");
        // Only the name counts: a student's path must not choose what the sandbox shows.
        let name = Path::new(wanted).file_name().unwrap_or_default();
        let interpreter = Installed::find(name)
            .with_context(|| format!("{} needs {wanted}, which is not installed", file.name()))?;
        Ok(Self::Interpreter(
            interpreter,
            words.map(str::to_owned).collect(),
        ))
    }

    fn of_elf(file: &File) -> Result<Self> {
        let name = file.name();
        let damaged = || format!("{name} is a damaged executable; grade its source instead");
        let elf = ElfBytes::<AnyEndian>::minimal_parse(&file.bytes)
            .ok()
            .with_context(damaged)?;
        ensure!(
            [abi::ET_EXEC, abi::ET_DYN].contains(&elf.ehdr.e_type),
            "{name} is an object file, not a linked program; grade its source instead"
        );
        let runs_here = match std::env::consts::ARCH {
            "x86_64" => elf.ehdr.e_machine == abi::EM_X86_64,
            "aarch64" => elf.ehdr.e_machine == abi::EM_AARCH64,
            _ => true,
        };
        ensure!(
            runs_here,
            "{name} was built for another kind of processor; grade its source instead"
        );

        let segments = elf.segments().with_context(damaged)?;
        let Some(segment) = segments
            .iter()
            .find(|segment| segment.p_type == abi::PT_INTERP)
        else {
            return Ok(Self::Kernel);
        };
        let loader = elf.segment_data(&segment).ok().with_context(damaged)?;
        let loader = String::from_utf8_lossy(loader)
            .trim_end_matches('\0')
            .to_owned();
        ensure!(
            Path::new(&loader).is_file(),
            "{name} was built for a system that has {loader}; grade its source instead"
        );
        Ok(Self::Loader(loader))
    }

    pub fn readable(&self) -> &[std::path::PathBuf] {
        match self {
            Self::Interpreter(interpreter, _) => &interpreter.readable,
            _ => &[],
        }
    }

    /// Copies `file` to `build_dir`, where it has its x bit whatever it had before.
    pub fn install(&self, file: &File, build_dir: &BuildDir) -> Result<Program> {
        let mut argv: Vec<OsString> = Vec::new();
        match self {
            Self::Interpreter(interpreter, options) => {
                argv.push(interpreter.path.clone().into());
                argv.extend(options.iter().map(OsString::from));
                let script = File::new(&file.path, file.text().replace("\r\n", "\n"));
                argv.push(build_dir.put(&script)?.into());
            }
            Self::Kernel => argv.push(build_dir.put(file)?.into()),
            Self::Loader(_) => {
                argv.push(build_dir.put(file)?.into());
                check_libraries(file.name(), argv.clone(), build_dir)?;
            }
        }
        Ok(Program {
            argv,
            env: Vec::new(),
            follows_clock: matches!(self, Self::Loader(loader) if loader.contains("ld-linux")),
        })
    }
}

/// Fails if the machine lacks a library, which would look like a program that does nothing.
fn check_libraries(name: &str, argv: Vec<OsString>, build_dir: &BuildDir) -> Result<()> {
    let only_list = [("LD_TRACE_LOADED_OBJECTS".into(), "1".into())];
    if let Ok(ToolOutcome::Succeeded(list)) = build_dir.run(argv, &only_list)
        && let Some(line) = list.lines().find(|line| line.contains("not found"))
    {
        bail!(
            "{name} needs a library that this machine lacks ({}); grade its source instead",
            line.trim()
        );
    }
    Ok(())
}
