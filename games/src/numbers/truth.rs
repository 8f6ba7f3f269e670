//! What a correct program shows after each line of a game of Numbers.

use super::faults::Faulty;
use super::rules::{Board, Laws, MOST_PLAYERS, Rules, Step};
use super::wording::say_counts;
use super::{COUNTS, SECRETS, TURNS, WINNING, starter};
use crate::codebook::{count, counts};
use crate::prelude::*;
use crate::{Code, Codebook, Counts, Hidden, Setup, Space, Start};

static EXACT: FactSpec = count(
    true,
    Phrase("las cifras BIEN", "the digits in place"),
    &COUNTS,
);
static MISPLACED: FactSpec = count(
    false,
    Phrase("las cifras REGULAR", "the digits in another place"),
    &COUNTS,
);
static GUESSER: FactSpec = FactSpec::new(
    "guesser",
    Phrase("a quién le toca", "whose turn it is"),
    &TURNS,
);
static WINNER: FactSpec = FactSpec {
    labels: &["win"],
    is_closing: true,
    ..FactSpec::new("winner", Phrase("quién gana", "who wins"), &WINNING)
};
static RESULT: FactSpec = FactSpec::new(
    "ending",
    Phrase("que alguien ha ganado", "that somebody has won"),
    &WINNING,
);
static REFUSAL: FactSpec = FactSpec {
    carries_on: true,
    ..FactSpec::new(
        "refusal",
        Phrase(
            "un aviso ante un número no válido",
            "a message about an invalid number",
        ),
        &SECRETS,
    )
};

impl Codebook for Faulty {
    fn space(&self) -> Space {
        self.rules().space
    }

    fn facts(&self) -> [&'static FactSpec; 2] {
        [&EXACT, &MISPLACED]
    }

    fn answer(&self, secret: Code, guess: Code, _: Counts) -> (Counts, bool) {
        (self.score(secret, guess), secret == guess)
    }
}

/// A program for two may never ask how many play, and any player may begin.
pub(super) fn starts(typed: &[Option<&str>], rules: &Rules) -> Vec<Start> {
    let count_of = |line: &str| {
        line.parse()
            .ok()
            .filter(|count| (2..=MOST_PLAYERS).contains(count))
    };
    // Where a secret is as short as a count, the correct program's order settles which comes first.
    let is_count = |(line, at): &(&str, usize)| {
        line.len() <= 2 && (*at == 0 || line.len() < rules.space.length.into())
    };
    let asked: Vec<&str> = typed
        .iter()
        .map_while(|line| *line)
        .zip(0..)
        .take_while(is_count)
        .map(|(line, _)| line)
        .collect();
    let (players, mut lead, mut lead_lines) = match asked
        .iter()
        .zip(1..)
        .find_map(|(line, lines)| Some((count_of(line)?, lines)))
    {
        Some((players, lines)) => (
            players,
            asked[..lines].iter().map(|line| line.to_string()).collect(),
            lines,
        ),
        None if typed.is_empty() => return vec![Start::default()],
        None => (2, vec!["2".into()], 0),
    };
    let unseen = typed[lead_lines..]
        .iter()
        .take(players)
        .take_while(|line| line.is_none())
        .count();
    let hidden: Vec<Hidden> = (0..unseen)
        .map(|secret| Hidden {
            secret,
            lead: Some(lead.len() + secret),
        })
        .collect();
    let any: Code = rules
        .space
        .allowed()
        .take(rules.space.length.into())
        .collect();
    lead.extend(hidden.iter().map(|_| any.to_string()));
    lead_lines += unseen;
    let start = |first: usize| Start {
        setup: Setup {
            first: (first > 1).then(|| first.to_string()),
            ..Setup::default()
        },
        lead: lead.clone(),
        lead_lines,
        terms: Terms::default(),
        hidden: hidden.clone(),
    };
    (1..=players).map(start).collect()
}

/// How many play, and the lines of the lead that are secrets.
pub(super) fn players_and_secrets(start: &Start) -> (usize, &[String]) {
    let (counts, secrets) = start.lead.split_at(start.lead.len() - start.hidden.len());
    (
        counts
            .last()
            .and_then(|count| count.parse().ok())
            .unwrap_or(2),
        secrets,
    )
}

