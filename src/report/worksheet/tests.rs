use super::*;
use crate::report::sample;
use crate::results::{Results, Submission};

const MOODLE: &str = "\u{feff}Identificador,\"Nombre completo\",Estado,Calificación,\"Calificación máxima\",Texto en línea\r\n\
    \"Participante 11\",\"Núñez, Una\",\"Enviado\",<11>,\"100,00\",\"dijo \"\"hola\"\",\ny se fue\"\r\n\
    Participante12,Dos,Enviado,<12>,\"100,00\",\r\n";
const CANVAS: &str = "Student,ID,Section,Tarea 1 (7730),Tarea 12 (7731),Current Score\n\
    ,,,,Manual Posting,\n    Points Possible,,,5.00,20.00,(read only)\n\
    \"Núñez, Una\",11,A,1.00,<11>,75.00\nDos,12,A,2.00,<12>,50.00";

/// Student 11 has 8 of 10, and student 12 has 9.25.
fn results() -> Results {
    sample::results(vec![sample::wrong("11"), sample::reworded("12")])
}

fn with(template: &str, [first, second]: [&str; 2]) -> String {
    template.replace("<11>", first).replace("<12>", second)
}

fn fill(sheet: &str, column: Option<&str>, results: &Results) -> (String, Vec<String>) {
    let filled = Worksheet::parse(sheet.into(), column).unwrap().fill(
        results,
        &mut History::default(),
        false,
        Lang::En,
    );
    (
        String::from_utf8(filled.bytes).unwrap(),
        filled.unmatched.into_iter().map(|text| text.en).collect(),
    )
}

/// With `--replace-marks`.
#[track_caller]
fn assert_fills(template: &str, column: Option<&str>, before: [&str; 2], after: [&str; 2]) {
    let sheet = Worksheet::parse(with(template, before).into(), column).unwrap();
    let filled = sheet.fill(&results(), &mut History::default(), true, Lang::En);
    assert_eq!(
        (String::from_utf8(filled.bytes).unwrap(), filled.unmatched),
        (with(template, after), Vec::new())
    );
}

fn named(id: &str, name: &str) -> Submission {
    Submission {
        name: name.into(),
        ..sample::wrong(id)
    }
}

#[track_caller]
fn assert_refused(sheet: &str, column: Option<&str>, cause: &str) {
    let error = Worksheet::parse(with(sheet, ["", ""]).into(), column)
        .unwrap_err()
        .en;
    assert!(error.contains(cause), "{error}");
}

#[test]
fn only_the_grade_cells_of_a_moodle_sheet_change() {
    assert_fills(MOODLE, None, ["", "\"3,00\""], ["\"80,00\"", "\"92,50\""]);
}

#[test]
fn separators_quotes_padding_and_titles_are_kept() {
    for (template, before, after) in [
        (
            "Identifier;Name;Grade;Maximum grade\rP 11;a,b,c,d,e;<11>;10\rP 12;b;<12>;10",
            "\"\"",
            ["\"8,00\"", "\"9,25\""],
        ),
        (
            "Notas 2\n\nIdentifier\tName\tGrade\tMaximum Grade\nP11\ta\t<11>\t5.0\n\nP12\tb\t<12>\t5.0\n",
            "",
            ["4.00", "4.63"],
        ),
        (
            "sep=,\nIdentifier, Maximum grade, Grade\n11, 10, <11> \n12.0, 10, <12> \nTotal,,3\n",
            "1",
            ["8.00", "9.25"],
        ),
    ] {
        assert_fills(template, None, [before; 2], after);
    }
}

#[test]
fn the_encoding_is_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| {
            encoding_rs::WINDOWS_1252
                .encode(text.trim_start_matches('\u{feff}'))
                .0
                .into_owned()
        },
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let sheet =
            Worksheet::parse(encode(&with(MOODLE, ["", ""])), Some("calificación")).unwrap();
        assert_eq!(
            sheet
                .fill(&results(), &mut History::default(), false, Lang::Es)
                .bytes,
            encode(&with(MOODLE, ["\"80,00\"", "\"92,50\""]))
        );
    }
}

