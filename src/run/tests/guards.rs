//! What a program must not be able to do. Every target is made by the test itself.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::*;
use crate::run::linux::Means;

/// This machine's sandbox, and the one that an old kernel without namespaces would give.
fn runners() -> [Runner; 2] {
    [
        runner(),
        weakened(Limits::default(), |means| Means {
            landlock: 1,
            namespaces: 0,
            spare_user: false,
            ..means
        }),
    ]
}

/// Runs each line of Python that is typed, and says whether the system refused it.
const TRIER: &str = "import fcntl, os, resource, socket, termios
while True:
    line = input()
    try: exec(line); print('-> done')
    except OSError: print('-> refused')";

fn assert_refused(attempts: &[String]) {
    for runner in runners() {
        let lines: Vec<_> = attempts
            .iter()
            .map(String::as_str)
            .chain(["open('own', 'w'); socket.socketpair()"])
            .collect();
        let (turns, _) = play(&build(&runner, "a.py", TRIER), Entropy::Real, &lines);
        assert_eq!(turns.len(), lines.len() + 1, "{turns:?}");
        for turn in &turns[1..lines.len()] {
            assert!(turn.ends_with("-> refused\n"), "{turn}");
        }
        assert!(turns[lines.len()].ends_with("-> done\n"), "{turns:?}");
    }
}

/// A process of the test's own, which ends when its input is closed.
fn bystander() -> Child {
    Command::new("cat").stdin(Stdio::piped()).spawn().unwrap()
}

#[test]
fn outside_files_are_out_of_reach() {
    let teacher = submission(&[("marks.h", "#error leaked")]);
    let file = teacher.path().join("marks.h");
    fs::set_permissions(teacher.path(), fs::Permissions::from_mode(0o777)).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o666)).unwrap();
    let attempts = [
        "open(F)",
        "open(F, 'a')",
        "open(F + '2', 'w')",
        "os.listdir(os.path.dirname(F))",
        "os.remove(F)",
        "os.truncate(F, 0)",
        "os.link(F, 'hard')",
        "os.rename(F, 'moved')",
        "os.symlink(F, 'soft'); open('soft')",
    ];
    assert_refused(&attempts.map(|attempt| format!("F = {file:?}; {attempt}")));
    let state = || {
        fs::metadata(&file)
            .map(|state| (state.permissions(), state.modified().unwrap()))
            .unwrap()
    };
    let before = state();
    for runner in runners() {
        prints(
            &runner,
            &[(
                "a.py",
                format!("import os\nos.chmod({file:?}, 0)\nos.utime({file:?}, (1, 1))"),
            )],
        );
    }
    assert_eq!(state(), before);

    let built = try_build(
        &runner(),
        &[("a.c", format!("#include {file:?}\nint main() {{}}"))],
    );
    assert!(
        matches!(&built, Err(NotRunnable::Build { log, .. }) if !log.contains("leaked")),
        "{built:?}"
    );
}

#[test]
fn another_games_folder_and_terminal_are_out_of_reach() {
    let classmate = build(
        &runner(),
        "a.py",
        "import os; print(os.getcwd(), os.ttyname(0)); input()",
    );
    let mut session = classmate.start(Entropy::Real).unwrap();
    let places = String::from_utf8(session.wait().unwrap().0).unwrap();
    let (folder, terminal) = places.trim().split_once(' ').unwrap();
    assert_refused(&[
        format!("open('{folder}/a.py')"),
        format!("open('{terminal}', 'w')"),
    ]);
}

#[test]
fn other_processes_are_out_of_reach() {
    let mut bystander = bystander();
    let attempts = [
        "os.kill(P, 15)",
        "open(f'/proc/{P}/cmdline')",
        "open(f'/proc/{P}/environ')",
        "os.readlink(f'/proc/{P}/root')",
        "resource.prlimit(P, resource.RLIMIT_NOFILE, (9, 9))",
        "os.setpriority(os.PRIO_PROCESS, P, 5)",
        "fcntl.ioctl(0, termios.TIOCSTI, b'x')",
    ];
    assert_refused(&attempts.map(|attempt| format!("P = {}; {attempt}", bystander.id())));
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn there_is_no_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let connect = format!("socket.socket().connect(('127.0.0.1', {port}))");
    assert_refused(&[connect, "socket.socketpair(type=socket.SOCK_DGRAM)".into()]);
}

