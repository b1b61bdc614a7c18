//! Finding JUnit 4 and 5, and the tests that a file has for them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::own_file;
use crate::files::File;
use crate::language::driver::{DriverRequest, Framework, UnitTest, tests_in, tree_of};
use crate::language::syntax::{Node, Tree};
use crate::toolchain::BuildTarget;

/// Where Debian and Ubuntu keep jars.
const JARS: &str = "/usr/share/java";
const JUNIT_4: &[&str] = &["junit4", "hamcrest"];
const JUNIT_5: &[&str] = &[
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
];
const MARKS_TEST: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];
const MARKS_SKIP: [&str; 2] = ["Disabled", "Ignore"];

/// The machine's jars for `framework`.
pub fn jars(framework: Framework) -> Result<Vec<File>> {
    let (names, version) = match framework {
        Framework::JUnit4 => (JUNIT_4, 4),
        _ => (JUNIT_5, 5),
    };
    let read = |name: &&str| {
        let name = format!("{name}.jar");
        let bytes = fs::read(Path::new(JARS).join(&name)).with_context(|| {
            format!("JUnit {version} is not installed; on Debian or Ubuntu, run `sudo apt install junit{version}`, or list its jars beside the tests in the spec")
        })?;
        Ok(File::new(name, bytes))
    };
    names.iter().map(read).collect()
}

/// Adds the tests, JUnit and, last, its runner. `heading` takes the place of each file's package.
pub fn add_tests(
    request: &DriverRequest,
    framework: Framework,
    heading: &str,
    target: &mut BuildTarget,
) -> Result<()> {
    let (mut libraries, code): (Vec<File>, Vec<File>) = request
        .test_files
        .iter()
        .cloned()
        .partition(|file| file.extension() == "jar");
    if !libraries.iter().any(|jar| jar.name().contains("junit")) {
        libraries.extend(jars(framework)?);
    }
    // A student's own jar must not take the place of JUnit.
    target.libraries.splice(..0, libraries);
    for file in code.iter().filter(|file| file.language().is_some()) {
        let tree = tree_of(file).context("a test file cannot be parsed")?;
        let package = tree
            .root()
            .parts()
            .filter(|part| part.kind() == "package_declaration");
        // A test that is not wanted may be one that does not compile.
        let (wanted, unwanted): (Vec<_>, Vec<_>) = tests_in(file)
            .into_iter()
            .partition(|test| request.tests().any(|one| one == test));
        if wanted.is_empty() && !unwanted.is_empty() {
            continue;
        }
        let mut bytes = tree.text.clone().into_bytes();
        for range in package
            .map(Node::bytes)
            .chain(unwanted.into_iter().map(|test| test.bytes))
        {
            bytes[range]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        target.added.push(own_file(
            file.name(),
            &format!("{heading}{}", String::from_utf8_lossy(&bytes)),
        ));
    }
    target.added.push(match framework {
        Framework::JUnit4 => own_file("RunJUnit4.java", include_str!("RunJUnit4.java")),
        _ => own_file("RunJUnit5.java", include_str!("RunJUnit5.java")),
    });
    Ok(())
}

/// The numbers of the tests that an error on this line spoils: one, or all in the file.
pub fn tests_at(request: &DriverRequest, name: &str, line: usize) -> Vec<usize> {
    let file = request.test_files.iter().find(|file| file.name() == name);
    let text = file.map(File::text).unwrap_or_default();
    let line_at = |offset| {
        text.bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1
    };
    let in_file = || {
        request
            .tests()
            .enumerate()
            .filter(|(_, test)| test.file == name)
    };
    let around = in_file()
        .find(|(_, test)| (line_at(test.bytes.start)..=line_at(test.bytes.end)).contains(&line));
    match around {
        Some((number, _)) => vec![number],
        None => in_file().map(|(number, _)| number).collect(),
    }
}

pub fn find_tests(tree: &Tree) -> Vec<UnitTest> {
    let has = |node: Node, words: &[&str]| {
        let modifiers = node.parts().filter(|part| part.kind() == "modifiers");
        modifiers.flat_map(Node::children).any(|one| {
            let name = one.field("name").unwrap_or(one).text();
            words.contains(&name.rsplit('.').next().unwrap_or(name))
        })
    };
    let framework = if tree.text.contains("org.junit.jupiter") {
        Framework::JUnit5
    } else {
        Framework::JUnit4
    };
    let test = |method: Node| {
        let classes: Vec<Node> = method
            .ancestors()
            .filter(|outer| outer.kind() == "class_declaration")
            .collect();
        let is_off = |node: &Node| has(*node, &MARKS_SKIP) || has(*node, &["abstract"]);
        if method.kind() != "method_declaration"
            || !has(method, &MARKS_TEST)
            || classes.iter().chain([&method]).any(is_off)
        {
            return None;
        }
        let names: Vec<&str> = classes
            .iter()
            .rev()
            .filter_map(|class| class.field("name"))
            .map(Node::text)
            .collect();
        Some(UnitTest {
            framework,
            file: crate::files::name_of(&tree.path).to_owned(),
            class: names.join("$"),
            name: method.field("name")?.text().to_owned(),
            bytes: method.bytes(),
        })
    };
    tree.code().filter_map(test).collect()
}
