//! The Ubuntu packages that grading a spec takes.

use anyhow::{Result, ensure};

use crate::language::Language;
use crate::spec::Spec;

/// With `extra`, as words for `apt-get install`. Python is always there, for checkers.
pub fn needed(spec: &Spec, extra: &[String]) -> Result<String> {
    let languages = spec
        .language
        .as_ref()
        .map_or(Language::ALL, std::slice::from_ref);
    let mut packages = indexmap::IndexSet::from(["bubblewrap", Language::Python.packages.export]);
    packages.extend(languages.iter().map(|one| one.packages.export));
    packages.extend(
        spec.test_frameworks()
            .into_iter()
            .filter_map(|one| one.package()),
    );
    for name in extra {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let is_name = name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
        ensure!(is_name, "`{name}` is not the name of an Ubuntu package");
        packages.insert(name);
    }
    Ok(Vec::from_iter(packages).join(" "))
}

/// A line for the instructor if the spec has commands of its own and no package was named.
pub fn reminder(spec: &Spec, extra: &[String]) -> &'static str {
    if spec.build.run.is_some() && extra.is_empty() {
        "The spec runs commands of its own: name the Ubuntu packages that they need with --package.\n"
    } else {
        ""
    }
}
