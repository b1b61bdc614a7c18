//! The driver for C and C++. It is appended to the student's main file, where it sees all that
//! the file declares, so that no header is needed and one compilation does for all calls.

use std::collections::BTreeSet;

use anyhow::Result;

use super::errors::Errors;
use super::{edits, standard};
use crate::files::File;
use crate::language::driver::{
    Call, DriverRequest, DriverRules, NameUse, RESULT_FILE, defined_in, outside_quotes, tree_of,
    with_empty_main,
};
use crate::language::syntax::Tree;
use crate::language::syntax::definitions::{self, Kind};
use crate::language::{Language, SourceFile};
use crate::toolchain::{BuildOutcome, BuildRequest, BuildTarget};

pub const RULES: DriverRules = DriverRules {
    build,
    blame,
    frameworks: &[],
    require: |_| Ok(()),
    find_tests: |_| Vec::new(),
};

const SUPPORT: [(&str, &str); 3] = [
    ("grade_driver.h", include_str!("grade_driver.h")),
    ("grade_values.h", include_str!("grade_values.h")),
    ("grade_values.hpp", include_str!("grade_values.hpp")),
];
/// With its number, the name of a call's function, and of its file in the compiler's messages.
const CALL: &str = "grade_call_";
/// The warnings that the driver's code, or an emptied `main`, would bring.
const QUIET: [&str; 6] = [
    "return-type",
    "unused-variable",
    "unused-value",
    "unused-function",
    "unused-parameter",
    "pedantic",
];

fn quiet() -> String {
    QUIET
        .map(|warning| format!("#pragma GCC diagnostic ignored \"-W{warning}\"\n"))
        .concat()
}

fn build(request: &DriverRequest) -> Result<BuildOutcome> {
    let BuildRequest {
        sources, target, ..
    } = request.program;
    let code = target.added.iter().filter(|file| file.language().is_some());
    let read = |file| SourceFile::read(&with_empty_main(file));
    let files: Vec<SourceFile> = sources.iter().chain(code).map(read).collect();
    let (included, units) = arrange(request, &files);

    let mut driver = String::from("\n\n");
    for path in included {
        driver += &format!(
            "#include \"{}{path}\"\n",
            "../".repeat(target.main.matches('/').count())
        );
    }
    driver += &calls(request, &files);
    let has_warnings = request
        .program
        .settings
        .flags
        .iter()
        .any(|flag| flag.starts_with("-W"));
    let edited = |file: &File| {
        let mut edited = file.clone();
        if files
            .iter()
            .any(|one| one.file.path == file.path && one.has_main)
        {
            edited = edits::without_main(&with_empty_main(file));
            if has_warnings {
                edited.bytes.splice(..0, (quiet() + "#line 1\n").bytes());
            }
        }
        if file.path == target.main {
            edited.bytes.extend(driver.bytes());
        }
        edited
    };
    let folder = File::new(&target.main, []).folder().to_owned();
    let support = SUPPORT.map(|(name, text)| File::new(format!("{folder}{name}"), text));
    request.toolchain.build(&BuildRequest {
        sources: &sources.iter().map(edited).collect::<Vec<_>>(),
        target: &BuildTarget {
            units,
            added: target.added.iter().map(edited).chain(support).collect(),
            has_driver: false,
            ..target.clone()
        },
        ..request.program
    })
}

/// Finds what the calls need and the main file does not declare. Returns the files to include
/// after it, and those to compile.
fn arrange(request: &DriverRequest, files: &[SourceFile]) -> (Vec<String>, Vec<String>) {
    let target = request.program.target;
    let used: BTreeSet<&str> = request
        .calls()
        .flat_map(Call::names)
        .map(|one| one.name)
        .collect();
    let (mut seen, mut others): (Vec<_>, Vec<_>) =
        files.iter().partition(|one| one.file.path == target.main);
    others.sort_by_key(|one| !one.file.is_header());
    let (mut included, mut units) = (Vec::new(), target.units.clone());
    for other in others {
        let is_seen = |seen: &[&SourceFile], file: &SourceFile| {
            seen.iter().any(|one| one.file.path == file.file.path)
        };
        let includes = Language::Cpp.project.includes;
        while let Some(next) = files
            .iter()
            .find(|file| !is_seen(&seen, file) && seen.iter().any(|one| includes(one, file)))
        {
            seen.push(next);
        }
        let path = &other.file.path;
        let offered = if other.file.is_header() {
            other.mentions.clone()
        } else {
            defined_in(&other.file)
        };
        let mut wanted = offered
            .iter()
            .filter(|name| used.contains(name.as_str()))
            .peekable();
        if is_seen(&seen, other) || wanted.peek().is_none() {
            continue;
        }
        if wanted.any(|name| seen.iter().all(|one| !one.mentions.contains(name))) {
            units.retain(|unit| unit != path);
            included.push(path.clone());
            seen.push(other);
        } else if !other.file.is_header() && !units.contains(path) {
            units.push(path.clone());
        }
    }
    (included, units)
}

