//! An LTI 1.3 launch: from the LMS's first request to a person and an assignment.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::Client;
use super::deep_linking::AssignmentChoices;
use super::lti_names::{CHOICE_PATH, CLAIM, LAUNCH_PATH};
use super::members::member_of;
use super::tokens::{ExpectedClaims, Handshake};
use super::{Platform, with_query};
use crate::course::{Course, CourseRole, CourseSettings, FILE, LtiSettings, Person};

const GRADE_SERVICE: &str = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint";
const ROSTER_SERVICE: &str = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice";

/// The LMS's request to begin a sign-in. Nothing in it is trusted.
#[derive(Deserialize, Serialize)]
pub struct LoginRequest {
    iss: String,
    login_hint: String,
    #[serde(default)]
    target_link_uri: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lti_message_hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_id: Option<String>,
}

pub enum Launch {
    Open {
        person: Person,
        assignment: Option<String>,
    },
    Choose(AssignmentChoices),
}

impl LoginRequest {
    pub fn is_for_choosing(&self) -> bool {
        self.target_link_uri
            .split('?')
            .next()
            .is_some_and(|url| url.ends_with(CHOICE_PATH))
    }

    pub fn check(&self, lti: &LtiSettings) -> Result<()> {
        ensure!(
            self.iss == lti.issuer,
            "the LMS calls itself {}, which is not the `issuer` in {FILE}",
            self.iss
        );
        ensure!(
            self.client_id.iter().all(|id| *id == lti.client_id),
            "the LMS's client id is not the one in {FILE}"
        );
        Ok(())
    }

    /// Gives the address at the LMS to which the browser goes next.
    pub fn redirect(
        &self,
        course: &Course,
        settings: &CourseSettings,
        lti: &LtiSettings,
        handshake: &Handshake,
    ) -> Result<String> {
        let (back, nonce) = (
            settings.url.clone().unwrap_or_default() + LAUNCH_PATH,
            handshake.nonce(course),
        );
        let mut fields = vec![
            ("scope", "openid"),
            ("response_type", "id_token"),
            ("response_mode", "form_post"),
            ("prompt", "none"),
            ("client_id", &lti.client_id),
            ("redirect_uri", &back),
            ("login_hint", &self.login_hint),
            ("state", &handshake.state),
            ("nonce", &nonce),
        ];
        fields.extend(
            self.lti_message_hint
                .as_deref()
                .map(|hint| ("lti_message_hint", hint)),
        );
        with_query(lti.auth_url.get_ref(), &fields)
    }
}

impl Platform {
    /// Checks a launch's token, and takes in what it says of the person and of the LMS's services.
    pub fn launch(
        &self,
        course: &Course,
        settings: &CourseSettings,
        lti: &LtiSettings,
        token: &str,
        handshake: &Handshake,
    ) -> Result<Launch> {
        let expected = ExpectedClaims {
            issuer: &lti.issuer,
            client_id: &lti.client_id,
            keys_url: lti.keys_url.get_ref(),
            client: &Client::for_lms(lti),
        };
        let claims = self.keys.verify(course, token, &expected, handshake)?;
        let claim = |name: &str| &claims[format!("{CLAIM}{name}")];
        ensure!(
            claim("version") == "1.3.0",
            "the launch is not one of LTI 1.3"
        );
        let deployment = claim("deployment_id");
        ensure!(
            *deployment == lti.deployment_id,
            "the deployment {deployment} is not the one in {FILE}"
        );
        let context = claim("context")["id"]
            .as_str()
            .context("the launch names no course")?;
        ensure!(
            lti.contexts.get_ref().iter().any(|known| known == context),
            "this course of the LMS is not connected. To connect it, the instructor adds {context:?} to `contexts` in {FILE}"
        );
        let is_choice = claim("message_type") == "LtiDeepLinkingRequest";
        ensure!(
            is_choice || claim("message_type") == "LtiResourceLinkRequest",
            "the launch is of an unknown kind"
        );

        let mut member = member_of(&claims, &claims["sub"], claim("roles"))
            .context("you are neither a student nor staff of this course in the LMS")?;
        // An LMS leaves a variable that it does not know as it is.
        let sections = claim("custom")["section"]
            .as_str()
            .filter(|text| !text.starts_with('$'));
        member.sections = sections
            .filter(|_| member.role == CourseRole::Student)
            .map(str::to_owned);
        let id = course.store.admit(&lti.issuer, context, &member)?;
        let person = course
            .person(settings, &id)?
            .context("you are not in this course")?;
        if let Some(url) = claims[ROSTER_SERVICE]["context_memberships_url"].as_str() {
            course.store.set_lms_roster(context, url)?;
        }
        let is_instructor = person.role == CourseRole::Instructor;
        if is_choice {
            ensure!(is_instructor, "only an instructor can add an assignment");
            let choices = AssignmentChoices::of(&self.tool_key(course)?, settings, lti, &claims)?;
            return Ok(Launch::Choose(choices));
        }
        let assignment = assignment_in(&claims).filter(|name| settings.assignment(name).is_some());
        if let (Some(name), Some(url)) = (&assignment, claims[GRADE_SERVICE]["lineitem"].as_str()) {
            course
                .store
                .set_line_item(name, context, url, is_instructor)?;
        }
        Ok(Launch::Open { person, assignment })
    }
}

/// Finds the assignment's name, in a custom parameter or in the link's own address.
fn assignment_in(claims: &Value) -> Option<String> {
    #[derive(Deserialize)]
    struct Target {
        assignment: String,
    }
    let custom = claims[format!("{CLAIM}custom")]["assignment"].as_str();
    custom.map(str::to_owned).or_else(|| {
        let (_, query) = claims[format!("{CLAIM}target_link_uri")]
            .as_str()?
            .split_once('?')?;
        Some(serde_urlencoded::from_str::<Target>(query).ok()?.assignment)
    })
}
