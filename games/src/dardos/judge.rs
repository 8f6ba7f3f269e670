//! Holding the scoreboards of a dialogue against the rules, round by round.

use super::faults::Faulty;
use super::names::Names;
use super::read::{Reading, has_score};
use super::rules::{Board, Laws, Rules, Throw, TurnEnd};
use super::{BOUNCE, NICKNAMES, SCORING, wording};
use crate::prelude::*;
use crate::reading::cues::ERROR;
use crate::{
    Ending, Facts, Hypothesis, Inputs, Line, Outcome, Place, Reconstruction, Setup, Trial, normal_form,
};

impl Facts for Reading<'_> {
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial) {
        let Some((names, named_at)) = &self.players else {
            if self.dialogue.moves_from(0).any(|typed| Throw::parse(typed.trim()).is_some()) {
                trial.cannot_read(self.dialogue.start(), || {
                    text!(
                        "No se encuentran los nombres de los dos jugadores.",
                        "The two players' names cannot be found."
                    )
                });
            }
            return trial.must_go_on(&NICKNAMES, self.dialogue);
        };
        let laws = Faulty::new(hypothesis);
        if names.clash
            && let Some(place) = self.mark_joined_to_score(*named_at, laws.rules())
        {
            return trial.cannot_read(place, || {
                text!(
                    "No se distingue el 2 del apodo de los puntos: falta un espacio entre ellos.",
                    "The nickname's 2 cannot be told from the score: they need a space between them."
                )
            });
        }
        let nicknames = laws.nicknames([&names.typed[0], &names.typed[1]]);
        let judge = Judge { reading: self, names, named_at: *named_at, nicknames, laws };
        if judge.opening(trial) {
            judge.rounds(trial);
        }
    }

    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction> {
        let (names, named_at) = self.players.as_ref()?;
        let rules = Rules::new(&hypothesis.options);
        let mut board = Board::new(&rules);
        let throws = self.dialogue.moves_from(named_at + 1).map(normal_form).take_while(|throw| {
            let was_over = board.is_over();
            board.enter(&rules, throw);
            !was_over
        });
        let inputs = Inputs::default().with("players", &names.typed).with("throws", throws);
        Some(Reconstruction {
            setup: Setup::default(),
            lead: vec![names.typed.join(" ")],
            lead_turns: named_at + 1,
            inputs: Ok(inputs),
        })
    }

    fn words_as_well(&self, expected: &str, printed: &str) -> bool {
        wording::is_winning_line(expected) && wording::is_winning_line(printed)
    }
}

pub(super) struct Judge<'a> {
    pub reading: &'a Reading<'a>,
    pub names: &'a Names,
    pub named_at: usize,
    nicknames: [String; 2],
    laws: Faulty,
}

/// Where judging goes on after a round.
struct Next {
    turn: usize,
    board: Board,
    /// The board as the program showed it, if that differs: it may be counting from there.
    as_shown: Option<Board>,
}

/// How the first scoreboard calls somebody.
struct Label<'a> {
    text: &'a str,
    place: Place,
    fits: [bool; 2],
}

