//! The assignments' sample games as printed, with only their known mistakes put right.

use crate::support::*;

fn printed(name: &str) -> String {
    read(repo(&format!("tests/data/samples/{name}.txt")))
}

/// The screen at which a hangman game waits.
fn last_screen(scenario: &str) -> String {
    let text = screen(scenario);
    format!(
        "{}\n",
        &text[text.rfind("  EL JUEGO DEL AHORCADO").unwrap()..]
    )
}

#[test]
fn mastermind_differs_by_its_margin_and_a_lost_letter() {
    let text = edit(&printed("mastermind"), " u propuesta", " Tu propuesta");
    let text: String = text
        .split_inclusive('\n')
        .map(|line| line.strip_prefix(' ').unwrap())
        .collect();
    assert_eq!(sample_screen("mastermind"), text);
}

#[test]
fn dardos_differs_by_an_accent_and_two_typed_spaces() {
    let text = edit(&printed("dardos"), "Gana Valentín", "Gana Valentin");
    let text = edit(
        &edit(&text, "DOUBLE BULL \n", "DOUBLE BULL\n"),
        "SINGLE BULL \n",
        "SINGLE BULL\n",
    );
    assert_eq!(sample_screen("dardos"), text);
}

#[test]
fn numbers_differs_by_its_wrong_answer() {
    assert_eq!(
        sample_screen("numbers"),
        edit(
            &printed("numbers"),
            "1 BIEN, 1 REGULAR",
            "0 BIEN, 2 REGULAR"
        )
    );
}

#[test]
fn ahorcado_draws_the_second_screen_byte_for_byte() {
    let scenario = "{game: ahorcado, secret: yuxtapuesto, guesses: [y, n, m, p, t, b]}";
    assert_eq!(last_screen(scenario), printed("ahorcado-midgame"));
}

#[test]
fn ahorcado_lays_out_the_empty_gallows_like_the_second_screen() {
    let relaid = |line: &str| match line.strip_prefix("    ") {
        Some("\t  |\n") => "         |\n".to_owned(),
        Some(rest) => format!("     {}", rest.replace('\t', " ")),
        None => line.to_owned(),
    };
    let text: String = printed("ahorcado-empty")
        .split_inclusive('\n')
        .map(relaid)
        .collect();
    assert_eq!(
        last_screen("{game: ahorcado, secret: elefante, guesses: []}"),
        text
    );
}

#[test]
fn mastermind_and_dardos_pass_as_printed_with_notes() {
    for (game, slip) in [("mastermind", " u propuesta"), ("dardos", "Valentín")] {
        let text = printed(game);
        let checked = feed("check - --format json", &text).exits(0).json();
        assert_eq!(
            (&checked["game"], &checked["verdict"]),
            (&game.into(), &"pass".into())
        );
        assert!(
            items(&checked["notes"])
                .iter()
                .any(|note| note["line"] == line_of(&text, slip)),
            "{checked}"
        );
        feed("check - --strict", &text).exits(1);
    }
}

#[test]
fn numbers_fails_on_the_texts_own_answer() {
    let checked = feed("check - --format json", printed("numbers"))
        .exits(1)
        .json();
    assert_eq!(checked["verdict"], "wrong");
    assert_eq!(checked["findings"][0]["line"], 5);
}

#[test]
fn the_mastermind_sample_narrows_the_candidates() {
    let checked = feed("check - --format json", printed("mastermind")).json();
    assert_eq!(
        checked["candidates"],
        serde_json::json!([5040, 1440, 216, 40, 5, 2, 1])
    );
}
