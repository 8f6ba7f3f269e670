//! Guarding files by their owners, where there is no Landlock: each game runs as a user of its own,
//! who has no privilege and owns nothing but its folder.
#![allow(unsafe_code)]

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::raw::syscall;
use super::terminal::Terminal;
use crate::run::root;

/// Where any user may write, and so where a program could leave a hidden game for a later one.
const SHARED_FOLDERS: &[&str] = &["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

/// A game's user. Dropping it removes what the user left in shared folders.
pub struct Stranger(u32);

impl Stranger {
    pub fn own(user: u32, folder: &Path, terminal: &Terminal) -> io::Result<Stranger> {
        for entry in WalkDir::new(folder) {
            lchown(entry?.path(), Some(user), Some(user))?;
        }
        fchown(terminal.program_side(), Some(user), Some(user))?;
        Ok(Stranger(user))
    }

    /// Lets this thread read the user's processes in `/proc`, which a container's root may not.
    pub fn watch(&self) -> Watching {
        Watching(use_files_as([self.0; 2]))
    }
}

impl Drop for Stranger {
    fn drop(&mut self) {
        let mut pending: Vec<PathBuf> = SHARED_FOLDERS.iter().map(PathBuf::from).collect();
        pending.push(std::env::temp_dir());
        while let Some(folder) = pending.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                match entry.metadata() {
                    Ok(left) if left.uid() == self.0 && left.is_dir() => {
                        root::remove(&entry.path())
                    }
                    Ok(left) if left.uid() == self.0 => _ = fs::remove_file(entry.path()),
                    Ok(inner) if inner.is_dir() && inner.mode() & 0o002 != 0 => {
                        pending.push(entry.path())
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The ids to go back to.
pub struct Watching([u32; 2]);

impl Drop for Watching {
    fn drop(&mut self) {
        use_files_as(self.0);
    }
}

/// Changes the user and group with which this thread opens files. Returns the earlier ones.
fn use_files_as([user, group]: [u32; 2]) -> [u32; 2] {
    // SAFETY: no pointers are passed, and these calls affect only the calling thread.
    let earlier = unsafe { [syscall!(SYS_setfsuid, user), syscall!(SYS_setfsgid, group)] };
    earlier.map(|id| id.unwrap_or_default() as u32)
}

/// Lets any user reach the judge's helper files, and pass through the folder of scratch folders.
pub fn open_to_strangers(support: &Path) -> io::Result<()> {
    for entry in WalkDir::new(support) {
        fs::set_permissions(entry?.path(), fs::Permissions::from_mode(0o755))?;
    }
    support.parent().map_or(Ok(()), |root| {
        fs::set_permissions(root, fs::Permissions::from_mode(0o711))
    })
}
