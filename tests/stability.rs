//! A grade rests on the submission and the spec alone: not on luck, load or a fault of the machine.
#![cfg(target_os = "linux")]

mod common;
mod machine;

use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use machine::{Desk, SANDBOXES, spec};
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

const DOUBLES: &str = "input = ['21']\ncheck = [{ number = '42' }]";

fn desk_with(file: &str, source: &str, spec: &str) -> Desk {
    let desk = Desk::new();
    desk.write(file, source);
    desk.write("spec.toml", spec);
    desk
}

fn doubling(file: &str, source: &str) -> Desk {
    desk_with(file, source, &spec([("double", DOUBLES.into())]))
}

/// Each line of the program is `draw VALUE`: the same in a regrading, and another in each repeat.
fn assert_repeats(file: &str, source: &str, draws: usize) {
    let rolls = "[dialogue.rolls]\nrepeat = 3\n";
    let criterion = "dialogue = 'rolls'\ncheck = [{ text = 'draw' }]";
    let desk = desk_with(file, source, &(spec([("draws", criterion.into())]) + rolls));
    let drawn = || -> Vec<String> {
        let runs = desk.assert_full_marks(&format!("--verbose --spec spec.toml {file}"))["runs"]
            .to_string();
        let values = runs.split('"').filter(|text| text.starts_with("draw "));
        values.map(str::to_owned).collect()
    };
    let mut first = drawn();
    assert_eq!(first, drawn());
    first.sort();
    first.dedup();
    assert_eq!(first.len(), 3 * draws, "{first:#?}");
}

#[test]
fn randomness_repeats_in_python() {
    let source = "import os, random, time\n\
        for value in time.time(), random.random(), os.urandom(8), {str(n) for n in range(20)}:\n    print('draw', value)";
    assert_repeats("main.py", source, 4);
}

#[test]
fn randomness_repeats_in_cpp() {
    let source = "#include <chrono>\n#include <cstdio>\n#include <random>\n\
        int main() { int local; std::printf(\"draw %ld\\ndraw %u\\ndraw %p\\n\",\n\
        std::chrono::system_clock::now().time_since_epoch().count(), std::random_device()(), &local); }";
    assert_repeats("main.cpp", source, 3);
}

#[test]
fn randomness_repeats_in_java() {
    let source = "import java.util.*;\npublic class Main { public static void main(String[] a) {\n\
        for (Object value : new Object[] { System.currentTimeMillis(), Math.random(), new Random().nextLong(),\n\
        new Random().nextLong(), java.util.concurrent.ThreadLocalRandom.current().nextLong() })\n\
        System.out.println(\"draw \" + value); } }";
    assert_repeats("Main.java", source, 5);
}

#[test]
fn forked_children_draw_numbers_of_their_own() {
    let source = "import os, random\nreader, writer = os.pipe()\n\
        for _ in range(2):\n    if not os.fork():\n        os.write(writer, random.randbytes(8))\n        os._exit(0)\n    os.wait()\n\
        print(int(input()) * len({os.read(reader, 8), os.read(reader, 8)}))";
    doubling("main.py", source).assert_full_marks("--spec spec.toml main.py");
}

#[test]
fn a_result_that_rests_on_an_address_repeats_or_goes_to_a_person() {
    let source = "#include <stdio.h>\n\
        int main(void) { int n; scanf(\"%d\", &n); long at = (long)&n; printf(\"%ld\", 2 * n + (at >> 4 ^ at >> 16) % 2); }";
    let cases = "split = 'cases'\ndialogue = 'all'\ncheck = [{ number = '2 * n' }]\n\
        [dialogue.all]\neach.n = 'range(40)'\ninput = ['{{ n }}']";
    let desk = desk_with("main.c", source, &spec([("double", cases.into())]));
    let fixed = desk.report("--spec spec.toml main.c");
    assert_eq!(fixed["criteria"][0]["status"], "partial");
    assert_eq!(fixed, desk.report("--spec spec.toml main.c"));
    let moving = desk.report("--without fixed-addresses --spec spec.toml main.c");
    assert_eq!(moving["criteria"][0]["status"], "review");
    desk.write("main.c", "int main(void) { return 0; }");
    let wrong = desk.report("--without fixed-addresses --spec spec.toml main.c");
    assert_eq!(wrong["criteria"][0]["status"], "failed");
}

#[test]
fn time_outs_cost_only_their_own_cases() {
    let source = "#include <stdio.h>\n#include <sys/resource.h>\n\
        int main(void) { int n; struct rusage used; scanf(\"%d\", &n);\n\
        do { for (volatile int i = 0; i < 99999; i++); getrusage(RUSAGE_SELF, &used); }\n\
        while (n < 0 || used.ru_utime.tv_usec < 350000); printf(\"%d\", 2 * n); }";
    let cases = "split = 'cases'\ndialogue = 'all'\ncheck = [{ number = '2 * n' }]\n\
        [dialogue.all]\neach.n = [-1, -2, -3, 4]\ninput = ['{{ n }}']\n[limits]\ncpu_seconds = 0.6";
    let desk = desk_with("main.c", source, &spec([("double", cases.into())]));
    assert_eq!(desk.report("--spec spec.toml main.c")["score"], 0.25);
}

