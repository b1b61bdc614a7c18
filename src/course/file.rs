//! `course.toml` as it is written. Values keep their places, so that an error can show its line.

use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::person::CourseRole;
use crate::spec::SpecError;

pub const FILE: &str = "course.toml";
/// The version of `course.toml`.
const FORMAT: i64 = 1;

pub fn is_course(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CourseFile {
    #[serde(rename = "format")]
    _format: i64,
    pub title: String,
    pub timezone: Spanned<String>,
    pub roster: Option<Spanned<PathBuf>>,
    pub url: Option<Spanned<String>>,
    #[serde(default)]
    pub late_days: u16,
    /// Earlier years' folders, with whose hand-ins this year's are compared.
    pub past: Option<Spanned<Vec<PathBuf>>>,
    #[serde(default, rename = "assignment")]
    pub assignments: Vec<AssignmentEntry>,
    #[serde(default)]
    pub staff: Vec<StaffEntry>,
    pub lti: Option<Spanned<LtiSettings>>,
    pub oidc: Option<Spanned<OidcSettings>>,
}

/// A time in quotes, or as one of TOML's own dates.
pub type WrittenTime = Spanned<toml::Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssignmentEntry {
    pub name: Spanned<String>,
    pub title: Option<String>,
    pub spec: Spanned<PathBuf>,
    pub opens: Option<WrittenTime>,
    pub due: WrittenTime,
    pub closes: Option<WrittenTime>,
    pub attempts: Option<NonZeroU32>,
    #[serde(default)]
    pub counts: AttemptRule,
    pub late_days: Option<u16>,
    #[serde(default)]
    pub addresses: Vec<Spanned<String>>,
    pub starter: Option<Spanned<PathBuf>>,
    #[serde(default)]
    pub keep_hidden: bool,
}

/// Which of a student's hand-ins counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AttemptRule {
    #[default]
    #[serde(alias = "last")]
    Latest,
    Best,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StaffEntry {
    pub id: Spanned<String>,
    pub name: Option<String>,
    pub role: CourseRole,
    pub sections: Option<Vec<String>>,
}

/// The LMS, as it describes itself when the tool is registered.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LtiSettings {
    pub issuer: String,
    pub client_id: String,
    pub deployment_id: String,
    pub auth_url: Spanned<String>,
    pub token_url: Spanned<String>,
    pub keys_url: Spanned<String>,
    /// The audience of our requests for a token, where that is not `token_url`.
    pub audience: Option<String>,
    /// Further sites at which the LMS has its grade and roster services.
    #[serde(default)]
    pub services: Vec<Spanned<String>>,
    /// The LMS's ids of this course. A tool is often registered for a whole site, where anyone may teach some other course.
    pub contexts: Spanned<Vec<String>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OidcSettings {
    pub issuer: Spanned<String>,
    pub client_id: String,
    /// A public client has no secret.
    pub secret_file: Option<Spanned<PathBuf>>,
    /// The claim that is looked up in the roster at someone's first sign-in.
    #[serde(default = "subject")]
    pub claim: String,
}

impl LtiSettings {
    /// The addresses at which the LMS may be asked.
    pub fn urls(&self) -> impl Iterator<Item = &Spanned<String>> {
        let own = [&self.auth_url, &self.token_url, &self.keys_url];
        own.into_iter().chain(&self.services)
    }
}

fn subject() -> String {
    "sub".to_owned()
}

/// The file's text, for errors that point into it.
pub struct CourseText {
    path: PathBuf,
    pub text: String,
}

impl CourseText {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = crate::files::read(path)?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_garbled,
            "{} is not UTF-8; save it as UTF-8",
            path.display()
        );
        Ok(Self {
            path: path.to_owned(),
            text: text.into_owned(),
        })
    }

    pub fn parse(&self) -> Result<CourseFile> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Spanned<i64>,
        }
        let refuse = |error| self.show(&SpecError::from_toml(&error).with_paste_advice(&self.text));
        // The format comes first: a later one may have keys that this release does not know.
        let Versioned { format } = toml::from_str(&self.text).map_err(refuse)?;
        if *format.get_ref() != FORMAT {
            let message = format!(
                "this `grade` reads only format {FORMAT}; a later format needs a newer `grade`"
            );
            return Err(self.error_at(format.span(), message));
        }
        toml::from_str(&self.text).map_err(refuse)
    }

    /// Gives what `read` makes of a value, or its error with the value's line.
    pub fn check<T, R>(&self, value: &Spanned<T>, read: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        read(value.get_ref()).map_err(|error| self.error_at(value.span(), format!("{error:#}")))
    }

    /// The same for a value that may be left out.
    pub fn check_given<T, R>(
        &self,
        value: &Option<Spanned<T>>,
        read: impl FnOnce(&T) -> Result<R>,
    ) -> Result<Option<R>> {
        value.as_ref().map(|it| self.check(it, read)).transpose()
    }

    fn error_at(&self, span: Range<usize>, message: String) -> anyhow::Error {
        self.show(&SpecError::new(span, message))
    }

    fn show(&self, error: &SpecError) -> anyhow::Error {
        anyhow!(error.point_into(&self.path.display().to_string(), &self.text))
    }
}

pub fn text_of(time: &toml::Value) -> String {
    match time {
        toml::Value::String(text) => text.clone(),
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}
