//! Scratch folders, and copies of a program's files that are reused for as long as no game
//! changes them. Links are never followed: a program may have made them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::root::{self, Root};

/// What editors, archivers and package managers leave, and no program reads.
const CLUTTER: &[&str] = &[
    ".git",
    ".idea",
    ".vs",
    ".vscode",
    ".venv",
    "venv",
    "site-packages",
    "__MACOSX",
    "__pycache__",
];

/// What even an empty file is taken to cost, so that their number is limited too.
const SMALLEST_FILE: u64 = 4096;

/// A private temporary folder, removed when dropped.
pub struct Scratch {
    path: PathBuf,
    _root: Arc<Root>,
}

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        let (path, root) = Root::new_folder()?;
        Ok(Scratch { path, _root: root })
    }

    /// A new folder with the files and folders of `original`.
    pub fn copy_of(original: &Path) -> io::Result<Scratch> {
        let copy = Scratch::new()?;
        copy_contents(original, copy.path())?;
        Ok(copy)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if a program's failure here may be the disk's, given what the program printed.
    pub fn rule_out_full_disk(&self, printed: &str) -> io::Result<()> {
        match is_disk_to_blame(free_bytes(&self.path), printed) {
            true => Err(io::ErrorKind::StorageFull.into()),
            false => Ok(()),
        }
    }

    /// Removes this folder's random name from text, which then repeats from run to run.
    pub fn hide_in(&self, bytes: &mut Vec<u8>) {
        let name = [self.path.as_os_str().as_encoded_bytes(), b"/"].concat();
        let (mut kept, mut from) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(bytes, &name) {
            kept.extend_from_slice(&bytes[from..at]);
            from = at + name.len();
        }
        bytes.splice(..from, kept);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        root::halt_if_interrupted();
        root::remove(&self.path);
    }
}

/// Tools remove what they could not finish, so a disk that refused them may have some room again.
fn is_disk_to_blame(free_bytes: u64, printed: &str) -> bool {
    const MB: u64 = 1 << 20;
    free_bytes < MB
        || free_bytes < 256 * MB && printed.contains("No space left on device")
        || printed.contains("Disk quota exceeded")
}

fn free_bytes(path: &Path) -> u64 {
    #[cfg(unix)]
    if let Ok(disk) = rustix::fs::statvfs(path)
        && disk.f_blocks > 0
    {
        return disk.f_bavail.saturating_mul(disk.f_frsize);
    }
    let _ = path;
    u64::MAX
}

/// Copies what one folder holds into another.
pub fn copy_contents(original: &Path, into: &Path) -> io::Result<()> {
    for entry in contents(original) {
        let entry = entry?;
        let target = into.join(
            entry
                .path()
                .strip_prefix(original)
                .map_err(io::Error::other)?,
        );
        if entry.file_type().is_dir() {
            fs::create_dir(&target)?;
        } else {
            fs::copy(entry.path(), &target)?;
            // Builds may not change modes, so this is what makes their output executable.
            root::make_own(&target)?;
        }
    }
    Ok(())
}

/// Whether the temporary folder is on a disk from which nothing may be executed.
pub fn forbids_execution() -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(disk) = rustix::fs::statvfs(std::env::temp_dir()) {
        return disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    }
    false
}

/// The plain files and folders below `root`, in order, less clutter.
pub fn contents(root: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
            is_plain && !CLUTTER.contains(&&*name) && !name.starts_with("._")
        })
}

/// The room taken by everything below `root`.
pub fn bytes(root: &Path) -> u64 {
    let entries = WalkDir::new(root).min_depth(1).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|file| file.len().max(SMALLEST_FILE))
        .sum()
}

/// The folder in which a game is played.
pub struct Workplace {
    pub scratch: Scratch,
    pub bytes: u64,
    paths: Vec<PathBuf>,
}

impl Workplace {
    pub fn copy_of(original: &Path) -> io::Result<Workplace> {
        let scratch = Scratch::copy_of(original)?;
        let entries = WalkDir::new(scratch.path()).into_iter();
        let paths = entries
            .map(|entry| entry.map(DirEntry::into_path))
            .collect::<Result<Vec<_>, _>>()?;
        for path in &paths {
            File::open(path)?.set_modified(long_ago())?;
        }
        Ok(Workplace {
            bytes: bytes(scratch.path()),
            scratch,
            paths,
        })
    }

    /// Any change gives a file or its folder a new date, and a program may not set dates back.
    pub fn is_untouched(&self) -> bool {
        let modified = |path| {
            fs::symlink_metadata(path)
                .and_then(|file| file.modified())
                .ok()
        };
        self.paths
            .iter()
            .all(|path| modified(path) == Some(long_ago()))
    }
}

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

#[cfg(test)]
mod tests {
    use super::is_disk_to_blame;

    #[test]
    fn only_a_disk_that_is_nearly_full_takes_the_blame() {
        let complaint = "ld: final link failed: No space left on device";
        assert!(is_disk_to_blame(4096, "Segmentation fault"));
        assert!(is_disk_to_blame(20 << 20, complaint));
        assert!(!is_disk_to_blame(20 << 20, "error: expected `;`"));
        assert!(!is_disk_to_blame(20 << 30, complaint));
    }
}
