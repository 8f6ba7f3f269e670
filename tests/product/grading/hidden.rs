//! Nothing of a hidden game reaches a student.

use super::*;

const HIDDEN: &str = "game: dardos\nplayers: [Zorba, Yago]\nthrows: [3 20, 3 20, 3 20, 1 1, 1 1, 1 1, 3 20, 3 20, 3 20, 1 1, 1 1, 1 1, 3 20, 3 19, 2 12, 1 1, 1 1, 1 1]\n";

#[test]
fn a_program_cannot_carry_a_hidden_game_out_in_its_dying_words() {
    let desk = Desk::new();
    desk.write("hidden.yaml", HIDDEN).write(
        "tarea.yaml",
        "game: dardos\nhidden_fixtures: [hidden.yaml]\n",
    );
    let errors = [
        "ValueError(line)",
        "ImportError('No module' + ' named ' + line)",
        "OSError('Permission' + ' denied ' + line)",
    ];
    for (number, error) in errors.iter().enumerate() {
        let snoop = format!(
            "real = input\ndef input(*prompt):\n    line = real(*prompt)\n    if line.startswith('Zor'): raise {error}\n    return line\n"
        );
        desk.write(
            &format!("class/{number}.py"),
            snoop + &read(repo("fixtures/gallery/dardos/reference.py")),
        );
    }
    let results = grade(&desk, "tarea.yaml class --out out");
    assert!(!desk.read("out/junit.xml").contains("Zorba"));
    for (number, verdict) in ["crash", "review", "review"].into_iter().enumerate() {
        let submission = student(&results, &number.to_string());
        assert!(
            submission["verdict"] == verdict && submission["summary"].to_string().contains("Zorba"),
            "{submission}"
        );
        assert!(
            !desk
                .read(&format!("out/students/{number}.html"))
                .contains("Zorba")
        );
        for format in ["vpl", "gradescope"] {
            let shown = desk
                .run(&format!(
                    "grade tarea.yaml class/{number}.py --out out --format {format}"
                ))
                .exits(0)
                .stdout;
            assert!(!shown.contains("Zorba"), "{shown}");
        }
    }
}

#[test]
fn vpl_cases_leave_hidden_games_out() {
    let desk = Desk::new();
    desk.write("hidden.yaml", HIDDEN)
        .write("shown.yaml", HIDDEN.replace("Zorba", "Vera"));
    desk.write(
        "tarea.yaml",
        "game: dardos\nfixtures: [shown.yaml]\nhidden_fixtures: [hidden.yaml]\n",
    );
    for paths in ["", "shown.yaml hidden.yaml"] {
        let cases = desk
            .run(&format!("export tarea.yaml {paths} --format vpl"))
            .exits(0)
            .stdout;
        assert!(
            cases.contains("Vera") && !cases.contains("Zorba"),
            "{cases}"
        );
    }
}

#[test]
fn the_hidden_games_of_init_cannot_be_generated_again() {
    let desk = Desk::new();
    for game in GAMES {
        let [one, other] = ["one", "other"].map(|folder| {
            desk.run(&format!("init {game} {game}-{folder} --seed 0"))
                .exits(0);
            desk.read(&format!("{game}-{folder}/fixtures-ocultas/fallos.yaml"))
        });
        assert_ne!(one, other);
    }
}
