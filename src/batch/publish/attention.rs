//! What the instructor must look at, the most pressing first.

use super::gradebook::Upload;
use crate::batch::marks::Marks;
use crate::batch::plan::BatchPlan;
use crate::batch::student_result::{Open, StudentResult, Why};
use crate::html::{Attention, AttentionItem};

pub fn gather(
    plan: &BatchPlan,
    results: &[StudentResult],
    marks: &Marks,
    upload: Option<&Upload>,
) -> Vec<Attention> {
    let of_students = |texts: &dyn Fn(&StudentResult) -> Vec<String>| {
        let items = results.iter().flat_map(|result| {
            texts(result).into_iter().map(|text| AttentionItem {
                student: Some(result.entry.id.clone()),
                text,
            })
        });
        items.collect::<Vec<_>>()
    };
    let open = |kinds: &[Why]| {
        of_students(&|result| {
            let open = result.open.iter().filter(|open| kinds.contains(&open.why));
            open.map(describe).collect()
        })
    };
    let errors = of_students(&|result| result.report.as_ref().err().cloned().into_iter().collect());
    let orphans = marks.orphans.iter().map(|(row, id)| {
        format!("Row {row} of review.csv is for `{id}`, who has no submission in this download.")
    });
    let mut unusable = open(&[Why::NoReason, Why::Unusable]);
    unusable.extend(plain(orphans));
    let none = Upload::default();
    let upload = upload.unwrap_or(&none);

    let sections = [
        ("Could not be graded", errors),
        ("Marks in conflict", open(&[Why::Conflict])),
        (
            "Marks on a submission that has changed",
            open(&[Why::Changed]),
        ),
        ("Marks that do not count yet", unusable),
        (
            "Extensions that fit nobody",
            plain(plan.stray_extensions.iter().cloned()),
        ),
        ("Lateness to decide", open(&[Why::UnknownTime])),
        ("Submissions to look at", open(&[Why::Doubt])),
        ("Left out of the gradebook", about(&upload.left_out)),
        ("No submission", about(&upload.no_hand_in)),
        (
            "Files that belong to nobody",
            plain(plan.strays.iter().cloned()),
        ),
        (
            "Good to know",
            plain(plan.notices.iter().chain(&upload.warnings).cloned()),
        ),
    ];
    let sections = sections.into_iter().filter(|(_, items)| !items.is_empty());
    sections
        .map(|(heading, items)| Attention {
            heading: heading.to_owned(),
            items,
        })
        .collect()
}

fn describe(open: &Open) -> String {
    match open.why {
        Why::Doubt | Why::UnknownTime => open.text.clone(),
        _ => format!("{}: {}", open.criterion, open.text),
    }
}

fn plain(texts: impl Iterator<Item = String>) -> Vec<AttentionItem> {
    texts
        .map(|text| AttentionItem {
            student: None,
            text,
        })
        .collect()
}

fn about(students: &[(String, String)]) -> Vec<AttentionItem> {
    let item = |(id, text): &(String, String)| AttentionItem {
        student: Some(id.clone()),
        text: text.clone(),
    };
    students.iter().map(item).collect()
}
