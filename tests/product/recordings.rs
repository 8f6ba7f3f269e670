//! `arbitro check` and `arbitro replay` on recorded games.

use serde_json::{Value, json};

use crate::support::*;

fn check(flags: &str, text: impl AsRef<[u8]>, code: i32) -> Value {
    feed(&format!("check - --format json {flags}"), text)
        .exits(code)
        .json()
}

fn wrong_darts() -> String {
    edit(&sample_screen("dardos"), "CRI 18", "CRI 19")
}

#[test]
fn real_script_and_asciinema_recordings_pass() {
    let folder = repo("tests/data/recordings");
    let games = Desk::new()
        .run_with("check --strict --format json", &[&folder])
        .exits(0)
        .json_lines();
    assert_eq!(games.len(), 9);
    for (file, game) in files(&folder).iter().zip(games) {
        assert!(
            file.starts_with(game["game"].as_str().unwrap()),
            "{file}: {game}"
        );
    }
}

#[test]
fn real_recordings_fail_once_a_fact_is_changed() {
    for file in files(repo("tests/data/recordings")) {
        let (right, wrong) = match file.split(['.', '-']).next().unwrap() {
            "mastermind" => ("en 7 intentos", "en 8 intentos"),
            "numbers" => ("2 REGULAR", "3 REGULAR"),
            "ahorcado" => ("Fallos : 3", "Fallos : 4"),
            _ => ("VAL 266", "VAL 267"),
        };
        let text = edit(
            &read(repo(&format!("tests/data/recordings/{file}"))),
            right,
            wrong,
        );
        assert_eq!(check("", text, 1)["verdict"], "wrong", "{file}");
    }
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    for game in GAMES {
        for (how, bytes) in as_saved(&sample_screen(game)) {
            let judged = arbitro::check(bytes).remove(0);
            assert_eq!(
                (judged.game(), judged.verdict()),
                (Some(game), arbitro::Verdict::Pass),
                "{how}"
            );
        }
    }
    for (how, bytes) in as_saved(&wrong_darts()) {
        assert_eq!(
            arbitro::check(bytes)[0].findings()[0].line,
            line_of(&wrong_darts(), "CRI 19"),
            "{how}"
        );
    }
}

#[test]
fn colours_backspaces_and_cursor_moves_are_interpreted() {
    let text = edit(&sample_screen("mastermind"), "?: 1234", "?: 129\x08 \x0834");
    let text = edit(
        &text,
        "tiene 2 aciertos",
        "tiene \x1b[1;32m2\x1b[0m aciertos",
    );
    let text = edit(
        &text,
        "Felicitaciones",
        "Pensando 99...\r\x1b[KFelicitaciones",
    );
    check("--strict", edit(&text, "en 7", "en 9\x1b[D7"), 0);
    check("", edit(&text, "en 7", "en 7\x1b[D9"), 1);
}

#[test]
fn titles_and_shell_prompts_do_no_harm() {
    let framed = |text| {
        format!(
            "Tarea 3, prueba 2\n=====\n\nana@lab:~/t3$ python3 juego.py\n{text}ana@lab:~/t3$ exit\n\n"
        )
    };
    for game in GAMES {
        assert_eq!(check("", framed(sample_screen(game)), 0)["game"], game);
    }
    let text = framed(wrong_darts());
    assert_eq!(
        check("", &text, 1)["findings"][0]["line"],
        line_of(&text, "CRI 19")
    );
}

#[test]
fn a_file_may_hold_several_games_of_several_kinds() {
    let order = [
        "mastermind",
        "mastermind",
        "dardos",
        "ahorcado",
        "ahorcado",
        "numbers",
        "numbers",
        "dardos",
    ];
    let text = order.map(sample_screen).join("\n") + &wrong_darts();
    let games = feed("check - --format json", &text).exits(1).json_lines();
    let found = Vec::from_iter(
        games
            .iter()
            .map(|game| json!([game["game"], game["verdict"]])),
    );
    let passes = order.map(|game| json!([game, "pass"]));
    assert_eq!(found, [&passes[..], &[json!(["dardos", "wrong"])]].concat());
    assert_eq!(games[8]["findings"][0]["line"], line_of(&text, "CRI 19"));
}

