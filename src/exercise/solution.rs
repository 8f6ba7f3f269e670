//! The teacher's program, run in the sandbox. Whatever it has once answered is remembered.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use arbitro_base::{Text, text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::dialogue::{Dialogue, Ending};
use crate::digest::hex;
use crate::encoding;
use crate::problem::Problem;
use crate::recording::{Exchange, Transcriber};
use crate::run::{Entropy, NotRunnable, Pause, Program, Runner, Scratch, Session, Stop, Traits};

/// The most that a solution may print in one run.
pub const MOST_BYTES: usize = 32 * 1024;
pub const MOST_PRINTED_LINES: usize = 1000;
/// The solution and the students' programs all see this clock and these random numbers.
pub const ENTROPY: Entropy = Entropy::Seeded(0);

/// How a run of the solution ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    Exited,
    Waiting,
    TooLong,
    Failed {
        cause: Text,
        /// Whether it took a limit to stop it.
        is_slow: bool,
    },
}

/// What the solution prints after some typed lines, and whether it then waits.
#[derive(Clone, Serialize, Deserialize)]
struct Heard(String, End);

/// One run of the solution.
#[derive(Clone)]
pub struct Run {
    pub typed: Vec<String>,
    pub exchanges: Vec<Exchange>,
    pub dialogue: Dialogue,
    pub end: End,
}

/// What is kept from one grading to the next.
#[derive(Serialize, Deserialize)]
struct Memory {
    fingerprint: String,
    heard: Vec<(Vec<String>, Heard)>,
}

pub struct Solution {
    pub path: PathBuf,
    /// The text of its source files.
    pub code: String,
    pub traits: Traits,
    fingerprint: String,
    runner: Arc<Runner>,
    /// A private copy, since the files beside it may be students'.
    copy: Scratch,
    program: OnceLock<Result<Program, Problem>>,
    heard: Mutex<BTreeMap<Vec<String>, Heard>>,
}

/// The files of a solution, which is one file or a folder, each with its path within it.
pub fn files(path: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let root = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let visible = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let mut files = Vec::new();
    for entry in visible {
        let found = entry?.into_path();
        if found.is_file() {
            files.push((
                found.strip_prefix(root).unwrap_or(&found).to_owned(),
                std::fs::read(&found)?,
            ));
        }
    }
    Ok(files)
}

pub fn digest_of(files: &[(PathBuf, Vec<u8>)]) -> String {
    let digest = files.iter().fold(Sha256::new(), |digest, (_, bytes)| {
        digest.chain_update(Sha256::digest(bytes))
    });
    hex(&digest.finalize())
}

/// A reply as the program printed it, without the terminal's echo of `typed`.
fn unechoed(reply: &str, typed: Option<&String>) -> String {
    let reply = reply.replace("\r\n", "\n");
    typed
        .and_then(|line| reply.strip_prefix(line)?.strip_prefix('\n'))
        .unwrap_or(&reply)
        .to_owned()
}

fn refusal(path: &Path, cause: NotRunnable) -> Problem {
    let (reason, log) = match cause {
        NotRunnable::Build { reason, log } => (reason, Some(log)),
        NotRunnable::Review { reason, log } => (reason, log),
        NotRunnable::Error(reason) => (reason, None),
    };
    let message = text!(
        "la solución no se puede ejecutar.",
        "the solution cannot be run."
    )
    .then(&reason)
    .then(&text!(
        "Arréglalo y repite la orden.",
        "Mend that, and run the command again."
    ));
    let log = log
        .map(|log| format!("\n{}", log.trim_end()))
        .unwrap_or_default();
    Problem::in_file(
        path.display().to_string(),
        Text::build(|lang| format!("{}{log}", message.get(lang))),
    )
}

impl Solution {
    /// It is built only when something has to be asked of it.
    pub fn open(path: &Path, runner: Arc<Runner>) -> Result<Solution, Problem> {
        let files = files(path).map_err(|error| Problem::unreadable(path, &error))?;
        let copied = || -> io::Result<Scratch> {
            let copy = Scratch::new()?;
            for (name, bytes) in &files {
                let target = copy.path().join(name);
                std::fs::create_dir_all(target.parent().unwrap_or(copy.path()))?;
                std::fs::write(target, bytes)?;
            }
            Ok(copy)
        };
        let copy = copied().map_err(|error| refusal(path, error.into()))?;
        let source = runner
            .identify(copy.path(), None, &[])
            .map_err(|cause| refusal(path, cause))?;
        Ok(Solution {
            path: path.into(),
            code: source.text(),
            traits: Traits::of(&source.listings()),
            fingerprint: format!("{} {}", digest_of(&files), source.toolchain),
            runner,
            copy,
            program: OnceLock::new(),
            heard: Mutex::default(),
        })
    }

    /// What it was heard to say, as a file. `setting` is whatever else its answers depend on.
    pub fn memory(&self, setting: &str) -> Vec<u8> {
        let heard = self
            .heard
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
            .into_iter()
            .collect();
        serde_json::to_vec(&Memory {
            fingerprint: format!("{} {setting}", self.fingerprint),
            heard,
        })
        .unwrap_or_default()
    }

    /// Takes up an earlier `memory`, if it is of this very solution. Returns whether it was.
    pub fn recall(&self, memory: &[u8], setting: &str) -> bool {
        let memory = serde_json::from_slice::<Memory>(memory).ok();
        let memory =
            memory.filter(|memory| memory.fingerprint == format!("{} {setting}", self.fingerprint));
        memory
            .map(|memory| {
                self.heard
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(memory.heard)
            })
            .is_some()
    }

