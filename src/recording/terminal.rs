//! What a terminal makes of a stream: the rows that it showed, one after another.
//!
//! A screen emulator keeps only the last screen, and a stripper of escape codes keeps what was
//! erased. This follows the cursor like the one, and hands out each row as the cursor leaves it.

use std::collections::VecDeque;

use vte::{Params, Parser, Perform};

const ROWS: usize = 24;
const COLUMNS: usize = 80;
/// How far along a row a cursor move may go, and so the most that one escape code can cost.
const FARTHEST_MOVE: usize = 500;

#[derive(Default)]
pub struct Terminal {
    parser: Parser,
    screen: Screen,
}

impl Terminal {
    /// Takes more output, and returns the rows that it finished.
    pub fn feed(&mut self, text: &str) -> impl Iterator<Item = String> {
        self.parser.advance(&mut self.screen, text.as_bytes());
        self.screen.finished.drain(..)
    }

    /// What has been written on the cursor's row and not yet handed out.
    pub fn take_unfinished_row(&mut self) -> Option<String> {
        let news = self.screen.news();
        self.screen.handed_out = self.screen.rows[self.screen.row].clone();
        self.screen.is_written = false;
        Some(news).filter(|news| !news.is_empty())
    }

    /// Whether `word` can be read on the screen now.
    pub fn shows(&self, word: &str) -> bool {
        let Screen { rows, row, .. } = &self.screen;
        let used = rows
            .iter()
            .rposition(|row| !row.is_empty())
            .unwrap_or(0)
            .max(*row);
        let mut height = 0;
        let mut visible = rows.range(..=used).rev().take_while(|row| {
            height += row.len().div_ceil(COLUMNS).max(1);
            height <= ROWS
        });
        let word: Vec<char> = word.chars().collect();
        !word.is_empty()
            && visible.any(|row| row.windows(word.len()).any(|stretch| stretch == word))
    }
}

struct Screen {
    /// Rows are as wide as their text: a line that wraps is still one line.
    rows: VecDeque<Vec<char>>,
    row: usize,
    column: usize,
    saved: (usize, usize),
    is_concealing: bool,
    /// Whether the cursor's row has been written since it was last handed out.
    is_written: bool,
    /// The start of the cursor's row that has been handed out already, as a prompt is.
    handed_out: Vec<char>,
    finished: Vec<String>,
}

impl Default for Screen {
    fn default() -> Screen {
        let rows = vec![Vec::new(); ROWS].into();
        Screen {
            rows,
            row: 0,
            column: 0,
            saved: (0, 0),
            is_concealing: false,
            is_written: false,
            handed_out: Vec::new(),
            finished: Vec::new(),
        }
    }
}

impl Screen {
    fn news(&self) -> String {
        let row = &self.rows[self.row];
        if self.is_written {
            row.strip_prefix(&self.handed_out[..])
                .unwrap_or(row)
                .iter()
                .collect()
        } else {
            String::new()
        }
    }

    fn finish_row(&mut self) {
        self.finished.push(self.news());
        self.handed_out.clear();
        self.is_written = false;
        // What is off the right edge would make every later visit to the row slow.
        self.rows[self.row].truncate(ROWS * COLUMNS);
    }

    fn leave_row(&mut self) {
        if !self.news().is_empty() {
            self.finish_row();
        }
        self.handed_out.clear();
        self.is_written = false;
    }

    fn move_to(&mut self, row: usize, column: usize) {
        let row = row.min(ROWS - 1);
        if row != self.row {
            self.leave_row();
        }
        (self.row, self.column) = (row, column.min(FARTHEST_MOVE.max(self.column)));
    }

    fn line_feed(&mut self) {
        self.finish_row();
        if self.row + 1 < ROWS {
            self.row += 1;
        } else {
            self.rows.rotate_left(1);
            self.rows[ROWS - 1].clear();
        }
        self.column = 0;
    }

    fn clear(&mut self) {
        self.leave_row();
        self.rows.iter_mut().for_each(Vec::clear);
    }

    fn blank(&mut self, columns: std::ops::Range<usize>) {
        self.rows[self.row]
            .iter_mut()
            .take(columns.end)
            .skip(columns.start)
            .take(FARTHEST_MOVE)
            .for_each(|cell| *cell = ' ');
    }
}

impl Perform for Screen {
    fn print(&mut self, c: char) {
        let (row, c) = (
            &mut self.rows[self.row],
            if self.is_concealing { ' ' } else { c },
        );
        if row.len() <= self.column {
            row.resize(self.column + 1, ' ');
        }
        row[self.column] = c;
        self.column += 1;
        self.is_written = true;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b | 0x0c => self.line_feed(),
            b'\r' => self.column = 0,
            b'\t' => self.print('\t'),
            0x08 => {
                self.column = self.column.saturating_sub(1);
                // The echo of a deletion is back, blank, back.
                let is_last = self.rows[self.row].len() == self.column + 1;
                self.rows[self.row].pop_if(|cell| is_last && *cell == ' ');
            }
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: char) {
        let mut values = params
            .iter()
            .map(|param| usize::from(param.first().copied().unwrap_or(0)));
        let (first, second) = (values.next().unwrap_or(0), values.next().unwrap_or(0));
        let (count, row, column) = (first.max(1), self.row, self.column);
        let is_short = self.rows[row].len() <= ROWS * COLUMNS;
        match (action, first) {
            ('h' | 'l', 47 | 1047 | 1049) => self.clear(),
            _ if !intermediates.is_empty() => {}
            ('A', _) => self.move_to(row.saturating_sub(count), column),
            ('B', _) => self.move_to(row + count, column),
            ('C', _) => self.move_to(row, column + count),
            ('D', _) => self.move_to(row, column.saturating_sub(count)),
            ('E', _) => self.move_to(row + count, 0),
            ('F', _) => self.move_to(row.saturating_sub(count), 0),
            ('G', _) => self.move_to(row, count - 1),
            ('d', _) => self.move_to(count - 1, column),
            ('H' | 'f', _) => self.move_to(count - 1, second.max(1) - 1),
            ('J', 2) => self.clear(),
            ('J', 0) => {
                self.rows[row].truncate(column);
                self.rows.range_mut(row + 1..).for_each(Vec::clear);
            }
            ('J', 1) => self.rows.range_mut(..row).for_each(Vec::clear),
            ('K', 0) => self.rows[row].truncate(column),
            ('K', 1) => self.blank(0..column + 1),
            ('K', 2) | ('M', _) => self.rows[row].clear(),
            ('X', _) => self.blank(column..column + count),
            ('P', _) if is_short => {
                let length = self.rows[row].len();
                self.rows[row].drain(column.min(length)..(column + count).min(length));
            }
            ('@', _) if is_short && column < self.rows[row].len() => {
                self.rows[row].splice(column..column, std::iter::repeat_n(' ', count.min(COLUMNS)));
            }
            ('m', 0 | 8 | 28) => self.is_concealing = first == 8,
            ('s', _) => self.saved = (row, column),
            ('u', _) => self.move_to(self.saved.0, self.saved.1),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'c') => {
                self.clear();
                self.move_to(0, 0);
            }
            ([], b'7') => self.saved = (self.row, self.column),
            ([], b'8') => self.move_to(self.saved.0, self.saved.1),
            ([], b'M') => self.move_to(self.row.saturating_sub(1), self.column),
            _ => {}
        }
    }
}
