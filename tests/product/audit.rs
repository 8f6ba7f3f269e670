//! `arbitro audit`, `generate --cover` and the strength of the built-in suites.

use std::collections::BTreeSet;

use crate::support::*;

/// Each game's faults that scenarios can show, and those that only a live program shows.
const FAULTS: [(&str, &str, &str); 4] = [
    (
        "mastermind",
        "exact-counted-twice counts-swapped counts-not-reset attempts-off-by-one wins-early \
         attempt-limit wrong-length",
        "secret-repeats secret-fixed digit-never-drawn",
    ),
    (
        "numbers",
        "own-secret exact-counted-twice counts-swapped turn-not-passed",
        "zero-allowed repeats-allowed",
    ),
    (
        "ahorcado",
        "repeat-is-free first-occurrence-only vowels-allowed symbol-is-free wrong-miss-limit \
         wins-without-solving wrong-solve-loses gallows-order",
        "secret-shown",
    ),
    (
        "dardos",
        "bounce-per-dart negative-kept no-bounce bust-keeps-score win-mid-turn bulls-swapped clash-unmarked \
         clash-case-sensitive no-range-check plays-on-after-error wrong-start",
        "",
    ),
];

#[test]
fn the_darts_sample_misses_the_two_real_faults() {
    let audit = Desk::new()
        .run_with("audit dardos --format json", &[&sample_path("dardos")])
        .exits(1)
        .json();
    let missed = strings(&audit["missed"]);
    assert!(
        missed.contains(&"bounce-per-dart") && missed.contains(&"negative-kept"),
        "{missed:?}"
    );
    assert!(
        !missed.contains(&"no-bounce") && !missed.contains(&"bulls-swapped"),
        "{missed:?}"
    );
    assert_has(
        &Desk::new()
            .run_with("audit dardos", &[&sample_path("dardos")])
            .exits(1)
            .stdout,
        "negative-kept",
    );
}

#[test]
fn the_built_in_suites_catch_every_fault() {
    for (game, shown, live) in FAULTS {
        let audit = run(&format!("audit {game} --every-form --format json"))
            .exits(0)
            .json();
        let caught = items(&audit["faults"])
            .iter()
            .filter(|fault| fault["status"] == "caught");
        let caught = BTreeSet::from_iter(caught.map(|fault| fault["id"].as_str().unwrap()));
        assert_eq!(caught, shown.split_whitespace().collect());
        assert_eq!(
            BTreeSet::from_iter(strings(&audit["live"])),
            live.split_whitespace().collect()
        );
    }
}

#[test]
fn generated_covers_miss_nothing() {
    for game in GAMES {
        let desk = Desk::new();
        desk.write(
            "cover.yaml",
            run(&format!("generate {game} --cover")).exits(0).stdout,
        );
        desk.run(&format!("audit {game} cover.yaml --every-form"))
            .exits(0);
    }
}

#[test]
fn the_suggested_scenarios_close_the_gap() {
    for (game, weak) in [
        ("mastermind", "secret: 1234, guesses: [1234]"),
        ("numbers", "secrets: [1234, 5678], guesses: [5678]"),
        ("ahorcado", "secret: sol, guesses: [s]"),
        ("dardos", "players: [Ana, Eva], throws: []"),
    ] {
        let desk = Desk::new();
        desk.write("suite/weak.yaml", format!("{{game: {game}, {weak}}}"));
        let line = format!("audit {game} suite --every-form --format json");
        let audit = desk.run(&line).exits(1).json();
        let added = Vec::from_iter(
            items(&audit["faults"])
                .iter()
                .flat_map(|fault| strings(&fault["add"])),
        );
        desk.write("suite/added.yaml", added.join("---\n"))
            .run(&line)
            .exits(0);
    }
}
