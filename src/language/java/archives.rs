//! Class-data archives: the JDK's own classes, parsed once instead of at every start.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::toolchain::cache::{self, Cache};

const WARMUP: &str = include_str!("Warmup.java");
const ARCHIVE: &str = "classes.jsa";
const LIST: &str = "classes.list";

#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Compiling,
    Running,
}

/// The archive for the JDK in `home`. A JVM ignores one that does not fit it.
pub fn find(cache: &Cache, home: &Path, purpose: Purpose) -> Option<PathBuf> {
    let parts = ["lib/modules", "lib/server/libjvm.so", "release"].map(|part| home.join(part));
    let name = format!("{purpose:?}").to_lowercase();
    let key = format!("java-{name}-{}", cache::fingerprint(&[WARMUP], parts));
    let entry = cache.get_or_make(&key, 2, |folder| make(folder, home, purpose))?;
    cache::touch(&entry);
    Some(entry.join(ARCHIVE))
}

fn make(folder: &Path, home: &Path, purpose: Purpose) -> Option<()> {
    let stage = tempfile::tempdir_in(folder).ok()?;
    let run = |tool: &str, args: &[&str]| {
        cache::run_in(
            stage.path(),
            Command::new(home.join("bin").join(tool)).args(args),
        )
    };
    let record = format!("-XX:DumpLoadedClassList={LIST}");
    fs::write(stage.path().join("Warmup.java"), WARMUP).ok()?;
    run(
        "javac",
        &[
            &format!("-J{record}"),
            "-J-XX:TieredStopAtLevel=1",
            "-d",
            "out",
            "Warmup.java",
        ],
    )?;
    if let Purpose::Running = purpose {
        run(
            "java",
            &[
                &record,
                "-Duser.language=en",
                "-Duser.country=US",
                "-cp",
                "out",
                "Warmup",
            ],
        )?;
    }

    // Later JDKs number each list's lines, and the numbers of two lists would clash.
    let recorded = fs::read_to_string(stage.path().join(LIST)).ok()?;
    let usual = fs::read_to_string(home.join("lib/classlist")).unwrap_or_default();
    let lines = usual.lines().chain(recorded.lines());
    let lines = lines.filter(|line| !line.contains("Warmup") && !line.contains(" source: "));
    let list: Vec<_> = lines
        .filter_map(|line| line.split(" id: ").next())
        .collect();
    fs::write(stage.path().join(LIST), list.join("\n") + "\n").ok()?;

    let (from, to) = (
        format!("-XX:SharedClassListFile={LIST}"),
        format!("-XX:SharedArchiveFile=../{ARCHIVE}"),
    );
    run(
        "java",
        &["-Xshare:dump", "-XX:+UseG1GC", "-Xmx128m", &from, &to],
    )
}
