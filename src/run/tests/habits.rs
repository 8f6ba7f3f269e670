//! Programs written on Windows, in notebooks, and for newer toolchains.

use serde_json::json;

use super::*;

fn c(headers: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{headers}\nint main() {{\n{body}\n}}"
    )
}

fn replies(runner: &Runner, name: &str, code: &str, lines: &[&str]) -> String {
    let (turns, pause) = play(&build(runner, name, code), Entropy::Seeded(1), lines);
    assert_eq!(
        (pause, turns.len()),
        (FINISHED, lines.len() + 1),
        "{turns:?}"
    );
    turns.last().unwrap().rsplit('<').next().unwrap().into()
}

fn assert_windows_library(name: &str) {
    let runner = runner();
    let own_gotoxy = "#include <Windows.h>\n#include \"conio.h\"\nenum { RED };
        void gotoxy(int x, int y) { COORD to = {x, y}; SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), to); }";
    let cases: &[(&str, &str, &[&str], &str)] = &[
        (
            own_gotoxy,
            "SetConsoleOutputCP(CP_UTF8); gotoxy(1, 1); Sleep(60000); getch(); printf(\"<\");",
            &[],
            "",
        ),
        (
            "#include <conio.h>",
            "textcolor(RED); clrscr(); int a = getch(); puts(\"\"); printf(\"<%c%c\", a, getche());",
            &["x", "y"],
            "xy",
        ),
        (
            "#include <conio.h>",
            "while (!kbhit()); printf(\"<%c\", _getch());",
            &["x"],
            "x",
        ),
        (
            "",
            "char s[9], t[9]; int n; scanf_s(\"%s %d\", s, 9, &n); printf(\"<%s%s\", strupr(s), strrev(itoa(n, t, 2)));",
            &["ab 6"],
            "AB011",
        ),
        (
            "",
            "char s[9], t[9]; gets(s); strcpy_s(t, 9, s); printf_s(\"<%d\", _stricmp(t, \"A B\"));",
            &["a b"],
            "0",
        ),
        (
            "int index = 2, random[3];",
            "printf(\"<%d\", index + random[0]);",
            &[],
            "2",
        ),
        (
            "",
            "printf(\"<a%co \\242 \\311\\315\", 164);",
            &[],
            "año ó ╔═",
        ),
    ];
    for (headers, body, lines, expected) in cases {
        assert_eq!(
            replies(&runner, name, &c(headers, body), lines),
            *expected,
            "{body}"
        );
    }
    for emptying in [
        "rewind(stdin)",
        "fseek(stdin, 0, SEEK_END)",
        "setbuf(stdin, NULL)",
        "_flushall()",
    ] {
        let body = format!(
            "char s[9]; scanf(\"%s\", s); {emptying}; scanf(\"%c\", s); printf(\"<%c\", *s);"
        );
        assert_eq!(
            replies(&runner, name, &c("", &body), &["ab", "c"]),
            "c",
            "{emptying}"
        );
    }
    for slip in ["int n = 1 n++;", "contador++;"] {
        let built = try_build(
            &runner,
            &[(
                name,
                c("#include <windows.h>\n#include <conio.h>\nint index;", slip),
            )],
        );
        assert!(
            matches!(&built, Err(NotRunnable::Build { log, .. }) if !log.contains("redeclared")),
            "{built:?}"
        );
    }
}

#[test]
fn c_has_what_windows_gives_it() {
    assert_windows_library("a.c");
    let own_getline = c(
        "int getline(char *line, int most) { return 3; }",
        "printf(\"<%d\", getline(0, 0));",
    );
    assert_eq!(replies(&runner(), "a.c", &own_getline, &[]), "3");
}

#[test]
#[ignore = "needs g++"]
fn cpp_has_what_windows_gives_it() {
    assert_windows_library("a.cpp");
    let sized = c(
        "",
        "char s[9], t[9]; gets_s(s); strcpy_s(t, s); strcat_s(t, \"c\"); sprintf_s(s, \"<%s\", t); printf(s);",
    );
    assert_eq!(replies(&runner(), "a.cpp", &sized, &["ab"]), "abc");
}

