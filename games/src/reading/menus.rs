//! Choosing, from a menu, the item that leads to the game.

use super::cues::*;
use super::questions::Question;
use super::tokens::Token;
use crate::prelude::*;
use crate::{Info, Line};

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
        let is_capital = line.text_of(token).starts_with(char::is_uppercase)
            && next.is_some_and(|next| next.is_sign(")]") && next.glued || next.is("para"));
        short && described && (is_capital || marked && leads || token.is_number() && (marked || leads))
    };
    let keys: Vec<usize> = (0..tokens.len()).filter(is_key).collect();
    let ends = keys.iter().skip(1).copied().chain([tokens.len()]);
    keys.iter()
        .zip(ends)
        .map(|(&at, end)| Item { key: line.text_of(&tokens[at]), words: &tokens[at + 1..end] })
        .collect()
}

pub(super) fn menu(lines: &[Line], prompt: &Line, info: &Info, length: Option<u32>) -> Option<Question> {
    const MENU_LINES: usize = 14;
    let lines = &lines[lines.len().saturating_sub(MENU_LINES)..];
    // A menu that ends on an item has its question above.
    let question = lines.iter().rev().find(|line| !line.is_blank() && items(line).is_empty());
    let items: Vec<Item<'_>> = lines.iter().flat_map(items).collect();
    let has = |item: &Item<'_>, cues| item.words.iter().any(|word| word.has(cues));
    let is_choice = items.iter().any(|item| item.words.len() <= 8 && has(item, EXIT | LEVEL));
    let prompt_is_item = !self::items(prompt).is_empty();
    let asks_for_move = prompt.has(MOVE | GUESS | SECRET | NAME | HOW_MANY) && !prompt_is_item;
    let offers = |line: &Line| line.has(OPTION | LEVEL) || line.has(START) && line.has_word(&["quien"]);
    let chooses = offers(prompt) || prompt_is_item && question.is_some_and(offers);
    let is_menu = chooses && !prompt.has(GUESS | SECRET) || is_choice && !asks_for_move;
    if items.len() < 2 || !is_menu {
        return None;
    }
    let names_game = |item: &Item<'_>| item.words.iter().any(|word| info.names().any(|name| word.is(name)));
    let merit = |item: &Item<'_>| {
        let counts = |wanted: Option<u32>, of| {
            let is_wanted = |token: &Token| token.number().or(word_value(token)) == wanted.map(u64::from);
            wanted.is_some() && item.words.windows(2).any(|pair| is_wanted(&pair[0]) && pair[1].has(of))
        };
        let is_middle =
            item.words.iter().any(|word| word.is_any(&["normal", "medio", "intermedio", "clasico"]));
        let acts = has(item, PLAY | START | GUESS | ASK | CONTINUE);
        (
            !has(item, EXIT | HELP),
            names_game(item),
            counts(length, DIGIT),
            counts(Some(2), PLAYER),
            is_middle,
            acts,
        )
    };
    let best = items.iter().rev().max_by_key(|item| merit(item))?;
    let offers_game = has(best, PLAY | START) || names_game(best);
    Some(Question { answer: best.key.into(), is_pause: false, offers_game })
}

/// A menu whose choices are typed as words: `jugar, reglas o salir`.
pub(super) fn word_menu(prompt: &Line) -> Option<Question> {
    let is_list = prompt.has_sign("/|");
    let leads_on = |word: &&Token| {
        word.is_any(&["jugar", "empezar", "comenzar", "iniciar", "play", "start"])
            || is_list && word.is("adivinar")
    };
    let is_ordered =
        prompt.words().zip(prompt.words().skip(1)).any(|(verb, word)| verb.has(ASK) && leads_on(&word));
    let is_menu = is_ordered || prompt.has(EXIT) && !prompt.has(MOVE | DIGIT | SECRET | NAME);
    let word = prompt.words().find(leads_on).filter(|_| is_menu)?;
    Some(Question { answer: prompt.text_of(word).into(), is_pause: false, offers_game: !word.has(GUESS) })
}
