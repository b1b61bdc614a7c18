//! The driver for Python: one script that makes a call, or runs tests with pytest or unittest.

use std::collections::BTreeSet;
use std::ffi::OsString;

use anyhow::Result;

use super::build::{Purpose, Python, interpreter};
use super::environment;
use super::imports::{Imports, WELL_KNOWN};
use super::installation::with_pytest;
use crate::files::File;
use crate::language::driver::{DriverRequest, DriverRules, ProgramRole, counterpart};
use crate::language::syntax::{Node, Tree, lists};
use crate::language::unit_tests::Framework;
use crate::language::{SourceFile, code_in};
use crate::process::Program;
use crate::toolchain::{BuildOutcome, BuildRequest, Built};

pub const RULES: DriverRules = DriverRules {
    build,
    // Python finds a missing name only as it runs, and the driver then reports it.
    blame: |_, _| Vec::new(),
    frameworks: &[Framework::Pytest, Framework::Unittest],
    require: |_| with_pytest(None).map(drop),
    frameworks_for: |trees| vec![framework_for(trees)],
    has_tests: |tree| {
        let is_test = |node: Node| node.kind() == "function_definition" && is_named(node, "test");
        tree.code().any(is_test) || tree.words().contains(&"TestCase")
    },
};

/// The folder of the driver's files. No student's folder can have this name.
const FOLDER: &str = ".driver";
/// The driver knows a student's tests by their folder.
const OWN_TESTS: &str = ".driver/own_tests";
const MODULES: [(&str, &str); 5] = [
    ("grade_driver.py", include_str!("grade_driver.py")),
    ("grade_loader.py", include_str!("grade_loader.py")),
    ("grade_results.py", include_str!("grade_results.py")),
    ("grade_stand_ins.py", include_str!("grade_stand_ins.py")),
    ("grade_tests.py", include_str!("grade_tests.py")),
];
/// The files from which pytest takes its settings.
const SETTINGS: &str = "pytest.ini pyproject.toml setup.cfg tox.ini";
/// The share of a run's time after which a statement at the top of a module may be the program.
const TOP_LEVEL_SHARE: f64 = 0.4;

fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    let program = request.program;
    let (sources, target, settings) = (program.sources, program.target, program.settings);
    let framework = request.frameworks().pop();
    let python = match framework {
        Some(Framework::Pytest) => with_pytest(settings.needs.python)?,
        _ => interpreter(settings.needs.python)?,
    };
    let purpose = Purpose::Driver {
        forgives: request.role == ProgramRole::Student,
        tests: request.test_files,
    };
    let mut built = match Python::build_with(python.clone(), &program, purpose)? {
        BuildOutcome::Built(built) => built,
        failed => return Ok(failed),
    };
    for file in &target.data {
        built.put(file)?;
    }
    for (name, text) in MODULES {
        built.put(&File::new(format!("{FOLDER}/{name}"), text))?;
    }
    if framework.is_some() {
        add_tests(request, &mut built)?;
    }

    let (main, alias) = main_and_alias(request);
    let role = match request.role {
        ProgramRole::Student => "student",
        ProgramRole::Model => "model",
        ProgramRole::Absent => "absent",
    };
    let names = || request.test_files.iter().map(File::name);
    let is_settings = |name: &&str| request.written_for.is_none() && lists(SETTINGS, name);
    let script = built.workspace.folder().join(FOLDER).join(MODULES[0].0);
    let mut argv: Vec<OsString> = vec![python.path.into(), script.into()];
    argv.extend(
        [
            framework.map_or("call", Framework::name),
            role,
            main,
            &(program.limits.cpu_seconds * TOP_LEVEL_SHARE).to_string(),
            alias,
            names().find(is_settings).unwrap_or_default(),
            &Vec::from_iter(names().filter(|name| name.ends_with(".py"))).join("/"),
            &Vec::from_iter(program_modules(request)).join("/"),
            &settings.needs.pip.join("/"),
        ]
        .map(OsString::from),
    );
    // These are not on PYTHONPATH, where a student's sitecustomize.py would run before the driver.
    let files = || sources.iter().chain(&target.added);
    let is_package =
        |folder: &&str| files().any(|file| file.path == format!("{folder}__init__.py"));
    let folders = files().map(File::folder).filter(|one| !is_package(one));
    let folders = BTreeSet::from_iter(folders.chain([""]));
    argv.extend(folders.into_iter().map(OsString::from));
    built.program = Program {
        argv,
        env: environment(),
        follows_clock: true,
    };
    Ok(BuildOutcome::Built(built))
}

