//! `grade review`

mod dialogue;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::batch::{NewMark, Part, PinnedSubmission, REGRADE, Review, StudentEntry, parse_points};
use dialogue::Dialogue;

const ONE_MARK: &str = "One mark, with no questions";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An output folder of `grade batch`
    dir: PathBuf,
    /// Who is marking; students see the name
    #[arg(
        long = "as",
        value_name = "NAME",
        env = "GRADE_MARKER",
        default_value = ""
    )]
    #[arg(hide_default_value = true)]
    marker: String,
    /// Mark only part I of N of the class
    #[arg(long, value_name = "I/N", conflicts_with = "student")]
    part: Option<Part>,
    /// Mark only this student
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// Mark only this criterion or deduction; with --student, whether it waits or not
    #[arg(long, value_name = "ID")]
    criterion: Option<String>,
    /// Ask nothing; bring the reports and the gradebook up to date with review.csv
    #[arg(long, conflicts_with_all = ["part", "student", "criterion"])]
    update: bool,
    /// The criterion's points; for a deduction or a pin, the points to take off
    #[arg(long, requires = "student", allow_hyphen_values = true, help_heading = ONE_MARK)]
    points: Option<String>,
    /// The comment, or the reason for an override or a pin
    #[arg(long, requires = "student", allow_hyphen_values = true, help_heading = ONE_MARK)]
    comment: Option<String>,
    /// Grade this attempt of the student's in place of the latest; 1 is the earliest
    #[arg(long, value_name = "N", help_heading = ONE_MARK)]
    #[arg(requires_all = ["student", "comment"], conflicts_with_all = ["criterion", "pin_copy"])]
    pin_attempt: Option<NonZeroUsize>,
    /// Grade this corrected file, folder or zip in place of the student's submission
    #[arg(long, value_name = "PATH", help_heading = ONE_MARK)]
    #[arg(requires_all = ["student", "comment"], conflicts_with = "criterion")]
    pin_copy: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let review = Review::open(&args.dir)?;
    let student = args
        .student
        .as_deref()
        .map(|id| review.student(id))
        .transpose()?;
    if let Some(criterion) = &args.criterion {
        review.max_points(criterion)?;
    }
    let dialogue = Dialogue {
        review: &review,
        marker: &args.marker,
        only: args.criterion.as_deref(),
    };
    match student {
        Some(entry) if args.points.is_some() || args.comment.is_some() => {
            mark(&review, entry, &args)?
        }
        Some(entry) => dialogue.go_through(&[entry], true)?,
        None if args.update => {}
        None => dialogue.go_through(&review.waiting(args.part.unwrap_or(Part::WHOLE))?, false)?,
    }
    write!(anstream::stdout(), "{}", review.publish()?)?;
    Ok(ExitCode::SUCCESS)
}

fn mark(review: &Review, entry: &StudentEntry, args: &Args) -> Result<()> {
    let pin = pin(entry, args)?;
    let (criterion, points) = match pin {
        Some(_) => (REGRADE, args.points.as_deref().unwrap_or("0")),
        None => (args.criterion.as_deref())
            .zip(args.points.as_deref())
            .context("a mark needs both --criterion and --points")?,
    };
    let result = review.result(entry)?;
    let mark = NewMark {
        criterion: criterion.to_owned(),
        points: parse_points(points, review.max_points(criterion)?)?,
        comment: args
            .comment
            .as_deref()
            .unwrap_or_default()
            .trim()
            .to_owned(),
        by: args.marker.clone(),
        pin,
    };
    ensure!(
        !mark.comment.is_empty() || !result.needs_reason(criterion, mark.points),
        "this overrides the automatic points, so give the reason with --comment"
    );
    review.mark(&result, &mark)
}

fn pin(entry: &StudentEntry, args: &Args) -> Result<Option<PinnedSubmission>> {
    if let Some(path) = &args.pin_copy {
        let path = path
            .canonicalize()
            .with_context(|| format!("cannot open {}", path.display()))?;
        return Ok(Some(PinnedSubmission::Copy(path)));
    }
    let number = args.pin_attempt.map(usize::from);
    ensure!(
        number <= Some(entry.attempts),
        "the download has attempts 1 to {} of {}",
        entry.attempts,
        entry.id
    );
    Ok(number.map(PinnedSubmission::Attempt))
}
