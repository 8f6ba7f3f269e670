//! Finding the messages that set a turn apart: lines that the program does not print in other turns.

use arbitro_base::{Due, Outcome, Value};

use super::{Binder, Ground, Occasion, Slip};
use crate::dialogue::{Ending, Line};
use crate::read::{Key, Row, Token, join};

/// The labels of two endings that only their words tell apart.
const OPPOSITES: [&str; 2] = ["win", "lose"];

fn label(occasion: &Occasion<'_>) -> &'static str {
    if let Value::Message(label) = occasion.fact.value {
        label
    } else {
        ""
    }
}

impl<'a> Binder<'a> {
    /// The lines of some steps of a game that are not printed in ordinary turns.
    pub(super) fn news(
        &self,
        game: usize,
        first: usize,
        last: usize,
    ) -> Vec<(usize, &'a Row, &'a Line)> {
        let rows = self.cases[game].rows(first..=last);
        let says_something = |row: &Row, line: &Line| {
            row.words > 0
                || row.tokens.iter().any(|token| token.number().is_some())
                || line.text.chars().any(|sign| sign >= '\u{2600}')
        };
        rows.filter(|(_, row, line)| {
            says_something(row, line) && !self.ordinary.contains(&row.shape)
        })
        .collect()
    }

    pub(super) fn follow_messages(&mut self, occasions: &[Occasion<'_>]) {
        let told: Vec<_> = occasions
            .iter()
            .map(|occasion| {
                self.news(
                    occasion.game,
                    occasion.step,
                    occasion.step + occasion.fact.within,
                )
            })
            .collect();
        let gist = |news: &[(usize, &Row, &Line)]| -> Key {
            let with_numbers = |gist, row: &Row| {
                row.tokens
                    .iter()
                    .filter_map(Token::number)
                    .fold(join(gist, row.owned_shape), |gist, number| {
                        join(gist, number as u64)
                    })
            };
            news.iter()
                .fold(0, |gist, (_, row, _)| with_numbers(gist, row))
        };
        let gists: Vec<Key> = told.iter().map(|news| gist(news)).collect();
        let says = |kind: &str, cue: &str| {
            occasions.iter().zip(&told).any(|(occasion, news)| {
                label(occasion) == kind && news.iter().any(|(_, row, _)| row.has_cue(cue))
            })
        };
        for ((occasion, news), gist) in occasions.iter().zip(&told).zip(&gists) {
            let (case, kind) = (self.cases[occasion.game], label(occasion));
            let Some((step, _, line)) = news.first() else {
                self.miss_message(occasion);
                continue;
            };
            let opposite = OPPOSITES
                .into_iter()
                .find(|other| *other != kind && OPPOSITES.contains(&kind));
            let own = news.iter().find(|(_, row, _)| {
                self.house
                    .endings
                    .get(&row.shape)
                    .is_some_and(|own| *own != kind)
                    || opposite.is_some_and(|other| row.is_taught(other) && !row.is_taught(kind))
            });
            let is_own = news.iter().any(|(_, row, _)| {
                self.house.endings.get(&row.shape) == Some(&kind) || row.is_taught(kind)
            });
            let is_shared = occasions.iter().zip(&gists).any(|(other, theirs)| {
                label(other) != kind && theirs == gist && opposite == Some(label(other))
            });
            let crossed = news.iter().find(|(_, row, _)| {
                opposite.is_some_and(|other| {
                    row.has_cue(other) && !says(kind, kind) && !says(other, other)
                })
            });
            match (own.filter(|_| !is_own), crossed) {
                (Some((step, _, line)), _) => self.lapse(
                    occasion,
                    *step,
                    Slip::Wrong,
                    line.whole(),
                    Some(Ground::OwnLine),
                ),
                _ if is_own => self.hit(occasion, *step, line.whole()),
                _ if is_shared && occasion.fact.due != Due::Never => self.lapse(
                    occasion,
                    *step,
                    Slip::Absent,
                    case.dialogue.end_of(*step),
                    None,
                ),
                (_, Some((step, _, line))) if occasion.fact.due != Due::Never => {
                    self.lapse(occasion, *step, Slip::Crossed, line.whole(), None)
                }
                _ => self.hit(occasion, *step, line.whole()),
            }
        }
    }

    fn miss_message(&mut self, occasion: &Occasion<'_>) {
        let (case, step) = (self.cases[occasion.game], occasion.step);
        let steps =
            &case.dialogue.steps[step..=(step + occasion.fact.within).min(case.dialogue.moves())];
        let is_cut = matches!(case.dialogue.ending, Ending::Unknown | Ending::Waiting)
            && step + occasion.fact.within > case.dialogue.moves();
        if case
            .truth(step)
            .is_some_and(|truth| truth.outcome == Outcome::Unfinished)
        {
            // Asking again in silence is a refusal too, but an answer as to any other move is not.
            let core = self
                .binding
                .hits
                .iter()
                .filter(|hit| hit.fact.is_core)
                .filter_map(|hit| self.binding.places.get(hit.fact.id)?.first());
            let mut answers = core
                .take(2)
                .filter_map(|place| case.replies[step].number_at(*place));
            let mut rows = case.replies[step].rows.iter().zip(&steps[0].lines);
            let own = rows
                .find(|(row, _)| self.house.answers.contains(&row.shape))
                .map(|(_, line)| line.whole());
            match answers.next().map(|answer| answer.spot).or(own) {
                Some(spot) => self.lapse(occasion, step, Slip::Wrong, spot, Some(Ground::Place)),
                None if self.is_thin() && occasion.fact.within == 0 => {
                    self.lapse(occasion, step, Slip::Absent, steps[0].spot, None)
                }
                None => self.hit(occasion, step, steps[0].spot),
            }
        } else if occasion.is_due()
            && !is_cut
            && !(self.is_thin()
                && case.breaks_off_at(step)
                && case.truth(step).is_some_and(|truth| truth.is_bad_input))
        {
            let is_silent = steps
                .iter()
                .flat_map(|step| &step.lines)
                .all(|line| line.is_blank() || line.is_prompt);
            let ground =
                (is_silent && case.dialogue.ending != Ending::Unknown).then_some(Ground::Behaviour);
            self.lapse(
                occasion,
                step,
                Slip::Absent,
                case.dialogue.end_of(step),
                ground,
            );
        }
    }
}