/// Writes a function for each call, and a `main` that runs the one whose number it is given.
fn calls(request: &DriverRequest, files: &[SourceFile]) -> String {
    let own: BTreeSet<String> = files.iter().flat_map(|one| defined_in(&one.file)).collect();
    let is_mentioned = |name: &str| files.iter().any(|one| one.mentions.contains(name));
    let (mut headers, mut cpp_headers, mut imports) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for one in request.calls().flat_map(Call::names) {
        let NameUse {
            before,
            name,
            after,
        } = one;
        let is_type =
            (name == "string" || after.starts_with('<')) && one.is_bare() && !own.contains(name);
        match standard::header_for(name, true) {
            Some(header)
                if standard::is_cpp_header(header) && (is_type || before.ends_with("std::")) =>
            {
                cpp_headers.insert(format!("#include <{header}>\n"));
                imports.extend(is_type.then(|| format!("using std::{name}; ")));
            }
            // A constant or a type, such as NULL or bool. Other headers could clash with the student's names.
            Some(header @ ("stddef.h" | "stdbool.h" | "stdint.h" | "limits.h" | "float.h"))
                if !is_mentioned(name) =>
            {
                headers.insert(format!("#include <{header}>\n"));
            }
            _ => {}
        }
    }
    let [headers, cpp_headers, imports] = [headers, cpp_headers, imports].map(String::from_iter);
    // The student's macros, such as `size` or `int`, apply to the calls but not to the driver.
    let trees: Vec<Tree> = files.iter().filter_map(|one| tree_of(&one.file)).collect();
    let macros = trees
        .iter()
        .flat_map(definitions::of)
        .filter(|one| one.kind == Kind::Macro);
    let (mut hide, mut restore) = (String::new(), String::new());
    for name in macros.map(|one| one.name.text()) {
        hide += &format!(
            "#pragma push_macro(\"{name}\")
#undef {name}
"
        );
        restore += &format!(
            "#pragma pop_macro(\"{name}\")
"
        );
    }
    let mut text = format!(
        "{hide}{headers}#ifdef __cplusplus
{cpp_headers}#endif
#include \"grade_driver.h\"
{restore}"
    );
    text += &quiet();
    let mut table = String::new();
    for (number, call) in request.calls().enumerate() {
        let statements: String = call
            .statements
            .iter()
            .map(|line| format!("{line}\n;"))
            .collect();
        let last = call.last.trim_end_matches(';');
        let items = items_of(last);
        let in_c: String = items
            .iter()
            .map(|item| format!("grade_value({item}); "))
            .collect();
        let last = match call.wants_value {
            true => format!("\n#ifdef __cplusplus\ngrade_value({last});\n#else\n{in_c}\n#endif"),
            false => format!("{last}\n;"),
        };
        text += &format!(
            "#line 1 \"{CALL}{number}\"\nstatic void {CALL}{number}(void) {{\n#ifdef __cplusplus\n{imports}\n#endif\n\
             {{ {statements} grade_begin(\"{{\\\"returned\\\":[\"); {last}\ngrade_end(\"]}}\"); }} }}\n"
        );
        table += &format!("{CALL}{number}, ");
    }
    text + &format!(
        "{hide}#line 1 \"grade_main\"\nint main(int grade_count, char **grade_words) {{\n\
         static void (*const grade_calls[])(void) = {{ {table} }};\n\
         int grade_number = 0;\n\
         for (const char *grade_digit = grade_words[grade_count - 1]; *grade_digit; grade_digit++)\n\
         grade_number = grade_number * 10 + (*grade_digit - '0');\n\
         grade_file = grade_fopen(\"{RESULT_FILE}\", \"w\");\n\
         grade_run(grade_calls[grade_number]);\nreturn 0;\n}}\n"
    )
}

/// Splits `a, f(b, c)` into `a` and `f(b, c)`.
fn items_of(line: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in outside_quotes(line) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => items.push(&line[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    items.push(&line[start..]);
    items
}

fn blame(request: &DriverRequest, output: &str) -> Vec<(usize, String)> {
    let mut blamed = Vec::new();
    // The compiler and the linker both say which function they are in before its errors.
    let mut current = None;
    for line in output.lines().filter(|line| !line.starts_with(' ')) {
        if let Some((_, rest)) = line.split_once(CALL) {
            current = rest
                .split(|c: char| !c.is_ascii_digit())
                .next()
                .and_then(|digits| digits.parse().ok());
        } else if [": In ", ": in function", ": At "]
            .iter()
            .any(|sign| line.contains(sign))
        {
            current = None;
        }
        let error = line.split_once("error: ").map(|(_, error)| error);
        let Some(error) = error.or_else(|| Some(&line[line.find("undefined reference")?..])) else {
            continue;
        };
        let Some(number) = current else {
            break;
        };
        if line.starts_with("collect2") {
            break;
        }
        let unknown = Errors::of(line).unknown_names();
        let why = match unknown[..] {
            [name] if error.starts_with("undefined") => format!("nothing defines `{name}`"),
            _ if error.contains("grade_") && error.contains("void") => {
                "the function returns no value".to_owned()
            }
            _ => error.to_owned(),
        };
        // The linker names only the first few places that use a missing function.
        let shares = |call: &Call| {
            error.starts_with("undefined")
                && call
                    .names()
                    .any(|one| one.is_called() && unknown.first() == Some(&one.name))
        };
        let others = request.calls().enumerate().filter(|(_, call)| shares(call));
        blamed.extend(
            [number]
                .into_iter()
                .chain(others.map(|(other, _)| other))
                .map(|number| (number, why.clone())),
        );
    }
    blamed
}
