//! The private folder that holds all of this process's scratch folders.
//!
//! It goes with the last of them, or on a signal. One that a killed process left is told by its
//! lock, which nobody holds, and the next process removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

const PREFIX: &str = "arbitro-";
const LOCK: &str = ".arbitro-scratch";

static CURRENT: Mutex<Weak<Root>> = Mutex::new(Weak::new());

pub struct Root {
    path: PathBuf,
    _lock: File,
}

fn current() -> MutexGuard<'static, Weak<Root>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Root {
    /// A new empty folder, and the root that must outlive it.
    pub fn new_folder() -> io::Result<(PathBuf, Arc<Root>)> {
        let mut current = current();
        let root = current
            .upgrade()
            .map_or_else(|| Root::create().map(Arc::new), Ok)?;
        *current = Arc::downgrade(&root);
        Ok((private_folder("", &root.path)?, root))
    }

    fn create() -> io::Result<Root> {
        let path = private_folder(PREFIX, &std::env::temp_dir().canonicalize()?)?;
        // Locked before it gets its name, or another process could take the folder for a stale one.
        let locked = tempfile::NamedTempFile::new_in(&path).and_then(|lock| {
            let name = if lock.as_file().try_lock().is_ok() {
                LOCK
            } else {
                "unlockable"
            };
            Ok(lock.persist(path.join(name))?)
        });
        let root = Root {
            _lock: locked.inspect_err(|_| remove(&path))?,
            path,
        };
        root.sweep_stale_ones();
        Ok(root)
    }

    fn sweep_stale_ones(&self) {
        let owner = |metadata: io::Result<fs::Metadata>| {
            let folder = metadata.ok().filter(fs::Metadata::is_dir)?;
            #[cfg(unix)]
            return Some(std::os::unix::fs::MetadataExt::uid(&folder));
            #[cfg(not(unix))]
            Some(folder.is_dir())
        };
        let siblings = self.path.parent().and_then(|parent| parent.read_dir().ok());
        for entry in siblings.into_iter().flatten().flatten() {
            let is_ours = entry
                .file_name()
                .as_encoded_bytes()
                .starts_with(PREFIX.as_bytes())
                && owner(entry.metadata()) == owner(self.path.metadata());
            let lock = || File::options().write(true).open(entry.path().join(LOCK));
            if is_ours
                && entry.path() != self.path
                && lock().is_ok_and(|lock| lock.try_lock().is_ok())
            {
                remove(&entry.path());
            }
        }
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes the root and then calls `exit`. Meanwhile no scratch folder is made or dropped, so a
/// program that fails for want of its files never gets as far as a result.
pub fn remove_and_exit(exit: impl FnOnce()) {
    let current = current();
    if let Some(root) = current.upgrade() {
        // Builds that are still running may write behind us.
        for _ in (0..100).take_while(|_| root.path.exists()) {
            remove(&root.path);
        }
    }
    exit();
}

/// Never returns once [`remove_and_exit`] has begun.
pub fn halt_if_interrupted() {
    drop(current());
}

fn private_folder(prefix: &str, parent: &Path) -> io::Result<PathBuf> {
    let path = tempfile::Builder::new()
        .prefix(prefix)
        .tempdir_in(parent)?
        .keep();
    make_own(&path)?;
    Ok(path)
}

/// Gives the owner every right, and others none.
pub fn make_own(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    #[cfg(not(unix))]
    let permissions = fs::metadata(path)?.permissions();
    fs::set_permissions(path, permissions)
}

pub fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    // A program can make folders that their owner may not enter.
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = make_own(&folder);
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(folders.map(|entry| entry.path()));
    }
    let _ = fs::remove_dir_all(folder);
}
