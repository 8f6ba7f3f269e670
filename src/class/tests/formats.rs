//! Archives other than plain zips and tars follow the same rules.

use super::*;

macro_rules! archive {
    ($name:literal) => {
        (
            $name,
            include_bytes!(concat!("../../../tests/data/archives/", $name)).as_slice(),
        )
    };
}

fn with_one(file: (&str, &[u8]), check: impl Fn(&Class)) {
    in_both_forms(
        &[(&format!("uno/{}", file.0), file.1), ("dos.py", CODE)],
        check,
    );
}

#[test]
fn every_format_is_opened() {
    let archives = [
        archive!("solid.7z"),
        archive!("deflate64.zip"),
        archive!("bzip2.zip"),
        archive!("lzma.zip"),
        archive!("tp.tar.xz"),
        archive!("tp.tar.bz2"),
    ];
    for archive in archives {
        with_one(archive, |class| {
            assert_eq!(
                files(class, "uno"),
                ["año.txt", "juego.py"],
                "{}",
                archive.0
            );
            assert_eq!(
                fs::read(unpack(class, "uno").0.path().join("año.txt")).unwrap(),
                [b'a'; 300]
            );
        });
    }
}

#[test]
fn a_7z_is_under_the_usual_limits() {
    for (archive, cause) in [
        (archive!("locked.7z"), "protected"),
        (archive!("link.7z"), "is a link"),
        (archive!("huge.7z"), "256 MiB"),
    ] {
        with_one(archive, |class| assert_refused(class, "uno", cause));
    }
}

/// A RAR 4 archive of one file, stored as it is.
fn rar(path: &str) -> Vec<u8> {
    let checksum = |bytes: &[u8]| {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        crc.sum().to_le_bytes()
    };
    let block = |kind: u8, flags: u16, fields: &[u8]| {
        let body = [
            &[kind][..],
            &flags.to_le_bytes(),
            &(7 + fields.len() as u16).to_le_bytes(),
            fields,
        ]
        .concat();
        [&checksum(&body)[..2], &body].concat()
    };
    let (size, name_length) = (
        (CODE.len() as u32).to_le_bytes(),
        (path.len() as u16).to_le_bytes(),
    );
    let file = [
        &size[..],
        &size,
        &[2],
        &checksum(CODE),
        &[0; 4],
        &[20, 0x30],
        &name_length,
        &[0x20, 0, 0, 0],
        path.as_bytes(),
    ];
    [
        b"Rar!\x1a\x07\0",
        &block(0x73, 0, &[0; 6])[..],
        &block(0x74, 0x8000, &file.concat()),
        CODE,
        &block(0x7b, 0x4000, &[]),
    ]
    .concat()
}

#[test]
#[ignore = "needs bsdtar"]
fn a_rar_is_opened_under_the_usual_path_rules() {
    with_one(("tp.rar", &rar("tp\\juego.py")), |class| {
        assert_eq!(files(class, "uno"), ["juego.py"])
    });
    with_one(("tp.rar", &rar("..\\..\\juego.py")), |class| {
        assert_refused(class, "uno", "leads out")
    });
}
