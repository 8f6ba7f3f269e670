//! Holding a dialogue of Numbers against the rules, whoever starts and whether or not the secrets show.

use super::faults::Faulty;
use super::players::Mention;
use super::read::{Entry, Reading};
use super::rules::{InvalidGuess, Laws};
use super::{COUNTS, SECRETS, TURNS, WINNING, wording};
use crate::codes::code::{Code, Counts};
use crate::codes::deduce::{Case, Clue, MISPLACED_FIRST, Terms, unanswered};
use crate::prelude::*;
use crate::{Ending, Facts, Hypothesis, Inputs, Outcome, Reconstruction, Setup, Trial};

static TERMS: Terms = Terms { say: wording::say_counts, counts: &COUNTS, win: &WINNING };

/// A game whose secrets have all been chosen.
struct Judge<'a> {
    reading: &'a Reading<'a>,
    laws: Faulty,
    misplaced_first: bool,
    /// Each player's secret, if it was seen.
    secrets: Vec<Option<Code>>,
    guesses: &'a [Entry<'a>],
}

/// One way in which the guessing may have gone.
struct Course {
    first: usize,
    trial: Trial,
    /// Each player's secret, or one that fits where it never shows.
    secrets: Vec<Code>,
    /// How many lines the game took.
    length: usize,
}

impl Reading<'_> {
    /// Judges the choosing of secrets. None if the dialogue ends there or cannot be followed past it.
    fn choosing(&self, hypothesis: &Hypothesis, trial: &mut Trial) -> Option<Judge<'_>> {
        let laws = Faulty::new(hypothesis);
        let mut chosen: Vec<(Option<Code>, Option<Mention>)> = Vec::new();
        let mut invalid: Option<&Entry<'_>> = None;
        let mut entries = self.entries.iter();
        while Some(chosen.len()) != self.players {
            let Some(entry) = entries.next() else {
                self.stopped_choosing(invalid, trial);
                return None;
            };
            let same_player = entry.keeps_player();
            let secret = entry.text.as_deref().map(|text| laws.secret(text));
            let is_last = Some(chosen.len() + 1) == self.players;
            match secret {
                None if entry.is_complained_of && (same_player != Some(false) || is_last) => {}
                Some(None) if laws.may_take_any_secret() => {
                    trial.outcome = Outcome::Aborted;
                    return None;
                }
                Some(None) => invalid = Some(entry),
                _ => chosen.push((secret.flatten(), entry.actor)),
            }
            // A refusal may hold two numbers, as in `de 1 a 9`.
            let may_be_refusal = entry.is_asked_again && secret == Some(None);
            let is_scored = entry.answer.claim.is_some_and(|claim| {
                claim.exact.place.or(claim.misplaced.place).is_some() && (claim.labelled || !may_be_refusal)
            });
            let moves_on = secret == Some(None) && same_player == Some(false) && !entry.is_complained_of;
            let is_labelled = entry.answer.claim.is_some_and(|claim| claim.labelled);
            let seems_accepted =
                |invalid: &&Entry<'_>| is_scored && (is_labelled || !invalid.is_plainly_refused());
            if let Some(invalid) = invalid.filter(|invalid| seems_accepted(invalid) || moves_on) {
                accepted_invalid(invalid, &laws, trial);
                return None;
            }
            if let Some(claim) = entry.answer.claim.filter(|_| is_scored && !is_last) {
                trial.cannot_read(claim.line, || {
                    text!(
                        "Se responde a un intento antes de que todos elijan su número.",
                        "A guess is answered before everyone has chosen a number."
                    )
                });
                return None;
            }
            if let Some(Some(secret)) =
                secret.filter(|_| entry.is_complained_of && same_player == Some(true) && !is_last)
            {
                trial.breach(&SECRETS, entry.place, || {
                    text!(
                        "{secret} es un secreto válido, pero se rechaza.",
                        "{secret} is a valid secret, but it is refused."
                    )
                });
                return None;
            }
        }
        if self.dialogue.ending == Ending::Died
            && entries.as_slice().is_empty()
            && let Some(invalid) = invalid
        {
            accepted_invalid(invalid, &laws, trial);
            return None;
        }
        // A recording need not try an invalid secret, and a live game that does not proves little.
        if invalid.is_some() || !hypothesis.faults.is_empty() {
            trial.reach(&SECRETS);
        }
        let mut owners: Vec<Option<usize>> =
            chosen.iter().map(|(_, actor)| actor.map(|actor| actor.player)).collect();
        owners.sort_unstable();
        if owners.iter().copied().eq((0..chosen.len()).map(Some))
            && chosen.iter().flat_map(|(_, actor)| actor).all(|actor| actor.place.start < 12)
        {
            chosen.sort_by_key(|(_, actor)| actor.map(|actor| actor.player));
        }
        let misplaced_first = hypothesis.options.get(&MISPLACED_FIRST) == 1;
        Some(Judge {
            reading: self,
            laws,
            misplaced_first,
            secrets: chosen.into_iter().map(|(secret, _)| secret).collect(),
            guesses: entries.as_slice(),
        })
    }

    /// A program may turn down an invalid secret, or more than two players, by ending.
    fn stopped_choosing(&self, invalid: Option<&Entry<'_>>, trial: &mut Trial) {
        let ends_on_invalid = invalid.is_some_and(|entry| entry.place == self.dialogue.end());
        if !self.dialogue.has_stopped() {
        } else if ends_on_invalid {
            trial.outcome = Outcome::Aborted;
            trial.reach(&SECRETS);
        } else if self.players != Some(2) && self.entries.is_empty() && self.dialogue.ending == Ending::Exited
        {
            trial.outcome = Outcome::Aborted;
        } else {
            trial.must_go_on(&SECRETS, self.dialogue);
        }
    }
}

