//! The judge's own memory, in a process that lives long.

/// Hands freed memory back to the system. glibc would keep, for each thread, the most that it ever used.
#[allow(unsafe_code)]
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and locks each arena that it trims.
    unsafe {
        libc::malloc_trim(0);
    }
}
