//! One assignment of a course, and when and from where a student may hand it in.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::extension::Extension;
use super::file::{AssignmentEntry, AttemptRule, CourseText, text_of};
use crate::export::students_spec;
use crate::lms::parse_time;
use crate::spec::Spec;

const LONGEST_NAME: usize = 60;
/// The gradebook's other columns.
const RESERVED_NAMES: [&str; 4] = ["id", "name", "email", "late_days_used"];

pub struct Assignment {
    pub name: String,
    pub title: String,
    pub spec: Spec,
    pub fingerprint: String,
    /// The spec without its hidden cases, or why there is none.
    pub open_spec: Result<Spec, String>,
    pub opens: Option<Timestamp>,
    pub due: Timestamp,
    pub closes: Option<Timestamp>,
    pub attempts: Option<u32>,
    pub counts: AttemptRule,
    /// The most late days that may go to this assignment.
    pub late_days: u16,
    /// Whether hidden cases stay hidden after the release.
    pub keep_hidden: bool,
    pub(super) starter: Option<PathBuf>,
    addresses: Vec<IpNet>,
}

/// One student's times and attempts, with their extension and the release taken in.
#[derive(Debug, Clone, Copy)]
pub struct HandInWindow {
    pub opens: Option<Timestamp>,
    pub due: Timestamp,
    pub closes: Option<Timestamp>,
    pub attempts: Option<u32>,
    is_released: bool,
}

impl Assignment {
    pub(super) fn read(
        entry: &AssignmentEntry,
        folder: &Path,
        zone: &TimeZone,
        text: &CourseText,
    ) -> Result<Self> {
        let name = text.check(&entry.name, |name| checked_name(name))?;
        let time = |written: &toml::Value, is_in_order: &dyn Fn(Timestamp) -> bool| {
            let time = parse_time(&text_of(written), zone)?;
            ensure!(
                is_in_order(time),
                "the times must come in the order `opens`, `due`, `closes`"
            );
            Ok(time)
        };
        let due = text.check(&entry.due, |it| time(it, &|_| true))?;
        let (fingerprint, spec) = text.check(&entry.spec, |path| {
            // A name with no file may be that of a built-in spec.
            let is_built_in =
                path.extension().is_none() && !folder.join(path).is_file() && !path.is_file();
            let spec = Spec::load(&if is_built_in {
                path.clone()
            } else {
                folder.join(path)
            })?;
            Ok((spec.fingerprint()?, spec))
        })?;
        let starter = |path: &PathBuf| {
            ensure!(
                folder.join(path).exists(),
                "there is no file or folder {}",
                path.display()
            );
            Ok(folder.join(path))
        };
        let addresses = entry.addresses.iter();
        let addresses = addresses.map(|one| text.check(one, |one| network(one)));
        Ok(Self {
            name,
            title: entry.title.clone().unwrap_or_else(|| spec.title.clone()),
            open_spec: students_spec(&spec).map_err(|error| format!("{error:#}")),
            spec,
            fingerprint,
            opens: text.check_given(&entry.opens, |it| time(it, &|opens| opens < due))?,
            due,
            closes: text.check_given(&entry.closes, |it| time(it, &|closes| closes >= due))?,
            attempts: entry.attempts.map(u32::from),
            counts: entry.counts,
            late_days: entry.late_days.unwrap_or(u16::MAX),
            keep_hidden: entry.keep_hidden,
            starter: text.check_given(&entry.starter, starter)?,
            addresses: addresses.collect::<Result<_>>()?,
        })
    }

    /// Lists the spec's files.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let solution = self.spec.solution_path().into_iter();
        let solution = solution.flat_map(walkdir::WalkDir::new);
        self.spec
            .origin
            .paths()
            .chain(solution.flatten().map(walkdir::DirEntry::into_path))
            .collect()
    }

    pub(super) fn warnings(&self, late_days: u16) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Err(why) = &self.open_spec {
            warnings.push(format!(
                "Students cannot check their work on {}: {why}",
                self.name
            ));
        }
        let has_late_days = late_days.min(self.late_days) > 0 && self.closes != Some(self.due);
        if has_late_days && self.spec.late.is_none() {
            warnings.push(format!("The spec of {} has no [late] rule, so lateness costs nothing once the late days are used up.", self.name));
        }
        warnings
    }

    pub fn counts_latest(&self) -> bool {
        self.counts == AttemptRule::Latest
    }

    pub fn is_exam(&self) -> bool {
        !self.addresses.is_empty()
    }

    pub fn allows(&self, address: IpAddr) -> bool {
        !self.is_exam()
            || self
                .addresses
                .iter()
                .any(|net| net.contains(&address.to_canonical()))
    }

    /// An extension moves the closing time by as much as the due time. A release closes the
    /// assignment, but for those whose extension still runs.
    pub fn window(
        &self,
        extension: Option<&Extension>,
        released: Option<Timestamp>,
    ) -> HandInWindow {
        let due = extension
            .and_then(|it| it.due)
            .map_or(self.due, |own| own.max(self.due));
        let moved = |closes: Timestamp| {
            closes
                .checked_add(due.duration_since(self.due))
                .unwrap_or(Timestamp::MAX)
        };
        let closes = self.closes.map(moved);
        let extra = extension.map_or(0, |it| it.attempts);
        HandInWindow {
            opens: self.opens,
            due,
            closes: match released {
                None => closes,
                Some(_) if due > self.due => closes.or(Some(due)),
                // Whole seconds are compared, and the release's own is too late.
                Some(released) => {
                    let before =
                        Timestamp::from_second(released.as_second() - 1).unwrap_or(released);
                    Some(closes.map_or(before, |closes| closes.min(before)))
                }
            },
            attempts: self.attempts.map(|most| most.saturating_add(extra)),
            is_released: released.is_some(),
        }
    }
}

impl HandInWindow {
    pub fn has_opened(&self, time: Timestamp) -> bool {
        self.opens.is_none_or(|opens| opens <= time)
    }

    pub fn has_closed(&self, time: Timestamp) -> bool {
        self.closes
            .is_some_and(|closes| time.as_second() > closes.as_second())
    }

    /// Keeps the result from the student, even if the assignment is released.
    pub(super) fn hold_result(&mut self) {
        self.is_released = false;
    }

    /// Whether the student may see the result. Nobody can both see it and hand in again.
    pub fn shows_result(&self, time: Timestamp) -> bool {
        self.is_released && self.has_closed(time)
    }
}

fn checked_name(name: &str) -> Result<String> {
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    ensure!(
        is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= LONGEST_NAME,
        "a name goes into addresses, so it may have only letters, digits, `-`, `_` and `.`; `title` takes any text"
    );
    ensure!(
        !RESERVED_NAMES.contains(&name),
        "the gradebook has a column `{name}` already"
    );
    Ok(name.to_owned())
}

fn network(text: &str) -> Result<IpNet> {
    let network = text
        .parse()
        .ok()
        .or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
    network.with_context(|| {
        format!("`{text}` is no IP address or network; write it as 192.0.2.7 or 192.0.2.0/24")
    })
}
