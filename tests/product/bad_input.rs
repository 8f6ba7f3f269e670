//! Bad input gets exit 2 and a message with the file, the line, the cause and a remedy.

use crate::support::*;

/// A name, a scenario and the line at fault.
const BAD: &[(&str, &str, usize)] = &[
    ("unknown-game", "name: a\ngame: dardo\n", 2),
    ("no-game", "secret: 1234\nguesses: [1234]\n", 1),
    (
        "unknown-key",
        "game: mastermind\nsecret: 1234\ngueses: [1234]\n",
        3,
    ),
    (
        "repeated-key",
        "game: mastermind\nsecret: 1234\nsecret: 5678\nguesses: []\n",
        3,
    ),
    ("no-secret", "game: mastermind\nguesses: [1234]\n", 1),
    (
        "secret-repeats",
        "game: mastermind\nsecret: 1123\nguesses: []\n",
        2,
    ),
    (
        "move-after-the-end",
        "game: mastermind\nsecret: 1234\nguesses:\n  - 1234\n  - 5678\n",
        5,
    ),
    (
        "secret-with-zero",
        "game: numbers\nsecrets: [1234, 5670]\nguesses: []\n",
        2,
    ),
    (
        "one-player",
        "game: numbers\nsecrets: [1234]\nguesses: []\n",
        2,
    ),
    (
        "no-such-first",
        "game: numbers\nsecrets: [1234, 5678]\nfirst: 3\nguesses: []\n",
        3,
    ),
    (
        "bare-star",
        "game: ahorcado\nsecret: sol\nguesses: [s, *, sol]\n",
        3,
    ),
    (
        "word-with-digit",
        "game: ahorcado\nsecret: s0l\nguesses: []\n",
        2,
    ),
    (
        "unknown-rule",
        "game: dardos\nplayers: [Ana, Eva]\nthrows: []\nrules: {strat: 301}\n",
        4,
    ),
    (
        "unknown-value",
        "game: dardos\nplayers: [Ana, Eva]\nthrows: []\nrules: {finish: trun}\n",
        4,
    ),
    (
        "unknown-outcome",
        "game: dardos\nplayers: [Ana, Eva]\nthrows: []\nexpect: {outcome: wom}\n",
        4,
    ),
    ("tab", "game: dardos\nplayers:\n\t- Ana\n", 3),
];

#[test]
fn messages_are_locked_in_both_languages() {
    let desk = Desk::new();
    for lang in ["en", "es"] {
        let mut messages = String::new();
        for (name, scenario, line) in BAD {
            let file = format!("{name}.yaml");
            let ran = desk
                .write(&file, scenario)
                .run(&format!("replay {file} --lang {lang}"))
                .exits(2);
            assert_eq!(ran.stdout, "");
            assert_has(&ran.stderr, &format!("{file}:{line}"));
            assert_eq!(
                arbitro::replay(scenario).unwrap_err().line(),
                Some(*line),
                "{name}"
            );
            messages += &ran.stderr;
        }
        lock("errors", &format!("scenarios-{lang}"), &messages);
    }
}

#[test]
fn a_bad_file_or_document_does_not_stop_the_batch() {
    let good = |name| format!("game: mastermind\nname: {name}\nsecret: 1234\nguesses: [1234]\n");
    let desk = Desk::new();
    desk.write("a.yaml", "game: [").write(
        "b.yaml",
        format!("{}---\ngame: chess\n---\n{}", good("x"), good("y")),
    );
    let ran = desk
        .run("replay a.yaml absent.yaml b.yaml --format json")
        .exits(2);
    assert_eq!(
        Vec::from_iter(ran.json_lines().iter().map(|game| &game["name"])),
        ["x", "y"]
    );
    for place in ["a.yaml:", "absent.yaml", "b.yaml:6"] {
        assert_has(&ran.stderr, place);
    }
}

#[test]
fn bad_usage_and_nothing_to_do_are_exit_2() {
    let desk = Desk::new();
    desk.write("empty.yaml", "# nothing\n");
    std::fs::create_dir(desk.path("hollow")).unwrap();
    for line in [
        "replay",
        "replay -",
        "replay empty.yaml",
        "replay hollow",
        "check hollow",
        "check absent.txt",
        "audit dardos hollow",
        "grade dardos hollow",
        "play chess",
        "play mastermind --secret 1123",
        "play dardos --rule start=none",
        "generate dardos --rule colour=red",
        "merge hollow",
        "report hollow",
    ] {
        let ran = desk.run(line);
        assert!(
            ran.code == Some(2) && !ran.stderr.is_empty(),
            "{line}: {ran:#?}"
        );
    }
}

#[test]
fn size_nesting_and_aliases_have_limits() {
    let start = "game: mastermind\nsecret: 1234\n";
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let laughs: String = (1..12)
        .map(|level| {
            format!(
                "  - &a{level} [{}]\n",
                vec![format!("*a{}", level - 1); 9].join(", ")
            )
        })
        .collect();
    let cases = [
        (
            "large.yaml",
            format!("{start}guesses: [{}]\n", "5678, ".repeat(200_000)),
        ),
        ("deep.yaml", format!("{start}guesses: {nested}\n")),
        (
            "deep.json",
            format!(r#"{{"game": "mastermind", "secret": "1234", "guesses": {nested}}}"#),
        ),
        (
            "laughs.yaml",
            format!("{start}guesses:\n  - &a0 5678\n{laughs}"),
        ),
        (
            "wide.yaml",
            format!(
                "{start}guesses: [&a {}{}]\n",
                "x".repeat(100_000),
                ", *a".repeat(50_000)
            ),
        ),
    ];
    let desk = Desk::new();
    let mut causes = String::new();
    for (file, text) in cases {
        let ran = desk.write(file, text).run_with("replay", &[file]).exits(2);
        assert_has(&ran.stderr, file);
        assert!(
            ran.stdout.is_empty() && ran.stderr.len() < 2000,
            "{file} is quoted at length"
        );
        causes += &format!("{file}: {}\n", ran.stderr.lines().next().unwrap());
    }
    lock("errors", "limits", &causes);
}

#[test]
fn a_modest_alias_is_fine() {
    assert_eq!(
        screen("{game: mastermind, secret: &s 1234, guesses: [*s]}"),
        screen("{game: mastermind, secret: 1234, guesses: [1234]}")
    );
}
