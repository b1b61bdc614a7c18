//! The class's sources, laid out for the similarity tools JPlag and Dolos.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::folder::{self, BatchFolder};
use super::plan::{BatchPlan, StudentEntry};
use super::record::Details;
use crate::files::{File, kept_inside};
use crate::language::Language;
use crate::report::one_line;
use crate::report::wording::counted;

const JPLAG: &str = "jplag";
const DOLOS: &str = "dolos.zip";

/// Writes `out/jplag/` and `out/dolos.zip`, and says how to use them.
pub fn export_sources(dir: &Path, out: &Path) -> Result<String> {
    let folder = BatchFolder::at(dir);
    let plan = BatchPlan::load(&folder)?;
    let (jplag, dolos) = (out.join(JPLAG), out.join(DOLOS));
    ensure!(
        !jplag.exists(),
        "{} exists, and old files in it would be compared too; remove it, or choose another --out",
        jplag.display()
    );
    fs::create_dir_all(&jplag).with_context(|| format!("cannot create {}", jplag.display()))?;

    let (mut written, mut without) = (0, Vec::new());
    let mut languages = HashSet::new();
    folder::write_with(&dolos, |file| {
        let mut zip = ZipWriter::new(file);
        let mut info = csv::Writer::from_writer(Vec::new());
        info.write_record(["filename", "full_name", "created_at"])?;
        for (_, entry) in plan.own() {
            let sources = Details::load(&folder, entry)?.sources();
            let Some(main) = sources.iter().min_by_key(|file| file.is_header()) else {
                without.push(one_line(&entry.id));
                continue;
            };
            languages.extend(main.language());
            write_files(&jplag.join(&entry.file_stem), &sources)?;
            // Dolos compares file with file, so each student gets one.
            let name = format!("{}.{}", entry.file_stem, main.extension());
            zip.start_file(&name, SimpleFileOptions::default())?;
            for source in &sources {
                zip.write_all(&source.bytes)?;
                zip.write_all(b"\n")?;
            }
            info.write_record(info_row(name, entry))?;
            written += 1;
        }
        zip.start_file("info.csv", SimpleFileOptions::default())?;
        zip.write_all(&info.into_inner()?)?;
        zip.finish()?;
        Ok(())
    })?;

    let (for_jplag, for_dolos) = language_names(&languages);
    let mut message = format!(
        "Wrote the sources of {}. Compare them with one of:\n  jplag -l {for_jplag} {}\n  dolos run -l {for_dolos} {}",
        counted(written, "student"),
        jplag.display(),
        dolos.display()
    );
    if !without.is_empty() {
        message += &format!("\nNo source was submitted by {}.", without.join(", "));
    }
    Ok(message)
}

fn write_files(root: &Path, files: &[File]) -> Result<()> {
    for file in files {
        let path = root.join(kept_inside(&file.path));
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(&path, &file.bytes)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn info_row(file_name: String, entry: &StudentEntry) -> [String; 3] {
    let name = match entry.name.as_str() {
        "" => entry.id.clone(),
        name => format!("{name} ({})", entry.id),
    };
    let time = entry
        .submitted_at
        .map(|time| time.strftime("%Y-%m-%d %H:%M:%S +0000").to_string());
    [
        file_name,
        crate::lms::table::escape(&name).into_owned(),
        time.unwrap_or_default(),
    ]
}

/// What JPlag and Dolos call the class's language.
fn language_names(languages: &HashSet<Language>) -> (&'static str, &'static str) {
    let found = Language::ALL.iter().rfind(|one| languages.contains(one));
    found.map_or(("LANGUAGE", "LANGUAGE"), |it| {
        (it.jplag_name, it.dolos_name)
    })
}
