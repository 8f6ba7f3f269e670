//! Real programs, built and played in the real sandbox.

mod building;
mod endings;
mod entries;
mod entropy;
mod guards;
mod habits;
mod other_languages;
mod waiting;
mod warm_start;

use std::fs;

use tempfile::TempDir;

use super::*;

fn runner_with(limits: Limits) -> Runner {
    Runner::new(Languages::default(), limits, Fallback::Refuse).unwrap()
}

/// A runner of its own for each test, since a static one would never remove its files.
fn runner() -> Runner {
    runner_with(Limits::default())
}

fn submission(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, content) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    dir
}

fn try_build(runner: &Runner, files: &[(&str, impl AsRef<[u8]>)]) -> Result<Program, NotRunnable> {
    let dir = submission(files);
    runner.build(runner.identify(dir.path(), None, &[])?)
}

fn build(runner: &Runner, name: &str, code: &str) -> Program {
    try_build(runner, &[(name, code)]).unwrap()
}

/// What was shown before each line was typed and after the last, and how things stood then.
fn play(program: &Program, entropy: Entropy, lines: &[&str]) -> (Vec<String>, Pause) {
    let mut session = program.start(entropy).unwrap();
    let (mut turns, mut lines) = (Vec::new(), lines.iter());
    loop {
        let (output, pause) = session.wait().unwrap();
        turns.push(String::from_utf8_lossy(&output).replace('\r', ""));
        match lines.next().filter(|_| pause == Pause::Input) {
            Some(line) => session.type_line(line).unwrap(),
            None => return (turns, pause),
        }
    }
}

const FINISHED: Pause = Pause::Ended(Stop::Exited(0));

/// The output of a program that must end well without asking anything.
fn output_of(program: &Program, entropy: Entropy) -> String {
    let (turns, pause) = play(program, entropy, &[]);
    assert_eq!(pause, FINISHED, "{turns:?}");
    turns.concat()
}

fn prints(runner: &Runner, files: &[(&str, impl AsRef<[u8]>)]) -> String {
    output_of(&try_build(runner, files).unwrap(), Entropy::Seeded(1))
}

fn stop_of(runner: &Runner, name: &str, code: &str) -> Stop {
    match play(&build(runner, name, code), Entropy::Seeded(1), &[]) {
        (_, Pause::Ended(stop)) => stop,
        (turns, Pause::Input) => panic!("{code} asks for input after {turns:?}"),
    }
}

/// Checks a program that answers each number with `<double>`, or with nothing if it is odd.
fn assert_doubles(program: &Program) {
    let numbers: Vec<_> = (10..40).map(|number| number.to_string()).collect();
    let (turns, pause) = play(
        program,
        Entropy::Seeded(1),
        &numbers.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    assert_eq!(pause, Pause::Input, "{turns:?}");
    for (number, turn) in (10..).zip(&turns[1..]) {
        let answers: Vec<u32> = turn
            .split('<')
            .skip(1)
            .filter_map(|rest| rest.split('>').next()?.parse().ok())
            .collect();
        let expected: Vec<u32> = (number % 2 == 0)
            .then_some(2 * number)
            .into_iter()
            .collect();
        assert_eq!(answers, expected, "{turns:?}");
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Program")
    }
}

/// A runner as it would be on a machine that offers less.
fn weakened(limits: Limits, weaken: impl Fn(linux::Means) -> linux::Means) -> Runner {
    let mut runner = runner_with(limits);
    let sandbox = std::sync::Arc::get_mut(&mut runner.sandbox).unwrap();
    sandbox.adopt(weaken(sandbox.means));
    runner
}
