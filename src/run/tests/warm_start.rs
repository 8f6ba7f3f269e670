//! A game forked from a server behaves as one started from nothing.

use super::*;

const SEEDED: Entropy = Entropy::Seeded(1);

/// Plays forked games and then fresh ones, which must all go alike. Returns one of them.
fn alike_both_ways(program: &Program, lines: &[&str]) -> (Vec<String>, Pause) {
    let games = [(); 3].map(|()| play(program, SEEDED, lines));
    assert!(program.start_afresh_from_now(), "{games:?} were not forked");
    let fresh = play(program, SEEDED, lines);
    assert!(
        games.iter().all(|game| *game == fresh),
        "{games:?} differ from {fresh:?}"
    );
    fresh
}

#[test]
fn python_sees_itself_as_the_main_program() {
    let code = "import os, sys, random as r\nimport ayuda\n\
        print(__name__, os.path.basename(__file__), sys.argv == [__file__], __doc__, ayuda.NAME)\n\
        print(sys.path[0] == os.path.dirname(__file__), [name for name in dir() if name[0] != '_'])\n\
        print(sys.modules['__main__'].r is r, sys.stdin.isatty())\nexit(3)";
    let program = try_build(
        &runner(),
        &[
            ("main.py", code),
            ("ayuda.py", "print('hola'); NAME = __name__"),
        ],
    );
    let (turns, pause) = alike_both_ways(&program.unwrap(), &[]);
    assert_eq!(
        turns,
        ["hola\n__main__ main.py True None ayuda\nTrue ['ayuda', 'os', 'r', 'sys']\nTrue True\n"]
    );
    assert_eq!(pause, Pause::Ended(Stop::Exited(3)));
}

#[test]
fn python_loses_none_of_its_last_words() {
    let runner = runner();
    for ending in [
        "",
        "sys.exit()",
        "quit()",
        "sys.stdout.close()",
        "sys.exit('adiós')",
    ] {
        let program = build(
            &runner,
            "a.py",
            &format!("import sys\nprint('fin', end='')\n{ending}"),
        );
        assert!(
            alike_both_ways(&program, &[]).0[0].starts_with("fin"),
            "{ending}"
        );
    }
    let destructor = "class A:\n def __del__(self): print('fin')\na = A()";
    assert_eq!(prints(&runner, &[("a.py", destructor)]), "fin\n");
}

#[test]
fn a_traceback_shows_only_the_students_code() {
    let (turns, pause) = alike_both_ways(
        &build(&runner(), "a.py", "def f(n): 1 / n\nf(int(input()))"),
        &["0"],
    );
    assert_eq!(turns[1].matches("File ").count(), 2, "{turns:?}");
    assert!(matches!(pause, Pause::Ended(Stop::Crashed { .. })));
}

#[test]
fn a_file_named_like_a_standard_module_is_still_the_one_imported() {
    let files = [
        ("main.py", "import random\nprint('fin')"),
        ("bisect.py", "print('mine')\nbisect = None"),
    ];
    assert_eq!(prints(&runner(), &files), "mine\nfin\n");
}

#[test]
fn a_game_finds_the_terminal_as_new() {
    let code = r#"#include <fcntl.h>
        #include <stdio.h>
        #include <termios.h>
        int games;
        int main() {
            struct termios modes;
            tcgetattr(0, &modes);
            printf("%d %d %d", games++, !!(modes.c_lflag & ECHO), fcntl(0, F_GETFL) & O_NONBLOCK);
            fflush(stdout);
            char first;
            read(0, &first, 1);
            modes.c_lflag &= ~ECHO;
            tcsetattr(0, TCSANOW, &modes);
            fcntl(0, F_SETFL, O_NONBLOCK);
            putchar(first);
        }"#;
    let (turns, _) = alike_both_ways(&build(&runner(), "a.c", code), &["unread"]);
    assert_eq!(turns, ["0 1 0", "unread\nu"]);
}

#[test]
fn a_game_left_waiting_does_not_disturb_the_next() {
    let (turns, pause) = alike_both_ways(
        &build(&runner(), "a.py", "while 1: print(input('> '))"),
        &["a"],
    );
    assert_eq!(
        (turns, pause),
        (vec!["> ".into(), "a\na\n> ".into()], Pause::Input)
    );
}

#[test]
fn each_game_has_its_own_processor_time() {
    let runner = runner_with(Limits {
        cpu_seconds: 0.5,
        ..Limits::default()
    });
    let code = "import os\nwhile sum(os.times()[:2]) < 0.2: pass";
    let program = build(&runner, "a.py", code);
    assert_eq!(
        [(); 4].map(|()| play(&program, SEEDED, &[]).1),
        [FINISHED; 4]
    );
}

#[test]
fn a_game_that_kills_its_group_or_leaves_a_child_spoils_no_other() {
    let runner = runner();
    for (body, survives) in [("kill(0, 9);", false), ("if (!fork()) pause();", true)] {
        let program = build(
            &runner,
            "a.c",
            &format!("int main() {{ puts(\"a\"); {body} }}"),
        );
        let (turns, pause) = alike_both_ways(&program, &[]);
        assert_eq!((turns, pause == FINISHED), (vec!["a\n".into()], survives));
    }
}

#[test]
fn output_that_only_the_end_of_python_would_flush_is_not_lost() {
    let held = "import sys
class Held:
    text = ''
    def write(self, text): self.text += text
    def flush(self): sys.__stdout__.write(self.text); self.text = ''
sys.stdout = Held()
print('done')";
    let unclosed = "out = open(1, 'w', closefd=False)\ndef say(): out.write('done')\nsay()";
    for code in [held, unclosed] {
        let program = build(&runner(), "a.py", code);
        assert_eq!(output_of(&program, Entropy::Seeded(1)).trim(), "done");
        assert!(program.start_afresh_from_now());
    }
}
