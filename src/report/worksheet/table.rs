//! A delimited file whose cells know their place in it.
//!
//! A CSV library reads values and writes them again in its own way. Filling in a teacher's file
//! must leave every other byte alone, so this keeps each cell's range instead.

use std::ops::Range;

use crate::encoding;

/// How the file's bytes stand for text. None for UTF-8 or a one-byte code page, in both of which
/// separators and digits are ASCII, so that the bytes can be edited as they are.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// The encoding, and the file in an ASCII-compatible form. None if it is not text.
    pub fn decode(bytes: Vec<u8>) -> Option<(Encoding, Vec<u8>)> {
        let wide = encoding::wide_encoding(&bytes);
        let text = match wide {
            Some(wide) => wide
                .decode_without_bom_handling_and_without_replacement(&bytes)?
                .into_owned()
                .into_bytes(),
            None => bytes,
        };
        (!text.contains(&0)).then_some((Encoding(wide), text))
    }

    pub fn encode(self, text: Vec<u8>) -> Vec<u8> {
        let Some(wide) = self.0 else { return text };
        let pair = if wide == encoding_rs::UTF_16BE {
            u16::to_be_bytes
        } else {
            u16::to_le_bytes
        };
        String::from_utf8_lossy(&text)
            .encode_utf16()
            .flat_map(pair)
            .collect()
    }
}

#[derive(Debug)]
pub struct Cell {
    /// Quotes included, and padding left out.
    pub range: Range<usize>,
    pub quoted: bool,
    /// Without quotes or surrounding space.
    pub value: String,
}

#[derive(Debug)]
pub struct Row {
    /// Where it starts, from 1.
    pub line: usize,
    pub cells: Vec<Cell>,
    /// Where its line ending starts.
    pub end: usize,
}

impl Row {
    /// Empty if the row ends before that column.
    pub fn value(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.value)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.value.as_str())
    }
}

/// The rows, or the line of a quote that is never closed.
pub fn split(text: &[u8], delimiter: u8) -> Result<Vec<Row>, usize> {
    let mut at = if text.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    };
    let mut line = 1;
    let mut rows = Vec::new();
    while at < text.len() {
        let start = at;
        let mut cells = Vec::new();
        loop {
            let (cell, end) = cell_at(text, at, delimiter).ok_or(line)?;
            cells.push(cell);
            at = end;
            if text.get(at) != Some(&delimiter) {
                break;
            }
            at += 1;
        }
        cells.shrink_to_fit();
        rows.push(Row {
            line,
            cells,
            end: at,
        });
        line += 1 + text[start..at]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        at += if text[at..].starts_with(b"\r\n") {
            2
        } else {
            1
        };
    }
    Ok(rows)
}

/// The cell at `from`, and the place of the separator or line ending after it.
fn cell_at(text: &[u8], from: usize, delimiter: u8) -> Option<(Cell, usize)> {
    let start = from
        + text[from..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
    let quoted = text.get(start) == Some(&b'"');
    let mut value = Vec::new();
    let mut at = start + usize::from(quoted);
    if quoted {
        loop {
            let quote = at + memchr::memchr(b'"', &text[at..])?;
            value.extend(&text[at..quote]);
            at = quote + 1;
            if text.get(at) != Some(&b'"') {
                break;
            }
            value.push(b'"');
            at += 1;
        }
    }
    let end = memchr::memchr3(delimiter, b'\r', b'\n', &text[at..])
        .map_or(text.len(), |length| at + length);
    let rest = text[at..end].trim_ascii_end();
    value.extend(rest);
    let value = encoding::decode_lines(&value);
    let value = value
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
        .to_owned();
    Some((
        Cell {
            range: start..at + rest.len(),
            quoted,
            value,
        },
        end,
    ))
}

/// `text` with each range, in order, replaced.
pub fn splice(text: &[u8], edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
    let (mut spliced, mut copied) = (Vec::new(), 0);
    for (range, replacement) in edits {
        spliced.extend(&text[copied..range.start]);
        spliced.extend(replacement.as_bytes());
        copied = range.end;
    }
    spliced.extend(&text[copied..]);
    spliced
}
