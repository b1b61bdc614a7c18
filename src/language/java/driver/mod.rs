//! The drivers for Java: a class with a method for each call, or a runner for JUnit.

mod errors;
mod junit;
mod stubs;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::files::File;
use crate::language::driver::{
    Call, DriverRequest, DriverRules, NameUse, ProgramRole, defined_in, with_empty_main,
    with_prefixes,
};
use crate::language::syntax::{Node, blank, tree_of};
use crate::language::unit_tests::Framework;
use crate::language::{Language, SourceFile, code_in};
use crate::toolchain::{BuildOutcome, BuildRequest, BuildTarget};

pub const RULES: DriverRules = DriverRules {
    build,
    blame,
    frameworks: &[Framework::JUnit4, Framework::JUnit5],
    require: |framework| super::junit_jars::read(framework).map(drop),
    frameworks_for: junit::frameworks_for,
    has_tests: |tree| tree.words().contains(&"junit"),
};

const CLASSES: [&str; 4] = [
    "class_declaration",
    "enum_declaration",
    "interface_declaration",
    "record_declaration",
];
const CALLS: &str = "GradeCalls.java";
/// The folder of the driver's files. No student's folder can have this name.
const FOLDER: &str = ".driver";

/// The part of a student's code that the tasks use. A fault in another file does not matter.
struct Used {
    files: Vec<SourceFile>,
    /// The class of each method, so that a call need not name it.
    owners: BTreeMap<String, String>,
    /// The class around each nested one, likewise.
    outers: BTreeMap<String, String>,
}

impl Used {
    fn by(request: &DriverRequest) -> Self {
        let BuildRequest {
            sources, target, ..
        } = request.program;
        let added = code_in(&target.added);
        let mut names: BTreeSet<String> = request
            .calls()
            .flat_map(Call::names)
            .map(|one| one.name.to_owned())
            .collect();
        names.extend(code_in(request.test_files).flat_map(|file| SourceFile::read(file).mentions));
        // These are the tests' own, although a student's scratch class may have one of the names.
        names.remove("Test");
        for name in request.test_files.iter().flat_map(defined_in) {
            names.remove(&name);
        }
        let read = |file| match names.contains("main") {
            true => SourceFile::read(file),
            false => SourceFile::read(&with_empty_main(file)),
        };
        let mut rest: Vec<SourceFile> = sources.iter().chain(added).map(read).collect();
        let mut members: Vec<Member> = (rest.iter_mut())
            .flat_map(|source| open_members(&mut source.file))
            .collect();
        members.sort_by_key(|one| !one.is_static);
        let (mut owners, mut outers) = (BTreeMap::new(), BTreeMap::new());
        for member in members {
            let (name, owner) = (member.name, member.owner);
            if !member.is_class {
                owners.entry(name).or_insert(owner);
            } else if names.contains(&name) && !rest.iter().any(|one| one.defines.contains(&name)) {
                outers.entry(name).or_insert(owner);
            }
        }
        names.extend(outers.values().cloned());
        let called = request
            .calls()
            .flat_map(Call::names)
            .filter(|one| one.is_bare() && one.is_called());
        names.extend(called.filter_map(|one| owners.get(one.name).cloned()));

        let mut files: Vec<SourceFile> = Vec::new();
        let needs = Language::Java.project.needs;
        while let Some(at) = rest.iter().position(|one| {
            !one.defines.is_disjoint(&names)
                || files.iter().any(|user| {
                    needs(user, one)
                        || user.package.is_none() && !one.defines.is_disjoint(&user.mentions)
                })
        }) {
            files.push(rest.remove(at));
        }
        // A student's tests import the program from the package that the student gave it.
        let mut own = request.written_for.into_iter().flatten();
        if let Some(package) = own.find_map(|file| SourceFile::read(file).package)
            && files.iter().all(|one| one.package == files[0].package)
        {
            for one in &mut files {
                let code = String::from_utf8_lossy(&without_package(&one.file)).into_owned();
                one.file.bytes = format!("package {package}; {code}").into_bytes();
                one.package = Some(package.clone());
            }
        }
        Self {
            files,
            owners,
            outers,
        }
    }

    /// `code` with the outer class before each of the student's nested classes.
    fn with_outers(&self, code: &str) -> String {
        qualified(code, |one| self.outers.get(one.name))
    }

    fn package(&self) -> Option<&str> {
        let default = self.files.iter().any(|one| one.package.is_none());
        self.files.first()?.package.as_deref().filter(|_| !default)
    }

    /// One line that puts a file beside the student's classes, and lets it see them all.
    fn heading(&self) -> String {
        let mut heading = self
            .package()
            .map_or(String::new(), |name| format!("package {name}; "));
        for file in self
            .files
            .iter()
            .filter(|one| one.package.as_deref() != self.package())
        {
            let import = |package| format!("import {package}.{}; ", file.file.stem());
            heading.extend(file.package.as_deref().map(import));
        }
        heading
    }
}

/// The text of `file` with spaces in place of its package.
fn without_package(file: &File) -> Vec<u8> {
    let mut bytes = file.text().into_owned().into_bytes();
    for tree in tree_of(file).iter() {
        for part in tree
            .root()
            .parts()
            .filter(|part| part.kind() == "package_declaration")
        {
            blank(&mut bytes[part.bytes()]);
        }
    }
    bytes
}

/// A method or a class in one of the student's classes.
struct Member {
    name: String,
    owner: String,
    is_static: bool,
    is_class: bool,
}

