//! The system call filter, which closes what Landlock leaves open.
//!
//! It is assembled here because it needs several different answers in one program, a catch-all
//! for calls newer than itself, and the pid of the process that installs it.
#![allow(unsafe_code)]

use std::sync::Arc;

use libc::{c_long, sock_filter};

use super::raw::syscall;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Calls from this number on (`io_uring`, `fchmodat2`, the x32 interface and whatever comes next)
/// look unimplemented, and libraries fall back on older ones.
const FIRST_RECENT_CALL: u32 = 424;
const RECENT_AND_HARMLESS: &[c_long] = &[libc::SYS_close_range, libc::SYS_faccessat2];

#[rustfmt::skip]
const REFUSED: &[c_long] = {
    use libc::*;
    &[
        // The network, and local services.
        SYS_socket, SYS_connect, SYS_bind,
        // Watching or steering other processes.
        SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_perf_event_open, SYS_inotify_add_watch,
        SYS_fanotify_init, SYS_setpriority, SYS_ioprio_set, SYS_sched_setattr,
        SYS_migrate_pages, SYS_move_pages,
        // Storage that outlives the game or escapes its limits.
        SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget,
        SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key,
        SYS_keyctl, SYS_memfd_create,
        // Parts of the kernel that no game needs.
        SYS_unshare, SYS_setns, SYS_mount, SYS_bpf, SYS_userfaultfd, SYS_syslog, SYS_open_by_handle_at,
    ]
};

/// Changes to files that Landlock does not see. Copying a file makes them, so they must seem to work.
#[rustfmt::skip]
const IGNORED: &[c_long] = {
    use libc::*;
    &[
        SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
        SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    ]
};

#[cfg(target_arch = "x86_64")]
const IGNORED_LEGACY: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(target_arch = "aarch64")]
const IGNORED_LEGACY: &[c_long] = &[];

/// Each call that opens a file, with the position of its flags.
const OPENS: &[(c_long, u32)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

const F_SETOWN_EX: u32 = 15;

/// Stands for the program's pid until the filter is installed.
const OWN_PID: u32 = 0xfefe_fefe;
const MAX_INSTRUCTIONS: usize = 256;

const ALLOW: sock_filter = instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
const REFUSE: sock_filter = fail_with(libc::EPERM);

/// What the other layers leave for the filter to guard on this machine.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub signals: bool,
    pub truncation: bool,
}

#[derive(Clone)]
pub struct Filter(Arc<[sock_filter]>);

impl Filter {
    pub fn new(gaps: Gaps) -> Filter {
        let mut code = vec![
            load(4),
            skip_if(ARCHITECTURE, 1),
            fail_with(libc::ENOSYS),
            load(0),
        ];
        code.extend(any_of(RECENT_AND_HARMLESS, &[ALLOW]));
        code.push(instruction(
            libc::BPF_JMP | libc::BPF_JGE,
            FIRST_RECENT_CALL,
            0,
            1,
        ));
        code.push(fail_with(libc::ENOSYS));
        code.extend(any_of(REFUSED, &[REFUSE]));
        code.extend(any_of(&[IGNORED, IGNORED_LEGACY].concat(), &[fail_with(0)]));
        // .NET and Mono count on these when they start a thread.
        let scheduling = [
            libc::SYS_sched_setaffinity,
            libc::SYS_sched_setparam,
            libc::SYS_sched_setscheduler,
        ];
        code.extend(any_of(&scheduling, &[fail_with(0)]));
        // These report success and do nothing, so one signal to the group reaches every process.
        code.extend(any_of(
            &[libc::SYS_setsid, libc::SYS_setpgid],
            &[fail_with(0)],
        ));
        code.extend(any_of(
            &[libc::SYS_fallocate],
            &[fail_with(libc::EOPNOTSUPP)],
        ));
        code.extend(any_of(
            &[libc::SYS_prlimit64],
            &[argument(0), skip_if(0, 1), REFUSE, ALLOW],
        ));
        code.extend(any_of(
            &[libc::SYS_clone],
            &refuse_bits(0, libc::CLONE_NEWUSER),
        ));
        // A datagram socket could write to a named one, even if it was made as half of a pair.
        let local_streams = [argument(0), skip_if(libc::AF_UNIX as u32, 1), REFUSE];
        code.extend(any_of(
            &[libc::SYS_socketpair],
            &[&local_streams[..], &refuse_bits(1, libc::SOCK_DGRAM)].concat(),
        ));
        code.extend(any_of(&[libc::SYS_ioctl], &harmless_terminal_requests()));
        if gaps.signals {
            code.extend(any_of(
                SIGNALLING,
                &[
                    argument(0),
                    skip_if(OWN_PID, 2),
                    skip_if(0, 1),
                    REFUSE,
                    ALLOW,
                ],
            ));
            let owners = [skip_if(libc::F_SETOWN as u32, 2), skip_if(F_SETOWN_EX, 1)];
            code.extend(any_of(
                &[libc::SYS_fcntl],
                &[argument(1), owners[0], owners[1], ALLOW, REFUSE],
            ));
        }
        if gaps.truncation {
            code.extend(any_of(&[libc::SYS_truncate], &[REFUSE]));
            for &(call, flags) in OPENS {
                let mode = mask((libc::O_TRUNC | libc::O_WRONLY | libc::O_RDWR) as u32);
                let both = (libc::O_TRUNC | libc::O_WRONLY | libc::O_RDWR) as u32;
                let checks = [skip_if(libc::O_TRUNC as u32, 2), skip_if(both, 1)];
                code.extend(any_of(
                    &[call],
                    &[argument(flags), mode, checks[0], checks[1], ALLOW, REFUSE],
                ));
            }
        }
        code.push(ALLOW);
        Filter(code.into())
    }

