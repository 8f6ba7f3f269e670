//! The extra questions that programs ask around a game, and what to answer.

use super::cues::*;
use super::lines::last_worded;
use super::menus::{menu, word_menu};
use super::tokens::Token;
use super::yes_or_no::yes_or_no;
use crate::prelude::*;
use crate::{Info, Line, Options};

/// The names given to programs that ask for one. None begins like a word of a game.
const NAMES: [&str; 4] = ["Irene", "Hugo", "Zoe", "Kike"];

/// A question that is no move of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// What to type to get on with the game.
    pub answer: String,
    /// Whether it only waits for Enter.
    pub is_pause: bool,
    /// Whether it offers to play a game, which once one has begun means that it is over.
    pub offers_game: bool,
}

/// Reads the lines printed since something was last typed. None if they ask for a move.
/// `earlier` holds the lines typed so far, so that each player gets a name of their own.
pub fn side_question(lines: &[Line], info: &Info, options: &Options, earlier: &[String]) -> Option<Question> {
    let lines = match lines {
        [asked @ .., last] if last.has(STRAY_NONE) && last.tokens.len() == 1 => asked,
        _ => lines,
    };
    let prompt = last_worded(lines)?;
    let plain = |answer: String| Question { answer, is_pause: false, offers_game: false };
    if let Some(answer) = yes_or_no(prompt) {
        return Some(Question { offers_game: prompt.has(PLAY) && prompt.has(AGAIN), ..plain(answer) });
    }
    if is_pause(prompt) {
        return Some(Question { is_pause: true, ..plain(String::new()) });
    }
    let setting = |key: &str| info.options.iter().find(|spec| spec.key == key).map(|spec| options.get(spec));
    if let Some(question) = menu(lines, prompt, info, setting("length")).or_else(|| word_menu(prompt)) {
        return Some(question);
    }
    if let Some(answer) = confirmation(prompt, earlier) {
        return Some(plain(answer));
    }
    if !is_question(prompt) {
        return None;
    }
    let asks_who = prompt.has_word(&["quien", "who"]) && !prompt.has(START);
    let asks_next_name = earlier.last().is_some_and(|given| NAMES.contains(&&**given))
        && prompt.has_word(&["rival", "oponente", "contrincante", "otro", "segundo"]);
    let asks_name = prompt.has(NAME) && !prompt.has(SECRET | GUESS | MOVE)
        || prompt.has(NAME) && prompt.has_word(&["del", "quien"]) && !prompt.has(ASK | SECRET)
        || prompt.has(NAME) && prompt.has_word(&["como"]) && !prompt.has(SECRET | MOVE)
        || asks_who && !prompt.has(ASK)
        || asks_next_name && !prompt.has(SECRET | MOVE);
    let answer = if asks_name && !info.names_are_moves {
        let mut unused =
            NAMES.iter().copied().filter(|name| !earlier.iter().any(|given| given.contains(name)));
        let wanted = if prompt.has_word(&["nombres", "names"]) { 2 } else { 1 };
        unused.by_ref().take(wanted).collect::<Vec<_>>().join(" ")
    } else if prompt.has_word(&["pista", "categoria", "tema"])
        && prompt.has(ASK)
        && !prompt.has(MOVE | SECRET)
    {
        "ninguna".into()
    } else if prompt.has_word(&["edad", "años", "age"]) && !prompt.has(MOVE) {
        "20".into()
    } else if prompt.has(LEVEL) && !prompt.has(MOVE | GUESS) {
        level(prompt)
    } else if prompt.has(START) && prompt.has_word(&["quien", "who", "cual", "que"]) && !prompt.has(MOVE) {
        "1".into()
    } else {
        quantity(prompt, info, setting("length"))?.to_string()
    };
    Some(plain(answer))
}

pub(super) fn is_question(line: &Line) -> bool {
    // Beginners often leave out the marks: `nombre del jugador 1`.
    let opens_request = |first: &Token| first.has(NAME) || first.is_any(&["tu", "su", "cual", "como"]);
    let is_short_request = line.has(NAME)
        && line.words().next().is_some_and(opens_request)
        && line.words().count() <= 6
        && line.after_prompt().is_none();
    line.is_prompt
        || line.has(ASK)
        || line.tokens.last().is_some_and(|last| last.is_sign(":?>"))
        || is_short_request
}

/// A secret is typed again if the program asks for that, but only once: it may be refusing it.
fn confirmation(prompt: &Line, earlier: &[String]) -> Option<String> {
    let (last, before) = earlier.split_last()?;
    let repeats = prompt.has_word(&["repite", "repita", "repeti", "vuelve", "vuelva", "repeat", "retype"]);
    let confirms =
        prompt.has_word(&["confirma", "confirme", "confirmar", "confirmala", "confirmalo", "confirm"]);
    let is_asked = (confirms || repeats && prompt.has(SECRET)) && !prompt.has(GUESS | NOT | KEY);
    (is_asked && before.last() != Some(last)).then(|| last.clone())
}

fn is_pause(prompt: &Line) -> bool {
    let asks_for_move =
        prompt.has(MOVE | NAME) && (prompt.has(ASK) || !prompt.has(CONTINUE | START | TURN | PRESS));
    let names_another_key = prompt.has_sign("*") && prompt.has(MOVE);
    let alone = prompt.words().count() == 1;
    prompt.has(KEY)
        && (alone || prompt.has(PRESS | CONTINUE | START | EXIT | TURN))
        && !asks_for_move
        && !names_another_key
}

/// A difficulty asked without a menu: the middle one if it is named, else the first on offer.
fn level(prompt: &Line) -> String {
    let named = |words: &[&str]| prompt.tokens.iter().find(|token| token.is_any(words));
    let chosen = named(&["normal", "medio", "intermedio"]).or(named(&["facil", "easy"]));
    chosen.map_or("1".into(), |token| prompt.text_of(token).to_lowercase())
}

fn quantity(prompt: &Line, info: &Info, length: Option<u32>) -> Option<u32> {
    let number_of = prompt.tokens.windows(3).any(|three| {
        three[0].is_any(&["numero", "maximo"])
            && three[1].is("de")
            && three[2].has(ATTEMPT | DIGIT | PLAYER | PLAY)
    });
    if !prompt.has(HOW_MANY) && !number_of {
        None
    } else if prompt.has(PLAYER)
        || prompt.has_word(&["personas", "juegan", "van", "son"]) && !prompt.has(ATTEMPT | DIGIT)
    {
        (!info.counts_players).then_some(2)
    } else if prompt.has(ATTEMPT) {
        Some(20)
    } else if prompt.has(PLAY) && !prompt.has_word(&["cifras", "digitos"]) {
        Some(1)
    } else {
        length.filter(|_| prompt.has(DIGIT | MOVE))
    }
}
