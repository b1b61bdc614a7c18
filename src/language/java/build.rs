//! Building Java from source, and running class files that are built already.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};

use super::classes::{Class, main_class};
use super::diagnosis::{COMPACT_PROGRAMS, check_is_real_error};
use super::jdk::Jdk;
use super::service::{Services, read_classes};
use super::warm;
use crate::files::File;
use crate::language::SourceFile;
use crate::limits::Limits;
use crate::process::{Program, Sandbox};
use crate::text::LOST_LETTER;
use crate::toolchain::BuildSettings;
use crate::toolchain::{BuildDir, BuildOutcome, BuildRequest, ToolOutcome, Toolchain, argument};

/// Folders of the build. No student's file can have these names, since hidden files are left out.
pub const CLASSES: &str = ".classes";
const LIBRARIES: &str = ".libraries";
const RESOURCE_WORDS: &[&str] = &["getResource", "getSystemResource", "ResourceBundle"];
const NO_MAIN: &str = "The program has no class with a main method.";

impl Toolchain for Services {
    fn build(&self, request: &BuildRequest) -> Result<BuildOutcome> {
        let BuildRequest {
            sources,
            target,
            settings,
            sandbox,
            ..
        } = *request;
        let jdk = Jdk::with_compiler(settings.needs.java, sandbox)?;
        let build_dir = BuildDir::open(sandbox, &jdk.readable())?;
        let mut files = [sources, &in_package_of(sources, &target.added)].concat();
        files.iter_mut().for_each(mend_names);
        let mut class_path = class_path(&build_dir, &target.libraries)?;

        // A jar or a flag can make javac run other code, which a shared javac must never do.
        let is_plain = target.libraries.is_empty() && settings.flags.is_empty();
        let by_service = is_plain.then(|| self.compile(&jdk, &files, &target.units, sandbox));
        let compiled = if let Some(compiled) = by_service.flatten() {
            for file in &compiled {
                build_dir.put(&file.at(format!("{CLASSES}/{}", file.path)))?;
            }
            compiled
        } else {
            build_dir.put_all(&files)?;
            // Java 8 does not make the folder for classes.
            build_dir.put(&File::new(format!("{CLASSES}/.empty"), []))?;
            let mut argv = jdk.compiler();
            argv.extend([
                "-d".into(),
                CLASSES.into(),
                "-cp".into(),
                class_path.clone(),
            ]);
            argv.extend(settings.flags.iter().map(OsString::from));
            argv.extend(target.units.iter().map(|path| argument(path)));
            if let ToolOutcome::Failed { code, output } = build_dir.run(argv, &[])? {
                let reason = output.lines().next().unwrap_or_default();
                ensure!(code == 1, "javac could not do its work: {reason}");
                check_is_real_error(&output, &files, jdk.release(), request.solution)?;
                return Ok(BuildOutcome::does_not_compile(&output));
            }
            read_classes(&build_dir.folder().join(CLASSES))?
        };

        let classes: Vec<_> = compiled.iter().filter_map(Class::read).collect();
        let start = files.iter().find(|file| file.path == target.main);
        let start = start.context("the main file is not among the sources")?;
        let mut preferred = vec![start.stem()];
        if !target.has_driver {
            preferred.splice(..0, settings.main.as_deref());
        }
        let main = main_class(&classes, &preferred).or_else(|_| {
            let types = SourceFile::read(start).defines;
            main_class(
                &classes,
                &types.iter().map(String::as_str).collect::<Vec<_>>(),
            )
        })?;
        let Some(main) = main else {
            return Ok(BuildOutcome::failed(NO_MAIN, ""));
        };
        // A spec that states its Java has told the students what a `main` must look like.
        let is_classic = classes
            .iter()
            .any(|class| class.name == main && class.has_classic_main);
        ensure!(
            is_classic || jdk.release() >= COMPACT_PROGRAMS || settings.needs.java.is_some(),
            "a `main` that is not `public static void main(String[] args)` needs Java {COMPACT_PROGRAMS}, but this machine has Java {}",
            jdk.release()
        );
        let mut data = target.data.clone();
        if sources
            .iter()
            .any(|file| RESOURCE_WORDS.iter().any(|word| file.text().contains(word)))
        {
            data.extend(as_resources(&target.resources, sources));
            class_path.push(":.");
        }
        let program = program(&jdk, class_path, &main, settings, request.limits);
        Ok(finish(build_dir, &jdk, program, (&classes, &main), &data))
    }
}

