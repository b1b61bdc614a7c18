//! Every format on one report that uses every field.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn sample() -> Report {
    serde_json::from_str(include_str!("../../tests/fixtures/report/sample.json")).unwrap()
}

/// The text and Markdown, then the XML and Gradescope's JSON.
fn in_every_format(report: &Report) -> [String; 4] {
    let layout = TextLayout::unwrapped(true);
    [
        text::plain(&text::render(report, layout)),
        markdown::render(report, layout),
        junit::render(report, layout).unwrap(),
        gradescope::render(report, layout),
    ]
}

#[test]
fn each_format_reads_as_it_should() {
    let report = StudentReport::of(&sample());
    let [verbose, markdown, junit, gradescope] = in_every_format(&report);
    let short = text::plain(&text::render(&report, TextLayout::unwrapped(false)));
    insta::assert_snapshot!("text", short);
    insta::assert_snapshot!("markdown", markdown);
    insta::assert_snapshot!("junit", junit);
    insta::assert_snapshot!("gradescope", gradescope);
    insta::assert_snapshot!("feedback", feedback(&report));
    assert!(verbose.contains("the number 25") && verbose.contains("| Size? 2⏎"));
}

#[test]
fn only_the_instructor_sees_a_hidden_case() {
    for page in in_every_format(&sample()) {
        assert!(page.contains("271828"), "{page}");
    }
    for page in in_every_format(&StudentReport::of(&sample())) {
        assert!(!page.contains("271828"), "{page}");
    }
}

#[test]
fn a_summary_stays_under_the_size_that_github_takes() {
    let mut report = sample();
    report.runs[0].lines[0].shown = "x".repeat(100_000);
    report.runs = vec![report.runs[0].clone(); 20];
    let page = markdown::render(&report, TextLayout::unwrapped(true));
    assert!(page.len() < 1 << 20);
    assert!(page.contains("The rest is left out"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_breaks_a_format(
        text in "(::|```|[\\x00-\\x20\\x7f-\\x9f<>&\"\\u{fffe}魔]|.){0,60}",
        mark in (0..200_usize, 0..200_usize),
    ) {
        let mut report = sample();
        report.notes.push(text.clone());
        report.runs[0].lines[0].shown = text.clone();
        report.build_error = Some(BuildError { summary: text.clone(), output: text.clone() });
        let criterion = &mut report.criteria[2];
        criterion.message = text.clone();
        criterion.evidence[0].found = text.clone();
        criterion.evidence[0].input = vec![text.clone()];
        criterion.evidence[0].excerpt = Some(Excerpt {
            file: Some(text.clone()),
            lines: vec![ExcerptLine { number: 1, text, mark: Some(mark) }],
        });

        let pages = in_every_format(&report);
        for page in &pages {
            prop_assert!(!page.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        }
        prop_assert!(!pages[1].lines().any(|line| line.trim_start().starts_with("::")));
        prop_assert!(roxmltree::Document::parse(&pages[2]).is_ok());
    }
}
