//! The other commands, given an exercise.

use std::process::Command;

use super::*;

const SUM: &str =
    "s = 0\nwhile (n := int(input('Número: '))) != 0:\n    s += n\nprint('Suma:', s)\n";

#[test]
fn init_takes_the_runs_from_a_pipe_and_audit_gives_the_same_account() {
    let desk = Desk::new();
    desk.write("suma.py", SUM).write("class/ana.py", SUM);
    let made = desk
        .feed("init suma.py tarea", "3\r\n5\r\n0\r\n\r\n8\n-2\n15\n0")
        .exits(0)
        .stdout;
    assert!(
        made.starts_with(&desk.run("audit tarea/tarea.yaml").exits(0).stdout),
        "{made}"
    );
    std::fs::remove_file(desk.path("suma.py")).unwrap();
    assert_eq!(
        marks(&grade(&desk, "tarea/tarea.yaml class")),
        ["ana pass 10"]
    );
    lock(
        "exercises",
        "init",
        &(desk.read("tarea/tarea.yaml") + &desk.read("tarea/enunciado.md")),
    );
    assert_has(
        &desk
            .feed("init tarea/suma.py tarea", "1\n0\n")
            .exits(2)
            .stderr,
        "already exists",
    );
}

#[test]
fn init_writes_nothing_without_whole_examples() {
    let desk = Desk::new();
    desk.write("suma.py", SUM);
    for (typed, cause) in [
        ("", "there is no example"),
        ("3\n5\n", "wants more lines"),
        ("hola\n", "fails"),
    ] {
        assert_has(
            &desk.feed("init suma.py tarea", typed).exits(2).stderr,
            cause,
        );
        assert!(!desk.path("tarea").exists());
    }
    desk.feed("init suma.py .", "3\n5\n0\n9\n0\n").exits(0);
    assert_eq!(desk.read("suma.py"), SUM);
}

#[test]
fn generated_scenarios_replay_and_play_prints_the_same() {
    let desk = exercise(SUM, "[[3, 5, 0], [8, -2, 15, 0]]");
    for format in ["yaml", "json"] {
        let scenarios = desk
            .run(&format!(
                "generate tarea.yaml --count 6 --seed 2 --format {format}"
            ))
            .exits(0)
            .stdout;
        let games = desk
            .feed("replay - --format json --show stdin", &scenarios)
            .exits(0)
            .json_lines();
        assert_eq!(games.len(), 6);
        for game in games {
            let typed = game["text"].as_str().unwrap();
            let total: i64 = typed.lines().map(|line| line.parse::<i64>().unwrap()).sum();
            let printed = desk.feed("play tarea.yaml", typed).exits(0).stdout;
            assert_eq!(
                printed,
                format!(
                    "{}Suma: {total}\n",
                    "Número: ".repeat(typed.lines().count())
                )
            );
            assert_eq!(game["outcome"], "finished");
        }
    }
}

#[test]
fn a_new_version_of_the_solution_is_tested_against_fixtures() {
    let desk = exercise(SUM, "[[3, 5, 0], [8, 2, 15, 0]]");
    desk.write(
        "fixtures/grande.yaml",
        "solution: solucion.py\ninput: [900, 200, 0]\n",
    );
    assert_eq!(
        desk.run("replay fixtures").exits(0).stdout,
        "Número: 900\nNúmero: 200\nNúmero: 0\nSuma: 1100\n"
    );
    let capped = edit(SUM, "'Suma:', s", "'Suma:', s % 1000");
    desk.write("nueva.py", &capped)
        .run("grade tarea.yaml nueva.py --fail-under 10")
        .exits(0);
    desk.run("grade tarea.yaml nueva.py --fixtures fixtures --fail-under 10")
        .exits(1);
    desk.run("grade tarea.yaml solucion.py --fixtures fixtures --fail-under 10")
        .exits(0);
    desk.run("check fixtures --bless").exits(0);
    assert_has(
        &desk
            .write("solucion.py", capped)
            .run("check fixtures")
            .exits(1)
            .stdout,
        "Suma: 100",
    );
    let ran = desk
        .feed("replay -", "solution: solucion.py\ninput: [0, 4]\n")
        .exits(2);
    assert_has(&ran.stderr, "ends after reading 1 of the 2 lines");
}

#[test]
fn the_gradescope_autograder_holds_the_solution_and_insists_on_the_sandbox() {
    let desk = exercise(SUM, "[[3, 5, 0], [8, -2, 15, 0]]");
    desk.run("export tarea.yaml --format gradescope --out upload.zip")
        .exits(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("upload.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    std::fs::remove_file(desk.path("solucion.py")).unwrap();
    assert!(
        !desk
            .read("autograder/source/run_autograder")
            .contains("--no-sandbox")
    );
    desk.write(
        "autograder/submission/suma.py",
        edit(SUM, "s += n", "s = n"),
    );
    Ran::of(Command::new("source/run_autograder").current_dir(desk.path("autograder"))).exits(0);
    let results: Value =
        serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap();
    assert_eq!(results["score"], 5.0);
}

#[test]
#[ignore = "needs Java"]
fn a_solution_may_be_in_another_language() {
    let desk = Desk::new();
    let java = "public class Doble { public static void main(String[] a) { System.out.println(\"Un entero\");\n\
        System.out.println(\"El doble es \" + 2 * new java.util.Scanner(System.in).nextInt()); } }\n";
    desk.write("Doble.java", java)
        .write("tarea.yaml", "solution: Doble.java\nexamples: [[3], [9]]\n");
    assert_eq!(
        verdicts(
            &desk,
            ["print(2 * int(input()))", "print(2 + int(input()))"]
        ),
        ["pass", "wrong"]
    );
}
