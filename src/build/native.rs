//! C and C++.

use std::ffi::OsString;

use anyhow::Result;

use super::Outcome;
use super::installed::Installed;
use super::site::{Site, Verdict, argument};
use crate::language::Language;
use crate::process::{Program, Sandbox};
use crate::spec::Spec;
use crate::submission::{File, Plan};

const PROGRAM: &str = ".program";

#[derive(Default)]
pub struct Compilers;

pub fn build(
    _: &Compilers,
    sources: &[File],
    plan: &Plan,
    spec: &Spec,
    sandbox: &Sandbox,
) -> Result<Outcome> {
    let compiler = match plan.language {
        Language::C => Installed::require(&["gcc", "cc", "clang"], "gcc")?,
        _ => Installed::require(&["g++", "c++", "clang++"], "g++")?,
    };
    let site = Site::open(sandbox, &compiler.readable)?;
    site.put_all(sources.iter().chain(&plan.added))?;
    let mut argv: Vec<OsString> = vec![
        compiler.path.into(),
        "-w".into(),
        "-o".into(),
        PROGRAM.into(),
    ];
    argv.extend(plan.units.iter().map(|path| argument(path)));
    argv.extend(spec.build.flags.iter().map(OsString::from));
    argv.push("-lm".into());
    if let Verdict::Rejected { output, .. } = site.run(argv, &[("LC_ALL".into(), "C".into())])? {
        return Ok(Outcome::does_not_compile(&output));
    }
    let program = Program {
        argv: vec![site.folder().join(PROGRAM).into()],
        env: Vec::new(),
        follows_clock: true,
    };
    Ok(site.finish(program, &plan.data, Vec::new()))
}
