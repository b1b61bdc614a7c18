//! One warm javac for many submissions, since starting it takes longer than compiling.
//!
//! It has a workspace of its own, sees one submission at a time and runs none of its code. Whatever
//! it does not compile goes to an ordinary javac, which has the last word.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::archives::JvmPurpose;
use super::jdk::{COMPILER_FLAGS, Jdk};
use crate::files::{File, read_folder};
use crate::process::{Sandbox, Service};
use crate::toolchain::BuildDir;

/// How many builds go without the service, to show that more will follow.
const BUILDS_WITHOUT: usize = 2;
/// The most services at once. Each holds hundreds of megabytes, and keeps up with many graders.
const MOST_SERVICES: usize = 4;
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Services {
    builds: AtomicUsize,
    started: AtomicUsize,
    idle: Mutex<Vec<Javac>>,
}

struct Javac {
    service: Service,
    build_dir: BuildDir,
}

impl Services {
    /// The class files of `units`, or `None` if an ordinary javac should be asked.
    pub fn compile(
        &self,
        jdk: &Jdk,
        files: &[File],
        units: &[String],
        sandbox: &Sandbox,
    ) -> Option<Vec<File>> {
        let fits_a_line = units.iter().all(|path| !path.contains(char::is_control));
        if self.builds.fetch_add(1, Ordering::Relaxed) < BUILDS_WITHOUT || !fits_a_line {
            return None;
        }
        let idle = self.idle.lock().ok()?.pop();
        let mut javac = match idle {
            Some(javac) => javac,
            None if self.started.fetch_add(1, Ordering::Relaxed) < MOST_SERVICES => {
                Javac::start(jdk, sandbox)?
            }
            None => return None,
        };
        let classes = javac.compile(files, units).ok()?;
        self.idle.lock().ok()?.push(javac);
        classes
    }
}

impl Javac {
    fn start(jdk: &Jdk, sandbox: &Sandbox) -> Option<Self> {
        let build_dir = BuildDir::open(sandbox, &jdk.readable()).ok()?;
        let source = File::new("CompileService.java", include_str!("CompileService.java"));
        let mut argv = jdk.java_for(JvmPurpose::Compiling);
        argv.push(build_dir.put(&source).ok()?.into());
        let service = build_dir.start_service(argv).ok()?;
        Some(Self { service, build_dir })
    }

    /// Compiles one submission. An error means that the service is of no more use.
    fn compile(&mut self, files: &[File], units: &[String]) -> anyhow::Result<Option<Vec<File>>> {
        for file in files {
            let copy = file.at(format!("job/source/{}", file.path));
            self.build_dir.put(&copy)?;
        }
        let mut arguments: Vec<_> = COMPILER_FLAGS.iter().map(|flag| flag.to_string()).collect();
        arguments.extend(["-d", "job/classes", "-cp", "job/classes"].map(String::from));
        arguments.extend(units.iter().map(|path| format!("job/source/{path}")));
        writeln!(self.service.stdin, "{}", arguments.join("\0"))?;

        let answer = self.service.read_byte(PATIENCE)?;
        anyhow::ensure!(answer <= 1, "javac is out of order");

        let job = self.build_dir.folder().join("job");
        let classes = (answer == 0)
            .then(|| read_classes(&job.join("classes")))
            .transpose()?;
        fs::remove_dir_all(job)?;
        Ok(classes)
    }
}

/// Reads what javac wrote. Source with no class in it leaves no folder.
pub fn read_classes(folder: &Path) -> anyhow::Result<Vec<File>> {
    if folder.is_dir() {
        read_folder(folder, |_| true)
    } else {
        Ok(Vec::new())
    }
}
