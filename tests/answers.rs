//! The rule of `docs/reading.md` for text, lists, signs and complaints, on programs of one line.

mod common;

use common::{folder_with, report};

/// A spec with one dialogue, `all`, and a criterion for each id with its checks.
fn spec(top: &str, criteria: &[(&str, &str)]) -> String {
    let criteria = criteria.iter().map(|(id, checks)| {
        format!("[[criterion]]\nid = '{id}'\npoints = 1\ndialogue = 'all'\ncheck = [{checks}]\n")
    });
    format!("format = 1\n{top}\n{}", String::from_iter(criteria))
}

fn report_on(spec: &str, program: &str) -> serde_json::Value {
    let folder = folder_with(&[("spec.toml", spec), ("p.py", program)]);
    report(folder.path().join("spec.toml"), folder.path().join("p.py"))
}

/// Each example is the end of a Python program, with the worst status of its criteria.
fn assert_statuses(spec: &str, start: &str, examples: &[(&str, &str)]) {
    for (end, expected) in examples {
        let report = report_on(spec, &format!("{start}\n{end}\n"));
        let criteria = report["criteria"].as_array().unwrap();
        let worst = ["failed", "review", "passed"]
            .iter()
            .find_map(|status| criteria.iter().find(|one| one["status"] == *status))
            .unwrap();
        assert_eq!(worst["status"], *expected, "{end}: {}", worst["message"]);
    }
}

const SCORES: &str = "dialogue.all = { input = '{{ rows }}', cases = [\
    { rows = 'Ines 71 Omar 94 Petra 58', high = 'Omar', low = 'Petra' },\
    { rows = 'Ravi 92 Sofia 37 Tomas 61', high = 'Ravi', low = 'Sofia' }] }";
const RANKS: &str = "given = input().split()\nrows = list(zip(given[::2], given[1::2]))\n\
    low, middle, high = [name for name, _ in sorted(rows, key=lambda row: row[1])]";

#[test]
fn a_name_that_is_picked_from_the_input_must_stand_out() {
    let both = [
        ("highest", "{ text = '{{ high }}' }"),
        ("lowest", "{ text = '{{ low }}' }"),
    ];
    assert_statuses(
        &spec(SCORES, &both),
        RANKS,
        &[
            (
                "print(low, 'has the lowest and', high, 'the highest')",
                "passed",
            ),
            ("print(rows); print('Best', high, 'worst', low)", "passed"),
            ("print('Highest:', low); print('Lowest:', high)", "review"),
            ("print('Max:', low, 'Min:', high)", "review"),
            ("print(low, middle, high)", "review"),
            (
                "[print(*row) for row in rows]; print('Top:', middle)",
                "review",
            ),
            ("print('Highest:', middle)", "failed"),
        ],
    );
    let winner = |keys| {
        spec(
            SCORES,
            &[("it", &format!("{{ text = '{{{{ high }}}}', {keys} }}"))],
        )
    };
    assert_statuses(
        &winner("called = 'winner'"),
        RANKS,
        &[
            ("print('Winner:', high); print('Last:', low)", "passed"),
            ("print('Winner:', low); print('Last:', high)", "review"),
        ],
    );
    assert_statuses(
        &winner("anywhere = true"),
        RANKS,
        &[("print(low, middle, high)", "passed")],
    );
}

#[test]
fn a_list_of_words_has_no_others_of_its_kind() {
    let top = "dialogue.all = { input = '{{ given }}', cases = [\
        { given = 'pear fig apple fig', once = ['apple', 'fig', 'pear'] },\
        { given = 'tea milk tea cocoa', once = ['cocoa', 'milk', 'tea'] }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ once }}' }")]),
        "all = input().split()",
        &[
            ("print(all, '->', sorted(set(all)))", "passed"),
            ("print(*sorted(set(all)), sep='\\n')", "passed"),
            ("print(*sorted(all))", "review"),
            ("print(all); print(all[::-1]); print(all)", "review"),
        ],
    );
}

