use super::*;
use crate::points::Points;
use crate::report::StudentReport;
use crate::report::tests::sample;
use crate::submission::File;

const NAME: &str = "<img src=x> \"Zoë\"";

#[test]
fn a_students_page_is_text_throughout_and_gives_nothing_away() {
    let source = "/* A times table,\r\n   for any size. */\r\n#include <iostream>\r\nvoid show(int n) {\r\n\tstd::cout << \"</pre>\" << 42;\r\n}\r\nint main() {\r\n}\r\n";
    let page = student_page(&StudentPage {
        name: NAME,
        id: "zoe",
        submitted_at: Some("2026-03-01 17:00"),
        feedback: Feedback::of(
            &StudentReport::of(&sample()),
            &[File::new("table.cpp", source)],
        ),
    })
    .unwrap();
    for unwanted in ["<img", "<script", "<b>", "\x1b", "\0", "\r", "271828"] {
        assert!(!page.contains(unwanted), "{unwanted:?}");
    }
    for wanted in [
        "&lt;script&gt;alert(1)",
        "<mark>112</mark>",
        "4.25",
        "Marked by Ada in place of the automatic 0",
        "Size? <kbd>2⏎</kbd>",
        r##"<a href="#file0-4">table.cpp:4</a>"##,
        r#"id="file0-4" data-line="4"><span class="type-token">void</span>"#,
    ] {
        assert!(page.contains(wanted), "{wanted:?}");
    }
}

#[test]
fn the_class_page_groups_failures_by_behaviour_and_not_by_wording() {
    let mut reports = [sample(), sample(), sample()];
    for (index, behaviour) in ["ragged", "ragged", "touching"].into_iter().enumerate() {
        let criterion = &mut reports[index].criteria[2];
        criterion.behaviour = Some(behaviour.to_owned());
        criterion.message = format!("Wording {index}.");
    }
    let student = |id, report| ClassStudent {
        id,
        name: NAME,
        submitted_at: None,
        page: Some(format!("students/{id} #1.html")),
        report,
        waiting: Vec::new(),
    };
    let page = class_page(&ClassPage {
        title: "A times table",
        students: vec![
            student("a", Some(&reports[0])),
            student("b", Some(&reports[1])),
            student("c", Some(&reports[2])),
            student("d", None),
        ],
        absent: Vec::new(),
        attention: vec![Attention {
            heading: "No submission",
            items: vec![AttentionItem {
                student: Some("<i>e</i>".to_owned()),
                text: String::new(),
            }],
        }],
    })
    .unwrap();
    let groups = page
        .split(r#"<summary><span class="badge failed">"#)
        .skip(1);
    let sizes: Vec<&str> = groups.map(|rest| &rest[..1]).collect();
    assert_eq!(sizes, ["3", "2", "1"]);
    assert!(!page.contains("<img") && !page.contains("<i>"));
    assert!(page.contains("a%20%231.html") && page.contains("not graded"));
    assert!(page.find("No submission").unwrap() < page.find("<h2>Scores").unwrap());
}

#[test]
fn one_cause_is_explained_once() {
    let mut report = sample();
    let mut second = report.criteria[2].clone();
    second.same_cause_as = Some(std::mem::replace(&mut second.id, "second".to_owned()));
    second.message = "Told twice.".to_owned();
    report.criteria.push(second);
    let page = student_page(&StudentPage {
        name: "Ada",
        id: "a",
        submitted_at: None,
        feedback: Feedback::of(&StudentReport::of(&report), &[]),
    })
    .unwrap();
    assert!(page.contains("Also lost") && page.contains(r#"id="criterion-second""#));
    assert!(!page.contains("Told twice."));
}

#[test]
fn a_student_with_zero_points_needs_attention() {
    let mut report = sample();
    report
        .criteria
        .retain(|one| one.status.is_lost() && one.score == Points::ZERO);
    report.add_up();
    let page = class_page(&ClassPage {
        title: "A times table",
        students: vec![ClassStudent {
            id: "a",
            name: "Ada",
            submitted_at: None,
            page: None,
            report: Some(&report),
            waiting: Vec::new(),
        }],
        attention: Vec::new(),
        absent: Vec::new(),
    })
    .unwrap();
    assert!(page.contains("<strong>Zero points</strong> (1)") && page.contains("<li>Ada: "));
    assert!(!page.contains("Nothing."));
}

#[test]
fn an_empty_class_has_a_page() {
    let page = class_page(&ClassPage {
        title: "Nobody",
        students: Vec::new(),
        attention: Vec::new(),
        absent: Vec::new(),
    });
    assert!(page.unwrap().contains("<h1>Nobody</h1>"));
}
