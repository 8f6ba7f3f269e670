//! `arbitro review`.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{Response, Server};
use crate::grading::parts::{GAMES_SHEET, reference};
use crate::grading::{bouncing, correct, grade, marks, student, unzipped, zipped};
use crate::support::*;

fn results(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/results.json")).unwrap()
}

fn graded(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write("class/ana.c", correct())
        .write("class/beto.c", bouncing())
        .write("tarea.yaml", format!("game: dardos\n{keys}\n"));
    grade(&desk, "tarea.yaml class --out out");
    desk
}

fn post(server: &Server, path: &str, form: &str) -> Response {
    server.request("POST", path, &[], form.as_bytes())
}

fn mark(desk: &Desk, server: &Server, id: &str, form: &str) -> Response {
    let files = student(&results(desk), id)["files"]
        .as_str()
        .unwrap()
        .to_owned();
    post(
        server,
        &format!("student?id={id}"),
        &format!("files={files}&{form}"),
    )
}

#[test]
fn it_answers_only_its_own_pages_on_loopback_with_the_token() {
    let desk = graded("");
    let server = Server::start(&desk, "review out");
    assert!(server.address.starts_with("http://127.0.0.1:"));
    assert_eq!(server.get("class").status, 200);
    for (path, headers) in [
        ("/", &[][..]),
        ("/class", &[]),
        ("/aaaaaaaaaaaaaaaaaaaaaaaaaa/class", &[]),
        ("class", &["Host: example.test"]),
        ("class", &["Origin: http://example.test"]),
        ("class", &["Origin: null"]),
    ] {
        let statuses =
            ["GET", "POST"].map(|method| server.request(method, path, headers, &[]).status);
        assert_eq!(statuses, [403; 2], "{path} {headers:?}");
    }
    assert_eq!(
        [
            "files/grades.csv",
            "files/students/ana.html",
            "files/../tarea.yaml",
            "files/.saved/.scheme"
        ]
        .map(|path| server.get(path).status),
        [200, 200, 404, 404]
    );
    assert_has(&server.get("student?id=ana").body, "default-src 'none'");
}

#[test]
fn decisions_outlive_a_killed_server_and_a_regrade_but_not_new_files() {
    let desk = graded("students: {ana: {comment: Muy bien}}");
    let server = Server::start(&desk, "review out");
    assert_eq!(
        mark(
            &desk,
            &server,
            "beto",
            "score=6,5&comment=Repasa%0D%0Ael+rebote"
        )
        .status,
        303
    );
    drop(server);
    assert_has(&desk.read("out/grades.csv"), "beto,beto,6.5,");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out")),
        ["ana pass 10", "beto wrong 6.5"]
    );
    assert_has(&desk.read("out/students/beto.html"), "Repasa\nel rebote");
    assert_has(&desk.read("out/students/ana.html"), "Muy bien");

    let server = Server::start(&desk, "review out");
    let seen = student(&results(&desk), "beto")["files"]
        .as_str()
        .unwrap()
        .to_owned();
    desk.write("class/beto.c", correct());
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[1],
        "beto review -"
    );
    assert_has(
        &post(&server, "student?id=beto", &format!("files={seen}&score=1")).body,
        "changed while",
    );
    assert_has(
        &server.get("student?id=beto").body,
        "since your decision (6.5",
    );
    mark(&desk, &server, "beto", "score=");
    assert_eq!(marks(&results(&desk))[1], "beto pass 10");
}

#[test]
fn the_later_of_the_desk_and_the_assignment_file_holds() {
    let desk = graded("students: {beto: {score: 5}}");
    mark(
        &desk,
        &Server::start(&desk, "review out"),
        "beto",
        "score=6&comment=Casi",
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[1],
        "beto wrong 6"
    );
    desk.write("tarea.yaml", "game: dardos\nstudents: {beto: {score: 7}}\n");
    assert_has(
        &desk.run("grade tarea.yaml class --out out").exits(0).stderr,
        "`students.beto.score`",
    );
    assert_eq!(
        student(&results(&desk), "beto")["teacher"],
        json!({"score": 7.0, "judge_score": 8.0, "comment": "Casi"})
    );
}

