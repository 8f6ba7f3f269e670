//! Lists archives as trees of [`Node`]s, without extracting them.
//!
//! What cannot be read in place (a gzip stream, an archive compressed inside another) is copied
//! once to a nameless temporary file, which vanishes with the process.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use super::compressed;
use super::extent::Extent;
use super::node::{Blob, Body, Hazard, Node, decode_name};

/// The most folders that may lie above a file.
pub const MAX_DEPTH: usize = 40;
const TAR_BLOCK: u64 = 512;

/// Why an archive or a file was not read.
pub enum Failure {
    Unreadable(io::Error),
    /// The name of a format that is not opened.
    Unsupported(&'static str),
    /// A RAR, where `bsdtar` is not installed.
    NeedsTool,
    TooBig,
    TooManyEntries,
    /// Writing failed, which is never the archive's fault.
    Scratch(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Unreadable(error)
    }
}

/// What may still be spent on reading.
pub struct Budget {
    pub bytes: u64,
    pub entries: usize,
}

impl Budget {
    /// Copies everything, charging each byte as it comes.
    pub fn copy(&mut self, from: &mut dyn Read, to: &mut dyn Write) -> Result<u64, Failure> {
        let mut buffer = [0; 16 * 1024];
        let mut copied = 0;
        loop {
            let length = match from.read(&mut buffer) {
                Ok(0) => return Ok(copied),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                outcome => outcome?,
            };
            self.bytes = self
                .bytes
                .checked_sub(length as u64)
                .ok_or(Failure::TooBig)?;
            to.write_all(&buffer[..length]).map_err(Failure::Scratch)?;
            copied += length as u64;
        }
    }

    pub fn spend_entries(&mut self, count: usize) -> Result<(), Failure> {
        self.entries = self
            .entries
            .checked_sub(count)
            .ok_or(Failure::TooManyEntries)?;
        Ok(())
    }

