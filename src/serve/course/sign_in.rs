//! Signing in by a personal link or by OpenID Connect, and signing out.

use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::json;

use super::access::Visitor;
use super::guest::{Guest, SESSION, cookie_of, refused};
use super::{staff_pages, student_pages};
use crate::course::platform::Handshake;
use crate::serve::failure::{HtmlPage, RequestError, forbidden};
use crate::serve::listener::blocking;

/// What the provider sends back with the browser.
#[derive(Deserialize)]
pub struct ProviderAnswer {
    #[serde(default)]
    state: String,
    code: Option<String>,
    error: Option<String>,
}

pub async fn home(visitor: Result<Visitor, RequestError>, guest: Guest) -> HtmlPage {
    let (lti, oidc) = (guest.settings.lti.is_some(), guest.settings.oidc.is_some());
    match visitor {
        Ok(visitor) if visitor.person.is_staff() => visitor.run(staff_pages::home).await,
        Ok(visitor) => visitor.run(student_pages::home).await,
        Err(_) => guest.page("welcome.html", json!({ "lti": lti, "oidc": oidc })),
    }
}

pub async fn by_link(guest: Guest, Path(token): Path<String>) -> Result<Response, RequestError> {
    blocking(move || {
        let person = guest.person(guest.server.course.store.owner_of_link(&token)?)?;
        let message = "This link is not valid. Ask your instructor for a new one.";
        let person = person.ok_or_else(|| RequestError::new(StatusCode::UNAUTHORIZED, message))?;
        guest.sign_in(&person, "/")
    })
    .await
}

pub async fn sign_out(guest: Guest) -> Result<Response, RequestError> {
    blocking(move || {
        if let Some(session) = guest.cookie(SESSION) {
            guest.server.course.store.end_session(session)?;
        }
        Ok((guest.own_cookie(SESSION, "", Some(0)), Redirect::to("/")).into_response())
    })
    .await
}

pub async fn start_oidc(guest: Guest) -> Result<Response, RequestError> {
    blocking(move || {
        let (server, settings, handshake) = (&guest.server, &guest.settings, Handshake::begin()?);
        let oidc = settings.oidc.as_ref().ok_or_else(RequestError::not_found)?;
        let next = server
            .platform
            .oidc_redirect(&server.course, settings, oidc, &handshake)
            .map_err(refused)?;
        let cookie = guest.own_cookie(&cookie_of(&handshake), "1", Some(Handshake::SECONDS));
        Ok((cookie, Redirect::to(&next)).into_response())
    })
    .await
}

pub async fn finish_oidc(
    guest: Guest,
    Query(answer): Query<ProviderAnswer>,
) -> Result<Response, RequestError> {
    blocking(move || {
        let (server, settings) = (&guest.server, &guest.settings);
        let oidc = settings.oidc.as_ref().ok_or_else(RequestError::not_found)?;
        let handshake = guest.resume(&answer.state)?;
        let why = answer.error.unwrap_or_default();
        let code = answer
            .code
            .ok_or_else(|| forbidden(format!("The provider did not sign you in: {why}.")))?;
        let person = server
            .platform
            .oidc_sign_in(&server.course, settings, oidc, &code, &handshake)
            .map_err(refused)?;
        guest.sign_in(&person, "/")
    })
    .await
}