#[test]
fn a_comment_fills_a_short_row_in_any_code_page_and_is_known_again_as_plain_text() {
    let header =
        "Identificador;Calificación;Calificación máxima;Comentarios de retroalimentación\n";
    let (results, mut history) = (
        sample::results(vec![sample::passing("11")]),
        History::default(),
    );
    let mut fill = |row: &str, lang| {
        let bytes = encoding_rs::WINDOWS_1252
            .encode(&format!("{header}{row}"))
            .0
            .into_owned();
        let filled =
            Worksheet::parse(bytes, None)
                .unwrap()
                .fill(&results, &mut history, false, lang);
        crate::encoding::decode(&filled.bytes)
            .strip_prefix(header)
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        fill("P 11;;10", Lang::Es),
        "P 11;10,00;10;\"Correcci&#243;n: Cumple las reglas en las 24 partidas.\""
    );
    let downloaded = "P 11;10,00;10;Corrección: Cumple las reglas en las 24 partidas.";
    assert_eq!(
        fill(downloaded, Lang::En),
        "P 11;10,00;10;Result: It follows the rules in all 24 games."
    );
    assert_eq!(
        fill(&format!("{downloaded} Bravo"), Lang::En),
        format!("{downloaded} Bravo")
    );
}

#[test]
fn moodle_in_an_unknown_language_is_read_by_its_shape() {
    let sheet = "Tunniste,Nimi,Numero,Tila,Arviointi,Enintään,Muutettu\n\
        Osallistuja 11,Una,901,Palautettu,<11>,20.00,-\nOsallistuja 12,Dos,902,Palautettu,<12>,20.00,-\n";
    for before in ["", "20.00"] {
        assert_fills(sheet, None, [before; 2], ["16.00", "18.50"]);
    }
    assert_fills(
        &sheet.replace(",-", ",46083"),
        None,
        [""; 2],
        ["16.00", "18.50"],
    );
    assert_fills(
        &sheet.replace("20.00", "2.00E+01"),
        None,
        [""; 2],
        ["16.00", "18.50"],
    );
    assert_refused(
        &sheet.replace(",-", ",46083.25"),
        None,
        "one of these: `Arviointi`, `Enintään`.",
    );
}

#[test]
fn a_canvas_column_is_picked_by_header_title_or_id() {
    let alone = "Student,ID,Section,Tarea 12 (7731)\n,,,Manual Posting\n    Points Possible,,,20.00\n\"Núñez, Una\",11,A,16.00\nDos,12,A,18.50";
    for column in ["Tarea 12 (7731)", "tarea 12", "7731"] {
        assert_eq!(
            fill(&with(CANVAS, ["", ""]), Some(column), &results()).0,
            alone
        );
    }
    assert!(
        fill(&CANVAS.replace("1.00", ""), Some("Tarea 1"), &results())
            .0
            .contains(",11,A,4.00\n")
    );
    assert_refused(
        CANVAS,
        None,
        "--column one of these: `Tarea 1 (7730)`, `Tarea 12 (7731)`.",
    );
    assert_refused(CANVAS, Some("tarea"), "no single column called `tarea`");
}

#[test]
fn a_canvas_sheet_with_one_assignment_needs_no_column() {
    let sheet = "Estudiante;ID;Sección;Tarea (1)\n    Puntos posibles;;;1.000,00\nUna;11;A<11>\nDos;12;A<12>\n";
    assert_fills(sheet, None, [";", ""], [";800,00", ";925,00"]);
}

#[test]
fn whoever_is_not_filled_is_listed_and_keeps_their_cell() {
    let sheet = "Student,ID,Section,T (1)\nPoints Possible,,,10\nUna,11,A,EX\nDos,12,A,3\nTres,13,A,4\nSeis,1E+5,A,\n";
    let results = sample::results(vec![
        sample::wrong("11"),
        sample::in_review("12"),
        sample::passing("14"),
    ]);
    let (filled, unmatched) = fill(sheet, None, &results);
    assert_eq!(filled, sheet);
    let starts = [
        "Una (11), line 3: is excused",
        "Dos (12), line 4: has no mark",
        "Tres (13)",
        "Line 6",
        "14: no row",
    ];
    assert_eq!(unmatched.len(), starts.len());
    assert!(
        unmatched
            .iter()
            .zip(starts)
            .all(|(line, start)| line.starts_with(start)),
        "{unmatched:?}"
    );
}

#[test]
fn a_team_fills_its_members_and_not_the_participant_with_its_number() {
    let sheet = "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 11,Una,Azul,,10\n\
        Participant 12,Dos,R&D: l'equip_2,<11>,10\nParticipant 13,Tres,R&D: l'equip_2,<12>,10\n";
    let results = sample::results(vec![named("11", "RD lequip 2")]);
    for sheet in [sheet.into(), sheet.replace("Group", "Ryhmä")] {
        assert_eq!(
            fill(&with(&sheet, ["", ""]), None, &results).0,
            with(&sheet, ["8.00"; 2])
        );
    }
    let twins = with(sheet, ["", ""]).replace("Azul", "RD lequip 2");
    let (filled, unmatched) = fill(&twins, None, &results);
    assert!(
        filled == twins && unmatched[0].contains("more than one team"),
        "{unmatched:?}"
    );
}

