//! Each way of ending gets its own name.

use super::*;

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main() {{ {body} }}"
    )
}

#[test]
fn a_failing_exit_code_is_not_a_crash() {
    let runner = runner();
    assert_eq!(
        stop_of(&runner, "a.py", "import sys; sys.exit('Error')"),
        Stop::Exited(1)
    );
    assert_eq!(stop_of(&runner, "a.c", &c("return 3;")), Stop::Exited(3));
}

#[test]
fn crashes_name_their_cause() {
    let runner = runner();
    let crashes = [
        ("a.py", "int('x')", "ValueError"),
        ("a.py", "def f(): f()\nf()", "RecursionError"),
        (
            "a.py",
            "try: import absent\nexcept ImportError: 1 / 0",
            "ZeroDivisionError",
        ),
        ("a.c", &c("main(); return 0;"), "signal 11"),
        ("a.c", &c("abort();"), "signal 6"),
    ];
    for (name, code, expected) in crashes {
        let stop = stop_of(&runner, name, code);
        assert!(
            matches!(&stop, Stop::Crashed { cause } if cause.en.contains(expected)),
            "{code}: {stop:?}"
        );
    }
}

#[test]
fn a_missing_module_is_not_the_students_fault() {
    assert!(matches!(
        stop_of(&runner(), "a.py", "import msvcrt\nprint()"),
        Stop::Lacks { .. }
    ));
}

#[test]
fn each_limit_has_its_stop() {
    let runner = runner_with(Limits {
        memory_mb: 64,
        file_mb: 1,
        processes: 16,
        ..Limits::default()
    });
    let cases = [
        ("a.c", &*c("for (;;) puts(\"x\");"), Stop::Flood),
        (
            "a.c",
            &c("for (;;) { puts(\"x\"); sleep(1); }"),
            Stop::Sleeping,
        ),
        (
            "a.py",
            "import time\nwhile 1: time.sleep(1000)",
            Stop::Sleeping,
        ),
        (
            "a.py",
            "import threading, time\nthreading.Thread().start()\nwhile 1: time.sleep(1)",
            Stop::Sleeping,
        ),
        (
            "a.c",
            &c("for (int i = 0; i < 200; i++) memset(malloc(1 << 20), 1, 1 << 20); for (;;);"),
            Stop::Memory,
        ),
        ("a.py", "print(len(bytearray(1 << 40)))", Stop::Memory),
        (
            "a.c",
            &c("FILE *f = fopen(\"x\", \"w\"); for (;;) fputs(\"x\", f);"),
            Stop::FileSize,
        ),
        (
            "a.py",
            "open('x', 'w').write('x' * 3000000)",
            Stop::FileSize,
        ),
        (
            "a.py",
            "for i in range(50): open(str(i), 'w').write('x' * 100000)\nwhile 1: pass",
            Stop::FileSize,
        ),
        (
            "a.c",
            &c("for (int i = 0; i < 100; i++) if (!fork()) pause(); getchar();"),
            Stop::Processes,
        ),
        (
            "a.c",
            &c("for (int i = 0; i < 100; i++) if (!fork()) pause();"),
            Stop::Processes,
        ),
    ];
    for (name, code, expected) in cases {
        assert_eq!(stop_of(&runner, name, code), expected, "{code}");
    }
}

#[test]
fn looping_and_idling_differ() {
    let runner = runner_with(Limits {
        cpu_seconds: 0.2,
        wait_seconds: 0.2,
        ..Limits::default()
    });
    assert_eq!(stop_of(&runner, "a.c", &c("for (;;);")), Stop::Looping);
    assert_eq!(
        stop_of(&runner, "a.c", &c("if (fork()) pause(); for (;;);")),
        Stop::Looping
    );
    assert_eq!(stop_of(&runner, "a.c", &c("pause();")), Stop::Sleeping);
}

#[test]
fn pauses_cost_nothing_however_long() {
    let runner = runner();
    let beside_a_thread = "import threading
def tick():
    for _ in range(3): time.sleep(100); print('a', end='')
threading.Thread(target=tick).start()
time.sleep(250); print('b', end=''); time.sleep(100)";
    for (pause, printed) in [
        ("time.sleep(1e6)", ""),
        ("import os; os.system('sleep 1000')", ""),
        (beside_a_thread, "aaba"),
    ] {
        assert_eq!(
            prints(&runner, &[("a.py", format!("import time\n{pause}"))]),
            printed
        );
    }
}

#[test]
fn tracebacks_are_told_from_complaints() {
    assert!(shows_traceback(
        "Traceback (most recent call last):\n  File"
    ));
    assert!(shows_traceback("a.rb:3:in `foo': boom (RuntimeError)"));
    assert!(!shows_traceback("Error: jugada inválida"));
}

#[test]
fn senseless_limits_are_refused() {
    let limits = Limits {
        wait_seconds: -1.0,
        ..Limits::default()
    };
    assert!(
        Runner::new(Languages::default(), limits, Fallback::Unconfined)
            .is_err_and(|error| error.en.contains("wait_seconds"))
    );
}