fn accepted_invalid(entry: &Entry<'_>, laws: &Faulty, trial: &mut Trial) {
    trial.outcome = Outcome::Aborted;
    trial.breach(&SECRETS, entry.place, || {
        let (typed, space) = (entry.text.as_deref().unwrap_or_default(), laws.rules().space);
        let (length, allowed) = (space.length, space.allowed().collect::<Code>());
        text!(
            "Se acepta {typed} como secreto, pero un secreto tiene {length} cifras distintas de entre {allowed}.",
            "{typed} is accepted as a secret, but a secret has {length} distinct digits out of {allowed}."
        )
    });
}

impl Judge<'_> {
    /// The course with the fewest breaches. Any player may start, but a prompt that names one is believed first.
    fn best_course(&self, trial: &Trial) -> Course {
        let players = self.secrets.len();
        let named = self
            .guesses
            .first()
            .and_then(|entry| entry.actor)
            .map(|actor| actor.player)
            .filter(|player| *player < players);
        let implied = self
            .guesses
            .get(1)
            .and_then(|entry| entry.actor)
            .map(|actor| (actor.player + players - 1) % players);
        let mut best = self.course(named.unwrap_or(0), trial.fork());
        // Where the prompts agree on who starts, another starter would only move the blame onto them.
        let others = (0..players).filter(|first| {
            *first != named.unwrap_or(0)
                && (named.is_none() || implied.is_none_or(|implied| implied == *first))
        });
        for first in others.take(8) {
            if best.trial.findings.is_empty() {
                break;
            }
            let other = self.course(first, trial.fork());
            let only_misnames = other.trial.findings.len() == 1
                && self
                    .guesses
                    .first()
                    .and_then(|entry| entry.rival.zip(entry.actor))
                    .is_some_and(|(rival, actor)| rival.player == actor.player);
            if other.trial.findings.len() < best.trial.findings.len() || only_misnames {
                best = other;
            }
        }
        best
    }

    fn course(&self, first: usize, mut trial: Trial) -> Course {
        let (players, rules, dialogue) = (self.secrets.len(), self.laws.rules(), self.reading.dialogue);
        let mut clues: Vec<Vec<Clue>> = vec![Vec::new(); players];
        let (mut guesser, mut length, mut is_misnamed) = (first, 0, false);
        for entry in self.guesses {
            length += 1;
            is_misnamed = is_misnamed || !self.check_prompt(entry, guesser, &mut trial);
            let (typed, is_last) = (entry.text.as_deref().unwrap_or_default(), length == self.guesses.len());
            let Some(guess) =
                rules.space.parse(typed).or(self.laws.secret(typed).filter(|_| entry.answer.scores()))
            else {
                let is_scored = entry.answer.scores();
                if is_scored != rules.guess(typed).is_some()
                    && Code::parse(typed, rules.space.length).is_some()
                {
                    trial.breach(&TURNS, entry.place, || {
                        text!(
                            "{typed} no es un intento válido, y no se trata como mandan las reglas.",
                            "{typed} is not a valid guess, and it is not handled as the rules say."
                        )
                    });
                }
                if is_scored || rules.invalid_guess == InvalidGuess::LoseTurn {
                    guesser = self.laws.next_guesser(guesser, players);
                }
                if is_last && dialogue.has_stopped() {
                    trial.outcome = Outcome::Aborted;
                }
                continue;
            };
            if !entry.answer.scores() && !entry.answer.may_mean_nothing {
                if !(is_last && dialogue.ending == Ending::Died) {
                    unanswered(guess, entry.place, &entry.answer, &TERMS, &mut trial);
                }
            } else {
                clues[self.laws.scored_against(guesser, players)].push(Clue::new(
                    guess,
                    &entry.answer,
                    self.misplaced_first,
                ));
            }
            if entry.answer.won.is_some() {
                trial.outcome = Outcome::Won;
                check_winner(entry, guesser, &mut trial);
                self.check_revealed(entry, guess, &mut trial);
                break;
            }
            guesser = self.laws.next_guesser(guesser, players);
            if length > 1 {
                trial.reach(&TURNS);
            }
        }
        let secrets = self
            .secrets
            .iter()
            .zip(&clues)
            .map(|(secret, clues)| self.check_answers(*secret, clues, &mut trial))
            .collect();
        if trial.outcome == Outcome::Unfinished
            && (trial.findings.is_empty() || dialogue.ending == Ending::Died)
        {
            trial.must_go_on(&TURNS, dialogue);
        }
        Course { first, trial, secrets, length }
    }

    /// Checks whom a prompt names. False if it is wrong.
    fn check_prompt(&self, entry: &Entry<'_>, guesser: usize, trial: &mut Trial) -> bool {
        let rival = self.laws.rules().rival(guesser, self.secrets.len());
        let wrong = |mention: Option<Mention>, player| mention.filter(|mention| mention.player != player);
        let Some(mention) = wrong(entry.actor, guesser).or(wrong(entry.rival, rival)) else { return true };
        let (guesser, rival) = (guesser + 1, rival + 1);
        trial.breach(&TURNS, mention.place, || {
            text!(
                "Le toca al jugador {guesser} adivinar el número del jugador {rival}.",
                "It is player {guesser}'s turn to guess player {rival}'s number."
            )
        });
        false
    }

    /// Checks the number that is given away with a win. A program may tell the others theirs too.
    fn check_revealed(&self, entry: &Entry<'_>, guess: Code, trial: &mut Trial) {
        let Some((value, place)) = entry.answer.revealed.filter(|(value, _)| *value != guess.value()) else {
            return;
        };
        let may_be_a_secret =
            self.secrets.iter().any(|secret| secret.is_none_or(|secret| secret.value() == value));
        let is_in_the_win = entry.answer.won.is_some_and(|won| won.line == place.line);
        if !may_be_a_secret || is_in_the_win && !entry.names_an_owner {
            trial.breach(&WINNING, place, || {
                text!("El número adivinado es {guess}.", "The number that was guessed is {guess}.")
            });
        }
    }

    /// Checks the answers about one player's secret. Returns the secret, or one that fits.
    fn check_answers(&self, secret: Option<Code>, clues: &[Clue], trial: &mut Trial) -> Code {
        let answer = |secret, guess, _: Counts| (self.laws.score(secret, guess), guess == secret);
        let case = Case { space: self.laws.rules().space, clues, answer };
        match secret.or(clues.last().filter(|clue| clue.won.is_some()).map(|clue| clue.guess)) {
            // Ways of counting that agree on distinct digits differ on a secret that repeats one.
            Some(secret) if secret.has_repeats() => secret,
            Some(secret) => {
                case.check(secret, &TERMS, trial);
                secret
            }
            None => case.check_unknown(case.survey(), &TERMS, trial).best,
        }
    }
}

