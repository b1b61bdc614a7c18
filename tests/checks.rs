//! Each kind of check, on small programs that sit just either side of it.

mod common;

use common::{criterion, folder_with, grade, json_of, lost, report};
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

/// The report on a shell script, for a spec whose one criterion has these keys.
fn graded(keys: &str, script: &str) -> Value {
    let spec = format!("format = 1\n[[criterion]]\nid = \"it\"\npoints = 2\n{keys}");
    let folder = folder_with(&[
        ("spec.toml", spec),
        ("program", format!("#!/bin/sh\n{script}\n")),
    ]);
    report(
        folder.path().join("spec.toml"),
        folder.path().join("program"),
    )
}

/// Whether `check` holds for a program that answers its one input with `reply`.
fn accepts(check: &str, reply: &str) -> bool {
    let script = format!("printf 'Value? '; read x; cat <<'END'\n{reply}\nEND");
    let report = graded(&format!("input = [12]\ncheck = [{{ {check} }}]"), &script);
    criterion(&report, "it")["status"] == "passed"
}

fn assert_sorts(check: &str, right: &[&str], wrong: &[&str]) {
    for reply in right {
        assert!(accepts(check, reply), "{check} refuses {reply:?}");
    }
    for reply in wrong {
        assert!(!accepts(check, reply), "{check} accepts {reply:?}");
    }
}

#[test]
fn a_number_matches_only_whole() {
    assert_sorts(
        "number = 4",
        &["4", "=4.", "4.00", "a third of 12 is 04", "4th"],
        &["164", "-4", "4.5", "0.4", "1,004", "four"],
    );
    assert_sorts("number = -5", &["-5", "x=-5", "-$5.00"], &["5", "3-5"]);
    assert_sorts(
        "number = 1234.5",
        &["1,234.50", "1234,5", "1.234,50", "1.2345e3"],
        &["1234"],
    );
    assert_sorts(
        "number = 0.333, tolerance = 0.005",
        &["0.33", ".33"],
        &["0.3"],
    );
}

#[test]
fn an_echo_of_the_input_is_no_answer() {
    for (reply, is_right) in [
        ("$x stays $x", true),
        ("It is $x", true),
        ("$x becomes $((x + 1))", false),
    ] {
        let script = format!("read x; echo {reply}");
        let report = graded("input = [12]\ncheck = [{ number = 12 }]", &script);
        let status = &criterion(&report, "it")["status"];
        assert_eq!(status == "passed", is_right, "{reply}");
    }
}

#[test]
fn a_label_finds_its_own_number() {
    let right = [
        "Min: 1  Max: 9",
        "min 1 max 9",
        "9 max, 1 min",
        "The maximum of 5 values is 9",
        "min max\n  1   9",
        "Max:\n9",
        "GRADE  MAX\nB        9",
    ];
    assert_sorts(
        "number = 9, label = 'max'",
        &right,
        &[
            "Min: 9 Max: 1",
            "min 9 max 1",
            "9 min 1 max",
            "min max\n  9   1",
            "No max was found\nTry all 9 again",
            "9",
        ],
    );
}

#[test]
fn numbers_may_stand_in_any_layout() {
    assert_sorts(
        "numbers = [2, 3, 5]",
        &["2,3,5", "[2, 3, 5]", "1. 2\n2. 3\n3. 5", "2, 3 and 5"],
        &["2 5 3", "2 3", "235", "2.3 5"],
    );
    assert_sorts(
        "numbers = [2, 3], any_order = true, only = true",
        &["3 2", "12: 2 3"],
        &["2 3 4"],
    );
}

#[test]
fn text_is_matched_as_whole_words() {
    assert_sorts(
        "text = ['not found']",
        &["NOT   found!", "It wasn't found"],
        &["not founded", "found not"],
    );
    assert_sorts("text = ['a', 'b'], any_order = true", &["b a"], &["ab"]);
    assert_sorts("any_text = ['big', 'large']", &["Large."], &["larger"]);
    assert_sorts("no_text = 'debug'", &["fine"], &["DEBUG x"]);
    assert_sorts(r"regex = '^\d\d:\d\d$'", &["Time\n09:05"], &["9:05"]);
}

#[test]
fn exact_lines_keep_their_spaces() {
    let check = "exact = [' #', '##']";
    assert_sorts(
        check,
        &[" #\n##", "Here:\n\n #  \n##\r\nBye"],
        &["#\n##", " #\n\n##", " #\n##\n###", "##\n #"],
    );
    assert_sorts(
        "exact = ['a', 'b'], any_order = true, only = true",
        &["b\na"],
        &["b\na\nc"],
    );
}

