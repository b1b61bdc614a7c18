//! Running a batch: reruns, interruptions, shards and what it writes.

mod class;
mod common;

use std::fs;
use std::process::Child;
use std::time::{Duration, Instant};

use class::{Class, DUE, LATE, RIGHT, STYLE, WRONG, blackboard};
use predicates::str::contains;

const PUBLISHED: [&str; 5] = [
    "results.json",
    "grades.csv",
    "feedback.csv",
    "review.csv",
    "index.html",
];

fn class_of(size: usize) -> Class {
    let class = Class::with(&format!("{LATE}{STYLE}"));
    let hand_in = |n: usize| {
        let code = if n.is_multiple_of(3) { WRONG } else { RIGHT };
        (
            blackboard(&format!("s{n}"), &format!("{}-30-00", 14 + n % 5)),
            code,
        )
    };
    class.download(&(0..size).map(hand_in).collect::<Vec<_>>());
    class
}

fn assert_same(class: &Class, one: &str, other: &str) {
    for file in PUBLISHED
        .into_iter()
        .chain(["students/s0.html", "students/s1.html"])
    {
        let [one, other] = [one, other].map(|folder| class.read(&format!("{folder}/{file}")));
        assert_eq!(one, other, "{file}");
    }
}

/// A batch into `out` that goes on beside the test.
fn start(class: &Class) -> Child {
    class.start("batch --spec add.toml in --out out --jobs 1")
}

