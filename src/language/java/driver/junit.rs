//! Building a program with tests for JUnit 4 and 5, and a class that runs them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::errors::{self, ruled_out};
use super::stubs::{Stubs, literal};
use super::{Used, compile, own_file, without_package};
use crate::files::{File, name_of};
use crate::language::driver::{DriverRequest, ProgramRole, defined_in};
use crate::language::java::build::CLASSES;
use crate::language::java::junit_jars;
use crate::language::syntax::{Node, Tree, blank, tree_of};
use crate::language::unit_tests::Framework;
use crate::language::{SourceFile, code_in};
use crate::toolchain::BuildOutcome;

/// The most builds. Each takes out all that javac objects to, which may bring errors in what used it.
const MOST_BUILDS: usize = 10;

/// The versions that the files import from. A test may run under one, and assert with the other.
pub fn frameworks_for(trees: &[Tree]) -> Vec<Framework> {
    let (mut has_4, mut has_5) = (false, false);
    for words in trees.iter().map(Tree::words) {
        for name in words.windows(3) {
            match name {
                ["junit", ".", "jupiter" | "platform"] => has_5 = true,
                ["junit", ".", _] => has_4 = true,
                _ => {}
            }
        }
    }
    let all = [
        (has_4 || !has_5, Framework::JUnit4),
        (has_5, Framework::JUnit5),
    ];
    Vec::from_iter(all.into_iter().filter_map(|(has, one)| has.then_some(one)))
}

pub fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    let mut used = Used::by(request);
    let package = used.package().map(str::to_owned);
    let code = code_in(request.test_files);
    let mut tests = Vec::from_iter(code.map(|file| beside_program(file, &used)));
    let libraries = libraries(request)?;
    let mut stubs = Stubs::default();
    rule_out(&mut tests, &never_written(request, &used), &mut stubs);
    let mut first_failure = None;
    for _ in 0..MOST_BUILDS {
        let added = [
            &tests[..],
            &runners(request, &tests, package.as_deref(), &stubs),
        ]
        .concat();
        let error = match compile(request, &used, added, &libraries)? {
            BuildOutcome::Failed(error) => error,
            BuildOutcome::Built(mut built) => {
                built.program.argv.insert(1, "-enableassertions".into());
                for file in resources(request, package.as_deref()) {
                    built.put(&file)?;
                }
                return Ok(BuildOutcome::Built(built));
            }
        };
        let errors = errors::read(&error.output);
        let before = (tests.clone(), used.files.len());
        let broken = ruled_out(&errors, &used.files);
        if !broken.is_empty() {
            used.files
                .retain(|one| !broken.contains_key(one.file.stem()));
            if request.role == ProgramRole::Student && !used.files.is_empty() {
                rule_out(&mut tests, &broken, &mut stubs);
            } else {
                return Ok(BuildOutcome::Failed(first_failure.unwrap_or(error)));
            }
        } else if request.role != ProgramRole::Model || request.written_for.is_some() {
            for file in &mut tests {
                let own = errors.iter().filter(|error| error.path == file.path);
                let places = Vec::from_iter(own.map(|error| {
                    let cause = error.symbol.as_ref().and_then(|name| stubs.gone.get(name));
                    (error.offset_in(file), cause.unwrap_or(&error.why).clone())
                }));
                stubs.mend(file, &places);
            }
        }
        first_failure.get_or_insert(error);
        if before == (tests.clone(), used.files.len()) {
            break;
        }
    }
    Ok(BuildOutcome::Failed(
        first_failure.context("nothing was built")?,
    ))
}

/// The spec's jars, and the machine's JUnit unless that is among them.
fn libraries(request: &DriverRequest) -> Result<Vec<File>> {
    let mut libraries = request.test_files.to_vec();
    libraries.retain(|file| file.extension() == "jar");
    if !libraries.iter().any(|jar| jar.name().contains("junit")) {
        for framework in request.frameworks() {
            libraries.extend(junit_jars::read(framework)?);
        }
    }
    Ok(libraries)
}

