//! Feedback on its way back to the LMS.

use super::*;

pub const HEADER: &str = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n";

fn pages(desk: &Desk) -> Vec<(String, String)> {
    unzipped(std::fs::read(desk.path("out/feedback.zip")).unwrap())
}

#[test]
fn each_page_is_named_as_the_download_named_its_student() {
    for (entry, page) in [
        (
            "Ana Núñez_41_assignsubmission_file/juego.c",
            "Ana Núñez_41_assignsubmission_file/feedback.html",
        ),
        (
            "Ana Núñez_41_assignsubmission_file_/juego.c",
            "Ana Núñez_41_assignsubmission_file_/feedback.html",
        ),
        (
            "Ana Núñez_41_assignsubmission_file_juego.c",
            "Ana Núñez_41_assignsubmission_file/feedback.html",
        ),
        (
            "núñezana_LATE_5120_88213_juego.c",
            "núñezana_LATE_5120_88213_feedback.html",
        ),
    ] {
        let desk = Desk::new();
        desk.write("class.zip", zipped(&[(entry, bouncing().as_bytes())]));
        let id = grade(&desk, "dardos class.zip --out out")["submissions"][0]["id"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(
            pages(&desk),
            [(page.into(), desk.read(&format!("out/students/{id}.html")))]
        );
    }
}

#[test]
fn a_class_from_no_lms_has_no_zip() {
    let desk = small_class();
    grade(&desk, "dardos class --out out");
    assert!(!desk.path("out/feedback.zip").exists());
}

#[test]
fn our_comments_follow_the_marks_and_the_teachers_own_stay() {
    let desk = Desk::new();
    desk.write("class/Ana_1_assignsubmission_file/j.c", bouncing())
        .write("class/Eva_2_assignsubmission_file/j.c", bouncing());
    desk.write("class/Luz_3_assignsubmission_file/j.pdf", "");
    let sheet = |ana: &str| {
        format!(
            "{HEADER}Participant 1,Ana,,10.00,{ana}\nParticipant 2,Eva,,10.00,Ven a verme\nParticipant 3,Luz,,10.00,\n"
        )
    };
    let filled = |keys: &str, ana: &str| {
        desk.write("tarea.yaml", format!("game: dardos\n{keys}\n"))
            .write("hoja.csv", sheet(ana));
        grade(&desk, "tarea.yaml class --out out --worksheet hoja.csv");
        desk.read("out/worksheet.csv")
    };
    let first = filled("", "");
    let ours = first
        .lines()
        .nth(1)
        .unwrap()
        .split_once("10.00,")
        .unwrap()
        .1;
    assert!(
        ours.starts_with("Result: ") && ours.contains("each dart"),
        "{ours}"
    );
    assert!(
        first.ends_with("Eva,8.00,10.00,Ven a verme\nParticipant 3,Luz,,10.00,\n"),
        "{first}"
    );
    let again = filled("students: {\"1\": {comment: \"Usa <b> y >\"}}", ours);
    assert_has(&again, &format!("{ours} Usa &#60;b&#62; y &#62;\n"));
}

#[test]
fn a_comment_can_go_to_everyone_with_one_mistake_in_a_game() {
    let desk = small_class();
    desk.write("class/caro.c", bouncing());
    let group = grade(&desk, "dardos class --out out")["groups"][0]["id"].clone();
    desk.write(
        "tarea.yaml",
        format!("game: dardos\ncomments: {{{group}: Repasa el rebote}}\n"),
    );
    grade(&desk, "tarea.yaml class --out out");
    let is_told = ["ana", "beto", "caro"].map(|id| {
        desk.read(&format!("out/students/{id}.html"))
            .contains("Repasa el rebote")
    });
    assert_eq!(is_told, [false, true, true]);
}

#[test]
fn a_student_in_review_sees_a_run_and_nothing_meant_for_the_teacher() {
    let desk = Desk::new();
    desk.write(
        "class/ana.py",
        "while True:\n    input('Tu turno: ')\n    print('Vaya, vaya')\n",
    )
    .write("class/eva.swift", "print(1)");
    let results = grade(&desk, "dardos class --out out");
    assert_eq!(marks(&results), ["ana review -", "eva review -"]);
    let [ana, eva] = ["ana", "eva"].map(|id| desk.read(&format!("out/students/{id}.html")));
    assert_has(&ana, "One run of your program");
    assert_has(&ana, "Vaya, vaya");
    for (id, page, advice) in [("ana", ana, "opening"), ("eva", eva, "assignment file")] {
        assert_has(
            student(&results, id)["summary"]["en"].as_str().unwrap(),
            advice,
        );
        assert!(!page.contains(advice), "{page}");
    }
}