#[test]
fn output_is_read_as_a_terminal_shows_it() {
    let keys = "input = [1]\ncheck = [{ exact = 'ab      c' }]";
    for output in [
        r"\033[31mab\033[0m\tc",
        r"xy\rab\033[9Gc",
        r"ax\bb      c",
        r"ab\tc\n\033[2J\033[Hgone",
        r"ab\tc\r\033[K",
    ] {
        assert_eq!(
            lost(&graded(keys, &format!("read x; printf '{output}\\n' >&2"))),
            [""; 0],
            "{output}"
        );
    }
}

const SUMS: &str = "input = ['{{ a }}', '{{ b }}']\ncases = [{ a = 3, b = 4 }, { a = 0, b = 5 }, { a = 9, b = 9 }]\nsplit = 'cases'\ncheck = [{ number = 'a + b' }]";

#[test]
fn doing_nothing_earns_nothing() {
    for script in ["read a; read b; echo 7", "echo 7", "cat", "true"] {
        assert_eq!(graded(SUMS, script)["score"], 0, "{script}");
    }
    let ends = "input = ['{{ a }}']\ncases = [{ a = 0 }]\ncheck = [{ exit_code = 0 }]";
    assert_eq!(graded(ends, "true")["score"], 0);
}

#[test]
fn partial_credit_is_rounded_down_to_a_quarter() {
    let report = graded(SUMS, "read a; read b; echo Sum: $((a | b))");
    assert_eq!(report["score"], 1.25);
    assert_eq!(criterion(&report, "it")["status"], "partial");
}

#[test]
fn a_stuck_program_is_helped_and_the_report_says_how() {
    let add = "read a; read b; echo $((a + b))";
    for (script, note) in [
        (
            "echo Two numbers:; read a b; [ -n \"$b\" ] && echo $((a + b))".to_owned(),
            "only on one line",
        ),
        (
            format!("echo 'Your name?'; read name; echo Numbers:; {add}"),
            "asks \\\"Your name?\\\"",
        ),
        (
            format!(
                "echo '1) Add'; echo '2) Quit'; read key; [ $key = 1 ] || exit; echo Numbers:; {add}"
            ),
            "It was given \\\"1\\\"",
        ),
        (
            format!("echo 'Ready? (y/n)'; read key; [ $key = y ] || exit; echo Numbers:; {add}"),
            "Ready?",
        ),
    ] {
        let report = graded(SUMS, &script);
        assert_eq!(report["score"], 2, "{script}");
        assert!(
            report["notes"].to_string().contains(note),
            "{}",
            report["notes"]
        );
    }
    // A pause is ordinary, so it needs no note.
    let pauses = format!("echo 'Press Enter to start'; read key; echo Numbers:; {add}");
    let report = graded(SUMS, &pauses);
    assert_eq!(report["score"], 2);
    assert_eq!(report["notes"], serde_json::json!([]));
}

#[test]
fn a_yes_and_a_no_that_nothing_tells_apart_wait_for_review() {
    let spec = "dialogue = 'odd'\ncheck = [{ says_yes = 'answer' }]
        [dialogue]\nodd = { each.n = [1, 7], input = '{{ n }}' }\neven = { each.n = [2, 8], input = '{{ n }}' }
        [read]\nanswer.verdict = { yes = 'odd', no = 'even', about = 'odd' }";
    for (yes, no, status) in [
        ("Zork", "Blip", "review"),
        ("Odd", "Even", "passed"),
        ("Oui", "Non", "passed"),
        ("Odd", "Odd blip zork", "passed"),
        ("No doubt: odd!", "Hardly odd", "passed"),
        ("Not odd", "Odd", "failed"),
        ("It is odd", "It is odd", "failed"),
    ] {
        let script = format!(
            "read n; if [ $((n % 2)) = 1 ]; then echo '{yes}'; else echo '{no}'; fi; echo Thanks"
        );
        assert_eq!(
            criterion(&graded(spec, &script), "it")["status"],
            status,
            "{yes} / {no}"
        );
    }
}

#[test]
fn files_arguments_and_exit_codes_are_judged() {
    let keys =
        "dialogue = 'copy'\ncheck = [{ text = 'hello', file = 'out.txt' }, { exit_code = [3, 4] }]
        [dialogue.copy]\nargs = ['in.txt', 'out.txt']\nfiles.'in.txt' = 'hello'";
    assert_eq!(graded(keys, "cp $1 $2; exit 3")["score"], 2);
    let message = |script| criterion(&graded(keys, script), "it")["message"].clone();
    assert_eq!(message("cat $1; exit 3"), "It wrote no file out.txt.");
    assert_eq!(message("cp $1 $2"), "Its exit code is 0.");
}