#[test]
fn a_row_is_filled_only_if_its_name_may_be_the_submissions() {
    let is_filled = |written: &str, handed: &str| {
        let sheet = format!(
            "Identificador,Nombre completo,Calificación,Calificación máxima\nParticipante 11,\"{written}\",,10\n"
        );
        fill(&sheet, None, &sample::results(vec![named("11", handed)]))
            .0
            .contains("8.00")
    };
    for (written, handed) in [
        ("NÚÑEZ GIL, Ana", "Ana Nunez"),
        ("Núñez Gil, Ana", "núñezgilana"),
        ("O'Hara, Li", "OHara"),
        ("Wu, Li", "wuli"),
        ("Ana Gil", "Participant"),
        ("Participante 11", "Ana Gil"),
        ("Ana Gil", "11"),
    ] {
        assert!(is_filled(written, handed), "{written} {handed}");
    }
    for (written, handed) in [
        ("Ana Gil", "Equipo 3"),
        ("Ana de la Torre", "Luis de la Vega"),
        ("Gil, Ana", "santanaluis"),
    ] {
        assert!(!is_filled(written, handed), "{written} {handed}");
    }
}

#[test]
fn a_mark_that_we_did_not_write_is_kept_and_listed() {
    let sheet = with(MOODLE, ["\"30,00\"", "\"92,5\""]);
    let (filled, unmatched) = fill(&sheet, None, &results());
    assert_eq!(filled, sheet);
    assert!(
        matches!(&unmatched[..], [only] if only.contains("\"30,00\" is kept") && only.contains("80,00"))
    );
}

#[test]
fn locked_rows_and_those_not_assigned_take_no_mark_at_all() {
    let moodle = "Identifier,Grade,Maximum grade,Grade can be changed\nP 11,,10,No\nP 12,3,10,No\n";
    let canvas = "Student,ID,Section,T (1)\nPoints Possible,,,10\nUna,11,A,N/A\nDos,12,A,EX\n";
    for sheet in [moodle, canvas] {
        let filled = Worksheet::parse(sheet.into(), None).unwrap().fill(
            &results(),
            &mut History::default(),
            true,
            Lang::En,
        );
        assert_eq!(
            (&filled.bytes[..], filled.unmatched.len()),
            (sheet.as_bytes(), 2)
        );
    }
}

#[test]
fn moodles_box_and_the_zeros_are_named() {
    let results = sample::results(vec![
        Submission {
            score: Some(0.0),
            ..sample::wrong("11")
        },
        sample::wrong("12"),
    ]);
    let sheet = Worksheet::parse(with(MOODLE, ["", ""]).into(), None).unwrap();
    let advice = sheet
        .fill(&results, &mut History::default(), false, Lang::En)
        .advice;
    assert!(
        advice[0].en.contains("modified more recently")
            && advice[1].en.ends_with("these: Núñez, Una (11).")
    );
}

#[test]
fn a_sheet_that_cannot_be_filled_safely_is_refused() {
    assert_refused("PK\x03\x04\x14\0", None, "not a CSV");
    assert_refused("", None, "column of ids");
    assert_refused(
        "name,mail,grade\nUna,a@example.org,\n",
        None,
        "column of ids",
    );
    assert_refused("Identifier,Grade,Maximum grade\n", None, "no row");
    assert_refused(
        "Identifier,Name,Grade,Scale\nP 11,Una,,\"Apto\nNo apto\"\n",
        None,
        "not on a scale",
    );
    assert_refused(
        "Identifier,Name,Grade,Maximum grade\nP 11,Núñez, Una,,10\n",
        None,
        "line 2 has 5 cells",
    );
    assert_refused(
        "Identifier,Name,Grade,Maximum grade\nP 11,\"Una,,10\n",
        None,
        "quote on line 2",
    );
    assert_refused(
        &CANVAS.replace("20.00", "1.000"),
        Some("7731"),
        "decimals or thousands",
    );
    assert_refused(&CANVAS.replace("20.00", "0.00"), Some("7731"), "maximum");
    assert!(
        Worksheet::read("missing.csv", None)
            .unwrap_err()
            .en
            .starts_with("Worksheet `missing.csv`")
    );
}
