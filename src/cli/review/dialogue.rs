//! Asking for marks at a terminal. Each is saved as it is given, so leaving loses nothing.

use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::batch::{
    Action, Group, Part, PendingReason, Refusal, Review, StudentDetails, StudentResult,
    parse_points,
};
use crate::points::Points;
use crate::process::interrupt;
use crate::report::{self, Report, Status, one_line, printable, wording};
use crate::submission::File;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();
const MOST_COMMENTS: usize = 9;
const MOST_SOURCE_LINES: usize = 2000;
/// How often a question looks whether Ctrl-C was pressed.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct TerminalMarking<'a> {
    pub review: Review,
    pub marker: &'a str,
    /// The one criterion to ask about.
    pub only: Option<&'a str>,
}

impl TerminalMarking<'_> {
    /// Asks about `student`, or else about those in `part` who have something waiting.
    pub fn go_through(&mut self, student: Option<String>, part: Part) -> Result<()> {
        let asked_anyway = self.only.filter(|_| student.is_some());
        let students = student.map_or_else(|| self.waiting(part), |id| vec![id]);
        for (position, id) in students.iter().enumerate() {
            self.review.refresh()?;
            // A regrade may have taken the student out of the batch.
            if self.review.result(id).is_err() {
                continue;
            }
            let details = self.review.student(id)?;
            let criteria =
                asked_anyway.map_or_else(|| self.to_ask(&details.result), |id| vec![id.to_owned()]);
            let (Ok(report), [_, ..]) = (&details.result.report, &criteria[..]) else {
                continue;
            };
            let person = one_line(format!("{id} {}", details.result.entry.name).trim());
            let progress = format!("{} of {}", position + 1, students.len());
            show(&format!("\n{BOLD}=== {person} ({progress}) ==={BOLD:#}"))?;
            if report.criteria.iter().any(|one| criteria.contains(&one.id)) {
                show_sources(&details.sources)?;
            }
            show(&format!("\n{BOLD}{person}{BOLD:#}  {}", overview(report)))?;
            for criterion in &criteria {
                // An answer may have settled a criterion that requires the last one.
                let now = self.review.student(id)?;
                let is_open = asked_anyway.is_some() || now.result.waits_on(criterion);
                let details = if now.sources == details.sources {
                    &now
                } else {
                    &details
                };
                if is_open && self.settle(details, criterion)?.is_break() {
                    return show("");
                }
            }
        }
        show("")
    }

    fn waiting(&self, part: Part) -> Vec<String> {
        let students = self.review.students().iter().enumerate();
        let waiting = students.filter(|(at, it)| part.holds(*at) && !self.to_ask(it).is_empty());
        waiting.map(|(_, it)| it.entry.id.clone()).collect()
    }

    fn to_ask(&self, result: &StudentResult) -> Vec<String> {
        let pending = result
            .pending
            .iter()
            .filter(|it| it.why != PendingReason::Unusable);
        let ids = pending.map(|item| item.criterion.clone());
        ids.filter(|id| self.only.is_none_or(|only| only == id))
            .collect()
    }

    /// Asks for one mark and saves it. If it is refused, says why and asks again.
    fn settle(&mut self, details: &StudentDetails, id: &str) -> Result<ControlFlow<()>> {
        let Ok(report) = &details.result.report else {
            return Ok(Continue(()));
        };
        show(&question(&details.result, report, id))?;
        let group = self.review.group_of(&details.result.entry.id, id);
        let group = group.filter(|group| group.status == Status::Review);
        let action = match self.ask_for_mark(details, id, group.as_ref())? {
            Continue(Some(action)) => action,
            other => return Ok(other.map_continue(drop)),
        };
        let seen = match (&action, &group) {
            (Action::DecideGroup { .. } | Action::Learn { .. }, Some(group)) => &group.seen,
            _ => &details.seen,
        };
        let is_lesson = matches!(action, Action::Learn { .. });
        match self.review.apply(self.marker, seen, action) {
            Ok(_) if is_lesson => show("Written into the spec.").map(Continue),
            Ok(_) => Ok(Continue(())),
            Err(Refusal::Machine(error)) => Err(error),
            Err(refusal) => {
                warn(&format!("Your mark was not saved. {refusal}"))?;
                self.settle(&self.review.student(&details.result.entry.id)?, id)
            }
        }
    }

    /// Says what can be done for all who left the same doubt, and gives whether `w` is among it.
    fn offer_for(&self, group: &Group, max: Points) -> Result<bool> {
        if group.reached > 1 {
            let count = group.reached;
            show(&format!(
                "{DIM}g before the points gives them to all {count} who left this doubt{DIM:#}"
            ))?;
        }
        let lesson = group
            .lesson
            .as_ref()
            .filter(|_| self.review.spec_file().is_some());
        if let Some(lesson) = lesson {
            let (lesson, who) = (
                one_line(&lesson.to_string()),
                wording::counted(group.reached, "student"),
            );
            show(&format!(
                "{DIM}w gives {max} to {who}, and writes into the spec: {lesson}{DIM:#}"
            ))?;
        }
        Ok(lesson.is_some())
    }

    /// Asks until the marker gives a mark, skips it or leaves. `doubt` is the student's group, if
    /// the grader could not decide it.
    fn ask_for_mark(
        &self,
        details: &StudentDetails,
        id: &str,
        doubt: Option<&Group>,
    ) -> Result<ControlFlow<(), Option<Action>>> {
        let (result, max) = (&details.result, self.review.max_points(id)?);
        let (student, criterion) = (result.entry.id.clone(), id.to_owned());
        let present = result
            .marks
            .get(id)
            .filter(|it| it.is_typed() || !it.items.is_empty());
        let mut earlier = self.review.earlier_comments(id);
        earlier.truncate(MOST_COMMENTS);
        for (number, (points, comment)) in (1..).zip(&earlier) {
            show(&format!("  #{number}  {points:>4}  {}", one_line(comment)))?;
        }
        let reuse = if earlier.is_empty() {
            ""
        } else {
            "#1 reuses a mark, "
        };
        let keep = present.map_or(String::new(), |mark| match mark.points {
            Some(points) => format!("k keeps {points}, "),
            None => "k keeps the rubric items, ".to_owned(),
        });
        show(&format!(
            "{DIM}{reuse}{keep}Enter skips, s shows the source, q leaves{DIM:#}"
        ))?;
        let can_learn = doubt.map_or(Ok(false), |group| self.offer_for(group, max))?;
        let behaviour = doubt.map_or(String::new(), |group| group.behaviour.clone());
        let mut is_for_group;
        let (points, comment) = loop {
            let Some(answer) = ask(&format!("{} (0 to {max}): ", one_line(id)))? else {
                return Ok(Break(()));
            };
            let for_group = answer
                .strip_prefix(['g', 'G'])
                .filter(|rest| doubt.is_some() && !rest.is_empty());
            is_for_group = for_group.is_some();
            let typed = for_group.map_or(&*answer, str::trim);
            match (answer.to_lowercase().as_str(), present) {
                ("w", _) if can_learn => {
                    return Ok(Continue(Some(Action::Learn {
                        criterion,
                        behaviour,
                    })));
                }
                ("q", _) => return Ok(Break(())),
                ("", _) => return Ok(Continue(None)),
                ("s", _) => show_sources(&details.sources)?,
                ("k", Some(mark)) => match mark.points {
                    Some(points) if mark.comment.is_empty() && result.needs_reason(id, points) => {
                        break (points, None);
                    }
                    _ => return Ok(Continue(Some(Action::ConfirmMark { student, criterion }))),
                },
                _ => match (reused(&earlier, typed), parse_points(typed, max)) {
                    (Some((points, comment)), _) => break (*points, Some(comment.clone())),
                    (None, Ok(points)) => break (points, None),
                    (None, Err(error)) => warn(&error.to_string())?,
                },
            }
        };
        let has_comment = !is_for_group
            && result
                .marks
                .get(id)
                .is_some_and(|it| !it.comment.is_empty());
        if has_comment && comment.is_none() {
            show(&format!(
                "{DIM}Enter keeps the comment that is there{DIM:#}"
            ))?;
        }
        let comment = match comment {
            None => ask_for_comment(&earlier, !has_comment && result.needs_reason(id, points))?,
            reused => reused,
        };
        let Some(comment) = comment else {
            return Ok(Break(()));
        };
        let (points, comment) = (
            Some(points.to_string()),
            Some(comment).filter(|it| !it.is_empty()),
        );
        Ok(Continue(Some(match is_for_group {
            true => Action::DecideGroup {
                criterion,
                behaviour,
                points,
                comment,
            },
            false => Action::SetMark {
                student,
                criterion,
                points,
                comment,
            },
        })))
    }
}

