//! What a solution does on a spec's cases and on others near them.

use anyhow::Result;

use super::habits::Habits;
use super::talk::Talk;
use super::variations::{self, Reach};
use crate::build::Built;
use crate::grading::Runner;
use crate::parallel::cores;
use crate::source::Tree;
use crate::spec::Spec;

pub struct Survey {
    /// A run for each of the spec's cases.
    pub talks: Vec<Talk>,
    /// The spec with the varied cases in place of its own.
    pub varied: Spec,
    pub varied_talks: Vec<Talk>,
    pub habits: Habits,
}

impl Survey {
    /// `talks` are the runs of `built` on the cases of `spec`.
    pub fn of(
        spec: &Spec,
        built: &Built,
        trees: &[Tree],
        talks: Vec<Talk>,
        reach: Reach,
    ) -> Result<Self> {
        let mut candidates = variations::of(&spec.cases, trees, reach);
        candidates.retain(|one| spec.dialogues[&one.case.dialogue].play.is_none());
        let mut varied = spec.clone();
        varied.cases = candidates.iter().map(|one| one.case.clone()).collect();
        let runner = Runner::new(&varied, built, cores());
        let tried = Talk::record(&runner, &varied.cases, 0..varied.cases.len())?;

        // Input that the solution does not get through as usual is probably outside the assignment.
        let usual = candidates
            .into_iter()
            .zip(tried)
            .filter(|(variation, talk)| {
                let origin = &talks[variation.origin];
                talk.took_all_input && talk.end == origin.end
            });
        let (cases, varied_talks): (Vec<_>, Vec<_>) =
            usual.map(|(one, talk)| (one.case, talk)).unzip();
        varied.cases = cases;
        let all: Vec<_> = talks.iter().chain(&varied_talks).collect();
        Ok(Self {
            habits: Habits::learn(trees, &all),
            talks,
            varied,
            varied_talks,
        })
    }
}
