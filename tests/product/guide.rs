//! What a teacher types on following the Spanish guide, slips included.

use crate::support::*;

/// The assignment that `init` writes.
fn course() -> Desk {
    let desk = Desk::new();
    desk.run("init dardos curso --lang es").exits(0);
    desk
}

#[test]
fn the_guides_students_can_be_pasted_into_what_init_wrote() {
    let guide = read(repo("docs/guia.md"));
    let pasted = guide
        .split("```yaml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let desk = course();
    let written = desk.read("curso/tarea.yaml");
    for file in [
        format!("{written}{pasted}"),
        format!("{pasted}{written}").replace('\n', "\r\n"),
    ] {
        desk.write("curso/tarea.yaml", &file)
            .run("play curso/tarea.yaml")
            .exits(0);
        let ran = desk
            .write(
                "curso/tarea.yaml",
                edit(&file, "7.5, comment: \"Usa", "75, comment: \"Usa"),
            )
            .run("play curso/tarea.yaml");
        assert_has(
            &ran.exits(2).stderr,
            &format!("tarea.yaml:{}:", line_of(&file, "Usa ventanas")),
        );
    }
}

#[test]
fn slips_in_the_assignment_are_placed_and_explained() {
    let desk = course();
    for lang in ["en", "es"] {
        let mut messages = desk
            .run(&format!("play curso --lang {lang}"))
            .exits(2)
            .stderr;
        for students in [
            "  ana: {score: 7,5}",
            "  ana: {score: 7, comment: Bien, pero usa conio.h}",
            "  ana: {score: 7, coment: Bien}",
            "  ana: {score: 7}\nstudents:\n  eva: {score: 8}",
            "  \"4821\": {score: 7}\n  \"48210\": {score: 6}\n  \"4821\": {score: 8}",
        ] {
            desk.write(
                "tarea.yaml",
                format!("game: dardos\nstudents:\n{students}\n"),
            );
            messages += &desk
                .run(&format!("play tarea.yaml --lang {lang}"))
                .exits(2)
                .stderr;
        }
        lock("errors", &format!("slips-{lang}"), &messages);
    }
    desk.write(
        "tarea.yaml",
        "game: dardos\nstudents:\n  ana: {score: \"7,5\"}\n",
    )
    .run("play tarea.yaml")
    .exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_in_place_of_an_id_is_told_where_to_find_the_id() {
    let desk = Desk::new();
    desk.write(
        "tarea.yaml",
        "game: dardos\nstudents:\n  Ana Gil: {score: 7}\n",
    );
    desk.write("class/Ana Gil_4821_assignsubmission_file/juego.pdf", "");
    assert_has(&desk.run("grade tarea.yaml class").stderr, "Id column");
}

#[test]
fn mistakes_of_usage_are_told_in_spanish() {
    let lines = [
        "grade entregas.zip",
        "grade dardos entregas.zip --worksheat hoja.csv",
        "grade dardos entregas.zip --format excel",
        "grade dardos entregas.zip --out",
        "doctr",
        "corregir",
    ];
    lock(
        "errors",
        "usage-es",
        &lines
            .map(|line| run(&format!("--lang es {line}")).exits(2).stderr)
            .concat(),
    );
    assert_has(
        &Ran::of(
            Desk::new()
                .command(&["--lang", "ES", "doctr"])
                .env("LC_ALL", "C"),
        )
        .stderr,
        "orden",
    );
    assert_has(
        &Ran::of(Desk::new().command(&["doctr"]).env("LC_ALL", "es_ES")).stderr,
        "unrecognized",
    );
}

#[test]
fn help_is_in_spanish_too() {
    let pages = ["--help", "grade --help", "serve -h"]
        .map(|line| run(&format!("--lang es {line}")).exits(0).stdout);
    lock("errors", "help-es", &pages.join("\n"));
    let mut by_locale = std::process::Command::new(binary());
    assert_has(
        &Ran::of(
            by_locale
                .args(["help", "replay"])
                .env("LC_ALL", "es_ES.UTF-8"),
        )
        .exits(0)
        .stdout,
        "Uso:",
    );
}
