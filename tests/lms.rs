//! Each LMS's download, and the lateness of what is in it.

mod class;
mod common;

use class::{Class, DUE, LATE, RIGHT, WRONG, blackboard, zipped};
use predicates::prelude::*;
use predicates::str::contains;

const NAMING: &str = "hand_in.naming = { points = 2, archive = 'lab{user}.zip' }\n";

#[test]
fn blackboard_is_read_by_its_receipts_and_the_latest_attempt_counts() {
    let class = Class::new();
    let receipt = "Naam: Zoë (Zo) O'Neil, Jr. (z_oneil)\r\nComments:\r\nFiles:\r\n\
        \tOriginal filename: theirs.c\r\n\tFilename: lost.c\r\n\r\n\
        Bestanden:\r\n\tOorspronkelijk: my attempt (1).c\r\n\tBestandsnaam: x81.c\r\n";
    class.download(&[
        ("Lab_1_z_oneil_attempt_2026-03-01-09-00-00.txt", receipt),
        ("x81.c", RIGHT),
        ("lost.c", RIGHT),
        (&blackboard("00_7.b", "08-00-00"), RIGHT),
        (&blackboard("00_7.b", "16-00-00"), WRONG),
        (
            "Lab_1_00_7.b_attempt_2026-03-01-16-00-00_notes.txt",
            "Name: Eve (eve)",
        ),
        (&blackboard("cy", "08-00-00"), RIGHT),
        (
            "Lab_1_cy_attempt_2026-03-01-18-00-00.txt",
            "Name: Cy (cy)\nFiles:\nNo files.\n",
        ),
    ]);
    let run = class.batch("--timezone America/Chicago").success();
    run.stdout(contains("Files that belong to nobody\n  lost.c\n"))
        .stdout(contains(
            "cy: The last attempt has no file, so attempt 1 counts.",
        ));
    assert_eq!(class.scores(), "00_7.b=0 cy=10? z_oneil=10");
    let student = class.student("z_oneil");
    assert_eq!(student["name"], "Zoë (Zo) O'Neil, Jr.");
    assert_eq!(student["submitted_at"], "2026-03-01T15:00:00Z");
}

#[test]
fn a_missing_file_comes_from_an_earlier_attempt_only_where_the_spec_says_so() {
    let class = Class::new();
    let main = RIGHT.replace("<stdio.h>", "\"add.h\"");
    class.download(&[
        (
            "Lab_ada_attempt_2026-03-01-08-00-00_add.h",
            "#include <stdio.h>\n",
        ),
        ("Lab_ada_attempt_2026-03-01-09-00-00_add.c", &main),
    ]);
    class
        .batch("")
        .success()
        .stdout(contains("No program to run\n  ada"));
    class.set_spec("hand_in.earlier_attempts = true\n");
    class.batch("").success();
    assert_eq!(class.scores(), "ada=10");
}

#[test]
fn canvas_renaming_is_undone_and_a_late_hand_in_waits() {
    let class = Class::with(&format!(
        "{LATE}hand_in.naming = {{ points = 2, holds = ['add.c'] }}\n"
    ));
    class.download(&[
        ("vanceada_11_901_add-1.c", RIGHT),
        (
            "müllerbjörn_LATE_12_902_add-0c5e6f0a-1b2c-4d3e-8f90-a1b2c3d4e5f6.c",
            RIGHT,
        ),
        ("itosam_13_903_20041170_add.c", RIGHT),
        ("lindnoor_14_link.html", "<a>"),
        ("anon_Xy3k_905_add.c", RIGHT),
    ]);
    let run = class.batch(DUE).success();
    run.stdout(contains("14: No file was submitted"))
        .stdout(contains("Lateness to decide\n  12: The time"));
    assert_eq!(class.scores(), "11=10 12=10? 13=8 14=0? anon_Xy3k=10");

    class.write("times.csv", "id,submitted\n12,2026-03-01 18:30\n");
    class
        .batch(&format!("{DUE} --extensions times.csv"))
        .success();
    class
        .run("review out --student 14 --criterion other --points 0")
        .success();
    assert_eq!(class.scores(), "11=10 12=8 13=8 14=0 anon_Xy3k=10");
}

#[test]
fn moodle_is_read_in_folders_and_flat_with_times_from_the_worksheet() {
    let class = Class::with(LATE);
    class.download(&[
        ("all/Ada Vance_21_assignsubmission_file/src/add.c", RIGHT),
        (
            "all/Ada Vance_21_assignsubmission_onlinetext/onlinetext.html",
            "hello",
        ),
        ("all/Ben Ito_22_assignsubmission_file_/add.c", RIGHT),
        ("all/Cy Lind_23_assignsubmission_file_add.c", RIGHT),
        ("all/Participant_24_assignsubmission_file/add.c", RIGHT),
    ]);
    class.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Last modified (submission)\n\
         Participant 21,Ada Vance,Submitted,,\"Sunday, March 1, 2026, 5:00 PM\"\n\
         Participant 22,Ben Ito,Submitted,,\"Sunday, 1 March 2026, 6:01 PM\"\n\
         Participant 23,Cy Lind,\"Submitted - Extension granted until: Monday, 2 March 2026, 5:00 PM\",,\
         \"Monday, 2 March 2026, 9:00 AM\"\n\
         Participant 24,,Submitted,,-\n",
    );
    class
        .batch(&format!("{DUE} --gradebook sheet.csv"))
        .success();
    assert_eq!(class.scores(), "21=10 22=8 23=10 24=10?");
}

