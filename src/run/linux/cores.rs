//! Keeping each job, with the programs that it starts, on a core of its own.
//!
//! The judge and a program take turns. Left alone, the kernel often queues two such pairs on one
//! core while another stands idle.

use std::sync::{Mutex, PoisonError};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub struct Cores {
    allowed: CpuSet,
    free: Mutex<Vec<usize>>,
}

impl Cores {
    /// Deals out the cores only if there is one for each job and none to spare, since with fewer
    /// jobs only the kernel knows which cores other work has left idle.
    pub fn shared_by(jobs: usize) -> Cores {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        let cores = members(&allowed);
        Cores {
            allowed,
            free: Mutex::new(if cores.len() == jobs {
                cores
            } else {
                Vec::new()
            }),
        }
    }

    /// Does `work` on a free core, or anywhere if there is none or the system refuses.
    pub fn on_one<R>(&self, work: impl FnOnce() -> R) -> R {
        let free = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(core) = free().pop() else {
            return work();
        };
        let mut only = CpuSet::new();
        only.set(core);
        let _ = sched_setaffinity(None, &only);
        let result = work();
        let _ = sched_setaffinity(None, &self.allowed);
        free().push(core);
        result
    }
}

fn members(set: &CpuSet) -> Vec<usize> {
    (0..CpuSet::MAX_CPU)
        .filter(|core| set.is_set(*core))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn usable() -> Vec<usize> {
        members(&sched_getaffinity(None).unwrap())
    }

    #[test]
    fn jobs_that_fill_the_machine_get_a_core_each_and_give_it_back() {
        let all = usable();
        let (cores, together) = (Cores::shared_by(all.len()), Barrier::new(all.len()));
        let job = || {
            let held = cores.on_one(|| {
                together.wait();
                usable()
            });
            assert_eq!(usable(), all);
            held
        };
        for _ in 0..2 {
            let mut held: Vec<usize> = std::thread::scope(|scope| {
                let jobs: Vec<_> = all.iter().map(|_| scope.spawn(job)).collect();
                jobs.into_iter()
                    .flat_map(|job| job.join().unwrap())
                    .collect()
            });
            held.sort_unstable();
            assert_eq!(held, all);
        }
    }

    #[test]
    fn any_other_number_of_jobs_is_left_to_the_kernel() {
        let all = usable();
        for jobs in [all.len() - 1, all.len() + 1] {
            assert_eq!(Cores::shared_by(jobs).on_one(usable), all);
        }
    }
}
