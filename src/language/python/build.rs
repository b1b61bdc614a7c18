//! Checking that a Python program parses and has its packages, and starting it.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::files::File;
use crate::process::Program;
use crate::toolchain::{
    BuildDir, BuildOutcome, BuildRequest, Installed, ToolOutcome, Toolchain, argument,
};

const PARSE_ALL: &str = "import sys; sys.tracebacklimit = 0; \
    [compile(open(name, encoding='utf-8').read(), name, 'exec') for name in sys.argv[1:]]";
const COMMON_PACKAGES: &[&str] = &[
    "colorama",
    "matplotlib",
    "msvcrt",
    "numpy",
    "pandas",
    "prettytable",
    "rich",
    "scipy",
    "sympy",
    "tabulate",
    "termcolor",
    "winsound",
];

pub struct Python;

impl Toolchain for Python {
    fn build(&self, request: &BuildRequest) -> Result<BuildOutcome> {
        let BuildRequest {
            sources,
            target,
            sandbox,
            ..
        } = *request;
        let python = Installed::require(&["python3", "python"], "python3")?;
        let build_dir = BuildDir::open(sandbox, &python.readable)?;
        let files = || sources.iter().chain(&target.added);
        build_dir.put_all(files().chain(&target.data))?;

        let mut check: Vec<OsString> = vec![python.path.clone().into()];
        check.extend(["-I", "-S", "-B", "-W", "ignore", "-c", PARSE_ALL].map(OsString::from));
        check.extend(sources.iter().map(|file| argument(&file.path)));
        if let ToolOutcome::Failed { output, .. } = build_dir.run(check, &[])? {
            return Ok(BuildOutcome::failed(
                "The program has a syntax error.",
                &output,
            ));
        }

        check_packages(&python, &build_dir, &files().collect::<Vec<_>>())?;

        // The main file's own folder comes first by itself; a package's would hide standard modules.
        let is_package =
            |folder: &&str| files().any(|file| file.path == format!("{folder}__init__.py"));
        let folders: BTreeSet<_> = files()
            .map(File::folder)
            .filter(|folder| !is_package(folder))
            .chain([""])
            .collect();
        let folders = folders.iter().filter(|folder| !folder.contains(':'));
        let mut env = environment();
        env.push((
            "PYTHONPATH".into(),
            env::join_paths(folders.map(|folder| build_dir.folder().join(folder)))?,
        ));
        let program = Program {
            argv: vec![
                python.path.into(),
                build_dir.folder().join(&target.main).into(),
            ],
            env,
            follows_clock: true,
        };
        Ok(build_dir.finish(program, &target.data, Vec::new()))
    }
}

/// Fails if the machine lacks a common package, which is not the student's fault.
fn check_packages(python: &Installed, build_dir: &BuildDir, files: &[&File]) -> Result<()> {
    let texts: Vec<_> = files.iter().map(|file| file.text()).collect();
    let mut imported = BTreeSet::new();
    for line in texts.iter().flat_map(|text| text.lines()) {
        let mut words = line.split([' ', ',', '.']);
        if matches!(words.next(), Some("import" | "from")) {
            imported.extend(words);
        }
    }
    for package in COMMON_PACKAGES {
        if imported.contains(package) && files.iter().all(|file| file.stem() != *package) {
            let import = format!("import {package}");
            let argv = vec![
                python.path.clone().into(),
                "-I".into(),
                "-c".into(),
                import.into(),
            ];
            if let ToolOutcome::Failed { .. } = build_dir.run(argv, &[])? {
                bail!("the program imports {package}, which this machine's Python lacks");
            }
        }
    }
    Ok(())
}

pub fn environment() -> Vec<(OsString, OsString)> {
    ["PYTHONUTF8", "PYTHONDONTWRITEBYTECODE"]
        .map(|name| (name.into(), "1".into()))
        .into()
}
