//! System calls that bypass the C library. The keeper shares the judge's memory, `errno`
//! included, and must leave it untouched.
#![allow(unsafe_code)]

use std::arch::asm;

/// Makes a system call, padding its arguments with zeros. The error is an `errno` value.
macro_rules! syscall {
    ($number:ident $(, $argument:expr)*) => {
        $crate::run::linux::raw::call(libc::$number, &[$($argument as usize),*])
    };
}
pub(super) use syscall;

/// # Safety
/// The arguments must be valid for the system call.
pub unsafe fn call(number: libc::c_long, arguments: &[usize]) -> Result<usize, i32> {
    let at = |index: usize| arguments.get(index).copied().unwrap_or(0);
    let result: isize;
    // SAFETY: these are the kernel's registers on x86_64; the caller vouches for the call.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!(
            "syscall",
            inlateout("rax") number as isize => result,
            in("rdi") at(0), in("rsi") at(1), in("rdx") at(2), in("r10") at(3), in("r8") at(4), in("r9") at(5),
            lateout("rcx") _, lateout("r11") _,
            options(nostack),
        );
    }
    // SAFETY: these are the kernel's registers on aarch64; the caller vouches for the call.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!(
            "svc 0",
            in("x8") number,
            inlateout("x0") at(0) as isize => result,
            in("x1") at(1), in("x2") at(2), in("x3") at(3), in("x4") at(4), in("x5") at(5),
            options(nostack),
        );
    }
    if (-4095..0).contains(&result) {
        Err(-result as i32)
    } else {
        Ok(result as usize)
    }
}
