//! An output folder over many runs: late students, edits by hand, and resubmissions.

use super::*;

#[test]
fn a_late_student_is_added_and_only_a_flag_removes_anyone() {
    let desk = small_class();
    desk.write("class/dani.pdf", "%PDF-1.4")
        .write("caro.c", correct());
    grade(&desk, "dardos class --out out");
    let late = grade(&desk, "dardos caro.c --out out --fail-under 9");
    assert_eq!(
        marks(&late),
        [
            "ana pass 10",
            "beto wrong 8",
            "caro pass 10",
            "dani review -"
        ]
    );
    assert!(
        desk.path("out/students/beto.html").exists() && desk.path("out/dialogues/beto").exists()
    );
    assert_has(
        &desk
            .run("grade dardos caro.c --out out --format vpl")
            .exits(0)
            .stdout,
        "Grade :=>>10",
    );

    assert_eq!(
        marks(&grade(&desk, "dardos caro.c --out out --prune")),
        ["caro pass 10"]
    );
    assert_eq!(files(desk.path("out/students")), ["caro.html"]);
    assert_eq!(
        marks(&grade(&desk, "dardos caro.c --out out")),
        ["caro pass 10"]
    );
}

#[test]
fn those_who_are_not_given_again_follow_a_changed_assignment() {
    let desk = small_class();
    grade(&desk, "dardos class --shard 1/1 --out part");
    desk.run("merge part --out out").exits(0);
    std::fs::remove_dir_all(desk.path("class")).unwrap();
    desk.write("caro.c", correct()).write(
        "tarea.yaml",
        "game: dardos\nmax_score: 20\nstudents: {ana: {score: 19}}\n",
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml caro.c --out out")),
        ["ana pass 19", "beto wrong 16", "caro pass 20"]
    );
    assert_eq!(
        items(
            &desk
                .run("merge part --out out --format json")
                .exits(0)
                .json()["submissions"]
        )
        .len(),
        3
    );
}

#[test]
fn a_folder_takes_a_mended_solution_but_no_other_game_or_exercise() {
    let desk = small_class();
    grade(&desk, "dardos class --out darts");
    let before = desk.read("darts/results.json");
    assert_has(
        &desk
            .run("grade numbers class --out darts --prune")
            .exits(2)
            .stderr,
        "another game",
    );
    assert_eq!(desk.read("darts/results.json"), before);

    let solution = |words: &str, sign: &str| {
        format!("a = int(input())\nb = int(input())\nprint('{words}', a {sign} b)\n")
    };
    for name in ["sum", "product"] {
        desk.write(
            &format!("{name}.yaml"),
            format!("solution: {name}.py\nexamples: [[3, 5], [40, 7]]\n"),
        );
    }
    desk.write("sum.py", solution("Da", "-"))
        .write("product.py", solution("Da", "*"))
        .write("ana.py", solution("=", "+"));
    grade(&desk, "sum.yaml ana.py --out out");
    desk.write("sum.py", solution("Suma:", "+"));
    assert_eq!(
        marks(&grade(&desk, "sum.yaml ana.py --out out")),
        ["ana pass 10"]
    );
    desk.run("grade product.yaml ana.py --out out").exits(2);
    desk.run("report out --out darts").exits(2);
}

#[test]
fn what_a_person_changed_is_kept_and_they_are_told_where() {
    let desk = small_class();
    grade(&desk, "dardos class --out out");
    let edited = ["grades.csv", "students/ana.html", "students/beto.html"];
    for name in edited.map(|name| format!("out/{name}")) {
        desk.write(&name, desk.read(&name) + "MINE");
    }
    desk.write("class/beto.c", correct());
    let told = desk.run("grade dardos class --out out").exits(0).stderr;
    for place in [
        "out/edited/grades.csv",
        "out/students/ana.html",
        "out/edited/students/beto.html",
    ] {
        assert!(
            desk.read(place).ends_with("MINE") && told.contains(place),
            "{place}: {told}"
        );
    }
    assert_has(&desk.read("out/grades.csv"), "beto,beto,10,");

    desk.write("out/grades.csv", "AGAIN");
    desk.run("grade dardos class/beto.c --out out --prune")
        .exits(0);
    let kept = [
        "grades-2.csv",
        "grades.csv",
        "students/ana.html",
        "students/beto.html",
    ];
    assert_eq!(files(desk.path("out/edited")), kept);
}

#[test]
fn a_decision_belongs_to_the_files_that_it_was_made_on() {
    let desk = small_class();
    let decide = |more: &str| {
        desk.write(
            "tarea.yaml",
            format!("game: dardos\nstudents: {{ana: {{score: 4, comment: No compila{more}}}}}"),
        )
    };
    desk.write("class/ana.c", "int main(");
    decide("");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[0],
        "ana build 4"
    );

    desk.write("class/ana.c", correct());
    for flags in ["--out out", "--out out", "--out other", ""] {
        let results = grade(&desk, &format!("tarea.yaml class {flags}"));
        assert_eq!(marks(&results)[0], "ana review -");
        let lapsed = &student(&results, "ana")["lapsed"];
        assert_eq!(
            (&lapsed["comment"], lapsed["judge_score"].as_f64()),
            (&"No compila".into(), Some(10.0))
        );
    }
    assert!(!desk.read("out/students/ana.html").contains("No compila"));

    let page = desk.read("out/index.html");
    decide(&format!(
        ", {}",
        &page[page.find("files: ").unwrap()..][..15]
    ));
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[0],
        "ana pass 4"
    );
    desk.write("tarea.yaml", "game: dardos");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[0],
        "ana pass 10"
    );
}

#[test]
fn a_decision_that_comes_with_new_files_was_made_on_the_old_ones() {
    let desk = Desk::new();
    desk.write("class/ana.pdf", "%PDF-1.4 one");
    grade(&desk, "dardos class --out out");
    desk.write("tarea.yaml", "game: dardos\nstudents: {ana: {score: 0}}")
        .write("class/ana.pdf", "%PDF-1.4 two");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out")),
        ["ana review -"]
    );
}

#[test]
fn a_folder_and_an_assignment_of_the_first_release_open_whole() {
    let desk = Desk::new();
    desk.copy("tests/data/format-1/course", ".");
    let stored: Value = serde_json::from_str(&desk.read("notas/results.json")).unwrap();
    let (old_page, expected) = (
        desk.read("notas/index.html"),
        ["11 pass 20", "12 wrong 17", "13 review -"],
    );
    assert_eq!(marks(&stored), expected);
    assert_eq!(
        marks(&desk.run("report notas --format json").exits(0).json()),
        expected
    );
    assert_eq!(desk.read("notas/edited/index.html"), old_page);

    desk.write("Cuatro_14_assignsubmission_file/juego.c", correct());
    let results = grade(
        &desk,
        "tarea.yaml Cuatro_14_assignsubmission_file --out notas",
    );
    for old in items(&stored["submissions"]) {
        let opened = student(&results, old["id"].as_str().unwrap());
        old.as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&opened[key], value, "{key}"));
    }
    desk.run("check notas/dialogues/11").exits(0);

    desk.write(
        "tarea.yaml",
        edit(&desk.read("tarea.yaml"), "score: 17", "score: 18"),
    );
    let results = grade(&desk, "tarea.yaml entregas --out notas");
    assert_eq!(
        marks(&results),
        ["11 pass 20", "12 wrong 18", "13 review -", "14 pass 20"]
    );
    assert_has(
        &desk.read("notas/worksheet.csv"),
        "Dos,9.00,10\nParticipant 13,Tres,,10\nParticipant 14,Cuatro,10.00,",
    );
}