fn check_winner(entry: &Entry<'_>, guesser: usize, trial: &mut Trial) {
    if let Some(winner) = entry.winner.filter(|winner| winner.player != guesser) {
        let number = guesser + 1;
        trial.breach(&WINNING, winner.place, || {
            text!(
                "Gana el jugador {number}, que es quien ha acertado.",
                "Player {number} wins, being the one who guessed right."
            )
        });
        trial.may_follow_from(&TURNS);
    }
}

impl Facts for Reading<'_> {
    fn test(&self, hypothesis: &Hypothesis, trial: &mut Trial) {
        if let Some(judge) = self.choosing(hypothesis, trial) {
            let course = judge.best_course(trial);
            trial.absorb(course.trial);
        }
    }

    fn reconstruct(&self, hypothesis: &Hypothesis) -> Option<Reconstruction> {
        let mut trial = Trial::default();
        let judge = self.choosing(hypothesis, &mut trial)?;
        let Course { first, secrets, length, .. } = judge.best_course(&trial);
        let guesses = judge.guesses[..length].iter().map(|entry| entry.text.as_deref().unwrap_or_default());
        let first = (first > 0).then(|| (first + 1).to_string());
        let mut inputs = Inputs::default().with("secrets", &secrets).with("guesses", guesses);
        if let Some(first) = &first {
            inputs = inputs.with("first", [first]);
        }
        Some(Reconstruction {
            setup: Setup { first, ..Setup::default() },
            lead: core::iter::once(secrets.len().to_string())
                .chain(secrets.iter().map(Code::to_string))
                .collect(),
            lead_turns: self.dialogue.turns.len() - judge.guesses.len(),
            inputs: Ok(inputs),
        })
    }
}