#[test]
fn files_are_found_in_any_case_and_by_backslashes() {
    let runner = runner();
    let data = ("Datos/Lista.txt", "hola");
    for code in [
        "import os\nname = os.path.join('DATOS', 'lista' + '.TXT')\nassert os.path.exists(name)\nprint(open(name).read())",
        "print(open('datos\\\\' + 'lista'.strip() + '.txt').read())",
        "print(open(r'C:\\Users\\ana\\Desktop\\lista.txt').read())",
        "open('Nuevo', 'w').write('hola')\nprint(open('nuevo').read())",
    ] {
        assert_eq!(prints(&runner, &[("a.py", code), data]), "hola\n", "{code}");
    }
    let main = c("#include \"LIB\\Uno.h\"", "printf(TEXTO);");
    let headers = [
        ("lib/uno.h", "#include \"..\\DOS.H\""),
        ("dos.h", "#define TEXTO \"hola\""),
    ];
    assert_eq!(
        prints(&runner, &[("a.c", &*main), headers[0], headers[1]]),
        "hola"
    );
    assert!(matches!(
        stop_of(&runner, "a.py", "open('D:/curso/falta.txt')"),
        Stop::Lacks { .. }
    ));
    assert!(matches!(
        stop_of(&runner, "a.py", "open('falta.txt')"),
        Stop::Crashed { .. }
    ));
}

fn notebook(cells: &[&str]) -> String {
    let cells = cells.iter().map(
        |cell| json!({"cell_type": "code", "source": Vec::from_iter(cell.split_inclusive('\n'))}),
    );
    json!({"nbformat": 4, "cells": Vec::from_iter(cells.chain([json!({"cell_type": "markdown", "source": "# Título"})]))}).to_string()
}

#[test]
fn a_notebook_runs_as_its_cells_would() {
    let runner = runner();
    let cases: &[(&[&str], &str)] = &[
        (
            &[
                "!pip install x\n%matplotlib inline",
                "%%time\nn = (7\n% 4)",
                "%%bash\nexit 1",
                "n * 2  # doble",
            ],
            "6\n",
        ),
        (&["if 1:\n    !clear\nprint('''\n!a''')"], "\n!a\n"),
        (
            &["%%writefile util.py\nN = 5", "import util\nprint(util.N)"],
            "5\n",
        ),
        (
            &["%%writefile juego.py\nprint(4)", "!python juego.py"],
            "4\n",
        ),
        (
            &[
                "from IPython.display import clear_output\nfrom google.colab import output",
                "clear_output()",
            ],
            "\x1b[H\x1b[2J",
        ),
    ];
    for (cells, expected) in cases {
        assert_eq!(prints(&runner, &[("a.ipynb", notebook(cells))]), *expected);
    }
    assert_eq!(
        prints(
            &runner,
            &[("a.py", "get_ipython().system('pip install x')\nprint(1)")]
        ),
        "1\n"
    );
    assert!(matches!(
        try_build(&runner, &[("a.ipynb", notebook(&["print(1"]))]),
        Err(NotRunnable::Build { .. })
    ));
    assert!(matches!(
        try_build(
            &runner,
            &[("a.ipynb", notebook(&["print(1)", "notas sueltas"]))]
        ),
        Err(NotRunnable::Review { .. })
    ));
}

/// Whether a program that fails to build, or fails at once, is blamed for it.
fn is_blamed(runner: &Runner, name: &str, code: &str) -> bool {
    match try_build(runner, &[(name, code)]) {
        Ok(program) => {
            matches!(
                play(&program, Entropy::Seeded(1), &[]).1,
                Pause::Ended(Stop::Crashed { .. })
            )
        }
        Err(cause) => matches!(cause, NotRunnable::Build { .. }),
    }
}

