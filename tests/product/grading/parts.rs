//! Several programs in one submission, criteria marked by hand, adjustments and the late penalty.

use serde_json::{Value, json};

use super::*;

pub const GAMES_SHEET: &str =
    "title: Juegos\nparts:\n  - {game: mastermind, weight: 4}\n  - {game: ahorcado, weight: 6}\n";
const SHEET: &str = "parts:
  - {solution: suma.py, examples: [[3, 5, 9, 0], [10, 20, 0], [8, -2, 15, 0]], weight: 4}
  - {solution: paridad.py, examples: [[4], [17], [30]], weight: 6}
";
pub const SUM: &str = "total = 0
n = int(input('Número: '))
while n != 0:
    total += n
    n = int(input('Número: '))
print('La suma es', total)
";
pub const PARITY: &str = "n = int(input('Dame un entero: '))
print('Es par' if n % 2 == 0 else 'Es impar')
";
const GREETING: &str = "nombre = input('¿Cómo te llamas? ')\nprint('Hola,', nombre)\n";

pub fn reference(game: &str) -> String {
    read(repo(&format!("fixtures/gallery/{game}/reference.py")))
}

pub fn sheet() -> Desk {
    let desk = Desk::new();
    desk.write("tarea.yaml", SHEET)
        .write("suma.py", SUM)
        .write("paridad.py", PARITY);
    desk
}

fn behind_a_menu(choices: [(&str, &str); 2]) -> String {
    let branch = |(number, (_, code)): (usize, &(&str, &str))| {
        format!(
            "if opcion == '{number}':\n    {}\n",
            code.replace('\n', "\n    ")
        )
    };
    let branches: String = (1..).zip(&choices).map(branch).collect();
    format!(
        "print('1. {}')\nprint('2. {}')\nopcion = input('Elige una opción: ')\n{branches}",
        choices[0].0, choices[1].0
    )
}

pub fn entries(results: &Value, id: &str) -> Value {
    items(&student(results, id)["parts"])
        .iter()
        .map(|part| part["entry"].clone())
        .collect()
}

#[test]
fn each_part_is_found_by_its_name_or_by_what_it_does() {
    let desk = sheet();
    let descending = edit(SUM, "total += n", "total = n");
    desk.write("class/named/suma.py", SUM)
        .write("class/named/Paridad.py", PARITY);
    desk.write("class/numbered/ej1.py", GREETING)
        .write("class/numbered/ej2.py", PARITY)
        .write("class/numbered/ej3.py", SUM);
    desk.write("class/swapped/suma.py", PARITY)
        .write("class/swapped/paridad.py", SUM);
    desk.write("class/wrong/a.py", &descending)
        .write("class/wrong/b.py", PARITY)
        .write("class/wrong/c.py", GREETING);
    desk.write("class/broken/a.py", edit(SUM, "0:", "0"))
        .write("class/broken/b.py", PARITY);
    let results = grade(&desk, "tarea.yaml class");
    assert_eq!(entries(&results, "named"), json!(["suma.py", "Paridad.py"]));
    assert_eq!(entries(&results, "numbered"), json!(["ej3.py", "ej2.py"]));
    assert_eq!(
        entries(&results, "swapped"),
        json!(["paridad.py", "suma.py"])
    );
    assert_eq!(entries(&results, "wrong"), json!(["a.py", "b.py"]));
    assert_eq!(
        marks(&results),
        [
            "broken build 6",
            "named pass 10",
            "numbered pass 10",
            "swapped pass 10",
            "wrong wrong 8"
        ]
    );
    assert_eq!(
        (&results["game"], &results["questions"]),
        (&json!("parts"), &json!([]))
    );
}

#[test]
fn one_file_serves_two_exercises_through_a_menu_or_in_a_row() {
    let desk = sheet();
    desk.write(
        "class/menu.py",
        behind_a_menu([("Par o impar", PARITY), ("Sumar", SUM)]),
    );
    desk.write("class/row.py", format!("{SUM}{PARITY}"))
        .write("class/reversed.py", format!("{PARITY}{SUM}"));
    desk.write(
        "class/slip.py",
        format!("{PARITY}{}", edit(SUM, "total = 0", "total = 1")),
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        [
            "menu pass 10",
            "reversed pass 10",
            "row pass 10",
            "slip wrong 8"
        ]
    );
}

#[test]
fn one_file_serves_two_games_through_a_menu_or_in_a_row() {
    let (desk, [mastermind, ahorcado]) = (Desk::new(), ["mastermind", "ahorcado"].map(reference));
    desk.write("tarea.yaml", GAMES_SHEET)
        .write("class/half.py", &ahorcado);
    desk.write(
        "class/menu.py",
        behind_a_menu([("Mastermind", &mastermind), ("Ahorcado", &ahorcado)]),
    );
    desk.write("class/row.py", format!("{mastermind}\n{ahorcado}"))
        .write("class/reversed.py", format!("{ahorcado}\n{mastermind}"));
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        [
            "half wrong 6",
            "menu pass 10",
            "reversed pass 10",
            "row pass 10"
        ]
    );
}