/// The tests' data files on the class path: at its root, and beside the tests.
fn resources(request: &DriverRequest, package: Option<&str>) -> Vec<File> {
    let is_data =
        |file: &&File| file.language().is_none() && !["jar", "class"].contains(&&*file.extension());
    let folders = [".".to_owned(), package.unwrap_or(".").replace('.', "/")];
    let copies = |file: &File| {
        (folders.clone()).map(|folder| file.at(format!("{CLASSES}/{folder}/{}", file.path)))
    };
    Vec::from_iter(request.test_files.iter().filter(is_data).flat_map(copies))
}

/// A file of tests in the student's package, under the name of its public class.
fn beside_program(file: &File, used: &Used) -> File {
    let mut bytes = without_package(file);
    // The heading imports the program's classes from wherever they are.
    let is_for_program = |part: &Node| {
        let path = part.text().trim_start_matches("import").trim();
        let class = path.trim_end_matches(';').rsplit('.').next();
        part.kind() == "import_declaration"
            && !(["java", "org.junit", "static "].iter()).any(|start| path.starts_with(start))
            && used.files.iter().any(|one| Some(one.file.stem()) == class)
    };
    for tree in tree_of(file).iter() {
        for import in tree.root().parts().filter(is_for_program) {
            blank(&mut bytes[import.bytes()]);
        }
    }
    let text = String::from_utf8_lossy(&bytes);
    // A student's class `Test` would come before the one that a `*` imports.
    let import = match () {
        _ if text.contains(".Test;") => "",
        _ if text.contains("org.junit.jupiter.api.*") => "import org.junit.jupiter.api.Test; ",
        _ if text.contains("org.junit.*") => "import org.junit.Test; ",
        _ => "",
    };
    let lines = text
        .split_inclusive('\n')
        .map(|line| used.with_outers(line));
    let code = used.heading() + import + &String::from_iter(lines);
    own_file(name_of(&SourceFile::read(file).build_path), &code)
}

/// The model solution's classes that the student lacks. The library's `Stack` must not stand in for one.
fn never_written(request: &DriverRequest, used: &Used) -> BTreeMap<String, String> {
    let own = used.files.iter().map(|one| &one.file);
    let defined = Vec::from_iter(own.chain(request.test_files).flat_map(defined_in));
    let solution = (request.program.solution)();
    let classes = solution
        .iter()
        .flat_map(|one| SourceFile::read(one).defines);
    let missing =
        classes.filter(|class| request.role == ProgramRole::Student && !defined.contains(class));
    BTreeMap::from_iter(missing.map(|class| (class.clone(), format!("there is no class {class}"))))
}

/// Mends the `tests` wherever they name one of `classes`.
fn rule_out(tests: &mut [File], classes: &BTreeMap<String, String>, stubs: &mut Stubs) {
    for file in tests.iter_mut().filter(|_| !classes.is_empty()) {
        let place = |token: Node| Some((token.bytes().start, classes.get(token.text())?.clone()));
        let places = tree_of(file).map(|tree| Vec::from_iter(tree.tokens().filter_map(place)));
        stubs.mend(file, &places.unwrap_or_default());
    }
}

/// The classes that run the `tests`, with the one to start last.
fn runners(
    request: &DriverRequest,
    tests: &[File],
    package: Option<&str>,
    stubs: &Stubs,
) -> Vec<File> {
    let mut files = vec![
        own_file("Missing.java", include_str!("Missing.java")),
        own_file("TestLog.java", include_str!("TestLog.java")),
    ];
    let mut steps = String::from_iter(
        stubs
            .lost_test
            .iter()
            .map(|why| format!("log.broken({});", literal(why))),
    );
    for framework in request.frameworks() {
        let (class, source) = match framework {
            Framework::JUnit4 => ("RunJUnit4", include_str!("RunJUnit4.java")),
            _ => ("RunJUnit5", include_str!("RunJUnit5.java")),
        };
        files.push(own_file(&format!("{class}.java"), source));
        steps += &format!("{class}.run(log);");
    }
    let prefix = package.map_or(String::new(), |name| format!("{name}."));
    let classes = tests.iter().flat_map(|file| SourceFile::read(file).defines);
    let classes =
        Vec::from_iter(classes.map(|class| literal(&format!("{prefix}{class}")))).join(", ");
    let main = format!(
        "package grade_driver; public class GradeTests {{ public static void main(String[] args) throws Exception {{\n\
         TestLog log = new TestLog({classes}); {steps} log.end(); }} }}"
    );
    files.push(own_file("GradeTests.java", &main));
    files
}
