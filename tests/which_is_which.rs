//! The rule of `docs/reading.md` for two answers in one reply: what shows which is which.

mod common;

use common::one_liners::{MEASURES, RANKS, SCORES, SIDES, assert_statuses, report_on, spec};
use common::{folder_with, grade, json_of, report};
use predicates::str::contains;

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
fn numbers_with_no_words_of_their_own_are_read_in_order() {
    let checks = [
        ("area", "{ number = 'w * h', called = 'area' }"),
        ("edge", "{ number = '2 * (w + h)', called = 'perimeter' }"),
    ];
    assert_statuses(
        &spec(SIDES, &checks),
        MEASURES,
        &[
            ("print('The area and perimeter are', a, 'and', p)", "passed"),
            ("print('The perimeter and area are', p, 'and', a)", "passed"),
            ("print('The area and perimeter are', p, 'and', a)", "review"),
            ("print('(perimeter, area) =', (p, a))", "passed"),
            ("print('(perimeter, area) =', (a, p))", "review"),
            ("print('Area and perimeter:', p, a, sep='\\n')", "review"),
            ("print(f'{a}:{p}')", "passed"),
            ("print(f'{p}:{a}')", "review"),
        ],
    );
}

#[test]
fn the_headings_of_a_table_reach_its_last_row() {
    let table = "print('Room   Edge   Area'); print('Hall  ', f'{p:4}  ', f'{a:4}')\n\
        def total(edge, area): print('Total ', f'{edge:4}  ', f'{area:4}')";
    assert_statuses(
        &spec(
            SIDES,
            &[("it", "{ number = 'w * h + 9', called = 'total area' }")],
        ),
        &format!("{MEASURES}\n{table}"),
        &[
            ("total(p + 12, a + 9)", "passed"),
            ("total(a + 9, p + 12)", "review"),
        ],
    );
}

#[test]
fn an_ordinal_or_a_negation_tells_two_labels_apart() {
    let top = "dialogue.all = { input = '{{ all }}', cases = [\
        { all = '70 20 90 66 81', a = 90, b = 81 }, { all = '95 10 33 58', a = 95, b = 58 }] }";
    let checks = [
        ("top", "{ number = 'a', called = 'largest' }"),
        ("next", "{ number = 'b', called = 'second largest' }"),
    ];
    assert_statuses(
        &spec(top, &checks),
        "*_, b, a = sorted(map(int, input().split()))",
        &[
            (
                "print('2nd largest:', b); print('1st largest:', a)",
                "passed",
            ),
            (
                "print('2nd largest:', a); print('1st largest:', b)",
                "failed",
            ),
        ],
    );
    let checks = [
        ("adults", "{ number = 'w * h', called = 'adult' }"),
        ("minors", "{ number = '2 * (w + h)', called = 'minor' }"),
    ];
    let say = |one, other| format!("print({one}, 'are adults'); print({other}, 'are not adults')");
    let spec = spec(SIDES, &checks);
    let adults =
        |end| report_on(&spec, &format!("{MEASURES}\n{end}"))["criteria"][0]["status"].clone();
    assert_eq!(adults(say('a', 'p')), "passed");
    assert_eq!(adults(say('p', 'a')), "review");
}

#[test]
fn a_swap_is_lost_only_by_the_names_that_the_spec_has() {
    let criteria = [
        ("full-price", "{ number = '10 * w', called = 'regular' }"),
        ("due", "{ number = '4 * w', called = 'total' }"),
    ];
    assert_statuses(
        &spec(SIDES, &criteria),
        MEASURES,
        &[
            (
                "print('Total:', 10 * w); print('Regular:', 4 * w)",
                "failed",
            ),
            (
                "print('Total:', 10 * w); print('Reduced price:', 4 * w)",
                "review",
            ),
        ],
    );
}

const NAMED: [(&str, &str); 2] = [
    ("a", "{ number = 'w * h', called = 'area' }"),
    ("b", "{ number = '2 * (w + h)', called = 'perimeter' }"),
];

#[test]
fn two_numbers_in_unknown_words_go_to_a_person() {
    assert_statuses(
        &spec(SIDES, &NAMED),
        MEASURES,
        &[
            ("print('Inhalt', a); print('Umfang', p)", "review"),
            ("print('Umfang', a); print('Inhalt', p)", "review"),
            ("print('Rim', p); print('Area', a)", "passed"),
            ("print('P =', p, 'and inside it', a)", "passed"),
            ("print('P =', a, 'and inside it', p)", "review"),
            (
                "print('From', p, '(perimeter) we get', a, '(area)')",
                "passed",
            ),
            (
                "print('From', a, '(perimeter) we get', p, '(area)')",
                "failed",
            ),
            ("print('Inside', a); print('Perimiter', p)", "passed"),
            ("print('Superficie', a); print('Perimetro', p)", "passed"),
            ("print('Superficie', p); print('Perimetro', a)", "review"),
            (
                "print(a, 'unit(s) of area'); print(p, 'unit(s) round it')",
                "passed",
            ),
            (
                "print(p, 'unit(s) of area'); print(a, 'unit(s) round it')",
                "review",
            ),
            (
                "print(f'Sides {w} {h}\\nArea: {w} * {h} = {a}\\nRim: {w} + {h}, twice = {p}')",
                "passed",
            ),
        ],
    );
}

