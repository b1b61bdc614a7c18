//! Each kind of thing that can be submitted, and how it is built.

mod adders;
mod common;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use adders::*;
use common::{folder_with, json_of};
use predicates::str::contains;

#[test]
fn source_in_each_language_is_graded_whatever_the_spec_prefers() {
    let assignment = Assignment::with("language = 'java'");
    for (name, source) in [
        ("add.c", C),
        ("my add (1).CPP", CPP),
        ("-add.py", PYTHON),
        ("add.c.txt", C),
    ] {
        assert_full_marks(&assignment.grade_file(name, source));
    }
}

#[test]
fn the_spec_s_language_decides_between_programs() {
    let files = [("add.c", wrong(C)), ("add.py", PYTHON.into())];
    assert_full_marks(&Assignment::with("language = 'python'").grade_folder(&files));
    Assignment::new().cannot_grade(&files, &["unclear", "add.c", "add.py"]);
}

#[test]
fn another_file_name_costs_only_a_note() {
    let report = Assignment::with("hand_in.files = ['add.c']").grade_file("sum.c", C);
    assert_full_marks(&report);
    assert_noted(
        &report,
        "The file is named sum.c; the assignment asks for add.c.",
    );
}

#[test]
fn executables_run_without_their_x_bit() {
    let folder = folder_with(&[("add.c", C)]);
    run(folder.path(), "gcc add.c -o add && chmod 600 add");
    assert_full_marks(&Assignment::new().grade_path(&folder.path().join("add")));
    let script = "#!/usr/bin/env sh\r\nread a\r\nread b\r\necho $((a + b))\r\n";
    assert_full_marks(&Assignment::new().grade_file("add", script));
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_that_this_machine_cannot_run_gets_no_grade() {
    let folder = folder_with(&[("add.c", C), ("extra.c", "int extra;")]);
    run(
        folder.path(),
        "gcc -shared extra.c -o libextra.so && gcc add.c -Wl,--no-as-needed -L. -lextra -o add",
    );
    let mut binary = fs::read(folder.path().join("add")).unwrap();
    let assignment = Assignment::new();
    assignment.cannot_grade(&[("add", &binary)], &["libextra.so"]);
    assignment.cannot_grade(&[("add", &binary[..100])], &["damaged"]);
    binary[18] = 2;
    assignment.cannot_grade(&[("add", &binary)], &["processor"]);
    assignment.cannot_grade(&[("add", b"\xcf\xfa\xed\xfe....")], &["macOS"]);
}

#[test]
fn what_may_be_a_program_gets_no_zero() {
    let assignment = Assignment::new();
    assignment.cannot_grade(&[("add.exe", "MZ")], &["add.exe", "Windows"]);
    assignment.cannot_grade(&[("add.js", "console.log(42)")], &["add.js", "[build] run"]);
    assignment.cannot_grade(&[("add.py", "import msvcrt")], &["msvcrt"]);
    assignment.cannot_grade(&[("add.txt", C)], &["add.txt", "rename"]);
    assignment.cannot_grade(&[("v1.c", wrong(C)), ("v2.c", C.into())], &["v1.c, v2.c"]);
    assignment
        .command()
        .arg("no-such-file.c")
        .assert()
        .code(2)
        .stderr(contains("no-such-file.c"));
}

#[test]
fn a_missing_compiler_is_named() {
    let folder = folder_with(&[("add.cpp", CPP)]);
    let assignment = Assignment::new();
    let result = assignment
        .command()
        .env("PATH", folder.path())
        .arg(folder.path())
        .assert();
    result.code(2).stderr(contains("apt install g++"));
}

#[test]
fn no_program_gets_a_report() {
    let assignment = Assignment::new();
    assert_not_built(&assignment.grade_folder::<&str>(&[]), "empty");
    assert_not_built(
        &assignment.grade_folder(&[("report.pdf", "%PDF")]),
        "report.pdf",
    );
    assert_not_built(
        &assignment.grade_file("add.c", "int add;"),
        "no main function",
    );
}

#[test]
fn errors_name_the_student_s_file_and_never_vary() {
    let assignment = Assignment::new();
    let unlinked = "int add(void);\nint main(void) { return add(); }\n";
    for (name, source, words) in [
        ("sum.c", "int main(void) {\n return 0\n}\n", "sum.c:2"),
        ("sum.c", unlinked, "undefined reference"),
        ("sum.py", "print(1)\nprint(2\n", "line 2"),
    ] {
        let report = assignment.grade_file(name, source);
        assert_not_built(&report, words);
        assert_eq!(report, assignment.grade_file(name, source));
        assert!(!report.to_string().contains("grade-"), "{report:#}");
    }
}

#[test]
fn a_project_is_built_from_what_its_main_file_needs() {
    let main = "#include <stdio.h>\n#include \"adder.h\"
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", Adder().add(a, b)); }";
    let adder = "#include \"adder.h\"\nint Adder::add(int a, int b) { return a + b; }";
    let folder = folder_with(&[
        ("lab/src/main.cpp", main.to_owned()),
        ("lab/src/main - Copy.cpp", "int main() {}".into()),
        ("lab/src/adder.cpp", adder.into()),
        ("lab/src/adder2.cpp", wrong(adder)),
        ("lab/src/notes.cpp", "this is not code".into()),
        (
            "lab/include/adder.h",
            "struct Adder { int add(int, int); };".into(),
        ),
        ("lab/old/main.cpp", wrong(C)),
        ("lab/build/CMakeFiles/3.25/CMakeCXXCompilerId.cpp", wrong(C)),
        ("lab/Debug/lab.exe", "MZ".into()),
    ]);
    let report = Assignment::new().grade_path(folder.path());
    assert_full_marks(&report);
    assert_noted(&report, "old/main.cpp");
    assert_eq!(
        fs::read_dir(folder.path().join("lab/src")).unwrap().count(),
        5
    );
}

#[test]
fn a_project_file_says_which_program_is_meant() {
    let files = [
        ("a.c", wrong(C)),
        ("b.c", C.into()),
        ("lab.dev", "[Unit1]\r\nFileName=b.c\r\n".into()),
    ];
    assert_full_marks(&Assignment::new().grade_folder(&files));
}

#[test]
fn a_stale_copy_never_stands_in_for_a_broken_file() {
    let files = [
        ("add.c", C.replace("main", "mian")),
        ("old/add.c", C.into()),
    ];
    assert_not_built(&Assignment::new().grade_folder(&files), "no main");
}

#[test]
fn an_included_source_file_is_compiled_once() {
    let main = C
        .replace("a + b", "add(a, b)")
        .replace("int main", "#include \"add.c\"\nint main");
    let folder = folder_with(&[
        ("main.c", &*main),
        ("add.c", "int add(int a, int b) { return a + b; }"),
    ]);
    assert_full_marks(&Assignment::new().grade_path(folder.path()));
    assert_full_marks(&Assignment::new().grade_path(&folder.path().join("main.c")));
}

#[test]
fn python_finds_its_modules_and_data() {
    let files = [
        (
            "run.py",
            "from lib.adder import add\nprint(add(int(input()), int(input())))\n",
        ),
        (
            "lib/adder.py",
            "ZERO = int(open('zero.txt').read())\ndef add(a, b):\n    return a + b + ZERO\n",
        ),
        ("zero.txt", "0"),
    ];
    assert_full_marks(&Assignment::new().grade_folder(&files));
}

#[test]
fn links_out_of_a_folder_are_not_followed() {
    let (solution, folder) = (folder_with(&[("add.c", C)]), folder_with::<&str>(&[]));
    symlink(solution.path().join("add.c"), folder.path().join("add.c")).unwrap();
    symlink(solution.path(), folder.path().join("src")).unwrap();
    assert_not_built(&Assignment::new().grade_path(folder.path()), "empty");
}

#[test]
fn java_builds_in_any_package_encoding_and_file_name() {
    let main = format!("\u{feff}package hw3; // caf\u{e9}\r\n{JAVA_MAIN}");
    let accented = b"package hw3; // caf\xe9\r\nclass Note { String m\xe9dia = \"m\xe9dia\"; }\r\n";
    let adder = [accented, JAVA_ADDER.as_bytes()].concat();
    let folder = folder_with(&[
        ("src/hw3/Main.java", main.as_bytes()),
        ("Adder-1.java", &adder),
    ]);
    let assignment = Assignment::with("build.main = 'Tester'");
    let report = json_of(assignment.command().env("LC_ALL", "C").arg(folder.path()));
    assert_full_marks(&report);
    assert_noted(&report, "Adder-1.java was built as Adder.java");
}

#[test]
fn compiled_java_runs_as_classes_a_jar_or_a_command() {
    let (main, adder) = (
        format!("package a; {JAVA_MAIN}"),
        format!("package a; {JAVA_ADDER}"),
    );
    let folder = folder_with(&[("Main.java", main), ("Adder.java", adder)]);
    run(
        folder.path(),
        "javac -J-XX:TieredStopAtLevel=1 -d out *.java",
    );
    let class = |name: &str| fs::read(folder.path().join(format!("out/a/{name}.class"))).unwrap();
    let assignment = Assignment::new();

    assert_full_marks(&assignment.grade_folder(&[
        ("Main.class", class("Main")),
        ("Adder.class", class("Adder")),
    ]));
    let jar = zipped(&[
        ("META-INF/MANIFEST.MF", b"Main-Class: a.Main\r\n".to_vec()),
        ("a/Main.class", class("Main")),
        ("a/Adder.class", class("Adder")),
    ]);
    assert_full_marks(&assignment.grade_file("add.jar", jar));
    let mut command = assignment.command();
    assert_full_marks(&json_of(
        command
            .current_dir(&folder)
            .args(["--", "java", "-cp", "out", "a.Main"]),
    ));

    let mut from_the_future = class("Main");
    from_the_future[7] = 144;
    assignment.cannot_grade(&[("Main.class", from_the_future)], &["Java 100"]);
}

#[test]
fn a_command_sees_the_files_that_it_names_and_no_others() {
    let script = "import os, adder\nassert not os.path.exists('solution.py')\nadder.run()\n";
    let adder = format!("def run():\n    {PYTHON}");
    let folder = folder_with(&[
        ("main.py", script),
        ("adder.py", &adder),
        ("solution.py", PYTHON),
        ("add.c", C),
    ]);
    run(folder.path(), "gcc add.c");
    let assignment = Assignment::new();
    let whole_path = folder.path().join("main.py").display().to_string();
    for words in [
        &["python3", "main.py"][..],
        &["python3", &whole_path],
        &["sh", "-c", "python3 -u main.py"],
        &["./a.out"],
    ] {
        assert_full_marks(&json_of(
            assignment
                .command()
                .current_dir(&folder)
                .arg("--")
                .args(words),
        ));
    }
    let result = assignment
        .command()
        .args(["--", "no-such-command"])
        .assert();
    result.code(2).stderr(contains("no-such-command"));
}

#[test]
fn a_driver_runs_instead_of_the_student_s_main() {
    let driver = C
        .replace("a + b", "add(a, b)")
        .replace("int main", "int add(int, int);\nint main");
    let assignment =
        Assignment::with("build.files = ['driver.cpp']").supplying("driver.cpp", &driver);
    let add = "int add(int a, int b) { return a + b; }\nint main() { return add(1, 2); }";
    assert_full_marks(&assignment.grade_file("add.cpp", add));
    let with_own_driver = [("add.cpp", wrong(add)), ("driver.cpp", C.into())];
    assert_eq!(assignment.grade_folder(&with_own_driver)["score"], 0);

    let assignment =
        Assignment::with("build.files = ['Main.java']").supplying("Main.java", JAVA_MAIN);
    assert_full_marks(&assignment.grade_file("Adder.java", format!("package hw; {JAVA_ADDER}")));
}

#[test]
fn the_spec_s_flags_reach_the_compiler() {
    let source = C
        .replace("a + b", "a PLUS b")
        .replace("return", "int unused; return");
    assert_full_marks(
        &Assignment::with("build.flags = ['-DPLUS=+', '-std=c++11']").grade_file("add.c", &source),
    );
    let strict = Assignment::with("build.flags = ['-DPLUS=+', '-Wall', '-Werror']");
    assert_not_built(&strict.grade_file("add.c", &source), "unused");
}

#[test]
fn any_language_builds_with_the_spec_s_commands() {
    let assignment =
        Assignment::with("build = { command = 'sh -n *.sh && cat *.sh > all', run = 'sh all' }");
    assert_full_marks(&assignment.grade_file("add.sh", "read a; read b; echo $((a + b))"));
    assert_not_built(&assignment.grade_file("add.sh", "if"), "add.sh");
    let without_tool =
        Assignment::with("build = { command = 'no-such-compiler add.x', run = './add' }");
    without_tool.cannot_grade(&[("add.x", "")], &["no-such-compiler"]);
}

#[test]
fn a_compiler_that_is_killed_is_no_compile_error() {
    let folder = folder_with(&[
        ("bin/gcc", "#!/bin/sh\nkill -9 $$\n"),
        ("lib/empty", ""),
        ("add.c", C),
    ]);
    for path in ["", "bin/gcc"] {
        fs::set_permissions(folder.path().join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let assignment = Assignment::new();
    let mut command = assignment.command();
    command.env(
        "PATH",
        format!("{}/bin:/usr/bin:/bin", folder.path().display()),
    );
    command
        .arg(folder.path().join("add.c"))
        .assert()
        .code(2)
        .stderr(contains("gcc was killed"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_precompiled_header_changes_no_grade() {
    let cache = folder_with::<&str>(&[]);
    fs::set_permissions(cache.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let assignment = Assignment::with("build.lenient = false");
    let grade = |source: &str| {
        let folder = folder_with(&[("add.cpp", source)]);
        json_of(
            assignment
                .command()
                .env("XDG_CACHE_HOME", cache.path())
                .arg(folder.path()),
        )
    };
    let precompiled = || precompiled_header(cache.path());
    let source = format!("#include <string>\nstd::string sum;\n{C}")
        .replace("a + b", "std::stoi(std::to_string(a + b))");
    let broken = source.replace("sum;", "sum");

    let cold = grade(&broken);
    assert!(precompiled().is_none(), "a first build makes nothing");
    assert_full_marks(&grade(&source));
    common::wait_until(|| precompiled().is_some());
    let header = precompiled().expect("a second build makes the header");
    assert_eq!(grade(&broken), cold);
    assert_not_built(&grade(&source.replace("#include <string>", "")), "string");
    assert_not_built(&grade(&format!("#define push_back 1\n{source}")), "error");

    let bytes = fs::read(&header).unwrap();
    fs::write(&header, &bytes[..bytes.len() / 2]).unwrap();
    assert_full_marks(&grade(&source));
}

/// The header in the `cache` folder, once it is finished.
fn precompiled_header(cache: &Path) -> Option<PathBuf> {
    let files = walkdir::WalkDir::new(cache).into_iter().flatten();
    let mut paths = files.map(|file| file.into_path());
    paths.find(|path| {
        path.extension().is_some_and(|end| end == "gch")
            && !path.to_string_lossy().contains("build-1/.tmp")
    })
}
