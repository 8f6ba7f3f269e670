//! Every file of an archive, for `check`, which reads a class's recordings where `grade` runs its programs.

use std::path::Path;

use arbitro_base::Text;

use super::archive::{self, is_archive};
use super::litter::is_litter;
use super::node::{Blob, Node};
use super::{roster, selection};

const MOST_NESTED: usize = 4;

/// A file's path within the archive, and its first bytes if it is wanted.
pub type Listed = (String, Result<Option<Vec<u8>>, Text>);

pub fn is_archive_name(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    is_archive(&Node {
        name,
        body: super::node::Body::File(Blob::Disk(path.into())),
    })
}

/// The files in order, those of inner archives too, with at most `longest` bytes of each that `is_wanted`.
pub fn files_of_archive(
    path: &Path,
    is_wanted: fn(&Path) -> bool,
    longest: u64,
) -> Result<impl Iterator<Item = Listed> + Send + use<>, Text> {
    let entries = roster::entries_of(path)?;
    let mut pending: Vec<(String, usize, Node)> = entries
        .into_iter()
        .rev()
        .map(|node| (node.name.clone(), 0, node))
        .collect();
    Ok(std::iter::from_fn(move || {
        loop {
            let (path, nesting, node) = pending.pop()?;
            let (inner, nesting) = match node.blob() {
                _ if is_litter(&node) || node.name.starts_with('.') => continue,
                None if node.is_folder() => (node.children().map_err(Into::into), nesting),
                Some(blob) if is_archive(&node) && nesting < MOST_NESTED => (
                    archive::list(node.stem(), blob, &mut selection::budget()),
                    nesting + 1,
                ),
                Some(blob) if is_wanted(Path::new(&node.name)) => {
                    let read = blob
                        .head(longest)
                        .map_err(|error| selection::describe(&node.name, &error.into()));
                    return Some((path, read.map(Some)));
                }
                _ => return Some((path, Ok(None))),
            };
            match inner {
                Ok(inner) => pending.extend(
                    inner
                        .into_iter()
                        .rev()
                        .map(|node| (format!("{path}/{}", node.name), nesting, node)),
                ),
                Err(failure) => {
                    return Some((path, Err(selection::describe(&node.name, &failure))));
                }
            }
        }
    }))
}
