//! A seed decides a program's randomness, without hiding a program that has none.

use std::collections::HashSet;

use super::*;

fn distinct(program: &Program, entropies: impl Iterator<Item = Entropy>) -> usize {
    entropies
        .map(|entropy| output_of(program, entropy))
        .collect::<HashSet<_>>()
        .len()
}

pub fn assert_follows_seed(program: &Program, label: &str) {
    assert_eq!(
        distinct(program, [Entropy::Seeded(7); 3].into_iter()),
        1,
        "{label}"
    );
    assert_eq!(distinct(program, (0..5).map(Entropy::Seeded)), 5, "{label}");
}

fn c_seeded_by(seeding: &str) -> String {
    let headers =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n";
    format!("{headers}int main() {{ {seeding}; printf(\"%d\", rand()); }}")
}

#[test]
fn c_follows_the_seed() {
    let runner = runner();
    let device = "int n; fread(&n, 4, 1, fopen(\"/dev/urandom\", \"r\")); srand(n)";
    for seeding in [
        "srand(time(0))",
        "srand(getpid())",
        "srand(clock())",
        device,
    ] {
        assert_follows_seed(&build(&runner, "a.c", &c_seeded_by(seeding)), seeding);
    }
}

#[test]
fn python_follows_the_seed() {
    let runner = runner();
    for value in [
        "random.random()",
        "secrets.token_hex()",
        "time.time_ns()",
        "time.perf_counter()",
        "hash('a')",
    ] {
        assert_follows_seed(
            &build(
                &runner,
                "a.py",
                &format!("import random, secrets, time\nprint({value})"),
            ),
            value,
        );
    }
}

#[test]
fn a_constant_seed_stays_constant() {
    let runner = runner();
    for seeding in ["srand(42)", ""] {
        let program = build(&runner, "a.c", &c_seeded_by(seeding));
        assert_eq!(
            distinct(&program, (0..5).map(Entropy::Seeded).chain([Entropy::Real])),
            1
        );
    }
}

#[test]
fn real_entropy_has_the_real_clock_and_changing_pids() {
    let runner = runner();
    assert!(
        distinct(
            &build(&runner, "a.c", &c_seeded_by("srand(getpid())")),
            [Entropy::Real; 5].into_iter()
        ) > 1
    );
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (program, before) = (
        build(&runner, "a.py", "import time; print(int(time.time()))"),
        now(),
    );
    let shown = output_of(&program, Entropy::Real).trim().parse().unwrap();
    assert!((before..=now()).contains(&shown));
}

#[test]
fn waiting_on_the_clock_ends() {
    let runner = runner();
    let waits = [
        "while time.time() < start + 9: pass",
        "time.sleep(9); assert time.time() - start >= 9",
        "import asyncio; asyncio.run(asyncio.sleep(0.05))",
        "import threading; threading.Event().wait(0.05)",
    ];
    for wait in waits {
        let program = build(
            &runner,
            "a.py",
            &format!("import time\nstart = time.time()\n{wait}\nprint('done')"),
        );
        for entropy in [Entropy::Seeded(1), Entropy::Real] {
            assert_eq!(output_of(&program, entropy), "done\n");
        }
    }
}

#[test]
fn the_date_is_todays() {
    let shown = prints(
        &runner(),
        &[("a.py", "import time; print(int(time.time()))")],
    );
    assert!((today()..today() + 24 * 3600).contains(&shown.trim().parse().unwrap()));
    assert!(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - today() < 2 * 24 * 3600);
}

#[test]
fn a_seed_from_the_clock_does_not_depend_on_the_date() {
    let runner = runner();
    let [from_clock, constant] = ["srand(time(0))", "srand(1490016619)"]
        .map(|seeding| prints(&runner, &[("a.c", c_seeded_by(seeding))]));
    assert_eq!(from_clock, constant);
}