fn show_sources(sources: &[File]) -> Result<()> {
    match sources {
        [] => show("\nNo source code was submitted."),
        sources => sources.iter().try_for_each(|file| show(&listing(file))),
    }
}

/// Asks for a comment; `None` if input ends where there has to be one.
fn ask_for_comment(earlier: &[(Points, String)], is_reason: bool) -> Result<Option<String>> {
    loop {
        let prompt = if is_reason {
            "Reason for the override: "
        } else {
            "Comment: "
        };
        match ask(prompt)? {
            None => return Ok((!is_reason).then(String::new)),
            Some(answer) if answer.is_empty() && is_reason => {}
            Some(answer) => {
                return Ok(Some(
                    reused(earlier, &answer).map_or(answer, |one| one.1.clone()),
                ));
            }
        }
    }
}

/// The mark that an answer such as `#2` stands for.
fn reused<'a>(earlier: &'a [(Points, String)], answer: &str) -> Option<&'a (Points, String)> {
    let number: usize = answer.strip_prefix('#')?.parse().ok()?;
    earlier.get(number.checked_sub(1)?)
}

fn overview(report: &Report) -> String {
    let lost = report.criteria.iter().filter(|one| one.status.is_lost());
    let lost: Vec<&str> = lost.map(|one| one.id.as_str()).collect();
    let mut lines = vec![wording::score(report)];
    lines.extend(report.build_error.iter().map(|error| error.summary.clone()));
    if !lost.is_empty() {
        lines.push(format!("Lost points on {}.", lost.join(", ")));
    }
    printable(&lines.join("\n"))
}

