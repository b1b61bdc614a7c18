//! The rule of `docs/reading.md` for complaints and refusals, on programs of one line.

mod common;

use common::one_liners::{MEASURES, SIDES, assert_statuses, report_on, spec};
use common::{folder_with, report};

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
fn a_refusal_may_be_silent_or_go_back_but_may_not_crash() {
    let bad =
        "[[criterion]]\nid = 'bad'\npoints = 1\ninput = [3, -5]\ncheck = [{ refuses = true }]";
    assert_statuses(
        &(spec(SIDES, &[("it", "{ number = 'w * h' }")]) + bad),
        "def ask(prompt): return int(input(prompt))\nall = []",
        &[
            (
                "while len(all) < 2: all += [n for n in [ask('Side? ')] if n > 0]\nprint(all[0] * all[1])",
                "review",
            ),
            (
                "while (a := ask('Width? ') * ask('Height? ')) < 0: pass\nprint(a)",
                "passed",
            ),
            (
                "a = ask('Width? ') * ask('Height? ')\nif a < 0: print('Bad size'); all[0]\nprint(a)",
                "review",
            ),
            (
                "a = ask('Width? ') * ask('Height? ')\nprint('Area' if a > 0 else 'Mirrored area', a)",
                "review",
            ),
            ("print(ask('Side? ') * ask('Side? '))", "failed"),
        ],
    );
}

#[test]
fn only_input_that_is_taken_as_good_shows_what_is_usual() {
    let criterion = |id: &str, input: &str, check: &str| {
        format!("[[criterion]]\nid = '{id}'\npoints = 1\ninput = {input}\ncheck = [{check}]\n")
    };
    let complains = criterion("bad", "[15, 6]", "{ message = true, after = 1 }");
    let retries = criterion(
        "again",
        "[11, 40, 8]",
        "{ asks_again = true, after = 1 }, { asks_again = true, after = 2 }",
    );
    assert_statuses(
        &format!(
            "format = 1\n{}{complains}{retries}",
            criterion("good", "7", "{ ends = true }")
        ),
        "n = int(input('Mark: '))",
        &[("while n > 10: n = int(input('Too high. Mark: '))", "passed")],
    );
    let criteria = [
        criterion("bad", "['x', 'q']", "{ message = true, after = 1 }"),
        criterion("one", "['a', 's', 'q']", "{ number = 5, after = 2 }"),
        criterion("two", "['a', 'a', 's', 'q']", "{ number = 10, after = 3 }"),
    ];
    let menu = "def run(unknown):\n n, key = 0, ''\n while key != 'q':\n  key = input('> ')\n  \
        if key == 'a': n += 5\n  elif key == 's': print('Sum', n)\n  else: print(unknown)";
    assert_statuses(
        &format!("format = 1\n{}", criteria.concat()),
        menu,
        &[
            ("run('Invalid key')", "passed"),
            ("run('Unknown key')", "review"),
        ],
    );
    let wrong =
        "n = 2\nwhile (key := input('> ')) != 'q':\n if key == 'a': n += 5\n else: print('Sum', n)";
    let good = criterion("good", "['a', 'q']", "{ ends = true }");
    let report = report_on(&format!("format = 1\n{}{good}", criteria.concat()), wrong);
    assert_eq!(report["criteria"][0]["status"], "review");
}

#[test]
fn an_echo_in_capitals_is_no_message_and_bad_input_is_bad_in_every_case() {
    let spec = "format = 1\n\
        [[criterion]]\nid = 'good'\npoints = 1\ninput = 'maria'\ncheck = [{ ends = true }]\n\
        [[criterion]]\nid = 'bad'\npoints = 1\ninput = ['root', 'maria']\ncheck = [{ message = true, after = 1 }]\n\
        [[criterion]]\nid = 'locks'\npoints = 1\ninput = ['root', 'admin']\ncheck = [{ text = 'locked' }]";
    let complains = |program: &str| report_on(spec, program)["criteria"][1]["status"].clone();
    let right = "if input('User? ') == 'root' and input('Taken. Another? ') == 'admin': print('Taken. Locked')";
    assert_eq!(complains(right), "passed");
    assert_eq!(
        complains("print('Welcome,', input('User? ').upper())"),
        "failed"
    );
}

