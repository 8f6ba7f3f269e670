//! Every fixture is locked by a snapshot and meets its own expectations.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::*;

/// Relative to `fixtures/`.
pub fn scenario_files() -> Vec<String> {
    let mut found = files(repo("fixtures"));
    found.retain(|file| {
        !file.starts_with("gallery/")
            && !file.starts_with("class/")
            && !file.ends_with("/tarea.yaml")
    });
    found.retain(|file| {
        [".yaml", ".yml"]
            .iter()
            .any(|extension| file.to_lowercase().ends_with(extension))
    });
    assert!(!found.is_empty(), "no scenarios under fixtures/");
    found
}

fn replays(file: &str) -> Vec<arbitro::Replay> {
    arbitro::replay_file(repo(&format!("fixtures/{file}"))).unwrap()
}

#[test]
fn every_fixture_matches_its_snapshot() {
    for file in scenario_files() {
        let games: Vec<_> = replays(&file)
            .iter()
            .map(|game| {
                format!(
                    "==> {} ({}) <==\n{}\n",
                    game.name(),
                    game.outcome(),
                    game.snapshot()
                )
            })
            .collect();
        let path = Path::new(&file);
        let (folder, name) = (path.parent().unwrap(), path.file_stem().unwrap());
        lock(
            folder.to_str().unwrap(),
            name.to_str().unwrap(),
            &games.join("\n"),
        );
    }
}

#[test]
fn every_fixture_meets_its_expectations() {
    for file in scenario_files() {
        Desk::new()
            .run_with("check", &[&repo(&format!("fixtures/{file}"))])
            .exits(0);
    }
}

#[test]
fn names_are_unique_and_every_outcome_has_a_fixture() {
    let (mut names, mut outcomes) = (BTreeSet::new(), BTreeSet::new());
    for game in scenario_files().iter().flat_map(|file| replays(file)) {
        assert!(
            names.insert(game.name().to_owned()),
            "two fixtures are named {}",
            game.name()
        );
        outcomes.insert(game.outcome().to_owned());
    }
    assert_eq!(
        Vec::from_iter(outcomes),
        ["aborted", "finished", "lost", "tie", "unfinished", "won"]
    );
}

#[test]
fn a_snapshot_shows_whether_a_prompt_has_its_last_space() {
    // Snapshot tools compare texts without their trailing blanks.
    let compared = |scenario: &str| {
        let snapshot = arbitro::replay(scenario).unwrap()[0].snapshot();
        snapshot
            .lines()
            .map(|line| line.trim_end().to_owned())
            .collect::<Vec<_>>()
    };
    let with_space = compared("{game: mastermind, secret: 1234, guesses: []}");
    assert_eq!(with_space.last().unwrap(), "Que código propones?:·∎");
    let without = compared("{game: ahorcado, secret: sol, guesses: []}");
    assert_eq!(
        without.last().unwrap(),
        "··Introduce una letra ( '*' para resolver ):∎"
    );
    assert_ne!(
        compared("{game: mastermind, secret: 1234, guesses: ['1234 ']}"),
        compared("{game: mastermind, secret: 1234, guesses: ['1234']}")
    );
}
