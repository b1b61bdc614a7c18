//! The machine's Java, and the flags that make a short run of it quick.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::archives::{self, ARCHIVE_OPTION, JvmPurpose};
use super::classes::Class;
use super::junit_jars;
use crate::limits::Limits;
use crate::process::Sandbox;
use crate::toolchain::{Cache, Installed, Version, cache};

/// Leaves out what never pays in a short run, and keeps the JVM's own remarks off the terminal.
const QUICK_START: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:-UseContainerSupport",
    "-Xlog:disable",
];
const FOR_RUNNING: &[&str] = &[
    // Only this collector takes the module graph ready-made from an archive.
    "-XX:+UseG1GC",
    "-XX:ParallelGCThreads=1",
    "-XX:CICompilerCount=1",
    "-XX:CompileThresholdScaling=10",
    "-Xms16m",
    "-Xrs",
];
const FOR_COMPILING: &[&str] = &["-XX:+UseSerialGC", "-Xms64m", "-Xmx512m"];
/// The flags of every javac. Inline string joining spares each run the linking of method handles.
pub const COMPILER_FLAGS: &[&str] = &[
    "-encoding",
    "UTF-8",
    "-proc:none",
    "-nowarn",
    "-Xmaxerrs",
    "2000",
    "-XDstringConcat=inline",
];
const INSTALLED_JDKS: &str = "/usr/lib/jvm";
const SMALLEST_HEAP_MB: u64 = 16;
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
    /// The version, such as `17.0.15`.
    version: Option<String>,
    cache: Option<Cache>,
}

impl Jdk {
    pub fn find(sandbox: &Sandbox) -> Result<Self> {
        Ok(Self::beside(
            &Installed::require(&["java"], "default-jdk-headless")?.path,
            sandbox,
        ))
    }

    /// The Java that belongs to `javac`, which another `java` on `PATH` may be too old for.
    /// If it is older than `least`, the oldest other JDK of the machine that is not.
    pub fn with_compiler(least: Option<Version>, sandbox: &Sandbox) -> Result<Self> {
        let usual = Installed::require(&["javac"], "default-jdk-headless");
        let usual = usual.map(|javac| Self::beside(&javac.path, sandbox));
        let Some(Version(least, _)) = least else {
            return usual;
        };
        let mut others: Vec<_> = other_compilers()
            .map(|javac| Self::beside(&javac, sandbox))
            .collect();
        others.sort_by_key(Self::release);
        (usual
            .into_iter()
            .chain(others)
            .find(|jdk| jdk.release() >= least))
        .with_context(|| {
            format!("the spec needs Java {least} or later, which is not installed, or not on PATH")
        })
    }

    /// The release, such as 17. One that is unknown is taken to be new enough for anything.
    pub fn release(&self) -> u16 {
        let version = self.version.as_deref().and_then(Version::in_text);
        version.map_or(u16::MAX, |Version(release, _)| release)
    }

    pub fn name(&self) -> Option<String> {
        Some(format!("Java {}", self.version.as_ref()?))
    }

    pub fn beside(tool: &Path, sandbox: &Sandbox) -> Self {
        let java = tool
            .canonicalize()
            .unwrap_or(tool.to_owned())
            .with_file_name("java");
        Self {
            version: version_of(&java),
            java: Installed::at(java),
            cache: Cache::open(sandbox),
        }
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        let cache = self.cache.as_ref().map(|cache| cache.folder().to_owned());
        self.java.readable.iter().cloned().chain(cache).collect()
    }

    pub fn compiler(&self) -> Vec<OsString> {
        let mut argv = vec![self.java.path.with_file_name("javac").into()];
        let options = self.options(JvmPurpose::Compiling).into_iter();
        argv.extend(options.map(|option| format!("-J{option}").into()));
        argv.extend(COMPILER_FLAGS.iter().map(OsString::from));
        argv
    }

    pub fn runtime(&self, limits: &Limits) -> Vec<OsString> {
        // The JVM's own needs count against the limit too.
        let heap_mb = (limits.memory_mb / 4 * 3).max(SMALLEST_HEAP_MB);
        let mut argv = self.java_for(JvmPurpose::Running);
        argv.push(format!("-Xmx{heap_mb}m").into());
        // Java ignores TMPDIR and HOME, and only the working folder can be written to.
        argv.extend(["-Djava.io.tmpdir=.".into(), "-Duser.home=.".into()]);
        argv
    }

    pub fn java_for(&self, purpose: JvmPurpose) -> Vec<OsString> {
        let options = self.options(purpose).into_iter().map(OsString::from);
        std::iter::once(self.java.path.clone().into())
            .chain(options)
            .collect()
    }

    fn options(&self, purpose: JvmPurpose) -> Vec<String> {
        let own = match purpose {
            JvmPurpose::Compiling => FOR_COMPILING,
            JvmPurpose::Running => FOR_RUNNING,
        };
        let fixed = [QUICK_START, LOCALE, own]
            .concat()
            .into_iter()
            .map(str::to_owned);
        let archive = self
            .archive(purpose)
            .map(|path| format!("{ARCHIVE_OPTION}{}", path.display()));
        fixed.chain(archive).collect()
    }

    fn archive(&self, purpose: JvmPurpose) -> Option<PathBuf> {
        let home = self
            .java
            .path
            .ancestors()
            .nth(2)
            .filter(|_| self.version.is_some() && self.release() >= 11)?;
        archives::find(self.cache.as_ref()?, home, purpose)
    }

    pub fn check_runs(&self, class: &Class) -> Result<()> {
        let installed = self.release();
        ensure!(
            class.release <= installed,
            "{} was compiled for Java {}, but this machine has Java {installed}; grade its source instead",
            class.file.path,
            class.release
        );
        Ok(())
    }
}

/// Lists the compilers of the JDKs that need not be on `PATH`.
fn other_compilers() -> impl Iterator<Item = PathBuf> {
    let installed = fs::read_dir(INSTALLED_JDKS).into_iter().flatten().flatten();
    let homes = installed.map(|entry| entry.path());
    let homes = homes.chain(env::var_os("JAVA_HOME").map(PathBuf::from));
    homes
        .map(|home| home.join("bin/javac"))
        .filter(|javac| javac.exists())
}

/// Gives a hash of each Java that may be chosen for a spec that needs at least `least`, with its JUnit.
pub fn identify(least: Option<Version>) -> Vec<String> {
    let on_path = ["javac", "java"].into_iter().filter_map(Installed::find);
    let others = other_compilers().filter(|_| least.is_some());
    let identity = |tool: PathBuf| {
        let tool = tool.canonicalize().unwrap_or(tool);
        let version = version_of(&tool.with_file_name("java")).unwrap_or_default();
        cache::fingerprint(&[&version], junit_jars::installed().chain([tool]))
    };
    Vec::from_iter(on_path.map(|tool| tool.path).chain(others).map(identity))
}

/// The version of `java`, from its installation's `release` file if it has one, which is quicker.
fn version_of(java: &Path) -> Option<String> {
    let release = java
        .ancestors()
        .nth(2)
        .and_then(|home| fs::read_to_string(home.join("release")).ok());
    let text = match release {
        Some(text) => text.split_once("JAVA_VERSION=")?.1.to_owned(),
        None => String::from_utf8(Command::new(java).arg("-version").output().ok()?.stderr).ok()?,
    };
    text.split('"').nth(1).map(str::to_owned)
}
