//! Each program in the gallery is a test: it gets the verdict, faults and marks of its row in the table.
//!
//! `cargo test --test gallery -- dardos/ok-fgets` runs one. `ARBITRO_GALLERY_JOBS` and `ARBITRO_GALLERY_SEED`
//! set `--jobs` and `--seed`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

const GALLERY: &str = "fixtures/gallery";
const BASIC_LANGUAGES: &[&str] = &["python", "c", "rust", "-"];
const PACKAGED_LANGUAGES: &[&str] = &[
    "cpp",
    "java",
    "javascript",
    "ruby",
    "bash",
    "python2",
    "php",
    "pascal",
    "csharp",
];
const SLOW_LANGUAGES: &[&str] = &["kotlin", "go"];

#[derive(Clone)]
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
    about: String,
}

fn table() -> Vec<Row> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('\t').map(String::from));
        let [
            game,
            id,
            language,
            rule,
            is,
            verdict,
            faults,
            unearned,
            wording,
            about,
        ] = cells.try_into().expect("ten cells");
        assert!(
            ["exact", "own"].contains(&&*wording) && ["right", "wrong", "-"].contains(&&*is),
            "{line}"
        );
        let [faults, unearned] = [faults, unearned].map(|cell| {
            cell.split(',')
                .filter(|item| *item != "-")
                .map(String::from)
                .collect()
        });
        Row {
            game,
            id,
            language,
            rule,
            is,
            verdict,
            faults,
            unearned,
            exact_wording: wording == "exact",
            about,
        }
    };
    std::fs::read_to_string(format!("{GALLERY}/expected.tsv"))
        .unwrap()
        .lines()
        .skip(1)
        .map(row)
        .collect()
}

/// The id and path of each program of a game.
fn programs(game: &str) -> Vec<(String, String)> {
    let entry = |path: &Path| {
        let id = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        (
            id.unwrap().to_str().unwrap().to_owned(),
            path.to_str().unwrap().to_owned(),
        )
    };
    let folder = std::fs::read_dir(format!("{GALLERY}/{game}")).unwrap();
    folder
        .map(|found| entry(&found.unwrap().path()))
        .filter(|(id, _)| id != "__pycache__")
        .collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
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
    marks
        .map(|mark| format!("{}{}", mark["id"].as_str().unwrap(), sign(&mark["status"])))
        .collect()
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

/// The programs of one game and rule that this run tests. They are graded as one class, which is much quicker.
#[derive(Default)]
struct Class {
    rows: Vec<Row>,
    results: OnceLock<Value>,
}

impl Class {
    fn grade(&self) -> Value {
        let Row { game, rule, .. } = &self.rows[0];
        let binary = std::env::var_os("ARBITRO_BIN")
            .map_or(env!("CARGO_BIN_EXE_arbitro").into(), PathBuf::from);
        let mut command = Command::new(binary);
        command.args(["grade", game, "--single", "--format", "json"]);
        let wanted = programs(game)
            .into_iter()
            .filter(|(id, _)| self.rows.iter().any(|row| row.id == *id));
        command.args(wanted.map(|(_, path)| path));
        if rule != "-" {
            command.args(["--rule", rule]);
        }
        for (variable, flag) in [
            ("ARBITRO_GALLERY_JOBS", "--jobs"),
            ("ARBITRO_GALLERY_SEED", "--seed"),
        ] {
            if let Ok(value) = std::env::var(variable) {
                command.args([flag, &value]);
            }
        }
        let output = command.output().unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }

    fn check(&self, row: &Row) {
        let results = self.results.get_or_init(|| self.grade());
        let result = items(&results["submissions"])
            .iter()
            .find(|result| result["id"] == *row.id)
            .unwrap();
        let faults = BTreeSet::from_iter(
            items(&result["faults"])
                .iter()
                .map(|fault| fault.as_str().unwrap().to_owned()),
        );
        let found = (
            result["verdict"].as_str().unwrap(),
            &faults,
            &unearned(result),
        );
        // Several are allowed where it depends on what is installed.
        let verdict = row
            .verdict
            .split('|')
            .find(|verdict| *verdict == found.0)
            .unwrap_or(&row.verdict);
        assert_eq!(
            found,
            (verdict, &row.faults, &row.unearned),
            "{}",
            result["summary"]["en"]
        );
        assert!(
            has_right_mark(row, result),
            "its mark is {}",
            result["score"]
        );
    }
}

fn test(name: String, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        check();
        Ok(())
    })
}

