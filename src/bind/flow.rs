//! Following the flow of an exercise: a program asks when the solution asks, and stops when it stops.

use arbitro_base::Due;

use super::{Binder, Case, Ground, Lapse, Manner, Slip};
use crate::dialogue::Ending;
use crate::read::KeySet;

impl Binder<'_> {
    /// The step at which a run crashed or was stopped.
    pub(super) fn dies_at(&self, game: usize) -> Option<usize> {
        let dialogue = self.cases[game].dialogue;
        (dialogue.ending == Ending::Died).then(|| dialogue.moves())
    }

    pub(super) fn follow_flows(&mut self, manner: &Manner) {
        let (mut for_input, mut ordinary) = (KeySet::default(), KeySet::default());
        for case in self.cases {
            let moves = case.dialogue.moves();
            for_input.extend(case.replies[..moves].iter().map(|reply| reply.prompt));
            ordinary.extend(
                case.replies[..moves]
                    .iter()
                    .flat_map(|reply| &reply.rows)
                    .map(|row| row.shape),
            );
        }
        let has_facts = self
            .cases
            .iter()
            .flat_map(|case| case.truths)
            .any(|truth| !truth.facts.is_empty());
        let ends_in_time = |case: &Case<'_>| case.dialogue.moves() == case.end() && case.end() > 1;
        self.binding.is_understood |= !has_facts && self.cases.iter().any(ends_in_time);
        for (game, case) in self.cases.iter().enumerate() {
            let (last, end) = (case.dialogue.moves(), case.end());
            let closing = case
                .last_truth()
                .facts
                .iter()
                .filter(|fact| fact.due == Due::Always)
                .count();
            let is_whole = last == end || !manner.has_flow;
            let is_right = |due: usize| {
                self.binding
                    .hits
                    .iter()
                    .any(|hit| (hit.game, hit.due) == (game, due))
                    && self
                        .binding
                        .lapses
                        .iter()
                        .all(|lapse| (lapse.game, lapse.due) != (game, due))
            };
            let says_more = case
                .rows(last..=last)
                .any(|(_, row, line)| !line.is_prompt && !ordinary.contains(&row.shape));
            // Nothing counts against a program once it has given its last answer.
            let has_answered = is_whole && closing > 0 && says_more;
            let asks_again = for_input.contains(&case.replies[last].prompt);
            let (slip, ground) = match case.dialogue.ending {
                Ending::Died if is_whole && is_right(end) => continue,
                Ending::Died
                    if last == end && says_more && (closing == 0 || self.has_wrong_value(game)) =>
                {
                    continue;
                }
                Ending::Died => (Slip::Dies, Some(Ground::Behaviour)),
                Ending::Exited if is_whole => continue,
                Ending::Exited => (Slip::EndsEarly, Some(Ground::Behaviour)),
                _ if has_answered || !manner.has_flow && (is_right(end) || closing == 0) => {
                    continue;
                }
                _ if manner.has_flow
                    && !asks_again
                    && last == end
                    && (closing == 0 || is_right(end)) =>
                {
                    continue;
                }
                // Asking again for what the solution took may be a check that the statement allows.
                _ => (
                    Slip::GoesOn,
                    (manner.has_flow && asks_again && last == end).then_some(Ground::Behaviour),
                ),
            };
            // What is missing when a run breaks off, or fails to end, is part of that.
            let is_part = |lapse: &Lapse| lapse.game == game && lapse.step >= last;
            let is_missing = |lapse: &Lapse| {
                matches!(lapse.slip, Slip::Absent | Slip::Unbound) || slip != Slip::GoesOn
            };
            self.binding
                .lapses
                .retain(|lapse| !(is_part(lapse) && is_missing(lapse)));
            self.binding.horizons[game] = last;
            let is_ours = slip != Slip::GoesOn
                && case
                    .dialogue
                    .latest()
                    .asides
                    .iter()
                    .any(|aside| !aside.is_empty());
            self.binding.lapses.push(Lapse {
                game,
                due: last.min(end),
                step: last,
                fact: None,
                slip,
                stake: case.last_truth().course,
                spot: case.dialogue.end_of(last),
                ground,
                is_in_step: !is_ours,
                is_excused: false,
            });
        }
        self.binding
            .lapses
            .sort_by_key(|lapse| (lapse.game, lapse.step, lapse.spot));
    }

    fn has_wrong_value(&self, game: usize) -> bool {
        self.binding
            .lapses
            .iter()
            .any(|lapse| lapse.game == game && lapse.slip == Slip::Wrong && lapse.ground.is_some())
    }
}
