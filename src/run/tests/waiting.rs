//! Turns stay aligned however a program waits.

use super::*;
use crate::run::linux::Means;

fn python_reading(setup: &str, read: &str) -> String {
    format!(
        "import os, sys\n{setup}\nwhile True:\n    n = int({read})\n    if n % 2 == 0: print('<%d>' % (2 * n))\n"
    )
}

const C_DOUBLER: &str = r#"#include <stdio.h>
    int main() { int n; while (scanf("%d", &n) == 1) if (n % 2 == 0) printf("<%d>", 2 * n); }"#;

#[test]
fn every_way_of_reading_is_seen() {
    let runner = runner();
    let watched = "import select\nw = select.KIND(); w.register(0, select.POLLIN)";
    let ways = [
        ("", "input('? ')"),
        ("import getpass", "getpass.getpass()"),
        ("tty = open('/dev/tty')", "tty.readline()"),
        ("tty = open('/dev/stdin')", "tty.readline()"),
        ("import select", "select.select([0], [], []) and input()"),
        (
            "import select",
            "select.select([0], [], [], 600) and input()",
        ),
        (&watched.replace("KIND", "poll"), "w.poll() and input()"),
        (&watched.replace("KIND", "epoll"), "w.poll() and input()"),
        ("", "os.popen('read x; echo $x').read()"),
        (
            "import concurrent.futures as f; pool = f.ThreadPoolExecutor(1)",
            "pool.submit(input).result()",
        ),
        (
            "import tty; tty.setraw(0)",
            r"b''.join(iter(lambda: os.read(0, 9), b'\r'))",
        ),
    ];
    for (setup, read) in ways {
        assert_doubles(&build(&runner, "a.py", &python_reading(setup, read)));
    }
}

#[test]
fn load_changes_nothing() {
    let runner = runner();
    let threaded = python_reading(
        "import concurrent.futures as f; pool = f.ThreadPoolExecutor(1)",
        "pool.submit(input).result()",
    );
    let programs = [
        (build(&runner, "a.c", C_DOUBLER), 40),
        (build(&runner, "a.py", &threaded), 3),
    ];
    std::thread::scope(|scope| {
        for (program, games) in programs.iter().cycle().take(8) {
            scope.spawn(move || (0..*games).for_each(|_| assert_doubles(program)));
        }
    });
}

#[test]
fn a_real_pause_is_not_a_question() {
    let code =
        "import threading\nprint('a')\nthreading.Timer(0.5, lambda: (print('b'), input())).start()";
    assert_eq!(
        play(&build(&runner(), "a.py", code), Entropy::Real, &[]),
        (vec!["a\nb\n".into()], Pause::Input)
    );
}

#[test]
fn long_output_arrives_whole_before_the_question() {
    let (turns, _) = play(
        &build(&runner(), "a.py", "print('x' * 200000, end=''); input()"),
        Entropy::Real,
        &[],
    );
    assert_eq!(turns[0].len(), 200_000);
}

#[test]
fn input_can_be_ended() {
    let mut session = build(&runner(), "a.c", C_DOUBLER)
        .start(Entropy::Real)
        .unwrap();
    assert_eq!(session.wait().unwrap().1, Pause::Input);
    session.end_input().unwrap();
    assert_eq!(session.wait().unwrap().1, FINISHED);
}

#[test]
fn a_quiet_period_stands_in_where_the_system_does_not_tell() {
    let runner = weakened(Limits::default(), |means| Means {
        exact_waiting: false,
        ..means
    });
    let (turns, pause) = play(
        &build(&runner, "a.py", "print(input('a')); input('b')"),
        Entropy::Real,
        &["x"],
    );
    assert_eq!(
        (turns, pause),
        (vec!["a".into(), "x\nx\nb".into()], Pause::Input)
    );
}

#[test]
fn windows_commands_work() {
    let code = "import os\nprint(sum(map(os.system, ['title A', 'color 0A', 'chcp 65001', 'mode con', 'PAUSE', 'cls', 'cmd /c cls'])))";
    assert_eq!(
        prints(&runner(), &[("a.py", code)]),
        "\x1b[H\x1b[2J\x1b[H\x1b[2J0\n"
    );
}
