//! Typing a proof's lines into the student's own program, outside the judge, shows the stated mistake.

use std::process::Command;

use arbitro::View;

use super::*;

/// The wrong Python programs of the gallery whose secret, if they draw one, can be fixed by a variable.
fn wrong_programs(game: &str) -> Vec<String> {
    let table = read(repo("fixtures/gallery/expected.tsv"));
    let rows = table.lines().map(|line| Vec::from_iter(line.split('\t')));
    let wrong = rows.filter(|row| row[0] == game && row[2..6] == ["python", "-", "wrong", "wrong"]);
    let paths = wrong.map(|row| repo(&format!("fixtures/gallery/{game}/{}.py", row[1])));
    paths
        .filter(|path| {
            std::path::Path::new(path).is_file()
                && (game != "mastermind" || draw(&read(path)).is_some())
        })
        .collect()
}

/// The line that draws the secret as a string, and the name that it is given.
fn draw(source: &str) -> Option<(&str, &str)> {
    let line = source
        .lines()
        .find(|line| line.contains(".join(random.sample("))?;
    Some((line, line.split_once(" = ")?.0))
}

fn squeezed(text: &str) -> String {
    String::from_iter(anstream::adapter::strip_str(text).flat_map(str::split_whitespace))
}

fn replay_proofs(game: &str) {
    let (desk, paths) = (Desk::new(), wrong_programs(game));
    let results = desk
        .run_with(
            &format!("grade {game} --single --format json"),
            &Vec::from_iter(paths.iter().map(|path| &**path)),
        )
        .exits(0)
        .json();
    let mut proofs = 0;
    for path in &paths {
        let id = std::path::Path::new(path)
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        for proof in items(&student(&results, id)["mistakes"])
            .iter()
            .map(|mistake| &mistake["proof"])
            .filter(|proof| proof.is_object())
        {
            let mut source = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
            if let Some(preparation) = proof["preparation"]["en"].as_str() {
                let secret = preparation
                    .split(|sign: char| !sign.is_ascii_digit())
                    .find(|word| !word.is_empty())
                    .unwrap();
                let (line, name) = draw(&source).unwrap();
                source = source.replace(line, &format!("{name} = '{secret}'"));
            }
            let typed = strings(&proof["typed"]);
            // As on a terminal, what is typed is shown, and the program stops where it would wait.
            let terminal = "import builtins, getpass, os, sys\n\
                def ask(prompt=''):\n    print(prompt, end='')\n    line = sys.stdin.readline()\n    print(line, end='', flush=True)\n    \
                return line[:-1] if line else os._exit(0)\n\
                builtins.input = getpass.getpass = ask\nos.system = lambda _: 0\n\
                exec(open('program.py', encoding='utf-8-sig').read(), {'__name__': '__main__'})";
            desk.write("program.py", source)
                .write("terminal.py", terminal)
                .write("typed", typed.join("\n") + "\n");
            let ran = Ran::of(
                Command::new("sh")
                    .args(["-c", "python3 terminal.py <typed"])
                    .current_dir(desk.path("")),
            );
            let steps = items(&proof["steps"]);
            let text = |step: &Value, key: &str| step[key].as_str().unwrap_or_default().to_owned();
            let shown = String::from_iter(
                steps
                    .iter()
                    .map(|step| text(step, "typed") + &text(step, "actual")),
            );
            assert_eq!(squeezed(&ran.stdout), squeezed(&shown), "{id}: {ran:?}");

            let marked = steps.last().unwrap();
            let value = |key: &str| {
                let bytes = items(marked.get(format!("{key}_mark"))?);
                Some(
                    text(marked, key)[bytes[0].as_u64()? as usize..bytes[1].as_u64()? as usize]
                        .to_owned(),
                )
            };
            assert!(
                marked["wrong"] == true
                    && (marked["in_words"].is_object() || value("expected") != value("actual")),
                "{id}: {marked}"
            );
            if let Some(scenario) = proof["scenario"].as_str() {
                let right = squeezed(arbitro::replay(scenario).unwrap()[0].text(View::Stdout));
                let expected = String::from_iter(
                    steps[..steps.len() - 1]
                        .iter()
                        .map(|step| text(step, "expected")),
                );
                assert!(right.starts_with(&squeezed(&expected)), "{id}: {proof}");
            }
            proofs += 1;
        }
    }
    assert!(proofs >= 5, "only {proofs} proofs");
}

#[test]
fn mastermind() {
    replay_proofs("mastermind");
}

#[test]
fn numbers() {
    replay_proofs("numbers");
}

#[test]
fn ahorcado() {
    replay_proofs("ahorcado");
}

#[test]
fn dardos() {
    replay_proofs("dardos");
}
