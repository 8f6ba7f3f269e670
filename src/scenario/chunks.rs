//! Cutting a stream of scenarios into documents, a chunk at a time.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arbitro_base::text;
use serde_json::value::RawValue;

use super::Scenario;
use crate::encoding;
use crate::problem::{Excerpt, Problem, line_breaks};
use crate::source::Source;
use crate::yaml::{self, LARGEST_DOCUMENT};

const CHUNK: usize = 64 * 1024;
/// A JSON file that is not one scenario to a line cannot be streamed.
const LARGEST_JSON: usize = 32 * 1024 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
    JsonLines,
}

impl Syntax {
    /// The syntax of a file that begins with `start`.
    pub fn of(start: &str, extension: &str) -> Syntax {
        let mut lines = start
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let first = lines.next().unwrap_or_default();
        let is_json = start
            .trim_start()
            .trim_start_matches(['[', '{', ' ', '\t', '\r', '\n'])
            .starts_with('"')
            && first.starts_with(['[', '{']);
        let is_line = first.starts_with('{')
            && first.ends_with('}')
            && lines.next().is_none_or(|next| next.starts_with('{'));
        match extension {
            _ if is_json && is_line => Syntax::JsonLines,
            "jsonl" | "ndjson" if !is_json || first.len() > 1 && !first.starts_with('[') => {
                Syntax::JsonLines
            }
            "yaml" | "yml" => Syntax::Yaml,
            "json" => Syntax::Json,
            _ if is_json => Syntax::Json,
            _ => Syntax::Yaml,
        }
    }
}

/// Some whole documents of one file.
pub struct Chunk {
    source: Arc<Source>,
    stem: Arc<str>,
    syntax: Syntax,
    bytes: Vec<u8>,
    /// Each document's bytes.
    documents: Vec<Range<usize>>,
    /// How many documents and lines the file has before these.
    before: (usize, usize),
    is_whole_file: bool,
}

/// The text of one scenario.
pub struct Document<'a> {
    chunk: &'a Chunk,
    index: usize,
    pub text: Cow<'a, str>,
}

impl Chunk {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_first(&self) -> bool {
        self.before == (0, 0)
    }

    pub fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        let document = |(index, range): (usize, &Range<usize>)| Document {
            chunk: self,
            index,
            text: yaml::tidy(encoding::decode_lines(&self.bytes[range.clone()])),
        };
        self.documents.iter().enumerate().map(document)
    }
}

impl Document<'_> {
    pub fn source(&self) -> &Source {
        &self.chunk.source
    }

    pub fn syntax(&self) -> Syntax {
        self.chunk.syntax
    }

    pub fn is_only(&self) -> bool {
        self.chunk.is_whole_file && self.chunk.documents.len() == 1
    }

    /// A scenario's own name, or else its file's, numbered if the file holds several.
    pub fn name_of<'a>(&'a self, scenario: &'a Scenario<'_>) -> Cow<'a, str> {
        scenario
            .name
            .as_deref()
            .map_or_else(|| self.default_name(), Cow::Borrowed)
    }

    pub(super) fn default_name(&self) -> Cow<'_, str> {
        match self.is_only() {
            true => Cow::Borrowed(&self.chunk.stem),
            false => format!(
                "{}-{}",
                self.chunk.stem,
                self.chunk.before.0 + self.index + 1
            )
            .into(),
        }
    }

    /// The line that holds byte `offset` of the text.
    pub fn excerpt(&self, offset: usize) -> Excerpt {
        let lines_before = self.chunk.before.1
            + line_breaks(&self.chunk.bytes[..self.chunk.documents[self.index].start]);
        Excerpt::at(&self.text, offset, lines_before + 1)
    }
}

/// The chunks of a stream.
pub struct Chunks<'a> {
    source: Arc<Source>,
    stem: Arc<str>,
    syntax: Syntax,
    /// None once it has ended or failed.
    reader: Option<Box<dyn Read + Send + 'a>>,
    rest: Vec<u8>,
    before: (usize, usize),
}

