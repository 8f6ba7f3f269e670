//! Finding a figure, which keeps its shape whatever sign draws it.

use arbitro_base::Value;

use super::{Binder, Ground, Occasion, Slip};
use crate::dialogue::Line;

/// Whether a line draws something: it has signs, and no letter or figure but one, repeated.
pub fn is_drawn(text: &str) -> bool {
    let mut written = text.chars().filter(|sign| sign.is_alphanumeric());
    let is_ink = written.next().is_none_or(|first| {
        matches!(first, 'x' | 'X' | 'o' | 'O') && written.all(|next| next == first)
    });
    is_ink && !text.trim().is_empty()
}

/// The cells of some rows, with each sign numbered as it first comes, and the columns counted from the
/// leftmost. A blank beside every cell only widens the figure, so it is left out.
fn shape(rows: &[&str]) -> Vec<(usize, usize, usize)> {
    let (mut signs, mut cells) = (Vec::new(), Vec::new());
    for (row, text) in rows.iter().enumerate() {
        for (column, sign) in text
            .chars()
            .enumerate()
            .filter(|(_, sign)| !sign.is_whitespace())
        {
            signs.extend((!signs.contains(&sign)).then_some(sign));
            cells.push((
                row,
                column,
                signs.iter().position(|known| *known == sign).unwrap_or(0),
            ));
        }
    }
    let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    let is_spaced = |pitch: &usize| cells.iter().all(|cell| (cell.1 - left) % pitch == 0);
    let pitch = (2..=4).rev().find(is_spaced).unwrap_or(1);
    cells
        .iter()
        .map(|&(row, column, sign)| (row, (column - left) / pitch, sign))
        .collect()
}

impl<'a> Binder<'a> {
    /// The stretches of drawn lines. A rule made of other signs is a stretch apart.
    fn drawings(&self, occasion: &Occasion<'_>) -> Vec<Vec<(usize, &'a Line)>> {
        let rows = self.cases[occasion.game]
            .rows(self.span(occasion))
            .filter(|(.., line)| !line.is_blank());
        let rows: Vec<(usize, &Line)> = rows.map(|(step, _, line)| (step, line)).collect();
        let shares_ink = |one: &Line, next: &Line| {
            one.text
                .chars()
                .any(|sign| sign != ' ' && next.text.contains(sign))
        };
        let whole = rows
            .split(|(_, line)| !is_drawn(&line.text))
            .filter(|rows| !rows.is_empty());
        let apart = whole
            .clone()
            .flat_map(|rows| rows.chunk_by(|one, next| shares_ink(one.1, next.1)));
        whole.chain(apart).map(<[_]>::to_vec).collect()
    }

    pub(super) fn follow_figure(&mut self, occasions: &[Occasion<'_>]) {
        let drawings: Vec<_> = occasions
            .iter()
            .map(|occasion| self.drawings(occasion))
            .collect();
        let texts = |rows: &[(usize, &'a Line)]| {
            rows.iter()
                .map(|(_, line)| &*line.text)
                .collect::<Vec<&str>>()
        };
        let is_decoration = |text: &str| {
            let has_it = |drawn: &Vec<Vec<(usize, &Line)>>| {
                drawn.iter().flatten().any(|(_, line)| line.text == text)
            };
            text.trim().len() > 9 && drawings.len() > 1 && drawings.iter().all(has_it)
        };
        let mut shapes: Vec<_> = drawings
            .iter()
            .flatten()
            .map(|rows| shape(&texts(rows)))
            .collect();
        shapes.dedup();
        for (occasion, drawn) in occasions.iter().zip(&drawings) {
            let Value::Figure(due) = &occasion.fact.value else {
                continue;
            };
            let due: Vec<&str> = due.iter().map(String::as_str).collect();
            let bare = drawn.iter().map(|rows| {
                rows.iter()
                    .copied()
                    .filter(|(_, line)| !is_decoration(&line.text))
                    .collect()
            });
            let bare: Vec<Vec<_>> = bare.filter(|rows: &Vec<_>| !rows.is_empty()).collect();
            let right = drawn
                .iter()
                .chain(&bare)
                .find(|rows| shape(&texts(rows)) == shape(&due));
            // The first row may share its line with a heading or a prompt.
            let is_headless = |rows: &[(usize, &'a Line)]| {
                let mut above = self.cases[occasion.game].rows(self.span(occasion));
                due.len() > 1
                    && shape(&texts(rows)) == shape(&due[1..])
                    && above.any(|(.., line)| {
                        !is_drawn(&line.text) && line.text.trim_end().ends_with(due[0].trim())
                    })
            };
            match (right, bare.iter().max_by_key(|rows| rows.len())) {
                (Some(rows), _) => {
                    self.binding.traces += 1;
                    self.hit(occasion, rows[0].0, rows[0].1.whole());
                }
                (_, None) if due.is_empty() => {
                    let step = *self.span(occasion).end();
                    self.hit(
                        occasion,
                        step,
                        self.cases[occasion.game].dialogue.end_of(step),
                    );
                }
                (_, Some(rows)) if shapes.len() > 1 || occasions.len() == 1 => {
                    let agreeing = (1..=rows.len().min(due.len()))
                        .take_while(|end| shape(&texts(&rows[..*end])) == shape(&due[..*end]));
                    let (step, line) = rows[agreeing.count().min(rows.len() - 1)];
                    self.lapse(
                        occasion,
                        step,
                        Slip::Wrong,
                        line.whole(),
                        (!is_headless(rows)).then_some(Ground::OnlyAnswer),
                    );
                }
                _ if shapes.len() > 1 => self.miss(occasion, Slip::Absent, None),
                _ => self.miss(occasion, Slip::Unbound, None),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::shape;

    #[test]
    fn a_shape_outlasts_its_sign_its_margin_and_its_spacing() {
        assert_eq!(
            shape(&["*", "**", "***"]),
            shape(&["  #", "  # #", "  # # # "])
        );
        assert_ne!(shape(&["*", "**", "***"]), shape(&["  *", " **", "***"]));
        assert_ne!(shape(&["***", "* *", "***"]), shape(&["***", "***", "***"]));
    }
}
