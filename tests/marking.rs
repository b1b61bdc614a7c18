//! `grade serve DIR`, as a client sees it. The pages' behaviour is tested in `tests/browser`.

mod common;
mod server;

use std::fs;
use std::io::Cursor;

use common::{folder_with, grade};
use predicates::str::contains;
use regex::Regex;
use serde_json::{Value, json};
use server::{Reply, Server};
use tempfile::TempDir;

const SPEC: &str = r#"
format = 1
solution = "model.py"

[[criterion]]
id = "twice"
points = 2
hidden = true
cases = [{ n = 271828 }, { n = 8 }, { n = 11 }]
input = ["{{ n }}"]
check = [{ number = "2 * n" }]

[[criterion]]
id = "style"
points = 4
review = true
"#;
const CORRECT: &str = "print(2 * int(input()))\n";
const FAULTY: &str = "# By Bo Okoro <script>\nprint(3 * int(input('Bo asks: ')))\n";

fn class() -> (TempDir, Server) {
    let folder = folder_with(&[
        ("twice.toml", SPEC),
        ("model.py", CORRECT),
        ("in/Ada Vance_5001_assignsubmission_file/twice.py", CORRECT),
        ("in/Bo Okoro_5002_assignsubmission_file/okoro_bo.py", FAULTY),
    ]);
    let batch = ["batch", "--spec", "twice.toml", "in", "--out", "out"];
    grade().current_dir(&folder).args(batch).assert().success();
    let server = Server::start(folder.path(), &["out"]);
    (folder, server)
}

fn cookie(marker: &str) -> String {
    format!("Cookie: other=1; grade=name={marker}")
}

fn next(server: &Server, marker: &str) -> String {
    let head = server.get("next", &[&cookie(marker)]).head;
    Regex::new(r"location: (\S+)")
        .unwrap()
        .captures(&head)
        .unwrap()[1]
        .to_owned()
}

