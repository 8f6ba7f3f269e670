//! What a dialogue of Numbers claims: how many play, who is asked for what, and each answer.
//!
//! Which lines are secrets and which are guesses depends on the secrets that a program accepts, so
//! every line is read as if it could be either, and the judge decides.

use super::players::{Mention, Players, addressed};
use super::rules::{MOST_PLAYERS, Rules};
use crate::codes::answer::{Answer, AnswerReader};
use crate::codes::code::Code;
use crate::prelude::*;
use crate::reading::cues::{ERROR, HOW_MANY, NAME, PLAYER, SECRET, WIN};
use crate::reading::lines::last_worded;
use crate::{Dialogue, Line, Place};

/// One typed line, with what surrounds it.
pub(super) struct Entry<'a> {
    /// None if it was typed unseen.
    pub text: Option<Cow<'a, str>>,
    pub place: Place,
    pub actor: Option<Mention>,
    pub rival: Option<Mention>,
    pub answer: Answer,
    pub winner: Option<Mention>,
    /// Whether the winning line may say whose number it gives, as in `tu número era`.
    pub names_an_owner: bool,
    /// Whom the program addresses next.
    pub next_actor: Option<Mention>,
    pub is_complained_of: bool,
    /// Whether the reply ends in the very prompt at which this was typed.
    pub is_asked_again: bool,
}

impl Entry<'_> {
    /// Whether the same player is addressed before and after it, where both are named.
    pub fn keeps_player(&self) -> Option<bool> {
        self.actor.zip(self.next_actor).map(|(asked, next)| asked.player == next.player)
    }

    pub fn is_plainly_refused(&self) -> bool {
        self.is_asked_again && self.keeps_player() == Some(true)
    }
}

pub(super) struct Reading<'a> {
    pub dialogue: &'a Dialogue,
    /// How many play, if the dialogue gets as far as that.
    pub players: Option<usize>,
    pub entries: Vec<Entry<'a>>,
}

/// Whether a prompt asks how many play.
pub(super) fn asks_count(prompt: &Line) -> bool {
    let is_plural = prompt.has_word(&["jugadores", "players", "participantes", "personas"]);
    (is_plural
        || prompt.has(PLAYER) && prompt.has(HOW_MANY)
        || prompt.has(HOW_MANY) && prompt.has_word(&["juegan", "jugar", "son"]))
        && !prompt.has(SECRET)
        && !prompt.has(NAME)
}

impl<'a> Reading<'a> {
    pub fn new(dialogue: &'a Dialogue, rules: &Rules) -> Reading<'a> {
        let length = rules.space.length;
        let is_count = |index: &usize| {
            let typed = dialogue.turns[*index].typed.normal();
            let is_short = *index == 0 && typed.len() == 1 && length > 2;
            is_short
                || last_worded(dialogue.printed_after(*index)).is_some_and(asks_count)
                    && (length < 3 || Code::parse(&typed, length).is_none())
        };
        let counting_turns = (0..dialogue.turns.len()).take_while(is_count).count();
        let players = match counting_turns.checked_sub(1) {
            Some(last) => dialogue.turns[last]
                .typed
                .normal()
                .parse()
                .ok()
                .filter(|count| (2..=MOST_PLAYERS).contains(count)),
            None => Some(2),
        };
        let before_guessing =
            (0..=counting_turns + 2 * players.unwrap_or(2)).flat_map(|moves| dialogue.printed_after(moves));
        let names = Players::new(before_guessing);
        let mut reader = AnswerReader::new(&dialogue.opening);
        let mut entries: Vec<Entry<'_>> = Vec::with_capacity(dialogue.turns.len());
        let (mut asked, mut has_scored) =
            (addressed(&names, dialogue.printed_after(counting_turns), None), false);
        for (index, turn) in dialogue.turns.iter().enumerate().skip(counting_turns) {
            let text = turn.typed.text.as_deref().map(crate::normal_form);
            let code = text.as_deref().and_then(|text| Code::parse(text, length));
            let answer = code.map(|code| reader.turn(dialogue, index, code)).unwrap_or_default();
            has_scored |= answer.claim.is_some();
            if !has_scored && entries.len() < players.unwrap_or(2) {
                reader.learn(&turn.reply);
            }
            let winner = answer.won.and_then(|won| {
                // Without a word for winning, a reply that names several players does not say who won.
                let mut named = turn
                    .reply
                    .iter()
                    .flat_map(|line| names.mentions(line))
                    .filter(|mention| !mention.is_rival);
                let names_one =
                    named.next().is_none_or(|first| named.all(|other| other.player == first.player));
                let near = turn.reply.iter().filter(|line| {
                    line.index == won.line && names_one
                        || line.index >= won.line && line.affirms(WIN).is_some()
                });
                let actors = near
                    .flat_map(|line| names.mentions(line).into_iter().map(move |mention| (line, mention)))
                    .filter(|(_, mention)| !mention.is_rival);
                actors
                    .min_by_key(|(line, mention)| !line.gives_win_to(mention.place.start))
                    .map(|(_, mention)| mention)
            });
            let winning_line =
                answer.won.and_then(|won| turn.reply.iter().find(|line| line.index == won.line));
            let names_an_owner = winning_line.is_some_and(|line| {
                names.mentions(line).len() > 1
                    || line.has_word(&["tu", "tuyo", "su", "suyo", "your", "yours"])
            });
            let next = addressed(&names, &turn.reply, answer.claim.map(|claim| claim.line.line));
            let is_complained_of = turn.reply.iter().any(|line| line.has(ERROR) && !line.is_prompt);
            let is_asked_again = last_worded(dialogue.printed_after(index))
                .zip(last_worded(&turn.reply))
                .is_some_and(|(before, now)| before.text == now.text);
            entries.push(Entry {
                text,
                place: turn.typed.place,
                actor: asked.0,
                rival: asked.1,
                answer,
                winner,
                names_an_owner,
                next_actor: next.0,
                is_complained_of,
                is_asked_again,
            });
            asked = next;
        }
        Reading { dialogue, players, entries }
    }
}
