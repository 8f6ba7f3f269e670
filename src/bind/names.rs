//! Finding what a player is called.

use arbitro_base::Value;

use super::{Binder, Ground, Occasion, Slip};
use crate::dialogue::{Line, Spot};
use crate::read::{Kind, Row, Token};

impl Binder<'_> {
    pub(super) fn follow_name(&mut self, occasions: &[Occasion<'_>]) {
        let found: Vec<_> = occasions
            .iter()
            .map(|occasion| self.find_name(occasion))
            .collect();
        let shown = found
            .iter()
            .filter(|found| matches!(found, Some((true, ..))))
            .count();
        let is_habit = 2 * shown >= occasions.len();
        for (occasion, seen) in occasions.iter().zip(&found) {
            let case = &self.cases[occasion.game];
            let last = self
                .window(occasion, occasion.fact.within)
                .filter(|last| occasion.is_due() && !case.breaks_off_at(*last));
            let is_shown_in_game = || {
                occasions.iter().zip(&found).any(|(other, seen)| {
                    other.game == occasion.game && matches!(seen, Some((true, ..)))
                })
            };
            match (*seen, last) {
                (Some((true, step, spot)), _) => self.hit(occasion, step, spot),
                (Some((false, step, spot)), _) => {
                    self.lapse(occasion, step, Slip::Wrong, spot, Some(Ground::Place))
                }
                (None, Some(last)) if !is_shown_in_game() => {
                    let step = (occasion.step..=last)
                        .rfind(|step| !case.replies[*step].names.is_empty())
                        .unwrap_or(last);
                    let (slip, ground) = if is_habit {
                        (Slip::Absent, Some(Ground::Place))
                    } else {
                        (Slip::Unbound, None)
                    };
                    self.lapse(
                        occasion,
                        step,
                        slip,
                        case.dialogue.end_of(step),
                        ground.filter(|_| !self.is_thin()),
                    );
                }
                (None, _) => {}
            }
        }
    }

    /// Where the name is, or what stands in its place, and whether that is right.
    fn find_name(&self, occasion: &Occasion<'_>) -> Option<(bool, usize, Spot)> {
        let (case, Value::Name(name)) = (&self.cases[occasion.game], &occasion.fact.value) else {
            return None;
        };
        let last = (occasion.step + occasion.fact.within).min(case.end());
        let rows = || case.rows(occasion.step..=last);
        let find = |fits: &dyn Fn(&Row, &Line, &Token) -> bool| {
            rows().find_map(|(step, row, line)| {
                row.tokens
                    .iter()
                    .find(|token| fits(row, line, token))
                    .map(|token| (step, line.spot(token.bytes.start, token.bytes.end)))
            })
        };
        let is_name = |token: &Token| matches!(token.kind, Kind::Name(_));
        // A digit stuck to a name is part of it, unless it is the only number on its line.
        let is_marked = |row: &Row, token: &Token| {
            let numbers = || row.tokens.iter().filter(|other| other.number().is_some());
            numbers().count() > 1
                && numbers().any(|next| {
                    next.bytes == (token.bytes.end..token.bytes.end + 1) && next.number() == Some(2)
                })
        };
        let right = find(&|row, line, token| {
            line.text[token.bytes.start..].starts_with(name)
                && is_name(token)
                && token.bytes.len() <= name.len()
                && !is_marked(row, token)
        });
        let in_other_case = || {
            find(&|_, line, token| {
                is_name(token) && line.text[token.bytes.clone()].to_uppercase() == *name
            })
            .filter(|_| occasion.is_due())
        };
        // A line laid out like the other player's, with a name of the same kind that is nobody's.
        let stranger = || {
            find(&|row, line, token| {
                let is_alike = |other: &Row| {
                    other.tokens.len() == row.tokens.len()
                        && other.tokens.iter().zip(&row.tokens).all(|(theirs, ours)| {
                            if ours.bytes == token.bytes {
                                is_name(theirs)
                            } else {
                                theirs.key == ours.key
                            }
                        })
                };
                let text = &line.text[token.bytes.clone()];
                token.kind == Kind::Word
                    && text.chars().count() == 3
                    && text.chars().all(char::is_uppercase)
                    && rows().any(|(_, other, _)| is_alike(other))
            })
        };
        let is_claimed = |text: &str| {
            case.truths[0]
                .facts
                .iter()
                .any(|fact| matches!(&fact.value, Value::Name(name) if name == text))
        };
        let unclaimed = find(&|_, line, token| {
            let text = &line.text[token.bytes.clone()];
            is_name(token) && text.strip_suffix(char::is_numeric) == Some(name) && !is_claimed(text)
        });
        let right = right.map(|(step, spot)| (true, step, spot));
        unclaimed
            .map(|(step, spot)| (false, step, spot))
            .or(right)
            .or_else(|| {
                in_other_case()
                    .or_else(stranger)
                    .map(|(step, spot)| (false, step, spot))
            })
    }
}
