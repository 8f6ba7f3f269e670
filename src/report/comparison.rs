//! Expected and actual text, prepared so that their difference can be seen.
//!
//! Long text is cut around the first difference and never before it, and characters that print
//! as nothing are drawn as signs.

use arbitro_base::Phrase;
use similar::{ChangeTag, TextDiff};

use crate::terminal_text::{inert, visible};

const MAX_LINES: usize = 30;
const MAX_COLUMNS: usize = 200;

pub const LEGEND: Phrase = Phrase(
    "El signo · es un espacio en un extremo; °, otro blanco, como un espacio duro; →, un tabulador; y ¶, un salto de línea.",
    "The sign · is a space at either end, ° another blank such as a no-break space, → a tab and ¶ a line break.",
);

/// Two texts with nothing invisible left in them.
pub struct Comparison {
    pub expected: String,
    pub actual: String,
    /// Whether any sign of the [`LEGEND`] was drawn.
    pub needs_legend: bool,
}

/// A stretch of one side.
pub struct Span {
    pub text: String,
    pub differs: bool,
}

impl Comparison {
    pub fn new(expected: &str, actual: &str) -> Comparison {
        let common: String = expected
            .chars()
            .zip(actual.chars())
            .take_while(|(a, b)| a == b)
            .map(|(c, _)| c)
            .collect();
        let line = common.matches('\n').count();
        let column = common.chars().rev().take_while(|&c| c != '\n').count();
        let only_final_breaks_differ =
            expected != actual && expected.trim_end_matches('\n') == actual.trim_end_matches('\n');
        let mut needs_legend = false;
        let [expected, actual] = [expected, actual].map(|text| {
            let clipped = clip(text, line, column);
            let mut shown = clipped
                .split('\n')
                .map(visible)
                .collect::<Vec<_>>()
                .join("\n");
            if only_final_breaks_differ {
                shown = shown.replace('\n', "¶\n");
            }
            needs_legend |= ['·', '°', '→', '¶']
                .iter()
                .any(|&s| shown.matches(s).count() > clipped.matches(s).count());
            shown.trim_end_matches('\n').to_owned()
        });
        Comparison {
            expected,
            actual,
            needs_legend,
        }
    }

    /// Both sides, with the words that differ set apart unless the two have little in common.
    pub fn spans(&self) -> (Vec<Span>, Vec<Span>) {
        let (expected, actual) = (tokens(&self.expected), tokens(&self.actual));
        let diff = TextDiff::from_slices(&expected, &actual);
        let is_telling = diff.ratio() >= 0.5;
        let side = |foreign: ChangeTag| {
            let mut spans: Vec<Span> = Vec::new();
            for change in diff
                .iter_all_changes()
                .filter(|change| change.tag() != foreign)
            {
                let differs = is_telling && change.tag() != ChangeTag::Equal;
                match spans.last_mut() {
                    Some(last) if last.differs == differs => last.text.push_str(change.value()),
                    _ => spans.push(Span {
                        text: change.value().to_owned(),
                        differs,
                    }),
                }
            }
            spans
        };
        (side(ChangeTag::Insert), side(ChangeTag::Delete))
    }
}

/// A text with the bytes in `mark` set apart, and cut around them.
pub fn marked(text: &str, mark: Option<[usize; 2]>) -> Vec<Span> {
    let parts = mark.and_then(|[start, end]| {
        Some([text.get(..start)?, text.get(start..end)?, text.get(end..)?])
    });
    let Some([before, value, after]) = parts else {
        return Some(excerpt(text))
            .filter(|text| !text.is_empty())
            .map(|text| Span {
                text,
                differs: false,
            })
            .into_iter()
            .collect();
    };
    let (line, column) = (
        before.matches('\n').count(),
        before.chars().rev().take_while(|c| *c != '\n').count(),
    );
    let spans = [
        (inert(&clip(before, line, column)), false),
        (excerpt(value), true),
        (excerpt(after), false),
    ];
    spans
        .into_iter()
        .filter(|(text, _)| !text.is_empty())
        .map(|(text, differs)| Span { text, differs })
        .collect()
}

/// Words, and every other character by itself, so that a lone sign can be set apart.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text
            .find(|c: char| !c.is_alphanumeric())
            .unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        text = rest;
    }
    tokens
}

/// The start of a text that is shown and not compared.
pub fn excerpt(text: &str) -> String {
    inert(clip(&text.replace("\r\n", "\n"), 0, 0).trim_end_matches('\n'))
}

/// Both ends of a log: a compiler's first error is at the top, a crash's cause at the bottom.
pub fn log_excerpt(log: &str) -> String {
    let mut lines: Vec<String> = log
        .trim_end()
        .lines()
        .map(|line| inert(&clip_line(line, 0)))
        .collect();
    if lines.len() > MAX_LINES {
        lines.splice(
            MAX_LINES * 2 / 3..lines.len() - MAX_LINES / 3,
            ["…".to_owned()],
        );
    }
    lines.join("\n")
}

fn clip(text: &str, line: usize, column: usize) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let first = window_start(lines.len(), line, MAX_LINES);
    let kept = lines.iter().enumerate().skip(first).take(MAX_LINES);
    let kept = kept.map(|(index, text)| clip_line(text, if index == line { column } else { 0 }));
    let ellipsis = |is_cut: bool| is_cut.then(|| "…".to_owned());
    let shown = ellipsis(first > 0)
        .into_iter()
        .chain(kept)
        .chain(ellipsis(first + MAX_LINES < lines.len()));
    shown.collect::<Vec<_>>().join("\n")
}

fn clip_line(line: &str, column: usize) -> String {
    let length = line.chars().count();
    let first = window_start(length, column, MAX_COLUMNS);
    let kept: String = line.chars().skip(first).take(MAX_COLUMNS).collect();
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    format!(
        "{}{kept}{}",
        ellipsis(first > 0),
        ellipsis(first + MAX_COLUMNS < length)
    )
}

fn window_start(length: usize, focus: usize, size: usize) -> usize {
    if length <= size {
        0
    } else {
        focus.saturating_sub(size / 2)
    }
}
