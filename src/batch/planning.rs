//! Making the plan from the download, the gradebook export and the instructor's times.

use anyhow::{Context, Result, ensure};

use super::attempt::{SelectedAttempt, digest_of_all};
use super::due_times::{self, StudentTimes};
use super::earlier_formats::table_times_of;
use super::folder::{BatchFolder, FORMAT_VERSION, short_hash};
use super::marks::MarkLog;
use super::options::BatchOptions;
use super::plan::{
    BatchPlan, EarlierAttempt, GradebookPlan, Lateness, Rubric, StudentEntry, TableTime, file_stems,
};
use crate::lms::{Download, Gradebook, Student};
use crate::points::Points;

/// Makes the plan in two steps, since the attempt that counts depends on the stored marks.
pub struct Planner<'a> {
    pub plan: BatchPlan,
    request: &'a BatchOptions,
    download: &'a Download,
    /// The times of each student.
    times: Vec<StudentTimes>,
}

impl<'a> Planner<'a> {
    /// Starts the plan. It refuses every bad input, before anything is written or run.
    pub fn new(
        request: &'a BatchOptions,
        download: &'a Download,
        export: Option<&[u8]>,
    ) -> Result<Self> {
        let spec = &request.spec;
        let mut students = entries(download);
        let mut notices = request.notices.clone();
        notices.extend(due_times::notice(request, download)?);
        let mut unknown_members = Vec::new();
        let mut gradebook = None;
        if let Some((path, export)) = request.gradebook.as_ref().zip(export) {
            let mut read = || {
                let mut gradebook = Gradebook::parse(export, &request.fill)?;
                unknown_members = add_groups(&mut gradebook, request)?;
                match_gradebook(&gradebook, download, &mut students, &mut notices)?;
                anyhow::Ok(Some(gradebook))
            };
            gradebook =
                read().with_context(|| format!("cannot use the gradebook {}", path.display()))?;
        }
        let (times, stray_extensions) = due_times::gather(request, &students, gradebook.as_ref())?;
        let criteria = spec.criteria.iter();
        let in_order = spec.in_order_of_requirements().into_iter();
        let requirements = (in_order.map(|at| &spec.criteria[at]))
            .filter(|one| !one.requires.is_empty())
            .map(|one| (one.id.clone(), one.requires.to_vec()));
        let plan = BatchPlan {
            format_version: FORMAT_VERSION,
            grade_version: env!("CARGO_PKG_VERSION").to_owned(),
            finished: false,
            rubric: Rubric {
                name: spec.name.clone(),
                title: spec.title.clone(),
                fingerprint: spec.fingerprint()?,
                criteria: criteria.map(|one| (one.id.clone(), one.points)).collect(),
                requirements: requirements.collect(),
            },
            lms: download.lms,
            due: request.due,
            shard: request.shard,
            download: request.shard.map(|_| digest_of_all(download)),
            students,
            unclaimed_files: download.unclaimed_files.clone(),
            gradebook: export.map(|export| GradebookPlan {
                export: short_hash(blake3::hash(export)),
                options: request.fill.clone(),
                has_unknown_members: !unknown_members.is_empty(),
            }),
            stray_extensions,
            table_times: None,
            notices: [notices, unknown_members].concat(),
        };
        Ok(Self {
            plan,
            request,
            download,
            times,
        })
    }

    /// Follows the pins among `marks`, and judges the lateness of the attempt that counts.
    pub fn choose_attempts(&mut self, folder: &BatchFolder, marks: &MarkLog) -> Result<()> {
        let lends_files = self.request.spec.hand_in.earlier_attempts;
        let last_plan = BatchPlan::read(folder).ok();
        let known = last_plan.map(|plan| table_times_of(folder, plan, lends_files));
        let mut known = known.unwrap_or_default();
        let students = self.download.students.iter().zip(&self.times);
        for (entry, (student, times)) in self.plan.students.iter_mut().zip(students) {
            entry.pin = marks.pin_of(&entry.id);
            entry.chosen = student.chosen(times.end_of_grace(self.request));
            // A choice that cannot be made is reported when the student is graded.
            let Ok(selected) = SelectedAttempt::of(student, entry) else {
                continue;
            };
            entry.notes.extend(selected.note());
            if let Some(kept) = &selected.attempt().kept {
                entry.notes.extend(kept.note.clone());
                let passes_over = entry.chosen.is_some_and(|at| at < student.latest());
                entry
                    .doubts
                    .extend(kept.doubt.clone().filter(|_| passes_over));
            }
            if times.is_draft {
                let doubt = "Moodle shows this as a draft that was never handed in.";
                entry.doubts.push(doubt.to_owned());
            }
            let mut in_table = None;
            if times.has_submitted() {
                let known = known.entry(entry.id.clone()).or_default();
                let hand_in = selected.hand_in(self.download).unwrap_or_default();
                times.assign(&hand_in, known);
                in_table = times.time_of(&hand_in, known);
                if in_table.is_none() {
                    self.plan.notices.push(format!(
                        "The time that the table or worksheet has for {} is that of another hand-in, so it was not used.",
                        entry.id
                    ));
                }
            }
            due_times::judge(self.request, selected.attempt(), times, in_table, entry)?;
            // A course or a clone has its own rule for which attempt counts.
            if entry.lateness != Lateness::Free
                && entry.pin.is_none()
                && selected.attempt().kept.is_none()
            {
                let tables = (times, known.get(&entry.id).map_or(&[][..], Vec::as_slice));
                entry.earlier_attempts = earlier_attempts(
                    self.request,
                    self.download,
                    student,
                    selected.number(),
                    tables,
                )?;
            }
        }
        self.plan.table_times = Some(known);
        Ok(())
    }
}

