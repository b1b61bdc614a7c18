//! Next year's course: a copy with shifted dates, and without this year's students or secrets.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::ToSpan;

use super::file::{CourseText, text_of};
use super::settings::CourseSettings;
use super::{Course, FILE};
use crate::files::stays_inside;
use crate::lms::parse_time;
use crate::lms::table::Dialect;

impl Course {
    /// Copies the course to `new`, with each time `days` later on the calendar.
    pub fn copy_to(&self, new: &Path, days: i32) -> Result<()> {
        ensure!(
            !new.exists(),
            "{} exists; choose another name",
            new.display()
        );
        let (settings, text) = (self.settings(), CourseText::read(&self.root.join(FILE))?);
        let file = text.parse()?;
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for entry in &file.assignments {
            for written in entry.opens.iter().chain([&entry.due]).chain(&entry.closes) {
                let time = settings
                    .zone
                    .to_datetime(parse_time(&text_of(written.get_ref()), &settings.zone)?);
                let time = time
                    .checked_add(days.days())
                    .context("that is too many days")?;
                let format = if time.second() == 0 {
                    "\"%Y-%m-%dT%H:%M\""
                } else {
                    "\"%Y-%m-%dT%H:%M:%S\""
                };
                edits.push((written.span(), time.strftime(format).to_string()));
            }
        }
        if let Some(lti) = &file.lti {
            edits.push((lti.get_ref().contexts.span(), "[]".to_owned()));
        }
        let past = settings
            .past
            .iter()
            .chain([&self.root])
            .map(|course| Ok(course.canonicalize()?.to_string_lossy().into_owned()));
        let past = toml::Value::from(past.collect::<Result<Vec<_>>>()?);
        edits.push(match &file.past {
            Some(old) => (old.span(), past.to_string()),
            None => {
                let after = file.timezone.span().end;
                let line_end = text.text[after..]
                    .find(['\r', '\n'])
                    .map_or(text.text.len(), |at| after + at);
                (line_end..line_end, format!("\npast = {past}"))
            }
        });
        let roster = file.roster.map(|path| path.into_inner());
        ensure!(
            roster.iter().all(stays_inside),
            "the roster lies outside the course's folder, so both years would share it"
        );

        let secret = file
            .oidc
            .and_then(|oidc| oidc.into_inner().secret_file)
            .map(|path| self.root.join(path.get_ref()));
        let mut files: Vec<PathBuf> = self.own_files()?;
        files.extend(secret.filter(|path| path.starts_with(self.state(""))));
        for path in files {
            let copy = new.join(path.strip_prefix(&self.root)?);
            fs::create_dir_all(copy.parent().unwrap_or(new))?;
            fs::copy(&path, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        }
        edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut edited = text.text;
        edits
            .into_iter()
            .for_each(|(span, new)| edited.replace_range(span, &new));
        fs::write(new.join(FILE), edited)?;
        if let Some(roster) = roster {
            fs::write(new.join(roster), staff_only(&settings)?)?;
        }
        CourseSettings::load(new).context("the copy was written, but needs a change")?;
        Ok(())
    }
}

fn staff_only(settings: &CourseSettings) -> Result<Vec<u8>> {
    let staff = settings.roster.values().filter(|person| person.is_staff());
    let rows = staff.map(|it| {
        let sections = it.sections.join("; ");
        [&it.id, &it.name, it.role.name(), &it.email, &sections].map(str::to_owned)
    });
    Dialect::SPREADSHEET.table(&["id", "name", "role", "email", "section"], rows)
}
