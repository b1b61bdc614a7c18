//! A right answer beside a complaint, as a missing `else` gives.

use std::collections::HashSet;

use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::scope::ReplyView;
use crate::output::Line;
use crate::output::classes::MOST_LINES;
use crate::output::message::objects;
use crate::output::vocabulary::{COMPLAINTS, SORRY};
use crate::spec::{After, Assertion, Check};
use crate::text::{quoted, words};

/// The templates of the lines with which a program complains of the input that it should refuse.
pub struct Complaints<'a>(HashSet<&'a str>);

impl<'a> Complaints<'a> {
    pub fn learn(all: &'a [Question<'a>]) -> Self {
        let refusals = all.iter().filter(|one| one.check.is_refusal());
        let complaints = refusals.flat_map(|one| &one.views).flat_map(|view| {
            let lines = view.answer().content().take(MOST_LINES);
            lines.filter(|line| !view.always_shows(line) && COMPLAINTS.has_any(&words(line.text)))
        });
        Self(complaints.map(|line| &*line.template).collect())
    }

    /// `outcome`, unless it is the pass of an answer whose reply also has one of the complaints.
    pub fn doubt(&self, view: &ReplyView, check: &Check, outcome: CheckOutcome) -> CheckOutcome {
        let CheckOutcome::Pass(spans) = &outcome else {
            return outcome;
        };
        let is_answer = check.wants_answer() || matches!(check.assertion, Assertion::Says { .. });
        // A whole run may have bad input on the way.
        if !is_answer || check.after == After::All || view.spec().is_refused(view.index) {
            return outcome;
        }
        // So may a case, whose last complaint then comes with the end: `Wrong. No tries are left`.
        let earlier = view.screen().before(view.answer().first);
        let rejects = |line: &Line| {
            let is_plain = |word: &String| COMPLAINTS.has(word) && SORRY.has(word);
            words(line.text).iter().any(is_plain)
        };
        // Where the spec has no bad input, the model solution shows that there is nothing to reject.
        let is_needless = |line: &Line| {
            rejects(line)
                && !view.always_shows(line)
                && view
                    .in_model()
                    .is_some_and(|model| !model.answer().content().any(|own| objects(own, &[])))
        };
        let is_complaint = |line: &&Line| {
            (self.0.contains(&*line.template) || is_needless(line))
                && earlier
                    .lines
                    .iter()
                    .all(|own| own.template != line.template)
                && spans.iter().all(|span| span.line != line.index)
        };
        let Some(line) = view
            .answer()
            .content()
            .take(MOST_LINES)
            .find(is_complaint)
            .filter(|_| !spans.is_empty())
        else {
            return outcome;
        };
        let found = format!(
            "it has the right answer, but also says {}",
            quoted(line.text)
        );
        Failure::new("an answer, and no complaint", found)
            .at([line.span()])
            .resting_on(&line.template)
            .doubt("Rule out the complaint with `no_text`.")
    }
}
