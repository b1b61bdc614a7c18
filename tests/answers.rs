//! The rule of `docs/reading.md` for text, lists and signs, on programs of one line.

mod common;

use common::one_liners::{MEASURES, RANKS, SCORES, SIDES, assert_statuses, report_on, spec};
use common::{folder_with, report};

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
fn a_second_answer_in_the_place_of_the_text_is_no_pass() {
    let top = "dialogue.all = { input = ['{{ m }}', '{{ d }}'], cases = [\
        { m = 0, d = 12, name = 'January' }, { m = 2, d = 5, name = 'March' }] }";
    let start = "m, d = int(input()), int(input())\nnames = 'January February March April'.split()";
    let (twice, or) = (
        "print(names[m], d); print(names[m + 1], d)",
        "print(names[m], d, 'or', d + 1)",
    );
    assert_statuses(
        &spec(top, &[("it", "{ text = ['{{ name }}', '{{ d }}'] }")]),
        start,
        &[
            ("print('Month', m); print(names[m], d)", "passed"),
            (twice, "review"),
            (or, "review"),
        ],
    );
    let anywhere = "{ text = ['{{ name }}', '{{ d }}'], anywhere = true }";
    assert_statuses(&spec(top, &[("it", anywhere)]), start, &[(twice, "passed")]);
}

#[test]
fn a_pattern_that_matches_twice_follows_the_model_solution() {
    let top = format!("solution = 'model.py'\nread.time.regex = '(\\d+):00'\n{SIDES}");
    let spec = spec(&top, &[("it", "{ that = 'time | int == w + h' }")]);
    let (once, last, first) = (
        "print(f'{w + h}:00')",
        "print(f'{a}:00 or {w + h}:00')",
        "print(f'{w + h}:00, from {w}:00')",
    );
    for (model, program, expected) in [
        (once, once, "passed"),
        (once, last, "review"),
        (once, first, "review"),
        (last, last, "passed"),
        (last, first, "failed"),
    ] {
        let [model, program] = [model, program].map(|end| format!("{MEASURES}\n{end}\n"));
        let folder = folder_with(&[("s.toml", &spec), ("model.py", &model), ("p.py", &program)]);
        let report = report(folder.path().join("s.toml"), folder.path().join("p.py"));
        assert_eq!(
            report["criteria"][0]["status"], expected,
            "{model}{program}"
        );
    }
}

#[test]
fn a_list_that_is_there_in_another_form_is_not_lost() {
    let top = "dialogue.all = { input = '{{ all }}', cases = [\
        { all = [3, 8, 5], squares = [9, 64, 25], cubes = [27, 512, 125] },\
        { all = [7, 2, 6], squares = [49, 4, 36], cubes = [343, 8, 216] }] }";
    let squares = ("squares", "{ numbers = 'squares' }");
    assert_statuses(
        &spec(top, &[squares]),
        "all = (int(input('Next? ')) for _ in range(3))",
        &[
            ("print(*[n * n for n in all], sep='')", "review"),
            ("for n in all: print('Square:', n * n)", "review"),
            ("for n in all: print(n * n)\nprint('Done:', 3)", "review"),
            ("for n in all: print('Square:', n + n)", "failed"),
            ("for n in list(all): print(n, '*', n, '=', n * n)", "passed"),
        ],
    );
    assert_statuses(
        &spec(top, &[squares, ("cubes", "{ numbers = 'cubes' }")]),
        "all = [int(input()) for _ in range(3)]",
        &[("print(*[n ** k for n in all for k in (2, 3)])", "review")],
    );
}

#[test]
fn a_margin_before_a_picture_goes_to_a_person_unless_the_spec_settles_it() {
    let top = "dialogue.all = { each.n = [3, 5], input = '{{ n }}' }";
    let start = "def draw(margin):\n for row in range(1, int(input()) + 1): print(' ' * margin(row) + '*' * row)";
    for (option, expected) in [
        ("", "review"),
        (", margin = false", "failed"),
        (", only = true", "failed"),
        (", margin = true", "passed"),
    ] {
        let rows = "{% for row in range(1, n + 1) %}{{ '*' * row }}\\n{% endfor %}";
        assert_statuses(
            &spec(top, &[("it", &format!("{{ exact = \"{rows}\"{option} }}"))]),
            start,
            &[
                ("draw(lambda row: 0)", "passed"),
                ("draw(lambda row: 2)", expected),
                ("draw(lambda row: row)", "failed"),
            ],
        );
    }
}

#[test]
fn a_letter_that_another_encoding_lost_may_be_any() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 0, day = 'terça' }, { n = 1, day = 'sábado' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ day }}' }")]),
        "import sys\nsys.stdout.reconfigure(encoding='latin-1')\nn = int(input())",
        &[
            ("print(['Terça', 'Sábado'][n])", "passed"),
            ("print(['Sábado', 'Terça'][n])", "failed"),
        ],
    );
}

