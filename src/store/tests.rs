use std::collections::HashSet;

use arbitro_base::Lang;
use tempfile::TempDir;

use super::publisher::Kind;
use super::publisher::Publisher;
use super::records::DIALOGUES;
use super::*;
use crate::file_name::{PAGES, file_stem};
use crate::report::sample;
use crate::results::{Shard, Submission, Verdict};

fn publish(dir: &TempDir, results: &Results) {
    let store = Store::open(dir).unwrap();
    let mut publisher = Publisher::new(&store).unwrap();
    publisher.results(results, Lang::Es).unwrap();
    publisher.reports(results, Lang::Es).unwrap();
    assert_eq!(publisher.finish().unwrap(), []);
}

fn dialogue(name: &str) -> Vec<(String, Vec<u8>)> {
    vec![(name.to_owned(), b"hola".to_vec())]
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> = entries(folder)
        .unwrap()
        .iter()
        .map(|e| e.file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_saved_result_comes_back_unless_it_is_stale_or_damaged() {
    let dir = TempDir::new().unwrap();
    let submission = Submission {
        score: Some(10.0 * 17.0 / 90.0),
        ..sample::wrong("uno")
    };
    Store::open(&dir).unwrap().save(&submission, &[]).unwrap();
    let store = Store::open(&dir).unwrap();
    assert_eq!(store.saved("uno", "f1"), Some(submission));
    assert_eq!(
        (store.saved("uno", "f2"), store.saved("dos", "f1")),
        (None, None)
    );
    File::options()
        .write(true)
        .open(store.record("uno"))
        .unwrap()
        .set_len(40)
        .unwrap();
    assert_eq!(store.saved("uno", "f1"), None);
}

#[test]
fn saving_replaces_the_dialogues_and_keeps_them_in_their_folder() {
    let dir = TempDir::new().unwrap();
    let (store, folder) = (Store::open(&dir).unwrap(), dir.path().join("dialogues/uno"));
    store
        .save(&sample::wrong("uno"), &dialogue("../../x.txt"))
        .unwrap();
    assert!(
        matches!(&names(&folder)[..], [name] if name.starts_with("x~") && name.ends_with(".txt"))
    );
    store
        .save(&sample::wrong("uno"), &dialogue("02.txt"))
        .unwrap();
    assert_eq!(names(&folder), ["02.txt"]);
    store.save(&sample::passing("uno"), &[]).unwrap();
    assert!(!folder.exists());
}

#[test]
fn a_save_that_cannot_write_keeps_the_earlier_result() {
    let dir = TempDir::new().unwrap();
    let store = Store::open(&dir).unwrap();
    store
        .save(&sample::wrong("uno"), &dialogue("01.txt"))
        .unwrap();
    remove(&dir.path().join(STAGING)).unwrap();
    assert!(
        store
            .save(&sample::passing("uno"), &[])
            .unwrap_err()
            .en
            .contains("free space")
    );
    assert_eq!(store.saved("uno", "f1"), Some(sample::wrong("uno")));
    assert_eq!(names(&dir.path().join("dialogues/uno")), ["01.txt"]);
}

#[test]
fn a_failure_of_the_judge_keeps_the_earlier_result() {
    let dir = TempDir::new().unwrap();
    let store = Store::open(&dir).unwrap();
    store
        .save(&sample::wrong("uno"), &dialogue("01.txt"))
        .unwrap();
    store
        .save(
            &Submission {
                verdict: Verdict::Error,
                ..sample::in_review("uno")
            },
            &[],
        )
        .unwrap();
    assert_eq!(store.saved("uno", "f1"), Some(sample::wrong("uno")));
    assert_eq!(names(&dir.path().join("dialogues/uno")), ["01.txt"]);
}

#[test]
fn a_file_is_written_again_only_if_it_differs() {
    let dir = TempDir::new().unwrap();
    let store = Store::open(&dir).unwrap();
    let mut publisher = Publisher::new(&store).unwrap();
    let mut write =
        |text: &str| publisher.write("file", &|out| out.write_all(text.as_bytes()), Kind::Whole);
    let long = "x".repeat(20_000);
    for contents in [
        &long,
        &format!("{long}a"),
        &format!("{long}b"),
        &long,
        "",
        &long,
    ] {
        write(contents).unwrap();
        assert_eq!(
            fs::read_to_string(dir.path().join("file")).unwrap(),
            contents
        );
    }
    remove(&dir.path().join(STAGING)).unwrap();
    write(&long).unwrap();
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join(RESULTS), "mine").unwrap();
    for path in [dir.path(), &dir.path().join(RESULTS)] {
        assert!(Store::open(path).unwrap_err().en.contains("not arbitro's"));
    }
    assert_eq!(names(dir.path()), [RESULTS]);
}

#[test]
fn the_folder_of_the_shards_can_take_their_merge() {
    let dir = TempDir::new().unwrap();
    Store::open(dir.path().join("1"))
        .unwrap()
        .save(&sample::wrong("Uno"), &dialogue("Partida 1.txt"))
        .unwrap();
    Store::open(&dir)
        .unwrap()
        .adopt(&dir.path().join("1"), ["Uno"].into_iter())
        .unwrap();
    let [original, copy] = ["1/dialogues", "dialogues"]
        .map(|from| names(&dir.path().join(from).join(file_stem("Uno"))));
    assert_eq!((copy.len(), copy), (1, original));
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let dir = TempDir::new().unwrap();
    let first = Store::open(&dir).unwrap();
    assert!(Store::open(&dir).unwrap_err().en.contains("Another run"));
    drop(first);
    Store::open(&dir).unwrap();
}

#[test]
fn what_a_killed_run_left_is_reopened_and_cleared() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join(MARKER), "").unwrap();
    fs::create_dir_all(dir.path().join(STAGING).join("0")).unwrap();
    assert!(load(&dir).unwrap_err().en.contains("has not finished"));
    Store::open(&dir)
        .unwrap()
        .save(&sample::passing("uno"), &[])
        .unwrap();
}

