//! The only code that makes a request. It goes only to a registered site, and follows no redirect.

use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use crate::course::LtiSettings;
use crate::report::one_line;
use crate::text::shortened;

const PATIENCE: Duration = Duration::from_secs(20);
const LARGEST_ANSWER: u64 = 16 << 20;
/// How much of a refusal is shown to staff.
const QUOTED: usize = 300;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds with only a C compiler and quickly"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(provider)
                .build(),
        )
        .max_redirects(0)
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(PATIENCE))
        .user_agent(concat!("grade/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
});

/// The scheme, host and port of an address. It is HTTPS, unless it is on this machine.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    is_secure: bool,
    pub host: String,
    port: Option<u16>,
}

impl Site {
    pub fn of(url: &str) -> Result<Self> {
        let unusable = || format!("`{url}` is not an address such as https://lms.example.edu");
        let uri: Uri = url.parse().with_context(unusable)?;
        let (scheme, authority) = uri
            .scheme_str()
            .zip(uri.authority())
            .with_context(unusable)?;
        let is_plain = authority
            .as_str()
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-._:[]".contains(c));
        ensure!(is_plain && ["http", "https"].contains(&scheme), unusable());
        let usual_port = if scheme == "https" { 443 } else { 80 };
        let site = Self {
            is_secure: scheme == "https",
            host: authority.host().to_ascii_lowercase(),
            port: authority.port_u16().filter(|&port| port != usual_port),
        };
        ensure!(
            site.is_secure || site.is_local(),
            "`{url}` must start with https://, since secrets travel over it"
        );
        Ok(site)
    }

    pub(super) fn is_local(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        self.host == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "http{}://{}",
            if self.is_secure { "s" } else { "" },
            self.host
        )?;
        self.port.iter().try_for_each(|port| write!(f, ":{port}"))
    }
}

pub struct Client {
    sites: Vec<Site>,
}

pub struct Answer {
    pub status: u16,
    /// The address of the next page, if the answer is one of several.
    pub next: Option<String>,
    body: Vec<u8>,
}

impl Client {
    pub fn for_sites<'a>(urls: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            sites: urls
                .into_iter()
                .filter_map(|url| Site::of(url).ok())
                .collect(),
        }
    }

    pub fn for_lms(lti: &LtiSettings) -> Self {
        let urls = lti.urls().map(|url| url.get_ref().as_str());
        Self::for_sites(urls.chain([lti.issuer.as_str()]))
    }

    pub fn check(&self, url: &str) -> Result<Site> {
        let site = Site::of(url)?;
        ensure!(
            self.sites.contains(&site),
            "{site} is not registered; if it is your LMS's, add it to `services` under [lti]"
        );
        Ok(site)
    }

    pub fn get(&self, url: &str, accepted: &str, token: Option<&str>) -> Result<Answer> {
        let site = self.check(url)?;
        let mut request = AGENT.get(url).header("Accept", accepted);
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        Answer::of(&site, request.call())
    }

    /// Asks for a document in JSON.
    pub fn get_json(&self, url: &str, token: Option<&str>) -> Result<Value> {
        self.get(url, "application/json", token)?.json()
    }

    /// Posts a form that is answered in JSON.
    pub fn post_form(
        &self,
        url: &str,
        authorization: Option<&str>,
        form: &[(&str, &str)],
    ) -> Result<Value> {
        let (media_type, body) = (
            "application/x-www-form-urlencoded",
            serde_urlencoded::to_string(form)?,
        );
        self.post(url, media_type, authorization, &body)?.json()
    }

    pub fn post(
        &self,
        url: &str,
        media_type: &str,
        authorization: Option<&str>,
        body: &str,
    ) -> Result<Answer> {
        let site = self.check(url)?;
        let mut request = AGENT.post(url).header("Content-Type", media_type);
        if let Some(authorization) = authorization {
            request = request.header("Authorization", authorization);
        }
        Answer::of(&site, request.send(body))
    }
}

impl Answer {
    fn of(site: &Site, response: Result<Response<Body>, ureq::Error>) -> Result<Self> {
        let unreachable = || format!("cannot reach {site}");
        let mut response = response.with_context(unreachable)?;
        let links = response
            .headers()
            .get_all("link")
            .iter()
            .filter_map(|value| value.to_str().ok());
        let next = links.flat_map(|value| value.split('<')).find_map(|link| {
            let (url, about) = link.split_once('>')?;
            about
                .replace(['"', ' '], "")
                .contains("rel=next")
                .then(|| url.to_owned())
        });
        let body = response
            .body_mut()
            .with_config()
            .limit(LARGEST_ANSWER)
            .read_to_vec();
        Ok(Self {
            status: response.status().as_u16(),
            next,
            body: body.with_context(unreachable)?,
        })
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Words a refusal, with the start of its text.
    pub fn complaint(&self) -> String {
        let text = shortened(
            &one_line(String::from_utf8_lossy(&self.body).trim()),
            QUOTED,
        );
        format!("status {}: {text}", self.status)
    }

    pub fn json(&self) -> Result<Value> {
        ensure!(self.is_success(), self.complaint());
        serde_json::from_slice(&self.body).context("the answer is not JSON")
    }
}
