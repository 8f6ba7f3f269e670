//! A running program: typing to it, and watching it until it waits, ends or passes a limit.

use std::collections::VecDeque;
use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::blocked::Wait;
use super::idleness::Idleness;
use super::keeper::Keeper;
use super::preload::GamePage;
use super::server::Server;
use super::stranger::Stranger;
use super::tasks::Tasks;
use super::terminal::Terminal;
use crate::run::launch::{Event, Launch};
use crate::run::{Entropy, Limits, Stop, folder};

const ENTER: &[u8] = b"\r";
const END_OF_INPUT: &[u8] = b"\x04";

/// Most answers come this soon, and a timer would take longer than they do.
const EAGER: Duration = Duration::from_micros(150);
const LONGEST_NAP: Duration = Duration::from_millis(5);
const USAGE_INTERVAL: Duration = Duration::from_millis(10);

/// The silence that is taken for a wait for input, where nothing better is known.
const QUIET_PERIOD: Duration = Duration::from_millis(300);

/// A turn that has more timed waits than this has no end.
const MOST_ALARMS: u32 = 5000;
/// How many timers of an event loop are run out in one turn, and for how long in all, before it is taken
/// to be waiting for input. The second applies once it is known to keep a timer going.
const LONGEST_PAUSES: (u32, Duration) = (3000, Duration::from_secs(60));
const USUAL_PAUSES: (u32, Duration) = (50, Duration::from_secs(3));

pub struct Process {
    keeper: Keeper,
    /// Dropped after the keeper, when nothing is left running.
    stranger: Option<Stranger>,
    /// Present if the keeper's program only forks the games.
    server: Option<Server>,
    terminal: Terminal,
    tasks: Tasks,
    page: Option<GamePage>,
    limits: Limits,
    folder: PathBuf,
    folder_bytes: u64,
    endless_timer: Option<Arc<AtomicBool>>,
    /// The rest of a line, for a program that takes one key at a time.
    keys: VecDeque<Vec<u8>>,
    output_room: usize,
    usage_checked: Instant,
}

impl Process {
    pub(super) fn new(
        keeper: Keeper,
        terminal: Terminal,
        page: Option<GamePage>,
        stranger: Option<Stranger>,
        exact: bool,
        launch: &Launch,
    ) -> io::Result<Process> {
        Ok(Process {
            tasks: Tasks::new(keeper.pid(), terminal.device()?, exact),
            keeper,
            stranger,
            server: None,
            terminal,
            page,
            limits: launch.limits.clone(),
            folder: launch.folder.to_owned(),
            folder_bytes: launch.folder_bytes,
            endless_timer: launch.endless_timer.clone(),
            keys: VecDeque::new(),
            output_room: output_room(launch.limits),
            usage_checked: Instant::now(),
        })
    }

    pub(super) fn into_server(self, socket: UnixStream) -> io::Result<Process> {
        let patience = self.limits.wait().max(Limits::default().wait());
        Ok(Process {
            server: Some(Server::connect(socket, &self.keeper, patience)?),
            ..self
        })
    }

    /// Makes a server begin a game, which finds no trace of the earlier ones.
    pub fn fork_game(&mut self, entropy: Entropy) -> io::Result<()> {
        let (server, page) = self
            .server
            .as_mut()
            .zip(self.page.as_mut())
            .ok_or(io::ErrorKind::Unsupported)?;
        self.terminal.reset()?;
        page.reset(entropy)?;
        server.begin_game()?;
        self.tasks = self.tasks.below(server.pid());
        self.keys.clear();
        (self.output_room, self.usage_checked) = (output_room(&self.limits), Instant::now());
        Ok(())
    }

    /// Kills the game and all that it started. Returns whether a server is left to fork another.
    pub fn end_game(&mut self) -> bool {
        let can_go_on = self.server.as_mut().is_some_and(Server::end_game);
        if !can_go_on {
            self.keeper.dismiss();
        }
        can_go_on
    }

    /// Presses keys, each given as its bytes, and then Enter.
    pub fn type_keys(&mut self, keys: Vec<Vec<u8>>) -> io::Result<()> {
        self.keys.extend(keys.into_iter().chain([ENTER.into()]));
        self.begin_turn()
    }

    pub fn end_input(&mut self) -> io::Result<()> {
        self.keys.push_back(END_OF_INPUT.into());
        self.begin_turn()
    }

    fn begin_turn(&mut self) -> io::Result<()> {
        self.page.as_mut().map_or(Ok(()), GamePage::next_turn)?;
        self.press_keys()
    }

    /// A program in raw mode may take keys that arrive together for an escape sequence.
    fn press_keys(&mut self) -> io::Result<()> {
        let count = if self.terminal.reads_lines()? {
            self.keys.len()
        } else {
            self.keys.len().min(1)
        };
        self.terminal
            .press(&self.keys.drain(..count).flatten().collect::<Vec<u8>>())
    }

    /// Appends what the program prints until the next event. After any but `Input` it is dead.
    pub fn wait(&mut self, output: &mut Vec<u8>) -> io::Result<Event> {
        loop {
            let earlier = output.len();
            let event = self.watch(output)?;
            if !matches!(event, Event::Input) {
                self.end_game();
                return Ok(event);
            }
            // The program wanted one key and has moved on: the Enter would answer its next question.
            if self.keys == [ENTER]
                && (self.terminal.reads_lines()? || output[earlier..].contains(&b'\n'))
            {
                self.keys.clear();
            }
            if self.keys.is_empty() {
                return Ok(event);
            }
            self.press_keys()?;
        }
    }

