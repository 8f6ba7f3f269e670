//! From the paths on a command line to batches of scenarios and recordings, in a stable order.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::problem::Problem;
use crate::scenario::{self, Chunk, Chunks, Syntax};
use crate::source::{Source, extension};
use crate::{class, encoding, recording, store};

const SCENARIO_EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];
/// Recordings that are usually small and come in numbers.
const BATCHED_EXTENSIONS: [&str; 3] = ["txt", "log", "cast"];
const OTHER_RECORDING_EXTENSIONS: [&str; 4] = ["typescript", "transcript", "script", ""];
/// Small files go to a thread several at a time, since handing one over costs as much as reading it.
const FILES_PER_BATCH: usize = 64;

/// What one thread takes at a time.
pub enum Batch {
    /// Files found in a folder, still unread, that are probably recordings.
    Files(Vec<Source>),
    Item(Item),
}

/// Something that has been read.
pub enum Item {
    Scenarios(Chunk),
    Recording(Source, Vec<u8>),
    Bad(Problem),
    /// A file in a folder or an archive that is of no kind that is read.
    Skipped,
}

impl Batch {
    /// How many files begin in it.
    pub fn files(&self) -> usize {
        match self {
            Batch::Files(files) => files.len(),
            Batch::Item(Item::Scenarios(chunk)) => usize::from(chunk.is_first()),
            Batch::Item(_) => 1,
        }
    }

    pub fn for_each(self, mut visit: impl FnMut(Item)) {
        match self {
            Batch::Files(files) => files.into_iter().flat_map(open).for_each(visit),
            Batch::Item(item) => visit(item),
        }
    }
}

/// Everything under `paths`. Folders are walked in sorted order, and `-` is standard input.
pub fn under(paths: &[PathBuf]) -> impl Iterator<Item = Batch> + Send {
    let mut sources = paths.iter().flat_map(|path| walk(path)).peekable();
    let mut items: Box<dyn Iterator<Item = Item> + Send> = Box::new(std::iter::empty());
    let is_small = |source: &Result<Source, Item>| {
        source.as_ref().is_ok_and(|source| {
            source.path.is_some() && BATCHED_EXTENSIONS.contains(&&*source.extension())
        })
    };
    std::iter::from_fn(move || {
        loop {
            if let Some(item) = items.next() {
                return Some(Batch::Item(item));
            }
            let files: Vec<Source> = std::iter::from_fn(|| sources.next_if(is_small)?.ok())
                .take(FILES_PER_BATCH)
                .collect();
            if !files.is_empty() {
                return Some(Batch::Files(files));
            }
            match sources.next()? {
                Ok(source) => items = open(source),
                Err(item) => return Some(Batch::Item(item)),
            }
        }
    })
}

/// How many files there are under `paths`.
pub fn count(paths: &[PathBuf]) -> usize {
    paths.iter().flat_map(|path| walk(path)).count()
}

fn walk(path: &Path) -> Box<dyn Iterator<Item = Result<Source, Item>> + Send + '_> {
    if !path.is_dir() {
        let path = (path != Path::new("-")).then(|| path.to_owned());
        return Box::new(std::iter::once(Ok(Source {
            path,
            is_found: false,
        })));
    }
    let holds_results = store::holds_results(path);
    let is_wanted = move |path: &Path| match &*extension(path) {
        extension if holds_results => extension == "cast",
        "json" if path.to_string_lossy().ends_with(".schema.json") => false,
        extension => {
            class::is_archive_name(path)
                || SCENARIO_EXTENSIONS.contains(&extension)
                || is_recording(path)
        }
    };
    // Entries of one folder share their parent, so comparing whole paths as bytes sorts them by name.
    let entries = WalkDir::new(path)
        .follow_links(true)
        .sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
    let entries = entries.into_iter().filter_entry(|entry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0
            || !name.starts_with(b".") && !name.starts_with(b"~$") && name != b"__MACOSX"
    });
    Box::new(entries.filter_map(move |entry| match entry {
        Ok(entry) if !entry.file_type().is_file() => None,
        Ok(entry) if is_wanted(entry.path()) => Some(Ok(Source {
            path: Some(entry.into_path()),
            is_found: true,
        })),
        Ok(_) => (!holds_results).then_some(Err(Item::Skipped)),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            let place = error.path().unwrap_or(path).to_owned();
            Some(Err(Item::Bad(Problem::unreadable(&place, &error.into()))))
        }
    }))
}

