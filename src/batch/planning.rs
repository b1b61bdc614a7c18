//! Making the plan from the download, the gradebook export and the instructor's times.

use anyhow::{Context, Result, ensure};

use super::BatchOptions;
use super::attempt::SelectedAttempt;
use super::due_times::{self, StudentTimes};
use super::folder::{FORMAT_VERSION, short_hash};
use super::marks::Marks;
use super::plan::{BatchPlan, GradebookPlan, Rubric, StudentEntry, file_stems};
use crate::lms::{Download, Gradebook};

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
        let gradebook = request
            .gradebook
            .as_ref()
            .zip(export)
            .map(|(path, export)| {
                match_gradebook(export, request, download, &mut students)
                    .with_context(|| format!("cannot use the gradebook {}", path.display()))
            });
        let gradebook = gradebook.transpose()?;
        let mut stray_extensions = Vec::new();
        let times = due_times::gather(
            request,
            &students,
            gradebook.as_ref(),
            &mut stray_extensions,
        )?;
        let criteria = spec.criteria.iter();
        let plan = BatchPlan {
            format_version: FORMAT_VERSION,
            grade_version: env!("CARGO_PKG_VERSION").to_owned(),
            finished: false,
            rubric: Rubric {
                name: spec.name.clone(),
                title: spec.title.clone(),
                fingerprint: spec.fingerprint()?,
                criteria: criteria.map(|one| (one.id.clone(), one.points)).collect(),
            },
            lms: download.lms,
            due: request.due,
            shard: request.shard,
            students,
            unclaimed_files: download.unclaimed_files.clone(),
            gradebook: export.map(|export| GradebookPlan {
                export: short_hash(blake3::hash(export)),
                options: request.fill.clone(),
            }),
            stray_extensions,
            notices: due_times::notices(request),
        };
        Ok(Self {
            plan,
            request,
            download,
            times,
        })
    }

    /// Follows the pins among `marks`, and judges the lateness of the attempt that counts.
    pub fn choose_attempts(&mut self, marks: &Marks) -> Result<()> {
        let students = self.download.students.iter().zip(&self.times);
        for (entry, (student, times)) in self.plan.students.iter_mut().zip(students) {
            entry.pin = marks.pin_of(&entry.id).map(|pin| pin.to_string());
            // A choice that cannot be made is reported when the student is graded.
            let Ok(selected) = SelectedAttempt::of(student, entry) else {
                continue;
            };
            entry.notes.extend(selected.note());
            due_times::judge(self.request, selected.attempt(), times, entry)?;
        }
        Ok(())
    }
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
            ..StudentEntry::default()
        })
        .collect()
}

fn match_gradebook(
    export: &[u8],
    request: &BatchOptions,
    download: &Download,
    students: &mut [StudentEntry],
) -> Result<Gradebook> {
    let gradebook = Gradebook::parse(export, request.fill.column.as_deref())?;
    let submissions = download.students.iter();
    let submissions: Vec<_> = submissions
        .map(|s| (s.id.as_str(), s.name.as_str()))
        .collect();
    let join = gradebook.join(download.lms, &submissions)?;
    ensure!(
        join.iter().any(Result::is_ok),
        "no submission fits any of its rows. Is it of this course and assignment, with the students' \
         names? The first submission's id is {}",
        students[0].id
    );
    for (entry, found) in students.iter_mut().zip(join) {
        match found {
            Ok(position) => {
                let person = &gradebook.people[position];
                entry.person = Some(position);
                entry.email = person.email.clone();
                if !person.name.is_empty() {
                    entry.name = person.name.clone();
                }
            }
            Err(why) => entry.unmatched = Some(why),
        }
    }
    Ok(gradebook)
}