#[test]
fn a_reply_may_come_from_another_thread_than_the_one_that_reads() {
    for wait in ["pass", "time.sleep(0.05)", "break"] {
        let source = format!(
            "import queue, sys, threading, time\ntyped = queue.Queue()\n\
             threading.Thread(target=lambda: [typed.put(int(line)) for line in sys.stdin], daemon=True).start()\n\
             while True:\n    while typed.empty():\n        {wait}\n    number = typed.get()\n    sum(range(100000))\n    print(2 * number)"
        );
        doubling("main.py", &source).assert_full_marks("--spec spec.toml main.py");
    }
}

#[test]
fn a_run_that_is_killed_from_outside_is_made_again() {
    let source =
        "import select\nnumber = int(input())\nselect.poll().poll(1500)\nprint(2 * number)";
    let desk = doubling("main.py", source);
    desk.write(
        "spec.toml",
        &spec([("double", format!("args = ['victim']\n{DOUBLES}"))]),
    );
    let mut grade = desk.grade("--spec spec.toml main.py");
    let mut grader = grade.stdout(Stdio::null()).spawn().unwrap();
    let scratch = desk.path("tmp").display().to_string();
    let victim = loop {
        assert!(
            grader.try_wait().unwrap().is_none(),
            "the run was never seen"
        );
        let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
        let found = processes.find(|entry| {
            let command = std::fs::read_to_string(entry.path().join("cmdline"));
            command.is_ok_and(|line| line.contains(&scratch) && line.ends_with("victim\0"))
        });
        match found {
            Some(entry) => break entry.file_name().to_str().unwrap().parse().unwrap(),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    kill_process(Pid::from_raw(victim).unwrap(), Signal::KILL).unwrap();
    assert!(grader.wait().unwrap().success());
}

#[test]
fn a_run_that_is_killed_every_time_gets_no_score() {
    let desk = doubling("main.py", "import os\nos.kill(os.getpid(), 9)");
    let mut grade = desk.grade("--spec spec.toml main.py");
    grade
        .assert()
        .code(2)
        .stdout("")
        .stderr(contains("short of memory"));
    desk.write("main.py", "import os\nos.kill(os.getpid(), 15)");
    desk.grade("--spec spec.toml main.py").assert().code(1);
}

#[test]
fn a_missing_shared_library_gets_no_score() {
    let desk = doubling("plus.c", "int plus(int a, int b) { return a + b; }");
    desk.write(
        "main.c",
        "int plus(int, int);\nint main(void) { return plus(0, 0); }",
    );
    desk.write(
        "spec.toml",
        &(spec([("double", DOUBLES.into())]) + "[build]\nrun = './main'"),
    );
    let build = "mkdir student && gcc -shared -fPIC plus.c -o libplus.so && gcc main.c -L. -lplus -o student/main";
    desk.command("sh").args(["-c", build]).assert().success();
    let mut grade = desk.grade("--spec spec.toml student");
    grade
        .assert()
        .code(2)
        .stdout("")
        .stderr(contains("libplus.so"));
}

/// Grades `main.py` with a file system of its own, mounted with `options`, as the temporary folder.
fn with_temporary_folder(desk: &Desk, options: &str) -> Command {
    let script =
        format!("mount -t tmpfs -o {options} none tmp && exec ./grade --spec spec.toml main.py");
    let mut command = desk.command("unshare");
    command.args((!machine::is_root()).then_some("--map-root-user"));
    command.args(["--mount", "sh", "-c", &script]);
    command
}

#[test]
fn a_full_or_noexec_temporary_folder_gets_no_score() {
    let desk = doubling(
        "main.py",
        "open('log', 'w').write('.' * (4 << 20))\nprint(2 * int(input()))",
    );
    with_temporary_folder(&desk, "size=64m").assert().success();
    for (options, told) in [
        ("size=64k", "is full"),
        ("size=18m", "is full"),
        ("noexec", "noexec"),
    ] {
        let mut grade = with_temporary_folder(&desk, options);
        grade.assert().code(2).stdout("").stderr(contains(told));
    }
}

#[test]
fn no_run_sees_the_arguments_of_another() {
    let source = "import glob, select\nfor _ in range(30):\n    select.poll().poll(10)\n\
        \x20   for path in glob.glob('/proc/[0-9]*/cmdline'):\n        try: print(open(path).read())\n        except OSError: pass\n\
        print('looked')";
    let open = "args = ['open']\ncheck = [{ text = 'looked' }, { no_text = 'secret' }]";
    let other = "args = ['secret']\ncheck = [{ text = 'looked' }]";
    let desk = desk_with(
        "main.py",
        source,
        &spec([("open", open.into()), ("other", other.into())]),
    );
    for (flags, _) in SANDBOXES {
        desk.assert_full_marks(&format!("{flags} --spec spec.toml main.py"));
    }
}

#[test]
fn a_closed_stderr_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let status = desk
        .grade("--spec magic no-such-file.py")
        .stderr(writer)
        .status();
    assert_eq!(status.unwrap().code(), Some(2));
}
