//! What a correct program shows after each line of a game of darts.

use super::rules::{Board, DARTS_PER_TURN, Laws, Throw, TurnEnd, nickname};
use super::{BAD_THROWS, BOUNCE, ENDING, NICKNAMES, SCORING};
use crate::Start;
use crate::prelude::*;

const ROUND: usize = 2 * DARTS_PER_TURN;

const fn score(id: &'static str) -> FactSpec {
    FactSpec {
        is_core: true,
        carries_on: true,
        ..FactSpec::new(id, Phrase("los puntajes", "the scores"), &SCORING)
    }
}

const fn nickname_fact(id: &'static str) -> FactSpec {
    FactSpec::new(id, Phrase("los apodos", "the nicknames"), &NICKNAMES)
}

static SCORES: [FactSpec; 2] = [score("score-1"), score("score-2")];
static SHOWN_NAMES: [FactSpec; 2] = [nickname_fact("nickname-1"), nickname_fact("nickname-2")];
static WINNER: FactSpec = FactSpec {
    labels: &["win"],
    is_closing: true,
    ..FactSpec::new("winner", Phrase("quién gana", "who wins"), &ENDING)
};
static RESULT: FactSpec = FactSpec::new(
    "ending",
    Phrase("cómo acaba la partida", "how the game ends"),
    &ENDING,
);
static COMPLAINT: FactSpec = FactSpec {
    carries_on: true,
    ..FactSpec::new(
        "complaint",
        Phrase(
            "un aviso ante un lanzamiento erróneo",
            "a message about a bad throw",
        ),
        &BAD_THROWS,
    )
};

/// The names come on one line, or on one each. Lines before them were refused.
pub(super) fn start(typed: &[Option<&str>]) -> Option<Start> {
    let names = typed
        .iter()
        .map_while(|line| line.filter(|line| Throw::parse_unchecked(line).is_none()));
    let words: Vec<Vec<&str>> = names
        .take(5)
        .map(|line| line.split_whitespace().collect())
        .collect();
    let (names, lead, lead_lines) = match &words[..] {
        [] if typed.is_empty() => return Some(Start::default()),
        [first, second, ..] if first.len() == 1 && second.len() == 1 => (
            [first[0], second[0]],
            vec![[first[0], second[0]].join(" ")],
            2,
        ),
        _ => {
            let at = words.iter().position(|words| words.len() == 2)?;
            (
                [words[at][0], words[at][1]],
                typed[..=at]
                    .iter()
                    .flatten()
                    .map(|line| line.to_string())
                    .collect(),
                at + 1,
            )
        }
    };
    let mut aliases = names.map(|name| vec![name.into(), nickname(name)]);
    if aliases[0][1] == aliases[1][1] {
        aliases[1][1].push('2');
    }
    Some(Start {
        lead,
        lead_lines,
        terms: Terms {
            names: aliases.into(),
            word: None,
        },
        ..Start::default()
    })
}

struct Teller<'a, L> {
    laws: &'a L,
    names: [&'a str; 2],
    nicknames: [String; 2],
    explains: bool,
}

pub(super) fn truth(laws: &impl Laws, start: &Start, moves: &[&str], explains: bool) -> Vec<Truth> {
    let [first, second] = &start.terms.names[..] else {
        return vec![Truth::new(Stake::risks(&NICKNAMES))];
    };
    let names = [&*first[0], &*second[0]];
    let teller = Teller {
        laws,
        names,
        nicknames: laws.nicknames(names),
        explains,
    };
    let mut board = Board::new(laws.rules());
    let mut truths = vec![teller.opening()];
    for line in moves {
        let before = board;
        let step = board.enter(laws, line);
        let why = why!(
            explains,
            "«{line}» es un lanzamiento válido.",
            "\"{line}\" is a valid throw."
        );
        let mut truth = Truth {
            why,
            ..Truth::new(Stake::risks(&SCORING))
        };
        if step.is_bad {
            truth = teller.complaint(line, before.darts_left_in_round() - 1);
        } else if let Some(turn) = step.turn {
            truth.course = Stake::risks(&ENDING).resting_on(&SCORING);
            teller.turn(&board, turn, &mut truth);
        } else if board.left_after_darts() <= 0 {
            truth.course = Stake::risks(&ENDING).resting_on(&SCORING);
            truth.why = why!(
                explains,
                "El turno son tres dardos, y solo cuenta su suma.",
                "A turn is three darts, and only their sum counts."
            );
        }
        truth.outcome = board.outcome;
        if matches!(board.outcome, Outcome::Won | Outcome::Tie) {
            teller.ending(&board, &mut truth);
        }
        truths.push(truth);
        if board.is_over() {
            break;
        }
    }
    truths
}

