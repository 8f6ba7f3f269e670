//! A built program, and one game against it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use arbitro_base::text;

use super::blame::OwnNames;
use super::folder::{self, Scratch, Workplace};
use super::languages::{Dialect, Language};
use super::launch::{Event, Launch};
use super::platform::{Process, Sandbox};
use super::toolchain::Toolchain;
use super::warm_start::WarmStart;
use super::{Entropy, Limits, Pause, Stop, adapt, ending};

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
    pub warm_start: Option<WarmStart>,
    pub own_names: OwnNames,
}

impl Recipe {
    /// Puts one of the submission's folders on Python's path.
    pub fn import_from(&mut self, folder: &Path) {
        let up = self.directory.iter().map(|_| Path::new(".."));
        let path: PathBuf = [Path::new(".")]
            .into_iter()
            .chain(up)
            .chain([folder])
            .collect();
        let environment = &mut Arc::make_mut(&mut self.language).environment;
        let teachers = environment
            .remove("PYTHONPATH")
            .map(|paths| format!(":{paths}"));
        environment.insert(
            "PYTHONPATH".into(),
            format!("{}{}", path.display(), teachers.unwrap_or_default()),
        );
    }

    /// Paths are made absolute, so that no file name is taken for an option.
    pub fn command(
        &self,
        template: &[String],
        root: &Path,
        limits: &Limits,
        seed: u64,
    ) -> Vec<OsString> {
        let part = |name: &str| {
            self.toolchain
                .parts
                .words
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, words)| words)
        };
        let value = |name: &str| -> Option<OsString> {
            Some(match name {
                "entry" => root.join(&self.entry).into(),
                "entry_dir" => root.join(&self.entry_folder).into(),
                "dir" => root.into(),
                "out" => root.join(adapt::OUTPUT).into(),
                "name" => self.name.clone().into(),
                // The runtime needs the rest for itself.
                "heap_mb" => limits.memory_mb.div_ceil(2).to_string().into(),
                "seed" => (1 + seed % i32::MAX as u64).to_string().into(),
                _ => part(name)?.first()?.clone(),
            })
        };
        let mut command = Vec::new();
        for word in template {
            match self
                .toolchain
                .tools
                .get(word)
                .filter(|_| command.is_empty())
            {
                Some(tool) => command.push(tool.path.clone().into()),
                None if word == "{sources}" => {
                    command.extend(self.sources.iter().map(|path| root.join(path).into()))
                }
                None => match word
                    .strip_prefix('{')
                    .and_then(|rest| part(rest.strip_suffix('}')?))
                {
                    Some(words) => command.extend_from_slice(words),
                    None => command.push(fill(word, value)),
                },
            }
        }
        command
    }
}

fn fill(word: &str, value: impl Fn(&str) -> Option<OsString>) -> OsString {
    let mut pieces = word.split('{');
    let mut filled = OsString::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(name)?, rest)))
        {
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
    spares: Mutex<Vec<Stage>>,
    endless_timer: Option<Arc<AtomicBool>>,
    /// Whether seeded games are forked from a server.
    is_warm: AtomicBool,
    /// Every server gets the same, so that no game depends on which one forked it.
    server_entropy: OnceLock<Entropy>,
}

/// Where a game is played.
struct Stage {
    // Dropped in this order: the program is dead before its folder is removed.
    process: Option<Box<Process>>,
    workplace: Workplace,
}

impl Program {
    pub(super) fn new(
        sandbox: Arc<Sandbox>,
        limits: Limits,
        recipe: Recipe,
        original: Scratch,
    ) -> Program {
        let endless_timer = (recipe.language.dialect == Dialect::JavaScript).then(Arc::default);
        let is_warm = (recipe.warm_start.is_some() && sandbox.seeds_entropy()).into();
        Program(Arc::new(Built {
            sandbox,
            limits,
            recipe,
            original,
            spares: Mutex::default(),
            endless_timer,
            is_warm,
            server_entropy: OnceLock::new(),
        }))
    }

    /// Makes every later game a process started from nothing. Returns whether earlier ones were
    /// forked instead, and so shared their addresses and hash seed.
    pub fn start_afresh_from_now(&self) -> bool {
        self.0.is_warm.swap(false, Ordering::Relaxed)
    }

    /// Ends whatever is left of earlier games, so that later ones can learn nothing of them.
    pub fn forget(&self) {
        drop(
            self.0
                .spares
                .lock()
                .map(|mut spares| std::mem::take(&mut *spares)),
        );
    }

    /// Starts a game, in a folder that no earlier game has changed.
    pub fn start(&self, entropy: Entropy) -> io::Result<Session> {
        let built = &*self.0;
        let Stage {
            process: server,
            workplace,
        } = match built.spares.lock().ok().and_then(|mut spares| spares.pop()) {
            Some(spare) => spare,
            None => Stage {
                process: None,
                workplace: Workplace::copy_of(built.original.path())?,
            },
        };
        let started = match self.fork(server, &workplace, entropy) {
            Some(process) => Ok(process),
            None => built
                .launch(None, &workplace, entropy, |launch| {
                    built.sandbox.spawn(launch)
                })?
                .map(Box::new),
        };
        if started.is_err() && folder::forbids_execution() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let stop = started.as_ref().err().map(|error| Stop::CannotStart {
            cause: text!(
                "El programa no pudo arrancar: {error}.",
                "The program could not start: {error}."
            ),
        });
        Ok(Session {
            stage: Some(Stage {
                process: started.ok(),
                workplace,
            }),
            stop,
            program: self.clone(),
        })
    }

