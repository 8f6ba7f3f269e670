//! Finding which players a line names, and in what role.

use crate::prelude::*;
use crate::reading::cues::*;
use crate::reading::lines::neighbour;
use crate::reading::tokens::Token;
use crate::{Line, Place};

/// A player that a line names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    pub player: usize,
    pub place: Place,
    /// Whether they are named as the owner of a number, or as an opponent, and not as the one who acts.
    pub is_rival: bool,
}

/// How one program refers to its players.
pub(super) struct Players {
    /// The first word of each name that was typed, in order.
    names: Vec<u64>,
    /// The number of the first player: 1, or 0.
    base: u64,
}

impl Players {
    /// Learns the names and the numbering from what is printed before the guessing.
    pub fn new<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> Players {
        let mut names = Vec::new();
        let mut asked = false;
        for line in lines.clone().filter(|line| !line.is_blank()) {
            let from = line.after_prompt().unwrap_or(0);
            let asks = from > 0 && line.tokens[..from].iter().any(|token| token.has(NAME));
            let answer = &line.tokens[from..];
            let is_answered = line.is_prompt
                && matches!(answer, [name] if name.len() > 1 && line.text_of(name).starts_with(char::is_uppercase));
            if (asks || asked || is_answered)
                && answer.iter().all(|token| token.cues == 0 && token.sign().is_none())
            {
                let wanted = if line.has_word(&["nombres", "names"]) { answer.len() } else { 1 };
                names.extend(
                    answer
                        .iter()
                        .take(wanted)
                        .filter(|token| token.is_word())
                        .map(|token| token.key)
                        .filter(|key| !names.contains(key))
                        .collect::<Vec<_>>(),
                );
            }
            asked = line.has(NAME) && (answer.is_empty() || from == 0 && line.has(ASK));
        }
        names.truncate(super::MOST_PLAYERS);
        let from_zero = lines
            .flat_map(|line| line.tokens.windows(2))
            .any(|pair| is_player_word(&pair[0]) && pair[1].number() == Some(0));
        Players { names, base: u64::from(!from_zero) }
    }

    pub fn mentions(&self, line: &Line) -> Vec<Mention> {
        if self.names.is_empty() && !line.tokens.iter().any(is_player_word) {
            return Vec::new();
        }
        let tokens = &line.tokens;
        let found = (0..tokens.len()).filter_map(|at| {
            let (player, first, last) = self.named_at(line, at)?;
            let place = Place { line: line.index, start: tokens[first].start, end: tokens[last].end };
            Some(Mention { player, place, is_rival: is_rival(tokens, first, last) })
        });
        found.collect()
    }

    /// The player named at the token `at`, with the first and last tokens that do so.
    fn named_at(&self, line: &Line, at: usize) -> Option<(usize, usize, usize)> {
        let (tokens, token) = (&line.tokens, &line.tokens[at]);
        if let Some(player) = self.names.iter().position(|name| token.is_word() && token.key == *name) {
            return Some((player, at, at));
        }
        if !is_player_word(token) {
            return None;
        }
        if let Some(ordinal) =
            at.checked_sub(1).map(|at| &tokens[at]).filter(|before| before.has(ORDINAL)).and_then(word_value)
        {
            return Some((ordinal as usize - 1, at - 1, at));
        }
        let mut after = tokens.iter().enumerate().skip(at + 1).take(4);
        let (last, label) =
            after.find(|(_, next)| !next.is_sign("#º°.[(_") && !next.is_any(&["n", "nro", "numero"]))?;
        let letter = line
            .text_of(label)
            .bytes()
            .next()
            .filter(|byte| label.len() == 1 && (b'A'..=b'F').contains(byte));
        let player = match (label.number().filter(|_| label.len() <= 2), letter) {
            (Some(number), _) => number.checked_sub(self.base)?,
            (None, Some(letter)) => u64::from(letter - b'A'),
            (None, None) => word_value(label)
                .filter(|_| !label.is_any(&["un", "una"]) && !label.has(ORDINAL))?
                .checked_sub(1)?,
        };
        Some((player as usize, at, last))
    }
}

fn is_player_word(token: &Token) -> bool {
    token.has(PLAYER) && !token.is_any(&["jugadores", "players"])
        || token.len() == 1 && token.is_any(&["j", "p"])
}

/// `el número del jugador 2` and `contra Ana` name a rival; `turno del jugador 2` does not.
fn is_rival(tokens: &[Token], first: usize, last: usize) -> bool {
    let before = |at| neighbour(tokens, at, -1).filter(|(_, apart)| !apart).map(|(at, _)| at);
    let link = before(first).and_then(|at| if tokens[at].is("el") { before(at) } else { Some(at) });
    let owns = tokens.get(last + 1).is_some_and(|next| next.is_sign("'’") && next.glued)
        && tokens.get(last + 3).is_some_and(|owned| owned.has(SECRET | DIGIT));
    let follows_arrow = first >= 2
        && tokens[first - 1].is_sign(">→")
        && tokens[..first].iter().any(|token| token.sign().is_none());
    owns || follows_arrow
        || link.is_some_and(|link| {
            let head = before(link).map(|at| &tokens[at]);
            if tokens[link].is_any(&["de", "del", "of"]) {
                head.is_some_and(|head| {
                    head.has(SECRET | DIGIT) || head.is_any(&["el", "codigo", "combinacion"])
                })
            } else if tokens[link].is_any(&["a", "al"]) {
                // In `le corresponde adivinar al jugador 1`, that player acts.
                !head.is_some_and(|head| head.has(TURN | WIN))
                    && !tokens[..link].iter().any(|token| token.is("le"))
            } else {
                tokens[link].is_any(&[
                    "contra",
                    "vs",
                    "against",
                    "eligio",
                    "penso",
                    "adivinara",
                    "adivine",
                    "ataca",
                ])
            }
        })
}

/// Who is asked to act by the end of `lines`, and whose number they are after, where these are said.
/// Lines up to `after` report the previous guess, and are not about the next.
pub(super) fn addressed(
    players: &Players,
    lines: &[Line],
    after: Option<u32>,
) -> (Option<Mention>, Option<Mention>) {
    let mut rival = None;
    let lines = lines.iter().rev().filter(|line| !line.is_blank()).take(12);
    for (distance, line) in
        lines.enumerate().take_while(|(_, line)| after.is_none_or(|after| line.index > after))
    {
        let mentions = players.mentions(line);
        let is_heading = line.words().count() <= 2 && !line.has(NAME | SECRET);
        let addresses = distance == 0
            || (line.has(TURN | ASK | GUESS | START) || is_heading)
                && !line.has(END | NOT | NAME | KEY | HELP);
        if !addresses {
            continue;
        }
        let actor = mentions.iter().find(|mention| !mention.is_rival).copied();
        let aims = actor.is_some() || line.has(GUESS);
        rival = rival.or(mentions.iter().find(|mention| mention.is_rival && aims).copied());
        if actor.is_some() {
            return (actor, rival);
        }
    }
    (None, rival)
}