#[test]
fn an_unfinished_contradiction_names_the_lines_it_conflicts_with() {
    let text = screen("{game: mastermind, secret: 1234, guesses: [5678, 1290, 5687]}");
    check("", &text, 0);
    let text = edit(&text, "( 5687 ) tiene 0", "( 5687 ) tiene 1");
    let finding = &check("", &text, 1)["findings"][0];
    assert_eq!(
        (&finding["line"], &finding["conflicts"]),
        (&json!(8), &json!([4]))
    );
}

#[test]
fn hangman_without_its_word_is_checked_for_consistency() {
    let text = screen("{game: ahorcado, secret: cocodrilo, guesses: [c, z, d]}");
    let text = text.split_once('\n').unwrap().1;
    check("", text, 0);
    for mask in ["c***d****", "c*c*d*****", "c*c*d*z**", "c*c*dr***"] {
        let text = edit(text, "c*c*d****", mask);
        assert_eq!(
            check("", &text, 1)["findings"][0]["line"],
            line_of(&text, mask),
            "{mask}"
        );
    }
}

#[test]
fn a_finding_shows_the_line_and_the_arithmetic() {
    let desk = Desk::new();
    desk.write("partida.txt", wrong_darts());
    for lang in ["en", "es"] {
        let ran = desk
            .run(&format!("check partida.txt --lang {lang}"))
            .exits(1);
        assert_has(&ran.stdout, "51 - 69 = -18");
        lock("check", &format!("finding-{lang}"), &ran.stdout);
    }
}

#[test]
fn a_fault_is_named_where_the_recording_suffices() {
    let text = screen(
        "{game: dardos, players: [Ana, Eva], rules: {start: 21}, throws: [3 20, 1 10, NULL, 1 1, 1 1, 1 1]}",
    );
    assert_eq!(
        check("--rule start=21", edit(&text, "ANA 49", "ANA 29"), 1)["faults"],
        json!(["bounce-per-dart"])
    );
    assert_eq!(
        check("--rule start=21", edit(&text, "ANA 49", "ANA 48"), 1)["faults"],
        json!([])
    );
}

#[test]
fn what_cannot_be_read_is_never_a_pass() {
    assert_eq!(
        check("", "Querido profesor:\nno alcancé.\n", 2)["verdict"],
        "unreadable"
    );
    assert_eq!(
        check("--game mastermind", "Querido profesor:\nno alcancé.\n", 2)["verdict"],
        "unreadable"
    );
    let oversized = sample_screen("dardos") + &"relleno\n".repeat(1_100_000);
    assert_has(
        &check("", oversized, 2)["findings"][0]["message"].to_string(),
        "8 MB",
    );
}

#[test]
fn unknown_words_pass_for_a_score_only_where_nothing_matches() {
    let scored = "Tu jugada: 1234\n0 bien, 1 regular\nTu jugada: 0963\n1 bien, 2 regular\n";
    let game = |guess: &str| {
        format!("{scored}Tu jugada: {guess}\nFrío, frío\nTu jugada: 6940\nGanaste en 4 intentos!\n")
    };
    assert_eq!(
        check("--game mastermind", game("1278"), 0)["verdict"],
        "pass"
    );
    assert_eq!(
        check("--game mastermind", game("1274"), 2)["verdict"],
        "unreadable"
    );
}

#[test]
fn game_overrides_detection() {
    assert_eq!(
        check("--game darts", sample_screen("dardos"), 0)["game"],
        "dardos"
    );
    let forced = feed(
        "check - --format json --game hangman",
        sample_screen("dardos"),
    )
    .json();
    assert_ne!(forced["game"], "dardos");
    assert_ne!(forced["verdict"], "pass");
}