    /// A game forked from `server` or from a new one, if this program and this game allow it.
    fn fork(
        &self,
        server: Option<Box<Process>>,
        workplace: &Workplace,
        entropy: Entropy,
    ) -> Option<Box<Process>> {
        let built = &*self.0;
        if entropy == Entropy::Real || !built.is_warm.load(Ordering::Relaxed) {
            return None;
        }
        let start_server = || {
            let (start, entropy) = (
                built.recipe.warm_start.as_ref(),
                built.server_entropy.get_or_init(|| entropy),
            );
            built
                .launch(start, workplace, *entropy, |launch| {
                    built.sandbox.serve(launch)
                })
                .map(Box::new)
        };
        let forked = server.map_or_else(start_server, Ok).and_then(|mut server| {
            server.fork_game(entropy)?;
            Ok(server)
        });
        // Whatever went wrong, an ordinary start does not depend on it.
        forked
            .inspect_err(|_| _ = self.start_afresh_from_now())
            .ok()
    }
}

impl Built {
    fn launch<T>(
        &self,
        warm_start: Option<&WarmStart>,
        workplace: &Workplace,
        entropy: Entropy,
        spawn: impl FnOnce(&Launch) -> T,
    ) -> T {
        let Built { limits, recipe, .. } = self;
        let usual = (&recipe.language.run, &recipe.language.environment);
        let (run, environment) = warm_start.map_or(usual, |start| (&start.run, &start.environment));
        let root = workplace.scratch.path();
        spawn(&Launch {
            command: &recipe.command(run, root, limits, entropy.seed()),
            environment,
            tool_folders: &recipe.toolchain.folders,
            grants: &recipe.toolchain.grants,
            folder: root,
            folder_bytes: workplace.bytes,
            directory: &root.join(&recipe.directory),
            limits,
            entropy: Some(entropy),
            endless_timer: self.endless_timer.clone(),
        })
    }
}

/// One run of a program. Dropping it kills and reaps everything that it started.
pub struct Session {
    /// On loan from the program, until the session is dropped.
    stage: Option<Stage>,
    /// How the program ended, once it has.
    stop: Option<Stop>,
    program: Program,
}

impl Drop for Session {
    fn drop(&mut self) {
        let Some(mut stage) = self.stage.take() else {
            return;
        };
        // The game is dead before its folder is examined.
        stage.process = stage
            .process
            .and_then(|mut process| process.end_game().then_some(process));
        if stage.workplace.is_untouched()
            && let Ok(mut spares) = self.program.0.spares.lock()
        {
            spares.push(stage);
        }
    }
}

impl Session {
    fn running(&mut self) -> Option<&mut Process> {
        self.stage
            .as_mut()
            .filter(|_| self.stop.is_none())?
            .process
            .as_deref_mut()
    }

    /// Lets the program run until it waits for input or ends. Returns what the terminal showed
    /// since the last call, echo included. An error means that the judge itself failed.
    pub fn wait(&mut self) -> io::Result<(Vec<u8>, Pause)> {
        let mut output = Vec::new();
        let event = self
            .running()
            .map(|process| process.wait(&mut output))
            .transpose()?;
        if let Some(stage) = &self.stage {
            stage.workplace.scratch.hide_in(&mut output);
        }
        self.program.0.original.hide_in(&mut output);
        let recipe = &self.program.0.recipe;
        if recipe.language.prints_dos_codes {
            output = from_dos(&output);
        }
        self.stop = match event {
            None | Some(Event::Input) => self.stop.take(),
            Some(Event::Exited(code)) => {
                Some(ending::after_exit(code, &ending::plain(&output), recipe))
            }
            Some(Event::Signalled(signal)) => Some(ending::after_signal(
                signal,
                &ending::plain(&output),
                recipe,
            )),
            Some(Event::Stopped(Stop::Sleeping)) if recipe.language.sleeps_for_real => {
                Some(ending::after_long_pause(&self.program.0.limits))
            }
            Some(Event::Stopped(stop)) => Some(stop),
        };
        if let (Some(Stop::Crashed { .. } | Stop::Exited(1..)), Some(stage)) =
            (&self.stop, &self.stage)
        {
            let last_words = ending::plain(&output);
            stage.workplace.scratch.rule_out_full_disk(&last_words)?;
            let was_refused = stage
                .process
                .as_ref()
                .is_some_and(|process| process.was_refused());
            self.stop = ending::after_refusal(&last_words, was_refused).or(self.stop.take());
        }
        Ok((output, self.stop.clone().map_or(Pause::Input, Pause::Ended)))
    }

    /// Types a line and presses Enter. Does nothing once the program has ended.
    pub fn type_line(&mut self, line: &str) -> io::Result<()> {
        let keys = match self.program.0.recipe.language.dialect {
            Dialect::PSeInt => line
                .chars()
                .map(|key| {
                    encoding_rs::WINDOWS_1252
                        .encode(&key.to_string())
                        .0
                        .into_owned()
                })
                .collect(),
            _ => line
                .chars()
                .map(|key| key.to_string().into_bytes())
                .collect(),
        };
        self.running()
            .map_or(Ok(()), |process| process.type_keys(keys))
    }

    /// Presses Ctrl-D.
    pub fn end_input(&mut self) -> io::Result<()> {
        self.running().map_or(Ok(()), Process::end_input)
    }
}

/// Output with its bytes that are not UTF-8 read as a Spanish console on Windows shows them.
fn from_dos(output: &[u8]) -> Vec<u8> {
    let shown = |bytes| {
        oem_cp::decode_string_complete_table(bytes, &oem_cp::code_table::DECODING_TABLE_CP850)
    };
    output
        .utf8_chunks()
        .map(|chunk| chunk.valid().to_owned() + &shown(chunk.invalid()))
        .collect::<String>()
        .into_bytes()
}
