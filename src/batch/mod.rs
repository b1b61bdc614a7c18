//! A whole class: from an LMS's download to a gradebook that is ready to upload.
//!
//! A batch makes a `plan`, stores a `record` of each grading as it ends, and then `publish`es.
//! Every file that people read follows from the plan, the records and the `marks` alone, which is
//! why a resumed, a sharded and a reviewed batch all agree with a single run.

mod attempt;
mod due_times;
mod folder;
mod grading;
mod marks;
mod merge;
mod plan;
mod planning;
mod publish;
mod record;
mod review;
mod similarity;
mod student_result;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub use marks::{NewMark, PinnedSubmission, REGRADE, parse_points};
pub use merge::merge;
pub use plan::{Part, StudentEntry};
pub use publish::Summary;
pub use review::Review;
pub use similarity::export_sources;
pub use student_result::{PendingReason, StudentResult};

use crate::lms::{Download, FillOptions};
use crate::process::{Cancel, SandboxOptions};
use crate::spec::Spec;
use folder::BatchFolder;

/// What `grade batch` was asked to do.
pub struct BatchOptions {
    pub spec: Spec,
    pub input: PathBuf,
    pub out: PathBuf,
    pub due: Option<Timestamp>,
    /// The zone of times that carry none.
    pub zone: TimeZone,
    /// Whether the zone is the machine's, for want of `--timezone`.
    pub zone_is_assumed: bool,
    pub extensions: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub fill: FillOptions,
    pub shard: Option<Part>,
    pub jobs: usize,
    pub no_cache: bool,
    pub sandbox: SandboxOptions,
    pub cancel: Cancel,
}

/// Grades the class, and writes the reports.
pub fn run(request: &BatchOptions) -> Result<Summary> {
    let tables = [&request.gradebook, &request.extensions];
    let tables: Vec<&Path> = tables.into_iter().flatten().map(PathBuf::as_path).collect();
    let ignored = [&tables[..], &[&request.out]].concat();
    let download = Download::open(&request.input, &ignored, &request.spec.hand_in.files)?;
    let read =
        |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let export = request.gradebook.as_ref().map(read).transpose()?;
    let mut planner = planning::Planner::new(request, &download, export.as_deref())?;

    let folder = BatchFolder::create(&request.out, &[&tables[..], &[&request.input]].concat())?;
    let _lock = folder.lock()?;
    let marks = marks::ReviewSheet::load(&folder.review_file())?.marks(&planner.plan)?;
    planner.choose_attempts(&marks)?;
    let mut plan = planner.plan;

    let graded_now = grading::grade_what_changed(request, &download, &plan, &folder)?;
    folder.save_export(export.as_deref())?;
    plan.finished = true;
    plan.save(&folder)?;
    let mut summary = publish::publish(&folder, &plan, request.jobs)?;
    summary.graded_now = Some(graded_now);
    Ok(summary)
}
