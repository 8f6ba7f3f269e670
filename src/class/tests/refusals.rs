//! Submissions that are refused, each at no cost to the rest of the class.

use tar::EntryType;

use super::*;

#[track_caller]
fn assert_archive_refused(name: &str, archive: &[u8], cause: &str) {
    in_both_forms(&[(name, archive), ("dos.py", CODE)], |class| {
        assert_refused(class, "uno", cause);
        assert_eq!(files(class, "dos"), ["dos.py"]);
    });
}

#[test]
fn a_student_with_nothing_to_run_is_still_a_student() {
    let entries: &Files = &[
        ("a.pdf", b"%PDF"),
        ("b.rar", b"Rar!\x1a"),
        ("c.7z", b"7z\xbc\xaf"),
        ("d/", b""),
        ("e.zip", b""),
        ("f.exe", b"MZ"),
        ("g.zip", &zip(&[])),
    ];
    in_both_forms(entries, |class| {
        let causes = [
            "only `a.pdf`",
            "`b.rar`",
            "damaged",
            "empty",
            "damaged",
            "only `f.exe`",
            "empty",
        ];
        assert_eq!(class.students.len(), causes.len());
        for (id, cause) in ids(class).into_iter().zip(causes) {
            assert_refused(class, id, cause);
        }
    });
}

#[test]
fn paths_that_escape_are_refused() {
    for path in [
        "../x.py",
        "a/../../x.py",
        "..\\x.py",
        "/x.py",
        "C:\\x.py",
        "../x.py~",
    ] {
        let entries = code(&["juego.py", path]);
        assert_archive_refused("uno.zip", &zip(&entries), "leads out");
        assert_archive_refused("uno.tar", &tar_of(&entries), "leads out");
    }
}

#[test]
fn an_escaping_path_in_the_class_counts_against_its_own_student() {
    let desk = Desk::with(&[(
        "c.zip",
        &zip(&code(&[
            "uno/a.py",
            "uno/../dos/a.py",
            "dos/b.py",
            "../x.py",
        ])),
    )]);
    let class = desk.open("c.zip");
    assert_refused(&class, "uno", "leads out");
    assert_eq!(files(&class, "dos"), ["b.py"]);
    assert!(class.skipped[0].en.contains("../x.py"));
}

#[test]
fn links_and_special_files_are_refused() {
    for (kind, cause) in [
        (EntryType::Symlink, "a link"),
        (EntryType::Link, "a link"),
        (EntryType::Fifo, "neither"),
    ] {
        assert_archive_refused(
            "uno.tar",
            &tar(&[("a.py", EntryType::Regular, CODE), ("x", kind, b"")]),
            cause,
        );
    }
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .add_symlink("juego.py", "../dos.py", SimpleFileOptions::default())
        .unwrap();
    assert_archive_refused("uno.zip", &writer.finish().unwrap().into_inner(), "a link");
}

#[cfg(unix)]
#[test]
fn links_on_disk_are_refused_unless_they_are_litter() {
    let desk = Desk::with(&code(&[
        "c/uno/a.py",
        "c/dos/a.py",
        "c/dos/env/pyvenv.cfg",
        "c/dos/node_modules/.bin/",
    ]));
    for link in [
        "c/uno/b.py",
        "c/tres",
        "c/dos/env/lib64",
        "c/dos/node_modules/.bin/x",
    ] {
        std::os::unix::fs::symlink(desk.path("c/dos"), desk.path(link)).unwrap();
    }
    let class = desk.open("c");
    assert_refused(&class, "uno", "a link");
    assert_refused(&class, "tres", "a link");
    assert_eq!(files(&class, "dos"), ["a.py"]);
}

#[test]
fn limits_of_nesting_depth_and_count_are_kept() {
    let nested =
        |times| (0..times).fold(zip(&code(&["a.py"])), |inner, _| zip(&[("z.zip", &inner)]));
    in_both_forms(&[("uno.zip", &nested(3)), ("dos.py", CODE)], |class| {
        assert_eq!(files(class, "uno"), ["a.py"])
    });
    assert_archive_refused("uno.zip", &nested(4), "nests more than 4");
    assert_archive_refused("uno.zip", &zip(&code(&[&"a/".repeat(20_000)])), "too long");
    assert_archive_refused("uno.zip", &zip(&code(&[&"a".repeat(300)])), "too long");
    let names: Vec<String> = (0..10_001).map(|n| n.to_string() + ".txt").collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    assert_archive_refused("uno.tgz", &gzip(&tar_of(&many)), "over 10000 files");
}

#[test]
fn a_file_that_declares_too_much_is_refused_unread() {
    let archive = zip(&[("a.txt", &[0; 0x01_2345])]);
    let huge = patched(
        archive,
        &0x01_2345_u32.to_le_bytes(),
        &(1_u32 << 30).to_le_bytes(),
    );
    assert_archive_refused("uno.zip", &huge, "over 256 MiB");
}

#[test]
fn bytes_are_counted_whatever_was_declared() {
    use crate::class::archive::{Budget, Failure};
    let mut written = Vec::new();
    let outcome = Budget {
        bytes: 100_000,
        entries: 0,
    }
    .copy(&mut std::io::repeat(0), &mut written);
    assert!(matches!(outcome, Err(Failure::TooBig)) && written.len() <= 100_000);
}

#[test]
fn damaged_contents_are_refused() {
    let mut checksum = flate2::Crc::new();
    checksum.update(CODE);
    assert_archive_refused(
        "uno.zip",
        &patched(
            zip(&code(&["a.py"])),
            &checksum.sum().to_le_bytes(),
            b"xxxx",
        ),
        "damaged",
    );
    assert_archive_refused(
        "uno.tar",
        &tar_of(&[("a.py", &[b'#'; 2000])])[..1000],
        "damaged",
    );
}

#[test]
fn a_scratch_folder_that_cannot_be_written_is_not_the_students_fault() {
    let desk = Desk::with(&code(&["uno.py"]));
    let class = desk.open("uno.py");
    assert!(
        matches!(class.students[0].unpack(&desk.path("missing")), Err(UnpackError::Io(why)) if why.en.contains("TMPDIR"))
    );
}
