//! Bad input: where it is, what is wrong and what to do about it.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use arbitro_base::{Lang, Text, text};

use crate::terminal_text::{inert, inert_line};

/// Something wrong with a file or an argument.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The cause and the remedy.
    pub message: Text,
    /// The file, if it is about one.
    pub source: Option<String>,
    pub excerpt: Option<Box<Excerpt>>,
}

/// A line of a file, with the stretch to underline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpt {
    /// From 1.
    pub line: usize,
    pub text: String,
    /// In bytes of `text`.
    pub span: std::ops::Range<usize>,
}

impl Excerpt {
    /// The line of `text` that holds byte `offset`, underlined from there to the end of the value.
    /// `text` begins on line `first_line` of its file.
    pub fn at(text: &str, offset: usize, first_line: usize) -> Excerpt {
        let offset = text.floor_char_boundary(offset.min(text.trim_end().len()));
        let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let end = text[offset..]
            .find(['\n', '\r'])
            .map_or(text.len(), |length| offset + length);
        let value = text[offset..end]
            .split([',', ']', '}', ':'])
            .next()
            .unwrap_or_default()
            .trim_end();
        let span = offset - start..offset - start + value.len();
        Excerpt {
            line: first_line + line_breaks(&text.as_bytes()[..start]),
            text: text[start..end].into(),
            span,
        }
    }

    /// From 1, in characters.
    pub fn column(&self) -> usize {
        self.text[..self.text.floor_char_boundary(self.span.start)]
            .chars()
            .count()
            + 1
    }

    /// The part around the underline, made safe to print, and the underline within it.
    fn shown(&self) -> (String, std::ops::Range<usize>) {
        const CONTEXT: usize = 100;
        let cut = |at: usize| self.text.floor_char_boundary(at);
        let (start, end) = (
            cut(self.span.start),
            cut(self
                .span
                .end
                .clamp(self.span.start, self.span.start + CONTEXT)),
        );
        let before = inert_line(&self.text[cut(start.saturating_sub(CONTEXT))..start]);
        let inside = inert_line(&self.text[start..end]);
        let span = before.len()..before.len() + inside.len();
        (
            before + &inside + &inert_line(&self.text[end..cut(end + CONTEXT)]),
            span,
        )
    }
}

/// How many lines end in `bytes`, whichever way they end.
pub fn line_breaks(bytes: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

impl From<Text> for Problem {
    fn from(message: Text) -> Problem {
        Problem {
            message,
            source: None,
            excerpt: None,
        }
    }
}

impl Problem {
    pub fn in_file(source: impl Into<String>, message: Text) -> Problem {
        Problem {
            message,
            source: Some(source.into()),
            excerpt: None,
        }
    }

    pub fn at(source: impl Into<String>, excerpt: Excerpt, message: Text) -> Problem {
        Problem {
            message,
            source: Some(source.into()),
            excerpt: Some(Box::new(excerpt)),
        }
    }

    pub fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
        let message = match error.kind() {
            std::io::ErrorKind::NotFound => {
                text!(
                    "no existe; revisa la ruta",
                    "it does not exist; check the path"
                )
            }
            _ => text!(
                "no se puede leer: {error}; revisa la ruta y los permisos",
                "it cannot be read: {error}; check the path and the permissions"
            ),
        };
        Problem::in_file(path.display().to_string(), message)
    }

    pub fn unwritable(path: &Path, error: &std::io::Error) -> Problem {
        let message = text!(
            "no se puede escribir: {error}; revisa la ruta, los permisos y el espacio libre",
            "it cannot be written: {error}; check the path, the permissions and the free space"
        );
        Problem::in_file(path.display().to_string(), message)
    }

    /// The problem as a terminal shows it, with colour codes that the stream may strip.
    pub fn render(&self, lang: Lang) -> String {
        let excerpts: Vec<&Excerpt> = self.excerpt.as_deref().into_iter().collect();
        annotated(
            Level::ERROR,
            self.message.get(lang),
            self.source.as_deref(),
            &excerpts,
            "",
        )
    }
}

/// A message over the lines that it is about. Those after the first are labelled `aside`.
pub fn annotated(
    level: Level<'_>,
    message: &str,
    source: Option<&str>,
    excerpts: &[&Excerpt],
    aside: &str,
) -> String {
    const LONGEST_MESSAGE: usize = 1200;
    let message = inert(&message[..message.floor_char_boundary(LONGEST_MESSAGE)]);
    let source = source.map(inert_line);
    let shown: Vec<_> = excerpts
        .iter()
        .map(|excerpt| (excerpt.line, excerpt.shown()))
        .collect();
    let mut group = Group::with_title(level.primary_title(&message));
    if let Some(source) = source.as_deref().filter(|_| shown.is_empty()) {
        group = group.element(Origin::path(source));
    }
    for (index, (line, (text, span))) in shown.iter().enumerate() {
        let mark = match index {
            0 => AnnotationKind::Primary.span(span.clone()),
            _ => AnnotationKind::Context.span(span.clone()).label(aside),
        };
        let path = source.as_deref().filter(|_| index == 0);
        group = group.element(
            Snippet::source(text)
                .line_start(*line)
                .path(path)
                .annotation(mark),
        );
    }
    Renderer::styled().render(&[group]) + "\n"
}

/// The remedy for a word that is none of `known`: the nearest of them, or else the whole list.
pub fn suggest<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> Text {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    let nearest = known
        .clone()
        .map(|other| (strsim::damerau_levenshtein(&word, other), other))
        .min();
    match nearest.filter(|(distance, other)| *distance <= other.len().div_ceil(3)) {
        Some((_, other)) => text!("¿quisiste decir `{other}`?", "did you mean `{other}`?"),
        None if known.clone().next().is_none() => text!(
            "no hay entre qué elegir, así que quita esto",
            "there are none to choose from, so leave this out"
        ),
        None => {
            let all = known.collect::<Vec<_>>().join(", ");
            text!("usa uno de estos: {all}", "use one of: {all}")
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_game_without_options_still_gets_a_remedy() {
        assert!(
            super::suggest("start", std::iter::empty())
                .en
                .ends_with("leave this out")
        );
    }
}
