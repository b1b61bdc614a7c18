//! What Dev-C++ and Visual Studio allow, applied only where the compiler's errors ask for it.

use std::collections::{BTreeMap, BTreeSet};

use super::errors::Errors;
use super::{edits, includes, standard, windows};
use crate::files::File;
use crate::language::Language;
use crate::language::syntax::lists;

/// Names that Linux's headers take and Windows' leave free.
const FREE_ON_WINDOWS: &str = "bcmp bcopy bzero daylight drem dysize exp10 ffs finite gamma getdate \
    getdelim getline getloadavg getsubopt id_t index initstate j0 j1 jn key_t link mode_t pause pipe \
    random realpath rindex scalb select setstate significand sincos srandom strcasestr strndup strsep \
    sync timegm timer_t truncate uint ulong ushort valloc y0 y1 yn";
/// Arithmetic that is right only where `rand` stops at 32767.
const SMALL_RAND_MAX: &[&[&str]] = &[
    &["RAND_MAX", "+", "1", ")"],
    &["/", "32767"],
    &["/", "32767.0"],
    &["/", "32768"],
    &["/", "32768.0"],
];
/// Errors that older compilers let pass.
const FORGIVEN: &[&str] = &["extra qualification", "loses precision"];
const NEEDS_OLDER_STANDARD: &[&str] = &[
    "error: reference to '",
    "call of overloaded 'to_string",
    "call of overloaded 'sto",
    "C++17 does not allow",
];
const HEADERS_OF_20: &str = "bit compare concepts format numbers ranges source_location span";
const HEADERS_OF_23: &str = "expected flat_map flat_set generator mdspan print";
const NEEDS_NEWER_STANDARD: &[&str] = &["only available with", "only available from C++20"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Repairs {
    /// The text of a header for each name that was included and not found.
    stand_ins: BTreeMap<String, String>,
    /// The parts of `grade_extras.h` that are needed.
    extras: BTreeSet<String>,
    left_out: BTreeSet<&'static str>,
    renamed: BTreeSet<String>,
    void_main: bool,
    permissive: bool,
    pub standard: Option<&'static str>,
}

impl Repairs {
    /// The repairs for source that compiles as it is, but would not behave as on Windows.
    pub fn for_behaviour(files: &[File]) -> Self {
        let mut repairs = Self::default();
        let has = |words: &[&str]| files.iter().any(|file| edits::contains(file, words));
        for call in ["fflush", "rewind"] {
            if has(&[call, "(", "stdin", ")"]) {
                repairs.extras.insert(call.into());
            }
        }
        if has(&["rand", "("]) && SMALL_RAND_MAX.iter().any(|words| has(words)) {
            repairs.extras.insert("rand".into());
        }
        repairs
    }

    /// Adds what may get past the errors in `output`, and says whether there was anything to add.
    pub fn extend(&mut self, output: &str, files: &[File], language: Language) -> bool {
        let (before, errors) = (self.clone(), Errors::of(output));
        let in_cpp = language == Language::Cpp;
        if let Some(name) = errors.missing_header() {
            self.add_stand_ins(name, files);
        }
        if in_cpp && errors.mention(&["main' must return"]) {
            self.void_main = true;
        }
        for name in errors.unknown_names() {
            // Clang names a call's unknown argument, and not its unknown function.
            let is_colour = || {
                name.chars().all(|c| c.is_ascii_uppercase())
                    && files
                        .iter()
                        .any(|file| edits::contains(file, &["textcolor", "(", name]))
            };
            if is_colour() {
                self.extras.insert("textcolor".into());
            } else if windows::is_extra(name) {
                self.extras.insert(name.into());
            } else {
                self.left_out.extend(standard::header_for(name, in_cpp));
            }
        }
        let is_free = |name: &&str| lists(FREE_ON_WINDOWS, name) && !(in_cpp && *name == "getline");
        self.renamed.extend(
            errors
                .taken_names()
                .into_iter()
                .filter(is_free)
                .map(str::to_owned),
        );
        self.permissive |=
            errors.mention(FORGIVEN) || (self.void_main && errors.mention(&["with no value"]));
        if in_cpp && *self == before {
            self.change_standard(&errors, output, files);
        }
        *self != before
    }

    fn add_stand_ins(&mut self, missing: &str, files: &[File]) {
        let Some(text) = windows::stand_in(missing, files) else {
            return;
        };
        self.stand_ins.insert(missing.into(), text);
        // The compiler stops at the first, and each try takes time.
        for file in files {
            let text = file.text();
            let is_own = |name: &str| files.iter().any(|file| file.name() == name);
            for name in
                includes::all(&text).filter(|name| windows::is_stand_in(name) && !is_own(name))
            {
                self.stand_ins
                    .extend(windows::stand_in(name, files).map(|text| (name.into(), text)));
            }
        }
    }

    fn change_standard(&mut self, errors: &Errors, output: &str, files: &[File]) {
        let includes_any = |headers| {
            files
                .iter()
                .any(|file| includes::all(&file.text()).any(|name| lists(headers, name)))
        };
        let wants_newer = NEEDS_NEWER_STANDARD
            .iter()
            .any(|phrase| output.contains(phrase))
            || includes_any(HEADERS_OF_20)
            || errors.mention(&[
                "named 'contains'",
                "'ranges'",
                "named 'starts_with'",
                "named 'ends_with'",
                "'std::ranges'",
            ]);
        self.standard = match self.standard {
            None if errors.mention(NEEDS_OLDER_STANDARD) => Some("-std=gnu++14"),
            Some("-std=gnu++14") if errors.mention(NEEDS_OLDER_STANDARD) => Some("-std=gnu++98"),
            None if includes_any(HEADERS_OF_23) => Some("-std=gnu++23"),
            None if wants_newer => Some("-std=gnu++20"),
            unchanged => unchanged,
        };
    }

    pub fn uses_windows(&self) -> bool {
        !self.stand_ins.is_empty() || !self.extras.is_empty()
    }

    pub fn uses_windows_api(&self) -> bool {
        self.stand_ins
            .keys()
            .any(|name| name.eq_ignore_ascii_case("windows.h"))
    }

    /// What to write over, or beside, the student's `files`.
    pub fn files(&self, files: &[File]) -> Vec<File> {
        let mut changed = Vec::new();
        if self.uses_windows() {
            changed.extend(windows::support_files());
        }
        let stand_ins = self.stand_ins.iter();
        changed.extend(
            stand_ins.map(|(name, text)| File::new(format!("{}/{name}", windows::FOLDER), &**text)),
        );
        if self.void_main || !self.renamed.is_empty() {
            changed.extend(
                files
                    .iter()
                    .map(|file| edits::replace(file, |words| self.replacement(words))),
            );
        }
        changed
    }

    fn replacement(&self, words: &[&str]) -> Option<String> {
        match words {
            ["void", "main" | "_tmain", "(", ..] if self.void_main => Some("int ".into()),
            [name, ..] if self.renamed.contains(*name) => Some(format!("{name}_")),
            _ => None,
        }
    }

    pub fn flags(&self, language: Language) -> Vec<String> {
        let mut flags = Vec::new();
        for header in &self.left_out {
            // Only C++'s twin of a C header puts its names in `std`.
            let twin = header
                .strip_suffix(".h")
                .filter(|_| language == Language::Cpp);
            flags.extend([
                "-include".into(),
                twin.map_or(header.to_string(), |stem| format!("c{stem}")),
            ]);
        }
        if self.uses_windows() {
            flags.extend(["-isystem".into(), windows::FOLDER.into()]);
        }
        if !self.extras.is_empty() {
            flags.extend(self.extras.iter().map(|name| format!("-DGRADE_{name}")));
            flags.extend(["-include".into(), windows::EXTRAS.into()]);
        }
        flags.extend(self.permissive.then(|| "-fpermissive".into()));
        flags
    }

    pub fn notes(&self) -> Vec<String> {
        let extras = self.extras.iter().filter(|name| windows::is_extra(name));
        let mut allowed: Vec<String> = self.stand_ins.keys().chain(extras).cloned().collect();
        allowed.extend(self.void_main.then(|| "void main".into()));
        allowed.extend(
            self.left_out
                .iter()
                .map(|header| format!("<{header}> left out")),
        );
        allowed.extend(
            self.renamed
                .iter()
                .map(|name| format!("{name} as a name of its own")),
        );
        allowed.extend(
            self.standard
                .map(|flag| flag.replace("-std=gnu++", "the rules of C++")),
        );
        allowed.extend(
            (self.permissive && !self.void_main).then(|| "an older compiler's leniency".into()),
        );

        let mut notes = Vec::new();
        if !allowed.is_empty() {
            notes.push(format!(
                "The source does not build as it is, so it was built with what Dev-C++ and Visual Studio allow: {}.",
                allowed.join(", ")
            ));
        }
        let changed = windows::BEHAVIOUR
            .iter()
            .filter(|(name, _)| self.extras.contains(*name));
        notes.extend(changed.map(|(_, note)| note.to_string()));
        notes
    }
}