#[test]
fn with_no_words_in_the_spec_the_order_tells_two_numbers_apart() {
    let checks = [
        ("a", "{ number = 'w * h' }"),
        ("b", "{ number = '2 * (w + h)' }"),
    ];
    assert_statuses(
        &spec(SIDES, &checks),
        MEASURES,
        &[
            ("print('Inside', a); print('Round it', p)", "passed"),
            ("print('Inside', p); print('Round it', a)", "review"),
        ],
    );
}

#[test]
fn a_plain_label_is_not_that_with_a_further_word() {
    let checks = [
        ("a", "{ number = 'w * h', called = 'rooms' }"),
        ("b", "{ number = '2 * (w + h)', called = 'occupied' }"),
    ];
    assert_statuses(
        &spec(SIDES, &checks),
        MEASURES,
        &[
            ("print('Rooms taken:', p); print('Rooms:', a)", "passed"),
            ("print('Rooms taken:', a); print('Rooms:', p)", "review"),
        ],
    );
}

#[test]
fn an_and_of_one_letter_parts_two_labels() {
    let top = "dialogue.all = { input = '{{ all }}', cases = [\
        { all = '4 9 2', high = 9, low = 2 }, { all = '17 3 8', high = 17, low = 3 }] }";
    let checks = [
        ("a", "{ number = 'high', called = 'maior' }"),
        ("b", "{ number = 'low', called = 'menor' }"),
    ];
    assert_statuses(
        &spec(top, &checks),
        "low, _, high = sorted(map(int, input().split()))",
        &[
            ("print('O maior é o', high, 'e o menor foi', low)", "passed"),
            ("print('O maior é o', low, 'e o menor foi', high)", "failed"),
        ],
    );
}

#[test]
fn two_names_or_lists_in_unknown_words_go_to_a_person() {
    let names = [
        ("a", "{ text = '{{ high }}', called = 'highest' }"),
        ("b", "{ text = '{{ low }}', called = 'lowest' }"),
    ];
    assert_statuses(
        &spec(SCORES, &names),
        RANKS,
        &[
            ("print('Highest:', high); print('Last:', low)", "passed"),
            ("print('Letzter:', high); print('Sieger:', low)", "review"),
            (
                "print('Highest\\nName:', high, '\\nLowest\\nName:', low)",
                "passed",
            ),
            (
                "print('Lowest\\nName:', high, '\\nHighest\\nName:', low)",
                "review",
            ),
        ],
    );
    let lists = [
        ("a", "{ numbers = '[2 * w, 2 * h]', called = 'doubled' }"),
        ("b", "{ numbers = '[w * w, h * h]', called = 'squared' }"),
    ];
    assert_statuses(
        &spec(SIDES, &lists),
        &format!("{MEASURES}\ntwice, squares = [2 * w, 2 * h], [w * w, h * h]"),
        &[
            (
                "print('Doubled:', twice); print('Hoch zwei:', squares)",
                "passed",
            ),
            (
                "print('Hoch zwei:', twice); print('Doppelt:', squares)",
                "review",
            ),
        ],
    );
}

#[test]
fn ranks_that_are_out_of_order_go_to_a_person() {
    assert_statuses(
        &spec(SCORES, &[("it", "{ text = ['{{ high }}', '{{ low }}'] }")]),
        RANKS,
        &[
            ("print('First:', high); print('Third:', low)", "passed"),
            ("print('Third:', high); print('First:', low)", "review"),
            ("print('3rd', low); print('1st', high)", "review"),
            ("print('First:', low); print('Third:', high)", "failed"),
        ],
    );
}