fn open(source: Source) -> Box<dyn Iterator<Item = Item> + Send> {
    if let Some(path) = source
        .path
        .as_deref()
        .filter(|path| class::is_archive_name(path))
    {
        return unpack(source.label(), path);
    }
    let opened = match source.path.as_deref().map(File::open) {
        Some(file) => file.and_then(|file| read(source.clone(), file)),
        None => read(source.clone(), io::stdin()),
    };
    opened.unwrap_or_else(|error| {
        Box::new(std::iter::once(Item::Bad(Problem::unreadable(
            Path::new(&source.label()),
            &error,
        ))))
    })
}

/// Of HTML pages, only the one in which an LMS keeps a typed answer is taken for a recording unasked.
fn is_recording(path: &Path) -> bool {
    let extension = extension(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_known = BATCHED_EXTENSIONS
        .iter()
        .chain(&OTHER_RECORDING_EXTENSIONS)
        .any(|known| *known == extension);
    (is_known && !class::is_receipt(&name)) || (extension == "html" && class::is_typed_text(&name))
}

fn unpack(label: String, archive: &Path) -> Box<dyn Iterator<Item = Item> + Send> {
    let files = match class::files_of_archive(archive, is_recording, recording::LARGEST as u64 + 1)
    {
        Ok(files) => files,
        Err(cause) => return Box::new(std::iter::once(Item::Bad(cause.into()))),
    };
    Box::new(files.map(move |(name, bytes)| {
        let path = PathBuf::from(format!("{label}/{name}"));
        match bytes {
            Ok(None) => Item::Skipped,
            Ok(Some(bytes)) => recording(
                Source {
                    path: Some(path.clone()),
                    is_found: true,
                },
                bytes,
            )
            .unwrap_or_else(|error| Item::Bad(Problem::unreadable(&path, &error))),
            Err(cause) => Item::Bad(Problem::in_file(path.display().to_string(), cause)),
        }
    }))
}

fn recording(source: Source, bytes: Vec<u8>) -> io::Result<Item> {
    let is_page =
        matches!(&*source.extension(), "html" | "htm") && bytes.len() <= recording::LARGEST;
    let bytes = if is_page {
        recording::text_of_html(&encoding::decode(&bytes))?.into_bytes()
    } else {
        bytes
    };
    Ok(Item::Recording(source, bytes))
}

/// Tells scenarios from a recording by how `reader` begins. Scenarios are then streamed.
fn read<'a>(
    source: Source,
    mut reader: impl Read + Send + 'a,
) -> io::Result<Box<dyn Iterator<Item = Item> + Send + 'a>> {
    const START: usize = 16 * 1024;
    let mut start = Vec::with_capacity(START);
    let is_whole = reader.by_ref().take(START as u64).read_to_end(&mut start)? < START;
    let rest = reader.take(if is_whole { 0 } else { u64::MAX });
    let extension = source.extension();
    let syntax = {
        let text = encoding::decode(&start);
        let is_scenario = !recording::is_cast(&text)
            && (SCENARIO_EXTENSIONS.contains(&&*extension) || scenario::looks_like_one(&text));
        is_scenario.then(|| Syntax::of(&text, &extension))
    };
    let Some(syntax) = syntax else {
        rest.take(recording::LARGEST as u64 + 1)
            .read_to_end(&mut start)?;
        return Ok(Box::new(std::iter::once(recording(source, start)?)));
    };
    let chunks = Chunks::new(Arc::new(source), syntax, encoding::narrowed(start, rest));
    Ok(Box::new(chunks.map(|chunk| {
        chunk.map_or_else(Item::Bad, Item::Scenarios)
    })))
}
