//! Who sent a request, and what they may reach. A handler that takes a [`Visitor`] serves only
//! people in the course; one that takes [`Staff`] or [`Instructor`] serves only those.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use jiff::Timestamp;
use serde::Deserialize;

use super::guest::{Guest, SESSION};
use super::server::CourseServer;
use crate::course::{
    Assignment, Course, CourseRole, CourseSettings, Person, Request, Store, StudentStanding,
    TermState,
};
use crate::serve::failure::{RequestError, forbidden, missing};
use crate::serve::listener::blocking;
use crate::serve::self_check::rate::client_address;

#[derive(Clone)]
pub struct Visitor {
    pub server: Arc<CourseServer>,
    /// The settings as they were when the request came.
    pub settings: Arc<CourseSettings>,
    pub person: Person,
    pub arrived: Timestamp,
    address: IpAddr,
}

pub struct Staff(pub Visitor);
pub struct Instructor(pub Visitor);

/// The student for whom staff act, as in `?for=ada`.
#[derive(Clone, Deserialize)]
pub struct Whose {
    #[serde(rename = "for")]
    pub student: Option<String>,
}

/// One student on one assignment, as a visitor may see them.
pub struct Work<'a> {
    pub assignment: &'a Assignment,
    pub student: Person,
    pub standing: StudentStanding,
    pub term: TermState,
}

/// Gives the id of the owner of a request's token, or else of its session.
fn signed_in_as(guest: &Guest) -> anyhow::Result<Option<String>> {
    let (store, header) = (&guest.server.course.store, header::AUTHORIZATION);
    let authorization = guest.headers.get(header).and_then(|it| it.to_str().ok());
    match (
        authorization.and_then(|it| it.split_once(' ')),
        guest.cookie(SESSION),
    ) {
        (Some((scheme, token)), _) if scheme.eq_ignore_ascii_case("bearer") => {
            store.owner_of_link(token.trim())
        }
        (_, Some(session)) => store.owner_of_session(session),
        (_, None) => Ok(None),
    }
}

impl FromRequestParts<Arc<CourseServer>> for Visitor {
    type Rejection = RequestError;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<CourseServer>,
    ) -> Result<Self, RequestError> {
        let (arrived, server, headers) =
            (Timestamp::now(), server.clone(), request.headers.clone());
        let peer = request
            .extensions
            .get::<ConnectInfo<SocketAddr>>()
            .ok_or_else(RequestError::not_found)?;
        let address = client_address(peer.ip(), &headers);
        let message = "You are not signed in. Open the course from your LMS, its first page or your personal link.";
        blocking(move || {
            let guest = Guest::new(server, headers);
            let stranger = || RequestError::new(StatusCode::UNAUTHORIZED, message);
            Ok(Self {
                person: guest.person(signed_in_as(&guest)?)?.ok_or_else(stranger)?,
                server: guest.server,
                settings: guest.settings,
                arrived,
                address,
            })
        })
        .await
    }
}

impl FromRequestParts<Arc<CourseServer>> for Staff {
    type Rejection = RequestError;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<CourseServer>,
    ) -> Result<Self, RequestError> {
        let visitor = Visitor::from_request_parts(request, server).await?;
        visitor
            .person
            .is_staff()
            .then_some(Self(visitor))
            .ok_or_else(|| forbidden("This is for the course's staff."))
    }
}

impl FromRequestParts<Arc<CourseServer>> for Instructor {
    type Rejection = RequestError;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<CourseServer>,
    ) -> Result<Self, RequestError> {
        let visitor = Visitor::from_request_parts(request, server).await?;
        (visitor.person.role == CourseRole::Instructor)
            .then_some(Self(visitor))
            .ok_or_else(|| forbidden("This is for the course's instructors."))
    }
}

impl Visitor {
    pub fn course(&self) -> &Course {
        &self.server.course
    }

    pub fn store(&self) -> &Store {
        &self.server.course.store
    }

    /// The term for the students whom the visitor marks.
    pub fn term(&self) -> anyhow::Result<TermState> {
        self.course().term(&self.settings, Some(&self.person))
    }

    /// Lists the people whose work the visitor may see.
    pub fn people(&self) -> anyhow::Result<Vec<Person>> {
        let mut people = self.course().people(&self.settings)?;
        people.retain(|one| self.person.sees(one));
        Ok(people)
    }

    /// Runs `work` on a thread that may block. The cause of a fault may quote a hidden case, so
    /// a student is not told it.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, RequestError> + Send + 'static,
    ) -> Result<T, RequestError> {
        let visitor = self.clone();
        let result = blocking(move || work(&visitor)).await;
        result.map_err(|failure| {
            if self.person.is_staff() {
                failure
            } else {
                failure.kept_from_student()
            }
        })
    }

    pub fn assignment(&self, name: &str) -> Result<&Assignment, RequestError> {
        let found = self.settings.assignment(name);
        found.ok_or_else(|| missing("There is no such assignment."))
    }

    /// Finds a student whose work the visitor may see. Any other is as good as not there.
    pub fn student(&self, id: &str) -> Result<Person, RequestError> {
        let student = self.course().person(&self.settings, id)?;
        student
            .filter(|one| !one.is_staff() && self.person.sees(one))
            .ok_or_else(RequestError::not_found)
    }

    /// Gives the visitor's own work on an assignment or, for staff, that of the student `whose`.
    pub fn work(&self, name: &str, whose: Option<&str>) -> Result<Work<'_>, RequestError> {
        let assignment = self.assignment(name)?;
        let student = match whose {
            None if self.person.is_staff() => {
                return Err(forbidden(
                    "Staff do this for a student: add ?for=ID to the address.",
                ));
            }
            whose => self.student(whose.unwrap_or(&self.person.id))?,
        };
        let term = self
            .course()
            .term_of(&self.settings, &student, &self.person, self.arrived)?;
        let own = term.on(assignment).next();
        let standing = own.ok_or_else(RequestError::not_found)?.1.clone();
        Ok(Work {
            assignment,
            student,
            standing,
            term,
        })
    }

    /// Lists the requests of the students whom the visitor marks.
    pub fn questions(&self) -> Result<Vec<(Request, Person)>, RequestError> {
        let people = self.people()?.into_iter();
        let people: HashMap<String, Person> = people.map(|one| (one.id.clone(), one)).collect();
        let requests = self.store().requests(None)?.into_iter();
        let with_student = |request: Request| {
            let student = people.get(&request.person)?.clone();
            Some((request, student))
        };
        Ok(requests.filter_map(with_student).collect())
    }

    /// Refuses a student before the assignment opens, and from outside an exam's room.
    pub fn check_admitted(&self, work: &Work) -> Result<(), RequestError> {
        let (window, assignment) = (&work.standing.window, work.assignment);
        if self.person.is_staff() {
            return Ok(());
        }
        if let Some(opens) = window.opens.filter(|_| !window.has_opened(self.arrived)) {
            return Err(forbidden(format!(
                "This assignment opens on {}.",
                self.settings.shown(opens)
            )));
        }
        if !window.has_closed(self.arrived) && !assignment.allows(self.address) {
            return Err(forbidden(format!(
                "This exam can be taken only from its own machines, and yours has the address {}.",
                self.address
            )));
        }
        Ok(())
    }
}