fn wait_for_records(class: &Class, count: usize) {
    let deadline = Instant::now() + Duration::from_secs(300);
    let last = class.path(&format!("out/state/records/s{}.jsonl", count - 1));
    while !last.exists() {
        assert!(Instant::now() < deadline, "the batch saves nothing");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn each_report_is_the_one_that_a_single_grading_gives() {
    let class = Class::with(STYLE);
    class.write("in/ben/add.c", WRONG);
    class.batch("").success();
    let single = common::report(class.path("add.toml"), class.path("in/ben"));
    let mut in_batch = class.student("ben")["report"].take();
    let for_staff = in_batch["criteria"][1].as_object_mut().unwrap();
    assert!(for_staff.shift_remove("behaviour").is_some());
    assert_eq!(in_batch, single);
    let grades = "id,name,style,sum,deductions,pending,score\nben,,,0,0,5,0\n";
    assert_eq!(class.read("out/grades.csv"), grades);
}

#[test]
fn a_rerun_grades_only_what_changed_and_says_whose_score_moved() {
    let class = Class::new();
    class.write("in/ada/add.c", WRONG);
    class.write("in/ben/add.c", RIGHT);
    class.batch("").success();
    let written = |name| fs::metadata(class.path(name)).unwrap().modified().unwrap();
    let page_written = written("out/students/ben.html");

    class.write("in/ada/add.c", RIGHT);
    let run = class.batch("").success();
    run.stdout(contains("(1 graded now, 1 unchanged)"))
        .stdout(contains(
            "ada: 0 -> 10, as the submission changed (sum 0 -> 10)",
        ));
    assert_eq!(written("out/students/ben.html"), page_written);

    class.edit("add.toml", "points = 10", "points = 8");
    class
        .batch("")
        .success()
        .stdout(contains("ben: 10 -> 8, as the spec changed"));
    class
        .batch("--no-cache")
        .success()
        .stdout(contains("(2 graded now, 0 unchanged)"));

    class.write("out/state/records/ada.jsonl", "{\"cut");
    fs::remove_dir_all(class.path("in/ben")).unwrap();
    class
        .batch("")
        .success()
        .stdout(contains("ben: had 8, and is no longer in this batch"));
    assert_eq!(class.scores(), "ada=8");
    assert!(!class.path("out/students/ben.html").exists());
}

#[test]
fn a_hand_in_that_cannot_be_graded_is_no_zero_and_is_tried_again() {
    let class = Class::new();
    class.write("in/ada/add.c", RIGHT);
    class.write("in/ben/add.c", RIGHT);
    let data = fs::File::create(class.path("in/ben/data.txt")).unwrap();
    data.set_len(65 << 20).unwrap();
    class.write("export.csv", "Username,Lab |1\nada,\nben,\n");
    let options = "--gradebook export.csv --zero-missing --scores-so-far";
    let run = class.batch(options).code(2);
    run.stdout(contains(
        "ben: data.txt makes the submission larger than 64 MB",
    ));
    assert_eq!(class.scores(), "ada=10 ben=null");
    assert!(class.read("out/grades.csv").ends_with("ben,,,,,\n"));
    assert!(!class.read("out/gradebook.csv").contains("ben"));

    data.set_len(1).unwrap();
    class
        .batch(options)
        .success()
        .stdout(contains("ben: not graded -> 10"));
}

#[test]
fn a_batch_refuses_to_run_unconfined_unless_told_to() {
    let class = class_of(1);
    let batch = |options| {
        let mut command = class.command(&format!("batch --spec add.toml in --out out {options}"));
        command.env("GRADE_WITHOUT", "bubblewrap,landlock").assert()
    };
    batch("").code(2).stderr(contains("--no-sandbox"));
    batch("--no-sandbox").success();
}

#[test]
fn shards_and_jobs_change_nothing() {
    let class = class_of(5);
    class.write(
        "export.csv",
        "Username,Lab |1\ns0,\ns1,\ns2,\ns3,\ns4,\nabsent,\n",
    );
    let batch = |options: &str| {
        let gradebook = "--gradebook export.csv --scores-so-far --zero-missing";
        class
            .run(&format!("batch --spec add.toml in {gradebook} {options}"))
            .success();
    };
    batch(&format!("{DUE} --out one --jobs 16"));
    for shard in 1..=3 {
        batch(&format!(
            "{DUE} --out part{shard} --jobs 1 --shard {shard}/3"
        ));
    }
    let run = class.run("merge part1 part3 --out out");
    run.code(2).stderr(contains("shard 2/3 is missing"));
    assert!(!class.path("out").exists());

    class.run("merge part3 part1 part2 --out out").success();
    assert_same(&class, "one", "out");
    assert_eq!(
        class.read("one/gradebook.csv"),
        class.read("out/gradebook.csv")
    );
    assert_eq!(class.scores(), "s0=0? s1=10? s2=10? s3=0? s4=7?");

    class
        .run("batch --out out")
        .success()
        .stdout(contains("(0 graded now, 5 unchanged)"));

    batch("--out part2 --forget due");
    let run = class.run("merge part1 part2 part3 --out out");
    run.code(2).stderr(contains("different due times"));
}

#[test]
fn a_shard_that_missed_a_new_submission_is_not_merged() {
    let class = Class::new();
    let shard = |part: u8| format!("batch --spec add.toml in --shard {part}/2 --out part{part}");
    class.write("in/ada.c", RIGHT);
    class.write("in/ben.c", WRONG);
    class.run(&shard(2)).success();
    class.write("in/ben.c", RIGHT);
    class.run(&shard(1)).success();
    let run = class.run("merge part1 part2 --out out");
    run.code(2).stderr(contains("different downloads"));
    class.run(&shard(2)).success();
    class.run("merge part1 part2 --out out").success();
    assert_eq!(class.scores(), "ada=10 ben=10");
}

#[test]
fn a_killed_batch_resumes_and_keeps_every_mark() {
    let class = class_of(8);
    for out in ["one", "out"] {
        class.write(
            &format!("{out}/review.csv"),
            "id,criterion,points\ns7,style,4\n",
        );
    }
    class.run("batch --spec add.toml in --out one").success();
    for count in [1, 3, 8] {
        let mut batch = start(&class);
        wait_for_records(&class, count);
        batch.kill().unwrap();
        batch.wait().unwrap();
    }
    class
        .batch("")
        .success()
        .stdout(contains("(0 graded now, 8 unchanged)"));
    assert_same(&class, "one", "out");
    assert!(class.scores().ends_with("s7=14"));
}

#[test]
fn ctrl_c_saves_no_half_finished_grading() {
    let class = class_of(8);
    let mut batch = start(&class);
    wait_for_records(&class, 1);
    let id = rustix::process::Pid::from_child(&batch);
    rustix::process::kill_process(id, rustix::process::Signal::TERM).unwrap();
    batch.wait().unwrap();
    class.batch("").success();
    assert_eq!(
        class.scores(),
        "s0=0? s1=10? s2=10? s3=0? s4=10? s5=10? s6=0? s7=10?"
    );
}

#[test]
fn a_result_that_cannot_be_saved_stops_the_batch_until_it_can() {
    let class = class_of(2);
    class.write("out/state/records/s1.jsonl/in the way", "");
    class
        .batch("--jobs 1")
        .code(2)
        .stderr(contains("the same command resumes"));
    class
        .run("review out")
        .code(2)
        .stderr(contains("has not finished"));
    fs::remove_dir_all(class.path("out/state/records/s1.jsonl")).unwrap();
    class
        .batch("")
        .success()
        .stdout(contains("(1 graded now, 1 unchanged)"));
}

#[test]
fn a_second_run_on_one_folder_waits_for_the_first() {
    let class = class_of(4);
    let mut first = start(&class);
    wait_for_records(&class, 1);
    class
        .batch("")
        .success()
        .stdout(contains("(0 graded now, 4 unchanged)"));
    assert!(first.wait().unwrap().success());
}

#[test]
fn any_id_gets_its_own_page_and_stays_text() {
    let class = Class::new();
    let ids = [
        "=1+1",
        "Ada",
        "ada",
        "a b",
        "a?b",
        "con",
        "<script>",
        &"x".repeat(300),
    ];
    class.download(&ids.map(|id| (format!("{id}/notes.txt"), "")));
    class.batch("").success();
    let pages = fs::read_dir(class.path("out/students")).unwrap();
    let names = pages.map(|page| {
        page.unwrap()
            .file_name()
            .into_string()
            .unwrap()
            .to_lowercase()
    });
    let names: std::collections::HashSet<String> = names.collect();
    assert_eq!(names.len(), ids.len());
    assert!(!names.contains("con.html"));
    assert!(class.read("out/grades.csv").contains("\n'=1+1,"));
    assert!(class.read("out/index.html").contains("&lt;script&gt;"));
}

#[test]
fn nothing_that_a_student_gets_shows_a_hidden_case() {
    let hidden = "[[criterion]]\nid = 'more'\npoints = 1\nhidden = true\ninput = [8675, 309]\n\
                  check = [{ number = '8984' }]\n";
    let class = Class::with(hidden);
    class.write("in/ada/add.c", WRONG);
    class.batch("").success();
    assert!(class.read("out/results.json").contains("8675"));
    for file in ["out/students/ada.html", "out/feedback.csv"] {
        assert!(!class.read(file).contains("8675"), "{file}");
    }
}

#[test]
fn files_that_a_batch_did_not_write_are_not_replaced() {
    let class = class_of(1);
    class.write("out/index.html", "my course");
    class
        .batch("")
        .code(2)
        .stderr(contains("index.html would be replaced"));
    assert_eq!(class.read("out/index.html"), "my course");
}

#[test]
fn sources_are_exported_for_jplag_and_dolos() {
    let class = Class::new();
    let main = RIGHT.replace("<stdio.h>", "\"add.h\"");
    let project = class::zipped(&[("lab/add.c", &*main), ("lab/add.h", "#include <stdio.h>\n")]);
    class.download(&[
        ("Lab_ada_attempt_2026-03-01-08-00-00_lab.zip", &project[..]),
        ("Lab_ben_attempt_2026-03-01-08-00-00_essay.pdf", b""),
    ]);
    class.batch("--timezone UTC").success();
    let run = class.run("export sources out --out similar").success();
    run.stderr(contains("No source was submitted by ben."));
    assert_eq!(class.read("similar/jplag/ada/add.c"), main);

    let mut zip =
        zip::ZipArchive::new(fs::File::open(class.path("similar/dolos.zip")).unwrap()).unwrap();
    let mut read = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert_eq!(
        read("info.csv"),
        "filename,full_name,created_at\nada.c,ada,2026-03-01 08:00:00 +0000\n"
    );
    assert!(read("ada.c").contains("int main") && read("ada.c").contains("<stdio.h>"));
}

#[test]
fn a_folder_of_the_first_format_still_opens_and_a_later_one_is_left_alone() {
    let class = Class::new();
    class.copy_fixture("format-1");
    class
        .command("review out")
        .write_stdin("2\n\n")
        .assert()
        .success();
    assert_eq!(class.scores(), "ada=12.75 ben=2");
    assert!(
        class
            .read("out/gradebook.csv")
            .contains("\"ada\",\"12.75\"")
    );
    assert!(class.read("out/students/ben.html").contains("scanf"));

    class.edit(
        "out/state/batch.json",
        "\"format_version\":1",
        "\"format_version\":2",
    );
    class.write("in/ada/add.c", RIGHT);
    class
        .run("review out")
        .code(2)
        .stderr(contains("needs a newer grade"));
    class
        .batch("")
        .code(2)
        .stderr(contains("needs a newer grade"));
}
