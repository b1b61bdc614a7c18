//! The machine's Java, and the flags that make a short run of it quick.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::classes::Class;
use super::installed::Installed;
use crate::spec::Limits;

/// The optimising compiler and the statistics file never pay in a run this short.
const QUICK_START: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+UseSerialGC",
];
/// The same text and numbers on every machine.
const LOCALE: &[&str] = &[
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

pub struct Jdk {
    java: Installed,
    /// Such as 17; unknown behind macOS's launcher.
    release: Option<u16>,
}

impl Jdk {
    pub fn find() -> Result<Self> {
        Ok(Self::beside(
            &Installed::require(&["java"], "default-jdk-headless")?.path,
        ))
    }

    /// The Java that belongs to `javac`, which another `java` on `PATH` may be too old for.
    pub fn with_compiler() -> Result<Self> {
        Ok(Self::beside(
            &Installed::require(&["javac"], "default-jdk-headless")?.path,
        ))
    }

    pub fn beside(tool: &Path) -> Self {
        let java = tool
            .canonicalize()
            .unwrap_or(tool.to_owned())
            .with_file_name("java");
        Self {
            release: java.ancestors().nth(2).and_then(release_of),
            java: Installed::at(java),
        }
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        self.java.readable.clone()
    }

    pub fn compiler(&self) -> Vec<OsString> {
        let mut argv = vec![self.java.path.with_file_name("javac").into()];
        let options = QUICK_START.iter().chain(LOCALE);
        argv.extend(options.map(|option| format!("-J{option}").into()));
        let flags = [
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-nowarn",
            "-XDstringConcat=inline",
        ];
        argv.extend(flags.map(OsString::from));
        argv
    }

    pub fn runtime(&self, limits: &Limits) -> Vec<OsString> {
        let mut argv = vec![self.java.path.clone().into()];
        argv.extend(QUICK_START.iter().chain(LOCALE).map(OsString::from));
        argv.push(format!("-Xmx{}m", limits.memory_mb).into());
        argv
    }

    pub fn check_runs(&self, class: &Class) -> Result<()> {
        let installed = self.release.unwrap_or(u16::MAX);
        ensure!(
            class.release <= installed,
            "{} was compiled for Java {}, but this machine has Java {installed}; grade its source instead",
            class.file.path,
            class.release
        );
        Ok(())
    }
}

fn release_of(home: &Path) -> Option<u16> {
    let text = fs::read_to_string(home.join("release")).ok()?;
    let version = text
        .lines()
        .find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    version
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
