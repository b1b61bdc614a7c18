//! The LMS and the OpenID provider: their tokens, and the calls that we make to them.

mod client;
mod deep_linking;
mod launch;
mod lti_names;
mod members;
mod oidc;
mod scores;
mod signature;
mod tokens;

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

pub use client::Site;
pub use launch::{Launch, LoginRequest};
pub use lti_names::LAUNCH_PATH;
pub use oidc::OIDC_RETURN_PATH;
pub use tokens::Handshake;

use super::{Course, LtiSettings};
use crate::course::secret::random_hex;
use crate::parallel::locked;
use client::Client;
use tokens::{KeyCache, ToolKey};

/// What is remembered of the platforms between calls.
#[derive(Default)]
pub struct Platform {
    keys: KeyCache,
    provider: Mutex<Option<oidc::Provider>>,
    tool_key: Mutex<Option<ToolKey>>,
    /// An access token for each client and scope, with the time until which it is used.
    access: Mutex<HashMap<String, (String, Instant)>>,
}

impl Platform {
    /// Gives the key with which we sign, and makes it the first time.
    fn tool_key(&self, course: &Course) -> Result<ToolKey> {
        let mut known = locked(&self.tool_key);
        match &*known {
            Some(key) => Ok(key.clone()),
            None => Ok(known
                .insert(ToolKey::open(&course.state("lti-key.der"))?)
                .clone()),
        }
    }

    /// Gives our public key, as a JSON Web Key Set.
    pub fn public_keys(&self, course: &Course) -> Result<serde_json::Value> {
        Ok(json!({ "keys": [self.tool_key(course)?.public] }))
    }

    /// Gets a token with which the LMS lets us use the service `scope`.
    fn access_token(&self, course: &Course, lti: &LtiSettings, scope: &str) -> Result<String> {
        let token_url = lti.token_url.get_ref();
        let name = format!("{token_url} {} {scope}", lti.client_id);
        if let Some((token, _)) = locked(&self.access)
            .get(&name)
            .filter(|(_, until)| Instant::now() < *until)
        {
            return Ok(token.clone());
        }
        let assertion = self.tool_key(course)?.sign(
            json!({
                "iss": lti.client_id,
                "sub": lti.client_id,
                "aud": lti.audience.as_ref().unwrap_or(token_url),
                "jti": random_hex(16)?,
            }),
            Duration::from_secs(300),
        )?;
        let form = [
            ("grant_type", "client_credentials"),
            (
                "client_assertion_type",
                "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            ),
            ("client_assertion", &assertion),
            ("scope", scope),
        ];
        let answer = Client::for_lms(lti).post_form(token_url, None, &form);
        let answer = answer.context("the LMS gave no access token")?;
        let token = answer["access_token"].as_str().filter(|it| !it.is_empty());
        let token = token.context("the LMS gave no access token")?.to_owned();
        let life = Duration::from_secs(answer["expires_in"].as_u64().unwrap_or(0).min(3600) / 2);
        locked(&self.access).insert(name, (token.clone(), Instant::now() + life));
        Ok(token)
    }

    fn forget_access_tokens(&self) {
        locked(&self.access).clear();
    }
}

/// Adds `fields` to an address that may have a query already.
fn with_query(url: &str, fields: &[(&str, &str)]) -> Result<String> {
    let joint = if url.contains('?') { '&' } else { '?' };
    Ok(format!(
        "{url}{joint}{}",
        serde_urlencoded::to_string(fields)?
    ))
}
