//! The extra questions that programs ask around a game, and what to answer.

use super::cues::*;
use super::lines::last_worded;
use super::tokens::{Token, fold};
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
    if let Some(question) = menu(lines, prompt, info, setting("length")) {
        return Some(question);
    }
    if !is_question(prompt) {
        return None;
    }
    let asks_who = prompt.has_word(&["quien", "who"]) && !prompt.has(START);
    let asks_next_name = earlier.last().is_some_and(|given| NAMES.contains(&&**given))
        && prompt.has_word(&["rival", "oponente", "contrincante", "otro", "segundo"]);
    let asks_name = prompt.has(NAME) && !prompt.has(SECRET | GUESS | MOVE)
        || prompt.has(NAME) && prompt.has_word(&["del", "quien"]) && !prompt.has(ASK | SECRET)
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
    } else if prompt.has(LEVEL) && !prompt.has(MOVE | GUESS) {
        level(prompt)
    } else if prompt.has(START) && prompt.has_word(&["quien", "who", "cual", "que"]) && !prompt.has(MOVE) {
        "1".into()
    } else {
        quantity(prompt, info, setting("length"))?.to_string()
    };
    Some(plain(answer))
}

fn is_question(line: &Line) -> bool {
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

fn is_pause(prompt: &Line) -> bool {
    let asks_for_move =
        prompt.has(MOVE | NAME) && (prompt.has(ASK) || !prompt.has(CONTINUE | START | TURN | PRESS));
    let names_another_key = prompt.tokens.iter().any(|token| token.is_sign("*")) && prompt.has(MOVE);
    let alone = prompt.words().count() == 1;
    prompt.has(KEY)
        && (alone || prompt.has(PRESS | CONTINUE | START | EXIT | TURN))
        && !asks_for_move
        && !names_another_key
}

/// The answer to a question that offers yes and no, in the program's own spelling.
fn yes_or_no(prompt: &Line) -> Option<String> {
    let find = |words: &[&str]| prompt.tokens.iter().rposition(|token| token.is_any(words));
    let offered = find(&["s", "si", "y", "yes"]).zip(find(&["n", "no"])).filter(|(yes, no)| {
        let between = &prompt.tokens[*yes.min(no)..*yes.max(no)];
        between.len() <= 8
            && between.iter().any(|token| token.is_sign("/|,-[(") || token.is_any(&["o", "or"]))
    });
    let asks = prompt.tokens.iter().any(|token| token.is_sign("?"));
    let wishes = prompt.has_word(&["quieres", "queres", "quiere", "desea", "deseas", "want"]);
    let declines =
        prompt.has(HELP | EXIT) && !prompt.has(CONTINUE | PLAY) || prompt.has_word(&["resolver", "ver"]);
    match offered {
        Some((yes, no)) if asks || !prompt.has(MOVE) && is_question(prompt) => {
            let chosen = if declines { no } else { yes };
            Some(
                numbered(prompt, chosen, yes.min(no))
                    .unwrap_or_else(|| fold(prompt.text_of(&prompt.tokens[chosen]))),
            )
            .map(|answer| in_case_of(prompt, [yes, no], answer))
        }
        None if asks && !prompt.has(MOVE | HOW_MANY | NAME | LEVEL | OPTION) => {
            let invites =
                wishes && !prompt.has_word(&["que", "cual"]) || prompt.has(PLAY) && prompt.has(AGAIN);
            invites.then(|| if declines { "n" } else { "s" }.into())
        }
        _ => None,
    }
}

/// The number that stands for the word at `chosen`, as in `1=sí, 0=no` or `sí (1)`.
fn numbered(prompt: &Line, chosen: usize, first: usize) -> Option<String> {
    let number_by = |at, step| {
        let (found, _) = super::lines::neighbour(&prompt.tokens, at, step)?;
        Some(&prompt.tokens[found]).filter(|token| token.is_number() && token.len() == 1)
    };
    let step = if number_by(first, -1).is_some() && number_by(chosen, -1).is_some() { -1 } else { 1 };
    let both_numbered =
        number_by(first, step).is_some() && prompt.tokens.iter().filter(|t| t.is_number()).count() >= 2;
    number_by(chosen, step).filter(|_| both_numbered).map(|token| prompt.text_of(token).into())
}

/// Upper case only if both choices are offered so: `S/n` marks a default, not a spelling.
fn in_case_of(prompt: &Line, choices: [usize; 2], answer: String) -> String {
    let upper = choices.iter().all(|at| prompt.text_of(&prompt.tokens[*at]).chars().all(char::is_uppercase));
    if upper { answer.to_uppercase() } else { answer }
}

/// One choice of a menu: what to type, and the words that describe it.
struct Item<'a> {
    key: &'a str,
    words: &'a [Token],
}

