//! `stoi`, `to_string` and their kin, compiled once instead of with every program.
//!
//! GCC leaves the templates that an inline function uses for the end of each compilation, even
//! when the function came from a precompiled header and is never called. For these few, that is
//! half of a small program's time. So the precompiled header only declares them, and the linker
//! takes their code from an object that was compiled from the untouched header.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::toolchain::cache;

pub const OBJECT: &str = "conversions.o";
const HEADER: &str = "bits/basic_string.h";
const NAMES: &[&str] = &[
    "stoi",
    "stol",
    "stoll",
    "stoul",
    "stoull",
    "stof",
    "stod",
    "stold",
    "to_string",
    "to_wstring",
    "operator\"\"s",
];

/// Makes [`OBJECT`] in `folder`, and in `overlay` a copy of the header without their bodies.
pub fn set_apart(folder: &Path, overlay: &Path, compiler: &Path, flags: &[String]) -> Option<()> {
    let mut command = Command::new(compiler);
    command
        .args(flags)
        .args(["-c", "-x", "c++", "/dev/null", "-include", "string"]);
    command
        .args(["-fkeep-inline-functions", "-o", OBJECT, "-MD", "-MF"])
        .arg(overlay.join("rule"));
    cache::run_in(folder, &mut command)?;

    let rule = fs::read_to_string(overlay.join("rule")).ok()?;
    let original = rule
        .split_whitespace()
        .find(|path| path.ends_with(HEADER))?;
    let copy = without_bodies(&fs::read_to_string(original).ok()?);
    fs::create_dir(overlay.join("bits")).ok()?;
    fs::write(
        overlay.join(HEADER),
        format!("#line 1 \"{original}\"\n{copy}"),
    )
    .ok()
}

/// The library's style puts a function's name, and the brace of its body, first on a line.
fn without_bodies(header: &str) -> String {
    let mut text = String::new();
    let (mut is_wanted, mut depth) = (false, 0);
    for line in header.lines() {
        let code = line.trim_start();
        if depth > 0 || (is_wanted && code.starts_with('{')) {
            if std::mem::take(&mut is_wanted) {
                text.push(';');
            }
            depth = (depth + code.matches('{').count()).saturating_sub(code.matches('}').count());
        } else {
            is_wanted |= code
                .split_once('(')
                .is_some_and(|(name, _)| NAMES.contains(&name));
            is_wanted &= !code.contains([';', '{']);
            text.push_str(line);
        }
        text.push('\n');
    }
    text
}
