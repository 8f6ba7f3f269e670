//! Who is a student, and with which id.

use super::*;
use crate::store::MARKER;

fn names(class: &Class) -> Vec<&str> {
    class
        .students
        .iter()
        .map(|student| student.name.as_str())
        .collect()
}

#[test]
fn moodle_layouts_give_the_participant_id_and_the_original_files() {
    let entries = code(&[
        "Alumna Núñez_11_assignsubmission_file/juego.py",
        "Alumna Núñez_11_assignsubmission_onlinetext/onlinetext.html",
        "Alumno Dos_12_assignsubmission_file_/src/juego.py",
        "Alumno Dos_12_assignsubmission_file_/datos.txt",
        "Alumno Tres_13_assignsubmission_file_mi_juego.py",
        "Alumno Tres_13_assignsubmission_file_palabras.csv",
        "Alumno Tres_14_assignsubmission_onlinetext_onlinetext.html",
        "Equipo 3_15_assignsubmission_file/juego.py",
        "Grupo por defecto_assignsubmission_file/juego.py",
    ]);
    in_both_forms(&entries, |class| {
        assert_eq!(
            ids(class),
            ["11", "12", "13", "14", "15", "Grupo por defecto"]
        );
        assert_eq!(
            names(class)[..5],
            [
                "Alumna Núñez",
                "Alumno Dos",
                "Alumno Tres",
                "Alumno Tres",
                "Equipo 3"
            ]
        );
        assert_eq!(files(class, "11"), ["juego.py"]);
        assert_eq!(files(class, "12"), ["datos.txt", "src/juego.py"]);
        assert_eq!(files(class, "13"), ["mi_juego.py", "palabras.csv"]);
        assert_refused(class, "14", "typed into the LMS");
        assert!(class.skipped.is_empty());
    });
}

#[test]
fn canvas_files_are_gathered_by_user_id() {
    let entries = code(&[
        "núñezuna_LATE_5120_88213_Main-1.java",
        "núñezuna_LATE_5120_88214_Tablero.java",
        "de_dos_5121_88215_1_juego.py",
        "equipo_1_5122_88216_parte-1.py",
        "equipo_1_5122_88217_parte-2.py",
        "LATE_anon_x7Kq2_88218_juego.py",
        "cuatro_5124_text.html",
    ]);
    in_both_forms(&entries, |class| {
        assert_eq!(ids(class), ["5120", "5121", "5122", "5124", "x7Kq2"]);
        assert_eq!(names(class)[..3], ["núñezuna", "de_dos", "equipo_1"]);
        assert_eq!(files(class, "5120"), ["Main.java", "Tablero.java"]);
        assert!(
            unpack(class, "5120").1.unwrap().notes[0]
                .en
                .contains("late")
        );
        assert_eq!(files(class, "5121"), ["1_juego.py"]);
        assert_eq!(files(class, "5122"), ["parte-1.py", "parte-2.py"]);
        assert_refused(class, "5124", "typed into the LMS");
    });
}

#[test]
fn the_latest_canvas_upload_of_a_file_is_graded() {
    in_both_forms(
        &[
            ("uno_5120_99_juego.py", b"old"),
            ("uno_5120_100_juego-1.py", b"new"),
        ],
        |class| {
            assert_eq!(files(class, "5120"), ["juego.py"]);
            assert_eq!(
                fs::read(unpack(class, "5120").0.path().join("juego.py")).unwrap(),
                b"new"
            );
        },
    );
}

#[test]
fn canvas_renames_are_undone_and_a_students_own_numbers_are_not() {
    let entries: &[(&str, &[u8])] = &[
        (
            "proyecto1_5120_88213_Main-6f1c2a9e-03bd-4e57-9a41-7c0d5e8b2f13.java",
            b"class Main {}",
        ),
        ("proyecto1_5120_88214_Tablero.java", b"class Tablero {}"),
        (
            "dos_5121_88215_main-1.c",
            b"#include \"dibujo-2.h\"\n#include \"dibujo.h\"",
        ),
        ("dos_5121_88216_dibujo-2.h", b""),
        ("dos_5121_88217_dibujo-1.h", b""),
    ];
    in_both_forms(entries, |class| {
        assert_eq!(files(class, "5120"), ["Main.java", "Tablero.java"]);
        assert_eq!(files(class, "5121"), ["dibujo-2.h", "dibujo.h", "main.c"]);
    });
    in_both_forms(&entries[..2], |class| assert_eq!(ids(class), ["5120"]));
}