#[test]
fn finishing_writes_the_reports_and_removes_only_our_files_of_those_who_left() {
    let dir = TempDir::new().unwrap();
    publish(
        &dir,
        &sample::results(vec![sample::wrong("dos"), sample::wrong("uno")]),
    );
    Store::open(&dir)
        .unwrap()
        .save(&sample::wrong("tres"), &dialogue("01.txt"))
        .unwrap();
    fs::write(dir.path().join("students/mine.html"), "").unwrap();
    let results = sample::results(vec![sample::passing("uno")]);
    publish(&dir, &results);
    let expected = [
        MARKER,
        SAVED,
        DIALOGUES,
        "grades.csv",
        "index.html",
        "junit.xml",
        RESULTS,
        PAGES,
    ];
    assert_eq!(names(dir.path()), expected);
    assert_eq!(names(&dir.path().join(PAGES)), ["mine.html", "uno.html"]);
    assert!(
        names(&dir.path().join(DIALOGUES)).is_empty()
            && names(&dir.path().join(SAVED)) == [".written"]
    );
    assert!(
        !fs::read_to_string(dir.path().join("students/uno.html"))
            .unwrap()
            .contains("Rebota")
    );
    assert_eq!(
        [load(&dir).unwrap(), load(dir.path().join(RESULTS)).unwrap()],
        [results.clone(), results]
    );
}

#[test]
fn what_a_run_wrote_before_it_was_killed_is_not_taken_for_a_persons() {
    let dir = TempDir::new().unwrap();
    publish(&dir, &sample::results(vec![sample::wrong("uno")]));
    let store = Store::open(&dir).unwrap();
    Publisher::new(&store)
        .unwrap()
        .reports(&sample::results(vec![sample::passing("uno")]), Lang::En)
        .unwrap();
    drop(store);
    publish(&dir, &sample::results(vec![sample::reworded("uno")]));
}

