//! The check `functions`.

use std::collections::HashSet;

use super::Finding;
use super::scope::{Scope, titles};
use crate::language::syntax::calls;
use crate::report::wording::counted;

pub fn check(scope: &Scope, wanted: usize) -> Finding {
    let live = calls::live(scope.outline);
    let (mut called, mut idle) = (Vec::new(), Vec::new());
    let mut implicit = HashSet::new();
    for (at, function) in scope.definitions() {
        if !function.is_callable() || function.is_main() {
            continue;
        }
        if !live.contains(&Some(at)) {
            idle.push(function);
        } else if !function.is_called_implicitly() || implicit.insert(function.title()) {
            // Using a class shows that one of its constructors is called, not that each is.
            called.push(function);
        }
    }
    let mut found = if called.is_empty() {
        "no function besides `main` is defined and called".to_owned()
    } else {
        format!("defined and called: {}", titles(called.clone()))
    };
    if !idle.is_empty() {
        found += &format!("; never called from `main`: {}", titles(idle.clone()));
    }
    if called.len() >= wanted {
        return Finding::pass(found);
    }
    let wanted = counted(wanted, "function");
    let expected = format!(
        "{} defines and calls at least {wanted} besides `main`",
        scope.title
    );
    let mains = scope
        .definitions()
        .map(|(_, one)| one)
        .filter(|one| one.is_main());
    let shown = if idle.is_empty() {
        called.into_iter().chain(mains).collect()
    } else {
        idle
    };
    Finding::fail(expected, found, shown.iter().map(|one| one.name))
}
