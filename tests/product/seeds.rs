//! What a seed gives is a promise across platforms and releases: never accept a change here.

use crate::support::*;

#[test]
fn generated_games_never_change() {
    for game in GAMES {
        let generate = |seed| {
            run(&format!("generate {game} --count 4 --seed {seed}"))
                .exits(0)
                .stdout
        };
        lock("seeds", &format!("generate-{game}"), &generate(2024));
        assert_ne!(generate(2024), generate(2025));
    }
}

#[test]
fn drawn_secrets_and_starters_never_change() {
    let guesses: String = (0..10_000).map(|code| format!("{code:04}\n")).collect();
    let mut drawn = String::new();
    for seed in [0, 1, 2, 3, 42, 2024, u64::MAX] {
        let mastermind = feed(&format!("play mastermind --seed {seed}"), &guesses)
            .exits(0)
            .stdout;
        assert_has(&mastermind, "Felicitaciones!");
        let secret = mastermind.matches("Tu propuesta").count();
        let numbers = feed(
            &format!("play numbers --first random --seed {seed}"),
            "3\n1234\n1234\n1234\n1234\n",
        );
        let (_, starter) = numbers.stdout.split_once("Gana el jugador ").unwrap();
        drawn += &format!(
            "seed {seed}: secret {secret:04}, starter {}\n",
            &starter[..1]
        );
    }
    lock("seeds", "play", &drawn);
}
