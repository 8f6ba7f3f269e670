//! `arbitro check` on scenarios: `expect`, NAME.out and `--bless`.

use crate::support::*;

#[test]
fn each_unmet_expectation_is_a_finding_on_its_line() {
    for (game, right, wrong) in [
        ("dardos", "outcome: won", "outcome: tie"),
        ("dardos", "winner: Valentin", "winner: Cristobal"),
        ("dardos", "[18, 0]", "[0, 18]"),
        ("mastermind", "attempts: 7", "attempts: 6"),
        ("numbers", "winner: 1", "winner: 2"),
        ("ahorcado", "misses: 3", "misses: 4"),
    ] {
        let scenario = edit(&read(sample_path(game)), right, wrong);
        let checked = feed("check - --format json", &scenario).exits(1).json();
        assert_eq!(checked["verdict"], "wrong");
        assert_eq!(items(&checked["findings"]).len(), 1);
        assert_eq!(checked["findings"][0]["line"], line_of(&scenario, wrong));
    }
}

#[test]
fn a_sibling_out_file_is_compared_and_blessed() {
    let desk = Desk::new();
    desk.write(
        "game.yaml",
        "{game: mastermind, secret: 1234, guesses: [5678]}",
    );
    let right = desk.run("replay game.yaml --show stdout").stdout;
    desk.run("check game.yaml --bless").exits(0);
    assert_eq!(desk.read("game.out"), right);
    desk.run("check game.yaml").exits(0);

    let mut reports = String::new();
    for stale in [
        right.trim_end().into(),
        edit(&right, "y  0", "y \u{a0}0"),
        edit(&right, "y  0", "y\t0"),
    ] {
        reports += &desk
            .write("game.out", &stale)
            .run("check game.yaml")
            .exits(1)
            .stdout;
        assert_eq!(desk.read("game.out"), stale);
    }
    lock("check", "invisible-differences", &reports);

    desk.run("check game.yaml --bless").exits(0);
    assert_eq!(desk.read("game.out"), right);
}

#[test]
fn blessing_neither_hides_an_unmet_expectation_nor_leaves_the_folder() {
    let desk = Desk::new();
    desk.write(
        "in/a.yaml",
        "{game: mastermind, name: ../up, secret: 1234, guesses: [], expect: {outcome: won}}",
    );
    desk.run("check in --bless").exits(1);
    assert!(
        files(desk.path(""))
            .iter()
            .all(|file| file.starts_with("in/"))
    );
}