#[test]
fn blackboard_attempts_are_gathered_and_the_latest_is_graded() {
    let entries: &[(&str, &[u8])] = &[
        ("TP_1_j_paz_intento_2026-03-01-10-00-00_viejo.py", CODE),
        (
            "TP_1_j_paz_intento_2026-03-02-09-00-00.txt",
            "Nombre: Juan Páez (j_paz)\r\n".as_bytes(),
        ),
        ("TP_1_j_paz_intento_2026-03-02-09-00-00_mi_juego.py", CODE),
        (
            "TP_1_m_paz_intento_2026-03-02-09-00-00.txt",
            b"Nombre: Marta Paz (m_paz)",
        ),
        ("TP_1_gil_attempt_2026-03-02-09-00-00_juego.py", CODE),
    ];
    in_both_forms(entries, |class| {
        assert_eq!(
            (ids(class), names(class)[1]),
            (vec!["gil", "j_paz", "m_paz"], "Juan Páez")
        );
        assert_eq!(files(class, "j_paz"), ["mi_juego.py"]);
        assert_refused(class, "m_paz", "empty");
    });
}

#[test]
fn of_dated_uploads_the_latest_is_graded() {
    let entries = code(&[
        "Gil Ana 41 agil/2026-02-28-23-00-00/viejo.py",
        "Gil Ana 41 agil/2026-03-02-09-30-00/nuevo.py",
        "Gil Ana 41 agil/2026-03-02-09-30-00.ceg/execution.txt",
        "paz/entrega 2026-03-10/nuevo.py",
        "paz/entrega 2026-03-09/viejo.py",
    ]);
    in_both_forms(&entries, |class| {
        assert_eq!(
            (ids(class), names(class)[0]),
            (vec!["41", "paz"], "Gil Ana")
        );
        assert_eq!([files(class, "41"), files(class, "paz")], [["nuevo.py"]; 2]);
    });
    in_both_forms(&entries[..3], |class| assert_eq!(ids(class), ["41"]));
}

#[test]
fn ordinary_names_with_numbers_are_not_taken_for_canvas() {
    for pair in [
        ["juego_2025_26_uno.py", "juego_2025_26_dos.py"],
        ["uno_2025_10_final.py", "dos_2025_11_final.py"],
        ["tarea_1_1234_uno.py", "tarea_1_1235_dos.py"],
    ] {
        in_both_forms(&code(&pair), |class| {
            assert_eq!(class.students.len(), 2, "{pair:?}")
        });
    }
}

#[test]
fn an_id_keeps_its_extension_only_to_avoid_a_clash() {
    let inner = gzip(&tar_of(&code(&["juego.py"])));
    let mut entries = code(&[
        "uno.py",
        "uno.c",
        "dos.py",
        "a.tres/juego.py",
        "cinco.py",
        "cinco/juego.py",
    ]);
    entries.push(("cuatro.tar.gz", &inner));
    in_both_forms(&entries, |class| {
        assert_eq!(
            ids(class),
            [
                "a.tres", "cinco", "cinco.py", "cuatro", "dos", "uno.c", "uno.py"
            ]
        );
    });
}

#[test]
fn paths_with_one_name_are_told_apart() {
    let desk = Desk::with(&code(&["a/main.py", "b/main.py"]));
    assert_eq!(
        ids(&desk.try_open(&["a/main.py", "b/main.py"], false).unwrap()),
        ["a/main.py", "b/main.py"]
    );
    let twice = desk.try_open(&["a/main.py", "a/main.py"], false).unwrap();
    assert_eq!(ids(&twice), ["a/main.py", "a/main.py (2)"]);
    assert_eq!(twice.notes.len(), 1);
}