impl Judge<'_> {
    pub fn reply(&self, turn: usize) -> &[Line] {
        self.reading.dialogue.printed_after(turn + 1)
    }

    pub fn typed_place(&self, turn: usize) -> Place {
        self.reading.dialogue.turns[turn].typed.place
    }

    /// Checks the first scoreboard. False if the dialogue cannot be followed from there.
    fn opening(&self, trial: &mut Trial) -> bool {
        let (turn, start, dialogue) = (self.named_at, self.laws.rules().start, self.reading.dialogue);
        let shown = [0, 1].map(|player| self.reading.score(player, turn..=turn, |value| value == start));
        let labels = self.labels();
        if (0..2).all(|player| self.reading.score(player, turn..=usize::MAX, |_| false).is_none()) {
            let mut printed = dialogue.turns[turn..].iter().flat_map(|turn| &turn.reply);
            match printed.find(|line| has_score(line) && !line.is_prompt) {
                Some(line) if dialogue.ending != Ending::Died => trial.cannot_read(line.whole(), || {
                    text!(
                        "No se encuentra ningún marcador con los jugadores y sus puntos.",
                        "No scoreboard with the players and their points can be found."
                    )
                }),
                _ => trial.breach(&NICKNAMES, self.typed_place(turn), || {
                    text!("Falta el marcador inicial.", "The first scoreboard is missing.")
                }),
            }
            return false;
        }
        let names_start =
            self.reply(turn).iter().any(|line| line.tokens.iter().any(|t| t.number() == Some(start as u64)));
        for (player, claim) in shown.iter().enumerate() {
            let nickname = &self.nicknames[player];
            let is_named = self.nickname(player, &labels, claim.map(|claim| claim.place.line), trial);
            match claim {
                Some(claim) if claim.value != start => trial.breach(&SCORING, claim.place, || {
                    let shown = claim.value;
                    text!(
                        "{nickname} empieza con {start} puntos, no con {shown}.",
                        "{nickname} starts with {start} points, not {shown}."
                    )
                }),
                None if !names_start && is_named => trial.breach(&NICKNAMES, self.typed_place(turn), || {
                    text!(
                        "Falta el puntaje inicial: {nickname} {start}.",
                        "The starting score is missing: {nickname} {start}."
                    )
                }),
                _ => {}
            }
        }
        true
    }

    fn labels(&self) -> Vec<Label<'_>> {
        let (mut labels, mut mentions) = (Vec::new(), Vec::new());
        for line in self.reply(self.named_at) {
            self.names.mentions(line, &mut mentions);
            labels.extend(mentions.iter().filter(|mention| !mention.by_number).map(|mention| {
                let (start, end) = (line.tokens[mention.first].start, line.tokens[mention.last].end);
                Label {
                    text: &line.text[start as usize..end as usize],
                    place: Place { line: line.index, start, end },
                    fits: mention.fits,
                }
            }));
        }
        labels
    }

    /// Checks that the first scoreboard calls a player, whose score is on `line`, by the right nickname.
    fn nickname(&self, player: usize, labels: &[Label<'_>], line: Option<u32>, trial: &mut Trial) -> bool {
        let (name, nickname) = (&self.names.typed[player], &self.nicknames[player]);
        let is_right = |label: &Label<'_>| {
            label
                .text
                .chars()
                .filter(|c| c.is_alphanumeric())
                .eq(nickname.chars().filter(|c| c.is_alphanumeric()))
        };
        let own = labels.iter().rfind(|label| Some(label.place.line) == line && label.fits[player]);
        // Where both should be alike, finding one proves nothing about the second player's line.
        let is_twin = player == 1 && self.nicknames[0] == *nickname;
        if if is_twin { own.is_some_and(is_right) } else { labels.iter().any(is_right) } {
            trial.reach(&NICKNAMES);
            return true;
        }
        let stray =
            || self.reply(self.named_at).iter().filter(|line| has_score(line)).nth(player).map(Line::whole);
        let place = own.map(|label| label.place).or_else(stray).unwrap_or(self.typed_place(self.named_at));
        trial.breach(&NICKNAMES, place, || match player == 1 && self.names.clash {
            true => text!(
                "El apodo de {name} es {nickname}: sus tres primeras letras en mayúsculas, y un 2 porque son las del primero.",
                "{name}'s nickname is {nickname}: the first three letters in upper case, and a 2 because the first player has them too."
            ),
            false => text!(
                "El apodo de {name} es {nickname}: sus tres primeras letras en mayúsculas.",
                "{name}'s nickname is {nickname}: the first three letters in upper case."
            ),
        });
        false
    }

    fn rounds(&self, trial: &mut Trial) {
        let mut next =
            Some(Next { turn: self.named_at + 1, board: Board::new(self.laws.rules()), as_shown: None });
        while let Some(Next { turn, board, as_shown }) = next {
            let Some(as_shown) = as_shown else {
                next = self.round(turn, board, trial);
                continue;
            };
            // One wrong score is one finding, whether it was a slip of the display or of the count.
            let attempts = [as_shown, board].map(|board| {
                let mut fork = trial.fork();
                (self.round(turn, board, &mut fork), fork)
            });
            let Some((after, fork)) = attempts.into_iter().min_by_key(|(_, fork)| fork.findings.len()) else {
                return;
            };
            trial.absorb(fork);
            next = after;
        }
    }

    fn round(&self, first_turn: usize, mut board: Board, trial: &mut Trial) -> Option<Next> {
        let turns = &self.reading.dialogue.turns;
        let mut ended: [Option<(usize, TurnEnd)>; 2] = [None; 2];
        for (index, turn) in turns.iter().enumerate().skip(first_turn) {
            let complains = turn.reply.iter().any(|line| line.has(ERROR) && !line.is_prompt);
            let is_last = index + 1 == turns.len();
            if (complains || is_last && self.reading.dialogue.ending == Ending::Died)
                && is_unusual(turn.typed.text.as_deref().unwrap_or_default())
            {
                trial.note(turn.typed.place, || {
                    text!(
                        "El enunciado no pide aceptar esta forma de lanzamiento.",
                        "The assignment does not ask for this way of writing a throw."
                    )
                });
                if is_last {
                    trial.outcome = Outcome::Aborted;
                    return None;
                }
                continue;
            }
            let darts_left = board.darts_left_in_round();
            let step = board.enter(&self.laws, &turn.typed.normal());
            if board.outcome == Outcome::Aborted {
                self.bad_throw(index, index + darts_left - 1, trial);
                return None;
            }
            if let Some(end) = step.turn {
                ended[end.player] = Some((index, end));
            }
            if step.ends_round {
                return self.scoreboard(first_turn, index, board, ended, trial);
            }
        }
        self.cut_short(first_turn, &board, trial);
        None
    }

    fn scoreboard(
        &self,
        first_turn: usize,
        last_turn: usize,
        board: Board,
        ended: [Option<(usize, TurnEnd)>; 2],
        trial: &mut Trial,
    ) -> Option<Next> {
        let expected = board.scores.map(|score| self.laws.shown(score));
        // Once the first player has won, a program need not count the second player's darts.
        let fits = |player: usize, value: i64| {
            value == expected[player]
                || player == 1
                    && board.winner == Some(0)
                    && ended[1].is_some_and(|(_, end)| self.laws.shown(end.before) == value)
        };
        let claims = [0, 1].map(|player| {
            let since = ended[player].map_or(last_turn, |(turn, _)| turn);
            let claim = self.reading.score(player, since..=last_turn, |value| fits(player, value));
            claim.filter(|claim| {
                !board.is_over() || self.reading.is_scoreboard(claim) || fits(player, claim.value)
            })
        });
        let shows_board = claims
            .iter()
            .flatten()
            .any(|claim| self.reading.is_scoreboard(claim) && claim.place > self.typed_place(last_turn));
        let (mut as_shown, mut is_lost) = (board, false);
        for (player, claim) in claims.iter().enumerate() {
            let end = ended[player].map(|(_, end)| end);
            let criterion = if end.is_some_and(|end| end.total() > end.before) { &BOUNCE } else { &SCORING };
            match claim {
                Some(claim) if fits(player, claim.value) => trial.reach(criterion),
                Some(claim) => {
                    trial.breach(criterion, claim.place, || {
                        self.wrong_score(player, end, expected[player], claim.value)
                    });
                    trial.may_follow_from(&SCORING);
                    as_shown.scores[player] = claim.value.clamp(-1_000_000, 1_000_000);
                    is_lost |= claim.value <= 0 || expected[player] == 0;
                }
                // The sample shows a last scoreboard, but the text does not ask for one.
                None if board.is_over() && (!shows_board || ended[1].is_none()) => {}
                None => {
                    let is_stray = |line: &&Line| {
                        line.tokens.last().is_some_and(|last| last.is_number())
                            && !self.reading.shows_score(last_turn, line)
                    };
                    let stray =
                        self.reply(last_turn).iter().find(is_stray).filter(|_| shows_board).map(Line::whole);
                    trial.breach(criterion, stray.unwrap_or(self.typed_place(last_turn)), || {
                        let (nickname, score) = (&self.nicknames[player], expected[player]);
                        text!(
                            "Falta el puntaje de {nickname} tras esta ronda: {nickname} {score}.",
                            "{nickname}'s score is missing after this round: {nickname} {score}."
                        )
                    });
                    trial.may_follow_from(&SCORING);
                    is_lost = true;
                }
            }
        }
        if board.is_over() && !is_lost {
            self.winner(first_turn, last_turn, &board, trial);
        }
        let as_shown = (as_shown.scores != board.scores).then_some(as_shown);
        (!is_lost && !board.is_over()).then_some(Next { turn: last_turn + 1, board, as_shown })
    }

    fn wrong_score(&self, player: usize, end: Option<TurnEnd>, right: i64, shown: i64) -> Text {
        let nickname = &self.nicknames[player];
        let verdict =
            text!("{nickname} debe tener {right}, no {shown}.", "{nickname} must have {right}, not {shown}.");
        let Some(end @ TurnEnd { before, darts: [a, b, c], .. }) = end else { return verdict };
        let (total, left) = (end.total(), before - end.total());
        let sum = text!(
            "Sus dardos suman {a} + {b} + {c} = {total}, y {before} - {total} = {left}",
            "The darts add up to {a} + {b} + {c} = {total}, and {before} - {total} = {left}"
        );
        let end = match left {
            0.. => text!(".", "."),
            _ if self.laws.rules().bounces => text!(", que rebota a {right}.", ", which bounces to {right}."),
            _ => text!(", así que el turno no cuenta.", ", so the turn scores nothing."),
        };
        verdict.then(&Text::build(|lang| format!("{}{}", sum.get(lang), end.get(lang))))
    }
}

/// Whether a line is a throw, or nothing, in a form that the assignment never asks for.
fn is_unusual(typed: &str) -> bool {
    typed.trim().is_empty() || Throw::parse(typed.trim()).is_some_and(|throw| throw.to_string() != typed)
}
