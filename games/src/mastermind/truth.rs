//! What a correct program shows after each guess of a game of Mastermind.

use super::faults::Faulty;
use super::rules::{Board, Laws, Step};
use super::{ATTEMPTS, COUNTS, WINNING};
use crate::codebook::{count, counts};
use crate::prelude::*;
use crate::{Code, Codebook, Counts, Space, Start};

static EXACT: FactSpec = count(true, Phrase("los aciertos", "the digits in place"), &COUNTS);
static MISPLACED: FactSpec = count(
    false,
    Phrase("las coincidencias", "the digits in another place"),
    &COUNTS,
);
static ATTEMPT_COUNT: FactSpec = FactSpec::new(
    "attempts",
    Phrase("el número de intentos", "the number of attempts"),
    &ATTEMPTS,
);
static RESULT: FactSpec = FactSpec::new(
    "ending",
    Phrase("que se ha ganado", "that the game is won"),
    &WINNING,
);
static REFUSAL: FactSpec = FactSpec::new(
    "refusal",
    Phrase(
        "un aviso ante una propuesta no válida",
        "a message about an invalid guess",
    ),
    &COUNTS,
);

impl Codebook for Faulty {
    fn space(&self) -> Space {
        self.rules().space
    }

    fn facts(&self) -> [&'static FactSpec; 2] {
        [&EXACT, &MISPLACED]
    }

    fn answer(&self, secret: Code, guess: Code, before: Counts) -> (Counts, bool) {
        Laws::answer(self, secret, guess, before)
    }

    fn may_refuse(&self, guess: Code) -> bool {
        guess.has_repeats() || guess.digits().next() == Some(0)
    }
}

pub(super) fn truth(laws: &Faulty, start: &Start, moves: &[&str], explains: bool) -> Vec<Truth> {
    let course = Stake::risks(&WINNING).resting_on(&COUNTS);
    let mut truths = vec![Truth::new(course)];
    let secret = start
        .setup
        .secrets
        .first()
        .and_then(|secret| laws.rules().well_formed(secret));
    let Some(secret) = secret else { return truths };
    let (mut board, mut is_unsure) = (Board::new(secret), false);
    for line in moves {
        let step = board.enter(laws, line);
        let why = why!(
            explains,
            "{line} no es el código, que es {secret}.",
            "{line} is not the code, which is {secret}."
        );
        let mut truth = Truth {
            outcome: board.outcome,
            why,
            ..Truth::new(course)
        };
        match step {
            // The text says nothing of these, or of whether they count.
            Step::Malformed => (is_unsure, truth.is_bad_input) = (true, true),
            Step::Repeats | Step::LeadingZero => {
                let why = why!(
                    explains,
                    "Según las reglas, {line} se rechaza.",
                    "By the rules, {line} is refused."
                );
                let refusal = Fact::new(
                    &REFUSAL,
                    Value::Message("error"),
                    Stake::risks(&COUNTS),
                    why,
                );
                truth.facts.push(refusal);
            }
            Step::Scored(guess, score) => {
                let Counts { exact, misplaced } = score;
                let why = why!(
                    explains,
                    "Contra el código {secret}, {guess} tiene {exact} aciertos y {misplaced} coincidencias.",
                    "Against the code {secret}, {guess} has {exact} in place and {misplaced} in another place."
                );
                // A secret that repeats a digit has no one way of counting the misplaced ones.
                let shown = counts(laws.facts(), score, &why)
                    .into_iter()
                    .take(if secret.has_repeats() { 1 } else { 2 });
                let due = if board.outcome == Outcome::Lost {
                    Due::Never
                } else {
                    Due::Always
                };
                truth.facts.extend(shown.map(|fact| Fact { due, ..fact }));
                truth.scored_against = Some(0);
            }
            Step::Won(guess) => {
                let attempts = laws.attempts_shown(board.attempts);
                let why = why!(
                    explains,
                    "Los intentos son {attempts}: cuentan todas las propuestas, también la ganadora.",
                    "The attempts are {attempts}: every guess counts, the winning one too."
                );
                truth.why = why!(
                    explains,
                    "{guess} es el código: la partida se gana aquí.",
                    "{guess} is the code: the game is won here."
                );
                truth.course = course.proving(&WINNING);
                truth.facts = vec![
                    Fact::new(&RESULT, Value::Message("win"), course, truth.why.clone()),
                    Fact::new(
                        &ATTEMPT_COUNT,
                        Value::Number(attempts.into()),
                        Stake::tests(&ATTEMPTS),
                        why,
                    ),
                ];
                truth.scored_against = Some(0);
                truth.reveals_secret =
                    laws.wins_only_on_secret() && laws.attempt_limit() != Some(board.attempts);
            }
        }
        if board.outcome == Outcome::Lost {
            let attempts = board.attempts;
            truth.why = why!(
                explains,
                "Era el intento {attempts}, el último.",
                "That was attempt {attempts}, the last."
            );
            let loss = Fact::new(&RESULT, Value::Message("lose"), course, truth.why.clone());
            truth.facts.push(Fact {
                due: Due::Never,
                ..loss
            });
        }
        truths.push(Truth { is_unsure, ..truth });
        if board.outcome != Outcome::Unfinished {
            break;
        }
    }
    truths
}