#[test]
fn a_hidden_case_shows_in_no_report_for_a_student() {
    let spec = "format = 1\n[[criterion]]\nid = 'it'\npoints = 1\ninput = '{{ n }}'
        cases = [{ n = 2 }, { n = 31337, hidden = true }]\ncheck = [{ number = 'n * 2' }]";
    let folder = folder_with(&[
        ("spec.toml", spec),
        ("p.py", "n = int(input())\nprint(n * n, [0, 0, 0][n])"),
    ]);
    let run = |flags: &[&str]| {
        grade()
            .current_dir(&folder)
            .args(["--spec", "spec.toml", "p.py", "--verbose"])
            .args(flags)
            .assert()
            .code(1)
    };
    for format in ["text", "json", "junit", "markdown"] {
        run(&["--format", format]).stdout(
            contains("hidden case")
                .and(contains("31337").not())
                .and(contains("62674").not()),
        );
    }
    run(&["--show-hidden"]).stdout(contains("31337").and(contains("IndexError")));
}

#[test]
fn a_checker_that_fails_is_never_a_zero() {
    let spec = "format = 1\n[[criterion]]\nid = 'it'\npoints = 1\ninput = 'hi'\ncheck = [{ checker = 'check.py' }]";
    let command = |checker| {
        let folder = folder_with(&[
            ("spec.toml", spec),
            ("check.py", checker),
            ("p.py", "print(input() * 2)"),
        ]);
        let mut command = grade();
        command
            .current_dir(&folder)
            .args(["--spec", "spec.toml", "p.py", "--format", "json"]);
        (command, folder)
    };
    let refuses = "import json\nprint(json.dumps({'passed': False, 'message': json.loads(input())['reply']}))";
    assert_eq!(
        criterion(&json_of(&mut command(refuses).0), "it")["evidence"][0]["found"],
        "hihi"
    );
    for broken in ["1 / 0", "print('yes')"] {
        command(broken)
            .0
            .assert()
            .code(2)
            .stdout("")
            .stderr(contains("the checker `check.py` failed"));
    }
}

#[test]
fn a_model_solution_that_lacks_the_expected_value_is_never_a_zero() {
    let spec = "format = 1\nsolution = 's.py'\nread.mean.number.label = 'mean'
        [[criterion]]\nid = 'it'\npoints = 1\ninput = 4\ncheck = [{ number = 'solution.mean' }]";
    for (solution, code) in [
        ("print('Mean', input())", 0),
        ("print(input())", 2),
        ("1 / 0", 2),
    ] {
        let folder = folder_with(&[
            ("spec.toml", spec),
            ("s.py", solution),
            ("p.py", "print('I get', float(input()))"),
        ]);
        grade()
            .current_dir(&folder)
            .args(["--spec", "spec.toml", "p.py"])
            .assert()
            .code(code);
    }
}

#[test]
fn values_may_share_a_line_after_their_count() {
    let keys = "input = [3, 10, 20, 40]\ncheck = [{ number = 70 }]";
    let script = "read count; read a b c; echo Total $((a + ${b:-0} + ${c:-0}))";
    assert_eq!(graded(keys, script)["score"], 2);
}

#[test]
fn a_program_with_no_input_has_a_message_only_where_good_arguments_bring_none() {
    let keys = "args = ['bad']\ncheck = [{ message = true, unlike = 'good' }]
        [[criterion]]\nid = 'good'\npoints = 0\nargs = ['good']\ncheck = [{ ends = true }]";
    let complains = "echo Checker; [ $1 = good ] || echo Cannot do that";
    assert_eq!(graded(keys, complains)["score"], 2);
    assert_eq!(graded(keys, "echo Checker; echo Finished")["score"], 0);
}

#[test]
fn a_message_may_be_the_last_words() {
    let keys = "input = [0]\ncheck = [{ message = true }, { ends = true }]
        [[criterion]]\nid = 'good'\npoints = 0\ninput = [4]\ncheck = [{ number = 3 }]";
    let divides =
        |otherwise| format!("read n; [ $n != 0 ] && echo Share $((12 / n)) || echo {otherwise}");
    assert_eq!(graded(keys, &divides("Nobody to share with"))["score"], 2);
    assert_eq!(graded(keys, &divides("Share -nan"))["score"], 0);
}

