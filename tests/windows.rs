//! C and C++ that was written for Dev-C++, Visual Studio or Turbo C.

mod adders;
mod common;

use adders::*;
use common::project;

const READ: &str = "int a, b; scanf(\"%d %d\", &a, &b);";
const PRINT: &str = "printf(\"%d\\n\", a + b);";

#[track_caller]
fn assert_builds_with_note(name: &str, source: &str, note: &str) {
    let report = Assignment::new().grade_file(name, source);
    assert_full_marks(&report);
    assert_noted(&report, note);
}

#[test]
fn turbo_c_builds() {
    let source = format!(
        "#include <stdio.h>\r\n#include <CONIO.H>\r\nvoid main() {{\r\n clrscr(); textcolor(RED); gotoxy(1, 2);
        {READ} if (a < 0) return; delay(3000); {PRINT} getch(); }}"
    );
    assert_builds_with_note("ADD.CPP", &source, "void main");
    assert_builds_with_note("ADD.C", &source, "clrscr");
}

#[test]
fn visual_studio_builds() {
    let source = "#include \"stdafx.h\"
        int _tmain(int argc, _TCHAR* argv[]) {
            char first[9], copy[9], sum[9]; int b;
            scanf_s(\"%s %d\", first, (unsigned)_countof(first), &b);
            strcpy_s(copy, first);
            sprintf_s(sum, \"%d\", atoi(copy) + b);
            printf_s(\"%s\\n\", b < INT_MAX ? sum : \"\");
        }";
    assert_builds_with_note("add.cpp", source, "scanf_s");
}

#[test]
fn console_calls_build_beside_the_student_s_own_helpers() {
    let source = format!(
        "#include <Windows.h>\n#include <conio.h>\n#include <stdio.h>
        void gotoxy(short x, short y) {{ COORD to = {{x, y}}; SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), to); }}
        void clrscr() {{ system(\"cls\"); }}
        void pause() {{ Sleep(60000); }}
        int read;
        int main() {{
            SetConsoleTitle(TEXT(\"Sum\")); SetConsoleOutputCP(CP_UTF8); srand(GetTickCount()); Beep(440, 100);
            SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), FOREGROUND_RED | FOREGROUND_INTENSITY);
            {READ} clrscr(); gotoxy(3, 3); pause(); {PRINT}
        }}"
    );
    assert_builds_with_note("add.cpp", &source, "Windows.h");
}

#[test]
fn keys_are_read_as_on_windows() {
    let source = "#include <stdio.h>\n#include <conio.h>
        int number(void) {
            int value = 0, key;
            while (!kbhit());
            while ((key = getch()) != 13) value = value * 10 + key - '0';
            return value;
        }
        main() { int a = number(), b = number(); printf(\"%d\\n\", a + b); }";
    assert_builds_with_note("add.c", source, "conio.h");
}

#[test]
fn flushing_the_input_discards_the_rest_of_the_line() {
    let source = "#include <stdio.h>\n#include <stdlib.h>
        int main() {
            int a; char line[20], sum[20];
            scanf(\"%d\", &a); fflush(stdin); gets(line);
            puts(itoa(a + atoi(line), sum, 10));
        }";
    assert_builds_with_note("add.cpp", source, "fflush(stdin)");
}

#[test]
fn rand_has_the_range_that_the_program_counts_on() {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ {READ} a += (int)(rand() / 32768.0); {PRINT} }}"
    );
    assert_builds_with_note("add.c", &source, "32767");
}

#[test]
fn old_cpp_builds() {
    let source = "#include <iostream.h>\nint size;\nint main() { int b; cin >> size >> b; cout << size + b << endl; }";
    assert_builds_with_note("add.cpp", source, "iostream.h");
}

#[test]
fn names_that_only_linux_takes_are_free() {
    let source = format!(
        "#include <stdio.h>\n#include <math.h>\n#include <stdlib.h>\nint y1;\nchar random() {{ return y1; }}\nint main() {{ {READ} {PRINT} return random(); }}"
    );
    assert_builds_with_note("add.cpp", &source, "random as a name");
}

#[test]
fn a_header_is_found_in_any_letter_case() {
    let main = format!(
        "#include <Stdio.h>\n#include \"Lib\\Sum.h\"\nint main() {{ {READ} printf(\"%d\", SUM); }}"
    );
    assert_full_marks(
        &Assignment::new().grade_folder(&[("main.c", &*main), ("lib/sum.h", "#define SUM a + b")]),
    );
}

#[test]
fn source_builds_in_the_language_that_it_is_written_in() {
    let c = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int *new = malloc(4); {READ} {PRINT} }}"
    );
    assert_builds_with_note("add.cpp", &c, "only as C,");
    assert_builds_with_note("add.c", CPP, "only as C++");
}

#[test]
fn utf_16_and_windows_1252_source_builds() {
    let units = "\u{feff}".encode_utf16().chain(C.encode_utf16());
    assert_full_marks(&Assignment::new().grade_file(
        "add.c",
        units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    ));
    let accented = [
        b"const char *word = \"caf\xe9\"; char letter = '\xe9';\r\n",
        C.as_bytes(),
    ]
    .concat();
    assert_full_marks(&Assignment::new().grade_file("add.cpp", accented));
}

#[test]
fn the_real_mistake_is_shown_rather_than_the_missing_header() {
    let source = "#include <conio.h>\nvoid main() {\n getch()\n}\n";
    let report = Assignment::new().grade_file("add.cpp", source);
    assert_not_built(&report, "add.cpp:3");
    assert!(
        !report["build_error"].to_string().contains("conio"),
        "{report:#}"
    );
}

#[test]
fn what_has_no_stand_in_gets_no_zero() {
    let assignment = Assignment::new();
    assignment.cannot_grade(
        &[("add.cpp", format!("#include <graphics.h>\n{C}"))],
        &["graphics.h"],
    );
    let source = "#include <windows.h>\nint main() { return GetAsyncKeyState(VK_RETURN); }";
    assignment.cannot_grade(&[("add.cpp", source)], &["only Windows has"]);
}

#[test]
fn a_spec_can_turn_leniency_off() {
    let source = format!("#include <conio.h>\n{C}");
    assert_not_built(
        &Assignment::with("build.lenient = false").grade_file("add.c", source),
        "conio.h",
    );
}

#[test]
fn the_stand_ins_compile_without_warnings() {
    let parts = "$(grep -o 'defined(GRADE_[A-Za-z_0-9]*' grade_extras.h | sed 's/defined(/-D/')";
    let gcc = "gcc -Wall -Wextra -Werror -fsyntax-only";
    let headers =
        "-include grade_extras.h -include grade_windows.h -include grade_tchar.h /dev/null";
    let script = format!(
        "{gcc} grade_library.c && {gcc} {parts} -x c {headers} && {gcc} {parts} -x c++ {headers}"
    );
    run(&project("src/language/c/windows"), &script);
}
