//! Deep linking: an instructor in the LMS picks one of the course's assignments.

use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::client::Client;
use super::lti_names::{CLAIM, LAUNCH_PATH};
use super::tokens::ToolKey;
use crate::course::secret::random_hex;
use crate::course::{Assignment, CourseSettings, LtiSettings};

const LINKING: &str = "https://purl.imsglobal.org/spec/lti-dl/claim/";
const TIME_TO_CHOOSE: Duration = Duration::from_secs(30 * 60);

/// A signed answer for each assignment. The browser posts one of them straight to the LMS, so
/// choosing needs no session.
#[derive(Serialize)]
pub struct AssignmentChoices {
    return_url: String,
    /// Each assignment's title, due time and token.
    choices: Vec<(String, String, String)>,
}

impl AssignmentChoices {
    pub(super) fn of(
        key: &ToolKey,
        settings: &CourseSettings,
        lti: &LtiSettings,
        claims: &Value,
    ) -> Result<Self> {
        let asked = &claims[format!("{LINKING}deep_linking_settings")];
        let return_url = asked["deep_link_return_url"]
            .as_str()
            .context("the LMS gave no address to return to")?;
        Client::for_lms(lti).check(return_url)?;
        let choice = |assignment: &Assignment| {
            let mut answer = json!({
                "iss": lti.client_id,
                "aud": lti.issuer,
                "nonce": random_hex(16)?,
                format!("{CLAIM}deployment_id"): lti.deployment_id,
                format!("{CLAIM}message_type"): "LtiDeepLinkingResponse",
                format!("{CLAIM}version"): "1.3.0",
                format!("{LINKING}content_items"): [link_to(assignment, settings)],
            });
            if let Some(data) = asked.get("data") {
                answer[format!("{LINKING}data")] = data.clone();
            }
            anyhow::Ok((
                assignment.title.clone(),
                settings.shown(assignment.due),
                key.sign(answer, TIME_TO_CHOOSE)?,
            ))
        };
        Ok(Self {
            return_url: return_url.to_owned(),
            choices: settings.assignments.iter().map(choice).try_collect()?,
        })
    }
}

fn link_to(assignment: &Assignment, settings: &CourseSettings) -> Value {
    let Assignment { name, title, .. } = assignment;
    json!({
        "type": "ltiResourceLink",
        "title": title,
        "url": format!("{}{LAUNCH_PATH}?assignment={name}", settings.url.as_deref().unwrap_or_default()),
        "custom": { "assignment": name },
        "lineItem": { "label": title, "resourceId": name, "scoreMaximum": assignment.spec.max_score() },
        "window": { "targetName": "_blank" },
    })
}
