//! Results, proofs and the dialogues that grading keeps.

use std::collections::BTreeSet;
use std::process::Command;

use arbitro::View;
use serde_json::json;

use super::*;
use crate::schemas;

#[test]
fn results_are_saved_fit_their_schema_and_agree_with_the_kept_dialogues() {
    let desk = small_class();
    let results = grade(&desk, "dardos class --out out --seed 7");
    assert_eq!(marks(&results), ["ana pass 10", "beto wrong 8"]);
    assert_eq!(
        [&results["format"], &results["game"], &results["seed"]],
        [&json!(1), &json!("dardos"), &json!(7)]
    );
    assert_ne!(results["isolation"], "none");
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("out/results.json")).unwrap(),
        results
    );
    assert_eq!(
        desk.run("report out --format json").exits(0).json(),
        results
    );
    schemas::assert_fits(&schemas::validator("results"), &results);
    assert_eq!(files(desk.path("class")), ["ana.c", "beto.c"]);

    desk.run("check out/dialogues/ana").exits(0);
    let checked = desk
        .run("check out/dialogues/beto --format json")
        .exits(1)
        .json_lines();
    assert!(
        checked
            .iter()
            .any(|game| game["faults"] == json!(["bounce-per-dart"]))
    );
}

#[test]
fn the_darts_suite_holds_all_63_throws_and_both_winners() {
    let desk = small_class();
    desk.write("tarea.yaml", "game: dardos\ngenerated: 0\n");
    grade(&desk, "tarea.yaml class/ana.c --out out");
    let games = desk
        .run("replay out/dialogues/ana --show stdin --format json")
        .exits(0)
        .json_lines();
    let typed = BTreeSet::from_iter(
        games
            .iter()
            .flat_map(|game| game["text"].as_str().unwrap().lines()),
    );
    let sectors = (1..=3).flat_map(|times| (1..=20).map(move |sector| format!("{times} {sector}")));
    for throw in sectors.chain(["NULL", "SINGLE BULL", "DOUBLE BULL"].map(String::from)) {
        assert!(typed.contains(&*throw), "{throw} is never thrown");
    }
    for zeros in [[true, false], [false, true]] {
        assert!(
            games
                .iter()
                .any(|game| [0, 1].map(|player| game["scores"][player] == 0) == zeros)
        );
    }
}

#[test]
fn a_proof_reproduces_the_mistake() {
    let desk = small_class();
    let results = grade(&desk, "dardos class/beto.c");
    let proof = &student(&results, "beto")["mistakes"][0]["proof"];
    let typed = strings(&proof["typed"]).join("\n") + "\n";
    let right = arbitro::replay(proof["scenario"].as_str().unwrap())
        .unwrap()
        .remove(0);
    assert_eq!(right.text(View::Stdin), typed);
    assert!(
        typed.lines().count() <= 1 + 4 * 6,
        "four rounds suffice:\n{typed}"
    );

    desk.write("typed", typed);
    let script = "cc class/beto.c -o beto && ./beto <typed";
    let printed = Ran::of(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(desk.path("")),
    )
    .exits(0)
    .stdout;
    let step = items(&proof["steps"])
        .iter()
        .find(|step| step["wrong"] == true)
        .unwrap();
    assert_ne!(printed, right.text(View::Stdout));
    assert!(
        printed.ends_with(step["actual"].as_str().unwrap()),
        "{printed}{step}"
    );
    assert!(
        right
            .text(View::Stdout)
            .ends_with(step["expected"].as_str().unwrap()),
        "{step}"
    );
}

#[test]
fn clock_seeded_programs_pass_and_a_seed_repeats_their_games() {
    let desk = Desk::new();
    let python = read(repo("fixtures/gallery/mastermind/reference.py"));
    desk.write(
        "class/c.c",
        read(repo("fixtures/gallery/mastermind/ok-srand-time.c")),
    );
    desk.write(
        "class/py.py",
        format!("import random, time\nrandom.seed(int(time.time()))\n{python}"),
    );
    let graded = |flags, out| {
        let results = grade(&desk, &format!("mastermind class {flags} --out {out}"));
        assert_eq!(marks(&results), ["c pass 10", "py pass 10"]);
        let games = ["c", "py"].map(|id| {
            desk.run(&format!("replay {out}/dialogues/{id} --show stdin"))
                .exits(0)
                .stdout
        });
        (results, games)
    };
    assert_eq!(
        graded("--seed 5 --jobs 1", "one"),
        graded("--seed 5 --jobs 4", "two")
    );
}