#[test]
fn a_class_is_asked_once_for_each_wording_and_the_spec_learns_it() {
    let program =
        |first, second| format!("{MEASURES}\nprint('{first}:', a)\nprint('{second}:', p)");
    let (spec, right, swapped) = (
        spec(SIDES, &NAMED),
        program("Inhalt", "Umfang"),
        program("Umfang", "Inhalt"),
    );
    let key = |program: &str| {
        let folder = folder_with(&[("s.toml", spec.as_str()), ("p.py", program)]);
        let mut command = grade();
        command
            .current_dir(&folder)
            .args("--spec s.toml p.py --format json --show-hidden".split(' '));
        json_of(&mut command)["criteria"][0]["behaviour"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(key(&right), key(&format!("print('Lab 3')\n{right}")));
    assert_ne!(key(&right), key(&swapped));

    let folder = folder_with(&[
        ("spec.toml", &spec),
        ("class/ada/p.py", &right),
        ("swapped.py", &swapped),
    ]);
    let run = |words: &str| {
        let mut command = grade();
        command.current_dir(&folder).args(words.split(' '));
        command.write_stdin("w\nw\n").assert()
    };
    run("batch --spec spec.toml class --out out").success();
    run("review out --as Kim").success();
    run("--spec spec.toml class/ada/p.py").stdout(contains("Score: 2/2"));
    run("--spec spec.toml swapped.py").stdout(contains("Score: 0/2"));
}

#[test]
fn the_items_of_a_short_list_may_not_have_each_others_words() {
    let spec = spec(
        &format!("solution = 'model.py'\n{SIDES}"),
        &[("it", "{ numbers = '[w * h // 12, w * h % 12]' }")],
    );
    let program = |first, second| {
        format!("{MEASURES}\nprint('That is', a // 12, '{first}', a % 12, '{second}')")
    };
    for (first, second, expected) in [
        ("feet and", "inches", "passed"),
        ("ft", "in", "passed"),
        ("inches", "feet", "review"),
    ] {
        let (model, own) = (program("feet", "inches"), program(first, second));
        let folder = folder_with(&[("s.toml", &spec), ("model.py", &model), ("p.py", &own)]);
        let report = report(folder.path().join("s.toml"), folder.path().join("p.py"));
        assert_eq!(report["criteria"][0]["status"], expected, "{first}");
    }
}

#[test]
fn a_stray_print_is_no_answer_beside_a_label_with_none() {
    assert_statuses(
        &spec(SIDES, &NAMED[..1]),
        MEASURES,
        &[
            ("print('Area:'); print(a)", "passed"),
            ("print(a); print('Area:', w)", "review"),
            ("print(a); print('Area: {a}')", "review"),
            ("print('Width:', a); print('Area:', w)", "review"),
        ],
    );
    assert_statuses(
        &spec(
            SIDES,
            &[("it", "{ numbers = '[w * w, h * h]', called = 'squares' }")],
        ),
        MEASURES,
        &[("print([w * w, h * h]); print('Squares:', [])", "review")],
    );
}

#[test]
fn the_name_of_an_answer_is_on_no_echo_and_no_other_column() {
    assert_statuses(
        &spec(SIDES, &NAMED[..1]),
        MEASURES,
        &[
            ("print('Side', w, 'gives area', a)", "passed"),
            ("print('Side', a, 'and area', w)", "review"),
            ("print('Side', a, 'gives area', w)", "review"),
            ("print(a, 'is the area for', w)", "passed"),
        ],
    );
    assert_statuses(
        &spec(
            SIDES,
            &[(
                "it",
                "{ numbers = '[w * h, 2 * w * h, 3 * w * h]', called = 'area' }",
            )],
        ),
        &format!(
            "{MEASURES}\ndef show(headings): print(headings); [print(n, a * n, p * n) for n in (1, 2, 3)]"
        ),
        &[
            ("show('Times Area Rim')", "passed"),
            ("show('Times Rim Area')", "review"),
        ],
    );
    assert_statuses(
        &spec(SIDES, &[("sorted", "{ numbers = '[w * w, h * h]' }")]),
        MEASURES,
        &[(
            "print('Before:', [w * w, h * h]); print('Sorted:', None)",
            "review",
        )],
    );
}

#[test]
fn a_sentence_that_compares_is_about_its_first_name() {
    assert_statuses(
        &spec(
            SCORES,
            &[("it", "{ text = '{{ high }}', called = 'better' }")],
        ),
        RANKS,
        &[
            ("print(high, 'is better than', low)", "passed"),
            ("print(low, 'is better than', high)", "review"),
            ("print(high, 'is worse than', low)", "review"),
        ],
    );
}

#[test]
fn another_checks_number_may_be_equal_by_chance() {
    let top = "dialogue.all = { input = '{{ n }}', each.n = [94, 68, 30] }";
    let checks = [(
        "it",
        "{ number = 'n % 25 // 10', called = 'dimes' }, { number = 'n % 25 % 10 // 5', called = 'nickels' }",
    )];
    assert_statuses(
        &spec(top, &checks),
        "n = int(input())\nprint('Dimes (10c):', n % 25 // 10)",
        &[(
            "print('Nickels (5c):', n % 25 % 10 // 5); print('In all:', n // 5)",
            "passed",
        )],
    );
}

#[test]
fn a_text_is_no_answer_while_its_name_is_on_the_echo() {
    let top = "dialogue.all = { input = '{{ word }}', each.word = ['python', 'grade'] }";
    assert_statuses(
        &spec(
            top,
            &[(
                "it",
                "{ text = '{{ word | reverse }}', called = 'reversed' }",
            )],
        ),
        "word = input()",
        &[
            (
                "print('Original:', word); print('Reversed:', word[::-1])",
                "passed",
            ),
            (
                "print('Original:', word); print('Backwards:', word[::-1])",
                "passed",
            ),
            (
                "print('Reversed:', word); print('Original:', word[::-1])",
                "review",
            ),
        ],
    );
}