fn items(line: &Line) -> Vec<Item<'_>> {
    let tokens = &line.tokens;
    let is_key = |at: &usize| {
        let (token, next) = (&tokens[*at], tokens.get(at + 1));
        let leads = tokens[..*at].iter().rev().take(4).all(|before| before.sign().is_some());
        let marked = next.is_some_and(|next| next.is_sign(".)-:]=>") || token.is_number() && next.is("para"));
        let described =
            tokens[at + 1..].iter().take(4).find(|next| next.sign().is_none()).is_some_and(Token::is_word);
        let short = token.len() == 1 && token.sign().is_none();
        short && described && (marked || leads && token.is_number()) && (token.is_number() || leads)
    };
    let keys: Vec<usize> = (0..tokens.len()).filter(is_key).collect();
    let ends = keys.iter().skip(1).copied().chain([tokens.len()]);
    keys.iter()
        .zip(ends)
        .map(|(&at, end)| Item { key: line.text_of(&tokens[at]), words: &tokens[at + 1..end] })
        .collect()
}

fn menu(lines: &[Line], prompt: &Line, info: &Info, length: Option<u32>) -> Option<Question> {
    const MENU_LINES: usize = 14;
    let items: Vec<Item<'_>> =
        lines[lines.len().saturating_sub(MENU_LINES)..].iter().flat_map(items).collect();
    let has = |item: &Item<'_>, cues| item.words.iter().any(|word| word.has(cues));
    let is_choice = items.iter().any(|item| item.words.len() <= 8 && has(item, EXIT | LEVEL));
    let prompt_is_item = !self::items(prompt).is_empty();
    let asks_for_move = prompt.has(MOVE | GUESS | SECRET | NAME | HOW_MANY) && !prompt_is_item;
    let chooses = prompt.has(OPTION | LEVEL) || prompt.has(START) && prompt.has_word(&["quien"]);
    let is_menu = chooses && !prompt.has(GUESS | SECRET) || is_choice && !asks_for_move;
    if items.len() < 2 || !is_menu {
        return None;
    }
    let merit = |item: &Item<'_>| {
        let counts = |wanted: Option<u32>, of| {
            let is_wanted = |token: &Token| token.number().or(word_value(token)) == wanted.map(u64::from);
            wanted.is_some() && item.words.windows(2).any(|pair| is_wanted(&pair[0]) && pair[1].has(of))
        };
        let names_game = item.words.iter().any(|word| info.names().any(|name| word.is(name)));
        let is_middle =
            item.words.iter().any(|word| word.is_any(&["normal", "medio", "intermedio", "clasico"]));
        let acts = has(item, PLAY | START | GUESS | ASK | CONTINUE);
        (!has(item, EXIT | HELP), names_game, counts(length, DIGIT), counts(Some(2), PLAYER), is_middle, acts)
    };
    let best = items.iter().rev().max_by_key(|item| merit(item))?;
    let offers_game =
        has(best, PLAY | START) || info.names().any(|name| best.words.iter().any(|word| word.is(name)));
    Some(Question { answer: best.key.into(), is_pause: false, offers_game })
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
