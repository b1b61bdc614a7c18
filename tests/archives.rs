//! Zips: what they may hold, their limits, their names, and attempts that belong together.

mod adders;
mod common;

use std::fs;
use std::io::Cursor;

use adders::*;
use common::{folder_with, grade};
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const NAMING: &str =
    "hand_in.naming = { points = 3, archive = 'lab{user}.zip', holds = ['lab{user}.c'] }";

fn nested(levels: usize) -> Vec<u8> {
    (1..levels).fold(zipped(&[("add.c", C)]), |inner, _| {
        zipped(&[("inner.zip", inner)])
    })
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

/// Each file's name and text.
type Attempt<'a> = Vec<(&'a str, String)>;

/// The reports of a Blackboard download, given each student's user name and attempts in order.
fn grade_download(assignment: &Assignment, students: &[(&str, Vec<Attempt>)]) -> Vec<Value> {
    let mut files = Vec::new();
    for (user, attempts) in students {
        for (day, attempt) in attempts.iter().enumerate() {
            let stem = format!("Lab_{user}_attempt_2026-03-0{}-10-00-00", day + 1);
            files.extend(
                attempt
                    .iter()
                    .map(|(name, text)| (format!("{stem}_{name}"), text)),
            );
        }
    }
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (name.as_str(), text))
        .collect();
    let folder = folder_with(&[("download.zip", zipped(&files))]);
    let mut command = grade();
    command.current_dir(&folder).args([
        "batch",
        "download.zip",
        "--jobs",
        "1",
        "--out",
        "out",
        "--spec",
    ]);
    command.arg(assignment.spec()).assert().success();
    let results: Value =
        serde_json::from_slice(&fs::read(folder.path().join("out/results.json")).unwrap()).unwrap();
    let students = results["students"].as_array().unwrap().iter();
    students.map(|student| student["report"].clone()).collect()
}

#[test]
fn clutter_and_wrapping_folders_are_seen_through() {
    let inner = zipped(&[
        ("Lab 1\\src\\add.c", C),
        ("__MACOSX/Lab 1/._add.c", "\0\u{5}"),
        (".vs/x.c", "int main(){}"),
    ]);
    let zip = zipped(&[
        ("hand in/final.ZIP", &inner[..]),
        ("hand in/._final.ZIP", b"\0"),
        ("hand in/add.c", C.as_bytes()),
    ]);
    assert_full_marks(&Assignment::new().grade_file("lab.zip", zip));
}

#[test]
fn names_in_a_dos_code_page_are_read() {
    let zip = replaced(
        &zipped(&[("caf#/add#.c", C), ("b.txt", "")]),
        b"caf#/add#",
        b"caf\x82/add\x82",
    );
    let report = Assignment::with("hand_in.files = ['add.c']").grade_file("lab.zip", zip);
    assert_full_marks(&report);
    assert_noted(&report, "addé.c");
}

#[test]
fn a_path_that_leaves_its_folder_is_refused_by_name() {
    for path in [
        "../out.c",
        "a/../../out.c",
        "..\\out.c",
        "/tmp/out.c",
        "C:\\out.c",
    ] {
        let report = Assignment::new().grade_file("lab.zip", zipped(&[("add.c", C), (path, C)]));
        assert_not_built(&report, "lab.zip holds a path that leaves its folder");
        assert_not_built(&report, "out.c");
    }
}

#[test]
fn a_link_that_leaves_its_folder_is_refused_by_name() {
    for target in ["../../solution.c", "/solution.c"] {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.add_symlink("src/add.c", target, SimpleFileOptions::default())
            .unwrap();
        let report = Assignment::new().grade_file("lab.zip", zip.finish().unwrap().into_inner());
        assert_not_built(
            &report,
            "lab.zip holds a link that leaves its folder: src/add.c",
        );
    }
}

#[test]
fn each_limit_is_named() {
    let assignment = Assignment::new();
    assert_full_marks(&assignment.grade_file("lab.zip", nested(3)));
    assert_not_built(&assignment.grade_file("lab.zip", nested(4)), "3 levels");
    let deep = format!("{}add.c", "a/".repeat(40));
    assert_not_built(
        &assignment.grade_file("lab.zip", zipped(&[(&deep, C)])),
        "32 deep",
    );

    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..=10_000).for_each(|number| many.start_file(format!("{number}.txt"), stored).unwrap());
    assert_not_built(
        &assignment.grade_file("lab.zip", many.finish().unwrap().into_inner()),
        "10000 files",
    );
}

