//! Every program in the gallery gets the verdict, faults and marks of its table.
//!
//! `ARBITRO_GALLERY_JOBS` and `ARBITRO_GALLERY_SEED` set `--jobs` and `--seed`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::student;
use crate::support::*;

const BASIC_LANGUAGES: [&str; 4] = ["python", "c", "rust", "-"];

struct Row {
    game: String,
    id: String,
    language: String,
    verdict: String,
    faults: BTreeSet<String>,
    exact_wording: bool,
}

fn table() -> Vec<Row> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('\t').map(String::from));
        let [game, id, language, verdict, faults, wording, _] = cells.try_into().expect("seven cells");
        assert!(["exact", "own"].contains(&&*wording), "{line}");
        let faults = faults.split(',').filter(|fault| *fault != "-").map(String::from).collect();
        Row { game, id, language, verdict, faults, exact_wording: wording == "exact" }
    };
    read(repo("fixtures/gallery/expected.tsv")).lines().skip(1).map(row).collect()
}

/// The id and path of each program of a game.
fn programs(game: &str) -> Vec<(String, String)> {
    let entry = |path: &Path| {
        let id = if path.is_dir() { path.file_name() } else { path.file_stem() };
        (id.unwrap().to_str().unwrap().to_owned(), path.to_str().unwrap().to_owned())
    };
    let folder = std::fs::read_dir(repo(&format!("fixtures/gallery/{game}"))).unwrap();
    folder.map(|found| entry(&found.unwrap().path())).filter(|(id, _)| id != "__pycache__").collect()
}

/// The criterion of the rule that a fault breaks.
fn criterion(fault: &str) -> &'static str {
    match fault {
        "exact-counted-twice" | "counts-swapped" | "counts-not-reset" => "counts",
        "attempts-off-by-one" => "attempts",
        "wins-early" => "win",
        "secret-repeats" | "secret-fixed" | "digit-never-drawn" => "secret",
        "zero-allowed" | "repeats-allowed" => "secrets",
        "own-secret" | "turn-not-passed" => "turns",
        "repeat-is-free" => "repeats",
        "first-occurrence-only" => "mask",
        "vowels-allowed" => "vowels",
        "symbol-is-free" => "symbols",
        "wrong-miss-limit" => "limit",
        "wins-without-solving" | "wrong-solve-loses" => "solving",
        "gallows-order" => "gallows",
        "secret-shown" => "secrecy",
        "bounce-per-dart" | "negative-kept" | "no-bounce" | "bust-keeps-score" => "bounce",
        "win-mid-turn" => "finish",
        "bulls-swapped" => "scoring",
        "clash-unmarked" | "clash-case-sensitive" => "nicknames",
        "no-range-check" | "plays-on-after-error" => "bad-throws",
        _ => panic!("{fault} has no criterion here"),
    }
}

fn has_right_mark(row: &Row, result: &Value) -> bool {
    let score = result["score"].as_f64();
    let lost = items(&result["criteria"]).iter().filter(|mark| mark["status"] != "earned");
    let lost =
        BTreeSet::from_iter(lost.map(|mark| mark["id"].as_str().unwrap()).filter(|id| *id != "wording"));
    match &*row.verdict {
        "pass" if row.exact_wording => score == Some(10.0),
        "pass" => lost.is_empty() && score >= Some(9.0),
        "review" => score.is_none(),
        "build" => score == Some(0.0),
        _ if row.exact_wording && row.faults.iter().eq(["bounce-per-dart"]) => score == Some(8.0),
        _ if row.faults.is_empty() => score.is_some_and(|score| score < 10.0),
        _ => lost == row.faults.iter().map(|fault| criterion(fault)).collect(),
    }
}

fn enforce(game: &str, basic: bool) {
    let mut rows = table();
    rows.retain(|row| row.game == game && BASIC_LANGUAGES.contains(&&*row.language) == basic);
    assert!(!rows.is_empty());
    let desk = Desk::new();
    let mut command = desk.command(&["grade", game, "--single", "--format", "json"]);
    let programs = programs(game);
    command
        .args(programs.iter().filter(|(id, _)| rows.iter().any(|row| row.id == *id)).map(|(_, path)| path));
    for (variable, flag) in [("ARBITRO_GALLERY_JOBS", "--jobs"), ("ARBITRO_GALLERY_SEED", "--seed")] {
        if let Ok(value) = std::env::var(variable) {
            command.args([flag, &value]);
        }
    }
    let results = Ran::of(&mut command).exits(0).json();
    let mut failures = Vec::new();
    for row in rows {
        let result = student(&results, &row.id);
        let faults = BTreeSet::from_iter(strings(&result["faults"]).into_iter().map(String::from));
        if result["verdict"] != row.verdict || faults != row.faults || !has_right_mark(&row, result) {
            let marks = items(&result["criteria"]).iter().filter(|mark| mark["status"] != "earned");
            let lost = Vec::from_iter(marks.filter_map(|mark| mark["id"].as_str()));
            failures.push(format!(
                "{game}/{}: expected {} {:?}, got {} {faults:?}, mark {}, lost {lost:?}: {}",
                row.id, row.verdict, row.faults, result["verdict"], result["score"], result["summary"]["en"]
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_table_and_the_folders_list_the_same_programs() {
    let mut listed = Vec::from_iter(table().into_iter().map(|row| format!("{}/{}", row.game, row.id)));
    let mut found = GAMES
        .map(|game| Vec::from_iter(programs(game).iter().map(|(id, _)| format!("{game}/{id}"))))
        .concat();
    listed.sort();
    found.sort();
    assert_eq!(listed, found);
}

#[test]
fn mastermind() {
    enforce("mastermind", true);
}

#[test]
fn numbers() {
    enforce("numbers", true);
}

#[test]
fn ahorcado() {
    enforce("ahorcado", true);
}

#[test]
fn dardos() {
    enforce("dardos", true);
}

/// A missing toolchain gives `review`, which none of these rows expects.
#[test]
#[ignore = "needs C++, Java, Node, Ruby and Python 2"]
fn all_toolchains_give_the_expected_verdicts() {
    for game in GAMES {
        enforce(game, false);
    }
}
