//! An autograder zip for Gradescope.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::binary::{Binary, System};
use super::bundle::{self, Bundle, EXECUTABLE, PLAIN};
use super::{document, installation};
use crate::files::kept_inside;
use crate::points::Points;
use crate::spec::Spec;
use crate::toolchain::Version;

const SYSTEM: System = System {
    name: "Ubuntu 22.04",
    glibc: 35,
    python: Version(3, 10),
};
/// The memory of a container whose size was not chosen.
const USUAL_MEMORY_MB: u64 = 768;
/// What the grader and the system take beside one run.
const OWN_MEMORY_MB: u64 = 256;
const SETUP: &str = include_str!("templates/setup.sh");
const RUN_AUTOGRADER: &str = include_str!("templates/run_autograder.sh");
const SPEC_FOLDER: &str = "spec";

/// Writes the zip, and says what to do with it.
pub fn gradescope(spec: &Spec, out: &Path, binary: &Binary, extra: &[String]) -> Result<String> {
    let name = document::file_name(spec);
    let setup = SETUP.replace(
        "@INSTALLATION@",
        &installation::commands(spec, &SYSTEM, extra)?.join("\n"),
    );
    let mut content = Bundle::default();
    content.add("setup.sh", setup, EXECUTABLE)?;
    content.add(
        "run_autograder",
        RUN_AUTOGRADER.replace("@SPEC@", name),
        EXECUTABLE,
    )?;
    content.add("grade", binary.read_for(&SYSTEM)?, EXECUTABLE)?;
    content.add(Path::new(SPEC_FOLDER).join(name), text_of(spec)?, PLAIN)?;
    content.add_files_of(spec, Path::new(SPEC_FOLDER))?;
    if spec.needs_solution() {
        add_solution(&mut content, spec).context("cannot read the model solution")?;
    }

    let path = bundle::file_in(out, &["zip"], "autograder.zip");
    let mut zip = Bundle::default();
    zip.add(&path, content.zipped()?, PLAIN)?;
    zip.write(spec)?;
    Ok(advice(spec, &path) + installation::reminder(spec, extra))
}

/// The spec as it was written where that works, so that reports point at the right lines.
fn text_of(spec: &Spec) -> Result<String> {
    let mut document = document::of(spec)?;
    Ok(if document::relocate_paths(&mut document, spec) {
        document::text(&document)
    } else {
        spec.origin.text.clone()
    })
}

fn add_solution(content: &mut Bundle, spec: &Spec) -> Result<()> {
    let (written, path) =
        (spec.solution.as_ref().zip(spec.solution_path())).context("there is none")?;
    let place = Path::new(SPEC_FOLDER).join(kept_inside(written));
    for entry in WalkDir::new(&path).follow_links(true) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let mut copy = place.clone();
            copy.extend(entry.path().strip_prefix(&path)?);
            content.add(
                copy,
                fs::read(entry.path())?,
                bundle::mode_like(entry.path()),
            )?;
        }
    }
    Ok(())
}

fn advice(spec: &Spec, path: &Path) -> String {
    let by_hand = spec.criteria.iter().filter(|criterion| criterion.review);
    let by_hand: Points = by_hand.map(|criterion| criterion.points).sum();
    let mut advice = format!(
        "Wrote {}. It holds the whole spec, so keep it from students.\n\
         Upload it under Configure Autograder, and set the autograder's points to {}.\n",
        path.display(),
        spec.max_score() - by_hand,
    );
    if by_hand > Points::ZERO {
        advice += &format!("Turn on manual grading for the other {by_hand}.\n");
    }
    let memory_mb = spec.limits.memory_mb.saturating_add(OWN_MEMORY_MB);
    if memory_mb > USUAL_MEMORY_MB {
        advice += &format!(
            "In the assignment's settings, give the container {memory_mb} MB of memory or more.\n"
        );
    }
    advice
}
