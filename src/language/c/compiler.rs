//! The machine's C and C++ compilers, and their flags.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::Result;

use crate::language::Language;
use crate::toolchain::BuildSettings;
use crate::toolchain::Installed;

/// Errors in compilers since 2023, and warnings in those that classes use.
const OLD_C: &[&str] = &[
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
];

/// The C and C++ compilers. Each is looked for once, when it is first needed.
#[derive(Default)]
pub struct Compilers {
    c: OnceLock<Compiler>,
    cpp: OnceLock<Compiler>,
}

pub struct Compiler {
    pub language: Language,
    pub installed: Installed,
    /// GCC's major version; `None` for another compiler.
    pub gcc: Option<u32>,
    pub has_gold: bool,
}

impl Compilers {
    pub fn get(&self, language: Language) -> Result<&Compiler> {
        let (slot, names) = match language {
            Language::C => (&self.c, ["gcc", "cc", "clang"]),
            _ => (&self.cpp, ["g++", "c++", "clang++"]),
        };
        if let Some(compiler) = slot.get() {
            return Ok(compiler);
        }
        let installed = Installed::require(&names, names[0])?;
        Ok(slot.get_or_init(|| Compiler {
            language,
            gcc: gcc_version(&installed),
            has_gold: installed.path.with_file_name("ld.gold").exists(),
            installed,
        }))
    }
}

impl Compiler {
    pub fn path(&self) -> &PathBuf {
        &self.installed.path
    }

    /// What decides the meaning of the source. The spec's flags come last, and so prevail.
    pub fn flags(&self, standard: Option<&str>, settings: &BuildSettings) -> Vec<String> {
        let is_c = self.language == Language::C;
        let standard = standard.unwrap_or(if is_c { "-std=gnu17" } else { "-std=gnu++17" });
        // Distributions differ in the checks that they add, and no class's IDE has them.
        let mut flags = vec![standard, "-fno-stack-protector"];
        if self.gcc >= Some(13) {
            flags.push("-fno-unreachable-traps");
        }
        if is_c {
            flags.push("-fcommon");
        }
        let makes_errors =
            |flag: &String| flag.starts_with("-Werror") || flag == "-pedantic-errors";
        if !settings.flags.iter().any(makes_errors) {
            flags.push("-w");
            flags.extend(OLD_C.iter().filter(|_| is_c));
        }
        let flags = flags.into_iter().map(str::to_owned);
        flags
            .chain(
                settings
                    .flags
                    .iter()
                    .filter(|flag| self.takes(flag))
                    .cloned(),
            )
            .collect()
    }

    /// Whether `flag` suits this compiler. A spec's `-std` may be for the other language.
    fn takes(&self, flag: &str) -> bool {
        !flag.starts_with("-std=") || flag.contains("++") == (self.language == Language::Cpp)
    }
}

fn gcc_version(compiler: &Installed) -> Option<u32> {
    let output = Command::new(&compiler.path)
        .arg("--version")
        .env("LC_ALL", "C")
        .output()
        .ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let (_, version) = text
        .split_once(") ")
        .filter(|_| text.contains("Free Software Foundation"))?;
    version.split('.').next()?.parse().ok()
}
