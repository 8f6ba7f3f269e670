//! Which of a student's files are copied, and to where.

use super::*;

fn unpacked(entries: &Files) -> Vec<String> {
    let desk = Desk::with(&[("uno.zip", &zip(entries))]);
    files(&desk.try_open(&["uno.zip"], true).unwrap(), "uno")
}

#[test]
fn litter_and_binaries_are_left_out_and_data_is_kept() {
    let mut entries = code(&[
        "__MACOSX/p/._juego.js",
        "p/._juego.js",
        "p/.git/HEAD",
        "p/.idea/x.xml",
        "p/__pycache__/a.pyc",
        "p/entorno/pyvenv.cfg",
        "p/entorno/lib/x.py",
        "p/juego.exe",
        "p/juego.js",
        "p/juego.js~",
        "p/memoria.pdf",
        "p/node_modules/.bin/x",
        "p/node_modules/x/datos.zip",
        "p/out/Main.class",
        "p/palabras",
    ]);
    entries.push(("p/a.out", b"\x7fELF\x02"));
    assert_eq!(
        unpacked(&entries),
        ["juego.js", "node_modules/x/datos.zip", "palabras"]
    );
}

#[test]
fn a_program_saved_inside_its_environment_is_kept() {
    assert_eq!(
        unpacked(&code(&[
            "p/venv/pyvenv.cfg",
            "p/venv/Scripts/x.py",
            "p/venv/juego.py"
        ])),
        ["juego.py"]
    );
}

#[test]
fn inner_archives_are_opened_where_they_lie() {
    let inner = zip(&[("final.tar.gz", &gzip(&tar_of(&code(&["juego.py"]))))]);
    assert_eq!(
        unpacked(&[("a/b/codigo.ZIP", &inner), ("a/b/palabras.txt", b"")]),
        ["juego.py", "palabras.txt"]
    );
    assert_eq!(unpacked(&[("juego.py.gz", &gzip(CODE))]), ["juego.py"]);
    assert_eq!(unpacked(&[("renombrado.rar", &inner)]), ["juego.py"]);
}

#[test]
fn an_inner_archive_neither_repeats_nor_replaces_a_file() {
    assert_eq!(
        unpacked(&[
            ("juego.py", CODE),
            ("copia.zip", &zip(&code(&["p/juego.py"])))
        ]),
        ["juego.py"]
    );
    let older = zip(&[("juego.py", b"other")]);
    assert_eq!(
        unpacked(&[("juego.py", CODE), ("vieja.zip", &older)]),
        ["juego.py", "vieja/juego.py"]
    );
}

#[test]
fn an_archive_that_will_not_open_is_a_note_when_the_program_is_beside_it() {
    in_both_forms(
        &[("uno/juego.py", CODE), ("uno/copia.rar", b"Rar!\x1a")],
        |class| {
            assert!(
                unpack(class, "uno").1.unwrap().notes[0]
                    .en
                    .contains("copia.rar")
            );
        },
    );
}

#[test]
fn the_digest_follows_names_and_contents_and_not_packaging() {
    let packed = zip(&[("p/b.py", b"2"), ("p/a.py", b"1"), ("p/.DS_Store", b"x")]);
    let desk = Desk::with(&[
        ("c/plain/a.py", b"1"),
        ("c/plain/b.py", b"2"),
        ("c/packed.zip", &packed),
        ("c/edited/a.py", b"12"),
        ("c/edited/b.py", b""),
        ("c/renamed/a.py", b"1"),
        ("c/renamed/c.py", b"2"),
    ]);
    let class = desk.open("c");
    let digest = |id| unpack(&class, id).1.unwrap().digest;
    assert_eq!(digest("plain"), digest("packed"));
    assert_ne!(digest("plain"), digest("edited"));
    assert_ne!(digest("plain"), digest("renamed"));
}

#[test]
fn threads_share_one_decompressed_class() {
    let programs: Vec<(String, Vec<u8>)> = (0..8)
        .map(|n| (format!("alumno-{n}.py"), vec![n; 100_000]))
        .collect();
    let entries: Vec<(&str, &[u8])> = programs
        .iter()
        .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
        .collect();
    let desk = Desk::with(&[("c.tgz", &gzip(&tar_of(&entries)))]);
    let class = &desk.open("c.tgz");
    std::thread::scope(|scope| {
        for (name, bytes) in &programs {
            scope.spawn(move || {
                let (scratch, _) = unpack(class, name.trim_end_matches(".py"));
                assert!(fs::read(scratch.path().join(name)).unwrap() == *bytes);
            });
        }
    });
}
