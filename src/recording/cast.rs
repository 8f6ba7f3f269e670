//! Reading asciicast v2 and v3.

use arbitro_base::text;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::terminal::Terminal;
use super::{Page, Saved, Unreadable};

#[derive(Deserialize)]
struct Header {
    version: u32,
    arbitro: Option<Saved>,
}

pub struct Cast {
    header: Header,
    /// Each event's line in the file, its code and its data.
    pub events: Vec<(u32, String, String)>,
}

pub fn is_cast(text: &str) -> bool {
    let first = text.trim_start();
    first.starts_with('{')
        && first.lines().next().is_some_and(|line| {
            line.contains("\"version\"") && serde_json::from_str::<Header>(line).is_ok()
        })
}

pub fn read(text: &str) -> Result<Cast, Unreadable> {
    let mut lines = text
        .lines()
        .zip(1u32..)
        .filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'))
        .peekable();
    let header = lines
        .next()
        .and_then(|(line, _)| serde_json::from_str::<Header>(line).ok())
        .filter(|header| matches!(header.version, 2 | 3));
    let header = header.ok_or_else(|| {
        (
            1,
            text!(
                "Solo se leen las versiones 2 y 3 de asciicast. Conviértelo con `asciinema convert`.",
                "Only asciicast versions 2 and 3 are read. Convert it with `asciinema convert`."
            ),
        )
    })?;
    let mut events = Vec::new();
    for (line, number) in lines {
        let (_, code, data): (IgnoredAny, String, serde_json::Value) = serde_json::from_str(line).map_err(|_| {
            (number as usize, text!("Esta línea no es un evento de asciicast. Si la grabación se cortó, borra la línea.", "This line is not an asciicast event. If the recording was cut short, delete the line."))
        })?;
        if let serde_json::Value::String(data) = data {
            events.push((number, code, data));
        }
    }
    Ok(Cast { header, events })
}

impl Cast {
    pub fn saved(&self) -> Option<&Saved> {
        self.header.arbitro.as_ref()
    }

    /// What the terminal showed. Keys are passed over, since their echo is in the output.
    pub fn page(&self) -> Page {
        let (mut page, mut terminal, mut last) = (Page::default(), Terminal::default(), 1);
        for (number, _, data) in self.events.iter().filter(|(_, code, _)| code == "o") {
            terminal
                .feed(data)
                .for_each(|row| page.push_row(&row, *number));
            last = *number;
        }
        page.extend(terminal.take_unfinished_row(), last);
        page
    }
}
