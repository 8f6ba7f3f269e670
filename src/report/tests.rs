use std::io::{self, Write};

use arbitro_base::Lang;
use serde_json::Value;

use super::comparison::{Comparison, log_excerpt};
use super::sample::{self, HIDDEN_WORD};
use super::tally::Tally;
use super::*;
use crate::results::{Results, Submission};

fn snapshot(name: &str, text: &str) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots/reports");
    insta::with_settings!({snapshot_path => path, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn drawn(draw: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    draw(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn class_page(results: &Results, lang: Lang) -> String {
    drawn(|out| super::class_page(results, lang, out))
}

fn junit(results: &Results, lang: Lang) -> String {
    drawn(|out| super::junit(results, lang, out))
}

fn terminal(results: &Results, lang: Lang) -> String {
    drawn(|out| super::terminal(results, lang, out))
}

fn plain_terminal(results: &Results, lang: Lang) -> String {
    anstream::adapter::strip_str(&terminal(results, lang)).to_string()
}

fn csv_text(results: &Results, lang: Lang) -> String {
    drawn(|out| grades_csv(results, lang, out))
}

fn student_views(results: &Results, submission: &Submission, lang: Lang) -> [String; 3] {
    [
        student_page(results, submission, lang),
        gradescope(results, submission, lang),
        vpl(results, submission, None, lang),
    ]
}

#[test]
fn text_formats_are_as_accepted() {
    let class = sample::class();
    snapshot("terminal_es", &plain_terminal(&class, Lang::Es));
    snapshot(
        "terminal_one_student",
        &plain_terminal(&sample::results(vec![sample::reworded("uno")]), Lang::En),
    );
    snapshot("junit", &junit(&class, Lang::En));
    snapshot(
        "gradescope",
        &gradescope(&class, &sample::students(&class)[1], Lang::En),
    );
    snapshot(
        "vpl",
        &vpl(&class, &sample::students(&class)[1], None, Lang::Es),
    );
}

#[test]
fn the_sheet_follows_the_language() {
    let results = sample::results(vec![
        sample::reworded("1"),
        sample::in_review("2"),
        sample::marked_by_teacher("3"),
    ]);
    let spanish = csv_text(&results, Lang::Es);
    assert!(spanish.starts_with("\u{feff}id;nombre;nota;"));
    for row in [
        "\r\n1;1;9,25;10;pass;arbitro;1,5;3;",
        "\r\n2;2;;10;review;;;",
        "\r\n3;3;6,5;10;review;profesor;;",
    ] {
        assert!(spanish.contains(row), "{spanish}");
    }
    assert!(csv_text(&results, Lang::En).contains("\r\n1,1,9.25,10,pass,arbitro,1.5,3,"));
}

#[test]
fn no_cell_is_a_formula_under_either_separator() {
    let names = ["+1", "-1", " =1", "\t=1", "a,=1", "a;\"=1"];
    let students = names
        .map(sample::passing)
        .into_iter()
        .chain([sample::hostile()])
        .collect();
    let results = sample::results(students);
    for sheet in [csv_text(&results, Lang::Es), csv_text(&results, Lang::En)] {
        assert_eq!(sheet.lines().count(), names.len() + 2);
        for cell in sheet.split([',', ';', '\n', '\t']) {
            assert!(
                !cell
                    .trim_start_matches(['"', ' '])
                    .starts_with(['=', '+', '-', '@']),
                "{cell}"
            );
        }
    }
}

#[test]
fn students_see_no_hidden_game_and_the_teacher_does() {
    let class = sample::class();
    for lang in [Lang::Es, Lang::En] {
        for view in student_views(&class, &sample::students(&class)[5], lang)
            .into_iter()
            .chain([junit(&class, lang)])
        {
            assert!(
                !view.contains(HIDDEN_WORD)
                    && view.contains(lang.pick("prueba oculta", "hidden tests")),
                "{view}"
            );
        }
        assert!(
            class_page(&class, lang).contains(HIDDEN_WORD)
                && terminal(&class, lang).contains(HIDDEN_WORD)
        );
    }
}

#[test]
fn a_students_views_do_not_depend_on_classmates() {
    let (class, student) = (sample::class(), sample::wrong("alumno-02"));
    let alone = sample::results(vec![student.clone()]);
    assert_eq!(
        student_views(&class, &student, Lang::Es),
        student_views(&alone, &student, Lang::Es)
    );
}

#[test]
fn a_missing_mark_is_never_a_zero() {
    let results = sample::results(vec![
        sample::passing("1"),
        sample::in_review("2"),
        sample::wrong("3"),
    ]);
    let views = student_views(&results, &sample::students(&results)[1], Lang::En);
    assert!(views.iter().all(|view| view.contains("It is not a zero")));
    assert!(!views[1].contains("score") && !views[2].contains("Grade :=>>"));
    let tally = Tally::new(&results, Lang::En).unwrap();
    assert_eq!((tally.mean(), tally.median()), (Some(9.0), Some(9.0)));
    assert_eq!(tally.spread(10.0), [0, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
}

#[test]
fn a_teachers_mark_shows_as_such() {
    let results = sample::results(vec![sample::marked_by_teacher("1")]);
    let views = student_views(&results, &sample::students(&results)[0], Lang::En);
    assert_eq!(
        serde_json::from_str::<Value>(&views[1]).unwrap()["score"],
        6.5
    );
    assert!(views[2].ends_with("Grade :=>>6.5\n"));
    for view in views
        .into_iter()
        .chain([class_page(&results, Lang::En), terminal(&results, Lang::En)])
    {
        assert!(view.contains("given by the teacher"), "{view}");
    }
}

#[test]
fn students_text_stays_text() {
    let results = sample::results(vec![sample::hostile()]);
    let [page, gradescope, vpl] = student_views(&results, &sample::students(&results)[0], Lang::En);
    let marked_up = [
        page,
        class_page(&results, Lang::En),
        junit(&results, Lang::En),
    ];
    for view in &marked_up {
        assert!(
            view.contains("img src=x") && !view.contains("<img") && !view.contains("]]>"),
            "{view}"
        );
    }
    assert!(!marked_up[2].contains('\u{ffff}'));
    assert!(!terminal(&results, Lang::En).contains("\x1b[2J"));
    for view in marked_up
        .iter()
        .chain([&vpl, &plain_terminal(&results, Lang::En)])
    {
        assert!(
            !view
                .replace("\r\n", "")
                .contains(['\x1b', '\0', '\r', '\u{202e}']),
            "{view}"
        );
    }
    assert_eq!(
        serde_json::from_str::<Value>(&gradescope).unwrap()["output_format"],
        "text"
    );
    assert_eq!(
        (vpl.matches(":=>>").count(), vpl.matches("--|>").count()),
        (1, 1)
    );
    assert!(vpl.ends_with("\n--|>\nGrade :=>>8\n"));
}

#[test]
fn invisible_differences_are_drawn() {
    for (expected, actual, shown) in [
        ("a b", "a b  ", "a b··"),
        ("a b", "a\u{a0}b", "a°b"),
        ("a b", "a\tb", "a→b"),
        ("ab", "a\u{200b}b", "a°b"),
        ("é", "e\u{301}", "e◌\u{301}"),
        ("a", "a\n", "a¶"),
        ("a\n", "a\r\n", "a␍"),
    ] {
        assert_eq!(Comparison::new(expected, actual).actual, shown);
    }
    let results = sample::class();
    let [page, plain_views @ ..] =
        student_views(&results, &sample::students(&results)[2], Lang::En);
    assert!(
        page.contains("Gana<mark>°</mark>MAR! Felicidades<mark>·</mark>")
            && page.contains("no-break space")
    );
    for view in plain_views {
        assert!(
            view.contains("Gana°MAR! Felicidades·") && view.contains("no-break space"),
            "{view}"
        );
    }
}

#[test]
fn long_text_is_cut_around_what_matters() {
    let same = "igual\n".repeat(500) + &"x".repeat(5000);
    let comparison = Comparison::new(&format!("{same}BIEN{same}"), &format!("{same}MAL{same}"));
    assert!(comparison.expected.contains("BIEN") && comparison.actual.contains("MAL"));
    assert!(comparison.actual.len() < 1000);
    let log = log_excerpt(&format!("first\n{same}\nlast"));
    assert!(log.starts_with("first") && log.ends_with("last") && log.len() < 1000);
}

#[test]
fn the_table_is_aligned_by_display_width() {
    use unicode_width::UnicodeWidthStr;
    let results = sample::results(
        ["李小龍", "Nu\u{301}n\u{303}ez", &"x".repeat(90)]
            .map(sample::passing)
            .into(),
    );
    let report = plain_terminal(&results, Lang::En);
    let widths: Vec<usize> = report
        .lines()
        .skip(1)
        .take(3)
        .map(UnicodeWidthStr::width)
        .collect();
    assert_eq!(widths, [66; 3], "{report}");
}

#[test]
fn generic_cases_count_failures_and_errors() {
    let case = |is_error: Option<bool>| Case {
        name: "a<b".into(),
        classname: "c".into(),
        problem: is_error.map(|is_error| Problem {
            is_error,
            message: "m".into(),
            detail: "a\tb".into(),
        }),
    };
    let xml = junit_cases(
        "check",
        [None, Some(false), Some(false), Some(true)]
            .map(case)
            .into_iter(),
    );
    for part in [
        r#"tests="4""#,
        r#"failures="2""#,
        r#"errors="1""#,
        "a&lt;b",
        "a→b",
    ] {
        assert!(xml.contains(part), "{xml}");
    }
}
