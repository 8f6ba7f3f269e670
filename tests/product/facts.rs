//! Changing or deleting any one fact of a finished game makes `check` fail on that line.

use arbitro::{Replay, Verdict, View};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::properties::seeded;
use crate::support::*;

fn generated(game: &str, seed: u64, count: usize) -> Vec<Replay> {
    arbitro::replay(
        run(&format!("generate {game} --count {count} --seed {seed}"))
            .exits(0)
            .stdout,
    )
    .unwrap()
}

/// The line with its `nth` number changed.
fn bump(line: &str, nth: usize) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let starts = line
        .match_indices(is_digit)
        .map(|(at, _)| at)
        .filter(|at| !line[..*at].ends_with(is_digit));
    let start = starts.into_iter().nth(nth).unwrap();
    let end = line[start..]
        .find(|letter| !is_digit(letter))
        .map_or(line.len(), |length| start + length);
    format!(
        "{}{}{}",
        &line[..start],
        line[start..end].parse::<u32>().unwrap() + 1,
        &line[end..]
    )
}

/// The line naming another player in place of its first, in a game of two or more.
fn other_player(line: &str) -> String {
    let at = line.find(|letter: char| letter.is_ascii_digit()).unwrap();
    format!(
        "{}{}{}",
        &line[..at],
        if &line[at..=at] == "1" { 2 } else { 1 },
        &line[at + 1..]
    )
}

/// Each kind of fact on a line, with the line as it would be if that fact were wrong.
fn falsehoods(game: &Replay, lines: &[&str], index: usize) -> Vec<(&'static str, String)> {
    let line = lines[index];
    let starts = |prefix| line.trim_start().starts_with(prefix);
    match game.game() {
        "mastermind" if starts("Tu propuesta") => {
            // A guess with a repeated digit has more than one accepted answer.
            let guess = &line["Tu propuesta ( ".len()..][..4];
            let repeats = guess.chars().any(|digit| guess.matches(digit).count() > 1);
            let misplaced = (!repeats).then(|| ("misplaced", bump(line, 2)));
            misplaced
                .into_iter()
                .chain([("exact", bump(line, 1))])
                .collect()
        }
        "mastermind" if starts("Felicitaciones") => vec![("attempts", bump(line, 0))],
        "numbers" if line.contains("BIEN") => {
            vec![("exact", bump(line, 0)), ("misplaced", bump(line, 1))]
        }
        "numbers" if starts("NINGUNO") => vec![("none", "0 BIEN, 1 REGULAR".into())],
        "numbers" if starts("Gana") => vec![("winner", other_player(line))],
        // Any player may start, and an invalid guess may lose the turn.
        "numbers"
            if line.contains("adivina")
                && ["BIEN", "NINGUNO"]
                    .iter()
                    .any(|word| lines[index - 1].contains(word)) =>
        {
            vec![("player", other_player(line))]
        }
        "dardos" if starts("Gana") => {
            let mut names = lines[0].rsplit(' ').take(2);
            let winner = game.winner().unwrap();
            let both_zero = lines[index - 2..index]
                .iter()
                .all(|score| score.ends_with(" 0"));
            let loser = names
                .find(|name| name.to_lowercase() != winner.to_lowercase())
                .filter(|_| !both_zero);
            Vec::from_iter(loser.map(|loser| ("winner", format!("Gana {loser}! Felicitaciones."))))
        }
        "dardos"
            if line.starts_with(char::is_uppercase)
                && line.ends_with(char::is_numeric)
                && !starts("Error") =>
        {
            let (nickname, score) = line.split_once(' ').unwrap();
            vec![
                ("score", format!("{nickname} {}", bump(score, 0))),
                ("nickname", format!("XYZ {score}")),
            ]
        }
        "ahorcado" if starts("Fallos") => vec![("misses", bump(line, 0))],
        "ahorcado" if starts("Palabra a acertar") => {
            let (label, mask) = line.split_once(':').unwrap();
            let shown = mask
                .contains('*')
                .then(|| ("mask-shows", line.replacen('*', "w", 1)));
            let hidden = mask.contains(char::is_alphabetic);
            let hidden = hidden.then(|| {
                (
                    "mask-hides",
                    format!("{label}:{}", mask.replacen(char::is_alphabetic, "*", 1)),
                )
            });
            shown.into_iter().chain(hidden).collect()
        }
        "ahorcado" if starts("Letras utilizadas") => {
            let unused = "wkxzqjhg".chars().find(|letter| {
                !line
                    .to_lowercase()
                    .split(':')
                    .nth(1)
                    .unwrap()
                    .contains(*letter)
            });
            Vec::from_iter(unused.map(|letter| ("used", format!("{} {letter} ", line.trim_end()))))
        }
        "ahorcado" if starts("Has ganado") => vec![("ending", line.replace("ganado", "perdido"))],
        "ahorcado" if starts("Has perdido") => vec![("ending", line.replace("perdido", "ganado"))],
        "ahorcado" if line == "     o   |" => vec![("head", "         |".into())],
        "ahorcado" if line == "    /|\\  |" => vec![("arm", "    /|   |".into())],
        "ahorcado" if line == "     |   |" && lines[index - 1].contains('o') => {
            vec![("trunk", "    /|   |".into())]
        }
        _ => Vec::new(),
    }
}