    pub fn spool(&mut self, from: &mut dyn Read) -> Result<Extent, Failure> {
        let mut file = tempfile::tempfile().map_err(Failure::Scratch)?;
        let length = self.copy(from, &mut file)?;
        Ok(Extent::of_temporary(file, length))
    }
}

/// Whether the name is that of an archive, even of a kind that is not opened.
pub fn is_archive(node: &Node) -> bool {
    const EXTENSIONS: [&str; 12] = [
        "zip", "tar", "tgz", "gz", "rar", "7z", "xz", "txz", "bz2", "tbz", "tbz2", "zst",
    ];
    let extension = node.extension();
    node.blob().is_some()
        && (EXTENSIONS.contains(&extension.as_str()) || extension.starts_with("tar."))
}

/// The top level of an archive. The contents decide the format, since files get renamed.
pub fn list(stem: &str, blob: &Blob, budget: &mut Budget) -> Result<Vec<Node>, Failure> {
    let head = blob.head(TAR_BLOCK)?;
    if head.starts_with(b"\x28\xb5\x2f\xfd") {
        return Err(Failure::Unsupported("zstd"));
    }
    if head.starts_with(b"Rar!") {
        return list_tar(&compressed::rar_as_tar(blob, budget)?, budget);
    }
    if let Some(decoder) = compressed::decoder(&head) {
        let extent = blob.read(|reader| budget.spool(&mut decoder(reader)))??;
        let plain = Blob::Stored(extent.clone());
        if is_tar(&plain.head(TAR_BLOCK)?) {
            return list_tar(&extent, budget);
        }
        return Ok(vec![Node {
            name: stem.to_owned(),
            body: Body::File(plain),
        }]);
    }
    let extent = match blob {
        Blob::Disk(path) => Extent::of_path(path)?,
        Blob::Stored(extent) => extent.clone(),
        Blob::Zipped { .. } if blob.declared_size() > budget.bytes => return Err(Failure::TooBig),
        Blob::Zipped { .. } => blob.read(|reader| budget.spool(reader))??,
    };
    match () {
        () if head.starts_with(b"7z\xbc\xaf") => compressed::list_7z(&extent, budget),
        () if is_tar(&head) => list_tar(&extent, budget),
        () => list_zip(&extent, budget),
    }
}

/// Old tars have no magic number, but every header has a checksum. An empty tar is all zeros.
fn is_tar(head: &[u8]) -> bool {
    let mut header = tar::Header::new_old();
    let Ok(block) = head.try_into() else {
        return false;
    };
    *header.as_mut_bytes() = block;
    let stated = header.cksum().ok();
    header.set_cksum();
    stated == header.cksum().ok() || head.iter().all(|&byte| byte == 0)
}

/// The name of a zip's first entry, which can be read even if the rest is lost.
pub fn first_name(blob: &Blob) -> Option<String> {
    let head = blob
        .head(1024)
        .ok()
        .filter(|head| head.starts_with(b"PK\x03\x04"))?;
    let length = u16::from_le_bytes(*head.get(26..)?.first_chunk()?);
    let path = decode_name(
        &head
            .get(30..)?
            .iter()
            .copied()
            .take(length.into())
            .collect::<Vec<_>>(),
    );
    path.split(['/', '\\']).next().map(String::from)
}

fn list_zip(extent: &Extent, budget: &mut Budget) -> Result<Vec<Node>, Failure> {
    let archive = zip::ZipArchive::new(BufReader::new(extent.open()?)).map_err(io::Error::from)?;
    // A zip that has lost its own directory may still hold that of a zip inside it.
    if archive.offset() > 0 && first_name(&Blob::Stored(extent.clone())).is_some() {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    let directory = archive.metadata();
    budget.spend_entries(directory.len())?;
    let mut tree = Tree::default();
    for index in 0..directory.len() {
        let entry = directory.entry(index).map_err(io::Error::from)?;
        let path = decode_name(entry.name_raw());
        let blob = Blob::Zipped {
            archive: extent.clone(),
            directory: directory.clone(),
            index,
        };
        let body = body_of(entry.unix_mode().unwrap_or_default(), blob);
        tree.insert(&path, (!path.ends_with(['/', '\\'])).then_some(body));
    }
    Ok(tree.into_nodes())
}

/// What an entry with this Unix mode is.
pub fn body_of(mode: u32, contents: Blob) -> Body {
    const FILE_TYPE: u32 = 0o170_000;
    const LINK: u32 = 0o120_000;
    const PIPES_DEVICES_AND_SOCKETS: [u32; 4] = [0o010_000, 0o020_000, 0o060_000, 0o140_000];
    match mode & FILE_TYPE {
        LINK => Body::Hazard(Hazard::Link),
        kind if PIPES_DEVICES_AND_SOCKETS.contains(&kind) => Body::Hazard(Hazard::Special),
        _ => Body::File(contents),
    }
}

fn list_tar(extent: &Extent, budget: &mut Budget) -> Result<Vec<Node>, Failure> {
    use tar::EntryType;
    let mut tree = Tree::default();
    for entry in tar::Archive::new(extent.open()?).entries_with_seek()? {
        budget.spend_entries(1)?;
        let entry = entry?;
        let path = decode_name(&entry.path_bytes());
        let body = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => None,
            EntryType::Regular if path.ends_with('/') => None,
            EntryType::Regular | EntryType::Continuous => Some(Body::File(Blob::Stored(
                extent.part(entry.raw_file_position(), entry.size())?,
            ))),
            EntryType::Symlink | EntryType::Link => Some(Body::Hazard(Hazard::Link)),
            _ => Some(Body::Hazard(Hazard::Special)),
        };
        tree.insert(&path, body);
    }
    Ok(tree.into_nodes())
}

/// The number of the folder that holds something, and its name. The top folder is 0.
type Key = (usize, String);

/// Flat, since a map for each folder would take a kilobyte for each student.
#[derive(Default)]
pub struct Tree {
    /// Each folder's number, which is above its parent's.
    folders: BTreeMap<Key, usize>,
    files: BTreeMap<Key, Body>,
}

impl Tree {
    /// Adds a file, or a folder if there is no body. A path that escapes is filed in the folder
    /// where it turns back, so that it counts against that student alone.
    pub fn insert(&mut self, path: &str, body: Option<Body>) {
        let mut parts = path
            .split(['/', '\\'])
            .filter(|part| !matches!(*part, "" | "."))
            .enumerate()
            .peekable();
        let is_absolute = matches!(
            path.as_bytes(),
            [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]
        );
        let mut folder = 0;
        while let Some((depth, part)) = parts.next() {
            if is_absolute || part == ".." || depth > MAX_DEPTH {
                let hazard = if depth > MAX_DEPTH {
                    Hazard::TooDeep
                } else {
                    Hazard::Escaping
                };
                self.files
                    .insert((folder, path.to_owned()), Body::Hazard(hazard));
                return;
            }
            if let (None, Some(body)) = (parts.peek(), &body) {
                self.files.insert((folder, part.to_owned()), body.clone());
                return;
            }
            let next = self.folders.len() + 1;
            folder = *self
                .folders
                .entry((folder, part.to_owned()))
                .or_insert(next);
        }
    }

    pub fn into_nodes(mut self) -> Vec<Node> {
        let mut listed = BTreeMap::new();
        for folder in (1..=self.folders.len()).rev() {
            let nodes = self.take_last(folder, &mut listed);
            listed.insert(folder, nodes.into());
        }
        self.take_last(0, &mut listed)
    }

    /// What the last folder that is left holds. Those inside it are in `listed` by then.
    fn take_last(&mut self, folder: usize, listed: &mut BTreeMap<usize, Arc<[Node]>>) -> Vec<Node> {
        let first = (folder, String::new());
        let (folders, mut files) = (self.folders.split_off(&first), self.files.split_off(&first));
        // Some tools list a folder without its final slash, as if it were an empty file.
        files.retain(|key, body| {
            !(folders.contains_key(key)
                && matches!(body, Body::File(blob) if blob.declared_size() == 0))
        });
        let folders = folders.into_iter().map(|(key, inner)| {
            (
                key,
                Body::ListedFolder(listed.remove(&inner).unwrap_or_default()),
            )
        });
        let mut nodes: Vec<Node> = folders
            .chain(files)
            .map(|((_, name), body)| Node { name, body })
            .collect();
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        nodes
    }
}
