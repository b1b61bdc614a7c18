//! What a compiler's error messages say is wrong.

const UNKNOWN_NAME: &[&str] = &[
    "was not declared",
    "has not been declared",
    "is not a member of",
    "does not name a",
    "incomplete type",
    "undeclared",
    "undefined template",
    "undefined reference",
    "unknown type name",
    "no member named",
    "no template named",
    "no arguments to",
];
const TAKEN_NAME: &[&str] = &[
    "ambiguating",
    "conflicting",
    "redeclared as different",
    "redefinition of",
    "is ambiguous",
];

/// The lines of a compiler's output that report an error, without any quotation of the source.
pub struct Errors<'a>(Vec<&'a str>);

impl<'a> Errors<'a> {
    pub fn of(output: &'a str) -> Self {
        let is_error =
            |line: &&str| line.contains("error: ") || line.contains("undefined reference");
        let lines = output
            .lines()
            .filter(|line| !line.starts_with(' '))
            .filter(is_error);
        Self(
            lines
                .map(|line| line.split("; did you").next().unwrap_or(line))
                .collect(),
        )
    }

    pub fn mention(&self, phrases: &[&str]) -> bool {
        self.saying(phrases).next().is_some()
    }

    pub fn missing_header(&self) -> Option<&'a str> {
        self.0.iter().find_map(|line| {
            let (_, rest) = line.split_once("fatal error: ")?;
            let in_gcc = rest.strip_suffix(": No such file or directory");
            in_gcc.or_else(|| rest.strip_prefix('\'')?.strip_suffix("' file not found"))
        })
    }

    pub fn unknown_names(&self) -> Vec<&'a str> {
        self.saying(UNKNOWN_NAME).flat_map(quoted_names).collect()
    }

    /// Names that the source declares although a header has them already.
    pub fn taken_names(&self) -> Vec<&'a str> {
        self.saying(TAKEN_NAME).flat_map(quoted_names).collect()
    }

    /// Whether these errors are nearer to the student's real mistake than the `earlier` ones.
    pub fn are_progress_on(&self, earlier: &Errors) -> bool {
        let place = |errors: &Errors<'_>| {
            let first = errors.0.first().copied().unwrap_or_default();
            first.split(':').take(2).collect::<String>()
        };
        earlier.missing_header().is_some()
            || self.0.len() < earlier.0.len()
            || (self.0.len() == earlier.0.len() && place(self) != place(earlier))
    }

    fn saying(&self, phrases: &[&str]) -> impl Iterator<Item = &'a str> {
        let says_one = |line: &&str| phrases.iter().any(|phrase| line.contains(phrase));
        self.0.iter().copied().filter(says_one)
    }
}

fn quoted_names(line: &str) -> impl Iterator<Item = &str> {
    // A linker first names the function that holds the reference.
    let message = line.rsplit("undefined reference").next().unwrap_or(line);
    let quotations = message.split(['\'', '`']).skip(1).step_by(2);
    let words = quotations.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty())
}
