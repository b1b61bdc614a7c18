//! All that the instructor's files say, checked.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::assignment::Assignment;
use super::file::{CourseFile, CourseText, LtiSettings, OidcSettings, StaffEntry};
use super::person::Person;
use super::platform::Site;
use super::{FILE, is_course, roster};
use crate::lms::zone_named;
use crate::process::os;

pub struct CourseSettings {
    pub title: String,
    pub zone: TimeZone,
    /// Where browsers reach the course, with no slash at the end.
    pub url: Option<String>,
    pub late_days: u16,
    /// The assignments, in the order in which they are due.
    pub assignments: Vec<Assignment>,
    pub lti: Option<LtiSettings>,
    pub oidc: Option<OidcSettings>,
    pub(super) oidc_secret: Option<String>,
    pub(super) past: Vec<PathBuf>,
    pub(super) roster: BTreeMap<String, Person>,
    pub(super) staff: BTreeMap<String, StaffEntry>,
    /// The files that all this was read from.
    pub(super) files: Vec<PathBuf>,
}

impl CourseSettings {
    pub fn load(folder: &Path) -> Result<Self> {
        let text = CourseText::read(&folder.join(FILE))?;
        let file = text.parse()?;
        let mut settings = Self {
            title: file.title.clone(),
            zone: text.check(&file.timezone, |name| zone_named(Some(name)))?,
            url: text.check_given(&file.url, |url| own_address(url))?,
            late_days: file.late_days,
            assignments: Vec::new(),
            lti: None,
            oidc: None,
            oidc_secret: None,
            past: Vec::new(),
            roster: BTreeMap::new(),
            staff: BTreeMap::new(),
            files: vec![folder.join(FILE)],
        };
        settings.read_people(folder, &file, &text)?;
        settings.read_sign_in(folder, &file, &text)?;
        for entry in &file.assignments {
            text.check(&entry.name, |name| {
                let is_taken = settings
                    .assignments
                    .iter()
                    .any(|one| one.name.eq_ignore_ascii_case(name));
                ensure!(!is_taken, "two assignments have the name `{name}`");
                Ok(())
            })?;
            let assignment = Assignment::read(entry, folder, &settings.zone, &text)?;
            settings.files.extend(assignment.files());
            settings.assignments.push(assignment);
        }
        settings.assignments.sort_by_key(|one| one.due);
        if let Some(past) = &file.past {
            let course = |path: &PathBuf| {
                ensure!(
                    is_course(&folder.join(path)),
                    "{} is no course's folder",
                    path.display()
                );
                Ok(folder.join(path))
            };
            settings.past = text.check(past, |past| past.iter().map(course).collect())?;
        }
        Ok(settings)
    }

    fn read_people(&mut self, folder: &Path, file: &CourseFile, text: &CourseText) -> Result<()> {
        if let Some(path) = &file.roster {
            self.files.push(folder.join(path.get_ref()));
            self.roster = text.check(path, |path| {
                let read = || roster::read(&fs::read(folder.join(path))?);
                read().with_context(|| format!("cannot use the roster {}", path.display()))
            })?;
        }
        for entry in &file.staff {
            text.check(&entry.id, |id| {
                ensure!(!id.is_empty(), "the id is empty");
                ensure!(
                    self.staff.insert(id.clone(), entry.clone()).is_none(),
                    "`{id}` is listed twice"
                );
                Ok(())
            })?;
        }
        Ok(())
    }

    fn read_sign_in(&mut self, folder: &Path, file: &CourseFile, text: &CourseText) -> Result<()> {
        let has_url = self.url.is_some();
        let needs_url = || {
            ensure!(
                has_url,
                "this needs `url` at the top of the file: the address at which browsers reach the course"
            );
            Ok(())
        };
        if let Some(lti) = &file.lti {
            text.check(lti, |_| needs_url())?;
            let lti = lti.get_ref();
            for url in lti.urls() {
                text.check(url, |url| Site::of(url))?;
            }
            self.lti = Some(lti.clone());
        }
        if let Some(oidc) = &file.oidc {
            text.check(oidc, |_| needs_url())?;
            let oidc = oidc.get_ref();
            text.check(&oidc.issuer, |url| Site::of(url))?;
            if let Some(path) = &oidc.secret_file {
                self.files.push(folder.join(path.get_ref()));
                self.oidc_secret = Some(text.check(path, |path| read_secret(&folder.join(path)))?);
            }
            self.oidc = Some(oidc.clone());
        }
        Ok(())
    }

    pub fn is_secure(&self) -> bool {
        self.url
            .as_ref()
            .is_some_and(|url| url.starts_with("https:"))
    }

    pub fn assignment(&self, name: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|one| one.name == name)
    }

    /// Applies `[[staff]]`, which outweighs the roster and the LMS, to what those say of `id`.
    pub(super) fn with_staff_entry(&self, id: &str, listed: Option<Person>) -> Option<Person> {
        let Some(entry) = self.staff.get(id) else {
            return listed;
        };
        let listed = listed.unwrap_or_else(|| Person {
            id: id.to_owned(),
            name: id.to_owned(),
            ..Person::default()
        });
        Some(Person {
            name: entry.name.clone().unwrap_or(listed.name),
            role: entry.role,
            sections: entry.sections.clone().unwrap_or(listed.sections),
            ..listed
        })
    }

    /// Words a time on the course's clock.
    pub fn shown(&self, time: Timestamp) -> String {
        self.shown_as(time, "%a %-d %b %Y, %H:%M %Z")
    }

    pub fn shown_as(&self, time: Timestamp, format: &str) -> String {
        time.to_zoned_datetime(self.zone.clone())
            .strftime(format)
            .to_string()
    }
}

fn own_address(url: &str) -> Result<String> {
    let site = Site::of(url)?.to_string();
    let path = url
        .split_once("://")
        .and_then(|(_, rest)| rest.split_once('/'));
    if path.is_some_and(|(_, path)| !path.is_empty()) {
        bail!("a course needs a host name or a port of its own, with no path: {site}");
    }
    Ok(site)
}

fn read_secret(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mode = os::mode(&fs::metadata(path).with_context(cannot_read)?);
    ensure!(
        mode & 0o077 == 0,
        "others can read this secret; run chmod 600 {}",
        path.display()
    );
    Ok(fs::read_to_string(path)
        .with_context(cannot_read)?
        .trim()
        .to_owned())
}
