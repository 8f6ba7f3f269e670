//! Settling the secrets that a dialogue does not show. The last guess of a game is taken for the secret
//! unless the answers speak for another.

use arbitro_base::{Outcome, Stake};
use arbitro_games::{Code, Codebook, Hidden, Hypothesis, Start};

use super::secrets::{Clue, Solution, solve};
use super::{Fit, Judge, Record, Secret};
use crate::bind::{Ground, Lapse, Slip};
use crate::dialogue::Ending;
use crate::read::Key;

/// Fewer games than this may fit by chance.
const FEWEST_GUIDES: usize = 5;
/// How many earlier answers are tried for their part in a contradiction.
const MOST_CONFLICTS: usize = 40;

impl Fit {
    /// The secret that the program drew for a game, if the game shows it beyond doubt.
    pub fn drawn_secret(&self, game: usize) -> Option<&str> {
        let is_revealed = self.truths[game]
            .last()
            .is_some_and(|last| last.reveals_secret)
            && self.lapses(game).all(|lapse| lapse.fact.is_some());
        let is_deduced = !self.lapses(game).any(Lapse::is_miscount) && self.truths[game].len() > 2;
        let secret = self.starts[game].setup.secrets.first();
        secret
            .filter(|_| self.secrets[game] == Secret::Known && (is_revealed || is_deduced))
            .map(|secret| &**secret)
    }

    fn places_of(&self, book: &dyn Codebook) -> [&[Key]; 2] {
        book.facts().map(|fact| {
            self.binding
                .places
                .get(fact.id)
                .map_or(&[][..], |places| places)
        })
    }
}