#[test]
fn a_rounded_answer_is_not_taken_for_a_fixed_one() {
    let top = "solution = 'model.py'\ndialogue.all.input = [5000, 0]";
    let spec = spec(top, &[("it", "{ number = 450, after = 1 }")]);
    let pay = |kind| format!("print({kind}(int(input()) * 0.09))\ninput()\n");
    let (model, program) = (pay("float"), pay("int"));
    let folder = folder_with(&[("s.toml", &spec), ("model.py", &model), ("p.py", &program)]);
    let report = report(folder.path().join("s.toml"), folder.path().join("p.py"));
    assert_eq!(report["criteria"][0]["status"], "passed");
}

#[test]
fn a_number_in_a_label_or_a_prompt_is_no_item_of_a_list() {
    assert_statuses(
        &spec(SIDES, &[("it", "{ numbers = '[w, h, h, w]' }")]),
        "w, h = input(), input()\ndef show(a, b): print('Side 1 is', a, 'and side 2 is', b)",
        &[
            ("show(w, h); show(h, w)", "passed"),
            ("show(w, h); show(w, h)", "failed"),
        ],
    );
    let top = "dialogue.all = { input = '{{ all }}', cases = [\
        { all = [3, 8, 5], squares = [9, 64, 25] }, { all = [7, 4, 6], squares = [49, 16, 36] }] }";
    assert_statuses(
        &spec(top, &[("it", "{ numbers = 'squares', after = 'all' }")]),
        "def ask(prompt):\n for row in '123': print(int(input(prompt(row))) ** 2)",
        &[
            ("ask(lambda row: 'Next? ')", "passed"),
            ("ask(lambda row: row)", "review"),
        ],
    );
}

#[test]
fn two_equal_answers_may_be_chance() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 40 }, { n = 43 }] }";
    let spec =
        spec(top, &[("it", "{ number = 'n / 5' }")]).replace("points", "split = 'cases'\npoints");
    let status = |program| report_on(&spec, program)["criteria"][0]["status"].clone();
    assert_eq!(status("print(int(input()) // 5)"), "partial");
    assert_eq!(status("input(); print(8)"), "failed");
}

#[test]
fn a_pattern_that_matches_twice_goes_to_a_person_where_there_is_no_solution() {
    let top = format!("read.time.regex = '(\\d+):00'\n{SIDES}");
    let twice = "print(f'{a}:00 or {w + h}:00')";
    for (keys, expected) in [("", "review"), (", anywhere = true", "passed")] {
        let check = format!("{{ that = 'time | int == w + h'{keys} }}");
        assert_statuses(
            &spec(&top, &[("it", &check)]),
            MEASURES,
            &[(twice, expected)],
        );
    }
}

#[test]
fn a_list_of_any_length_has_no_word_that_is_set_as_an_item() {
    let top = "dialogue.all = { input = '{{ all }}', cases = [\
        { all = 'pear fig plum', sorted = ['fig', 'pear', 'plum'] },\
        { all = 'oak elm ash', sorted = ['ash', 'elm', 'oak'] }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ sorted }}' }")]),
        "all = sorted(input().split())",
        &[
            ("print('Sorted:', *all)", "passed"),
            ("print(*all, 'are in order')", "passed"),
            (
                "print(*all[:2], sep=', ', end=' and '); print(all[2])",
                "passed",
            ),
            ("print('Sorted', *all, 'Done', sep='\\n')", "passed"),
            ("print(*all, None)", "review"),
            ("print(*all, 'null', sep=', ')", "review"),
            ("print(['null'] + all)", "review"),
            ("print(*all[:2], 'null', all[2], sep=', ')", "review"),
        ],
    );
}

#[test]
fn several_texts_have_no_second_answer_beside_them() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [\
        { n = 0, off = '8:15', on = '9:40' }, { n = 1, off = '10:05', on = '11:30' }] }";
    assert_statuses(
        &spec(
            top,
            &[
                ("off", "{ text = '{{ off }}' }"),
                ("both", "{ text = ['{{ off }}', '{{ on }}'] }"),
            ],
        ),
        "n = int(input())\nprint('It leaves at', ['8:15', '10:05'][n], 'to arrive at', ['9:40', '11:30'][n])",
        &[("", "passed")],
    );
    assert_statuses(
        &spec(top, &[("both", "{ text = ['{{ off }}', '{{ on }}'] }")]),
        "n = int(input())\nprint('It leaves at', ['8:15', '10:05'][n], 'to arrive at', ['9:40', '11:30'][n])",
        &[("if n == 0: print('10:05, to arrive at 11:30')", "review")],
    );
}

#[test]
fn an_echo_is_no_answer_where_the_spec_has_other_capitals_or_signs() {
    let top = "dialogue.all = { input = '{{ user }}', cases = [\
        { user = 'ada.vance', name = 'Ada Vance' }, { user = 'bo.okoro', name = 'Bo Okoro' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ name }}' }")]),
        "user = input()\nname = user.replace('.', ' ').title()",
        &[
            ("print(user, 'is', name)", "passed"),
            ("print('Your name is', user)", "review"),
        ],
    );
}