/// The evidence on a criterion or a deduction, and why it is being asked about.
fn question(result: &StudentResult, report: &Report, id: &str) -> String {
    let mut text = match report.criteria.iter().find(|one| one.id == id) {
        Some(criterion) => format!("\n{}", report::details(criterion).trim()),
        None => {
            let deduction = report.deductions.iter().find(|one| one.id == id);
            let now = deduction.map_or(String::new(), |cut| {
                format!("Now {}. {}", cut.points, cut.message)
            });
            format!(
                "\n{BOLD}Deduction {}{BOLD:#}  {}",
                one_line(id),
                one_line(&now)
            )
        }
    };
    let mut item = result.pending.iter();
    if let Some(item) = item.find(|item| item.criterion == id && item.why != PendingReason::Review)
    {
        text += &format!("\n{WARNING}{}{WARNING:#}", one_line(&item.text));
    }
    text
}

fn listing(file: &File) -> String {
    let mut listing = format!("\n{BOLD}{}{BOLD:#}", one_line(&file.path));
    let text = file.text();
    for (number, line) in (1..=MOST_SOURCE_LINES).zip(text.lines()) {
        // Eight columns before the code, so that its tabs line up.
        listing += &format!("\n{DIM}{number:>5} |{DIM:#} {}", printable(line));
    }
    if text.lines().nth(MOST_SOURCE_LINES).is_some() {
        listing += "\n(The rest is on the student's page.)";
    }
    listing
}

fn warn(text: &str) -> Result<()> {
    show(&format!("{WARNING}{}{WARNING:#}", one_line(text)))
}

fn show(text: &str) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}

/// Asks for a line; `None` at the end of input.
fn ask(prompt: &str) -> Result<Option<String>> {
    let (stop, mut screen) = (interrupt(), anstream::stdout());
    write!(screen, "{BOLD}{prompt}{BOLD:#}")?;
    screen.flush()?;
    // A thread reads, so that Ctrl-C is noticed and the reports are still brought up to date.
    let (sender, typed) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lines().next()));
    let line = loop {
        stop.check()?;
        if let Ok(line) = typed.recv_timeout(STOP_POLL_INTERVAL) {
            break line;
        }
    };
    match line {
        // Backspace after an accented letter can leave half of it.
        Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
            warn("That line has a broken letter; please type it again.")?;
            ask(prompt)
        }
        answer => Ok(answer.transpose()?.map(|line| line.trim().to_owned())),
    }
}