#[test]
fn an_answer_of_several_words_is_no_complaint_and_another_checks_phrase_is_a_second_answer() {
    let spec = |rest: &str| {
        format!(
            "format = 1\n{rest}\n[[criterion]]\nid = 'name'\npoints = 1\ninput = '{{{{ n }}}}'\n\
             cases = [{{ n = 3, it = 'triangle' }}, {{ n = 4, it = 'square' }}]\ncheck = [{{ text = '{{{{ it }}}}' }}]"
        )
    };
    let names = "n = int(input())\nnames = {3: 'triangle', 4: 'square'}";
    assert_statuses(
        &spec("[[criterion]]\nid = 'bad'\npoints = 1\ninput = 11\ncheck = [{ message = true }]"),
        names,
        &[
            (
                "print('The shape is a', names.get(n, 'mystery, sorry'))",
                "passed",
            ),
            (
                "print('The shape is a', names.get(n, f'polygon with {n} sides'))",
                "review",
            ),
        ],
    );
    assert_statuses(
        &spec(
            "[[criterion]]\nid = 'between'\npoints = 1\ninput = 0\ncheck = [{ text = ['circle', 'triangle'] }]\n\
               [[criterion]]\nid = 'ends'\npoints = 1\ninput = 9\ncheck = [{ ends = true }]",
        ),
        names,
        &[
            (
                "print(names.get(n, 'Between a circle and a triangle' * (n == 0)))",
                "passed",
            ),
            (
                "print('Beyond a circle' * (n < 9)); print(names.get(n, 'and short of a triangle' * (n == 0)))",
                "review",
            ),
        ],
    );
}

#[test]
fn a_complaint_and_an_answer_are_told_apart_where_they_look_alike_or_come_together() {
    let spec = |check: &str| {
        spec(
            "dialogue.all = { each.n = [2, 5, 8], input = '{{ n }}' }",
            &[("good", check)],
        ) + "[[criterion]]\nid = 'zero'\npoints = 1\ninput = 0\ncheck = [{ message = true }]"
    };
    assert_statuses(
        &spec("{ number = '40 / n' }"),
        "n = int(input())\ndef say(zero): print('The result is', 40 / n if n else zero)",
        &[
            ("say('undefined')", "passed"),
            ("say(None)", "review"),
            ("if n: say('')\nif n < 8: print('Invalid number')", "review"),
        ],
    );
    assert_statuses(
        &spec("{ text = \"{{ 'odd' if n % 2 else 'even' }}\" }"),
        "n = int(input())",
        &[(
            "print('Zero! ' * (n == 0) + 'Kind:', 'odd' if n % 2 else 'even')",
            "review",
        )],
    );
}

#[test]
fn answers_of_different_lengths_show_the_start_of_their_sentence() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 1, it = 'pla' }, { n = 2, it = 'welcome home' }] }";
    let spec = spec(top, &[("good", "{ text = '{{ it }}' }")])
        + "[[criterion]]\nid = 'none'\npoints = 1\ninput = 0\ncheck = [{ message = true }]";
    assert_statuses(
        &spec,
        "def say(none): print('The prefix is', [none, 'pla', 'welcome home'][int(input())])",
        &[("say('not there')", "passed"), ("say('xy')", "review")],
    );
}

#[test]
fn answers_of_different_lengths_show_the_end_of_their_sentence() {
    let top = "dialogue.all = { input = '{{ n }}', cases = [{ n = 1, it = 'Ontario' }, { n = 2, it = 'Quebec' }] }";
    let spec = spec(top, &[("good", "{ text = '{{ it }}' }")])
        + "[[criterion]]\nid = 'none'\npoints = 1\ninput = 0\ncheck = [{ message = true }]";
    assert_statuses(
        &spec,
        "def say(none): print([none, 'Ontario', 'Quebec'][int(input())], 'has that code')",
        &[
            ("say('No province')", "passed"),
            ("say('New Brunswick')", "review"),
        ],
    );
}

#[test]
fn a_right_answer_has_no_complaint_that_the_model_solution_lacks() {
    let spec = spec(
        &format!("solution = 'model.py'\n{SIDES}"),
        &[("it", "{ number = 'w * h' }")],
    );
    let model = format!("{MEASURES}\nprint('Area:', a)\n");
    for (remark, expected) in [("A large one!", "passed"), ("Incorrect size", "review")] {
        let own = format!("{model}if w > 5: print('{remark}')");
        let folder = folder_with(&[("s.toml", &spec), ("model.py", &model), ("p.py", &own)]);
        let report = report(folder.path().join("s.toml"), folder.path().join("p.py"));
        assert_eq!(report["criteria"][0]["status"], expected, "{remark}");
    }
}
