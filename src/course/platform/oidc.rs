//! Sign-in by OpenID Connect: the code flow, with PKCE.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::digest::{SHA256, digest};
use serde::Deserialize;
use serde_json::Value;

use super::client::{Client, Site};
use super::tokens::{ExpectedClaims, Handshake};
use super::{Platform, with_query};
use crate::course::{Course, CourseSettings, OidcSettings, Person};
use crate::parallel::locked;

pub const OIDC_RETURN_PATH: &str = "/oidc/return";

/// What a provider says of itself.
#[derive(Clone, Deserialize)]
pub(super) struct Provider {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
}

impl Provider {
    fn discover(issuer: &str) -> Result<Self> {
        let url = format!(
            "{}/.well-known/openid-configuration",
            issuer.trim_end_matches('/')
        );
        let answer = Client::for_sites([issuer]).get_json(&url, None)?;
        let provider: Self = serde_json::from_value(answer)?;
        ensure!(
            provider.issuer == issuer,
            "it calls itself {}",
            provider.issuer
        );
        for url in provider.endpoints() {
            ensure!(
                !Site::of(url)?.is_local() || Site::of(issuer)?.is_local(),
                "it names {url}, which is on this machine"
            );
        }
        Ok(provider)
    }

    fn endpoints(&self) -> impl Iterator<Item = &str> {
        let needed = [
            &self.authorization_endpoint,
            &self.token_endpoint,
            &self.jwks_uri,
        ];
        needed
            .into_iter()
            .chain(&self.userinfo_endpoint)
            .map(String::as_str)
    }
}

fn return_address(settings: &CourseSettings) -> String {
    settings.url.clone().unwrap_or_default() + OIDC_RETURN_PATH
}

fn verifier(course: &Course, handshake: &Handshake) -> String {
    course
        .store
        .derive("grade sign-in verifier", &handshake.state)
}

impl Platform {
    fn provider(&self, oidc: &OidcSettings) -> Result<Provider> {
        let issuer = oidc.issuer.get_ref();
        if let Some(known) = locked(&self.provider)
            .clone()
            .filter(|known| known.issuer == *issuer)
        {
            return Ok(known);
        }
        let provider = Provider::discover(issuer)
            .with_context(|| format!("cannot use the provider {issuer}"))?;
        Ok(locked(&self.provider).insert(provider).clone())
    }

    /// Gives the address at the provider to which the browser goes to sign in.
    pub fn oidc_redirect(
        &self,
        course: &Course,
        settings: &CourseSettings,
        oidc: &OidcSettings,
        handshake: &Handshake,
    ) -> Result<String> {
        let challenge = digest(&SHA256, verifier(course, handshake).as_bytes());
        let scope = match oidc.claim.as_str() {
            "sub" => "openid",
            "email" => "openid email",
            _ => "openid profile",
        };
        let fields = [
            ("response_type", "code"),
            ("scope", scope),
            ("client_id", &oidc.client_id),
            ("redirect_uri", &return_address(settings)),
            ("state", &handshake.state),
            ("nonce", &handshake.nonce(course)),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(challenge)),
            ("code_challenge_method", "S256"),
        ];
        with_query(&self.provider(oidc)?.authorization_endpoint, &fields)
    }

    /// Trades the provider's `code` for the person whom it signed in.
    pub fn oidc_sign_in(
        &self,
        course: &Course,
        settings: &CourseSettings,
        oidc: &OidcSettings,
        code: &str,
        handshake: &Handshake,
    ) -> Result<Person> {
        let provider = self.provider(oidc)?;
        let client = Client::for_sites(provider.endpoints());
        let (back, verifier) = (return_address(settings), verifier(course, handshake));
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &back),
            ("code_verifier", &verifier),
        ];
        let mut authorization = None;
        match &settings.oidc_secret {
            Some(secret) => authorization = Some(basic(&oidc.client_id, secret)?),
            None => form.push(("client_id", &oidc.client_id)),
        }
        let answer = client.post_form(&provider.token_endpoint, authorization.as_deref(), &form);
        // The provider may have moved its endpoints.
        let tokens = answer
            .inspect_err(|_| *locked(&self.provider) = None)
            .context("the provider gave no token")?;
        let expected = ExpectedClaims {
            issuer: &provider.issuer,
            client_id: &oidc.client_id,
            keys_url: &provider.jwks_uri,
            client: &client,
        };
        let token = tokens["id_token"].as_str().unwrap_or_default();
        let mut claims = self.keys.verify(course, token, &expected, handshake)?;
        let subject = claims["sub"].as_str().unwrap_or_default().to_owned();

        if let Some(id) = course.store.owner_of_account(&provider.issuer, &subject)? {
            return course
                .person(settings, &id)?
                .context("you are no longer on the course's roster");
        }
        if let (Some(url), None) = (&provider.userinfo_endpoint, claims.get(&oidc.claim)) {
            claims = client.get_json(url, tokens["access_token"].as_str())?;
            ensure!(
                claims["sub"] == subject,
                "the provider described someone else"
            );
        }
        let person = on_roster(course.people(settings)?, &oidc.claim, &claims)?;
        ensure!(
            course
                .store
                .tie_account(&provider.issuer, &subject, &person.id)?,
            "another account has signed in as {}. Ask your instructor to renew your link",
            person.id
        );
        Ok(person)
    }
}

/// Finds the one person whom the `claim` names: by their address if it is `email`, and else by their id.
fn on_roster(mut people: Vec<Person>, claim: &str, claims: &Value) -> Result<Person> {
    let value = claims[claim].as_str().filter(|value| !value.is_empty());
    let value = value.with_context(|| format!("the provider did not give your `{claim}`"))?;
    ensure!(
        claim != "email" || claims["email_verified"] == true,
        "the provider has not verified your address"
    );
    people.retain(|person| match claim {
        "sub" => person.id == value,
        "email" => person.email.eq_ignore_ascii_case(value),
        _ => person.id.eq_ignore_ascii_case(value),
    });
    match people.pop() {
        Some(person) if people.is_empty() => Ok(person),
        Some(_) => bail!("several people on the course's roster have {value}"),
        None => bail!("{value} is not on the course's roster"),
    }
}

/// OAuth wants both parts encoded as in a form.
fn basic(client_id: &str, secret: &str) -> Result<String> {
    let pair = serde_urlencoded::to_string([(client_id, secret)])?.replacen('=', ":", 1);
    Ok(format!("Basic {}", STANDARD.encode(pair)))
}
