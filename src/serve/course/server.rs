//! What all of a course's requests and threads share.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use axum::Router;

use super::checks::Checks;
use super::intake::Intake;
use crate::course::platform::Platform;
use crate::course::{Course, Machine};

pub struct CourseServer {
    pub course: Course,
    pub machine: Machine,
    pub platform: Platform,
    pub intake: Intake,
    pub checks: Checks,
    /// The marking pages of each assignment that has been opened.
    pub marking: Mutex<HashMap<String, Router>>,
    /// Set to have the LMS asked for its roster soon.
    pub wants_roster: AtomicBool,
    /// The name of the session's cookie. Browsers do not keep the cookies of two ports apart, so each course has its own.
    pub cookie: String,
}

impl CourseServer {
    pub fn new(course: Course, machine: Machine) -> Self {
        Self {
            cookie: format!(
                "grade-{}",
                &course.store.derive("grade cookie name", "")[..8]
            ),
            course,
            machine,
            platform: Platform::default(),
            intake: Intake::new(),
            checks: Checks::new(),
            marking: Mutex::default(),
            wants_roster: AtomicBool::new(false),
        }
    }
}
