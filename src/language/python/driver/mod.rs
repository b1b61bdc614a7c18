//! The driver for Python: one script that makes a call, or runs tests with pytest or unittest.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::environment;
use crate::files::{File, name_of};
use crate::language::driver::{DriverRequest, DriverRules, Framework, UnitTest, counterpart};
use crate::language::syntax::{Node, Tree};
use crate::process::Program;
use crate::toolchain::{BuildDir, BuildOutcome, BuildRequest, Installed};

pub const RULES: DriverRules = DriverRules {
    build,
    // Python finds a missing name only as it runs, and the driver then reports it.
    blame: |_, _| Vec::new(),
    frameworks: &[Framework::Pytest, Framework::Unittest],
    require: |_| with_pytest(Installed::require(&["python3", "python"], "python3")?).map(drop),
    find_tests,
};

/// The folder of the driver's files. No student's folder can have this name.
const FOLDER: &str = ".driver";
/// The share of a run's time after which a statement at the top of a module counts as the program.
const TOP_LEVEL_SHARE: f64 = 0.4;

/// `usual` if it has pytest, or else the system's Python: a version manager's often lacks it.
fn with_pytest(usual: Installed) -> Result<Installed> {
    static HAVE_IT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut known = HAVE_IT.lock().unwrap_or_else(PoisonError::into_inner);
    let candidates = Vec::from_iter(
        [Some(usual), Installed::find("/usr/bin/python3")]
            .into_iter()
            .flatten(),
    );
    let has_it = |python: &&Installed| {
        let probe = "import importlib.util as u; exit(not u.find_spec('pytest'))";
        let output = Command::new(&python.path)
            .args(["-I", "-c", probe])
            .output();
        output.is_ok_and(|output| output.status.success())
    };
    let found = candidates
        .iter()
        .find(|python| known.contains(&python.path))
        .or_else(|| candidates.iter().find(has_it));
    let found = found.context(
        "pytest is not installed; on Debian or Ubuntu, run `sudo apt install python3-pytest`",
    )?;
    known.insert(found.path.clone());
    Ok(found.clone())
}

fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    let BuildRequest {
        sources,
        target,
        limits,
        sandbox,
        ..
    } = request.program;
    let kind = match request.tests().next() {
        None => "call",
        Some(_)
            if request
                .tests()
                .all(|test| test.framework == Framework::Unittest) =>
        {
            "unittest"
        }
        Some(_) => "pytest",
    };
    // The usual build finds syntax errors and missing packages, and chooses the interpreter.
    let plain = match request.toolchain.build(&request.program)? {
        BuildOutcome::Built(plain) => plain,
        failed => return Ok(failed),
    };
    let usual = Installed::at(plain.program.argv[0].clone().into());
    let python = if kind == "pytest" {
        with_pytest(usual)?
    } else {
        usual
    };
    let mut build_dir = BuildDir::open(sandbox, &python.readable)?;
    build_dir.toolchain = plain.toolchain.clone();
    build_dir.later_version = plain.later_version;
    let files = || sources.iter().chain(&target.added);
    build_dir.put_all(files().chain(&target.data))?;
    let own = |name: &str, text: &[u8]| build_dir.put(&File::new(format!("{FOLDER}/{name}"), text));
    let script = own("grade_driver.py", include_bytes!("grade_driver.py"))?;
    own("grade_loader.py", include_bytes!("grade_loader.py"))?;
    own("grade_tests.py", include_bytes!("grade_tests.py"))?;
    // The driver knows a student's tests by their folder.
    let tests = request.written_for.map_or("tests", |_| "own_tests");
    for file in request
        .test_files
        .iter()
        .filter(|file| file.language().is_some())
    {
        own(&format!("{tests}/{}", file.name()), file.text().as_bytes())?;
    }
    for file in request.written_for.unwrap_or_default() {
        if let Some(meant) = counterpart(file, sources).filter(|one| one.name() != file.name()) {
            let alias = format!(
                "import sys\nsys.modules[__name__] = __import__({:?})\n",
                meant.stem()
            );
            own(&format!("{tests}/{}", file.name()), alias.as_bytes())?;
        }
    }

    // If one file has another name than it should, the student's main file answers to that name.
    let has = |name: &&String| {
        sources
            .iter()
            .chain(&target.added)
            .any(|file| file.name() == *name)
    };
    let missing: Vec<&String> = request
        .expected_files
        .iter()
        .filter(|name| !has(name))
        .collect();
    let is_expected = |file: &&File| {
        request
            .expected_files
            .iter()
            .any(|name| name == file.name())
    };
    let main = sources.iter().find(|file| file.path == target.main);
    let misnamed = main
        .into_iter()
        .chain(sources)
        .find(|file| !is_expected(file));
    let (main, alias) = match (&missing[..], misnamed) {
        ([name], Some(file)) => (&file.path, name.strip_suffix(".py")),
        _ => (&target.main, None),
    };
    let seconds = (limits.cpu_seconds * TOP_LEVEL_SHARE).to_string();
    let mut argv: Vec<OsString> = vec![python.path.into(), script.into()];
    argv.extend([kind, main, &seconds, alias.unwrap_or_default()].map(OsString::from));
    // These are not on PYTHONPATH, where a student's sitecustomize.py would run before the driver.
    let is_package =
        |folder: &&str| files().any(|file| file.path == format!("{folder}__init__.py"));
    let folders: BTreeSet<&str> = files()
        .map(File::folder)
        .filter(|folder| !is_package(folder))
        .chain([""])
        .collect();
    argv.extend(folders.into_iter().map(OsString::from));
    let program = Program {
        argv,
        env: environment(),
        follows_clock: true,
    };
    // The working folder is as for the program itself. A test may also read or start its files.
    build_dir.script_folder = plain.script_folder;
    let mut data: Vec<File> = (plain.data.into_iter())
        .map(|(path, bytes)| File::new(path, bytes))
        .collect();
    if kind != "call" {
        data.retain(|file| sources.iter().all(|source| source.path != file.path));
        data.extend_from_slice(sources);
    }
    Ok(build_dir.finish(program, &data, plain.notes))
}

