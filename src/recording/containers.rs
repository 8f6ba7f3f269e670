//! Recordings that come inside something else: a zip, or the HTML of a text typed into an LMS.

use std::io::{self, Read, Seek};
use std::path::Path;

use super::LARGEST;

/// The most files that are read of one zip.
const MOST_FILES: usize = 10_000;

/// The text of a page, a line for each paragraph.
pub fn text_of_html(html: &str) -> io::Result<String> {
    let text = html2text::config::with_decorator(html2text::render::TrivialDecorator::new())
        .string_from_read(html.as_bytes(), 10_000);
    Ok(text.map_err(io::Error::other)?.replace("\n\n", "\n").replace('\u{a0}', " "))
}

/// The name of each file of a zip, in order, with its contents if it `is_wanted`.
pub fn files_of_zip(
    file: impl Read + Seek,
    is_wanted: impl Fn(&Path) -> bool,
) -> io::Result<impl Iterator<Item = (String, Option<io::Result<Vec<u8>>>)>> {
    let mut zip = zip::ZipArchive::new(file)?;
    if zip.len() > MOST_FILES {
        return Err(io::Error::other(format!("more than {MOST_FILES} files")));
    }
    let mut files: Vec<(String, usize)> = (0..zip.len())
        .filter_map(|index| Some((zip.name_for_index(index)?.ok()?.into_owned(), index)))
        .collect();
    files.retain(|(name, _)| {
        !name.ends_with('/') && name.split('/').all(|part| !part.starts_with('.') && part != "__MACOSX")
    });
    files.sort();
    Ok(files.into_iter().map(move |(name, index)| {
        let mut read = || {
            let mut bytes = Vec::new();
            zip.by_index(index)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let bytes = is_wanted(Path::new(&name)).then(&mut read);
        (name, bytes)
    }))
}
