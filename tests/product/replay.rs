//! `arbitro replay`: views, formats, batches and `--out`.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

const SHORT: &str = "{game: mastermind, secret: 6940, guesses: [0963, 6940]}";
const OPENING: &str =
    "Bienvenido/a al Mastermind!\nTenes que adivinar un numero de 4 cifras distintas\n";

fn named(name: &str) -> String {
    format!(
        "{}\n",
        json!({"game": "mastermind", "name": name, "secret": "1234", "guesses": ["1234"]})
    )
}

#[test]
fn three_views_of_one_game_have_no_header() {
    let score = "Tu propuesta ( 0963 ) tiene 1 aciertos y  2 coincidencias.\n";
    let end = "Felicitaciones! Adivinaste el código en 2 intentos.\n";
    let whole =
        format!("{OPENING}Que código propones?: 0963\n{score}Propone otro código: 6940\n{end}");
    let printed = format!("{OPENING}Que código propones?: {score}Propone otro código: {end}");
    for (flag, text) in [
        ("", &*whole),
        ("--show screen", &whole),
        ("--show stdout", &printed),
        ("--show stdin", "0963\n6940\n"),
    ] {
        let ran = feed(&format!("replay - {flag}"), SHORT).exits(0);
        assert_eq!((&*ran.stdout, &*ran.stderr), (text, ""));
        assert_eq!(
            feed(&format!("replay - {flag} --format json"), SHORT).json()["text"],
            text
        );
    }
}

#[test]
fn an_unfinished_game_ends_at_its_prompt() {
    let ran = feed("replay -", "{game: mastermind, secret: 6940, guesses: []}").exits(0);
    assert_eq!(ran.stdout, format!("{OPENING}Que código propones?: "));
}

#[test]
fn several_games_have_a_header_each() {
    let paths = GAMES.map(sample_path);
    let ran = Desk::new()
        .run_with("replay", &paths.each_ref().map(String::as_str))
        .exits(0);
    assert_eq!(
        ran.stdout,
        GAMES
            .map(|game| format!("==> {game}-sample <==\n{}", sample_screen(game)))
            .concat()
    );
}

#[test]
fn json_has_the_promised_keys_in_any_language() {
    let ran = |lang| {
        Desk::new()
            .run_with(
                "replay --format json --lang",
                &[lang, &sample_path("dardos")],
            )
            .exits(0)
    };
    let game = ran("en").json();
    for (key, value) in [
        ("game", "dardos"),
        ("name", "dardos-sample"),
        ("outcome", "won"),
        ("winner", "Valentin"),
    ] {
        assert_eq!(game[key], value);
    }
    assert_eq!(game["text"], sample_screen("dardos"));
    assert!(!items(&game["events"]).is_empty());
    assert_eq!(ran("es").json(), game);
}

#[test]
fn json_and_json_lines_replay_like_yaml() {
    let object = json!({"game": "mastermind", "secret": 6940, "guesses": ["0963", 6940]});
    let desk = Desk::new();
    for (file, text) in [
        ("a.json", format!("{object:#}")),
        ("a.jsonl", format!("{object}\n")),
        ("a.yml", SHORT.into()),
    ] {
        assert_eq!(
            desk.write(file, &text)
                .run_with("replay", &[file])
                .exits(0)
                .stdout,
            screen(SHORT)
        );
        assert_eq!(desk.feed("replay -", &text).exits(0).stdout, screen(SHORT));
    }
}

#[test]
fn folders_are_walked_in_sorted_order() {
    let desk = Desk::new();
    for file in ["c.yml", "a.yaml", "b/z.json", "b/a.jsonl"] {
        desk.write(&format!("in/{file}"), named(file));
    }
    let games = desk.run("replay in --format json").exits(0).json_lines();
    assert_eq!(
        Vec::from_iter(games.iter().map(|game| &game["name"])),
        ["a.yaml", "b/a.jsonl", "b/z.json", "c.yml"]
    );
}

#[test]
fn any_number_of_jobs_gives_the_same_bytes_in_input_order() {
    let desk = Desk::new();
    desk.write(
        "many.jsonl",
        (0..4000)
            .map(|number| named(&format!("g{number}")))
            .collect::<String>(),
    );
    desk.write(
        "darts.yaml",
        run("generate dardos --count 400 --seed 1").exits(0).stdout,
    );
    let output = |jobs| {
        desk.run(&format!("replay many.jsonl darts.yaml --jobs {jobs}"))
            .exits(0)
            .stdout
    };
    let alone = output(1);
    let headers: Vec<_> = alone
        .lines()
        .filter(|line| line.starts_with("==> "))
        .collect();
    assert_eq!(headers.len(), 4400);
    assert!((0..4000).all(|number| headers[number] == format!("==> g{number} <==")));
    assert!(output(2) == alone && output(7) == alone);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    desk.write("many.jsonl", named("game").repeat(20_000));
    for arguments in [
        &["replay", "many.jsonl"][..],
        &["generate", "dardos", "--count", "1000000"],
    ] {
        let mut child = desk
            .command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (
                output.status.code(),
                &*String::from_utf8_lossy(&output.stderr)
            ),
            (Some(0), "")
        );
    }
}

