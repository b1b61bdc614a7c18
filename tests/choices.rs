//! The rule of `docs/reading.md` for verdicts and choices, on programs of one line.

mod common;

use common::one_liners::{assert_statuses, report_on, spec};

#[test]
fn a_verdict_or_a_choice_is_read_by_its_plain_words() {
    let top = "dialogue.all = { each.n = [1, 2, 3, 4], input = '{{ n }}' }\n\
        dialogue.yes.input = 6\ndialogue.no.input = 7\n\
        read.v.verdict = { yes = 'yes', no = 'no', about = 'valid', opposite = 'invalid' }";
    let start = "even = int(input()) % 2 == 0";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'n % 2 == 0', choices = 'v' }")]),
        start,
        &[
            ("print('Valid' if even else 'Invalid')", "passed"),
            ("print('Invalid' if even else 'Valid')", "failed"),
            (
                "print('It is valid\\nIt is ' + ('valid' if even else 'not valid'))",
                "failed",
            ),
        ],
    );
    let top = "dialogue.all = { each.n = [1, 2, 3, 4], input = '{{ n }}' }\n\
        read.c.choice = { first = ['first', 'box 1'], second = ['second', 'box 2'] }";
    assert_statuses(
        &spec(
            top,
            &[(
                "it",
                "{ says = \"'second' if n % 2 else 'first'\", choices = 'c' }",
            )],
        ),
        start,
        &[
            ("print('first:', even, 'second:', not even)", "passed"),
            (
                "print('The second is larger than box 1' if even else 'The first is larger than box 2')",
                "review",
            ),
            ("print('not first' if even else 'It is box 2')", "review"),
        ],
    );
}

#[test]
fn silence_may_be_one_of_the_answers() {
    let top = "dialogue.all = { each.fat = [10, 45, 20], input = '{{ fat }}' }\nread.c.choice.low = ['low']";
    assert_statuses(
        &spec(
            top,
            &[(
                "it",
                "{ says = \"'low' if fat < 30 else 'none'\", choices = 'c' }",
            )],
        ),
        "fat = int(input())\nprint(fat, 'grams')",
        &[
            ("if fat < 30: print('Low in fat')", "passed"),
            ("print('Low in fat')", "failed"),
        ],
    );
}

#[test]
fn an_unknown_word_for_the_one_answer_that_is_left_goes_to_a_person() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, day = 'Saturday' }, { n = 1, day = 'Sunday' }, { n = 2, day = 'Monday' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'day' }")]),
        "def say(first): print('It is', [first, 'Sunday', 'Monday'][int(input())])",
        &[
            ("say('Sabbath')", "review"),
            ("say('Doomsday')", "review"),
            ("say('null')", "review"),
            ("say('')", "review"),
        ],
    );
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, at = '8:15' }, { n = 1, at = '9:40' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ at }}' }")]),
        "n = int(input())\nprint('It leaves at', ['8:15', '9:40'][n])",
        &[("", "passed"), ("if n == 0: print('9:40')", "review")],
    );
}

#[test]
fn a_wrong_reply_costs_no_other_criterion_that_shares_its_words() {
    let top = "dialogue.all = { each.n = [1, 2], input = '{{ n }}' }\n\
        read.c.choice = { first = ['box 1'], second = ['box 2'], tie = ['same'] }\n\
        [[criterion]]\nid = 'tie'\npoints = 1\ninput = 0\ncheck = [{ says = \"'tie'\", choices = 'c' }]";
    let spec = spec(
        top,
        &[(
            "it",
            "{ says = \"'first' if n == 1 else 'second'\", choices = 'c' }",
        )],
    );
    for (names, status) in [
        ("'Box1', 'Box2'", "passed"),
        ("'Links', 'Rechts'", "review"),
    ] {
        let program = format!("print([{names}][int(input()) // 2], 'wins')");
        let report = report_on(&spec, &program);
        assert_eq!(report["criteria"][1]["status"], status, "{names}");
        assert_ne!(report["criteria"][0]["status"], "passed", "{names}");
    }
}

#[test]
fn a_complaint_or_a_report_is_no_word_for_an_answer() {
    let top = "read.even.verdict = { yes = 'yes', no = 'no', about = 'divisible' }\n\
        dialogue.yes = { input = 4 }\ndialogue.no = { input = 7 }\n\
        dialogue.all = { each.n = [-3], input = '{{ n }}' }";
    assert_statuses(
        &spec(top, &[("it", "{ says_no = 'even' }")]),
        "def say(word, odd):\n n = int(input())\n print(odd if n < 0 else 'Not ' * (n % 2) + word)",
        &[
            ("say('divisible', 'Not divisible')", "passed"),
            ("say('divisable', 'Not divisable')", "passed"),
            ("say('divisible', 'Something is wrong')", "review"),
        ],
    );
    let top = "dialogue.all = { input = '{{ n }}', cases = [\
        { n = 3, it = 'cold' }, { n = 20, it = 'mild' }, { n = 22, it = 'mild' }, { n = 40, it = 'hot' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'it' }")]),
        "n = int(input())\ndef say(mild): print('Too cold' if n < 10 else 'Too hot' if n > 30 else mild)",
        &[
            ("say('Just right')", "review"),
            ("say(f'That makes {n * 1.8 + 32} F')", "review"),
        ],
    );
}

#[test]
fn the_one_answer_that_is_left_passes_with_a_word_of_its_phrase() {
    let top =
        "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, k = 'no' }, { n = 1, k = 'odd' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'k' }")]),
        "n = int(input())",
        &[("print('odd' if n else None)", "review")],
    );
    let top = "read.kind.choice = { light = 'too light', fine = 'ideal weight', heavy = 'too heavy' }\n\
        dialogue.all = { input = '{{ n }}', cases = [{ n = 0, k = 'light' }, { n = 1, k = 'fine' }, { n = 2, k = 'heavy' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'k', choices = 'kind' }")]),
        "def say(own): print(['Your weight: too light', own, 'Your weight: too heavy'][int(input())])",
        &[
            ("say('Your weight is ideal')", "passed"),
            ("say('Your weight is not ideal')", "review"),
            ("say('Your weight is alarming')", "review"),
        ],
    );
}

#[test]
fn a_banner_is_no_verdict() {
    let top = "read.it.verdict = { yes = 'all', no = 'no', about = 'prime' }\n\
        dialogue.all = { each.n = [2, 7], input = '{{ n }}' }\ndialogue.no = { each.n = [4, 9], input = '{{ n }}' }";
    assert_statuses(
        &spec(top, &[("yes", "{ says_yes = 'it' }")]),
        "n = int(input())\nprint('Prime checker')",
        &[
            ("print('Prime' if n in (2, 7) else 'Not prime')", "passed"),
            ("if n in (4, 9): print('Not prime')", "review"),
        ],
    );
    let top = "read.it.verdict = { yes = 'yes', no = 'all', about = 'prime' }\n\
        dialogue.yes = { each.n = [2, 7], input = '{{ n }}' }\ndialogue.all = { each.n = [1, 9], input = '{{ n }}' }";
    assert_statuses(
        &spec(top, &[("no", "{ says_no = 'it' }")]),
        "n = int(input())\ndef say(one): print({1: one, 9: 'Not prime'}.get(n, 'Prime'))",
        &[
            ("say('A prime must be more than 1')", "review"),
            ("say('Prime')", "failed"),
        ],
    );
}
