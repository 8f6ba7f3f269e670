//! The reasons to leave a program to a person, which is better than failing a correct one.

use arbitro_games::{Ending, Finding, Line, Outcome, Place, Text, Trial, text};

use super::bout::Bout;
use super::exam::Exam;
use super::failure::Failure;
use super::marks;
use crate::recording::{Exchange, another_game};
use crate::results::Verdict;

/// Why a person must decide, and what they should look at.
pub struct Doubt {
    pub summary: Text,
    pub log: Option<String>,
}

/// `is_explained` says that named faults account for every game.
pub fn doubt(
    exam: &Exam<'_>,
    trials: &[Trial],
    failure: Option<&Failure>,
    is_explained: bool,
) -> Option<Doubt> {
    let is_ever_won = trials.iter().any(|trial| trial.outcome == Outcome::Won);
    let is_wrong =
        is_explained || trials.iter().any(|trial| !trial.findings.is_empty() && trial.unreadable.is_none());
    let never_won = || Doubt {
        summary: text!(
            "Ninguna partida llegó a ganarse, aunque no se vio ningún error. Revísalo a mano.",
            "No game was ever won, though no mistake was seen. Check it by hand."
        ),
        log: None,
    };
    let is_mistaken = || (!is_ever_won && !is_explained).then(|| plays_another_game(exam))?;
    reads_everything_first(exam).or_else(is_mistaken).or_else(|| match failure {
        Some(Failure { verdict: Verdict::Review, summary, log, .. }) => {
            Some(Doubt { summary: summary.clone(), log: log.clone() })
        }
        Some(_) => None,
        None => cannot_be_read(exam, trials, is_wrong)
            .or_else(|| never_found(exam, trials).or_else(|| misread(exam, trials)).filter(|_| !is_explained))
            .or_else(|| (!is_wrong && !is_ever_won).then(never_won)),
    })
}

fn reads_everything_first(exam: &Exam<'_>) -> Option<Doubt> {
    let mut last_words = exam.bouts.iter().filter_map(|bout| bout.after_input.as_ref());
    let printed = last_words.find(|printed| printed.contains(|c: char| c.is_ascii_digit()))?;
    Some(Doubt {
        summary: text!(
            "El programa lee toda la entrada antes de responder, así que no se puede jugar con él. Revisa a mano lo que imprime al final.",
            "The program reads all its input before it answers, so it cannot be played with. Check by hand what it prints at the end."
        ),
        log: Some(printed.lines().take(40).collect::<Vec<_>>().join("\n")),
    })
}

/// Either the student handed in the wrong file, or the teacher named the wrong game.
fn plays_another_game(exam: &Exam<'_>) -> Option<Doubt> {
    let bout = exam.bouts.first()?;
    let printed = bout.exchanges.iter().filter_map(|exchange| match exchange {
        Exchange::Printed(printed) => Some(&**printed),
        _ => None,
    });
    let expected = exam.judge().game;
    let (found, expected) = (
        another_game(&printed.collect::<String>().replace('\r', ""), expected)?.info().title,
        expected.info().title,
    );
    Some(Doubt {
        summary: text!(
            "El programa parece ser de {found}, no de {expected}. Comprueba el juego y el archivo entregado.",
            "The program seems to play {found}, not {expected}. Check the game, and the file that was handed in."
        ),
        log: Some(excerpt(&bout.dialogue.opening)),
    })
}

fn cannot_be_read(exam: &Exam<'_>, trials: &[Trial], is_wrong: bool) -> Option<Doubt> {
    let required = || exam.bouts.iter().zip(trials).filter(|(bout, _)| !bout.plan.optional);
    let unread: Vec<_> =
        required().filter_map(|(bout, trial)| Some((bout, trial.unreadable.as_ref()?))).collect();
    // Where most games cannot be read, what was read of the others is not to be trusted either.
    let matters = !is_wrong || 2 * unread.len() >= required().count();
    let (bout, (place, why)) = unread.iter().min_by_key(|(bout, _)| bout.hidden).filter(|_| matters)?;
    let advice = text!(
        "Revísalo a mano, o añade `labels` u `opening` a la tarea.",
        "Check it by hand, or add `labels` or `opening` to the assignment."
    );
    let unreadable =
        text!("No se entiende lo que imprime el programa.", "What the program prints cannot be read.");
    Some(match bout.hidden {
        true => Doubt { summary: unreadable.then(&advice), log: None },
        false => Doubt { summary: why.then(&advice), log: Some(excerpt(turn_of(bout, *place))) },
    })
}

/// A fact that is missing from most games and read in none, in a program that has words of its own.
/// That is as likely to be the reader's failing as the program's.
fn never_found(exam: &Exam<'_>, trials: &[Trial]) -> Option<Doubt> {
    let gaps = exam.bouts.iter().zip(trials).filter(|(bout, _)| !bout.hidden).filter_map(|(bout, trial)| {
        let finding = trial.findings.first()?;
        let turn = bout.dialogue.turns.iter().find(|turn| turn.typed.place == finding.place)?;
        let says_something = turn.reply.iter().any(|line| !line.is_blank() && !line.is_prompt);
        let goes_on = finding.place != bout.dialogue.end() || bout.dialogue.ending == Ending::Waiting;
        let is_ever_read = trials.iter().any(|trial| trial.reached.contains(&finding.criterion));
        (says_something && goes_on && !is_ever_read).then_some((bout, finding))
    });
    let gaps: Vec<(&Bout, &Finding)> = gaps.collect();
    let (bout, finding) =
        gaps.first().filter(|_| 2 * gaps.len() > exam.bouts.len() && has_own_words(exam, trials))?;
    let advice = text!(
        "O el programa nunca muestra este dato, o lo muestra de una forma que no se entiende. Revísalo a mano.",
        "Either the program never shows this, or it does in a way that cannot be read. Check it by hand."
    );
    Some(Doubt { summary: finding.message.then(&advice), log: Some(excerpt(turn_of(bout, finding.place))) })
}

/// Every breach is in a reply that holds more than was read of it, perhaps the right fact.
fn misread(exam: &Exam<'_>, trials: &[Trial]) -> Option<Doubt> {
    let findings = || {
        let games = exam.bouts.iter().zip(trials);
        games.flat_map(|(bout, trial)| trial.findings.iter().map(move |finding| (bout, finding)))
    };
    let (bout, finding) = findings().min_by_key(|(bout, finding)| (bout.hidden, finding.conflicts.len()))?;
    if !findings().all(|(_, finding)| finding.may_be_misread) || !has_own_words(exam, trials) {
        return None;
    }
    let advice = text!(
        "Pero quizá no se entendió bien lo que imprime el programa. Revísalo a mano, o añade `labels` a la tarea.",
        "But what the program prints may have been misread. Check it by hand, or add `labels` to the assignment."
    );
    Some(match bout.hidden {
        true => Doubt { summary: advice, log: None },
        false => {
            Doubt { summary: finding.message.then(&advice), log: Some(excerpt(turn_of(bout, finding.place))) }
        }
    })
}

fn has_own_words(exam: &Exam<'_>, trials: &[Trial]) -> bool {
    marks::wording(exam, &exam.judge().readings[0], trials).share().is_none_or(|share| share < 0.75)
}

/// What was printed in the turn of `place`.
fn turn_of(bout: &Bout, place: Place) -> &[Line] {
    bout.dialogue.printed_after(bout.dialogue.moves_before(place))
}

fn excerpt(printed: &[Line]) -> String {
    printed.iter().take(30).map(|line| &*line.text).collect::<Vec<_>>().join("\n")
}
