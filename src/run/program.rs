//! A built program, and one game against it.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use arbitro_games::text;

use super::folder::{Scratch, Workplace};
use super::languages::{Dialect, Language};
use super::launch::{Event, Launch};
use super::platform::{Process, Sandbox};
use super::toolchain::Toolchain;
use super::{Entropy, Limits, Pause, Stop, ending, prepare};

/// What is needed to turn a language's commands into those of one submission.
pub struct Recipe {
    pub language: Arc<Language>,
    pub toolchain: Arc<Toolchain>,
    /// Paths are relative to the submission.
    pub entry: PathBuf,
    pub entry_folder: PathBuf,
    pub sources: Vec<PathBuf>,
    pub name: String,
    pub directory: PathBuf,
}

impl Recipe {
    /// Paths are made absolute, so that no file name is taken for an option.
    pub fn command(&self, template: &[String], root: &Path, limits: &Limits, seed: u64) -> Vec<OsString> {
        let value = |name: &str| -> Option<OsString> {
            Some(match name {
                "entry" => root.join(&self.entry).into(),
                "entry_dir" => root.join(&self.entry_folder).into(),
                "dir" => root.into(),
                "out" => root.join(prepare::OUTPUT).into(),
                "name" => self.name.clone().into(),
                // The runtime needs the rest for itself.
                "heap_mb" => limits.memory_mb.div_ceil(2).to_string().into(),
                "seed" => (1 + seed % i32::MAX as u64).to_string().into(),
                _ => return None,
            })
        };
        let mut command = Vec::new();
        for word in template {
            match self.toolchain.tools.get(word).filter(|_| command.is_empty()) {
                Some(tool) => command.push(tool.path.clone().into()),
                None if word == "{sources}" => {
                    command.extend(self.sources.iter().map(|path| root.join(path).into()))
                }
                None => command.push(fill(word, value)),
            }
        }
        command
    }
}

fn fill(word: &str, value: impl Fn(&str) -> Option<OsString>) -> OsString {
    let mut pieces = word.split('{');
    let mut filled = OsString::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([value, rest.into()]),
            None => filled.push(format!("{{{piece}")),
        }
    }
    filled
}

/// A submission that is ready to play. It no longer needs the folder that it was built from.
#[derive(Clone)]
pub struct Program(Arc<Built>);

struct Built {
    sandbox: Arc<Sandbox>,
    limits: Limits,
    recipe: Recipe,
    /// Never played in, only copied.
    original: Scratch,
    spare_workplaces: Mutex<Vec<Workplace>>,
    endless_timer: Option<Arc<AtomicBool>>,
}

impl Program {
    pub(super) fn new(sandbox: Arc<Sandbox>, limits: Limits, recipe: Recipe, original: Scratch) -> Program {
        let endless_timer = (recipe.language.dialect == Dialect::JavaScript).then(Arc::default);
        Program(Arc::new(Built {
            sandbox,
            limits,
            recipe,
            original,
            spare_workplaces: Mutex::default(),
            endless_timer,
        }))
    }

    /// Starts a game, in a folder that no earlier game has changed.
    pub fn start(&self, entropy: Entropy) -> io::Result<Session> {
        let Built { sandbox, limits, recipe, original, spare_workplaces, endless_timer } = &*self.0;
        let spare = spare_workplaces.lock().ok().and_then(|mut spares| spares.pop());
        let workplace = spare.map_or_else(|| Workplace::copy_of(original.path()), Ok)?;
        let root = workplace.scratch.path();
        let seed = match entropy {
            Entropy::Seeded(seed) => seed,
            Entropy::Real => RandomState::new().hash_one(()),
        };
        let started = sandbox.spawn(&Launch {
            command: &recipe.command(&recipe.language.run, root, limits, seed),
            environment: &recipe.language.environment,
            tool_folders: &recipe.toolchain.folders,
            grants: &recipe.toolchain.grants,
            folder: root,
            folder_bytes: workplace.bytes,
            directory: &root.join(&recipe.directory),
            limits,
            entropy: Some(entropy),
            endless_timer: endless_timer.clone(),
        })?;
        let state = match started {
            Ok(process) => State::Running(Box::new(process)),
            Err(error) => State::Over(Stop::CannotStart {
                cause: text!(
                    "El programa no pudo arrancar: {error}.",
                    "The program could not start: {error}."
                ),
            }),
        };
        Ok(Session { state, lease: Lease { program: self.clone(), workplace: Some(workplace) } })
    }
}

/// One run of a program. Dropping it kills and reaps everything that it started.
pub struct Session {
    // Dropped in this order: the program is dead before its folder is examined.
    state: State,
    lease: Lease,
}

enum State {
    Running(Box<Process>),
    Over(Stop),
}

/// A folder on loan from a program.
struct Lease {
    program: Program,
    workplace: Option<Workplace>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(workplace) = self.workplace.take().filter(Workplace::is_untouched)
            && let Ok(mut spares) = self.program.0.spare_workplaces.lock()
        {
            spares.push(workplace);
        }
    }
}

impl Session {
    /// Lets the program run until it waits for input or ends. Returns what the terminal showed
    /// since the last call, echo included. An error means that the judge itself failed.
    pub fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)> {
        let mut output = Vec::new();
        let event = match &mut self.state {
            State::Running(process) => process.wait(&mut output)?,
            State::Over(stop) => Event::Stopped(stop.clone()),
        };
        if let Some(workplace) = &self.lease.workplace {
            workplace.scratch.hide_in(&mut output);
        }
        self.lease.program.0.original.hide_in(&mut output);
        let language = &self.lease.program.0.recipe.language;
        let stop = match event {
            Event::Input => return Ok((output, Pause::Input)),
            Event::Exited(code) => ending::after_exit(code, &ending::plain(&output), language),
            Event::Signalled(signal) => ending::after_signal(signal, &ending::plain(&output), language),
            Event::Stopped(stop) => stop,
        };
        self.state = State::Over(stop.clone());
        Ok((output, Pause::Ended(stop)))
    }

    /// Types a line and presses Enter. Does nothing once the program has ended.
    pub fn type_line(&mut self, line: &str) -> io::Result<()> {
        match &mut self.state {
            State::Running(process) => process.type_line(line),
            State::Over(_) => Ok(()),
        }
    }

    /// Presses Ctrl-D.
    pub fn end_input(&mut self) -> io::Result<()> {
        match &mut self.state {
            State::Running(process) => process.end_input(),
            State::Over(_) => Ok(()),
        }
    }
}