#[test]
fn the_file_of_decisions_can_be_edited_and_a_damaged_one_is_left_alone() {
    let desk = graded("");
    mark(
        &desk,
        &Server::start(&desk, "review out"),
        "beto",
        "points:bounce=1",
    );
    let written = desk.read("out/decisions.yaml");
    for (way, bytes) in as_saved(&edit(&written, "'1'", "0.5")) {
        let redrawn = desk
            .write("out/decisions.yaml", bytes)
            .run("report out --format json")
            .exits(0)
            .json();
        assert_eq!(marks(&redrawn)[1], "beto wrong 8.5", "{way}");
    }
    let damaged = edit(&written, "criteria", "criterios");
    for line in [
        "report out",
        "review out",
        "grade tarea.yaml class --out out",
    ] {
        assert_has(
            &desk
                .write("out/decisions.yaml", &damaged)
                .run(line)
                .exits(2)
                .stderr,
            "decisions.yaml:4:",
        );
        assert_eq!(desk.read("out/decisions.yaml"), damaged);
    }
}

#[test]
fn a_bad_mark_is_refused_and_undo_goes_back_one_decision_at_a_time() {
    let desk = graded("");
    let server = Server::start(&desk, "review out");
    for (form, cause) in [
        ("score=11", "highest mark is 10"),
        ("score=siete", "not a number"),
        ("points:bounce=3", "2 at most"),
    ] {
        assert_has(&mark(&desk, &server, "beto", form).body, cause);
    }
    assert!(!desk.path("out/decisions.yaml").exists());
    ["score=1", "score=2"]
        .iter()
        .for_each(|form| drop(mark(&desk, &server, "beto", form)));
    for expected in ["beto wrong 1", "beto wrong 8", "beto wrong 8"] {
        post(&server, "undo", "");
        assert_eq!(marks(&results(&desk))[1], expected);
    }
}

#[test]
fn a_program_played_by_hand_is_in_the_sandbox() {
    let desk = Desk::new();
    let secret = desk.write("secret.txt", "SECRETO").path("secret.txt");
    desk.write("class/ana.py", "print(open(input('Archivo: ')).read())\n");
    grade(&desk, "dardos class --out out");
    let server = Server::start(&desk, "review out");
    assert_eq!(
        post(&server, "play?id=ana", "file=ana.py").json(),
        json!({"run": "1", "text": "Archivo: ", "is_waiting": true})
    );
    let reply = post(
        &server,
        "play?id=ana",
        &format!("run=1&line={}", secret.display()),
    )
    .json();
    assert_has(reply["text"].as_str().unwrap(), "PermissionError");
    assert_eq!(reply["is_waiting"], false);
}

#[test]
fn a_shard_or_another_folder_is_refused() {
    let desk = graded("");
    grade(&desk, "dardos class --shard 1/2 --out half");
    assert_has(&desk.run("review half").exits(2).stderr, "arbitro merge");
    assert_has(&desk.run("review class").exits(2).stderr, "arbitro grade");
}