#[test]
fn a_complaint_about_good_input_does_not_cost_the_message_too() {
    let keys = "input = [11]\ncheck = [{ message = true }]
        [[criterion]]\nid = 'good'\npoints = 0\ncases = [{ n = 4 }, { n = 10 }]
        input = '{{ n }}'\ncheck = [{ number = '10 - n' }]";
    let strict = "read n; [ $n -lt 10 ] && echo Left: $((10 - n)) || echo Only 10 in stock";
    assert_eq!(graded(keys, strict)["score"], 2);
}

fn status(keys: &str, script: &str) -> String {
    let report = graded(keys, script);
    criterion(&report, "it")["status"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn an_exit_code_other_than_zero_needs_an_exit() {
    let keys = "check = [{ that = 'exit_code != 0' }]";
    assert_eq!(status(keys, "echo Usage; exit 3"), "passed");
    assert_eq!(status(keys, "echo Usage; read x"), "failed");
    let keys = "check = [{ that = 'exit_code is none' }]";
    assert_eq!(status(keys, "echo Usage; read x"), "passed");
}

#[test]
fn the_raw_reply_keeps_its_last_spaces_and_line_break() {
    let keys = r#"check = [{ that = "raw_reply is matching('o\\\\n\\\\z')" }]"#;
    assert_eq!(status(keys, "echo Bo"), "passed");
    assert_eq!(status(keys, "printf Bo"), "failed");
    assert_eq!(status(keys, "echo 'Bo '"), "failed");
}

#[test]
fn a_file_s_name_may_hold_a_variable() {
    let keys = "cases = [{ n = 3 }, { n = 5 }]\nfiles.'in.txt' = '{{ n }}'\n\
        check = [{ file = 'out-{{ n }}.txt', number = '2 * n' }]";
    let doubles = "n=$(cat in.txt); echo $((2 * n)) >";
    assert_eq!(status(keys, &format!("{doubles}out-$n.txt")), "passed");
    let report = graded(keys, &format!("{doubles}out-3.txt"));
    let message = criterion(&report, "it")["message"].as_str().unwrap();
    assert!(message.contains("wrote no file out-5.txt"), "{message}");
}

#[test]
fn the_prompt_at_the_end_of_input_is_no_extra_line() {
    let keys = "dialogue = 'd'\ncheck = [{ exact = ['a b'], only = true }]\n\
        [dialogue.d]\ninput = ['a', 'b']\nend_input = true";
    let lists = "while printf 'Item: '; read x; do all=\"$all $x\"; done; echo; echo $all";
    assert_eq!(status(keys, lists), "passed");
    assert_eq!(status(keys, &format!("{lists}; echo Bye")), "failed");
}

/// Each row of the table in "Finding the answer" of the manual.
#[test]
fn the_answer_is_found_before_it_is_compared() {
    let cases = "cases = [{ a = 3, b = 8 }, { a = 0, b = 4 }, { a = 9, b = 6 }]\ninput = ['{{ a }}', '{{ b }}']";
    for (check, script, expected) in [
        ("number = 'a + b'", "echo $a + $b = $((a + b))", "passed"),
        ("number = 'a + b'", "echo $a + $b = $((a * b))", "failed"),
        (
            "number = 'a + b'",
            "echo Sum $((a * b)); echo Sum $((a + b))",
            "review",
        ),
        (
            "number = 'a + b'",
            "[ $a = 9 ] && echo Sum $((a * b)); echo Sum $((a + b))",
            "failed",
        ),
        ("number = 'a + b'", "seq -s ' ' 0 20", "failed"),
        (
            "number = 'a + b'",
            "seq $((a + b)) | sed 's/^/so far /'",
            "review",
        ),
        (
            "number = 'a + b', label = 'sum'",
            "echo Altogether $((a + b))",
            "review",
        ),
        (
            "numbers = '[a + b, a * b]'",
            "echo $((a + b)) $((a * b)) $((a + 50))",
            "failed",
        ),
        (
            "numbers = '[a + b, a * b]', anywhere = true",
            "echo $((a + b)) $((a * b)) $((a + 50))",
            "passed",
        ),
        (
            "number = '(a + b) / 3'",
            "awk \"BEGIN { printf \\\"%.2f\\\", ($a + $b) / 3 }\"",
            "review",
        ),
    ] {
        let keys = format!("{cases}\ncheck = [{{ {check} }}]");
        let script = format!("read a; read b; {script}");
        assert_eq!(status(&keys, &script), expected, "{check}: {script}");
    }
}

#[test]
fn a_file_s_list_may_end_in_the_answer() {
    let keys = "input = [9]\ncheck = [{ file = 'out', number = 81 }]";
    let squares = |last| format!("read n; for i in $(seq {last}); do echo $((i * i)); done >out");
    assert_eq!(status(keys, &squares("$n")), "passed");
    assert_eq!(status(keys, &squares("12")), "failed");
}

#[test]
fn numbers_under_each_other_s_labels_are_wrong() {
    let keys = "input = [7]\ncheck = [{ number = 3, called = 'even count' }, { number = 4, called = 'odd count' }]";
    for (reply, expected) in [
        ("Even count: 3; Odd count: 4", "passed"),
        ("Pares: 3; Impares: 4", "review"),
        ("Odd count: 3; Even count: 4", "failed"),
    ] {
        let script = format!("read n; echo '{reply}' | tr ';' '\\n'");
        assert_eq!(status(keys, &script), expected, "{reply}");
    }
}

#[test]
fn a_split_criterion_says_how_many_cases_passed_if_it_has_several() {
    for (cases, ending) in [("[{ n = 2 }, { n = 3 }]", true), ("[{ n = 3 }]", false)] {
        let keys = format!(
            "split = 'cases'\ncases = {cases}\ninput = '{{{{ n }}}}'\ncheck = [{{ number = 'n * n' }}]"
        );
        let report = graded(&keys, "read x; echo $((x + x))");
        let message = criterion(&report, "it")["message"].as_str().unwrap();
        assert_eq!(message.contains(" cases passed."), ending, "{message}");
        assert_eq!(message.ends_with("1 of 2 cases passed."), ending);
    }
}

#[test]
fn what_was_typed_is_a_number_if_it_is_one() {
    for (input, claim) in [
        ("12", "numbers == [typed + 1]"),
        ("'12 a'", "typed == '12 a'"),
    ] {
        let keys = format!("input = [{input}]\ncheck = [{{ that = \"{claim}\" }}]");
        let script = "read x y; echo Next: $((x + 1))";
        assert_eq!(status(&keys, script), "passed", "{claim}");
    }
}

#[test]
fn no_line_of_a_file_is_taken_for_a_prompt() {
    let keys = "input = [1]\ncheck = [{ exact = 'a', only = true, file = 'out', after = 'all' }]";
    for (text, expected) in [("a", "passed"), ("a\\nextra", "failed")] {
        let script = format!("printf 'Hello\\nValue? '; read x; printf '{text}\\n' >out");
        assert_eq!(status(keys, &script), expected);
    }
}

#[test]
fn a_number_in_words_passes_beside_others_in_digits() {
    let keys = "cases = [{ n = 1 }, { n = 4 }, { n = 7 }]\ninput = '{{ n }}'\ncheck = [{ number = 'n * 2' }]";
    let script = "read x; if [ $x = 1 ]; then echo I get two; else echo I get $((x * 2)); fi";
    assert_eq!(status(keys, script), "passed");
}

#[test]
fn a_crash_is_none_of_several_answers() {
    let keys = "cases = [{ n = 1, kind = 'odd' }, { n = 2, kind = 'even' }]\ninput = '{{ n }}'\ncheck = [{ says = 'kind' }]";
    for (ending, expected) in [("exit", "review"), ("kill -SEGV $$", "failed")] {
        let script =
            format!("read x; if [ $x = 1 ]; then echo It is odd; else echo Paired; {ending}; fi");
        assert_eq!(status(keys, &script), expected);
    }
}

#[test]
fn contrasting_runs_show_that_one_right_answer_was_fixed_text() {
    let keys = "cases = [{ n = 12 }]\ninput = '{{ n }}'\ncheck = [{ number = 'n + 1' }]";
    for (answer, expected) in [("$((x + 1))", "passed"), ("13", "failed")] {
        let script = format!("read x; echo Next: {answer}");
        assert_eq!(status(keys, &script), expected, "{answer}");
    }
}

#[test]
fn a_check_may_say_in_its_own_words_what_it_expected_and_found() {
    let keys = "input = [2]\ncheck = [{ that = 'numbers == [4]', expected = 'a square', found = 'it has {{ numbers[0] }}' }]";
    let report = graded(keys, "read x; echo $((x + 3))");
    let evidence = &criterion(&report, "it")["evidence"][0];
    assert_eq!(evidence["expected"], "a square");
    assert_eq!(evidence["found"], "it has 5");
}

#[test]
fn the_right_number_before_the_last_input_goes_to_a_person() {
    let keys =
        "cases = [{ n = 3 }, { n = 8 }]\ninput = ['{{ n }}', 'q']\ncheck = [{ number = 'n * n' }]";
    let report = graded(keys, "read x; echo Square: $((x * x)); read y; echo Bye");
    let it = criterion(&report, "it");
    assert_eq!(it["status"], "review");
    assert!(it["message"].as_str().unwrap().contains("before the last"));
}