#[test]
fn single_makes_a_folder_or_an_archive_one_submission() {
    let archive = zip(&code(&["a.py", "b.py"]));
    let desk = Desk::with(&[
        ("uno/a.py", CODE),
        ("uno/b.py", CODE),
        ("dos.zip", &archive),
    ]);
    let class = desk.try_open(&["uno", "dos.zip"], true).unwrap();
    assert_eq!(ids(&class), ["dos", "uno"]);
    assert_eq!(
        [files(&class, "uno"), files(&class, "dos")],
        [["a.py", "b.py"]; 2]
    );
    assert_eq!(ids(&desk.open("uno")), ["a", "b"]);
}

#[test]
fn an_lms_folder_given_as_a_path_is_one_student() {
    let desk = Desk::with(&code(&[
        "Uno_11_assignsubmission_file/a.py",
        "Uno_11_assignsubmission_file/b.py",
    ]));
    assert_eq!(ids(&desk.open("Uno_11_assignsubmission_file")), ["11"]);
}

#[test]
fn the_name_of_the_class_itself_does_not_matter() {
    let download = zip(&code(&[
        "p_2025_26_x/U_11_assignsubmission_file/a.py",
        "p_2025_26_x/D_12_assignsubmission_file/a.py",
    ]));
    let desk = Desk::with(&[
        ("p_2025_26_x.zip", &download),
        (".clase/uno.py", CODE),
        (".clase/.oculto.py", CODE),
    ]);
    assert_eq!(ids(&desk.open("p_2025_26_x.zip")), ["11", "12"]);
    let hidden = desk.open(".clase");
    assert_eq!((ids(&hidden), hidden.skipped.len()), (vec!["uno"], 1));
}

#[test]
fn enclosing_folders_are_not_students() {
    let download = zip(&code(&[
        "Uno_11_assignsubmission_file/a.py",
        "Dos_12_assignsubmission_file/a.py",
    ]));
    let cases: [(&Files, &[&str]); 8] = [
        (
            &code(&[
                "curso/Uno_11_assignsubmission_file/a.py",
                "__MACOSX/curso/._x",
            ]),
            &["11"],
        ),
        (
            &code(&["curso/t1/uno/juego.py", "curso/t1/dos/juego.py"]),
            &["dos", "uno"],
        ),
        (
            &code(&["entregas/uno.py", "entregas/dos.py"]),
            &["dos", "uno"],
        ),
        (
            &code(&["entregas/uno.py", "entregas/dos.py", "tres.py"]),
            &["dos", "tres", "uno"],
        ),
        (
            &code(&["descarga/uno.py", "descarga/dos.py"]),
            &["dos", "uno"],
        ),
        (
            &code(&["t1/a.py", "t1/b.py", "t1/c.c", "t1/d.java"]),
            &["a", "b", "c", "d"],
        ),
        (&[("curso.zip", &download)], &["11", "12"]),
        (
            &code(&[
                "a/u_101_11_x.py",
                "a/d_102_12_x.py",
                "b/t_103_13_x.py",
                "b/c_104_14_x.py",
            ]),
            &["101", "102", "103", "104"],
        ),
    ];
    for (entries, expected) in cases {
        in_both_forms(entries, |class| assert_eq!(ids(class), expected));
    }
}

#[test]
fn a_lone_student_with_several_files_is_not_an_enclosing_folder() {
    let cases: [&Files; 6] = [
        &code(&["uno/main.py", "uno/tablero.py"]),
        &code(&["uno/p3.py", "uno/memoria.pdf", "uno/palabras.txt"]),
        &code(&["uno/src/Juego.java", "uno/test/Prueba.java"]),
        &code(&[
            "uno/proyecto/juego.c",
            "uno/proyecto/reglas.c",
            "uno/proyecto/reglas.h",
        ]),
        &[
            ("uno/p3.py", b"from reglas import puntos"),
            ("uno/reglas.py", CODE),
        ],
        &[
            ("uno/P3.java", b"var t = new Tablero();"),
            ("uno/Tablero.java", CODE),
        ],
    ];
    for entries in cases {
        in_both_forms(entries, |class| {
            assert_eq!((ids(class), class.notes.len()), (vec!["uno"], 0))
        });
    }
}

