//! A program that worked on the student's own computer gets its points here too.

mod adders;
mod common;

use adders::*;
use common::{folder_with, lost, report};

/// Each reads `Extra.txt`, whose 100 it needs for the right sum.
fn c_that_opens(path: &str) -> String {
    C.replace("printf(", &format!("int x = 0; FILE *f = fopen(\"{path}\", \"r\"); if (f) fscanf(f, \"%d\", &x); b += x - 100; printf("))
}

fn python_that_opens(path: &str) -> String {
    format!(
        "import os, pathlib\nprint(int(input()) + int(input()) + int(open({path}).read()) - 100)\n"
    )
}

fn java_that_opens(head: &str, stream: &str) -> String {
    let sum =
        format!("in.nextInt() + in.nextInt() + new java.util.Scanner({stream}).nextInt() - 100");
    let main = JAVA_MAIN.replace("Adder.add(in.nextInt(), in.nextInt())", &sum);
    format!(
        "{head}{}",
        main.replace("args) {", "args) throws Exception {")
    )
}

#[test]
fn a_data_file_is_found_under_its_windows_name() {
    let files = |path: &str| {
        [
            ("add.c", c_that_opens(path)),
            ("data/extra.txt", "100".into()),
        ]
    };
    for path in ["Data/Extra.TXT", r"data\\extra.txt", r"..\\data\\extra.txt"] {
        assert_full_marks(&Assignment::new().grade_folder(&files(path)));
    }
    assert_eq!(
        Assignment::new().grade_folder(&files("data/other.txt"))["score"],
        0
    );
    let strict = Assignment::with("build.lenient = false");
    assert_eq!(strict.grade_folder(&files("Data/Extra.TXT"))["score"], 0);
    let python = "assert os.path.exists('EXTRA.txt')\nprint(";
    let python = python_that_opens("'Extra.txt'").replace("print(", python);
    assert_full_marks(
        &Assignment::new().grade_folder(&[("add.py", &*python), ("extra.txt", "100")]),
    );
}

#[test]
fn a_data_file_is_found_from_the_project_s_folder_and_beside_a_lone_source() {
    let files = [
        ("lab/src/add.c", c_that_opens("src/extra.txt")),
        ("lab/src/extra.txt", "100".into()),
    ];
    assert_full_marks(&Assignment::new().grade_folder(&files));
    let folder = folder_with(&[
        ("add.c", &*c_that_opens("data/extra.txt")),
        ("data/extra.txt", "100"),
    ]);
    assert_full_marks(&Assignment::new().grade_path(&folder.path().join("add.c")));
}

#[test]
fn a_script_reads_and_writes_beside_itself() {
    let script = python_that_opens("pathlib.Path(__file__).parent.parent / 'data' / 'extra.txt'")
        + "open(os.path.join(os.path.dirname(__file__), 'log'), 'w')\n";
    let script = script.replace("print(", "open(__file__ + '.log', 'w')\nprint(");
    assert_full_marks(
        &Assignment::new().grade_folder(&[("app/add.py", &*script), ("data/extra.txt", "100")]),
    );
}

#[test]
fn the_case_s_file_replaces_the_student_s_copy_wherever_that_lies() {
    let spec = "format = 1\n[dialogue.d]\ncases = [{ n = 7 }, { n = 31 }]\nfiles.'n.txt' = '{{ n }}'\n\
                [[criterion]]\nid = 'n'\npoints = 10\ndialogue = 'd'\ncheck = [{ number = '2 * n' }]";
    let beside = "import os\nprint(2 * int(open(os.path.dirname(os.path.abspath(__file__)) + '/n.txt').read()))";
    let folder = folder_with(&[
        ("spec.toml", spec),
        ("one/notes.md", ""),
        ("one/src/twice.py", beside),
        ("two/twice.py", "print(2 * int(open('data/N.txt').read()))"),
        ("two/data/N.txt", "1"),
    ]);
    for student in ["one", "two"] {
        assert_full_marks(&report(
            folder.path().join("spec.toml"),
            folder.path().join(student),
        ));
    }
}

