//! A course's server. Each route names in its arguments who may use it: see `access`.

mod access;
mod background;
mod checking;
mod checks;
mod class_pages;
mod guest;
mod hand_in;
mod intake;
mod lti;
mod marking;
mod page;
mod questions;
mod server;
mod sign_in;
mod staff_pages;
mod student_pages;

use std::path::Path;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, ensure};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{any, get, post};

use super::failure::RequestError;
use super::guard::Address;
use super::listener::listen;
use crate::built_in::sample_course;
use crate::course::platform::{LAUNCH_PATH, OIDC_RETURN_PATH, Site};
use crate::course::{Course, Machine};
use crate::parallel::{self, new_thread};
use crate::process::{Cancel, SandboxOptions};
use server::CourseServer;

/// Serves the course in `folder` until `stop` is cancelled.
pub fn run_course(
    folder: &Path,
    sandbox: SandboxOptions,
    address: Address,
    stop: &Cancel,
) -> Result<()> {
    let advice = format!(
        "The course runs at this address. `grade course links {}` gives each person's link.",
        folder.display()
    );
    run(Course::open(folder)?, sandbox, address, stop, |_, _| {
        Ok(advice)
    })
}

pub fn run_sample_course(
    course: Course,
    sandbox: SandboxOptions,
    address: Address,
    stop: &Cancel,
) -> Result<()> {
    run(course, sandbox, address, stop, |course, root| {
        let tokens = course
            .store
            .link_tokens(&[sample_course::STUDENT, sample_course::INSTRUCTOR])?;
        // Two names for this machine, so that one browser can be both people.
        let other = root.replace("127.0.0.1", "localhost");
        Ok(format!(
            "As a student:       {root}/link/{}\nAs the instructor:  {other}/link/{}",
            tokens[0], tokens[1]
        ))
    })
}

fn run(
    course: Course,
    sandbox: SandboxOptions,
    mut address: Address,
    stop: &Cancel,
    advice: impl FnOnce(&Course, &str) -> Result<String>,
) -> Result<()> {
    // Half of the cores grade the class, so that students' own checks are never held up for long.
    let machine = Machine {
        sandbox,
        jobs: parallel::cores().div_ceil(2),
        cancel: stop.clone(),
    };
    let own_site = course.settings().url.as_deref().map(Site::of).transpose()?;
    address.names.extend(own_site.map(|site| site.host));
    let confines = course.sandbox(&machine)?.confines();
    ensure!(
        confines || !address.is_public(),
        "with no sandbox, any student could read the course and change its grades; \
         `grade doctor` says how to get one, or leave out --listen, --host and `url`"
    );
    let server = Arc::new(CourseServer::new(course, machine));
    thread::scope(|scope| {
        let serve = || {
            for _ in 0..parallel::cores() {
                new_thread().spawn_scoped(scope, || server.checks.line.queue.work())?;
            }
            new_thread().spawn_scoped(scope, || background::keep_grading(&server))?;
            new_thread().spawn_scoped(scope, || background::keep_lms_current(&server))?;
            let announce = |root: &str| {
                server.course.store.set_last_address(root)?;
                advice(&server.course, root)
            };
            listen(routes(server.clone()), address, "", announce, stop)
        };
        let served = serve();
        stop.cancel();
        server.checks.close();
        served
    })
}

fn routes(server: Arc<CourseServer>) -> Router {
    let uploads = Router::new()
        .route("/check/{name}", post(checking::check_upload))
        .route("/hand-in/{name}", post(hand_in::take))
        .layer(DefaultBodyLimit::disable());
    Router::new()
        .route("/", get(sign_in::home))
        .route("/assets/{name}", get(super::assets::named))
        .route("/link/{token}", get(sign_in::by_link))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/oidc/start", get(sign_in::start_oidc))
        .route(OIDC_RETURN_PATH, get(sign_in::finish_oidc))
        .route("/lti/login", get(lti::login).post(lti::login))
        .route(LAUNCH_PATH, post(lti::launch))
        .route("/lti/keys", get(lti::keys))
        .route("/assignments/{name}", get(student_pages::assignment))
        .route("/assignments/{name}/result", get(student_pages::result))
        .route("/assignments/{name}/ask", post(questions::ask))
        .route("/receipts/{receipt}", get(hand_in::receipt))
        .route("/receipts/{receipt}/files.zip", get(hand_in::files))
        .route("/staff/{name}/", get(staff_pages::assignment))
        .route("/staff/{name}/extend", post(staff_pages::extend))
        .route("/staff/{name}/change", post(staff_pages::change))
        .route("/staff/{name}/mark/", any(marking::forward))
        .route("/staff/{name}/mark/{*page}", any(marking::forward))
        .route("/questions", get(questions::list))
        .route("/questions/{number}", post(questions::answer))
        .route("/gradebook", get(class_pages::gradebook))
        .route("/gradebook.csv", get(class_pages::gradebook_csv))
        .route(
            "/people",
            get(class_pages::people).post(class_pages::fetch_members),
        )
        .merge(uploads)
        .fallback(async || RequestError::not_found())
        .with_state(server)
}
