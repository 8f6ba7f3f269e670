//! The keeper: a process between the judge and a program, which adopts the program's orphans and
//! kills them all when the program ends, the judge asks, or the judge dies.
//!
//! ```text
//! judge ── socket ── keeper ── program ── its children
//! ```
//!
//! It shares the judge's memory, which makes it as cheap to start as a thread. In exchange its
//! code may not allocate, lock, panic or use thread-local storage.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use super::confine::{Confinement, SIGNAL_SET_BYTES};
use super::raw::syscall;

const STACK_BYTES: usize = 48 * 1024;

/// What the keeper tells the judge: once when the program starts, and once when it has ended.
type Report = [i32; 2];

pub enum StartError {
    /// The sandbox could not be set up, which is never the program's fault.
    Sandbox(io::Error),
    /// The system would not execute the program.
    Program(io::Error),
}

impl From<io::Error> for StartError {
    fn from(error: io::Error) -> StartError {
        StartError::Sandbox(error)
    }
}

/// Everything that the keeper reads, at an address that stays put while it lives.
struct Orders {
    confinement: Confinement,
    socket: RawFd,
    program_stack: usize,
    sandbox_error: AtomicI32,
    exec_error: AtomicI32,
}

/// The judge's handle. Dropping it kills and reaps the program and all that it started.
pub struct Keeper {
    pid: libc::pid_t,
    socket: UnixStream,
    _orders: Arc<Orders>,
    _stacks: Vec<MaybeUninit<u8>>,
}

impl Keeper {
    /// Returns once the program has been executed. `namespaces` are `CLONE_NEW*` flags.
    pub fn start(confinement: Confinement, namespaces: c_int) -> Result<Keeper, StartError> {
        let (socket, far_end) = UnixStream::pair()?;
        let mut stacks = Box::new_uninit_slice(2 * STACK_BYTES).into_vec();
        let base = stacks.as_mut_ptr() as usize;
        let stack_top = |count: usize| (base + count * STACK_BYTES) & !15;
        let orders = Arc::new(Orders {
            confinement,
            socket: far_end.as_raw_fd(),
            program_stack: stack_top(1),
            sandbox_error: AtomicI32::new(0),
            exec_error: AtomicI32::new(0),
        });
        let flags = libc::CLONE_VM | libc::SIGCHLD | namespaces;
        let (all, mut before) = (u64::MAX, 0u64);
        // SAFETY: the stacks and the orders outlive the keeper, since `drop` reaps it first.
        // It starts with signals blocked, so none of the judge's handlers runs in it.
        let pid = unsafe {
            let _ = syscall!(
                SYS_rt_sigprocmask,
                libc::SIG_SETMASK,
                &raw const all,
                &raw mut before,
                SIGNAL_SET_BYTES
            );
            let pid = libc::clone(
                keep,
                stack_top(2) as *mut c_void,
                flags,
                Arc::as_ptr(&orders) as *mut c_void,
            );
            let _ = syscall!(
                SYS_rt_sigprocmask,
                libc::SIG_SETMASK,
                &raw const before,
                0,
                SIGNAL_SET_BYTES
            );
            pid
        };
        if pid < 0 {
            return Err(io::Error::last_os_error().into());
        }
        drop(far_end);
        let keeper = Keeper {
            pid,
            socket,
            _orders: orders,
            _stacks: stacks,
        };
        match read_report(&keeper.socket)? {
            [0, 0] => Ok(keeper),
            [0, error] => Err(StartError::Program(io::Error::from_raw_os_error(error))),
            [error, _] => Err(io::Error::from_raw_os_error(error).into()),
        }
    }

    pub fn pid(&self) -> u32 {
        self.pid.unsigned_abs()
    }

    /// Becomes readable when the program has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// How the program ended, and how many processes it left behind (now dead).
    pub fn ending(&self) -> io::Result<(ExitStatus, u64)> {
        let [status, strays] = read_report(&self.socket)?;
        Ok((ExitStatus::from_raw(status), strays.unsigned_abs().into()))
    }

    /// Asks for the program to be killed, without waiting for it.
    pub fn dismiss(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

pub fn read_report(mut socket: &UnixStream) -> io::Result<Report> {
    let mut bytes = [[0; 4]; 2];
    socket.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(i32::from_ne_bytes))
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.dismiss();
        // SAFETY: waits for a child of this process, and passes no pointers.
        while unsafe { syscall!(SYS_wait4, self.pid) } == Err(libc::EINTR) {}
    }
}