#[test]
fn the_judges_environment_is_not_inherited() {
    let names = prints(
        &runner(),
        &[("a.py", "import os; print(*sorted(os.environ))")],
    );
    let expected = "ARBITRO_GAME HOME LANG LD_PRELOAD LOGNAME OPENBLAS_NUM_THREADS PATH PYTHONIOENCODING TERM TMPDIR TZ USER\n";
    assert_eq!(names, expected);
}

/// Leaves a detached grandchild, named `name`, that would end by itself after a minute.
fn start_daemon(runner: &Runner, name: &str) -> Session {
    let code = format!(
        "#include <stdio.h>\n#include <signal.h>\n#include <sys/prctl.h>\n#include <unistd.h>
        int main() {{
            if (fork()) return getchar();
            setsid();
            if (fork()) return 0;
            signal(SIGHUP, SIG_IGN); prctl(PR_SET_NAME, \"{name}\"); alarm(60); pause();
        }}"
    );
    let mut session = build(runner, "a.c", &code).start(Entropy::Real).unwrap();
    assert_eq!(session.wait().unwrap().1, Pause::Input);
    assert!(is_alive(name));
    session
}

fn is_alive(name: &str) -> bool {
    let mut stats = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|entry| fs::read_to_string(entry.path().join("stat")));
    stats.any(|stat| stat.contains(&format!("({name}) S")))
}

#[test]
fn nothing_outlives_its_game() {
    let name = format!("stray{}", std::process::id());
    for runner in runners() {
        drop(start_daemon(&runner, &name));
        assert!(!is_alive(&name));
        let mut session = start_daemon(&runner, &name);
        session.type_line("").unwrap();
        assert_ne!(session.wait().unwrap().1, Pause::Input);
        assert!(!is_alive(&name));
    }
}

#[test]
fn nothing_outlives_a_killed_judge() {
    const ROLE: &str = "ARBITRO_TEST_DAEMON";
    if let Ok(name) = std::env::var(ROLE) {
        let _games = runners().map(|runner| start_daemon(&runner, &name));
        println!("started");
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let (name, scratch) = (
        format!("orphan{}", std::process::id()),
        TempDir::new().unwrap(),
    );
    let mut judge = Command::new(std::env::current_exe().unwrap());
    judge
        .args(["nothing_outlives_a_killed_judge", "--nocapture"])
        .env(ROLE, &name)
        .env("TMPDIR", scratch.path());
    let mut judge = judge
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("started")));
    judge.kill().unwrap();
    judge.wait().unwrap();
    let is_gone = |_| {
        std::thread::sleep(Duration::from_millis(20));
        !is_alive(&name)
    };
    assert!((0..1000).any(is_gone));
}

#[test]
fn scratch_files_are_removed() {
    let code = "import os; os.mkdir('shut', 0o300); open('shut/x', 'w'); print(os.getcwd())";
    let folder = prints(&runner(), &[("a.py", code)]);
    assert!(folder.contains("arbitro-") && !fs::exists(folder.trim()).unwrap());
}

#[test]
fn what_is_harmless_works() {
    let runner = runner();
    for code in [
        "import shutil\nshutil.copy('a.py', 'b.txt'); shutil.copy2('a.py', 'c.txt'); print('done')",
        "import os\nopen('b.txt', 'w'); os.truncate('b.txt', 0); print('done')",
        "import multiprocessing\nwith multiprocessing.Lock(): print('done')",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: print(*pool.map(str, ['done']))",
    ] {
        assert_eq!(prints(&runner, &[("a.py", code)]), "done\n");
    }
}

#[test]
fn dying_of_a_refusal_is_no_crash() {
    let (runner, outside) = (runner(), TempDir::new().unwrap());
    let file = outside.path().join("scores.txt");
    for (name, code) in [
        ("a.py", format!("open({file:?}, 'w')")),
        ("a.py", "import socket; socket.socket()".into()),
        (
            "a.c",
            format!("#include <stdio.h>\nint main() {{ fputc('x', fopen({file:?}, \"w\")); }}"),
        ),
    ] {
        assert!(
            matches!(stop_of(&runner, name, &code), Stop::Lacks { .. }),
            "{code}"
        );
    }
}
