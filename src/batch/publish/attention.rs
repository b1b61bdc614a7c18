//! What the instructor must look at, the most pressing first.

use super::gradebook::GradebookUpload;
use crate::batch::plan::BatchPlan;
use crate::batch::student_result::{PendingItem, PendingReason, StudentResult};
use crate::html::{Attention, AttentionItem};
use PendingReason::*;

pub fn gather(
    plan: &BatchPlan,
    results: &[StudentResult],
    orphans: &[String],
    sheet_warnings: &[String],
    upload: Option<&GradebookUpload>,
) -> Vec<Attention> {
    let pending = |reasons: &[PendingReason]| -> Vec<AttentionItem> {
        let of_student = |result: &StudentResult| {
            let items = result.pending.iter().filter(|it| reasons.contains(&it.why));
            Vec::from_iter(items.map(|it| item(Some(&result.entry.id), &describe(it))))
        };
        results.iter().flat_map(of_student).collect()
    };
    let error = |one: &StudentResult| Some(item(Some(&one.entry.id), one.report.as_ref().err()?));
    let better =
        |one: &StudentResult| Some(item(Some(&one.entry.id), one.better_attempt.as_ref()?));
    let mut unusable = pending(&[NoReason, OutOfRange, Unusable]);
    unusable.extend(orphans.iter().map(|text| item(None, text)));
    let none = GradebookUpload::default();
    let upload = upload.unwrap_or(&none);
    let errors = results.iter().filter_map(error).collect();
    let plain = |texts: &[String]| texts.iter().map(|text| item(None, text)).collect();
    let about = |all: &[(String, String)]| all.iter().map(|it| item(Some(&it.0), &it.1)).collect();
    let notices = [&plan.notices[..], &upload.warnings].concat();

    let sections = [
        ("Could not be graded", errors),
        ("The sheet of marks", plain(sheet_warnings)),
        ("Marks in conflict", pending(&[Conflict])),
        (
            "Marks on a submission that has changed",
            pending(&[Changed]),
        ),
        (
            "Decisions from before the grading changed",
            pending(&[Regrouped]),
        ),
        ("Marks that do not count yet", unusable),
        ("Extensions that fit nobody", plain(&plan.stray_extensions)),
        ("Lateness to decide", pending(&[UnknownTime])),
        (
            "Late attempts that score less",
            results.iter().filter_map(better).collect(),
        ),
        ("Submissions to look at", pending(&[Doubt])),
        ("Left out of the gradebook", about(&upload.left_out)),
        ("No submission", about(&upload.no_submission)),
        ("Files that belong to nobody", plain(&plan.unclaimed_files)),
        ("Good to know", plain(&notices)),
    ];
    let sections = sections.into_iter().filter(|(_, items)| !items.is_empty());
    sections
        .map(|(heading, items)| Attention { heading, items })
        .collect()
}

fn describe(item: &PendingItem) -> String {
    match item.why {
        Doubt | UnknownTime => item.text.clone(),
        _ => format!("{}: {}", item.criterion, item.text),
    }
}

fn item(student: Option<&String>, text: &str) -> AttentionItem {
    let (student, text) = (student.cloned(), text.to_owned());
    AttentionItem { student, text }
}