/// Puts the spec's tests in the working folder, beside copies of the program's files that they may
/// read or start. A student's tests go among the modules.
fn add_tests(request: &DriverRequest, built: &mut Built) -> Result<()> {
    let sources = request.program.sources;
    let text_of = |file: &File| match file.language() {
        Some(_) => file.text().as_bytes().to_vec(),
        None => file.bytes.clone(),
    };
    let mut beside = sources.to_vec();
    for file in request.test_files {
        if request.written_for.is_some() {
            built.put(&File::new(
                format!("{OWN_TESTS}/{}", file.path),
                text_of(file),
            ))?;
        }
    }
    for file in request.written_for.unwrap_or_default() {
        if let Some(meant) = counterpart(file, sources).filter(|one| one.name() != file.name()) {
            let module = meant.stem();
            let alias = format!("import sys\nsys.modules[__name__] = __import__({module:?})\n");
            built.put(&File::new(format!("{OWN_TESTS}/{}", file.name()), alias))?;
        }
    }
    // With either of these, the student would have a say in how pytest runs.
    let is_for_pytest = |path: &str| ["conftest.py", "__init__.py"].contains(&path);
    built.data.retain(|(path, _)| !is_for_pytest(path));
    beside.retain(|file| !is_for_pytest(&file.path));
    let supplied = (request.test_files.iter()).filter(|_| request.written_for.is_none());
    for file in beside.iter().chain(supplied) {
        built.data.retain(|(path, _)| *path != file.path);
        built.data.push((file.path.clone(), text_of(file)));
    }
    Ok(())
}

/// The student's main file, and the name that it also answers to if one file is named wrongly.
fn main_and_alias<'a>(request: &DriverRequest<'a>) -> (&'a str, &'a str) {
    let BuildRequest {
        sources, target, ..
    } = request.program;
    let expected = request.expected_files;
    let has = |name: &&String| (sources.iter().chain(&target.added)).any(|one| one.name() == *name);
    let missing = Vec::from_iter(expected.iter().filter(|name| !has(name)));
    let is_expected = |file: &&File| expected.iter().any(|name| name == file.name());
    let main = sources.iter().find(|file| file.path == target.main);
    let misnamed = (main.into_iter().chain(sources)).find(|file| !is_expected(file));
    match (&missing[..], misnamed) {
        ([name], Some(file)) if request.role != ProgramRole::Absent => {
            (&file.path, name.strip_suffix(".py").unwrap_or_default())
        }
        _ => (&target.main, ""),
    }
}

/// The modules that the tests may take from the program. One that is missing gets a stand-in.
fn program_modules(request: &DriverRequest) -> BTreeSet<String> {
    let files = request.test_files;
    let mut modules = BTreeSet::new();
    if request.role != ProgramRole::Model {
        let imports = Imports::of(files);
        modules.extend(imports.outside(files).into_iter().map(str::to_owned));
        let expected = request.expected_files.iter();
        modules.extend(expected.filter_map(|name| Some(name.strip_suffix(".py")?.to_owned())));
    }
    if request.role == ProgramRole::Absent {
        modules.extend(code_in(files).flat_map(|one| SourceFile::read(one).includes));
    }
    modules.retain(|module| !lists(WELL_KNOWN, module));
    modules
}

/// unittest, which needs no installing, if pytest would find nothing more in these files.
fn framework_for(trees: &[Tree]) -> Framework {
    let parts = || trees.iter().flat_map(Tree::code);
    let classes = Vec::from_iter(parts().filter(|node| node.kind() == "class_definition"));
    let mut cases: Vec<&str> = Vec::new();
    let is_case = |class: &Node, cases: &[&str]| {
        let mut bases = class
            .field("superclasses")
            .into_iter()
            .flat_map(Node::parts);
        bases.any(|base| base.text().ends_with("TestCase") || cases.contains(&base.text()))
    };
    // A helper with the base class may be listed after the file that uses it.
    for class in classes.iter().chain(&classes) {
        if is_case(class, &cases) {
            cases.extend(class.field("name").map(Node::text));
        }
    }
    let is_outside_classes =
        |node: Node| node.ancestors().all(|one| one.kind() != "class_definition");
    let is_for_pytest = |node: Node| match node.kind() {
        "identifier" => lists("pytest globals", node.text()),
        "function_definition" => is_named(node, "test") && is_outside_classes(node),
        "class_definition" => is_named(node, "Test") && !is_case(&node, &cases),
        _ => false,
    };
    let has_conftest = trees.iter().any(|tree| tree.path == "conftest.py");
    match cases.is_empty() || has_conftest || parts().any(is_for_pytest) {
        true => Framework::Pytest,
        false => Framework::Unittest,
    }
}

fn is_named(definition: Node, start: &str) -> bool {
    let name = definition.field("name");
    name.is_some_and(|name| name.text().starts_with(start))
}