/// Those that need more than Rust, `cc` and `python3` are ignored. A missing toolchain gives `review`, and so fails.
fn test_of(row: &Row, check: impl FnOnce() + Send + 'static) -> Trial {
    let prefix = match &*row.language {
        language
            if BASIC_LANGUAGES.contains(&language) || PACKAGED_LANGUAGES.contains(&language) =>
        {
            ""
        }
        language if SLOW_LANGUAGES.contains(&language) => "slow_",
        _ => "unpackaged_",
    };
    let name = format!("{prefix}{}/{}: {}", row.game, row.id, row.about);
    test(name, check).with_ignored_flag(!BASIC_LANGUAGES.contains(&&*row.language))
}

fn main() -> ExitCode {
    let (arguments, rows) = (
        Arguments::from_args(),
        if cfg!(target_os = "linux") {
            table()
        } else {
            Vec::new()
        },
    );
    let mut classes: BTreeMap<(&str, &str), Class> = BTreeMap::new();
    for row in &rows {
        let trial = test_of(row, || ());
        let is_run = !arguments.is_filtered_out(&trial) && !arguments.is_ignored(&trial);
        classes
            .entry((&row.game, &row.rule))
            .or_default()
            .rows
            .extend(is_run.then(|| row.clone()));
    }
    let classes = BTreeMap::from_iter(
        classes
            .into_iter()
            .map(|(key, class)| (key, Arc::new(class))),
    );
    let programs = rows.iter().map(|row| {
        let (class, own) = (Arc::clone(&classes[&(&*row.game, &*row.rule)]), row.clone());
        test_of(row, move || class.check(&own))
    });
    let of_the_table = [
        test(
            "no right program fails, no wrong one passes, and few need a person".into(),
            the_table_meets_the_targets,
        ),
        test(
            "the table and the folders list the same programs".into(),
            the_table_is_whole,
        ),
    ];
    libtest_mimic::run(&arguments, programs.chain(of_the_table).collect()).exit_code()
}

fn the_table_meets_the_targets() {
    let rows = table();
    let [right, wrong] =
        ["right", "wrong"].map(|is| Vec::from_iter(rows.iter().filter(|row| row.is == is)));
    assert!(
        right
            .iter()
            .all(|row| ["pass", "review"].contains(&&*row.verdict))
    );
    assert!(wrong.iter().all(|row| row.verdict != "pass"));
    let passed = right.iter().filter(|row| row.verdict == "pass").count();
    let unasked =
        |row: &&&Row| row.verdict == "wrong" && !row.unearned.iter().any(|id| id.ends_with('?'));
    assert!(
        100 * passed >= 95 * right.len(),
        "{passed} of {}",
        right.len()
    );
    assert!(100 * wrong.iter().filter(unasked).count() >= 85 * wrong.len());
}

fn the_table_is_whole() {
    let mut listed = Vec::from_iter(
        table()
            .into_iter()
            .map(|row| format!("{}/{}", row.game, row.id)),
    );
    let mut found = ["mastermind", "numbers", "ahorcado", "dardos"]
        .map(|game| Vec::from_iter(programs(game).iter().map(|(id, _)| format!("{game}/{id}"))))
        .concat();
    let languages = [
        BASIC_LANGUAGES,
        PACKAGED_LANGUAGES,
        SLOW_LANGUAGES,
        &["pseint"],
    ]
    .concat();
    assert!(
        table()
            .iter()
            .all(|row| languages.contains(&&*row.language))
    );
    listed.sort();
    found.sort();
    assert_eq!(listed, found);
}
