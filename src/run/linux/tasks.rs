//! A program's processes and threads as `/proc` shows them: whether they all wait, and what they use.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::LazyLock;
use std::time::Duration;

use super::blocked::{self, Suspect, Wait};
use super::signals::Alarm;

/// The unit of CPU time in `/proc`, which the kernel keeps fixed for programs' sake.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    pub threads: u64,
}

/// The fields of a `stat` file that matter here.
struct Stat {
    state: char,
    parent: u32,
    own_ticks: u64,
    reaped_ticks: u64,
    threads: u64,
    resident_pages: u64,
}

impl Stat {
    fn parse(line: &str) -> Option<Stat> {
        // The name comes before, in brackets, and may hold anything.
        let fields: Vec<_> = line
            .rsplit_once(')')?
            .1
            .split_ascii_whitespace()
            .take(22)
            .collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Stat {
            state: fields.first()?.chars().next()?,
            parent: number(1)? as u32,
            own_ticks: number(11)? + number(12)?,
            reaped_ticks: number(13)? + number(14)?,
            threads: number(17)?,
            resident_pages: number(21)?,
        })
    }

    fn of_process(pid: u32) -> Option<Stat> {
        Stat::parse(&read_path(format!("/proc/{pid}/stat"))?)
    }
}

/// Open files that answer at little cost for the usual program: one process with one thread.
struct Shortcut {
    pid: u32,
    stat: File,
    syscall: File,
    children: File,
    siblings: File,
    /// A folder with a link for each thread, besides its own two.
    threads: File,
}

impl Shortcut {
    fn open(keeper: u32) -> Option<Shortcut> {
        let siblings = File::open(format!("/proc/{keeper}/task/{keeper}/children")).ok()?;
        let pid = numbers(&read(&siblings)?).next()?;
        let open = |name| File::open(format!("/proc/{pid}/task/{pid}/{name}")).ok();
        Some(Shortcut {
            pid,
            stat: open("stat")?,
            syscall: open("syscall")?,
            children: open("children")?,
            siblings,
            threads: File::open(format!("/proc/{pid}/task")).ok()?,
        })
    }

    fn stat(&self) -> Option<Stat> {
        Stat::parse(&read(&self.stat)?)
    }

    fn is_alone(&self) -> bool {
        self.threads
            .metadata()
            .is_ok_and(|folder| folder.nlink() == 3)
            && read(&self.children).is_some_and(|children| children.is_empty())
            && read(&self.siblings).is_some_and(|siblings| numbers(&siblings).count() == 1)
    }
}

/// A thread that is not running.
struct Sleeper {
    wait: Wait,
    alarm: Option<Alarm>,
}

struct Listed {
    pid: u32,
    /// Its CPU time just before its threads were listed, which changes if any of them runs.
    cpu_time: Option<Duration>,
    threads: Vec<u32>,
}

/// Everything below one keeper or server.
pub struct Tasks {
    keeper: u32,
    /// What a server's earlier games used.
    earlier_ticks: u64,
    terminal: u64,
    /// Whether to ask which system call a thread is in.
    exact: bool,
    shortcut: Option<Shortcut>,
    /// The processes of the last wait, if that was of several threads.
    crowd: Option<Vec<u32>>,
    /// The process and thread that were last seen at work, which are looked at first.
    busiest: Option<(u32, u32)>,
    alarm: Option<Alarm>,
}

impl Tasks {
    pub fn new(keeper: u32, terminal: u64, exact: bool) -> Tasks {
        let shortcut = Shortcut::open(keeper).filter(|_| exact);
        Tasks {
            keeper,
            earlier_ticks: 0,
            terminal,
            exact,
            shortcut,
            crowd: None,
            busiest: None,
            alarm: None,
        }
    }

    /// The game that `server` has just forked, on the same terminal.
    pub fn below(&self, server: u32) -> Tasks {
        Tasks {
            earlier_ticks: reaped_ticks(server),
            ..Tasks::new(server, self.terminal, self.exact)
        }
    }

    /// What the program as a whole waits for, or `None` if any part of it can run.
    pub fn wait(&mut self) -> Option<Wait> {
        (self.crowd, self.alarm) = (None, None);
        if let Some(first) = &self.shortcut
            && let Some(stat) = first.stat()
        {
            if matches!(stat.state, 'R' | 'D') {
                return None;
            }
            if stat.threads == 1
                && let Some(line) = read(&first.syscall)
            {
                let wait = Suspect {
                    pid: first.pid,
                    terminal: self.terminal,
                }
                .wait(&line);
                if first.is_alone() {
                    self.alarm = blocked::alarm(&line).map(|end| Alarm {
                        end,
                        pid: first.pid,
                        thread: first.pid,
                    });
                    return if stat.state == 'T' {
                        Some(Wait::Other)
                    } else {
                        wait.filter(|&wait| wait != Wait::Child)
                    };
                }
            }
        }
        if let Some((pid, thread)) = self.busiest.take() {
            let state = read_path(format!("/proc/{pid}/task/{thread}/stat"))
                .and_then(|line| Stat::parse(&line));
            if state.is_some_and(|stat| stat.state == 'R') {
                self.busiest = Some((pid, thread));
                return None;
            }
        }
        let (processes, mut sleepers) = (self.processes(), Vec::new());
        for process in &processes {
            for &thread in &process.threads {
                let Some(sleeper) = self.sleeper(process.pid, thread) else {
                    self.busiest = Some((process.pid, thread));
                    return None;
                };
                if sleeper.wait == Wait::Input {
                    self.busiest = Some((process.pid, thread));
                }
                sleepers.push(sleeper);
            }
        }
        let wait = sleepers.iter().map(|sleeper| sleeper.wait).max()?;
        self.crowd =
            (sleepers.len() > 1).then(|| processes.iter().map(|process| process.pid).collect());
        self.alarm = sleepers.iter().filter_map(|sleeper| sleeper.alarm).min();
        // Threads are seen one by one, and a later one may have woken an earlier one. If none has run
        // since they were listed, there was a moment when all were asleep.
        let has_not_run = |process: &Listed| cpu_time(process.pid) == process.cpu_time;
        (wait == Wait::Other && self.alarm.is_none() || processes.iter().all(has_not_run))
            .then_some(wait)
    }

