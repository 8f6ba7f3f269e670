//! An exercise of every shape. A program's name begins with what must become of it.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;
use crate::schemas;

fn holds(name: &str) {
    let (desk, folder) = (Desk::new(), repo(&format!("fixtures/exercises/{name}")));
    let (file, class) = (format!("{folder}/tarea.yaml"), format!("{folder}/class"));
    let results = desk
        .run_with("grade --format json", &[&file, &class])
        .exits(0)
        .json();
    schemas::assert_fits(&schemas::validator("results"), &results);
    let mut lines = Vec::new();
    for (submission, mark) in items(&results["submissions"]).iter().zip(marks(&results)) {
        let expected = match submission["verdict"].as_str().unwrap() {
            "pass" => "ok-",
            "review" => "ask-",
            "wrong" | "crash" => "bug-",
            _ => "",
        };
        assert!(
            !expected.is_empty() && mark.starts_with(expected),
            "{mark}: {}",
            submission["summary"]
        );
        lines.push(format!(
            "{mark}: {}",
            submission["summary"]["en"].as_str().unwrap()
        ));
        items(&submission["mistakes"])
            .iter()
            .for_each(|mistake| repeats(&class, submission, &mistake["proof"]));
    }
    for kind in ["ok-", "bug-"]
        .map(|kind| ["py", "c"].map(|language| (kind, language)))
        .concat()
    {
        assert!(
            files(&class)
                .iter()
                .any(|file| file.starts_with(kind.0) && file.ends_with(kind.1)),
            "{kind:?}"
        );
    }
    let audit = desk.run_with("audit", &[&file]).exits(0).stdout;
    lock(
        "exercises",
        name,
        &format!("{audit}\n{}\n", lines.join("\n")),
    );
}

/// Typing a proof's lines into a Python program prints what the proof says that it does.
fn repeats(class: &str, submission: &Value, proof: &Value) {
    let Some(entry) = submission["entry"]
        .as_str()
        .filter(|entry| entry.ends_with(".py"))
    else {
        return;
    };
    let mut python = Command::new("python3");
    python
        .arg(format!("{class}/{entry}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = python.spawn().unwrap();
    // It may well end before it has read them all.
    let _ = child
        .stdin
        .take()
        .unwrap()
        .write_all((strings(&proof["typed"]).join("\n") + "\n").as_bytes());
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let marked = items(&proof["steps"]).last().unwrap();
    assert_eq!(marked["wrong"], true);
    marked["actual"]
        .as_str()
        .unwrap()
        .lines()
        .for_each(|line| assert_has(&printed, line.trim_end()));
}

macro_rules! shapes {
    ($($test:ident: $folder:literal,)*) => {
        $(#[test] fn $test() { holds($folder); })*

        #[test]
        fn every_exercise_is_tested() {
            let mut listed = [$(concat!($folder, "/tarea.yaml")),*];
            listed.sort();
            let found = files(repo("fixtures/exercises")).into_iter().filter(|file| file.ends_with("/tarea.yaml"));
            assert_eq!(Vec::from_iter(found), listed);
        }
    };
}

shapes! {
    fixed_inputs_and_numbers_out: "viaje",
    a_verdict_among_several: "notas",
    a_yes_or_a_no: "bisiesto",
    a_loop_to_a_sentinel: "media",
    a_retry: "reintento",
    transformed_text: "reves",
    a_table: "tabla",
    a_menu: "cajero",
    a_figure: "piramide",
    a_count_and_that_many_values: "extremos",
    no_input: "multiplos",
}