impl Judge {
    /// The guesses that were scored against one hidden secret, each with its step.
    fn clues<'r>(
        &self,
        record: &'r Record,
        start: &Start,
        hidden: Hidden,
        hypothesis: &Hypothesis,
    ) -> Vec<(usize, Clue<'r>)> {
        let Some(book) = self.game.codebook(hypothesis) else {
            return Vec::new();
        };
        let truths = if start.hidden.len() > 1 {
            self.truths(record, start, hypothesis, false)
        } else {
            Vec::new()
        };
        let moves = record.moves(start).into_iter().zip(1..);
        let aimed = moves.filter(|(_, turn)| {
            truths.is_empty()
                || truths
                    .get(*turn)
                    .is_some_and(|truth| truth.scored_against == Some(hidden.secret))
        });
        let clue = |(line, turn): (&str, usize)| {
            let (guess, step) = (
                Code::parse(line.trim(), book.space().length)?,
                start.lead_lines + turn,
            );
            Some((
                step,
                Clue {
                    guess,
                    reply: &record.replies[step],
                    is_open: book.may_refuse(guess),
                },
            ))
        };
        aimed.filter_map(clue).collect()
    }

    pub(super) fn won_by_last_guess(
        &self,
        record: &Record,
        start: &Start,
        hypothesis: &Hypothesis,
    ) -> Start {
        let mut supposed = start.clone();
        for hidden in &start.hidden {
            let last = self
                .clues(record, start, *hidden, hypothesis)
                .pop()
                .filter(|(step, _)| *step == record.dialogue.moves());
            last.into_iter()
                .for_each(|(_, clue)| supposed.suppose(*hidden, clue.guess.to_string()));
        }
        supposed
    }

    /// What the answers of one game say of a hidden secret, read at the places that `fit` found.
    pub fn solution(
        &self,
        record: &Record,
        start: &Start,
        hidden: Hidden,
        fit: &Fit,
    ) -> Option<Solution> {
        let book = self.game.codebook(&fit.hypothesis)?;
        let (steps, clues): (Vec<usize>, Vec<Clue<'_>>) = self
            .clues(record, start, hidden, &fit.hypothesis)
            .into_iter()
            .unzip();
        let has_ended = steps.last() == Some(&record.dialogue.moves()) && has_stopped(record);
        let is_cut_off =
            record.dialogue.ending == Ending::Unknown && record.dialogue.latest().is_blank();
        let has_ended = has_ended || is_cut_off;
        let own = book.facts().map(|fact| {
            Vec::from_iter(
                self.house()
                    .places
                    .get(fact.id)
                    .into_iter()
                    .flatten()
                    .copied(),
            )
        });
        let is_own = record
            .replies
            .iter()
            .flat_map(|reply| &reply.numbers)
            .any(|seen| own[0].contains(&seen.address));
        let places = fit.places_of(&*book);
        // One game may bind one count by chance, or miss one for a wrong last guess.
        if fit.starts.len() > 1
            || (!is_own || fit.is_clean() && start.hidden.len() == 1)
                && places.iter().all(|places| !places.is_empty())
        {
            return Some(solve(&*book, &clues, places, has_ended));
        }
        let places = if is_own {
            own.each_ref().map(|own| &**own)
        } else {
            [&[][..]; 2]
        };
        let answered: Vec<_> = clues
            .iter()
            .map(|clue| Clue {
                is_open: clue.guess.has_repeats(),
                ..*clue
            })
            .collect();
        let strictly = Some(solve(&*book, &answered, places, has_ended))
            .filter(|solution| solution.fitting() > 0);
        strictly.or_else(|| Some(solve(&*book, &clues, places, has_ended)))
    }

    /// The steps of the fewest earlier answers that leave no secret for the one at `lapse`.
    pub fn conflicts(&self, record: &Record, fit: &Fit, lapse: &Lapse) -> Vec<usize> {
        let (start, against) = (
            &fit.starts[lapse.game],
            fit.truth(lapse.game, lapse.due)
                .and_then(|truth| truth.scored_against),
        );
        let hidden = start
            .hidden
            .iter()
            .find(|hidden| Some(hidden.secret) == against);
        let (Some(book), Some(hidden)) = (self.game.codebook(&fit.hypothesis), hidden) else {
            return Vec::new();
        };
        let mut clues = self.clues(record, start, *hidden, &fit.hypothesis);
        clues.retain(|(step, _)| *step <= lapse.due);
        for position in (0..clues.len().saturating_sub(1))
            .rev()
            .take(MOST_CONFLICTS)
        {
            let others: Vec<Clue<'_>> = clues
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != position)
                .map(|(_, (_, clue))| *clue)
                .collect();
            if solve(&*book, &others, fit.places_of(&*book), false).fitting() == 0 {
                clues.remove(position);
            }
        }
        clues
            .iter()
            .map(|(step, _)| *step)
            .filter(|step| *step < lapse.due)
            .collect()
    }

    /// Where taking the last guess for the secret explains a game badly, searches for a better one.
    pub(super) fn with_secrets(&self, records: &[&Record], fit: Fit) -> Fit {
        let is_revealed = |game: usize| {
            fit.truths[game]
                .last()
                .is_some_and(|last| last.reveals_secret)
        };
        let is_open = |game: usize| {
            fit.lapses(game).count() > 0
                || records.len() == 1
                || !has_stopped(records[game])
                || !is_revealed(game)
        };
        let open: Vec<usize> = (0..records.len())
            .filter(|game| !fit.starts[*game].hidden.is_empty() && is_open(*game))
            .collect();
        let Some(book) = self
            .game
            .codebook(&fit.hypothesis)
            .filter(|_| !open.is_empty())
        else {
            return fit;
        };
        let is_placed = |fit: &Fit| {
            fit.places_of(&*book)
                .iter()
                .all(|places| !places.is_empty())
        };
        // Games that were not won may hide the places. Then those that fit by themselves are the guide.
        let guide = (records.len() > 1 && !is_placed(&fit)).then(|| {
            let bind = |games: &[usize]| {
                let (records, starts): (Vec<_>, _) = games
                    .iter()
                    .map(|game| (records[*game], fit.starts[*game].clone()))
                    .unzip();
                self.bind_with(&records, starts, &fit.hypothesis, self.house())
            };
            bind(
                &(0..records.len())
                    .filter(|game| is_placed(&bind(&[*game])))
                    .collect::<Vec<_>>(),
            )
        });
        let guide = guide.filter(|guide| is_placed(guide) && guide.starts.len() >= FEWEST_GUIDES);
        if records.len() > 1 && guide.is_none() && !fit.binding.is_understood {
            return fit;
        }
        let (mut starts, mut found) = (fit.starts.clone(), Vec::new());
        for game in open {
            let (record, start) = (records[game], &fit.starts[game]);
            let (mut secret, mut is_refuted) = (
                Secret::Known,
                start.hidden.len() > 1 || start.supposed(start.hidden[0]).is_none(),
            );
            for hidden in &start.hidden {
                let Some(solution) =
                    self.solution(record, start, *hidden, guide.as_ref().unwrap_or(&fit))
                else {
                    continue;
                };
                let is_won = fit.truths[game].last().is_some_and(|last| {
                    last.outcome == Outcome::Won && last.scored_against == Some(hidden.secret)
                });
                if start.hidden.len() > 1
                    && is_won
                    && !solution.scores_a_miss
                    && has_stopped(record)
                {
                    continue;
                }
                starts[game].suppose(*hidden, solution.secret.to_string());
                let is_legal = start
                    .supposed(*hidden)
                    .zip(self.game.codebook(&fit.hypothesis))
                    .is_some_and(|(guess, book)| book.space().parse(guess).is_some());
                let was_tried_before = is_won
                    && fit.truth(game, record.dialogue.moves()).is_none()
                    && fit.hypothesis.faults.is_empty();
                is_refuted |= solution.scores_a_miss
                    || was_tried_before
                    || !is_legal && solution.fitting() > 0;
                secret = secret.max(
                    [Secret::Impossible, Secret::Known, Secret::Fitting]
                        [solution.fitting().min(if solution.is_told { 1 } else { 2 })],
                );
            }
            found.push((game, secret, is_refuted));
        }
        let other = self.bind_with(records, starts, &fit.hypothesis, self.house());
        let (mut starts, mut secrets) = (fit.starts.clone(), fit.secrets.clone());
        for (game, secret, is_refuted) in found {
            let (before, after) = (fit.lapses(game).count(), other.lapses(game).count());
            let is_astray = |lapse: &Lapse| {
                lapse.is_miscount() && lapse.slip != Slip::Unbound
                    || lapse.slip == Slip::Absent && lapse.ground == Some(Ground::Place)
            };
            let is_better = match other.lapses(game).any(|lapse| lapse.fact.is_none()) {
                // In one game some other secret fits nearly any slip, so there it has to explain everything.
                _ if records.len() == 1 => after == 0 && before > 0,
                // Odd words at the end are no reason to think that the game was not won.
                true => after <= before && fit.lapses(game).any(is_astray),
                false => {
                    after < before
                        && (!other.lapses(game).any(Lapse::is_miscount)
                            || fit.lapses(game).any(Lapse::is_miscount))
                }
            };
            if is_refuted || is_better && secret != Secret::Impossible {
                (starts[game], secrets[game]) = (other.starts[game].clone(), secret);
            } else if !has_stopped(records[game]) || !is_revealed(game) {
                // Where no other secret fits and the last guess does, that is the one.
                let is_alone =
                    secret == Secret::Impossible && !fit.lapses(game).any(Lapse::is_miscount);
                secrets[game] = if is_alone { Secret::Known } else { secret };
            }
        }
        let (hypothesis, was_placed) = (fit.hypothesis.clone(), guide.is_some() || is_placed(&fit));

        let known = [fit, other].into_iter().find(|fit| fit.starts == starts);
        let mut fit = Fit {
            secrets,
            ..known.unwrap_or_else(|| self.bind_with(records, starts, &hypothesis, self.house()))
        };
        // Where no secret fits, the one taken says nothing of when the game should end.
        for lapse in fit
            .binding
            .lapses
            .iter_mut()
            .filter(|lapse| fit.secrets[lapse.game] == Secret::Impossible)
        {
            if matches!(lapse.slip, Slip::GoesOn | Slip::EndsEarly) {
                (lapse.ground, lapse.is_in_step) = (None, false);
            }
        }
        // Secrets that were chosen by one count must also answer to the other, once it is found.
        if !was_placed && is_placed(&fit) && records.len() > 1 {
            self.with_secrets(records, fit)
        } else {
            fit
        }
    }

    /// Where a drawn secret is printed before it is guessed, if that happens in most games.
    pub fn secrets_given_away(&self, records: &[&Record], fit: &Fit) -> Vec<Lapse> {
        let secrets: Vec<(usize, &str)> = (0..records.len())
            .filter_map(|game| Some((game, fit.drawn_secret(game)?)))
            .collect();
        let given_away = |(game, secret): &(usize, &str)| {
            let steps = records[*game]
                .dialogue
                .steps
                .iter()
                .enumerate()
                .take(records[*game].dialogue.moves());
            let mut lines = steps
                .take_while(|(_, step)| step.typed.as_deref() != Some(secret))
                .flat_map(|(position, step)| step.lines.iter().map(move |line| (position, line)));
            let (step, line) = lines.find(|(_, line)| {
                line.text.split(char::is_alphabetic).any(|figures| {
                    figures.replace(|sign: char| !sign.is_ascii_digit(), "") == *secret
                })
            })?;
            let stake = Stake::risks(self.game.info().drawing?);
            Some(Lapse {
                game: *game,
                due: step,
                step,
                fact: None,
                slip: Slip::GivesAway,
                stake,
                spot: line.whole(),
                ground: None,
                is_in_step: true,
                is_excused: false,
            })
        };
        let lapses: Vec<Lapse> = secrets.iter().filter_map(given_away).collect();
        // A fixed secret may happen to be the example in the instructions.
        let is_varied = secrets.iter().any(|(_, secret)| *secret != secrets[0].1);
        if 2 * lapses.len() > secrets.len() && is_varied {
            lapses
        } else {
            Vec::new()
        }
    }
}

/// Whether the program has stopped asking for moves.
fn has_stopped(record: &Record) -> bool {
    let asked = record.replies[record.dialogue.moves()].prompt;
    let has_asked_before = asked != 0
        && record
            .replies
            .iter()
            .rev()
            .skip(1)
            .any(|reply| reply.prompt == asked);
    match record.dialogue.ending {
        Ending::Exited | Ending::Died => true,
        Ending::Waiting => false,
        Ending::Unknown => !has_asked_before && !record.dialogue.latest().is_blank(),
    }
}
