//! `arbitro export`, for VPL and Gradescope.

use std::fs;
use std::process::Command;

use super::*;

#[test]
fn vpl_cases_hold_the_input_and_the_exact_output() {
    let cases = Desk::new().run_with("export dardos --format vpl", &[&sample_path("dardos")]).exits(0).stdout;
    let game = arbitro::replay_file(sample_path("dardos")).unwrap().remove(0);
    let (input, output) = (game.text(arbitro::View::Stdin), game.text(arbitro::View::Stdout).trim_end());
    assert!(cases.starts_with(&format!("case=dardos-sample\ninput={input}output=\"{output}\"\n")), "{cases}");
    assert!(run("export dardos --format vpl").exits(0).stdout.matches("case=").count() > 1);
    // A program that draws its own secret has no fixed output.
    run("export mastermind --format vpl").exits(2);
}

#[test]
fn the_gradescope_autograder_runs_in_its_layout() {
    let desk = Desk::new();
    desk.write("tarea.yaml", "game: dardos\nmax_score: 20\n");
    desk.run("export tarea.yaml --format gradescope --out upload.zip").exits(0);
    let mut zip = zip::ZipArchive::new(fs::File::open(desk.path("upload.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    fs::remove_file(desk.path("tarea.yaml")).unwrap();
    assert!(desk.read("autograder/source/setup.sh").starts_with("#!"));

    desk.write("autograder/submission/juego.c", bouncing());
    let script = "cp source/run_autograder . && ./run_autograder";
    Ran::of(Command::new("sh").args(["-c", script]).current_dir(desk.path("autograder"))).exits(0);
    let results: Value = serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap();
    assert_eq!((&results["score"], &results["output_format"]), (&16.0.into(), &"text".into()));
    assert_eq!(items(&results["tests"]).iter().filter(|test| test["status"] == "failed").count(), 1);
}
