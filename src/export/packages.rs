//! The Ubuntu packages that grading a spec takes.

use anyhow::{Result, ensure};

use crate::language::Language;
use crate::spec::Spec;

const C_AND_CPP: &str = "g++";
const JAVA: &str = "openjdk-17-jdk-headless";
const PYTHON: &str = "python3";

/// With `extra`, as words for `apt-get install`. Python is always there, for checkers.
pub fn needed(spec: &Spec, extra: &[String]) -> Result<String> {
    let mut packages = vec!["bubblewrap", PYTHON];
    match spec.language {
        Some(Language::C | Language::Cpp) => packages.push(C_AND_CPP),
        Some(Language::Java) => packages.push(JAVA),
        Some(Language::Python) => {}
        None => packages.extend([C_AND_CPP, JAVA]),
    }
    for name in extra {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let is_name = name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
        ensure!(is_name, "`{name}` is not the name of an Ubuntu package");
        packages.push(name);
    }
    Ok(packages.join(" "))
}

/// A line for the instructor if the spec has commands of its own and no package was named.
pub fn reminder(spec: &Spec, extra: &[String]) -> &'static str {
    if spec.build.run.is_some() && extra.is_empty() {
        "The spec runs commands of its own: name the Ubuntu packages that they need with --package.\n"
    } else {
        ""
    }
}
