//! Java, from source or from class files.

mod archives;
mod classes;
mod jdk;
mod service;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

pub use jdk::Jdk;
pub use service::Services;

use self::classes::{Class, main_class};
use self::service::read_classes;
use super::BuildOutcome;
use super::build_dir::{BuildDir, Verdict, argument};
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::submission::{ContentPlan, File, Outline};

/// No file of a student's can have these names, since hidden files are left out.
const CLASSES: &str = ".classes";
const LIBRARIES: &str = ".libraries";
const NO_MAIN: &str = "The program has no class with a main method.";

pub fn build(
    services: &Services,
    sources: &[File],
    plan: &ContentPlan,
    spec: &Spec,
    sandbox: &Sandbox,
) -> Result<BuildOutcome> {
    let jdk = Jdk::with_compiler(sandbox)?;
    let build_dir = BuildDir::open(sandbox, &jdk.readable())?;
    let files = [sources, &in_package_of(sources, &plan.added)].concat();
    let class_path = class_path(&build_dir, &plan.libraries)?;

    // A jar or a flag can make javac run other code, which a shared javac must never do.
    let is_plain = plan.libraries.is_empty() && spec.build.flags.is_empty();
    let by_service = is_plain.then(|| services.compile(&jdk, &files, &plan.units, sandbox));
    let compiled = if let Some(compiled) = by_service.flatten() {
        for file in &compiled {
            build_dir.put(&File::new(format!("{CLASSES}/{}", file.path), &*file.bytes))?;
        }
        compiled
    } else {
        build_dir.put_all(&files)?;
        let mut argv = jdk.compiler();
        argv.extend([
            "-d".into(),
            CLASSES.into(),
            "-cp".into(),
            class_path.clone(),
        ]);
        argv.extend(spec.build.flags.iter().map(OsString::from));
        argv.extend(plan.units.iter().map(|path| argument(path)));
        if let Verdict::Rejected { code, output } = build_dir.run(argv, &[])? {
            let reason = output.lines().next().unwrap_or_default();
            ensure!(code == 1, "javac could not do its work: {reason}");
            let is_too_old =
                |line: &&str| !line.starts_with(' ') && line.contains(" a preview feature");
            if let Some(line) = output.lines().find(is_too_old) {
                bail!("the program needs a newer JDK than this machine's: {line}");
            }
            return Ok(BuildOutcome::does_not_compile(&output));
        }
        read_classes(&build_dir.folder().join(CLASSES))?
    };

    let classes: Vec<_> = compiled.iter().filter_map(Class::read).collect();
    let start = files.iter().find(|file| file.path == plan.units[0]);
    let start = start.context("the main file is not among the sources")?;
    let mut preferred = vec![start.stem()];
    if !plan.has_driver {
        preferred.splice(..0, spec.build.main.as_deref());
    }
    let main = main_class(&classes, &preferred).or_else(|_| {
        let types = Outline::of(start).defines;
        main_class(
            &classes,
            &types.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    })?;
    let Some(main) = main else {
        return Ok(BuildOutcome::failed(NO_MAIN, ""));
    };
    let program = program(&jdk, class_path, &main, spec);
    Ok(build_dir.finish(program, &plan.data, Vec::new()))
}

pub fn prebuilt(
    files: &[File],
    named: Option<&str>,
    spec: &Spec,
    sandbox: &Sandbox,
) -> Result<BuildOutcome> {
    let jdk = Jdk::find(sandbox)?;
    let (jars, files): (Vec<_>, Vec<_>) = files
        .iter()
        .cloned()
        .partition(|file| file.extension() == "jar");
    let classes: Vec<_> = files.iter().filter_map(Class::read).collect();
    let preferred: Vec<_> = named
        .into_iter()
        .chain(spec.build.main.as_deref())
        .collect();
    let Some(main) = main_class(&classes, &preferred)? else {
        ensure!(
            classes.len() == files.len(),
            "a class file is damaged; grade the source instead"
        );
        return Ok(BuildOutcome::failed(NO_MAIN, ""));
    };

    let build_dir = BuildDir::open(sandbox, &jdk.readable())?;
    // The classes that lie with the main one go last, over any stale copies.
    let root_of = |class: &Class| {
        class
            .file
            .path
            .strip_suffix(&class.path())
            .unwrap_or(class.file.folder())
            .to_owned()
    };
    let mut mains = classes.iter().filter(|class| class.name == main);
    let first = mains.next().context("the main class is missing")?;
    ensure!(
        mains.all(|other| other.file.bytes == first.file.bytes),
        "it is unclear which file is the program: {}",
        File::list(
            classes
                .iter()
                .filter(|class| class.name == main)
                .map(|class| class.file)
        )
    );
    jdk.check_runs(first)?;
    let (beside, elsewhere): (Vec<_>, Vec<_>) = classes
        .iter()
        .partition(|class| root_of(class) == root_of(first));
    for class in elsewhere.into_iter().chain(beside) {
        build_dir.put(&File::new(
            format!("{CLASSES}/{}", class.path()),
            &*class.file.bytes,
        ))?;
    }
    let program = program(&jdk, class_path(&build_dir, &jars)?, &main, spec);
    Ok(build_dir.finish(program, &[], Vec::new()))
}

fn program(jdk: &Jdk, class_path: OsString, main: &str, spec: &Spec) -> Program {
    let mut argv = jdk.runtime(&spec.limits);
    if spec
        .build
        .flags
        .iter()
        .any(|flag| flag == "--enable-preview")
    {
        argv.push("--enable-preview".into());
    }
    argv.extend(["-cp".into(), class_path, main.into()]);
    Program {
        argv,
        env: Vec::new(),
        follows_clock: true,
    }
}

fn class_path(build_dir: &BuildDir, jars: &[File]) -> Result<OsString> {
    let mut places: Vec<PathBuf> = vec![build_dir.folder().join(CLASSES)];
    for (number, jar) in jars.iter().enumerate() {
        places.push(build_dir.put(&File::new(format!("{LIBRARIES}/{number}.jar"), &*jar.bytes))?);
    }
    Ok(env::join_paths(places)?)
}

/// The spec's files, moved into the student's package so that each can see the other.
fn in_package_of(sources: &[File], added: &[File]) -> Vec<File> {
    let mut added = added.to_vec();
    for file in added.iter_mut().filter(|file| file.extension() == "java") {
        if let Some(package) = sources
            .first()
            .and_then(|source| Outline::of(source).package)
            && Outline::of(file).package.is_none()
        {
            file.bytes = format!("package {package}; {}", file.text()).into_bytes();
        }
    }
    added
}
