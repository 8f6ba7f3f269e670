//! Judging how a dialogue of darts ends: with a winner, with a bad throw, or too soon.

use super::judge::Judge;
use super::names::Mention;
use super::read::{TIE, has_score};
use super::rules::{Board, Throw};
use super::{BAD_THROWS, ENDING, SCORING};
use crate::prelude::*;
use crate::reading::cues::{ERROR, HELP, LOSE, TURN, WIN};
use crate::reading::lines::Shape;
use crate::{Ending, Line, Outcome, Place, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Declared {
    /// One player, who could be any of those marked.
    Player([bool; 2]),
    Tie,
}

/// Whether two names are joined by more than `y` or `vs`, as they are in a heading.
fn has_verb_between(line: &Line, mentions: &[Mention]) -> bool {
    let [first, second] = mentions else { return false };
    let mut between = line.tokens[first.last + 1..second.first].iter();
    between.any(|token| token.is_word() && token.len() > 3 && !token.is_any(&["contra", "versus"]))
}

impl Judge<'_> {
    /// Who is declared the winner in the replies of these turns. Where the game `is_over`, a new
    /// line that names one player does so without any word for winning.
    fn declared(&self, first_turn: usize, last_turn: usize, is_over: bool) -> Option<(Declared, Place)> {
        let (mut mentions, mut awaits_name) = (Vec::new(), false);
        let (mut by_word, mut by_position): (Option<(Declared, Place)>, _) = (None, None);
        let lines = (first_turn..=last_turn)
            .flat_map(|turn| self.reply(turn).iter().take(200).map(move |line| (turn, line)));
        for (turn, line) in lines.filter(|(_, line)| !line.has(HELP)) {
            if line.affirms(TIE).is_some()
                && turn == last_turn
                && (is_over || !line.tokens.iter().any(|t| t.is_number()))
            {
                return Some((Declared::Tie, line.whole()));
            }
            self.names.mentions(line, &mut mentions);
            if mentions.is_empty() && is_over && turn == last_turn && !has_score(line) {
                mentions.extend(self.names.run_together(line));
            }
            let word = line.affirms(WIN).filter(|_| !line.has(TURN) || is_over);
            // The name may stand alone below `el ganador es`.
            let is_bare = line.words().count() <= 2 && !has_score(line) && line.after_prompt().is_none();
            let is_announced = awaits_name && is_bare && by_word.is_none();
            awaits_name =
                word.is_some() && mentions.is_empty() || awaits_name && line.words().next().is_none();
            let Some(first) =
                mentions.first().filter(|_| word.is_some() || !self.reading.shows_score(turn, line))
            else {
                continue;
            };
            // In `Pierde Ana, gana Luis`, the winner is the name after the word.
            let after_word =
                word.and_then(|word| mentions.iter().find(|m| line.tokens[m.first].start > word.start));
            let in_sentence = mentions.iter().find(|m| line.gives_win_to(line.tokens[m.first].start));
            let mention = after_word.filter(|_| line.has(LOSE)).or(in_sentence).unwrap_or(first);
            let (players, place) =
                (self.reading.could_be(self.names, line, mention), line.place(&line.tokens[mention.first]));
            let other = Declared::Player([players[1], players[0]]);
            if word.is_some() || is_announced {
                let both = players[0] != players[1]
                    && by_word
                        .is_some_and(|(before, at)| before == other && at > self.typed_place(last_turn));
                by_word = Some((if both { Declared::Tie } else { Declared::Player(players) }, place));
            } else if turn == last_turn
                && is_over
                && (mentions.len() == 1 || has_verb_between(line, &mentions) && !has_score(line))
                && !line.is_prompt
                && self.is_new(line, last_turn)
            {
                // Of two names around a verb, as in `Ana derrota a Luis`, the first is its subject.
                let is_subject = mentions.len() > 1 && !line.has_word(&["contra", "ante", "frente", "to"]);
                let declared = if line.has(LOSE) && !is_subject { other } else { Declared::Player(players) };
                by_position = by_position.or(Some((declared, place)));
            }
        }
        by_word.or(by_position)
    }

    /// Whether nothing worded like `line` was printed in the two rounds before `turn`.
    fn is_new(&self, line: &Line, turn: usize) -> bool {
        let shape = |line: &Line| {
            let words = Shape::of(line.tokens.iter().filter(|token| !self.names.begins_one(token)));
            let has_name = line.tokens.iter().any(|token| self.names.begins_one(token));
            (
                words,
                (words == Shape::WORDLESS)
                    .then(|| (has_name, line.is_prompt, line.tokens.first().and_then(|first| first.sign()))),
            )
        };
        let wanted = shape(line);
        let mut earlier = (turn.saturating_sub(12)..turn).flat_map(|turn| self.reply(turn).iter().take(200));
        earlier.all(|earlier| earlier.is_blank() || shape(earlier) != wanted)
    }

    pub(super) fn winner(&self, first_turn: usize, last_turn: usize, board: &Board, trial: &mut Trial) {
        let declared = self.declared(first_turn, last_turn, true);
        if declared.is_some() {
            trial.outcome = board.outcome;
        }
        match (declared, board.winner) {
            (Some((Declared::Player(players), _)), Some(winner)) if players[winner] => {
                return trial.reach(&ENDING);
            }
            (Some((Declared::Tie, _)), None) => return trial.reach(&ENDING),
            _ => {}
        }
        let unnamed = self.reply(last_turn).iter().find(|line| line.affirms(WIN).is_some()).map(Line::whole);
        trial.breach(&ENDING, declared.map(|(_, place)| place).or(unnamed).unwrap_or(self.typed_place(last_turn)), || match board.winner {
            Some(winner) => {
                let name = &self.names.typed[winner];
                text!("{name} ha llegado a 0: aquí termina la partida y hay que anunciar que gana {name}.", "{name} has reached 0: the game ends here, and {name} must be announced as the winner.")
            }
            None => text!("Los dos han llegado a 0: hay que anunciar un empate.", "Both have reached 0: a tie must be announced."),
        });
    }

    /// Judges a dialogue that stops in the round that begins at `first_turn`.
    pub(super) fn cut_short(&self, first_turn: usize, board: &Board, trial: &mut Trial) {
        let dialogue = self.reading.dialogue;
        let last = dialogue.turns.len() - 1;
        let may_have_ended = dialogue.has_stopped() || dialogue.ending == Ending::Unknown;
        if let Some((_, place)) =
            self.declared(last, last, false).filter(|_| may_have_ended && last > self.named_at)
        {
            trial.outcome = Outcome::Won;
            let [first, second] = board.scores;
            trial.breach(&ENDING, place, || match first_turn > last {
                true => text!("Se anuncia un ganador, pero nadie tiene 0: van {first} a {second}.", "A winner is announced, but nobody has 0: the scores are {first} and {second}."),
                false => text!(
                    "Se anuncia un ganador, pero quedan dardos por lanzar: solo cuenta el puntaje tras los tres de un turno.",
                    "A winner is announced, but there are darts still to throw: only the score after all three of a turn counts."
                ),
            });
            return trial.may_follow_from(&SCORING);
        }
        let complaint = self
            .reply(last)
            .iter()
            .take(200)
            .find(|line| line.has(ERROR) && !line.is_prompt && self.is_new(line, last));
        let typed = dialogue.turns[last].typed.normal();
        match complaint.filter(|_| may_have_ended && Throw::parse(&typed).is_some()) {
            Some(line) => trial.breach(&SCORING, line.whole(), || {
                text!(
                    "{typed} es un lanzamiento válido, pero se rechaza.",
                    "{typed} is a valid throw, but it is refused."
                )
            }),
            None => trial.must_go_on(&SCORING, dialogue),
        }
    }

    /// Judges what follows the bad throw at `turn`, in a round whose last dart would be `round_end`.
    pub(super) fn bad_throw(&self, turn: usize, round_end: usize, trial: &mut Trial) {
        let dialogue = self.reading.dialogue;
        let (last, throw) = (dialogue.turns.len() - 1, dialogue.turns[turn].typed.normal());
        let is_message = |at: usize, line: &Line| {
            let is_other = at == last
                && !line.is_prompt
                && line.words().next().is_some()
                && !self.reading.shows_score(at, line);
            (line.has(ERROR) || is_other) && self.is_new(line, turn)
        };
        let message = (turn..=last.min(round_end))
            .find(|at| self.reply(*at).iter().take(200).any(|line| is_message(*at, line)));
        let plays_on = last > round_end
            || dialogue.ending == Ending::Waiting && (last == round_end || message.is_some())
            || dialogue.ending == Ending::Unknown && message.is_some_and(|at| at < last);
        trial.outcome = Outcome::Aborted;
        let instead = if plays_on {
            text!("pero la partida sigue", "but the game goes on")
        } else if dialogue.ending == Ending::Died {
            text!(
                "pero el programa falla, y una traza de error no es un mensaje",
                "but the program dies, and a traceback is not a message"
            )
        } else if message.is_some() {
            return trial.reach(&BAD_THROWS);
        } else if dialogue.ending == Ending::Exited
            || last == round_end
            || last == turn && dialogue.ending == Ending::Unknown
        {
            text!("pero no hay mensaje", "but there is no message")
        } else {
            trial.outcome = Outcome::Unfinished;
            return;
        };
        trial.breach(&BAD_THROWS, self.typed_place(turn), || Text {
            es: format!(
                "«{throw}» no es un lanzamiento: hay que indicar el error y terminar, {}.",
                instead.es
            ),
            en: format!(
                "\"{throw}\" is not a throw: the error must be reported and the program must end, {}.",
                instead.en
            ),
        });
    }
}
