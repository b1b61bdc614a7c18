//! A whole class: from an LMS's download to a gradebook that is ready to upload.
//!
//! A batch makes a `plan`, stores a `record` of each grading as it ends, and then `publish`es.
//! Every file that people read follows from the plan, the records and the `marks` alone, which is
//! why a resumed, a sharded and a reviewed batch all agree with a single run.

mod attempt;
mod copies;
mod due_times;
mod earlier_formats;
mod essentials;
mod folder;
mod grading;
mod lock;
mod marks;
mod merge;
mod options;
mod plan;
mod planning;
mod publish;
mod record;
mod review;
mod scoring;
mod similarity;
mod student_result;
mod toolchains;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

pub use copies::{Comparison, SIMILAR_PAGE, compare};
pub use essentials::{essential_files, remove_student};
pub use folder::{FEEDBACK, FEEDBACK_ZIP, GRADEBOOK, GRADES};
pub use lock::Lock;
pub use marks::{EventId, Mark, parse_points};
pub use merge::merge;
pub use options::{BatchOptions, ClassOptions, RunOptions};
pub use plan::{DEDUCTIONS, Part, PinnedSubmission, REGRADE, StudentEntry};
pub use publish::{Summary, is_published, publish};
pub use review::{Action, Group, Refusal, Review, RubricItemUse, Seen, StudentDetails};
pub use similarity::export_sources;
pub use student_result::{PendingReason, StudentResult, describe_mark};

use crate::files;
use crate::lms::{Download, Foreknown, Gradebook};
use crate::process::Cancel;
use earlier_formats::EarlierGroups;
use folder::BatchFolder;
use marks::MarkLog;
use plan::BatchPlan;

/// Grades the class, and writes the reports.
pub fn run(request: &BatchOptions, cancel: &Cancel) -> Result<Summary> {
    let ignored = [&request.tables()[..], &[&request.run.out]].concat();
    // A gradebook that cannot be used is refused when the plan is made.
    let export = request.gradebook.iter().flat_map(fs::read);
    let gradebook = export.flat_map(|export| Gradebook::parse(&export, &request.fill));
    let expected = Foreknown {
        file_names: &request.spec.hand_in.files,
        ids: gradebook
            .flat_map(|it| it.people)
            .map(|it| it.key)
            .collect(),
    };
    let download = Download::open(&request.inputs, &ignored, &expected)?;
    run_on(request, download, cancel)
}

/// Does the same for a class that is listed already, as a course's hand-ins are.
pub fn run_on(request: &BatchOptions, download: Download, cancel: &Cancel) -> Result<Summary> {
    let (out, mut inputs) = (&request.run.out, request.tables());
    let export = request.gradebook.as_deref().map(files::read).transpose()?;
    let mut planner = planning::Planner::new(request, &download, export.as_deref())?;

    inputs.extend(request.inputs.iter().map(PathBuf::as_path));
    let folder = BatchFolder::create(out, &inputs)?;
    let _lock = folder.lock()?;
    BatchPlan::check_replaceable(&folder)?;
    let mut marks = MarkLog::open(&folder)?;
    marks::import(&folder.lock_marks()?, &planner.plan, &mut marks)?;
    let earlier = EarlierGroups::read([(&folder, &marks)]);
    earlier.hand_over(&folder.lock_marks()?, &planner.plan, &mut marks)?;
    planner.choose_attempts(&folder, &marks)?;
    let mut plan = planner.plan;
    request.stored.save(&folder)?;

    let graded_now = grading::grade_what_changed(request, &download, &plan, &folder, cancel)?;
    folder.save_export(export.as_deref())?;
    plan.finished = true;
    plan.save(&folder)?;
    let mut summary = publish::write_all(&folder, &plan, request.jobs)?;
    summary.similar = copies::write(&folder, &plan, request.jobs)?;
    summary.graded_now = Some(graded_now);
    summary.kept_options.clone_from(&request.kept);
    Ok(summary)
}