#[test]
#[ignore = "needs chromium"]
fn a_moodle_zip_of_two_programs_goes_to_a_worksheet_and_feedback_from_the_browser() {
    let (desk, [mastermind, ahorcado]) = (Desk::new(), ["mastermind", "ahorcado"].map(reference));
    let shows_secret = edit(
        &mastermind,
        "propuesta = input(\"Que",
        "print(secreto)\npropuesta = input(\"Que",
    );
    let download = [
        (
            "Ana Gil_1_assignsubmission_file/mastermind.py",
            mastermind.as_bytes(),
        ),
        (
            "Ana Gil_1_assignsubmission_file/ahorcado.py",
            ahorcado.as_bytes(),
        ),
        (
            "Beto Paz_2_assignsubmission_file/ej1.py",
            shows_secret.as_bytes(),
        ),
        (
            "Beto Paz_2_assignsubmission_file/ej2.py",
            ahorcado.as_bytes(),
        ),
        (
            "Caro Sol_3_assignsubmission_file/juego.py",
            mastermind.as_bytes(),
        ),
    ];
    let rows = ["1,Ana Gil", "2,Beto Paz", "3,Caro Sol"]
        .map(|row| format!("Participant {row},,100.00,\n"))
        .concat();
    desk.write("entregas.zip", zipped(&download)).write(
        "tarea.yaml",
        format!("{GAMES_SHEET}by_hand: {{funciones: 2}}\n"),
    );
    desk.write(
        "hoja.csv",
        format!("Identifier,Full name,Grade,Maximum Grade,Feedback comments\n{rows}"),
    );
    grade(
        &desk,
        "tarea.yaml entregas.zip --out out --worksheet hoja.csv",
    );

    let (server, browser) = (
        Server::start(&desk, "review out"),
        &mut Browser::new(1280, 800),
    );
    browser.open(&server.address);
    browser.wait_for("Mastermind: Shows the secret");
    browser.leave(|browser| browser.press("r"));
    browser.leave(|browser| browser.press("u"));
    browser.leave(|browser| browser.press("a"));
    browser.wait_until(
        "document.querySelector('h1').innerText === 'Ana Gil' && document.querySelector('.code .k')",
    );
    browser.press("p");
    browser.wait_until("document.activeElement.name === 'line'");
    browser.press("1234\n");
    browser.wait_until("/aciertos/.test(document.getElementById('screen').innerText)");
    browser.click("[data-needed]");
    browser.leave(|browser| browser.press("2\n"));
    browser.leave(|browser| browser.press("1,5\n"));
    browser.paste("[name^=mistake]", "Faltaba el ahorcado.");
    browser.click("[data-needed]");
    browser.leave(|browser| browser.press("0\n"));
    browser.wait_for("Nothing is left to settle");

    let sheet = server.get("files/worksheet.csv").body;
    let filled = Vec::from_iter(
        sheet
            .lines()
            .skip(1)
            .map(|row| row.split(',').nth(2).unwrap()),
    );
    assert_eq!(filled, ["100.00", "95.00", "32.00"]);
    assert_has(
        sheet.lines().last().unwrap(),
        "Not handed in: no file does this part. Faltaba el ahorcado.",
    );
    let pages = unzipped(std::fs::read(desk.path("out/feedback.zip")).unwrap());
    assert_eq!(
        (pages.len(), &*pages[1].0),
        (3, "Beto Paz_2_assignsubmission_file/feedback.html")
    );
    assert_has(&pages[1].1, "<b>9.5</b> / 10");
}

#[test]
#[ignore = "needs chromium"]
fn ten_doubtful_students_take_twenty_keys_and_killing_the_server_loses_none() {
    let desk = Desk::new();
    for number in 0..10 {
        desk.write(
            &format!("class/alumno{number}.py"),
            format!("import pygame_{number}\n"),
        );
    }
    assert!(
        marks(&grade(&desk, "dardos class --out out"))
            .iter()
            .all(|mark| mark.ends_with("review -"))
    );
    let browser = &mut Browser::new(390, 844);
    for marks in [0..5, 5..10] {
        let server = Server::start(&desk, "review out --lang es");
        browser.open(&server.address);
        assert!(browser.fits_the_width());
        marks.for_each(|mark| browser.leave(|browser| browser.press(&format!("{mark}\n"))));
    }
    assert_eq!(browser.gestures, 20);
    assert_eq!(
        marks(&results(&desk)),
        Vec::from_iter((0..10).map(|mark| format!("alumno{mark} review {mark}")))
    );
}
