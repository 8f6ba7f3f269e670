//! Running a program on Linux: on a terminal, below a keeper, inside every layer of isolation
//! that this machine offers.

mod blocked;
mod confine;
mod cores;
mod files;
mod grammar;
mod idleness;
mod keeper;
mod preload;
mod probe;
mod process;
mod raw;
mod seccomp;
mod server;
mod signals;
mod stranger;
mod support;
mod tasks;
mod terminal;

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

pub use std::os::unix::fs::symlink as link;

pub use cores::Cores;
pub use files::Grants;
pub use grammar::is_current_syntax;
pub use process::Process;
pub use signals::clear_up_on_signals;

use super::Limits;
use super::launch::Launch;
use confine::{Confinement, StringArray, c_string};
use keeper::{Keeper, StartError};
use preload::GamePage;
use seccomp::{Filter, Gaps};
use stranger::Stranger;
use support::Support;
use terminal::Terminal;

/// A range of user ids that distributions leave unassigned.
const FIRST_SPARE_USER: u32 = 0x7000_0000;

/// The means in use on this machine.
#[derive(Clone, Copy)]
pub struct Means {
    /// The version of Landlock, or 0.
    pub landlock: usize,
    pub seccomp: bool,
    /// `CLONE_NEW*` flags.
    pub namespaces: libc::c_int,
    pub spare_user: bool,
    /// Whether that user has no privilege at all, and so guards files in Landlock's place.
    pub guards_by_user: bool,
    pub preload: bool,
    pub exact_waiting: bool,
}

pub struct Sandbox {
    pub(super) means: Means,
    filter: Option<Filter>,
    system: Grants,
    support: Support,
}

impl Sandbox {
    pub fn adopt(&mut self, means: Means) {
        let gaps = Gaps {
            signals: means.landlock < files::GUARDS_SIGNALS
                && means.namespaces == 0
                && !means.spare_user,
            truncation: means.landlock < files::GUARDS_TRUNCATION && !means.guards_by_user,
        };
        self.filter = means.seccomp.then(|| Filter::new(gaps));
        self.means = means;
    }

    /// Copies a file to where every program can read it, and none can change it.
    pub fn share(&self, file: &Path, name: &str) -> io::Result<PathBuf> {
        let shared = self.support.path().join(name);
        std::fs::copy(file, &shared)?;
        std::fs::set_permissions(&shared, Permissions::from_mode(0o444))?;
        Ok(shared)
    }

    /// The inner error is the system's refusal to execute the command; the outer is the judge's own.
    pub fn spawn(&self, launch: &Launch) -> io::Result<io::Result<Process>> {
        self.start(launch, None)
    }

    /// Starts a server, which is idle until [`Process::fork_game`].
    pub fn serve(&self, launch: &Launch) -> io::Result<Process> {
        let (socket, far_end) = UnixStream::pair()?;
        let process = self.start(launch, Some(far_end.as_raw_fd()))??;
        drop(far_end);
        process.into_server(socket)
    }

    fn start(
        &self,
        launch: &Launch,
        server_socket: Option<RawFd>,
    ) -> io::Result<io::Result<Process>> {
        let terminal = Terminal::open()?;
        let entropy = launch.entropy.filter(|_| self.means.preload);
        let page = entropy
            .map(|entropy| GamePage::new(entropy, server_socket))
            .transpose()?;
        let rules = || {
            files::ruleset(
                [&self.system, launch.grants],
                launch.folder,
                terminal.program_side(),
            )
        };
        let ruleset = (self.means.landlock > 0).then(rules).transpose()?;
        let user = self.means.spare_user.then(spare_user);
        let stranger = user.filter(|_| self.means.guards_by_user);
        let stranger = stranger
            .map(|user| Stranger::own(user, launch.folder, &terminal))
            .transpose()?;
        let confinement = Confinement {
            command: StringArray::new(launch.command)?,
            environment: StringArray::new(self.environment(launch, page.as_ref()))?,
            directory: c_string(launch.directory)?,
            terminal: terminal.program_side().as_raw_fd(),
            inherited: page
                .iter()
                .map(GamePage::descriptor)
                .chain(server_socket)
                .collect(),
            rlimits: self.rlimits(launch.limits),
            user,
            reaches_any_file: stranger.is_none(),
            landlock: ruleset.as_ref().map(AsRawFd::as_raw_fd),
            filter: self.filter.clone(),
        };
        match Keeper::start(confinement, self.means.namespaces) {
            Ok(keeper) => Process::new(
                keeper,
                terminal,
                page,
                stranger,
                self.means.exact_waiting,
                launch,
            )
            .map(Ok),
            Err(StartError::Program(error)) => Ok(Err(error)),
            Err(StartError::Sandbox(error)) => Err(error),
        }
    }

