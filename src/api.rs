//! The library's interface. It is a promise, so it is small and hides every type behind it.

use std::fmt;
use std::path::Path;

use arbitro_base::Lang;
use arbitro_games::Output;

use crate::check::{Checked, RecordingChecker, Verdict};
use crate::encoding;
use crate::exercise::Solutions;
use crate::problem::Problem;
use crate::recording::Judges;
use crate::replay::{self, View};
use crate::results::EXERCISE;
use crate::scenario::{Chunks, Document, Loaded, Syntax};
use crate::source::Source;
use crate::terminal_text::{visible, without_escapes};

/// A scenario that cannot be replayed. It displays with its line, cause and remedy.
pub struct Error(Problem);

impl Error {
    /// The line of the file that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}",
            without_escapes(self.0.render(Lang::En).trim_end())
        )
    }
}

/// The same as `Display`, since that is what a failed `unwrap` in a test should show.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// One replayed game.
#[derive(Clone, Debug)]
pub struct Replay {
    game: &'static str,
    name: String,
    outcome: &'static str,
    winner: Option<String>,
    screen: String,
    stdout: String,
    stdin: String,
}

impl Replay {
    fn new(document: &Document<'_>, solutions: &Solutions) -> Result<Replay, Problem> {
        let scenario = match document.load()? {
            Loaded::Game(scenario) => scenario,
            Loaded::Exercise(script) => {
                let run = solutions.replay(document, &script)?;
                let [screen, stdout, stdin] =
                    [View::Screen, View::Stdout, View::Stdin].map(|view| run.view(view));
                return Ok(Replay {
                    game: EXERCISE,
                    name: script.name,
                    outcome: run.outcome(),
                    winner: None,
                    screen,
                    stdout,
                    stdin,
                });
            }
        };
        let view = |view| {
            let mut output = Output::default();
            let played = replay::replay(&scenario, view, &mut output)
                .map_err(|error| document.input_problem(error))?;
            Ok::<_, Problem>((output.text, played.table))
        };
        let (screen, table) = view(View::Screen)?;
        Ok(Replay {
            game: scenario.game.info().id,
            name: document.name_of(&scenario).into_owned(),
            outcome: table.outcome().id(),
            winner: table.status().winner,
            screen,
            stdout: view(View::Stdout)?.0,
            stdin: view(View::Stdin)?.0,
        })
    }

    /// The game's id, or `exercise`.
    pub fn game(&self) -> &str {
        self.game
    }

    /// The scenario's `name`, else its file's, numbered if the file holds several.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `won`, `lost`, `tie`, `aborted` or `unfinished`. An exercise is `finished` or `unfinished`.
    pub fn outcome(&self) -> &str {
        self.outcome
    }

    /// The winner's name or number, in games of several players.
    pub fn winner(&self) -> Option<&str> {
        self.winner.as_deref()
    }

    /// The exact text of one view.
    pub fn text(&self, view: View) -> &str {
        match view {
            View::Screen => &self.screen,
            View::Stdout => &self.stdout,
            View::Stdin => &self.stdin,
        }
    }

    /// The screen with its blanks drawn, for a text snapshot: `¶` for a line break, `·` for a space at
    /// either end of a line, and `∎` where the text ends. Snapshot tools ignore trailing blanks, and
    /// would not otherwise notice a prompt that loses its last space.
    pub fn snapshot(&self) -> String {
        let lines = self
            .screen
            .split_inclusive('\n')
            .map(|line| visible(line) + if line.ends_with('\n') { "\n" } else { "" });
        lines.chain(["∎".into()]).collect()
    }
}

/// Replays every scenario in a text: YAML with any number of documents, JSON or JSON Lines.
///
/// # Errors
/// At the first scenario that is not valid, or if there is none.
pub fn replay(scenarios: impl AsRef<[u8]>) -> Result<Vec<Replay>, Error> {
    replay_source(Source::UNNAMED, scenarios.as_ref())
}

/// Like [`replay`], for a file.
///
/// # Errors
/// Also if the file cannot be read.
pub fn replay_file(path: impl AsRef<Path>) -> Result<Vec<Replay>, Error> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|error| Error(Problem::unreadable(path, &error)))?;
    replay_source(
        Source {
            path: Some(path.into()),
            is_found: false,
        },
        &bytes,
    )
}

fn replay_source(source: Source, bytes: &[u8]) -> Result<Vec<Replay>, Error> {
    let text = encoding::decode(bytes);
    let syntax = Syntax::of(&text, &source.extension());
    let (mut games, solutions) = (Vec::new(), Solutions::default());
    for chunk in Chunks::new(source.into(), syntax, Box::new(text.as_bytes())) {
        for document in chunk.map_err(Error)?.documents() {
            games.push(Replay::new(&document, &solutions).map_err(Error)?);
        }
    }
    Ok(games)
}

/// What the judge makes of one recorded game.
#[derive(Clone, Debug)]
pub struct Judgement(Checked);

/// A line of a recording and what is said about it, in English.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The line of the recording, from 1.
    pub line: usize,
    /// What the rules give there, and why.
    pub message: String,
}

impl Judgement {
    /// The game's id, if one was recognised.
    pub fn game(&self) -> Option<&str> {
        self.0.game
    }

    /// Whether the game followed the rules.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict
    }

    /// The breaches of the rules, earliest first. For an unreadable game, where reading stopped.
    pub fn findings(&self) -> Vec<Finding> {
        self.0.findings.iter().map(Finding::from_remark).collect()
    }

    /// The differences of wording.
    pub fn notes(&self) -> Vec<Finding> {
        self.0.notes.iter().map(Finding::from_remark).collect()
    }
}

impl Finding {
    fn from_remark(remark: &crate::check::Remark) -> Finding {
        Finding {
            line: remark.at.line,
            message: remark.message.en.clone(),
        }
    }
}

/// Judges every game in a recording under the default rules: a plain transcript, a `script`
/// typescript or an asciicast. There is always at least one judgement.
pub fn check(recording: impl AsRef<[u8]>) -> Vec<Judgement> {
    static JUDGES: std::sync::LazyLock<Judges> = std::sync::LazyLock::new(Judges::default);
    let checker = RecordingChecker {
        judges: &JUDGES,
        strict: false,
        counts_candidates: false,
    };
    let mut judgements = Vec::new();
    checker.check("-", recording.as_ref(), |checked| {
        judgements.push(Judgement(checked))
    });
    judgements
}
