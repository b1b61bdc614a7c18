//! `grade review`

mod dialogue;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::batch::{self, Action, Part, PinnedSubmission, Refusal, Review, Seen, StudentEntry};
use crate::report::{one_line, printable};
use dialogue::TerminalMarking;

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
    /// Mark only this student, given by id or by name
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// Mark only this criterion or deduction; with --student, whether it waits or not
    #[arg(long, value_name = "ID")]
    criterion: Option<String>,
    /// Ask nothing; bring the reports and the gradebook up to date with review.csv
    #[arg(long, conflicts_with_all = ["part", "student", "criterion"])]
    update: bool,
    /// List who changed which mark and when, for the class or for --student
    #[arg(long, conflicts_with_all = ["part", "criterion", "update", "points", "comment"])]
    history: bool,
    /// Undo your latest change, or the one with this id in --history
    #[arg(long, value_name = "CHANGE")]
    #[arg(conflicts_with_all = ["part", "student", "criterion", "update", "history"])]
    undo: Option<Option<String>>,
    /// Write into the spec what would pass each doubtful group that has been given points
    #[arg(long, conflicts_with_all = ["part", "student", "update", "history", "undo"])]
    learn: bool,
    /// Remove the mark that --student has on --criterion
    #[arg(long, requires_all = ["student", "criterion"], help_heading = ONE_MARK)]
    #[arg(conflicts_with_all = ["points", "comment"])]
    clear: bool,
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
    if args.history {
        let review = Review::read(&args.dir)?;
        return show_history(&review, student_in(&review, &args)?.as_ref());
    }
    let marked = match args.update {
        true => Ok(()),
        false => change_marks(Review::open(&args.dir)?, &args),
    };
    // However the marking ended, the files must show the marks that were given.
    if marked.is_ok() || !batch::is_published(&args.dir) {
        let published = batch::publish(&args.dir);
        write!(anstream::stdout(), "{}", published?)?;
    }
    marked.map(|()| ExitCode::SUCCESS)
}

fn say(text: &str) -> std::io::Result<()> {
    writeln!(anstream::stdout(), "{}", one_line(text))
}

fn student_in(review: &Review, args: &Args) -> Result<Option<StudentEntry>> {
    let student = args.student.as_ref().map(|text| review.find(text));
    Ok(student.transpose()?.map(|result| result.entry.clone()))
}

fn change_marks(mut review: Review, args: &Args) -> Result<()> {
    if let Some(criterion) = &args.criterion {
        review.max_points(criterion)?;
    }
    let gives_one_mark = args.points.is_some() || args.comment.is_some() || args.clear;
    match (student_in(&review, args)?, &args.undo) {
        _ if args.learn => learn(&mut review, args),
        (_, Some(event)) => undo(&mut review, &args.marker, event.clone()),
        (Some(entry), _) if gives_one_mark => mark(&mut review, &entry, args),
        (student, _) => {
            let mut marking = TerminalMarking {
                review,
                marker: &args.marker,
                only: args.criterion.as_deref(),
            };
            marking.go_through(student.map(|it| it.id), args.part.unwrap_or(Part::WHOLE))
        }
    }
}

fn learn(review: &mut Review, args: &Args) -> Result<()> {
    let mut learned = 0;
    for (criterion, _) in review.rubric().criteria.clone() {
        let is_wanted = args.criterion.iter().all(|only| *only == criterion);
        for group in review.groups(&criterion) {
            let (Some(lesson), true) = (&group.lesson, is_wanted && group.is_accepted()) else {
                continue;
            };
            let action = Action::Learn {
                criterion: criterion.clone(),
                behaviour: group.behaviour.clone(),
            };
            review.apply(&args.marker, &group.seen, action)?;
            let text = format!("Written into the spec, for {criterion}: {lesson}.");
            say(&text)?;
            learned += 1;
        }
    }
    if learned == 0 {
        say("No accepted group has anything to teach the spec.")?;
    }
    Ok(())
}

fn show_history(review: &Review, student: Option<&StudentEntry>) -> Result<ExitCode> {
    for warning in review.warnings() {
        eprintln!("warning: {}", printable(&warning));
    }
    let entries = review.history(student.map(|entry| &*entry.id), usize::MAX);
    for entry in entries.iter().rev() {
        let time = entry.at.to_zoned_datetime(jiff::tz::TimeZone::system());
        let time = time.strftime("%Y-%m-%d %H:%M:%S %Z");
        let by = if entry.by.is_empty() { "-" } else { &entry.by };
        let whose = entry.student.as_deref().unwrap_or("(several)");
        let undone = if entry.undone { " (undone)" } else { "" };
        let was = entry
            .was
            .as_ref()
            .map_or(String::new(), |was| format!("; was {was}"));
        let line = format!(
            "{}  {time}  {by}  {whose}  {}{was}{undone}",
            entry.id, entry.text
        );
        say(&line)?;
    }
    if entries.is_empty() {
        say("No mark has been given.")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn undo(review: &mut Review, marker: &str, event: Option<String>) -> Result<()> {
    review.apply(marker, &Seen::default(), Action::Undo { event })?;
    for entry in review.history(None, 1) {
        let whose = entry.student.as_deref().unwrap_or("Several students");
        say(&format!("{whose}, {}", entry.text))?;
    }
    Ok(())
}

/// Gives the one mark that the arguments hold, and names any that it replaces.
fn mark(review: &mut Review, entry: &StudentEntry, args: &Args) -> Result<()> {
    let (student, comment) = (entry.id.clone(), args.comment.clone());
    let points = args.points.clone().filter(|text| !text.trim().is_empty());
    let action = match (pin(entry, args)?, args.criterion.clone(), points) {
        (Some(pin), _, points) => {
            let (points, comment) = (points.unwrap_or_default(), comment.unwrap_or_default());
            Action::Pin {
                student,
                pin,
                points,
                comment,
            }
        }
        (_, Some(criterion), None) if args.clear => Action::ClearMark { student, criterion },
        (_, Some(criterion), points) if points.is_some() || comment.is_some() => Action::SetMark {
            student,
            criterion,
            points,
            comment,
        },
        _ => bail!("a mark needs --criterion, and --points or --comment"),
    };
    let details = review.student(&entry.id)?;
    match review.apply(&args.marker, &details.seen, action) {
        Err(Refusal::NeedsReason) => {
            bail!("this overrides the automatic points, so give the reason with --comment")
        }
        other => other?,
    };
    let criterion = args.criterion.as_deref().unwrap_or(batch::REGRADE);
    if let Some(old) = details.result.marks.get(criterion)
        && let Some(points) = old.points
    {
        let old = crate::batch::describe_mark(points, &old.by, &old.comment);
        let text = format!("This replaces the mark {old}; --undo brings that back.");
        say(&text)?;
    }
    Ok(())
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
