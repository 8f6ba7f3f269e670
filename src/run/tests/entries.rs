//! Choosing the language and the entry point.

use std::collections::BTreeMap;
use std::path::Path;

use super::*;
use crate::run::source::Survey;

fn survey(files: &[(&str, &str)], hints: &[&str]) -> Result<Survey, NotRunnable> {
    Survey::of(submission(files).path(), None, hints, &Languages::default())
}

#[test]
fn the_first_file_of_each_submission_is_its_entry() {
    const MAIN: &str = "int main() {}";
    let submissions: &[&[(&str, &str)]] = &[
        &[
            ("z.py", "import chess\nchess.play()"),
            ("chess.py", "def play(): pass\nprint('a long banner')"),
        ],
        &[
            ("chess.py", "print()"),
            ("main.py", "print('chess, and more')"),
        ],
        &[
            ("b.py", "print('Chess')"),
            ("a.py", "print('another game')"),
        ],
        &[
            ("chess.py", "print()"),
            ("test_chess.py", "import chess\nprint()"),
            ("chess_old.py", "print(123)"),
        ],
        &[
            ("tp_v10.c", MAIN),
            ("tp_v9.c", "int main() { return 0; }"),
            ("util.c", "/* int main() {} */"),
        ],
        &[("tp final.C", MAIN), ("tp2.c", MAIN), ("run.sh", "./chess")],
        &[
            ("play", "#!/usr/bin/env python3\nprint()"),
            ("README", "print()"),
        ],
        &[
            ("a.js", "go()"),
            ("node_modules/chess/index.js", "go()"),
            ("__MACOSX/._chess.js", "x"),
        ],
    ];
    for files in submissions {
        assert_eq!(
            survey(files, &["chess"]).unwrap().entry.path,
            Path::new(files[0].0)
        );
    }
}

#[test]
fn other_entries_are_offered_and_can_be_chosen() {
    let runner = runner();
    let dir = submission(&[
        ("main.py", "print(1)"),
        ("other.py", "print(2)"),
        ("words.py", "WORDS = []"),
    ]);
    assert_eq!(
        runner
            .identify(dir.path(), None, &[])
            .unwrap()
            .alternatives(),
        ["other.py"]
    );
    let other = runner.identify(dir.path(), Some("other.py"), &[]).unwrap();
    assert_eq!((&*other.language, &*other.entry()), ("python", "other.py"));
    assert!(other.toolchain.contains("Python 3"));
}

#[test]
fn the_two_pythons_are_told_apart() {
    let cases = [
        ("print 'a'", "python2"),
        ("print(raw_input())", "python2"),
        ("print('print a')\n# print a", "python"),
        ("print(1)\nprint(2)\nprint 3", "python"),
        (
            "try: input = raw_input\nexcept NameError: pass\nprint(input())",
            "python",
        ),
    ];
    for (code, language) in cases {
        assert_eq!(
            survey(&[("a.py", code)], &[]).unwrap().entry.language.id,
            language,
            "{code}"
        );
    }
}

#[test]
fn what_cannot_be_run_goes_to_review() {
    assert!(Languages::default().is_source(Path::new("a.KT")));
    assert!(!Languages::default().is_source(Path::new("a.pdf")));
    for (name, expected) in [
        ("a.hs", "Haskell"),
        ("a.ipynb", "damaged"),
        ("a.pdf", "no source"),
    ] {
        let found = survey(&[(name, "x")], &[]);
        assert!(
            matches!(found, Err(NotRunnable::Review { reason, .. }) if reason.en.contains(expected))
        );
    }
}

fn languages(json: &str) -> Result<Languages, arbitro_base::Text> {
    Languages::with_overrides(
        &serde_json::from_str::<BTreeMap<String, LanguageSpec>>(json).unwrap(),
    )
}

#[test]
fn a_teacher_can_add_and_change_languages() {
    let json = r#"{"plain": {"extensions": [".TEXT"], "build": ["cp", "{entry}", "{out}/x"], "run": ["cat", "{out}/x"]},
                   "c": {"build": ["no-such-compiler"]}}"#;
    let runner = Runner::new(
        languages(json).unwrap(),
        Limits::default(),
        Fallback::Refuse,
    )
    .unwrap();
    assert_eq!(prints(&runner, &[("a.text", "hola")]), "hola");
    let missing = try_build(&runner, &[("a.c", "int main() {}")]);
    assert!(
        matches!(missing, Err(NotRunnable::Review { reason, .. }) if reason.en.contains("no-such-compiler"))
    );
}

#[test]
fn mistakes_in_a_language_are_named() {
    assert!(
        languages(r#"{"lua": {"extensions": ["lua"]}}"#)
            .unwrap_err()
            .en
            .contains("`run`")
    );
    assert!(
        languages(r#"{"c": {"run": ["{binary}"]}}"#)
            .unwrap_err()
            .en
            .contains("{binary}")
    );
}

#[test]
fn the_doctor_reports_a_working_machine() {
    let report = doctor(
        &languages(r#"{"ruby": {"build": ["no-such-ruby"]}}"#).unwrap(),
        Limits::default(),
    );
    let status = |id: &str| {
        report
            .toolchains
            .iter()
            .find(|status| status.language == id)
            .unwrap()
    };
    assert!(report.confined && report.seeded_entropy);
    assert_eq!(report.waiting, Some(Waiting::Exact));
    assert!(status("c").path.is_some());
    assert_eq!(status("ruby").missing.as_deref(), Some("no-such-ruby"));
}
