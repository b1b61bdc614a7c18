//! What a sanitized run found, in words for a first-year student.

use serde::{Deserialize, Serialize};

use crate::files::{File, name_of};
use crate::report::wording::counted;
use crate::text::shortened;

/// The file in the working folder to which a sanitized program writes.
pub const MEMORY_FILE: &str = ".memory";
const LONGEST_QUOTATION: usize = 100;

/// The sanitizer's name for each error, and what the program does. `@` is "reads" or "writes".
const ERRORS: &[(&str, &str)] = &[
    (
        "heap-buffer-overflow",
        "@ outside a block of memory that it allocated",
    ),
    ("stack-buffer-", "@ outside a local array or variable"),
    (
        "global-buffer-overflow",
        "@ outside a global array or variable",
    ),
    ("container-overflow", "@ past the last item of a vector"),
    ("heap-use-after-free", "@ memory that it has already freed"),
    (
        "stack-use-after-",
        "@ a local variable that no longer exists",
    ),
    ("attempting double-free", "frees the same memory twice"),
    ("attempting free", "frees memory that it did not allocate"),
    (
        "alloc-dealloc-mismatch",
        "frees memory in the wrong way (`malloc` goes with `free`, `new` with `delete`, and `new[]` with `delete[]`)",
    ),
    (
        "new-delete-type-mismatch",
        "deletes an object as another type, as when a destructor is not virtual",
    ),
    (
        "-param-overlap",
        "copies between two pieces of memory that overlap",
    ),
    (
        "stack-overflow",
        "runs out of stack, as endless recursion does",
    ),
    ("SEGV", "follows a null or wild pointer"),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemoryResult {
    Clean,
    /// A clause that says what is wrong, and where.
    Error(String),
    /// There was no error, but the program did not end, so that leaks were not looked for.
    Unfinished,
    /// There is no source to build with the sanitizer.
    NeedsSource,
}

impl MemoryResult {
    /// Reads the `lines` of [`MEMORY_FILE`]. `None` if the sanitizer never started.
    pub fn read(lines: &[String], sources: &[File]) -> Option<Self> {
        let (_, rest) = lines
            .split_first()
            .filter(|(first, _)| *first == "started")?;
        let at = own_line(rest, sources).map_or(String::new(), |place| format!(" at {place}"));
        if let Some(error) = rest
            .iter()
            .find(|line| line.contains("ERROR: AddressSanitizer"))
        {
            // These crash the plain program too, and are no misuse of memory.
            if ["FPE", "ABRT", "ILL"]
                .iter()
                .any(|signal| error.contains(&format!(": {signal} ")))
            {
                return Some(Self::Unfinished);
            }
            let known = ERRORS.iter().find(|(name, _)| error.contains(name));
            let verb = if rest.iter().any(|line| line.starts_with("WRITE of size")) {
                "writes"
            } else {
                "reads"
            };
            let what = known
                .map_or("misuses memory", |(_, what)| what)
                .replace('@', verb);
            let freed = rest.iter().position(|line| line.starts_with("freed by"));
            let freed = freed.and_then(|start| own_line(&rest[start..], sources));
            let freed = freed.map_or(String::new(), |place| format!("; it was freed at {place}"));
            return Some(Self::Error(format!("it {what}{at}{freed}")));
        }
        let words: Vec<_> = rest
            .first()
            .map_or(Vec::new(), |line| line.split(' ').collect());
        Some(match words[..] {
            ["clean"] => Self::Clean,
            ["leak", bytes, blocks] => {
                let (bytes, blocks): (usize, usize) = (bytes.parse().ok()?, blocks.parse().ok()?);
                let which = match blocks {
                    _ if at.is_empty() => "",
                    1 => ", allocated",
                    _ => ", one of them allocated",
                };
                Self::Error(format!(
                    "it never frees {} in {}{which}{at}",
                    counted(bytes, "byte"),
                    counted(blocks, "block")
                ))
            }
            _ => Self::Unfinished,
        })
    }
}

/// The innermost of the student's lines in the first stack of `report`, as ``list.c:7, `free(p);` ``.
fn own_line(report: &[String], sources: &[File]) -> Option<String> {
    let is_frame = |line: &&String| line.trim_start().starts_with('#');
    let mut frames = report
        .iter()
        .skip_while(|line| !is_frame(line))
        .take_while(is_frame);
    frames.find_map(|frame| {
        let mut candidates = sources.iter().filter(|_| !frame.contains(" /usr/"));
        candidates.find_map(|file| {
            let (_, rest) = frame.rsplit_once(&format!("/{}:", name_of(&file.path)))?;
            let number: usize = rest.split([':', ' ']).next()?.parse().ok()?;
            let text = file.text();
            let line = text.lines().nth(number.checked_sub(1)?)?.trim();
            Some(format!(
                "{}:{number}, `{}`",
                file.path,
                shortened(line, LONGEST_QUOTATION)
            ))
        })
    })
}
