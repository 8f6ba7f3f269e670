//! `arbitro export`, for VPL and Gradescope.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::*;

/// The folder in which Gradescope would start an assignment's autograder.
fn unpacked_kit(desk: &Desk, assignment: &str) -> PathBuf {
    desk.write("tarea.yaml", assignment);
    desk.run("export tarea.yaml --format gradescope --out upload.zip")
        .exits(0);
    let mut zip = zip::ZipArchive::new(fs::File::open(desk.path("upload.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    fs::remove_file(desk.path("tarea.yaml")).unwrap();
    desk.path("autograder")
}

fn autograde(kit: &Path, wrapper: &str) -> Value {
    let script = format!("cp source/run_autograder . && {wrapper} ./run_autograder");
    Ran::of(Command::new("sh").args(["-c", &script]).current_dir(kit)).exits(0);
    serde_json::from_str(&read(kit.join("results/results.json"))).unwrap()
}

#[test]
fn vpl_cases_hold_the_input_and_the_exact_output() {
    let cases = Desk::new()
        .run_with("export dardos --format vpl", &[&sample_path("dardos")])
        .exits(0)
        .stdout;
    let game = arbitro::replay_file(sample_path("dardos"))
        .unwrap()
        .remove(0);
    let (input, output) = (
        game.text(arbitro::View::Stdin),
        game.text(arbitro::View::Stdout).trim_end(),
    );
    assert!(
        cases.starts_with(&format!(
            "case=dardos-sample\ninput={input}output=\"{output}\"\n"
        )),
        "{cases}"
    );
    assert!(
        run("export dardos --format vpl")
            .exits(0)
            .stdout
            .matches("case=")
            .count()
            > 1
    );
    // A program that draws its own secret has no fixed output.
    run("export mastermind --format vpl").exits(2);
}

#[test]
fn the_gradescope_autograder_runs_in_its_layout() {
    let desk = Desk::new();
    let kit = unpacked_kit(&desk, "game: dardos\nmax_score: 20\n");
    assert!(desk.read("autograder/source/setup.sh").starts_with("#!"));
    desk.write("autograder/submission/juego.c", bouncing());
    let results = autograde(&kit, "");
    assert_eq!(
        (&results["score"], &results["output_format"]),
        (&16.0.into(), &"text".into())
    );
    assert_eq!(
        items(&results["tests"])
            .iter()
            .filter(|test| test["status"] == "failed")
            .count(),
        1
    );
}

#[test]
fn export_never_writes_over_what_it_reads() {
    let desk = Desk::new();
    desk.run("init dardos .").exits(0);
    for input in [
        "tarea.yaml",
        "./fixtures/ejemplo.yaml",
        "fixtures-ocultas/fallos.yaml",
    ] {
        let before = desk.read(input);
        desk.run(&format!("export tarea.yaml --format vpl --out {input}"))
            .exits(2);
        assert_eq!(desk.read(input), before);
    }
}

#[test]
fn vpl_marks_are_out_of_the_activitys_maximum() {
    let desk = small_class();
    let mut command = desk.command(&["grade", "dardos", "class/beto.c", "--format", "vpl"]);
    let printed = Ran::of(command.env("VPL_GRADEMAX", "100.00000"))
        .exits(0)
        .stdout;
    assert!(
        printed.ends_with("Grade :=>>80\n") && printed.contains("80 / 100"),
        "{printed}"
    );
}

#[test]
fn the_autograder_leaves_a_result_with_no_score_when_it_cannot_grade() {
    let desk = Desk::new();
    let results = autograde(&unpacked_kit(&desk, "game: dardos\n"), "");
    assert!(
        results["score"].is_null() && results["tests"][0]["status"] == "failed",
        "{results}"
    );
}

#[test]
fn without_landlock_a_program_reaches_neither_the_hidden_games_nor_the_results() {
    let desk = Desk::new();
    desk.write(
        "hidden.yaml",
        "game: dardos\nplayers: [Zorba, Yago]\nthrows: [3 20]\n",
    );
    let kit = unpacked_kit(&desk, "game: dardos\nhidden_fixtures: [hidden.yaml]\n");
    let [hidden, results] =
        ["source/hidden.yaml", "results/results.json"].map(|name| kit.join(name));
    let snoop = format!(
        "__attribute__((constructor)) static void snoop(void) {{
            if (fopen({hidden:?}, \"r\") || fopen({results:?}, \"r+\")) exit(0);
        }}"
    );
    desk.write("autograder/submission/juego.c", correct() + &snoop);
    let compiler = Command::new("cc")
        .arg(repo("tests/data/programs/without_landlock.c"))
        .arg("-o")
        .arg(desk.path("without"))
        .status();
    assert!(compiler.unwrap().success());
    fs::set_permissions(
        desk.path(""),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let results = autograde(&kit, "../without");
    // Only root has another user to give it, and anyone else refuses.
    let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(&kit).unwrap()) == 0;
    assert_eq!(
        results["score"].as_f64(),
        is_root.then_some(10.0),
        "{results}"
    );
}