#[test]
fn out_writes_what_is_typed_and_what_is_printed() {
    let desk = Desk::new();
    desk.write("short.yaml", SHORT)
        .run("replay short.yaml --out cases")
        .exits(0);
    assert_eq!(files(desk.path("cases")), ["short.in", "short.out"]);
    assert_eq!(desk.read("cases/short.in"), "0963\n6940\n");
    assert_eq!(
        desk.read("cases/short.out"),
        desk.run("replay short.yaml --show stdout").stdout
    );
}

#[test]
fn out_keeps_hostile_and_clashing_names_inside_and_apart() {
    let desk = Desk::new();
    let (absolute, long) = (desk.path("absolute"), "ñ".repeat(400));
    let hostile = [
        "../up",
        "..",
        ".",
        "a/b",
        "a\\b",
        "nul\0",
        "line\nbreak",
        absolute.to_str().unwrap(),
        &long,
    ];
    let names = [&hostile[..], &["same", "same", "SAME", "same-2"]].concat();
    desk.write(
        "in.jsonl",
        names.iter().map(|name| named(name)).collect::<String>(),
    );
    desk.run("replay in.jsonl --out deep/cases").exits(0);
    let written = files(desk.path("deep/cases"));
    let distinct: std::collections::BTreeSet<_> =
        written.iter().map(|file| file.to_lowercase()).collect();
    assert_eq!(distinct.len(), 2 * names.len(), "{written:?}");
    assert!(
        written.iter().all(|file| !file.contains(['/', '\\', '\n'])),
        "{written:?}"
    );
    assert_eq!(files(desk.path("")).len(), written.len() + 1);
}

#[cfg(unix)]
#[test]
fn out_does_not_write_through_a_link() {
    let desk = Desk::new();
    desk.write("precious", "mine")
        .write("cases/other", "")
        .write("in.json", named("game"));
    std::os::unix::fs::symlink(desk.path("precious"), desk.path("cases/game.out")).unwrap();
    desk.run("replay in.json --out cases").exits(0);
    assert_eq!(desk.read("precious"), "mine");
}

#[test]
fn files_replay_the_same_however_they_were_saved() {
    let desk = Desk::new();
    for text in [
        "game: ahorcado\nsecret: ñandú\nguesses: [ñ, y, n, \"*\", ñandú]\n",
        "game: dardos\nplayers:\n  - Ángel\n  - Íñigo\nthrows: [DOUBLE BULL, NULL, 3 20, NULL, 1 1, 2 2]\n",
    ] {
        for (how, bytes) in as_saved(text) {
            assert_eq!(
                desk.write("a.yaml", &bytes)
                    .run("replay a.yaml")
                    .exits(0)
                    .stdout,
                screen(text),
                "{how}"
            );
            assert_eq!(
                desk.feed("replay -", &bytes).exits(0).stdout,
                screen(text),
                "{how} on stdin"
            );
        }
    }
}

#[test]
fn case_aliases_and_quotes_make_no_difference() {
    for (loose, plain) in [
        (
            "{GAME: MasterMind, Secret: 0963, GUESSES: [0123]}",
            "{game: mastermind, secret: '0963', guesses: ['0123']}",
        ),
        (
            "{game: Hangman, secret: no, guesses: [y, n]}",
            "{game: ahorcado, secret: 'no', guesses: ['y', 'n']}",
        ),
        (
            "{game: DARTS, players: [Yes, True], throws: [NULL], Rules: {START: 301}}",
            "{game: dardos, players: ['Yes', 'True'], throws: ['NULL'], rules: {start: '301'}}",
        ),
    ] {
        assert_eq!(screen(loose), screen(plain));
    }
}

#[test]
fn a_bad_throw_warns_unless_it_is_expected() {
    let scenario = "game: dardos\nplayers: [Ana, Eva]\nthrows: [4 20]\n";
    assert_has(&feed("replay -", scenario).exits(0).stderr, "4 20");
    assert_eq!(
        feed(
            "replay -",
            format!("{scenario}expect: {{outcome: aborted}}")
        )
        .exits(0)
        .stderr,
        ""
    );
}
