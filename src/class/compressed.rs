//! The archives and streams that must be decompressed whole before they can be listed.

use std::io::{self, BufReader, Read};
use std::process::{Command, Stdio};

use sevenz_rust2::{ArchiveReader, Password};

use super::archive::{Budget, Failure, Tree, body_of};
use super::extent::Extent;
use super::node::{Blob, Node, decode_name};

/// What a decoder's dictionary may take. The strongest usual settings need 64 MiB.
const MOST_KIB: u32 = 512 << 10;

pub type Decoder = for<'a> fn(&'a mut dyn Read) -> Box<dyn Read + 'a>;

/// The decoder of a compressed stream that begins with `head`.
pub fn decoder(head: &[u8]) -> Option<Decoder> {
    match head {
        [0x1f, 0x8b, ..] => Some(|reader| Box::new(flate2::read::MultiGzDecoder::new(reader))),
        [b'B', b'Z', b'h', ..] => Some(|reader| Box::new(bzip2::read::MultiBzDecoder::new(reader))),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(|reader| {
            Box::new(lzma_rust2::XzReader::new_mem_limit(
                BufReader::new(reader),
                true,
                MOST_KIB,
            ))
        }),
        _ => None,
    }
}

pub fn list_7z(archive: &Extent, budget: &mut Budget) -> Result<Vec<Node>, Failure> {
    let mut reader = ArchiveReader::new_with_memory_limit(
        BufReader::new(archive.open()?),
        Password::empty(),
        MOST_KIB as _,
    )
    .map_err(io::Error::other)?;
    reader.set_thread_count(1);
    let files = &reader.archive().files;
    budget.spend_entries(files.len())?;
    if files
        .iter()
        .fold(0, |sum: u64, file| sum.saturating_add(file.size))
        > budget.bytes
    {
        return Err(Failure::TooBig);
    }
    let (mut spool, mut entries, mut failure) = (
        tempfile::tempfile().map_err(Failure::Scratch)?,
        Vec::new(),
        None,
    );
    let read = reader.for_each_entries(|entry, contents| {
        // The upper half holds the mode, in an archive made on Unix.
        let mode = entry.windows_attributes >> 16;
        let copied = budget
            .copy(contents, &mut spool)
            .map_err(|cause| failure = Some(cause));
        entries.extend(copied.map(|length| (entry.name.clone(), entry.is_directory, mode, length)));
        Ok(failure.is_none())
    });
    failure.map_or(Ok(()), Err)?;
    read.map_err(io::Error::other)?;
    let whole = Extent::of_temporary(spool, entries.iter().map(|(.., length)| length).sum());
    let (mut tree, mut start) = (Tree::default(), 0);
    for (path, is_folder, mode, length) in entries {
        let body = body_of(mode, Blob::Stored(whole.part(start, length)?));
        tree.insert(&decode_name(path.as_bytes()), (!is_folder).then_some(body));
        start += length;
    }
    Ok(tree.into_nodes())
}

/// A RAR archive as a tar. No free crate reads RAR, so libarchive's tool converts it, writing nothing to the disk.
pub fn rar_as_tar(archive: &Blob, budget: &mut Budget) -> Result<Extent, Failure> {
    let mut command = Command::new("bsdtar");
    // -P leaves bad paths for our own rules to see.
    command
        .args(["-cPf", "-", "--format=pax", "@-"])
        .env("LC_ALL", "C.UTF-8");
    let spawned = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut child = spawned.map_err(|_| Failure::NeedsTool)?;
    let (mut input, mut output) = child
        .stdin
        .take()
        .zip(child.stdout.take())
        .ok_or(Failure::NeedsTool)?;
    let tar = std::thread::scope(|scope| {
        scope.spawn(move || archive.read(|reader| io::copy(reader, &mut input)));
        budget.spool(&mut output).inspect_err(|_| _ = child.kill())
    });
    let is_whole = child.wait()?.success();
    tar.and_then(|tar| {
        if is_whole {
            Ok(tar)
        } else {
            Err(io::Error::from(io::ErrorKind::InvalidData).into())
        }
    })
}
