//! Which source files make up the program: its main file, and what that needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::file::{File, name_of, shared_folder};
use super::outline::Outline;
use super::rank::{Doubts, Signs, family};
use crate::language::Language;

pub struct Candidate {
    pub file: File,
    pub outline: Outline,
    pub origin: Origin,
    doubts: Doubts,
    asked_for: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Spec,
    /// Counted back from the latest, which is 0.
    Attempt(usize),
}

pub struct Choice<'a> {
    /// The main file, if there is one, comes first.
    pub program: Vec<&'a Candidate>,
    /// Asked for by the spec, but not used by the program.
    pub unused: Vec<&'a Candidate>,
}

impl Candidate {
    pub fn new(mut file: File, origin: Origin, signs: &Signs) -> Self {
        file.bytes = file.text().into_owned().into_bytes();
        let outline = Outline::of(&file);
        // A Java file counts by its class, whatever a browser or an LMS has called it.
        let proper = File::new(proper_path(&file, &outline), []);
        Self {
            doubts: signs.doubts(&file, &proper),
            asked_for: signs.is_asked_for(&proper),
            file,
            outline,
            origin,
        }
    }

    pub fn language(&self) -> Option<Language> {
        self.file.language().map(family)
    }

    pub fn includes(&self, other: &Self) -> bool {
        let mut names = self.outline.includes.iter();
        match other.language() {
            Some(Language::Python) if other.file.stem() == "__init__" => other
                .file
                .folder()
                .split('/')
                .any(|part| self.outline.includes.contains(part)),
            Some(Language::Python) => self.outline.includes.contains(other.file.stem()),
            _ => names.any(|name| name.eq_ignore_ascii_case(other.file.name())),
        }
    }

    /// Whether this is the same file in a later attempt.
    pub fn replaces(&self, other: &Self) -> bool {
        let name = |one: &Self| name_of(&proper_path(&one.file, &one.outline)).to_lowercase();
        self.origin < other.origin && name(self) == name(other)
    }

    fn needs(&self, other: &Self) -> bool {
        let mentions = |name: &str| self.outline.mentions.contains(name);
        let mut defined = other.outline.defines.iter();
        match other.language() {
            Some(Language::Java) => {
                let package = other.outline.package.as_deref();
                let in_reach = self.origin == Origin::Spec
                    || package == self.outline.package.as_deref()
                    || package.is_some_and(|package| package.split('.').all(mentions));
                in_reach && (defined.any(|name| mentions(name)) || mentions(other.file.stem()))
            }
            Some(Language::Cpp) if !other.file.is_header() && !self.includes(other) => {
                let is_called = |function: &String| {
                    let mut parts = function.split(['/', ':']);
                    parts
                        .next()
                        .is_some_and(|name| name != "main" && mentions(name))
                };
                let implements_header = self.file.is_header() && other.includes(self);
                let only_data = other.outline.defines.is_empty() && mentions("extern");
                let would_add_a_main = other.outline.has_main && self.origin != Origin::Spec;
                !would_add_a_main && (implements_header || only_data || defined.any(is_called))
            }
            _ => self.includes(other),
        }
    }

    /// Whether the two are versions of one thing, so that a program has room for only one.
    fn rivals(&self, other: &Self) -> bool {
        let same_name = self.file.name().eq_ignore_ascii_case(other.file.name());
        let mut shared = self.outline.defines.intersection(&other.outline.defines);
        match self.language() {
            Some(Language::Java) => {
                self.outline.package == other.outline.package
                    && (same_name || shared.next().is_some())
            }
            Some(Language::Python) => same_name && self.file.stem() != "__init__",
            _ if self.file.is_header() || other.file.is_header() => same_name,
            _ => {
                let shared = shared
                    .filter(|function| !function.starts_with("main/"))
                    .count();
                let fewest = self.outline.defines.len().min(other.outline.defines.len());
                // One name in common may be an overload.
                same_name || (shared > 0 && shared * 2 >= fewest)
            }
        }
    }

    fn same_text(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.file.text(), other.file.text());
        mine.split_whitespace().eq(theirs.split_whitespace())
    }
}

/// Where javac wants the file: named after its public class.
pub fn proper_path(file: &File, outline: &Outline) -> String {
    match file.language() {
        Some(Language::Java) => {
            let is_name = |name: &&str| {
                name.len() < 200 && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            };
            let class = outline.public_type.as_deref().filter(is_name);
            format!("{}{}.java", file.folder(), class.unwrap_or(file.stem()))
        }
        _ => file.path.clone(),
    }
}

/// `pool` holds at least one file of the student's.
pub fn choose(pool: &[Candidate]) -> Result<Choice<'_>> {
    let start = starting_file(pool)?;
    let pool: Vec<_> = pool
        .iter()
        .filter(|one| one.language() == start.language())
        .collect();
    let mut program = vec![start];
    let from_spec = pool.iter().filter(|one| one.origin == Origin::Spec);
    program.extend(from_spec.filter(|one| !std::ptr::eq(**one, start)));
    add_needed(&mut program, &pool)?;

    // With no main, or a driver that names none of it, nothing says what belongs: take it all.
    let is_vague = !start.outline.has_main || program.iter().all(|one| one.origin == Origin::Spec);
    let mut others: Vec<_> = (pool.iter().copied())
        .filter(|one| one.asked_for || (is_vague && !one.doubts.is_stale()))
        .filter(|one| {
            one.origin == Origin::Attempt(0)
                && !(one.outline.has_main
                    && one.language() != Some(Language::Java)
                    && start.origin != Origin::Spec)
        })
        .collect();
    others.sort_by_key(|one| one.doubts);
    let mut unused = Vec::new();
    for other in others {
        if has_room_for(&program, other) && has_room_for(&unused, other) {
            unused.push(other);
        }
    }
    if is_vague || start.origin == Origin::Spec {
        program.append(&mut unused);
        add_needed(&mut program, &pool)?;
    }
    Ok(Choice { program, unused })
}