#[test]
fn a_phrase_may_be_denied_or_in_pieces() {
    let top = "dialogue.all = { each.n = [7, 13], input = '{{ n }}' }";
    let start = "n = int(input())";
    assert_statuses(
        &spec(top, &[("it", "{ text = 'prime' }")]),
        start,
        &[
            ("print(n, 'is prime')", "passed"),
            ("print(n, 'is not a prime')", "review"),
            ("print(n, 'is prime-like')", "review"),
            (
                "print(n, 'is prime'); n > 9 and print('composite')",
                "review",
            ),
            ("print(n, 'prime:', False)", "review"),
        ],
    );
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 45, bits = 101101 }, { n = 6, bits = 110 }] }";
    for check in ["{ text = '{{ bits }}' }", "{ number = 'bits' }"] {
        assert_statuses(
            &spec(top, &[("it", check)]),
            start,
            &[
                ("print('Binary:', f'{n:08b}')", "passed"),
                ("print('Binary:', *f'{n:b}')", "review"),
                ("print('Binary:', *f'{n + 1:b}')", "failed"),
            ],
        );
    }
}

#[test]
fn an_article_is_no_letter() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, letter = 'A' }, { n = 1, letter = 'B' }, { n = 2, letter = 'C' }] }";
    for check in ["{ text = '{{ letter }}' }", "{ says = 'letter' }"] {
        assert_statuses(
            &spec(top, &[("it", check)]),
            "n = int(input())",
            &[
                ("print('You get a', 'ABC'[n])", "passed"),
                ("print('You get a', 'BBC'[n])", "failed"),
            ],
        );
    }
}

#[test]
fn two_lists_may_be_under_each_others_words() {
    let top = "dialogue.all = { input = \"{{ all | join(' ') }}\", cases = [{ all = [3, 8, 5, 12, 7] }, { all = [10, 21, 33, 6] }] }";
    let criteria = [
        ("even", "{ numbers = \"all | select('even') | list\" }"),
        ("odd", "{ numbers = \"all | select('odd') | list\" }"),
    ];
    let start = "all = list(map(int, input().split()))\nodd = [n for n in all if n % 2]\neven = [n for n in all if n not in odd]";
    assert_statuses(
        &spec(top, &criteria),
        start,
        &[
            ("print('Odd:', *odd); print('Even:', *even)", "passed"),
            ("print('Odd:', *even); print('Even:', *odd)", "review"),
            (
                "[print(n, 'is', 'even' if n % 2 else 'odd') for n in all]",
                "review",
            ),
        ],
    );
    assert_statuses(
        &spec(top, &[("it", "{ numbers = 'all' }")]),
        start,
        &[(
            "[print(f'Pupil {at + 1}: score {n}, grade', 'AB'[n % 2]) for at, n in enumerate(all)]",
            "passed",
        )],
    );
}

#[test]
fn more_or_fewer_decimals_go_to_a_person_unless_a_tolerance_settles_it() {
    let top = "dialogue.all = { each.n = [3, 4], input = '{{ n }}' }\nread.g.grid = { rows = 'n', columns = 2 }";
    let cells =
        "cells = 'g', equal = 'row + 1 if column == 0 else (100 * 1.05 ** (row + 1)) | round(2)'";
    let rows = "[print(year, 100 * 1.05 ** year) for year in range(1, n + 1)]";
    for (keys, end, status) in [
        (cells.to_owned(), rows, "review"),
        (format!("{cells}, tolerance = 0.01"), rows, "passed"),
        (cells.replace("1.05", "1.06"), rows, "failed"),
        (
            "number = '(n / 7) | round(2)'".into(),
            "print(n / 7)",
            "review",
        ),
        (
            "number = 'n ** 15'".into(),
            "print('%g' % n ** 15)",
            "review",
        ),
        (
            "numbers = '[n / 7, n / 9]'".into(),
            "print('%.2f %.2f' % (n / 7, n / 9))",
            "review",
        ),
    ] {
        let spec = spec(top, &[("it", &format!("{{ {keys} }}"))]);
        assert_statuses(&spec, "n = int(input())", &[(end, status)]);
    }
}

