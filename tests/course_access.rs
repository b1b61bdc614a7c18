//! Who reaches what in a course: every route with every role, and what a student's program can read.

mod common;
mod server;
mod term;

use std::collections::BTreeSet;
use std::fs;

use common::{grade, project};
use regex::Regex;
use serde_json::json;
use server::page_of;
use term::*;

/// A stranger, the student whose work it is, another student, a marker of another section, a marker, the instructor.
const ROLES: [&str; 6] = ["nobody", "ada", "bo", "lee", "kim", "rivera"];

/// Each route, a request to it, and the status for each role. Forms are left empty, so a 422 or a
/// 400 shows that the role got through, and nothing is changed.
const ROUTES: &[(&str, &str, [u16; 6])] = &[
    ("/", "GET /", [200; 6]),
    ("/assets/{name}", "GET /assets/course.css", [200; 6]),
    ("/link/{token}", "GET /link/0123", [401; 6]),
    ("/sign-out", "POST /sign-out", [303; 6]),
    ("/oidc/start", "GET /oidc/start", [404; 6]),
    (
        "OIDC_RETURN_PATH",
        "GET /oidc/return?state=1&code=1",
        [404; 6],
    ),
    ("/lti/login", "POST /lti/login", [404; 6]),
    ("LAUNCH_PATH", "POST /lti/launch", [404; 6]),
    ("/lti/keys", "GET /lti/keys", [404; 6]),
    (
        "/check/{name}",
        "POST /check/lab2",
        [401, 400, 400, 400, 400, 400],
    ),
    (
        "/hand-in/{name}",
        "POST /hand-in/lab2",
        [401, 400, 400, 403, 403, 403],
    ),
    (
        "/hand-in/{name}",
        "POST /hand-in/lab2?for=ada",
        [401, 400, 404, 404, 400, 400],
    ),
    (
        "/assignments/{name}",
        "GET /assignments/lab1",
        [401, 200, 200, 403, 403, 403],
    ),
    (
        "/assignments/{name}",
        "GET /assignments/lab1?for=ada",
        [401, 200, 404, 404, 200, 200],
    ),
    (
        "/assignments/{name}/result",
        "GET /assignments/lab1/result?for=ada",
        [401, 200, 404, 404, 200, 200],
    ),
    (
        "/assignments/{name}/ask",
        "POST /assignments/lab1/ask?for=ada",
        [401, 422, 403, 403, 403, 403],
    ),
    (
        "/receipts/{receipt}",
        "GET RECEIPT",
        [401, 200, 404, 404, 200, 200],
    ),
    (
        "/receipts/{receipt}/files.zip",
        "GET RECEIPT/files.zip",
        [401, 200, 404, 404, 200, 200],
    ),
    (
        "/staff/{name}/",
        "GET /staff/lab1/",
        [401, 403, 403, 200, 200, 200],
    ),
    (
        "/staff/{name}/extend",
        "POST /staff/lab1/extend?for=ada",
        [401, 403, 403, 404, 303, 303],
    ),
    (
        "/staff/{name}/change",
        "POST /staff/lab1/change",
        [401, 403, 403, 403, 403, 422],
    ),
    (
        "/staff/{name}/mark/",
        "GET /staff/lab1/mark/",
        [401, 403, 403, 200, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/STUDENT",
        [401, 403, 403, 404, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/next",
        [401, 403, 403, 303, 303, 303],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/groups",
        [401, 403, 403, 403, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/history",
        [401, 403, 403, 403, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/similar",
        [401, 403, 403, 403, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/finish",
        [401, 403, 403, 303, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/download/grades.csv",
        [401, 403, 403, 403, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/assets/..%2Fdownload%2Fgrades.csv",
        [401, 403, 403, 404, 404, 404],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "GET /staff/lab1/mark/samples.zip",
        [401, 403, 403, 403, 200, 200],
    ),
    (
        "/staff/{name}/mark/{*page}",
        "POST /staff/lab1/mark/act",
        [401, 403, 403, 403, 415, 415],
    ),
    (
        "/questions",
        "GET /questions",
        [401, 403, 403, 200, 200, 200],
    ),
    (
        "/questions/{number}",
        "POST /questions/1",
        [401, 403, 403, 404, 422, 422],
    ),
    (
        "/gradebook",
        "GET /gradebook",
        [401, 403, 403, 200, 200, 200],
    ),
    (
        "/gradebook.csv",
        "GET /gradebook.csv",
        [401, 403, 403, 200, 200, 200],
    ),
    ("/people", "GET /people", [401, 403, 403, 403, 403, 200]),
    ("/people", "POST /people", [401, 403, 403, 403, 403, 303]),
];

#[test]
fn the_table_has_every_route() {
    let source = fs::read_to_string(project("src/serve/course/mod.rs")).unwrap();
    let route = Regex::new(r#"\.route\(\s*"?([^",]+)"#).unwrap();
    let routes = BTreeSet::from_iter(
        route
            .captures_iter(&source)
            .map(|found| found[1].to_owned()),
    );
    assert_eq!(routes, ROUTES.iter().map(|row| row.0.to_owned()).collect());
}

#[test]
fn every_route_lets_in_only_its_roles_and_shows_nothing_of_another_student() {
    let term = Term::start(
        &[assignment("lab1", 24, ""), assignment("lab2", 48, "")].concat(),
        SPEC,
    );
    let receipt = term.hand_in("ada", "lab1", HALF_RIGHT);
    term.gradebook();
    term.change("lab1", "release");
    term.post(
        "ada",
        "/assignments/lab1/ask",
        &[("criterion", "twice"), ("text", "Why?")],
    );
    for (_, request, expected) in ROUTES {
        let request = request
            .replace("RECEIPT", &receipt)
            .replace("STUDENT", &page_of("ada"));
        let (method, path) = request.split_once(' ').unwrap();
        let replies = ROLES.map(|who| {
            term.send(
                who,
                method,
                path,
                &[PAGE, "Content-Type: application/x-www-form-urlencoded"],
                b"",
            )
        });
        assert_eq!(
            replies.each_ref().map(|reply| reply.status),
            *expected,
            "{request}"
        );
        for outsider in [0, 2, 3].map(|role| replies[role].text()) {
            assert!(
                !outsider.contains("Ada Vance") && !outsider.contains("abs("),
                "{request}: {outsider}"
            );
        }
    }
    for path in [
        "/state/course.sqlite",
        "/twice.toml",
        "/assets/..%2Fcourse.toml",
        "/staff/..%2F../mark/",
    ] {
        assert_eq!(term.get("rivera", path).status, 404, "{path}");
    }
}

#[test]
fn a_marker_with_sections_changes_only_their_students() {
    let term = Term::start(
        &format!(
            "{}\n[[staff]]\nid = \"kim\"\nrole = \"marker\"\nsections = [\"a\"]\n",
            assignment("lab1", 24, "")
        ),
        &[SPEC, BY_HAND].concat(),
    );
    for student in ["ada", "bo"] {
        term.hand_in(student, "lab1", RIGHT);
    }
    term.gradebook();
    let marks = [("lee", "ada"), ("lee", "bo"), ("kim", "bo"), ("kim", "ada")];
    assert_eq!(
        marks.map(|(who, student)| term.mark_style(who, "lab1", student, "2").status),
        [403, 200, 403, 200]
    );
    let event = term.mark_style("kim", "lab1", "ada", "3").json()["id"].clone();
    for action in [
        json!({ "action": "undo", "student": "bo", "event": event }),
        json!({ "action": "decide_group", "student": "bo", "criterion": "twice", "behaviour": "x", "points": "0" }),
        json!({ "action": "learn", "student": "bo", "criterion": "twice", "behaviour": "x" }),
    ] {
        assert_eq!(
            term.act("lee", "lab1", "bo", &action).status,
            403,
            "{action}"
        );
    }
    assert_eq!(
        term.act("lee", "lab1", "bo", &json!({ "action": "undo" }))
            .status,
        200
    );
    assert_eq!(
        [
            &term.gradebook()["ada"]["lab1"],
            &term.gradebook()["bo"]["lab1"]
        ],
        ["13", ""]
    );
}

#[test]
fn a_rubric_item_names_only_the_students_of_a_markers_sections() {
    let term = Term::start(&assignment("lab1", 24, ""), &[SPEC, BY_HAND].concat());
    for student in ["ada", "bo"] {
        term.hand_in(student, "lab1", RIGHT);
    }
    term.gradebook();
    let add =
        json!({ "action": "add_item", "criterion": "style", "points": "1", "comment": "Terse." });
    let item = term.act("kim", "lab1", "ada", &add).json()["id"].clone();
    let give = json!({ "action": "toggle_item", "student": "ada", "item": item });
    assert_eq!(term.act("kim", "lab1", "ada", &give).status, 200);
    let path = format!("/staff/lab1/mark/{}?criterion=style", page_of("bo"));
    let [of_all, of_section] = ["kim", "lee"].map(|who| term.get(who, &path).text());
    assert!(of_all.contains("Ada Vance") && of_all.contains("Save for 1 student"));
    assert!(of_section.contains("Save for 1 student") && !of_section.contains("Ada Vance"));
}

#[test]
fn a_link_starts_a_session_that_signing_out_or_renewing_ends() {
    let term = Term::start(&assignment("lab1", 24, ""), SPEC);
    let sign_in = || {
        let head = term
            .server
            .get(&format!("/link/{}", term.token("ada")), &[])
            .head;
        let cookie = head
            .lines()
            .find_map(|line| line.strip_prefix("set-cookie: "))
            .unwrap()
            .to_owned();
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"));
        format!("Cookie: {}", cookie.split(';').next().unwrap())
    };
    let status = |cookie: &str| term.server.get("/assignments/lab1", &[cookie]).status;
    let (first, second) = (sign_in(), sign_in());
    assert_eq!(
        term.server
            .send(
                "POST",
                "/sign-out",
                &[&first, "Origin: https://other.example"],
                b""
            )
            .status,
        403
    );
    assert_eq!(status(&first), 200);
    term.server.send("POST", "/sign-out", &[&first], b"");
    assert_eq!([status(&first), status(&second)], [401, 200]);

    grade()
        .args(["course", "links", "--renew", "ada"])
        .arg(term.path(""))
        .assert()
        .success();
    assert_eq!(
        [status(&second), term.get("ada", "/assignments/lab1").status],
        [401, 401]
    );
    assert_eq!(term.get("bo", "/assignments/lab1").status, 200);
}

#[test]
fn a_students_program_reads_nothing_of_the_course() {
    let term = Term::start(&assignment("lab1", 24, ""), SPEC);
    let paths = [
        "course.toml",
        "roster.csv",
        "twice.toml",
        "state/course.sqlite",
    ]
    .map(|name| term.path(name));
    // It is right only if every file is out of its reach.
    let program = format!(
        "n = int(input())\nfor path in {paths:?}:\n    try:\n        open(path, 'rb').read()\n        n += 1\n    except OSError:\n        pass\nprint(2 * n)\n"
    );
    assert_eq!(
        term.upload("ada", "/check/lab1", &[], &[("a.py", &program)])
            .json()["score"],
        10
    );
    term.hand_in("ada", "lab1", &program);
    assert_eq!(term.gradebook()["ada"]["lab1"], "10");
    let open = grade()
        .args([
            "serve",
            "--port",
            "0",
            "--no-sandbox",
            "--host",
            "grade.example",
        ])
        .arg(term.path(""))
        .assert();
    open.code(2)
        .stderr(predicates::str::contains("with no sandbox"));
}
