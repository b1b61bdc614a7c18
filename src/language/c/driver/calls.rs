//! The driver's source code.

use std::collections::BTreeSet;

use super::{CALL, quiet};
use crate::language::SourceFile;
use crate::language::c::standard;
use crate::language::driver::{
    Call, DriverRequest, NameUse, RESULT_FILE, outside_quotes, with_prefixes,
};
use crate::language::syntax::definitions::{Definition, DefinitionKind};

/// Writes a function for each call, and a `main` that runs the one whose number it is given.
pub fn source(request: &DriverRequest, files: &[SourceFile], defined: &[Definition]) -> String {
    let own: BTreeSet<&str> = defined.iter().map(|one| one.name.text()).collect();
    let functions = global_functions(defined);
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
    let macros = defined
        .iter()
        .filter(|one| one.kind == DefinitionKind::Macro);
    let (mut hide, mut restore) = (String::new(), String::new());
    for name in macros.map(|one| one.name.text()) {
        hide += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        restore += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    let mut text = format!(
        "{hide}{headers}#ifdef __cplusplus\n{cpp_headers}#endif\n#include \"grade_driver.h\"\n{restore}"
    );
    text += &quiet();
    let mut table = String::new();
    for (number, call) in request.calls().enumerate() {
        let statements: String = call
            .statements
            .iter()
            .map(|line| qualified(line, &functions) + "\n;")
            .collect();
        let last = qualified(call.last.trim_end_matches(';'), &functions);
        let items = items_of(&last);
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

/// The names of the student's functions that are in no class or namespace, and are no macro's too.
pub fn global_functions<'a>(defined: &[Definition<'a>]) -> BTreeSet<&'a str> {
    let is_global = |one: &&Definition| {
        let scopes = ["namespace_definition", "field_declaration_list"];
        one.kind == DefinitionKind::Function
            && one.owner.is_none()
            && !(one.head.ancestors()).any(|outer| scopes.contains(&outer.kind()))
    };
    let mut names: BTreeSet<_> = (defined.iter().filter(is_global))
        .map(|one| one.name.text())
        .collect();
    for one in defined
        .iter()
        .filter(|one| one.kind == DefinitionKind::Macro)
    {
        names.remove(one.name.text());
    }
    names
}

/// Marks each call of one of `functions` as the student's. Otherwise C++ takes the library's `gcd`
/// or `max` whenever its parameters fit better.
fn qualified(line: &str, functions: &BTreeSet<&str>) -> String {
    with_prefixes(line, |one| {
        let is_declaration =
            (one.before.trim_end()).ends_with(|c: char| c.is_alphanumeric() || c == '>');
        let is_own = one.is_called() && functions.contains(one.name) && !is_declaration;
        is_own.then(|| " GRADE_OWN ".to_owned())
    })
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
