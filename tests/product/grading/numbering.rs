//! Telling the parts of a sheet from their sibling exercises by how the class numbers its files.

use serde_json::json;

use super::parts::{PARITY, SUM, entries, sheet};
use super::*;

/// The sum is exercise 4 and the parity exercise 7. `eva`'s sum is badly wrong, and her exercise 9 also adds up.
fn numbered_class() -> Desk {
    let desk = sheet();
    for (sum, parity) in [
        ("ana/ej04.py", "ana/ej07.py"),
        ("beto/U2_4.py", "beto/U2_7.py"),
        ("caro/Ejercicio 4/main.py", "caro/Ejercicio 7/main.py"),
        ("dani/2.4.py", "dani/2.7.py"),
        ("eva/ej9.py", "eva/ej7.py"),
    ] {
        desk.write(&format!("class/{sum}"), SUM)
            .write(&format!("class/{parity}"), PARITY);
    }
    desk.write(
        "class/eva/ej4.py",
        "x = 1\nwhile x != 0:\n    x = int(input('Dato: '))\nprint('Suma:', x)\n",
    );
    desk
}

#[test]
fn a_right_sibling_does_not_pass_for_the_file_with_the_parts_number() {
    let desk = numbered_class();
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class/eva --single")),
        ["eva pass 10"]
    );
    let results = grade(&desk, "tarea.yaml class");
    assert_eq!(entries(&results, "eva"), json!(["ej4.py", "ej7.py"]));
    assert_eq!(marks(&results)[4], "eva review -");
    assert_eq!(results["questions"][0]["submissions"], json!(["eva"]));
}

#[test]
fn a_shard_and_a_late_submission_go_by_the_whole_class() {
    let desk = numbered_class();
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --shard 5/5")),
        ["eva review -"]
    );
    std::fs::create_dir(desk.path("late")).unwrap();
    std::fs::rename(desk.path("class/eva"), desk.path("late/eva")).unwrap();
    grade(&desk, "tarea.yaml class --out out");
    let ran = desk
        .run("grade tarea.yaml late/eva --single --out out --format json")
        .exits(0);
    assert_eq!(marks(&ran.json())[4], "eva review -");
    assert_has(&ran.stderr, "Unchanged since the last run: 4 of 5");
}

#[test]
fn whoever_numbers_in_their_own_way_keeps_their_mark() {
    let desk = numbered_class();
    desk.write("class/swapped/ej4.py", PARITY)
        .write("class/swapped/ej7.py", SUM);
    desk.write(
        "class/shifted/ej4.py",
        edit(SUM, "total += n", "total -= n"),
    )
    .write("class/shifted/ej5.py", SUM)
    .write("class/shifted/ej8.py", PARITY);
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class"))[5..],
        ["shifted pass 10", "swapped pass 10"]
    );
}

#[test]
fn another_exercise_earns_nothing_unasked_for_a_part_that_was_skipped() {
    let desk = numbered_class();
    desk.write(
        "class/skipped/ej5.py",
        edit(SUM, "total += n", "total = 2 * total + n + 1"),
    )
    .write("class/skipped/ej7.py", PARITY);
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class"))[5],
        "skipped review -"
    );
}
