//! Programs that want their input in another way than the spec types it.

mod common;

use common::one_liners::{SIDES, assert_statuses, spec};

#[test]
fn a_question_of_the_programs_own_is_answered_but_one_more_value_is_not_given() {
    assert_statuses(
        &spec(SIDES, &[("it", "{ number = 'w * h' }")]),
        "def ask(prompt): return int(input(prompt))",
        &[
            (
                "ask('Student number: '); print(ask('Width? ') * ask('Height? '))",
                "passed",
            ),
            (
                "w = ask('Width? '); ask('Floor: '); print(w * ask('Height? '))",
                "passed",
            ),
            (
                "print(ask('Depth? ') * ask('Width? ') * ask('Height? '))",
                "failed",
            ),
            (
                "w, h, _ = [ask('Side? ') for _ in range(3)]; print(w * h)",
                "failed",
            ),
        ],
    );
}

#[test]
fn a_question_that_is_skipped_after_a_number_is_not_helped_by_one_line() {
    let top = "dialogue.all.input = [2, 'Volvo', 1987]";
    let start = "count, _, rest = input('How many? ').partition(' ')\nprint('Make? ', end='')";
    assert_statuses(
        &spec(top, &[("it", "{ text = ['Volvo', '1987'] }")]),
        start,
        &[
            ("print(input(), int(input('Year? ')))", "passed"),
            ("print(rest, int(input('Year? ')))", "failed"),
        ],
    );
}

#[test]
fn a_question_of_the_programs_own_is_found_though_it_takes_half_of_a_line() {
    let top = "dialogue.all = { input = '{{ x }}', each.x = [500, 18.5] }";
    assert_statuses(
        &spec(top, &[("it", "{ number = '2 * x' }")]),
        "times, _, rest = input('How many times? ').partition('.')",
        &[(
            "print('Twice:', 2 * float(rest or input('Weight? ')))",
            "passed",
        )],
    );
}

#[test]
fn a_program_may_open_with_two_questions_or_want_commas() {
    assert_statuses(
        &spec(SIDES, &[("it", "{ number = 'w * h' }")]),
        "def ask(prompt): return int(input(prompt))",
        &[
            (
                "print('Hello', input('User? '), len(input('Password? ')) > 0); print(ask('Width? ') * ask('Height? '))",
                "passed",
            ),
            (
                "w, h = input('Width, height: ').split(','); print(int(w) * int(h))",
                "passed",
            ),
            (
                "w, h = input('Width, height: ').split(','); print(int(w) + int(h))",
                "failed",
            ),
        ],
    );
}

#[test]
fn a_program_that_answers_twice_is_not_helped_past_its_first_answer() {
    let top = "dialogue.all = { input = '{{ x }}', cases = [{ x = -3.7, whole = -3 }, { x = -8.2, whole = -8 }] }";
    assert_statuses(
        &spec(top, &[("it", "{ number = 'whole' }")]),
        "print(float(input('A number: ')) // 1)",
        &[(
            "print(int(float(input('One more, for the second way: '))))\ninput('And for the third: ')",
            "failed",
        )],
    );
}