#[test]
fn a_zip_s_sizes_are_checked_first_and_never_trusted() {
    let size: u32 = 0x01_2345;
    let with_size = |name: &str, claimed: u32| {
        let zip = zipped(&[(name, &vec![0; size as usize][..]), ("add.c", C.as_bytes())]);
        Assignment::new().grade_file(
            "lab.zip",
            replaced(&zip, &size.to_le_bytes(), &claimed.to_le_bytes()),
        )
    };
    assert_not_built(
        &with_size("zeros", 1 << 30),
        "lab.zip unpacks to more than 64 MB",
    );
    assert_not_built(&with_size("zeros", 10), "lab.zip cannot be unpacked");
    assert_full_marks(&with_size("demo.mp4", 1 << 30));
}

#[test]
fn a_damaged_zip_costs_only_what_it_holds() {
    let zip = zipped(&[("add.c", C)]);
    let damaged = &zip[..zip.len() / 2];
    assert_not_built(
        &Assignment::new().grade_file("lab.zip", damaged),
        "lab.zip cannot be unpacked",
    );
    let report = Assignment::new().grade_folder(&[("lab.zip", damaged), ("add.c", C.as_bytes())]);
    assert_full_marks(&report);
    assert_noted(&report, "lab.zip cannot be unpacked");
}

#[test]
fn an_archive_of_another_kind_gets_no_zero() {
    Assignment::new().cannot_grade(&[("lab.7z", "7z")], &["lab.7z", "not a zip"]);
    Assignment::new().cannot_grade(&[("lab.zip", "Rar!")], &["lab.zip", "not a zip"]);
}

#[test]
fn the_naming_rule_applies_to_an_archive() {
    let assignment = Assignment::with(NAMING);
    for (archive, inside, score) in [
        ("labkim2.zip", "labkim2.c", 10),
        ("LabKim2.ZIP", "labkim2/labKIM2.c", 10),
        ("labkim2-1.zip", "labkim2.c", 10),
        ("My Program (1).zip", "labkim2.c", 7),
        ("labkim2.zip", "main.c", 7),
        ("labkim2.zip", "lablee7.c", 7),
        ("lab.zip", "lab.c", 7),
    ] {
        let report = assignment.grade_file(archive, zipped(&[(inside, C)]));
        assert_eq!(
            report["score"], score,
            "{archive} with {inside}: {report:#}"
        );
        assert_eq!(report["deductions"][0]["id"] == "naming", score == 7);
    }
}

#[test]
fn a_bare_file_is_judged_by_name_only_as_an_upload() {
    let assignment = Assignment::with(NAMING);
    let report = assignment.grade_file("labkim2.c", C);
    assert_full_marks(&report);
    assert_noted(&report, "3 points are at stake");
    let reports = grade_download(
        &assignment,
        &[("kim2", vec![vec![("labkim2.c", C.into())]])],
    );
    assert_eq!(reports[0]["score"], 7);
}

/// With so many builds, the later ones also go through the shared javac.
#[test]
fn an_earlier_attempt_supplies_only_what_the_latest_lacks() {
    let settings = "hand_in = { files = ['Main.java', 'Adder.java'], earlier_attempts = true }\nbuild.main = 'Main'";
    let main = || ("Main.java", JAVA_MAIN.to_owned());
    let adder = || ("Adder.java", JAVA_ADDER.to_owned());
    let wrong_adder = || ("Adder.java", wrong(JAVA_ADDER));
    let all_in_one = (
        "Sum.java",
        JAVA_MAIN.replace("Main", "Sum") + &JAVA_ADDER.replace("public ", ""),
    );
    let tests_itself = JAVA_ADDER.replace(
        "} }",
        "} public static void main(String[] x) { add(1, 2); } }",
    );
    let students = [
        ("a", vec![vec![main(), wrong_adder()], vec![adder()]]),
        ("b", vec![vec![wrong_adder()], vec![adder()], vec![main()]]),
        ("c", vec![vec![main(), wrong_adder()], vec![all_in_one]]),
        ("d", vec![vec![main()], vec![("Adder.java", tests_itself)]]),
        ("e", vec![vec![main()]]),
        ("f", vec![vec![main(), adder()], vec![wrong_adder()]]),
    ];
    let reports = grade_download(&Assignment::with(settings), &students);
    reports[..4].iter().for_each(assert_full_marks);
    assert_noted(&reports[0], "Main.java was taken from an earlier attempt");
    assert_not_built(&reports[4], "Main.java:4");
    assert_eq!(reports[5]["score"], 0);
}