    /// Nothing is inherited from the judge.
    fn environment(&self, launch: &Launch, page: Option<&GamePage>) -> Vec<OsString> {
        let folder = launch.folder.display();
        let tools: String = launch
            .tool_folders
            .iter()
            .map(|tools| format!("{}:", tools.display()))
            .collect();
        let mut variables = vec![
            format!(
                "PATH={}:{tools}/usr/local/bin:/usr/bin:/bin",
                self.support.path().display()
            ),
            format!("HOME={folder}"),
            format!("TMPDIR={folder}"),
            format!(
                "TERM={}",
                if launch.entropy.is_some() {
                    "xterm"
                } else {
                    "dumb"
                }
            ),
        ];
        variables
            .extend(["LANG=C.UTF-8", "TZ=UTC", "USER=player", "LOGNAME=player"].map(String::from));
        if let Some(page) = page {
            variables.push(format!("LD_PRELOAD={}", self.support.library().display()));
            variables.push(format!("ARBITRO_GAME={}", page.descriptor()));
        }
        for (name, value) in launch.environment {
            variables.retain(|variable| variable.split('=').next() != Some(name));
            variables.push(format!("{name}={value}"));
        }
        variables.into_iter().map(OsString::from).collect()
    }

    /// Ceilings above the limits that the judge watches, for what happens between two looks.
    fn rlimits(&self, limits: &Limits) -> Vec<(usize, u64)> {
        const MB: u64 = 1 << 20;
        let counted_apart = self.means.spare_user || self.means.namespaces != 0;
        let others = if counted_apart {
            0
        } else {
            threads_on_machine().saturating_add(1024)
        };
        let ceilings = [
            (
                libc::RLIMIT_CPU,
                (limits.cpu_seconds as u64)
                    .saturating_mul(2)
                    .saturating_add(5),
            ),
            // Not the address space, of which the JVM and Node reserve gigabytes.
            (
                libc::RLIMIT_DATA,
                limits
                    .memory_bytes()
                    .saturating_mul(2)
                    .saturating_add(1024 * MB),
            ),
            (
                libc::RLIMIT_NPROC,
                limits.processes.saturating_mul(2).saturating_add(others),
            ),
            (libc::RLIMIT_FSIZE, limits.file_bytes()),
            (libc::RLIMIT_STACK, 8 * MB),
            (libc::RLIMIT_NOFILE, 256),
            (libc::RLIMIT_CORE, 0),
        ];
        ceilings
            .map(|(resource, ceiling)| (resource as usize, ceiling))
            .into()
    }
}

/// A different one for each game in progress, since the kernel counts processes by user.
fn spare_user() -> u32 {
    static GAMES: AtomicU32 = AtomicU32::new(0);
    let game = GAMES.fetch_add(1, Ordering::Relaxed);
    FIRST_SPARE_USER + ((std::process::id() << 14).wrapping_add(game) & 0x07ff_ffff)
}

fn threads_on_machine() -> u64 {
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' '])
        .nth(4)
        .and_then(|count| count.parse().ok())
        .unwrap_or(u64::MAX)
}