/// Makes class files and jars ready to run. `named` is the main class that a jar names.
pub fn prebuilt(
    files: &[File],
    named: Option<&str>,
    settings: &BuildSettings,
    limits: &Limits,
    sandbox: &Sandbox,
) -> Result<BuildOutcome> {
    let jdk = Jdk::find(sandbox)?;
    let (jars, files): (Vec<_>, Vec<_>) = files
        .iter()
        .cloned()
        .partition(|file| file.extension() == "jar");
    let classes: Vec<_> = files.iter().filter_map(Class::read).collect();
    let preferred: Vec<_> = named.into_iter().chain(settings.main.as_deref()).collect();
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
    let mains = || classes.iter().filter(|class| class.name == main);
    let first = mains().next().context("the main class is missing")?;
    ensure!(
        mains().all(|other| other.file.bytes == first.file.bytes),
        "it is unclear which file is the program: {}",
        File::list(mains().map(|class| class.file))
    );
    jdk.check_runs(first)?;
    let (beside, elsewhere): (Vec<_>, Vec<_>) = classes
        .iter()
        .partition(|class| root_of(class) == root_of(first));
    for class in elsewhere.into_iter().chain(beside) {
        build_dir.put(&class.file.at(format!("{CLASSES}/{}", class.path())))?;
    }
    let class_path = class_path(&build_dir, &jars)?;
    let program = program(&jdk, class_path, &main, settings, limits);
    Ok(finish(build_dir, &jdk, program, (&classes, &main), &[]))
}

fn finish(
    mut build_dir: BuildDir,
    jdk: &Jdk,
    program: Program,
    (classes, main): (&[Class], &str),
    data: &[File],
) -> BuildOutcome {
    let folder = build_dir.folder().join(CLASSES);
    build_dir.built.warm = warm::program(&program, classes, &folder, main);
    build_dir.built.toolchain = jdk.name();
    build_dir.finish(program, data, Vec::new())
}

fn program(
    jdk: &Jdk,
    class_path: OsString,
    main: &str,
    settings: &BuildSettings,
    limits: &Limits,
) -> Program {
    let mut argv = jdk.runtime(limits);
    if settings.flags.iter().any(|flag| flag == "--enable-preview") {
        argv.push("--enable-preview".into());
    }
    argv.extend(["-cp".into(), class_path, main.into()]);
    Program {
        argv,
        env: Vec::new(),
        follows_clock: true,
    }
}

/// Data files where an IDE puts them on the class path: beside their classes, or from `resources`.
fn as_resources(data: &[File], sources: &[File]) -> Vec<File> {
    let mut placed = Vec::new();
    for file in data {
        let below = ["resources/", "res/"]
            .iter()
            .find_map(|folder| file.path.split_once(folder));
        placed.extend(below.map(|(_, path)| file.at(path)));
    }
    for source in sources {
        let package = SourceFile::read(source)
            .package
            .map_or(String::new(), |name| name.replace('.', "/") + "/");
        let root = source.folder().strip_suffix(&package);
        for file in data {
            let path = match root {
                Some(root) => file.path.strip_prefix(root).map(str::to_owned),
                None => file
                    .path
                    .strip_prefix(source.folder())
                    .map(|rest| format!("{package}{rest}")),
            };
            let is_new = |path: &String| placed.iter().all(|other| other.path != *path);
            placed.extend(path.filter(is_new).map(|path| file.at(path)));
        }
    }
    placed
}

fn class_path(build_dir: &BuildDir, jars: &[File]) -> Result<OsString> {
    let mut places: Vec<PathBuf> = vec![build_dir.folder().join(CLASSES)];
    for (number, jar) in jars.iter().enumerate() {
        places.push(build_dir.put(&jar.at(format!("{LIBRARIES}/{number}.jar")))?);
    }
    Ok(env::join_paths(places)?)
}

/// Puts `$` for each letter that another encoding has lost from a name, since javac refuses the sign for it.
fn mend_names(file: &mut File) {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let literals = r#"(?s:""".*?"""|/\*.*?\*/)|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        Regex::new(&format!("({literals})|{LOST_LETTER}")).expect("the pattern is valid")
    });
    if file.extension() == "java" && file.text().contains(LOST_LETTER) {
        let mended = |part: &Captures| part.get(1).map_or("$", |kept| kept.as_str()).to_owned();
        file.bytes = PARTS
            .replace_all(&file.text(), mended)
            .into_owned()
            .into_bytes();
    }
}

/// The spec's files, moved into the student's package so that each can see the other.
fn in_package_of(sources: &[File], added: &[File]) -> Vec<File> {
    let mut added = added.to_vec();
    for file in added.iter_mut().filter(|file| file.extension() == "java") {
        if let Some(package) = sources
            .first()
            .and_then(|source| SourceFile::read(source).package)
            && SourceFile::read(file).package.is_none()
        {
            file.bytes = format!("package {package}; {}", file.text()).into_bytes();
        }
    }
    added
}
