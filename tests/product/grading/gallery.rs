//! Every program in the gallery gets the verdict, faults and marks of its table.
//!
//! `ARBITRO_GALLERY_JOBS` and `ARBITRO_GALLERY_SEED` set `--jobs` and `--seed`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::student;
use crate::support::*;

const BASIC_LANGUAGES: &[&str] = &["python", "c", "rust", "-"];
const PACKAGED_LANGUAGES: &[&str] =
    &["cpp", "java", "javascript", "ruby", "bash", "python2", "php", "pascal", "csharp"];
const SLOW_LANGUAGES: &[&str] = &["kotlin", "go", "csharp"];

struct Row {
    game: String,
    id: String,
    language: String,
    /// A rule to grade it under.
    rule: String,
    /// Whether the program is `right` or `wrong`, where that is the point of it.
    is: String,
    verdict: String,
    faults: BTreeSet<String>,
    /// The criteria that it does not earn, wording apart. `?` marks an open one and `!` an unreached one.
    unearned: BTreeSet<String>,
    exact_wording: bool,
}

fn table() -> Vec<Row> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('\t').map(String::from));
        let [game, id, language, rule, is, verdict, faults, unearned, wording, _] =
            cells.try_into().expect("ten cells");
        assert!(["exact", "own"].contains(&&*wording) && ["right", "wrong", "-"].contains(&&*is), "{line}");
        let [faults, unearned] = [faults, unearned]
            .map(|cell| cell.split(',').filter(|item| *item != "-").map(String::from).collect());
        Row { game, id, language, rule, is, verdict, faults, unearned, exact_wording: wording == "exact" }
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

fn unearned(result: &Value) -> BTreeSet<String> {
    let marks = items(&result["criteria"])
        .iter()
        .filter(|mark| mark["status"] != "earned" && mark["id"] != "wording");
    let sign = |status: &Value| {
        if status == "open" {
            "?"
        } else if status == "unreached" {
            "!"
        } else {
            ""
        }
    };
    marks.map(|mark| format!("{}{}", mark["id"].as_str().unwrap(), sign(&mark["status"]))).collect()
}

fn has_right_mark(row: &Row, result: &Value) -> bool {
    let score = result["score"].as_f64();
    match result["verdict"].as_str().unwrap() {
        "pass" if row.exact_wording => score == Some(10.0),
        "pass" => score >= Some(9.0),
        "review" => score.is_none(),
        "build" => score == Some(0.0),
        _ if row.exact_wording && row.faults.iter().eq(["bounce-per-dart"]) => score == Some(8.0),
        _ => score.is_some_and(|score| score < 10.0),
    }
}

fn enforce(game: &str, languages: &[&str]) {
    let mut rows = table();
    rows.retain(|row| row.game == game && languages.contains(&&*row.language));
    assert!(!rows.is_empty());
    rows.sort_by(|one, other| one.rule.cmp(&other.rule));
    let failures = Vec::from_iter(rows.chunk_by(|one, other| one.rule == other.rule).flat_map(misgraded));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Grades some programs of one game and rule, and says which do not get what their rows say.
fn misgraded(rows: &[Row]) -> Vec<String> {
    let (desk, Row { game, rule, .. }) = (Desk::new(), &rows[0]);
    let mut command = desk.command(&["grade", game, "--single", "--format", "json"]);
    let programs = programs(game);
    command
        .args(programs.iter().filter(|(id, _)| rows.iter().any(|row| row.id == *id)).map(|(_, path)| path));
    if rule != "-" {
        command.args(["--rule", rule]);
    }
    for (variable, flag) in [("ARBITRO_GALLERY_JOBS", "--jobs"), ("ARBITRO_GALLERY_SEED", "--seed")] {
        if let Ok(value) = std::env::var(variable) {
            command.args([flag, &value]);
        }
    }
    let results = Ran::of(&mut command).exits(0).json();
    let failure = |row: &Row| {
        let result = student(&results, &row.id);
        let faults = BTreeSet::from_iter(strings(&result["faults"]).into_iter().map(String::from));
        let found = (result["verdict"].as_str().unwrap(), &faults, &unearned(result));
        // Several are allowed where it depends on what is installed.
        let verdict = row.verdict.split('|').find(|verdict| *verdict == found.0).unwrap_or(&row.verdict);
        let expected = (verdict, &row.faults, &row.unearned);
        (found != expected || !has_right_mark(row, result)).then(|| {
            format!(
                "{game}/{}: expected {expected:?}, got {found:?}, mark {}: {}",
                row.id, result["score"], result["summary"]["en"]
            )
        })
    };
    rows.iter().filter_map(failure).collect()
}

#[test]
fn no_right_program_fails_no_wrong_one_passes_and_few_need_a_person() {
    let rows = table();
    let [right, wrong] = ["right", "wrong"].map(|is| Vec::from_iter(rows.iter().filter(|row| row.is == is)));
    assert!(right.iter().all(|row| ["pass", "review"].contains(&&*row.verdict)));
    assert!(wrong.iter().all(|row| row.verdict != "pass"));
    let passed = right.iter().filter(|row| row.verdict == "pass").count();
    let unasked = |row: &&&Row| row.verdict == "wrong" && !row.unearned.iter().any(|id| id.ends_with('?'));
    assert!(100 * passed >= 95 * right.len(), "{passed} of {}", right.len());
    assert!(100 * wrong.iter().filter(unasked).count() >= 85 * wrong.len());
}

#[test]
fn the_table_and_the_folders_list_the_same_programs() {
    let mut listed = Vec::from_iter(table().into_iter().map(|row| format!("{}/{}", row.game, row.id)));
    let mut found = GAMES
        .map(|game| Vec::from_iter(programs(game).iter().map(|(id, _)| format!("{game}/{id}"))))
        .concat();
    let languages = [BASIC_LANGUAGES, PACKAGED_LANGUAGES, SLOW_LANGUAGES, &["pseint"]].concat();
    assert!(table().iter().all(|row| languages.contains(&&*row.language)));
    listed.sort();
    found.sort();
    assert_eq!(listed, found);
}

#[test]
fn mastermind() {
    enforce("mastermind", BASIC_LANGUAGES);
}

#[test]
fn numbers() {
    enforce("numbers", BASIC_LANGUAGES);
}

#[test]
fn ahorcado() {
    enforce("ahorcado", BASIC_LANGUAGES);
}

#[test]
fn dardos() {
    enforce("dardos", BASIC_LANGUAGES);
}

/// A missing toolchain gives `review`, which none of these rows expects.
#[test]
#[ignore = "needs C++, Java, Node, Ruby, Python 2, PHP, Pascal and C#"]
fn all_toolchains_give_the_expected_verdicts() {
    for game in GAMES {
        enforce(game, PACKAGED_LANGUAGES);
    }
}

#[test]
#[ignore = "needs Kotlin, Go and .NET"]
fn slow_toolchains_give_the_expected_verdicts() {
    enforce("dardos", SLOW_LANGUAGES);
}

#[test]
#[ignore = "needs PSeInt"]
fn unpackaged_toolchains_give_the_expected_verdicts() {
    enforce("dardos", &["pseint"]);
}
