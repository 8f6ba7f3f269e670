//! Telling whether a screen ends the game. Praise may follow any good letter, so words alone do not.

use super::read::{HANGED, LETTER};
use super::rules::Word;
use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::{Shape, last_worded};
use crate::reading::tokens::Token;
use crate::{Line, Outcome, Place};

#[derive(Clone, Debug, Default)]
pub(super) struct Closing {
    /// A plain statement that the game is won or lost.
    pub says: Option<(Outcome, Place)>,
    /// Whether the screen ends by asking for a letter.
    pub asks_letter: bool,
    /// The word that the program says it had.
    pub reveals: Option<(Word, Place)>,
}

/// `furniture` has the shapes of the first screen's lines, sorted, and `prompt` is that of its last.
pub(super) fn read(screen: &[Line], furniture: &[Shape], prompt: Option<Shape>) -> Closing {
    let asks_letter = last_worded(screen)
        .is_some_and(|last| Some(last.shape()) == prompt || last.is_prompt && last.has(LETTER));
    let news = || {
        screen.iter().filter(|line| {
            line.has(WIN | LOSE | HANGED | REVEAL)
                && !line.has(HELP)
                && furniture.binary_search(&line.shape()).is_err()
        })
    };
    let loses = |line: &&Line| {
        let costs_one = line.has(ATTEMPT) && line.has_word(&["un", "una"]);
        line.affirms(LOSE).is_some() && !costs_one
            || line.affirms(HANGED).is_some()
                && line.has_word(&["has", "han", "estas", "te", "sido", "fuiste"])
                && !line.has(WIN | PLAY)
    };
    let wins = |line: &&Line| line.affirms(WIN).is_some() && !line.has(LETTER);
    // `Gana el jugador 1` may mean that the guesser has lost.
    let is_about_guesser = |line: &&Line| !line.has(PLAYER) && !names_somebody(line);
    let lost = news().filter(is_about_guesser).find(loses).map(|line| (Outcome::Lost, line.whole()));
    let won = news().filter(is_about_guesser).find(wins).map(|line| (Outcome::Won, line.whole()));
    Closing { says: lost.or(won), asks_letter, reveals: news().find_map(revealed) }
}

/// Whether a line says that somebody with a name wins or loses, as in `Gana Irene`.
fn names_somebody(line: &Line) -> bool {
    const THIRD_PERSON: &[&str] =
        &["gana", "gano", "ganador", "ganadora", "vence", "pierde", "perdio", "wins", "loses"];
    let is_name = |token: &Token| {
        token.cues == 0 && token.len() > 2 && line.text_of(token).starts_with(char::is_uppercase)
    };
    let words: Vec<&Token> = line.words().filter(|word| !word.is_any(&["es", "ha", "la", "el"])).collect();
    words.windows(2).any(|pair| {
        let is_third_person = |word: &Token| {
            word.is_any(THIRD_PERSON) || word.is_any(&["ganado", "perdido"]) && line.has_word(&["ha"])
        };
        is_third_person(pair[0]) && is_name(pair[1]) || is_name(pair[0]) && is_third_person(pair[1])
    })
}

fn revealed(line: &Line) -> Option<(Word, Place)> {
    let mut words = line.tokens.iter().rev().filter(|token| token.sign().is_none());
    let (word, verb) = (words.next()?, words.next()?);
    let is_verdict = word.is_any(&["correcta", "incorrecta", "esa", "otra", "esta"]) && line.has(NOT);
    (word.is_word() && verb.is_any(&["era", "was"]) && line.has(super::read::WORD) && !is_verdict)
        .then(|| (Word::new(line.text_of(word)), line.place(word)))
}
