//! Writes a student's chosen files to a scratch folder, and digests them on the way.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::archive::{Budget, Failure};
use super::litter::without_litter;
use super::node::{Blob, Node};
use super::selection::{Folder, Item, Selection, failed};
use super::{Student, UnpackError, Unpacked};
use crate::digest::hex;

pub fn unpack(student: &Student, into: &Path) -> Result<Unpacked, UnpackError> {
    let (root, selection) = Selection::of(&student.files)?;
    let mut copier = Copier {
        into,
        budget: selection.budget,
        digest: Sha256::new(),
    };
    copier.folder("", &root)?;
    let notes = student
        .remarks
        .iter()
        .cloned()
        .chain(selection.notes)
        .collect();
    Ok(Unpacked {
        digest: student
            .known_digest
            .clone()
            .unwrap_or_else(|| hex(&copier.digest.finalize())),
        notes,
        set_aside: selection.set_aside,
    })
}

/// From the size and the beginning of each of the first files, since there may be too much to read.
/// Names are left out, as an LMS changes them from one download to the next.
pub fn digest_as_handed(files: &[Node]) -> String {
    const MOST_ENTRIES: usize = 200;
    let (mut digest, mut pending) = (Sha256::new(), files.to_vec());
    for _ in 0..MOST_ENTRIES {
        let Some(node) = pending.pop() else { break };
        pending.extend(without_litter(
            &node.name,
            node.children().unwrap_or_default(),
        ));
        if let Some(blob) = node.blob() {
            digest.update(blob.declared_size().to_le_bytes());
            digest.update(blob.head(1 << 20).unwrap_or_default());
        }
    }
    hex(&digest.finalize())
}

struct Copier<'a> {
    into: &'a Path,
    budget: Budget,
    digest: Sha256,
}

impl Copier<'_> {
    fn folder(&mut self, prefix: &str, folder: &Folder) -> Result<(), UnpackError> {
        for (name, item) in folder {
            let path = format!("{prefix}{name}");
            match item {
                Item::File(blob) => self
                    .file(&path, blob)
                    .map_err(|failure| failed(&path, failure))?,
                Item::Folder(inner) => {
                    fs::create_dir_all(self.into.join(&path))
                        .map_err(|error| failed(&path, uncreated(error)))?;
                    self.folder(&format!("{path}/"), inner)?;
                }
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &str, blob: &Blob) -> Result<(), Failure> {
        let file = File::create_new(self.into.join(path)).map_err(uncreated)?;
        let mut target = DigestingFile {
            file,
            digest: Sha256::new(),
        };
        blob.read(|reader| self.budget.copy(reader, &mut target))??;
        self.digest.update(path);
        self.digest.update([0]);
        self.digest.update(target.digest.finalize());
        Ok(())
    }
}

/// A name that this file system rejects, or cannot tell from another, is the submission's fault.
fn uncreated(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::InvalidFilename => Failure::Unreadable(error),
        _ => Failure::Scratch(error),
    }
}

struct DigestingFile {
    file: File,
    digest: Sha256,
}

impl Write for DigestingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.digest.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