    /// Filters the calling process from now on, without allocating. The error is an `errno` value.
    pub fn install(&self, own_pid: u32) -> Result<(), i32> {
        let mut buffer = [ALLOW; MAX_INSTRUCTIONS];
        let code = buffer.get_mut(..self.0.len()).ok_or(libc::E2BIG)?;
        for (copy, original) in code.iter_mut().zip(self.0.iter()) {
            *copy = sock_filter {
                k: if original.k == OWN_PID {
                    own_pid
                } else {
                    original.k
                },
                ..*original
            };
        }
        let program = libc::sock_fprog {
            len: code.len() as u16,
            filter: code.as_mut_ptr(),
        };
        // SAFETY: `program` describes live instructions, which the kernel copies.
        unsafe {
            syscall!(
                SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                0,
                &raw const program
            )
        }
        .map(drop)
    }
}

/// Allows the requests of the terminal family, except those that fake input or seize a terminal.
fn harmless_terminal_requests() -> Vec<sock_filter> {
    let harmful = [
        libc::TIOCSTI,
        libc::TIOCLINUX,
        libc::TIOCSETD,
        libc::TIOCCONS,
    ]
    .map(|request| request as c_long);
    let mut code = vec![argument(1)];
    code.extend(any_of(&harmful, &[REFUSE]));
    code.extend([
        mask(0xff00),
        skip_if(u32::from(b'T') << 8, 1),
        fail_with(libc::ENOTTY),
        ALLOW,
    ]);
    code
}

/// Runs `body`, which must return, if the loaded value is one of `values`.
fn any_of(values: &[c_long], body: &[sock_filter]) -> Vec<sock_filter> {
    let tests = values
        .iter()
        .zip((0..values.len()).rev())
        .map(|(&value, later)| {
            let otherwise = if later == 0 { body.len() } else { 0 };
            instruction(
                libc::BPF_JMP | libc::BPF_JEQ,
                value as u32,
                later as u8,
                otherwise as u8,
            )
        });
    tests.chain(body.iter().copied()).collect()
}

fn refuse_bits(position: u32, bits: i32) -> [sock_filter; 4] {
    [
        argument(position),
        instruction(libc::BPF_JMP | libc::BPF_JSET, bits as u32, 0, 1),
        REFUSE,
        ALLOW,
    ]
}

/// Loads the low half of an argument, which is all that the kernel reads of these.
fn argument(position: u32) -> sock_filter {
    load(16 + 8 * position)
}

fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0)
}

fn mask(bits: u32) -> sock_filter {
    instruction(libc::BPF_ALU | libc::BPF_AND, bits, 0, 0)
}

fn skip_if(value: u32, count: u8) -> sock_filter {
    instruction(libc::BPF_JMP | libc::BPF_JEQ, value, count, 0)
}

const fn fail_with(errno: i32) -> sock_filter {
    instruction(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0, 0)
}

const fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    }
}