#[test]
fn words_or_a_dash_may_carry_the_sign() {
    let top = "dialogue.all = { each.n = [70, 20, 95], input = '{{ n }}' }";
    assert_statuses(
        &spec(top, &[("it", "{ number = 'n - 45' }")]),
        "left = int(input('Amount:- ')) - 45",
        &[
            ("print(f'Left:-{left}')", "passed"),
            (
                "print(abs(left), 'over' if left < 0 else 'under', 'budget')",
                "review",
            ),
            (
                "print('Left', f'({-left})' if left < 0 else left)",
                "review",
            ),
            ("print('Left -', abs(left))", "failed"),
        ],
    );
}

#[test]
fn an_answer_in_a_loop_or_a_second_grid_is_no_pass() {
    let top = "dialogue.all = { each.n = [3, 4], input = '{{ n }}' }\n\
        read.g.grid = { rows = 'n', columns = 'n', holds = 'range(1, n * n + 1)' }";
    let start = "n = int(input())\ndef show(first):\n  for row in range(n): print(*range(first + row * n, first + row * n + n))";
    assert_statuses(
        &spec(
            top,
            &[("it", "{ cells = 'g', equal = 'row * n + column + 1' }")],
        ),
        start,
        &[
            ("show(1)", "passed"),
            ("show(1); print('Answer:'); show(2)", "review"),
        ],
    );
    let spec = spec(
        &format!("solution = 's.py'\n{top}"),
        &[("it", "{ number = 'n * 5' }")],
    );
    let folder = folder_with(&[
        ("spec.toml", &*spec),
        ("s.py", "print('Total', int(input()) * 5)"),
        (
            "p.py",
            "for at in range(int(input())): print('Total', at * 5 + 5)",
        ),
    ]);
    let report = report(folder.path().join("spec.toml"), folder.path().join("p.py"));
    assert_eq!(report["criteria"][0]["status"], "review");
}

#[test]
fn a_reply_that_is_set_like_an_answer_is_no_complaint() {
    let top = "dialogue.all.input = 9\n[[criterion]]\nid = 'day'\npoints = 1\ninput = '{{ n }}'\n\
        cases = [{ n = 1, day = 'Monday' }, { n = 2, day = 'Tuesday' }]\ncheck = [{ text = '{{ day }}' }]";
    assert_statuses(
        &spec(top, &[("it", "{ message = true }")]),
        "n = int(input())\ndef say(other): print('It is', {1: 'Monday', 2: 'Tuesday'}.get(n, other))",
        &[
            ("say('invalid')", "passed"),
            ("say('Sunday')", "review"),
            ("say(None)", "review"),
            ("say('')", "review"),
        ],
    );
    assert_statuses(
        &spec(top, &[("it", "{ refuses = true }")]),
        "n = int(input())\nif n > 2: print('No such day')\ndef say(): print('It is', ['Tuesday', 'Monday'][n % 2])",
        &[("if n < 3: say()", "passed"), ("say()", "review")],
    );
}

#[test]
fn a_prompt_that_counts_shows_whether_a_value_was_taken() {
    let top = "dialogue.all.input = [3, -2]\n[[criterion]]\nid = 'total'\npoints = 1\ninput = [3, 5, 9]\ncheck = [{ number = 17 }]";
    let start = "def run(prompt, checks, complaint=''):\n  all = []\n  while len(all) < 3:\n\
        \x20   n = int(input(prompt.format(len(all) + 1)))\n\
        \x20   if n < 0 and checks: print(complaint)\n\
        \x20   else: all.append(n)\n  print('Total', sum(all))";
    assert_statuses(
        &spec(top, &[("it", "{ refuses = true }")]),
        start,
        &[
            ("run('Month {}? ', True)", "passed"),
            ("run('Month {}? ', True, 'Zu klein')", "passed"),
            ("run('Month {}? ', False)", "failed"),
            ("run('Rain? ', False)", "failed"),
            (
                "all = []\nwhile len(all) < 3:\n  if (n := int(input('Rain? '))) >= 0: all.append(n); print('Noted')\nprint(sum(all))",
                "passed",
            ),
        ],
    );
}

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
fn a_name_on_another_checks_number_is_no_pass() {
    let top = "dialogue.all = { each.n = [36, 19], input = '{{ n }}' }";
    let criteria = [
        ("rooms", "{ number = 'n + 50', called = 'rooms' }"),
        ("taken", "{ number = 'n * 2', called = 'occupied' }"),
        ("free", "{ number = '50 - n', called = 'empty' }"),
    ];
    let spec = spec(top, &criteria);
    let start = "n = int(input())\ndef show(a, b): print(f'{n + 50} rooms\\n{a} occupied rooms\\n{b} vacancies')";
    let report = report_on(&spec, &format!("{start}\nshow(50 - n, n * 2)"));
    assert_ne!(report["criteria"][1]["status"], "passed");
    assert_statuses(&spec, start, &[("show(n * 2, 50 - n)", "passed")]);
}

