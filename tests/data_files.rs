//! Piped input, and binary files going in and coming out.

use std::fs;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;
use tempfile::TempDir;

const IMAGE: &[u8] = b"P5\n2 2\n255\n\x00\x0a\x0d\xff";
const NEGATIVE: &[u8] = b"P5\n2 2\n255\n\xff\xf5\xf2\x00";
const INVERT: &str = "import sys\n\
    data = (open('in.pgm', 'rb') if sys.argv[1:] else sys.stdin.buffer).read()\n\
    print('working', file=sys.stderr)\n\
    (open('out.pgm', 'wb') if sys.argv[1:] else sys.stdout.buffer).write(data[:11] + bytes(255 - b for b in data[11:]))\n";

/// A folder with a spec of one criterion that has `keys`, its data files and a model solution.
fn assignment(keys: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let spec = format!(
        "format = 1\nsolution = 'model.py'\n[[criterion]]\nid = 'it'\npoints = 1\n{keys}\n"
    );
    let long = "word ".repeat(100_000);
    let files = [
        ("spec.toml", spec.as_bytes()),
        ("model.py", INVERT.as_bytes()),
        ("data/open.pgm", IMAGE),
        ("data/secret.pgm", IMAGE),
        ("data/negative.pgm", NEGATIVE),
        ("data/long.txt", long.as_bytes()),
    ];
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::create_dir(folder.path().join("student")).unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn command(folder: &TempDir, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grade"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn grade(folder: &TempDir, program: &str) -> assert_cmd::assert::Assert {
    fs::write(folder.path().join("student/main.py"), program).unwrap();
    command(folder, "--spec spec.toml student").assert()
}

#[test]
fn piped_input_is_exact_and_has_no_terminal() {
    let program = "import sys\nprint(sys.stdin.isatty(), sys.stdout.isatty(), ascii(sys.stdin.buffer.read()))";
    for (stdin, read) in [
        ("'a b'", "a b"),
        ("''", ""),
        ("['a']", r"a\n"),
        ("['a', 'b']", r"a\nb\n"),
        (r#""a\r\n{{ 1 + 1 }}\n""#, r"a\r\n2\n"),
    ] {
        let keys = format!(
            "stdin = {stdin}\ncheck = [{{ exact = '''False False b'{read}' ''' }}, {{ ends = true }}]"
        );
        grade(&assignment(&keys), program).success();
    }
}

#[test]
fn a_long_input_may_be_read_echoed_or_left_unread() {
    let folder = assignment("stdin_file = 'data/long.txt'\ncheck = [{ text = 'done 100000' }]");
    grade(
        &folder,
        "import sys\nprint('done', len(sys.stdin.read().split()))",
    )
    .success();
    grade(
        &folder,
        "import sys\nwhile piece := sys.stdin.read(500): print(piece)\nprint('done', 100000)",
    )
    .success();
    grade(&folder, "print('done', 0)")
        .code(1)
        .stdout(contains("data/long.txt"));
}

#[test]
fn a_piped_run_that_fails_is_explained() {
    let folder = assignment(
        "stdin = \"20\\n22\\n\"\ncheck = [{ number = 42 }]\n[limits]\nwall_seconds = 0.3\noutput_kb = 8",
    );
    for (program, told) in [
        (
            "print('Sum:', end='')\nfor _ in range(3): input()",
            "EOFError",
        ),
        ("import signal\nsignal.pause()", "ran out of time"),
        ("while True: print('again')", "printed too much"),
    ] {
        grade(&folder, program)
            .code(1)
            .stdout(contains(told).and(contains("22")));
    }
}

#[test]
fn bytes_are_compared_in_a_file_and_in_a_pipe() {
    let in_file = "args = ['file']\ncopy_files.'in.pgm' = 'data/open.pgm'\ncheck = [{ file = 'out.pgm', same_bytes = 'WANTED' }]";
    let in_pipe = "stdin_file = 'data/open.pgm'\ncheck = [{ same_bytes = 'WANTED' }]";
    for (keys, wanted) in [
        (in_file, "data/negative.pgm"),
        (in_file, "solution"),
        (in_pipe, r"data\negative.pgm"),
    ] {
        let folder = assignment(&keys.replace("WANTED", wanted));
        grade(&folder, INVERT).success();
        grade(&folder, &INVERT.replace("255 - b", "b"))
            .code(1)
            .stdout(contains("unchanged copy"));
        grade(&folder, &INVERT.replace("255 - b", "max(1, 255 - b)"))
            .code(1)
            .stdout(contains("1 of 4 pixels"));
    }
    let lenient = assignment(&in_file.replace("'WANTED'", "'solution', tolerance = 1"));
    grade(&lenient, &INVERT.replace("255 - b", "max(1, 255 - b)")).success();
    grade(&lenient, "")
        .code(1)
        .stdout(contains("wrote no file out.pgm"));
}

#[test]
fn students_get_only_the_files_of_open_cases() {
    let folder = assignment(
        "cases = [{ name = 'open' }, { name = 'secret', hidden = true }]\n\
         stdin_file = 'data/{{ name }}.pgm'\ncheck = [{ same_bytes = 'data/negative.pgm' }]",
    );
    grade(&folder, "").code(1).stdout(contains("secret").not());
    command(&folder, "export student --spec spec.toml --out public")
        .assert()
        .success();
    assert!(!folder.path().join("public/data/secret.pgm").exists());
    command(&folder, "--spec public/spec.toml model.py")
        .assert()
        .success();
}

#[test]
fn keys_that_cannot_work_are_errors_in_the_spec() {
    for (keys, told) in [
        (
            "stdin = 'a'\ninput = [1]\ncheck = [{ ends = true }]",
            "is the whole input",
        ),
        ("stdin = 'a'\ncheck = [{ prompt = true }]", "never waits"),
        (
            "stdin_file = 'none.txt'\ncheck = [{ ends = true }]",
            "cannot read `none.txt`",
        ),
        (
            "stdin_file = 'data'\ncheck = [{ ends = true }]",
            "not a file",
        ),
        (
            "stdin_file = '../spec.toml'\ncheck = [{ ends = true }]",
            "in the spec's folder",
        ),
        (
            "copy_files.'../x' = 'model.py'\ncheck = [{ ends = true }]",
            "inside the working folder",
        ),
        (
            "check = [{ same_bytes = 'data/open.pgm' }]",
            "needs a `file`",
        ),
        (
            "stdin = ''\ncheck = [{ same_bytes = 'data/long.txt' }]\n[limits]\noutput_kb = 9",
            "raise `output_kb`",
        ),
        (
            "stdin_file = 'data/open.pgm'\ncheck = [{ file = 'x', same_bytes = 'solution' }]",
            "solution does not write x",
        ),
    ] {
        grade(&assignment(keys), "open('x', 'w')")
            .code(2)
            .stderr(contains(told));
    }
}