#[test]
fn a_reading_is_accepted_unless_pinned_and_a_variant_only_if_chosen() {
    let classic = screen(
        "{game: mastermind, secret: 1234, rules: {repeats: classic}, guesses: [1111, 1234]}",
    );
    check("", &classic, 0);
    assert_eq!(
        check("--rule repeats=per-position", &classic, 1)["findings"][0]["line"],
        4
    );
    let short = screen(
        "{game: dardos, players: [Ana, Eva], rules: {start: 301}, throws: [NULL, 1 1, 1 1, 1 1, 1 1, 1 1]}",
    );
    assert_eq!(check("", &short, 1)["findings"][0]["line"], 2);
    check("--rule start=301", &short, 0);
}

#[test]
fn a_program_must_keep_to_one_reading() {
    let text = screen("{game: mastermind, secret: 1234, guesses: [1111, 2222, 1234]}");
    check(
        "",
        edit(
            &text,
            "( 2222 ) tiene 1 aciertos y  3",
            "( 2222 ) tiene 1 aciertos y  0",
        ),
        1,
    );
}

#[test]
fn labels_settle_which_count_is_which() {
    let text = sample_screen("mastermind")
        .replace("aciertos", "zumbas")
        .replace("coincidencias", "tiflas");
    check("--label exact=zumbas --label misplaced=tiflas", &text, 0);
    assert_eq!(
        check("--label exact=tiflas --label misplaced=zumbas", &text, 1)["findings"][0]["line"],
        4
    );
}

#[test]
fn wording_is_a_note_unless_strict() {
    let text = edit(
        &sample_screen("mastermind"),
        "Felicitaciones! Adivinaste",
        "Bravo! Adivinaste",
    );
    let checked = check("", &text, 0);
    assert_eq!(
        (&checked["findings"], &checked["notes"][0]["line"]),
        (&json!([]), &json!(16))
    );
    assert_eq!(check("--strict", &text, 1)["verdict"], "wrong");
}

#[test]
fn a_batch_keeps_its_order_and_the_highest_exit_code() {
    let desk = Desk::new();
    for number in 0..200 {
        let text = if number == 77 {
            wrong_darts()
        } else {
            sample_screen(GAMES[number % 4])
        };
        desk.write(&format!("all/{number:03}.txt"), text);
    }
    desk.run("check all").exits(1);
    desk.write("z<&>.txt", "nada\n");
    let ran = desk
        .run("check all z<&>.txt --format json --jobs 5")
        .exits(2);
    assert_eq!(
        ran.stdout,
        desk.run("check all z<&>.txt --format json --jobs 1").stdout
    );
    assert_eq!(ran.json_lines()[77]["source"], "all/077.txt");
    assert_has(&ran.stderr, "199 passed, 1 wrong, 1 unreadable");

    let junit = desk
        .run("check all z<&>.txt --format junit")
        .exits(2)
        .stdout;
    assert_eq!(
        ["<testcase ", "<failure", "<error"].map(|tag| junit.matches(tag).count()),
        [201, 1, 1]
    );
    assert_has(&junit, "z&lt;&amp;");
}

#[test]
fn replay_prints_what_a_recording_should_have_shown() {
    assert_eq!(
        feed("replay -", wrong_darts()).exits(0).stdout,
        sample_screen("dardos")
    );
    for game in GAMES {
        let scenario = feed("replay - --format yaml", sample_screen(game))
            .exits(0)
            .stdout;
        assert_eq!(screen(&scenario), sample_screen(game));
    }
}

#[test]
fn a_game_whose_beginning_is_missing_is_never_wrong() {
    for game in GAMES {
        let screen = sample_screen(game);
        let lines = Vec::from_iter(screen.split_inclusive('\n'));
        for skipped in 1..lines.len() {
            let tail = lines[skipped..].concat();
            assert!(
                arbitro::check(&tail)
                    .iter()
                    .all(|judged| judged.verdict() != arbitro::Verdict::Wrong),
                "{tail}"
            );
        }
    }
}