/// Lists the tests by the rules of pytest and unittest, without those that are marked to be skipped.
fn find_tests(tree: &Tree) -> Vec<UnitTest> {
    let classes: Vec<Node> = members(tree.root(), "class_definition").collect();
    let mut found: Vec<(&str, Node)> = members(tree.root(), "function_definition")
        .map(|one| ("", one))
        .collect();
    found.retain(|(_, function)| name(*function).starts_with("test"));
    let mut needs_pytest = !found.is_empty() || tree.words().contains(&"pytest");
    for (at, &class) in classes.iter().enumerate() {
        // The class and those that it inherits from, which stand above it.
        let mut family = vec![class];
        for &earlier in classes[..at].iter().rev() {
            if family
                .iter()
                .any(|one| bases(*one).any(|base| base == name(earlier)))
            {
                family.push(earlier);
            }
        }
        let is_test_case = family
            .iter()
            .any(|one| bases(*one).any(|base| base.ends_with("TestCase")));
        if is_test_case || name(class).starts_with("Test") {
            needs_pytest |= !is_test_case;
            let methods = family
                .iter()
                .filter_map(|one| one.field("body"))
                .flat_map(|body| members(body, "function_definition"));
            found.extend(
                methods
                    .filter(|method| name(*method).starts_with("test"))
                    .map(|method| (name(class), method)),
            );
        }
    }
    found.sort_by_key(|(_, function)| function.bytes().start);
    let mut seen = std::collections::HashSet::new();
    found.retain(|&(class, function)| seen.insert((class, name(function))));
    let test = |(class, function): (&str, Node)| UnitTest {
        framework: if needs_pytest {
            Framework::Pytest
        } else {
            Framework::Unittest
        },
        file: name_of(&tree.path).to_owned(),
        class: class.to_owned(),
        name: name(function).to_owned(),
        bytes: function.bytes(),
    };
    found.into_iter().map(test).collect()
}

/// The definitions of one kind directly in `block`, unless a decorator says that they are no tests.
fn members<'a>(block: Node<'a>, kind: &'static str) -> impl Iterator<Item = Node<'a>> {
    let is_off = |part: Node| {
        let decorator = part.text().split('(').next().unwrap_or_default().trim_end();
        part.kind() == "decorator"
            && ["skip", "fixture"]
                .iter()
                .any(|word| decorator.ends_with(word))
    };
    let active = block.parts().filter(move |part| !part.parts().any(is_off));
    active
        .map(|part| part.field("definition").unwrap_or(part))
        .filter(move |one| one.kind() == kind)
}

fn name(definition: Node<'_>) -> &str {
    definition.field("name").map_or("", Node::text)
}

fn bases(class: Node<'_>) -> impl Iterator<Item = &str> {
    class
        .field("superclasses")
        .into_iter()
        .flat_map(Node::parts)
        .map(Node::text)
}
