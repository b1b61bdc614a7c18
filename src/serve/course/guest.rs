//! A request from someone who need not be signed in, and the cookies by which they sign in.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Redirect, Response};

use super::server::CourseServer;
use crate::course::platform::Handshake;
use crate::course::{CourseSettings, Person};
use crate::serve::failure::{RequestError, forbidden};
use crate::serve::guard;
use crate::serve::listener::blocking;

/// The ending of the name of the session's cookie.
pub const SESSION: &str = "";

pub type SetCookie = [(HeaderName, String); 1];

pub struct Guest {
    pub server: Arc<CourseServer>,
    /// The settings as they were when the request came.
    pub settings: Arc<CourseSettings>,
    pub headers: HeaderMap,
}

impl FromRequestParts<Arc<CourseServer>> for Guest {
    type Rejection = RequestError;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<CourseServer>,
    ) -> Result<Self, RequestError> {
        let (server, headers) = (server.clone(), request.headers.clone());
        blocking(move || Ok(Self::new(server, headers))).await
    }
}

impl Guest {
    /// This may read the course's files.
    pub fn new(server: Arc<CourseServer>, headers: HeaderMap) -> Self {
        Self {
            settings: server.course.settings(),
            server,
            headers,
        }
    }

    /// Names a cookie. Over HTTPS the prefix keeps the institution's other sites from setting it.
    pub fn cookie_name(&self, ending: &str) -> String {
        let prefix = self.settings.is_secure().then_some("__Host-");
        format!("{}{}{ending}", prefix.unwrap_or(""), self.server.cookie)
    }

    pub fn cookie(&self, ending: &str) -> Option<&str> {
        guard::cookie(&self.headers, &self.cookie_name(ending))
    }

    /// Words a cookie of this site's own pages. With no `seconds` it ends when the browser is closed,
    /// which suits a lab's shared machines.
    pub fn own_cookie(&self, ending: &str, value: &str, seconds: Option<i64>) -> SetCookie {
        let (name, is_secure) = (self.cookie_name(ending), self.settings.is_secure());
        let secure = if is_secure { "; Secure" } else { "" };
        let age = seconds.map_or(String::new(), |seconds| format!("; Max-Age={seconds}"));
        let cookie = format!("{name}={value}; Path=/; HttpOnly; SameSite=Lax{secure}{age}");
        [(header::SET_COOKIE, cookie)]
    }

    /// Finds the person with this id, if they are still in the course.
    pub fn person(&self, id: Option<String>) -> anyhow::Result<Option<Person>> {
        id.map_or(Ok(None), |id| {
            self.server.course.person(&self.settings, &id)
        })
    }

    /// Starts a session, and sends the browser on to `path`.
    pub fn sign_in(&self, person: &Person, path: &str) -> Result<Response, RequestError> {
        let session = self.server.course.store.start_session(&person.id)?;
        Ok((self.own_cookie(SESSION, &session, None), Redirect::to(path)).into_response())
    }

    /// Takes up the sign-in that has `state`, if this very browser began it.
    pub fn resume(&self, state: &str) -> Result<Handshake, RequestError> {
        let handshake = Handshake::resume(state).map_err(refused)?;
        let message = "You could not be signed in: this browser did not begin the sign-in, or it keeps no cookies. Start again.";
        let cookie = self.cookie(&cookie_of(&handshake));
        cookie.map(|_| handshake).ok_or_else(|| forbidden(message))
    }
}

/// Each sign-in has a cookie with an ending of its own, so that several tabs can sign in at once.
pub fn cookie_of(handshake: &Handshake) -> String {
    format!("-{}", handshake.state)
}

pub fn refused(error: anyhow::Error) -> RequestError {
    forbidden(format!("You could not be signed in: {error:#}."))
}
