//! Checking that a Python program parses and has its packages, and starting it as an IDE would.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::imports::{self, Imports};
use super::{newer, warm};
use crate::error::GradeError;
use crate::files::File;
use crate::language::driver::defined_in;
use crate::language::syntax::Tree;
use crate::process::Program;
use crate::toolchain::{
    BuildDir, BuildOutcome, BuildRequest, Installed, ToolOutcome, Toolchain, Version, argument,
};

/// How source finds the folder that it lies in.
const OWN_FOLDER: &[&str] = &[
    "__file__",
    "sys.argv[0]",
    "sys.path[0]",
    "importlib",
    "pkgutil",
];
const PROCESSES: &[&str] = &["multiprocessing", "ProcessPoolExecutor"];
/// The folder of `sitecustomize.py`. No student's can have this name.
const SITE: &str = ".site";
/// How many later versions to look for by name, when `python3` is too old.
const LATER_VERSIONS: u16 = 10;

pub struct Python;

impl Toolchain for Python {
    fn build(&self, request: &BuildRequest) -> Result<BuildOutcome> {
        let python = interpreter(request.settings.needs.python)?;
        Self::build_with(python, request, Purpose::Program)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose<'a> {
    Program,
    /// A driver imports the modules.
    Driver {
        /// A syntax error is no failure while another file has none.
        forgives: bool,
        /// The files of the tests, which the program may import too.
        tests: &'a [File],
    },
}

impl Python {
    pub fn build_with(
        python: Installed,
        request: &BuildRequest,
        purpose: Purpose,
    ) -> Result<BuildOutcome> {
        let (sources, target, settings) = (request.sources, request.target, request.settings);
        let mut build_dir = BuildDir::open(request.sandbox, &python.readable)?;
        let mut files = [sources, &target.added].concat();
        build_dir.put_all(&files)?;

        let imports = Imports::of(&files);
        let mut check: Vec<OsString> = vec![python.path.clone().into()];
        check.extend(
            [
                "-I",
                "-B",
                "-u",
                "-W",
                "ignore",
                "-c",
                include_str!("check.py"),
            ]
            .map(OsString::from),
        );
        check.push(Vec::from_iter(imports.outside(&files)).join(" ").into());
        check.push(settings.needs.pip.join(" ").into());
        check.extend(sources.iter().map(|file| argument(&file.path)));
        let (output, parses) = match build_dir.run(check, &[])? {
            ToolOutcome::Succeeded(output) => (output, true),
            ToolOutcome::Failed { output, .. } => (output, false),
        };
        let lines: Vec<_> = output.splitn(4, '\n').collect();
        let (&[version, modules, packages, complaint], true) =
            (&lines[..], output.starts_with('3'))
        else {
            bail!("{} does not work: {output}", python.path.display());
        };
        ensure!(
            packages.is_empty(),
            "the spec needs packages that this machine's Python lacks; run `python3 -m pip install {packages}`"
        );
        if !parses {
            if let Some(needed) = newer::version_needed(complaint, sources)
                .filter(|&needed| Some(needed) > Version::in_text(version))
            {
                bail!(
                    "the program uses the syntax of Python {needed}, but this machine has Python {version}"
                );
            }
            let is_sound = |file: &File| {
                !complaint.contains(file.name())
                    && !defined_in(file).is_empty()
                    && Tree::of_file(file).is_some_and(|tree| !tree.has_errors())
            };
            if !matches!(purpose, Purpose::Driver { forgives: true, .. })
                || !sources.iter().any(is_sound)
            {
                let summary = "The program has a syntax error.";
                return Ok(BuildOutcome::failed(summary, complaint));
            }
        }
        build_dir.built.toolchain = Some(format!("Python {version}"));
        let own = Version::in_text(version).context("Python does not say its version")?;
        if let Some((needed, name)) = newer::library_needed(sources, own) {
            bail!(GradeError::Submission(format!(
                "the program uses {name} from the library of Python {needed}, but this machine has Python {version}"
            )));
        }
        let defined = BTreeSet::from_iter(sources.iter().flat_map(defined_in));
        build_dir.built.later_version =
            Box::new(move |trace| newer::version_needed_to_run(trace, own, &defined));

        let mut missing: Vec<_> = modules.split_whitespace().collect();
        if let Purpose::Driver { tests, .. } = purpose {
            missing.retain(|module| tests.iter().all(|file| file.stem() != *module));
        }
        let package = imports.own_package(&missing, sources);
        missing.retain(|module| Some(*module) != package);
        if !missing.is_empty() {
            imports::check_missing(&missing, &(request.solution)(), &target.added)?;
        }
        let mut notes = Vec::new();
        for module in missing {
            match meant_by_driver(module, sources, &target.added) {
                Some(file) => {
                    notes.push(format!("{} was imported as {module}.py.", file.name()));
                    files.push(file.at(format!("{}{module}.py", file.folder())));
                }
                None => notes.push(format!("The program imports {module}, which is neither in the submission nor installed.")),
            }
        }

        // Relative imports need a package around the main file, whose folder may have been taken off.
        let main = files
            .iter()
            .find(|file| file.path == target.main)
            .context("the main file is missing")?;
        let as_module = Imports::of([main]).has_relative;
        let package = package.or((as_module && main.folder().is_empty()).then_some("package"));
        let prefix = package.map_or(String::new(), |name| format!("{name}/"));
        let moved = |file: &File| file.at(format!("{prefix}{}", file.path));
        let main = moved(main);
        let files: Vec<_> = files.iter().map(moved).collect();

        // A program that looks beside itself must find the case's files there, and may write there.
        let mentions = |words: &[&str]| {
            sources
                .iter()
                .any(|file| words.iter().any(|word| file.text().contains(word)))
        };
        let mut data = target.data.clone();
        let root = if mentions(OWN_FOLDER) {
            data.extend(target.resources.iter().map(moved));
            data.extend(files.iter().cloned());
            build_dir.built.script_folder = main.folder().to_owned();
            Path::new(".").to_owned()
        } else {
            build_dir.put_all(files.iter().filter(|_| purpose == Purpose::Program))?;
            build_dir.folder().to_owned()
        };
        let mut search_path: Vec<_> = import_roots(&files)
            .into_iter()
            .map(|folder| root.join(folder))
            .collect();
        if mentions(PROCESSES) && purpose == Purpose::Program {
            let site = File::new(
                format!("{SITE}/sitecustomize.py"),
                include_str!("sitecustomize.py"),
            );
            build_dir.put(&site)?;
            search_path.push(build_dir.folder().join(SITE));
        }

        let mut program = Program {
            argv: vec![python.path.into()],
            env: environment(),
            follows_clock: true,
        };
        if as_module {
            let above = above_package(parent(main.folder()), &files);
            search_path.insert(0, root.join(above));
            let module = main.path[above.len()..]
                .trim_end_matches(".py")
                .replace('/', ".");
            program.argv.extend(["-m".into(), module.into()]);
        } else {
            program.argv.push(
                root.join(&main.path)
                    .components()
                    .collect::<std::path::PathBuf>()
                    .into(),
            );
        }
        program
            .env
            .push(("PYTHONPATH".into(), env::join_paths(search_path)?));
        if purpose == Purpose::Program {
            build_dir.built.warm = warm::program(&program, &files, &build_dir)?;
        }
        Ok(build_dir.finish(program, &data, notes))
    }
}

/// The machine's Python, or one beside it that is at least `least`.
pub fn interpreter(least: Option<Version>) -> Result<Installed> {
    let usual = Installed::require(&["python3", "python"], "python3");
    let Some(least) = least else { return usual };
    let by_name = (least.1..least.1.saturating_add(LATER_VERSIONS))
        .filter_map(|minor| Installed::find(format!("python3.{minor}")));
    let is_new_enough = |python: &Installed| {
        python.version().and_then(|text| Version::in_text(&text)) >= Some(least)
    };
    (usual.into_iter().chain(by_name).find(is_new_enough)).with_context(|| {
        format!("the spec needs Python {least} or later, which is not installed, or not on PATH")
    })
}

/// The student's file that a driver's import of `module` stands for, although its name differs.
fn meant_by_driver<'a>(module: &str, sources: &'a [File], added: &[File]) -> Option<&'a File> {
    let imports = Imports::of(added);
    let wanted = imports.outside(added);
    let unused = || sources.iter().filter(|file| !wanted.contains(file.stem()));
    let namesake = unused().find(|file| {
        file.stem()
            .to_lowercase()
            .starts_with(&module.to_lowercase())
    });
    let only = unused().next().filter(|_| sources.len() == 1);
    namesake.or(only).filter(|_| wanted.contains(module))
}

/// The folders from which modules are imported. A package's own would hide standard modules.
fn import_roots(files: &[File]) -> BTreeSet<&str> {
    let folders = files.iter().map(|file| above_package(file.folder(), files));
    folders
        .chain([""])
        .filter(|folder| !folder.contains(':'))
        .collect()
}

/// `folder`, or if it is a package, the nearest folder above it that is none.
fn above_package<'a>(mut folder: &'a str, files: &[File]) -> &'a str {
    while !folder.is_empty()
        && files
            .iter()
            .any(|file| file.path == format!("{folder}__init__.py"))
    {
        folder = parent(folder);
    }
    folder
}

fn parent(folder: &str) -> &str {
    let inner = folder.trim_end_matches('/');
    &folder[..inner.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn environment() -> Vec<(OsString, OsString)> {
    ["PYTHONUTF8", "PYTHONDONTWRITEBYTECODE"]
        .map(|name| (name.into(), "1".into()))
        .into()
}
