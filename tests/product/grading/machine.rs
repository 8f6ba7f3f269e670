//! Faults of the grading machine are never a student's, and a run leaves nothing behind on it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use super::*;

#[test]
fn a_toolchain_that_does_not_work_gives_no_mark_and_fails_the_doctor() {
    let desk = small_class();
    desk.write(
        "bin/cc",
        "#!/bin/sh\n[ \"$1\" = --version ] && exec echo cc 1.0\necho cannot execute cc1; exit 1\n",
    );
    fs::set_permissions(desk.path("bin/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    let broken = |arguments: &[&str]| {
        let path = format!("{}:/usr/bin:/bin", desk.path("bin").display());
        Ran::of(desk.command(arguments).env("PATH", path)).exits(3)
    };
    let results = broken(&[
        "grade", "dardos", "class", "--out", "out", "--format", "json",
    ])
    .json();
    assert_eq!(marks(&results), ["ana error -", "beto error -"]);
    let report = broken(&["doctor"]).stdout;
    assert!(
        report.contains("cannot execute cc1") && !report.contains("Ready"),
        "{report}"
    );
    assert_eq!(
        marks(&grade(&desk, "dardos class --out out")),
        ["ana pass 10", "beto wrong 8"]
    );
}

#[test]
fn a_slip_in_the_teachers_own_command_is_no_zero() {
    let desk = small_class();
    desk.write(
        "tarea.yaml",
        "game: dardos\nlanguages: {c: {build: [cc, -std=c999, '{sources}', -o, '{out}/program']}}",
    );
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class/ana.c")),
        ["ana review -"]
    );
}

#[test]
fn a_package_that_is_installed_later_is_noticed() {
    let desk = Desk::new();
    let packages = desk.path("packages");
    desk.write("packages/other.py", "");
    desk.write(
        "ana.py",
        format!(
            "import adornos\n{}",
            read(repo("fixtures/gallery/dardos/reference.py"))
        ),
    );
    desk.write("tarea.yaml", format!("game: dardos\nlanguages: {{python: {{readable: [{packages:?}], environment: {{PYTHONPATH: {packages:?}}}}}}}"));
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml ana.py --out out")),
        ["ana review -"]
    );
    desk.write("packages/adornos.py", "");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml ana.py --out out")),
        ["ana pass 10"]
    );
}

#[test]
fn two_builds_of_one_size_do_not_share_results() {
    let desk = small_class();
    let fingerprints = [b'a', b'b'].map(|last| {
        // Copied by another process, since a child of ours could inherit the open file and keep it from running.
        let script = format!(
            "cp \"$0\" copy && printf {} >>copy && ./copy grade dardos class/ana.c --format json",
            char::from(last)
        );
        let ran = Ran::of(
            Command::new("sh")
                .args(["-c", &script])
                .arg(binary())
                .current_dir(desk.path("")),
        );
        student(&ran.exits(0).json(), "ana")["fingerprint"].clone()
    });
    assert_ne!(fingerprints[0], fingerprints[1]);
}

/// A run that is in the middle of a program that loops, with `tmp` as its temporary folder.
fn busy_run(desk: &Desk) -> Child {
    desk.write("loop.c", "int main() { for (;;); }")
        .write("tmp/arbitro-master/mine.txt", "");
    desk.write("slow.yaml", "game: dardos\nlimits: {cpu_seconds: 60}");
    let mut command = desk.command(&["grade", "slow.yaml", "loop.c", "--out", "out"]);
    let mut child = command
        .env("TMPDIR", desk.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let found = || {
        walkdir::WalkDir::new(desk.path("tmp"))
            .into_iter()
            .flatten()
    };
    while found()
        .filter(|entry| entry.file_name() == "loop.c")
        .count()
        < 3
    {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let is_private =
        |entry: &walkdir::DirEntry| entry.metadata().unwrap().permissions().mode() & 0o077 == 0;
    assert!(
        found()
            .filter(|entry| entry.depth() == 1 && entry.file_name() != "arbitro-master")
            .all(|root| is_private(&root))
    );
    child
}

#[test]
fn ctrl_c_leaves_no_scratch_folder_and_no_result() {
    let desk = Desk::new();
    let mut child = busy_run(&desk);
    // A shell's background job ignores Ctrl-C, and the tests may be one.
    assert!(
        Command::new("sh")
            .args([
                "-c",
                &format!("kill -INT {0}; kill -TERM {0}; true", child.id())
            ])
            .status()
            .unwrap()
            .success()
    );
    assert!(child.wait().unwrap().signal().is_some());
    assert_eq!(files(desk.path("tmp")), ["arbitro-master/mine.txt"]);
    assert!(!desk.path("out/.saved/loop.json").exists());
}

#[test]
fn what_a_killed_run_left_is_swept_and_a_live_ones_is_not() {
    let desk = small_class();
    let mut child = busy_run(&desk);
    let other_run = || {
        Ran::of(
            desk.command(&["grade", "dardos", "class/ana.c"])
                .env("TMPDIR", desk.path("tmp")),
        )
        .exits(0)
    };
    other_run();
    assert!(
        files(desk.path("tmp"))
            .iter()
            .any(|name| name.ends_with("loop.c"))
    );
    child.kill().unwrap();
    child.wait().unwrap();
    other_run();
    assert_eq!(files(desk.path("tmp")), ["arbitro-master/mine.txt"]);
}
