//! Making runs in warm runtimes, and a plain run wherever that could move a grade.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use regex::regex;

use crate::build::Built;
use crate::limits::Limits;
use crate::parallel::locked;
use crate::process::{Running, Start, WarmRuntime};
use crate::run::Transcript;
use crate::spec::{Case, Spec, Target};

/// With fewer cases than this, a warm runtime saves nothing.
const FEWEST_CASES: usize = 4;
/// A program gets no more warm runs once so many more of them were wasted than used.
const MOST_WASTED: usize = 3;

/// The warm runtimes of one submission.
#[derive(Default)]
pub struct WarmStarts {
    is_allowed: AtomicBool,
    /// Those for open cases, and those for hidden ones.
    idle: [Mutex<Vec<WarmRuntime>>; 2],
    used: AtomicUsize,
    wasted: AtomicUsize,
}

impl WarmStarts {
    /// Lets runs start warm. Whoever does so must confirm a loss with plain runs.
    pub fn allow(&self, spec: &Spec) {
        let pays = spec.cases.len() >= FEWEST_CASES;
        self.is_allowed.store(pays, Relaxed);
    }

    pub fn forbid(&self) {
        self.is_allowed.store(false, Relaxed);
    }

    /// Whether `case` may start warm. A runtime's hash seed follows from its clock, so repeats may not.
    pub fn may_start(&self, spec: &Spec, case: &Case) -> bool {
        self.is_allowed.load(Relaxed)
            && case.target == Target::Main
            && case.clock == spec.cases[0].clock
    }

    /// Has `talk` make a run in a warm runtime. `None` if it takes a plain start.
    pub fn run(
        &self,
        case: &Case,
        (built, start, limits): (&Built, &Start, &Limits),
        talk: impl Fn(&mut Running) -> Result<Transcript>,
    ) -> Result<Option<Transcript>> {
        let (used, wasted) = (&self.used, &self.wasted);
        let pays = wasted.load(Relaxed) < used.load(Relaxed) + MOST_WASTED;
        let is_simple =
            start.files.is_empty() && start.stdin.is_none() && start.clock == Some(case.clock);
        let Some(program) = built.warm.as_ref().filter(|_| pays && is_simple) else {
            return Ok(None);
        };
        let idle = || locked(&self.idle[usize::from(case.hidden)]);
        let waiting = idle().pop();
        let mut runtime = match waiting {
            Some(runtime) => runtime,
            None => built.workspace.start_warm(program, start.clock, limits)?,
        };
        let mut transcript = talk(runtime.begin(start)?)?;
        transcript.is_warm = runtime.end()?
            && transcript.limit().is_none()
            && !transcript.lines.iter().any(|line| shows_the_start(line));
        tracing::debug!(counts = transcript.is_warm, "ran in a warm runtime");
        if transcript.is_warm { used } else { wasted }.fetch_add(1, Relaxed);
        if runtime.is_ready() {
            idle().push(runtime);
        }
        Ok(transcript.is_warm.then_some(transcript))
    }
}

/// Whether output shows how the run was started: an object's address or identity hash, as in `[I@1b6d`
/// and `<A object at 0x7f3c>`, or our own class in a stack trace.
fn shows_the_start(line: &str) -> bool {
    regex!(r"(?-u)@[0-9a-f]|at 0x[0-9a-f]|GradeWarmRuntime").is_match(line)
}