/// Falsifies one fact of each kind in each game, and returns the kinds tried.
fn falsify(game: &str, seed: u64, pick: Index) -> Vec<&'static str> {
    let mut tried = Vec::new();
    for replay in generated(game, seed, 12) {
        let lines: Vec<&str> = replay.text(View::Screen).lines().collect();
        let mut by_kind = std::collections::BTreeMap::<_, Vec<_>>::new();
        for index in 0..lines.len() {
            for (kind, line) in falsehoods(&replay, &lines, index) {
                by_kind.entry(kind).or_default().push((index, line));
            }
        }
        for (kind, places) in by_kind {
            let (index, line) = pick.get(&places);
            let mut changed = lines.clone();
            changed[*index] = line;
            let text = changed.join("\n") + "\n";
            let judged = arbitro::check(&text).remove(0);
            let found = (
                judged.verdict(),
                judged.findings().first().map(|finding| finding.line),
            );
            assert_eq!(
                found,
                (Verdict::Wrong, Some(index + 1)),
                "{kind} as {line:?}: {:?}\n{text}",
                judged.findings()
            );

            if [
                "misplaced",
                "none",
                "attempts",
                "winner",
                "score",
                "misses",
                "mask-shows",
                "used",
            ]
            .contains(&kind)
            {
                changed.remove(*index);
                let text = changed.join("\n") + "\n";
                let judged = arbitro::check(&text).remove(0);
                let verdict = judged.verdict();
                // The hangman text shows no last screen, and a first one has no misses or letters to tell,
                // so what those lack is only wording.
                let is_first_screen = lines[1..*index]
                    .iter()
                    .all(|line| !line.contains("Introduce"));
                let is_last_screen = lines[*index..]
                    .iter()
                    .all(|line| !line.contains("Introduce"));
                if game == "ahorcado" && (is_last_screen || is_first_screen && kind != "mask-shows")
                {
                    assert_eq!(
                        (verdict, judged.notes().len()),
                        (Verdict::Pass, 1),
                        "{text}"
                    );
                    tried.push(kind);
                    continue;
                }
                assert_ne!(
                    verdict,
                    Verdict::Pass,
                    "without line {}, {:?}:\n{text}",
                    index + 1,
                    lines[*index]
                );
            }
            tried.push(kind);
        }
    }
    tried.sort_unstable();
    tried.dedup();
    tried
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn mastermind(seed: u64, pick: Index) {
        assert_eq!(falsify("mastermind", seed, pick), ["attempts", "exact", "misplaced"]);
    }

    #[test]
    fn numbers(seed: u64, pick: Index) {
        assert_eq!(falsify("numbers", seed, pick), ["exact", "misplaced", "none", "player", "winner"]);
    }

    #[test]
    fn dardos(seed: u64, pick: Index) {
        assert_eq!(falsify("dardos", seed, pick), ["nickname", "score", "winner"]);
    }

    #[test]
    fn ahorcado(seed: u64, pick: Index) {
        let kinds = ["arm", "ending", "head", "mask-hides", "mask-shows", "misses", "trunk", "used"];
        assert_eq!(falsify("ahorcado", seed, pick), kinds);
    }

    #[test]
    fn generated_games_pass_a_strict_check(seed: u64) {
        let desk = Desk::new();
        for replay in GAMES.into_iter().flat_map(|game| generated(game, seed, 25)) {
            desk.write(&format!("games/{}.txt", replay.name()), replay.text(View::Screen));
        }
        assert_eq!(desk.run("check games --strict --format json").exits(0).json_lines().len(), 100);
    }
}
