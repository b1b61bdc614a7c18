//! Sending final scores to the LMS's grade service.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;

use super::Platform;
use super::client::Client;
use crate::course::store::{Delivery, QueuedScore};
use crate::course::{Assignment, Course, CourseSettings, LtiSettings, Outcome, StudentStanding};
use crate::process::Cancel;

const SCOPE: &str = "https://purl.imsglobal.org/spec/lti-ags/scope/score";
const MEDIA_TYPE: &str = "application/vnd.ims.lis.v1.score+json";
/// How many scores are sent before the queue is brought up to date again.
const SENT_AT_ONCE: usize = 100;

impl Course {
    /// Queues each score that is final and that its student can see.
    pub fn queue_scores(&self, settings: &Arc<CourseSettings>) -> Result<()> {
        let (term, now) = (self.term(settings, None)?, Timestamp::now());
        for assignment in &settings.assignments {
            let is_released = term.released.contains_key(&assignment.name);
            let outcomes = if is_released {
                self.outcomes(&term, assignment)?
            } else {
                Vec::new()
            };
            let mut finals = Vec::new();
            for ((person, standing), outcome) in term.on(assignment).zip(outcomes) {
                if let (Outcome::Final(score), Some(time)) =
                    (outcome, time_for_lms(assignment, standing))
                    && standing.window.shows_result(now)
                {
                    finals.push((person.id.as_str(), score, time));
                }
            }
            let (name, max_score) = (&assignment.name, assignment.spec.max_score());
            self.store.queue_scores(name, max_score, &finals)?;
        }
        Ok(())
    }

    /// Gives a text that changes with each mark on an assignment that is released.
    pub fn marks_revision(&self, settings: &CourseSettings) -> Result<String> {
        let released = self.store.releases()?;
        let assignments = settings
            .assignments
            .iter()
            .filter(|one| released.contains_key(&one.name));
        let seen = assignments.map(|one| {
            self.with_review(one, |review| {
                Ok(review.history(None, 1).pop().map(|event| event.id))
            })
            .ok()
        });
        Ok(json!(Vec::from_iter(seen)).to_string())
    }
}

impl Platform {
    /// Sends the scores whose turn it is. When the LMS fails on one, the rest wait for the next call.
    pub fn send_scores(&self, course: &Course, lti: &LtiSettings, stop: &Cancel) -> Result<()> {
        let scores = course.store.scores()?;
        let due = scores.iter().filter(|score| score.is_due);
        for (score, line_item) in due
            .filter_map(|score| Some((score, score.line_item.as_ref()?)))
            .take(SENT_AT_ONCE)
        {
            let delivery = self.send(course, lti, score, line_item);
            let delivery = delivery.unwrap_or_else(|error| Delivery::Failed(format!("{error:#}")));
            course.store.note_delivery(score, &delivery)?;
            if matches!(delivery, Delivery::Failed(_)) || stop.is_cancelled() {
                self.forget_access_tokens();
                break;
            }
        }
        Ok(())
    }

    fn send(
        &self,
        course: &Course,
        lti: &LtiSettings,
        score: &QueuedScore,
        line_item: &str,
    ) -> Result<Delivery> {
        let (client, url) = (Client::for_lms(lti), scores_address(line_item));
        client.check(&url)?;
        let authorization = format!("Bearer {}", self.access_token(course, lti, SCOPE)?);
        let submitted = format!("{:.3}", score.submitted);
        let body = json!({
            "userId": score.subject,
            "scoreGiven": score.score,
            "scoreMaximum": score.max_score,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": format!("{:.3}", Timestamp::now()),
            "submission": { "submittedAt": submitted },
            // Without this, Canvas counts each corrected score as a further attempt.
            "https://canvas.instructure.com/lti/submission": { "new_submission": false, "submitted_at": submitted },
        });
        let answer = client.post(&url, MEDIA_TYPE, Some(&authorization), &body.to_string())?;
        Ok(match answer.status {
            _ if answer.is_success() => Delivery::Sent,
            // A stale token, a timeout, Moodle's "too soon after the last", too many, or the LMS's own fault.
            401 | 408 | 409 | 429 | 500.. => Delivery::Failed(answer.complaint()),
            _ => Delivery::Refused(answer.complaint()),
        })
    }
}

/// An LMS deducts for work that is dated after the due time. It may only where the course has not
/// dealt with the lateness itself, by an extension, late days or the spec's rule.
fn time_for_lms(assignment: &Assignment, standing: &StudentStanding) -> Option<Timestamp> {
    let attempt = standing.counted()?;
    Some(match attempt.is_late && assignment.spec.late.is_none() {
        true => attempt.hand_in.time,
        false => attempt.hand_in.time.min(assignment.due),
    })
}

/// Moodle's addresses have a query, which stays at the end.
fn scores_address(line_item: &str) -> String {
    let (path, query) = line_item.split_at(line_item.find('?').unwrap_or(line_item.len()));
    format!("{}/scores{query}", path.trim_end_matches('/'))
}
