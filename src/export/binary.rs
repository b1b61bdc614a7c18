//! The `grade` that an export ships, and whether it will start on the platform's Linux.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use elf::ElfBytes;
use elf::abi::{DT_NEEDED, EM_X86_64, PT_INTERP};
use elf::endian::AnyEndian;
use regex::bytes::regex;

const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
/// The libraries that every Ubuntu has.
const LIBRARIES: [&str; 8] = [
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];
/// The tag of packed relocations, which glibc reads from 2.36.
const DT_RELR: i64 = 36;
const GLIBC_FOR_RELR: u32 = 36;

/// An x86-64 Linux on which exports run.
pub struct System {
    pub name: &'static str,
    pub python: crate::toolchain::Version,
    /// The 35 of glibc 2.35.
    pub glibc: u32,
}

#[derive(Debug, clap::Args)]
pub struct Binary {
    /// Ship this build of grade in place of the running one
    #[arg(long = "binary", value_name = "PATH")]
    path: Option<PathBuf>,
    /// Ship it even if it would not start on the platform's usual system, as for an image of your own
    #[arg(long)]
    no_binary_check: bool,
}

impl Binary {
    pub fn read_for(&self, system: &System) -> Result<Vec<u8>> {
        let path = self.path.clone().map_or_else(std::env::current_exe, Ok)?;
        let bytes = crate::files::read(&path)?;
        if !self.no_binary_check
            && let Err(why) = check(&bytes, system)
        {
            bail!(
                "{} would not start on {}: {why}. Give --binary the released grade for x86-64 \
                 Linux, which is static and starts on any",
                path.display(),
                system.name,
            );
        }
        Ok(bytes)
    }
}

fn check(bytes: &[u8], system: &System) -> Result<()> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(bytes).ok();
    let file = file.context("it is not a Linux program")?;
    ensure!(
        file.ehdr.e_machine == EM_X86_64,
        "it is for another processor"
    );

    let mut glibc = newest_glibc_named(bytes);
    let mut segments = file.segments().into_iter().flatten();
    if let Some(loader) = segments.find(|segment| segment.p_type == PT_INTERP) {
        let is_usual = file.segment_data(&loader)? == LOADER;
        ensure!(is_usual, "it needs a loader that is not there");
        let common = file.find_common_data()?;
        let names = common
            .dynsyms_strs
            .context("its libraries cannot be read")?;
        for entry in common.dynamic.into_iter().flatten() {
            if entry.d_tag == DT_RELR {
                glibc = glibc.max(GLIBC_FOR_RELR);
            } else if entry.d_tag == DT_NEEDED {
                let library = names.get(entry.d_val() as usize)?;
                ensure!(LIBRARIES.contains(&library), "it needs {library}");
            }
        }
    }
    ensure!(
        glibc <= system.glibc,
        "it needs glibc 2.{glibc}, and that system has 2.{}",
        system.glibc
    );
    Ok(())
}

/// The newest glibc that `bytes` name anywhere, since `grade` carries a library inside.
fn newest_glibc_named(bytes: &[u8]) -> u32 {
    let minors = regex!(r"(?-u)GLIBC_2\.(\d+)\x00").captures_iter(bytes);
    minors
        .filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok())
        .max()
        .unwrap_or(0)
}
