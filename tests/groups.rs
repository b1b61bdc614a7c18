//! Group submissions, unusual worksheets and exports, and feedback that goes back as a zip.

mod class;
mod common;

use class::{Class, RIGHT, STYLE, WRONG};
use predicates::str::contains;

const UPLOAD: &str = "out/gradebook.csv";

fn moodle(name: &str) -> String {
    format!("{name}_assignsubmission_file/add.c")
}

/// The last cell of each row of the upload, as `10 0`.
fn uploaded(class: &Class) -> String {
    let text = class.read(UPLOAD);
    let rows = text.lines().skip(1).filter(|row| !row.starts_with(' '));
    Vec::from_iter(rows.map(|row| row.rsplit([',', ';']).next().unwrap())).join(" ")
}

fn feedback_names(class: &Class) -> Vec<String> {
    let file = std::fs::File::open(class.path("out/lms-feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let name = |index| {
        let mut page = zip.by_index(index).unwrap();
        assert!(
            std::io::read_to_string(&mut page)
                .unwrap()
                .contains("scanf")
        );
        page.name().unwrap().into_owned()
    };
    (0..count).map(name).collect()
}

#[test]
fn a_moodle_group_reaches_its_members_and_not_the_student_with_its_number() {
    let class = Class::new();
    class.download(&[
        (moodle("Otters 1_71"), RIGHT),
        (moodle("Ben's herons_22"), WRONG),
    ]);
    let rows = [
        (21, "Ada Vance", "Otters_1"),
        (22, "Ben Ito", "Otters_1"),
        (23, "Cy Lind", "Ben's herons"),
    ];
    let named = rows.map(|(id, name, group)| format!("Participant {id},{name},{group},\n"));
    let anonymous = rows.map(|(id, _, group)| format!("Participant {id},{group},\n"));
    for sheet in [
        format!("Identifier,Group,Grade\n{}", anonymous.concat()),
        format!("Identifier,Full name,Group,Grade\n{}", named.concat()),
    ] {
        class.write("sheet.csv", sheet);
        class
            .batch("--gradebook sheet.csv --zero-missing")
            .success();
        assert_eq!(uploaded(&class), "10 10 0");
    }
    assert!(class.read("out/feedback.csv").contains("\n71,Ben Ito,"));
    class
        .run("review out --student 'ito, ben' --criterion sum --points 7 --comment Why")
        .success();
    assert_eq!(uploaded(&class), "7 7 0");

    // A group that the worksheet lacks, and the older layout with a copy for each member.
    class.download(&[
        (moodle("Ada's owls_21"), WRONG),
        (moodle("Otters 1-Ben Ito_22"), RIGHT),
    ]);
    class.batch("").success().stdout(contains(
        "21: The gradebook's row with this number is in the group",
    ));
    assert!(
        class.read(UPLOAD).contains("Ben Ito,Otters_1,10\n")
            && !class.read(UPLOAD).contains("Cy Lind")
    );
}

#[test]
fn a_canvas_group_zeroes_nobody_and_is_shared_out_by_a_list_of_groups() {
    let class = Class::new();
    class.download(&[("otters_1_91_add.c", RIGHT), ("lindzoë_3_93_add.c", WRONG)]);
    class.write("export.csv", "Student,ID,Section,Lab (55)\n\"Vance, Ada\",1,,\n\"Ito, Ben\",2,,\n\"Lind, Zoë\",3,,\n\"Roy, Di\",4,,\n");
    let run = class
        .batch("--gradebook export.csv --zero-missing")
        .success();
    run.stdout(contains("The submission 1 may be a group's"));
    assert_eq!(uploaded(&class), "10 0");
    for groups in [
        "name,canvas_user_id,user_id,login_id,sections,group_name\nAda,1,2,,,Otters\nBen,2,3,,,Otters\nDi,4,,,,\n",
        "Teams\r\n\r\nTEAM;Name\r\nOtters;Ada Vance\r\n;\r\notters;\"Ito, Ben\"\r\n",
        "id,group\n1,Café Team\n2,cafe\u{301}  team.\n",
    ] {
        class.write("groups.csv", groups);
        class.batch("--groups groups.csv").success();
        assert_eq!(uploaded(&class), "10 10 0 0");
    }
    class.write("groups.csv", "name,group\nAda Vance,A\nBen Itoh,A\n");
    class.batch("").success().stdout(contains("`Ben Itoh`"));
    assert_eq!(uploaded(&class), "10 0", "a misspelt member gets no zero");
    // Where two members submit, nothing says whose work counts for the third.
    class.write("groups.csv", "id,group\n1,A\n2,A\n3,A\n");
    class.batch("").success();
    assert_eq!(uploaded(&class), "10 0");
    class.write("groups.csv", "id,group\n1,A\n1,B\n");
    class
        .batch("")
        .code(2)
        .stderr(contains("row 3 puts 1 in a second group"));
}

#[test]
fn a_scale_gets_one_of_its_words_and_only_when_asked() {
    let class = Class::new();
    class.download(&[
        (moodle("Participant_1"), RIGHT),
        (moodle("Participant_2"), WRONG),
    ]);
    let scale = "\"Not yet\nFair\nGood\"";
    class.write(
        "sheet.csv",
        format!("Identifier,Grade,Scale\nParticipant 1,,{scale}\nParticipant 2,,{scale}\n"),
    );
    class
        .batch("--gradebook sheet.csv")
        .success()
        .stdout(contains("graded on a scale (Not yet, Fair, Good)"));
    assert_eq!(uploaded(&class), "");
    class.batch("--scale").success();
    assert!(class.read(UPLOAD).contains("1,Good,") && class.read(UPLOAD).contains("2,Not yet,"));
}

#[test]
fn a_translated_export_with_decimal_ids_is_filled_in() {
    let class = Class::new();
    class.download(&[
        ("vanceada_5000_91_add.c", RIGHT),
        ("itoben_50000_92_add.c", WRONG),
    ]);
    class.write("export.csv", "Student;ID;Labor (55);Current Score (2026)\n    Mögliche Punkte;;10,00;(schreibgeschützt)\nVance, Ada;5000,0;;\nIto, Ben;50000.0;;\n");
    class.batch("--gradebook export.csv").success();
    assert!(
        class
            .read(UPLOAD)
            .ends_with("Vance, Ada;5000;10\nIto, Ben;50000;0\n")
    );
}

#[test]
fn final_feedback_goes_back_under_the_names_that_the_lms_imports() {
    let class = Class::with(STYLE);
    class.download(&[
        (moodle("Ada Vance_21"), RIGHT),
        (moodle("Ben Ito_22"), RIGHT),
        (moodle("Ben Ito_23"), RIGHT),
    ]);
    class.batch("").success();
    assert!(!class.path("out/lms-feedback.zip").exists());
    let mark = |name| {
        class.run(&format!(
            "review out --student '{name}' --criterion style --points 4"
        ))
    };
    mark("Ben Ito")
        .code(2)
        .stderr(contains("fits several students: 22, 23"));
    mark("Ada Vance").success();
    assert_eq!(
        feedback_names(&class),
        ["Ada Vance_21_assignsubmission_file_feedback.html"]
    );

    class.set_spec("");
    class.download(&[("31-88 - Al Roy - Mar 1, 2026 926 AM/add.c", RIGHT)]);
    class.batch("").success();
    assert_eq!(
        feedback_names(&class),
        ["31-88 - Al Roy - Mar 1, 2026 926 AM/feedback.html"]
    );
}
