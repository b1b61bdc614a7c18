//! The addresses that an LMS knows. Only these may be shown in a frame or posted to from another site.
//!
//! Browsers keep cookies from a frame, and a launch is bound to its browser by a cookie. So the
//! course opens in a window of its own. Only picking an assignment, which must end in the LMS's
//! frame, stays there, if the browser takes a partitioned cookie.

use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::RawForm;
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::guest::{Guest, SetCookie, cookie_of, refused};
use crate::course::platform::{Handshake, Launch, LoginRequest};
use crate::serve::failure::{RequestError, bad, forbidden};
use crate::serve::listener::blocking;

/// These pages have no script and no session, so any site may frame them. Their forms go to the LMS.
const IN_ANY_FRAME: [(HeaderName, &str); 1] = [(
    header::CONTENT_SECURITY_POLICY,
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self'; base-uri 'none'",
)];

/// The ending of the cookie that shows whether a frame keeps cookies.
const PROBE: &str = "-probe";

#[derive(Deserialize)]
struct Probe {
    /// Set on the request that shows whether a frame's cookie comes back.
    probe: Option<String>,
}

#[derive(Deserialize)]
struct LaunchAnswer {
    #[serde(default)]
    state: String,
    id_token: Option<String>,
    error: Option<String>,
}

fn fields<T: DeserializeOwned>(form: &[u8]) -> Result<T, RequestError> {
    serde_urlencoded::from_bytes(form)
        .map_err(|error| bad(format!("The LMS's request cannot be used: {error}.")))
}

fn is_in_frame(headers: &HeaderMap) -> bool {
    headers
        .get("sec-fetch-dest")
        .is_some_and(|place| place == "iframe" || place == "frame")
}

/// Words a cookie that comes back with a post from the LMS's site.
fn cross_site_cookie(guest: &Guest, ending: &str) -> SetCookie {
    let (name, age) = (guest.cookie_name(ending), Handshake::SECONDS);
    let mut cookie = format!("{name}=1; Path=/; HttpOnly; Secure; SameSite=None; Max-Age={age}");
    cookie.extend(is_in_frame(&guest.headers).then_some("; Partitioned"));
    [(header::SET_COOKIE, cookie)]
}

pub async fn login(guest: Guest, RawForm(form): RawForm) -> Response {
    let answer = blocking(move || {
        let (course, settings) = (&guest.server.course, &guest.settings);
        let lti = settings.lti.as_ref().ok_or_else(RequestError::not_found)?;
        let (request, Probe { probe }): (LoginRequest, _) = (fields(&form)?, fields(&form)?);
        request.check(lti).map_err(refused)?;
        let stays = request.is_for_choosing() && guest.cookie(PROBE).is_some();
        if is_in_frame(&guest.headers) && !stays {
            let query = serde_urlencoded::to_string(&request).map_err(anyhow::Error::from)?;
            let again = format!("/lti/login?{query}");
            if request.is_for_choosing() && probe.is_none() {
                let again = Redirect::to(&format!("{again}&probe=1"));
                return Ok((cross_site_cookie(&guest, PROBE), again).into_response());
            }
            let page = guest.page("new-window.html", json!({ "address": again }))?;
            return Ok(page.into_response());
        }
        let handshake = Handshake::begin()?;
        let next = Redirect::to(&request.redirect(course, settings, lti, &handshake)?);
        Ok((cross_site_cookie(&guest, &cookie_of(&handshake)), next).into_response())
    });
    (IN_ANY_FRAME, answer.await).into_response()
}

pub async fn launch(guest: Guest, RawForm(form): RawForm) -> Response {
    let answer = blocking(move || {
        let (server, settings) = (&guest.server, &guest.settings);
        let lti = settings.lti.as_ref().ok_or_else(RequestError::not_found)?;
        let answer: LaunchAnswer = fields(&form)?;
        let handshake = guest.resume(&answer.state)?;
        let why = answer.error.unwrap_or_default();
        let token = answer
            .id_token
            .ok_or_else(|| forbidden(format!("The LMS did not sign you in: {why}.")))?;
        let launch = server
            .platform
            .launch(&server.course, settings, lti, &token, &handshake);
        match launch.map_err(refused)? {
            Launch::Choose(choices) => {
                Ok(guest.page("choose.html", json!(choices))?.into_response())
            }
            Launch::Open { person, assignment } => {
                server
                    .wants_roster
                    .fetch_or(person.is_staff(), Ordering::Relaxed);
                let path = match assignment {
                    Some(name) if person.is_staff() => format!("/staff/{name}/"),
                    Some(name) => format!("/assignments/{name}"),
                    None => "/".to_owned(),
                };
                guest.sign_in(&person, &path)
            }
        }
    });
    (IN_ANY_FRAME, answer.await).into_response()
}

pub async fn keys(guest: Guest) -> Result<Json<Value>, RequestError> {
    let (server, settings) = (guest.server, guest.settings);
    // An LMS may ask for them while the tool is being registered, before there is an `[lti]`.
    settings.url.as_ref().ok_or_else(RequestError::not_found)?;
    blocking(move || Ok(Json(server.platform.public_keys(&server.course)?))).await
}