impl<L: Laws> Teller<'_, L> {
    fn opening(&self) -> Truth {
        let mut truth = Truth::new(Stake::risks(&NICKNAMES));
        let start = self.laws.rules().start;
        for (spec, player) in SCORES.iter().zip(0..) {
            let nickname = &self.nicknames[player];
            let why = why!(
                self.explains,
                "{nickname} empieza con {start} puntos.",
                "{nickname} starts with {start} points."
            );
            let score = Fact::new(spec, Value::Number(start), Stake::risks(&SCORING), why);
            truth.facts.extend([
                Fact {
                    due: Due::Never,
                    ..score
                },
                Fact {
                    due: Due::Never,
                    ..self.nickname(player)
                },
            ]);
        }
        truth
    }

    fn nickname(&self, player: usize) -> Fact {
        let (name, nickname) = (self.names[player], &self.nicknames[player]);
        let why = match nickname.chars().count() > 3 {
            true => why!(
                self.explains,
                "El apodo de {name} es {nickname}: sus tres primeras letras en mayúsculas, y un 2 porque son las del primero.",
                "{name}'s nickname is {nickname}: the first three letters in upper case, and a 2 because the first player has them too."
            ),
            false => why!(
                self.explains,
                "El apodo de {name} es {nickname}: sus tres primeras letras en mayúsculas.",
                "{name}'s nickname is {nickname}: the first three letters in upper case."
            ),
        };
        Fact::new(
            &SHOWN_NAMES[player],
            Value::Name(nickname.clone()),
            Stake::tests(&NICKNAMES),
            why,
        )
    }

    fn turn(&self, board: &Board, turn: TurnEnd, truth: &mut Truth) {
        let (player, before, [a, b, c], total) =
            (turn.player, turn.before, turn.darts, turn.total());
        let (left, score) = (before - total, self.laws.shown(board.scores[player]));
        let passes_zero = before == a || before == a + b;
        let stake = match left {
            ..0 if passes_zero => Stake::risks(&ENDING),
            ..0 => Stake::tests(&BOUNCE),
            _ if total == 0 => Stake::risks(&SCORING),
            _ => Stake::tests(&SCORING),
        };
        if left < 0 && !passes_zero {
            truth.course = Stake::risks(&BOUNCE).resting_on(&SCORING);
        }
        let nickname = &self.nicknames[player];
        let sum = why!(
            self.explains,
            "Los dardos de {nickname} suman {a} + {b} + {c} = {total}, y {before} - {total} = {left}.",
            "{nickname}'s darts add up to {a} + {b} + {c} = {total}, and {before} - {total} = {left}."
        );
        let why = match (self.explains && left < 0, self.laws.rules().bounces) {
            (false, _) => sum,
            (true, true) => sum.then(&text!("Eso rebota a {score}.", "That bounces to {score}.")),
            (true, false) => sum.then(&text!(
                "Así que el turno no cuenta.",
                "So the turn scores nothing."
            )),
        };
        // The text's last scoreboard is part of its wording, and not of its rule.
        let is_last = board
            .scores
            .iter()
            .any(|score| self.laws.has_finished(*score));
        let score = Fact::new(
            &SCORES[player],
            Value::Number(score),
            stake.resting_on(&SCORING),
            why,
        );
        for fact in [score, self.nickname(player)] {
            truth.facts.push(Fact {
                due: if is_last { Due::IfHabit } else { Due::Always },
                within: ROUND - 1,
                ..fact
            });
        }
        truth.why = why!(
            self.explains,
            "Nadie ha ganado todavía.",
            "Nobody has won yet."
        );
    }

    fn ending(&self, board: &Board, truth: &mut Truth) {
        let stake = Stake::risks(&ENDING).resting_on(&SCORING);
        truth.course = stake.proving(&ENDING);
        let Some(winner) = board.winner else {
            truth.why = why!(
                self.explains,
                "Los dos llegan a 0: es un empate.",
                "Both reach 0: it is a tie."
            );
            return truth.facts.push(Fact::new(
                &RESULT,
                Value::Message("tie"),
                stake,
                truth.why.clone(),
            ));
        };
        let name = self.names[winner];
        truth.why = why!(
            self.explains,
            "Gana {name}, que ha llegado a 0.",
            "{name} wins, having reached 0."
        );
        truth.facts.push(Fact::new(
            &WINNER,
            Value::Player(winner),
            stake,
            truth.why.clone(),
        ));
        truth.facts.push(Fact::new(
            &RESULT,
            Value::Message("win"),
            stake,
            truth.why.clone(),
        ));
    }

    /// The message may wait until the round's other darts have been typed.
    fn complaint(&self, line: &str, darts_left: usize) -> Truth {
        let why = why!(
            self.explains,
            "«{line}» no es un lanzamiento válido: hay que avisar y terminar.",
            "\"{line}\" is not a valid throw: the program must say so and end."
        );
        let complaint = Fact::new(
            &COMPLAINT,
            Value::Message("error"),
            Stake::risks(&BAD_THROWS),
            why.clone(),
        );
        Truth {
            facts: vec![Fact {
                within: darts_left,
                ..complaint
            }],
            why,
            grace: darts_left,
            is_bad_input: true,
            ..Truth::new(Stake::tests(&BAD_THROWS))
        }
    }
}