#[test]
fn an_absent_part_earns_nothing_and_a_doubtful_one_is_a_question() {
    let desk = sheet();
    let unreadable = "import tkinter\ntkinter.Tk().mainloop()\n";
    desk.write("class/other/a.py", GREETING)
        .write("class/other/b.py", PARITY);
    desk.write("class/absent/b.py", PARITY)
        .write("class/unclear/a.py", unreadable)
        .write("class/unclear/b.py", PARITY);
    desk.write("class/document/suma.docx", "x")
        .write("class/document/b.py", PARITY);
    let results = grade(&desk, "tarea.yaml class --out out");
    assert_eq!(
        marks(&results),
        [
            "absent wrong 6",
            "document review -",
            "other wrong 6",
            "unclear review -"
        ]
    );
    assert_has(
        &desk.read("out/students/other.html"),
        "was tried as the answer to this part",
    );
    assert_has(&desk.read("out/students/absent.html"), "Not handed in");
    let [question] = items(&results["questions"]) else {
        panic!("{results:#}")
    };
    assert_eq!(question["submissions"], json!(["unclear"]));
    desk.write(
        "tarea.yaml",
        format!("{SHEET}answers: {{{}: reject}}\n", question["id"]),
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out"))[3],
        "unclear wrong 6"
    );
}

#[test]
fn a_right_neighbour_of_a_wrong_answer_is_a_question_and_no_silent_pass() {
    let desk = sheet();
    desk.write(
        "class/ana/ej1.py",
        edit(SUM, "total += n", "total += abs(n)"),
    )
    .write("class/ana/ej2.py", PARITY);
    desk.write(
        "class/ana/ej9.py",
        "v = []\nwhile v[-1:] != [0]:\n    v.append(int(input('Dato: ')))\nprint(sum(v))\n",
    );
    let results = grade(&desk, "tarea.yaml class");
    assert_eq!(
        (marks(&results), entries(&results, "ana")),
        (vec!["ana review -".into()], json!(["ej1.py", "ej2.py"]))
    );
    desk.write(
        "tarea.yaml",
        format!(
            "{SHEET}answers: {{{}: accept}}\n",
            results["questions"][0]["id"]
        ),
    );
    assert_eq!(
        entries(&grade(&desk, "tarea.yaml class"), "ana"),
        json!(["ej9.py", "ej2.py"])
    );
}

#[test]
fn the_teacher_can_name_a_parts_file() {
    let desk = sheet();
    desk.write("class/ana/suma.py", SUM)
        .write("class/ana/otro.py", edit(SUM, "total = 0", "total = 1"))
        .write("class/ana/paridad.py", PARITY);
    desk.write(
        "tarea.yaml",
        format!("{SHEET}students: {{ana: {{parts: {{suma: {{entry: otro.py}}}}}}}}\n"),
    );
    assert_eq!(
        entries(&grade(&desk, "tarea.yaml class"), "ana"),
        json!(["otro.py", "paridad.py"])
    );
}

#[test]
fn other_commands_take_the_whole_sheet_or_ask_for_one_part() {
    let desk = sheet();
    assert_has(
        &desk.run("audit tarea.yaml").exits(2).stderr,
        "--part: suma, paridad",
    );
    assert_has(
        &desk
            .feed("play tarea.yaml --part paridad", "7\n")
            .exits(0)
            .stdout,
        "Es impar",
    );
    lock(
        "exports",
        "handout-parts",
        &desk
            .run("export tarea.yaml --format handout")
            .exits(0)
            .stdout,
    );
    desk.run("export tarea.yaml --format gradescope").exits(0);
    zip::ZipArchive::new(std::fs::File::open(desk.path("autograder.zip")).unwrap())
        .unwrap()
        .extract(desk.path("kit"))
        .unwrap();
    desk.write("ana/b.py", PARITY);
    assert_eq!(
        marks(&grade(&desk, "kit/tarea.yaml ana --single")),
        ["ana wrong 6"]
    );
}

