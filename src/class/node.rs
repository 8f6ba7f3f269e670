//! Files and folders that look the same whether they are on disk or in an archive.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use zip::read::{ZipArchiveMetadata, ZipReadOptions};

use super::extent::Extent;

/// A named file or folder.
#[derive(Clone)]
pub struct Node {
    /// In NFC.
    pub name: String,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    File(Blob),
    /// Listed only on demand, so that a class costs no more than its top level.
    DiskFolder(PathBuf),
    ListedFolder(Arc<[Node]>),
    /// Something that must never be copied.
    Hazard(Hazard),
}

#[derive(Clone, Copy)]
pub enum Hazard {
    Link,
    Special,
    Escaping,
    TooDeep,
}

/// Where a file's bytes are.
#[derive(Clone)]
pub enum Blob {
    Disk(PathBuf),
    Stored(Extent),
    Zipped {
        archive: Extent,
        directory: Arc<ZipArchiveMetadata>,
        index: usize,
    },
}

impl Node {
    pub fn on_disk(name: String, path: PathBuf, kind: fs::FileType) -> Node {
        let body = if kind.is_dir() {
            Body::DiskFolder(path)
        } else if kind.is_file() {
            Body::File(Blob::Disk(path))
        } else if kind.is_symlink() {
            Body::Hazard(Hazard::Link)
        } else {
            Body::Hazard(Hazard::Special)
        };
        Node { name, body }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::DiskFolder(_) | Body::ListedFolder(_))
    }

    pub fn blob(&self) -> Option<&Blob> {
        match &self.body {
            Body::File(blob) => Some(blob),
            _ => None,
        }
    }

    /// What a folder holds, sorted by name. Anything else holds nothing.
    pub fn children(&self) -> io::Result<Vec<Node>> {
        match &self.body {
            Body::DiskFolder(path) => list_folder(path),
            Body::ListedFolder(nodes) => Ok(nodes.to_vec()),
            Body::File(_) | Body::Hazard(_) => Ok(Vec::new()),
        }
    }

    /// The name without its extension. A folder has none: `j.perez` is a whole name.
    pub fn stem(&self) -> &str {
        if self.is_folder() {
            &self.name
        } else {
            split_extension(&self.name).0
        }
    }

    /// In lower case and without the dot.
    pub fn extension(&self) -> String {
        self.name[self.stem().len()..]
            .trim_start_matches('.')
            .to_lowercase()
    }
}

fn list_folder(path: &Path) -> io::Result<Vec<Node>> {
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    let node = |entry: &fs::DirEntry| {
        Ok(Node::on_disk(
            decode_name(entry.file_name().as_encoded_bytes()),
            entry.path(),
            entry.file_type()?,
        ))
    };
    entries.iter().map(node).collect()
}

impl Blob {
    /// The size that the file claims, which an archive may lie about.
    pub fn declared_size(&self) -> u64 {
        match self {
            Blob::Disk(path) => fs::metadata(path).map_or(0, |metadata| metadata.len()),
            Blob::Stored(extent) => extent.length(),
            Blob::Zipped {
                directory, index, ..
            } => directory.entry(*index).map_or(0, |entry| entry.size()),
        }
    }

    /// Lends a reader of the contents to `consume`.
    pub fn read<T>(&self, consume: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match self {
            Blob::Disk(path) => Ok(consume(&mut File::open(path)?)),
            Blob::Stored(extent) => Ok(consume(&mut extent.open()?)),
            Blob::Zipped {
                archive,
                directory,
                index,
            } => {
                let mut reader = BufReader::new(archive.open()?);
                let mut file = directory
                    .entry(*index)?
                    .with_reader(&mut reader, ZipReadOptions::new())?;
                Ok(consume(&mut file))
            }
        }
    }

    /// Up to `length` bytes from the start.
    pub fn head(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.read(|reader| reader.take(length).read_to_end(&mut head))??;
        Ok(head)
    }
}

/// A file name as its stem and its extension with the dot. `.tar.gz` is one extension.
pub fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |text: &str| {
        (1..=10).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
    };
    let stem = match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && is_extension(extension) => stem,
        _ => return (name, ""),
    };
    match stem.rsplit_once('.') {
        Some((inner, tar)) if !inner.is_empty() && tar.eq_ignore_ascii_case("tar") => {
            name.split_at(inner.len())
        }
        _ => name.split_at(stem.len()),
    }
}

/// A name in NFC, from bytes in an unstated encoding.
///
/// Zip's UTF-8 flag is often missing, so valid UTF-8 is taken as such. Otherwise the code page
/// that gives the most letters wins. CP850 has every Spanish letter of CP437 in the same place.
pub fn decode_name(raw: &[u8]) -> String {
    let decoded = str::from_utf8(raw).map(Cow::Borrowed).unwrap_or_else(|_| {
        let dos =
            oem_cp::decode_string_complete_table(raw, &oem_cp::code_table::DECODING_TABLE_CP850);
        let windows = encoding_rs::WINDOWS_1252.decode_without_bom_handling(raw).0;
        if plausibility(&windows) > plausibility(&dos) {
            windows
        } else {
            Cow::Owned(dos)
        }
    });
    decoded.nfc().collect()
}

fn plausibility(name: &str) -> usize {
    let weight = |c: char| match c {
        _ if "áéíóúüñçàèòã".contains(c) => 3,
        _ if "ÁÉÍÓÚÜÑÇ".contains(c) => 2,
        _ => usize::from(c.is_alphabetic()),
    };
    name.chars().map(weight).sum()
}