#[test]
fn the_start_of_a_line_tells_two_numbers_of_one_name_apart() {
    let top = "dialogue.all = { each.n = [36, 19], input = '{{ n }}' }";
    let checks =
        "{ number = 'n * 3', called = 'even mean' }, { number = 'n * 7', called = 'odd mean' }";
    assert_statuses(
        &spec(top, &[("it", checks)]),
        "n = int(input())\ndef show(a, b): print(f'Even count: 4, mean: {a}\\nOdd count: 5, mean: {b}')",
        &[
            ("show(n * 3, n * 7)", "passed"),
            ("show(n * 7, n * 3)", "failed"),
        ],
    );
}

#[test]
fn what_may_be_the_answer_in_another_form_is_not_lost() {
    let top = "dialogue.all = { each.n = [36, 19], input = '{{ n }}' }";
    for (check, end) in [
        ("{ number = 'n / 50' }", "print('Rate:', n * 2)"),
        (
            "{ numbers = '[n * 2, n * 4, n * 8]' }",
            "print(1, n * 2, 'cells'); print(2, n * 4, 'celss'); print(3, n * 8, 'celss')",
        ),
    ] {
        let program = format!("n = int(input())\n{end}");
        let report = report_on(&spec(top, &[("it", check)]), &program);
        assert_ne!(report["criteria"][0]["status"], "failed", "{end}");
    }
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
fn a_bad_answer_to_the_assignments_own_question_is_typed_there() {
    assert_statuses(
        &spec(
            "dialogue.all.input = [25, 'X', 'N']",
            &[("it", "{ refuses = true, after = 2 }, { ends = true }")],
        ),
        "",
        &[(
            "while True:\n  int(input('Age: '))\n  while (key := input('Continue? [Y/N] ')) not in ('Y', 'N'): print('Y or N, please')\n  if key == 'N': break",
            "passed",
        )],
    );
}

#[test]
fn a_dialogue_that_ends_well_may_have_bad_input_on_the_way() {
    let top = "dialogue.all.input = -1\n[[criterion]]\nid = 'twice'\npoints = 1\ninput = '{{ all }}'\n\
        cases = [{ all = [4] }, { all = [9] }, { all = [-5, 0, 7] }]\ncheck = [{ number = '2 * all[-1]' }]";
    assert_statuses(
        &spec(top, &[("it", "{ refuses = true }")]),
        "def run(complaint):\n  while (n := int(input('Size: '))) < 1: print(complaint)\n  print(2 * n)",
        &[("run('')", "passed"), ("run('Zu klein')", "passed")],
    );
}

#[test]
fn a_missing_value_is_no_word_for_the_one_answer_that_is_left() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, day = 'Saturday' }, { n = 1, day = 'Sunday' }, { n = 2, day = 'Monday' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ says = 'day' }")]),
        "def say(first): print('It is', [first, 'Sunday', 'Monday'][int(input())])",
        &[
            ("say('Sabbath')", "passed"),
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
fn none_may_stand_for_zero_and_a_pause_may_hold_the_answer() {
    let top = "dialogue.all = { each.n = [3, 7, 12], input = '{{ n }}' }";
    assert_statuses(
        &spec(top, &[("it", "{ number = 'n % 3 * 5', called = 'point' }")]),
        "points = int(input('Books: ')) % 3 * 5",
        &[
            ("print('You get', points or 'no', 'points')", "passed"),
            (
                "print(f'{points} points' if points else 'Better luck next time')",
                "review",
            ),
            (
                "input('Press Enter for your score'); print(points, 'points')",
                "passed",
            ),
        ],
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
