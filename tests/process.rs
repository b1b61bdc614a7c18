//! Seeing a wait for input, the shifted clock, and stopping everything afterwards.
#![cfg(target_os = "linux")]

mod common;
mod machine;

use std::process::Stdio;
use std::time::{Duration, Instant};

use machine::{Desk, SANDBOXES, spec};
use rustix::process::{Pid, Signal, kill_process};

const DOUBLES: &str = "input = ['21']\ncheck = [{ number = '42' }, { no_text = '21' }]";

fn desk_with_habits(manners: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.compile(
        &common::project("tests/fixtures/process/habits.c"),
        "habits",
    );
    let criteria = manners
        .iter()
        .map(|&manner| (manner, format!("args = ['{manner}']\n{DOUBLES}")));
    desk.write("spec.toml", &spec(criteria));
    desk
}

#[test]
fn every_way_of_reading_is_seen_with_and_without_proc() {
    let desk = desk_with_habits(&[
        "scanf",
        "readv",
        "dev-tty",
        "dev-stdin",
        "poll",
        "timed-poll",
        "select",
        "epoll",
        "thread",
        "child",
        "pipeline",
        "bytes",
        "raw-bytes",
        "flush",
        "echo",
    ]);
    for flags in [
        "--sandbox bubblewrap",
        "--sandbox landlock",
        "--no-sandbox",
        "--without proc",
    ] {
        desk.assert_full_marks(&format!("{flags} --spec spec.toml habits"));
    }
}

#[test]
fn sleeps_threads_and_windows_commands_cost_no_points() {
    let manners = [
        "suspense",
        "delay-loop",
        "timed-wait",
        "many-threads",
        "account",
        "windows",
    ];
    desk_with_habits(&manners).assert_full_marks("--spec spec.toml habits");
}

#[test]
fn python_and_java_sleep_for_free_and_see_the_time_pass() {
    let desk = Desk::new();
    desk.write("spec.toml", &spec([("double", DOUBLES.into())]));
    let python = "import os, threading, time\n\
        start = time.time()\ntime.sleep(600)\nos.system('cls')\nos.system('pause')\n\
        threading.Event().wait(0.01)\n\
        print(int(input('Number? ')) * (2 if time.time() - start >= 600 else 0))\n";
    desk.write("main.py", python);
    let java = "public class Main { public static void main(String[] a) throws Exception {\n\
        long start = System.currentTimeMillis(); Thread.sleep(600000);\n\
        Object lock = new Object(); synchronized (lock) { lock.wait(10); }\n\
        int factor = System.currentTimeMillis() - start >= 600000 ? 2 : 0;\n\
        System.out.println(factor * Integer.parseInt(System.console().readLine())); } }\n";
    desk.write("Main.java", java);
    for (flags, file) in [
        ("", "main.py"),
        ("--sandbox landlock", "main.py"),
        ("--sandbox landlock", "Main.java"),
    ] {
        let mut grade = desk.grade(&format!("{flags} --spec spec.toml {file}"));
        let output = grade
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{file}: {output:?}");
    }
}

#[test]
fn a_real_sleep_is_not_taken_for_a_wait() {
    let desk = Desk::new();
    desk.write("spec.toml", &spec([("double", DOUBLES.into())]));
    // Typed during the sleep, the line would be flushed away.
    let source = "#include <poll.h>\n#include <stdio.h>\n#include <termios.h>\n\
        int main(void) { int n; poll(0, 0, 300); tcflush(0, TCIFLUSH); scanf(\"%d\", &n); printf(\"%d\", 2 * n); }";
    desk.write("main.c", source);
    desk.assert_full_marks("--spec spec.toml main.c");
}

#[test]
fn each_source_of_a_seed_differs_from_run_to_run() {
    let desk = Desk::new();
    let source = "#include <stdio.h>\n#include <sys/time.h>\n#include <time.h>\n#include <unistd.h>\n\
        int main(int count, char **words) { struct timeval now; gettimeofday(&now, 0);\n\
        printf(\"%ld\", *words[1] == 't' ? time(0) : *words[1] == 'g' ? now.tv_sec : getpid()); }";
    desk.compile(&desk.write("seeds.c", source), "seeds");
    let seeds = ["time", "gettimeofday", "pid"];
    let criteria = seeds.map(|seed| {
        (
            seed,
            format!("dialogue = '{seed}'\ncheck = [{{ varies = 'reply' }}]"),
        )
    });
    let dialogues = seeds.map(|seed| format!("[dialogue.{seed}]\nargs = ['{seed}']\nrepeat = 3\n"));
    desk.write("spec.toml", &(spec(criteria) + &dialogues.concat()));
    for (flags, _) in SANDBOXES {
        desk.assert_full_marks(&format!("{flags} --spec spec.toml seeds"));
    }
}

#[test]
fn a_child_that_starts_its_own_session_is_stopped() {
    let desk = desk_with_habits(&["daemon"]);
    for flags in ["--sandbox bubblewrap", "--sandbox landlock", "--no-sandbox"] {
        let report = desk.assert_full_marks(&format!("{flags} --spec spec.toml habits"));
        assert!(report["notes"].to_string().contains("process"), "{report}");
        assert_eq!(desk.leftovers(), [""; 0]);
    }
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn nothing_outlives_a_grader_that_is_interrupted_or_killed() {
    let source =
        "#include <unistd.h>\nint main(void) { if (!fork()) setsid(); alarm(60); pause(); }";
    for desk in Desk::of_each_user() {
        desk.compile(&desk.write("stays.c", source), "stays");
        desk.write(
            "spec.toml",
            &(spec([("double", DOUBLES.into())]) + "[limits]\nwall_seconds = 60"),
        );
        for flags in ["--sandbox bubblewrap", "--sandbox landlock", "--no-sandbox"] {
            for signal in [Signal::INT, Signal::KILL] {
                let mut grade = desk.grade(&format!("{flags} --spec spec.toml stays"));
                let grader = grade
                    .stdout(Stdio::piped())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap();
                let is_program = |line: &&String| line.ends_with("/stays\0");
                eventually("both run", || {
                    desk.processes().iter().filter(is_program).count() == 2
                });
                kill_process(Pid::from_child(&grader), signal).unwrap();
                let output = grader.wait_with_output().unwrap();
                assert_eq!(
                    output.stdout, b"",
                    "a run that was cut short gets no report"
                );
                if signal == Signal::INT {
                    assert_eq!(output.status.code(), Some(130));
                    assert_eq!(desk.leftovers(), [""; 0]);
                }
                eventually("all is gone", || desk.leftovers().is_empty());
            }
        }
    }
}