fn starting_file(pool: &[Candidate]) -> Result<&Candidate> {
    let is_included = |one: &Candidate| {
        let mut others = pool.iter().filter(|other| !std::ptr::eq(*other, one));
        others
            .any(|other| other.origin <= one.origin && other.includes(one) && !one.includes(other))
    };
    // A stale copy is no substitute for a file whose `main` is broken.
    let is_superseded = |one: &Candidate| {
        let is_current = |other: &Candidate| {
            other.origin == one.origin
                && !other.doubts.is_stale()
                && other.file.name() == one.file.name()
        };
        one.doubts.is_stale() && pool.iter().any(is_current)
    };
    let mut mains: Vec<_> = pool
        .iter()
        .filter(|one| one.outline.has_main && !is_superseded(one))
        .collect();
    if mains.iter().any(|one| !is_included(one)) {
        mains.retain(|one| !is_included(one));
    }
    let main_is_named = mains.iter().any(|one| one.doubts.is_named_main());
    // A class that the spec asks for besides the main one may have a `main` only to test itself.
    let tests_itself = |one: &Candidate| {
        let reads_input = ["in", "console", "input"]
            .iter()
            .any(|word| one.outline.mentions.contains(*word));
        main_is_named && one.asked_for && !one.doubts.is_named_main() && !reads_input
    };
    let rank = |one: &Candidate| {
        (
            one.origin != Origin::Spec,
            tests_itself(one),
            one.origin,
            one.doubts,
            one.file.is_header(),
        )
    };
    if mains.is_empty() {
        let first = pool
            .iter()
            .min_by_key(|one| (one.origin == Origin::Spec, rank(one)));
        return first.ok_or_else(|| anyhow::anyhow!("there is no source file"));
    }
    let best = mains.iter().map(|one| rank(one)).min();
    mains.retain(|one| Some(rank(one)) == best);
    // Of two Java classes with a `main`, the one that uses the other is the program.
    let is_used = |one: &Candidate| {
        let mut others = mains.iter().filter(|other| !other.rivals(one));
        one.language() == Some(Language::Java)
            && others.any(|other| other.needs(one) && !one.needs(other))
    };
    let outermost: Vec<_> = mains.iter().copied().filter(|one| !is_used(one)).collect();
    only_one(
        if outermost.is_empty() {
            mains
        } else {
            outermost
        },
        "is the program",
    )
}

fn add_needed<'a>(program: &mut Vec<&'a Candidate>, pool: &[&'a Candidate]) -> Result<()> {
    let mut next = 0;
    while let Some(&user) = program.get(next) {
        next += 1;
        let rank = |one: &Candidate| {
            let shared = shared_folder(
                [&user.file, &one.file]
                    .map(|file| file.path.as_str())
                    .into_iter(),
            );
            let is_beside = one.file.folder() == user.file.folder() && user.origin != Origin::Spec;
            let is_namesake = one.file.stem().eq_ignore_ascii_case(user.file.stem())
                || user.outline.mentions.contains(one.file.stem())
                || user
                    .outline
                    .includes
                    .iter()
                    .any(|name| File::new(name, []).stem() == one.file.stem());
            (
                one.origin,
                !is_beside,
                Reverse(shared.len()),
                one.doubts,
                !is_namesake,
            )
        };
        let mut needed: Vec<_> = pool.iter().copied().filter(|one| user.needs(one)).collect();
        needed.sort_by_key(|one| rank(one));
        for &one in &needed {
            if has_room_for(program, one) && !is_supplied(program, user, one) {
                let equals = needed
                    .iter()
                    .filter(|other| rank(other) == rank(one) && other.rivals(one));
                let mut equals: Vec<_> = equals
                    .copied()
                    .filter(|other| has_room_for(program, other))
                    .collect();
                if equals.is_empty() {
                    equals.push(one);
                }
                program.push(only_one(equals, "belongs to the program")?);
            }
        }
    }
    Ok(())
}

/// Whether the program already has every function that `user` could want from `other`.
fn is_supplied(program: &[&Candidate], user: &Candidate, other: &Candidate) -> bool {
    if other.language() != Some(Language::Cpp)
        || user.includes(other)
        || other.outline.defines.is_empty()
    {
        return false;
    }
    let defined: BTreeSet<_> = program
        .iter()
        .flat_map(|one| &one.outline.defines)
        .collect();
    let is_wanted = |function: &&String| {
        let name = function.split(['/', ':']).next().unwrap_or_default();
        user.file.is_header() || user.outline.mentions.contains(name)
    };
    other
        .outline
        .defines
        .iter()
        .filter(is_wanted)
        .all(|function| defined.contains(function))
}

fn has_room_for(program: &[&Candidate], other: &Candidate) -> bool {
    let clashes = |one: &&Candidate| one.file.path == other.file.path || one.rivals(other);
    !program.iter().any(clashes)
}

fn only_one<'a>(mut equals: Vec<&'a Candidate>, role: &str) -> Result<&'a Candidate> {
    equals.sort_by_key(|one| one.file.path.len());
    if equals.iter().any(|one| !one.same_text(equals[0])) {
        bail!(
            "it is unclear which file {role}: {}; remove the others, or grade the right one alone",
            File::list(equals.iter().map(|one| &one.file))
        );
    }
    Ok(equals[0])
}