#[test]
fn brightspace_times_are_read_without_a_colon() {
    let class = Class::with(LATE);
    class.download(&[
        ("Lab 1/index.html", "comments"),
        (
            "Lab 1/31-88 - Anne-Marie Diaz - Roy - Mar 1, 2026 1005 AM/add.c",
            RIGHT,
        ),
        (
            "Lab 1/31-88 - Anne-Marie Diaz - Roy - Mar 1, 2026 926 AM/add.c",
            WRONG,
        ),
        (
            "Lab 1/32-88 - Ben Ito - Mar 1, 2026 5:01 PM - my - add.c",
            RIGHT,
        ),
        ("Lab 1/33-88 - Cy Lind - 1 mrt. 2026 0900/add.c", WRONG),
        ("Lab 1/33-88 - Cy Lind - 28 feb. 2026 0900/add.c", RIGHT),
    ]);
    let run = class.batch(DUE).code(2);
    run.stdout(contains("33: the dates of its 2 attempts cannot be read"))
        .stdout(contains("nobody").not());
    assert_eq!(class.scores(), "31=10 32=9 33=null");
    assert_eq!(class.student("31")["name"], "Anne-Marie Diaz - Roy");
}

#[test]
fn a_plain_folder_has_a_folder_or_a_file_for_each_student() {
    let class = Class::with(NAMING);
    class.write("in/ada/add.c", RIGHT);
    class.write("in/ada/.git/old.c", WRONG);
    for name in ["in/ada/demo.mp4", "in/ada/node_modules/big"] {
        class.write(name, "");
        let file = std::fs::File::create(class.path(name)).unwrap();
        file.set_len(100 << 20).unwrap();
    }
    class.write("in/ben_2026_11_lab.c", RIGHT);
    class.write("in/cy_2026_11_lab.c", WRONG);
    class.write("in/di/My Program.zip", zipped(&[("add.c", RIGHT)]));
    class.write("in/README.md", "");
    class.write("in/.DS_Store", "");
    class
        .batch("")
        .success()
        .stdout(contains("nobody\n  README.md\n\n"));
    assert_eq!(
        class.scores(),
        "ada=10 ben_2026_11_lab=10 cy_2026_11_lab=0 di=8"
    );
}

#[test]
fn a_lone_folder_is_a_wrapper_only_when_it_holds_a_class() {
    let class = Class::new();
    class.download(&[("class/ada/add.c", RIGHT), ("class/ben.c", WRONG)]);
    class.batch("").success();
    assert_eq!(class.scores(), "ada=10 ben=0");
    class.download(&[("ada/src/add.c", RIGHT), ("ada/bin/note", "")]);
    class.batch("").success();
    assert_eq!(class.scores(), "ada=10");
}

#[test]
fn an_unpacked_download_is_the_same_as_its_zip() {
    let class = Class::new();
    let name = blackboard("ada", "08-00-00");
    class.download(&[(&name, RIGHT)]);
    class.batch("").success();
    class.write(&format!("unpacked/gradebook_CS1/{name}"), RIGHT);
    let run = class
        .run("batch --spec add.toml unpacked --out out")
        .success();
    run.stdout(contains("from Blackboard (0 graded now, 1 unchanged)"));
}

#[test]
fn lateness_is_elapsed_time_with_extensions() {
    let class = Class::with(LATE);
    let files = [
        ("007", "19-00-00"),
        ("ada", "17-00-00"),
        ("ben", "17-00-01"),
        ("cy", "19-00-00"),
    ];
    let mut files = files
        .map(|(user, clock)| (blackboard(user, clock), RIGHT))
        .to_vec();
    // The clocks go forward that night, so this is two hours after 1:00.
    files.push((
        "Lab_1_di_attempt_2026-03-08-04-00-00_add.c".to_owned(),
        RIGHT,
    ));
    class.download(&files);
    class
        .batch("")
        .success()
        .stdout(contains("Lateness was not judged"));
    assert_eq!(class.scores(), "007=10 ada=10 ben=10 cy=10 di=10");

    class.write(
        "more.csv",
        "\u{FEFF}Extensions;;\r\nID;Extra hours;Due\r\n7;1,5;\r\n\r\nCY;;01.03.2026 19:00\r\n\
         di;;2026-03-08T01:00\r\nzed;1;\r\n",
    );
    let run =
        class.batch("--due 2026-03-01T23:00Z --timezone America/Chicago --extensions more.csv");
    run.success()
        .stdout(contains("ben: 10 -> 9, as the lateness changed"))
        .stdout(contains("Row 7 of the extensions is for zed"));
    assert_eq!(class.scores(), "007=9 ada=10 ben=9 cy=10 di=8");
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let class = Class::with(LATE);
    let refused = |options: &str, message: &str| {
        class.batch(options).code(2).stderr(contains(message));
        assert!(!class.path("out").exists());
    };
    refused("", "cannot open in");
    class.write("in", "PK\x03\x04 cut short");
    refused("", "neither a folder nor a whole zip");
    class.download(&[("notes.txt", "")]);
    refused("", "holds no submission");

    class.download(&[(blackboard("ada", "08-00-00"), RIGHT)]);
    refused("--due 2026-03-01", "no time of day");
    refused("--timezone Mars/Olympus", "no time zone");
    refused("--shard 0/4", "from 1 to N");
    for (table, message) in [
        (
            "id,due\nada,3/4/2026 17:00\n",
            "row 2: `3/4/2026 17:00` could be on",
        ),
        ("id,extra_days\nada,1\nAda,2\n", "rows 2 and 3 are both for"),
        ("id,extra_days\nada,-1\n", "not a number of days"),
        ("who,when\n", "it needs a header"),
    ] {
        class.write("more.csv", table);
        refused("--extensions more.csv", message);
    }

    class.write(
        "both/download.zip",
        std::fs::read(class.path("in")).unwrap(),
    );
    let run = class.run("batch --spec add.toml both --out out");
    run.code(2)
        .stderr(contains("is a Blackboard download: name that file"));
}
