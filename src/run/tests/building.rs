//! Submissions build as they did on the student's machine.

use super::*;

#[test]
fn c_in_several_files_builds() {
    let runner = runner();
    let helper = "#include <math.h>\nint f(int n) { return sqrt(n); }";
    let main = |first: &str| {
        format!("{first}\n#include <stdio.h>\nint f(int); int main() {{ printf(\"%d\", f(49)); }}")
    };
    let layouts: &[&[(&str, &str)]] = &[
        &[
            ("-my game.C", &main("")),
            ("f.c", helper),
            ("old.c", "int main() {}"),
        ],
        &[("a.c", &main("#include \"f.c\"")), ("f.c", helper)],
        &[
            ("a.c", &main("#include \"f.h\"")),
            ("f.h", ""),
            ("f.c", helper),
            ("f_old.c", helper),
        ],
    ];
    for files in layouts {
        assert_eq!(prints(&runner, files), "7");
    }
}

#[test]
fn old_c_builds() {
    let code = "count; inline twice(n) { return 2 * n; } main() { char s[9]; if (count) gets(s); printf(\"%d\", twice(2)); }";
    assert_eq!(prints(&runner(), &[("a.c", code)]), "4");
}

#[test]
fn every_encoding_is_read() {
    let runner = runner();
    let utf16: Vec<u8> = "\u{feff}print('año')\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let sources: [(&str, &[u8]); 6] = [
        ("a.py", b"print('a\xf1o')\r\n"),
        ("a.py", b"# coding: latin-1\nprint('a\xf1o')"),
        ("a.PY", "\u{feff}print('año')".as_bytes()),
        ("a.py", &utf16),
        (
            "a.c",
            b"#include <stdio.h>\r\nint main() { puts(\"a\xf1o\"); }",
        ),
        ("a.sh", "echo año\r\n".as_bytes()),
    ];
    for source in sources {
        assert_eq!(prints(&runner, &[source]), "año\n");
    }
}

#[test]
fn data_files_are_found_as_the_program_names_them() {
    let runner = runner();
    for path in ["words.txt", "src/words.txt"] {
        let code = format!("print(open('{path}').read())");
        assert_eq!(
            prints(
                &runner,
                &[
                    ("tp/src/a.py", code.as_bytes()),
                    ("tp/src/words.txt", b"a\xf1o")
                ]
            ),
            "año\n"
        );
    }
}

#[test]
fn a_game_never_sees_what_another_wrote() {
    let code = "import os\nprint(open('n.txt').read(), os.path.exists('new'))\nexec(input())";
    let program = try_build(&runner(), &[("a.py", code), ("n.txt", "0")]).unwrap();
    for change in [
        "open('n.txt', 'r+').write('1')",
        "os.mkdir('new', 0)",
        "os.remove('n.txt')",
        "pass",
        "pass",
    ] {
        let (turns, pause) = play(&program, Entropy::Real, &[change]);
        assert_eq!((&*turns[0], pause), ("0 False\n", FINISHED));
    }
}

#[test]
fn broken_code_is_a_build_failure_with_a_log() {
    let runner = runner();
    for (name, code) in [
        ("a.py", "print(1"),
        ("a.c", "int main() { x }"),
        ("a.c", "#include \"mine.h\"\nint main() {}"),
    ] {
        let built = try_build(&runner, &[(name, code)]);
        assert!(
            matches!(&built, Err(NotRunnable::Build { log, .. }) if log.contains(name) && !log.contains("arbitro-")),
            "{built:?}"
        );
    }
}

#[test]
fn what_this_machine_lacks_goes_to_review() {
    let runner = runner();
    let sources = [
        (
            "a.c",
            "#include <windows.h>\nint main() { MessageBoxA(0, 0, 0, 0); }",
        ),
        ("a.c", "#include <some/library.h>\nint main() {}"),
        ("a.c", "int main() { _splitpath_s(0); }"),
    ];
    for source in sources {
        let built = try_build(&runner, &[source]);
        assert!(
            matches!(built, Err(NotRunnable::Review { log: Some(_), .. })),
            "{built:?}"
        );
    }
}

#[test]
fn flushing_input_means_what_it_did_for_the_author() {
    let runner = runner();
    let code = |between: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ char s[9]; scanf(\"%s\", s); fflush(stdin); {between} printf(\"<%s\", fgets(s, 9, stdin)); }}"
        )
    };
    for between in ["", "getchar();"] {
        let (turns, pause) = play(
            &build(&runner, "a.c", &code(between)),
            Entropy::Real,
            &["a", "b"],
        );
        assert_eq!((turns.concat(), pause), ("a\nb\n<b\n".into(), FINISHED));
    }
}

#[test]
fn python_goes_without_site_only_where_it_cannot_matter() {
    let runner = runner();
    for (more, skipped) in [
        ("sys.exit()", "1"),
        ("exit()", "0"),
        ("import os, zlib", "0"),
        ("if 1: import zlib", "0"),
    ] {
        let code = format!("import random, sys\nprint(sys.flags.no_site, end='')\n{more}");
        assert_eq!(prints(&runner, &[("a.py", code)]), skipped, "{more}");
    }
}
