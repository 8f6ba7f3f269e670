//! The README's examples work as written.

use std::process::{Command, Stdio};

use crate::support::*;

#[test]
fn every_example_succeeds() {
    let readme = read(repo("README.md")).replace("\\\n", " ");
    let blocks = readme
        .split("```sh\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let examples: Vec<_> = blocks
        .flat_map(str::lines)
        .filter_map(|line| {
            line.strip_prefix("arbitro ")
                .or(line.strip_prefix("cargo run --release -- "))
        })
        .collect();
    assert!(!examples.is_empty(), "the README has no examples");

    let desk = Desk::new();
    std::os::unix::fs::symlink(repo("fixtures"), desk.path("fixtures")).unwrap();
    for example in examples {
        let script = format!("arbitro() {{ \"$ARBITRO_BIN\" \"$@\"; }}; arbitro {example}");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script])
            .env("ARBITRO_BIN", binary())
            .current_dir(desk.path(""))
            .stdin(Stdio::null());
        let ran = Ran::of(&mut shell);
        assert_eq!(
            ran.code,
            Some(0),
            "arbitro {example}\n{}{}",
            ran.stdout,
            ran.stderr
        );
    }
}
