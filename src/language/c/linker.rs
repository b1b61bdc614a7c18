//! A quick link: `gold`, and only the libraries that the source can need.
//!
//! A wrong guess only makes the link fail, after which the usual one is tried.

use std::ffi::OsString;
use std::path::Path;

use super::{conversions, includes, standard};
use crate::files::File;

const WORDS_OF_CPP: &[&str] = &["catch", "cout", "delete", "new", "std", "throw", "virtual"];
const MATH_HEADERS: &[&str] = &["bits/stdc++.h", "cmath", "complex", "math.h", "random"];

/// The flags for a quick link. `precompiled` is the header that the source was compiled with.
pub fn quick_flags(
    files: &[File],
    precompiled: Option<&Path>,
    has_own_flags: bool,
) -> Vec<OsString> {
    let mut flags: Vec<OsString> = vec!["-fuse-ld=gold".into(), "-fno-use-linker-plugin".into()];
    let object = precompiled.map(|header| header.with_file_name(conversions::OBJECT));
    if let Some(object) = object.filter(|object| object.exists()) {
        flags.extend([
            "-Wl,--start-lib".into(),
            object.into(),
            "-Wl,--end-lib".into(),
        ]);
    }
    if has_own_flags {
        flags.push("-lm".into());
        return flags;
    }

    let text: String = files.iter().map(File::text).collect();
    let words = || text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_cpp = files
        .iter()
        .any(|file| file.extension() != "c" && !file.is_header())
        && (words().any(|word| WORDS_OF_CPP.contains(&word))
            || includes::all(&text).any(standard::is_cpp_header));
    let uses_math = includes::all(&text).any(|name| MATH_HEADERS.contains(&name))
        || words().any(|word| standard::is_in_header(word, "math.h"));
    flags.push("-nodefaultlibs".into());
    flags.extend(is_cpp.then(|| "-lstdc++".into()));
    flags.extend(uses_math.then(|| "-lm".into()));
    flags.extend(["-lc", "-Wl,--as-needed", "-lgcc_s", "-lgcc"].map(OsString::from));
    flags
}