/// Lists the members of a file's classes. Takes `private` off the static ones, and off all in a
/// nested class: the class around them can use those, so a student need not share them.
fn open_members(file: &mut File) -> Vec<Member> {
    let Some(tree) = tree_of(file) else {
        return Vec::new();
    };
    file.bytes = tree.text.clone().into_bytes();
    let mut found = Vec::new();
    for class in tree.root().parts() {
        for member in class.field("body").into_iter().flat_map(Node::parts) {
            let (Some(owner), Some(name)) = (class.field("name"), member.field("name")) else {
                continue;
            };
            let is_class = CLASSES.contains(&member.kind());
            let is_static = modifiers(member).any(|word| word.text() == "static");
            let words: Vec<Node> = match is_class {
                true => member.descendants().collect(),
                false => modifiers(member).filter(|_| is_static).collect(),
            };
            for word in words.iter().filter(|word| word.kind() == "private") {
                file.bytes[word.bytes()].fill(b' ');
            }
            if member.kind() != "constructor_declaration" {
                found.push(Member {
                    name: name.text().to_owned(),
                    owner: owner.text().to_owned(),
                    is_static,
                    is_class,
                });
            }
        }
    }
    found
}

/// The annotations and the words such as `static` before a declaration.
fn modifiers(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration
        .parts()
        .filter(|part| part.kind() == "modifiers");
    lists.flat_map(Node::children)
}

/// A line of code with a class before each bare name for which `class_of` has one.
fn qualified<'a>(line: &str, class_of: impl Fn(&NameUse) -> Option<&'a String>) -> String {
    with_prefixes(line, |one| class_of(one).map(|class| format!("{class}.")))
}

fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    if !request.test_files.is_empty() {
        return junit::build(request);
    }
    let used = Used::by(request);
    let main = own_file(CALLS, &calls(request, &used).0);
    compile(request, &used, vec![main], &[])
}

/// Builds the `used` files with the driver's, of which the last starts the program.
fn compile(
    request: &DriverRequest,
    used: &Used,
    driver: Vec<File>,
    jars: &[File],
) -> Result<BuildOutcome> {
    // The driver's files go with the sources, so that their packages stay as they are.
    let mut sources = Vec::from_iter(used.files.iter().map(|one| one.file.clone()));
    sources.push(own_file("Reporter.java", include_str!("Reporter.java")));
    sources.extend(driver);
    let units = Vec::from_iter(sources.iter().map(|file| file.path.clone()));
    let target = BuildTarget {
        main: units.last().cloned().unwrap_or_default(),
        units,
        added: Vec::new(),
        has_driver: true,
        // A student's own jar must not take the place of JUnit.
        libraries: [jars, &request.program.target.libraries].concat(),
        ..request.program.target.clone()
    };
    request.toolchain.build(&BuildRequest {
        sources: &sources,
        target: &target,
        ..request.program
    })
}

fn own_file(name: &str, text: &str) -> File {
    File::new(format!("{FOLDER}/{name}"), text)
}

/// Writes the class that makes the calls. Also returns the line on which each call starts.
fn calls(request: &DriverRequest, used: &Used) -> (String, Vec<usize>) {
    let qualified = |line: &str| {
        let line = used.with_outers(line.trim_end_matches(';'));
        qualified(&line, |one| {
            used.owners.get(one.name).filter(|_| one.is_called())
        })
    };
    let mut text = format!(
        "{}import java.util.*;\npublic class GradeCalls {{\n",
        used.heading()
    );
    let (mut starts, mut line, mut choices) = (Vec::new(), 3, String::new());
    for (number, call) in request.calls().enumerate() {
        let statements: String = call
            .statements
            .iter()
            .map(|line| qualified(line) + "\n;")
            .collect();
        let last = qualified(&call.last);
        let last = match call.wants_value || !last.ends_with([')', '}']) && !last.contains('=') {
            true => format!("grade$.returned({last}\n);"),
            false => format!("{last}\n; grade$.returned();"),
        };
        let method = format!(
            "static void grade${number}(grade_driver.Reporter grade$) throws java.lang.Throwable {{ {statements}{last} }}\n"
        );
        starts.push(line);
        line += method.lines().count();
        text += &method;
        choices += &format!("case {number}: grade${number}(reporter); break; ");
    }
    text += &format!(
        "public static void main(java.lang.String[] args) throws java.lang.Exception {{\n\
         grade_driver.Reporter reporter = new grade_driver.Reporter();\n\
         try {{ switch (java.lang.Integer.parseInt(args[0])) {{ {choices} }} }}\n\
         catch (java.lang.Throwable thrown) {{ reporter.threw(thrown); }}\nreporter.end(); }} }}\n"
    );
    (text, starts)
}

fn blame(request: &DriverRequest, output: &str) -> Vec<(usize, String)> {
    let (used, errors) = (Used::by(request), errors::read(output));
    let broken = errors::ruled_out(&errors, &used.files);
    if broken.is_empty() {
        let starts = calls(request, &used).1;
        let own = errors
            .into_iter()
            .filter(|error| error.path == own_file(CALLS, "").path);
        let call_at = |line| starts.iter().rposition(|&start| start <= line);
        return Vec::from_iter(own.filter_map(|error| Some((call_at(error.line)?, error.why))));
    }
    let why_not = |one: NameUse| {
        let owner = used
            .owners
            .get(one.name)
            .filter(|_| one.is_bare() && one.is_called());
        let class = owner.or(used.outers.get(one.name));
        broken.get(class.map_or(one.name, String::as_str)).cloned()
    };
    let calls = request.calls().enumerate();
    let blamed = calls.filter_map(|(number, call)| Some((number, call.names().find_map(why_not)?)));
    let blamed = Vec::from_iter(blamed);
    // If no call is left, the compiler's own words say more.
    match request.role == ProgramRole::Student && blamed.len() < request.tasks.len() {
        true => blamed,
        false => Vec::new(),
    }
}
