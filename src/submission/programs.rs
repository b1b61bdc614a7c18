//! A submission with several programs, each of which the spec names.

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use super::Submission;
use super::archive::Unpacked;
use super::content::{self};
use super::rank::names_main;
use crate::files::File;
use crate::language::SourceFile;
use crate::spec::{Spec, Target};

/// Finds the programs that the spec names, and the unnamed one if any case runs that.
pub fn identify(latest: &Unpacked, earlier: &[Vec<File>], spec: &Spec) -> Result<Submission> {
    let names = spec.program_names();
    let files: Vec<_> = latest
        .files
        .iter()
        .chain(earlier.iter().flatten())
        .collect();
    if spec.build.run.is_none() && files.iter().all(|file| file.language().is_none()) {
        return content::identify(latest, earlier, spec, None);
    }
    let mut programs = IndexMap::new();
    for &name in &names {
        let file = file_for(name, &names, &files);
        let mut program = match file {
            _ if spec.build.run.is_some() => content::identify(latest, earlier, spec, Some(name))?,
            Some(file) => content::identify(latest, earlier, spec, Some(file.name()))?,
            None => Submission::nothing(format!("The submission has no {name}.")),
        };
        // What one program leaves out belongs to another.
        program
            .notes
            .retain(|note| !note.starts_with(content::LEFT_OUT));
        if let Some(file) = file.filter(|file| !names_main(name, file) && spec.build.run.is_none())
        {
            program
                .notes
                .push(format!("{} was taken for {name}.", file.name()));
        }
        programs.insert(name.to_owned(), program);
    }

    let runs_unnamed = spec.cases.iter().any(|case| case.target == Target::Main);
    let first = programs
        .values()
        .find(|program| !program.sources.is_empty());
    let mut whole = match first.or(programs.values().next()) {
        Some(first) if !runs_unnamed => first.clone(),
        _ => content::identify(latest, earlier, spec, None)?,
    };
    for program in programs.values() {
        add_new(&mut whole.sources, &program.sources);
        add_new(&mut whole.notes, &program.notes);
    }
    whole
        .notes
        .retain(|note| programs.is_empty() || !note.starts_with(content::LEFT_OUT));
    whole.programs = programs;
    Ok(whole)
}

/// The source file that the program `name` starts in. Another name costs nothing if it is clear:
/// one that holds the wanted name, or that of the only program left for the only name left.
fn file_for<'a>(name: &str, all: &[&str], files: &[&'a File]) -> Option<&'a File> {
    let sources = || {
        files
            .iter()
            .copied()
            .filter(|file| file.language().is_some() && !file.is_header())
    };
    let exact = |name: &str| sources().find(|file| names_main(name, file));
    let is_free = |file: &&File| {
        !all.iter().any(|name| names_main(name, file)) && SourceFile::read(file).has_main
    };
    let alike = |name: &str| {
        let stem = File::new(name, []).stem().to_lowercase();
        let alike = sources().filter(|file| file.stem().to_lowercase().contains(&stem));
        alike.filter(is_free).exactly_one().ok()
    };
    let found = |name: &str| exact(name).or_else(|| alike(name));
    found(name).or_else(|| {
        let lacking = all.iter().filter(|name| found(name).is_none());
        lacking.exactly_one().ok()?;
        let taken: Vec<_> = all.iter().filter_map(|name| found(name)).collect();
        let left = sources().filter(|file| !taken.contains(file));
        left.filter(is_free).exactly_one().ok()
    })
}

fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    let new = Vec::from_iter(more.iter().filter(|it| !known.contains(it)).cloned());
    known.extend(new);
}