    /// Whether the system shows the program blocked on its terminal.
    pub(super) fn is_seen_reading(&mut self) -> bool {
        let _watching = self.stranger.as_ref().map(Stranger::watch);
        self.tasks.wait() == Some(Wait::Input)
    }

    /// Whether the sandbox kept the game from creating some file.
    pub fn was_refused(&self) -> bool {
        self.page.as_ref().is_some_and(GamePage::was_refused)
    }

    fn watch(&mut self, output: &mut Vec<u8>) -> io::Result<Event> {
        let _watching = self.stranger.as_ref().map(Stranger::watch);
        let started = Instant::now();
        let mut last_output = started;
        let mut idleness = Idleness::default();
        let mut nap = Duration::ZERO;
        loop {
            // The order is what makes this exact: the input is gone, then the program is seen
            // waiting, and only then is the output collected.
            let has_input = self.terminal.has_unread_input()?;
            let wait = self.tasks.wait();
            let now = Instant::now();
            idleness.observe(wait.is_some(), now);
            let wants_input =
                !has_input && wait.is_some_and(|wait| self.is_for_input(wait, &idleness));
            let alarm = self
                .tasks
                .alarm()
                .filter(|_| !wants_input && wait < Some(Wait::Input));
            if let Some((alarm, wait)) = alarm.zip(wait) {
                alarm.ring();
                idleness.note_alarm(if let Wait::InputOrTimer(timer) = wait {
                    timer
                } else {
                    Duration::ZERO
                });
                (last_output, nap) = (now, Duration::ZERO);
            }
            let overslept = wait == Some(Wait::Overslept)
                || idleness.alarms() > MOST_ALARMS
                || idleness.total() > self.limits.wait() + QUIET_PERIOD
                || now - started > self.limits.backstop();

            let settled = wants_input || overslept;
            let (printed, ended) = if settled {
                (true, false)
            } else {
                let parent = self
                    .server
                    .as_ref()
                    .map_or(self.keeper.socket(), Server::socket);
                self.terminal.await_output_or(parent, nap)?
            };
            if printed || ended {
                let added = self.terminal.drain(output, self.output_room)?;
                let Some(room) = self.output_room.checked_sub(added) else {
                    output.truncate(output.len() - (added - self.output_room));
                    return Ok(Event::Stopped(Stop::Flood));
                };
                self.output_room = room;
                idleness.note_output();
                last_output = Instant::now();
            }
            if ended {
                return self.ending();
            }
            if let Some(stop) = self.excess(settled && self.tasks.is_crowded()) {
                return Ok(Event::Stopped(stop));
            }
            if settled {
                return Ok(if wants_input {
                    Event::Input
                } else {
                    Event::Stopped(Stop::Sleeping)
                });
            }

            let silence = last_output.elapsed();
            nap = if silence < EAGER {
                Duration::ZERO
            } else {
                (silence / 4).min(LONGEST_NAP)
            };
            if nap.is_zero() {
                std::thread::yield_now();
            }
        }
    }

    fn is_for_input(&self, wait: Wait, idleness: &Idleness) -> bool {
        match (wait, &self.endless_timer) {
            (Wait::Input, _) | (Wait::InputOrTimer(_), None) => true,
            (Wait::InputOrTimer(timer), Some(_))
                if timer > self.limits.wait() || !self.keys.is_empty() =>
            {
                true
            }
            // An event loop listens to the terminal even during a pause, so its timers are run out,
            // until one turn shows that they never end.
            (Wait::InputOrTimer(_), Some(endless)) => {
                if idleness.total() > self.limits.wait() || idleness.has_skipped(LONGEST_PAUSES) {
                    endless.store(true, Ordering::Relaxed);
                }
                endless.load(Ordering::Relaxed)
                    && (idleness.total() > QUIET_PERIOD || idleness.has_skipped(USUAL_PAUSES))
            }
            (Wait::Unknown, _) => idleness.silence() > QUIET_PERIOD,
            (Wait::Child | Wait::Overslept | Wait::Other, _) => false,
        }
    }

    /// The limit that has been passed, looking only now and then unless `urgent`.
    fn excess(&mut self, urgent: bool) -> Option<Stop> {
        if !urgent && self.usage_checked.elapsed() < USAGE_INTERVAL {
            return None;
        }
        let usage = self.tasks.usage();
        let written = folder::bytes(&self.folder).saturating_sub(self.folder_bytes);
        self.usage_checked = Instant::now();
        let checks = [
            (usage.threads > self.limits.processes, Stop::Processes),
            (
                usage.memory_bytes > self.limits.memory_bytes(),
                Stop::Memory,
            ),
            (written > self.limits.file_bytes(), Stop::FileSize),
            (usage.cpu_seconds > self.limits.cpu_seconds, Stop::Looping),
        ];
        checks
            .into_iter()
            .find_map(|(passed, stop)| passed.then_some(stop))
    }

    fn ending(&mut self) -> io::Result<Event> {
        let (status, strays) = match self.server.as_mut().map(Server::ending) {
            Some(Ok(status)) => (status, self.tasks.count_processes()),
            None | Some(Err(_)) => self.keeper.ending()?,
        };
        Ok(match status.signal() {
            _ if strays >= self.limits.processes.max(1) => Event::Stopped(Stop::Processes),
            Some(libc::SIGXCPU) => Event::Stopped(Stop::Looping),
            Some(libc::SIGXFSZ) => Event::Stopped(Stop::FileSize),
            Some(signal) => Event::Signalled(signal),
            None => Event::Exited(status.code().unwrap_or_default()),
        })
    }
}

fn output_room(limits: &Limits) -> usize {
    usize::try_from(limits.output_bytes()).unwrap_or(usize::MAX)
}
