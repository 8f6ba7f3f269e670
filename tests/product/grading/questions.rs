//! Doubts become questions for the whole class, and the assignment file answers them.

use serde_json::json;

use super::*;
use crate::schemas;

/// Two programs that never tell the attempts, in different words, and a correct one.
fn class() -> Desk {
    let (desk, right) = (
        Desk::new(),
        read(repo("fixtures/gallery/mastermind/repite.py")),
    );
    let silent = read(repo("fixtures/gallery/mastermind/menu-sentence.py"));
    desk.write("class/ana.py", &silent)
        .write("class/beto.py", silent.replace("Ganaste", "Muy bien"))
        .write("class/caro.py", right);
    desk
}

#[test]
fn one_question_settles_everyone_with_the_same_doubt() {
    let desk = class();
    let results = grade(&desk, "mastermind class --out out");
    schemas::assert_fits(&schemas::validator("results"), &results);
    assert_eq!(
        marks(&results),
        ["ana review -", "beto review -", "caro pass 9.83"]
    );
    let [question] = items(&results["questions"]) else {
        panic!("{}", results["questions"])
    };
    assert_eq!(question["submissions"], json!(["ana", "beto"]));
    let (id, text) = (
        question["id"].as_str().unwrap(),
        question["text"].as_str().unwrap(),
    );
    assert_has(text, "number of attempts");
    for report in [
        desk.run("report out").exits(0).stdout,
        desk.read("out/index.html"),
    ] {
        assert_has(&report, &format!("answers: {{{id}: accept}}"));
        assert_has(&report, "Muy bien");
    }

    for (settings, expected) in [
        (
            format!("answers: {{{id}: accept}}"),
            ["ana pass 9", "beto pass 9", "caro pass 9.83"],
        ),
        (
            format!("answers: {{{id}: Reject}}"),
            ["ana wrong 7.5", "beto wrong 7.5", "caro pass 9.83"],
        ),
        (
            format!("answers: {{{id}: accept}}\nstudents: {{beto: {{answers: {{{id}: reject}}}}}}"),
            ["ana pass 9", "beto wrong 7.5", "caro pass 9.83"],
        ),
    ] {
        desk.write("tarea.yaml", format!("game: mastermind\n{settings}\n"));
        let ran = desk
            .run("grade tarea.yaml class --out out --format json")
            .exits(0);
        assert_has(&ran.stderr, "Unchanged since the last run: 3 of 3");
        assert_eq!(
            (marks(&ran.json()), &ran.json()["questions"]),
            (expected.map(String::from).to_vec(), &json!([]))
        );
    }
    assert_has(
        &desk.read("out/students/beto.html"),
        "Does not show the number of attempts",
    );
}

#[test]
fn a_question_keeps_its_id_across_seeds_and_shards() {
    let desk = class();
    let whole = grade(&desk, "mastermind class --seed 3");
    for part in [1, 2] {
        grade(
            &desk,
            &format!("mastermind class --shard {part}/2 --out part-{part}"),
        );
    }
    assert_eq!(
        desk.run("merge part-1 part-2 --format json")
            .exits(0)
            .json()["questions"],
        whole["questions"]
    );
    assert_eq!(items(&whole["questions"]).len(), 1);
}

#[test]
fn a_program_that_prints_nothing_is_told_just_that() {
    let desk = Desk::new();
    desk.write("ana.py", "def jugar():\n    print(input())\n");
    let results = grade(&desk, "ahorcado ana.py");
    assert_eq!(marks(&results), ["ana wrong 0"]);
    let mistakes = items(&student(&results, "ana")["mistakes"]);
    assert_eq!(
        Vec::from_iter(mistakes.iter().map(|mistake| &mistake["title"]["en"])),
        ["Prints nothing"]
    );
}