#[test]
fn a_folder_of_answers_has_its_zips_and_typed_texts_read_and_the_rest_counted() {
    let desk = Desk::new();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("Ana/partida.txt", wrong_darts()),
        ("Ana/foto.png", String::new()),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    let typed = String::from_iter(
        sample_screen("ahorcado")
            .lines()
            .map(|line| format!("<p>{}</p>", line.replace(' ', "&nbsp;"))),
    );
    desk.write("all/class.zip", zip.finish().unwrap().into_inner())
        .write("all/Eva/onlinetext.html", typed);
    desk.write("all/memoria.pdf", "%PDF")
        .write("all/dibujo.txt", "  o\n /|\\\n_ _ _ _\nO\n");
    let ran = desk.run("check all --format json").exits(2);
    let found = Vec::from_iter(
        ran.json_lines()
            .iter()
            .map(|game| json!([game["source"], game["verdict"]])),
    );
    let expected = json!([
        ["all/Eva/onlinetext.html", "pass"],
        ["all/class.zip/Ana/partida.txt", "wrong"],
        ["all/dibujo.txt", "unreadable"]
    ]);
    assert_eq!(json!(found), expected);
    assert_has(
        &ran.stderr,
        "Files skipped, being of no kind that is read: 2.",
    );
}

#[test]
fn a_class_download_is_read_whole_with_the_text_typed_into_it() {
    use crate::grading::zipped;
    let game = sample_screen("dardos");
    let page = game
        .lines()
        .map(|line| format!("<p>{line}</p>"))
        .collect::<String>();
    let inner = zipped(&[("partida.txt", game.as_bytes()), ("juego.py", b"print()")]);
    let files: &[(&str, &[u8])] = &[
        ("Ana_1_assignsubmission_file_tarea.zip", &inner),
        (
            "Beto_2_assignsubmission_onlinetext_onlinetext.html",
            page.as_bytes(),
        ),
        (
            "Dardos_caro_attempt_2026-03-02-10-00-00.txt",
            b"Name: Caro Gil (caro)",
        ),
        (
            "Dardos_caro_attempt_2026-03-02-10-00-00_partida.txt",
            game.as_bytes(),
        ),
    ];
    let desk = Desk::new();
    desk.write("entregas.zip", zipped(files));
    files
        .iter()
        .for_each(|(name, bytes)| _ = desk.write(&format!("entregas/{name}"), bytes));
    for path in ["entregas.zip", "entregas"] {
        assert_eq!(
            desk.run(&format!("check {path} --format json"))
                .exits(0)
                .json_lines()
                .len(),
            3
        );
    }
}

#[test]
fn a_long_recording_is_read_game_by_game_and_one_endless_game_is_refused() {
    let (game, retitled) = (
        sample_screen("dardos"),
        edit(
            &sample_screen("dardos"),
            "Ingrese los nombres",
            "Dame los nombres",
        ),
    );
    let count = 12_000 / game.lines().count();
    for text in [
        game.repeat(count),
        retitled.repeat(count),
        format!("{game}{}", "\n".repeat(20_000)).repeat(2),
    ] {
        let games = feed("check - --format json", &text).exits(0).json_lines();
        assert_eq!(games.len(), text.matches("los nombres").count());
    }
    let endless = check("", game + &"NULL\n".repeat(10_000), 2);
    assert_has(
        endless["findings"][0]["message"].as_str().unwrap(),
        "over the limit of 10000 lines",
    );
}

#[test]
fn lines_padded_by_a_terminal_pass() {
    for game in ["mastermind", "numbers", "ahorcado", "dardos"] {
        let padded: String = sample_screen(game)
            .lines()
            .map(|line| format!("{line:80}\n"))
            .collect();
        assert_eq!(check("", padded, 0)["verdict"], "pass", "{game}");
    }
}
