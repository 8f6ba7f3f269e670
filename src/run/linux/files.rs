//! Which files a program may use, enforced by Landlock: its own folder, its own terminal, and for
//! reading only, what a toolchain needs.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope,
};

use super::raw::syscall;

/// The first versions of Landlock that guard truncation and signals.
pub const GUARDS_TRUNCATION: usize = 3;
pub const GUARDS_SIGNALS: usize = 6;

/// Neither `/usr` nor `/etc` is open as a whole, since people keep work under both.
/// A final `*` stands for any ending.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/include", "/nix/store",
    "/usr/share/dict", "/usr/share/locale", "/usr/share/terminfo", "/usr/share/zoneinfo",
    "/etc/ld.so.cache", "/etc/ld-musl*", "/etc/localtime", "/etc/terminfo",
    "/dev/random", "/dev/urandom",
];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/tty"];

/// The version of Landlock in this kernel, or 0.
pub fn landlock_version() -> usize {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call takes no pointer and creates nothing.
    unsafe { syscall!(SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) }.unwrap_or(0)
}

/// Paths opened once, to be granted to many games.
pub struct Grants(Vec<(PathFd, BitFlags<AccessFs>)>);

impl Grants {
    /// Read access to those of `paths` that exist.
    pub fn reading(paths: impl IntoIterator<Item = PathBuf>) -> Grants {
        let mut paths: Vec<_> = paths
            .into_iter()
            .flat_map(expand)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        paths.sort();
        paths.dedup_by(|later, earlier| later.starts_with(earlier));
        let grant = |path: &PathBuf| {
            let access = AccessFs::from_read(ABI::V1);
            Some((
                PathFd::new(path).ok()?,
                if path.is_dir() {
                    access
                } else {
                    access & !AccessFs::ReadDir
                },
            ))
        };
        Grants(paths.iter().filter_map(grant).collect())
    }

    /// What every program gets, with `support` for the judge's own helper files.
    pub fn system(support: &Path) -> Grants {
        let mut grants =
            Grants::reading(SYSTEM.iter().map(PathBuf::from).chain([support.to_owned()]));
        let devices = DEVICES.iter().filter_map(|path| PathFd::new(path).ok());
        grants
            .0
            .extend(devices.map(|device| (device, device_access())));
        grants
    }
}

fn device_access() -> BitFlags<AccessFs> {
    AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev | AccessFs::Truncate
}

fn expand(pattern: PathBuf) -> Vec<PathBuf> {
    let name = pattern
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'));
    let (Some(start), Some(parent)) = (name, pattern.parent()) else {
        return vec![pattern];
    };
    let entries = parent.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
        .map(|entry| entry.path())
        .collect()
}

/// The rules of one game.
pub fn ruleset(grants: [&Grants; 2], folder: &Path, terminal: BorrowedFd) -> io::Result<OwnedFd> {
    let folder = PathFd::new(folder).map_err(io::Error::other)?;
    let everything = AccessFs::from_all(ABI::V6);
    let own = [
        (
            folder.as_fd(),
            everything & !(AccessFs::MakeBlock | AccessFs::MakeChar),
        ),
        (terminal, device_access()),
    ];
    let shared = grants
        .iter()
        .flat_map(|grants| &grants.0)
        .map(|(path, access)| (path.as_fd(), *access));
    let create = || -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default()
            .handle_access(everything)?
            .scope(Scope::from_all(ABI::V6))?
            .create()?;
        let rules = shared
            .chain(own)
            .map(|(path, access)| Ok::<_, RulesetError>(PathBeneath::new(path, access)));
        Ok(ruleset.add_rules(rules)?.into())
    };
    create()
        .map_err(io::Error::other)?
        .ok_or_else(|| io::ErrorKind::Unsupported.into())
}
