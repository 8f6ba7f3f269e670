//! Answering yes or no, whichever gets on with the game.

use super::cues::*;
use super::questions::is_question;
use super::tokens::fold;
use crate::Line;
use crate::prelude::*;

const WISHES: &[&str] =
    &["quieres", "queres", "quiere", "quereis", "quieren", "desea", "deseas", "desean", "want"];

/// The answer to a question that offers yes and no, in the program's own spelling.
pub(super) fn yes_or_no(prompt: &Line) -> Option<String> {
    let find = |words: &[&str]| prompt.tokens.iter().rposition(|token| token.is_any(words));
    let offered = find(&["s", "si", "y", "yes"]).zip(find(&["n", "no"])).filter(|(yes, no)| {
        let between = &prompt.tokens[*yes.min(no)..*yes.max(no)];
        between.len() <= 8
            && between.iter().any(|token| token.is_sign("/|,-[(=)") || token.is_any(&["o", "or"]))
    });
    let asks = prompt.has_sign("?");
    let opens_with_wish = prompt.words().next().is_some_and(|first| first.is_any(WISHES));
    let confirms = prompt.has_word(&["seguro", "segura", "seguros", "sure"]);
    let declines = prompt.has(HELP | EXIT) && !prompt.has(CONTINUE | PLAY)
        || prompt.has_word(&["resolver", "ver"]) && !confirms;
    // A list of used letters may hold `y/n` too, so a line that is no prompt must be about something.
    let has_topic = prompt.tokens.windows(2).any(|pair| pair[0].len() > 3 && pair[1].is_sign("?"))
        || confirms
        || prompt.has_word(WISHES)
        || prompt.has(EXIT | HELP | PLAY | AGAIN | CONTINUE);
    match offered {
        Some((yes, no)) if (asks || !prompt.has(MOVE)) && (is_question(prompt) || has_topic) => {
            let chosen = if declines { no } else { yes };
            Some(
                numbered(prompt, chosen, yes.min(no))
                    .unwrap_or_else(|| fold(prompt.text_of(&prompt.tokens[chosen]))),
            )
            .map(|answer| in_case_of(prompt, [yes, no], answer))
        }
        None => {
            let is_plain = asks && !prompt.has(MOVE | HOW_MANY | NAME | LEVEL | OPTION);
            let invites = prompt.has_word(WISHES) && !prompt.has_word(&["que", "cual"])
                || prompt.has(PLAY) && prompt.has(AGAIN)
                || prompt.has(EXIT) && !prompt.has(ASK | GUESS) && prompt.words().count() <= 5
                || (confirms || prompt.has(CONTINUE)) && prompt.words().count() <= 3;
            let is_offer =
                opens_with_wish && (prompt.has(PLAY) || declines) && !prompt.has(ASK | GUESS | LEVEL);
            (is_plain && invites || is_offer).then(|| if declines { "no" } else { "si" }.into())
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
