//! Signals: those that interrupt the judge, and the one with which it wakes a program.
#![allow(unsafe_code)]

use std::ffi::c_int;

use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::confine::SIGNAL_SET_BYTES;
use super::raw::syscall;
use crate::run::root;

/// From now on, a signal that ends this process removes its scratch folders first.
pub fn clear_up_on_signals() {
    let fatal = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
    let Ok(mut signals) = Signals::new(fatal.into_iter().filter(|signal| !is_ignored(*signal)))
    else {
        return;
    };
    // Without this thread nobody would act on the signals, so failing to start it is fatal.
    std::thread::spawn(move || {
        for signal in signals.forever() {
            root::remove_and_exit(|| drop(emulate_default_handler(signal)));
        }
    });
}

/// As `nohup` leaves it.
fn is_ignored(signal: c_int) -> bool {
    let mut action = [0usize; 4];
    // SAFETY: the pointer is to a live local as large as the kernel's `sigaction`, whose handler comes first.
    let asked = unsafe {
        syscall!(
            SYS_rt_sigaction,
            signal,
            0,
            action.as_mut_ptr(),
            SIGNAL_SET_BYTES
        )
    };
    asked.is_ok() && action[0] == libc::SIG_IGN
}

/// A thread's timed wait, which `preload/waits.h` lets the judge end sooner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alarm {
    pub end: u64,
    pub pid: u32,
    pub thread: u32,
}

impl Alarm {
    pub fn ring(self) {
        // SAFETY: no pointers are passed, and a process that does not expect this signal ignores it.
        let _ = unsafe { syscall!(SYS_tgkill, self.pid, self.thread, libc::SIGURG) };
    }
}
