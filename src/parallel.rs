//! Spreading work over threads without changing its order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};

/// What has been done and not yet handed on.
struct Outbox<R, C> {
    done: BTreeMap<usize, R>,
    next: usize,
    consume: C,
    is_stopped: bool,
}

/// Gives `consume` the result of `work` on each item, in the items' order, until it breaks.
///
/// Each thread takes an item, works, and hands on whatever is due, so no thread is kept for
/// reading or writing. None runs more than `lead` items ahead, which bounds the memory.
pub fn in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    jobs: usize,
    lead: usize,
    work: impl Fn(T) -> R + Sync,
    consume: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let inbox = Mutex::new(items.fuse().enumerate());
    let outbox = Mutex::new(Outbox {
        done: BTreeMap::new(),
        next: 0,
        consume,
        is_stopped: false,
    });
    let progress = Condvar::new();
    let lock = || outbox.lock().unwrap_or_else(PoisonError::into_inner);
    let run = || {
        // Without this, the others would wait for ever on a thread that has panicked.
        let _alarm = OnDrop(|| {
            lock().is_stopped |= std::thread::panicking();
            progress.notify_all();
        });
        loop {
            let Some((index, item)) = inbox.lock().unwrap_or_else(PoisonError::into_inner).next()
            else {
                return;
            };
            let waited = progress.wait_while(lock(), |outbox| {
                !outbox.is_stopped && index > outbox.next.saturating_add(lead)
            });
            if waited.unwrap_or_else(PoisonError::into_inner).is_stopped {
                return;
            }
            let result = work(item);
            let outbox = &mut *lock();
            outbox.done.insert(index, result);
            while let Some(result) = outbox
                .done
                .remove(&outbox.next)
                .filter(|_| !outbox.is_stopped)
            {
                outbox.next += 1;
                outbox.is_stopped = (outbox.consume)(result).is_break();
            }
            progress.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..jobs {
            // With fewer threads than asked for, the work is only slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, run);
        }
        run();
    });
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