/// Lists the attempts before the one numbered `counting`, each with what its lateness would cost.
fn earlier_attempts(
    request: &BatchOptions,
    download: &Download,
    student: &Student,
    counting: usize,
    (times, known): (&StudentTimes, &[TableTime]),
) -> Result<Vec<EarlierAttempt>> {
    let mut attempts = Vec::new();
    for number in 1..counting {
        let selected = SelectedAttempt::numbered(student, number);
        let Some(hand_in) = selected.hand_in(download) else {
            continue;
        };
        let (in_table, mut judged) = (times.time_of(&hand_in, known), StudentEntry::default());
        due_times::judge(request, selected.attempt(), times, in_table, &mut judged)?;
        let late = match judged.lateness {
            Lateness::Late(deduction) => deduction.points,
            Lateness::Free | Lateness::Unknown => Points::ZERO,
        };
        attempts.push(EarlierAttempt {
            number,
            hand_in,
            late,
        });
    }
    Ok(attempts)
}

fn entries(download: &Download) -> Vec<StudentEntry> {
    let ids: Vec<&str> = download.students.iter().map(|s| s.id.as_str()).collect();
    let students = download.students.iter().zip(file_stems(&ids));
    students
        .map(|(student, file_stem)| StudentEntry {
            id: student.id.clone(),
            name: student.name.clone(),
            file_stem,
            attempts: student.attempts.len(),
            doubts: student.doubts.clone(),
            feedback_name: student.feedback_name.clone(),
            ..StudentEntry::default()
        })
        .collect()
}

/// Reads the file of `--groups`, and gives a sentence on each row that fits nobody.
fn add_groups(gradebook: &mut Gradebook, request: &BatchOptions) -> Result<Vec<String>> {
    let Some(path) = &request.groups else {
        return Ok(Vec::new());
    };
    let mut add = || gradebook.add_groups(&std::fs::read(path)?);
    add().with_context(|| format!("with the groups in {}", path.display()))
}

fn match_gradebook(
    gradebook: &Gradebook,
    download: &Download,
    students: &mut [StudentEntry],
    notices: &mut Vec<String>,
) -> Result<()> {
    let matches = gradebook.join(download.lms, &download.students)?;
    ensure!(
        matches.iter().any(|found| found.people.is_ok()),
        "no submission fits any of its rows. Is it of this course and assignment, with the students' \
         names? The first submission's id is {}",
        students[0].id
    );
    for (entry, found) in students.iter_mut().zip(matches) {
        entry.may_cover_others = found.may_cover_others;
        let Ok(people) = found.people else {
            entry.unmatched = found.people.err();
            continue;
        };
        (entry.person, entry.other_people) = (Some(people[0]), people[1..].to_vec());
        let people = Vec::from_iter(people.iter().map(|&at| &gradebook.people[at]));
        if let Some(group) = found.group {
            entry.name = group;
            entry.members = people
                .iter()
                .map(|it| (it.name.clone(), it.email.clone()))
                .collect();
            continue;
        }
        if found.may_cover_others {
            notices.push(format!(
                "The submission {} may be a group's, and counts only for {}. --groups shares it out.",
                entry.id, people[0].name
            ));
        }
        entry.email = people[0].email.clone();
        if !people[0].name.is_empty() {
            entry.name = people[0].name.clone();
        }
    }
    Ok(())
}
