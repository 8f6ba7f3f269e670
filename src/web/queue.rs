//! The queue of the practice server: first come, first served, with a slow lane.
//!
//! A correct program is done in a second or two. One that takes longer is probably running up against a
//! limit, so it moves to the slow lane and its place goes to the next in the queue.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;

use crate::play::Watch;
use crate::run::release_freed_memory;

const TICK: Duration = Duration::from_millis(250);
const QUICK: Duration = Duration::from_secs(2);
/// Slow places for each fast one.
const SLOW_PLACES: usize = 4;

pub struct Queue {
    fast: Semaphore,
    slow: Semaphore,
    waiting: Mutex<VecDeque<Arc<Watch>>>,
    longest_queue: usize,
    /// For one upload, once its turn has come.
    time_limit: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Its place, from 1.
    Waiting(usize),
    /// How many times the program has been started.
    Runs(u32),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    TooSlow,
    /// Nobody is listening any more, or the work could not be done.
    Dropped,
}

/// A place in the queue. Dropping it gives the place up, and stops the work.
pub struct Ticket {
    queue: &'static Queue,
    watch: Arc<Watch>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Queue {
    pub fn new(jobs: usize, longest_queue: usize, time_limit: Duration) -> Queue {
        let (fast, slow) = (Semaphore::new(jobs), Semaphore::new(jobs * SLOW_PLACES));
        Queue {
            fast,
            slow,
            waiting: Mutex::default(),
            longest_queue,
            time_limit,
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    /// None if the queue is full.
    pub fn join(&'static self) -> Option<Ticket> {
        let (mut waiting, watch) = (lock(&self.waiting), Arc::new(Watch::default()));
        (waiting.len() < self.longest_queue).then(|| {
            waiting.push_back(Arc::clone(&watch));
            Ticket { queue: self, watch }
        })
    }
}

impl Ticket {
    fn place(&self) -> usize {
        lock(&self.queue.waiting)
            .iter()
            .take_while(|other| !Arc::ptr_eq(other, &self.watch))
            .count()
            + 1
    }

    fn leave_queue(&self) {
        lock(&self.queue.waiting).retain(|other| !Arc::ptr_eq(other, &self.watch));
    }

    /// Waits for its turn, and does `work` on a thread. `tell` returns whether anyone is still listening.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Arc<Watch>) -> T + Send + 'static,
        tell: impl Fn(Progress) -> bool,
    ) -> Result<T, Failure> {
        let report = |progress| {
            if tell(progress) {
                Ok(())
            } else {
                Err(Failure::Dropped)
            }
        };
        let mut turn = pin!(self.queue.fast.acquire());
        let permit = loop {
            match timeout(TICK, &mut turn).await {
                Ok(permit) => break permit.map_err(|_| Failure::Dropped)?,
                Err(_) => report(Progress::Waiting(self.place()))?,
            }
        };
        self.leave_queue();
        // The thread holds the place too, so that it stays taken until abandoned work has really stopped.
        let (place, began) = (Arc::new(Mutex::new(permit)), Instant::now());
        let (held, watch, (finish, mut done)) = (
            Arc::clone(&place),
            Arc::clone(&self.watch),
            oneshot::channel(),
        );
        let job = move || {
            let _ = finish.send(work(&watch));
            release_freed_memory();
            drop(held);
        };
        std::thread::Builder::new()
            .spawn(job)
            .map_err(|_| Failure::Dropped)?;
        let mut is_slow = false;
        while began.elapsed() < self.queue.time_limit {
            report(Progress::Runs(self.watch.runs()))?;
            if let Ok(result) = timeout(TICK, &mut done).await {
                return result.map_err(|_| Failure::Dropped);
            }
            if !is_slow
                && began.elapsed() > QUICK
                && let Ok(slow) = self.queue.slow.try_acquire()
            {
                (*lock(&place), is_slow) = (slow, true);
            }
        }
        Err(Failure::TooSlow)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.leave_queue();
        self.watch.call_off();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(longest_queue: usize, time_limit: Duration) -> &'static Queue {
        Box::leak(Box::new(Queue::new(1, longest_queue, time_limit)))
    }

    fn runtime() -> tokio::runtime::Runtime {
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
    }

    fn run_away(watch: &Arc<Watch>) {
        while watch.check().is_ok() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn a_full_queue_takes_nobody_until_someone_leaves() {
        let queue = queue(2, Duration::MAX);
        let (first, second) = (queue.join().unwrap(), queue.join().unwrap());
        assert!(queue.join().is_none());
        assert_eq!(second.place(), 2);
        drop(first);
        assert_eq!(
            (second.place(), queue.join().map(|third| third.place())),
            (1, Some(2))
        );
    }

    #[test]
    fn work_past_the_time_limit_is_stopped_and_its_place_is_freed() {
        let queue = queue(2, Duration::from_millis(1));
        runtime().block_on(async {
            assert_eq!(
                queue.join().unwrap().run(run_away, |_| true).await,
                Err(Failure::TooSlow)
            );
            assert!(queue.fast.acquire().await.is_ok());
        });
    }

    #[test]
    fn a_runaway_gives_its_place_to_the_next() {
        let queue = queue(2, Duration::MAX);
        runtime().block_on(async {
            let runaway = tokio::spawn(queue.join().unwrap().run(run_away, |_| true));
            tokio::task::yield_now().await;
            let told = Mutex::new(Vec::new());
            let tell = |progress| {
                lock(&told).push(progress);
                true
            };
            assert_eq!(queue.join().unwrap().run(|_| 7, tell).await, Ok(7));
            assert!(!runaway.is_finished());
            assert_eq!(lock(&told)[0], Progress::Waiting(1));
        });
    }
}
