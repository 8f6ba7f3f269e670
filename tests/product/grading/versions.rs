//! Which file of a submission is run, and with which tools.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn versions_with_different_marks_are_one_question_for_the_class() {
    let desk = Desk::new();
    desk.write("class/ana/dardos.c", bouncing())
        .write("class/ana/dardos_corregido.c", correct());
    desk.write("class/beto/dardos.c", correct())
        .write("class/beto/dardos2.c", bouncing());
    desk.write("class/caro/dardos.c", correct())
        .write("class/caro/dardos_viejo.c", bouncing());
    desk.write("class/dani/dardos.c", correct())
        .write("class/dani/dardos2.c", correct() + "\n")
        .write("class/dani/hola.c", "main() {}");
    let results = grade(&desk, "dardos class --out out");
    assert_eq!(
        marks(&results),
        [
            "ana review -",
            "beto review -",
            "caro pass 10",
            "dani pass 10"
        ]
    );
    let [question] = items(&results["questions"]) else {
        panic!("{results}")
    };
    assert_has(
        &desk.read("out/index.html"),
        "dardos_corregido.c: 100% · dardos.c: 80%",
    );

    let id = &question["id"];
    desk.write(
        "tarea.yaml",
        format!("game: dardos\nanswers: {{{id}: accept}}\nstudents: {{beto: {{answers: {{{id}: reject}}}}}}"),
    );
    let ran = desk
        .run("grade tarea.yaml class --out out --format json")
        .exits(0);
    assert_has(&ran.stderr, "4 of 4");
    assert_eq!(marks(&ran.json())[..2], ["ana pass 10", "beto wrong 8"]);
    assert_eq!(student(&ran.json(), "beto")["entry"], "dardos2.c");
}

#[test]
fn every_report_names_the_file_that_ran() {
    let desk = Desk::new();
    desk.write("ana/mi_juego.c", correct());
    for format in ["text", "json", "junit", "csv", "gradescope", "vpl"] {
        assert_has(
            &desk
                .run(&format!(
                    "grade dardos ana --single --out out --format {format}"
                ))
                .exits(0)
                .stdout,
            "mi_juego.c",
        );
    }
    ["out/index.html", "out/students/ana.html"]
        .iter()
        .for_each(|page| assert_has(&desk.read(page), "mi_juego.c"));
}

#[test]
fn a_blank_file_is_told_so() {
    let desk = Desk::new();
    desk.write("ana.py", "\u{feff} \r\n# Tarea 1\r\n");
    let results = grade(&desk, "dardos ana.py");
    assert_eq!(marks(&results), ["ana review -"]);
    assert_has(
        student(&results, "ana")["summary"]["en"].as_str().unwrap(),
        "is blank",
    );
}

#[test]
fn a_program_that_empties_the_keyboard_is_tried_in_both_ways() {
    let desk = Desk::new();
    desk.write(
        "solucion.py",
        "a = int(input('a: '))\nb = input('letra: ')\nprint('Da', a * 2, b * 3)\n",
    );
    desk.write(
        "tarea.yaml",
        "solution: solucion.py\nexamples: [[3, x], [40, y], [12, z]]",
    );
    let program = |between: &str| {
        let read = format!(
            "printf(\"n? \"); scanf(\"%d\", &n); fflush(stdin); {between} printf(\"c? \"); c = getchar();"
        );
        format!(
            "#include <stdio.h>\nint main() {{ int n; char c; {read} printf(\"%d %c%c%c\\n\", 2 * n, c, c, c); }}"
        )
    };
    desk.write("class/linux.c", program("getchar();").replace('\n', "\r\n"))
        .write("class/windows.c", program(""));
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        ["linux pass 10", "windows pass 10"]
    );
}

#[test]
fn a_newer_toolchain_runs_what_the_usual_one_cannot() {
    let desk = Desk::new();
    desk.write(
        "ana.py",
        format!(
            "import futuro\n{}",
            read(repo("fixtures/gallery/dardos/reference.py"))
        ),
    );
    assert_eq!(marks(&grade(&desk, "dardos ana.py")), ["ana review -"]);
    // A Python that calls itself 3.99, and has that module.
    let home = desk.path("new");
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in --version) exec echo Python 3.99.0;; *sys.executable*) exec echo \"$0\";; esac\n\
         PYTHONPATH={}/lib exec /usr/bin/python3 \"$@\"\n",
        home.display()
    );
    desk.write("new/bin/python3.99", script)
        .write("new/lib/futuro.py", "");
    std::fs::set_permissions(
        home.join("bin/python3.99"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let mut command = desk.command(&["grade", "dardos", "ana.py", "--format", "json"]);
    let path = format!("{}:{}/bin", std::env::var("PATH").unwrap(), home.display());
    assert_eq!(
        marks(&Ran::of(command.env("PATH", path)).exits(0).json()),
        ["ana pass 10"]
    );
}
