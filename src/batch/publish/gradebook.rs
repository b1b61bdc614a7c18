//! `gradebook.csv`: who goes into the upload, and who is left out.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::batch::earlier_formats::may_cover_others;
use crate::batch::folder::BatchFolder;
use crate::batch::plan::{BatchPlan, StudentEntry};
use crate::batch::student_result::StudentResult;
use crate::html::AbsentStudent;
use crate::lms::{Gradebook, LATE, Lms, Score};
use crate::points::Points;
use crate::report::{StudentReport, feedback};

/// What became of the class in the upload.
#[derive(Default)]
pub struct GradebookUpload {
    pub csv: Vec<u8>,
    pub rows: usize,
    /// How many were left out because points wait for a person.
    pub waiting: usize,
    /// Each student's id, and why.
    pub left_out: Vec<(String, String)>,
    /// Each student's id, and their name with any remark.
    pub no_submission: Vec<(String, String)>,
    pub absent: Vec<AbsentStudent>,
    pub warnings: Vec<String>,
}

impl GradebookUpload {
    /// Fills in the batch's gradebook, if it has one.
    pub fn of(
        folder: &BatchFolder,
        plan: &BatchPlan,
        results: &[StudentResult],
    ) -> Result<Option<Self>> {
        let Some(options) = plan.gradebook.as_ref().map(|gradebook| &gradebook.options) else {
            return Ok(None);
        };
        let gradebook = Gradebook::parse(&folder.export()?, options)?;
        let mut upload = Self::default();
        let (mut scores, mut ids) = (BTreeMap::new(), BTreeMap::new());
        for result in results {
            let entry = &result.entry;
            if let Some(why) = &entry.unmatched {
                upload
                    .left_out
                    .push((entry.id.clone(), format!("{why} Enter its score by hand.")));
            }
            let (Some(_), Ok(report)) = (entry.person, &result.report) else {
                continue;
            };
            if result.pending.is_empty() || options.scores_so_far {
                for person in entry.people() {
                    let (points, feedback) = (report.score, feedback(&StudentReport::of(report)));
                    scores.insert(person, Score { points, feedback });
                    ids.insert(person, entry);
                }
            } else {
                upload.waiting += 1;
            }
        }
        let mut absent = absent(plan, &gradebook, options.zero_missing, &mut scores);

        let filled = gradebook.fill(&scores, plan.rubric.max_score(), options)?;
        for (person, mut reason) in filled.left_alone {
            let Some(entry) = ids.get(&person) else {
                absent.insert(person, "(no zero: the gradebook's entry stays)");
                continue;
            };
            if !entry.members.is_empty() {
                let member = &gradebook.people[person];
                reason = format!("{} ({}): {reason}", member.name, member.key);
            }
            upload.left_out.push((entry.id.clone(), reason));
        }
        for (person, text) in absent {
            let person = &gradebook.people[person];
            let (id, name) = (person.key.clone(), person.name.clone());
            let text = format!("{name} {text}").trim().to_owned();
            upload.no_submission.push((id.clone(), text));
            upload.absent.push(AbsentStudent { id, name });
        }
        (upload.csv, upload.rows) = (filled.csv, filled.rows);
        upload.warnings = filled.warnings;
        upload
            .warnings
            .extend(warnings(gradebook.lms, results, &scores));
        Ok(Some(upload))
    }
}

/// Lists the people with no submission, and a remark on each. With `zeros`, adds their scores.
fn absent(
    plan: &BatchPlan,
    gradebook: &Gradebook,
    zeros: bool,
    scores: &mut BTreeMap<usize, Score>,
) -> BTreeMap<usize, &'static str> {
    // They are in no shard, so the merge deals with them.
    if plan.shard.is_some() {
        return BTreeMap::new();
    }
    let present = HashSet::<usize>::from_iter(plan.students.iter().flat_map(StudentEntry::people));
    let has_unknown_members = plan.gradebook.iter().any(|it| it.has_unknown_members);
    let may_be_covered =
        has_unknown_members || plan.students.iter().any(|it| may_cover_others(plan, it));
    let mut absent = BTreeMap::new();
    for person in (0..gradebook.people.len()).filter(|person| !present.contains(person)) {
        let remark = if gradebook.shows_a_submission(person) {
            "(no zero: the gradebook shows a submission that the download lacks)"
        } else if !zeros {
            ""
        } else if may_be_covered {
            "(no zero: a submission that fits no row, or a group's, may be theirs)"
        } else {
            let (points, feedback) = (Points::ZERO, "Nothing was submitted.".to_owned());
            scores.insert(person, Score { points, feedback });
            "(gets a zero)"
        };
        absent.insert(person, remark);
    }
    absent
}

fn warnings(
    lms: Lms,
    results: &[StudentResult],
    scores: &BTreeMap<usize, Score>,
) -> Option<String> {
    let reports = results.iter().flat_map(|result| &result.report);
    let mut deductions = reports.flat_map(|report| &report.deductions);
    let has_zeros = scores.values().any(|score| score.points == Points::ZERO);
    match lms {
        Lms::Canvas if deductions.any(|cut| cut.id == LATE && cut.points > Points::ZERO) => Some(
            "Some scores have a late deduction. If the course has a late policy, Canvas takes \
             points off again."
                .to_owned(),
        ),
        Lms::Blackboard | Lms::Moodle if has_zeros => Some(format!(
            "Some versions of {lms} skip a score of 0. Look at the zeros after the upload."
        )),
        _ => None,
    }
}
