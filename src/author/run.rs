//! A run of a solution or a mutant, with all that it was given.

use anyhow::Result;

use crate::build::Programs;
use crate::grading::Runner;
use crate::run::{InputStrategy, Transcript};
use crate::spec::{Spec, Stdin};

/// How far the clock is moved, in seconds, to see what depends on it.
pub const CLOCK_SHIFTS: [i64; 3] = [7_654_321, 19_283_747, 3_141_593];

#[derive(Clone)]
pub struct Run {
    /// What a call returned is among its files, with no name.
    pub transcript: Transcript,
    /// Its arguments and piped lines, and then the lines that were typed.
    pub given: Vec<String>,
    /// How many of those it had at the start.
    pub at_start: usize,
    pub is_probe: bool,
}

impl Run {
    pub fn new(transcript: Transcript, mut given: Vec<String>) -> Self {
        let at_start = given.len();
        let steps = transcript.steps();
        given.extend(steps.filter_map(|turn| transcript.turns[turn].typed.clone()));
        Self {
            transcript,
            given,
            at_start,
            is_probe: false,
        }
    }

    /// The run of the case `at` of `spec`, whose runner is `runner`.
    pub fn of(runner: &Runner, spec: &Spec, at: usize) -> Result<Self> {
        let mut transcript = (*runner.run(&[at].into(), &InputStrategy::default())?[&at]).clone();
        if let Some(result) = &transcript.task {
            let lines = result.to_string().lines().map(str::to_owned).collect();
            transcript.files.insert(String::new(), lines);
        }
        let mut given = spec.cases[at].args.clone();
        if let Some(Stdin::Text(text)) = &spec.cases[at].stdin {
            given.extend(text.lines().map(str::to_owned));
        }
        Ok(Self::new(transcript, given))
    }

    /// The run of each case of `spec`, of which `jobs` are made at a time.
    pub fn all(spec: &Spec, program: &Programs, jobs: usize) -> Result<Vec<Self>> {
        let (runner, cases) = (Runner::new(spec, program, jobs), 0..spec.cases.len());
        runner.run(&cases.clone().collect(), &InputStrategy::default())?;
        cases.map(|at| Self::of(&runner, spec, at)).collect()
    }

    /// The lines of its case that it took.
    pub fn typed(&self) -> &[String] {
        &self.given[self.at_start..]
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.transcript.is_same_as(&other.transcript)
    }
}