#[test]
fn a_mark_waits_for_hand_criteria_and_no_decision_or_weight_runs_a_program_again() {
    let desk = small_class();
    let regraded = |keys: &str| {
        desk.write(
            "tarea.yaml",
            format!("game: dardos\nby_hand: {{funciones: 2}}\nlate_penalty: 10%\n{keys}\n"),
        );
        let ran = desk
            .run("grade tarea.yaml class --out out --format json")
            .exits(0);
        (
            marks(&ran.json()),
            ran.stderr.contains("Unchanged since the last run: 2 of 2"),
        )
    };
    assert_eq!(
        regraded(""),
        (vec!["ana pass -".into(), "beto wrong -".into()], false)
    );
    for (keys, expected) in [
        (
            "students: {ana: {criteria: {funciones: \"1,5\"}}}",
            ["ana pass 9.5", "beto wrong -"],
        ),
        (
            "students: {ana: {score: 3}, beto: {criteria: {funciones: 2}}}",
            ["ana pass 3", "beto wrong 8.4"],
        ),
        (
            "students: {beto: {criteria: {funciones: 2, bounce: 1}}}",
            ["ana pass -", "beto wrong 9.4"],
        ),
        (
            "criteria: {bounce: 80}\nstudents: {beto: {criteria: {funciones: 1}}}",
            ["ana pass -", "beto wrong 5"],
        ),
        (
            "students: {ana: {criteria: {funciones: 2}, late: true}}",
            ["ana pass 9", "beto wrong -"],
        ),
    ] {
        assert_eq!(
            regraded(keys),
            (expected.map(String::from).into(), true),
            "{keys}"
        );
    }
    assert_has(
        &desk.read("out/students/ana.html"),
        "Taken off for handing in late: 1.",
    );
}

#[test]
fn canvas_says_who_is_late_and_the_teacher_may_say_otherwise() {
    let desk = Desk::new();
    for name in [
        "gilana_LATE_5120_88213",
        "ruizeva_LATE_5121_88214",
        "sotoluz_5122_88215",
    ] {
        desk.write(&format!("class/{name}_juego.c"), correct());
    }
    desk.write(
        "tarea.yaml",
        "game: dardos\nlate_penalty: 2\nstudents: {\"5121\": {late: false}}\n",
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        ["5120 pass 8", "5121 pass 10", "5122 pass 10"]
    );
}

#[test]
fn slips_in_parts_and_hand_criteria_are_explained() {
    let desk = small_class();
    let mut messages = String::new();
    for file in [
        "parts: []",
        "game: dardos\nparts: [{game: numbers}]",
        "parts:\n  - {game: dardos}\n  - {game: dardos}",
        "parts:\n  - {game: dardos, max_score: 5}",
        "parts:\n  - {game: dardos}\n  - {game: numeros}",
        "parts: [{game: dardos, weight: 0}]",
        "parts: [{game: dardos}]\nstudents: {ana: {entry: ana.c}}",
        "game: dardos\nweight: 3",
        "game: dardos\nby_hand: {funciones: 20}",
        "game: dardos\nby_hand: {bounce: 1}",
        "game: dardos\nlate_penalty: mucho",
        "game: dardos\nby_hand: {funciones: 2}\nstudents: {ana: {criteria: {funcion: 1}}}",
        "game: dardos\nby_hand: {funciones: 2}\nstudents: {ana: {criteria: {funciones: 3}}}",
    ] {
        messages += &desk
            .write("tarea.yaml", format!("{file}\n"))
            .run("grade tarea.yaml class")
            .exits(2)
            .stderr;
    }
    lock("errors", "parts", &messages);
}

#[test]
fn a_part_with_a_file_of_its_own_is_not_excused_for_asking_on() {
    let desk = sheet();
    let solution = "while input('Clave: ') != 'sol':\n    pass\nprint('Correcta')\n";
    desk.write("clave.py", solution).write(
        "tarea.yaml",
        "parts:
  - {solution: clave.py, examples: [[sol], [mar, sol], [uno, dos, sol]]}
  - {solution: paridad.py, examples: [[4], [17], [30]]}
",
    );
    let ignores_the_first = format!("input('Introduce tu clave: ')\n{solution}");
    desk.write("class/ana/clave.py", ignores_the_first)
        .write("class/ana/paridad.py", PARITY);
    assert_ne!(
        student(&grade(&desk, "tarea.yaml class"), "ana")["verdict"],
        "pass"
    );
}

#[test]
fn a_sheet_with_a_part_that_lacks_a_package_is_graded_again_only_once_it_is_installed() {
    let desk = sheet();
    let packages = desk.path("packages");
    let python = format!("{{readable: [{packages:?}], environment: {{PYTHONPATH: {packages:?}}}}}");
    desk.write(
        "tarea.yaml",
        format!("{SHEET}languages: {{python: {python}}}\n"),
    )
    .write("packages/other.py", "")
    .write("class/ana/suma.py", format!("import adornos\n{SUM}"))
    .write("class/ana/paridad.py", PARITY);
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out")),
        ["ana review -"]
    );
    assert_has(
        &desk.run("grade tarea.yaml class --out out").exits(0).stderr,
        "Unchanged since the last run: 1 of 1",
    );
    desk.write("packages/adornos.py", "");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out")),
        ["ana pass 10"]
    );
}