pub(super) fn truth(laws: &Faulty, start: &Start, moves: &[&str], explains: bool) -> Vec<Truth> {
    let (players, unseen) = players_and_secrets(start);
    let mut secrets: Vec<Code> = unseen
        .iter()
        .filter_map(|secret| laws.secret(secret))
        .collect();
    // The text does not say how more than two take turns.
    let mut is_unsure = players > 2;
    let mut truths = vec![Truth {
        is_unsure,
        ..Truth::new(Stake::risks(&SECRETS))
    }];
    let mut moves = moves.iter();
    while secrets.len() < players {
        let Some(line) = moves.next() else {
            return truths;
        };
        let mut truth = Truth {
            is_unsure,
            ..Truth::new(Stake::risks(&SECRETS))
        };
        match laws.secret(line) {
            Some(secret) => {
                secrets.push(secret);
                truth.why = why!(
                    explains,
                    "{line} es un secreto válido.",
                    "{line} is a valid secret."
                );
            }
            None => {
                // The program may check the secrets once it has them all.
                let refusal = refusal(laws.rules(), line, Stake::tests(&SECRETS), explains);
                truth.facts.push(Fact {
                    within: players - secrets.len() - 1,
                    ..refusal
                });
                (truth.is_bad_input, truth.is_unsure, is_unsure) = (true, true, true);
            }
        }
        truths.push(truth);
    }
    let mut board = Board::new(secrets, starter(&start.setup, players).unwrap_or_default());
    let mut guesses = 0;
    while !board.is_won {
        let guesser = board.guesser + 1;
        let why = why!(
            explains,
            "Le toca al jugador {guesser}.",
            "It is player {guesser}'s turn."
        );
        let turn = Fact::new(
            &GUESSER,
            Value::Player(board.guesser),
            Stake::risks(&TURNS),
            why,
        );
        truths.last_mut().into_iter().for_each(|truth| {
            truth.facts.push(Fact {
                due: Due::Never,
                ..turn.clone()
            })
        });
        let Some(line) = moves.next() else { break };
        truths.push(Truth {
            is_unsure,
            ..guess(laws, &mut board, line, guesses, explains)
        });
        guesses += 1;
    }
    truths
}

fn refusal(rules: &Rules, line: &str, stake: Stake, explains: bool) -> Fact {
    let (length, allowed) = (rules.space.length, rules.space.allowed().collect::<Code>());
    let why = why!(
        explains,
        "{line} no vale, y hay que avisar: un número tiene {length} cifras distintas de entre {allowed}.",
        "{line} is not valid, and the program must say so: a number has {length} distinct digits out of {allowed}."
    );
    Fact::new(&REFUSAL, Value::Message("error"), stake, why)
}

fn guess(
    laws: &Faulty,
    board: &mut Board,
    line: &str,
    earlier_guesses: usize,
    explains: bool,
) -> Truth {
    let (guesser, against) = (
        board.guesser + 1,
        laws.scored_against(board.guesser, board.secrets.len()),
    );
    let (owner, secret) = (against + 1, board.secrets[against]);
    let course = Stake::risks(&WINNING).resting_on(&COUNTS);
    let mut truth = Truth {
        scored_against: Some(against),
        ..Truth::new(course)
    };
    match board.enter(laws, line) {
        Step::Refused { .. } => {
            truth
                .facts
                .push(refusal(laws.rules(), line, Stake::risks(&TURNS), explains));
            (truth.is_bad_input, truth.scored_against) = (true, None);
        }
        Step::Scored(guess, score) => {
            truth.why = why!(
                explains,
                "Contra {secret}, el número del jugador {owner}, {guess} da {}.",
                "Against {secret}, player {owner}'s number, {guess} gives {}.",
                say_counts(score)
            );
            truth.facts.extend(counts(laws.facts(), score, &truth.why));
        }
        Step::Won(guess) => {
            truth.why = why!(
                explains,
                "{guess} es el número del jugador {owner}: gana el jugador {guesser}.",
                "{guess} is player {owner}'s number: player {guesser} wins."
            );
            let winner = Fact::new(
                &WINNER,
                Value::Player(guesser - 1),
                course,
                truth.why.clone(),
            );
            let result = Fact::new(&RESULT, Value::Message("win"), course, truth.why.clone());
            truth.facts = vec![
                Fact {
                    due: Due::Never,
                    ..winner
                },
                result,
            ];
            truth.course = course.proving(&WINNING);
            if earlier_guesses > 0 {
                truth.course = truth.course.proving(&TURNS);
            }
            (truth.outcome, truth.reveals_secret) = (Outcome::Won, true);
        }
    }
    truth
}