#[test]
fn ids_become_safe_and_distinct_file_names() {
    let long = "a".repeat(300);
    let ids = [
        "uno",
        "Uno",
        "UNO",
        "uño",
        "un\u{303}o",
        "uno.",
        "../uno",
        "",
        ".",
        "con",
        "con.py",
        "李",
        &long,
        &long[1..],
    ];
    let stems = ids.map(file_stem);
    assert_eq!(
        stems
            .iter()
            .map(|stem| stem.to_lowercase())
            .collect::<HashSet<_>>()
            .len(),
        ids.len()
    );
    assert_eq!(stems[0], "uno");
    for stem in &stems[1..] {
        assert!(stem.len() < 100 && stem.contains('~'), "{stem}");
        assert!(
            stem.chars()
                .all(|c| c.is_ascii_alphanumeric() || "-~".contains(c)),
            "{stem}"
        );
    }
}

#[test]
fn loading_refuses_a_newer_format_and_other_files() {
    let dir = TempDir::new().unwrap();
    let file = dir.path().join(RESULTS);
    assert!(load(&dir).unwrap_err().en.contains("Cannot read"));
    for (json, cause) in [
        (r#"{"format": 2, "game": []}"#, "Upgrade"),
        (r#"{"format": 1}"#, "damaged"),
        ("", "damaged"),
    ] {
        fs::write(&file, json).unwrap();
        assert!(load(&file).unwrap_err().en.contains(cause), "{json}");
    }
}

#[test]
fn results_saved_by_a_windows_shell_load() {
    let dir = TempDir::new().unwrap();
    let (file, class) = (dir.path().join(RESULTS), sample::class());
    let json = format!("\u{feff}{}", serde_json::to_string(&class).unwrap());
    for bytes in [
        json.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        json.into_bytes(),
    ] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(load(&file).unwrap(), class);
    }
}

fn shards() -> Vec<(PathBuf, Results)> {
    let shard = |index: usize| {
        let mut part = sample::results(
            sample::students(&sample::class())
                .into_iter()
                .skip(index - 1)
                .step_by(3)
                .collect(),
        );
        part.shard = Some(Shard {
            index,
            count: 3,
            class: "c".into(),
        });
        (PathBuf::from(format!("parte-{index}")), part)
    };
    [2, 3, 1].map(shard).into()
}

fn merge(parts: Vec<(PathBuf, Results)>) -> Result<Results, Text> {
    super::merge(parts.into_iter().map(Ok))
}

#[test]
fn merged_shards_equal_one_run() {
    assert_eq!(merge(shards()).unwrap(), sample::class());
}

#[test]
fn a_merge_claims_only_the_isolation_of_every_shard() {
    let mut parts = shards();
    parts[1].1.isolation = "seccomp".into();
    assert_eq!(merge(parts).unwrap().isolation, "seccomp");
}

#[test]
fn shards_that_do_not_make_one_run_are_refused() {
    type Spoil = fn(&mut Results);
    let cases: [(Spoil, &str); 9] = [
        (|part| part.game = "x".into(), "the game"),
        (|part| part.seed += 1, "the seed"),
        (|part| part.version = "9".into(), "the version"),
        (|part| part.assignment = "x".into(), "the assignment"),
        (
            |part| part.shard.as_mut().unwrap().count = 4,
            "the number of shards",
        ),
        (
            |part| part.shard.as_mut().unwrap().class = "x".into(),
            "the list of students",
        ),
        (
            |part| part.shard.as_mut().unwrap().index = 2,
            "2/3 is repeated",
        ),
        (|part| part.shard = None, "not a shard"),
        (
            |part| part.submissions.push(sample::passing("alumno-01")),
            "is in both",
        ),
    ];
    for (spoil, cause) in cases {
        let mut parts = shards();
        spoil(&mut parts[1].1);
        let error = merge(parts).unwrap_err().en;
        assert!(
            error.contains(cause) && error.contains("parte-3"),
            "{error}"
        );
    }
    assert!(
        merge(shards()[..1].to_vec())
            .unwrap_err()
            .en
            .contains("missing: 1/3, 3/3")
    );
    assert!(merge(Vec::new()).is_err());
}
