//! Following the course of each game: whether it ends when it should, and whether the program was
//! asking for what was typed.

use arbitro_base::{Due, Outcome, Stake, Value};

use super::{Binder, Case, Ground, Lapse, Slip};
use crate::dialogue::{Ending, Line, Spot};
use crate::read::{Key, KeyMap, KeySet, Row};

impl Binder<'_> {
    pub(super) fn follow_courses(&mut self) {
        // Every line typed before a fact came out right was the one that the program wanted.
        let mut confirmed = vec![None; self.cases.len()];
        for hit in self.binding.hits.iter().filter(|hit| {
            hit.is_telling && hit.spot != self.cases[hit.game].dialogue.steps[hit.step].spot
        }) {
            let is_sure = self.cases[hit.game].truth(hit.step).is_some_and(|truth| {
                !truth.is_unsure
                    && (hit.fact.is_core
                        || hit.step == self.cases[hit.game].lead
                        || truth.outcome == Outcome::Won)
            });
            confirmed[hit.game] = confirmed[hit.game].max(Some(hit.step).filter(|_| is_sure));
        }
        let (mut wanted, mut for_moves) = (self.house.prompts.clone(), KeySet::default());
        for (case, confirmed) in self.cases.iter().zip(&confirmed) {
            for (reply, step) in case.replies.iter().zip(0..confirmed.unwrap_or(0)) {
                wanted.insert(reply.prompt);
                let asks_for_move = case
                    .truth(step)
                    .is_some_and(|truth| !truth.facts.is_empty())
                    || step >= case.lead && case.lead == 0;
                for_moves.extend(asks_for_move.then_some(reply.prompt));
            }
        }
        for prompt in self.afterwords() {
            wanted.remove(&prompt);
            for_moves.remove(&prompt);
        }
        for (game, case) in self.cases.iter().enumerate() {
            if let Some(lapse) = self
                .course_lapse(game, &for_moves)
                .filter(|lapse| lapse.step < self.binding.horizons[game])
            {
                // What is missing when a game breaks off, or fails to, is part of that.
                let is_part = |other: &Lapse| {
                    other.game == game
                        && other.step >= lapse.due
                        && (other.ground.is_none()
                            || other.slip == Slip::Absent
                            || lapse.slip == Slip::GoesOn)
                };
                self.binding.lapses.retain(|other| !is_part(other));
                self.binding
                    .hits
                    .retain(|hit| hit.game != game || hit.step < lapse.due || hit.fact.is_core);
                self.binding.lapses.push(lapse);
                self.binding.horizons[game] = lapse.step;
            }
            let is_strange = |step: &usize| {
                let prompt = case.replies[*step].prompt;
                let follows_on = confirmed[game].is_some()
                    && (prompt == 0
                        || *step == case.lead
                        || case
                            .truth(*step)
                            .is_some_and(|truth| truth.facts.is_empty()));
                !wanted.contains(&prompt) && !follows_on
            };
            let first_strange = (0..case.dialogue.moves())
                .find(is_strange)
                .unwrap_or(usize::MAX);
            self.binding
                .lapses
                .iter_mut()
                .filter(|lapse| lapse.game == game)
                .for_each(|lapse| {
                    lapse.is_in_step &= lapse.step <= first_strange
                        || lapse.ground == Some(Ground::OwnLine)
                        || matches!(lapse.slip, Slip::Unbound | Slip::Crossed);
                });
        }
        self.weigh_unsure_games(&for_moves);
        let passed = self.binding.hits.iter().map(|hit| hit.stake);
        let courses = self
            .cases
            .iter()
            .zip(&self.binding.horizons)
            .flat_map(|(case, horizon)| {
                case.truths
                    .iter()
                    .zip(case.lead..*horizon)
                    .map(|(truth, _)| truth.course)
            });
        for criterion in passed
            .chain(courses)
            .flat_map(|stake| stake.proves)
            .flatten()
        {
            if !self.binding.proven.contains(&criterion) {
                self.binding.proven.push(criterion);
            }
        }
        self.binding
            .lapses
            .sort_by_key(|lapse| (lapse.game, lapse.step, lapse.spot));
    }

    /// The prompts that follow finished games, and hardly ever come during one. A move that was typed at one
    /// by mistake may seem to have been answered.
    fn afterwords(&self) -> Vec<Key> {
        const MOSTLY: usize = 4;
        let mut closed = KeyMap::<usize>::default();
        for case in self
            .cases
            .iter()
            .filter(|case| case.last_truth().outcome == Outcome::Won)
        {
            *closed.entry(case.replies[case.end()].prompt).or_default() += 1;
        }
        let interrupted = |prompt: Key| {
            let has_it = |case: &&Case<'_>| {
                case.replies[..case.end()]
                    .iter()
                    .any(|reply| reply.prompt == prompt)
            };
            self.cases.iter().filter(has_it).count()
        };
        let is_afterword =
            |(prompt, games): &(Key, usize)| *games > MOSTLY * interrupted(*prompt).max(1);
        closed
            .into_iter()
            .filter(is_afterword)
            .map(|(prompt, _)| prompt)
            .filter(|prompt| !self.house.prompts.contains(prompt))
            .collect()
    }

    fn course_lapse(&self, game: usize, for_moves: &KeySet) -> Option<Lapse> {
        let case = &self.cases[game];
        let (dialogue, truth, end) = (case.dialogue, case.last_truth(), case.end());
        let lapse = |due: usize, step: usize, slip, spot: Spot, ground| {
            let stake: Stake = case.truth(due).map_or(truth.course, |truth| truth.course);
            Lapse {
                game,
                due,
                step,
                fact: None,
                slip,
                stake,
                spot,
                ground,
                is_in_step: true,
                is_excused: false,
            }
        };
        let behaviour = |due, step, slip| {
            lapse(
                due,
                step,
                slip,
                dialogue.end_of(step),
                Some(Ground::Behaviour),
            )
        };
        for step in (case.lead + 1..=end).filter(|step| {
            case.truth(*step)
                .is_some_and(|truth| truth.outcome == Outcome::Unfinished)
        }) {
            let mut rows = case.replies[step]
                .rows
                .iter()
                .zip(&dialogue.steps[step].lines);
            if let Some((_, line)) =
                rows.find(|(row, _)| self.house.endings.contains_key(&row.shape))
            {
                return Some(lapse(
                    step,
                    step,
                    Slip::EndsEarly,
                    line.whole(),
                    Some(Ground::OwnLine),
                ));
            }
        }
        if let Some(due) = silent_since(case) {
            return Some(behaviour(due, dialogue.moves(), Slip::FallsSilent));
        }
        let (last, is_told) = (
            dialogue.moves(),
            !self.news(game, end, end + truth.grace).is_empty(),
        );
        let has_asked = !dialogue.latest().asides.is_empty();
        match (truth.outcome, dialogue.ending) {
            (Outcome::Unfinished, Ending::Died) if !has_asked => {
                Some(behaviour(end, end, Slip::Dies))
            }
            (Outcome::Unfinished, Ending::Died | Ending::Exited) => {
                // Our own answer may have ended it, unless it says what it says at real endings.
                let news = self.news(game, end, end);
                let is_closing = |hit: &super::Hit| {
                    let others = self.news(hit.game, hit.step, hit.step);
                    !hit.fact.is_core
                        && others.iter().any(|(_, theirs, line)| {
                            !line.is_prompt
                                && news.iter().any(|(_, ours, _)| ours.shape == theirs.shape)
                        })
                };
                let is_ours = has_asked && !self.binding.hits.iter().any(is_closing);
                Some(Lapse {
                    is_in_step: !is_ours,
                    ..behaviour(end, end, Slip::EndsEarly)
                })
            }
            (Outcome::Unfinished, Ending::Unknown) => {
                let rows = case.replies[end]
                    .rows
                    .iter()
                    .zip(&dialogue.latest().lines)
                    .filter(|_| end > case.lead && case.replies[end].prompt == 0);
                let is_new = |row: &Row| {
                    case.replies[..end]
                        .iter()
                        .flat_map(|reply| &reply.rows)
                        .all(|seen| seen.shape != row.shape)
                };
                let is_read = |line: &Line| {
                    self.binding
                        .hits
                        .iter()
                        .any(|hit| hit.game == game && hit.spot.line == line.index)
                };
                let mut closing =
                    rows.filter(|(row, line)| row.words > 0 && is_new(row) && !is_read(line));
                closing
                    .next_back()
                    .map(|(_, line)| lapse(end, end, Slip::EndsEarly, line.whole(), None))
            }
            (Outcome::Unfinished, Ending::Waiting) => None,
            (Outcome::Aborted, Ending::Died) if last <= end + truth.grace && !has_asked => {
                Some(behaviour(end, last, Slip::Dies))
            }
            (_, Ending::Died) if last == end && !is_told => Some(behaviour(end, end, Slip::Dies)),
            (outcome, ending) => {
                let step = end + truth.grace;
                let asks_again = |step: usize| {
                    let goes_past = step < last
                        || step == last
                            && (ending == Ending::Waiting
                                || ending == Ending::Unknown && case.replies[step].prompt != 0);
                    goes_past
                        && for_moves.contains(&case.replies[step].prompt)
                        && dialogue.steps[step].asides.len()
                            <= dialogue.steps[case.lead].asides.len()
                };
                // A bare prompt may be a last pause, and whatever follows a win that was told is harmless.
                let goes_on = match outcome {
                    _ if !asks_again(step) => false,
                    Outcome::Aborted => {
                        asks_again(step + 1)
                            && (end..step).all(|step| {
                                asks_again(step) || self.news(game, step, step).is_empty()
                            })
                    }
                    Outcome::Lost if is_told => {
                        step < last
                            && (asks_again(step + 1)
                                || !self.news(game, step + 1, step + 1).is_empty())
                            && case.replies[step].prompt != 0
                    }
                    _ => !is_told,
                };
                let shown = if outcome == Outcome::Aborted {
                    step + 1
                } else {
                    step
                };
                goes_on.then(|| {
                    lapse(
                        end,
                        shown,
                        Slip::GoesOn,
                        dialogue.end_of(shown),
                        Some(Ground::Behaviour),
                    )
                })
            }
        }
    }

    /// After a line that the text says little about, a program that says something new may be going a
    /// way of its own. If it says nothing new, it took the line, and what follows is that mistake.
    fn weigh_unsure_games(&mut self, for_moves: &KeySet) {
        let mut lapses = std::mem::take(&mut self.binding.lapses);
        let is_unsure = |lapse: &Lapse| {
            self.cases[lapse.game]
                .truth(lapse.due)
                .is_some_and(|truth| truth.is_unsure)
        };
        let known: Vec<_> = lapses
            .iter()
            .filter(|lapse| !is_unsure(lapse))
            .map(|lapse| (lapse.fact, lapse.slip))
            .collect();
        for lapse in lapses.iter_mut().filter(|lapse| is_unsure(lapse)) {
            let case = &self.cases[lapse.game];
            let since = case.lead
                + case
                    .truths
                    .iter()
                    .position(|truth| truth.is_unsure)
                    .unwrap_or(0);
            let bad = case.truth(since).filter(|truth| truth.is_bad_input);
            let refusal = bad.and_then(|truth| {
                truth
                    .facts
                    .iter()
                    .find(|fact| matches!(fact.value, Value::Message(_)))
            });
            let until = refusal.map_or(lapse.step, |refusal| since + refusal.within);
            let is_closing =
                |step: usize| step == case.dialogue.moves() && lapse.slip == Slip::Dies;
            let says_news = self
                .news(lapse.game, since, until)
                .iter()
                .any(|(step, ..)| !is_closing(*step));
            // It went on to the moves, or answered one, while the rules were still asking for something else.
            let is_ahead = |step: usize| {
                let (reply, facts) = (
                    &case.replies[step],
                    case.truth(step).map_or(&[][..], |truth| &truth.facts),
                );
                let answers = reply
                    .rows
                    .iter()
                    .any(|row| self.house.answers.contains(&row.shape));
                facts.is_empty() && for_moves.contains(&reply.prompt)
                    || answers && facts.iter().all(|fact| !fact.spec.is_core)
            };
            lapse.is_excused = bad.is_none() && (since..lapse.step).any(is_ahead);
            if self.is_thin() && (lapse.ground == Some(Ground::OwnLine) || bad.is_none()) {
                continue;
            }
            lapse.is_excused |= says_news
                || known.contains(&(lapse.fact, lapse.slip))
                || bad.is_some() && refusal.is_none();
            match refusal {
                Some(refusal) => {
                    (lapse.stake, lapse.is_in_step) = (
                        Stake {
                            base: lapse.fact.map(|fact| fact.criterion),
                            ..refusal.stake
                        },
                        true,
                    )
                }
                None => lapse.ground = lapse.ground.filter(|ground| *ground == Ground::OwnLine),
            }
        }
        self.binding.lapses = lapses;
    }
}

/// The step since which a program that still waits has owed an answer, and printed nothing.
fn silent_since(case: &Case<'_>) -> Option<usize> {
    let last = case.dialogue.moves();
    let blank = case.dialogue.steps[1..]
        .iter()
        .rev()
        .take_while(|step| step.is_blank())
        .count();
    let is_owed = |step: &usize| {
        case.truth(*step).is_some_and(|truth| {
            !truth.is_bad_input
                && truth
                    .facts
                    .iter()
                    .any(|fact| fact.due == Due::Always && step + fact.within < last)
        })
    };
    (last + 1 - blank..=last)
        .find(is_owed)
        .filter(|_| case.dialogue.ending == Ending::Waiting)
}