fn assert_blame(name: &str, foreign: &[&str], own: &[&str]) {
    let runner = runner();
    foreign
        .iter()
        .for_each(|code| assert!(!is_blamed(&runner, name, code), "{code}"));
    own.iter()
        .for_each(|code| assert!(is_blamed(&runner, name, code), "{code}"));
}

#[test]
fn python_for_another_toolchain_is_not_blamed_and_a_slip_is() {
    let foreign = [
        "type Marcador = list[int]",
        "def primero[T](todos: list[T]) -> T: pass",
        "d = {'a': 1}\nprint(f'{d['a']}')",
        "try: pass\nexcept ValueError, TypeError: pass",
        "from itertools import batched",
        "import math\nmath.sumprod([], [])",
        "import os\nos.startfile('a')",
        "import winsound",
    ];
    let own = [
        "if 1\n    print(1)",
        "print(1)\nprint(2)\nprint 3",
        "if 1:\nprint(1)",
        "print(1)\nelse: print(2)",
        "if x = 1: pass",
        "print('a)",
        "if 1: pass\nelse if 2: pass",
        "print(total)",
        "'a'.mayusculas()",
    ];
    assert_blame("a.py", &foreign, &own);
    let files = [("a.py", "import util\nutil.falta()"), ("util.py", "N = 1")];
    let (_, pause) = play(&try_build(&runner(), &files).unwrap(), Entropy::Real, &[]);
    assert!(
        matches!(pause, Pause::Ended(Stop::Crashed { .. })),
        "{pause:?}"
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_for_another_toolchain_is_not_blamed_and_a_slip_is() {
    let main = |body: &str| {
        format!(
            "public class A {{ record P(int x) {{}} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    let foreign = [
        &*main("Math.clamp(1, 2, 3);"),
        &main("Object o = a; if (o instanceof P(int x)) {}"),
        &main("IO.println(1);"),
        &format!("import jdk.internal.misc.VM;\n{}", main("")),
        "import module java.base;\nvoid main() {}",
        "public class A { void main() {} }",
    ];
    let own = [
        "int n = 1",
        "n++;",
        "falta();",
        "new P(1).y();",
        "a.length();",
        "new Scanner(System.in);",
        "int n = 1 / 0;",
    ];
    assert_blame(
        "A.java",
        &foreign,
        &own.map(main).each_ref().map(String::as_str),
    );
}

#[test]
#[ignore = "needs Node"]
fn javascript_for_another_toolchain_is_not_blamed_and_a_slip_is() {
    let foreign = [
        "Object.groupBy([], String)",
        "new Set().union(new Set())",
        "require('node:sqlite')",
    ];
    assert_blame(
        "a.js",
        &foreign,
        &["let n = ;", "falta()", "const o = {f: 1}; o.f()"],
    );
}

#[test]
#[ignore = "needs a JDK, Node and Ruby"]
fn pauses_are_skipped_beside_threads_and_event_loops() {
    let java = "public class A { public static void main(String[] a) throws Exception {
        Thread spinner = new Thread(() -> { try { for (;;) Thread.sleep(40000); } catch (Exception e) { System.out.print(\"ok\"); } });
        spinner.start(); Thread.sleep(100000); spinner.interrupt(); } }";
    let runner = runner();
    for source in [
        ("A.java", java),
        ("a.js", "setTimeout(() => process.stdout.write('ok'), 1e5)"),
        (
            "b.js",
            "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1e5); process.stdout.write('ok')",
        ),
        ("a.rb", "sleep 100; print 'ok'"),
    ] {
        assert_eq!(prints(&runner, &[source]), "ok");
    }
}

#[test]
fn python_imports_from_the_projects_folder_as_in_an_ide() {
    let runner = runner();
    for (import, module) in [
        ("from src.util import N", "src/util.py"),
        ("from comun.util import N", "comun/util.py"),
        ("from util import N", "util.py"),
    ] {
        let main = format!("{import}\nprint(N)");
        assert_eq!(
            prints(&runner, &[("src/main.py", &*main), (module, "N = 5")]),
            "5\n",
            "{import}"
        );
    }
}
