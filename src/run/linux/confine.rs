//! The steps that a new process takes to lock itself in and become the program. They run in the
//! judge's memory (see `keeper`), so all that they need is prepared beforehand.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;

use super::raw::syscall;
use super::seccomp::Filter;

pub const SIGNAL_SET_BYTES: usize = 8;

const CAPABILITY_VERSION: u32 = 0x2008_0522;
const CAP_DAC_OVERRIDE: u32 = 1;

/// A null-terminated array of C strings.
pub struct StringArray {
    addresses: Vec<usize>,
    _strings: Vec<CString>,
}

impl StringArray {
    pub fn new(items: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<StringArray> {
        let strings = items
            .into_iter()
            .map(c_string)
            .collect::<io::Result<Vec<_>>>()?;
        let addresses = strings
            .iter()
            .map(|string| string.as_ptr() as usize)
            .chain([0])
            .collect();
        Ok(StringArray {
            addresses,
            _strings: strings,
        })
    }
}

pub fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

pub struct Confinement {
    pub command: StringArray,
    pub environment: StringArray,
    pub directory: CString,
    pub terminal: RawFd,
    /// The only other files that the program gets.
    pub inherited: Vec<RawFd>,
    /// Each resource with its ceiling.
    pub rlimits: Vec<(usize, u64)>,
    /// An unused user id to switch to, since the kernel limits the processes of anyone but root.
    pub user: Option<u32>,
    /// Whether that user may pass over files' modes, to reach toolchains in root's private home.
    pub reaches_any_file: bool,
    pub landlock: Option<RawFd>,
    pub filter: Option<Filter>,
}

impl Confinement {
    /// Confines the calling process for good. The error is an `errno` value.
    pub fn enter(&self) -> Result<(), i32> {
        self.take_terminal()?;
        self.limit_resources()?;
        self.drop_privileges()?;
        let no_signals = 0u64;
        // SAFETY: the pointers are to a C string and to a signal set that outlive the calls.
        let pid = unsafe {
            syscall!(SYS_chdir, self.directory.as_ptr())?;
            syscall!(SYS_umask, 0o022)?;
            syscall!(SYS_prctl, libc::PR_SET_PDEATHSIG, libc::SIGKILL)?;
            syscall!(SYS_prctl, libc::PR_SET_NO_NEW_PRIVS, 1)?;
            syscall!(
                SYS_rt_sigprocmask,
                libc::SIG_SETMASK,
                &raw const no_signals,
                0,
                SIGNAL_SET_BYTES
            )?;
            if let Some(ruleset) = self.landlock {
                allow_own_memory_map(ruleset);
                syscall!(SYS_landlock_restrict_self, ruleset)?;
            }
            syscall!(SYS_getpid)?
        };
        self.filter
            .as_ref()
            .map_or(Ok(()), |filter| filter.install(pid as u32))
    }

    /// Returns only on failure, with an `errno` value.
    pub fn execute(&self) -> i32 {
        let (command, environment) = (&self.command.addresses, &self.environment.addresses);
        let path = command.first().copied().unwrap_or(0);
        let pause = libc::timespec {
            tv_sec: 0,
            tv_nsec: 2_000_000,
        };
        for _ in 0..5000 {
            // SAFETY: both arrays are null-terminated and point to C strings that `self` owns.
            match unsafe { syscall!(SYS_execve, path, command.as_ptr(), environment.as_ptr()) } {
                // Another game's keeper, born while this file was being copied, still has it open.
                // SAFETY: the pointer is to a live local.
                Err(libc::ETXTBSY) => _ = unsafe { syscall!(SYS_nanosleep, &raw const pause) },
                result => return result.err().unwrap_or(libc::ENOEXEC),
            }
        }
        libc::ETXTBSY
    }

    fn take_terminal(&self) -> Result<(), i32> {
        // SAFETY: no pointers are passed, and this process has its own table of files.
        unsafe {
            syscall!(SYS_setsid)?;
            syscall!(SYS_ioctl, self.terminal, libc::TIOCSCTTY)?;
            for standard in 0..3 {
                syscall!(SYS_dup3, self.terminal, standard)?;
            }
            if syscall!(SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC).is_err() {
                for file in 3..4096 {
                    let _ = syscall!(SYS_fcntl, file, libc::F_SETFD, libc::FD_CLOEXEC);
                }
            }
            for &file in &self.inherited {
                syscall!(SYS_fcntl, file, libc::F_SETFD, 0)?;
            }
        }
        Ok(())
    }

    fn limit_resources(&self) -> Result<(), i32> {
        for &(resource, ceiling) in &self.rlimits {
            let mut inherited = [0u64; 2];
            // SAFETY: the pointers are to live pairs of soft and hard limits.
            unsafe {
                syscall!(SYS_prlimit64, 0, resource, 0, inherited.as_mut_ptr())?;
                let limits = [ceiling.min(inherited[1]); 2];
                syscall!(SYS_prlimit64, 0, resource, limits.as_ptr())?;
            }
        }
        Ok(())
    }

    /// A switched user keeps at most one capability. Landlock still decides which files it may use.
    fn drop_privileges(&self) -> Result<(), i32> {
        let kept = if self.user.is_some() && self.reaches_any_file {
            1 << CAP_DAC_OVERRIDE
        } else {
            0u32
        };
        let (header, sets) = ([CAPABILITY_VERSION, 0], [kept, kept, kept, 0, 0, 0]);
        // SAFETY: the only pointers are to live locals, laid out as `capset` expects.
        unsafe {
            if let Some(user) = self.user {
                if kept != 0 {
                    syscall!(
                        SYS_prctl,
                        libc::PR_SET_SECUREBITS,
                        libc::SECBIT_NO_SETUID_FIXUP
                    )?;
                }
                syscall!(SYS_setgroups, 0)?;
                syscall!(SYS_setresgid, user, user, user)?;
                syscall!(SYS_setresuid, user, user, user)?;
            }
            syscall!(SYS_capset, header.as_ptr(), sets.as_ptr())?;
            if kept != 0 {
                syscall!(
                    SYS_prctl,
                    libc::PR_CAP_AMBIENT,
                    libc::PR_CAP_AMBIENT_RAISE,
                    CAP_DAC_OVERRIDE
                )?;
            }
        }
        Ok(())
    }
}

/// The C library finds the main thread's stack there, and .NET cannot start without it. Only the process
/// itself can name the file.
fn allow_own_memory_map(ruleset: RawFd) {
    const READ_FILE: u32 = 1 << 2;
    const PATH_BENEATH: usize = 1;
    // SAFETY: the pointers are to a C string, and to a live local laid out as the kernel's packed rule.
    unsafe {
        if let Ok(file) = syscall!(
            SYS_openat,
            libc::AT_FDCWD,
            c"/proc/self/maps".as_ptr(),
            libc::O_PATH | libc::O_CLOEXEC
        ) {
            let rule = [READ_FILE, 0, file as u32];
            let _ = syscall!(
                SYS_landlock_add_rule,
                ruleset,
                PATH_BENEATH,
                rule.as_ptr(),
                0
            );
        }
    }
}
