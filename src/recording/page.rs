//! The lines that a terminal showed, each tied to its line in the file.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::terminal::Terminal;
use crate::dialogue::Spot;
use crate::problem::Excerpt;

/// Of a longer line only the two ends are read, which keeps the work linear whatever is printed.
const LONGEST_LINE: usize = 2000;
const MOST_BLANK_LINES: usize = 32;

#[derive(Debug, Default)]
pub struct Page {
    /// The lines, each followed by a line break.
    text: String,
    /// Where each line begins in `text`, and its line in the file, from 1.
    lines: Vec<(u32, u32)>,
}

impl Page {
    /// Reads text that begins on line `first_line` of its file.
    pub fn from_text(text: &str, first_line: u32) -> Page {
        let text = if text.contains('\n') {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(text.replace('\r', "\n"))
        };
        let mut page = Page {
            text: String::with_capacity(text.len() + 1),
            lines: Vec::with_capacity(text.len() / 8),
        };
        let has_controls = text.bytes().fold(false, |found, byte| {
            found | (byte < b' ' && !matches!(byte, b'\n' | b'\r' | b'\t'))
        });
        let overwrites = memchr::memchr_iter(b'\r', text.as_bytes())
            .any(|at| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n' | b'\r')));
        if !has_controls && !overwrites {
            text.lines()
                .zip(first_line..)
                .for_each(|(line, number)| page.push_row(line.trim_end_matches('\r'), number));
            return page;
        }
        let mut terminal = Terminal::default();
        let mut last = first_line;
        for (line, number) in text.split_inclusive('\n').zip(first_line..) {
            terminal
                .feed(line)
                .for_each(|row| page.push_row(&row, number));
            last = number;
        }
        page.extend(terminal.take_unfinished_row(), last);
        page
    }

    pub fn extend(&mut self, row: Option<String>, file_line: u32) {
        if let Some(row) = row {
            self.push(&row, file_line);
        }
    }

    /// Like `push`, but leaves out a blank line that follows a screenful of them.
    pub fn push_row(&mut self, row: &str, file_line: u32) {
        if !(row.is_empty() && self.text.as_bytes().ends_with(&[b'\n'; MOST_BLANK_LINES])) {
            self.push(row, file_line);
        }
    }

    pub fn push(&mut self, line: &str, file_line: u32) {
        self.lines.push((self.text.len() as u32, file_line));
        self.append(line);
    }

    /// Adds to the last line.
    pub fn continue_line(&mut self, more: &str) {
        self.text.pop();
        self.append(more);
    }

    fn append(&mut self, line: &str) {
        let line = match line.len() > LONGEST_LINE {
            true => Cow::Owned(
                [
                    &line[..line.floor_char_boundary(LONGEST_LINE / 2)],
                    " … ",
                    &line[line.floor_char_boundary(line.len() - LONGEST_LINE / 2)..],
                ]
                .concat(),
            ),
            false => Cow::Borrowed(line),
        };
        if line.bytes().all(|byte| byte < 0xcc)
            || is_nfc_quick(line.chars()) == IsNormalized::Yes
                && !line.contains(['\u{feff}', '\u{200b}'])
        {
            self.text.push_str(&line);
        } else {
            self.text
                .extend(line.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}')));
        }
        self.text.push('\n');
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Some lines as one text, each with its line break.
    pub fn stretch(&self, lines: Range<usize>) -> &str {
        let start_of = |index: usize| {
            self.lines
                .get(index)
                .map_or(self.text.len(), |(start, _)| *start as usize)
        };
        &self.text[start_of(lines.start)..start_of(lines.end)]
    }

    pub fn line(&self, index: usize) -> &str {
        self.stretch(index..index + 1)
            .strip_suffix('\n')
            .unwrap_or_default()
    }

    pub fn file_line(&self, index: usize) -> usize {
        self.lines
            .get(index)
            .or(self.lines.last())
            .map_or(1, |(_, number)| *number as usize)
    }

    /// The first line that stands on this line of the file.
    pub fn on_file_line(&self, file_line: usize) -> Option<&str> {
        let index = self
            .lines
            .partition_point(|(_, number)| (*number as usize) < file_line);
        (index < self.len()).then(|| self.line(index))
    }

    pub fn excerpt(&self, spot: Spot) -> Excerpt {
        let index = spot.line as usize;
        Excerpt {
            line: self.file_line(index),
            text: self.line(index).into(),
            span: spot.start as usize..spot.end as usize,
        }
    }
}
