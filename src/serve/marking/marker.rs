//! The marker's settings, which the browser keeps in a cookie, and the students as that marker sees them.

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};

use crate::batch::{Review, StudentEntry, StudentResult};
use crate::serve::failure::RequestError;
use crate::serve::guard::cookie;

/// The hexadecimal digits of a student's key, and of the shorter alias that a marker reads.
const KEY_LENGTH: usize = 16;
const ALIAS_LENGTH: usize = 6;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Marker {
    pub name: String,
    /// Whether the marker may change the spec.
    #[serde(skip)]
    pub is_instructor: bool,
    pub anonymous: bool,
    theme: String,
    no_keys: bool,
    /// Whether a course has signed the marker in, so that the name is not theirs to choose.
    #[serde(skip_deserializing)]
    signed_in: bool,
    #[serde(skip_deserializing)]
    has_sections: bool,
    #[serde(skip)]
    only: Option<Arc<HashSet<String>>>,
}

/// Who a course says that the marker is. It comes as an extension of the request.
#[derive(Clone)]
pub struct SignedIn {
    pub name: String,
    /// The ids of the students in the marker's sections, if they were given any.
    pub only: Option<Arc<HashSet<String>>>,
}

/// A student's name or alias, and the address of their page.
#[derive(Serialize)]
pub struct StudentLink {
    pub name: String,
    pub href: String,
}

/// An extension of the requests that come from the instructor.
#[derive(Clone)]
pub struct FromInstructor;

impl<S: Sync> FromRequestParts<S> for Marker {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let own = cookie(&request.headers, "grade");
        let marker = own.and_then(|settings| serde_urlencoded::from_str(settings).ok());
        let mut marker: Self = marker.unwrap_or_default();
        marker.is_instructor = request.extensions.get::<FromInstructor>().is_some();
        if let Some(SignedIn { name, only }) = request.extensions.get().cloned() {
            marker.has_sections = only.is_some();
            (marker.name, marker.only, marker.signed_in) = (name, only, true);
        }
        Ok(marker)
    }
}

impl Marker {
    /// Whether the student is in the marker's sections.
    pub fn marks(&self, id: &str) -> bool {
        self.only.iter().all(|ids| ids.contains(id))
    }

    pub fn link_to(&self, student: &StudentEntry) -> StudentLink {
        let key = key_of(&student.id);
        let name = match student.name.as_str() {
            _ if self.anonymous => format!("Student {}", key[..ALIAS_LENGTH].to_uppercase()),
            "" => student.id.clone(),
            name => name.to_owned(),
        };
        let href = format!("student-{key}");
        StudentLink { name, href }
    }

    /// Links to the student with exactly this id, if they are in the marker's sections.
    pub fn link_to_id(&self, review: &Review, id: &str) -> Option<StudentLink> {
        let student = review.result(id).ok().filter(|_| self.marks(id))?;
        Some(self.link_to(&student.entry))
    }

    /// The class in this marker's order. By id, the order alone would tell who is who.
    pub fn class<'a>(&self, review: &'a Review) -> Vec<&'a StudentResult> {
        let mut students = Vec::from_iter(review.students());
        students.retain(|one| self.marks(&one.entry.id));
        if self.anonymous {
            students.sort_by_cached_key(|student| key_of(&student.entry.id));
        }
        students
    }
}

/// What stands for a student in an address. It shows no id, and stays the same as the class grows.
pub fn key_of(id: &str) -> String {
    blake3::hash(id.as_bytes()).to_hex()[..KEY_LENGTH].to_owned()
}

pub fn position_of(key: &str, class: &[&StudentResult]) -> Result<usize, RequestError> {
    let position = class.iter().position(|one| key_of(&one.entry.id) == key);
    position.ok_or_else(RequestError::not_found)
}
