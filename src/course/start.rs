//! Starting a course: an empty one, or the sample.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};

use super::store::NewHandIn;
use super::{Course, FILE, is_course};
use crate::built_in::sample_course;
use crate::files::File;

const TEMPLATE: &str = include_str!("starter.toml");

/// Writes `course.toml` and a roster. Files that are there already stay.
pub fn init(folder: &Path) -> Result<()> {
    refuse_a_course(folder)?;
    fs::create_dir_all(folder.join("specs"))
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let name = folder
        .canonicalize()?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    if !folder.join("roster.csv").exists() {
        fs::write(
            folder.join("roster.csv"),
            "id,name,role,email,section\ninstructor,Instructor,instructor,,\n",
        )?;
    }
    let text = with_dates(TEMPLATE)?.replace("@TITLE@", &toml::Value::from(name).to_string());
    Ok(fs::write(folder.join(FILE), text)?)
}

/// Writes the sample course, in the middle of its term, and opens it.
pub fn sample(folder: &Path) -> Result<Course> {
    refuse_a_course(folder)?;
    for (name, text) in sample_course::FILES {
        let path = folder.join(name);
        ensure!(
            !path.exists(),
            "{} exists; choose another folder",
            path.display()
        );
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, with_dates(text)?)?;
    }
    let course = Course::open(folder)?;
    let settings = course.settings();
    for one in sample_course::HAND_INS {
        let assignment = settings
            .assignment(one.assignment)
            .context("the sample lacks an assignment")?;
        let new = NewHandIn {
            assignment: one.assignment,
            person: one.student,
            time: assignment
                .due
                .checked_add(SignedDuration::from_hours(one.hours_late))?,
            by: None,
            limit: None,
            files: &[File::new(one.file_name, one.program)],
        };
        course.store.add_hand_in(new)??;
    }
    course
        .store
        .set_released(sample_course::RELEASED, Some(Timestamp::now()))?;
    Ok(course)
}

fn refuse_a_course(folder: &Path) -> Result<()> {
    let shown = folder.display();
    ensure!(!is_course(folder), "{shown} is a course already");
    Ok(())
}

/// Fills in the machine's zone for `@ZONE@`, and for `@+7@` the date that is 7 days from today.
fn with_dates(text: &str) -> Result<String> {
    let zone = TimeZone::system();
    let mut text = text.replace("@ZONE@", zone.iana_name().unwrap_or("UTC"));
    let today = ZonedDateTime::now().date();
    while let Some(found) = regex::regex!("@([+-][0-9]+)@").captures(&text) {
        let date = today.checked_add(found[1].parse::<i32>()?.days())?;
        text = text.replace(&found[0], &date.to_string());
    }
    Ok(text)
}