    pub fn problem(&self, message: Text) -> Problem {
        Problem::in_file(self.path.display().to_string(), message)
    }

    fn start(&self, entropy: Entropy) -> Result<Session, Problem> {
        let build = || {
            self.runner
                .build(self.runner.identify(self.copy.path(), None, &[])?)
        };
        let program = self
            .program
            .get_or_init(|| build().map_err(|cause| refusal(&self.path, cause)));
        program
            .as_ref()
            .map_err(Clone::clone)?
            .start(entropy)
            .map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Problem {
        refusal(&self.path, error.into())
    }

    /// Types `line`, if any, and waits.
    fn hear(&self, session: &mut Session, line: Option<&String>) -> Result<Heard, Problem> {
        let heard = line
            .map_or(Ok(()), |line| session.type_line(line))
            .and_then(|()| session.wait());
        let (bytes, pause) = heard.map_err(|error| self.failure(error))?;
        let end = match pause {
            _ if bytes.len() > MOST_BYTES => End::TooLong,
            Pause::Input => End::Waiting,
            Pause::Ended(Stop::Exited(_)) => End::Exited,
            Pause::Ended(stop) => End::Failed {
                cause: stop.describe(self.runner.limits()),
                is_slow: stop.is_slow(),
            },
        };
        Ok(Heard(
            encoding::decode_lines(&bytes[..bytes.len().min(MOST_BYTES)]).into_owned(),
            end,
        ))
    }

    /// Runs it, typing what `next` chooses at each prompt. With `entropy`, nothing is remembered or recalled.
    pub fn converse(
        &self,
        entropy: Option<Entropy>,
        mut next: impl FnMut(&Dialogue) -> Option<String>,
    ) -> Result<Run, Problem> {
        self.talk(entropy, |dialogue, _| next(dialogue))
    }

    /// Runs it, giving `next` the very text of each reply.
    pub fn relay(&self, mut next: impl FnMut(&str) -> Option<String>) -> Result<Run, Problem> {
        self.talk(None, |dialogue, reply| {
            next(&unechoed(reply, dialogue.latest().typed.as_ref()))
        })
    }

    fn talk(
        &self,
        entropy: Option<Entropy>,
        mut next: impl FnMut(&Dialogue, &str) -> Option<String>,
    ) -> Result<Run, Problem> {
        let (mut typed, mut exchanges, mut transcriber) =
            (Vec::new(), Vec::new(), Transcriber::default());
        let (mut session, mut printed) = (None, (0, 0));
        let memory = || self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let end = loop {
            let known = memory()
                .get(&typed)
                .filter(|_| session.is_none() && entropy.is_none())
                .cloned();
            let Heard(text, end) = match (known, &mut session) {
                (Some(known), _) => known,
                (None, Some(session)) => self.hear(session, typed.last())?,
                (None, None) => {
                    let session = session.insert(self.start(entropy.unwrap_or(ENTROPY))?);
                    let first = self.hear(session, None)?;
                    typed
                        .iter()
                        .try_fold(first, |_, line| self.hear(session, Some(line)))?
                }
            };
            if entropy.is_none() && session.is_some() {
                memory().insert(typed.clone(), Heard(text.clone(), end.clone()));
            }
            printed = (printed.0 + text.len(), printed.1 + text.lines().count());
            exchanges.push(Exchange::Printed(text));
            transcriber.add(&exchanges[exchanges.len() - 1], 0);
            let is_too_long = printed.0 > MOST_BYTES || printed.1 > MOST_PRINTED_LINES;
            let end = if is_too_long && !matches!(end, End::Failed { .. }) {
                End::TooLong
            } else {
                end
            };
            let Some(line) = (end == End::Waiting)
                .then(|| {
                    next(
                        transcriber.dialogue(),
                        exchanges[exchanges.len() - 1].text(),
                    )
                })
                .flatten()
            else {
                break end;
            };
            exchanges.push(Exchange::Move {
                typed: line.clone(),
                means: line.clone(),
            });
            transcriber.add(&exchanges[exchanges.len() - 1], 0);
            typed.push(line);
        };
        let ending = if end == End::Exited {
            Ending::Exited
        } else {
            Ending::Waiting
        };
        Ok(Run {
            typed,
            exchanges,
            dialogue: transcriber.finish(ending).0,
            end,
        })
    }

    /// Types `lines` for as long as it asks.
    pub fn run(&self, lines: &[String]) -> Result<Run, Problem> {
        self.converse(None, |dialogue| lines.get(dialogue.moves()).cloned())
    }

    /// The run, if the solution takes exactly these lines and ends well.
    pub fn complete(&self, lines: &[String]) -> Result<Option<Run>, Problem> {
        Ok(Some(self.run(lines)?)
            .filter(|run| run.end == End::Exited && run.typed.len() == lines.len()))
    }
}

impl Run {
    /// Everything that a terminal shows, typed lines included.
    pub fn screen(&self) -> String {
        self.printed().collect::<String>().replace("\r\n", "\n")
    }

    /// What it printed before each line was typed and at the end, without the echo.
    pub fn replies(&self) -> impl Iterator<Item = String> {
        let echoes = [None].into_iter().chain(self.typed.iter().map(Some));
        self.printed()
            .zip(echoes)
            .map(|(reply, typed)| unechoed(reply, typed))
    }

    fn printed(&self) -> impl Iterator<Item = &str> {
        self.exchanges
            .iter()
            .filter(|exchange| matches!(exchange, Exchange::Printed(_)))
            .map(Exchange::text)
    }
}
