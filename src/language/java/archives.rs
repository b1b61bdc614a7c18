//! Class-data archives: the JDK's own classes, parsed once instead of at every start.
//! Beside the archive for running lie the classes of the warm runtime.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::language::Recipe;
use crate::toolchain::cache::{self, Cache};

pub const ARCHIVE_OPTION: &str = "-XX:SharedArchiveFile=";
pub const WARM_RUNTIME: &str = "GradeWarmRuntime";
const WARM_SOURCE: &str = include_str!("GradeWarmRuntime.java");
const WARMUP: &str = include_str!("Warmup.java");
const ARCHIVE: &str = "classes.jsa";
const LIST: &str = "classes.list";

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum JvmPurpose {
    Compiling,
    Running,
}

/// The archive for the JDK in `home`. A JVM ignores one that does not fit it.
pub fn find(cache: &Cache, home: &Path, purpose: JvmPurpose) -> Option<PathBuf> {
    let parts = ["lib/modules", "lib/server/libjvm.so", "release"].map(|part| home.join(part));
    let name = format!("{purpose:?}").to_lowercase();
    let key = format!(
        "java-{name}-{}",
        cache::fingerprint(&[WARMUP, WARM_SOURCE], parts)
    );
    let entry = Recipe::JavaArchive(ArchiveRecipe {
        home: home.to_owned(),
        purpose,
    })
    .get_or_order(cache, &key, 2)?;
    cache::touch(&entry);
    Some(entry.join(ARCHIVE))
}

#[derive(Serialize, Deserialize)]
pub struct ArchiveRecipe {
    home: PathBuf,
    purpose: JvmPurpose,
}

impl ArchiveRecipe {
    pub fn make(&self, folder: &Path) -> Option<()> {
        let Self { home, purpose } = self;
        let stage = tempfile::tempdir_in(folder).ok()?;
        // No argument has a space in it.
        let run = |tool: &str, args: String| {
            let mut command = Command::new(home.join("bin").join(tool));
            cache::run_in(stage.path(), command.args(args.split(' ')))
        };
        let (record, quick) = (
            format!("-XX:DumpLoadedClassList={LIST}"),
            "-J-XX:TieredStopAtLevel=1",
        );
        fs::write(stage.path().join("Warmup.java"), WARMUP).ok()?;
        run("javac", format!("-J{record} {quick} -d out Warmup.java"))?;
        if let JvmPurpose::Running = purpose {
            let source = format!("{WARM_RUNTIME}.java");
            fs::write(stage.path().join(&source), WARM_SOURCE).ok()?;
            run(
                "javac",
                format!("{quick} -XDstringConcat=inline -d .. {source}"),
            )?;
            let locale = "-Duser.language=en -Duser.country=US";
            run("java", format!("{record} {locale} -cp out Warmup"))?;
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

        let files = format!("-XX:SharedClassListFile={LIST} {ARCHIVE_OPTION}../{ARCHIVE}");
        run(
            "java",
            format!("-Xshare:dump -XX:+UseG1GC -Xmx128m {files}"),
        )
    }
}