impl<'a> Chunks<'a> {
    pub fn new(
        source: Arc<Source>,
        syntax: Syntax,
        reader: Box<dyn Read + Send + 'a>,
    ) -> Chunks<'a> {
        Chunks {
            stem: source.stem().into(),
            source,
            syntax,
            reader: Some(reader),
            rest: Vec::new(),
            before: (0, 0),
        }
    }

    /// Reads on until there are whole documents. Returns their bytes, and whether the stream has ended.
    fn fill(&mut self, reader: &mut dyn Read) -> Result<(Vec<u8>, bool), Problem> {
        let mut bytes = std::mem::take(&mut self.rest);
        loop {
            bytes.reserve(CHUNK);
            let read = reader.take(CHUNK as u64).read_to_end(&mut bytes);
            if read.map_err(|error| Problem::unreadable(Path::new(&self.source.label()), &error))?
                < CHUNK
            {
                return Ok((bytes, true));
            }
            let (boundary, limit) = match self.syntax {
                Syntax::Yaml => (markers(&bytes).last(), LARGEST_DOCUMENT),
                Syntax::JsonLines => (
                    memchr::memrchr(b'\n', &bytes).map(|at| at + 1),
                    LARGEST_DOCUMENT,
                ),
                Syntax::Json => (None, LARGEST_JSON),
            };
            if let Some(boundary) = boundary.filter(|at| *at > 0) {
                self.rest = bytes.split_off(boundary);
                return Ok((bytes, false));
            }
            if bytes.len() > limit {
                let megabytes = limit >> 20;
                let message = text!(
                    "este documento pasa del límite de {megabytes} MB, y el resto del archivo no se lee; escribe una partida por documento (`---`) o por línea",
                    "this document is over the limit of {megabytes} MB, and the rest of the file is not read; write one game to a document (`---`) or to a line"
                );
                return Err(Problem::at(
                    self.source.label(),
                    Excerpt::at(&encoding::decode_lines(&bytes[..80]), 0, self.before.1 + 1),
                    message,
                ));
            }
        }
    }
}

impl Iterator for Chunks<'_> {
    type Item = Result<Chunk, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        let (mut bytes, has_ended) = match self.fill(&mut reader) {
            Ok(filled) => filled,
            Err(problem) => return Some(Err(problem)),
        };
        let mut documents = match self.syntax {
            Syntax::Yaml => stretches(markers(&bytes), bytes.len()),
            Syntax::JsonLines => stretches(
                memchr::memchr2_iter(b'\n', b'\r', &bytes).map(|at| at + 1),
                bytes.len(),
            ),
            Syntax::Json => {
                bytes = encoding::decode_lines(&bytes).into_owned().into_bytes();
                json_values(&bytes).unwrap_or_else(|| stretches(std::iter::empty(), bytes.len()))
            }
        };
        documents.retain(|range| has_content(&bytes[range.clone()]));
        let before = self.before;
        self.before = (before.0 + documents.len(), before.1 + line_breaks(&bytes));
        self.reader = (!has_ended).then_some(reader);
        if has_ended && self.before.0 == 0 {
            let message = text!(
                "no contiene ningún escenario; empieza uno con una línea `game:`",
                "it holds no scenario; begin one with a `game:` line"
            );
            return Some(Err(Problem::in_file(self.source.label(), message)));
        }
        let (source, stem, is_whole_file) = (
            Arc::clone(&self.source),
            Arc::clone(&self.stem),
            has_ended && before.0 == 0,
        );
        Some(Ok(Chunk {
            source,
            stem,
            syntax: self.syntax,
            bytes,
            documents,
            before,
            is_whole_file,
        }))
    }
}

/// Where lines that begin with YAML's `---` are. No scalar can hold such a line.
fn markers(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let starts_line = |at: &usize| {
        at.checked_sub(1)
            .is_none_or(|before| matches!(bytes[before], b'\n' | b'\r'))
    };
    memchr::memmem::find_iter(bytes, b"---")
        .filter(starts_line)
        .filter(|at| bytes.get(at + 3).is_some_and(u8::is_ascii_whitespace))
}

fn stretches(boundaries: impl Iterator<Item = usize>, end: usize) -> Vec<Range<usize>> {
    let mut start = 0;
    boundaries
        .chain([end])
        .map(|boundary| std::mem::replace(&mut start, boundary)..boundary)
        .collect()
}

fn has_content(document: &[u8]) -> bool {
    document.first() == Some(&b'{')
        || document
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .any(|line| {
                let line = line
                    .strip_prefix(b"---")
                    .or(line.strip_prefix(b"..."))
                    .unwrap_or(line);
                !matches!(
                    line.trim_ascii().first(),
                    None | Some(b'#' | b'%' | b'\x1a')
                )
            })
}

/// The scenarios of a JSON file: values one after another, or the items of a list.
fn json_values(bytes: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut values: Vec<&RawValue> = Vec::new();
    for value in serde_json::Deserializer::from_slice(bytes).into_iter::<&RawValue>() {
        let value = value.ok()?;
        values.extend(
            serde_json::from_str::<Vec<&RawValue>>(value.get()).unwrap_or_else(|_| vec![value]),
        );
    }
    let range = |value: &RawValue| {
        let start = value.get().as_ptr().addr() - bytes.as_ptr().addr();
        start..start + value.get().len()
    };
    Some(values.into_iter().map(range).collect())
}
