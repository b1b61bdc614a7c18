//! Finding JUnit 4 and 5, and the tests that a file has for them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Used, modifiers, own_file};
use crate::files::File;
use crate::language::driver::{DriverRequest, Framework, UnitTest, tests_in, tree_of, users_of};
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

/// Adds the tests, JUnit and, last, its runner. The tests move to the student's package.
pub fn add_tests(
    request: &DriverRequest,
    framework: Framework,
    used: &Used,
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
            blank(&mut bytes[range]);
        }
        blank_unused_helpers(&tree, &mut bytes);
        // A student's class `Test` would come before the one that a `*` imports.
        let import = match framework {
            _ if !tree.text.contains("org.junit") => "",
            Framework::JUnit4 => "import org.junit.Test; ",
            _ => "import org.junit.jupiter.api.Test; ",
        };
        let text = String::from_utf8_lossy(&bytes);
        let lines = text
            .split_inclusive('\n')
            .map(|line| used.with_outers(line));
        let code = used.heading() + import + &String::from_iter(lines);
        target.added.push(own_file(file.name(), &code));
    }
    target.added.push(match framework {
        Framework::JUnit4 => own_file("RunJUnit4.java", include_str!("RunJUnit4.java")),
        _ => own_file("RunJUnit5.java", include_str!("RunJUnit5.java")),
    });
    Ok(())
}

fn blank(code: &mut [u8]) {
    let bytes = code.iter_mut().filter(|byte| **byte != b'\n');
    bytes.for_each(|byte| *byte = b' ');
}

/// The methods of a file's own classes that have no annotation, and so run only if they are called.
fn helpers(tree: &Tree) -> impl Iterator<Item = (&str, Node<'_>)> {
    let bodies = tree.root().parts().filter_map(|class| class.field("body"));
    let is_helper = |member: &Node| {
        member.kind() == "method_declaration"
            && !modifiers(*member).any(|one| one.kind().contains("annotation"))
    };
    (bodies.flat_map(Node::parts).filter(is_helper))
        .filter_map(|method| Some((method.field("name")?.text(), method)))
}

/// Blanks the helpers that only the blanked parts of `bytes` used.
fn blank_unused_helpers(tree: &Tree, bytes: &mut [u8]) {
    let uses = |text: &str, name: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter(|word| *word == name).count()
    };
    loop {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let unused = helpers(tree).find(|(name, method)| {
            let own = uses(method.text(), name);
            text[method.bytes()] == *method.text()
                && uses(&text, name) == own
                && uses(&tree.text, name) > own
        });
        let Some((_, method)) = unused else { return };
        blank(&mut bytes[method.bytes()]);
    }
}

/// The numbers of the tests that an error on this line spoils: one, those that use a helper, or all in the file.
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
    let is_around =
        |bytes: &Range<usize>| (line_at(bytes.start)..=line_at(bytes.end)).contains(&line);
    if let Some((number, _)) = in_file().find(|(_, test)| is_around(&test.bytes)) {
        return vec![number];
    }
    let trees = Vec::from_iter(file.and_then(tree_of));
    let helper = (trees.iter().flat_map(helpers)).find(|(_, method)| is_around(&method.bytes()));
    let users = helper
        .map(|(name, _)| users_of(name, &trees))
        .unwrap_or_default();
    let is_used = in_file().any(|(_, test)| users.contains(&*test.name));
    let spoiled = in_file().filter(|(_, test)| !is_used || users.contains(&*test.name));
    spoiled.map(|(number, _)| number).collect()
}

pub fn find_tests(tree: &Tree) -> Vec<UnitTest> {
    let has = |node: Node, words: &[&str]| {
        modifiers(node).any(|one| {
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
