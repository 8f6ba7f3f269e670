//! The assignment file, and the one that `init` writes.

use super::*;

#[test]
fn weights_and_the_highest_mark_shape_the_score() {
    let desk = small_class();
    desk.write(
        "tarea.yaml",
        "game: dardos\nmax_score: 7\ncriteria: {bounce: 80}\n",
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        ["ana pass 7", "beto wrong 3.5"]
    );
}

#[test]
fn a_pinned_rule_is_the_only_reading() {
    let desk = Desk::new();
    desk.write(
        "ana.c",
        edit(&correct(), "name[score[0] != 0]", "name[score[1] == 0]"),
    );
    for (rules, mark) in [
        ("{}", "ana pass 10"),
        ("{both_zero: second}", "ana pass 10"),
        ("{both_zero: first}", "ana wrong 8.5"),
    ] {
        desk.write("tarea.yaml", format!("game: dardos\nrules: {rules}\n"));
        assert_eq!(marks(&grade(&desk, "tarea.yaml ana.c")), [mark], "{rules}");
    }
}

#[test]
fn labels_reach_the_judge() {
    let desk = Desk::new();
    let program = read(repo("fixtures/gallery/mastermind/ok-srand-time.c"));
    desk.write(
        "ana.c",
        program
            .replace("aciertos", "zumbas")
            .replace("coincidencias", "tiflas"),
    );
    for (exact, misplaced, faults) in [
        ("zumbas", "tiflas", vec![]),
        ("tiflas", "zumbas", vec!["counts-swapped"]),
    ] {
        desk.write(
            "tarea.yaml",
            format!("game: mastermind\nlabels: {{exact: [{exact}], misplaced: [{misplaced}]}}\n"),
        );
        let results = grade(&desk, "tarea.yaml ana.c");
        assert_eq!(strings(&student(&results, "ana")["faults"]), faults);
        assert_eq!(
            student(&results, "ana")["verdict"] == "pass",
            faults.is_empty()
        );
    }
}

#[test]
fn entry_and_opening_get_a_student_graded() {
    let desk = Desk::new();
    desk.write("class/ana/main.c", bouncing())
        .write("class/ana/otro.c", correct());
    let gate =
        "printf(\"Clave: \"); ask(); if (strcmp(line, \"sesamo\")) return 0;\n    printf(\"Ingrese";
    desk.write("class/beto.c", edit(&correct(), "printf(\"Ingrese", gate));
    let unaided = grade(&desk, "dardos class");
    assert!(
        items(&unaided["submissions"])
            .iter()
            .all(|submission| submission["verdict"] != "pass")
    );
    desk.write(
        "tarea.yaml",
        "game: dardos\nstudents:\n  ana: {entry: otro.c}\n  beto: {opening: [sesamo]}\n",
    );
    let aided = grade(&desk, "tarea.yaml class");
    assert_eq!(
        ["ana", "beto"].map(|id| &student(&aided, id)["verdict"]),
        ["pass", "pass"]
    );
}

#[test]
fn a_teachers_mark_survives_a_regrade_and_shows_as_such() {
    let desk = small_class();
    desk.write(
        "tarea.yaml",
        "game: dardos\nstudents:\n  beto: {score: 9.5, comment: Defendido en clase.}\n",
    );
    for seed in [1, 2] {
        let results = grade(
            &desk,
            &format!("tarea.yaml class/beto.c --out out --seed {seed}"),
        );
        assert_eq!(marks(&results), ["beto wrong 9.5"]);
        assert_eq!(student(&results, "beto")["teacher"]["judge_score"], 8.0);
        assert_has(&desk.read("out/students/beto.html"), "Defendido en clase.");
    }
    desk.write("tarea.yaml", "game: dardos\n");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class/beto.c --out out --seed 2")),
        ["beto wrong 8"]
    );
}

#[test]
fn bad_assignment_files_are_refused() {
    let desk = small_class();
    for lang in ["en", "es"] {
        let mut messages = String::new();
        for line in [
            "format: 99",
            "max_scor: 7",
            "max_score: -1",
            "criteria: {bonce: 10}",
            "rules: {finish: never}",
            "labels: {colour: [rojo]}",
            "fixtures: [absent]",
            "answers: {3f9a1c: maybe}",
            "students: {ana: {score: 11}}",
        ] {
            desk.write("tarea.yaml", format!("game: dardos\n{line}\n"));
            let ran = desk
                .run(&format!("grade tarea.yaml class --out out --lang {lang}"))
                .exits(2);
            assert!(
                ran.stdout.is_empty() && !desk.path("out").exists(),
                "{line}"
            );
            messages += &ran.stderr;
        }
        lock("errors", &format!("assignments-{lang}"), &messages);
    }
}

#[test]
fn init_writes_an_assignment_that_follows_its_rules() {
    let desk = Desk::new();
    desk.run("init dardos kit --rule start=301").exits(0);
    let handout = desk.read("kit/enunciado.md");
    assert!(
        handout.contains("301") && !handout.contains("501"),
        "{handout}"
    );
    assert_has(&handout, &desk.run("replay kit/fixtures").exits(0).stdout);
    assert_eq!(
        desk.run("export kit/tarea.yaml --format handout")
            .exits(0)
            .stdout,
        handout
    );

    desk.write("class/ana.c", correct().replace("501", "301"))
        .write("class/beto.c", correct());
    let results = grade(&desk, "kit/tarea.yaml class");
    assert_eq!(marks(&results)[0], "ana pass 10");
    assert_eq!(student(&results, "beto")["verdict"], "wrong");

    desk.write("kit/enunciado.md", "mine")
        .run("init dardos kit")
        .exits(2);
    assert_eq!(desk.read("kit/enunciado.md"), "mine");
}

#[test]
fn init_writes_sound_fixtures_for_every_game() {
    for game in GAMES {
        let desk = Desk::new();
        desk.run(&format!("init {game} kit")).exits(0);
        desk.run("check kit/fixtures kit/fixtures-ocultas").exits(0);
        desk.run("audit kit/tarea.yaml kit/fixtures kit/fixtures-ocultas")
            .exits(0);
    }
}

#[test]
fn a_handouts_sample_shows_every_line_with_marks_under_any_rules() {
    for rule in ["length=5", "digits=1234567", "attempts=3"] {
        let handout = run(&format!("export mastermind --format handout --rule {rule}"))
            .exits(0)
            .stdout;
        for line in [
            "Que código propones?",
            "Tu propuesta (",
            "Propone otro código",
            "Felicitaciones!",
        ] {
            assert_has(&handout, line);
        }
    }
}
