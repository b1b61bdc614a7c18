//! Keeps other web sites out: checks `Host` and `Origin`, and sends the security headers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::middleware::Next;
use axum::response::Response;

use super::failure::{RequestError, forbidden};

/// Styles may be inline, since the bars of the class's charts have their sizes in attributes.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; \
    style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; form-action 'self'; \
    base-uri 'none'; frame-ancestors 'none'";

/// How the paths begin to which an LMS posts from its own site. They trust a signed token and no cookie of a session.
const LMS_PATHS: &str = "/lti/";

pub const FORWARDED_FOR: &str = "x-forwarded-for";

/// Where the server listens, and what it is called.
pub struct Address {
    pub socket: SocketAddr,
    /// The host names that it answers to, besides `localhost` and IP addresses.
    pub names: Vec<String>,
}

impl Address {
    /// Whether other machines are meant to reach the server, directly or through a proxy.
    pub fn is_public(&self) -> bool {
        !self.socket.ip().is_loopback() || !self.names.is_empty()
    }

    fn check(&self, path: &str, headers: &HeaderMap) -> Result<(), String> {
        let text = |name| Some(headers.get(name)?.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let name = host_name(host)?;
        // Any site can point a name of its own at this machine, but not an IP address.
        let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        if !is_address && name != "localhost" && !self.names.contains(&name) {
            return Err(format!("This server was not started with --host {name}."));
        }
        if !self.is_public() && headers.contains_key(FORWARDED_FOR) {
            return Err("Behind a proxy, start this server with --host NAME.".to_owned());
        }
        // A proxy may have replaced `Host`, so a name from --host is the server's own too.
        let is_own = |origin: &str| {
            origin
                .split_once("://")
                .is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host))
                || host_name(origin).is_ok_and(|name| self.names.contains(&name))
        };
        match path.starts_with(LMS_PATHS) || text(header::ORIGIN).is_none_or(is_own) {
            true => Ok(()),
            false => Err("The request came from another site.".to_owned()),
        }
    }
}

/// The host of a name or a URL, in lower case and without the port.
pub fn host_name(text: &str) -> Result<String, String> {
    let uri = text.parse::<Uri>().ok();
    let name = uri.as_ref().and_then(Uri::host);
    name.map(str::to_ascii_lowercase)
        .ok_or_else(|| format!("`{text}` is not a host name."))
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).iter();
    let cookies = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let mut cookies = cookies.flat_map(|cookie| str::from_utf8(cookie.trim_ascii()));
    cookies.find_map(|cookie| cookie.strip_prefix(name)?.strip_prefix('='))
}

pub async fn check_request(
    State(address): State<Arc<Address>>,
    request: Request,
    next: Next,
) -> Result<Response, RequestError> {
    let checked = address.check(request.uri().path(), request.headers());
    checked.map_err(forbidden)?;
    Ok(next.run(request).await)
}

pub async fn add_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
