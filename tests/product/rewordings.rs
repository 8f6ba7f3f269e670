//! Correct games in other people's words pass, and none passes once one fact is wrong.
//!
//! In the transcripts, `«right¦wrong»` marks a fact. Each mark gives one twin. One game in unknown
//! words may be too little for a witness, so a twin is either unreadable or wrong on the marked line.

use arbitro::{Verdict, View};

use crate::support::*;

/// The transcript with every fact right but the one at `wrong`, and that fact's line.
fn render(transcript: &str, wrong: Option<usize>) -> (String, Option<usize>) {
    let mut parts = transcript.split('«');
    let (mut text, mut line) = (parts.next().unwrap().to_owned(), None);
    for (index, part) in parts.enumerate() {
        let (fact, rest) = part.split_once('»').unwrap();
        let (truth, lie) = fact.split_once('¦').unwrap();
        if wrong == Some(index) {
            line = Some(text.matches('\n').count() + 1);
        }
        text.extend([if wrong == Some(index) { lie } else { truth }, rest]);
    }
    (text, line)
}

fn hold(game: &str) {
    let table = read(repo(&format!("tests/data/reworded/{game}.txt")));
    let mut failures = Vec::new();
    let entries = Vec::from_iter(table.split("#### ").skip(1));
    assert!(!entries.is_empty());
    for entry in entries {
        let (kind, transcript) = entry.split_once('\n').unwrap();
        let facts = transcript.matches('«').count();
        assert!(facts > 0, "{kind} has no twin");
        for wrong in std::iter::once(None).chain((0..facts).map(Some)) {
            let (text, line) = render(transcript, wrong);
            let judged = arbitro::check(&text);
            let (first, findings) = (&judged[0], judged[0].findings());
            let found = (
                judged.len(),
                first.game(),
                first.verdict(),
                findings.first().map(|finding| finding.line),
            );
            let is_doubted =
                line.is_some() && judged.len() == 1 && first.verdict() == Verdict::Unreadable;
            if !is_doubted
                && found
                    != (
                        1,
                        Some(game),
                        if line.is_some() {
                            Verdict::Wrong
                        } else {
                            Verdict::Pass
                        },
                        line,
                    )
            {
                failures.push(format!(
                    "{kind}, wrong on {line:?}: {found:?} {:?}",
                    findings.first()
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn mastermind() {
    hold("mastermind");
}

#[test]
fn numbers() {
    hold("numbers");
}

#[test]
fn ahorcado() {
    hold("ahorcado");
}

#[test]
fn dardos() {
    hold("dardos");
}

/// Generated games reach the rare scores, such as a 2 that could be taken for the mark of a clash.
#[test]
fn any_darts_score_is_read_in_any_layout() {
    let games =
        arbitro::replay(run("generate dardos --count 300 --seed 8").exits(0).stdout).unwrap();
    let screens = Vec::from_iter(games.iter().map(|game| game.text(View::Screen)));
    assert!(
        screens
            .iter()
            .any(|screen| screen.contains("2 501\n") && screen.contains(" 2\n"))
    );
    let mut failures = Vec::new();
    for layout in [
        "NS", "N(S)", "N_S", "N-S", "N=S", "N (S)", "N[S]", "N S 501", "S N", "N: S/501",
        "('N', S)",
    ] {
        for screen in &screens {
            let reworded =
                String::from_iter(screen.lines().map(|line| laid_out(line, layout) + "\n"));
            if arbitro::check(&reworded)[0].verdict() != Verdict::Pass {
                failures.push(format!(
                    "{layout}: {:?}",
                    arbitro::check(&reworded)[0].findings().first()
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A line of the scoreboard with its nickname at the `N` of `layout` and its score at the `S`.
fn laid_out(line: &str, layout: &str) -> String {
    match line.split_once(' ') {
        Some((nickname, score))
            if line.starts_with(char::is_alphabetic) && score.parse::<u32>().is_ok() =>
        {
            layout.replace('S', score).replace('N', nickname)
        }
        _ => line.into(),
    }
}

/// A rule as long as the word looks like its mask until a letter is hit, which may come late or never.
#[test]
fn a_hangman_mask_is_told_from_a_rule_of_its_length() {
    let late_hit =
        "{game: ahorcado, secret: queso, guesses: ['*', hueso, f, '*', beso, y, f, q, '*', queso]}";
    let generated = run("generate ahorcado --count 10 --seed 8").exits(0).stdout;
    let mut failures = Vec::new();
    for game in [late_hit.to_owned(), generated]
        .into_iter()
        .flat_map(|text| arbitro::replay(text).unwrap())
    {
        let screen = game.text(View::Screen);
        for layout in ["R\nM", "M\nR", "[]R\nTienes: M", "Palabra:\nR\nM\nR"] {
            for (rule, hidden, gap) in [
                ('_', "*", ""),
                ('_', "_", " "),
                ('_', "_", ""),
                ('*', "-", ""),
                ('-', "_", " "),
            ] {
                let drawn = |reveals: bool| {
                    String::from_iter(screen.lines().map(|line| {
                        let Some((_, mask)) = line.split_once("Palabra a acertar :") else {
                            return format!("{line}\n");
                        };
                        let cell = |c: char| {
                            if c == '*' || !reveals {
                                hidden.into()
                            } else {
                                c.to_string()
                            }
                        };
                        let cells = Vec::from_iter(mask.chars().map(cell));
                        layout
                            .replace('R', &rule.to_string().repeat(cells.len()))
                            .replace('M', &cells.join(gap))
                            + "\n"
                    }))
                };
                let (right, never_revealed) = (drawn(true), drawn(false));
                let verdict = |text: &str| arbitro::check(text)[0].verdict();
                if verdict(&right) != Verdict::Pass
                    || right != never_revealed && verdict(&never_revealed) == Verdict::Pass
                {
                    failures.push(format!(
                        "{layout:?} {rule}{hidden}{gap}: {:?}",
                        arbitro::check(&right)[0].findings().first()
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn hangman_facts_that_touch_their_labels_are_read() {
    let games =
        arbitro::replay(run("generate ahorcado --count 40 --seed 8").exits(0).stdout).unwrap();
    let mut failures = Vec::new();
    for screen in games.iter().map(|game| game.text(View::Screen)) {
        for (layout, sign, gap) in [
            ("Palabra a acertar{}", "*", ""),
            ("Palabra{}", "*", ""),
            ("PALABRA:{}SUERTE", "*", ""),
            ("La palabra es{}ahora", "*", ""),
            ("Palabra{}", "_", " "),
            ("La palabra es{}", "-", " "),
            ("Palabra{}", ".", ""),
        ] {
            let drawn = |mask: String| {
                Vec::from_iter(mask.replace('*', sign).chars().map(String::from)).join(gap)
            };
            let joined = |mask_of: fn(&str) -> String, list_of: fn(&str) -> String| {
                String::from_iter(screen.lines().map(|line| {
                    let fact = line
                        .split_once(':')
                        .map(|(label, fact)| (label.trim(), fact.trim()));
                    match fact {
                        Some(("Palabra a acertar", mask)) => {
                            layout.replace("{}", &drawn(mask_of(mask))) + "\n"
                        }
                        Some(("Letras utilizadas", list)) => {
                            format!("Letras utilizadas{}\n", list_of(list))
                        }
                        _ => format!("{line}\n"),
                    }
                }))
            };
            let right = joined(str::to_owned, str::to_owned);
            let never_revealed = joined(|mask| "*".repeat(mask.chars().count()), str::to_owned);
            let strays_listed =
                joined(str::to_owned, |list| list.replace(char::is_alphabetic, "þ"));
            assert!(right.contains("Letras utilizadas") && !right.contains("acertar :"));
            if arbitro::check(&right)[0].verdict() != Verdict::Pass {
                failures.push(format!(
                    "{layout}: {:?}",
                    arbitro::check(&right)[0].findings().first()
                ));
            }
            for wrong in [never_revealed, strays_listed]
                .iter()
                .filter(|wrong| **wrong != right)
            {
                if arbitro::check(wrong)[0].verdict() == Verdict::Pass {
                    failures.push(format!("{layout}: a wrong game passes\n{wrong}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_game_too_short_to_learn_from_is_never_wrong() {
    let secrets =
        "Jugador 1, tu secreto: 1895\nJugador 2, tu secreto: 8195\nJugador 3, tu secreto: 9238\n";
    let text = format!(
        "¿Cuántos son? 3\n{secrets}Turno del jugador 1. Tu intento: 8195\n¡El jugador 1 ha ganado!\n"
    );
    assert_ne!(arbitro::check(text)[0].verdict(), Verdict::Wrong);
}
