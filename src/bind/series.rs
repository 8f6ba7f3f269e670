//! Finding a series or a text: every item in order and none extra, whatever parts them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use arbitro_base::{Item, Series, Value};

use super::answers::typed_numbers;
use super::candidates::{Candidate, Cell, Listed, candidates, is_piled_up, is_same};
use super::{Binder, Ground, Occasion, Slip};
use crate::dialogue::{Line, Spot};
use crate::read::{Row, lists, words};

/// The different items that a program must get right before a wrong list accuses.
const CREDIBLE_ITEMS: usize = 3;

/// Whether there are numbers among some items, and whether there are words.
fn kinds<'a>(items: impl Iterator<Item = &'a Item> + Clone) -> [bool; 2] {
    [true, false].map(|is_number| {
        items
            .clone()
            .any(|item| matches!(item, Item::Number(_)) == is_number)
    })
}

fn series_of<'a>(occasion: &Occasion<'a>) -> Option<&'a Series> {
    if let Value::Series(series) = &occasion.fact.value {
        Some(series)
    } else {
        None
    }
}

impl Binder<'_> {
    fn listed(
        &self,
        (step, row, line): (usize, &Row, &Line),
        series: &Series,
        has: [bool; 2],
    ) -> Listed {
        let [has_numbers, has_words] = has;
        let spelt: Vec<Option<String>> = row
            .tokens
            .iter()
            .map(|token| words::word(token, &line.text))
            .collect();
        let is_own = |at: usize| {
            spelt[at]
                .as_ref()
                .is_some_and(|word| self.own_words.contains(word))
        };
        let item = |at: usize| {
            let written = || Item::Word(line.text[row.tokens[at].bytes.clone()].into());
            row.tokens[at].amount.map_or_else(written, Item::Number)
        };
        let is_value = |at: usize| match spelt[at] {
            Some(_) => {
                has_words
                    && (!is_own(at)
                        || series
                            .items
                            .iter()
                            .any(|due| is_same(due, &item(at), false)))
            }
            None => has_numbers && row.tokens[at].amount.is_some(),
        };
        let wording = words::key(
            (0..spelt.len())
                .filter(|at| !is_value(*at))
                .filter_map(|at| spelt[at].as_deref()),
        );
        let cell = |at: usize| Cell {
            wording,
            item: item(at),
            step,
            spot: line.spot(row.tokens[at].bytes.start, row.tokens[at].bytes.end),
            is_own_word: is_own(at) && !has_numbers,
            follows_word: at > 0 && spelt[at - 1].is_some(),
        };
        Listed {
            wording,
            lists: lists::in_row(row, &line.text, is_value)
                .into_iter()
                .map(|list| list.into_iter().map(cell).collect())
                .collect(),
        }
    }

    fn lines(
        &self,
        occasion: &Occasion<'_>,
        steps: RangeInclusive<usize>,
        series: &Series,
        has: [bool; 2],
    ) -> Vec<Listed> {
        self.cases[occasion.game]
            .rows(steps)
            .filter(|(.., line)| !line.is_blank())
            .map(|row| self.listed(row, series, has))
            .collect()
    }

    /// Where a run lists a series.
    pub(super) fn find_list(
        &self,
        occasion: &Occasion<'_>,
        series: &Series,
    ) -> Option<(usize, Spot)> {
        let found = candidates(&self.lines(
            occasion,
            self.whole_run(occasion),
            series,
            kinds(series.items.iter()),
        ));
        found.iter().find_map(|candidate| {
            candidate
                .matching(series)?
                .first()
                .map(|cell| (cell.step, cell.spot))
        })
    }

    pub(super) fn follow_series(&mut self, occasions: &[Occasion<'_>]) {
        let items = || {
            occasions
                .iter()
                .filter_map(series_of)
                .flat_map(|series| &series.items)
        };
        let has = kinds(items());
        let own_lines = self
            .house
            .exercise
            .as_ref()
            .and_then(|manner| manner.lines.get(occasions[0].fact.spec.id));
        let is_in_own_line = |candidate: &Candidate| {
            candidate.is_list
                && candidate.cells.iter().any(|cell| {
                    !cell.is_own_word
                        && own_lines.is_some_and(|lines| lines.contains(&cell.wording))
                })
        };
        let mut right = Vec::new();
        let mut wrong: Vec<(&Occasion<'_>, &Series, Option<Candidate>)> = Vec::new();
        // The items that were found, other than those that any echo would show.
        let mut earned: BTreeSet<String> = BTreeSet::new();
        for (occasion, series) in occasions
            .iter()
            .filter_map(|occasion| Some((occasion, series_of(occasion)?)))
        {
            let mut found = candidates(&self.lines(occasion, self.span(occasion), series, has));
            let is_only = occasions
                .iter()
                .filter(|other| other.game == occasion.game)
                .count()
                == 1;
            if is_only && self.span(occasion) != self.whole_run(occasion) {
                found.extend(candidates(&self.lines(
                    occasion,
                    self.whole_run(occasion),
                    series,
                    has,
                )));
            }
            let typed = typed_numbers(&self.cases[occasion.game]);
            if let Some(cells) = found
                .iter()
                .find_map(|candidate| candidate.matching(series))
                .filter(|cells| !cells.is_empty())
            {
                earned.insert(format!("{:?}", series.items));
                right.push((occasion, series, cells.to_vec()));
            } else if series.items.is_empty() {
                right.push((occasion, series, Vec::new()));
            } else {
                let closeness = |candidate: &Candidate| {
                    (
                        candidate.shared(series).count()
                            * usize::from(!self.is_echo(occasion, &candidate.cells)),
                        is_in_own_line(candidate),
                        candidate.is_list,
                        std::cmp::Reverse(candidate.cells.len().abs_diff(series.items.len())),
                    )
                };
                let closest = found.into_iter().max_by_key(closeness);
                let is_echo = closest
                    .as_ref()
                    .is_some_and(|closest| self.is_echo(occasion, &closest.cells));
                let is_worked_out = |item: &&Item| match item {
                    Item::Number(number) if series.items.len() == 1 => {
                        !typed.contains(&number.value)
                    }
                    _ => {
                        !is_echo
                            && (series.items.len() > 1
                                || closest
                                    .as_ref()
                                    .is_some_and(|closest| closest.cells.len() == 1))
                    }
                };
                earned.extend(
                    closest
                        .iter()
                        .flat_map(|closest| closest.shared(series))
                        .filter(is_worked_out)
                        .map(|item| format!("{item:?}")),
                );
                wrong.push((occasion, series, closest));
            }
        }
        let is_related = |(_, series, closest): &&(_, &Series, Option<Candidate>)| {
            closest
                .as_ref()
                .is_some_and(|closest| closest.shared(series).next().is_some())
        };
        let whole = right.iter().filter(|(.., cells)| !cells.is_empty()).count();
        let related = whole + wrong.iter().filter(is_related).count();
        self.binding.traces += whole + related;
        let is_credible = earned.len() >= CREDIBLE_ITEMS
            && (2 * related > whole + wrong.len() || 4 * whole >= wrong.len());
        let is_bound = is_credible || whole > wrong.len();
        for (occasion, series, cells) in right {
            match cells.first() {
                _ if !is_bound => self.miss(occasion, Slip::Unbound, None),
                Some(first) if !self.keeps_form(occasion, series, &cells) => {
                    self.lapse(occasion, first.step, Slip::Wrong, first.spot, None)
                }
                Some(first) => self.hit(occasion, first.step, first.spot),
                None => {
                    let step = *self.span(occasion).end();
                    self.hit(
                        occasion,
                        step,
                        self.cases[occasion.game].dialogue.end_of(step),
                    );
                }
            }
        }
        self.binding.is_understood |= is_credible;
        for (occasion, series, closest) in wrong {
            match closest {
                Some(closest)
                    if !is_bound
                        && is_in_own_line(&closest)
                        && !self.may_be_misread(occasion, series, &closest) =>
                {
                    let cell = closest.departure(series);
                    self.lapse(
                        occasion,
                        cell.step,
                        Slip::Wrong,
                        cell.spot,
                        Some(Ground::OwnLine),
                    );
                }
                _ if !is_bound => self.miss(occasion, Slip::Unbound, None),
                None => self.miss(occasion, Slip::Absent, is_credible.then_some(Ground::Place)),
                Some(closest) => {
                    let (cell, is_sure) = (
                        closest.departure(series),
                        is_credible && !self.may_be_misread(occasion, series, &closest),
                    );
                    self.lapse(
                        occasion,
                        cell.step,
                        Slip::Wrong,
                        cell.spot,
                        is_sure.then_some(Ground::Place),
                    );
                }
            }
        }
    }

    /// Whether some cells are only what was typed, in the order in which it was.
    fn is_echo(&self, occasion: &Occasion<'_>, cells: &[Cell]) -> bool {
        let case = &self.cases[occasion.game];
        let numbers = typed_numbers(case)
            .into_iter()
            .map(|number| number.to_string());
        let typed: Vec<String> = case
            .dialogue
            .typed()
            .into_iter()
            .flatten()
            .flat_map(words::of_text)
            .chain(numbers)
            .collect();
        let shown = cells
            .iter()
            .filter(|cell| !cell.is_own_word)
            .flat_map(|cell| match &cell.item {
                Item::Number(number) => vec![number.value.to_string()],
                Item::Word(word) => words::of_text(word),
            });
        let (shown, mut rest) = (shown.collect::<Vec<_>>(), typed.iter());
        shown.iter().all(|shown| rest.any(|typed| typed == shown))
            && (shown.len() + 2 > typed.len() || typed.len() < 3)
    }

    /// Whether the signs of a text, or the lines of a shape, are as they should be, and a plain list is shown once.
    fn keeps_form(&self, occasion: &Occasion<'_>, series: &Series, cells: &[Cell]) -> bool {
        let mut rows = self.cases[occasion.game].rows(self.whole_run(occasion));
        let widths = cells
            .chunk_by(|one, next| one.spot.line == next.spot.line)
            .map(<[Cell]>::len);
        let is_spelt = |spelling: &String| {
            rows.any(|(.., line)| line.text.to_lowercase().contains(&spelling.to_lowercase()))
        };
        series.spelling.as_ref().is_none_or(is_spelt)
            && match series.widths.is_empty() {
                true => {
                    cells.iter().any(|cell| cell.step != cells[0].step)
                        || !is_piled_up(
                            &self.lines(
                                occasion,
                                cells[0].step..=cells[0].step,
                                series,
                                kinds(series.items.iter()),
                            ),
                            &cells[0],
                        )
                }
                false => widths.eq(series.widths.iter().copied()),
            }
    }

    /// Whether the whole series may be there, beside something that is no item or off by very little.
    fn may_be_misread(
        &self,
        occasion: &Occasion<'_>,
        series: &Series,
        closest: &Candidate,
    ) -> bool {
        let (cells, case) = (&closest.cells, &self.cases[occasion.game]);
        let is_near = |(cell, due): (&Cell, &Item)| match (due, &cell.item) {
            (Item::Number(due), Item::Number(shown)) => {
                due.agrees_with(*shown) || due.is_near(*shown)
            }
            _ => false,
        };
        let mut rest = cells.iter();
        let has_all = series
            .items
            .iter()
            .all(|due| rest.any(|cell| is_same(due, &cell.item, false)));
        let is_given = |cell: &Cell| match &cell.item {
            Item::Number(number) => typed_numbers(case).contains(&number.value),
            Item::Word(word) => case
                .dialogue
                .typed()
                .iter()
                .flatten()
                .any(|line| line.contains(word)),
        };
        let spare = cells.len().saturating_sub(series.items.len());
        // What was typed may head the list, or be its first row.
        let has_heading = cells[..spare]
            .iter()
            .all(|cell| is_given(cell) && !series.items.contains(&cell.item))
            && cells[spare..]
                .iter()
                .zip(&series.items)
                .all(|(cell, due)| is_same(due, &cell.item, false))
            && (cells[0].follows_word
                || matches!(cells[0].item, Item::Word(_))
                || cells[0].spot.line != cells[spare.min(cells.len() - 1)].spot.line);
        cells.len() == series.items.len() && cells.iter().zip(&series.items).all(is_near)
            || has_all && (!closest.is_list || has_heading)
    }
}
