//! Finding JUnit 4 and 5, and the tests that a file has for them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Used, blank, modifiers, own_file, without_package};
use crate::files::{File, name_of};
use crate::language::SourceFile;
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
        // A test that is not wanted may be one that does not compile.
        let (wanted, unwanted): (Vec<_>, Vec<_>) = tests_in(file)
            .into_iter()
            .partition(|test| request.tests().any(|one| one == test));
        if wanted.is_empty() && !unwanted.is_empty() {
            continue;
        }
        let mut bytes = without_package(file);
        // The heading imports the program's classes from wherever they are.
        let is_for_program = |part: &Node| {
            let path = part
                .text()
                .trim_start_matches("import")
                .trim()
                .trim_end_matches(';');
            let class = path.rsplit('.').next().unwrap_or_default();
            part.kind() == "import_declaration"
                && !["java", "org.junit", "static "]
                    .iter()
                    .any(|start| path.starts_with(start))
                && used.files.iter().any(|one| one.file.stem() == class)
        };
        let imports = tree.root().parts().filter(is_for_program).map(Node::bytes);
        for range in imports.chain(unwanted.into_iter().map(|test| test.bytes)) {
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
        target.added.push(own_file(&name_for_javac(file), &code));
    }
    target.added.push(match framework {
        Framework::JUnit4 => own_file("RunJUnit4.java", include_str!("RunJUnit4.java")),
        _ => own_file("RunJUnit5.java", include_str!("RunJUnit5.java")),
    });
    Ok(())
}

/// The name of a file's public class, which an LMS's renaming may have left behind.
fn name_for_javac(file: &File) -> String {
    name_of(&SourceFile::read(file).build_path).to_owned()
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
    let file = request
        .test_files
        .iter()
        .find(|file| name_for_javac(file) == name);
    let name = file.map_or(name, File::name);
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
    // Any test may need a file that has only helpers.
    if file.is_some() && in_file().next().is_none() {
        return (0..request.tasks.len()).collect();
    }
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
        // JUnit 4 also runs tests in the style of JUnit 3, which DrJava writes.
        let extends_test_case = |class: &Node| {
            class
                .field("superclass")
                .is_some_and(|base| base.text().ends_with("TestCase"))
        };
        let is_old_test = || {
            classes.first().is_some_and(extends_test_case)
                && method
                    .field("name")
                    .is_some_and(|name| name.text().starts_with("test"))
        };
        if method.kind() != "method_declaration"
            || !(has(method, &MARKS_TEST) || is_old_test())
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
            file: name_of(&tree.path).to_owned(),
            class: names.join("$"),
            name: method.field("name")?.text().to_owned(),
            bytes: method.bytes(),
        })
    };
    tree.code().filter_map(test).collect()
}
