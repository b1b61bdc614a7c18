//! Signed tokens: checking a platform's, and making our own.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::Timestamp;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use ring::rsa::{KeyPair, PublicKeyComponents};
use rsa::pkcs1::EncodeRsaPrivateKey;
use serde_json::{Value, json};

use super::client::Client;
use super::signature;
use crate::course::Course;
use crate::course::secret::random_hex;
use crate::parallel::locked;

/// How long a platform's keys are trusted, and how soon an unknown key makes us ask again.
const KEYS_KEPT: Duration = Duration::from_secs(3600);
const KEYS_PAUSE: Duration = Duration::from_secs(10);

/// One sign-in, from our redirect to the platform's answer. The browser keeps its `state` in a
/// cookie and all else follows from that, so a stranger who begins sign-ins stores nothing here.
pub struct Handshake {
    pub state: String,
}

impl Handshake {
    /// How long a sign-in may take.
    pub const SECONDS: i64 = 30 * 60;

    pub fn begin() -> Result<Self> {
        Ok(Self {
            state: format!("{}-{}", Timestamp::now().as_second(), random_hex(16)?),
        })
    }

    /// Takes up the sign-in whose `state` both the platform and the browser's cookie have.
    pub fn resume(state: &str) -> Result<Self> {
        let began = state
            .split('-')
            .next()
            .and_then(|seconds| seconds.parse::<i64>().ok());
        let age = began.map(|began| Timestamp::now().as_second().saturating_sub(began));
        ensure!(
            age.is_some_and(|age| (0..=Self::SECONDS).contains(&age)),
            "the sign-in took too long"
        );
        Ok(Self {
            state: state.to_owned(),
        })
    }

    pub(super) fn nonce(&self, course: &Course) -> String {
        course.store.derive("grade sign-in nonce", &self.state)
    }
}

/// Who a token must be from and for.
pub struct ExpectedClaims<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    pub keys_url: &'a str,
    pub client: &'a Client,
}

/// The keys at each address, and when they were fetched.
#[derive(Default)]
pub struct KeyCache(Mutex<HashMap<String, (Vec<Value>, Instant)>>);

impl KeyCache {
    /// Gives the claims of an id token whose signature, issuer, audience, expiry and nonce are right.
    pub fn verify(
        &self,
        course: &Course,
        token: &str,
        expected: &ExpectedClaims,
        handshake: &Handshake,
    ) -> Result<Value> {
        signature::install();
        let header = jsonwebtoken::decode_header(token).context("the token cannot be read")?;
        let mut rules = Validation::new(Algorithm::RS256);
        rules.set_issuer(&[expected.issuer]);
        rules.set_audience(&[expected.client_id]);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        rules.validate_nbf = true;
        let keys = self.keys(expected, header.kid.as_deref())?;
        let tries = Vec::from_iter(
            keys.iter()
                .map(|key| jsonwebtoken::decode::<Value>(token, key, &rules)),
        );
        let signed = tries.into_iter().find(|it| {
            !it.as_ref()
                .is_err_and(|error| matches!(error.kind(), ErrorKind::InvalidSignature))
        });
        let claims = signed
            .context("the token is not signed with a key of the platform")?
            .map_err(|error| anyhow!("the token is refused: {error}"))?
            .claims;

        let has_others = claims["aud"]
            .as_array()
            .is_some_and(|audiences| audiences.len() > 1);
        let is_for_us = claims
            .get("azp")
            .map_or(!has_others, |party| party == expected.client_id);
        ensure!(is_for_us, "the token is for another client");
        ensure!(claims["sub"] != "", "the token names nobody");
        let nonce = handshake.nonce(course);
        ensure!(
            claims["nonce"] == nonce,
            "the token is from another sign-in"
        );
        ensure!(course.store.use_nonce(&nonce)?, "the token has been used");
        Ok(claims)
    }

    /// Lists the platform's keys that have the id `wanted`, or all if the token names none.
    fn keys(&self, expected: &ExpectedClaims, wanted: Option<&str>) -> Result<Vec<DecodingKey>> {
        let fitting = |keys: &[Value]| {
            let keys = keys
                .iter()
                .filter(|key| wanted.is_none_or(|id| key["kid"] == id) && key["use"] != "enc");
            let number = |key: &Value, name: &str| {
                Some(key[name].as_str()?.trim_end_matches('=').to_owned())
            };
            Vec::from_iter(keys.filter_map(|key| {
                DecodingKey::from_rsa_components(&number(key, "n")?, &number(key, "e")?).ok()
            }))
        };
        if let Some((keys, fetched)) = locked(&self.0).get(expected.keys_url) {
            let keys = fitting(keys);
            if fetched.elapsed() < KEYS_PAUSE || !keys.is_empty() && fetched.elapsed() < KEYS_KEPT {
                return Ok(keys);
            }
        }
        let answer = expected.client.get_json(expected.keys_url, None);
        let answer = answer.context("cannot get the platform's keys")?;
        let keys = answer["keys"].as_array().cloned().unwrap_or_default();
        let found = fitting(&keys);
        locked(&self.0).insert(expected.keys_url.to_owned(), (keys, Instant::now()));
        Ok(found)
    }
}

/// The course's own key.
#[derive(Clone)]
pub struct ToolKey {
    private: EncodingKey,
    /// The public half, as a JSON Web Key.
    pub public: Value,
}

impl ToolKey {
    /// Reads the key, after making it if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            let key = rsa::PrivateKey::new(&mut getrandom::SysRng, 2048)
                .map_err(|error| anyhow!("cannot make a key: {error}"))?;
            let der = key
                .to_pkcs1_der()
                .map_err(|error| anyhow!("cannot store the key: {error}"))?;
            // Only its owner can read a temporary file.
            let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
            draft.write_all(der.as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist_noclobber(path)?;
        }
        let der = crate::files::read(path)?;
        let pair = KeyPair::from_der(&der)
            .map_err(|error| anyhow!("{} is damaged: {error}", path.display()))?;
        let PublicKeyComponents::<Vec<u8>> { n, e } = pair.public().into();
        let public = json!({
            "kty": "RSA",
            "alg": "RS256",
            "use": "sig",
            "kid": &blake3::hash(&n).to_hex()[..16],
            "n": URL_SAFE_NO_PAD.encode(n),
            "e": URL_SAFE_NO_PAD.encode(e),
        });
        Ok(Self {
            private: EncodingKey::from_rsa_der(&der),
            public,
        })
    }

    /// Signs `claims`, to hold from now for `life`.
    pub fn sign(&self, mut claims: Value, life: Duration) -> Result<String> {
        signature::install();
        // A little early, for a platform whose clock is behind.
        let now = jsonwebtoken::get_current_timestamp() - 5;
        (claims["iat"], claims["exp"]) = (now.into(), (now + life.as_secs()).into());
        let mut header = Header::new(Algorithm::RS256);
        header.kid = self.public["kid"].as_str().map(str::to_owned);
        Ok(jsonwebtoken::encode(&header, &claims, &self.private)?)
    }
}
