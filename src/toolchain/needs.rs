//! The `[build.needs]` table: what a spec asks of the machine.

use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// What the machine must have. Without it, nobody is graded.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Needs {
    /// The least version of Python, such as `"3.12"`.
    #[schemars(with = "Option<WrittenVersion>")]
    pub python: Option<Version>,
    /// The least release of Java, such as `21`.
    #[schemars(with = "Option<WrittenVersion>")]
    pub java: Option<Version>,
    /// Python packages, by the names that `pip install` takes, such as `["numpy", "pillow"]`.
    #[serde(deserialize_with = "package_names")]
    pub pip: Vec<String>,
    /// Ubuntu packages for an export to install, such as `["libgmp-dev"]`.
    #[serde(deserialize_with = "package_names")]
    pub apt: Vec<String>,
}

/// The first two numbers of a version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16, pub u16);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum WrittenVersion {
    Text(String),
    Number(f64),
}

impl Version {
    /// The first version in `text`, such as `Python 3.12.1`. Java's `1.8` is 8.
    pub fn in_text(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit());
        let digits = digits
            .strip_prefix("1.")
            .filter(|rest| rest.starts_with('8'))
            .unwrap_or(digits);
        let mut numbers = digits.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        let major = numbers.next()?.ok()?;
        Some(Self(
            major,
            numbers.next().and_then(Result::ok).unwrap_or(0),
        ))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self(major, 0) => write!(out, "{major}"),
            Self(major, minor) => write!(out, "{major}.{minor}"),
        }
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let version = match WrittenVersion::deserialize(deserializer) {
            // Without quotes, TOML reads 3.10 as 3.1.
            Ok(WrittenVersion::Number(3.1)) => Some(Self(3, 10)),
            Ok(WrittenVersion::Number(number)) => Self::in_text(&number.to_string()),
            Ok(WrittenVersion::Text(text)) if !text.contains(['<', '!']) => Self::in_text(&text),
            _ => None,
        };
        version.ok_or_else(|| D::Error::custom("give the least version, as \"3.12\" or \"21\""))
    }
}

fn package_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(deserializer)?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-._".contains(c);
    let is_name =
        |name: &&String| name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
    match names.iter().find(|name| !is_name(name)) {
        Some(bad) => Err(D::Error::custom(format!(
            "`{bad}` is not a package's name; give each name alone, with no version"
        ))),
        None => Ok(names),
    }
}