#[test]
fn a_guess_about_a_lone_folder_is_announced() {
    let entries = code(&["x/a.py", "x/b.py"]);
    let desk = Desk::with(&[
        ("t.zip", &zip(&entries)),
        ("t/x/a.py", CODE),
        ("t/x/b.py", CODE),
    ]);
    let (zipped, unzipped) = (desk.open("t.zip"), desk.open("t"));
    assert_eq!((ids(&zipped), ids(&unzipped)), (vec!["a", "b"], vec!["x"]));
    assert!(
        zipped.notes[0].en.contains("--single") && unzipped.notes[0].en.contains("one student")
    );
}

#[test]
fn what_is_not_a_student_is_listed() {
    let marker = format!("notas/{MARKER}");
    let entries = code(&[
        "uno.c",
        "uno.exe",
        "tarea.yaml",
        "hoja.csv",
        "README.md",
        &marker,
        "notas/index.html",
        ".DS_Store",
    ]);
    in_both_forms(&entries, |class| {
        assert_eq!(ids(class), ["uno"]);
        let skipped: Vec<&str> = class
            .skipped
            .iter()
            .map(|text| text.en.split('`').nth(1).unwrap())
            .collect();
        assert_eq!(
            skipped,
            ["README.md", "hoja.csv", "notas", "tarea.yaml", "uno.exe"]
        );
    });
}

#[test]
fn names_are_decoded_and_composed() {
    let entries = code(&[
        "Nu\u{301}n\u{303}ez.py",
        "PeAa.py",
        "BLVARO.py",
        "JosCC.py",
        "MarDa.py",
        "seis\\src\\a.py",
    ]);
    let mut archive = zip(&entries);
    let names: [(&[u8], &[u8]); 4] = [
        (b"PeAa", b"Pe\xa4a"),
        (b"BLVARO", b"\xb5LVARO"),
        (b"JosCC", "José".as_bytes()),
        (b"MarDa", b"Mar\xeda"),
    ];
    for (placeholder, raw) in names {
        archive = patched(archive, placeholder, raw);
    }
    let desk = Desk::with(&[("clase.zip", &archive)]);
    assert_eq!(
        ids(&desk.open("clase.zip")),
        ["José", "María", "Núñez", "Peña", "seis", "ÁLVARO"]
    );
}

#[test]
fn a_class_may_be_a_tar() {
    let plain = tar_of(&[
        ("./uno/juego.py", b"1"),
        ("./dos.zip", &zip(&[("juego.py", b"2")])),
    ]);
    let desk = Desk::with(&[
        ("c.tar", &plain),
        ("c.tgz", &gzip(&plain)),
        ("c.tar.gz", &gzip(&plain)),
    ]);
    for name in ["c.tar", "c.tgz", "c.tar.gz"] {
        let class = desk.open(name);
        let read = |id| fs::read(unpack(&class, id).0.path().join("juego.py")).unwrap();
        assert_eq!([read("uno"), read("dos")], [b"1", b"2"]);
    }
}

#[test]
fn a_class_that_cannot_be_opened_says_why() {
    let desk = Desk::with(&[
        ("vacia/", b""),
        ("solo/t.yaml", b""),
        ("rota.zip", b"PK\x03\x04"),
        ("c.zst", b"\x28\xb5\x2f\xfd"),
    ]);
    for (name, cause) in [
        ("falta", "does not exist"),
        ("vacia", "no submissions"),
        ("solo", "`t.yaml` is not graded"),
        ("rota.zip", "download it again"),
        ("c.zst", "zstd format"),
    ] {
        let error = desk.try_open(&[name], false).err().unwrap();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

proptest::proptest! {
    #[test]
    fn any_name_can_be_parsed(name in "(_|_assignsubmission_|LATE|anon|[0-9]{1,22}|ñ|a|-|\\.|text\\.html){0,9}") {
        crate::class::fuzz_lms_name(&name);
    }
}
