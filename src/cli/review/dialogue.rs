//! Asking for marks at a terminal. Each is saved as it is given, so leaving loses nothing.

use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::batch::{NewMark, PendingReason, Review, StudentEntry, StudentResult, parse_points};
use crate::points::Points;
use crate::report::{self, Report, one_line, printable, wording};
use crate::submission::File;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();
const MOST_COMMENTS: usize = 9;
const MOST_SOURCE_LINES: usize = 2000;

pub struct Dialogue<'a> {
    pub review: &'a Review,
    pub marker: &'a str,
    /// The one criterion to ask about.
    pub only: Option<&'a str>,
}

impl Dialogue<'_> {
    /// Asks about each student. With `insist`, asks about [`Self::only`] even where it does not wait.
    pub fn go_through(&self, students: &[&StudentEntry], insist: bool) -> Result<()> {
        for (position, entry) in students.iter().enumerate() {
            let result = self.review.result(entry)?;
            let item = result
                .pending
                .iter()
                .filter(|item| item.why != PendingReason::Unusable);
            let ids: Vec<&str> = match self.only {
                Some(only) if insist => vec![only],
                only => (item.map(|item| item.criterion.as_str()))
                    .filter(|&id| only.is_none_or(|only| only == id))
                    .collect(),
            };
            let (Ok(report), [_, ..]) = (&result.report, &ids[..]) else {
                continue;
            };
            let person = one_line(format!("{} {}", entry.id, entry.name).trim());
            let progress = format!("{} of {}", position + 1, students.len());
            show(&format!("\n{BOLD}=== {person} ({progress}) ==={BOLD:#}"))?;
            if ids
                .iter()
                .any(|id| report.criteria.iter().any(|one| one.id == *id))
            {
                self.show_sources(entry)?;
            }
            show(&format!("\n{BOLD}{person}{BOLD:#}  {}", overview(report)))?;
            for id in ids {
                show(&question(&result, report, id))?;
                if self.ask_for_mark(&result, id)?.is_break() {
                    return show("");
                }
            }
        }
        show("")
    }

    fn show_sources(&self, entry: &StudentEntry) -> Result<()> {
        match &self.review.sources(entry)?[..] {
            [] => show("\nNo source code was submitted."),
            sources => sources.iter().try_for_each(|file| show(&listing(file))),
        }
    }

    fn ask_for_mark(&self, result: &StudentResult, id: &str) -> Result<ControlFlow<()>> {
        let max = self.review.max_points(id)?;
        let present = self.review.mark_on(result.entry, id)?;
        let mut earlier = self.review.earlier_comments(id)?;
        earlier.truncate(MOST_COMMENTS);
        for (number, (points, comment)) in (1..).zip(&earlier) {
            show(&format!("  #{number}  {points:>4}  {}", one_line(comment)))?;
        }
        let reuse = if earlier.is_empty() {
            ""
        } else {
            "#1 reuses a mark, "
        };
        let keep = present
            .as_ref()
            .map_or(String::new(), |mark| format!("k keeps {}, ", mark.points));
        show(&format!(
            "{DIM}{reuse}{keep}Enter skips, s shows the source, q leaves{DIM:#}"
        ))?;
        let (points, comment) = loop {
            let Some(answer) = ask(&format!("{} (0 to {max}): ", one_line(id)))? else {
                return Ok(Break(()));
            };
            match (answer.to_lowercase().as_str(), &present) {
                ("q", _) => return Ok(Break(())),
                ("", _) => return Ok(Continue(())),
                ("s", _) => self.show_sources(result.entry)?,
                ("k", Some(mark))
                    if !mark.comment.is_empty() || !result.needs_reason(id, mark.points) =>
                {
                    return self.review.mark(result, mark).map(Continue);
                }
                ("k", Some(mark)) => break (mark.points, None),
                _ => match (reused(&earlier, &answer), parse_points(&answer, max)) {
                    (Some((points, comment)), _) => break (*points, Some(comment.clone())),
                    (None, Ok(points)) => break (points, None),
                    (None, Err(error)) => show(&format!(
                        "{WARNING}{}{WARNING:#}",
                        one_line(&error.to_string())
                    ))?,
                },
            }
        };
        let comment = match comment {
            None => ask_for_comment(&earlier, result.needs_reason(id, points))?,
            reused => reused,
        };
        let Some(comment) = comment else {
            return Ok(Break(()));
        };
        let mark = NewMark {
            criterion: id.to_owned(),
            points,
            comment,
            by: self.marker.to_owned(),
            pin: None,
        };
        self.review.mark(result, &mark).map(Continue)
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

fn show(text: &str) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}

/// Asks for a line; `None` at the end of input.
fn ask(prompt: &str) -> Result<Option<String>> {
    let mut screen = anstream::stdout();
    write!(screen, "{BOLD}{prompt}{BOLD:#}")?;
    screen.flush()?;
    let answer = io::stdin().lines().next().transpose()?;
    Ok(answer.map(|line| line.trim().to_owned()))
}