#[test]
fn a_row_that_is_looked_up_is_an_answer_though_every_run_shows_the_table() {
    let top = "dialogue.all = { input = ['{{ code }}', ''], cases = [\
        { code = 'H', name = 'Hydrogen' }, { code = 'Li', name = 'Lithium' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ name }}', after = 1 }")]),
        "names = dict(H='Hydrogen', He='Helium', Li='Lithium')\n\
         def show(*codes): [print(code, 'is', names[code]) for code in codes]\n\
         def ask(answer): [answer(code) for code in iter(lambda: input('Symbol? '), '')]",
        &[
            ("show(*names); ask(show)", "passed"),
            ("ask(show); show(*names)", "passed"),
            ("show(*names); ask(lambda code: None)", "failed"),
            ("ask(lambda code: show(*names))", "failed"),
        ],
    );
}

#[test]
fn a_fraction_or_a_list_that_is_shown_twice_is_not_lost() {
    assert_statuses(
        &spec(SIDES, &[("it", "{ number = 'w * h / 2' }")]),
        MEASURES,
        &[
            ("print(f'Area: {a}/2')", "review"),
            ("print(f'Area: {a}/3')", "failed"),
        ],
    );
    assert_statuses(
        &spec(
            SIDES,
            &[("it", "{ numbers = '[w * h, 2 * w * h, 3 * w * h]' }")],
        ),
        &format!("{MEASURES}\ndef show(times): [print('Area:', a * n) for n in times]"),
        &[
            ("show([1, 2, 3, 1, 2, 3])", "review"),
            ("show([1, 2, 3, 4, 5, 6])", "failed"),
        ],
    );
}

#[test]
fn a_rate_leads_to_the_answer() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 500, b = 50 }, { n = 800, b = 80 }, { n = 2000, b = 300 }] }";
    assert_statuses(
        &spec(top, &[("it", "{ number = 'b' }")]),
        "n = int(input())\nrate = 10 if n < 1000 else 15",
        &[(
            "print(f'You get {rate}%, that is {n * rate / 100}')",
            "passed",
        )],
    );
}

#[test]
fn a_status_is_an_answer_though_the_opening_has_the_same() {
    let top = "dialogue.all = { input = ['5', '-5', '0'] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '0/100', after = 2 }")]),
        "def run(step):\n n = 0\n while add := int(input(f'Level: {n}/100\\n> ')): n = step(n, add)",
        &[
            ("run(lambda n, add: n + add)", "passed"),
            ("run(lambda n, add: n + abs(add))", "failed"),
        ],
    );
}

#[test]
fn what_a_person_might_take_for_the_answer_is_not_lost() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 3, it = 'triangle' }, { n = 5, it = 'pentagon' }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ it }}' }")]),
        "n = int(input())",
        &[
            ("print('triangulo' if n == 3 else 'pentagono')", "review"),
            ("print('square' if n == 3 else 'pentagon')", "failed"),
        ],
    );
    let picture = r#"{ exact = "{{ '*' * n }}\n{{ '#' * n }}" }"#;
    assert_statuses(
        &spec(top, &[("it", picture)]),
        "n = int(input())\ndef draw(title): print(title, '*' * n, '#' * n, sep='\\n')",
        &[
            ("draw('One way'); draw('Another way')", "review"),
            ("draw('One way'); print('#' * n)", "failed"),
        ],
    );
    let notes = "{ numbers = '[n * 2, 50, n * 3, 10]', any_order = true, anywhere = true }";
    assert_statuses(
        &spec(top, &[("it", notes)]),
        "n = int(input())",
        &[
            ("print(n * 2, 'of 50, 0 of 20,', n * 3, 'of 10')", "review"),
            ("print(n * 2, 'of 50, 0 of 20,', n * 4, 'of 10')", "failed"),
        ],
    );
}

#[test]
fn a_list_may_be_an_echo_of_every_other_line_or_stand_in_two_blocks() {
    let top = "dialogue.all = { input = [101, 250, 205, 980, 317, 412] }";
    assert_statuses(
        &spec(top, &[("it", "{ numbers = [250, 980, 412] }")]),
        "rows = [(input(), input()) for _ in range(3)]",
        &[(
            "for at, row in enumerate(rows): print('Worker', at + 1); print('Id:', row[0]); print('Pay:', row[1])",
            "passed",
        )],
    );
    assert_statuses(
        &spec(SIDES, &[("it", "{ numbers = 'range(w, 7 * w, w)' }")]),
        MEASURES,
        &[(
            "for n in 1, 2, 3: print(f'{w} x {n} = {w * n}   {w} x {n + 3} = {w * (n + 3)}')",
            "review",
        )],
    );
}

#[test]
fn a_list_of_words_and_numbers_has_no_further_number() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [\
        { n = 4, all = ['1', '2', 'Fizz', '4'] }, { n = 5, all = ['1', '2', 'Fizz', '4', 'Buzz'] }] }";
    assert_statuses(
        &spec(top, &[("it", "{ text = '{{ all }}' }")]),
        "words = {3: 'Fizz', 5: 'Buzz'}\nfor n in range(1, int(input()) + 1):",
        &[
            (" print(words.get(n, n))", "passed"),
            (" if n in words: print(words[n])\n print(n)", "review"),
        ],
    );
}
