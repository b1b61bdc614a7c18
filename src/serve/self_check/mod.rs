//! Self-check: a student uploads a program and gets the report. Nothing is stored.

pub(super) mod check;
pub(super) mod line;
pub(super) mod queue;
pub(super) mod rate;
mod routes;
pub(super) mod upload;

use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::guard::Address;
use super::listener::listen;
use crate::export::students_spec;
use crate::grading::Grader;
use crate::parallel::new_thread;
use crate::process::{Cancel, Sandbox, SandboxOptions};
use crate::spec::Spec;
use line::CheckLine;
use rate::RateLimit;
use routes::SelfCheck;

pub struct SelfCheckOptions {
    pub jobs: usize,
    pub upload_mb: usize,
    /// The most uploads from one address, both in a minute and waiting at once.
    pub rate: usize,
    pub queue: usize,
    pub sandbox: SandboxOptions,
}

/// Serves self-check for `specs` until `stop` is cancelled.
pub fn self_check(
    specs: Vec<Spec>,
    options: SelfCheckOptions,
    address: Address,
    stop: &Cancel,
) -> Result<()> {
    let server = Arc::new(SelfCheck {
        graders: graders(specs, &options.sandbox, &address, stop)?,
        line: CheckLine::new((options.queue, options.rate), options.upload_mb),
        rate: RateLimit::new(options.rate),
    });
    thread::scope(|scope| {
        let serve = || {
            for _ in 0..options.jobs {
                new_thread().spawn_scoped(scope, || server.line.queue.work())?;
            }
            let advice = |_: &str| Ok("Students check their work at this address.".to_owned());
            listen(routes::routes(server.clone()), address, "", advice, stop)
        };
        let served = serve();
        server.line.queue.close();
        served
    })
}

fn graders(
    specs: Vec<Spec>,
    options: &SandboxOptions,
    address: &Address,
    stop: &Cancel,
) -> Result<IndexMap<String, Arc<Grader>>> {
    let mut graders = IndexMap::new();
    for spec in specs {
        let sandbox = Sandbox::choose(options, stop.clone())?;
        ensure!(
            sandbox.confines() || !address.is_public(),
            "with no sandbox, anyone who reaches this server could run anything on this machine; \
             `grade doctor` says how to get one, or leave out --listen and --host"
        );
        if !sandbox.confines() && graders.is_empty() {
            eprintln!(
                "warning: uploads will run with no sandbox; `grade doctor` says how to get one"
            );
        }
        let name = spec.name.clone();
        ensure!(
            !graders.contains_key(&name),
            "two specs have the name `{name}`"
        );
        // Whoever may pass or fail a hidden case as often as they like can work out its input.
        let open = students_spec(&spec)
            .with_context(|| format!("students cannot check their work on `{name}`"))?;
        graders.insert(name, Arc::new(Grader::new(open, sandbox)?));
    }
    Ok(graders)
}
