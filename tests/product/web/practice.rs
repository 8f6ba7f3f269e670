//! `arbitro serve`.

use std::io::Write;

use serde_json::json;

use super::browser::Browser;
use super::{Response, Server};
use crate::grading::parts::{GAMES_SHEET, SUM, reference};
use crate::grading::{bouncing, correct, zipped};
use crate::support::*;

const FORM: &str = "Content-Type: multipart/form-data; boundary=corte";
const JSON: &str = "Accept: application/json";

fn form(name: &str, contents: &[u8]) -> Vec<u8> {
    let head = format!(
        "--corte\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    [head.as_bytes(), contents, b"\r\n--corte--\r\n"].concat()
}

fn upload(server: &Server, name: &str, contents: impl AsRef<[u8]>) -> Response {
    server.request(
        "POST",
        "/grade",
        &[FORM, JSON],
        &form(name, contents.as_ref()),
    )
}

fn mark(response: &Response) -> String {
    let result = response.json();
    format!(
        "{} {}/{}",
        result["verdict"].as_str().unwrap(),
        result["score"],
        result["max_score"]
    )
}

fn exercise(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write("suma.py", format!("# NOTA DEL PROFESOR\n{SUM}"));
    desk.write(
        "tarea.yaml",
        format!("solution: suma.py\nexamples: [[3, 5, 9, 0], [10, 20, 0]]\n{keys}"),
    );
    desk
}

#[test]
fn it_grades_a_file_or_an_archive_and_keeps_nothing() {
    let desk = Desk::new();
    let server = Server::start(&desk, "serve dardos");
    assert_eq!(
        mark(&upload(&server, "juego.c", correct())),
        "pass 10.0/10.0"
    );
    assert_eq!(
        mark(&upload(
            &server,
            "../../tp.zip",
            zipped(&[("tp/juego.c", bouncing().as_bytes())])
        )),
        "wrong 8.0/10.0"
    );
    assert_eq!(
        mark(&upload(&server, "juego.pdf", "%PDF")),
        "review null/10.0"
    );
    let plain = server.request(
        "POST",
        "/grade?lang=es",
        &[FORM],
        &form("juego.c", bouncing().as_bytes()),
    );
    assert!(
        plain.body.starts_with("Incorrecto: 8 / 10\n"),
        "{}",
        plain.body
    );
    assert!(
        files(desk.path(""))
            .iter()
            .all(|file| !file.contains("juego") && !file.contains("tp")),
        "{:?}",
        files(desk.path(""))
    );
}

#[test]
fn it_grades_parts_out_of_what_the_judge_can_mark() {
    let desk = Desk::new();
    let server = Server::start(
        desk.write(
            "tarea.yaml",
            format!("{GAMES_SHEET}by_hand: {{funciones: 2}}\n"),
        ),
        "serve tarea.yaml",
    );
    assert_eq!(
        mark(&upload(&server, "a.py", reference("ahorcado"))),
        "wrong 4.8/8.0"
    );
    assert_has(&server.get("/").body, "<h2>Ahorcado</h2>");
}

#[test]
fn it_gives_away_no_hidden_input_no_solution_and_no_decision() {
    let desk = exercise(
        "hidden_fixtures: [ocultas.yaml]\nstudents: {entrega: {score: 1, comment: PRIVADO}}\n",
    );
    desk.write("ocultas.yaml", "input: [77771, 0]\n").write(
        "enunciado.md",
        "# Suma\n\nSuma <b>todo</b>.\n\n<!-- PRIVADO\n-->\n",
    );
    let server = Server::start(&desk, "serve tarea.yaml");
    let page = server.get("/").body;
    assert_has(&page, "Suma &lt;b&gt;todo&lt;/b&gt;.");
    assert!(!page.contains("PRIVADO") && !page.contains("77771"));
    let fails_when_hidden = edit(SUM, "total += n", "total += n if n < 70000 else 0");
    assert_eq!(
        mark(&upload(&server, "a.py", fails_when_hidden)),
        "pass 10.0/10.0"
    );
    let reader = upload(
        &server,
        "a.py",
        format!("print(open({:?}).read())", desk.path("suma.py")),
    );
    assert!(
        reader.body.contains("PermissionError") && !reader.body.contains("NOTA DEL PROFESOR"),
        "{}",
        reader.body
    );
    assert_eq!(
        ["/suma.py", "/tarea.yaml"].map(|path| server.get(path).status),
        [404; 2]
    );
}

#[test]
fn its_games_come_from_another_seed_each_time() {
    let desk = exercise("seed: 7\n");
    // It is right on the examples alone, and its error message is the input that it failed on.
    let telltale = "v = []\nwhile v[-1:] != [0]:\n    v.append(int(input('N: ')))\nassert sum(v) in (17, 30) or len(v) < 4, v\nprint(sum(v))\n";
    let seen = [(); 3].map(|()| {
        upload(&Server::start(&desk, "serve tarea.yaml"), "a.py", telltale).json()["mistakes"]
                [0]["typed"]
                .clone()
    });
    assert!(
        seen[0].is_array() && seen.iter().any(|typed| *typed != seen[0]),
        "{seen:?}"
    );
}

#[test]
fn a_doubt_is_put_in_a_students_words() {
    let desk = Desk::new();
    let server = Server::start(&desk, "serve mastermind");
    let result = upload(
        &server,
        "a.py",
        edit(&reference("mastermind"), " en {intentos} intentos", ""),
    )
    .json();
    assert_eq!(
        result["doubts"][0]["explanation"],
        "I could not find the number of attempts in your output."
    );
}

#[test]
fn other_machines_and_pages_need_the_access_code() {
    let desk = Desk::new();
    let (local, shared) = (
        Server::start(&desk, "serve dardos"),
        Server::start(&desk, "serve dardos --code Clase-2027"),
    );
    assert!(
        local.address.starts_with("http://127.0.0.1:")
            && shared.address.ends_with("/?code=clase-2027")
    );
    let status = |server: &Server, path, header| server.request("GET", path, &[header], &[]).status;
    assert_eq!(
        ["Host: aula.test", "Origin: http://aula.test"].map(|header| status(&local, "/", header)),
        [403; 2]
    );
    assert_eq!(
        ["/", "/?code=clase", "/?code=CLASE-2027"].map(|path| status(
            &shared,
            path,
            "Host: aula.test"
        )),
        [403, 403, 200]
    );
    assert_has(
        upload(&shared, "juego.c", correct()).json()["error"]
            .as_str()
            .unwrap(),
        "access code",
    );
    desk.run("serve dardos --code 1234").exits(2);
}

#[test]
fn bad_large_and_stalled_uploads_are_refused_clearly() {
    let desk = Desk::new();
    let server = Server::start(&desk, "serve dardos");
    let mut stalled = server.connect("POST", "/grade", &[FORM, JSON, "Content-Length: 900"]);
    stalled.write_all(&form("a.py", b"print(1)")[..80]).unwrap();
    let announced = server.connect(
        "POST",
        "/grade",
        &[
            FORM,
            JSON,
            "Content-Length: 900000000",
            "Expect: 100-continue",
        ],
    );
    let mut chunked = server.connect(
        "POST",
        "/grade",
        &[FORM, JSON, "Transfer-Encoding: chunked"],
    );
    let large = form("a.py", &vec![b'#'; 6 << 20]);
    chunked
        .write_all(
            &[
                format!("{:x}\r\n", large.len()).as_bytes(),
                &large,
                b"\r\n0\r\n\r\n",
            ]
            .concat(),
        )
        .unwrap();
    for (response, status, cause) in [
        (Response::read(announced), 413, "5 MB"),
        (Response::read(chunked), 413, "5 MB"),
        (
            server.request("POST", "/grade", &[JSON], b"print(1)"),
            400,
            "curl -F",
        ),
        (
            server.request("POST", "/grade", &[FORM, JSON], b"--corte--\r\n"),
            400,
            "curl -F",
        ),
        (Response::read(stalled), 408, "too long to arrive"),
    ] {
        assert_eq!(response.status, status);
        assert_has(response.json()["error"].as_str().unwrap(), cause);
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_student_uploads_a_wrong_program_reads_the_mistake_mends_it_and_passes() {
    let desk = exercise("title: Suma\n");
    let (server, browser) = (
        Server::start(&desk, "serve tarea.yaml --code clase-2027 --lang es"),
        &mut Browser::new(390, 844),
    );
    browser.open(server.address.split('?').next().unwrap());
    browser.leave(|browser| browser.press("clase-2027\n"));
    desk.write(
        "mio.py",
        edit(SUM, "total = 0", "total = 1").replace("La suma", "<img src=x> La suma"),
    );
    browser.choose_file(&desk.path("mio.py"));
    browser.click("button");
    browser.wait_for("Aquí falla");
    ["Incorrecto", "<img src=x> La suma es", "Pruébalo tú"]
        .iter()
        .for_each(|part| assert_has(&browser.text(), part));
    assert_eq!(
        (
            browser.eval("document.images.length"),
            browser.fits_the_width()
        ),
        (json!(0), true)
    );

    browser.choose_file(&desk.write("mio.py", SUM).path("mio.py"));
    browser.click("button");
    browser.wait_for("10 / 10");
    browser.click("#paste summary");
    browser.paste("textarea", "print('hola'");
    browser.click("button");
    browser.wait_for("No arranca");
}