#[test]
fn a_hidden_fixture_never_reaches_the_student() {
    let desk = Desk::new();
    let only_for_one_name = "if (!strcmp(name[0], \"Zacarias\")) score[1] = 77;\n    for (;;)";
    desk.write(
        "class/ana.c",
        edit(&correct(), "for (;;)", only_for_one_name),
    );
    desk.write("secret.yaml", "{game: dardos, name: reservada, players: [Zacarias, Wenceslao], throws: [1 1, 1 1, 1 1, 1 1, 1 1, 1 1]}");
    desk.write(
        "hidden.yaml",
        "game: dardos\nhidden_fixtures: [secret.yaml]\n",
    );
    let results = grade(&desk, "hidden.yaml class --out out");
    assert_eq!(student(&results, "ana")["verdict"], "wrong");
    let reports = ["vpl", "gradescope"].map(|format| {
        desk.run(&format!("report out --format {format}"))
            .exits(0)
            .stdout
    });
    for text in reports
        .into_iter()
        .chain([desk.read("out/students/ana.html")])
    {
        for secret in ["Zacarias", "Wenceslao", "ZAC", "WEN", "reservada"] {
            assert!(!text.contains(secret), "{secret} is shown in:\n{text}");
        }
    }
    grade(&desk, "dardos class --fixtures secret.yaml --out open");
    assert_has(&desk.read("open/students/ana.html"), "Zacarias");
}

#[test]
fn fail_under_looks_at_marks_and_reviews() {
    let desk = small_class();
    desk.run("grade dardos class --out out --fail-under 8")
        .exits(0);
    desk.run("grade dardos class --out out --fail-under 8.5")
        .exits(1);
    desk.write("class/caro.pdf", "%PDF-1.4");
    assert_eq!(
        marks(&grade(&desk, "dardos class --out out"))[2],
        "caro review -"
    );
    desk.run("grade dardos class --out out --fail-under 0")
        .exits(1);
}

#[test]
fn escape_codes_from_students_never_reach_the_terminal() {
    let desk = Desk::new();
    let codes = r#"printf("\033]0;title\a\033[31m\302\2332J%s %d\n"#;
    desk.write(
        "class/wrong\x1b[2J.c",
        edit(&bouncing(), r#"printf("%s %d\n"#, codes),
    );
    desk.write(
        "class/dies.py",
        "raise ValueError('\\x1b]0;title\\x07\\x1b[2J boom')\n",
    );
    desk.write("class/broken.c", "#error \x1b[2J\x07\n");
    let mut runs = vec![
        desk.run("grade dardos class --out out"),
        desk.run("check out/dialogues"),
    ];
    for file in files(desk.path("class")) {
        runs.push(
            desk.run_with("grade dardos --color always", &[&format!("class/{file}")])
                .exits(0),
        );
    }
    assert!(runs.iter().any(|ran| ran.stdout.contains("boom")));
    for ran in runs {
        for code in ["\x1b]", "\x1b[2J", "\x07", "\u{9b}"] {
            assert!(
                !ran.stdout.contains(code) && !ran.stderr.contains(code),
                "{code:?} in {ran:?}"
            );
        }
    }
}

#[test]
fn a_program_for_another_game_goes_to_review() {
    let results = grade(&small_class(), "mastermind class/ana.c");
    assert_eq!(marks(&results), ["ana review -"]);
    let summary = student(&results, "ana")["summary"]["en"].as_str().unwrap();
    assert!(
        summary.starts_with("The program seems to play Dardos, not Mastermind."),
        "{summary}"
    );
}
