//! Likely copies.

use serde_json::json;

use super::parts::{SUM, reference};
use super::*;

/// With other names, comments and layout.
fn disguised(code: &str) -> String {
    let renamed = code.replace("score", "puntos").replace("dart", "tirada");
    assert_ne!(renamed, code);
    format!(
        "// Hecho por mí\n{}",
        renamed
            .replace(";\n", "; /* paso */\n\n")
            .replace("    ", "\t")
    )
}

fn class() -> Desk {
    let desk = small_class();
    std::fs::remove_file(desk.path("class/beto.c")).unwrap();
    desk.write("class/caro.c", disguised(&correct()))
        .write("class/dani.py", reference("dardos"));
    desk.write("class/eva.c", read(repo("fixtures/class/alumno-3.c")));
    desk
}

#[test]
fn a_disguised_copy_is_shown_to_the_teacher_alone_and_changes_no_mark() {
    let desk = class();
    let results = grade(&desk, "dardos class --out out");
    assert_eq!(
        results["similar"],
        json!([{"submissions": ["ana", "caro"], "share": 1.0}])
    );
    assert_eq!(marks(&results)[..2], ["ana pass 10", "caro pass 10"]);
    let page = desk.read("out/copies.html");
    ["Hecho por mí", "ana.c", "class=\"shared\""]
        .iter()
        .for_each(|part| assert_has(&page, part));
    assert_has(&desk.read("out/index.html"), "copies.html#pair-1");
    assert!(!desk.read("out/students/ana.html").contains("caro"));

    std::fs::remove_file(desk.path("class/caro.c")).unwrap();
    assert_eq!(
        grade(&desk, "dardos class --out out --prune")["similar"],
        json!([])
    );
    assert!(!desk.path("out/copies.html").exists());
}

#[test]
fn copies_are_found_across_shards() {
    let desk = class();
    (1..=2).for_each(|shard| {
        drop(grade(
            &desk,
            &format!("dardos class --shard {shard}/2 --out p{shard}"),
        ))
    });
    let merged = desk
        .run("merge p1 p2 --out out --format json")
        .exits(0)
        .json();
    assert_eq!(merged["similar"][0]["submissions"], json!(["ana", "caro"]));
    assert_has(&desk.read("out/copies.html"), "Hecho por mí");
}

#[test]
fn a_short_exercise_flags_nobody() {
    let desk = Desk::new();
    desk.write("suma.py", SUM).write(
        "tarea.yaml",
        "solution: suma.py\nexamples: [[3, 5, 0], [10, 0]]\n",
    );
    desk.write("class/ana.py", SUM).write("class/eva.py", SUM);
    assert_eq!(grade(&desk, "tarea.yaml class")["similar"], json!([]));
}

#[test]
fn what_most_of_the_class_has_flags_nobody() {
    let desk = Desk::new();
    (1..=6).for_each(|number| _ = desk.write(&format!("class/{number}.c"), correct()));
    assert_eq!(grade(&desk, "dardos class")["similar"], json!([]));
}

#[test]
fn sources_are_laid_out_for_jplag_and_dolos() {
    let desk = small_class();
    grade(&desk, "dardos class --out out");
    desk.run("report out --sources code").exits(0);
    assert_eq!(
        files(desk.path("code")),
        ["ana/ana.c", "beto/beto.c", "info.csv"]
    );
    assert_eq!(
        desk.read("code/info.csv"),
        "filename,id,full_name\nana/ana.c,ana,ana\nbeto/beto.c,beto,beto\n"
    );
    assert_eq!(desk.read("code/beto/beto.c"), bouncing());
    assert_has(
        &desk.run("report out --sources class").exits(2).stderr,
        "left alone",
    );
}