#[test]
fn a_python_package_runs_as_a_module() {
    let adder = "def add(a, b):\n    return a + b\n";
    for (folder, import) in [
        ("shop/", "from .sums import add"),
        ("src/shop/", "from . import add"),
        ("", "from shop.sums import add"),
    ] {
        let main = format!("{import}\nprint(add(int(input()), int(input())))\n");
        let files = [
            ("__init__.py", "from .sums import add"),
            ("sums.py", adder),
            ("__main__.py", &main),
        ];
        let paths = files.map(|(name, _)| format!("{folder}{name}"));
        let mut files: Vec<_> = paths
            .iter()
            .zip(files)
            .map(|(path, (_, text))| (&**path, text))
            .collect();
        files.extend(folder.starts_with("src").then_some(("README.md", "")));
        assert_full_marks(&Assignment::new().grade_folder(&files));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn python_shares_work_among_processes() {
    let source = "import multiprocessing as mp
if __name__ == '__main__':
    total = mp.Value('i', 0)
    with mp.Pool() as pool:
        total.value = sum(pool.map(int, [input(), input()]))
    print(total.value)
";
    assert_full_marks(&Assignment::new().grade_file("add.py", source));
}

#[test]
fn java_finds_its_resources() {
    let both = "new java.io.SequenceInputStream(Main.class.getResourceAsStream(\"one.txt\"), Main.class.getResourceAsStream(\"/zeros.txt\"))";
    assert_full_marks(&Assignment::new().grade_folder(&[
        (
            "src/main/java/lab/Main.java",
            &*java_that_opens("package lab;", both),
        ),
        ("src/main/java/lab/one.txt", "1"),
        ("src/main/resources/zeros.txt", "00"),
    ]));
}

#[test]
fn a_student_s_names_do_not_clash_with_a_driver_s() {
    let driver = "#include <stdio.h>\nint add(int, int);\nint calls;\n\
                  int ask(void) { int n; calls++; scanf(\"%d\", &n); return n; }\n\
                  int main(void) { int a = ask(), b = ask(); printf(\"%d\\n\", add(a, b)); }";
    let own = "int calls;\nint ask(void) { return 0; }\nint add(int a, int b) { return a + b + calls + ask(); }";
    let assignment = Assignment::with("build.files = ['driver.c']").supplying("driver.c", driver);
    assert_full_marks(&assignment.grade_file("add.c", own));

    let helper = "class Helper { static int zero() { return 0; } }";
    let driver = JAVA_MAIN.replace("Adder.add", "Helper.zero() + Adder.add") + helper;
    let assignment =
        Assignment::with("build.files = ['Main.java']").supplying("Main.java", &driver);
    assert_full_marks(
        &assignment.grade_file("Adder.java", format!("{JAVA_ADDER}class Helper {{}}")),
    );
}

#[test]
fn a_student_s_names_do_not_clash_with_linux_s_headers() {
    let source = format!(
        "#include <string.h>\n#include <time.h>\nint bzero(int n) {{ return n; }}\nfloat daylight;\n{C}"
    );
    assert_full_marks(&Assignment::new().grade_file("add.c", source));
}

#[test]
fn a_driver_imports_a_module_under_another_name() {
    let driver = "from sums import add\nprint(add(int(input()), int(input())))";
    let assignment = Assignment::with("build.files = ['driver.py']").supplying("driver.py", driver);
    for name in ["Sums.py", "sums (1).py", "lab2.py"] {
        let report = assignment.grade_file(name, "def add(a, b):\n    return a + b\n");
        assert_full_marks(&report);
        assert_noted(&report, "was imported as sums.py");
    }
}

#[test]
fn source_checks_see_through_import_aliases() {
    let spec = "format = 1\n[[criterion]]\nid = 'own'\npoints = 1\nsource = [{ forbids = ['statistics.median'] }]\n\
                [[criterion]]\nid = 'floor'\npoints = 1\nsource = [{ requires = ['math.floor'] }]";
    for (source, loses) in [
        ("import math as m\nprint(m.floor(1))", vec![]),
        ("from math import floor as down\nprint(down(1))", vec![]),
        (
            "from math import ceil as down\nprint(down(1))",
            vec!["floor"],
        ),
        (
            "import math, statistics as st\nmath.floor(st.median([1]))",
            vec!["own"],
        ),
        (
            "from statistics import median as mid\nprint(mid([1]))",
            vec!["own", "floor"],
        ),
    ] {
        let folder = folder_with(&[("spec.toml", spec), ("a.py", source)]);
        assert_eq!(
            lost(&report(
                folder.path().join("spec.toml"),
                folder.path().join("a.py")
            )),
            loses,
            "{source}"
        );
    }
}

const MAKE: &str = "build = { command = 'make', run = './add' }";
const MAKEFILE: &str = "add: add.o\r\n\t$(CC) -o add add.o\r\n";

#[test]
fn an_old_build_beside_the_source_is_never_run() {
    let folder = folder_with(&[
        ("Makefile", MAKEFILE),
        ("add.c", &wrong(C)),
        ("right.txt", C),
    ]);
    run(folder.path(), "gcc -x c right.txt -o add");
    assert_eq!(Assignment::with(MAKE).grade_path(folder.path())["score"], 0);
    let files = [
        ("Makefile", MAKEFILE.as_bytes()),
        ("add.c", C.as_bytes()),
        ("add", b"\xcf\xfa\xed\xfe"),
    ];
    assert_full_marks(&Assignment::with(MAKE).grade_folder(&files));
}

#[test]
fn a_makefile_gets_the_allowances_for_windows() {
    let source = format!("#include <conio.h>\n{CPP}")
        .replace("int main", "void main")
        .replace("; }", "; getch(); }");
    let files = [
        ("Makefile", "add: add.o\n\t$(CXX) -o add.exe add.o\n"),
        ("add.cpp", &source),
    ];
    let report = Assignment::with(MAKE).grade_folder(&files);
    assert_full_marks(&report);
    assert_noted(&report, "conio.h, void main");
    let strict = Assignment::with(&MAKE.replace(" }", ", lenient = false }"));
    assert_not_built(&strict.grade_folder(&files), "conio.h");
}