    /// The first to end of the timed waits that made up the last wait.
    pub fn alarm(&self) -> Option<Alarm> {
        self.alarm
    }

    /// Whether the last wait was that of several threads.
    pub fn is_crowded(&self) -> bool {
        self.crowd.is_some()
    }

    pub fn count_processes(&self) -> u64 {
        self.processes().len() as u64
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        let mut ticks = reaped_ticks(self.keeper).saturating_sub(self.earlier_ticks);
        // Parents come first, so a child reaped meanwhile is missed rather than counted twice.
        let listed = || self.processes().iter().map(|process| process.pid).collect();
        for stat in self
            .crowd
            .clone()
            .unwrap_or_else(listed)
            .into_iter()
            .filter_map(Stat::of_process)
        {
            ticks += stat.own_ticks + stat.reaped_ticks;
            usage.memory_bytes += stat.resident_pages * rustix::param::page_size() as u64;
            usage.threads += stat.threads;
        }
        usage.cpu_seconds = ticks as f64 / TICKS_PER_SECOND;
        usage
    }

    /// None if the thread can run.
    fn sleeper(&self, pid: u32, thread: u32) -> Option<Sleeper> {
        let file = |name| read_path(format!("/proc/{pid}/task/{thread}/{name}"));
        let call = || self.exact.then(|| file("syscall")).flatten();
        // Most threads of a virtual machine wait for a lock, and one look settles those.
        if call().is_some_and(|line| blocked::is_at_lock(&line)) {
            return Some(Sleeper {
                wait: Wait::Other,
                alarm: None,
            });
        }
        // The state comes first: a thread held up inside a `read` that has its data is not `S`.
        let (wait, alarm) = match Stat::parse(&file("stat")?)?.state {
            'Z' | 'X' => (Wait::Child, None),
            'T' | 't' => (Wait::Other, None),
            'S' => match call() {
                Some(line) => (
                    Suspect {
                        pid: thread,
                        terminal: self.terminal,
                    }
                    .wait(&line)?,
                    blocked::alarm(&line),
                ),
                None => (Wait::Unknown, None),
            },
            _ => return None,
        };
        Some(Sleeper {
            wait,
            alarm: alarm.map(|end| Alarm { end, pid, thread }),
        })
    }

    /// Parents come first.
    fn processes(&self) -> Vec<Listed> {
        let mut pending = children(self.keeper, &[self.keeper]);
        let mut found = Vec::new();
        while let Some(pid) = pending.pop() {
            let cpu_time = cpu_time(pid);
            let threads = numbered_entries(&format!("/proc/{pid}/task"));
            pending.extend(children(pid, &threads));
            found.push(Listed {
                pid,
                cpu_time,
                threads,
            });
        }
        found
    }
}

/// How long all the threads of a process have run.
#[allow(unsafe_code)]
fn cpu_time(pid: u32) -> Option<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: each call writes only to the local that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid as i32, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn reaped_ticks(pid: u32) -> u64 {
    Stat::of_process(pid).map_or(0, |stat| stat.reaped_ticks)
}

pub fn first_child(pid: u32) -> Option<u32> {
    children(pid, &[pid]).first().copied()
}

fn children(pid: u32, threads: &[u32]) -> Vec<u32> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| fs::exists("/proc/thread-self/children").unwrap_or(false));
    if !*KERNEL_LISTS_THEM {
        let is_child =
            |&other: &u32| Stat::of_process(other).is_some_and(|stat| stat.parent == pid);
        return numbered_entries("/proc")
            .into_iter()
            .filter(is_child)
            .collect();
    }
    let lists = threads.iter().filter_map(|id| {
        let path = format!("/proc/{pid}/task/{id}/children");
        // Nearly every list is empty, which the cheaper read shows.
        read_path(path.clone()).filter(|start| !start.is_empty())?;
        fs::read_to_string(path).ok()
    });
    lists
        .flat_map(|list| numbers(&list).collect::<Vec<_>>())
        .collect()
}

fn numbered_entries(folder: &str) -> Vec<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

fn numbers(list: &str) -> impl Iterator<Item = u32> {
    list.split_ascii_whitespace()
        .filter_map(|word| word.parse().ok())
}

fn read_path(path: String) -> Option<String> {
    read(&File::open(path).ok()?)
}

/// The start of a file of `/proc`, afresh, in one system call.
fn read(file: &File) -> Option<String> {
    let mut bytes = [0; 512];
    let length = file.read_at(&mut bytes, 0).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}