/// What the class's page would send back with a change.
fn seen(server: &Server) -> Value {
    let page = server.get("", &[]).text();
    let seen = &Regex::new(r#"data-seen="([^"]*)""#)
        .unwrap()
        .captures(&page)
        .unwrap()[1];
    serde_json::from_str(&seen.replace("&quot;", "\"")).unwrap()
}

fn act(server: &Server, request: &str, seen: &Value, action: Value) -> Reply {
    let body = json!({ "request": request, "seen": seen, "action": action }).to_string();
    let headers = ["Content-Type: application/json", &cookie("Kim")];
    server.send("POST", "act", &headers, body.as_bytes())
}

fn mark(student: &str, criterion: &str, points: &str, comment: &str) -> Value {
    json!({ "action": "set_mark", "student": student, "criterion": criterion, "points": points, "comment": comment })
}

#[test]
fn nothing_is_served_without_the_secret_or_from_outside_the_batch() {
    let (folder, server) = class();
    let wrong = format!("/{}/", "0".repeat(32));
    for path in ["/", "/download/grades.csv", "/assets/style.css", &wrong] {
        assert_eq!(server.get(path, &[]).status, 403, "{path}");
    }
    assert_eq!(server.send("POST", "/act", &[], b"").status, 403);
    assert_eq!(
        server
            .send("POST", "act", &["Origin: http://other.example"], b"")
            .status,
        403
    );
    assert_eq!(server.get("", &["Host: other.example"]).status, 403);

    std::os::unix::fs::symlink("../twice.toml", folder.path().join("out/link.csv")).unwrap();
    for path in [
        "download/..%2Ftwice.toml",
        "download/../twice.toml",
        "download/link.csv",
        "assets/..%2Fgrades.csv",
        "student-..%2F",
    ] {
        assert_eq!(server.get(path, &[]).status, 404, "{path}");
    }
}

#[test]
fn an_acknowledged_mark_outlives_a_crash_and_is_not_saved_twice() {
    let (folder, server) = class();
    let comment = json!({ "action": "add_comment", "student": "5001", "file": "twice.py", "line": 1, "text": "Neat <b>" });
    let before = seen(&server);
    let ids = [0, 1].map(|_| act(&server, "one", &before, comment.clone()).json()["id"].clone());
    assert!(ids[0].is_string() && ids[0] == ids[1]);
    assert_eq!(
        act(&server, "two", &before, mark("5001", "style", "3,5", "")).status,
        200
    );
    drop(server);

    let server = Server::start(folder.path(), &["out"]);
    assert!(
        server
            .get("download/grades.csv", &[])
            .text()
            .contains("5001,Ada Vance,2,3.5,")
    );
    let mut pages =
        zip::ZipArchive::new(Cursor::new(server.get("download/students.zip", &[]).body)).unwrap();
    let [ada, bo] =
        [0, 1].map(|index| std::io::read_to_string(pages.by_index(index).unwrap()).unwrap());
    assert_eq!(
        ada.matches("<strong>Kim:</strong> Neat &lt;b&gt;").count(),
        1
    );
    assert!(bo.contains("Bo Okoro") && !bo.contains("271828"));
}

#[test]
fn a_mark_from_the_terminal_is_not_overwritten_unseen() {
    let (folder, server) = class();
    let before = seen(&server);
    let review = "review out --as Lou --student 5001 --criterion style --points 1";
    grade()
        .current_dir(&folder)
        .args(review.split(' '))
        .assert()
        .success();
    let refused = act(&server, "one", &before, mark("5001", "style", "4", ""));
    assert!(
        refused.status == 409 && refused.text().contains("Lou"),
        "{}",
        refused.text()
    );
    assert_eq!(
        act(
            &server,
            "two",
            &seen(&server),
            mark("5001", "style", "4", "")
        )
        .status,
        200
    );
    assert_eq!(
        act(
            &server,
            "three",
            &seen(&server),
            mark("5001", "style", "5", "")
        )
        .status,
        422
    );
}

#[test]
fn markers_are_kept_apart_and_may_mark_anonymously() {
    let (_folder, server) = class();
    let (kim, lou) = (next(&server, "Kim"), next(&server, "Lou"));
    assert!(kim != lou && next(&server, "Max") == "finish");

    let lou = lou.replace("style", "twice");
    let named = server.get(&lou, &[&cookie("Lou")]).text();
    for wanted in ["Bo Okoro &lt;script&gt;", "271828", "Hidden case"] {
        assert!(named.contains(wanted), "{wanted}");
    }
    let tags = Regex::new("<[^>]*>").unwrap();
    for path in [&lou, "", "groups?criterion=twice", "finish"] {
        let page = server.get(path, &[&cookie("Lou&anonymous=true")]);
        let text = tags.replace_all(&page.text(), " ").to_lowercase();
        assert_eq!(page.status, 200);
        assert!(
            !["okoro", " bo ", "5002"]
                .iter()
                .any(|name| text.contains(name)),
            "{path}: {text}"
        );
    }
}

#[test]
fn an_overruled_grade_becomes_a_sample_that_verify_tests() {
    let (folder, server) = class();
    assert_eq!(
        act(
            &server,
            "one",
            &seen(&server),
            mark("5002", "twice", "2", "")
        )
        .status,
        422
    );
    assert_eq!(
        act(
            &server,
            "two",
            &seen(&server),
            mark("5002", "twice", "2", "Allowed.")
        )
        .status,
        200
    );
    let zip = zip::ZipArchive::new(Cursor::new(server.get("samples.zip", &[]).body));
    zip.unwrap().extract(&folder).unwrap();
    let samples = fs::read_to_string(folder.path().join("samples.toml")).unwrap();
    fs::write(folder.path().join("twice.toml"), format!("{SPEC}{samples}")).unwrap();
    let verify = grade()
        .current_dir(&folder)
        .args(["verify", "--spec", "twice.toml"])
        .assert();
    verify.code(1).stdout(contains("is not graded as listed"));
}

#[test]
fn ctrl_c_brings_the_files_up_to_date() {
    let (folder, mut server) = class();
    act(
        &server,
        "one",
        &seen(&server),
        mark("5001", "style", "2.5", ""),
    );
    let pid = rustix::process::Pid::from_child(&server.child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert!(server.child.wait().unwrap().success());
    let grades = fs::read_to_string(folder.path().join("out/grades.csv")).unwrap();
    assert!(grades.contains("5001,Ada Vance,2,2.5,"), "{grades}");
}
