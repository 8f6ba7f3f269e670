//! Seeded properties of replay, play and generate.

use arbitro::{Verdict, View};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(501),
        failure_persistence: None,
        max_shrink_iters: 8,
        ..ProptestConfig::default()
    }
}

fn code(digits: &str) -> impl Strategy<Value = String> + use<> {
    Just(Vec::from_iter(digits.chars()))
        .prop_shuffle()
        .prop_map(|digits| digits[..4].iter().collect())
}

fn counts(secret: &str, guess: &str) -> (usize, usize) {
    let text = screen(&format!(
        "{{game: mastermind, secret: {secret}, guesses: [{guess}]}}"
    ));
    let Some((_, answer)) = text.split_once(" tiene ") else {
        return (4, 0);
    };
    let numbers: Vec<_> = answer
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    (numbers[0], numbers[1])
}

fn throw() -> impl Strategy<Value = (String, i32)> {
    prop_oneof![
        1 => select(&[("NULL", 0), ("SINGLE BULL", 25), ("DOUBLE BULL", 50)][..])
            .prop_map(|(word, points)| (word.to_owned(), points)),
        4 => (1..=3, 1..=20).prop_map(|(times, sector)| (format!("{times} {sector}"), times * sector)),
    ]
}

/// Any game under the default rules, finished or not, cut at its end.
fn any_scenario() -> impl Strategy<Value = Value> {
    use proptest::collection::vec;
    let letters = [
        "s", "l", "n", "ñ", "y", "c", "d", "r", "z", "a", "7", "?", "*", "sol",
    ];
    let scenario = prop_oneof![
        (code("012345"), vec(code("012345"), 1..8)).prop_map(|(secret, mut guesses)| {
            guesses.extend((guesses.len() % 2 == 0).then(|| secret.clone()));
            json!({"game": "mastermind", "secret": secret, "guesses": guesses})
        }),
        (vec(code("12345"), 2..5), vec(code("123456789"), 1..8)).prop_map(
            |(secrets, guesses)| json!({"game": "numbers", "secrets": secrets, "guesses": guesses})
        ),
        (select(vec!["sol", "cocodrilo", "año"]), vec(select(letters.to_vec()), 1..12))
            .prop_map(|(secret, guesses)| json!({"game": "ahorcado", "secret": secret, "guesses": guesses})),
        (select(vec!["Ana", "marcela", "Al"]), select(vec!["Marta", "Ángel"]), vec(throw(), 0..70)).prop_map(
            |(first, second, throws)| {
                let throws = Vec::from_iter(throws.into_iter().map(|throw| throw.0));
                json!({"game": "dardos", "players": [first, second], "throws": throws})
            }
        ),
    ];
    scenario.prop_map(|mut scenario| {
        let moves = if scenario["game"] == "dardos" {
            "throws"
        } else {
            "guesses"
        };
        while arbitro::replay(scenario.to_string()).is_err() {
            scenario[moves]
                .as_array_mut()
                .unwrap()
                .pop()
                .expect("a game without moves is valid");
        }
        scenario
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn scores_are_symmetric_and_count_shared_digits(one in code("0123456789"), other in code("0123456789")) {
        let exact = one.chars().zip(other.chars()).filter(|(a, b)| a == b).count();
        let shared = one.chars().filter(|digit| other.contains(*digit)).count();
        prop_assert_eq!(counts(&one, &other), (exact, shared - exact));
        prop_assert_eq!(counts(&other, &one), (exact, shared - exact));
    }

    #[test]
    fn a_darts_turn_leaves_the_distance_to_zero(start in 2..200_i32, darts in [throw(), throw(), throw()]) {
        let throws = darts.each_ref().map(|dart| &*dart.0).join(", ");
        let text = screen(&format!(
            "{{game: dardos, players: [Ana, Eva], rules: {{start: {start}}}, throws: [{throws}, NULL, NULL, NULL]}}"
        ));
        let left = (start - darts.iter().map(|dart| dart.1).sum::<i32>()).abs();
        assert_has(&text, &format!("NULL\n\nANA {left}\nEVA {start}\n"));
        prop_assert_eq!(text.contains("Gana Ana!"), left == 0);
    }

    #[test]
    fn any_replay_passes_without_notes(scenario in any_scenario()) {
        let text = screen(&scenario.to_string());
        let judged = arbitro::check(&text);
        prop_assert_eq!(judged.len(), 1, "{}", text);
        prop_assert_eq!(judged[0].game(), scenario["game"].as_str());
        prop_assert_eq!((judged[0].verdict(), judged[0].notes()), (Verdict::Pass, vec![]), "{}", text);
    }

    #[test]
    fn arbitrary_bytes_are_refused(bytes in proptest::collection::vec(any::<u8>(), 0..400)) {
        prop_assert!(arbitro::replay(&bytes).is_err());
        prop_assert_ne!(arbitro::check(&bytes)[0].verdict(), Verdict::Pass);
    }

    #[test]
    fn damaged_files_never_panic(
        game in select(&GAMES[..]),
        damage in proptest::collection::vec(any::<(Index, u8)>(), 1..8),
    ) {
        let cast = read(repo(&format!("tests/data/recordings/{game}.cast")));
        for text in [read(sample_path(game)), sample_screen(game), cast] {
            let mut bytes = text.into_bytes();
            for (place, byte) in &damage {
                *place.get_mut(&mut bytes) = *byte;
            }
            prop_assert!(!arbitro::check(&bytes).is_empty());
            if let Err(error) = arbitro::replay(&bytes) {
                prop_assert!(!error.to_string().is_empty());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn play_prints_what_replay_says(scenario in any_scenario()) {
        let replay = arbitro::replay(scenario.to_string()).unwrap().remove(0);
        let mut line = format!("play {}", replay.game());
        if replay.game() == "mastermind" {
            line += &format!(" --secret {}", scenario["secret"].as_str().unwrap());
        }
        prop_assert_eq!(feed(&line, replay.text(View::Stdin)).stdout, replay.text(View::Stdout));
    }

    #[test]
    fn a_scenario_survives_being_printed_as_yaml(scenario in any_scenario()) {
        let yaml = feed("replay - --format yaml", scenario.to_string()).exits(0).stdout;
        prop_assert_eq!(screen(&yaml), screen(&scenario.to_string()));
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn generated_games_finish_and_are_the_same_in_yaml_and_json(seed: u64) {
        for game in GAMES {
            let generate = |format| run(&format!("generate {game} --count 40 --seed {seed} --format {format}"));
            let replayed = |format| feed("replay - --format json", generate(format).exits(0).stdout).exits(0).json_lines();
            let games = replayed("yaml");
            prop_assert_eq!(games.len(), 40);
            prop_assert!(games.iter().all(|game| game["outcome"] != "unfinished"));
            prop_assert_eq!(games, replayed("json"));
        }
    }
}

#[test]
fn every_fixture_survives_being_printed_as_yaml() {
    for game in GAMES {
        let replay = |format| {
            Desk::new().run_with(
                "replay --format",
                &[format, &repo(&format!("fixtures/{game}"))],
            )
        };
        assert_eq!(
            feed("replay - --format json", replay("yaml").stdout)
                .exits(0)
                .stdout,
            replay("json").stdout
        );
    }
}
