//! The ways in which printed values could be read as one series: a list, a column, or the lines under a heading.

use std::collections::BTreeMap;

use arbitro_base::{Item, Series};

use crate::dialogue::Spot;
use crate::read::Key;

/// How far from either end of its lines a column is sought.
const COLUMNS: usize = 5;

/// A printed value.
#[derive(Clone)]
pub struct Cell {
    pub item: Item,
    pub step: usize,
    pub spot: Spot,
    /// Whether it may as well be part of the sentence around it.
    pub is_own_word: bool,
    pub follows_word: bool,
    /// That of its line.
    pub wording: Key,
}

/// Some values that could be the series.
pub struct Candidate {
    pub cells: Vec<Cell>,
    /// Whether they stand as one list or column, so that a stray one among them is an item.
    pub is_list: bool,
}

pub struct Listed {
    /// Its words, without the values.
    pub wording: Key,
    pub lists: Vec<Vec<Cell>>,
}

impl Listed {
    pub fn cells(&self) -> Vec<Cell> {
        self.lists.concat()
    }
}

pub fn is_same(due: &Item, shown: &Item, is_cased: bool) -> bool {
    match (due, shown) {
        (Item::Number(due), Item::Number(shown)) => due.agrees_with(*shown),
        (Item::Word(due), Item::Word(shown)) => {
            due == shown || !is_cased && due.to_lowercase() == shown.to_lowercase()
        }
        _ => false,
    }
}

impl Candidate {
    /// The cells that are the series, if all the others are words of the sentence.
    pub fn matching(&self, series: &Series) -> Option<&[Cell]> {
        let spare = self.cells.len().checked_sub(series.items.len())?;
        (0..=spare).find_map(|start| {
            let (before, rest) = self.cells.split_at(start);
            let (cells, after) = rest.split_at(series.items.len());
            let is_right = cells
                .iter()
                .zip(&series.items)
                .all(|(cell, due)| is_same(due, &cell.item, series.is_cased));
            (is_right && before.iter().chain(after).all(|cell| cell.is_own_word)).then_some(cells)
        })
    }

    /// The items of the series that it has, in any order.
    pub fn shared<'s>(&self, series: &'s Series) -> impl Iterator<Item = &'s Item> {
        series.items.iter().filter(|due| {
            self.cells
                .iter()
                .any(|cell| is_same(due, &cell.item, false))
        })
    }

    /// The first cell that departs from the series, or else the last.
    pub fn departure(&self, series: &Series) -> &Cell {
        let agreeing = self
            .cells
            .iter()
            .zip(&series.items)
            .take_while(|(cell, due)| is_same(due, &cell.item, series.is_cased));
        &self.cells[agreeing.count().min(self.cells.len() - 1)]
    }
}

pub fn candidates(rows: &[Listed]) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut add = |cells: Vec<Cell>, is_list| {
        found.extend((!cells.is_empty()).then_some(Candidate { cells, is_list }))
    };
    // A list may run on over the lines below, with or without a heading.
    for block in rows
        .chunk_by(|_, next| next.wording == 0)
        .filter(|block| block.len() > 1)
    {
        let below: Vec<Cell> = block[1..].iter().flat_map(Listed::cells).collect();
        add(
            [
                block[0].lists.last().cloned().unwrap_or_default(),
                below.clone(),
            ]
            .concat(),
            block[0].wording == 0,
        );
        add(below, block[0].wording != 0);
    }
    let mut alike: BTreeMap<Key, Vec<&Listed>> = BTreeMap::new();
    let mut as_wide: BTreeMap<usize, Vec<&Listed>> = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.lists.is_empty()) {
        row.lists.iter().for_each(|list| add(list.clone(), true));
        add(row.cells(), false);
        alike.entry(row.wording).or_default().push(row);
        as_wide
            .entry(row.lists.iter().map(Vec::len).sum())
            .or_default()
            .push(row);
    }
    let groups = alike
        .into_values()
        .map(|rows| (rows, true))
        .chain(as_wide.into_values().map(|rows| (rows, false)));
    for (group, is_list) in groups.filter(|(rows, _)| rows.len() > 1) {
        let cells: Vec<Vec<Cell>> = group.iter().map(|row| row.cells()).collect();
        for column in 0..COLUMNS {
            add(
                cells
                    .iter()
                    .filter_map(|row| row.get(column))
                    .cloned()
                    .collect(),
                is_list,
            );
            add(
                cells
                    .iter()
                    .filter_map(|row| row.iter().rev().nth(column))
                    .cloned()
                    .collect(),
                is_list,
            );
        }
        add(
            group
                .iter()
                .flat_map(|row| row.lists.last().cloned())
                .flatten()
                .collect(),
            false,
        );
        add(cells.concat(), false);
    }
    found
}

/// Whether the line of `cell` is among three or more that each repeat the one before and add to it, as
/// when a list is printed inside the loop that builds it.
pub fn is_piled_up(rows: &[Listed], cell: &Cell) -> bool {
    let lines: Vec<Vec<Cell>> = rows
        .iter()
        .filter(|row| row.wording == cell.wording)
        .map(Listed::cells)
        .collect();
    let grows = |before: &Vec<Cell>, after: &Vec<Cell>| {
        let is_repeated = |old: &Cell| after.iter().any(|new| is_same(&old.item, &new.item, true));
        !before.is_empty() && after.len() > before.len() && before.iter().all(is_repeated)
    };
    let has_cell = |line: &Vec<Cell>| line.iter().any(|own| own.spot == cell.spot);
    lines
        .chunk_by(grows)
        .any(|pile| pile.len() >= 3 && pile.iter().any(has_cell))
}