/// The keeper's whole life.
extern "C" fn keep(orders: *mut c_void) -> c_int {
    // SAFETY: `Keeper::start` passes `Orders` that outlive this process.
    let orders = unsafe { &*orders.cast::<Orders>() };
    let (program, child_signals) = match start_program(orders) {
        Ok(started) => started,
        Err(error) => return report(orders.socket, [error, 0]),
    };
    close_all_but(
        orders.socket.min(child_signals),
        orders.socket.max(child_signals),
    );
    let errors =
        [&orders.sandbox_error, &orders.exec_error].map(|error| error.load(Ordering::SeqCst));
    report(orders.socket, errors);
    let status = await_ending(program, orders.socket, child_signals);
    report(orders.socket, [status, kill_group(program)])
}

/// Returns the program's pid, and a file that is readable when a child has ended.
fn start_program(orders: &Orders) -> Result<(c_int, RawFd), i32> {
    let default_action = [0usize; 4];
    let child_ended = 1u64 << (libc::SIGCHLD - 1);
    // SAFETY: the pointers are to live locals of the sizes that the kernel expects. The program
    // borrows its own stack and the orders only until it executes, and `CLONE_VFORK` waits for that.
    unsafe {
        // Out of the judge's group, so that killing that group leaves someone to clean up.
        syscall!(SYS_setsid)?;
        syscall!(SYS_prctl, libc::PR_SET_CHILD_SUBREAPER, 1)?;
        for signal in 1..=64 {
            let _ = syscall!(
                SYS_rt_sigaction,
                signal,
                default_action.as_ptr(),
                0,
                SIGNAL_SET_BYTES
            );
        }
        let signals = syscall!(
            SYS_signalfd4,
            -1i32,
            &raw const child_ended,
            SIGNAL_SET_BYTES,
            libc::SFD_CLOEXEC
        )?;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let data = std::ptr::from_ref(orders) as *mut c_void;
        match libc::clone(
            become_program,
            orders.program_stack as *mut c_void,
            flags,
            data,
        ) {
            ..0 => Err(libc::EAGAIN),
            program => Ok((program, signals as RawFd)),
        }
    }
}

extern "C" fn become_program(orders: *mut c_void) -> c_int {
    // SAFETY: `start_program` passes its `Orders`, and is suspended until this function is over.
    let orders = unsafe { &*orders.cast::<Orders>() };
    match orders.confinement.enter() {
        Ok(()) => orders
            .exec_error
            .store(orders.confinement.execute(), Ordering::SeqCst),
        Err(error) => orders.sandbox_error.store(error, Ordering::SeqCst),
    }
    127
}

/// Copies of the judge's files would keep other games' sockets and terminals open.
fn close_all_but(low: RawFd, high: RawFd) {
    for (first, last) in [(0, low - 1), (low + 1, high - 1), (high + 1, RawFd::MAX)] {
        // SAFETY: this process has its own table of files, and uses none of these again.
        unsafe {
            if first <= last && syscall!(SYS_close_range, first, last).is_err() {
                for file in first..=last.min(4096) {
                    let _ = syscall!(SYS_close, file);
                }
            }
        }
    }
}

/// Reaps children until the program is among them or the judge hangs up. Returns a wait status.
fn await_ending(program: c_int, socket: RawFd, child_signals: RawFd) -> i32 {
    let mut files = [socket, child_signals].map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    let mut signal = [0u8; size_of::<libc::signalfd_siginfo>()];
    let mut status = 0;
    loop {
        // SAFETY: the pointers are to live locals, passed with their own lengths.
        unsafe {
            if syscall!(SYS_ppoll, files.as_mut_ptr(), files.len()) == Err(libc::EINTR) {
                continue;
            }
            if files[0].revents != 0 || files[1].revents == 0 {
                return libc::SIGKILL;
            }
            let _ = syscall!(SYS_read, child_signals, signal.as_mut_ptr(), signal.len());
            while let Ok(child @ 1..) = syscall!(
                SYS_wait4,
                -1i32,
                &raw mut status,
                libc::WNOHANG | libc::__WALL
            ) {
                if child == program as usize {
                    return status;
                }
            }
        }
    }
}

/// Kills and reaps the program's process group, which the system call filter lets nobody leave.
fn kill_group(program: c_int) -> i32 {
    let mut reaped = 0i32;
    // SAFETY: no pointers are passed, and the group is the one that the program founded.
    unsafe {
        let _ = syscall!(SYS_kill, -program, libc::SIGKILL);
        while syscall!(SYS_wait4, -program, 0, libc::__WALL).is_ok() {
            reaped = reaped.saturating_add(1);
        }
    }
    reaped
}

fn report(socket: RawFd, report: Report) -> c_int {
    // SAFETY: the pointer is to a live local of that size.
    let sent = unsafe {
        syscall!(
            SYS_sendto,
            socket,
            report.as_ptr(),
            size_of::<Report>(),
            libc::MSG_NOSIGNAL
        )
    };
    c_int::from(sent.is_err())
}
